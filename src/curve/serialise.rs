//! Curves through serde.
//!
//! Text formats get the layout of a `*.curve.ron` file. That layout leaves fields out and writes no
//! `Some`, which a binary format could not read back, so those get a fixed layout.

use std::{fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, EnumAccess, Error as _, IntoDeserializer, MapAccess, VariantAccess, Visitor},
    ser::SerializeStructVariant,
};

use super::{Formula, Key, ResponseCurve, Segment, Shape, ShapeKind, keys::MAX_MAGNITUDE};
use crate::file::{FORMAT_VERSION, Family, NumberField, choices};

/// Writes `(shape: …)`, as in a `*.curve.ron` file.
impl Serialize for ResponseCurve {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return BinaryCurve::new(self).serialize(serializer);
        }
        let shape = TextShape(self.clone());
        TextCurve { shape, about: None, locked: None, version: None }.serialize(serializer)
    }
}

/// Reads the content of a `*.curve.ron` file, and refuses what [`ResponseCurve::load`] refuses.
impl<'de> Deserialize<'de> for ResponseCurve {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return BinaryCurve::deserialize(deserializer)?.into_curve();
        }
        Ok(TextCurve::deserialize(deserializer)?.shape.0)
    }
}

/// The record in a curve's file. A curve keeps only the shape.
#[derive(Serialize, Deserialize)]
#[serde(rename = "ResponseCurve", deny_unknown_fields)]
#[allow(dead_code, reason = "the other fields are read only to check them")]
struct TextCurve {
    shape: TextShape,
    #[serde(default, skip_serializing, deserialize_with = "optional")]
    about: Option<String>,
    #[serde(default, skip_serializing, deserialize_with = "optional")]
    locked: Option<bool>,
    #[serde(default, skip_serializing, deserialize_with = "supported_version")]
    version: Option<f64>,
}

/// Like [`optional`], and refuses a file that is newer than this build.
fn supported_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    match optional::<D, f64>(deserializer)? {
        Some(version) if version.fract() != 0.0 || version < 1.0 => {
            Err(D::Error::custom("a version is a whole number, starting at 1"))
        }
        Some(version) if version > f64::from(FORMAT_VERSION) => Err(D::Error::custom(format!(
            "this curve has the newer format version {version}; this Ganas reads up to version {FORMAT_VERSION}"
        ))),
        version => Ok(version),
    }
}

/// A curve that is written as its shape alone, such as `Step(at: 0.5)`.
struct TextShape(ResponseCurve);

impl Serialize for TextShape {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let shape = self.0.shape();
        let kind = shape.kind();
        match shape {
            Shape::Keys(keys) => {
                let keys: Vec<TextKey> = keys.iter().map(TextKey::new).collect();
                serializer.serialize_newtype_variant("Shape", kind as u32, kind.name(), &keys)
            }
            Shape::Formula { .. } => {
                let numbers = shape.numbers();
                let mut record =
                    serializer.serialize_struct_variant("Shape", kind as u32, kind.name(), numbers.len())?;
                for (field, number) in numbers {
                    record.serialize_field(field.name, &number)?;
                }
                record.end()
            }
        }
    }
}

impl<'de> Deserialize<'de> for TextShape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_enum("Shape", &[], ShapeVisitor).map(Self)
    }
}

struct ShapeVisitor;

impl<'de> Visitor<'de> for ShapeVisitor {
    type Value = ResponseCurve;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a shape, such as {}", ShapeKind::Step.description().example())
    }

    fn visit_enum<A: EnumAccess<'de>>(self, data: A) -> Result<Self::Value, A::Error> {
        let (Identifier(name), content) = data.variant()?;
        match member_named::<ShapeKind, _>(&name)?.blank_formula() {
            Some(formula) => content.struct_variant(&[], FormulaVisitor(formula)),
            None => {
                let keys: Vec<TextKey> = content.newtype_variant()?;
                ResponseCurve::from_keys(keys.iter().map(TextKey::to_key)).map_err(A::Error::custom)
            }
        }
    }
}

/// Reads the fields of a formula into a blank one.
struct FormulaVisitor(Formula);

impl<'de> Visitor<'de> for FormulaVisitor {
    type Value = ResponseCurve;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "named fields, as in {}", self.0.kind().description().example())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let kind = self.0.kind();
        let known = kind.description().field_names();
        let mut written: Vec<(String, Option<f64>)> = Vec::new();
        while let Some(Identifier(name)) = map.next_key()? {
            if !known.contains(&name.as_str()) {
                let help = choices(&format!("`{}` takes", kind.name()), &name, known);
                return Err(A::Error::custom(format!("unknown field {name:?}; {help}")));
            }
            if written.iter().any(|(earlier, _)| *earlier == name) {
                return Err(A::Error::custom(format!("{name:?} is repeated")));
            }
            let OptionalNumber(number) = map.next_value()?;
            written.push((name, number));
        }
        checked_formula(self.0, |field| written.iter().find(|(name, _)| name == field)?.1)
    }
}

/// Fills a blank formula in with the number that `written` has for each field's name.
fn checked_formula<E: de::Error>(
    blank: Formula,
    written: impl Fn(&str) -> Option<f64>,
) -> Result<ResponseCurve, E> {
    let shape_name = blank.kind().name();
    let mut shape = Shape::of_formula(blank);
    for (field, number) in shape.numbers_mut() {
        let Some(value) = written(field.name).map(|value| value as f32).or(field.default()) else {
            return Err(E::custom(format!("`{shape_name}` needs the field `{}`", field.name)));
        };
        *number = checked_number(&field, value).map_err(|problem| {
            E::custom(format!("`{}` of `{shape_name}` is {value}: {problem}", field.name))
        })?;
    }
    Ok(ResponseCurve::new(shape))
}

