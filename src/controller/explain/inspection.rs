//! One decision, kept with the inputs and the state that it was made from.

use std::time::Duration;

use super::{Explanation, explain};
use crate::{
    brain::{Brain, Node},
    controller::{inputs::Inputs, rules::eligibility::node_value, state::RunState},
    score::Range,
};

/// A bot's inputs at one moment, and the decision that it makes from them.
///
/// ```
/// use std::time::Duration;
/// use ganas::{brain::Brain, controller::{Inputs, Inspection, RunState}};
///
/// let brain = Brain::load("brains/red.brain.ron")?;
/// let mut inputs = Inputs::new(&brain, 1);
/// inputs.column_mut("health").unwrap()[0] = 100.0;
/// inputs.column_mut("player_distance").unwrap()[0] = 15.0;
///
/// let inspection = Inspection::new(&inputs, 0, &RunState::new(0), Duration::ZERO);
/// assert!(inspection.why().starts_with("patrol wins"));
/// let change = inspection.would_win(brain.node("heal").unwrap()).unwrap();
/// assert_eq!(change.input(), "health");
/// assert!(change.value() < 30.0);
/// # Ok::<(), ganas::file::Diagnostics>(())
/// ```
#[derive(Clone, Debug)]
pub struct Inspection {
    inputs: Inputs,
    explanation: Explanation,
    pub(crate) state: RunState,
    pub(crate) now: Duration,
}

impl Inspection {
    /// Keeps what row `bot` of `inputs` would decide at the time `now`.
    ///
    /// # Panics
    /// If `inputs` has no such row.
    pub fn new(inputs: &Inputs, bot: usize, state: &RunState, now: Duration) -> Self {
        Self::of(inputs.extract(bot, inputs.brain()), state.clone(), now)
    }

    /// Like [`new`](Self::new), for inputs that have only one row.
    pub(crate) fn of(mut inputs: Inputs, state: RunState, now: Duration) -> Self {
        inputs.fill_clocks(0, &state, now);
        Self { explanation: explain(&inputs, 0, &state, now), inputs, state, now }
    }

    /// The inputs, with the bot as their only row.
    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    /// What the bot would decide, and why.
    pub fn explanation(&self) -> &Explanation {
        &self.explanation
    }

    /// For a node with `for_each`: each candidate's key, with the value that the node would have on it.
    pub fn candidates(&self, node: &Node) -> Vec<(u64, f32)> {
        self.map_candidates(node, |node, key, read| {
            (key, node_value(node, &self.state, node.score.value(&read)))
        })
    }

    /// For each of those candidates, whether the node's condition lets it be chosen.
    pub(crate) fn allowed_candidates(&self, node: &Node) -> Vec<bool> {
        self.map_candidates(node, |node, key, read| {
            let depth = self.brain().lineage(node).count() - 1;
            let is_running = self.state.step(node.layer, depth).is_some_and(|step| step.is(node, Some(key)));
            node.gate(is_running).is_none_or(|gate| gate.truth(&read) == 1.0)
        })
    }

    /// Calls a function with the node, each candidate's key, and a way to read the inputs for that candidate.
    fn map_candidates<T>(
        &self,
        node: &Node,
        function: impl Fn(&Node, u64, &dyn Fn(usize) -> f32) -> T,
    ) -> Vec<T> {
        let brain = self.brain();
        let inputs = &self.inputs;
        let Some(node) = brain.node_by_key(node.key) else { return Vec::new() };
        let Some(set) = node.for_each else { return Vec::new() };

        let of_row = |row: usize| {
            let read = |input: usize| {
                if brain.inputs()[input].set == Some(set) {
                    inputs.values(input)[row]
                } else {
                    self.reading(node, input).unwrap_or(f32::NAN)
                }
            };
            function(node, inputs.key(set, row), &read)
        };
        inputs.rows(0, set).map(of_row).collect()
    }

    pub(crate) fn brain(&self) -> &Brain {
        self.inputs.brain()
    }

    /// An input as a node read it, unless it is about a candidate and the node had none.
    pub(crate) fn reading(&self, node: &Node, input: usize) -> Option<f32> {
        Some(self.inputs.values(input)[self.explanation.row(node, input, 0)?])
    }

    /// A function from an input's index to its [reading](Self::reading), with NaN for none.
    pub(crate) fn reader<'a>(&'a self, node: &'a Node) -> impl Fn(usize) -> f32 + 'a {
        |input| self.reading(node, input).unwrap_or(f32::NAN)
    }

    /// An input's range as it is for this bot, and for its first candidate.
    pub(crate) fn range_of(&self, input: usize) -> Range {
        let first_value = |end: usize| self.inputs.values(end).first().copied().unwrap_or(f32::NAN);
        self.brain().inputs()[input].range.for_display(&first_value)
    }

    /// A node's value, even if something else has ruled the node out. It may be NaN.
    pub(crate) fn value_even_if_ineligible(&self, node: &Node) -> f32 {
        let score = node.score.value(&self.reader(node));
        node_value(node, &self.state, score)
    }
}
