//! The reflected fields of a running action, or of a component of the kit, as JSON.

use std::any::TypeId;

use bevy::{
    prelude::*,
    reflect::{
        ReflectFromReflect, ReflectMut, ReflectRef, TypeRegistration, TypeRegistry,
        serde::{
            ReflectDeserializerProcessor, ReflectSerializerProcessor, TypedReflectDeserializer,
            TypedReflectSerializer,
        },
    },
};
use serde::{
    Deserialize, Deserializer, Serializer,
    de::{DeserializeSeed, Error},
};
use serde_json::Value;

use crate::plugin::entity_map::EntityMap;

/// Writes an action. A struct goes field by field, so that a field that cannot be written, such as a
/// `Handle`, loses only itself.
pub(crate) fn write(action: &dyn PartialReflect, types: &TypeRegistry) -> Option<Value> {
    let write_value = |value: &dyn PartialReflect| {
        let written =
            serde_json::to_value(TypedReflectSerializer::with_processor(value, types, &FieldWriter));
        written
            .inspect_err(|error| {
                warn!("a part of {} is not saved: {error}", action.reflect_short_type_path())
            })
            .ok()
    };
    let ReflectRef::Struct(fields) = action.reflect_ref() else { return write_value(action) };
    let entry =
        |index: usize| Some((fields.name_at(index)?.to_owned(), write_value(fields.field_at(index)?)?));
    Some(Value::Object((0..fields.field_len()).filter_map(entry).collect()))
}

/// Puts saved fields back. A field that is not in `saved`, or no longer fits, stays as the action started.
pub(crate) fn restore(
    action: &mut dyn PartialReflect,
    saved: &Value,
    types: &TypeRegistry,
    entities: EntityMap,
) {
    let name = action.reflect_short_type_path().to_owned();
    let restore_value = |value: &mut dyn PartialReflect, saved: &Value| {
        if replace(value, saved, types, entities).is_none() {
            warn!("a part of {name} is not restored: it cannot be {saved}");
        }
    };
    let ReflectMut::Struct(fields) = action.reflect_mut() else { return restore_value(action, saved) };
    for (name, saved) in saved.as_object().into_iter().flatten() {
        if let Some(field) = fields.field_mut(name) {
            restore_value(field, saved);
        }
    }
}

fn replace(
    value: &mut dyn PartialReflect,
    saved: &Value,
    types: &TypeRegistry,
    entities: EntityMap,
) -> Option<()> {
    let registration = types.get(value.get_represented_type_info()?.type_id())?;
    let read = TypedReflectDeserializer::with_processor(registration, types, &mut FieldReader(entities))
        .deserialize(saved)
        .ok()?;
    // The value is replaced whole if it can be, since applying a shorter list would leave the tail of the
    // longer one.
    match registration.data::<ReflectFromReflect>().and_then(|whole| whole.from_reflect(&*read)) {
        Some(whole) => value.try_as_reflect_mut()?.set(whole).ok(),
        None => value.try_apply(&*read).ok(),
    }
}

/// Writes an entity as its bits, and as text a number that JSON does not have.
struct FieldWriter;

impl ReflectSerializerProcessor for FieldWriter {
    fn try_serialize<S: Serializer>(
        &self,
        value: &dyn PartialReflect,
        _: &TypeRegistry,
        serializer: S,
    ) -> Result<Result<S::Ok, S>, S::Error> {
        if let Some(entity) = value.try_downcast_ref::<Entity>() {
            return serializer.serialize_u64(entity.to_bits()).map(Ok);
        }
        let widened = value.try_downcast_ref::<f32>().map(|number| f64::from(*number));
        match widened.or(value.try_downcast_ref::<f64>().copied()) {
            Some(number) if !number.is_finite() => serializer.collect_str(&number).map(Ok),
            // Handing the serializer back asks for the usual form.
            _ => Ok(Err(serializer)),
        }
    }
}

/// Reads what [`FieldWriter`] wrote, and maps each entity to the one that it is now.
struct FieldReader<'a>(EntityMap<'a>);

impl ReflectDeserializerProcessor for FieldReader<'_> {
    fn try_deserialize<'de, D: Deserializer<'de>>(
        &mut self,
        registration: &TypeRegistration,
        _: &TypeRegistry,
        deserializer: D,
    ) -> Result<Result<Box<dyn PartialReflect>, D>, D::Error> {
        let number = |deserializer: D| {
            let value = Value::deserialize(deserializer)?;
            value
                .as_f64()
                .or_else(|| value.as_str()?.parse().ok())
                .ok_or_else(|| D::Error::custom("not a number"))
        };
        Ok(Ok(match registration.type_id() {
            kind if kind == TypeId::of::<Entity>() => {
                Box::new(self.0.entity(u64::deserialize(deserializer)?).unwrap_or(Entity::PLACEHOLDER))
            }
            kind if kind == TypeId::of::<f32>() => Box::new(number(deserializer)? as f32),
            kind if kind == TypeId::of::<f64>() => Box::new(number(deserializer)?),
            _ => return Ok(Err(deserializer)),
        }))
    }
}