fn checked_number(field: &NumberField, number: f32) -> Result<f32, String> {
    if number.is_nan() || number.abs() > MAX_MAGNITUDE {
        return Err("it must be finite and within ±1e12".to_owned());
    }
    field.check(number).map_err(|fault| format!("{}; {}", fault.message, fault.help))
}

fn member_named<F: Family, E: de::Error>(name: &str) -> Result<F, E> {
    F::from_name(name).ok_or_else(|| {
        let help = choices("the choices are", name, F::all().map(F::name));
        E::custom(format!("unknown {} `{name}`; {help}", F::NOUN))
    })
}

/// A key as a file writes it.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Key", deny_unknown_fields)]
struct TextKey {
    #[serde(deserialize_with = "number")]
    x: f32,
    #[serde(deserialize_with = "number")]
    y: f32,
    #[serde(default, skip_serializing_if = "is_default_segment", with = "SegmentName")]
    next: Segment,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(serialize_with = "without_some", deserialize_with = "optional")]
    slope_in: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(serialize_with = "without_some", deserialize_with = "optional")]
    slope_out: Option<f32>,
}

impl TextKey {
    fn new(key: &Key) -> Self {
        Self { x: key.x, y: key.y, next: key.next, slope_in: key.slope_in, slope_out: key.slope_out }
    }

    fn to_key(&self) -> Key {
        Key { x: self.x, y: self.y, next: self.next, slope_in: self.slope_in, slope_out: self.slope_out }
    }
}

/// Gives [`Segment`] serde's functions, without adding them to the public API.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Segment", rename = "Segment")]
enum SegmentName {
    Linear,
    Step,
    Cubic,
}

fn is_default_segment(segment: &Segment) -> bool {
    *segment == Segment::default()
}

/// The name of a variant or of a field, which RON writes without quotes.
struct Identifier(String);

impl<'de> Deserialize<'de> for Identifier {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_identifier(IdentifierVisitor)
    }
}

struct IdentifierVisitor;

impl Visitor<'_> for IdentifierVisitor {
    type Value = Identifier;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Identifier, E> {
        Ok(Identifier(name.to_owned()))
    }
}

/// Reads a number as an `f64` first, as our own reader does, so that both round it alike.
fn number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
    // `ron` refuses `1f32` when it is asked for an `f64`, so it is asked for any value.
    let number = optional::<D, f64>(deserializer)?;
    number.map(|number| number as f32).ok_or_else(|| D::Error::custom("expected a number"))
}

#[derive(Deserialize)]
#[serde(transparent)]
struct OptionalNumber(#[serde(deserialize_with = "optional")] Option<f64>);

fn without_some<S: Serializer>(number: &Option<f32>, serializer: S) -> Result<S::Ok, S::Error> {
    match number {
        Some(number) => serializer.serialize_f32(*number),
        None => serializer.serialize_none(),
    }
}

/// Reads `1.5`, `Some(1.5)` or `None`. By default, the `ron` crate refuses the first for an `Option`.
fn optional<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    deserializer.deserialize_any(OptionalVisitor(PhantomData))
}

struct OptionalVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for OptionalVisitor<T> {
    type Value = Option<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a single value")
    }

    fn visit_none<E: de::Error>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    // The `ron` crate reads any unknown name as a unit, so a unit must not pass for a missing value.
    fn visit_unit<E: de::Error>(self) -> Result<Self::Value, E> {
        Err(E::custom(
            "expected a value, found a bare name or a null; leave the field out to get its default",
        ))
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        optional(deserializer)
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<Self::Value, E> {
        T::deserialize(flag.into_deserializer()).map(Some)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Self::Value, E> {
        T::deserialize(number.into_deserializer()).map(Some)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self::Value, E> {
        T::deserialize(number.into_deserializer()).map(Some)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Self::Value, E> {
        T::deserialize(number.into_deserializer()).map(Some)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        T::deserialize(text.into_deserializer()).map(Some)
    }
}

/// A curve in which every field is always written, for formats that do not describe themselves.
#[derive(Serialize, Deserialize)]
pub(super) struct BinaryCurve {
    shape: String,
    /// A formula's numbers, each under its field's name.
    numbers: Vec<(String, f32)>,
    keys: Vec<BinaryKey>,
}

#[derive(Serialize, Deserialize)]
struct BinaryKey(#[serde(with = "KeyFields")] Key);

/// Gives [`Key`] serde's functions, without adding them to the public API.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Key")]
struct KeyFields {
    x: f32,
    y: f32,
    #[serde(with = "SegmentName")]
    next: Segment,
    slope_in: Option<f32>,
    slope_out: Option<f32>,
}

impl BinaryCurve {
    pub fn new(curve: &ResponseCurve) -> Self {
        let numbers = curve.shape().numbers().into_iter();
        Self {
            shape: curve.shape().kind().name().to_owned(),
            numbers: numbers.map(|(field, number)| (field.name.to_owned(), number)).collect(),
            keys: curve.keys().unwrap_or_default().iter().copied().map(BinaryKey).collect(),
        }
    }

    pub fn into_curve<E: de::Error>(self) -> Result<ResponseCurve, E> {
        let Some(formula) = member_named::<ShapeKind, E>(&self.shape)?.blank_formula() else {
            return ResponseCurve::from_keys(self.keys.into_iter().map(|key| key.0)).map_err(E::custom);
        };
        checked_formula(formula, |field| {
            let (_, number) = self.numbers.iter().find(|(name, _)| name == field)?;
            Some(f64::from(*number))
        })
    }
}
