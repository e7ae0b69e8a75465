//! What each node's box says on a tree's graph.

use crate::{
    brain::Node,
    editor::panels::view::View,
    score::{Condition, rounded},
    text::{t, tr},
    tree::{RowKind, Tree, TreeRow},
};

pub fn title(view: &View, node: &Node, tree: &Tree, row: &TreeRow) -> String {
    let inputs = view.brain().inputs();
    let briefly = |condition: &Condition| {
        let words = condition.describe(&|input| inputs[input].name().to_owned());
        let signs =
            [(t("is above"), ">"), (t("is below"), "<"), (t("is at least"), "≥"), (t("is at most"), "≤")];
        let shorten =
            |words: String, (relation, sign)| words.replace(&format!(" {relation} "), &format!(" {sign} "));
        signs.into_iter().fold(words, shorten)
    };
    let kind = t(row.description().label);
    let title = match &row.kind {
        RowKind::Option(option) => match option.for_each {
            Some(set) => tr!("best of {set}", set = view.brain().0.sets[set].name),
            None => format!("{:.2}", option.score.value(&view.inspection().reader(node)) + option.modifier),
        },
        RowKind::Chance(probability) => tr!("{share}% chance", share = rounded(100.0 * probability)),
        RowKind::Weighted(weight) => tr!("weight {weight}", weight),
        RowKind::RandomWait(lengths) => {
            tr!(
                "pause {least} to {most} s",
                least = lengths.start().as_secs_f32(),
                most = lengths.end().as_secs_f32()
            )
        }
        RowKind::Guard(gate) => {
            tr!("when {when}", when = gate.when.as_ref().map(briefly).unwrap_or_default())
        }
        RowKind::Repeat(Some(times)) | RowKind::Retry(Some(times)) => {
            tr!("{kind} {times} times", kind, times)
        }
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
