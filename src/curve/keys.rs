//! The points that a curve passes through, and the slopes at them.

use std::cmp::Ordering;

/// Keys closer than this are a jump, since the reciprocal of their gap would overflow.
pub(super) const MIN_GAP: f32 = 1e-20;
/// The largest magnitude that a number in a curve may have.
pub(super) const MAX_MAGNITUDE: f32 = 1e12;

/// How a key reaches the following one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Segment {
    /// A straight line.
    #[default]
    Linear,
    /// Holds this key's height.
    Step,
    /// A Hermite cubic, by the slopes at its two ends.
    Cubic,
}

/// A point that a curve passes through.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Key {
    /// The input, mapped to 0..1.
    pub x: f32,
    /// The curve's height there.
    pub y: f32,
    /// How the curve goes on to the following key.
    pub next: Segment,
    /// The slope at which a cubic arrives. `None` chooses one that does not overshoot.
    pub slope_in: Option<f32>,
    /// The slope at which a cubic leaves. `None` chooses one that does not overshoot.
    pub slope_out: Option<f32>,
}

impl Key {
    /// A key that is followed by a straight line.
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y, next: Segment::Linear, slope_in: None, slope_out: None }
    }

    /// The same key, with another kind of segment after it.
    #[must_use]
    pub const fn with_next(self, next: Segment) -> Self {
        Self { next, ..self }
    }

    /// Whether each of its numbers is finite, and small enough for a file to hold.
    pub(super) fn is_finite(&self) -> bool {
        let numbers = [Some(self.x), Some(self.y), self.slope_in, self.slope_out];
        numbers.into_iter().flatten().all(|number| number.abs() <= MAX_MAGNITUDE)
    }

    /// Orders keys by x. `total_cmp` would put -0 before 0, and so change which of two such keys is later.
    pub(super) fn cmp_by_x(&self, other: &Self) -> Ordering {
        self.x.partial_cmp(&other.x).unwrap_or(Ordering::Equal)
    }
}

/// The slopes into and out of each key: its own if it has them, and otherwise automatic ones.
pub(crate) fn slopes(keys: &[Key]) -> Vec<(f32, f32)> {
    let with_own = |(key, automatic): (&Key, f64)| {
        let slope_in = key.slope_in.unwrap_or(automatic as f32);
        let slope_out = key.slope_out.unwrap_or(automatic as f32);
        (slope_in, slope_out)
    };
    keys.iter().zip(automatic_slopes(keys)).map(with_own).collect()
}

/// Fritsch and Carlson's slopes, with which a cubic never overshoots its keys.
fn automatic_slopes(keys: &[Key]) -> Vec<f64> {
    let secants: Vec<f64> = keys.windows(2).map(|pair| secant(&pair[0], &pair[1])).collect();

    // The slope stays 0 at the ends, and at each peak or trough.
    let mut slopes = vec![0.0; keys.len()];
    for (index, sides) in secants.windows(2).enumerate() {
        if sides[0] * sides[1] > 0.0 {
            slopes[index + 1] = (sides[0] + sides[1]) / 2.0;
        }
    }

    for (index, secant) in secants.iter().enumerate() {
        let leaving = slopes[index];
        let arriving = slopes[index + 1];
        let steepness = (leaving * leaving + arriving * arriving).sqrt();
        let limit = 3.0 * secant.abs();
        if steepness > limit {
            let scale = limit / steepness;
            slopes[index] *= scale;
            slopes[index + 1] *= scale;
        }
    }
    slopes
}

/// The slope of the straight line between two keys, or 0 across a jump.
fn secant(left: &Key, right: &Key) -> f64 {
    let gap = right.x - left.x;
    if gap < MIN_GAP { 0.0 } else { f64::from(right.y - left.y) / f64::from(gap) }
}
