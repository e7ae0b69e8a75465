//! The shapes that are a formula and not keys.

use super::{
    ShapeKind,
    math::{exp, ln, pow, sine_of_turns},
    syntax::{AT, CENTRE, CYCLES, EXPONENT, LOGIT_STEEPNESS, MIDPOINT, ORIGIN, PHASE, STEEPNESS, WIDTH},
};
use crate::file::NumberField;

/// An upper bound on how far rounding takes `exp` and `pow` from being monotonic.
const ROUNDING_ERROR: f32 = 1e-5;

/// A function from 0..=1 to 0..=1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Formula {
    Linear,
    Power { exponent: f32, origin: f32 },
    Logit { steepness: f32 },
    Sine { cycles: f32, phase: f32 },
    Logistic { midpoint: f32, steepness: f32 },
    Bell { centre: f32, width: f32 },
    Step { at: f32 },
}

impl Formula {
    pub fn kind(self) -> ShapeKind {
        match self {
            Self::Linear => ShapeKind::Linear,
            Self::Power { .. } => ShapeKind::Power,
            Self::Logit { .. } => ShapeKind::Logit,
            Self::Sine { .. } => ShapeKind::Sine,
            Self::Logistic { .. } => ShapeKind::Logistic,
            Self::Bell { .. } => ShapeKind::Bell,
            Self::Step { .. } => ShapeKind::Step,
        }
    }

    /// The formula's own numbers, each with the field that it is written in.
    pub fn parameters_mut(&mut self) -> Vec<(NumberField, &mut f32)> {
        match self {
            Self::Linear => vec![],
            Self::Power { exponent, origin } => vec![(EXPONENT, exponent), (ORIGIN, origin)],
            Self::Logit { steepness } => vec![(LOGIT_STEEPNESS, steepness)],
            Self::Sine { cycles, phase } => vec![(CYCLES, cycles), (PHASE, phase)],
            Self::Logistic { midpoint, steepness } => vec![(MIDPOINT, midpoint), (STEEPNESS, steepness)],
            Self::Bell { centre, width } => vec![(CENTRE, centre), (WIDTH, width)],
            Self::Step { at } => vec![(AT, at)],
        }
    }

    /// The x at which the formula turns or jumps, if it does.
    pub(super) fn breakpoint(self) -> Option<f32> {
        match self {
            Self::Linear | Self::Logit { .. } | Self::Sine { .. } => None,
            Self::Power { origin, .. } => (origin != 0.0).then_some(origin),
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
            Self::Power { origin, .. } => ln(distance_from(origin, clamped)),
            Self::Logit { .. } => ln(clamped / (1.0 - clamped)),
            Self::Sine { cycles, phase } => sine_of_turns(cycles * clamped + phase),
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
            Self::Power { exponent, origin } => {
                pow(distance_from(origin, x.clamp(0.0, 1.0)), partial, exponent)
            }
            Self::Logit { .. } if x <= 0.0 => 0.0,
            Self::Logit { .. } if x >= 1.0 => 1.0,
            Self::Logit { steepness } => (0.5 + partial / steepness).clamp(0.0, 1.0),
            Self::Sine { .. } => (1.0 + partial) / 2.0,
            Self::Logistic { .. } => 1.0 / (1.0 + partial),
            Self::Bell { .. } => exp(partial),
        };
        if x.is_nan() { f32::NAN } else { from + (to - from) * fraction }
    }

    /// A lower and an upper bound on the height, for x from `low` to `high`.
    pub(super) fn extremes(self, low: f32, high: f32, from: f32, to: f32) -> (f32, f32) {
        let fraction_at = |x: f32| self.value_at(x, 0.0, 1.0);
        let at_low = fraction_at(low);
        let at_high = fraction_at(high);
        // These are the fractions at which the formula turns between the two ends.
        let turns = match self {
            Self::Linear | Self::Step { .. } | Self::Logistic { .. } | Self::Logit { .. } => [None, None],
            Self::Power { origin: x, .. } | Self::Bell { centre: x, .. } => {
                [Some(fraction_at(x.clamp(low, high))), None]
            }
            Self::Sine { cycles, phase } => {
                let angles = [low, high].map(|x| cycles * x.clamp(0.0, 1.0) + phase);
                [passes_angle(angles, 0.25).then_some(1.0), passes_angle(angles, 0.75).then_some(0.0)]
            }
        };
        let error = match self {
            Self::Linear | Self::Step { .. } => 0.0,
            Self::Power { .. } | Self::Logistic { .. } | Self::Bell { .. } | Self::Sine { .. } => {
                ROUNDING_ERROR
            }
            Self::Logit { steepness } => (ROUNDING_ERROR / steepness).clamp(ROUNDING_ERROR, 1.0),
        };
        let fractions = || turns.into_iter().flatten().chain([at_high]);
        let least = (fractions().fold(at_low, f32::min) - error).max(0.0);
        let greatest = fractions().fold(at_low, f32::max) + error;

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
            // With the usual origin known, the compiler leaves out a division.
            Self::Power { exponent, origin: 0.0 } => {
                Self::Power { exponent, origin: 0.0 }.map_in_two_passes(xs, ys, from, to)
            }
            Self::Power { exponent, origin } => {
                Self::Power { exponent, origin }.map_in_two_passes(xs, ys, from, to)
            }
            Self::Logit { steepness } => Self::Logit { steepness }.map_in_two_passes(xs, ys, from, to),
            Self::Sine { cycles, phase } => Self::Sine { cycles, phase }.map_in_one_pass(xs, ys, from, to),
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

/// How far `x` is from `origin`, as a share of the distance to the farther end of 0..=1.
#[inline(always)]
fn distance_from(origin: f32, x: f32) -> f32 {
    (x - origin).abs() / origin.max(1.0 - origin)
}

/// Whether some whole number of turns plus `wanted` lies between two angles.
fn passes_angle(angles: [f32; 2], wanted: f64) -> bool {
    let [first, second] = angles.map(|angle| f64::from(angle) - wanted);
    first.min(second).ceil() <= first.max(second)
}
