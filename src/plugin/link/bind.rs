//! Holding a brain's names against what the game has registered.

use std::sync::Arc;

use bevy::{
    prelude::*,
    reflect::{ParsedPath, ReflectPath, TypeInfo, TypeRegistry},
};

use crate::{
    brain::{Brain, Node, Then},
    file::{Diagnostic, Diagnostics, Value, choices},
    hash::stable_hash,
    plugin::{
        actions::{Action, Actions, parameters::Parameters},
        decide::trees::check_lasting_leaves,
        inputs::{InputValue, Readers},
    },
    score::Input,
    tree::ActionCall,
};

/// A brain in which every name has become a position.
pub(crate) struct BoundBrain {
    pub brain: Brain,
    pub inputs: Vec<InputSource>,
    pub sets: Vec<usize>,
    /// For each node.
    pub tasks: Vec<Task>,
}

/// What a node runs.
pub(crate) struct Task {
    /// Its action, or its tree's leaves.
    pub actions: Vec<BoundAction>,
    shape: Option<u64>,
    /// What to call it, for each branch of its tree.
    pub activities: Vec<String>,
}

impl Task {
    /// Whether what is running under this version of a node can go on under an edited one.
    pub fn can_go_on_as(&self, edited: &Self) -> bool {
        let position = |bound: &BoundAction| bound.position;
        self.shape == edited.shape
            && self.actions.iter().map(position).eq(edited.actions.iter().map(position))
    }
}

pub(crate) enum InputSource {
    Registered(usize),
    Field(Box<ComponentField>),
    /// A hash of its name.
    Tactic(u64),
    /// Its topic.
    Message(String),
}

pub(crate) struct BoundAction {
    pub action: Arc<dyn Action>,
    /// Among the game's actions.
    pub position: u32,
    pub parameters: Parameters,
}

pub(crate) fn bind_brain(world: &World, brain: Brain, faults: &mut Diagnostics) -> Option<BoundBrain> {
    let readers = world.resource::<Readers>();
    let types = world.resource::<AppTypeRegistry>().read();
    let inputs =
        brain.inputs().iter().filter_map(|input| faults.keep(bind_input(input, readers, &types))).collect();
    let mut sets = Vec::new();
    for set in &brain.0.sets {
        sets.extend(faults.keep(readers.sets.position(&set.name).ok_or_else(|| {
            let error = set.place.error(format!("the game has no targets called {:?}", set.name));
            error.with_help(cure(
                &set.name,
                readers.sets.names(),
                &format!("add_targets::<Marker>({:?})", set.name),
            ))
        })));
    }
    let tasks =
        brain.nodes().iter().map(|node| bind_task(&brain, node, world.resource(), &types, faults)).collect();
    (!faults.has_errors()).then_some(BoundBrain { brain, inputs, sets, tasks })
}

fn bind_task(
    brain: &Brain,
    node: &Node,
    actions: &Actions,
    types: &TypeRegistry,
    faults: &mut Diagnostics,
) -> Task {
    let calls = match &node.then {
        Then::Action(call) => std::slice::from_ref(call),
        Then::Tree(tree) => tree.leaves(),
        Then::Scope(_) | Then::Join => &[],
    };
    let actions: Vec<BoundAction> =
        calls.iter().filter_map(|call| bind_action(call, actions, types, faults)).collect();
    let Some(tree) = node.tree().filter(|_| actions.len() == calls.len()) else {
        return Task { actions, shape: None, activities: vec![node.path().to_owned()] };
    };
    check_lasting_leaves(tree, &actions, faults);
    let activity = |branch: &String| match branch.as_str() {
        "" => node.path().to_owned(),
        _ if brain.is_a_tree_alone() => branch.clone(),
        _ => format!("{}/{branch}", node.path()),
    };
    Task { actions, shape: Some(tree.shape), activities: tree.branches.iter().map(activity).collect() }
}

fn cure<'a>(wrong: &str, known: impl Iterator<Item = &'a str>, registration: &str) -> String {
    format!("{}\nto add it to the game: `app.{registration}`", choices("the game has", wrong, known))
}

