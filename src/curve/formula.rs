//! The shapes that are a formula and not keys.

use super::{
    ShapeKind,
    math::{exp, ln, pow},
    syntax::{AT, CENTRE, EXPONENT, MIDPOINT, STEEPNESS, WIDTH},
};
use crate::file::NumberField;

/// An upper bound on how far rounding takes `exp` and `pow` from being monotonic.
const ROUNDING_ERROR: f32 = 1e-5;

/// A function from 0..=1 to 0..=1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Formula {
    Linear,
    Power { exponent: f32 },
    Logistic { midpoint: f32, steepness: f32 },
    Bell { centre: f32, width: f32 },
    Step { at: f32 },
}

impl Formula {
    pub fn kind(self) -> ShapeKind {
        match self {
            Self::Linear => ShapeKind::Linear,
            Self::Power { .. } => ShapeKind::Power,
            Self::Logistic { .. } => ShapeKind::Logistic,
            Self::Bell { .. } => ShapeKind::Bell,
            Self::Step { .. } => ShapeKind::Step,
        }
    }

    /// The formula's own numbers, each with the field that it is written in.
    pub fn parameters_mut(&mut self) -> Vec<(NumberField, &mut f32)> {
        match self {
            Self::Linear => vec![],
            Self::Power { exponent } => vec![(EXPONENT, exponent)],
            Self::Logistic { midpoint, steepness } => vec![(MIDPOINT, midpoint), (STEEPNESS, steepness)],
            Self::Bell { centre, width } => vec![(CENTRE, centre), (WIDTH, width)],
            Self::Step { at } => vec![(AT, at)],
        }
    }

    /// The x at which the formula turns or jumps, if it does.
    pub(super) fn breakpoint(self) -> Option<f32> {
        match self {
            Self::Linear | Self::Power { .. } => None,
            Self::Logistic { midpoint: x, .. } | Self::Bell { centre: x, .. } | Self::Step { at: x } => {
                Some(x)
            }
        }
    }

    #[inline(always)]
    pub(super) fn value_at(self, x: f32, from: f32, to: f32) -> f32 {
        self.second_stage(x, self.first_stage(x), from, to)
    }

    /// The work is split in two stages so that a column can run each in a loop of its own. Every
    /// operation waits for the one before, and a processor overlaps short chains better than long ones.
    #[inline(always)]
    fn first_stage(self, x: f32) -> f32 {
        let clamped = x.clamp(0.0, 1.0);
        match self {
            Self::Linear => clamped,
            Self::Power { .. } => ln(clamped),
            Self::Logistic { midpoint, steepness } => exp(-steepness * (clamped - midpoint)),
            Self::Bell { centre, width } => {
                let deviations = (clamped - centre) / width;
                -0.5 * deviations * deviations
            }
            Self::Step { at } => f32::from(clamped >= at),
        }
    }

    /// `partial` is the result of the first stage.
    #[inline(always)]
    fn second_stage(self, x: f32, partial: f32, from: f32, to: f32) -> f32 {
        let fraction = match self {
            Self::Linear | Self::Step { .. } => partial,
            Self::Power { exponent } => pow(x.clamp(0.0, 1.0), partial, exponent),
            Self::Logistic { .. } => 1.0 / (1.0 + partial),
            Self::Bell { .. } => exp(partial),
        };
        if x.is_nan() { f32::NAN } else { from + (to - from) * fraction }
    }

    /// A lower and an upper bound on the height, for x from `low` to `high`.
    pub(super) fn extremes(self, low: f32, high: f32, from: f32, to: f32) -> (f32, f32) {
        let (peak, error) = match self {
            Self::Linear | Self::Step { .. } => (low, 0.0),
            Self::Power { .. } | Self::Logistic { .. } => (low, ROUNDING_ERROR),
            Self::Bell { centre, .. } => (centre.clamp(low, high), ROUNDING_ERROR),
        };
        let [at_low, at_peak, at_high] = [low, peak, high].map(|x| self.value_at(x, 0.0, 1.0));
        let least = (at_low.min(at_peak).min(at_high) - error).max(0.0);
        let greatest = at_low.max(at_peak).max(at_high) + error;

        // `from` may be above `to`, which swaps the two.
        let [first, second] = [least, greatest].map(|fraction| from + (to - from) * fraction);
        (first.min(second), first.max(second))
    }

    /// Writes the height at each of `xs` to `ys`.
    #[inline(always)]
    pub(super) fn map_column(self, xs: &[f32], ys: &mut [f32], from: f32, to: f32) {
        // Each arm inlines its own loops with the formula known, which is what lets them vectorise.
        match self {
            Self::Linear => Self::Linear.map_in_one_pass(xs, ys, from, to),
            Self::Step { at } => Self::Step { at }.map_in_one_pass(xs, ys, from, to),
            Self::Power { exponent } => Self::Power { exponent }.map_in_two_passes(xs, ys, from, to),
            Self::Logistic { midpoint, steepness } => {
                Self::Logistic { midpoint, steepness }.map_in_two_passes(xs, ys, from, to)
            }
            Self::Bell { centre, width } => Self::Bell { centre, width }.map_in_two_passes(xs, ys, from, to),
        }
    }

    #[inline(always)]
    fn map_in_one_pass(self, xs: &[f32], ys: &mut [f32], from: f32, to: f32) {
        for (y, x) in ys.iter_mut().zip(xs) {
            *y = self.value_at(*x, from, to);
        }
    }

    #[inline(always)]
    fn map_in_two_passes(self, xs: &[f32], ys: &mut [f32], from: f32, to: f32) {
        for (y, x) in ys.iter_mut().zip(xs) {
            *y = self.first_stage(*x);
        }
        for (y, x) in ys.iter_mut().zip(xs) {
            *y = self.second_stage(*x, *y, from, to);
        }
    }
}
