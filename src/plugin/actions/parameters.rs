//! An action's `with`, checked against the fields of its type.

use std::ops::{RangeFrom, RangeInclusive};

use bevy::{
    prelude::*,
    reflect::{NamedField, ReflectMut, ReflectRef, TypeRegistry, serde::TypedReflectDeserializer},
};

use super::fact_parameters::FactParameter;
use crate::{
    file::{Diagnostic, Diagnostics, Value},
    tree::ActionCall,
};

/// Marks a field in which an action keeps its progress: `#[reflect(@ActionProgress)]`.
///
/// The field is saved with the bot, but a brain cannot set it and the editor does not offer it.
#[derive(Reflect, Clone, Copy, Debug)]
pub struct ActionProgress;

/// Marks a parameter that a brain must give.
#[derive(Reflect, Clone, Copy, Debug)]
pub(crate) struct Required;

/// Marks a parameter that names a thing in the game, for the editor to offer the names in a list.
#[derive(Reflect, Clone, Copy, Debug)]
pub(crate) struct NamesAThing;

/// Says what an action does without a parameter, where the field's default value does not.
#[derive(Reflect, Clone, Copy, Debug)]
pub(crate) struct LeftOut(pub &'static str);

/// Whether a brain may set the field at a position of an action's struct.
pub(crate) fn is_parameter(action: &dyn PartialReflect, position: usize) -> bool {
    let declared =
        action.get_represented_type_info().and_then(|info| info.as_struct().ok()?.field_at(position));
    declared.is_none_or(|field| !field.has_attribute::<ActionProgress>())
}

/// What a brain gives for some fields of an action's struct.
#[derive(Debug, Default)]
pub(crate) struct Parameters {
    /// The values that are written out, each after its field's position.
    values: Vec<(usize, Box<dyn PartialReflect>)>,
    facts: Vec<FactParameter>,
}

impl Parameters {
    /// Reads a call's `with`. `defaults` is a value of the action's type, on which each entry is tried.
    pub fn read(
        call: &ActionCall,
        defaults: &mut dyn PartialReflect,
        types: &TypeRegistry,
        faults: &mut Diagnostics,
    ) -> Self {
        let names = parameter_names(defaults);
        let struct_info = defaults.get_represented_type_info().and_then(|info| info.as_struct().ok());
        let mut parameters = Self::default();
        for entry in call.with.iter().flat_map(|with| with.entries()) {
            let position = names.iter().find(|(_, name)| *name == *entry.name).map(|(position, _)| *position);
            let field = position.and_then(|position| field_mut(defaults, position));
            let Some((position, field)) = position.zip(field) else {
                let error = entry
                    .name_place
                    .error(format!("the action {:?} has no parameter {:?}", call.name, entry.name));
                faults.push(error.with_choices(
                    "it takes",
                    &entry.name,
                    names.iter().map(|(_, name)| name.as_str()),
                ));
                continue;
            };

            if let Some(fact) =
                entry.value.fact_name().and_then(|name| FactParameter::new(position, name, field))
            {
                parameters.facts.push(fact);
                continue;
            }

            let declared = struct_info.and_then(|fields| fields.field(&entry.name));
            match read_field(&entry.name, &entry.value, field, declared, types) {
                Ok(value) => parameters.values.push((position, value)),
                Err(_) if entry.value.name() == Some("Fact") => {
                    faults.push(unusable_fact(&entry.name, &entry.value))
                }
                Err(error) => faults.push(error),
            }
        }

        let fields = struct_info.iter().flat_map(|fields| fields.iter());
        for name in fields.filter(|field| field.has_attribute::<Required>()).map(NamedField::name) {
            if call.with.as_ref().is_none_or(|with| with.field(name).is_none()) {
                let error =
                    call.place.error(format!("the action {:?} needs the parameter {name:?}", call.name));
                faults.push(error.with_help(format!("add `with: {{{name:?}: …}}`")));
            }
        }
        parameters
    }

    /// The type's default, with these values in it.
    pub fn build<A: Reflect + Default>(&self) -> A {
        let mut action = A::default();
        for (position, value) in &self.values {
            assign(field_mut(&mut action, *position), &**value);
        }
        action
    }

    /// Like [`build`](Self::build), with the bot's facts too. Gives `None` if one is missing, is of another kind,
    /// or is out of its field's range.
    pub fn build_for<A: Reflect + Default>(&self, world: &World, bot: Entity) -> Option<A> {
        let mut action = self.build::<A>();
        for fact in &self.facts {
            let declared = action
                .get_represented_type_info()
                .and_then(|info| info.as_struct().ok()?.field_at(fact.position));
            let field = field_mut(&mut action, fact.position)?;
            if !fact.assign(field, world, bot)
                || declared.is_some_and(|declared| violated_range(declared, field).is_some())
            {
                return None;
            }
        }
        Some(action)
    }

    /// Updates a running action that was built from `old`, and leaves the fields that were not edited alone.
    pub fn update_running<A: Reflect + Default>(&self, old: &Self, running: &mut A) {
        let mut old_action = old.build::<A>();
        let mut new_action = self.build::<A>();
        for (position, _) in old.values.iter().chain(&self.values) {
            if self.facts.iter().any(|fact| fact.position == *position) {
                continue;
            }
            if let Some(before) = field_mut(&mut old_action, *position)
                && let Some(after) = field_mut(&mut new_action, *position)
                && before.reflect_partial_eq(after) != Some(true)
            {
                assign(field_mut(running, *position), after);
            }
        }
    }
}

fn unusable_fact(parameter: &str, written: &Value) -> Diagnostic {
    match written.fact_name() {
        Some(_) => written
            .error(format!("{parameter:?} cannot be a fact"))
            .with_help("a fact can be passed as a number, a bool, a Vec3, an Entity or text"),
        None => written.error("expected one name in quotes").with_help("write it like `Fact(\"goal\")`"),
    }
}

/// The name of each parameter, after its field's position.
fn parameter_names(action: &dyn PartialReflect) -> Vec<(usize, String)> {
    let ReflectRef::Struct(fields) = action.reflect_ref() else { return Vec::new() };
    let positions = (0..fields.field_len()).filter(|position| is_parameter(action, *position));
    positions.filter_map(|position| Some((position, fields.name_at(position)?.to_owned()))).collect()
}

/// Reads the value of the parameter `name`, and checks it by applying it to `field`.
fn read_field(
    name: &str,
    written: &Value,
    field: &mut dyn PartialReflect,
    declared: Option<&NamedField>,
    types: &TypeRegistry,
) -> Result<Box<dyn PartialReflect>, Diagnostic> {
    let type_name = field.reflect_short_type_path().to_owned();
    let with_type_help = |error: Diagnostic| match error.help() {
        Some(_) => error,
        None => error.with_help(format!("{name:?} takes {}", describe_type(&type_name))),
    };

    let Some(registration) = field.get_represented_type_info().and_then(|info| types.get(info.type_id()))
    else {
        return Err(with_type_help(
            written.error(format!("the game has not registered the type {type_name}")),
        ));
    };
    let value =
        written.read_seed(TypedReflectDeserializer::new(registration, types)).map_err(with_type_help)?;
    field.try_apply(&*value).map_err(|error| with_type_help(written.error(error.to_string())))?;

    if let Some(range) = declared.and_then(|declared| violated_range(declared, field)) {
        return Err(written
            .error(format!("{name:?} is out of range"))
            .with_help(format!("{name:?} takes {range}")));
    }
    Ok(value)
}

/// In words, the range that a field declares with `#[reflect(@0.0..)]`, if the value is outside it.
fn violated_range(declared: &NamedField, value: &dyn PartialReflect) -> Option<String> {
    violated_range_of::<f32>(declared, value).or_else(|| violated_range_of::<f64>(declared, value))
}

/// Checks a range of `T`. A bare `0.0..` is a range of `f64` whatever the field's type is, so the two may
/// differ.
fn violated_range_of<T>(declared: &NamedField, value: &dyn PartialReflect) -> Option<String>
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

/// The number in a `T` or an `Option<T>`.
fn number_in<T: Copy + 'static>(value: &dyn PartialReflect) -> Option<T> {
    value.try_downcast_ref::<T>().copied().or_else(|| *value.try_downcast_ref::<Option<T>>()?)
}

/// A Rust type in words that a designer knows, such as "a number".
pub(crate) fn describe_type(kind: &str) -> String {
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
