//! Inputs that a brain reads straight from a component, with `field: "Health.current"`.

use bevy::{
    prelude::*,
    reflect::{ParsedPath, ReflectPath, TypeInfo, TypeRegistry},
};

use crate::file::{Diagnostic, Value, choices};

/// A number in a reflected component.
pub(crate) struct ComponentField {
    component: ReflectComponent,
    path: ParsedPath,
}

impl ComponentField {
    /// Resolves the text of an input's `field`.
    pub fn find(written: &Value, types: &TypeRegistry) -> Result<Self, Diagnostic> {
        let text = written.text()?;
        let mut parts = text.split('.');
        let name = parts.next().unwrap_or_default();
        let registration = types.get_with_short_type_path(name).or_else(|| types.get_with_type_path(name));
        let component = registration.and_then(|registration| registration.data::<ReflectComponent>());
        let Some((registration, component)) = registration.zip(component) else {
            return Err(unknown_component(written, name, types));
        };

        let mut info = registration.type_info();
        for part in parts {
            let fields = fields_of(info);
            let Some((_, field_info)) = fields.iter().find(|(name, _)| name == part) else {
                let error = written.error(format!("{} has no field {part:?}", short_name_of(info)));
                return Err(error.with_choices("it has", part, fields.iter().map(|(name, _)| name.as_str())));
            };
            info = field_info;
        }
        if !is_number(info) {
            let fields = fields_of(info);
            let error = written.error(format!("this is a {}, not a number", short_name_of(info)));
            return Err(error.with_choices(
                "add one of its fields:",
                "",
                fields.iter().map(|(name, _)| name.as_str()),
            ));
        }

        let path =
            ParsedPath::parse(&text[name.len()..]).map_err(|error| written.error(error.to_string()))?;
        Ok(Self { component: component.clone(), path })
    }

    pub fn read(&self, world: &World, entity: Entity) -> Option<f32> {
        let component = self.component.reflect(world.get_entity(entity).ok()?)?;
        as_number(self.path.reflect_element(component.as_partial_reflect()).ok()?)
    }
}

fn short_name_of(info: &TypeInfo) -> &'static str {
    info.type_path_table().short_path()
}

fn unknown_component(written: &Value, name: &str, types: &TypeRegistry) -> Diagnostic {
    let components = types.iter_with_data::<ReflectComponent>();
    let mut known: Vec<&str> =
        components.map(|(registration, _)| short_name_of(registration.type_info())).collect();
    known.sort_unstable();
    let help = "a component needs `#[reflect(Component)]`, and to be registered";
    let error = written.error(format!("the game has no reflected component {name:?}"));
    error.with_help(format!("{}\n{help}", choices("the game has", name, known)))
}

/// The name and the type of each field of a struct. The fields of a tuple struct are named by their numbers.
pub(crate) fn fields_of(info: &'static TypeInfo) -> Vec<(String, &'static TypeInfo)> {
    if let Ok(fields) = info.as_struct() {
        fields.iter().filter_map(|field| Some((field.name().to_owned(), field.type_info()?))).collect()
    } else if let Ok(fields) = info.as_tuple_struct() {
        fields.iter().filter_map(|field| Some((field.index().to_string(), field.type_info()?))).collect()
    } else {
        Vec::new()
    }
}

macro_rules! reflected_numbers {
    ($($number:ty),*) => {
        /// Whether an input can read a value of this type.
        pub(crate) fn is_number(info: &TypeInfo) -> bool {
            $(info.is::<$number>() ||)* info.is::<bool>()
        }

        /// A reflected number as an input reads it. A `bool` is 1 or 0.
        pub(crate) fn as_number(value: &dyn PartialReflect) -> Option<f32> {
            $(if let Some(number) = value.try_downcast_ref::<$number>() {
                return Some(*number as f32);
            })*
            value.try_downcast_ref::<bool>().map(|flag| f32::from(*flag))
        }
    };
}
reflected_numbers!(f32, f64, u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);
