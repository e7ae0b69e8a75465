//! A tree's `Utility`: choosing the option, and the candidate, with the highest value.

use std::{cmp::Ordering, time::Duration};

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

/// A failed option may have changed an input, so the others are scored again. After this many failures in one
/// tick they are scored once more and tried in that order, since the cost would grow with the square of their number.
const MAX_FRESH_CHOICES: usize = 16;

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
        let rules = Rules { momentum, threshold };
        for _ in 0..MAX_FRESH_CHOICES {
            let Some(best) = self.best_bid(row, rules) else { return Failed };
            if let Some(status) = self.try_option(row, best) {
                return status;
            }
        }
        let mut bids = Vec::new();
        self.for_each_bid(row, rules, |bid| bids.push(bid));
        bids.sort_by(|a, b| b.strength.partial_cmp(&a.strength).unwrap_or(Ordering::Equal));
        bids.into_iter().find_map(|bid| self.try_option(row, bid)).unwrap_or(Failed)
    }

    /// Gives `None` if the option fails. It then rests, for this tick at least.
    fn try_option(&mut self, utility: usize, bid: Bid) -> Option<Status> {
        let status = self.tick_option(bid);
        if status != Failed {
            self.halt_children(utility, Some(bid.row));
            return Some(status);
        }
        let rest = bid.retry.max(2 * SLACK);
        match bid.candidate {
            None => self.start_timer(bid.row, rest),
            Some(Candidate { key, .. }) => {
                let targets = self.state.targets.get_or_insert_default();
                targets.start_rest(OptionTarget { row: bid.row, key }, rest, self.now);
            }
        }
        None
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
        let mut best: Option<Bid> = None;
        self.for_each_bid(utility, rules, |bid| {
            if best.is_none_or(|best| bid.strength > best.strength) {
                best = Some(bid);
            }
        });
        best
    }

    fn for_each_bid(&mut self, utility: usize, rules: Rules, mut consider: impl FnMut(Bid)) {
        let tree = self.tree;
        for row in tree.children(utility) {
            let RowKind::Option(option) = &tree.rows[row].kind else { continue };
            if let Some(set) = option.for_each {
                for key in self.leaves.candidates(set) {
                    if let Some(bid) = self.bid_on(row, option, Candidate { set, key }, rules) {
                        consider(bid);
                    }
                }
            } else if !self.timer_is_running(row)
                && let Some(bid) = self.bid(row, option, self.is_running(row), rules)
            {
                consider(bid);
            }
        }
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
        if !self.is_open(row, &option.gate, is_running) {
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
