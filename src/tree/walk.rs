//! One pass over a tree, for one bot. The controls and decorators behave as BehaviorTree.CPP 4's do,
//! or as version 3's in a file that asks for that.

mod parallel;
mod random;
mod utility;

use std::{cell::RefCell, time::Duration};

use super::{
    Gate, Leaves, RowKind,
    Status::{self, Failed, Running, Succeeded},
    Tree, TreeState,
    quiet::{Answer, QuietTick},
};
use crate::{clock::is_over, score::Condition};

/// How often in one tick the loops of a version 3 tree may restart a child that ended at once.
const MAX_INSTANT_RESTARTS: u32 = 1000;
/// In the slot of a `RunOnce` or a `FirstTimeOnly`, these say how its child ended.
const HAS_SUCCEEDED: u64 = 1;
const HAS_FAILED: u64 = 2;

/// What a tick or a stop works with, and what it finds.
pub(super) struct Walk<'a, L> {
    tree: &'a Tree,
    pub state: &'a mut TreeState,
    inputs: &'a [f32],
    now: Duration,
    leaves: &'a mut L,
    /// The candidates of the options that the walk is inside, outermost first.
    candidates: Vec<Candidate>,
    /// The status of the leaf that the tree was waiting on, if that leaf has already had this tick.
    pub early_status: Option<Status>,
    /// The earliest time at which a timer runs out, or a loop goes on.
    pub next_tick: Option<Duration>,
    /// An input whose NaN ruled out a condition or a score.
    pub not_a_number: Option<usize>,
    /// What the tick has tested, if that is wanted and the tick may still turn out to be quiet.
    pub quiet: Option<QuietTick>,
    instant_restarts: u32,
}

/// The candidate that an option has chosen from a set.
#[derive(Clone, Copy)]
struct Candidate {
    set: usize,
    key: u64,
}

impl<'a, L: Leaves> Walk<'a, L> {
    pub fn new(
        tree: &'a Tree,
        state: &'a mut TreeState,
        inputs: &'a [f32],
        now: Duration,
        leaves: &'a mut L,
    ) -> Self {
        if !state.fits(tree) {
            state.reset_for(tree);
        }
        state.waiting_on = None;
        Self {
            tree,
            state,
            inputs,
            now,
            leaves,
            candidates: Vec::new(),
            early_status: None,
            next_tick: None,
            not_a_number: None,
            quiet: None,
            instant_restarts: 0,
        }
    }

    pub fn tick(&mut self, row: usize) -> Status {
        let tree = self.tree;
        let was_running = self.is_running(row);
        // A row that starts again forgets its last run. If it has no status, nothing below it has one either.
        if !was_running && self.state.statuses[row].is_some() {
            self.state.statuses[tree.span(row)].fill(None);
        }

        // These three are most of a tree and leave nothing running when they end, so they take a shorter path.
        let kind = &tree.rows[row].kind;
        let status = if let RowKind::Action(leaf) = kind {
            self.tick_leaf(*leaf, was_running)
        } else if let RowKind::Sequence = kind {
            self.tick_in_order(row, Succeeded)
        } else if let RowKind::Selector = kind {
            self.tick_in_order(row, Failed)
        } else {
            self.tick_and_halt_children(row, was_running)
        };
        self.state.statuses[row] = Some(status);
        status
    }

    fn tick_leaf(&mut self, leaf: usize, was_running: bool) -> Status {
        let early_status = self.early_status.take();
        let status = early_status.unwrap_or_else(|| self.leaves.tick(&self.tree.leaves[leaf], !was_running));
        if self.quiet.is_some() && !(was_running && status == Running) {
            self.quiet = None;
        }
        status
    }

    /// Ticks a row of any kind. If it ends, whatever is still running below it is stopped.
    #[inline(never)]
    fn tick_and_halt_children(&mut self, row: usize, was_running: bool) -> Status {
        let status = self.tick_by_kind(row, was_running);
        if status != Running {
            self.halt_children(row, None);
        }
        status
    }

