//! What a score or a condition can come to while each input stays between two values.
//!
//! The ends go through the same `f32` operations as a real score. Rounding never reverses an order,
//! so no real score falls outside them.

use super::{Combiner, Condition, Score};

/// The numbers from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub low: f32,
    pub high: f32,
}

impl Bounds {
    pub const ANYTHING: Self = Self { low: f32::NEG_INFINITY, high: f32::INFINITY };

    pub fn exactly(value: f32) -> Self {
        Self { low: value, high: value }
    }

    /// The tightest bounds around some values. They are unlimited if there are none, or if one is NaN.
    pub fn around(values: impl IntoIterator<Item = f32>) -> Self {
        let around_one = |value: f32| if value.is_nan() { Self::ANYTHING } else { Self::exactly(value) };
        let union = |a: Self, b: Self| Self { low: a.low.min(b.low), high: a.high.max(b.high) };
        values.into_iter().map(around_one).reduce(union).unwrap_or(Self::ANYTHING)
    }

    pub fn plus(self, number: f32) -> Self {
        Self { low: self.low + number, high: self.high + number }
    }

    fn is_finite(self) -> bool {
        self.low.is_finite() && self.high.is_finite()
    }

    /// The answer to a monotonic test, if it is the same for every number within the bounds.
    fn constant_answer(self, test: impl Fn(f32) -> bool) -> Option<bool> {
        let at_low = test(self.low);
        (at_low == test(self.high)).then_some(at_low)
    }
}

impl Score {
    /// Bounds on the score. They are unlimited if it could overflow, since that can end in a NaN.
    pub fn bounds(&self, inputs: &[Bounds]) -> Bounds {
        let bounds = match self {
            Self::Constant(constant, _) => Bounds::exactly(*constant),
            Self::Curve(term) => {
                let input = inputs[term.input];
                let low_x = term.range.normalise(input.low);
                let high_x = term.range.normalise(input.high);
                let (least, greatest) = term.source.curve.extremes(low_x, high_x);
                Bounds::around([least * term.weight, greatest * term.weight])
            }
            Self::Combined(combiner, parts) => combined_bounds(*combiner, parts, inputs),
        };
        if bounds.is_finite() { bounds } else { Bounds::ANYTHING }
    }

    /// Whether the two are written alike, and so are equal for any inputs.
    pub fn is_same_as(&self, other: &Self) -> bool {
        match self {
            Self::Constant(constant, _) => matches!(other, Self::Constant(other, _) if constant == other),
            Self::Curve(term) => {
                let Self::Curve(other) = other else { return false };
                term.input == other.input
                    && term.range == other.range
                    && term.weight == other.weight
                    && term.source.curve == other.source.curve
            }
            Self::Combined(combiner, parts) => {
                let Self::Combined(other_combiner, other_parts) = other else { return false };
                combiner == other_combiner
                    && parts.len() == other_parts.len()
                    && parts.iter().zip(other_parts).all(|(part, other)| part.is_same_as(other))
            }
        }
    }
}

fn combined_bounds(combiner: Combiner, parts: &[Score], inputs: &[Bounds]) -> Bounds {
    let definition = combiner.definition();
    let count = parts.len() as f32;
    let mut total = Bounds::exactly(definition.start);
    for part in parts {
        let part = part.bounds(inputs);
        let corners = Bounds::around([
            combiner.step(total.low, part.low, count),
            combiner.step(total.low, part.high, count),
            combiner.step(total.high, part.low, count),
            combiner.step(total.high, part.high, count),
        ]);
        let error = if part.low < part.high { definition.rounding_error } else { 0.0 };
        total = Bounds {
            low: corners.low * (1.0 - error.copysign(corners.low)),
            high: corners.high * (1.0 + error.copysign(corners.high)),
        };
        if !part.is_finite() || !total.is_finite() {
            return Bounds::ANYTHING;
        }
    }
    total
}

impl Condition {
    /// Whether it holds, if that is the same for all inputs within the bounds.
    pub fn constant_answer(&self, inputs: &[Bounds]) -> Option<bool> {
        match self {
            Self::Above(input, limit) => inputs[*input].constant_answer(|value| value > *limit),
            Self::Below(input, limit) => inputs[*input].constant_answer(|value| value < *limit),
            Self::All(parts) => constant_answer_of_list(parts, false, inputs),
            Self::Any(parts) => constant_answer_of_list(parts, true, inputs),
            Self::Not(inner) => inner.constant_answer(inputs).map(|answer| !answer),
        }
    }

    /// Each input that it compares, with the number that it is compared to.
    pub fn limits(&self) -> Vec<(usize, f32)> {
        match self {
            Self::Above(input, limit) | Self::Below(input, limit) => vec![(*input, *limit)],
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::limits).collect(),
            Self::Not(inner) => inner.limits(),
        }
    }
}

/// `decisive` is the answer with which one part decides the whole list: no for `All`, and yes for `Any`.
fn constant_answer_of_list(parts: &[Condition], decisive: bool, inputs: &[Bounds]) -> Option<bool> {
    let mut answer = Some(!decisive);
    for part in parts {
        match part.constant_answer(inputs) {
            Some(constant) if constant == decisive => return Some(decisive),
            Some(_) => {}
            None => answer = None,
        }
    }
    answer
}
