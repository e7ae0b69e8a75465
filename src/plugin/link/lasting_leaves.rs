//! Checking where a brain and its trees use lasting actions.
//!
//! A lasting action is one component, so it can neither answer at once nor run twice at a time.

use std::collections::HashMap;

use crate::{
    brain::Brain,
    file::Diagnostics,
    plugin::bound::{BoundAction, BoundNode},
    tree::{ActionCall, RowKind, Tree},
};

/// Reports each lasting action that is used as a guard, or in two branches of one `Parallel`.
pub(super) fn check_lasting_leaves(tree: &Tree, actions: &[BoundAction], faults: &mut Diagnostics) {
    let lasting_in = |row: usize| lasting_leaves_in(tree, row, actions);
    let is_bare_action = |row: &usize| {
        let mut rows = tree.rows[tree.span(*row)].iter();
        rows.all(|row| matches!(row.kind, RowKind::Invert | RowKind::Action(_)))
    };

    let mut guards: Vec<&ActionCall> = lasting_in(0).filter(|leaf| leaf.is_check).collect();
    for (index, row) in tree.rows.iter().enumerate() {
        // A reactive control ticks these again in every tick while a later child runs.
        let all_but_last_child = tree.children(index).filter(|child| tree.rows[*child].end < row.end);
        match row.kind {
            RowKind::ReactiveSequence => guards.extend(all_but_last_child.flat_map(lasting_in)),
            RowKind::ReactiveSelector => {
                guards.extend(all_but_last_child.filter(is_bare_action).flat_map(lasting_in))
            }
            RowKind::While => guards.extend(lasting_in(index + 1)),
            RowKind::Parallel { .. } | RowKind::ParallelAll { .. } => {
                check_parallel(tree, index, actions, faults)
            }
            RowKind::Sequence
            | RowKind::MemorySequence
            | RowKind::Selector
            | RowKind::If
            | RowKind::Utility { .. }
            | RowKind::Option(_)
            | RowKind::Guard(_)
            | RowKind::Repeat(_)
            | RowKind::Retry(_)
            | RowKind::UntilFailure
            | RowKind::Timeout(_)
            | RowKind::Cooldown(_)
            | RowKind::Invert
            | RowKind::ForceSuccess
            | RowKind::ForceFailure
            | RowKind::Condition(_)
            | RowKind::Action(_)
            | RowKind::Wait(_)
            | RowKind::RandomWait(_)
            | RowKind::RandomSelector
            | RowKind::RandomSequence
            | RowKind::Weighted(_)
            | RowKind::Chance(_)
            | RowKind::RunOnce
            | RowKind::Succeed
            | RowKind::Fail => {}
        }
    }

    for leaf in guards {
        let message =
            format!("the lasting action {:?} is used as a guard, which must answer at once", leaf.name);
        let help = "guard with a condition or an instant action: `Guard(when: …, child: …)`";
        faults.push(leaf.place.error(message).with_help(help));
    }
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

fn check_parallel(tree: &Tree, parallel: usize, actions: &[BoundAction], faults: &mut Diagnostics) {
    let mut first_branches = HashMap::new();
    for branch in tree.children(parallel) {
        for leaf in lasting_leaves_in(tree, branch, actions) {
            let component = actions[leaf.position].action.component();
            let first_branch = *first_branches.entry(component).or_insert(branch);
            if first_branch != branch {
                let message = format!("the lasting action {:?} is in two branches of a Parallel", leaf.name);
                let help = "a bot runs it only once at a time; put the two in a Sequence";
                faults.push(leaf.place.error(message).with_help(help));
            }
        }
    }
}

fn lasting_leaves_in<'a>(
    tree: &'a Tree,
    row: usize,
    actions: &'a [BoundAction],
) -> impl Iterator<Item = &'a ActionCall> {
    tree.leaves_in(row).filter(|leaf| actions[leaf.position].action.is_lasting())
}
