//! Ticking a tree. The controls and decorators behave as BehaviorTree.CPP 4's do.

use std::{ops::Range, time::Duration};

use serde::{Deserialize, Serialize};

use super::{ActionCall, RowKind, Tree, table::Gate};
use crate::{
    clock::{SLACK, is_over},
    score::{Condition, Strength, clears_threshold},
};

/// How a tree, or a part of one, stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    /// It needs more ticks.
    Running,
    /// It has ended well.
    Succeeded,
    /// It has ended badly.
    Failed,
}

use Status::{Failed, Running, Succeeded};

/// Carries out a tree's actions.
pub trait Leaves {
    /// `starts` is false if the leaf was running at its last tick, and has not been stopped since.
    fn tick(&mut self, leaf: &ActionCall, starts: bool) -> Status;

    /// The leaf was running, and is no longer wanted.
    fn stop(&mut self, leaf: &ActionCall);
}

/// One bot's place in one tree: a byte for each node, and eight for each that counts or times.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TreeState {
    shape: u64,
    /// What each row last gave since its parent started. The controls find their place from these.
    marks: Vec<Option<Status>>,
    slots: Vec<u64>,
    /// The running leaf, if nothing above it can happen until it ends.
    waiting_on: Option<Waiting>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Waiting {
    leaf: u16,
    branch: u16,
}

impl TreeState {
    /// Whether a tick would only ask one leaf if it has ended.
    pub(crate) fn is_waiting(&self) -> bool {
        self.waiting_on.is_some()
    }

    /// Nothing, if the state is from a version of the tree with another shape.
    pub(crate) fn last_status(&self, tree: &Tree, row: usize) -> Option<Status> {
        self.marks.get(row).copied().flatten().filter(|_| self.shape == tree.shape)
    }
}

/// What came of a tick.
#[derive(Clone, Copy, Debug)]
pub struct Ticked {
    status: Status,
    next_tick: Option<Duration>,
    /// Of the first leaf that is running.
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
        let waiting = state.waiting_on.filter(|_| state.shape == self.shape);
        let answer = waiting
            .and_then(|waiting| self.leaves.get(usize::from(waiting.leaf)))
            .map(|leaf| leaves.tick(leaf, false));
        match waiting.filter(|_| answer == Some(Running)) {
            Some(Waiting { branch, .. }) => {
                Ticked { status: Running, next_tick: None, branch: Some(branch.into()), not_a_number: None }
            }
            None => self.walk(Walk { answer, ..Walk::new(self, state, inputs, now, leaves) }),
        }
    }

    fn walk(&self, mut walk: Walk<impl Leaves>) -> Ticked {
        let status = walk.tick(0);
        // All that is above a running row runs too, so the first one below a row is its child.
        let first_running =
            |rows: Range<usize>| rows.into_iter().find(|row| walk.state.marks[*row] == Some(Running));
        let path =
            std::iter::successors(first_running(0..1), |row| first_running(row + 1..self.rows[*row].end));
        let (deepest, is_patient) = path.fold((None, true), |(_, is_patient), row| {
            (Some(&self.rows[row]), is_patient && self.rows[row].kind.is_patient())
        });
        let branch = deepest.map(|row| row.branch);
        walk.state.waiting_on =
            deepest.filter(|_| is_patient && walk.next_tick.is_none()).and_then(|row| match row.kind {
                RowKind::Action(leaf) => {
                    Some(Waiting { leaf: leaf.try_into().ok()?, branch: row.branch.try_into().ok()? })
                }
                _ => None,
            });
        Ticked { status, next_tick: walk.next_tick, branch, not_a_number: walk.not_a_number }
    }

    /// Leaves the tree, stopping each running leaf once. Cooldowns go on counting.
    pub fn stop(&self, state: &mut TreeState, now: Duration, leaves: &mut impl Leaves) {
        Walk::new(self, state, &[], now, leaves).halt(0);
    }
}

