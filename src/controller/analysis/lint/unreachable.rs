//! Branches of trees that no tick can reach.

use std::cell::Cell;

use crate::{
    brain::{Brain, Node},
    controller::analysis::proof::{Breakpoints, prove},
    file::Diagnostics,
    score::{Bounds, Condition, clears_threshold},
    tree::{Gate, RowKind, Tree},
};

/// After this many boxes have been tried in one brain, every condition is assumed to go either way.
const MAX_TRIES: usize = 200_000;
/// A proof uses only this many of the conditions that are known to hold, the nearest ones.
const MAX_FACTS: usize = 16;

/// How a tree node may end. Wrongly allowing an ending hides a finding, and never makes a false one.
#[derive(Clone, Copy)]
struct Endings {
    may_succeed: bool,
    may_fail: bool,
}

impl Endings {
    const NEVER: Self = Self { may_succeed: false, may_fail: false };
    const SUCCESS: Self = Self { may_succeed: true, may_fail: false };
    const FAILURE: Self = Self { may_succeed: false, may_fail: true };
    const EITHER: Self = Self { may_succeed: true, may_fail: true };

    fn or(self, other: Self) -> Self {
        Self { may_succeed: self.may_succeed || other.may_succeed, may_fail: self.may_fail || other.may_fail }
    }

    fn inverted(self) -> Self {
        Self { may_succeed: self.may_fail, may_fail: self.may_succeed }
    }
}

/// When a control goes on to its next child.
#[derive(Clone, Copy, PartialEq)]
enum Order {
    /// It goes on after a success.
    Sequence,
    /// It goes on after a failure.
    Selector,
}

pub(super) fn find(brain: &Brain, findings: &mut Diagnostics) {
    let tries = Cell::new(0);
    for node in brain.nodes() {
        if let Some(tree) = node.tree() {
            TreeChecker { brain, node, tree, findings, tries: &tries }.endings(0, &[]);
        }
    }
}

/// Walks one tree, and reports the branches that it proves unreachable.
struct TreeChecker<'a> {
    brain: &'a Brain,
    node: &'a Node,
    tree: &'a Tree,
    findings: &'a mut Diagnostics,
    tries: &'a Cell<usize>,
}

fn negated(condition: &Condition) -> Condition {
    Condition::Not(Box::new(condition.clone()))
}

/// The latest of some conditions that are known to hold, followed by `more`.
fn with_facts(facts: &[Condition], more: impl IntoIterator<Item = Condition>) -> Vec<Condition> {
    facts[facts.len().saturating_sub(MAX_FACTS)..].iter().cloned().chain(more).collect()
}

/// What holds in every tick in which a gate lets its child run.
fn holds_while_open(gate: &Gate) -> Option<Condition> {
    Some(Condition::Any(vec![gate.when.clone()?, gate.condition(true)?.clone()]))
}

