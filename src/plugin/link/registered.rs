//! The inputs, actions and sets of targets that the game has registered, for the editor's lists.

mod probe;

use std::sync::Arc;

use bevy::{
    prelude::*,
    reflect::{ReflectRef, TypeInfo},
};

use self::probe::Callee;
pub(crate) use self::probe::Probe;
use super::bind::bind_brain;
use crate::{
    brain::Brain,
    file::Diagnostics,
    plugin::{
        actions::{
            Action, Actions,
            parameters::{LeftOut, NamesAThing, describe_type, is_parameter},
        },
        bound::field::{as_number, fields_of, is_number},
        inputs::{Reader, Readers, Subjects, with_readers},
        target::Target,
    },
    text::t,
};

/// How many candidates of each set are read, which is enough to show typical values.
const MAX_CANDIDATES: usize = 8;
/// How far into nested structs the search for numbers goes.
const MAX_FIELD_DEPTH: usize = 3;
/// How the type paths of the engine's components and our own begin.
const INTERNAL_MODULES: [&str; 4] = ["bevy_", "ganas::plugin::", "ganas::landmass::", "ganas::animation::"];

/// An input that a brain could declare, as it is for one bot now.
pub(crate) struct RegisteredInput {
    pub name: String,
    pub of: Option<String>,
    pub field: Option<String>,
    /// The bot's value, or the values of its candidates, without any NaN.
    pub values: Vec<f32>,
}

pub(crate) struct RegisteredAction {
    pub name: String,
    pub parameters: Vec<RegisteredParameter>,
}

pub(crate) struct RegisteredParameter {
    pub name: String,
    /// Its type in words, such as "a number".
    pub kind: String,
    pub is_text: bool,
    /// Whether it names a thing in the game, such as a fact or a kind of thing to remember.
    pub names_a_thing: bool,
    /// What it is when it is left out, in words.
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
    let describe = |(name, action): (&str, &Arc<dyn Action>)| RegisteredAction {
        name: name.to_owned(),
        parameters: parameters_of(&*action.default_parameters()),
    };
    registry.iter().map(describe).collect()
}

fn parameters_of(defaults: &dyn PartialReflect) -> Vec<RegisteredParameter> {
    let ReflectRef::Struct(fields) = defaults.reflect_ref() else { return Vec::new() };
    let describe = |index: usize| {
        let value = fields.field_at(index)?;
        let declared =
            defaults.get_represented_type_info().and_then(|info| info.as_struct().ok()?.field_at(index));
        let left_out = declared.and_then(|field| field.get_attribute::<LeftOut>());
        let type_name = value.reflect_short_type_path();
        Some(RegisteredParameter {
            name: fields.name_at(index)?.to_owned(),
            kind: describe_type(type_name),
            is_text: ["String", "Option<String>"].contains(&type_name),
            names_a_thing: declared.is_some_and(|field| field.has_attribute::<NamesAThing>()),
            default: left_out.map_or_else(|| as_text(value), |words| t(words.0).to_owned()),
        })
    };
    (0..fields.field_len()).filter(|index| is_parameter(defaults, *index)).filter_map(describe).collect()
}

fn as_text(value: &dyn PartialReflect) -> String {
    if let Some(flag) = value.try_downcast_ref::<bool>() {
        return flag.to_string();
    }
    if let Some(text) = value.try_downcast_ref::<String>() {
        return if text.is_empty() { t("none").to_owned() } else { text.clone() };
    }
    match value.reflect_ref() {
        ReflectRef::Enum(choice) => match (choice.variant_name(), choice.field_at(0)) {
            ("None", None) => t("not set").to_owned(),
            ("Some", Some(inner)) => as_text(inner),
            (variant, _) => variant.to_owned(),
        },
        _ => as_number(value).map_or_else(|| format!("{value:?}"), |number| number.to_string()),
    }
}

/// Reads every input that the game has, and then the numbers in the bot's reflected components.
///
/// That runs inputs on entities that they were not written for; see [`Probe`].
pub(crate) fn registered_inputs(world: &mut World, bot: Entity, probe: &mut Probe) -> Vec<RegisteredInput> {
    probe.trust_brain_of(world, bot);
    let mut inputs: Vec<RegisteredInput> = with_readers(world, |world, readers| {
        let samples = sample_subjects(world, readers, bot, probe);
        readers
            .inputs
            .iter()
            .filter_map(|(name, reader)| try_input(world, name, reader, &samples, probe))
            .collect()
    });

    for (field, value) in reflected_numbers(world, bot) {
        let mut name = field.to_lowercase().replace('.', "_");
        while inputs.iter().any(|input| input.name == name) {
            name.push('_');
        }
        inputs.push(RegisteredInput { name, of: None, field: Some(field), values: vec![value] });
    }
    inputs
}

