//! Ticking a tree, and the state that each bot keeps for it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{ActionCall, RowKind, Tree, TreeRow, targets::TreeTargets, walk::Walk};

/// The result of ticking a tree, or a part of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    /// It needs more ticks.
    Running,
    /// It has ended in success.
    Succeeded,
    /// It has ended in failure.
    Failed,
}

/// Carries out a tree's actions.
pub trait Leaves {
    /// Gives an action its tick. `starts` is false if the leaf was running at its last tick, and has not been stopped since.
    fn tick(&mut self, leaf: &ActionCall, starts: bool) -> Status;

    /// Stops an action that was running, and is no longer wanted.
    fn stop(&mut self, leaf: &ActionCall);

    /// An input's present value, if an action of this tick may have changed it. With `None`, which is the
    /// default, the tree uses the value that the tick was given.
    #[inline]
    fn fresh_input(&mut self, _input: usize) -> Option<f32> {
        None
    }

    /// The keys of the candidates for an option with `for_each`. `set` is a position among the brain's
    /// [sets of targets](crate::brain::Brain::target_sets). By default there are none.
    fn candidates(&mut self, _set: usize) -> Vec<u64> {
        Vec::new()
    }

    /// An input's value for one of those candidates. By default it is NaN.
    fn candidate_input(&mut self, _input: usize, _key: u64) -> f32 {
        f32::NAN
    }

    /// Says that the leaves which are ticked until [`leave_target`](Self::leave_target) run on this candidate.
    /// These pairs of calls nest, as options do.
    fn enter_target(&mut self, _set: usize, _key: u64) {}

    /// Ends the latest [`enter_target`](Self::enter_target).
    fn leave_target(&mut self) {}
}

/// One bot's place in one tree: a byte for each node, and eight for each that counts or times.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TreeState {
    /// The shape of the tree that the state belongs to.
    shape: u64,
    /// What each row last gave since its parent started. The controls find their place from these.
    #[serde(rename = "marks")]
    pub(super) statuses: Vec<Option<Status>>,
    /// The count or the timer of each row that has one.
    pub(super) slots: Vec<u64>,
    /// The running leaf, if nothing above it can happen until it ends.
    pub(super) waiting_on: Option<Waiting>,
    /// The state of the generator that its random nodes draw from.
    #[serde(default)]
    pub(super) random: u64,
    #[serde(default)]
    pub(super) targets: Option<Box<TreeTargets>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Waiting {
    leaf: u16,
    branch: u16,
}

impl Waiting {
    /// Gives `None` unless the row is an action.
    fn on(row: &TreeRow) -> Option<Self> {
        let RowKind::Action(leaf) = row.kind else { return None };
        Some(Self { leaf: leaf.try_into().ok()?, branch: row.branch.try_into().ok()? })
    }
}

impl TreeState {
    /// The state of a bot that has yet to run its tree. The seed sets the draws of the tree's random nodes.
    pub fn with_seed(seed: u64) -> Self {
        Self { random: seed, ..Self::default() }
    }

    /// Forgets all but the state of the random draws, and makes room for a tree's rows.
    pub(super) fn reset_for(&mut self, tree: &Tree) {
        *self = Self {
            shape: tree.shape,
            statuses: vec![None; tree.rows.len()],
            slots: vec![0; tree.slots],
            ..Self::with_seed(self.random)
        };
    }

    /// The next random number, which is at least 0 and less than 1.
    pub(super) fn draw(&mut self) -> f64 {
        let mut generator = fastrand::Rng::with_seed(self.random);
        let number = generator.f64();
        self.random = generator.get_seed();
        number
    }

    /// The key of each candidate that it remembers.
    pub(crate) fn targets_mut(&mut self) -> impl Iterator<Item = &mut u64> {
        self.targets.iter_mut().flat_map(|targets| targets.keys_mut())
    }

    /// Whether the tree can go on from this state. The lengths are checked too, since a state may come from a file.
    pub(super) fn fits(&self, tree: &Tree) -> bool {
        self.shape == tree.shape && self.statuses.len() == tree.rows.len() && self.slots.len() == tree.slots
    }

    /// Whether a tick would only ask one leaf if it has ended.
    pub(crate) fn is_waiting(&self) -> bool {
        self.waiting_on.is_some()
    }

    /// What a row last gave. This is `None` if the state is from a version of the tree with another shape.
    pub(crate) fn last_status(&self, tree: &Tree, row: usize) -> Option<Status> {
        if self.shape != tree.shape {
            return None;
        }
        *self.statuses.get(row)?
    }
}

/// The outcome of one tick.
#[derive(Clone, Copy, Debug)]
pub struct Ticked {
    status: Status,
    next_tick: Option<Duration>,
    /// The named branch that holds the first running leaf.
    pub(crate) branch: Option<usize>,
    /// An input whose NaN failed a condition.
    pub(crate) not_a_number: Option<usize>,
}

impl Ticked {
    /// The root's status. After the root has ended, the next tick starts it again.
    pub fn status(&self) -> Status {
        self.status
    }

    /// When the tree has more to do, even if no input changes and no leaf ends.
    pub fn next_tick(&self) -> Option<Duration> {
        self.next_tick
    }
}

impl Tree {
    /// Ticks once. `inputs` are in the order of its brain's; those that are missing are NaN.
    #[inline]
    pub fn tick(
        &self,
        state: &mut TreeState,
        inputs: &[f32],
        now: Duration,
        leaves: &mut impl Leaves,
    ) -> Ticked {
        // Most ticks only find that the one running leaf is still running, and need no walk.
        let mut early_status = None;
        if let Some(waiting) = state.waiting_on
            && state.shape == self.shape
            && let Some(leaf) = self.leaves.get(usize::from(waiting.leaf))
        {
            let status = leaves.tick(leaf, false);
            if status == Status::Running {
                return Ticked {
                    status,
                    next_tick: None,
                    branch: Some(waiting.branch.into()),
                    not_a_number: None,
                };
            }
            early_status = Some(status);
        }

        let mut walk = Walk::new(self, state, inputs, now, leaves);
        walk.early_status = early_status;
        self.tick_from_root(&mut walk)
    }

    pub(super) fn tick_from_root(&self, walk: &mut Walk<impl Leaves>) -> Ticked {
        let status = walk.tick(0);

        // Every row above a running row is running too, so the first running row below one is its child.
        let mut deepest_running = None;
        let mut only_waits = true;
        let mut candidates = 0..1;
        while let Some(index) = candidates.find(|index| walk.state.statuses[*index] == Some(Status::Running))
        {
            let row = &self.rows[index];
            deepest_running = Some(row);
            only_waits &= row.kind.only_waits_for_child();
            candidates = index + 1..row.end;
        }
        if only_waits && walk.next_tick.is_none() {
            walk.state.waiting_on = deepest_running.and_then(Waiting::on);
        }

        let branch = deepest_running.map(|row| row.branch);
        Ticked { status, next_tick: walk.next_tick, branch, not_a_number: walk.not_a_number }
    }

    /// Leaves the tree, stopping each running leaf once. Cooldowns go on counting.
    pub fn stop(&self, state: &mut TreeState, now: Duration, leaves: &mut impl Leaves) {
        Walk::new(self, state, &[], now, leaves).halt(0);
    }
}
