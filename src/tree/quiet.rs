//! Knowing that a tick would change nothing, without making it.
//!
//! A tick is quiet if it leaves the tree's state as it was, and starts, ends and scores nothing. Until a leaf ends,
//! a timer runs out or a condition that it tested gives another answer, each later tick would be the same.

use std::time::Duration;

use smallvec::SmallVec;

use super::{Leaves, RowKind, Status, Ticked, Tree, TreeState, walk::Walk};
use crate::score::Condition;

/// The conditions that a quiet tick tested, with their answers.
#[derive(Clone, Debug, Default)]
pub(crate) struct QuietTick {
    answers: SmallVec<[Answer; 4]>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Answer {
    pub row: u16,
    /// The row was running, so a guard tested its `keep`.
    pub was_running: bool,
    pub held: bool,
}

impl QuietTick {
    pub(super) fn add(&mut self, answer: Answer) {
        self.answers.push(answer);
    }

    /// Calls `visit` with each input that those conditions read.
    pub fn for_each_input(&self, tree: &Tree, visit: &mut impl FnMut(usize)) {
        for condition in self.answers.iter().filter_map(|answer| answer.condition(tree)) {
            condition.for_each_input(visit);
        }
    }

    /// Whether each condition gives the same answer on these inputs. One that reads a NaN does not.
    #[inline]
    pub fn repeats(&self, tree: &Tree, read: &impl Fn(usize) -> f32) -> bool {
        self.answers.iter().all(|answer| {
            let truth = match answer.condition(tree) {
                // This is the usual guard, and `truth` is recursive, so it is not inlined.
                Some(Condition::Compare(comparison)) => comparison.truth(read),
                Some(condition) => condition.truth(read),
                None => f32::NAN,
            };
            truth == f32::from(answer.held)
        })
    }
}

impl Answer {
    #[inline]
    fn condition(self, tree: &Tree) -> Option<&Condition> {
        match &tree.rows.get(usize::from(self.row))?.kind {
            RowKind::Guard(gate) => gate.condition(self.was_running),
            RowKind::Condition(condition) => Some(condition),
            _ => None,
        }
    }
}

/// Ticks trees, and tells which ticks are quiet. It holds only working memory.
#[derive(Debug, Default)]
pub(crate) struct QuietTicker {
    statuses_before: Vec<Option<Status>>,
    slots_before: Vec<u64>,
}

impl QuietTicker {
    /// Like [`Tree::tick`], and gives what the tick tested if it was quiet.
    pub fn tick(
        &mut self,
        tree: &Tree,
        state: &mut TreeState,
        inputs: &[f32],
        now: Duration,
        leaves: &mut impl Leaves,
    ) -> (Ticked, Option<QuietTick>) {
        if state.is_waiting() || !state.fits(tree) {
            return (tree.tick(state, inputs, now, leaves), None);
        }
        self.statuses_before.clone_from(&state.statuses);
        self.slots_before.clone_from(&state.slots);
        let random_before = state.random;

        let mut walk = Walk::new(tree, state, inputs, now, leaves);
        walk.quiet = Some(QuietTick::default());
        let ticked = tree.tick_from_root(&mut walk);
        let quiet = walk.quiet;

        let is_unchanged = state.statuses == self.statuses_before
            && state.slots == self.slots_before
            && state.random == random_before;
        (ticked, quiet.filter(|_| is_unchanged && ticked.status() == Status::Running))
    }
}