struct Walk<'a, L> {
    tree: &'a Tree,
    state: &'a mut TreeState,
    inputs: &'a [f32],
    now: Duration,
    leaves: &'a mut L,
    next_tick: Option<Duration>,
    not_a_number: Option<usize>,
    /// What the leaf that it was waiting on has just said.
    answer: Option<Status>,
}

impl<'a, L: Leaves> Walk<'a, L> {
    fn new(
        tree: &'a Tree,
        state: &'a mut TreeState,
        inputs: &'a [f32],
        now: Duration,
        leaves: &'a mut L,
    ) -> Self {
        if (state.shape, state.marks.len(), state.slots.len()) != (tree.shape, tree.rows.len(), tree.slots) {
            *state = TreeState {
                shape: tree.shape,
                marks: vec![None; tree.rows.len()],
                slots: vec![0; tree.slots],
                waiting_on: None,
            };
        }
        state.waiting_on = None;
        Self { tree, state, inputs, now, leaves, next_tick: None, not_a_number: None, answer: None }
    }

    fn tick(&mut self, row: usize) -> Status {
        let tree = self.tree;
        let resumes = self.is_running(row);
        // With no mark, nothing below it has one either.
        if !resumes && self.state.marks[row].is_some() {
            self.state.marks[tree.span(row)].fill(None);
        }
        // These are most of a tree, and leave nothing running when they end.
        let status = match tree.rows[row].kind {
            RowKind::Action(leaf) => self.ask(leaf, resumes),
            RowKind::Sequence => self.in_turn(row, Succeeded),
            RowKind::Selector => self.in_turn(row, Failed),
            _ => self.run_and_halt(row, resumes),
        };
        self.state.marks[row] = Some(status);
        status
    }

    fn ask(&mut self, leaf: usize, resumes: bool) -> Status {
        self.answer.take().unwrap_or_else(|| self.leaves.tick(&self.tree.leaves[leaf], !resumes))
    }

    #[inline(never)]
    fn run_and_halt(&mut self, row: usize, resumes: bool) -> Status {
        let status = self.run(row, resumes);
        if status != Running {
            self.halt_children(row, None);
        }
        status
    }

    fn run(&mut self, row: usize, resumes: bool) -> Status {
        let tree = self.tree;
        let child = row + 1;
        match &tree.rows[row].kind {
            RowKind::Sequence => self.in_turn(row, Succeeded),
            RowKind::Selector => self.in_turn(row, Failed),
            RowKind::ReactiveSequence => self.reactively(row, Succeeded),
            RowKind::ReactiveSelector => self.reactively(row, Failed),
            RowKind::MemorySequence => self.by_memory(row),
            RowKind::Parallel { successes, failures } => self.in_parallel(row, *successes, *failures),
            RowKind::If => {
                let answer = self.state.marks[child]
                    .filter(|answer| *answer != Running)
                    .unwrap_or_else(|| self.tick(child));
                self.branch(row, answer)
            }
            RowKind::While => {
                let answer = self.tick(child);
                self.branch(row, answer)
            }
            RowKind::Utility { momentum, threshold } => self.by_utility(row, *momentum, *threshold),
            RowKind::Option(_) => self.tick(child),
            RowKind::Guard(gate) if self.opens(gate, resumes) => self.tick(child),
            RowKind::Guard(_) | RowKind::Fail => Failed,
            RowKind::Invert => self.mapped(child, Failed, Succeeded),
            RowKind::ForceSuccess => self.mapped(child, Succeeded, Succeeded),
            RowKind::ForceFailure => self.mapped(child, Failed, Failed),
            RowKind::UntilFailure => match self.tick(child) {
                Succeeded => self.yielded(),
                other => other,
            },
            RowKind::Repeat(times) => self.again(row, resumes, *times, Succeeded),
            RowKind::Retry(times) => self.again(row, resumes, *times, Failed),
            RowKind::Timeout(length) if self.has_time(row, resumes, *length) => self.tick(child),
            RowKind::Timeout(_) => Failed,
            RowKind::Wait(length) if self.has_time(row, resumes, *length) => Running,
            RowKind::Wait(_) | RowKind::Succeed => Succeeded,
            RowKind::Cooldown(_) if self.is_counting(row) => Failed,
            RowKind::Cooldown(length) => {
                let status = self.tick(child);
                // A child that refused at once has done nothing to rest from.
                if status == Succeeded || (status == Failed && resumes) {
                    self.start_timer(row, *length);
                }
                status
            }
            RowKind::Condition(condition) if self.holds(condition) => Succeeded,
            RowKind::Condition(_) => Failed,
            RowKind::Action(leaf) => self.ask(*leaf, resumes),
        }
    }

