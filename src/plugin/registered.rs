//! What the game offers a brain, for the editor's lists.

use std::{
    collections::BTreeSet,
    panic::{AssertUnwindSafe, catch_unwind},
};

use bevy::{
    prelude::*,
    reflect::{ReflectRef, TypeInfo},
};

use super::{
    actions::{Actions, parameters::in_words},
    inputs::{Readers, Subjects, with_readers},
    link::bind::{as_number, bind_brain, fields_of, is_number},
};
use crate::{brain::Brain, file::Diagnostics};

/// Enough candidates to see what an input of theirs comes to.
const MAX_CANDIDATES: usize = 8;
const MAX_FIELD_DEPTH: usize = 3;

/// An input that a brain could declare, as it is for one bot now.
pub(crate) struct RegisteredInput {
    pub name: String,
    pub of: Option<String>,
    pub field: Option<String>,
    /// The bot's, or its candidates'. None is NaN.
    pub values: Vec<f32>,
}

pub(crate) struct RegisteredAction {
    pub name: String,
    pub parameters: Vec<RegisteredParameter>,
}

pub(crate) struct RegisteredParameter {
    pub name: String,
    /// Such as "a number".
    pub kind: String,
    pub is_text: bool,
    /// Empty if it has none that a designer could read.
    pub default: String,
}

/// What is wrong with a brain in this game.
pub(crate) fn faults_in_game(world: &World, brain: Brain) -> Diagnostics {
    let mut faults = Diagnostics::default();
    bind_brain(world, brain, &mut faults);
    faults
}

pub(crate) fn registered_target_sets(world: &World) -> Vec<String> {
    world.resource::<Readers>().sets.names().map(str::to_owned).collect()
}

pub(crate) fn registered_actions(world: &World) -> Vec<RegisteredAction> {
    let registry = &world.resource::<Actions>().registry;
    let offer = |name: &str| {
        let blank = registry.items[registry.position(name)?].blank();
        let fields = blank.reflect_ref().as_struct().ok();
        let parameter = |index: usize| {
            let (name, value) = fields?.name_at(index).zip(fields?.field_at(index))?;
            let kind = value.reflect_short_type_path();
            let default = as_number(value).map(|number| number.to_string()).filter(|_| kind != "bool");
            let default = default
                .or_else(|| value.try_downcast_ref::<String>().cloned())
                .or_else(|| value.try_downcast_ref::<bool>().map(bool::to_string));
            let is_text = ["String", "Option<String>"].contains(&kind);
            Some(RegisteredParameter {
                name: name.to_owned(),
                kind: in_words(kind),
                is_text,
                default: default.unwrap_or_default(),
            })
        };
        Some(RegisteredAction {
            name: name.to_owned(),
            parameters: (0..fields.map_or(0, |fields| fields.field_len())).filter_map(parameter).collect(),
        })
    };
    registry.names().filter_map(offer).collect()
}

/// Reads every input that the game has, then the numbers in the bot's reflected components.
///
/// That asks inputs about entities which they were not written for. One that panics at this is put in
/// `touchy`, and not asked again.
pub(crate) fn registered_inputs(
    world: &mut World,
    bot: Entity,
    touchy: &mut BTreeSet<String>,
) -> Vec<RegisteredInput> {
    let mut offers = with_readers(world, |world, readers @ Readers { inputs, sets }| {
        let mut groups = vec![(None, vec![bot], Vec::new())];
        for name in sets.names().map(str::to_owned).collect::<Vec<_>>() {
            let mut found = Vec::new();
            let finder = sets.position(&name).unwrap_or_default();
            guarded(touchy, format!("targets {name}"), || readers.find(finder, world, bot, &mut found));
            found.truncate(MAX_CANDIDATES);
            groups.push((Some(name), vec![bot; found.len()], found));
        }
        let names: Vec<String> = inputs.names().map(str::to_owned).collect();
        let offer = |name: String| {
            let position = inputs.position(&name)?;
            let reader = &inputs.items[position];
            let mut order: Vec<_> = groups.iter().skip(usize::from(reader.needs_candidate)).collect();
            // Only its name says which set an input such as `medkit_distance` is about.
            let likeness =
                |set: &Option<String>| set.as_ref().map_or(2.0, |set| strsim::jaro_winkler(set, &name));
            order.sort_by(|a, b| likeness(&b.0).total_cmp(&likeness(&a.0)));
            order.truncate(if reader.needs_candidate { 1 } else { usize::MAX });
            let mut readings = order.iter().map(|(set, bots, candidates)| {
                let subjects = Subjects { bots, candidates, ..default() };
                let mut values = vec![f32::NAN; bots.len()];
                guarded(touchy, format!("{name} of {set:?}"), || {
                    reader.source.read(world, subjects, &mut values)
                });
                values.retain(|value| !value.is_nan());
                (set.clone(), values)
            });
            let (of, values) = readings
                .find(|(_, values)| !values.is_empty())
                .unwrap_or((order.first()?.0.clone(), Vec::new()));
            Some(RegisteredInput { name, of, field: None, values })
        };
        names.into_iter().filter_map(offer).collect::<Vec<_>>()
    });
    for (field, value) in reflected_numbers(world, bot) {
        let mut name = field.to_lowercase().replace('.', "_");
        while offers.iter().any(|offer| offer.name == name) {
            name.push('_');
        }
        offers.push(RegisteredInput { name, of: None, field: Some(field), values: vec![value] });
    }
    offers
}

fn guarded(touchy: &mut BTreeSet<String>, name: String, call: impl FnOnce()) {
    if !touchy.contains(&name) && catch_unwind(AssertUnwindSafe(call)).is_err() {
        touchy.insert(name);
    }
}

/// Of the engine's own components, only the position is of any use to a brain.
fn reflected_numbers(world: &World, bot: Entity) -> Vec<(String, f32)> {
    let types = world.resource::<AppTypeRegistry>().read();
    let mut numbers = Vec::new();
    let Ok(entity) = world.get_entity(bot) else { return numbers };
    for (registration, component) in types.iter_with_data::<ReflectComponent>() {
        let info = registration.type_info();
        let table = registration.type_info().type_path_table();
        if let Some(value) =
            component.reflect(entity).filter(|_| !table.path().starts_with("bevy_") || info.is::<Transform>())
        {
            collect_numbers(table.short_path(), info, value.as_partial_reflect(), &mut numbers);
        }
    }
    numbers.retain(|(path, _)| !path.starts_with("Transform.") || path.starts_with("Transform.translation"));
    numbers.sort_by(|a, b| a.0.cmp(&b.0));
    numbers
}

fn collect_numbers(
    path: &str,
    info: &'static TypeInfo,
    value: &dyn PartialReflect,
    numbers: &mut Vec<(String, f32)>,
) {
    if is_number(info) {
        return numbers.extend(
            as_number(value).filter(|number| !number.is_nan()).map(|number| (path.to_owned(), number)),
        );
    }
    for (name, info) in fields_of(info).into_iter().filter(|_| path.matches('.').count() < MAX_FIELD_DEPTH) {
        let field = match value.reflect_ref() {
            ReflectRef::Struct(fields) => fields.field(&name),
            ReflectRef::TupleStruct(fields) => name.parse().ok().and_then(|index| fields.field(index)),
            _ => None,
        };
        field.into_iter().for_each(|field| collect_numbers(&format!("{path}.{name}"), info, field, numbers));
    }
}
