//! The fastest evaluator: it scores and picks with SIMD, and reads only the packed state of most bots.
//!
//! It defers orders, new weighted draws, machines, scopes below a `for_each`, fall-backs and NaNs to [the general
//! evaluator](super::general). It restates [the rules](crate::controller::rules) without branches, so tests
//! compare it with them.

mod adjustments;
mod candidates;
mod chunk;
mod contest;
mod kernels;
mod standing;

use std::{mem, ops::Range};

use self::{adjustments::Adjustments, chunk::Chunk, contest::Contest, kernels::for_each_difference};
use super::{Batch, InputSupply, Selections};
use crate::{
    brain::{Brain, Node, Pick, Then},
    clock::{Nanos, due_by},
    controller::state::{Choice, PackedLayer, PackedState},
    score::{ColumnScorer, ROWS},
};

/// Stands for the winner of a bot that is left to the general evaluator.
const DEFERRED: u32 = PackedState::NO_NODE - 1;

#[derive(Debug, Default)]
pub(super) struct SimdEvaluator {
    /// For each scope, the positions in the batch of the bots that have entered it.
    queues: Vec<Vec<u32>>,
    /// The scopes whose queues are not empty.
    pending: Vec<PendingScope>,
    contest: Box<Contest>,
    adjustments: Adjustments,
    /// Each bot's packed state, with the flags that [`read_extras`](Self::read_extras) adds.
    states: Vec<PackedState>,
    layers: Vec<LayerWinners>,
    /// Each bot's state in the layer that is being decided, if that is not the first.
    layer_states: Vec<PackedState>,
    /// The winning paths of the bot that is being reported.
    won: Vec<Choice>,
}

#[derive(Clone, Copy, Debug)]
struct PendingScope {
    index: usize,
    depth: usize,
    /// Whether a scope above it has another node to try, for a bot that finds nothing in this one.
    can_fall_back: bool,
}

/// What has won in one layer, for each bot of a batch.
#[derive(Debug, Default)]
struct LayerWinners {
    /// The index of the deepest winner, [`PackedState::NO_NODE`] or [`DEFERRED`].
    nodes: Vec<u32>,
    /// The row of its candidate. It means nothing unless the winner has `for_each`.
    candidates: Vec<u32>,
}

impl SimdEvaluator {
    /// Adds to `selections` the bots that have something to do, and to `deferred` those that it cannot decide
    /// for, in rising order.
    pub fn select(
        &mut self,
        batch: &Batch,
        supply: &mut impl InputSupply,
        scorer: &mut ColumnScorer,
        selections: &mut Selections,
        deferred: &mut Vec<u32>,
    ) {
        // A caller may decide at any time, and packed times cannot be compared with one past their range.
        if due_by(batch.now) == Nanos::NEVER {
            let rows = (batch.first_row..).zip(batch.packed_states);
            deferred.extend(rows.filter(|(_, state)| **state != PackedState::SKIPPED).map(|(row, _)| row));
            return;
        }
        let brain = batch.brain;
        self.queues.resize_with(self.queues.len().max(brain.0.scopes.len()), Vec::new);
        self.layers.resize_with(self.layers.len().max(brain.0.layers.len()), LayerWinners::default);

        self.read_extras(batch);
        self.decide_layer(batch, 0, batch.packed_states, supply, scorer);
        let mut states = mem::take(&mut self.layer_states);
        for layer in 1..brain.0.layers.len() {
            let state_of =
                |bot| batch.extras_of(bot).map_or(PackedState::COMPLEX, |extras| extras.layer(layer).state);
            states.clear();
            states.extend((0..batch.packed_states.len()).map(state_of));
            self.decide_layer(batch, layer, &states, supply, scorer);
        }
        self.layer_states = states;

        self.report(batch, supply, selections, deferred);
    }

