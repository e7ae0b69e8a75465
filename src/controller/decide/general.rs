//! The batch evaluator that handles every case: it scores each scope in columns, and then picks for one bot
//! at a time.

mod fetch;

use std::time::Duration;

use super::{
    Batch, InputSupply, Selections,
    supply::{EntryInputs, EntryRows},
};
use crate::{
    brain::{Brain, LayerId, Node, Pick, Scope, Then},
    controller::{
        inputs::Inputs,
        rules::{
            eligibility::{Contestant, Exclusion},
            machine::MachineContext,
            pick::{Bid, pick_next},
        },
        state::{Choice, RunState, Step},
    },
    score::{Column, ColumnScorer, ROWS},
};

/// A set of lanes, with one bit for each.
type LaneMask = u64;

/// How many bots are evaluated together, each in a lane of its own.
const LANES: usize = LaneMask::BITS as usize;

#[derive(Debug, Default)]
pub(super) struct GeneralEvaluator {
    lanes: Vec<Lane>,
    /// For each depth of scope and each lane, the bids that have yet to be tried.
    bids: Vec<Vec<Vec<Bid>>>,
    /// What the node that is being evaluated must be scored on.
    entries: Vec<LaneEntry>,
    results: Box<ResultColumns>,
}

/// The progress of one bot's decision.
#[derive(Debug, Default)]
struct Lane {
    /// The winning path so far, from the root down.
    won: Vec<Choice>,
    /// The winning paths of the layers that have been decided, end to end.
    earlier_layers: Vec<Choice>,
    /// Whether each of `won` was running already.
    was_running: Vec<bool>,
    /// For each set, the row of the candidate that a node of `won` has chosen.
    candidate_rows: Vec<usize>,
    /// The first input whose NaN ruled out a node.
    nan_input: Option<usize>,
}

impl Lane {
    /// The target that the winning path passes down to the next scope.
    fn inherited_target(&self) -> Option<u64> {
        self.won.last().and_then(|above| above.target)
    }

    /// A node's step on the bot's running path, if the node is running on this target below the same winners.
    #[inline]
    fn running_step<'a>(&self, state: &'a RunState, node: &Node, target: Option<u64>) -> Option<&'a Step> {
        let parent_is_running = self.was_running.last().is_none_or(|is_running| *is_running);
        state.step(node.layer, self.won.len()).filter(|step| parent_is_running && step.is(node, target))
    }

    fn machine_context<'a>(
        &'a self,
        bots: &'a LaneBots,
        index: usize,
        inputs: &'a Inputs,
    ) -> MachineContext<'a> {
        MachineContext {
            inputs,
            bot: bots.rows[index] as usize,
            state: bots.states[index],
            layer: bots.layer,
            candidate_rows: &self.candidate_rows,
            inherited_target: self.inherited_target(),
            now: bots.now,
        }
    }
}

/// A lane to score a node for, with the row of one candidate if the node has `for_each`.
#[derive(Clone, Copy, Debug)]
struct LaneEntry {
    lane: usize,
    candidate: Option<usize>,
    /// The node is running, so its `keep` takes the place of its `when`. Only fetching sets and reads this.
    uses_keep: bool,
}

impl LaneEntry {
    fn new(lane: usize, candidate: Option<usize>) -> Self {
        Self { lane, candidate, uses_keep: false }
    }

    /// The key of the node's own candidate, or else of the target that is passed down to it.
    #[inline]
    fn target(&self, node: &Node, lanes: &[Lane], inputs: &Inputs) -> Option<u64> {
        match node.for_each.zip(self.candidate) {
            Some((set, candidate)) => Some(inputs.key(set, candidate)),
            None => lanes[self.lane].inherited_target(),
        }
    }
}

/// A node's score and conditions, for each entry of a chunk.
#[derive(Debug, Default)]
struct ResultColumns {
    scores: Column,
    when: Column,
    keep: Column,
}

