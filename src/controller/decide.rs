//! Deciding for many bots at once: the quick way where it serves, and the thorough way for the rest.

mod general;
mod simd;

use std::{ops::Range, time::Duration};

use self::{general::GeneralEvaluator, simd::SimdEvaluator};
use super::{
    inputs::Inputs,
    state::{Choice, PackedState, RunState},
};
use crate::{
    brain::{Brain, Node},
    score::ColumnScorer,
};

/// Few enough bots for their inputs to stay in the cache, and enough to fill the columns of inner scopes.
pub(crate) const BATCH: usize = 2048;

/// What one bot decided.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Decision {
    pub(crate) node: Option<u32>,
    target: Option<u64>,
    starts: bool,
}

impl Decision {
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
    pub(crate) picks: Picks,
    decisions: Vec<Decision>,
}

/// Chooses, and changes no bot.
#[derive(Debug, Default)]
pub(crate) struct Evaluators {
    simd: SimdEvaluator,
    general: GeneralEvaluator,
    sheet: ColumnScorer,
    left: Vec<u32>,
}

/// Some neighbouring rows of `inputs`, from `first`.
pub(crate) struct Batch<'a> {
    pub inputs: &'a Inputs,
    pub first: u32,
    pub packed_states: &'a [PackedState],
    pub states: &'a dyn Fn(u32) -> &'a RunState,
    pub now: Duration,
}

impl<'a> Batch<'a> {
    pub(crate) fn rows(&self) -> Range<u32> {
        self.first..self.first + self.packed_states.len() as u32
    }

    #[inline(always)]
    pub(crate) fn packed(&self, row: u32) -> PackedState {
        self.packed_states[(row - self.first) as usize]
    }

    pub(crate) fn state(&self, row: u32) -> &'a RunState {
        (self.states)(row)
    }
}

/// The choices that are yet to be followed. A bot that goes on as it was has none.
#[derive(Debug, Default)]
pub(crate) struct Picks {
    pub list: Vec<Picked>,
    choices: Vec<Choice>,
}

#[derive(Debug)]
pub(crate) struct Picked {
    pub row: u32,
    won: Range<usize>,
    /// An input whose NaN ruled out a node.
    pub not_a_number: Option<usize>,
}

impl Picks {
    pub(crate) fn add(
        &mut self,
        row: u32,
        won: impl Iterator<Item = Choice>,
        not_a_number: Option<usize>,
    ) -> &mut [Choice] {
        let first = self.choices.len();
        self.choices.extend(won);
        self.list.push(Picked { row, won: first..self.choices.len(), not_a_number });
        &mut self.choices[first..]
    }

    /// From the root down.
    pub fn won(&self, picked: &Picked) -> &[Choice] {
        &self.choices[picked.won.clone()]
    }

    pub fn clear(&mut self) {
        self.list.clear();
        self.choices.clear();
    }
}

impl Evaluators {
    pub fn choose(&mut self, batch: &Batch, picks: &mut Picks) {
        self.left.clear();
        self.simd.choose(batch, &mut self.sheet, picks, &mut self.left);
        self.left.sort_unstable();
        self.general.choose(batch, &self.left, &mut self.sheet, picks);
    }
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
        for first in (0..states.len()).step_by(BATCH) {
            self.packed_states.clear();
            self.packed_states.extend(states[first..].iter().take(BATCH).map(|state| state.packed(brain)));
            self.decisions.extend(self.packed_states.iter().map(|packed| Decision {
                node: Some(packed.node()).filter(|node| *node != PackedState::NO_NODE),
                ..Decision::default()
            }));
            let state = |row: u32| &states[row as usize];
            self.picks.clear();
            self.evaluators.choose(
                &Batch {
                    inputs,
                    first: first as u32,
                    packed_states: &self.packed_states,
                    states: &state,
                    now,
                },
                &mut self.picks,
            );
            for picked in &self.picks.list {
                let row = picked.row as usize;
                let won = self.picks.won(picked);
                self.decisions[row] = Decision {
                    node: won.last().map(|choice| choice.node as u32),
                    target: won.last().and_then(|choice| choice.target),
                    starts: states[row].follow(brain, won, now),
                };
            }
        }
        &self.decisions
    }
}
