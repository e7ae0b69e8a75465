//! What each node's box says on a tree's graph.

use crate::{
    brain::Node,
    editor::panels::view::View,
    score::{Condition, rounded},
    tree::{RowKind, Tree, TreeRow},
};

pub fn title(view: &View, node: &Node, tree: &Tree, row: &TreeRow) -> String {
    let inputs = view.brain().inputs();
    let briefly = |condition: &Condition| {
        let words = condition.describe(&|input| inputs[input].name().to_owned());
        let signs =
            [(" is above ", " > "), (" is below ", " < "), (" is at least ", " ≥ "), (" is at most ", " ≤ ")];
        signs.into_iter().fold(words, |words, (relation, sign)| words.replace(relation, sign))
    };
    let kind = row.description().label;
    let title = match &row.kind {
        RowKind::Option(option) => match option.for_each {
            Some(set) => format!("best of {}", view.brain().0.sets[set].name),
            None => format!("{:.2}", option.score.value(&view.inspection().reader(node)) + option.modifier),
        },
        RowKind::Chance(probability) => format!("{}% chance", rounded(100.0 * probability)),
        RowKind::Weighted(weight) => format!("weight {weight}"),
        RowKind::RandomWait(lengths) => {
            format!("pause {} to {} s", lengths.start().as_secs_f32(), lengths.end().as_secs_f32())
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
        | RowKind::ParallelAll { .. }
        | RowKind::RandomSelector
        | RowKind::RandomSequence
        | RowKind::RunOnce
        | RowKind::FirstTimeOnly
        | RowKind::AsyncSequence
        | RowKind::AsyncSelector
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
