//! Resolving a brain's names against what the game has registered.

use bevy::{prelude::*, reflect::TypeRegistry};

use super::lasting_leaves::{check_lasting_leaves, check_layers};
use crate::{
    brain::{Brain, Node, is_options_file},
    file::{Diagnostic, Diagnostics, Family, Place, Value, choices},
    hash::stable_hash,
    plugin::{
        actions::{Actions, parameters::Parameters},
        bound::{BoundAction, BoundBrain, BoundNode, InputSource, field::ComponentField},
        inputs::Readers,
        target::{ChosenTargets, GameSet, SetSource},
    },
    score::{Input, Origin, TargetSet},
    spatial::{Anchor, AnchorKind},
    tree::ActionCall,
};

/// Binds a brain to the game in `world`, or adds to `faults` each name and parameter that does not fit.
pub(crate) fn bind_brain(world: &World, brain: Brain, faults: &mut Diagnostics) -> Option<BoundBrain> {
    let actions = world.resource::<Actions>();
    let types = world.resource::<AppTypeRegistry>().read();

    let inputs =
        brain.inputs().iter().filter_map(|input| faults.keep(bind_input(input, world, &types))).collect();
    let sets: Vec<GameSet> =
        brain.0.sets.iter().filter_map(|set| faults.keep(bind_set(set, &brain, world))).collect();
    let bind = |node: &Node| {
        let mut chosen_from: Vec<GameSet> =
            brain.lineage(node).filter_map(|node| sets.get(node.for_each?).cloned()).collect();
        chosen_from.reverse();
        let mut bound = bind_node(&brain, node, actions, &types, faults);
        for (action, leaf) in
            bound.actions.iter_mut().zip(node.calls()).filter(|(_, leaf)| !leaf.sets.is_empty())
        {
            let in_tree = leaf.sets.iter().filter_map(|set| sets.get(*set));
            action.targets = ChosenTargets::from_sets(chosen_from.iter().chain(in_tree).cloned().collect());
        }
        BoundNode { targets: ChosenTargets::from_sets(chosen_from), ..bound }
    };
    let nodes: Vec<BoundNode> = brain.nodes().iter().map(bind).collect();
    if !faults.has_errors() {
        check_layers(&brain, &nodes, faults);
    }
    (!faults.has_errors()).then_some(BoundBrain { brain, inputs, sets, nodes })
}

fn bind_input(input: &Input, world: &World, types: &TypeRegistry) -> Result<InputSource, Diagnostic> {
    let readers = world.resource::<Readers>();
    Ok(match &input.origin {
        Origin::Game => InputSource::Registered(find_registered(input, readers)?),
        Origin::Field(field) => InputSource::Field(Box::new(ComponentField::find(field, types)?)),
        Origin::Tactic(tactic) => InputSource::Tactic(stable_hash(tactic)),
        Origin::Message(topic) => InputSource::Message(topic.clone()),
        Origin::Fact { name, default } => InputSource::Fact { name: name.clone(), default: *default },
        Origin::Clock(_) => InputSource::Clock,
        Origin::Measure { measure, written } => {
            if measure.needs_terrain() {
                check_has_terrain(world, written)?;
            }
            if let Some(anchor) = measure.anchor() {
                check_anchor(anchor, written, readers)?;
            }
            InputSource::Measure(Box::new(measure.clone()))
        }
    })
}

/// The position of the game's input with the same name.
fn find_registered(input: &Input, readers: &Readers) -> Result<usize, Diagnostic> {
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
    Ok(position)
}

/// A set that the brain declares comes before the game's of the same name. Options may not replace one in that way.
fn bind_set(set: &TargetSet, brain: &Brain, world: &World) -> Result<GameSet, Diagnostic> {
    let readers = world.resource::<Readers>();
    let name = &set.name;
    let with_source =
        |source, is_reserved| GameSet { name: name.clone(), key: stable_hash(name), source, is_reserved };
    let headers = &brain.0.option_headers;
    if let Some(index) = headers.iter().position(|header| header.sources.as_ref() == Some(name)) {
        refuse_replacing(set, &headers[index].path, readers)?;
        return Ok(with_source(SetSource::OptionSources, headers[index].is_reserved));
    }
    if let Some(index) = brain.0.places.iter().position(|places| places.name == *name) {
        let places = &brain.0.places[index];
        refuse_replacing(set, places.written.source().path(), readers)?;
        check_has_terrain(world, &places.written)?;
        check_anchor(&places.around, &places.written, readers)?;
        return Ok(with_source(SetSource::Places(index), places.is_reserved));
    }
    let declared = brain.0.places.iter().map(|places| places.name.as_str());
    let declared = declared.chain(headers.iter().filter_map(|header| header.sources.as_deref()));
    let position = find_set(name, &set.place, readers, declared)?;
    Ok(with_source(SetSource::Registered(position), readers.reserved_sets.contains(name)))
}

fn refuse_replacing(set: &TargetSet, declared_in: &str, readers: &Readers) -> Result<(), Diagnostic> {
    if !is_options_file(declared_in) || readers.sets.position(&set.name).is_none() {
        return Ok(());
    }
    let message =
        format!("{:?} names both a set of the game's and one that {declared_in} declares", set.name);
    Err(set.place.error(message).with_help(format!("rename the one in {declared_in}")))
}

/// The position of one of the game's sets. `declared` are other names that may have been meant.
fn find_set<'a>(
    name: &str,
    place: &Place,
    readers: &'a Readers,
    declared: impl Iterator<Item = &'a str>,
) -> Result<usize, Diagnostic> {
    let position = readers.sets.position(name).ok_or_else(|| {
        let error = place.error(format!("the game has no targets called {name:?}"));
        let registration = format!("add_targets::<Marker>({name:?})");
        error.with_help(registration_help(name, readers.sets.names().chain(declared), &registration))
    })?;
    if let Some(refusal) = readers.sets.items[position].refusal {
        let error = place.error(format!("the game's targets {name:?} cannot be found: {}", refusal.cause));
        return Err(error.with_help(refusal.cure));
    }
    Ok(position)
}

/// `holder` is the record that the anchor is a field of.
fn check_anchor(anchor: &Anchor, holder: &Value, readers: &Readers) -> Result<(), Diagnostic> {
    if anchor.kind.names_a_set() {
        let written = holder.parts().find(|part| AnchorKind::of(part).is_some()).unwrap_or(holder);
        find_set(&anchor.name, &written.place, readers, std::iter::empty())?;
    }
    Ok(())
}

fn check_has_terrain(world: &World, written: &Value) -> Result<(), Diagnostic> {
    if world.resource::<Readers>().has_terrain {
        return Ok(());
    }
    let help = "add `SpatialPlugin::<T>::default()` to the game, with the same `T` as its `StockPlugin`; `GridPlugin` has it";
    Err(written.error("this needs the game's terrain").with_help(help))
}

fn bind_node(
    brain: &Brain,
    node: &Node,
    actions: &Actions,
    types: &TypeRegistry,
    faults: &mut Diagnostics,
) -> BoundNode {
    let calls = node.calls();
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
    Some(BoundAction { action, position: position as u32, parameters, targets: default() })
}

/// Help for an unknown name: the names that the game has, and the call that would register this one.
fn registration_help<'a>(wrong: &str, known: impl Iterator<Item = &'a str>, registration: &str) -> String {
    format!("{}\nto add it to the game: `app.{registration}`", choices("the game has", wrong, known))
}
