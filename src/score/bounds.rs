//! What a score or a condition can come to while each input stays between two values.
//!
//! The ends go through the same `f32` operations as a real score. Rounding never reverses an order,
//! so no real score falls outside them.

use super::{
    Combiner, Comparison, Condition, CurveArgument, CurveTerm, Operand, Relation, Score, VariableRange,
};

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

    fn minus(self, other: Self) -> Self {
        Self::around([self.low - other.high, self.high - other.low])
    }
}

impl Operand {
    fn bounds(self, inputs: &[Bounds]) -> Bounds {
        match self {
            Self::Number(number) => Bounds::exactly(number),
            Self::Input(input) => inputs[input],
        }
    }
}

impl VariableRange {
    /// Bounds on its end less its start, if that is sure to be finite and not 0.
    fn safe_width(self, inputs: &[Bounds]) -> Option<Bounds> {
        let width = self.end.bounds(inputs).minus(self.start.bounds(inputs));
        (width.is_finite() && (width.low > 0.0 || width.high < 0.0)).then_some(width)
    }

    /// Bounds on where a curve is read, for the bots for which that is not NaN.
    fn normalised_bounds(self, argument: Bounds, inputs: &[Bounds]) -> Bounds {
        let Some(width) = self.safe_width(inputs) else { return Bounds { low: 0.0, high: 1.0 } };
        let offset = argument.minus(self.start.bounds(inputs));
        let corners = [
            offset.low / width.low,
            offset.low / width.high,
            offset.high / width.low,
            offset.high / width.high,
        ];
        Bounds::around(corners.map(|x| x.clamp(0.0, 1.0)))
    }
}

impl CurveTerm {
    fn bounds(&self, inputs: &[Bounds]) -> Bounds {
        let argument = match &self.argument {
            CurveArgument::Input(input) => inputs[*input],
            CurveArgument::Score(score) => match score.bounds(inputs) {
                Bounds::ANYTHING => return Bounds::ANYTHING,
                finite => finite,
            },
        };
        let x = self.range.normalised_bounds(argument, inputs);
        let (least, greatest) = self.source.curve.extremes(x.low, x.high);
        Bounds::around([least * self.weight, greatest * self.weight])
    }

    fn is_same_as(&self, other: &Self) -> bool {
        let has_same_argument = match (self.inner_score(), other.inner_score()) {
            (Some(own), Some(other)) => own.is_same_as(other),
            _ => self.input() == other.input(),
        };
        has_same_argument
            && self.range == other.range
            && self.weight == other.weight
            && self.source.curve == other.source.curve
    }
}

impl Score {
    /// Bounds on the score. They are unlimited if it could overflow, since that can end in a NaN.
    pub fn bounds(&self, inputs: &[Bounds]) -> Bounds {
        let bounds = match self {
            Self::Constant(constant, _) => Bounds::exactly(*constant),
            Self::Curve(term) => term.bounds(inputs),
            Self::Combined(combiner, parts) => combined_bounds(*combiner, parts, inputs),
        };
        if bounds.is_finite() { bounds } else { Bounds::ANYTHING }
    }

    /// Whether the ends of one of its ranges may be equal or infinite, which would make it NaN.
    pub fn may_lose_range(&self, inputs: &[Bounds]) -> bool {
        match self {
            Self::Constant(..) => false,
            Self::Curve(term) => {
                term.range.safe_width(inputs).is_none()
                    || term.inner_score().is_some_and(|score| score.may_lose_range(inputs))
            }
            Self::Combined(_, parts) => parts.iter().any(|part| part.may_lose_range(inputs)),
        }
    }

    /// Whether the two are written alike, and so are equal for any inputs.
    pub fn is_same_as(&self, other: &Self) -> bool {
        match self {
            Self::Constant(constant, _) => matches!(other, Self::Constant(other, _) if constant == other),
            Self::Curve(term) => matches!(other, Self::Curve(other) if term.is_same_as(other)),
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
        self.answer_given(inputs, &[]).or_else(|| self.answer_in_every_order(inputs))
    }

    /// Bounds cannot tell which of two overlapping inputs is the greater, so this tries each order of each pair.
    fn answer_in_every_order(&self, inputs: &[Bounds]) -> Option<bool> {
        let comparisons = self.comparisons().into_iter();
        let open = comparisons.filter(|comparison| comparison.constant_answer(inputs).is_none());
        let mut pairs: Vec<[usize; 2]> = open.filter_map(Comparison::pair).collect();
        pairs.sort_unstable();
        pairs.dedup();
        if pairs.is_empty() || pairs.len() > MAX_ORDERED_PAIRS {
            return None;
        }

        let mut answers = (0..3u32.pow(pairs.len() as u32)).map(|combination| {
            let order = |(place, pair): (u32, &[usize; 2])| {
                let digit = combination / 3u32.pow(place) % 3;
                AssumedOrder { pair: *pair, sign: digit as f32 - 1.0 }
            };
            self.answer_given(inputs, &(0..).zip(&pairs).map(order).collect::<Vec<_>>())
        });
        let first = answers.next()??;
        answers.all(|answer| answer == Some(first)).then_some(first)
    }

    fn answer_given(&self, inputs: &[Bounds], orders: &[AssumedOrder]) -> Option<bool> {
        match self {
            Self::Compare(comparison) => comparison.constant_answer(inputs).or_else(|| {
                let order = orders.iter().find(|order| Some(order.pair) == comparison.pair())?;
                let difference = if comparison.input == order.pair[0] { order.sign } else { -order.sign };
                Some(comparison.relation.holds(difference, 0.0))
            }),
            Self::All(parts) => {
                answer_of_list(parts.iter().map(|part| part.answer_given(inputs, orders)), false)
            }
            Self::Any(parts) => {
                answer_of_list(parts.iter().map(|part| part.answer_given(inputs, orders)), true)
            }
            Self::Not(inner) => inner.answer_given(inputs, orders).map(|answer| !answer),
        }
    }
}

/// Each pair of inputs that a condition compares triples the cases to try.
const MAX_ORDERED_PAIRS: usize = 4;

struct AssumedOrder {
    pair: [usize; 2],
    /// The sign of the first input less the second.
    sign: f32,
}

impl Comparison {
    /// The two inputs that it compares, the lower index first.
    fn pair(self) -> Option<[usize; 2]> {
        self.limit.input().map(|other| [self.input.min(other), self.input.max(other)])
    }

    fn constant_answer(self, inputs: &[Bounds]) -> Option<bool> {
        let value = inputs[self.input];
        let limit = self.limit.bounds(inputs);
        let at_least_difference = self.relation.holds(value.low, limit.high);
        let at_greatest_difference = self.relation.holds(value.high, limit.low);
        // Equality is not monotonic: it can fail at both extremes and hold between them.
        let may_hold_between = self.relation == Relation::Equals
            && !at_least_difference
            && value.low <= limit.high
            && limit.low <= value.high;
        (at_least_difference == at_greatest_difference && !may_hold_between).then_some(at_least_difference)
    }
}

/// `decisive` is the answer with which one part decides the whole list: no for `All`, and yes for `Any`.
fn answer_of_list(parts: impl Iterator<Item = Option<bool>>, decisive: bool) -> Option<bool> {
    let mut answer = Some(!decisive);
    for part in parts {
        match part {
            Some(constant) if constant == decisive => return Some(decisive),
            Some(_) => {}
            None => answer = None,
        }
    }
    answer
}
