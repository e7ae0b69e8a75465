//! The fastest evaluator: it scores and picks with SIMD, and reads only the packed state of most bots.
//!
//! It defers targets, layers, orders, weighted draws, machines, fall-backs and NaNs to [the general
//! evaluator](super::general). It restates [the rules](crate::controller::rules) without branches, so tests
//! compare it with them.

use std::time::Duration;

use super::{Batch, Selections};
use crate::{
    brain::{Commit, Node, Pick, Scope, Then},
    controller::{
        inputs::Inputs,
        rules::eligibility::is_switched_on,
        state::{Choice, PackedState, RunState},
    },
    score::{Column, ColumnScorer, Gather, ROWS, vectorised},
};

/// Stored in the condition column when the node is eligible and committed.
const COMMITTED: f32 = 2.0;
/// Stored in the winner column when some node read a NaN.
const READ_NAN: u32 = PackedState::NO_NODE - 1;

#[derive(Debug, Default)]
pub(super) struct SimdEvaluator {
    /// For each scope, the rows of the bots that have entered it.
    queues: Vec<Vec<u32>>,
    /// The scopes whose queues are not empty.
    pending: Vec<PendingScope>,
    columns: Box<Columns>,
}

#[derive(Debug)]
struct PendingScope {
    index: usize,
    depth: usize,
}

/// Working memory for one chunk of bots, with a lane for each.
#[derive(Debug, Default)]
struct Columns {
    packed_states: Column<PackedState>,
    /// The values of the node that is being evaluated.
    values: Column,
    /// The result of that node's condition: 0, 1, NaN or [`COMMITTED`].
    conditions: Column,
    /// The result of that node's `keep`.
    keeps: Column,
    /// The strength of the winner so far, or NaN while no node of the current rank has won.
    strengths: Column,
    /// The index of the winner so far, [`PackedState::NO_NODE`] or [`READ_NAN`].
    winners: Column<u32>,
}

/// As many bots of a batch as fit in the columns.
struct Chunk<'a, 'b> {
    batch: &'a Batch<'b>,
    inputs: &'a Inputs,
    /// The bots' rows, in rising order.
    rows: &'a [u32],
}

impl Chunk<'_, '_> {
    /// Copies these bots' entries out of `source`, which starts at `first_row`.
    #[inline]
    fn copy_rows<T: Copy>(&self, source: &[T], first_row: u32, column: &mut [T]) {
        match self.rows {
            [first, .., last] if (last - first) as usize + 1 == self.rows.len() => {
                column.copy_from_slice(&source[(first - first_row) as usize..=(last - first_row) as usize]);
            }
            scattered => {
                for (value, row) in column.iter_mut().zip(scattered) {
                    *value = source[(row - first_row) as usize];
                }
            }
        }
    }
}

impl Gather for Chunk<'_, '_> {
    fn gather(&self, input: usize, column: &mut [f32]) {
        self.copy_rows(self.inputs.values(input), 0, column);
    }
}

impl SimdEvaluator {
    /// Adds to `selections` the bots that have something to do, and to `deferred` those that it cannot decide
    /// for.
    pub fn select(
        &mut self,
        batch: &Batch,
        inputs: &Inputs,
        scorer: &mut ColumnScorer,
        selections: &mut Selections,
        deferred: &mut Vec<u32>,
    ) {
        let brain = inputs.brain();
        self.queues.resize_with(self.queues.len().max(brain.0.scopes.len()), Vec::new);
        if brain.0.has_draws || brain.has_layers() || !brain.0.scopes[0].is_plain {
            deferred.extend(batch.rows().filter(|row| batch.packed_state(*row) != PackedState::SKIPPED));
            return;
        }

        self.queues[0].extend(batch.rows());
        self.pending.push(PendingScope { index: 0, depth: 0 });
        while let Some(PendingScope { index, depth }) = self.pending.pop() {
            let scope = &brain.0.scopes[index];
            let mut queue = std::mem::take(&mut self.queues[index]);
            if scope.is_plain {
                for rows in queue.chunks(ROWS) {
                    let chunk = Chunk { batch, inputs, rows };
                    self.columns.find_winners(&chunk, scope, depth, scorer);
                    self.route_winners(&chunk, depth, selections, deferred);
                }
                for node in brain.nodes_in(scope) {
                    if let Then::Scope(inner) = node.then
                        && !self.queues[inner].is_empty()
                    {
                        self.pending.push(PendingScope { index: inner, depth: depth + 1 });
                    }
                }
            } else {
                deferred.extend(&queue);
            }

            // The queue goes back empty, to keep its memory.
            queue.clear();
            self.queues[index] = queue;
        }
    }

