//! Finding the winner of one scope, for each bot of a chunk.

use super::{
    candidates::{CandidateScorer, LaneBest},
    chunk::{Chunk, ChunkInputs},
    kernels::{COMMITTED, Challenger, adjust, challenge, keep_draws, nodes_of, note_incumbents},
    standing::Standing,
};
use crate::{
    brain::{Commit, Node, Pick},
    controller::{decide::InputSupply, state::PackedState},
    score::{Column, ColumnScorer, Condition, Score},
};

/// Working memory for one chunk, with a lane for each of its bots.
#[derive(Debug, Default)]
pub(super) struct Contest {
    /// How many lanes the columns have in use, with their padding.
    length: usize,
    states: Column<PackedState>,
    /// The values of the node that is being evaluated.
    values: Column,
    /// The truths of its condition, as in [`Challenger::truths`].
    truths: Column,
    /// The truths of its `keep`.
    keeps: Column,
    /// Each bot's own modifier for it, as in [`adjust`].
    modifiers: Column,
    /// The best node so far.
    leaders: Column<Standing>,
    /// In a weighted scope, the node that each lane runs, if that is eligible. Its draw may stand.
    incumbents: Column<Standing>,
    winners: Column<u32>,

    /// Who would lead if a node with `for_each` reached its ceiling.
    trial_leaders: Column<Standing>,
    /// The lanes in which such a node needs its candidates.
    open_lanes: Vec<u32>,
    candidate_scorer: CandidateScorer,
    /// A state that runs the node where its best candidate is the running one, and otherwise an idle one.
    candidate_states: Column<PackedState>,
    /// The row of each leader's candidate.
    candidates: Column<u32>,
}

impl Contest {
    pub fn states(&self) -> &[PackedState] {
        &self.states[..]
    }

    pub fn winners(&self) -> &[u32] {
        &self.winners[..]
    }

    /// The row of each winner's candidate, if it has `for_each`.
    pub fn candidates(&self) -> &[u32] {
        &self.candidates[..]
    }

    pub fn find_winners(&mut self, chunk: &Chunk, supply: &mut impl InputSupply, scorer: &mut ColumnScorer) {
        let scope = chunk.scope;
        let is_weighted = matches!(scope.pick, Pick::Weighted { .. });
        self.length = scorer.begin(chunk.bots.len());
        chunk.copy_lanes(chunk.states, &mut self.states[..chunk.bots.len()]);
        self.leaders[..self.length].fill(Standing::NONE);
        if is_weighted {
            self.incumbents[..self.length].fill(Standing::NONE);
        }

        let nodes = || scope.by_rank.iter().map(|node| &chunk.batch.brain.nodes()[*node]);
        for node in nodes().filter(|node| node.for_each.is_none()) {
            supply.turn_to(Some(node));
            let inputs = ChunkInputs { chunk, inputs: supply.inputs() };
            let mut has_truths = self.evaluate(node, &node.score, node.when.as_ref(), &inputs, scorer);
            if node.keep.is_some() || node.commit != Commit::Never {
                self.ensure_truths(&mut has_truths);
                self.apply_keep_and_commit(node, &inputs, scorer);
            }
            self.apply_adjustments(node, inputs.chunk, &mut has_truths);

            let truths = has_truths.then_some(&self.truths[..]);
            let challenger = Challenger {
                scope,
                node,
                states: &self.states[..],
                values: &self.values[..self.length],
                truths,
            };
            challenge(&mut self.leaders[..], challenger);
            if is_weighted {
                note_incumbents(&mut self.incumbents[..], challenger);
            }
        }

        // These come last, and the highest rank first, so that the leaders spare as many candidates as they can.
        for node in nodes().rev().filter(|node| node.for_each.is_some()) {
            supply.turn_to(Some(node));
            self.find_open_lanes(node, &ChunkInputs { chunk, inputs: supply.inputs() }, scorer);
            if !self.open_lanes.is_empty() {
                self.challenge_with_candidates(node, chunk, supply);
            }
        }

        supply.turn_to(None);

        if let Pick::Weighted { within } = scope.pick {
            keep_draws(&mut self.leaders[..self.length], &self.incumbents[..], within);
        }
        nodes_of(&self.leaders[..self.length], &mut self.winners[..]);
    }

