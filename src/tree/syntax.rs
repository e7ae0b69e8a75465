//! The nodes that a tree's file may name.

use strum::{EnumIter, IntoEnumIterator};

use crate::{
    file::{Description, Domain, Family, Field, NumberField},
    score::{ConditionKind, MODIFIER, MOMENTUM, RETRY, THRESHOLD},
};

pub(crate) const TIMES: NumberField =
    NumberField::new("times", Domain::Count, 3.0, "How many times the child runs.").optional();
pub(crate) const SECONDS: NumberField =
    NumberField::new("seconds", Domain::NotNegative, 5.0, "How long its timer runs.");
pub(crate) const WAIT_SECONDS: NumberField =
    NumberField::new("seconds", Domain::NotNegative, 1.0, "How long it waits.");
pub(crate) const SUCCESSES: NumberField =
    NumberField::new("successes", Domain::Count, 1.0, "make it succeed").optional();
pub(crate) const FAILURES: NumberField =
    NumberField::with_default("failures", Domain::Count, 1.0, "make it fail");
pub(crate) const PROBABILITY: NumberField =
    NumberField::new("probability", Domain::Fraction, 0.5, "The chance that the child runs, from 0 to 1.")
        .with_drag_speed(0.005);
pub(crate) const DRAW_WEIGHT: NumberField = NumberField::new(
    "weight",
    Domain::NotNegative,
    2.0,
    "Its share of the draw. A child with no weight has 1.",
);
pub(crate) const SHORTEST_WAIT: NumberField =
    NumberField::new("min", Domain::NotNegative, 1.0, "The shortest wait, in seconds.");
pub(crate) const LONGEST_WAIT: NumberField =
    NumberField::new("max", Domain::NotNegative, 3.0, "The longest wait, in seconds.");

/// One of a `Utility`'s children. It is a record with no name, so it is not a [`TreeNodeKind`].
pub(crate) const OPTION: Description = Description::new("", "option", "runs while its value is the highest")
    .with_fields(&[
        Field::Other("id"),
        Field::Other("score"),
        Field::Other("then"),
        Field::Other("when"),
        Field::Other("keep"),
        Field::Other("for_each"),
        Field::Number(MODIFIER),
        Field::Number(RETRY),
    ]);

/// The name that a node of a tree starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter)]
pub(crate) enum TreeNodeKind {
    Sequence,
    Selector,
    ReactiveSequence,
    ReactiveSelector,
    MemorySequence,
    AsyncSequence,
    AsyncSelector,
    RandomSelector,
    RandomSequence,
    Parallel,
    ParallelAll,
    Utility,
    If,
    While,
    Guard,
    Loop,
    Repeat,
    Retry,
    Timeout,
    Cooldown,
    Chance,
    Weighted,
    RunOnce,
    FirstTimeOnly,
    Invert,
    ForceSuccess,
    ForceFailure,
    UntilFailure,
    Action,
    /// Any condition is also a leaf.
    Condition(ConditionKind),
    Wait,
    RandomWait,
    Check,
    Succeed,
    Fail,
    Subtree,
    Named,
}

/// The groups that menus sort the nodes into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NodeGroup {
    /// A node with no children.
    Leaf,
    /// A node with several children.
    Control,
    /// A node with one child.
    Decorator,
    /// `Named` and `Subtree`, which stand for another node and add none of their own.
    Wrapper,
}

impl NodeGroup {
    /// The kinds that a menu offers. The default condition stands for them all, since its form converts it.
    pub fn menu(self) -> impl Iterator<Item = TreeNodeKind> {
        const FOR_IMPORTS_ONLY: [TreeNodeKind; 2] =
            [TreeNodeKind::AsyncSequence, TreeNodeKind::AsyncSelector];
        TreeNodeKind::iter().filter(move |kind| kind.group() == self && !FOR_IMPORTS_ONLY.contains(kind))
    }
}

impl TreeNodeKind {
    pub fn group(self) -> NodeGroup {
        use TreeNodeKind::*;

        match self {
            Sequence | Selector | ReactiveSequence | ReactiveSelector | MemorySequence | Parallel
            | AsyncSequence | AsyncSelector | RandomSelector | RandomSequence | ParallelAll | Utility
            | If | While => NodeGroup::Control,
            Guard | Loop | Repeat | Retry | Timeout | Cooldown | Invert | ForceSuccess | ForceFailure
            | UntilFailure | Chance | Weighted | RunOnce | FirstTimeOnly => NodeGroup::Decorator,
            Action | Wait | RandomWait | Check | Succeed | Fail | Condition(_) => NodeGroup::Leaf,
            Subtree | Named => NodeGroup::Wrapper,
        }
    }
}

impl Family for TreeNodeKind {
    const NOUN: &'static str = "tree node";

    fn all() -> impl Iterator<Item = Self> {
        let others = Self::iter().filter(|kind| !matches!(kind, Self::Condition(_)));
        others.chain(ConditionKind::all().map(Self::Condition))
    }