    /// Collects the bots' adjustments, and flags those that must report since a rest or a timer has run out.
    fn read_extras(&mut self, batch: &Batch) {
        self.states.clear();
        self.states.extend_from_slice(batch.packed_states);
        let nodes = if batch.extras.is_empty() { 0 } else { batch.brain.nodes().len() };
        self.adjustments.clear(nodes, self.states.len());

        let due_by = due_by(batch.now);
        for (bot, (state, extras)) in self.states.iter_mut().zip(batch.extras).enumerate() {
            let Some(extras) = extras else { continue };
            *state = state.with(PackedState::MUST_REPORT, due_by >= extras.report_from);
            self.adjustments.add(bot, &extras.adjustments, due_by);
        }
    }

    /// Fills in the winners of one layer. `states` has each bot's state in it.
    fn decide_layer(
        &mut self,
        batch: &Batch,
        layer: usize,
        states: &[PackedState],
        supply: &mut impl InputSupply,
        scorer: &mut ColumnScorer,
    ) {
        let brain = batch.brain;
        let winners = &mut self.layers[layer];
        winners.nodes.clear();
        winners.nodes.extend(states.iter().map(|state| state.node()));
        winners.candidates.resize(states.len(), 0);

        let top = brain.0.layers[layer].scope;
        self.queues[top].extend(0..states.len() as u32);
        // Scoring a few bots for nothing costs less than reading the others' inputs from scattered rows.
        if 4 * states.iter().filter(|state| !state.is_simple()).count() > states.len() {
            self.queues[top].retain(|bot| states[*bot as usize].is_simple());
        }

        self.pending.push(PendingScope { index: top, depth: 0, can_fall_back: false });
        while let Some(pending) = self.pending.pop() {
            let scope = &brain.0.scopes[pending.index];
            let mut queue = mem::take(&mut self.queues[pending.index]);
            if scope.pick == Pick::Machine {
                for bot in &queue {
                    self.layers[layer].nodes[*bot as usize] = DEFERRED;
                }
            } else {
                for bots in queue.chunks(ROWS) {
                    let adjustments = &self.adjustments;
                    let chunk =
                        Chunk { batch, bots, states, layer, adjustments, scope, depth: pending.depth };
                    self.contest.find_winners(&chunk, supply, scorer);
                    self.layers[layer].route(&chunk, &self.contest, pending.can_fall_back, &mut self.queues);
                }
            }

            let can_fall_back = pending.can_fall_back || scope.by_rank.len() > 1;
            for node in brain.nodes_in(scope) {
                if let Then::Scope(inner) = node.then
                    && !self.queues[inner].is_empty()
                {
                    self.pending.push(PendingScope { index: inner, depth: pending.depth + 1, can_fall_back });
                }
            }

            // The queue goes back empty, to keep its memory.
            queue.clear();
            self.queues[pending.index] = queue;
        }
    }

    /// Sorts the bots into those that are deferred, those that go on unchanged, and those that have a selection.
    fn report(
        &mut self,
        batch: &Batch,
        supply: &mut impl InputSupply,
        selections: &mut Selections,
        deferred: &mut Vec<u32>,
    ) {
        let brain = batch.brain;
        let layers = &self.layers[..brain.0.layers.len()];
        // The bots before this position have been sorted.
        let mut next = 0;
        let count_unchanged = |selections: &mut Selections, bots: Range<usize>| {
            if brain.0.has_draws {
                selections.unchanged.extend(bots.map(|bot| batch.first_row + bot as u32));
            }
        };

        for_each_difference(&self.states, &layers[0].nodes, PackedState::HAS_EXTRAS, |bot| {
            let state = self.states[bot];
            if state
                .without(PackedState::HAS_EXTRAS | PackedState::HAS_LAYERS)
                .is_unchanged_by(layers[0].nodes[bot])
                && let Some(extras) = batch.extras_of(bot)
                && (0..layers.len())
                    .all(|layer| layers[layer].goes_on(batch, bot, extras.layer(layer), supply))
            {
                return;
            }
            count_unchanged(selections, mem::replace(&mut next, bot + 1)..bot);

            let row = batch.first_row + bot as u32;
            if batch.packed_states[bot] == PackedState::SKIPPED {
                return;
            }
            if !state.is_simple() || layers.iter().any(|layer| layer.nodes[bot] == DEFERRED) {
                deferred.push(row);
                return;
            }
            self.won.clear();
            for layer in layers {
                layer.append_path(brain, bot, supply, &mut self.won);
            }
            selections.add(row, self.won.iter().copied(), None);
        });
        count_unchanged(selections, next..self.states.len());
    }
}

