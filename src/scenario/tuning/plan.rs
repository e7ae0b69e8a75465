//! What to tune, towards what, and for how long.

use std::path::PathBuf;

use super::Locks;
use crate::tune::{Goal, NumberKind};

/// The settings of [`Runner::tune`](crate::scenario::Runner::tune), which are those of the `tune` command.
#[derive(Clone, Debug)]
pub struct TuningPlan {
    pub(super) measure: String,
    pub(super) goal: Option<Goal>,
    pub(super) slot: Option<String>,
    pub(super) is_difference: bool,
    pub(super) locks: Locks,
    pub(super) reach: f32,
    pub(super) rounds: usize,
    pub(super) seeds: u64,
    pub(super) test_seeds: u64,
    pub(super) kinds: Option<Vec<NumberKind>>,
    pub(super) candidates: Option<usize>,
    pub(super) folder: Option<PathBuf>,
}

impl TuningPlan {
    /// Improves a measure, such as `"kills"`, for the first contender: 20 rounds of 4 seeds, tested on 100.
    pub fn new(measure: &str) -> Self {
        Self {
            measure: measure.to_owned(),
            goal: None,
            slot: None,
            is_difference: false,
            locks: Locks::default(),
            reach: 0.5,
            rounds: 20,
            seeds: 4,
            test_seeds: 100,
            kinds: None,
            candidates: None,
            folder: None,
        }
    }

    /// Sets which way the measure should go. The default is the direction that it declares to be better.
    #[must_use]
    pub fn with_goal(self, goal: Goal) -> Self {
        Self { goal: Some(goal), ..self }
    }

    /// Sets whose brain is tuned: a contender's name, or `NAME.ROLE`.
    #[must_use]
    pub fn with_slot(self, slot: &str) -> Self {
        Self { slot: Some(slot.to_owned()), ..self }
    }

    /// Sets whether the mean of the other contenders' measures is subtracted from the tuned one's.
    #[must_use]
    pub fn with_difference(self, is_difference: bool) -> Self {
        Self { is_difference, ..self }
    }

    /// Leaves a node, by its path, or a curve file, by its name, as it is.
    #[must_use]
    pub fn with_lock(mut self, name: &str) -> Self {
        self.locks.locked.push(name.to_owned());
        self
    }

    /// Changes only this node or curve file, and the others that are named in the same way.
    #[must_use]
    pub fn with_only(mut self, name: &str) -> Self {
        self.locks.only.push(name.to_owned());
        self
    }

    pub(crate) fn with_locks(self, locks: Locks) -> Self {
        Self { locks, ..self }
    }

    /// See [`Search::with_reach`](crate::tune::Search::with_reach).
    #[must_use]
    pub fn with_reach(self, reach: f32) -> Self {
        Self { reach, ..self }
    }

    /// See [`Search::with_moving`](crate::tune::Search::with_moving).
    #[must_use]
    pub fn with_moving(self, kinds: &[NumberKind]) -> Self {
        Self { kinds: Some(kinds.to_vec()), ..self }
    }

    /// See [`Search::with_candidates`](crate::tune::Search::with_candidates).
    #[must_use]
    pub fn with_candidates(self, candidates: usize) -> Self {
        Self { candidates: Some(candidates), ..self }
    }

    /// Sets how many rounds of candidates are tried.
    #[must_use]
    pub fn with_rounds(self, rounds: usize) -> Self {
        Self { rounds, ..self }
    }

    /// Sets how many seeds each candidate plays.
    #[must_use]
    pub fn with_seeds(self, seeds: u64) -> Self {
        Self { seeds, ..self }
    }

    /// Sets how many fresh seeds the closing test plays.
    #[must_use]
    pub fn with_test_seeds(self, test_seeds: u64) -> Self {
        Self { test_seeds, ..self }
    }

    /// Keeps each run's result in this folder, so that a search that was stopped goes on from where it was.
    #[must_use]
    pub fn with_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }
}