    /// Goes on while children give `go_on`, passing over those that already have.
    fn in_turn(&mut self, row: usize, go_on: Status) -> Status {
        let mut child = row + 1;
        let end = self.tree.rows[row].end;
        while child < end {
            let status = if self.state.marks[child] == Some(go_on) { go_on } else { self.tick(child) };
            if status != go_on {
                return status;
            }
            child = self.tree.rows[child].end;
        }
        go_on
    }

    fn reactively(&mut self, row: usize, go_on: Status) -> Status {
        for child in self.tree.children(row) {
            let status = self.tick(child);
            if status != go_on {
                self.halt_children(row, Some(child));
                // The later children were not asked, so what they last said must not show.
                self.state.marks[self.tree.rows[child].end..self.tree.rows[row].end].fill(None);
                return status;
            }
        }
        go_on
    }

    fn by_memory(&mut self, row: usize) -> Status {
        for child in self.tree.children(row).skip(*self.slot(row) as usize) {
            let was_running = self.is_running(child);
            match self.tick(child) {
                Succeeded => *self.slot(row) += 1,
                other => return other,
            }
            if !was_running && self.tree.rows[child].end < self.tree.rows[row].end {
                return self.yielded();
            }
        }
        *self.slot(row) = 0;
        Succeeded
    }

    fn in_parallel(&mut self, row: usize, successes: usize, failures: usize) -> Status {
        let children = self.tree.children(row);
        let count = |wanted: Status| {
            children.clone().filter(|child| self.state.marks[*child] == Some(wanted)).count()
        };
        let all = children.clone().count();
        let mut succeeded = count(Succeeded);
        let mut failed = count(Failed);
        for child in children {
            if matches!(self.state.marks[child], None | Some(Running)) {
                let status = self.tick(child);
                succeeded += usize::from(status == Succeeded);
                failed += usize::from(status == Failed);
            }
            if succeeded >= successes {
                return Succeeded;
            } else if failed == failures || all - failed < successes {
                return Failed;
            }
        }
        Running
    }

    /// Takes the second child for a yes, and the third, if there is one, for a no.
    fn branch(&mut self, row: usize, answer: Status) -> Status {
        let mut branches = self.tree.children(row).skip(1);
        let yes = branches.next();
        let no = branches.next();
        let (taken, other) = match answer {
            Running => return Running,
            Succeeded => (yes, no),
            Failed => (no, yes),
        };
        other.into_iter().for_each(|other| self.halt(other));
        taken.map_or(Failed, |taken| self.tick(taken))
    }