impl TreeChecker<'_> {
    /// Whether a condition can be true while all of `facts` are, as far as can be proved.
    fn may_hold(&self, condition: &Condition, facts: &[Condition]) -> bool {
        let all = Condition::All(with_facts(facts, [condition.clone()]));
        let is_false = |inputs: &[Bounds]| all.constant_answer(inputs) == Some(false);
        !self.is_always(is_false, |breakpoints| breakpoints.add_conditions([&all]))
    }

    /// Whether `holds_in` can be proved for all inputs. `add_breakpoints` says where a box of them is worth
    /// cutting.
    fn is_always(
        &self,
        holds_in: impl Fn(&[Bounds]) -> bool,
        add_breakpoints: impl Fn(&mut Breakpoints),
    ) -> bool {
        let find_reason = |inputs: &[Bounds]| {
            self.tries.update(|tries| tries + 1);
            (self.tries.get() <= MAX_TRIES && holds_in(inputs)).then_some(())
        };
        let breakpoints_of = |_: &()| {
            let mut breakpoints = Breakpoints::default();
            add_breakpoints(&mut breakpoints);
            breakpoints
        };
        let any_inputs = vec![Bounds::ANYTHING; self.brain.inputs().len()];
        prove(self.brain, &any_inputs, find_reason, breakpoints_of).is_some()
    }

    fn report(&mut self, row: usize, cause: &str, help: &str) {
        let row = &self.tree.rows[row];
        let path = self.node.path();
        let name = row.name.as_ref().map_or(String::new(), |name| format!(" {name:?}"));
        let written = row.written.last().unwrap_or(&row.written[0]);
        let finding =
            written.error(format!("the branch{name} in the tree of {path:?} is unreachable: {cause}"));
        self.findings.push(finding.with_help(help).about_node(path));
    }

    /// How a row may end, given that `facts` hold in every tick that it gets. It also checks the rows below.
    fn endings(&mut self, row: usize, facts: &[Condition]) -> Endings {
        let tree = self.tree;
        let child = row + 1;
        match &tree.rows[row].kind {
            RowKind::Sequence | RowKind::MemorySequence | RowKind::AsyncSequence => {
                self.children_in_order(row, facts, Order::Sequence, false)
            }
            RowKind::ReactiveSequence => self.children_in_order(row, facts, Order::Sequence, true),
            RowKind::Selector | RowKind::AsyncSelector => {
                self.children_in_order(row, facts, Order::Selector, false)
            }
            RowKind::ReactiveSelector => self.children_in_order(row, facts, Order::Selector, true),
            RowKind::If | RowKind::While => self.branches(row, facts),
            RowKind::RandomSelector | RowKind::RandomSequence => self.children_in_any_order(row, facts),
            RowKind::Chance(0.0) => {
                self.report(child, "its probability is 0", "raise `probability`");
                Endings::FAILURE
            }
            RowKind::Chance(1.0) | RowKind::RunOnce => self.endings(child, facts),
            RowKind::FirstTimeOnly => self.endings(child, facts).or(Endings::SUCCESS),
            RowKind::Weighted(_) => {
                self.check_weight_is_used(row);
                self.endings(child, facts)
            }
            RowKind::Parallel { .. } | RowKind::ParallelAll { .. } => {
                tree.children(row).fold(Endings::EITHER, |all, child| all.or(self.endings(child, facts)))
            }
            RowKind::Utility { threshold, .. } => tree
                .children(row)
                .fold(Endings::FAILURE, |all, child| all.or(self.option(child, *threshold, facts))),
            RowKind::Guard(gate) => {
                let may_refuse = [false, true]
                    .iter()
                    .filter_map(|running| gate.condition(*running))
                    .any(|gate| self.may_hold(&negated(gate), facts));
                self.gated(child, gate, facts).or(if may_refuse { Endings::FAILURE } else { Endings::NEVER })
            }
            RowKind::Repeat(Some(0)) | RowKind::Retry(Some(0)) => {
                self.report(child, "it is run 0 times", "raise `times`");
                Endings::EITHER
            }
            RowKind::Timeout(length) if length.is_zero() => {
                self.report(child, "its timeout is 0 seconds", "raise `seconds`");
                Endings::FAILURE
            }
            RowKind::Option(_) | RowKind::Repeat(Some(_)) | RowKind::Retry(Some(_)) => {
                self.endings(child, facts)
            }
            RowKind::Repeat(None) | RowKind::UntilFailure => {
                Endings { may_succeed: false, ..self.endings(child, facts) }
            }
            RowKind::Retry(None) => Endings { may_fail: false, ..self.endings(child, facts) },
            RowKind::Timeout(_) | RowKind::Cooldown(_) | RowKind::Chance(_) => {
                self.endings(child, facts).or(Endings::FAILURE)
            }
            RowKind::Invert => self.endings(child, facts).inverted(),
            RowKind::ForceSuccess => self.forced(child, facts),
            RowKind::ForceFailure => self.forced(child, facts).inverted(),
            RowKind::Condition(condition) => Endings {
                may_succeed: self.may_hold(condition, facts),
                may_fail: self.may_hold(&negated(condition), facts),
            },
            RowKind::Action(_) => Endings::EITHER,
            RowKind::Wait(_) | RowKind::RandomWait(_) | RowKind::Succeed => Endings::SUCCESS,
            RowKind::Fail => Endings::FAILURE,
        }
    }

    fn children_in_any_order(&mut self, row: usize, facts: &[Condition]) -> Endings {
        for child in self.tree.children(row) {
            if self.tree.rows[child].kind.draw_weight() == 0.0 {
                self.report(child, "its weight is 0", "raise `weight`");
            } else {
                self.endings(child, facts);
            }
        }
        Endings::EITHER
    }

    fn check_weight_is_used(&mut self, row: usize) {
        let parent = self.tree.parent(row).map(|parent| &self.tree.rows[parent].kind);
        if !matches!(parent, Some(RowKind::RandomSelector | RowKind::RandomSequence)) {
            let path = self.node.path();
            let finding = self.tree.rows[row].written[0]
                .error(format!("this weight in the tree of {path:?} has no effect"));
            let help = "put it directly inside a `RandomSelector` or a `RandomSequence`";
            self.findings.push(finding.with_help(help).about_node(path));
        }
    }

    /// How a `ForceSuccess` over `child` may end.
    fn forced(&mut self, child: usize, facts: &[Condition]) -> Endings {
        let endings = self.endings(child, facts);
        Endings { may_succeed: endings.may_succeed || endings.may_fail, may_fail: false }
    }

    /// How `child` may end behind a gate.
    fn gated(&mut self, child: usize, gate: &Gate, facts: &[Condition]) -> Endings {
        if gate.when.as_ref().is_some_and(|when| !self.may_hold(when, facts)) {
            self.report(
                child,
                "its `when` can never hold here",
                "compare it with the conditions above and before it",
            );
            return Endings::NEVER;
        }
        self.endings(child, &with_facts(facts, holds_while_open(gate)))
    }

    /// How one option of a `Utility` may end.
    fn option(&mut self, row: usize, threshold: f32, facts: &[Condition]) -> Endings {
        let RowKind::Option(option) = &self.tree.rows[row].kind else { return Endings::EITHER };
        let is_too_low = |inputs: &[Bounds]| {
            !clears_threshold(option.score.bounds(inputs).plus(option.modifier).high, threshold)
        };
        if self.is_always(is_too_low, |breakpoints| breakpoints.add_score(&option.score)) {
            self.report(
                row,
                &format!("its value never clears the threshold of {threshold}"),
                "raise its score, or lower the threshold",
            );
            return Endings::NEVER;
        }
        self.gated(row + 1, &option.gate, facts)
    }

    /// How a sequence or a selector may end. A selector is checked as a sequence with every ending inverted.
    fn children_in_order(
        &mut self,
        row: usize,
        facts: &[Condition],
        order: Order,
        is_reactive: bool,
    ) -> Endings {
        let is_sequence = order == Order::Sequence;
        let as_sequence = |endings: Endings| if is_sequence { endings } else { endings.inverted() };
        let mut known = facts.to_vec();
        let mut all = Endings::SUCCESS;
        // These take a tick for each child, so inputs can change between any two.
        let is_in_one_tick = !matches!(
            self.tree.rows[row].kind,
            RowKind::MemorySequence | RowKind::AsyncSequence | RowKind::AsyncSelector
        );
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
            let mut checked = None;
            if is_in_one_tick && let RowKind::Condition(condition) = &self.tree.rows[child].kind {
                checked = Some(if is_sequence { condition.clone() } else { negated(condition) });
            }
            // A condition that is checked only once may be false by the time that a later child has run for a
            // while.
            if checked.is_none() && !is_reactive {
                known = facts.to_vec();
            }
            let mut endings = as_sequence(self.endings(child, &known));
            endings.may_succeed |= self.tree.rows[child].can_be_skipped;
            all = Endings { may_succeed: endings.may_succeed, may_fail: all.may_fail || endings.may_fail };
            known = with_facts(&known, checked);
        }
        as_sequence(all)
    }

    /// How an `If` or a `While` may end. Its first child is the condition, and the others are its branches.
    fn branches(&mut self, row: usize, facts: &[Condition]) -> Endings {
        let answer = self.endings(row + 1, facts);
        let mut branches = self.tree.children(row).skip(1);
        let mut all = Endings::NEVER;
        for (may_be_taken, ending) in [(answer.may_succeed, "succeeds"), (answer.may_fail, "fails")] {
            match (branches.next(), may_be_taken) {
                (Some(branch), true) => all = all.or(self.endings(branch, facts)),
                (Some(branch), false) => {
                    self.report(branch, &format!("its condition never {ending}"), "change the condition")
                }
                (None, true) => all = all.or(Endings::FAILURE),
                (None, false) => {}
            }
        }
        all
    }
}
