//! Keys, and the polynomial pieces that they compile to.

use std::cmp::Ordering;

/// Up to this many pieces, a pass over the column for each beats a search for each value.
const MAX_PIECES_IN_PASSES: usize = 16;
/// Keys closer than this are a jump: the reciprocal of the gap would overflow.
const LEAST_GAP: f32 = 1e-20;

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
    /// A key that goes on in a straight line.
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y, next: Segment::Linear, slope_in: None, slope_out: None }
    }

    /// The same key, going on in another way.
    #[must_use]
    pub const fn with_next(self, next: Segment) -> Self {
        Self { next, ..self }
    }

    pub(super) fn is_finite(&self) -> bool {
        let numbers = [Some(self.x), Some(self.y), self.slope_in, self.slope_out];
        numbers.into_iter().flatten().all(|number| number.abs() <= 1e12)
    }

    /// Not `total_cmp`, which would put -0 before 0 and so change which of the two is later.
    pub(super) fn by_x(&self, other: &Self) -> Ordering {
        self.x.partial_cmp(&other.x).unwrap_or(Ordering::Equal)
    }
}

/// The slopes into and out of each key: its own, or else Fritsch and Carlson's.
pub(crate) fn slopes(keys: &[Key]) -> Vec<(f32, f32)> {
    let secants: Vec<f64> = keys
        .windows(2)
        .map(|pair| match pair[1].x - pair[0].x {
            gap if gap < LEAST_GAP => 0.0,
            gap => f64::from(pair[1].y - pair[0].y) / f64::from(gap),
        })
        .collect();
    let mut automatic = vec![0.0; keys.len()];
    for (index, sides) in secants.windows(2).enumerate() {
        if sides[0] * sides[1] > 0.0 {
            automatic[index + 1] = (sides[0] + sides[1]) / 2.0;
        }
    }
    for (index, secant) in secants.iter().enumerate() {
        let [leaving, arriving] = [automatic[index], automatic[index + 1]];
        let steepness = (leaving * leaving + arriving * arriving).sqrt();
        if steepness > 3.0 * secant.abs() {
            let scale = 3.0 * secant.abs() / steepness;
            automatic[index] *= scale;
            automatic[index + 1] *= scale;
        }
    }
    let own_or = |(key, slope): (&Key, f64)| {
        (key.slope_in.unwrap_or(slope as f32), key.slope_out.unwrap_or(slope as f32))
    };
    keys.iter().zip(automatic).map(own_or).collect()
}

/// A cubic in the share of the way from `start` to the next piece.
#[derive(Clone, Copy, Debug)]
struct Piece {
    start: f32,
    per_x: f32,
    powers: [f32; 4],
}

impl Piece {
    fn flat(start: f32, y: f32) -> Self {
        Self { start, per_x: 0.0, powers: [y, 0.0, 0.0, 0.0] }
    }

    #[inline(always)]
    fn value_at(&self, x: f32) -> f32 {
        let t = (x - self.start) * self.per_x;
        let [a, b, c, d] = self.powers;
        a + t * (b + t * (c + t * d))
    }

    fn extremes(&self, low: f32, high: f32) -> (f32, f32) {
        let [a, b, c, d] = self.powers.map(f64::from);
        // The roots of the slope, in the form that holds up when `d` is nearly 0.
        let q = -(c + (c * c - 3.0 * d * b).max(0.0).sqrt().copysign(c));
        let [first, second] =
            [q / (3.0 * d), b / q].map(|t| f64::from(self.start) + t / f64::from(self.per_x));
        let heights = [low, high, first as f32, second as f32].map(|x| self.value_at(x.max(low).min(high)));
        // A line rises steadily however it is rounded; a cubic need not.
        let noise =
            if (c, d) == (0.0, 0.0) { 0.0 } else { 1e-5 * (a.abs() + b.abs() + c.abs() + d.abs()) as f32 };
        (
            heights.into_iter().fold(f32::INFINITY, f32::min) - noise,
            heights.into_iter().fold(f32::NEG_INFINITY, f32::max) + noise,
        )
    }
}

/// A piece for each key; the last is flat.
#[derive(Debug, Default)]
pub(super) struct Pieces(Vec<Piece>);