    fn by_utility(&mut self, row: usize, momentum: f32, threshold: f32) -> Status {
        loop {
            let mut best: Option<(Strength, usize, Duration)> = None;
            for child in self.tree.children(row) {
                let (RowKind::Option(option), is_running) =
                    (&self.tree.rows[child].kind, self.is_running(child))
                else {
                    continue;
                };
                if self.is_counting(child) || !self.opens(&option.gate, is_running) {
                    continue;
                }
                let value = option.score.value(&|input| self.input(input)) + option.modifier;
                if value.is_nan() {
                    self.not_a_number = option.score.find_input(&|input| self.input(input).is_nan());
                }
                let strength = Strength::new(value, momentum, is_running);
                if clears_threshold(value, threshold) && best.is_none_or(|(best, ..)| strength > best) {
                    best = Some((strength, child, option.retry));
                }
            }
            let Some((_, child, retry)) = best else { return Failed };
            match self.tick(child) {
                // It rests for this tick at the least, so the loop ends.
                Failed => self.start_timer(child, retry.max(2 * SLACK)),
                status => {
                    self.halt_children(row, Some(child));
                    return status;
                }
            }
        }
    }

    fn mapped(&mut self, child: usize, on_success: Status, on_failure: Status) -> Status {
        match self.tick(child) {
            Running => Running,
            Succeeded => on_success,
            Failed => on_failure,
        }
    }

    /// Starts the child again each time that it gives `go_on`, and gives that itself in the end.
    fn again(&mut self, row: usize, resumes: bool, times: Option<u64>, go_on: Status) -> Status {
        if !resumes {
            *self.slot(row) = 0;
        }
        let mut ended_at_once = false;
        while times.is_none_or(|times| *self.slot(row) < times) {
            if ended_at_once {
                return self.yielded();
            }
            ended_at_once = !self.is_running(row + 1);
            match self.tick(row + 1) {
                status if status == go_on => *self.slot(row) += 1,
                other => return other,
            }
        }
        go_on
    }

    /// Running with no leaf running, so that a loop of instant actions cannot hold up the tick.
    fn yielded(&mut self) -> Status {
        self.next_tick = Some(self.now);
        Running
    }

    fn halt_children(&mut self, row: usize, except: Option<usize>) {
        for child in self.tree.children(row).filter(|child| Some(*child) != except) {
            self.halt(child);
        }
    }

    fn halt(&mut self, top: usize) {
        if !self.is_running(top) {
            return;
        }
        for row in self.tree.span(top) {
            match (self.state.marks[row].take(), &self.tree.rows[row].kind) {
                (Some(Running), RowKind::Action(leaf)) => self.leaves.stop(&self.tree.leaves[*leaf]),
                (Some(Running), RowKind::Cooldown(length)) => self.start_timer(row, *length),
                _ => {}
            }
        }
    }

    fn is_running(&self, row: usize) -> bool {
        self.state.marks[row] == Some(Running)
    }

    fn slot(&mut self, row: usize) -> &mut u64 {
        &mut self.state.slots[self.tree.rows[row].slot]
    }

    fn start_timer(&mut self, row: usize, length: Duration) {
        *self.slot(row) = u64::try_from(self.now.saturating_add(length).as_nanos()).unwrap_or(u64::MAX);
    }

    /// Whether the row's timer has yet to run out. If so, the tree is to be ticked when it does.
    fn is_counting(&mut self, row: usize) -> bool {
        let until = Duration::from_nanos(*self.slot(row));
        if is_over(until, self.now) {
            return false;
        }
        self.next_tick = Some(self.next_tick.map_or(until, |next| next.min(until)));
        true
    }

    fn has_time(&mut self, row: usize, resumes: bool, length: Duration) -> bool {
        if !resumes {
            self.start_timer(row, length);
        }
        self.is_counting(row)
    }

    fn input(&self, input: usize) -> f32 {
        self.inputs.get(input).copied().unwrap_or(f32::NAN)
    }

    fn opens(&mut self, gate: &Gate, is_running: bool) -> bool {
        gate.condition(is_running).is_none_or(|condition| self.holds(condition))
    }

    fn holds(&mut self, condition: &Condition) -> bool {
        let truth = condition.truth(&|input| self.input(input));
        if truth.is_nan() {
            self.not_a_number = condition.find_input(&|input| self.input(input).is_nan());
        }
        truth == 1.0
    }
}
