//! The scores that combine a list of other scores, such as `Sum` and `Product`.
//!
//! To add one, add a variant to [`Combiner`]. The compiler then asks for an arm in
//! [`Combiner::define`], and a test asks for a row in `docs/decisions.md`.

use strum::EnumIter;

use crate::{
    curve::root,
    file::{Description, Field},
};

/// A way to make one score of several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter)]
pub(crate) enum Combiner {
    Sum,
    Product,
    Compensated,
    Mean,
    GeometricMean,
    Min,
    Max,
    /// A sum whose parts are each the product of a chance and a worth.
    Expected,
}

/// All that there is to say about a combiner, apart from its step.
pub(crate) struct CombinerDefinition {
    pub description: Description,
    /// What an explanation writes above its parts, such as "the sum of these".
    pub heading: &'static str,
    /// The total before any part is accumulated.
    pub(super) start: f32,
    /// Whether accumulating a part into `start` gives exactly that part, so that a column can skip the step.
    pub(super) starts_with_first_part: bool,
    /// How far rounding can take one step from being monotonic, as a fraction of its result.
    pub(super) rounding_error: f32,
}

impl Combiner {
    /// Gives `visitor` this combiner's definition, and its step: `(total, score, count)` to the new total.
    ///
    /// Every evaluator uses this step. It must pass a NaN on. It must also be monotonic in the total
    /// and in the score, since bounds are found by trying only the ends of each.
    #[inline(always)]
    fn define<V: Visitor>(self, visitor: V) -> V::Output {
        match self {
            Self::Sum => visitor.visit(
                CombinerDefinition {
                    description: list_of_scores("Sum", "sum", "each part adds to it"),
                    heading: "the sum of these",
                    start: 0.0,
                    // 0 + -0 is not -0.
                    starts_with_first_part: false,
                    rounding_error: 0.0,
                },
                |total, score, _| total + score,
            ),
            Self::Product => visitor.visit(
                CombinerDefinition {
                    description: list_of_scores("Product", "product", "any part can veto it"),
                    heading: "the product of these",
                    start: 1.0,
                    starts_with_first_part: true,
                    rounding_error: 0.0,
                },
                |total, score, _| total * score,
            ),
            Self::Compensated => visitor.visit(
                CombinerDefinition {
                    description: list_of_scores(
                        "Compensated",
                        "compensated",
                        "a product that shrinks less with many parts",
                    ),
                    heading: "the compensated product of these",
                    start: 1.0,
                    starts_with_first_part: false,
                    rounding_error: 1e-6,
                },
                |total, score, count| {
                    let score = score.clamp(0.0, 1.0);
                    total * (score + (1.0 - score) * (1.0 - 1.0 / count) * score)
                },
            ),
            Self::Mean => visitor.visit(
                CombinerDefinition {
                    description: list_of_scores("Mean", "mean", "the average of its parts"),
                    heading: "the mean of these",
                    start: 0.0,
                    starts_with_first_part: false,
                    rounding_error: 0.0,
                },
                |total, score, count| total + score / count,
            ),
            Self::GeometricMean => visitor.visit(
                CombinerDefinition {
                    description: list_of_scores(
                        "GeometricMean",
                        "geometric mean",
                        "an average that any part can veto",
                    ),
                    heading: "the geometric mean of these",
                    start: 1.0,
                    starts_with_first_part: false,
                    rounding_error: 2e-5,
                },
                // Taking each part's root keeps a long product from underflowing.
                |total, score, count| total * root(if score < 0.0 { 0.0 } else { score }, count),
            ),
            Self::Min => visitor.visit(
                CombinerDefinition {
                    description: list_of_scores("Min", "least", "its weakest part decides"),
                    heading: "the least of these",
                    start: f32::INFINITY,
                    starts_with_first_part: true,
                    rounding_error: 0.0,
                },
                // `f32::min` would hide a NaN.
                |total, score, _| if score < total || score.is_nan() { score } else { total },
            ),
            Self::Max => visitor.visit(
                CombinerDefinition {
                    description: list_of_scores("Max", "greatest", "its strongest part decides"),
                    heading: "the greatest of these",
                    start: f32::NEG_INFINITY,
                    starts_with_first_part: true,
                    rounding_error: 0.0,
                },
                // `f32::max` would hide a NaN.
                |total, score, _| if score > total || score.is_nan() { score } else { total },
            ),
            Self::Expected => visitor.visit(
                CombinerDefinition {
                    description: Description::new("Expected", "expected", "the sum of each chance × worth")
                        .with_arguments(&[Field::Other("outcomes")])
                        .with_example("([(chance: …, worth: …)])"),
                    heading: "the sum of each chance × worth",
                    start: 0.0,
                    starts_with_first_part: false,
                    rounding_error: 0.0,
                },
                |total, score, _| total + score,
            ),
        }
    }