/// The bots that are in the lanes.
struct LaneBots<'a> {
    brain: &'a Brain,
    /// Each lane's row of the inputs.
    rows: &'a [u32],
    states: &'a [&'a RunState],
    /// Whether any of them has an order, for which a node must be tried even if it is ruled out.
    has_orders: bool,
    /// The layer that is being decided.
    layer: LayerId,
    now: Duration,
}

/// A scope, and how many scopes are above it.
#[derive(Clone, Copy)]
struct NestedScope<'a> {
    scope: &'a Scope,
    depth: usize,
}

fn each_lane(mut lanes: LaneMask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (lanes != 0).then_some(lanes.trailing_zeros() as usize);
        // This clears the lowest bit that is set.
        lanes &= lanes.wrapping_sub(1);
        lowest
    })
}

impl GeneralEvaluator {
    /// Adds to `selections` an entry for each of some rows of a batch.
    pub fn select(
        &mut self,
        batch: &Batch,
        supply: &mut impl InputSupply,
        rows: &[u32],
        scorer: &mut ColumnScorer,
        selections: &mut Selections,
    ) {
        let brain = batch.brain;
        self.lanes.resize_with(LANES, Lane::default);
        for rows in rows.chunks(LANES) {
            let mut states = [batch.state(rows[0]); LANES];
            for ((lane, state), row) in self.lanes.iter_mut().zip(&mut states).zip(rows) {
                *state = batch.state(*row);
                lane.won.clear();
                lane.earlier_layers.clear();
                lane.was_running.clear();
                lane.candidate_rows.resize(brain.0.sets.len(), 0);
                lane.nan_input = None;
            }

            let has_orders = states[..rows.len()].iter().any(|state| state.ordered_node().is_some());
            let all_lanes = LaneMask::MAX >> (LANES - rows.len());
            for layer in &brain.0.layers {
                if layer.id != LayerId::FIRST {
                    for lane in &mut self.lanes[..rows.len()] {
                        lane.earlier_layers.append(&mut lane.won);
                        lane.was_running.clear();
                    }
                }
                let bots =
                    LaneBots { brain, rows, states: &states, has_orders, layer: layer.id, now: batch.now };
                let top = NestedScope { scope: &brain.0.scopes[layer.scope], depth: 0 };
                self.decide_scope(&bots, supply, scorer, top, all_lanes);
            }

            for (lane, row) in self.lanes.iter().zip(rows) {
                selections.add(*row, lane.earlier_layers.iter().chain(&lane.won).copied(), lane.nan_input);
            }
        }
    }

    /// Extends the winning paths of some lanes through a scope. Returns the lanes for which nothing was
    /// eligible.
    fn decide_scope<S: InputSupply>(
        &mut self,
        bots: &LaneBots,
        supply: &mut S,
        scorer: &mut ColumnScorer,
        nested: NestedScope,
        entering: LaneMask,
    ) -> LaneMask {
        let NestedScope { scope, depth } = nested;
        if self.bids.len() == depth {
            self.bids.push(vec![Vec::new(); LANES]);
        }
        for lane in each_lane(entering) {
            self.bids[depth][lane].clear();
        }

        // A weighted draw and a machine depend on the bids of every rank. The other picks look at a lower
        // rank only if the higher ones have no winner, so its inputs need not be computed until then.
        let ranks_are_independent = matches!(scope.pick, Pick::Best | Pick::First) && !bots.has_orders;
        let nodes = bots.brain.nodes();
        if S::IS_LAZY && ranks_are_independent {
            let mut undecided = entering;
            for rank in scope.by_rank.chunk_by(|a, b| nodes[*a].rank == nodes[*b].rank).rev() {
                if undecided == 0 {
                    break;
                }
                for node in rank {
                    self.collect_bids(bots, supply, scorer, nested, &nodes[*node], undecided);
                }
                undecided = self.pick_winners(bots, supply, scorer, nested, undecided);
            }
            return undecided;
        }

        for node in bots.brain.nodes_in(scope).filter(|node| node.active || bots.has_orders) {
            self.collect_bids(bots, supply, scorer, nested, node, entering);
        }
        if scope.pick == Pick::Machine {
            self.restrict_to_transitions(bots, supply, nested, entering);
        }
        self.pick_winners(bots, supply, scorer, nested, entering)
    }