    /// Sends each bot whose winner needs more work to an inner scope's queue, to `deferred` or to
    /// `selections`.
    fn route_winners(
        &mut self,
        chunk: &Chunk,
        depth: usize,
        selections: &mut Selections,
        deferred: &mut Vec<u32>,
    ) {
        let brain = chunk.inputs.brain();
        let lanes = chunk.rows.iter().zip(self.columns.winners.iter()).zip(self.columns.packed_states.iter());
        for ((&row, &winner), &packed) in lanes {
            // An idle bot that finds an inner scope empty has yet to fall back to another node.
            if packed.is_unchanged_by(winner) && (depth == 0 || winner != PackedState::NO_NODE) {
                continue;
            }
            if !packed.is_simple() {
                if packed != PackedState::SKIPPED {
                    deferred.push(row);
                }
                continue;
            }
            match brain.nodes().get(winner as usize) {
                Some(Node { then: Then::Scope(inner), .. }) => self.queues[*inner].push(row),
                None if depth > 0 || winner == READ_NAN => deferred.push(row),
                leaf_or_idle => {
                    let lineage = leaf_or_idle.into_iter().flat_map(|node| brain.lineage(node));
                    let from_leaf_up =
                        lineage.map(|node| Choice { node: node.index, target: None, row: None });
                    selections.add(row, from_leaf_up, None).reverse();
                }
            }
        }
    }
}

impl Columns {
    /// Fills `winners` with the winner of one scope for each bot of a chunk.
    fn find_winners(&mut self, chunk: &Chunk, scope: &Scope, depth: usize, scorer: &mut ColumnScorer) {
        let Chunk { batch, rows, .. } = chunk;
        let length = scorer.begin(rows.len());
        let packed_states = &mut self.packed_states[..rows.len()];
        chunk.copy_rows(batch.packed_states, batch.first_row, packed_states);

        // A fold with no early exit is vectorised, which `any` is not.
        let any_has_extras =
            packed_states.iter().fold(false, |any, packed| any | packed.has(PackedState::HAS_EXTRAS));
        let full_states: Option<[Option<&RunState>; ROWS]> = any_has_extras.then(|| {
            std::array::from_fn(|lane| {
                let row = rows.get(lane)?;
                self.packed_states[lane].has(PackedState::HAS_EXTRAS).then(|| batch.state(*row))
            })
        });

        self.winners[..length].fill(PackedState::NO_NODE);
        let mut current_rank = None;
        for node in scope.by_rank.iter().map(|node| &chunk.inputs.brain().nodes()[*node]) {
            // Ranks rise, and any eligible node of a new rank beats the winner so far.
            if current_rank != Some(node.rank) {
                current_rank = Some(node.rank);
                self.strengths[..length].fill(f32::NAN);
            }

            scorer.score(&node.score, chunk, &mut self.values[..length]);
            if node.modifier != 0.0 {
                for value in &mut self.values[..length] {
                    *value += node.modifier;
                }
            }

            let needs_conditions =
                node.when.is_some() || node.keep.is_some() || node.commit != Commit::Never || any_has_extras;
            if needs_conditions {
                self.evaluate_conditions(chunk, node, depth, scorer, length);
            }
            if let Some(full_states) = &full_states {
                self.apply_extras(node, full_states, batch.now);
            }

            let Self { packed_states, values, conditions, strengths, winners, .. } = self;
            let conditions = needs_conditions.then_some(&conditions[..]);
            update_winners(
                scope,
                node,
                &packed_states[..],
                &values[..],
                conditions,
                &mut strengths[..],
                &mut winners[..length],
            );
        }
    }

