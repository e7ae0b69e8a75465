//! Deciding for many bots at once: with SIMD where that can decide, and with the general evaluator for the
//! rest.

mod general;
mod simd;
mod supply;

use std::{ops::Range, time::Duration};

pub(crate) use self::supply::InputSupply;
use self::{general::GeneralEvaluator, simd::SimdEvaluator};
use super::{
    inputs::Inputs,
    state::{Choice, PackedState, RunState, path_in},
};
use crate::{
    brain::{Brain, LayerId, Node},
    score::ColumnScorer,
};

/// How many bots decide together: few enough for their inputs to stay in the cache, and enough to fill the
/// columns of inner scopes.
pub(crate) const BATCH_SIZE: usize = 2048;

/// What one bot decided.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Decision {
    pub(crate) node: Option<u32>,
    target: Option<u64>,
    starts: bool,
}

impl Decision {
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
        self.later_layers.clear();
        let idle = || vec![Decision::default(); states.len()];
        self.later_layers.extend(brain.0.layers[1..].iter().map(|layer| (layer.id, idle())));
        for first in (0..states.len()).step_by(BATCH_SIZE) {
            self.packed_states.clear();
            self.packed_states
                .extend(states[first..].iter().take(BATCH_SIZE).map(|state| state.packed(brain)));

            // A bot for which the evaluators select nothing goes on with the node that it runs.
            self.decisions.extend(self.packed_states.iter().map(|packed| Decision {
                node: Some(packed.node()).filter(|node| *node != PackedState::NO_NODE),
                ..Decision::default()
            }));

            let state = |row: u32| &states[row as usize];
            let batch =
                Batch { first_row: first as u32, packed_states: &self.packed_states, states: &state, now };
            self.selections.clear();
            self.evaluators.select(&batch, supply, &mut self.selections);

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
        self.simd.select(batch, supply.inputs(), &mut self.scorer, selections, &mut self.deferred);
        if !self.deferred.is_empty() {
            self.deferred.sort_unstable();
            self.general.select(batch, supply, &self.deferred, &mut self.scorer, selections);
        }
    }
}

/// The bots in some consecutive rows of an [`Inputs`].
pub(crate) struct Batch<'a> {
    pub first_row: u32,
    /// The packed state of each bot, starting with that of `first_row`.
    pub packed_states: &'a [PackedState],
    /// Looks up the full state of the bot in a row, which most bots do not need.
    pub states: &'a dyn Fn(u32) -> &'a RunState,
    pub now: Duration,
}

impl<'a> Batch<'a> {
    fn rows(&self) -> Range<u32> {
        self.first_row..self.first_row + self.packed_states.len() as u32
    }

    #[inline(always)]
    fn packed_state(&self, row: u32) -> PackedState {
        self.packed_states[(row - self.first_row) as usize]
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
    /// Adds a bot's winning path, and returns the stored copy of it.
    fn add(
        &mut self,
        row: u32,
        won: impl Iterator<Item = Choice>,
        nan_input: Option<usize>,
    ) -> &mut [Choice] {
        let first = self.choices.len();
        self.choices.extend(won);
        self.list.push(Selection { row, won: first..self.choices.len(), nan_input });
        &mut self.choices[first..]
    }

    /// A selection's winning path in each layer, from the top down and end to end. It is empty if the bot is idle.
    pub fn won(&self, selection: &Selection) -> &[Choice] {
        &self.choices[selection.won.clone()]
    }

    pub fn clear(&mut self) {
        self.list.clear();
        self.choices.clear();
    }
}
