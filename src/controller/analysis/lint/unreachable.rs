//! Branches of trees that no tick can reach.

use std::cell::Cell;

use crate::{
    brain::{Brain, Node},
    controller::analysis::proof::{Breakpoints, prove},
    file::Diagnostics,
    score::{Bounds, Condition, clears_threshold},
    tree::{Gate, RowKind, Tree},
};

/// After this many tries of a box, conditions are taken to go either way.
const MAX_TRIES: usize = 200_000;
/// Only the nearest conditions that are known to hold are put to a proof.
const MAX_FACTS: usize = 16;

/// How a tree node may end. A yes that is wrong only hides a finding.
#[derive(Clone, Copy)]
struct Ends {
    may_succeed: bool,
    may_fail: bool,
}

impl Ends {
    const NEVER: Self = Self { may_succeed: false, may_fail: false };
    const WELL: Self = Self { may_succeed: true, may_fail: false };
    const BADLY: Self = Self { may_succeed: false, may_fail: true };
    const EITHER: Self = Self { may_succeed: true, may_fail: true };

    fn or(self, other: Self) -> Self {
        Self { may_succeed: self.may_succeed || other.may_succeed, may_fail: self.may_fail || other.may_fail }
    }

    fn inverted(self) -> Self {
        Self { may_succeed: self.may_fail, may_fail: self.may_succeed }
    }
}

pub(super) fn find(brain: &Brain, findings: &mut Diagnostics) {
    let tries = Cell::new(0);
    for (node, tree) in brain.nodes().iter().filter_map(|node| Some((node, node.tree()?))) {
        Survey { brain, node, tree, findings, tries: &tries }.ends(0, &[]);
    }
}

struct Survey<'a> {
    brain: &'a Brain,
    node: &'a Node,
    tree: &'a Tree,
    findings: &'a mut Diagnostics,
    tries: &'a Cell<usize>,
}

fn negated(condition: &Condition) -> Condition {
    Condition::Not(Box::new(condition.clone()))
}

fn with(facts: &[Condition], more: impl IntoIterator<Item = Condition>) -> Vec<Condition> {
    facts[facts.len().saturating_sub(MAX_FACTS)..].iter().cloned().chain(more).collect()
}

/// What holds in every tick in which a gate lets its child run.
fn open(gate: &Gate) -> Option<Condition> {
    Some(Condition::Any(vec![gate.when.clone()?, gate.condition(true)?.clone()]))
}

