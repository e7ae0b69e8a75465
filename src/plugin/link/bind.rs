//! Resolving a brain's names against what the game has registered.

use bevy::{prelude::*, reflect::TypeRegistry};

use super::lasting_leaves::check_lasting_leaves;
use crate::{
    brain::{Brain, Node, Then},
    file::{Diagnostic, Diagnostics, choices},
    hash::stable_hash,
    plugin::{
        actions::{Actions, parameters::Parameters},
        bound::{BoundAction, BoundBrain, BoundNode, InputSource, field::ComponentField},
        inputs::Readers,
        target::{ChosenTargets, GameSet},
    },
    score::{Input, TargetSet},
    tree::ActionCall,
};

/// Binds a brain to the game in `world`, or adds to `faults` each name and parameter that does not fit.
pub(crate) fn bind_brain(world: &World, brain: Brain, faults: &mut Diagnostics) -> Option<BoundBrain> {
    let readers = world.resource::<Readers>();
    let actions = world.resource::<Actions>();
    let types = world.resource::<AppTypeRegistry>().read();

    let inputs =
        brain.inputs().iter().filter_map(|input| faults.keep(bind_input(input, readers, &types))).collect();
    let sets: Vec<GameSet> =
        brain.0.sets.iter().filter_map(|set| faults.keep(bind_set(set, readers))).collect();
    let bind = |node: &Node| {
        let mut chosen_from: Vec<GameSet> =
            brain.lineage(node).filter_map(|node| sets.get(node.for_each?).cloned()).collect();
        chosen_from.reverse();
        let targets = ChosenTargets::from_sets(chosen_from);
        BoundNode { targets, ..bind_node(&brain, node, actions, &types, faults) }
    };
    let nodes = brain.nodes().iter().map(bind).collect();
    (!faults.has_errors()).then_some(BoundBrain { brain, inputs, sets, nodes })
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
        return Err(error.with_help(registration_help(
            name,
            readers.inputs.names(),
            &format!("add_input({name:?}, …)"),
        )));
    };
    if let Some(refusal) = readers.inputs.items[position].refusal {
        let error = input.place.error(format!("the game's input {name:?} cannot be read: {}", refusal.cause));
        return Err(error.with_help(refusal.cure));
    }
    if readers.inputs.items[position].needs_candidate && input.of.is_none() {
        let error = input.place.error(format!("{name:?} describes a target, but no `of` says of which set"));
        return Err(error.with_choices("add `of: \"…\"`; the game has", "", readers.sets.names()));
    }
    Ok(InputSource::Registered(position))
}

fn bind_set(set: &TargetSet, readers: &Readers) -> Result<GameSet, Diagnostic> {
    let name = &set.name;
    let position = readers.sets.position(name).ok_or_else(|| {
        let error = set.place.error(format!("the game has no targets called {name:?}"));
        error.with_help(registration_help(
            name,
            readers.sets.names(),
            &format!("add_targets::<Marker>({name:?})"),
        ))
    })?;
    if let Some(refusal) = readers.sets.items[position].refusal {
        let error =
            set.place.error(format!("the game's targets {name:?} cannot be found: {}", refusal.cause));
        return Err(error.with_help(refusal.cure));
    }
    Ok(GameSet { name: name.clone(), position, is_reserved: readers.reserved_sets.contains(name) })
}

fn bind_node(
    brain: &Brain,
    node: &Node,
    actions: &Actions,
    types: &TypeRegistry,
    faults: &mut Diagnostics,
) -> BoundNode {
    let calls = match &node.then {
        Then::Action(call) => std::slice::from_ref(call),
        Then::Tree(tree) => tree.leaves(),
        Then::Scope(_) | Then::Join => &[],
    };
    let actions: Vec<BoundAction> =
        calls.iter().filter_map(|call| bind_action(call, actions, types, faults)).collect();
    let Some(tree) = node.tree().filter(|_| actions.len() == calls.len()) else {
        return BoundNode {
            actions,
            tree_shape: None,
            activities: vec![node.path().to_owned()],
            targets: default(),
            tree_target_inputs: Vec::new(),
        };
    };
    check_lasting_leaves(tree, &actions, faults);
    let activity = |branch: &String| match branch.as_str() {
        "" => node.path().to_owned(),
        _ if brain.is_a_tree_alone() => branch.clone(),
        _ => format!("{}/{branch}", node.path()),
    };
    BoundNode {
        actions,
        tree_shape: Some(tree.shape),
        activities: tree.branches.iter().map(activity).collect(),
        targets: default(),
        tree_target_inputs: tree
            .inputs()
            .into_iter()
            .filter(|input| brain.inputs()[*input].set.is_some())
            .collect(),
    }
}

/// The plugin that registers a stock action.
fn plugin_with_action(name: &str) -> Option<&'static str> {
    match name {
        "attack" | "move_to" | "patrol" | "run_away" | "use" | "wait" | "wander" => {
            Some("`StockPlugin` or `GridPlugin`")
        }
        "animate" => Some("`GanasAnimationPlugin`, from the feature `animation`"),
        _ => None,
    }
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
        let registration = format!("add_action::<Component>({name:?})");
        let help = registration_help(name, registry.names(), &registration);
        faults.push(error.with_help(match plugin_with_action(name) {
            Some(plugin) => format!("{help}. Ganas has one of that name: add {plugin}"),
            None => help,
        }));
        return None;
    };
    let action = registry.items[position].clone();
    let parameters = Parameters::read(call, &mut *action.default_parameters(), types, faults);
    Some(BoundAction { action, position: position as u32, parameters })
}

/// Help for an unknown name: the names that the game has, and the call that would register this one.
fn registration_help<'a>(wrong: &str, known: impl Iterator<Item = &'a str>, registration: &str) -> String {
    format!("{}\nto add it to the game: `app.{registration}`", choices("the game has", wrong, known))
}
