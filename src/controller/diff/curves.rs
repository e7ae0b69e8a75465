//! The curves that differ between two versions of a brain.

use std::{collections::HashMap, fmt};

use crate::{
    brain::Brain,
    curve::ResponseCurve,
    score::{CurveTerm, Input, Range, Score, rounded},
    text::{t, tr},
};

/// Two curves are compared at this many even steps, and at their keys.
const STEPS: u16 = 200;
/// A smaller difference than this would be printed as none.
const LEAST_DIFFERENCE: f32 = 0.0005;

/// A curve as one node reads it: over a range of its input, and times a weight.
#[derive(Clone)]
pub(crate) struct PlacedCurve {
    curve: ResponseCurve,
    range: Range,
    weight: f32,
}

impl PlacedCurve {
    /// A curve that no brain has given a range or a weight.
    pub fn alone(curve: ResponseCurve) -> Self {
        Self { curve, range: Range::UNIT, weight: 1.0 }
    }

    fn of(term: &CurveTerm) -> Self {
        Self { curve: term.source.curve.clone(), range: term.range.typical, weight: term.weight }
    }

    /// The score for an input in its own units.
    pub fn score_at(&self, input: f32) -> f32 {
        self.weight * self.curve.value_at(self.range.normalise(input))
    }

    fn corners(&self) -> impl Iterator<Item = f32> {
        self.curve.shape().breakpoints().into_iter().map(|x| self.range.at(x.clamp(0.0, 1.0)))
    }
}

/// One curve, before and after.
pub(crate) struct CurveChange {
    /// The paths of the nodes that have it.
    pub nodes: Vec<String>,
    /// It is `None` for a curve over a score, or by itself.
    pub input: Option<Input>,
    pub before: PlacedCurve,
    pub after: PlacedCurve,
    /// The input at which the two are furthest apart.
    pub widest_at: f32,
}

impl CurveChange {
    /// Gives `None` if the two score alike.
    pub fn between(before: PlacedCurve, after: PlacedCurve) -> Option<Self> {
        let mut change = Self { nodes: Vec::new(), input: None, before, after, widest_at: 0.0 };
        let gap = |input: &f32| (change.after.score_at(*input) - change.before.score_at(*input)).abs();
        // Of equal gaps the last is taken, and a key reads better than a step.
        let tried = change.inputs(STEPS).chain(change.before.corners()).chain(change.after.corners());
        let widest_at =
            tried.max_by(|a, b| gap(a).total_cmp(&gap(b))).filter(|at| gap(at) >= LEAST_DIFFERENCE)?;
        change.widest_at = widest_at;
        Some(change)
    }

    /// The rising range of the input that holds both curves.
    pub fn span(&self) -> Range {
        let start = self.before.range.min().min(self.after.range.min());
        Range { start, end: self.before.range.max().max(self.after.range.max()) }
    }

    /// The inputs at both ends of the span, and at even steps between them.
    pub fn inputs(&self, steps: u16) -> impl Iterator<Item = f32> + use<> {
        let span = self.span();
        (0..=steps).map(move |step| span.at(f32::from(step) / f32::from(steps)))
    }

    /// The lowest and the highest score of either curve, widened to hold 0 and 1.
    pub fn heights(&self) -> Range {
        let scores =
            self.inputs(STEPS).flat_map(|input| [self.before.score_at(input), self.after.score_at(input)]);
        scores.fold(Range::UNIT, |range, score| Range {
            start: range.start.min(score),
            end: range.end.max(score),
        })
    }

    /// Which curve it is, as in "heal, on health".
    pub fn title(&self) -> String {
        match (self.nodes.join(&format!(" {} ", t("and"))), &self.input) {
            (nodes, _) if nodes.is_empty() => t("the curve").to_owned(),
            (nodes, Some(input)) => tr!("{nodes}, on {input}", nodes, input = input.name()),
            (nodes, None) => tr!("{nodes}, over a score", nodes),
        }
    }

    /// A value of the input, with its unit.
    pub fn quantity(&self, value: f32) -> String {
        self.input.as_ref().map_or_else(|| rounded(value), |input| input.quantity(value))
    }
}

impl fmt::Display for CurveChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let before = rounded(self.before.score_at(self.widest_at));
        let after = rounded(self.after.score_at(self.widest_at));
        f.write_str(&tr!(
            "It differs most at {input}, where it scores {after}, not {before}.",
            input = self.quantity(self.widest_at),
            after,
            before
        ))
    }
}

/// What makes two nodes' changes one: the curve's place in its file, and how the nodes read it.
#[derive(PartialEq, Eq, Hash)]
struct SharedCurve<'a> {
    places: [(&'a str, usize); 2],
    input: Option<usize>,
    numbers: [[u32; 3]; 2],
}

impl<'a> SharedCurve<'a> {
    fn of(old: &'a CurveTerm, new: &'a CurveTerm) -> Self {
        let place = |term: &'a CurveTerm| (term.source.place.source.path(), term.source.place.span.start);
        let numbers = |term: &CurveTerm| {
            [term.range.typical.start, term.range.typical.end, term.weight].map(f32::to_bits)
        };
        Self { places: [old, new].map(place), input: new.input(), numbers: [old, new].map(numbers) }
    }
}

/// Pairs each node's curves by their inputs, in the order in which they are written.
pub(super) fn compare(old: &Brain, new: &Brain) -> Vec<CurveChange> {
    let mut changes: Vec<CurveChange> = Vec::new();
    let mut positions: HashMap<SharedCurve, Option<usize>> = HashMap::new();
    for node in new.nodes() {
        let Some(old_node) = old.node(node.path()) else { continue };
        let mut unpaired: HashMap<Option<&str>, Vec<&CurveTerm>> = HashMap::new();
        let old_terms: Vec<&CurveTerm> = old_node.scores().flat_map(Score::curves).collect();
        for term in old_terms.into_iter().rev() {
            unpaired.entry(term.input().map(|input| old.inputs()[input].name())).or_default().push(term);
        }

        for term in node.scores().flat_map(Score::curves) {
            let input = term.input().map(|input| &new.inputs()[input]);
            let Some(old_term) = unpaired.get_mut(&input.map(Input::name)).and_then(Vec::pop) else {
                continue;
            };
            let position = *positions.entry(SharedCurve::of(old_term, term)).or_insert_with(|| {
                let change = CurveChange::between(PlacedCurve::of(old_term), PlacedCurve::of(term))?;
                changes.push(CurveChange { input: input.cloned(), ..change });
                Some(changes.len() - 1)
            });
            if let Some(nodes) = position.map(|position| &mut changes[position].nodes)
                && nodes.last().is_none_or(|last| last != node.path())
            {
                nodes.push(node.path().to_owned());
            }
        }
    }
    changes
}
