//! The shapes that are a formula and not keys.

use super::math::{exp, ln, pow};

/// More than `exp` and `pow` can stray from rising steadily.
const NOISE: f32 = 1e-5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Formula {
    Linear,
    Power { exponent: f32 },
    Logistic { midpoint: f32, steepness: f32 },
    Bell { centre: f32, width: f32 },
    Step { at: f32 },
}

impl Formula {
    /// The name that files give it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Linear => "Linear",
            Self::Power { .. } => "Power",
            Self::Logistic { .. } => "Logistic",
            Self::Bell { .. } => "Bell",
            Self::Step { .. } => "Step",
        }
    }

    /// Its numbers, under the names that files give them.
    pub fn parameters_mut(&mut self) -> Vec<(&'static str, &mut f32)> {
        match self {
            Self::Linear => vec![],
            Self::Power { exponent } => vec![("exponent", exponent)],
            Self::Logistic { midpoint, steepness } => vec![("midpoint", midpoint), ("steepness", steepness)],
            Self::Bell { centre, width } => vec![("centre", centre), ("width", width)],
            Self::Step { at } => vec![("at", at)],
        }
    }

    #[inline(always)]
    pub(super) fn value_at(self, x: f32, from: f32, to: f32) -> f32 {
        self.second_half(x, self.first_half(x), from, to)
    }

    /// A column takes each half in a pass of its own. Each step of one waits for the last, and a processor overlaps short chains better.
    #[inline(always)]
    fn first_half(self, x: f32) -> f32 {
        let unit = x.clamp(0.0, 1.0);
        match self {
            Self::Linear => unit,
            Self::Power { .. } => ln(unit),
            Self::Logistic { midpoint, steepness } => exp(-steepness * (unit - midpoint)),
            Self::Bell { centre, width } => {
                let widths = (unit - centre) / width;
                -0.5 * widths * widths
            }
            Self::Step { at } => f32::from(unit >= at),
        }
    }

    #[inline(always)]
    fn second_half(self, x: f32, half: f32, from: f32, to: f32) -> f32 {
        let share = match self {
            Self::Linear | Self::Step { .. } => half,
            Self::Power { exponent } => pow(x.clamp(0.0, 1.0), half, exponent),
            Self::Logistic { .. } => 1.0 / (1.0 + half),
            Self::Bell { .. } => exp(half),
        };
        if x.is_nan() { f32::NAN } else { from + (to - from) * share }
    }

    pub(super) fn extremes(self, low: f32, high: f32, from: f32, to: f32) -> (f32, f32) {
        let (peak, noise) = match self {
            Self::Linear | Self::Step { .. } => (low, 0.0),
            Self::Bell { centre, .. } => (centre.clamp(low, high), NOISE),
            _ => (low, NOISE),
        };
        let [a, b, c] = [low, peak, high].map(|x| self.value_at(x, 0.0, 1.0));
        let [a, b] = [(a.min(b).min(c) - noise).max(0.0), a.max(b).max(c) + noise]
            .map(|share| from + (to - from) * share);
        (a.min(b), a.max(b))
    }

    #[inline(always)]
    pub(super) fn map_column(self, xs: &[f32], ys: &mut [f32], from: f32, to: f32) {
        // Each arm gets a loop of its own with the shape known, which is what lets it vectorise.
        #[inline(always)]
        fn map(formula: Formula, xs: &[f32], ys: &mut [f32], from: f32, to: f32) {
            let is_short = matches!(formula, Formula::Linear | Formula::Step { .. });
            for (y, x) in ys.iter_mut().zip(xs) {
                *y = if is_short { formula.value_at(*x, from, to) } else { formula.first_half(*x) };
            }
            if !is_short {
                for (y, x) in ys.iter_mut().zip(xs) {
                    *y = formula.second_half(*x, *y, from, to);
                }
            }
        }
        match self {
            Self::Linear => map(Self::Linear, xs, ys, from, to),
            Self::Power { exponent } => map(Self::Power { exponent }, xs, ys, from, to),
            Self::Logistic { midpoint, steepness } => {
                map(Self::Logistic { midpoint, steepness }, xs, ys, from, to)
            }
            Self::Bell { centre, width } => map(Self::Bell { centre, width }, xs, ys, from, to),
            Self::Step { at } => map(Self::Step { at }, xs, ys, from, to),
        }
    }
}
