//! The way to a decision that knows every rule: each scope is scored in columns, and each bot's bids are then picked from.

use std::time::Duration;

use super::{Batch, Picks};
use crate::{
    brain::{Node, Pick, Scope, Then},
    controller::{
        inputs::Inputs,
        rules::{
            eligibility::{Contestant, Exclusion},
            machine::MachineContext,
            pick::{Bid, pick},
        },
        state::{Choice, RunState},
    },
    score::{Column, ColumnScorer, Gather, ROWS},
};

const LANES: usize = Lanes::BITS as usize;

#[derive(Debug, Default)]
pub(crate) struct GeneralEvaluator {
    lanes: Vec<Lane>,
    /// One for each depth of scope.
    levels: Vec<Level>,
    rows: Vec<Row>,
    /// Scores, whether each row may start, and whether it may go on.
    columns: Box<[Column; 3]>,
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

impl GeneralEvaluator {
    pub fn choose(&mut self, batch: &Batch, bots: &[u32], sheet: &mut ColumnScorer, picks: &mut Picks) {
        self.lanes.resize_with(LANES, Lane::default);
        for bots in bots.chunks(LANES) {
            let mut states = [batch.state(bots[0]); LANES];
            for ((lane, state), bot) in self.lanes.iter_mut().zip(&mut states).zip(bots) {
                *state = batch.state(*bot);
                lane.won.clear();
                lane.running.clear();
                lane.chosen.resize(batch.inputs.brain().0.sets.len(), 0);
                lane.not_a_number = None;
            }
            let hand = Hand { inputs: batch.inputs, bots, states: &states, now: batch.now };
            self.enter(&hand, sheet, 0, 0, Lanes::MAX >> (LANES - bots.len()));
            for (lane, bot) in self.lanes.iter().zip(bots) {
                picks.add(*bot, lane.won.iter().copied(), lane.not_a_number);
            }
        }
    }

    /// Picks within a scope for some lanes, and gives back those for which nothing was eligible.
    fn enter(
        &mut self,
        hand: &Hand,
        sheet: &mut ColumnScorer,
        scope: usize,
        depth: usize,
        entering: Lanes,
    ) -> Lanes {
        let brain = hand.inputs.brain();
        let scope = &brain.0.scopes[scope];
        if self.levels.len() == depth {
            self.levels.push(Level { bids: vec![Vec::new(); LANES] });
        }
        each_lane(entering).for_each(|lane| self.levels[depth].bids[lane].clear());
        for node in scope.nodes.iter().map(|node| &brain.nodes()[*node]).filter(|node| node.active) {
            self.collect_bids(hand, sheet, scope, node, depth, entering);
        }
        for position in each_lane(entering).filter(|_| scope.pick == Pick::Machine) {
            let lane = &mut self.lanes[position];
            let entrant = MachineContext {
                inputs: hand.inputs,
                bot: hand.bots[position] as usize,
                state: hand.states[position],
                chosen: &lane.chosen,
                given: lane.won.last().and_then(|above| above.target),
                now: hand.now,
            };
            lane.not_a_number =
                lane.not_a_number.or(entrant.narrow(scope, &mut self.levels[depth].bids[position]));
        }

        let mut undecided = entering;
        let mut empty_handed = 0;
        while undecided != 0 {
            let mut inner_scopes = [0; LANES];
            let mut descending: Lanes = 0;
            for lane in each_lane(undecided) {
                let bids = &mut self.levels[depth].bids[lane];
                let Some(position) = pick(brain, scope, bids, hand.states[lane]) else {
                    empty_handed |= 1 << lane;
                    continue;
                };
                let Bid { choice, running, .. } = bids[position];
                let node = &brain.nodes()[choice.node];
                let in_hand = &mut self.lanes[lane];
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
                undecided |= self.enter(hand, sheet, inner_scopes[first], depth + 1, together);
                descending &= !together;
            }
            for lane in each_lane(undecided) {
                self.lanes[lane].won.pop();
                self.lanes[lane].running.pop();
            }
        }
        empty_handed
    }

