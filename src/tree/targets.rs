//! What a bot remembers of the candidates of its tree's options.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::clock::is_over;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct TreeTargets {
    /// The candidate that each option with `for_each` last ran on.
    chosen: Vec<OptionTarget>,
    rests: Vec<TargetRest>,
}

/// An option, on one candidate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct OptionTarget {
    pub row: usize,
    pub key: u64,
}

/// The wait before an option is tried again on a candidate on which it has failed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct TargetRest {
    target: OptionTarget,
    until: Duration,
}

impl TreeTargets {
    pub fn was_chosen(&self, target: OptionTarget) -> bool {
        self.chosen.contains(&target)
    }

    pub fn choose(&mut self, target: OptionTarget) {
        self.chosen.retain(|earlier| earlier.row != target.row);
        self.chosen.push(target);
    }

    pub fn start_rest(&mut self, target: OptionTarget, length: Duration, now: Duration) {
        self.rests.retain(|rest| !is_over(rest.until, now));
        self.rests.push(TargetRest { target, until: now.saturating_add(length) });
    }

    pub fn resting_until(&self, target: OptionTarget, now: Duration) -> Option<Duration> {
        let rest = self.rests.iter().find(|rest| rest.target == target && !is_over(rest.until, now))?;
        Some(rest.until)
    }

    pub fn keys_mut(&mut self) -> impl Iterator<Item = &mut u64> {
        let resting = self.rests.iter_mut().map(|rest| &mut rest.target);
        self.chosen.iter_mut().chain(resting).map(|target| &mut target.key)
    }
}
