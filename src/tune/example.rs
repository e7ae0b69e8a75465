//! What a bot should have done, at one moment.

use std::{ops::Range, time::Duration};

use crate::{
    brain::{Brain, LayerId, Node},
    controller::{Choice, Explanation, Inputs, Inspection, Personality, RunState, explain},
};

/// The time at which examples are decided. It is so long after their running nodes began that no commitment still holds.
pub(super) const NOW: Duration = Duration::from_secs(2_000_000_000);

/// Some inputs, and the node that should win on them.
///
/// It may also have the node that was running, for momentum and `keep`, and the bot's own modifiers.
/// It has no rests or commitments: it is about what the curves choose when they are free to.
#[derive(Clone, Debug)]
pub struct Example {
    pub(crate) inputs: Inputs,
    pub(crate) running: Option<RunningNode>,
    pub(crate) personality: Personality,
    pub(crate) expect: Option<String>,
    /// Where the example is in the table that it was read from.
    pub(crate) row: Option<RowPlace>,
}

/// The node that was running when an example's decision was made.
#[derive(Clone, Debug)]
pub(crate) struct RunningNode {
    pub path: String,
    /// The key of each target that it and the nodes above it chose, from the root down.
    pub targets: Vec<u64>,
}

#[derive(Clone, Debug)]
pub(crate) struct RowPlace {
    pub line: usize,
    /// The bytes of the row, with the line break before it.
    pub span: Range<usize>,
}

impl Example {
    /// An example which says that `expect`, or a node below it, should have won at this moment.
    /// With `None`, it says that the bot should have been idle.
    pub fn new(moment: &Inspection, expect: Option<&Node>) -> Self {
        let brain = moment.brain();
        let state = &moment.state;
        let running =
            state.running(brain, expect.map_or(LayerId::FIRST, |node| node.layer)).map(|(node, targets)| {
                let steps = path_to(brain, node).into_iter().zip(targets);
                let targets = steps.filter_map(|(step, target)| step.for_each.and(target)).collect();
                RunningNode { path: node.path().to_owned(), targets }
            });
        Self {
            inputs: moment.inputs().clone(),
            running,
            personality: state.personality().clone(),
            expect: expect.map(|node| node.path().to_owned()),
            row: None,
        }
    }

    /// The path of the node that should win.
    pub fn expected(&self) -> Option<&str> {
        self.expect.as_deref()
    }

    /// Its line in the table that it was read from.
    pub fn line(&self) -> Option<usize> {
        self.row.as_ref().map(|row| row.line)
    }

    /// What a brain does here, and why.
    pub fn inspect(&self, brain: &Brain) -> Inspection {
        Inspection::of(self.inputs_for(brain), self.state(brain), NOW)
    }

    /// Whether a brain does what is expected.
    pub fn holds(&self, brain: &Brain) -> bool {
        let inputs = self.inputs_for(brain);
        self.is_met_by(&explain(&inputs, 0, &self.state(brain), NOW))
    }

    pub(super) fn is_met_by(&self, explanation: &Explanation) -> bool {
        match &self.expect {
            Some(path) => explanation.brain().node(path).is_some_and(|node| explanation.is_on_path(node)),
            None => explanation.winner().is_none(),
        }
    }

    /// Its inputs, matched to a brain. A clock that it lacks reads as if the running node had just started.
    pub(super) fn inputs_for(&self, brain: &Brain) -> Inputs {
        let mut inputs = self.inputs.extract(0, brain);
        if inputs.has_unset_clocks(0) {
            inputs.fill_clocks(0, &self.state(brain), Duration::ZERO);
        }
        inputs
    }

    /// The run state that the example describes.
    pub(super) fn state(&self, brain: &Brain) -> RunState {
        let mut state = RunState::new(0);
        if self.personality != Personality::default() {
            state.personality_mut().clone_from(&self.personality);
        }
        let Some(running) = &self.running else { return state };
        let Some(node) = brain.node(&running.path) else { return state };

        let mut keys = running.targets.iter().copied();
        let mut target = None;
        let mut choices = Vec::new();
        for step in path_to(brain, node) {
            if step.for_each.is_some() {
                target = keys.next();
            }
            choices.push(Choice { node: step.index, target, row: None });
        }
        state.follow(brain, node.layer, &choices, Duration::ZERO);
        state.mark_done(node.layer);
        state
    }

    /// The squared distance between two examples' inputs, each scaled to its range. Inputs of candidates are left out.
    pub(super) fn distance(&self, other: &Self) -> f32 {
        let inputs = self.inputs.brain().inputs().iter().filter(|input| input.of().is_none());
        let squares = inputs.filter_map(|input| {
            let scaled = |example: &Self| {
                let value = example.inputs.column(input.name())?.first()?;
                Some(input.range.typical.normalise(*value))
            };
            Some((scaled(self)? - scaled(other)?).powi(2))
        });
        squares.filter(|square| square.is_finite()).sum()
    }
}

/// The nodes from the root down to `node`.
pub(super) fn path_to<'a>(brain: &'a Brain, node: &'a Node) -> Vec<&'a Node> {
    let mut path: Vec<&Node> = brain.lineage(node).collect();
    path.reverse();
    path
}
