//! The kinds of tree node in a designer's words: the name in files, the name on screen, and what it does.

use crate::{
    brain::Node,
    editor::panels::view::View,
    score::Condition,
    tree::{RowKind, Tree, TreeRow},
};

type Words = (&'static str, &'static str, &'static str);

pub const LEAVES: [Words; 6] = [
    ("Action", "action", "does one of the game's actions"),
    ("Above", "condition", "succeeds if an input is so"),
    ("Wait", "pause", "succeeds after some seconds"),
    ("Check", "check", "asks an instant action"),
    ("Succeed", "succeed", "always succeeds"),
    ("Fail", "fail", "always fails"),
];
pub const CONTROLS: [Words; 9] = [
    ("Sequence", "sequence", "runs them in turn, until one fails"),
    ("Selector", "selector", "tries them in turn, until one succeeds"),
    ("ReactiveSequence", "reactive sequence", "checks the earlier ones again in every tick"),
    ("ReactiveSelector", "reactive selector", "runs the first that does not fail, in every tick"),
    ("MemorySequence", "memory sequence", "keeps its place when it is interrupted"),
    ("Parallel", "parallel", "runs them all at once"),
    ("Utility", "utility", "runs the option with the highest value"),
    ("If", "if", "asks the first once, then runs the second or third"),
    ("While", "while", "asks the first in every tick, and runs the second or third"),
];
pub const DECORATORS: [Words; 10] = [
    ("Guard", "guard", "runs its child only while a condition holds"),
    ("Loop", "loop", "runs its child again and again"),
    ("Repeat", "repeat", "runs its child again after each success"),
    ("Retry", "retry", "runs its child again after each failure"),
    ("Timeout", "timeout", "stops its child after some seconds"),
    ("Cooldown", "cooldown", "fails for some seconds after its child has run"),
    ("Invert", "invert", "swaps success and failure"),
    ("ForceSuccess", "force success", "succeeds however its child ends"),
    ("ForceFailure", "force failure", "fails however its child ends"),
    ("UntilFailure", "until failure", "runs its child until it fails"),
];

pub fn kind_of(row: &TreeRow) -> Words {
    let name = if matches!(row.kind, RowKind::Condition(_)) { Some("Above") } else { row.written[0].name() };
    let known = LEAVES.iter().chain(&CONTROLS).chain(&DECORATORS).find(|kind| Some(kind.0) == name);
    known.copied().filter(|_| row.kind.score().is_none()).unwrap_or((
        "",
        "option",
        "runs while its value is the highest",
    ))
}

/// What a node's box says.
pub fn title(view: &View, node: &Node, tree: &Tree, row: &TreeRow) -> String {
    let inputs = view.brain().inputs();
    let briefly = |condition: &Condition| {
        let words = condition.describe(&|input| inputs[input].name().to_owned());
        words.replace(" is above ", " > ").replace(" is below ", " < ")
    };
    let kind = kind_of(row).1;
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
        _ => kind.to_owned(),
    };
    row.name.as_ref().map_or(title.clone(), |name| format!("{name}: {title}"))
}
