//! The smallest change of one input that would make a node win.
//!
//! Bounds rule out whole stretches of the input at once. What they leave is tried with the real
//! evaluator, so that an answer is always true.

use std::fmt;

use super::{explain, inspection::Inspection};
use crate::{
    brain::Node,
    controller::{
        analysis::{
            proof::Breakpoints,
            win_bounds::{NodeFacts, WinBounds},
        },
        inputs::Inputs,
        rules::eligibility::is_switched_on,
    },
    score::{Bounds, Range},
};

/// Each range is tried at this many even steps, and on both sides of each key and limit.
const STEPS: u16 = 4000;
/// Of a set with more candidates than this, only the first are tried, and the one in hand.
const MAX_CANDIDATES: usize = 16;
/// So few places are quicker to try than to bound.
const FEW: usize = 4;

/// A value for one input, with which a node wins.
#[derive(Clone, Debug, PartialEq)]
pub struct WouldWin {
    input: String,
    unit: String,
    candidate: Option<u64>,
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

/// Such as "player_distance fell to 4.2 m".
impl fmt::Display for WouldWin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = match self.from {
            from if from < self.value => "rose to",
            from if from > self.value => "fell to",
            _ => "were",
        };
        let whose = if self.candidate.is_some() { "a target's " } else { "" };
        f.write_str(format!("{whose}{} {verb} {} {}", self.input, self.value, self.unit).trim_end())
    }
}

impl Inspection {
    /// The smallest change of one input, as a share of its range, with which a node would be on the
    /// winner's path. `None` if it is already, or if no such change is found.
    pub fn would_win(&self, node: &Node) -> Option<WouldWin> {
        self.would_win_within(node, usize::MAX).0
    }

    /// Gives up after about `budget` scores, and says whether it got to the end.
    pub(crate) fn would_win_within(&self, node: &Node, budget: usize) -> (Option<WouldWin>, bool) {
        let brain = self.brain();
        let Some(node) = brain.node_by_key(node.key).filter(|node| !self.explanation().is_on_path(node))
        else {
            return (None, true);
        };
        let win_bounds = WinBounds::new(brain, |node| self.facts(node));
        let mut search = Search {
            inspection: self,
            node,
            win_bounds,
            inputs: self.inputs().clone(),
            budget,
            input: 0,
            row: 0,
            bounds: Vec::new(),
        };
        let mut breakpoints = Breakpoints::default();
        brain.nodes().iter().for_each(|node| breakpoints.add_node(node));

        let mut best: Option<(f32, WouldWin)> = None;
        for (position, input) in brain.inputs().iter().enumerate() {
            let places = self.places(position, &breakpoints);
            let in_hand = self.explanation().row(node, position, 0);
            let others = self
                .inputs()
                .rows_of_input(0, position)
                .take(MAX_CANDIDATES)
                .filter(|row| Some(*row) != in_hand);
            for row in in_hand.into_iter().chain(others) {
                let from = self.inputs().values(position)[row];
                for value in search.along(position, row, &places) {
                    let share = (value - from).abs() / (input.range.high - input.range.low);
                    if best.as_ref().is_none_or(|(least, _)| share < *least) {
                        let candidate = input.set.map(|set| self.inputs().key(set, row));
                        let change = WouldWin {
                            input: input.name.clone(),
                            unit: input.unit.clone(),
                            candidate,
                            from,
                            value,
                        };
                        best = Some((if share.is_nan() { f32::MAX } else { share }, change));
                    }
                }
            }
        }
        (best.map(|(_, change)| change), !search.is_spent())
    }

    fn facts(&self, node: &Node) -> NodeFacts {
        let brain = self.brain();
        let state = &self.state;
        let modifier = state.personality().modifier_of(node.key);
        let depth = brain.lineage(node).count() - 1;
        let step = state.step(depth).filter(|step| step.is_of(node));
        // With targets it runs on one of them at most, and which is in hand is not known here.
        let is_sure = brain.lineage(node).all(|above| above.for_each.is_none());
        let known = |may: bool| {
            if may { step.filter(|step| is_sure && step.is(node, None)).map(|_| true) } else { Some(false) }
        };
        let is_nan = |input: usize| self.inputs().values(input).iter().any(|value| value.is_nan());
        let gates = node.when.iter().chain(&node.keep).find_map(|gate| gate.find_input(&is_nan));
        NodeFacts {
            is_on: is_switched_on(node, state) && state.resting_until(node, None, self.now).is_none(),
            is_running: known(step.is_some()),
            is_committed: known(step.is_some_and(|step| step.is_committed(node, self.now))),
            may_drop_out: node.for_each.is_some()
                || state.has_failed(node)
                || node.score.find_input(&is_nan).or(gates).is_some(),
            modifier,
        }
    }