impl LayerWinners {
    /// Sends each bot of a chunk to an inner scope's queue, or records its winner.
    fn route(&mut self, chunk: &Chunk, contest: &Contest, can_fall_back: bool, queues: &mut [Vec<u32>]) {
        if chunk.scope.has_targets {
            for (bot, candidate) in chunk.bots.iter().zip(contest.candidates()) {
                self.candidates[*bot as usize] = *candidate;
            }
        }
        let states = &contest.states()[..chunk.bots.len()];
        let winners = contest.winners();
        let ignored = PackedState::HAS_EXTRAS | PackedState::HAS_LAYERS | PackedState::MUST_REPORT;
        for_each_difference(states, winners, ignored, |lane| {
            let bot = chunk.bots[lane];
            match chunk.batch.brain.nodes().get(winners[lane] as usize) {
                _ if !states[lane].is_simple() => {}
                Some(Node { then: Then::Scope(inner), for_each: None, .. }) => queues[*inner].push(bot),
                Some(Node { then: Then::Scope(_), .. }) => self.nodes[bot as usize] = DEFERRED,
                _ => self.nodes[bot as usize] = winners[lane],
            }
        });
        if can_fall_back {
            for (bot, _) in
                chunk.bots.iter().zip(winners).filter(|(_, winner)| **winner == PackedState::NO_NODE)
            {
                self.nodes[*bot as usize] = DEFERRED;
            }
        }
    }

    /// Whether a bot's winner is what it runs, on a target that has not moved, and its tree has nothing to do.
    #[inline]
    fn goes_on(
        &self,
        batch: &Batch,
        bot: usize,
        running: &PackedLayer,
        supply: &mut impl InputSupply,
    ) -> bool {
        if self.nodes[bot] != running.state.node() {
            return false;
        }
        let Some(node) = batch.brain.nodes().get(self.nodes[bot] as usize) else { return true };
        let candidate = self.candidates[bot] as usize;
        if let Some(set) = node.for_each {
            let has_same_key = supply.inputs().key(set, candidate) == running.target;
            if !has_same_key || supply.position(set, candidate) != running.target_position {
                return false;
            }
        }

        let Some(tree) = node.tree() else { return true };
        let quiet = &running.quiet_tree;
        let declared = batch.brain.inputs();
        if node.for_each.is_some() {
            quiet.for_each_input(tree, &mut |input| {
                if declared[input].set == node.for_each {
                    supply.fetch(input, [candidate].into_iter());
                }
            });
        }
        let inputs = supply.inputs();
        quiet.repeats(tree, &|input| match declared[input].set {
            None => inputs.values(input)[batch.first_row as usize + bot],
            set if set == node.for_each => inputs.values(input)[candidate],
            Some(_) => f32::NAN,
        })
    }

    /// Appends a bot's winning path, from the top down.
    fn append_path(&self, brain: &Brain, bot: usize, supply: &impl InputSupply, path: &mut Vec<Choice>) {
        let Some(winner) = brain.nodes().get(self.nodes[bot] as usize) else { return };
        let row = self.candidates[bot] as usize;
        let first = path.len();
        path.extend(brain.lineage(winner).map(|node| Choice {
            node: node.index,
            target: node.for_each.map(|set| supply.inputs().key(set, row)),
            row: node.for_each.map(|_| row),
        }));
        path[first..].reverse();
    }
}
