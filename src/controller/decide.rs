//! Deciding for many bots at once: with SIMD where that can decide, and with the general evaluator for the
//! rest.

mod general;
mod simd;
mod supply;

use std::{ops::Range, time::Duration};

use smallvec::SmallVec;

pub(crate) use self::supply::InputSupply;
use self::{general::GeneralEvaluator, simd::SimdEvaluator};
use super::{
    inputs::Inputs,
    state::{Choice, PackedExtras, PackedState, RunState, path_in},
};
use crate::{
    brain::{Brain, LayerId, Node},
    score::ColumnScorer,
};

/// How many bots decide together: few enough for their inputs to stay in the cache, and enough to fill the
/// columns of inner scopes.
pub(crate) const BATCH_SIZE: usize = 2048;

/// The packed extras of each bot of a batch. It borrows them, so it cannot be kept from tick to tick for its memory,
/// and is on the stack instead.
pub(crate) type BatchExtras<'a> = SmallVec<[Option<&'a PackedExtras>; BATCH_SIZE]>;

/// What one bot decided.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Decision {
    pub(crate) node: Option<u32>,
    target: Option<u64>,
    starts: bool,
}

impl Decision {
    /// The decision to go on with what a bot of a batch runs in a layer.
    #[inline]
    fn unchanged(batch: &Batch, bot: usize, layer: usize) -> Self {
        let packed = batch.extras_of(bot).map(|extras| extras.layer(layer));
        let node = packed.map_or(batch.packed_states[bot], |packed| packed.state).node();
        let has_target = batch.brain.nodes().get(node as usize).is_some_and(|node| node.for_each.is_some());
        Self {
            node: Some(node).filter(|node| *node != PackedState::NO_NODE),
            target: packed.filter(|_| has_target).map(|packed| packed.target),
            starts: false,
        }
    }

    /// Carries out one layer's part of what was selected.
    #[inline]
    fn follow(state: &mut RunState, brain: &Brain, layer: LayerId, won: &[Choice], now: Duration) -> Self {
        let path = path_in(brain, won, layer);
        let winner = path.last();
        Self {
            node: winner.map(|choice| choice.node as u32),
            target: winner
                .and_then(|choice| choice.target.or_else(|| state.ordered_target_for(brain, choice.node))),
            starts: state.follow(brain, layer, path, now),
        }
    }

    /// The node of `brain` whose action is to run, or `None` if the bot is idle.
    pub fn node<'a>(&self, brain: &'a Brain) -> Option<&'a Node> {
        brain.nodes().get(self.node? as usize)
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
    evaluators: Evaluators,
    packed_states: Vec<PackedState>,
    /// The extras of each of `packed_states`, where that has any.
    packed_extras: Vec<PackedExtras>,
    pub(super) selections: Selections,
    decisions: Vec<Decision>,
    /// The decisions of each layer after the first.
    later_layers: Vec<(LayerId, Vec<Decision>)>,
}

impl Controller {
    /// Decides for each bot at the time `now`, and moves its state on.
    ///
    /// These are the decisions of the first layer. [`decisions_in`](Self::decisions_in) has those of the others.
    ///
    /// # Panics
    /// If `states` and `inputs` are for different numbers of bots.
    pub fn decide(&mut self, inputs: &Inputs, states: &mut [RunState], now: Duration) -> &[Decision] {
        assert_eq!(states.len(), inputs.bots(), "there must be one state for each bot of the inputs");
        if inputs.brain().0.clocks.is_empty() {
            return self.decide_from(inputs.brain(), &mut &*inputs, states, now);
        }
        let mut with_clocks = inputs.clone();
        for (bot, state) in states.iter().enumerate() {
            with_clocks.fill_clocks(bot, state, now);
        }
        self.decide_from(inputs.brain(), &mut &with_clocks, states, now)
    }

    pub(super) fn decide_from(
        &mut self,
        brain: &Brain,
        supply: &mut impl InputSupply,
        states: &mut [RunState],
        now: Duration,
    ) -> &[Decision] {
        self.decisions.clear();
        self.later_layers.resize_with(brain.0.layers.len() - 1, Default::default);
        for ((id, decisions), layer) in self.later_layers.iter_mut().zip(&brain.0.layers[1..]) {
            *id = layer.id;
            decisions.clear();
        }
        for first in (0..states.len()).step_by(BATCH_SIZE) {
            self.pack(brain, &states[first..states.len().min(first + BATCH_SIZE)]);
            let packed = self.packed_states.iter().zip(&self.packed_extras);
            let extras_of =
                |(state, extras): (&PackedState, _)| state.has(PackedState::HAS_EXTRAS).then_some(extras);
            let has_extras = self.packed_states.iter().any(|state| state.has(PackedState::HAS_EXTRAS));
            let extras: BatchExtras =
                if has_extras { packed.map(extras_of).collect() } else { BatchExtras::new() };

            let state = |row: u32| &states[row as usize];
            let batch = Batch {
                brain,
                first_row: first as u32,
                packed_states: &self.packed_states,
                extras: &extras,
                states: &state,
                now,
            };
            // A bot for which the evaluators select nothing goes on with what it runs.
            let bots = 0..batch.packed_states.len();
            self.decisions.extend(bots.clone().map(|bot| Decision::unchanged(&batch, bot, 0)));
            for (layer, (_, decisions)) in (1..).zip(&mut self.later_layers) {
                decisions.extend(bots.clone().map(|bot| Decision::unchanged(&batch, bot, layer)));
            }

            self.selections.clear();
            self.evaluators.select(&batch, supply, &mut self.selections);
            for row in &self.selections.unchanged {
                states[*row as usize].count_unchanged_decision(brain);
            }
            for selection in &self.selections.list {
                let row = selection.row as usize;
                let won = self.selections.won(selection);
                self.decisions[row] = Decision::follow(&mut states[row], brain, LayerId::FIRST, won, now);
                for (layer, decisions) in &mut self.later_layers {
                    decisions[row] = Decision::follow(&mut states[row], brain, *layer, won, now);
                }
            }
        }
        &self.decisions
    }