impl Pieces {
    pub fn new(keys: &[Key]) -> Self {
        let slopes = slopes(keys);
        let piece = |(index, key): (usize, &Key)| {
            let Some(next) = keys.get(index + 1).filter(|next| next.x - key.x >= LEAST_GAP) else {
                return Piece::flat(key.x, key.y);
            };
            let run = next.x - key.x;
            let rise = next.y - key.y;
            let out = slopes[index].1 * run;
            let into = slopes[index + 1].0 * run;
            let powers = match key.next {
                Segment::Step => return Piece::flat(key.x, key.y),
                Segment::Linear => [key.y, rise, 0.0, 0.0],
                Segment::Cubic => [key.y, out, 3.0 * rise - 2.0 * out - into, out + into - 2.0 * rise],
            };
            Piece { start: key.x, per_x: 1.0 / run, powers }
        };
        Self(keys.iter().enumerate().map(piece).collect())
    }

    pub fn value_at(&self, x: f32) -> f32 {
        let first = &self.0[0];
        let last = &self.0[self.0.len() - 1];
        if x >= last.start {
            last.powers[0]
        } else if x >= first.start {
            self.0[self.0.partition_point(|piece| piece.start <= x) - 1].value_at(x)
        } else if x.is_nan() {
            f32::NAN
        } else {
            first.powers[0]
        }
    }

    pub fn extremes(&self, low: f32, high: f32) -> (f32, f32) {
        let first = self.0.partition_point(|piece| piece.start <= low).saturating_sub(1);
        let pairs = self.0[first..].windows(2).take_while(|pair| pair[0].start <= high);
        let parts = pairs.map(|pair| (pair[0], low.max(pair[0].start), high.min(pair[1].start.next_down())));
        let start = self.value_at(low);
        let end = self.value_at(high);
        parts
            .filter(|(_, from, to)| from <= to)
            .map(|(piece, from, to)| piece.extremes(from, to))
            .fold((start.min(end), start.max(end)), |all, part| (all.0.min(part.0), all.1.max(part.1)))
    }

    #[inline(always)]
    pub fn map_column(&self, xs: &[f32], ys: &mut [f32]) {
        if self.0.len() > MAX_PIECES_IN_PASSES {
            return ys.iter_mut().zip(xs).for_each(|(y, x)| *y = self.value_at(*x));
        }
        let Some((last, sloped)) = self.0.split_last() else { return };
        let ends = (last.start, [self.0[0].powers[0], last.powers[0]]);
        let (threes, rest) = sloped.as_chunks::<3>();
        match *rest {
            [] if threes.is_empty() => overlay([Piece::flat(last.start, last.powers[0])], ends, true, xs, ys),
            [] => {}
            [a] => overlay([a], ends, true, xs, ys),
            [a, b, ..] => overlay([a, b], ends, true, xs, ys),
        }
        for (position, three) in threes.iter().rev().enumerate() {
            match sloped.get(3 * (threes.len() - position)) {
                Some(next) => overlay(*three, (next.start, ends.1), false, xs, ys),
                None => overlay(*three, ends, true, xs, ys),
            }
        }
    }
}

/// Writes the height for each x that is before `end`, taking all before the first of these pieces to be before the whole curve.
/// So pieces are laid from the last to the first. With the curve's last ones, it writes the height past `end` too.
#[inline(always)]
fn overlay<const N: usize>(
    pieces: [Piece; N],
    (end, [before, after]): (f32, [f32; 2]),
    are_last: bool,
    xs: &[f32],
    ys: &mut [f32],
) {
    // In bits, since the compiler would otherwise branch, or look the piece up for each x.
    let select = |is_new: bool, new: f32, old: f32| {
        let mask = u32::from(is_new).wrapping_neg();
        f32::from_bits(new.to_bits() & mask | old.to_bits() & !mask)
    };
    for (y, &x) in ys.iter_mut().zip(xs) {
        let piece = pieces[1..].iter().fold(pieces[0], |old, new| {
            let pick = |of_new: f32, of_old: f32| select(x >= new.start, of_new, of_old);
            let powers = std::array::from_fn(|power| pick(new.powers[power], old.powers[power]));
            Piece { start: pick(new.start, old.start), per_x: pick(new.per_x, old.per_x), powers }
        });
        let inside = select(x >= pieces[0].start, piece.value_at(x), before);
        let beyond = if are_last { select(x.is_nan(), f32::NAN, after) } else { *y };
        *y = select(x < end, inside, beyond);
    }
}
