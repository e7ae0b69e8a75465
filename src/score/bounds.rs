//! What a score or a condition can come to while each input stays between two values.
//!
//! The ends go through the same `f32` steps as a real score. Rounding never reverses an order, so no
//! real score falls outside them.

use super::{Combiner, Condition, Score};

/// From `low` to `high`, both included.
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

    /// Anything, if there are no values or one is NaN.
    pub fn around(values: impl IntoIterator<Item = f32>) -> Self {
        let each = values
            .into_iter()
            .map(|value| if value.is_nan() { Self::ANYTHING } else { Self::exactly(value) });
        each.reduce(|a, b| Self { low: a.low.min(b.low), high: a.high.max(b.high) }).unwrap_or(Self::ANYTHING)
    }

    pub fn plus(self, number: f32) -> Self {
        Self { low: self.low + number, high: self.high + number }
    }

    fn is_finite(self) -> bool {
        self.low.is_finite() && self.high.is_finite()
    }
}

impl Score {
    /// Anything, if it could overflow, since that can end in a NaN.
    pub fn bounds(&self, inputs: &[Bounds]) -> Bounds {
        let bounds = match self {
            Self::Constant(constant, _) => Bounds::exactly(*constant),
            Self::Curve(term) => {
                let Bounds { low, high } = inputs[term.input];
                let (low, high) =
                    term.source.curve.extremes(term.range.normalise(low), term.range.normalise(high));
                Bounds::around([low * term.weight, high * term.weight])
            }
            Self::Combined(combiner, parts) => {
                let mut total = Bounds::exactly(combiner.start());
                for part in parts.iter().map(|part| part.bounds(inputs)) {
                    total = combined(*combiner, total, part, parts.len() as f32);
                    if !(part.is_finite() && total.is_finite()) {
                        return Bounds::ANYTHING;
                    }
                }
                total
            }
        };
        if bounds.is_finite() { bounds } else { Bounds::ANYTHING }
    }

    /// Whether the two come to the same for any inputs, because they are written alike.
    pub fn is_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Constant(a, _), Self::Constant(b, _)) => a == b,
            (Self::Curve(a), Self::Curve(b)) => {
                (a.input, a.range, a.weight, &a.source.curve) == (b.input, b.range, b.weight, &b.source.curve)
            }
            (Self::Combined(first, a), Self::Combined(second, b)) => {
                first == second && a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_same_as(b))
            }
            _ => false,
        }
    }
}

fn combined(combiner: Combiner, total: Bounds, part: Bounds, count: f32) -> Bounds {
    let corners = [total.low, total.high]
        .map(|total| [part.low, part.high].map(|part| combiner.step(total, part, count)));
    let bounds = Bounds::around(corners.into_iter().flatten());
    // This one rises steadily only before it is rounded.
    let noise = if combiner == Combiner::Compensated && part.low < part.high { 1e-6 } else { 0.0 };
    Bounds { low: bounds.low * (1.0 - noise), high: bounds.high * (1.0 + noise) }
}

impl Condition {
    /// Its answer, if that is the same throughout.
    pub fn constant_answer(&self, inputs: &[Bounds]) -> Option<bool> {
        let agreed = |at_low: bool, at_high: bool| (at_low == at_high).then_some(at_low);
        let unless_one_is = |decisive: bool, parts: &[Condition]| {
            let mut answer = Some(!decisive);
            for part in parts {
                match part.constant_answer(inputs) {
                    Some(settled) if settled == decisive => return Some(decisive),
                    Some(_) => {}
                    None => answer = None,
                }
            }
            answer
        };
        match self {
            Self::Above(input, limit) => agreed(inputs[*input].low > *limit, inputs[*input].high > *limit),
            Self::Below(input, limit) => agreed(inputs[*input].low < *limit, inputs[*input].high < *limit),
            Self::All(parts) => unless_one_is(false, parts),
            Self::Any(parts) => unless_one_is(true, parts),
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
