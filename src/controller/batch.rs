//! The fast evaluator: each scope is scored in columns, for just the bots that enter it.

use std::time::Duration;

use super::{
    Inputs, RunState,
    pick::{Bid, Choice, pick},
};
use crate::{
    brain::{Brain, Node, Scope, Then},
    score::{Condition, Gather, LANES},
};

/// What one bot decided.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Decision {
    pub(crate) node: Option<usize>,
    target: Option<u64>,
    starts: bool,
    /// The set and the row of the target.
    pub(crate) candidate: Option<(usize, usize)>,
    /// An input whose NaN ruled out a node.
    pub(crate) not_a_number: Option<usize>,
}

impl Decision {
    /// The node of `brain` whose action is to run, or `None` if the bot is idle.
    pub fn node<'a>(&self, brain: &'a Brain) -> Option<&'a Node> {
        brain.nodes().get(self.node?)
    }

    /// The key of its target.
    pub fn target(&self) -> Option<u64> {
        self.target
    }

    /// Whether the action must start. If not, it is running already, on this target.
    pub fn starts(&self) -> bool {
        self.starts
    }
}

/// Decides for many bots at once. It holds only working memory, so one serves any number of brains.
#[derive(Debug, Default)]
pub struct Controller {
    decisions: Vec<Decision>,
    lanes: Vec<Lane>,
    /// One for each depth of scope.
    levels: Vec<Level>,
    rows: Vec<Row>,
}

/// One of the 64 bots in hand.
#[derive(Debug, Default)]
struct Lane {
    won: Vec<Choice>,
    /// Whether each of `won` was running already.
    running: Vec<bool>,
    /// The row of the candidate in hand, for each set.
    chosen: Vec<usize>,
    not_a_number: Option<usize>,
}

#[derive(Debug, Default)]
struct Level {
    /// The bids that each lane has yet to try.
    bids: Vec<Vec<Bid>>,
}

/// A lane to score, on one of its candidates if the node has `for_each`.
#[derive(Clone, Copy, Debug)]
struct Row {
    lane: usize,
    candidate: Option<usize>,
}

/// A set of lanes, a bit each.
type Lanes = u64;

fn each_lane(mut lanes: Lanes) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (lanes != 0).then_some(lanes.trailing_zeros() as usize);
        lanes &= lanes.wrapping_sub(1);
        lane
    })
}

impl Controller {
    /// Decides for each bot at the time `now`, and moves its state on.
    ///
    /// # Panics
    /// If `states` and `inputs` are for different numbers of bots.
    pub fn decide(&mut self, inputs: &Inputs, states: &mut [RunState], now: Duration) -> &[Decision] {
        assert_eq!(states.len(), inputs.bots(), "there must be one state for each bot of the inputs");
        let brain = inputs.brain();
        self.decisions.clear();
        self.lanes.resize_with(LANES, Lane::default);
        for (chunk, states) in states.chunks_mut(LANES).enumerate() {
            for lane in &mut self.lanes[..states.len()] {
                lane.won.clear();
                lane.running.clear();
                lane.chosen.resize(brain.0.sets.len(), 0);
                lane.not_a_number = None;
            }
            let batch = Batch { inputs, first_bot: chunk * LANES, states, now };
            self.enter(&batch, 0, 0, Lanes::MAX >> (LANES - states.len()));
            for (lane, state) in self.lanes.iter().zip(states) {
                let own_candidate = |choice: &Choice| brain.nodes()[choice.node].for_each.zip(choice.row);
                self.decisions.push(Decision {
                    node: lane.won.last().map(|choice| choice.node),
                    target: lane.won.last().and_then(|choice| choice.target),
                    starts: state.follow(brain, &lane.won, now),
                    candidate: lane.won.iter().rev().find_map(own_candidate),
                    not_a_number: lane.not_a_number,
                });
            }
        }
        &self.decisions
    }

    /// Picks within a scope for some lanes, and gives back those for which nothing was eligible.
    fn enter(&mut self, batch: &Batch, scope: usize, depth: usize, entering: Lanes) -> Lanes {
        let brain = batch.inputs.brain();
        let scope = &brain.0.scopes[scope];
        if self.levels.len() == depth {
            self.levels.push(Level { bids: vec![Vec::new(); LANES] });
        }
        each_lane(entering).for_each(|lane| self.levels[depth].bids[lane].clear());
        for node in scope.nodes.iter().map(|node| &brain.nodes()[*node]).filter(|node| node.active) {
            self.collect_bids(batch, scope, node, depth, entering);
        }

        let (mut undecided, mut empty_handed) = (entering, 0);
        while undecided != 0 {
            let mut inner_scopes = [0; LANES];
            let mut descending: Lanes = 0;
            for lane in each_lane(undecided) {
                let bids = &mut self.levels[depth].bids[lane];
                let Some(position) = pick(brain, scope, bids, &batch.states[lane]) else {
                    empty_handed |= 1 << lane;
                    continue;
                };
                let Bid { choice, running, .. } = bids[position];
                let (node, in_hand) = (&brain.nodes()[choice.node], &mut self.lanes[lane]);
                in_hand.won.push(choice);
                in_hand.running.push(running);
                if let Some((set, row)) = node.for_each.zip(choice.row) {
                    in_hand.chosen[set] = row;
                }
                if let Then::Scope(inner) = node.then {
                    bids.remove(position);
                    inner_scopes[lane] = inner;
                    descending |= 1 << lane;
                }
            }
            undecided = 0;
            while let Some(first) = each_lane(descending).next() {
                let same_scope =
                    each_lane(descending).filter(|lane| inner_scopes[*lane] == inner_scopes[first]);
                let together = same_scope.fold(0, |lanes: Lanes, lane| lanes | 1 << lane);
                undecided |= self.enter(batch, inner_scopes[first], depth + 1, together);
                descending &= !together;
            }
            for lane in each_lane(undecided) {
                self.lanes[lane].won.pop();
                self.lanes[lane].running.pop();
            }
        }
        empty_handed
    }