    fn tick_by_kind(&mut self, row: usize, was_running: bool) -> Status {
        let tree = self.tree;
        let child = row + 1;
        match &tree.rows[row].kind {
            RowKind::Sequence => self.tick_in_order(row, Succeeded),
            RowKind::Selector => self.tick_in_order(row, Failed),
            RowKind::ReactiveSequence => self.tick_reactive(row, Succeeded),
            RowKind::ReactiveSelector => self.tick_reactive(row, Failed),
            RowKind::MemorySequence => self.tick_memory_sequence(row),
            RowKind::AsyncSequence => self.tick_with_pauses(row, Succeeded),
            RowKind::AsyncSelector => self.tick_with_pauses(row, Failed),
            RowKind::Parallel { successes, failures } if tree.rows[row].is_like_version_3 => {
                self.tick_version_3_parallel(row, *successes, *failures)
            }
            RowKind::Parallel { successes, failures } => self.tick_parallel(row, *successes, *failures),
            RowKind::If => {
                let answer = match self.state.statuses[child] {
                    None | Some(Running) => self.tick(child),
                    Some(earlier_answer) => earlier_answer,
                };
                self.tick_branch(row, answer)
            }
            RowKind::While => {
                let answer = self.tick(child);
                self.tick_branch(row, answer)
            }
            RowKind::Utility { momentum, threshold } => {
                self.quiet = None;
                self.tick_utility(row, *momentum, *threshold)
            }
            RowKind::ParallelAll { failures } => self.tick_parallel_all(row, *failures),
            RowKind::RandomSelector => self.tick_in_random_order(row, Failed),
            RowKind::RandomSequence => self.tick_in_random_order(row, Succeeded),
            RowKind::Chance(probability) => self.tick_by_chance(row, was_running, *probability),
            RowKind::RandomWait(lengths) => self.tick_random_wait(row, was_running, lengths),
            // Only a parent that cannot pass over a child gets here with one that has had its run.
            RowKind::FirstTimeOnly if self.is_skipped(row) => Succeeded,
            RowKind::RunOnce | RowKind::FirstTimeOnly => self.tick_once(row),
            RowKind::Option(_) | RowKind::Weighted(_) => self.tick(child),
            RowKind::Guard(gate) if self.is_open(row, gate, was_running) => self.tick(child),
            RowKind::Guard(_) | RowKind::Fail => Failed,
            RowKind::Invert => self.tick_and_map(child, Failed, Succeeded),
            RowKind::ForceSuccess => self.tick_and_map(child, Succeeded, Succeeded),
            RowKind::ForceFailure => self.tick_and_map(child, Failed, Failed),
            RowKind::UntilFailure => match self.tick(child) {
                Succeeded => self.yield_until_next_tick(),
                status @ (Running | Failed) => status,
            },
            RowKind::Repeat(times) => self.tick_repeatedly(row, was_running, *times, Succeeded),
            RowKind::Retry(times) => self.tick_repeatedly(row, was_running, *times, Failed),
            RowKind::Timeout(length) if self.has_time_left(row, was_running, *length) => self.tick(child),
            RowKind::Timeout(_) => Failed,
            RowKind::Wait(length) if self.has_time_left(row, was_running, *length) => Running,
            RowKind::Wait(_) | RowKind::Succeed => Succeeded,
            RowKind::Cooldown(_) if self.timer_is_running(row) => Failed,
            RowKind::Cooldown(length) => {
                let status = self.tick(child);
                // A child that failed at once has done nothing to rest from.
                if status == Succeeded || (status == Failed && was_running) {
                    self.start_timer(row, *length);
                }
                status
            }
            RowKind::Condition(condition) if self.holds(row, condition, was_running) => Succeeded,
            RowKind::Condition(_) => Failed,
            RowKind::Action(leaf) => self.tick_leaf(*leaf, was_running),
        }
    }

    /// Ticks the children for as long as they give `continue_on`, and skips those that already have.
    fn tick_in_order(&mut self, row: usize, continue_on: Status) -> Status {
        let end = self.tree.rows[row].end;
        let mut child = row + 1;
        while child < end {
            if self.state.statuses[child] != Some(continue_on) && !self.is_skipped(child) {
                let status = self.tick(child);
                if status != continue_on {
                    return status;
                }
            }
            child = self.tree.rows[child].end;
        }
        continue_on
    }

    /// Like [`tick_in_order`](Self::tick_in_order), but waits for the next tick after a child that ended at once.
    fn tick_with_pauses(&mut self, row: usize, continue_on: Status) -> Status {
        for child in self.tree.children(row) {
            if self.state.statuses[child] == Some(continue_on) || self.is_skipped(child) {
                continue;
            }
            let was_running = self.is_running(child);
            let status = self.tick(child);
            if status != continue_on {
                return status;
            }
            if !was_running && !self.is_last_child(row, child) {
                return self.yield_until_next_tick();
            }
        }
        continue_on
    }