    /// Fills `values` from a score and a node's modifier. Returns whether there is a `when` to fill `truths` from.
    #[inline]
    fn evaluate(
        &mut self,
        node: &Node,
        score: &Score,
        when: Option<&Condition>,
        inputs: &ChunkInputs,
        scorer: &mut ColumnScorer,
    ) -> bool {
        let values = &mut self.values[..self.length];
        scorer.score(score, inputs, values);
        if node.modifier != 0.0 {
            for value in values {
                *value += node.modifier;
            }
        }
        if let Some(when) = when {
            scorer.truth(when, inputs, &mut self.truths[..self.length]);
        }
        when.is_some()
    }

    fn ensure_truths(&mut self, has_truths: &mut bool) {
        if !std::mem::replace(has_truths, true) {
            self.truths[..self.length].fill(1.0);
        }
    }

    #[inline]
    fn apply_adjustments(&mut self, node: &Node, chunk: &Chunk, has_truths: &mut bool) {
        if let Some(modifiers) = chunk.adjustments.of(node) {
            self.ensure_truths(has_truths);
            chunk.copy_lanes(modifiers, &mut self.modifiers[..chunk.bots.len()]);
            adjust(&self.modifiers[..], &mut self.values[..self.length], &mut self.truths[..]);
        }
    }

    /// Changes the truths of the lanes that run a node, by its `keep` and its `commit`.
    fn apply_keep_and_commit(&mut self, node: &Node, inputs: &ChunkInputs, scorer: &mut ColumnScorer) {
        if let Some(keep) = &node.keep {
            scorer.truth(keep, inputs, &mut self.keeps[..self.length]);
        }
        for lane in (0..inputs.chunk.bots.len()).filter(|lane| node.contains(self.states[*lane].node())) {
            let truth = if node.keep.is_some() { self.keeps[lane] } else { self.truths[lane] };
            self.truths[lane] = if inputs.chunk.is_committed(lane, node) { truth * COMMITTED } else { truth };
        }
    }

    /// Lists the lanes in which a node with `for_each` is running, or would lead if it reached its ceiling.
    fn find_open_lanes(&mut self, node: &Node, inputs: &ChunkInputs, scorer: &mut ColumnScorer) {
        let Chunk { scope, bots, adjustments, .. } = inputs.chunk;
        let ceiling = node.ceiling.as_ref().expect("a node with `for_each` is compiled with a ceiling");
        let mut has_truths = self.evaluate(node, &ceiling.score, ceiling.when.as_ref(), inputs, scorer);
        self.apply_adjustments(node, inputs.chunk, &mut has_truths);

        let truths = has_truths.then_some(&self.truths[..]);
        let challenger =
            Challenger { scope, node, states: &self.states[..], values: &self.values[..self.length], truths };
        self.trial_leaders[..self.length].copy_from_slice(&self.leaders[..self.length]);
        challenge(&mut self.trial_leaders[..], challenger);

        let is_open = |lane: &u32| {
            let lane = *lane as usize;
            let state = self.states[lane];
            let may_lead = self.trial_leaders[lane] != self.leaders[lane];
            let is_outranked = self.leaders[lane].rank() > node.rank_order;
            (may_lead | (state.node() == node.index as u32)) & !is_outranked & state.is_simple()
        };
        self.open_lanes.clear();
        self.open_lanes.extend((0..bots.len() as u32).filter(is_open));
        if adjustments.of(node).is_some() {
            self.open_lanes.retain(|lane| !self.modifiers[*lane as usize].is_nan());
        }
    }

    /// Lets a node challenge the leaders of the open lanes with its best candidate in each.
    fn challenge_with_candidates(&mut self, node: &Node, chunk: &Chunk, supply: &mut impl InputSupply) {
        let scope = chunk.scope;
        let bests = self.candidate_scorer.find_best(node, chunk, &self.open_lanes, supply);

        self.truths[..self.length].fill(0.0);
        for &LaneBest { lane, truth, value, is_running, .. } in bests {
            self.truths[lane] = truth;
            self.values[lane] = value;
            self.candidate_states[lane] = if is_running { self.states[lane] } else { PackedState::IDLE };
        }
        let states = &self.candidate_states[..];
        let truths = Some(&self.truths[..]);
        challenge(
            &mut self.leaders[..],
            Challenger { scope, node, states, values: &self.values[..self.length], truths },
        );

        for best in bests {
            if !matches!(scope.pick, Pick::Weighted { .. }) {
                if self.leaders[best.lane].node() == node.index as u32 {
                    self.candidates[best.lane] = best.row;
                }
            } else if let Some(running) = best.eligible_running {
                // In a weighted scope, a lane either keeps its candidate or is deferred.
                self.incumbents[best.lane] = Standing::new(node, running.value, true);
                self.candidates[best.lane] = running.row;
            }
        }
    }
}