    fn collect_bids(&mut self, batch: &Batch, scope: &Scope, node: &Node, depth: usize, entering: Lanes) {
        self.rows.clear();
        match node.for_each {
            None => self.rows.extend(each_lane(entering).map(|lane| Row { lane, candidate: None })),
            Some(set) => self.rows.extend(each_lane(entering).flat_map(|lane| {
                batch
                    .inputs
                    .rows(batch.first_bot + lane, set)
                    .map(move |row| Row { lane, candidate: Some(row) })
            })),
        }
        for rows in self.rows.chunks(LANES) {
            let columns = Columns { batch, node, rows, lanes: &self.lanes };
            let mut scores = [0.0; LANES];
            node.score.fill(&columns, &mut scores[..rows.len()]);
            let may_start = columns.truths(node.when.as_ref());
            let may_go_on = if node.keep.is_some() { columns.truths(node.keep.as_ref()) } else { may_start };

            for (index, row) in rows.iter().enumerate() {
                let (lane, state) = (&self.lanes[row.lane], &batch.states[row.lane]);
                let target = match node.for_each.zip(row.candidate) {
                    Some((set, candidate)) => Some(batch.inputs.key(set, candidate)),
                    None => lane.won.last().and_then(|above| above.target),
                };
                let parent_running = lane.running.last().is_none_or(|running| *running);
                let step = state.step(depth).filter(|step| parent_running && step.is(node, target));
                let truth = if step.is_some() { may_go_on[index] } else { may_start[index] };
                let (own_modifier, left_on) = state.personality().toward(node.key);
                if truth == 0.0 || !left_on || state.resting_until(node, target, batch.now).is_some() {
                    continue;
                }
                let value = scores[index] + node.modifier + own_modifier;
                if truth.is_nan() || value.is_nan() {
                    let columns = Columns { batch, node, rows, lanes: &self.lanes };
                    let culprit = columns.culprit(row, step.is_some());
                    self.lanes[row.lane].not_a_number = lane.not_a_number.or(culprit);
                    continue;
                }
                let committed = step.is_some_and(|step| step.is_committed(node, batch.now));
                if value > scope.threshold || committed {
                    self.levels[depth].bids[row.lane].push(Bid {
                        choice: Choice { node: node.index, target, row: row.candidate },
                        value,
                        rank: node.rank,
                        running: step.is_some(),
                        unfinished: step.is_some_and(|step| !step.done),
                        committed,
                    });
                }
            }
        }
    }
}

struct Batch<'a> {
    inputs: &'a Inputs,
    first_bot: usize,
    states: &'a [RunState],
    now: Duration,
}

/// The inputs of some rows, as one node sees them.
struct Columns<'a> {
    batch: &'a Batch<'a>,
    node: &'a Node,
    rows: &'a [Row],
    lanes: &'a [Lane],
}

impl Columns<'_> {
    #[inline]
    fn row_in(&self, set: Option<usize>, row: &Row) -> usize {
        match (set, row.candidate) {
            (None, _) => self.batch.first_bot + row.lane,
            (Some(_), Some(candidate)) if set == self.node.for_each => candidate,
            (Some(set), _) => self.lanes[row.lane].chosen[set],
        }
    }

    fn truths(&self, condition: Option<&Condition>) -> [f32; LANES] {
        let mut truths = [1.0; LANES];
        if let Some(condition) = condition {
            condition.fill(self, &mut truths[..self.rows.len()]);
        }
        truths
    }

    #[cold]
    fn culprit(&self, row: &Row, running: bool) -> Option<usize> {
        let inputs = self.batch.inputs;
        let is_nan = |input: usize| {
            inputs.values(input)[self.row_in(inputs.brain().inputs()[input].set, row)].is_nan()
        };
        self.node
            .gate(running)
            .and_then(|gate| gate.find_input(&is_nan))
            .or_else(|| self.node.score.find_input(&is_nan))
    }
}

impl Gather for Columns<'_> {
    fn gather(&self, input: usize, column: &mut [f32]) {
        let (values, set) = (self.batch.inputs.values(input), self.batch.inputs.brain().inputs()[input].set);
        if set.is_none() && self.node.for_each.is_none() && self.rows.len() == self.batch.states.len() {
            return column.copy_from_slice(&values[self.batch.first_bot..][..column.len()]);
        }
        for (value, row) in column.iter_mut().zip(self.rows) {
            *value = values[self.row_in(set, row)];
        }
    }
}