fn bind_input(input: &Input, readers: &Readers, types: &TypeRegistry) -> Result<InputSource, Diagnostic> {
    if let Some(field) = &input.field {
        return ComponentField::find(field, types).map(|field| InputSource::Field(Box::new(field)));
    }
    if let Some(tactic) = &input.tactic {
        return Ok(InputSource::Tactic(stable_hash(tactic)));
    }
    if let Some(topic) = &input.message {
        return Ok(InputSource::Message(topic.clone()));
    }
    let name = input.name();
    let Some(position) = readers.inputs.position(name) else {
        let error = input.place.error(format!("the game has no input {name:?}"));
        return Err(error.with_help(cure(name, readers.inputs.names(), &format!("add_input({name:?}, …)"))));
    };
    if readers.inputs.items[position].needs_candidate && input.of.is_none() {
        let error = input.place.error(format!("{name:?} describes a target, but no `of` says of which set"));
        return Err(error.with_choices("add `of: \"…\"`; the game has", "", readers.sets.names()));
    }
    Ok(InputSource::Registered(position))
}

fn bind_action(
    call: &ActionCall,
    actions: &Actions,
    types: &TypeRegistry,
    faults: &mut Diagnostics,
) -> Option<BoundAction> {
    let name = &call.name;
    let registry = &actions.registry;
    let Some(position) = registry.position(name) else {
        let error = call.place.error(format!("the game has no action {name:?}"));
        faults.push(error.with_help(cure(
            name,
            registry.names(),
            &format!("add_action::<Component>({name:?})"),
        )));
        return None;
    };
    let action = registry.items[position].clone();
    Some(BoundAction {
        parameters: Parameters::read(call, &mut *action.blank(), types, faults),
        action,
        position: position as u32,
    })
}

/// An input that a brain binds by itself, with `field: "Health.current"`.
pub(crate) struct ComponentField {
    component: ReflectComponent,
    path: ParsedPath,
}

impl ComponentField {
    fn find(written: &Value, types: &TypeRegistry) -> Result<Self, Diagnostic> {
        let mut parts = written.text()?.split('.');
        let name = parts.next().unwrap_or_default();
        let registration = types.get_with_short_type_path(name).or_else(|| types.get_with_type_path(name));
        let Some((registration, component)) =
            registration.and_then(|found| Some((found, found.data::<ReflectComponent>()?)))
        else {
            let components = types.iter_with_data::<ReflectComponent>();
            let mut known: Vec<&str> =
                components.map(|(found, _)| found.type_info().type_path_table().short_path()).collect();
            known.sort_unstable();
            let help = "a component needs `#[reflect(Component)]`, and to be registered";
            let error = written.error(format!("the game has no reflected component {name:?}"));
            return Err(error.with_help(format!("{}\n{help}", choices("the game has", name, known))));
        };
        let mut info = registration.type_info();
        for part in parts {
            let fields = fields_of(info);
            info = fields.iter().find(|(name, _)| name == part).map(|(_, info)| *info).ok_or_else(|| {
                let error =
                    written.error(format!("{} has no field {part:?}", info.type_path_table().short_path()));
                error.with_choices("it has", part, fields.iter().map(|(name, _)| name.as_str()))
            })?;
        }
        if !is_number(info) {
            let error =
                written.error(format!("this is a {}, not a number", info.type_path_table().short_path()));
            return Err(error.with_choices(
                "add one of its fields:",
                "",
                fields_of(info).iter().map(|(name, _)| name.as_str()),
            ));
        }
        let path = ParsedPath::parse(&written.text()?[name.len()..])
            .map_err(|error| written.error(error.to_string()))?;
        Ok(Self { component: component.clone(), path })
    }

    pub fn read(&self, world: &World, entity: Entity) -> Option<f32> {
        let component = self.component.reflect(world.get_entity(entity).ok()?)?;
        as_number(self.path.reflect_element(component.as_partial_reflect()).ok()?)
    }
}

pub(crate) fn fields_of(info: &'static TypeInfo) -> Vec<(String, &'static TypeInfo)> {
    let named = info.as_struct().into_iter().flat_map(|fields| fields.iter());
    let numbered = info.as_tuple_struct().into_iter().flat_map(|fields| fields.iter());
    let named = named.filter_map(|field| Some((field.name().to_owned(), field.type_info()?)));
    named.chain(numbered.filter_map(|field| Some((field.index().to_string(), field.type_info()?)))).collect()
}

macro_rules! reflected_numbers {
    ($($number:ty),*) => {
        pub(crate) fn is_number(info: &TypeInfo) -> bool {
            $(info.is::<$number>())||*
        }

        pub(crate) fn as_number(value: &dyn PartialReflect) -> Option<f32> {
            None$(.or_else(|| value.try_downcast_ref::<$number>().map(|number| number.into_number())))*
        }
    };
}
reflected_numbers!(f32, f64, bool, u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);