    /// Ticks the children from the first, for as long as they give `continue_on`.
    fn tick_reactive(&mut self, row: usize, continue_on: Status) -> Status {
        for child in self.tree.children(row) {
            if self.is_skipped(child) {
                continue;
            }
            let status = self.tick(child);
            if status != continue_on {
                self.halt_children(row, Some(child));
                // The later children were not ticked, so their old statuses must not show.
                let later_rows = self.tree.rows[child].end..self.tree.rows[row].end;
                self.state.statuses[later_rows].fill(None);
                return status;
            }
        }
        continue_on
    }

    /// The row's slot counts the children that have succeeded.
    fn tick_memory_sequence(&mut self, row: usize) -> Status {
        let finished = *self.slot(row) as usize;
        for child in self.tree.children(row).skip(finished) {
            if self.is_skipped(child) {
                *self.slot(row) += 1;
                continue;
            }
            let was_running = self.is_running(child);
            let status = self.tick(child);
            if status != Succeeded {
                return status;
            }
            *self.slot(row) += 1;

            if !was_running && !self.is_last_child(row, child) && !self.tree.rows[row].is_like_version_3 {
                return self.yield_until_next_tick();
            }
        }
        *self.slot(row) = 0;
        Succeeded
    }

    /// Ticks the second child if the condition succeeded, and the third, if there is one, if it failed.
    fn tick_branch(&mut self, row: usize, answer: Status) -> Status {
        let mut branches = self.tree.children(row).skip(1);
        let then = branches.next();
        let otherwise = branches.next();
        let (taken, not_taken) = match answer {
            Running => return Running,
            Succeeded => (then, otherwise),
            Failed => (otherwise, then),
        };
        if let Some(not_taken) = not_taken {
            self.halt(not_taken);
        }
        taken.map_or(Failed, |taken| self.tick(taken))
    }

    /// The row's slot remembers how its child ended.
    fn tick_once(&mut self, row: usize) -> Status {
        let status = match *self.slot(row) {
            HAS_SUCCEEDED => Succeeded,
            HAS_FAILED => Failed,
            _ => self.tick(row + 1),
        };
        *self.slot(row) = match status {
            Running => 0,
            Succeeded => HAS_SUCCEEDED,
            Failed => HAS_FAILED,
        };
        status
    }

    fn tick_and_map(&mut self, child: usize, on_success: Status, on_failure: Status) -> Status {
        match self.tick(child) {
            Running => Running,
            Succeeded => on_success,
            Failed => on_failure,
        }
    }

    /// Starts the child again each time that it gives `repeat_on`, and ends with that after `times` runs.
    /// The row's slot counts the runs.
    fn tick_repeatedly(
        &mut self,
        row: usize,
        was_running: bool,
        times: Option<u64>,
        repeat_on: Status,
    ) -> Status {
        let child = row + 1;
        if !was_running {
            *self.slot(row) = 0;
        }
        let mut child_ended_at_once = false;
        while times.is_none_or(|times| *self.slot(row) < times) {
            if child_ended_at_once && !self.may_restart_at_once(row) {
                return self.yield_until_next_tick();
            }
            child_ended_at_once = !self.is_running(child);
            let status = self.tick(child);
            if status != repeat_on {
                return status;
            }
            *self.slot(row) += 1;
        }
        repeat_on
    }

    /// Version 3's loops do not wait for the next tick. They have a limit here, so that a tick always ends.
    fn may_restart_at_once(&mut self, row: usize) -> bool {
        let may_restart =
            self.tree.rows[row].is_like_version_3 && self.instant_restarts < MAX_INSTANT_RESTARTS;
        self.instant_restarts += u32::from(may_restart);
        may_restart
    }

    /// Gives `Running` with no leaf running, so that a loop of instant actions cannot hold up the tick.
    fn yield_until_next_tick(&mut self) -> Status {
        self.next_tick = Some(self.now);
        Running
    }

    fn halt_children(&mut self, row: usize, except: Option<usize>) {
        for child in self.tree.children(row).filter(|child| Some(*child) != except) {
            self.halt(child);
        }
    }

