//! What a bot should have done, at one moment.

use std::{ops::Range, time::Duration};

use crate::{
    brain::{Brain, Node},
    controller::{Choice, Explanation, Inputs, Inspection, Personality, RunState, explain},
};

/// Examples are decided so long after their running nodes began that no commitment still holds.
pub(super) const NOW: Duration = Duration::from_secs(2_000_000_000);

/// Some inputs, and the node that should win on them.
///
/// It may also have the node that was running, for momentum and `keep`, and the bot's own modifiers.
/// It has no rests or commitments: it is about what the curves choose when they are free to.
#[derive(Clone, Debug)]
pub struct Example {
    pub(crate) inputs: Inputs,
    /// With the key of each target that it and those above it chose.
    pub(crate) running: Option<(String, Vec<u64>)>,
    pub(crate) personality: Personality,
    pub(crate) expect: Option<String>,
    /// Its line, and its bytes, in the table that it was read from.
    pub(crate) row: Option<(usize, Range<usize>)>,
}

impl Example {
    /// That at this moment a node should have won, or one below it; or with `None`, that the bot should have been idle.
    pub fn new(moment: &Inspection, expect: Option<&Node>) -> Self {
        let brain = moment.brain();
        let state = &moment.state;
        let running = state.running(brain).map(|(node, targets)| {
            let chosen = path_to(brain, node)
                .into_iter()
                .zip(targets)
                .filter_map(|(node, target)| node.for_each.and(target));
            (node.path().to_owned(), chosen.collect())
        });
        let expect = expect.map(|node| node.path().to_owned());
        Self {
            inputs: moment.inputs().clone(),
            running,
            personality: state.personality().clone(),
            expect,
            row: None,
        }
    }

    /// The path of the node that should win.
    pub fn expected(&self) -> Option<&str> {
        self.expect.as_deref()
    }

    /// Its line in the table that it was read from.
    pub fn line(&self) -> Option<usize> {
        self.row.as_ref().map(|(line, _)| *line)
    }

    /// What a brain does here, and why.
    pub fn inspect(&self, brain: &Brain) -> Inspection {
        Inspection::of(self.inputs.extract(0, brain), self.state(brain), NOW)
    }

    /// Whether a brain does what is expected.
    pub fn holds(&self, brain: &Brain) -> bool {
        self.is_met_by(&explain(&self.inputs.extract(0, brain), 0, &self.state(brain), NOW))
    }

    pub(super) fn is_met_by(&self, explanation: &Explanation) -> bool {
        match &self.expect {
            Some(path) => explanation.brain().node(path).is_some_and(|node| explanation.is_on_path(node)),
            None => explanation.winner().is_none(),
        }
    }

    pub(super) fn state(&self, brain: &Brain) -> RunState {
        let mut state = RunState::new(0);
        if self.personality != Personality::default() {
            state.personality_mut().clone_from(&self.personality);
        }
        let Some((node, keys)) =
            self.running.as_ref().and_then(|(path, keys)| Some((brain.node(path)?, keys)))
        else {
            return state;
        };
        let mut keys = keys.iter().copied();
        let mut target = None;
        let choice = |node: &Node| {
            target = if node.for_each.is_some() { keys.next() } else { target };
            Choice { node: node.index, target, row: None }
        };
        state.follow(
            brain,
            &path_to(brain, node).into_iter().map(choice).collect::<Vec<_>>(),
            Duration::ZERO,
        );
        state.release();
        state
    }

    /// How unlike another's its own inputs are, in shares of their ranges.
    pub(super) fn distance(&self, other: &Self) -> f32 {
        let own = self.inputs.brain().inputs().iter().filter(|input| input.of().is_none());
        let gaps = own.filter_map(|input| {
            let [a, b] = [self, other]
                .map(|example| Some(input.range.normalise(*example.inputs.column(input.name())?.first()?)));
            Some((a? - b?).powi(2)).filter(|gap| gap.is_finite())
        });
        gaps.sum()
    }
}

/// From the root down.
pub(super) fn path_to<'a>(brain: &'a Brain, node: &'a Node) -> Vec<&'a Node> {
    let mut path: Vec<&Node> = brain.lineage(node).collect();
    path.reverse();
    path
}