    fn pack(&mut self, brain: &Brain, states: &[RunState]) {
        self.packed_extras.resize_with(self.packed_extras.len().max(states.len()), PackedExtras::default);
        let bots = states.iter().zip(&mut self.packed_extras);
        self.packed_states.clear();
        self.packed_states.extend(bots.map(|(state, extras)| state.pack(brain, false, || extras)));
    }

    /// What each bot decided in the layer that a node is in, at the last call of [`decide`](Self::decide).
    pub fn decisions_in(&self, layer: &Node) -> &[Decision] {
        if layer.layer == LayerId::FIRST {
            return &self.decisions;
        }
        self.later_layers.iter().find(|(id, _)| *id == layer.layer).map_or(&[], |(_, decisions)| decisions)
    }

    /// How many bots of the last batch the SIMD evaluator left to the general one.
    #[cfg(test)]
    pub(super) fn deferred_count(&self) -> usize {
        self.evaluators.deferred.len()
    }
}

/// The two batch evaluators and their working memory. They only read the bots' states.
#[derive(Debug, Default)]
pub(crate) struct Evaluators {
    simd: SimdEvaluator,
    general: GeneralEvaluator,
    scorer: ColumnScorer,
    /// The rows that the SIMD evaluator has left to the general one.
    deferred: Vec<u32>,
}

impl Evaluators {
    /// Adds the winners of a batch to `selections`.
    pub fn select(&mut self, batch: &Batch, supply: &mut impl InputSupply, selections: &mut Selections) {
        self.deferred.clear();
        self.simd.select(batch, supply, &mut self.scorer, selections, &mut self.deferred);
        if !self.deferred.is_empty() {
            self.general.select(batch, supply, &self.deferred, &mut self.scorer, selections);
        }
    }
}

/// The bots in some consecutive rows of an [`Inputs`].
pub(crate) struct Batch<'a> {
    pub brain: &'a Brain,
    pub first_row: u32,
    /// The packed state of each bot, starting with that of `first_row`.
    pub packed_states: &'a [PackedState],
    /// The extras of each bot, in the same order. It is empty if none has any.
    pub extras: &'a [Option<&'a PackedExtras>],
    /// Looks up the full state of the bot in a row, which most bots do not need.
    pub states: &'a dyn Fn(u32) -> &'a RunState,
    pub now: Duration,
}

impl<'a> Batch<'a> {
    /// The extras of the bot at a position in the batch.
    #[inline(always)]
    fn extras_of(&self, bot: usize) -> Option<&'a PackedExtras> {
        self.extras.get(bot).copied().flatten()
    }

    fn state(&self, row: u32) -> &'a RunState {
        (self.states)(row)
    }
}

/// The winners that have yet to be applied to the bots' states. A bot that goes on unchanged may have no
/// entry.
#[derive(Debug, Default)]
pub(crate) struct Selections {
    pub list: Vec<Selection>,
    /// The rows of the bots that have decided and have no entry, if their brain has draws. Their states must
    /// [count the decision](RunState::count_unchanged_decision).
    pub unchanged: Vec<u32>,
    /// The winning paths of all the entries, end to end.
    choices: Vec<Choice>,
}

/// What was selected for one bot.
#[derive(Debug)]
pub(crate) struct Selection {
    pub row: u32,
    /// The place of its winning path in [`Selections::choices`].
    won: Range<usize>,
    /// An input whose NaN ruled out a node.
    pub nan_input: Option<usize>,
}

impl Selections {
    /// Adds a bot's winning path.
    fn add(&mut self, row: u32, won: impl Iterator<Item = Choice>, nan_input: Option<usize>) {
        let first = self.choices.len();
        self.choices.extend(won);
        self.list.push(Selection { row, won: first..self.choices.len(), nan_input });
    }

    /// A selection's winning path in each layer, from the top down and end to end. It is empty if the bot is idle.
    pub fn won(&self, selection: &Selection) -> &[Choice] {
        &self.choices[selection.won.clone()]
    }

    pub fn clear(&mut self) {
        self.list.clear();
        self.unchanged.clear();
        self.choices.clear();
    }
}