    /// Stops a running row and all below it.
    pub fn halt(&mut self, top: usize) {
        if !self.is_running(top) {
            return;
        }
        let tree = self.tree;
        for row in tree.span(top) {
            if self.state.statuses[row].take() != Some(Running) {
                continue;
            }
            let kind = &tree.rows[row].kind;
            if let RowKind::Action(leaf) = kind {
                self.leaves.stop(&tree.leaves[*leaf]);
            } else if let RowKind::Cooldown(length) = kind {
                self.start_timer(row, *length);
            } else if matches!(kind, RowKind::MemorySequence) && tree.rows[row].is_like_version_3 {
                *self.slot(row) = 0;
            }
        }
    }

    /// Whether a row has nothing left to run but `FirstTimeOnly` nodes that have had their run.
    #[inline]
    fn is_skipped(&self, row: usize) -> bool {
        self.tree.rows[row].can_be_skipped && !self.is_running(row) && self.has_had_its_run(row)
    }

    fn has_had_its_run(&self, row: usize) -> bool {
        match self.tree.rows[row].kind {
            RowKind::FirstTimeOnly => self.state.slots[self.tree.rows[row].slot] != 0,
            _ => self.tree.children(row).all(|child| self.has_had_its_run(child)),
        }
    }

    fn is_last_child(&self, row: usize, child: usize) -> bool {
        self.tree.rows[child].end == self.tree.rows[row].end
    }

    fn is_running(&self, row: usize) -> bool {
        self.state.statuses[row] == Some(Running)
    }

    /// A row's count, or the time in nanoseconds at which its timer runs out.
    fn slot(&mut self, row: usize) -> &mut u64 {
        &mut self.state.slots[self.tree.rows[row].slot]
    }

    fn start_timer(&mut self, row: usize, length: Duration) {
        // While the clock stands still, the timer would seem not to have changed.
        self.quiet = None;
        let end = self.now.saturating_add(length);
        *self.slot(row) = u64::try_from(end.as_nanos()).unwrap_or(u64::MAX);
    }

    /// Whether the row's timer has yet to run out. If so, this asks for a tick at the time when it does.
    fn timer_is_running(&mut self, row: usize) -> bool {
        let end = Duration::from_nanos(*self.slot(row));
        if is_over(end, self.now) {
            return false;
        }
        self.tick_again_by(end);
        true
    }

    fn tick_again_by(&mut self, time: Duration) {
        self.next_tick = Some(self.next_tick.map_or(time, |next| next.min(time)));
    }

    /// Like [`timer_is_running`](Self::timer_is_running), and starts the timer if the row is starting.
    fn has_time_left(&mut self, row: usize, was_running: bool, length: Duration) -> bool {
        if !was_running {
            self.start_timer(row, length);
        }
        self.timer_is_running(row)
    }

    /// A function from an input's index to its present value.
    fn reader(&mut self) -> impl Fn(usize) -> f32 {
        let inputs = self.inputs;
        let leaves = RefCell::new(&mut *self.leaves);
        let input_sets = &self.tree.input_sets;
        let candidates = &self.candidates;
        move |input| {
            let is_described = |candidate: &&Candidate| input_sets.get(input) == Some(&Some(candidate.set));
            if let Some(candidate) = candidates.iter().rfind(is_described) {
                return leaves.borrow_mut().candidate_input(input, candidate.key);
            }
            let fresh = leaves.borrow_mut().fresh_input(input);
            fresh.or_else(|| inputs.get(input).copied()).unwrap_or(f32::NAN)
        }
    }

    fn is_open(&mut self, row: usize, gate: &Gate, is_running: bool) -> bool {
        gate.condition(is_running).is_none_or(|condition| self.holds(row, condition, is_running))
    }

    fn holds(&mut self, row: usize, condition: &Condition, was_running: bool) -> bool {
        let truth = condition.truth(&self.reader());
        if truth.is_nan() {
            let nan_input = condition.find_input(&nan_test(self.reader()));
            self.not_a_number = nan_input;
        }
        let held = truth == 1.0;
        match (&mut self.quiet, u16::try_from(row)) {
            (Some(quiet), Ok(row)) if !truth.is_nan() => quiet.add(Answer { row, was_running, held }),
            _ => self.quiet = None,
        }
        held
    }
}

fn nan_test(read: impl Fn(usize) -> f32) -> impl Fn(usize) -> bool {
    move |input| read(input).is_nan()
}
