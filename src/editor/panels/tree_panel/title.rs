//! What each node's box says on a tree's graph.

use crate::{
    brain::Node,
    editor::panels::view::View,
    score::Condition,
    tree::{RowKind, Tree, TreeRow},
};

pub fn title(view: &View, node: &Node, tree: &Tree, row: &TreeRow) -> String {
    let inputs = view.brain().inputs();
    let briefly = |condition: &Condition| {
        let words = condition.describe(&|input| inputs[input].name().to_owned());
        words.replace(" is above ", " > ").replace(" is below ", " < ")
    };
    let kind = row.description().label;
    let title = match &row.kind {
        RowKind::Option(option) => {
            let value =
                option.score.value(&|input| view.inspection().reading(node, input).unwrap_or(f32::NAN));
            format!("{:.2}", value + option.modifier)
        }
        RowKind::Guard(gate) => format!("when {}", gate.when.as_ref().map(briefly).unwrap_or_default()),
        RowKind::Repeat(Some(times)) | RowKind::Retry(Some(times)) => format!("{kind} {times} times"),
        RowKind::Timeout(length) | RowKind::Cooldown(length) | RowKind::Wait(length) => {
            format!("{kind} {} s", length.as_secs_f32())
        }
        RowKind::Condition(condition) => format!("{}?", briefly(condition)),
        RowKind::Action(leaf) => tree.leaves[*leaf].name.clone(),
        RowKind::Sequence
        | RowKind::Selector
        | RowKind::ReactiveSequence
        | RowKind::ReactiveSelector
        | RowKind::MemorySequence
        | RowKind::Parallel { .. }
        | RowKind::If
        | RowKind::While
        | RowKind::Utility { .. }
        | RowKind::Invert
        | RowKind::ForceSuccess
        | RowKind::ForceFailure
        | RowKind::UntilFailure
        | RowKind::Repeat(None)
        | RowKind::Retry(None)
        | RowKind::Succeed
        | RowKind::Fail => kind.to_owned(),
    };
    row.name.as_ref().map_or(title.clone(), |name| format!("{name}: {title}"))
}