pub(crate) fn registered_input_names(world: &World) -> Vec<String> {
    world.resource::<Readers>().inputs.names().map(str::to_owned).collect()
}

/// Something to try inputs on: the bot itself, or its first few candidates in one set.
struct SubjectSample {
    set: Option<String>,
    /// The bot, once for each candidate.
    bots: Vec<Entity>,
    candidates: Vec<Target>,
}

fn sample_subjects(world: &World, readers: &Readers, bot: Entity, probe: &mut Probe) -> Vec<SubjectSample> {
    let mut samples = vec![SubjectSample { set: None, bots: vec![bot], candidates: Vec::new() }];
    for name in readers.sets.names() {
        let Some(set) = readers.sets.position(name) else { continue };
        let mut candidates = Vec::new();
        probe.call(Callee::Targets(name.to_owned()), || readers.find(set, world, bot, &mut candidates));
        candidates.truncate(MAX_CANDIDATES);
        samples.push(SubjectSample {
            set: Some(name.to_owned()),
            bots: vec![bot; candidates.len()],
            candidates,
        });
    }
    samples
}

/// Describes an input by the first sample on which it has a value. It is `None` if there is no sample to try.
fn try_input(
    world: &World,
    name: &str,
    reader: &Reader,
    samples: &[SubjectSample],
    probe: &mut Probe,
) -> Option<RegisteredInput> {
    // Only its name says which set an input such as `medkit_distance` is about. The bot itself comes before
    // any set.
    let likeness =
        |sample: &SubjectSample| sample.set.as_ref().map_or(2.0, |set| strsim::jaro_winkler(set, name));
    let mut to_try: Vec<&SubjectSample> =
        samples.iter().filter(|sample| sample.set.is_some() || !reader.needs_candidate).collect();
    to_try.sort_by(|a, b| likeness(b).total_cmp(&likeness(a)));
    if reader.needs_candidate {
        to_try.truncate(1);
    }

    let describe = |sample: &SubjectSample, values| RegisteredInput {
        name: name.to_owned(),
        of: sample.set.clone(),
        field: None,
        values,
    };
    for sample in &to_try {
        let subjects = Subjects { bots: &sample.bots, candidates: &sample.candidates, ..default() };
        let mut values = vec![f32::NAN; sample.bots.len()];
        probe.call(Callee::Input { name: name.to_owned(), of: sample.set.clone() }, || {
            reader.source.read(world, subjects, &mut values)
        });
        values.retain(|value| !value.is_nan());
        if !values.is_empty() {
            return Some(describe(sample, values));
        }
    }
    Some(describe(to_try.first()?, Vec::new()))
}

/// The path and the value of each number in a bot's reflected components.
///
/// Of the engine's components and our own, only the position is of any use to a brain.
fn reflected_numbers(world: &World, bot: Entity) -> Vec<(String, f32)> {
    let types = world.resource::<AppTypeRegistry>().read();
    let mut numbers = Vec::new();
    let Ok(entity) = world.get_entity(bot) else { return numbers };
    for (registration, component) in types.iter_with_data::<ReflectComponent>() {
        let info = registration.type_info();
        let names = info.type_path_table();
        let is_internal = INTERNAL_MODULES.iter().any(|module| names.path().starts_with(module));
        let is_useful = !is_internal || info.is::<Transform>();
        if is_useful && let Some(value) = component.reflect(entity) {
            collect_numbers(names.short_path(), info, value.as_partial_reflect(), &mut numbers);
        }
    }
    numbers.retain(|(path, _)| !path.starts_with("Transform.") || path.starts_with("Transform.translation"));
    numbers.sort_by(|(a, _), (b, _)| a.cmp(b));
    numbers
}

fn collect_numbers(
    path: &str,
    info: &'static TypeInfo,
    value: &dyn PartialReflect,
    numbers: &mut Vec<(String, f32)>,
) {
    if is_number(info) {
        if let Some(number) = as_number(value).filter(|number| !number.is_nan()) {
            numbers.push((path.to_owned(), number));
        }
        return;
    }
    if path.matches('.').count() >= MAX_FIELD_DEPTH {
        return;
    }
    for (name, info) in fields_of(info) {
        let field = match value.reflect_ref() {
            ReflectRef::Struct(fields) => fields.field(&name),
            ReflectRef::TupleStruct(fields) => name.parse().ok().and_then(|index| fields.field(index)),
            _ => None,
        };
        if let Some(field) = field {
            collect_numbers(&format!("{path}.{name}"), info, field, numbers);
        }
    }
}
