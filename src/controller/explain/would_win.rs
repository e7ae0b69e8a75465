//! The smallest change of one input that would make a node win.
//!
//! Bounds rule out whole stretches of the input at once. What they leave is tried with the real
//! evaluator, so that an answer is always true.

use std::{fmt, mem};

use super::{explain, inspection::Inspection, samples::InputUses};
use crate::{
    brain::Node,
    controller::{
        analysis::win_bounds::{Blocker, NodeFacts, WinBounds},
        inputs::Inputs,
        rules::eligibility::is_switched_on,
    },
    score::Bounds,
    text::t,
};

/// Of a set with more candidates than this, only the first are tried, and the one that the node read.
pub(super) const MAX_CANDIDATES: usize = 16;
/// With no more samples than this, trying each is quicker than computing bounds.
const FEW_SAMPLES: usize = 4;
/// Listing this many samples takes about as long as evaluating one score.
const SAMPLES_PER_SCORE: usize = 8;

/// A value for one input, with which a node wins.
#[derive(Clone, Debug, PartialEq)]
pub struct WouldWin {
    input: String,
    unit: String,
    candidate: Option<u64>,
    /// The input's present value.
    from: f32,
    value: f32,
}

impl WouldWin {
    /// The input's name.
    pub fn input(&self) -> &str {
        &self.input
    }

    /// The key of the candidate whose input it is, if it is not the bot's own.
    pub fn candidate(&self) -> Option<u64> {
        self.candidate
    }

    /// The value to give it: a round number just past where the node starts to win.
    pub fn value(&self) -> f32 {
        self.value
    }
}

/// Writes a phrase such as "player_distance fell to 4.2 m".
impl fmt::Display for WouldWin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = match self.from {
            from if from < self.value => t("rose to"),
            from if from > self.value => t("fell to"),
            _ => t("were"),
        };
        let whose = if self.candidate.is_some() { t("a target's ") } else { "" };
        f.write_str(format!("{whose}{} {verb} {} {}", self.input, self.value, self.unit).trim_end())
    }
}

/// The result of a search that may have given up early.
pub(crate) struct WouldWinSearch {
    /// The smallest change that was found.
    pub change: Option<WouldWin>,
    /// Whether the search ended within its budget.
    pub is_complete: bool,
}

impl Inspection {
    /// The smallest change of one input, as a share of its range, with which a node would be on the
    /// winner's path. `None` if it is already, or if no such change is found.
    pub fn would_win(&self, node: &Node) -> Option<WouldWin> {
        self.would_win_within(node, usize::MAX).change
    }

    /// Like [`would_win`](Self::would_win), but gives up after evaluating about `budget` scores.
    pub(crate) fn would_win_within(&self, node: &Node, budget: usize) -> WouldWinSearch {
        let brain = self.brain();
        let Some(node) = brain.node_by_key(node.key).filter(|node| !self.explanation().is_on_path(node))
        else {
            return WouldWinSearch { change: None, is_complete: true };
        };
        let columns = 0..brain.inputs().len();
        let mut search = InputSearch {
            inspection: self,
            node,
            win_bounds: WinBounds::new(brain, |node| self.node_facts(node)),
            inputs: self.inputs().clone(),
            budget,
            input: 0,
            row: 0,
            bounds: columns.map(|column| present_bounds(self.inputs(), column)).collect(),
        };
        let blocker = search.win_bounds.blocker(node, &search.bounds);
        let uses = InputUses::of(brain);

        let mut change = None;
        let mut smallest_share = f32::MAX;
        for (position, input) in brain.inputs().iter().enumerate() {
            if search.is_over_budget() || blocker.is_some_and(|blocker| search.cannot_lift(blocker, position))
            {
                continue;
            }
            let mut samples = Vec::new();
            for row in self.rows_to_try(node, position) {
                if samples.is_empty() || uses.depends_on_others(position) {
                    samples = uses.samples(self, position, row);
                    search.win_bounds.add_work(samples.len() / SAMPLES_PER_SCORE);
                }
                let from = self.inputs().values(position)[row];
                for value in search.nearest_wins(position, row, &samples) {
                    let share = (value - from).abs() / self.range_of(position).width();
                    if change.is_none() || share < smallest_share {
                        smallest_share = if share.is_nan() { f32::MAX } else { share };
                        change = Some(WouldWin {
                            input: input.name.clone(),
                            unit: input.unit.clone(),
                            candidate: input.set.map(|set| self.inputs().key(set, row)),
                            from,
                            value,
                        });
                    }
                }
            }
        }
        WouldWinSearch { change, is_complete: !search.is_over_budget() }
    }

    /// The rows of an input to vary: first the one that the node read, then those of other candidates.
    fn rows_to_try(&self, node: &Node, input: usize) -> impl Iterator<Item = usize> {
        let own = self.explanation().row(node, input, 0);
        let rows = self.inputs().rows_of_input(0, input).take(MAX_CANDIDATES);
        own.into_iter().chain(rows.filter(move |row| Some(*row) != own))
    }

