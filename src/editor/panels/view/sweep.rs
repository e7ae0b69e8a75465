//! Who would win if one input were anywhere in its range, and all else as it is.

use crate::{
    brain::{Node, Pick},
    controller::{Explanation, momentum_against_siblings, node_value},
    plugin::Inspection,
    score::CurveTerm,
};

/// How many nodes one frame's sweep may score, so that a huge brain gets a coarser one.
const NODE_BUDGET: usize = 40_000;

pub(crate) struct Sweep {
    /// Samples that are evenly spaced over 0..=1.
    pub samples: Vec<Sample>,
    /// The sample at the input's present value.
    pub present: Sample,
}

#[derive(Clone, Copy)]
pub(crate) struct Sample {
    /// The input, normalised to 0..1.
    pub x: f32,
    /// The node's whole value, with its other curves and its modifiers.
    pub value: Option<f32>,
    pub wins: bool,
    pub rival: Option<Rival>,
}

/// The sibling that is hardest to beat.
#[derive(Clone, Copy)]
pub(crate) struct Rival {
    pub node: usize,
    pub value: f32,
    /// What momentum adds to the value to beat: less than 0 while the swept node is the one running.
    pub momentum: f32,
}

impl Sweep {
    /// Sweeps a curve's input, if it has one, across its range. Commitments are ignored: they would make the picture all or nothing while they last.
    pub fn along(inspection: &Inspection, node: &Node, term: &CurveTerm) -> Option<Self> {
        let swept = term.input()?;
        let range = term.range.for_display(&inspection.reader(node));
        let row = inspection.explanation().row(node, swept, 0)?;
        let mut inputs = inspection.inputs().clone();
        let count = (NODE_BUDGET / inputs.brain().nodes().len()).clamp(8, 200);
        let mut sample_at = |input: f32| {
            inputs.values_mut(swept)[row] = input;
            let explanation = Explanation::uncommitted(&inputs, 0, &inspection.state, inspection.now);
            let sample = Sample::new(range.normalise(input), &explanation, node);
            // The value is worked out even for a node that is ruled out, or the plot would compare
            // its bare curve with the rival.
            let read_input = |input: usize| {
                explanation.row(node, input, 0).map_or(f32::NAN, |row| inputs.values(input)[row])
            };
            let value = node_value(node, &inspection.state, node.score.value(&read_input));
            Sample { value: Some(value).filter(|value| !value.is_nan()), ..sample }
        };
        let now = inspection.reading(node, swept)?;
        let present = sample_at(now);
        let samples: Vec<Sample> =
            (0..=count).map(|step| sample_at(range.at(step as f32 / count as f32))).collect();

        Some(Self { samples, present })
    }
}

impl Sample {
    pub fn new(x: f32, explanation: &Explanation, node: &Node) -> Self {
        let brain = explanation.brain();
        let scope = explanation.scope_of(node);
        let momentum_of = |node: &Node| momentum_against_siblings(scope, explanation.was_running(node));
        let rivals = scope.nodes.iter().map(|sibling| &brain.nodes()[*sibling]).filter(|sibling| {
            sibling.index != node.index
                && sibling.rank == node.rank
                && explanation.was_eligible(sibling)
                && !matches!(scope.pick, Pick::First | Pick::Machine)
        });
        let rival = rivals
            .filter_map(|rival| {
                Some(Rival {
                    node: rival.index,
                    value: explanation.value(rival)?,
                    momentum: momentum_of(rival) - momentum_of(node),
                })
            })
            .max_by(|a, b| a.to_beat().total_cmp(&b.to_beat()));

        Self { x, value: explanation.value(node), wins: explanation.is_on_path(node), rival }
    }
}

impl Rival {
    pub fn to_beat(self) -> f32 {
        self.value + self.momentum
    }
}
