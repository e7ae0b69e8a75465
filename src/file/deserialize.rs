//! Lets serde read a [`Value`], with errors that point at the innermost value at fault.
//!
//! The `ron` crate's deserializer starts from text, so it cannot take over. What is read here is a value inside a file that
//! has been parsed already, such as an action's `with`, and its errors must quote that file and suggest the nearest name.
//! A type that needs neither can be read with `ron` directly.

use std::fmt;

use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, Visitor,
    value::{MapDeserializer, SeqDeserializer},
};

use super::{
    Diagnostic, choices,
    value::{Entry, Value, ValueKind},
};

impl Value {
    pub(crate) fn read_seed<'de, S: DeserializeSeed<'de>>(&self, seed: S) -> Result<S::Value, Diagnostic> {
        self.check_finite()?;
        seed.deserialize(ValueDeserializer(self)).map_err(|error| error.into_diagnostic(self))
    }
}

/// Serde makes errors without a place; the nearest enclosing value gives them one.
#[derive(Debug)]
enum ReadError {
    Placed(Diagnostic),
    /// If it has a `field`, the error belongs at the name of that field.
    Unplaced {
        message: String,
        help: Option<String>,
        field: Option<String>,
    },
}

impl ReadError {
    fn with_help(message: String, help: String) -> Self {
        Self::Unplaced { message, help: Some(help), field: None }
    }

    fn into_diagnostic(self, value: &Value) -> Diagnostic {
        match self {
            Self::Placed(error) => error,
            Self::Unplaced { message, help, field } => {
                let entry = field.and_then(|name| value.entry(&name));
                let error = entry.map_or(&value.place, |entry| &entry.name_place).error(message);
                match help {
                    Some(help) => error.with_help(help),
                    None => error,
                }
            }
        }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Placed(error) => f.write_str(error.message()),
            Self::Unplaced { message, .. } => f.write_str(message),
        }
    }
}

impl std::error::Error for ReadError {}

impl de::Error for ReadError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Unplaced { message: message.to_string(), help: None, field: None }
    }

    fn unknown_field(field: &str, known: &'static [&'static str]) -> Self {
        Self::Unplaced {
            message: format!("unknown field {field:?}"),
            help: Some(choices("this takes", field, known.iter().copied())),
            field: Some(field.to_owned()),
        }
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        Self::with_help(
            format!("unknown name `{name}`"),
            choices("the choices are", name, known.iter().copied()),
        )
    }

    fn missing_field(field: &'static str) -> Self {
        Self::with_help(format!("the field `{field}` is missing"), format!("add `{field}: …`"))
    }
}

#[derive(Clone, Copy)]
struct ValueDeserializer<'a>(&'a Value);

impl ValueDeserializer<'_> {
    /// Makes an error that has no place yet point at this value.
    fn place_errors<T>(self, result: Result<T, ReadError>) -> Result<T, ReadError> {
        result.map_err(|error| ReadError::Placed(error.into_diagnostic(self.0)))
    }

    fn visit_entries<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        let key_of = |entry: &Entry| match &entry.other_key {
            Some(key) => Value::clone(key),
            None => Value { place: entry.name_place.clone(), kind: ValueKind::Text(entry.name.clone()) },
        };
        let entries = self.0.entries();
        let keys: Vec<Value> = entries.iter().map(key_of).collect();
        let values = entries.iter().map(|entry| ValueDeserializer(&entry.value));
        self.place_errors(
            MapDeserializer::new(keys.iter().map(ValueDeserializer).zip(values)).deserialize_any(visitor),
        )
    }

    /// The value as `ron` reads its text, if it is a number. That keeps the digits that an `f64` would lose.
    fn exact_number<T: DeserializeOwned>(self) -> Option<T> {
        matches!(self.0.kind, ValueKind::Number(_)).then(|| ron::from_str(self.0.place.text()).ok())?
    }

    /// The value in `Name(value)` or `(value)`, where `name` is that of the type being read.
    fn inside_newtype(self, name: &str) -> Option<Self> {
        match &self.0.kind {
            ValueKind::Tuple(written, items) if written.as_deref().is_none_or(|written| written == name) => {
                let [inner] = &items[..] else { return None };
                Some(Self(inner))
            }
            _ => None,
        }
    }
}

