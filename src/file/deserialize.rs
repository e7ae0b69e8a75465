//! Lets serde read a [`Value`], with errors that point at the innermost value at fault.

use std::fmt;

use serde::de::{
    self, DeserializeSeed, Deserializer, IntoDeserializer, Visitor,
    value::{MapDeserializer, SeqDeserializer},
};

use super::{
    Diagnostic, choices,
    value::{Kind, Value},
};

impl Value {
    pub(crate) fn read_seed<'de, S: DeserializeSeed<'de>>(&self, seed: S) -> Result<S::Value, Diagnostic> {
        self.check_finite()?;
        seed.deserialize(Reader(self)).map_err(|fault| fault.placed(self))
    }
}

/// Serde makes errors without a place; the nearest enclosing value gives them one.
#[derive(Debug)]
enum Fault {
    Placed(Diagnostic),
    Loose { message: String, help: Option<String>, field: Option<String> },
}

impl Fault {
    fn loose(message: String, help: String) -> Self {
        Self::Loose { message, help: Some(help), field: None }
    }

    fn placed(self, value: &Value) -> Diagnostic {
        match self {
            Self::Placed(error) => error,
            Self::Loose { message, help, field } => {
                let entry = field.and_then(|name| value.entry(&name));
                let error = entry.map_or(&value.place, |entry| &entry.name_place).error(message);
                help.into_iter().fold(error, Diagnostic::with_help)
            }
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Placed(error) => f.write_str(error.message()),
            Self::Loose { message, .. } => f.write_str(message),
        }
    }
}

impl std::error::Error for Fault {}

impl de::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Loose { message: message.to_string(), help: None, field: None }
    }

    fn unknown_field(field: &str, known: &'static [&'static str]) -> Self {
        Self::Loose {
            message: format!("unknown field {field:?}"),
            help: Some(choices("this takes", field, known.iter().copied())),
            field: Some(field.to_owned()),
        }
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        Self::loose(format!("unknown name `{name}`"), choices("the choices are", name, known.iter().copied()))
    }

    fn missing_field(field: &'static str) -> Self {
        Self::loose(format!("the field `{field}` is missing"), format!("add `{field}: …`"))
    }
}

#[derive(Clone, Copy)]
struct Reader<'a>(&'a Value);

impl Reader<'_> {
    fn here<T>(self, result: Result<T, Fault>) -> Result<T, Fault> {
        result.map_err(|fault| Fault::Placed(fault.placed(self.0)))
    }

    fn entries<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let entries = self.0.entries().iter().map(|entry| (&*entry.name, Reader(&entry.value)));
        self.here(MapDeserializer::new(entries).deserialize_any(visitor))
    }
}

impl<'de> IntoDeserializer<'de, Fault> for Reader<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.here(match &self.0.kind {
            Kind::None => visitor.visit_none(),
            Kind::Bool(flag) => visitor.visit_bool(*flag),
            Kind::Number(number) => match self.0.whole_number() {
                Ok(whole) => visitor.visit_i64(whole),
                Err(_) => visitor.visit_f64(*number),
            },
            Kind::Text(text) => visitor.visit_str(text),
            Kind::List(items) | Kind::Tuple(_, items) => {
                SeqDeserializer::new(items.iter().map(Reader)).deserialize_any(visitor)
            }
            Kind::Map(_) | Kind::Fields(..) => self.entries(visitor),
        })
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_f32(self.0.number().map_err(Fault::Placed)?)
    }

    fn deserialize_u8<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let byte = self.0.whole_number().ok().and_then(|whole| u8::try_from(whole).ok());
        visitor.visit_u8(
            byte.ok_or_else(|| Fault::Placed(self.0.error("expected a whole number from 0 to 255")))?,
        )
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.here(visitor.visit_str(self.0.text().map_err(Fault::Placed)?))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.0.is_none() { visitor.visit_none() } else { self.here(visitor.visit_some(self)) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Fault> {
        self.here(visitor.visit_newtype_struct(self))
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Fault> {
        match &self.0.unwrapped().kind {
            Kind::Fields(..) => self.entries(visitor),
            Kind::Tuple(_, items) if items.is_empty() => self.entries(visitor),
            _ => Err(Fault::Placed(self.0.expected("named fields in (…)"))),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Fault> {
        self.here(visitor.visit_enum(self))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u16 u32 u64 u128 f64 char str bytes byte_buf unit unit_struct
        seq tuple tuple_struct map identifier ignored_any
    }
}

impl<'de> de::EnumAccess<'de> for Reader<'_> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Fault> {
        let name = self.0.name().ok_or_else(|| Fault::Placed(self.0.expected("a name without quotes")))?;
        Ok((seed.deserialize(IntoDeserializer::<Fault>::into_deserializer(name))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Reader<'_> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        self.0.arguments::<0>(self.0.name().unwrap_or_default()).map(drop).map_err(Fault::Placed)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        if matches!(self.0.kind, Kind::Fields(..)) {
            return seed.deserialize(self);
        }
        let example = format!("{}(…)", self.0.name().unwrap_or_default());
        let [inner] = self.0.arguments(&example).map_err(Fault::Placed)?;
        seed.deserialize(Reader(inner))
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_any(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.deserialize_struct("", fields, visitor)
    }
}
