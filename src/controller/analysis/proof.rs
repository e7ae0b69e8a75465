//! Proving something of all inputs, by cutting them into boxes until bounds settle each.

use crate::{
    brain::{Brain, Node},
    score::{Bounds, Condition, Range, Score},
};

/// A proof that needs more boxes than this is given up.
const MAX_BOXES: usize = 4000;

/// The places where some scores and conditions can change their minds.
#[derive(Default)]
pub(crate) struct Breakpoints {
    pub limits: Vec<(usize, f32)>,
    pub ranges: Vec<(usize, Range)>,
}

impl Breakpoints {
    pub fn add<'a>(&mut self, score: Option<&Score>, conditions: impl IntoIterator<Item = &'a Condition>) {
        self.limits.extend(conditions.into_iter().flat_map(Condition::limits));
        self.ranges
            .extend(score.iter().flat_map(|score| score.curves()).map(|term| (term.input, term.range)));
    }

    pub fn add_node(&mut self, node: &Node) {
        self.add(Some(&node.score), node.conditions());
    }

    /// A node, and all those in its scope and below.
    pub fn add_branch(&mut self, brain: &Brain, node: &Node) {
        self.add_node(node);
        for inner in brain.child_scope(node).into_iter().flat_map(|scope| brain.nodes_in(scope)) {
            self.add_branch(brain, inner);
        }
    }

    /// An input, and the last value of its lower part: at a condition's limit, or else halfway along a curve.
    fn cut(&self, inputs: &[Bounds]) -> Option<(usize, f32)> {
        let divides = |(input, at): &(usize, f32)| inputs[*input].low <= *at && *at < inputs[*input].high;
        let mut limits =
            self.limits.iter().flat_map(|&(input, limit)| [(input, limit), (input, limit.next_down())]);
        limits.find(divides).or_else(|| {
            let halves = self.ranges.iter().filter_map(|&(input, range)| {
                let [low, high] =
                    [inputs[input].low, inputs[input].high].map(|end| end.clamp(range.low, range.high));
                let cut = (input, low.midpoint(high).min(high.next_down()));
                (low < high && divides(&cut)).then_some(((high - low) / (range.high - range.low), cut))
            });
            halves.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, cut)| cut)
        })
    }
}

/// The reasons that `reason` gave, each once, if between them they cover all of `whole`.
/// `seams` says what a reason depends on, and so where to cut a box that it does not yet cover.
pub(crate) fn prove<T: Ord>(
    brain: &Brain,
    whole: &[Bounds],
    reason: impl Fn(&[Bounds]) -> Option<T>,
    breakpoints: impl Fn(&T) -> Breakpoints,
) -> Option<Vec<T>> {
    let mut open = vec![whole.to_vec()];
    let mut reasons = Vec::new();
    for _ in 0..MAX_BOXES {
        let Some(mut inputs) = open.pop() else {
            reasons.sort();
            reasons.dedup();
            return Some(reasons);
        };
        if let Some(found) = reason(&inputs) {
            reasons.push(found);
            continue;
        }
        // One point with no reason ends the matter, and for most claims the very first is one.
        let inside = |(bounds, input): (&Bounds, &crate::score::Input)| {
            let [low, high] =
                [bounds.low, bounds.high].map(|end| end.clamp(input.range.low, input.range.high));
            Bounds::exactly(low.midpoint(high).clamp(bounds.low, bounds.high))
        };
        let point: Vec<Bounds> = inputs.iter().zip(brain.inputs()).map(inside).collect();
        let (input, at) = breakpoints(&reason(&point)?).cut(&inputs)?;
        let mut upper = inputs.clone();
        inputs[input].high = at;
        upper[input].low = at.next_up();
        open.extend([inputs, upper]);
    }
    None
}