    /// Picks among each lane's bids until one leads to an action. Returns the lanes in which none did.
    fn pick_winners(
        &mut self,
        bots: &LaneBots,
        supply: &mut impl InputSupply,
        scorer: &mut ColumnScorer,
        NestedScope { scope, depth }: NestedScope,
        entering: LaneMask,
    ) -> LaneMask {
        let brain = bots.brain;
        let mut undecided = entering;
        let mut without_winner = 0;
        let mut earlier_picks = 0;
        while undecided != 0 {
            let mut inner_scopes = [0; LANES];
            let mut descending: LaneMask = 0;
            for lane in each_lane(undecided) {
                let bids = &mut self.bids[depth][lane];
                let Some(position) = pick_next(brain, scope, bids, bots.states[lane], earlier_picks) else {
                    without_winner |= 1 << lane;
                    continue;
                };

                let Bid { choice, is_running, .. } = bids[position];
                let node = &brain.nodes()[choice.node];
                let progress = &mut self.lanes[lane];
                progress.won.push(choice);
                progress.was_running.push(is_running);
                if let Some((set, row)) = node.for_each.zip(choice.row) {
                    progress.candidate_rows[set] = row;
                }
                if let Then::Scope(inner) = node.then {
                    // If the inner scope is empty, the next pick falls back to the other bids.
                    bids.remove(position);
                    inner_scopes[lane] = inner;
                    descending |= 1 << lane;
                }
            }

            // The lanes that have won their way into the same scope decide it together.
            undecided = 0;
            while let Some(first) = each_lane(descending).next() {
                let inner = inner_scopes[first];
                let same_scope = each_lane(descending).filter(|lane| inner_scopes[*lane] == inner);
                let together = same_scope.fold(0, |lanes: LaneMask, lane| lanes | 1 << lane);
                let below = NestedScope { scope: &brain.0.scopes[inner], depth: depth + 1 };
                undecided |= self.decide_scope(bots, supply, scorer, below, together);
                descending &= !together;
            }
            for lane in each_lane(undecided) {
                self.lanes[lane].won.pop();
                self.lanes[lane].was_running.pop();
            }
            earlier_picks += 1;
        }
        without_winner
    }

    /// Drops the bids that each lane's state machine may not move to.
    fn restrict_to_transitions(
        &mut self,
        bots: &LaneBots,
        supply: &mut impl InputSupply,
        NestedScope { scope, depth }: NestedScope,
        entering: LaneMask,
    ) {
        // A transition may read the target of a state that has just become ineligible.
        for node in bots.brain.nodes_in(scope) {
            if let Some(set) = node.for_each {
                let in_state = each_lane(entering).filter(|lane| bots.states[*lane].is_in_state(node));
                supply.offer(set, in_state.map(|lane| bots.rows[lane] as usize));
            }
        }
        for index in each_lane(entering) {
            let lane = &mut self.lanes[index];
            for cell in lane.machine_context(bots, index, supply.inputs()).candidate_cells(scope) {
                supply.fetch(cell.input, [cell.row].into_iter());
            }
            let machine = lane.machine_context(bots, index, supply.inputs());
            let nan_input = machine.restrict_bids(scope, &mut self.bids[depth][index]);
            lane.nan_input = lane.nan_input.or(nan_input);
        }
    }