    fn description(self) -> Description {
        let new = Description::new;
        match self {
            Self::Sequence => {
                with_children(new("Sequence", "sequence", "runs them in turn, until one fails"))
            }
            Self::Selector => {
                with_children(new("Selector", "selector", "tries them in turn, until one succeeds"))
            }
            Self::ReactiveSequence => with_children(new(
                "ReactiveSequence",
                "reactive sequence",
                "checks the earlier ones again in every tick",
            )),
            Self::ReactiveSelector => with_children(new(
                "ReactiveSelector",
                "reactive selector",
                "runs the first that does not fail, in every tick",
            )),
            Self::MemorySequence => with_children(new(
                "MemorySequence",
                "memory sequence",
                "keeps its place when it is interrupted",
            )),
            Self::AsyncSequence => with_children(new(
                "AsyncSequence",
                "async sequence",
                "is a sequence that waits a tick after an instant child",
            )),
            Self::AsyncSelector => with_children(new(
                "AsyncSelector",
                "async selector",
                "is a selector that waits a tick after an instant child",
            )),
            Self::Parallel => with_children(new("Parallel", "parallel", "runs them all at once"))
                .with_fields(&[Field::Other("children"), Field::Number(SUCCESSES), Field::Number(FAILURES)]),
            Self::ParallelAll => {
                with_children(new("ParallelAll", "parallel all", "runs them all at once, each to its end"))
                    .with_fields(&[Field::Other("children"), Field::Number(FAILURES)])
            }
            Self::RandomSelector => with_children(new(
                "RandomSelector",
                "random selector",
                "tries them in a random order, until one succeeds",
            )),
            Self::RandomSequence => with_children(new(
                "RandomSequence",
                "random sequence",
                "runs them in a random order, until one fails",
            )),
            Self::Chance => {
                new("Chance", "chance", "runs its child only some of the time, and otherwise fails")
                    .with_fields(&[Field::Number(PROBABILITY), Field::Other("child")])
                    .with_example("(probability: 0.3, child: …)")
            }
            Self::Weighted => new("Weighted", "weighted", "sets how often a random parent draws its child")
                .with_fields(&[Field::Number(DRAW_WEIGHT), Field::Other("child")])
                .with_example("(weight: 3, child: …)"),
            Self::RunOnce => {
                with_child(new("RunOnce", "run once", "runs its child once, and then repeats its result"))
            }
            Self::FirstTimeOnly => with_child(new(
                "FirstTimeOnly",
                "first time only",
                "runs its child once, and from then on is passed over",
            )),
            Self::RandomWait => new("RandomWait", "random pause", "succeeds after a random time")
                .with_fields(&[Field::Number(SHORTEST_WAIT), Field::Number(LONGEST_WAIT)])
                .with_example("(min: 1, max: 3)"),
            Self::Utility => new("Utility", "utility", "runs the option with the highest value")
                .with_fields(&[Field::Other("options"), Field::Number(MOMENTUM), Field::Number(THRESHOLD)])
                .with_example(r#"(options: [(id: "idle", score: Constant(0.5), then: …)])"#),
            Self::If => with_branches(new("If", "if", "asks the first once, then runs the second or third")),
            Self::While => with_branches(new(
                "While",
                "while",
                "asks the first in every tick, and runs the second or third",
            )),
            Self::Guard => new("Guard", "guard", "runs its child only while a condition holds")
                .with_fields(&[Field::Other("when"), Field::Other("keep"), Field::Other("child")])
                .with_example(r#"(when: Above("health", 30), child: …)"#),
            Self::Loop => with_child(new("Loop", "loop", "runs its child again and again")),
            Self::Repeat => with_count(new("Repeat", "repeat", "runs its child again after each success")),
            Self::Retry => with_count(new("Retry", "retry", "runs its child again after each failure")),
            Self::Timeout => with_timer(new("Timeout", "timeout", "stops its child after some seconds")),
            Self::Cooldown => {
                with_timer(new("Cooldown", "cooldown", "fails for some seconds after its child has run"))
            }
            Self::Invert => with_child(new("Invert", "invert", "swaps success and failure")),
            Self::ForceSuccess => {
                with_child(new("ForceSuccess", "force success", "succeeds however its child ends"))
            }
            Self::ForceFailure => {
                with_child(new("ForceFailure", "force failure", "fails however its child ends"))
            }
            Self::UntilFailure => {
                with_child(new("UntilFailure", "until failure", "runs its child until it fails"))
            }
            Self::Action => with_action(new("Action", "action", "does one of the game's actions")),
            Self::Check => with_action(new("Check", "check", "asks an instant action")),
            Self::Wait => new("Wait", "pause", "succeeds after some seconds")
                .with_arguments(&[Field::Number(WAIT_SECONDS)])
                .with_example("(2)"),
            Self::Succeed => new("Succeed", "succeed", "always succeeds"),
            Self::Fail => new("Fail", "fail", "always fails"),
            Self::Subtree => new("Subtree", "subtree", "runs another file's tree")
                .with_arguments(&[Field::File("file")])
                .with_example(r#"("flee.tree.ron")"#),
            Self::Named => new("Named", "named", "gives a branch a name")
                .with_arguments(&[Field::Other("name"), Field::Other("child")])
                .with_example(r#"("flee", Action("run_away"))"#),
            Self::Condition(kind) => {
                kind.description().with_wording("condition", "succeeds if an input is so")
            }
        }
    }
}

fn with_children(node: Description) -> Description {
    node.with_arguments(&[Field::Other("children")]).with_example("([…, …])")
}

fn with_child(node: Description) -> Description {
    node.with_arguments(&[Field::Other("child")]).with_example(r#"(Action("wander"))"#)
}

fn with_branches(node: Description) -> Description {
    node.with_fields(&[Field::Other("condition"), Field::Other("then"), Field::Other("otherwise")])
        .with_example("(condition: …, then: …)")
}

fn with_count(node: Description) -> Description {
    node.with_fields(&[Field::Number(TIMES), Field::Other("child")]).with_example("(times: 3, child: …)")
}

fn with_timer(node: Description) -> Description {
    node.with_fields(&[Field::Number(SECONDS), Field::Other("child")]).with_example("(seconds: 5, child: …)")
}

/// An action is written with its name alone, or with named fields if it has parameters.
fn with_action(node: Description) -> Description {
    node.with_arguments(&[Field::Other("name")])
        .with_fields(&[Field::Other("name"), Field::Other("with")])
        .with_example(r#"("wander")"#)
}
