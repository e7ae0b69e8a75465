//! A tree's `Utility`: choosing the option, and the candidate, with the highest value.

use std::time::Duration;

use super::{Candidate, Walk};
use crate::{
    clock::SLACK,
    score::{Strength, clears_threshold},
    tree::{
        Leaves, RowKind,
        Status::{self, Failed},
        table::UtilityOption,
        targets::OptionTarget,
    },
};

/// An eligible option, on one candidate if it has `for_each`.
#[derive(Clone, Copy)]
struct Bid {
    row: usize,
    candidate: Option<Candidate>,
    is_running: bool,
    strength: Strength,
    retry: Duration,
}

/// The numbers of a `Utility` that its options are compared by.
#[derive(Clone, Copy)]
struct Rules {
    momentum: f32,
    threshold: f32,
}

impl<L: Leaves> Walk<'_, L> {
    pub(super) fn tick_utility(&mut self, row: usize, momentum: f32, threshold: f32) -> Status {
        while let Some(best) = self.best_bid(row, Rules { momentum, threshold }) {
            let status = self.tick_option(best);
            if status != Failed {
                self.halt_children(row, Some(best.row));
                return status;
            }
            // The option rests for this tick at least, so the loop ends.
            let rest = best.retry.max(2 * SLACK);
            match best.candidate {
                None => self.start_timer(best.row, rest),
                Some(Candidate { key, .. }) => {
                    let targets = self.state.targets.get_or_insert_default();
                    targets.start_rest(OptionTarget { row: best.row, key }, rest, self.now);
                }
            }
        }
        Failed
    }

    fn tick_option(&mut self, bid: Bid) -> Status {
        let Some(candidate) = bid.candidate else { return self.tick(bid.row) };
        if !bid.is_running {
            // A change of target starts the option again.
            self.halt(bid.row);
            self.state
                .targets
                .get_or_insert_default()
                .choose(OptionTarget { row: bid.row, key: candidate.key });
        }
        self.candidates.push(candidate);
        self.leaves.enter_target(candidate.set, candidate.key);
        let status = self.tick(bid.row);
        self.leaves.leave_target();
        self.candidates.pop();
        status
    }

    fn best_bid(&mut self, utility: usize, rules: Rules) -> Option<Bid> {
        let tree = self.tree;
        let mut best: Option<Bid> = None;
        let mut consider = |bid: Option<Bid>| {
            best = bid.filter(|bid| best.is_none_or(|best| bid.strength > best.strength)).or(best);
        };
        for row in tree.children(utility) {
            let RowKind::Option(option) = &tree.rows[row].kind else { continue };
            if let Some(set) = option.for_each {
                for key in self.leaves.candidates(set) {
                    consider(self.bid_on(row, option, Candidate { set, key }, rules));
                }
            } else if !self.timer_is_running(row) {
                consider(self.bid(row, option, self.is_running(row), rules));
            }
        }
        best
    }

    fn bid_on(
        &mut self,
        row: usize,
        option: &UtilityOption,
        candidate: Candidate,
        rules: Rules,
    ) -> Option<Bid> {
        let target = OptionTarget { row, key: candidate.key };
        let remembered = self.state.targets.as_ref();
        let is_running = self.is_running(row) && remembered.is_some_and(|targets| targets.was_chosen(target));
        if let Some(until) = remembered.and_then(|targets| targets.resting_until(target, self.now)) {
            self.tick_again_by(until);
            return None;
        }
        self.candidates.push(candidate);
        let bid = self.bid(row, option, is_running, rules);
        self.candidates.pop();
        Some(Bid { candidate: Some(candidate), ..bid? })
    }

    fn bid(&mut self, row: usize, option: &UtilityOption, is_running: bool, rules: Rules) -> Option<Bid> {
        if !self.is_open(&option.gate, is_running) {
            return None;
        }
        let value = option.score.value(&self.reader()) + option.modifier;
        if value.is_nan() {
            let nan_input = option.score.find_nan(&self.reader());
            self.not_a_number = nan_input;
        }
        let strength = Strength::new(value, rules.momentum, is_running);
        let bid = Bid { row, candidate: None, is_running, strength, retry: option.retry };
        clears_threshold(value, rules.threshold).then_some(bid)
    }
}