    /// Fills `conditions` from a node's `when` or, for the bots that run the node, from its `keep` and
    /// `commit`.
    fn evaluate_conditions(
        &mut self,
        chunk: &Chunk,
        node: &Node,
        depth: usize,
        scorer: &mut ColumnScorer,
        length: usize,
    ) {
        let Chunk { batch, rows, .. } = chunk;
        match &node.when {
            Some(when) => scorer.truth(when, chunk, &mut self.conditions[..length]),
            None => self.conditions[..length].fill(1.0),
        }
        if let Some(keep) = &node.keep {
            scorer.truth(keep, chunk, &mut self.keeps[..length]);
        } else if node.commit == Commit::Never {
            return;
        }

        for (lane, row) in rows.iter().enumerate() {
            let is_running = node.contains(self.packed_states[lane].node());
            if !is_running {
                continue;
            }
            let is_committed = match node.commit {
                Commit::Never => false,
                Commit::For(_) => batch
                    .state(*row)
                    .step(node.layer, depth)
                    .is_some_and(|step| step.is_committed(node, batch.now)),
                // A bot whose action has ended has a complex state, and so is deferred.
                Commit::UntilDone => true,
            };
            let truth = if node.keep.is_some() { self.keeps[lane] } else { self.conditions[lane] };
            self.conditions[lane] = if is_committed { truth * COMMITTED } else { truth };
        }
    }

    /// Applies personalities and rests to a node, in the lanes that have a full state.
    #[inline]
    fn apply_extras(&mut self, node: &Node, full_states: &[Option<&RunState>; ROWS], now: Duration) {
        for (lane, state) in full_states.iter().enumerate() {
            let Some(state) = state else { continue };
            self.values[lane] += state.personality().modifier_of(node.key);
            if !is_switched_on(node, state) || state.resting_until(node, None, now).is_some() {
                self.conditions[lane] = 0.0;
            }
        }
    }
}

vectorised! {
    /// Makes `node` the winner in each lane where it is eligible and beats the winner so far.
    ///
    /// With no `conditions`, the node's condition holds in every lane.
    fn update_winners(
        scope: &Scope,
        node: &Node,
        packed_states: &[PackedState],
        values: &[f32],
        conditions: Option<&[f32]>,
        strengths: &mut [f32],
        winners: &mut [u32],
    ) {
        // Slices of one known length need no bounds checks in the loop.
        let length = winners.len();
        let packed_states = &packed_states[..length];
        let values = &values[..length];
        let strengths = &mut strengths[..length];

        let node_index = node.index as u32;
        let subtree_size = (node.end - node.index) as u32;
        let momentum = scope.momentum;
        let threshold = scope.threshold;

        // The macro gives each common case a loop of its own, in which the arguments are constants.
        // The loop uses `&` and `|`, since `&&` and `||` would branch.
        macro_rules! update_each_lane {
            ($by_value:expr, $lane:ident => $truth:expr) => {
                for $lane in 0..length {
                    let value = values[$lane];
                    let best = strengths[$lane];
                    let winner = winners[$lane];
                    let truth: f32 = $truth;
                    let by_value: bool = $by_value;

                    let is_running = packed_states[$lane].node().wrapping_sub(node_index) < subtree_size;
                    let is_committed = truth == COMMITTED;
                    let with_momentum = if is_running { value + momentum } else { value };
                    let uncommitted_strength = if by_value { with_momentum } else { 0.0 };
                    let strength = if is_committed { f32::INFINITY } else { uncommitted_strength };

                    let wins_tie = (strength == best) & is_running & by_value;
                    let is_ahead = best.is_nan() | (strength > best) | wins_tie;
                    let wins = is_committed | ((truth == 1.0) & (value > threshold) & is_ahead);
                    let read_nan = (winner == READ_NAN) | truth.is_nan() | ((truth != 0.0) & value.is_nan());

                    strengths[$lane] = if wins { strength } else { best };
                    winners[$lane] = if read_nan { READ_NAN } else if wins { node_index } else { winner };
                }
            };
        }
        match (scope.pick == Pick::Best, conditions.map(|conditions| &conditions[..length])) {
            (true, None) => update_each_lane!(true, lane => 1.0),
            (false, None) => update_each_lane!(false, lane => 1.0),
            (by_value, Some(conditions)) => update_each_lane!(by_value, lane => conditions[lane]),
        }
    }
}