    fn collect_bids(
        &mut self,
        hand: &Hand,
        sheet: &mut ColumnScorer,
        scope: &Scope,
        node: &Node,
        depth: usize,
        entering: Lanes,
    ) {
        self.rows.clear();
        match node.for_each {
            None => self.rows.extend(each_lane(entering).map(|lane| Row { lane, candidate: None })),
            Some(set) => self.rows.extend(each_lane(entering).flat_map(|lane| {
                hand.inputs
                    .rows(hand.bots[lane] as usize, set)
                    .map(move |row| Row { lane, candidate: Some(row) })
            })),
        }
        let [scores, may_start, may_go_on] = &mut *self.columns;
        for rows in self.rows.chunks(ROWS) {
            let columns = Columns { hand, node, rows, lanes: &self.lanes };
            let length = sheet.begin(rows.len());
            sheet.score(&node.score, &columns, &mut scores[..length]);
            node.when.iter().for_each(|when| sheet.truth(when, &columns, &mut may_start[..length]));
            node.keep.iter().for_each(|keep| sheet.truth(keep, &columns, &mut may_go_on[..length]));

            for (index, row) in rows.iter().enumerate() {
                let lane = &self.lanes[row.lane];
                let state = hand.states[row.lane];
                let target = match node.for_each.zip(row.candidate) {
                    Some((set, candidate)) => Some(hand.inputs.key(set, candidate)),
                    None => lane.won.last().and_then(|above| above.target),
                };
                let parent_running = lane.running.last().is_none_or(|running| *running);
                let step = state.step(depth).filter(|step| parent_running && step.is(node, target));
                let truth = match (&node.when, &node.keep) {
                    (_, Some(_)) if step.is_some() => may_go_on[index],
                    (Some(_), _) => may_start[index],
                    _ => 1.0,
                };
                let committed = step.is_some_and(|step| step.is_committed(node, hand.now));
                let contestant =
                    Contestant { scope, node, target, state, now: hand.now, is_committed: committed };
                match contestant.eligibility(|| truth, || scores[index]) {
                    Ok(value) => self.levels[depth].bids[row.lane].push(Bid {
                        choice: Choice { node: node.index, target, row: row.candidate },
                        value,
                        rank: node.rank,
                        running: step.is_some(),
                        unfinished: step.is_some_and(|step| !step.done),
                        committed,
                    }),
                    Err(Exclusion::NotANumber) => {
                        let columns = Columns { hand, node, rows, lanes: &self.lanes };
                        let culprit = columns.culprit(row, step.is_some());
                        self.lanes[row.lane].not_a_number = lane.not_a_number.or(culprit);
                    }
                    Err(_) => {}
                }
            }
        }
    }
}

/// The bot in each lane.
struct Hand<'a> {
    inputs: &'a Inputs,
    bots: &'a [u32],
    states: &'a [&'a RunState],
    now: Duration,
}

/// The inputs of some rows, as one node sees them.
struct Columns<'a> {
    hand: &'a Hand<'a>,
    node: &'a Node,
    rows: &'a [Row],
    lanes: &'a [Lane],
}

impl Columns<'_> {
    #[inline]
    fn row_in(&self, set: Option<usize>, row: &Row) -> usize {
        match (set, row.candidate) {
            (None, _) => self.hand.bots[row.lane] as usize,
            (Some(_), Some(candidate)) if set == self.node.for_each => candidate,
            (Some(set), _) => self.lanes[row.lane].chosen[set],
        }
    }

    #[cold]
    fn culprit(&self, row: &Row, running: bool) -> Option<usize> {
        let inputs = self.hand.inputs;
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
        let values = self.hand.inputs.values(input);
        let set = self.hand.inputs.brain().inputs()[input].set;
        for (value, row) in column.iter_mut().zip(self.rows) {
            *value = values[self.row_in(set, row)];
        }
    }
}
