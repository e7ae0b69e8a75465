//! An action's `with`, checked against the fields of its type.

use std::ops::{RangeFrom, RangeInclusive};

use bevy::{
    prelude::*,
    reflect::{NamedField, ReflectMut, ReflectRef, TypeRegistry, serde::TypedReflectDeserializer},
};

use crate::{file::Diagnostics, tree::ActionCall};

/// Values for some fields of a struct, by position.
#[derive(Debug, Default)]
pub(crate) struct Parameters(Vec<(usize, Box<dyn PartialReflect>)>);

impl Parameters {
    /// `blank` is a default value of the action's type.
    pub fn read(
        call: &ActionCall,
        blank: &mut dyn PartialReflect,
        types: &TypeRegistry,
        faults: &mut Diagnostics,
    ) -> Self {
        let names: Vec<String> = match blank.reflect_ref() {
            ReflectRef::Struct(fields) => {
                (0..fields.field_len()).filter_map(|index| fields.name_at(index)).map(str::to_owned).collect()
            }
            _ => Vec::new(),
        };
        let declared = blank.get_represented_type_info().and_then(|info| info.as_struct().ok());
        let mut parameters = Self::default();
        for entry in call.with.iter().flat_map(|with| with.entries()) {
            let position = names.iter().position(|name| *name == *entry.name);
            let Some((position, field)) =
                position.and_then(|position| Some((position, field_mut(blank, position)?)))
            else {
                let error = entry
                    .name_place
                    .error(format!("the action {:?} has no parameter {:?}", call.name, entry.name));
                faults.push(error.with_choices("it takes", &entry.name, names.iter().map(String::as_str)));
                continue;
            };
            let kind = field.reflect_short_type_path().to_owned();
            let value = match field.get_represented_type_info().and_then(|info| types.get(info.type_id())) {
                Some(registration) => {
                    entry.value.read_seed(TypedReflectDeserializer::new(registration, types))
                }
                None => Err(entry.value.error(format!("the game has not registered the type {kind}"))),
            };
            let applied = value.and_then(|value| match field.try_apply(&*value) {
                Ok(()) => Ok(value),
                Err(error) => Err(entry.value.error(error.to_string())),
            });
            let declared = declared.and_then(|fields| fields.field(&entry.name));
            match applied {
                Ok(_) if let Some(wanted) = declared.and_then(|declared| missed_range(declared, field)) => {
                    let error = entry.value.error(format!("{:?} is out of range", entry.name));
                    faults.push(error.with_help(format!("{:?} takes {wanted}", entry.name)));
                }
                Ok(value) => parameters.0.push((position, value)),
                Err(error) if error.help().is_some() => faults.push(error),
                Err(error) => {
                    faults.push(error.with_help(format!("{:?} takes {}", entry.name, in_words(&kind))))
                }
            }
        }
        parameters
    }

    /// The type's default, with these values in it.
    pub fn build<A: Reflect + Default>(&self) -> A {
        let mut action = A::default();
        for (position, value) in &self.0 {
            assign(field_mut(&mut action, *position), &**value);
        }
        action
    }

    /// Brings a running action that was built from `old` up to date, and leaves its other fields alone.
    pub fn retune<A: Reflect + Default>(&self, old: &Self, running: &mut A) {
        let mut before = old.build::<A>();
        let mut after = self.build::<A>();
        for (position, _) in old.0.iter().chain(&self.0) {
            if let Some((before, after)) =
                field_mut(&mut before, *position).zip(field_mut(&mut after, *position))
                && before.reflect_partial_eq(after) != Some(true)
            {
                assign(field_mut(running, *position), after);
            }
        }
    }
}

/// In words, the range that a field declares with `#[reflect(@0.0..)]`, if the value is outside it.
fn missed_range(declared: &NamedField, value: &dyn PartialReflect) -> Option<String> {
    missed::<f32>(declared, value).or_else(|| missed::<f64>(declared, value))
}

/// A bare `0.0..` is a range of `f64` whatever the field's type is, so the two may differ.
fn missed<T>(declared: &NamedField, value: &dyn PartialReflect) -> Option<String>
where
    T: Copy + Into<f64> + std::fmt::Display,
    RangeFrom<T>: Reflect,
    RangeInclusive<T>: Reflect,
{
    // Compared as `f32`, so that 0.1 in a file is within a range that ends at 0.1.
    let narrow = |bound: &T| (*bound).into() as f32;
    let number = number_in::<f32>(value).or_else(|| number_in::<f64>(value).map(|number| number as f32))?;
    if let Some(range) = declared.get_attribute::<RangeFrom<T>>() {
        return (number < narrow(&range.start)).then(|| format!("a number from {} up", range.start));
    }
    let range = declared.get_attribute::<RangeInclusive<T>>()?;
    (number < narrow(range.start()) || number > narrow(range.end()))
        .then(|| format!("a number from {} to {}", range.start(), range.end()))
}

fn number_in<T: Copy + 'static>(value: &dyn PartialReflect) -> Option<T> {
    value.try_downcast_ref::<T>().copied().or_else(|| *value.try_downcast_ref::<Option<T>>()?)
}

/// A Rust type, for a designer.
pub(crate) fn in_words(kind: &str) -> String {
    match kind.strip_prefix("Option<").and_then(|inner| inner.strip_suffix('>')).unwrap_or(kind) {
        "f32" | "f64" => "a number".to_owned(),
        "u8" | "u16" | "u32" | "u64" | "usize" => format!("a whole number from 0 up ({kind})"),
        "i8" | "i16" | "i32" | "i64" | "isize" => format!("a whole number ({kind})"),
        "bool" => "true or false".to_owned(),
        "String" => "text in quotes".to_owned(),
        other => format!("a {other}"),
    }
}

fn field_mut(action: &mut dyn PartialReflect, position: usize) -> Option<&mut dyn PartialReflect> {
    action.reflect_mut().as_struct().ok()?.field_at_mut(position)
}

fn assign(field: Option<&mut dyn PartialReflect>, value: &dyn PartialReflect) {
    let Some(field) = field else { return };
    // Applying a shorter list would leave the tail of the longer one.
    if let ReflectMut::List(list) = field.reflect_mut() {
        list.drain();
    }
    // The value was applied to this very field when it was read, so this cannot fail.
    let _ = field.try_apply(value);
}
