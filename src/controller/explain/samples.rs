//! The values of an input that a search for "would win if" tries.

use super::{inspection::Inspection, would_win::MAX_CANDIDATES};
use crate::{
    brain::Brain,
    score::{Comparison, Condition, CurveTerm, Operand, Range},
};

/// Each range is tried at this many even steps, and on both sides of each key and limit.
const STEPS: u16 = 4000;

/// The curves and comparisons that read each input of a brain.
pub(super) struct InputUses<'a>(Vec<Uses<'a>>);

#[derive(Clone, Default)]
struct Uses<'a> {
    /// The curves on the input.
    curves: Vec<&'a CurveTerm>,
    /// The curves whose range has the input as an end.
    bounded_curves: Vec<&'a CurveTerm>,
    /// What it is compared with.
    limits: Vec<Operand>,
}

impl<'a> InputUses<'a> {
    pub fn of(brain: &'a Brain) -> Self {
        let mut uses = vec![Uses::default(); brain.inputs().len()];
        for node in brain.nodes() {
            for term in node.score.curves() {
                if let Some(input) = term.input() {
                    uses[input].curves.push(term);
                }
                for end in term.range.inputs() {
                    uses[end].bounded_curves.push(term);
                }
            }
            for Comparison { input, limit, .. } in node.conditions().flat_map(Condition::comparisons) {
                uses[input].limits.push(limit);
                if let Some(other) = limit.input() {
                    uses[other].limits.push(Operand::Input(input));
                }
            }
        }
        Self(uses)
    }

    /// Whether the values that are worth trying depend on those of other inputs.
    pub fn depends_on_others(&self, input: usize) -> bool {
        let uses = &self.0[input];
        !uses.bounded_curves.is_empty()
            || uses.curves.iter().any(|term| term.range.fixed().is_none())
            || uses.limits.iter().any(|limit| limit.input().is_some())
    }

    /// The values to try in one row of an input, in rising order. An input that nothing reads has none.
    pub fn samples(&self, inspection: &Inspection, input: usize, row: usize) -> Vec<f32> {
        let uses = &self.0[input];
        let declared = inspection.brain().inputs();
        let values_of = |operand: Operand| match &operand {
            Operand::Number(number) => vec![*number],
            Operand::Input(other) if declared[*other].set == declared[input].set => {
                vec![inspection.inputs().values(*other)[row]]
            }
            Operand::Input(other) => {
                inspection.inputs().values(*other).iter().copied().take(MAX_CANDIDATES).collect()
            }
        };

        let mut edges: Vec<f32> = uses.limits.iter().copied().flat_map(values_of).collect();
        let mut ranges = Vec::new();
        for term in &uses.curves {
            let breakpoints = term.source.curve.shape().breakpoints();
            for start in values_of(term.range.start) {
                for end in values_of(term.range.end) {
                    let range = Range { start, end };
                    edges.extend(breakpoints.iter().map(|x| range.at(x.clamp(0.0, 1.0))));
                    ranges.push(range);
                }
            }
        }

        let mut samples = Vec::new();
        for term in &uses.bounded_curves {
            let is_end = term.range.end == Operand::Input(input);
            let other_ends = values_of(if is_end { term.range.start } else { term.range.end });
            let arguments =
                term.input().map(|argument| values_of(Operand::Input(argument))).unwrap_or_default();
            // The range is empty where its two ends meet.
            samples.extend(other_ends.iter().chain(&arguments).copied().flat_map(both_sides_of));
            if let Some((&argument, &other_end)) = arguments.first().zip(other_ends.first()) {
                // With this end at each of these, the argument lies at an even step along the range.
                samples.extend(steps().map(|share| other_end + (argument - other_end) / share));
            }
        }
        // A maximum health of -1 would turn a range round, but is no help to anyone.
        if let Some(own) = declared[input].range.fixed().filter(|_| declared[input].has_range) {
            samples.retain(|sample| (own.min()..=own.max()).contains(sample));
        }
        if self.depends_on_others(input) {
            ranges.extend([inspection.range_of(input), declared[input].range.typical]);
        }

        ranges.retain(|range| range.is_usable());
        ranges.sort_by(|a, b| a.start.total_cmp(&b.start).then(a.end.total_cmp(&b.end)));
        ranges.dedup();
        samples.extend(ranges.into_iter().flat_map(|range| steps().map(move |share| range.at(share))));
        samples.extend(edges.into_iter().flat_map(both_sides_of));
        if !samples.is_empty() {
            let range = inspection.range_of(input);
            samples.extend([range.start, range.end]);
        }
        samples.retain(|sample| sample.is_finite());
        samples.sort_by(f32::total_cmp);
        samples.dedup();
        samples
    }
}

fn both_sides_of(edge: f32) -> [f32; 3] {
    [edge.next_down(), edge, edge.next_up()]
}

/// Even steps from 0 to 1.
fn steps() -> impl Iterator<Item = f32> {
    (0..=STEPS).map(|step| f32::from(step) / f32::from(STEPS))
}
