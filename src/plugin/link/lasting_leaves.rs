//! Checking where a brain and its trees use lasting actions.
//!
//! A lasting action is one component, so it can neither answer at once nor run twice at a time.

use std::collections::HashMap;

use crate::{
    brain::Brain,
    file::Diagnostics,
    plugin::bound::{BoundAction, BoundNode},
    tree::{ActionCall, Tree},
};

/// Holds a tree to the rules for lasting actions, with the game's `actions` for its leaves.
pub(super) fn check_lasting_leaves(tree: &Tree, actions: &[BoundAction], faults: &mut Diagnostics) {
    let component_of = |leaf: &ActionCall| actions[leaf.position].action.component();
    tree.check_lasting_guards(|leaf| actions[leaf.position].action.is_lasting(), faults);
    tree.check_parallels(component_of, faults);
}

/// Reports each lasting action that two layers could run at once.
pub(super) fn check_layers(brain: &Brain, nodes: &[BoundNode], faults: &mut Diagnostics) {
    let mut first_users = HashMap::new();
    for (node, bound) in brain.nodes().iter().zip(nodes) {
        for (call, action) in node.calls().iter().zip(&bound.actions) {
            let Some(component) = action.action.component() else { continue };
            let first = *first_users.entry(component).or_insert(node);
            if first.layer != node.layer {
                let message = format!(
                    "the lasting action {:?} is in two layers: {:?} runs it, and so does {:?}",
                    call.name,
                    first.path(),
                    node.path()
                );
                let help = "a bot runs it only once at a time; keep it to one layer, and use a tree's `Wait` to pause in the other";
                faults.push(call.place.error(message).with_help(help));
            }
        }
    }
}