    #[inline(always)]
    pub fn definition(self) -> CombinerDefinition {
        self.define(GetDefinition)
    }

    /// Whether its list holds `(chance: …, worth: …)` records in place of scores.
    pub fn takes_outcomes(self) -> bool {
        self == Self::Expected
    }

    /// Whether it never falls when a part rises. For `Product` that takes parts that are not negative.
    ///
    /// Leaving a combiner out is safe. It only makes a [`Ceiling`](super::Ceiling) higher.
    pub(super) fn rises_with_positive_parts(self) -> bool {
        use Combiner::*;

        matches!(self, Sum | Product | Compensated | Mean | GeometricMean | Min | Max | Expected)
    }

    /// Accumulates one of `count` parts into the totals, for each bot of a column.
    #[inline(always)]
    pub(super) fn accumulate(self, totals: &mut [f32], scores: &[f32], count: f32) {
        self.define(Accumulate { totals, scores, count });
    }

    /// [`accumulate`](Self::accumulate) for a single bot.
    #[inline(always)]
    pub(super) fn step(self, total: f32, score: f32, count: f32) -> f32 {
        let mut totals = [total];
        self.accumulate(&mut totals, &[score], count);
        totals[0]
    }

    /// Combines one bot's scores.
    pub fn fold(self, scores: impl ExactSizeIterator<Item = f32>) -> f32 {
        let count = scores.len() as f32;
        scores.fold(self.definition().start, |total, score| self.step(total, score, count))
    }
}

/// Describes a score that is written as `Name([…, …])`.
#[inline(always)]
const fn list_of_scores(name: &'static str, label: &'static str, help: &'static str) -> Description {
    Description::new(name, label, help).with_arguments(&[Field::Other("scores")]).with_example("([…, …])")
}

/// Something to do with a combiner's definition and step.
///
/// The step is generic, and not a function pointer, so that each combiner gets its own copy of a
/// loop with the step inlined. That is what lets the loop vectorise.
trait Visitor {
    type Output;

    fn visit(self, definition: CombinerDefinition, step: impl Fn(f32, f32, f32) -> f32) -> Self::Output;
}

struct GetDefinition;

impl Visitor for GetDefinition {
    type Output = CombinerDefinition;

    #[inline(always)]
    fn visit(self, definition: CombinerDefinition, _: impl Fn(f32, f32, f32) -> f32) -> CombinerDefinition {
        definition
    }
}

struct Accumulate<'a> {
    totals: &'a mut [f32],
    scores: &'a [f32],
    count: f32,
}

impl Visitor for Accumulate<'_> {
    type Output = ();

    #[inline(always)]
    fn visit(self, _: CombinerDefinition, step: impl Fn(f32, f32, f32) -> f32) {
        for (total, score) in self.totals.iter_mut().zip(self.scores) {
            *total = step(*total, *score, self.count);
        }
    }
}

#[cfg(test)]
mod tests {
    use strum::IntoEnumIterator;

    use super::*;

    #[test]
    fn every_combiner_passes_a_nan_on() {
        for combiner in Combiner::iter() {
            for scores in [[f32::NAN, 0.5], [0.5, f32::NAN]] {
                assert!(combiner.fold(scores.into_iter()).is_nan(), "{combiner:?} of {scores:?}");
            }
        }
    }

    #[test]
    fn a_combiner_that_starts_with_its_first_part_leaves_that_part_unchanged() {
        for combiner in Combiner::iter().filter(|combiner| combiner.definition().starts_with_first_part) {
            for score in [-2.0, -0.0, 0.0, 0.3, 7.0, f32::INFINITY] {
                let total = combiner.step(combiner.definition().start, score, 3.0);
                assert_eq!(total.to_bits(), score.to_bits(), "{combiner:?} of {score}");
            }
        }
    }
}