impl Survey<'_> {
    fn may_hold(&self, condition: &Condition, facts: &[Condition]) -> bool {
        let all = Condition::All(with(facts, [condition.clone()]));
        self.refutes(
            |inputs| all.constant_answer(inputs) == Some(false),
            |breakpoints| breakpoints.add(None, [&all]),
        )
        .is_none()
    }

    fn refutes(
        &self,
        is_refuted: impl Fn(&[Bounds]) -> bool,
        fill: impl Fn(&mut Breakpoints),
    ) -> Option<Vec<()>> {
        let reason = |inputs: &[Bounds]| {
            (self.tries.replace(self.tries.get() + 1) < MAX_TRIES && is_refuted(inputs)).then_some(())
        };
        prove(self.brain, &vec![Bounds::ANYTHING; self.brain.inputs().len()], reason, |_| {
            let mut breakpoints = Breakpoints::default();
            fill(&mut breakpoints);
            breakpoints
        })
    }

    fn report(&mut self, row: usize, cause: &str, cure: &str) {
        let row = &self.tree.rows[row];
        let path = self.node.path();
        let name = row.name.as_ref().map_or(String::new(), |name| format!(" {name:?}"));
        let written = row.written.last().unwrap_or(&row.written[0]);
        let finding =
            written.error(format!("the branch{name} in the tree of {path:?} is unreachable: {cause}"));
        self.findings.push(finding.with_help(cure).about_node(path));
    }

    /// `facts` hold in every tick that the row gets.
    fn ends(&mut self, row: usize, facts: &[Condition]) -> Ends {
        let tree = self.tree;
        let child = row + 1;
        match &tree.rows[row].kind {
            RowKind::Sequence | RowKind::MemorySequence => self.in_turn(row, facts, true, false),
            RowKind::ReactiveSequence => self.in_turn(row, facts, true, true),
            RowKind::Selector => self.in_turn(row, facts, false, false),
            RowKind::ReactiveSelector => self.in_turn(row, facts, false, true),
            RowKind::If | RowKind::While => self.branches(row, facts),
            RowKind::Parallel { .. } => {
                tree.children(row).fold(Ends::EITHER, |all, child| all.or(self.ends(child, facts)))
            }
            RowKind::Utility { threshold, .. } => tree
                .children(row)
                .fold(Ends::BADLY, |all, child| all.or(self.option(child, *threshold, facts))),
            RowKind::Guard(gate) => {
                let may_refuse = [false, true]
                    .iter()
                    .filter_map(|running| gate.condition(*running))
                    .any(|gate| self.may_hold(&negated(gate), facts));
                self.gated(child, gate, facts).or(if may_refuse { Ends::BADLY } else { Ends::NEVER })
            }
            RowKind::Repeat(Some(0)) | RowKind::Retry(Some(0)) => {
                self.report(child, "it is run 0 times", "raise `times`");
                Ends::EITHER
            }
            RowKind::Timeout(length) if length.is_zero() => {
                self.report(child, "its timeout is 0 seconds", "raise `seconds`");
                Ends::BADLY
            }
            RowKind::Option(_) | RowKind::Repeat(Some(_)) | RowKind::Retry(Some(_)) => {
                self.ends(child, facts)
            }
            RowKind::Repeat(None) | RowKind::UntilFailure => {
                Ends { may_succeed: false, ..self.ends(child, facts) }
            }
            RowKind::Retry(None) => Ends { may_fail: false, ..self.ends(child, facts) },
            RowKind::Timeout(_) | RowKind::Cooldown(_) => self.ends(child, facts).or(Ends::BADLY),
            RowKind::Invert => self.ends(child, facts).inverted(),
            RowKind::ForceSuccess => self.forced(child, facts),
            RowKind::ForceFailure => self.forced(child, facts).inverted(),
            RowKind::Condition(condition) => Ends {
                may_succeed: self.may_hold(condition, facts),
                may_fail: self.may_hold(&negated(condition), facts),
            },
            RowKind::Action(_) => Ends::EITHER,
            RowKind::Wait(_) | RowKind::Succeed => Ends::WELL,
            RowKind::Fail => Ends::BADLY,
        }
    }

    fn forced(&mut self, child: usize, facts: &[Condition]) -> Ends {
        let ends = self.ends(child, facts);
        Ends { may_succeed: ends.may_succeed || ends.may_fail, may_fail: false }
    }

    fn gated(&mut self, child: usize, gate: &Gate, facts: &[Condition]) -> Ends {
        if gate.when.as_ref().is_some_and(|when| !self.may_hold(when, facts)) {
            self.report(
                child,
                "its `when` can never hold here",
                "compare it with the conditions above and before it",
            );
            return Ends::NEVER;
        }
        self.ends(child, &with(facts, open(gate)))
    }

    fn option(&mut self, row: usize, threshold: f32, facts: &[Condition]) -> Ends {
        let RowKind::Option(option) = &self.tree.rows[row].kind else { return Ends::EITHER };
        let is_too_low = |inputs: &[Bounds]| {
            !clears_threshold(option.score.bounds(inputs).plus(option.modifier).high, threshold)
        };
        if self.refutes(is_too_low, |breakpoints| breakpoints.add(Some(&option.score), [])).is_some() {
            self.report(
                row,
                &format!("its value never clears the threshold of {threshold}"),
                "raise its score, or lower the threshold",
            );
            return Ends::NEVER;
        }
        self.gated(row + 1, &option.gate, facts)
    }

    /// A sequence goes on after a success, and a selector after a failure.
    fn in_turn(&mut self, row: usize, facts: &[Condition], is_sequence: bool, is_reactive: bool) -> Ends {
        let as_sequence = |ends: Ends| if is_sequence { ends } else { ends.inverted() };
        let mut known = facts.to_vec();
        let mut all = Ends::WELL;
        // A memory sequence takes a tick for each child, so inputs can change between any two.
        let is_at_once = !matches!(self.tree.rows[row].kind, RowKind::MemorySequence);
        for child in self.tree.children(row) {
            if !all.may_succeed {
                let ending = if is_sequence { "succeeds" } else { "fails" };
                self.report(
                    child,
                    &format!("the one before it never {ending}"),
                    "move it earlier, or change what comes before it",
                );
                break;
            }
            let asked = match &self.tree.rows[child].kind {
                RowKind::Condition(condition) if is_at_once => {
                    Some(if is_sequence { condition.clone() } else { negated(condition) })
                }
                _ => None,
            };
            // What was asked once may be false by the time that a later child has run for a while.
            if asked.is_none() && !is_reactive {
                known = facts.to_vec();
            }
            let ends = as_sequence(self.ends(child, &known));
            all = Ends { may_succeed: ends.may_succeed, may_fail: all.may_fail || ends.may_fail };
            known = with(&known, asked);
        }
        as_sequence(all)
    }

    fn branches(&mut self, row: usize, facts: &[Condition]) -> Ends {
        let answer = self.ends(row + 1, facts);
        let mut branches = self.tree.children(row).skip(1);
        let mut all = Ends::NEVER;
        for (may_be_taken, ending) in [(answer.may_succeed, "succeeds"), (answer.may_fail, "fails")] {
            match (branches.next(), may_be_taken) {
                (Some(branch), true) => all = all.or(self.ends(branch, facts)),
                (Some(branch), false) => {
                    self.report(branch, &format!("its condition never {ending}"), "change the condition")
                }
                (None, true) => all = all.or(Ends::BADLY),
                (None, false) => {}
            }
        }
        all
    }
}
