//! Proving a claim for all inputs, by cutting their space into boxes until bounds settle the claim in each.

use crate::{
    brain::{Brain, Node},
    score::{Bounds, Condition, Input, Operand, Range, Score},
};

/// A proof that needs more boxes than this is given up.
const MAX_BOXES: usize = 4000;

/// Where the results of some scores and conditions can change, and so where a box is worth cutting.
#[derive(Default)]
pub(crate) struct Breakpoints {
    /// The numbers that conditions compare inputs with.
    pub limits: Vec<InputPoint>,
    pub ranges: Vec<CurveRange>,
    /// The inputs that are compared with other inputs.
    pub compared: Vec<usize>,
}

/// One value of one input.
#[derive(Clone, Copy)]
pub(crate) struct InputPoint {
    pub input: usize,
    pub value: f32,
}

/// The part of an input over which a curve varies. The range rises.
#[derive(Clone, Copy)]
pub(crate) struct CurveRange {
    pub input: usize,
    pub range: Range,
}

impl Breakpoints {
    pub fn add_score(&mut self, score: &Score) {
        for term in score.curves() {
            let range = term.range.typical.rising();
            let inputs = term.input().into_iter().chain(term.range.inputs());
            self.ranges.extend(inputs.map(|input| CurveRange { input, range }));
        }
    }

    pub fn add_conditions<'a>(&mut self, conditions: impl IntoIterator<Item = &'a Condition>) {
        for comparison in conditions.into_iter().flat_map(Condition::comparisons) {
            let input = comparison.input;
            match comparison.limit {
                Operand::Number(value) => self.limits.push(InputPoint { input, value }),
                Operand::Input(other) => self.compared.extend([input, other]),
            }
        }
    }

    pub fn add_node(&mut self, node: &Node) {
        self.add_conditions(node.conditions());
        self.add_score(&node.score);
    }

    /// Adds a node, and every node below it.
    pub fn add_subtree(&mut self, brain: &Brain, node: &Node) {
        self.add_node(node);
        if let Some(scope) = brain.child_scope(node) {
            for inner in brain.nodes_in(scope) {
                self.add_subtree(brain, inner);
            }
        }
    }

    /// Where to cut a box, as the last value of the lower part: at a condition's limit, or else halfway along
    /// a curve.
    fn find_cut(&self, brain: &Brain, inputs: &[Bounds]) -> Option<InputPoint> {
        let divides_box =
            |cut: &InputPoint| inputs[cut.input].low <= cut.value && cut.value < inputs[cut.input].high;
        let on_both_sides =
            |limit: &InputPoint| [*limit, InputPoint { value: limit.value.next_down(), ..*limit }];
        if let Some(cut) = self.limits.iter().flat_map(on_both_sides).find(divides_box) {
            return Some(cut);
        }

        // The curve to halve is the one of which the box spans the largest share.
        let declared =
            |&input: &usize| CurveRange { input, range: brain.inputs()[input].range.typical.rising() };
        let ranges = self.ranges.iter().copied().chain(self.compared.iter().map(declared));
        let halvings = ranges.filter_map(|CurveRange { input, range }| {
            let low = inputs[input].low.clamp(range.start, range.end);
            let high = inputs[input].high.clamp(range.start, range.end);
            let cut = InputPoint { input, value: low.midpoint(high).min(high.next_down()) };
            let share = (high - low) / range.width();
            (low < high && divides_box(&cut)).then_some((share, cut))
        });
        halvings.max_by(|(a, _), (b, _)| a.total_cmp(b)).map(|(_, cut)| cut)
    }
}

/// Tries to prove a claim throughout the box `whole`, and returns the distinct reasons for it.
///
/// `find_reason` says why the claim holds throughout a box, if bounds show that it does. `breakpoints_of`
/// says what a reason depends on, and so where to cut a box that the reason does not yet cover.
pub(crate) fn prove<T: Ord>(
    brain: &Brain,
    whole: &[Bounds],
    find_reason: impl Fn(&[Bounds]) -> Option<T>,
    breakpoints_of: impl Fn(&T) -> Breakpoints,
) -> Option<Vec<T>> {
    let mut unproved = vec![whole.to_vec()];
    let mut reasons = Vec::new();
    for _ in 0..MAX_BOXES {
        let Some(inputs) = unproved.pop() else {
            reasons.sort();
            reasons.dedup();
            return Some(reasons);
        };
        if let Some(reason) = find_reason(&inputs) {
            reasons.push(reason);
            continue;
        }

        // One point with no reason ends the proof, and for most claims the first centre is such a point.
        let reason_at_centre = find_reason(&centre_of(brain, &inputs))?;
        let cut = breakpoints_of(&reason_at_centre).find_cut(brain, &inputs)?;
        let mut upper = inputs.clone();
        let mut lower = inputs;
        lower[cut.input].high = cut.value;
        upper[cut.input].low = cut.value.next_up();
        unproved.extend([lower, upper]);
    }
    None
}

/// A point in a box: the middle of the part that is within each input's declared range, where there is such a
/// part.
fn centre_of(brain: &Brain, inputs: &[Bounds]) -> Vec<Bounds> {
    let centre = |(bounds, input): (&Bounds, &Input)| {
        let range = input.range.typical;
        let low = bounds.low.clamp(range.min(), range.max());
        let high = bounds.high.clamp(range.min(), range.max());
        Bounds::exactly(low.midpoint(high).clamp(bounds.low, bounds.high))
    };
    inputs.iter().zip(brain.inputs()).map(centre).collect()
}