    /// What the bot's state says about a node, whichever input is varied.
    fn node_facts(&self, node: &Node) -> NodeFacts {
        let brain = self.brain();
        let state = &self.state;
        let depth = brain.lineage(node).count() - 1;
        let step = state.step(node.layer, depth).filter(|step| step.is_of(node));

        // A node with targets runs on one of them at most, so what is true of that one is unknown of the
        // node.
        let has_no_targets = brain.lineage(node).all(|above| above.for_each.is_none());
        let is_certain = has_no_targets && step.is_some_and(|step| step.is(node, None));
        let known =
            |is_true_of_step: bool| if is_true_of_step { is_certain.then_some(true) } else { Some(false) };

        let is_nan = |input: usize| self.inputs().values(input).iter().any(|value| value.is_nan());
        let may_read_nan = node.score.find_input(&is_nan).is_some()
            || node.when.iter().chain(&node.keep).any(|gate| gate.find_input(&is_nan).is_some());
        NodeFacts {
            is_on: is_switched_on(node, state) && state.resting_until(node, None, self.now).is_none(),
            may_be_ordered: state
                .active_order(brain)
                .is_some_and(|order| node.contains(order.node.index as u32)),
            is_running: known(step.is_some()),
            is_committed: known(step.is_some_and(|step| step.is_committed(node, self.now))),
            may_drop_out: node.for_each.is_some() || state.has_failed(node) || may_read_nan,
            modifier: state.personality().modifier_of(node.key),
        }
    }
}

fn present_bounds(inputs: &Inputs, input: usize) -> Bounds {
    Bounds::around(inputs.values(input).iter().copied())
}

/// Varies one value of a copy of the inputs at a time, to find where a node wins.
struct InputSearch<'a> {
    inspection: &'a Inspection,
    node: &'a Node,
    win_bounds: WinBounds<'a>,
    inputs: Inputs,
    budget: usize,
    /// The column and the row of the value that is being varied.
    input: usize,
    row: usize,
    /// The bounds of each input over the samples that are being searched.
    bounds: Vec<Bounds>,
}

impl InputSearch<'_> {
    /// The nearest winning value above the present one, and the nearest below it.
    fn nearest_wins(&mut self, input: usize, row: usize, samples: &[f32]) -> Vec<f32> {
        self.input = input;
        self.row = row;

        let present = self.inputs.values(input)[row];
        let (below, upwards) = samples.split_at(samples.partition_point(|sample| *sample < present));
        let downwards: Vec<f32> = below.iter().rev().copied().collect();
        let mut wins = Vec::new();
        for side in [upwards, &downwards] {
            if let Some(position) = self.first_win(side) {
                let last_loss = position.checked_sub(1).map_or(present, |before| side[before]);
                wins.push(self.round_value(last_loss, side[position]));
            }
        }

        self.inputs.values_mut(input)[row] = present;
        self.bounds[input] = present_bounds(&self.inputs, input);
        wins
    }

    /// Whether what blocks the node now would still block it, whatever the value of one input.
    fn cannot_lift(&mut self, blocker: Blocker, input: usize) -> bool {
        let present = mem::replace(&mut self.bounds[input], Bounds::ANYTHING);
        let still_blocks = self.win_bounds.still_blocks(blocker, &self.bounds);
        self.bounds[input] = present;
        still_blocks
    }

    fn is_over_budget(&self) -> bool {
        self.win_bounds.work.get() > self.budget
    }

    /// The position of the first sample at which the node wins. It bisects, and skips each half that bounds
    /// rule out.
    fn first_win(&mut self, samples: &[f32]) -> Option<usize> {
        if self.is_over_budget() {
            return None;
        }
        if samples.len() <= FEW_SAMPLES {
            return samples.iter().position(|sample| self.wins_at(*sample));
        }

        let column = self.inputs.values(self.input).iter().enumerate();
        let other_rows = column.filter(|(row, _)| *row != self.row).map(|(_, value)| *value);
        let ends = [samples[0], samples[samples.len() - 1]];
        self.bounds[self.input] = Bounds::around(other_rows.chain(ends));
        if self.win_bounds.blocker(self.node, &self.bounds).is_some() {
            return None;
        }

        let (near, far) = samples.split_at(samples.len() / 2);
        self.first_win(near).or_else(|| Some(near.len() + self.first_win(far)?))
    }

    /// Whether the real evaluator makes the node win with this value.
    fn wins_at(&mut self, value: f32) -> bool {
        self.win_bounds.add_work(self.inputs.brain().nodes().len() + self.inputs.size());
        self.inputs.values_mut(self.input)[self.row] = value;
        explain(&self.inputs, 0, &self.inspection.state, self.inspection.now).is_on_path(self.node)
    }

    /// The roundest value that wins, at or a little past the change from `losing` to `winning`.
    fn round_value(&mut self, losing: f32, winning: f32) -> f32 {
        let range = self.inspection.range_of(self.input);
        let coarsest_power = (f64::from(range.width()) / 100.0).log10().floor() as i32;
        let round_onward = if losing > winning { f64::floor } else { f64::ceil };
        for power in (coarsest_power - 4..=coarsest_power).rev() {
            let unit = 10f64.powi(power);
            let units = f64::from(winning) / unit;
            for rounded in [units.round(), round_onward(units)] {
                // Adding 0 turns -0 into 0.
                let value = (rounded * unit) as f32 + 0.0;
                if self.wins_at(value) {
                    return value;
                }
            }
        }
        winning
    }
}