impl<'de> IntoDeserializer<'de, ReadError> for ValueDeserializer<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for ValueDeserializer<'_> {
    type Error = ReadError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        self.place_errors(match &self.0.kind {
            ValueKind::None => visitor.visit_none(),
            ValueKind::Bool(flag) => visitor.visit_bool(*flag),
            ValueKind::Number(number) => {
                if let Some(whole) = self.0.whole_number().ok().or_else(|| self.exact_number()) {
                    visitor.visit_i64(whole)
                } else if let Some(whole) = self.exact_number() {
                    visitor.visit_u64(whole)
                } else {
                    visitor.visit_f64(*number)
                }
            }
            ValueKind::OtherLiteral => match ron::from_str(self.0.place.text()) {
                Ok(ron::Value::Char(character)) => visitor.visit_char(character),
                Ok(ron::Value::Bytes(bytes)) => visitor.visit_byte_buf(bytes),
                _ => Err(de::Error::custom("this is neither a character nor bytes")),
            },
            ValueKind::Text(text) => visitor.visit_str(text),
            ValueKind::List(items) | ValueKind::Tuple(_, items) => {
                SeqDeserializer::new(items.iter().map(ValueDeserializer)).deserialize_any(visitor)
            }
            ValueKind::Map(_) | ValueKind::Fields(..) => self.visit_entries(visitor),
        })
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        let rounded_twice = self.0.number().map_err(ReadError::Placed)?;
        visitor.visit_f32(self.exact_number().unwrap_or(rounded_twice))
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match self.0.kind {
            ValueKind::Number(number) => self.place_errors(visitor.visit_f64(number)),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        self.0.arguments::<0>("()").map_err(ReadError::Placed)?;
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, ReadError> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_u8<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        let byte = self.0.whole_number().ok().and_then(|whole| u8::try_from(whole).ok());
        match byte {
            Some(byte) => visitor.visit_u8(byte),
            None => Err(ReadError::Placed(self.0.error("expected a whole number from 0 to 255"))),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        self.place_errors(visitor.visit_str(self.0.text().map_err(ReadError::Placed)?))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        if self.0.is_none() {
            return visitor.visit_none();
        }
        let written_inside = self.inside_newtype("Some").filter(|_| self.0.name().is_some());
        self.place_errors(visitor.visit_some(written_inside.unwrap_or(self)))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &str,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        self.place_errors(visitor.visit_newtype_struct(self.inside_newtype(name).unwrap_or(self)))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        match &self.0.unwrapped().kind {
            ValueKind::Fields(..) => self.visit_entries(visitor),
            ValueKind::Tuple(_, items) if items.is_empty() => self.visit_entries(visitor),
            _ => Err(ReadError::Placed(self.0.expected("named fields in (…)"))),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        self.place_errors(visitor.visit_enum(self))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u16 u32 u64 u128 char str bytes byte_buf
        seq tuple tuple_struct map identifier ignored_any
    }
}

impl<'de> de::EnumAccess<'de> for ValueDeserializer<'_> {
    type Error = ReadError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), ReadError> {
        let name = if self.0.is_none() { Some("None") } else { self.0.name() };
        let name = name.ok_or_else(|| ReadError::Placed(self.0.expected("a name without quotes")))?;
        Ok((seed.deserialize(IntoDeserializer::<ReadError>::into_deserializer(name))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for ValueDeserializer<'_> {
    type Error = ReadError;

    fn unit_variant(self) -> Result<(), ReadError> {
        if self.0.is_none() {
            return Ok(());
        }
        self.0.arguments::<0>(self.0.name().unwrap_or_default()).map(drop).map_err(ReadError::Placed)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, ReadError> {
        // RON's extension `unwrap_variant_newtypes` leaves out the brackets of a record or a tuple inside.
        if matches!(self.0.kind, ValueKind::Fields(..)) || self.0.items().len() > 1 {
            return seed.deserialize(self);
        }
        let example = format!("{}(…)", self.0.name().unwrap_or_default());
        let [inner] = self.0.arguments(&example).map_err(ReadError::Placed)?;
        seed.deserialize(ValueDeserializer(inner))
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, ReadError> {
        self.deserialize_any(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        self.deserialize_struct("", fields, visitor)
    }
}