    /// The values of an input that are worth trying, in order.
    fn places(&self, input: usize, breakpoints: &Breakpoints) -> Vec<f32> {
        let declared = self.brain().inputs()[input].range;
        let mut ranges: Vec<Range> = Vec::new();
        for (_, range) in breakpoints.ranges.iter().filter(|(read, _)| *read == input) {
            ranges.extend(Some(*range).filter(|range| !ranges.contains(range)));
        }
        let limits = breakpoints.limits.iter().filter(|(read, _)| *read == input).map(|(_, limit)| *limit);
        let terms = self
            .brain()
            .nodes()
            .iter()
            .flat_map(|node| node.score.curves())
            .filter(|term| term.input == input);
        let keys = terms.flat_map(|term| {
            term.source.curve.shape().breakpoints().into_iter().map(|x| term.range.at(x.clamp(0.0, 1.0)))
        });
        let mut places: Vec<f32> =
            limits.chain(keys).flat_map(|at| [at.next_down(), at, at.next_up()]).collect();
        let steps = |range: Range| (0..=STEPS).map(move |step| range.at(f32::from(step) / f32::from(STEPS)));
        places.extend(ranges.into_iter().flat_map(steps));
        places.extend(places.first().map(|_| [declared.low, declared.high]).into_iter().flatten());
        places.sort_by(f32::total_cmp);
        places.dedup();
        places
    }
}

struct Search<'a> {
    inspection: &'a Inspection,
    node: &'a Node,
    win_bounds: WinBounds<'a>,
    inputs: Inputs,
    budget: usize,
    /// The value that is being moved.
    input: usize,
    row: usize,
    bounds: Vec<Bounds>,
}

impl Search<'_> {
    /// The nearest winning value on each side.
    fn along(&mut self, input: usize, row: usize, places: &[f32]) -> Vec<f32> {
        self.input = input;
        self.row = row;
        let columns = 0..self.inspection.brain().inputs().len();
        self.bounds =
            columns.map(|column| Bounds::around(self.inputs.values(column).iter().copied())).collect();
        let from = self.inputs.values(input)[row];
        let (below, above) = places.split_at(places.partition_point(|place| *place < from));
        let downwards: Vec<f32> = below.iter().rev().copied().collect();
        let mut found = Vec::new();
        for side in [above, &downwards] {
            if let Some(position) = self.first_win(side) {
                found.push(self.round_value(
                    position.checked_sub(1).map_or(from, |before| side[before]),
                    side[position],
                ));
            }
        }
        self.inputs.values_mut(input)[row] = from;
        found
    }

    fn is_spent(&self) -> bool {
        self.win_bounds.work.get() > self.budget
    }

    fn first_win(&mut self, places: &[f32]) -> Option<usize> {
        if self.is_spent() {
            return None;
        } else if places.len() <= FEW {
            return places.iter().position(|place| self.wins_at(*place));
        }
        let others = self.inputs.values(self.input).iter().enumerate().filter(|(row, _)| *row != self.row);
        self.bounds[self.input] =
            Bounds::around(others.map(|(_, value)| *value).chain([places[0], places[places.len() - 1]]));
        if self.win_bounds.obstacle(self.node, &self.bounds).is_some() {
            return None;
        }
        let (near, far) = places.split_at(places.len() / 2);
        self.first_win(near).or_else(|| Some(near.len() + self.first_win(far)?))
    }

    fn wins_at(&mut self, value: f32) -> bool {
        self.win_bounds.work.update(|work| work + self.inputs.brain().nodes().len() + self.inputs.size());
        self.inputs.values_mut(self.input)[self.row] = value;
        explain(&self.inputs, 0, &self.inspection.state, self.inspection.now).is_on_path(self.node)
    }

    /// The roundest value that wins, from about where `losing` gives way to `winning` onwards.
    fn round_value(&mut self, losing: f32, winning: f32) -> f32 {
        let range = self.inspection.brain().inputs()[self.input].range;
        let coarsest = (f64::from(range.high - range.low) / 100.0).log10().floor() as i32;
        let onward = if losing > winning { f64::floor } else { f64::ceil };
        let rounded = (coarsest - 4..=coarsest).rev().flat_map(|power| {
            let steps = f64::from(winning) / 10f64.powi(power);
            [steps.round(), onward(steps)].map(|steps| (steps * 10f64.powi(power)) as f32 + 0.0)
        });
        rounded.into_iter().find(|value| self.wins_at(*value)).unwrap_or(winning)
    }
}