    /// Scores one node for some lanes, and adds a bid for each target on which it is eligible.
    fn collect_bids<S: InputSupply>(
        &mut self,
        bots: &LaneBots,
        supply: &mut S,
        scorer: &mut ColumnScorer,
        NestedScope { scope, depth }: NestedScope,
        node: &Node,
        entering: LaneMask,
    ) {
        supply.turn_to(Some(node));
        self.entries.clear();
        match node.for_each {
            None => self.entries.extend(each_lane(entering).map(|lane| LaneEntry::new(lane, None))),
            Some(set) => {
                let possible =
                    if S::IS_LAZY { fetch::possible_lanes(entering, bots, node, supply) } else { entering };
                supply.offer(set, each_lane(possible).map(|lane| bots.rows[lane] as usize));
                for lane in each_lane(possible) {
                    let candidates = supply.inputs().rows(bots.rows[lane] as usize, set);
                    self.entries.extend(candidates.map(|row| LaneEntry::new(lane, Some(row))));
                }
            }
        }

        if S::IS_LAZY {
            fetch::for_possible_entries(&mut self.entries, &self.lanes, bots, node, supply);
        }

        let values = supply.inputs();
        let results = &mut *self.results;
        for entries in self.entries.chunks(ROWS) {
            let inputs =
                EntryInputs { inputs: values, rows: &NodeRows { bots, node, lanes: &self.lanes }, entries };
            let length = scorer.begin(entries.len());
            scorer.score(&node.score, &inputs, &mut results.scores[..length]);
            if let Some(when) = &node.when {
                scorer.truth(when, &inputs, &mut results.when[..length]);
            }
            if let Some(keep) = &node.keep {
                scorer.truth(keep, &inputs, &mut results.keep[..length]);
            }

            for (index, entry) in entries.iter().enumerate() {
                let lane = &self.lanes[entry.lane];
                let state = bots.states[entry.lane];
                let target = entry.target(node, &self.lanes, values);
                let step = lane.running_step(state, node, target);
                let is_committed = step.is_some_and(|step| step.is_committed(node, bots.now));
                let truth = match (&node.when, &node.keep) {
                    (_, Some(_)) if step.is_some() => results.keep[index],
                    (Some(_), _) => results.when[index],
                    _ => 1.0,
                };

                let contestant = Contestant { scope, node, target, state, now: bots.now, is_committed };
                let is_ordered = bots.has_orders
                    && state.active_order(bots.brain).is_some_and(|order| order.applies_to(node, target));
                match contestant.eligibility(|| truth, || results.scores[index]) {
                    eligibility if is_ordered => self.bids[depth][entry.lane].push(contestant.ordered_bid(
                        eligibility,
                        entry.candidate,
                        step,
                    )),
                    Ok(value) => {
                        self.bids[depth][entry.lane].push(contestant.bid(value, entry.candidate, step))
                    }
                    Err(Exclusion::NotANumber) => {
                        let rows = NodeRows { bots, node, lanes: &self.lanes };
                        let nan_input = rows.find_nan(values, entry, step.is_some());
                        self.lanes[entry.lane].nan_input = lane.nan_input.or(nan_input);
                    }
                    Err(_) => {}
                }
            }
        }
        supply.turn_to(None);
    }
}

/// The rows that one node reads for its entries.
struct NodeRows<'a> {
    bots: &'a LaneBots<'a>,
    node: &'a Node,
    lanes: &'a [Lane],
}

impl EntryRows for NodeRows<'_> {
    type Entry = LaneEntry;

    #[inline]
    fn row(&self, entry: &LaneEntry, set: Option<usize>) -> usize {
        match (set, entry.candidate) {
            (None, _) => self.bots.rows[entry.lane] as usize,
            (Some(_), Some(candidate)) if set == self.node.for_each => candidate,
            (Some(set), _) => self.lanes[entry.lane].candidate_rows[set],
        }
    }

    #[inline]
    fn uses_keep(&self, entry: &LaneEntry) -> bool {
        entry.uses_keep
    }
}

impl NodeRows<'_> {
    /// The first input of the node's condition or score that is NaN for an entry.
    #[cold]
    fn find_nan(&self, inputs: &Inputs, entry: &LaneEntry, is_running: bool) -> Option<usize> {
        let read = |input: usize| inputs.values(input)[self.row(entry, inputs.brain().inputs()[input].set)];
        let gate = self.node.gate(is_running);
        let in_condition = gate.and_then(|gate| gate.find_input(&|input| read(input).is_nan()));
        in_condition.or_else(|| self.node.score.find_nan(&read))
    }
}
