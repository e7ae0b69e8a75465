//! The polynomial pieces that keys compile to.

use super::{
    Key, Segment,
    keys::{MIN_GAP, slopes},
};

/// Up to this many pieces, passes over a whole column are faster than a search for each value.
const MAX_PIECES_IN_PASSES: usize = 16;

/// A cubic in t, which runs from 0 at `start` to 1 at the start of the next piece.
#[derive(Clone, Copy, Debug)]
struct Piece {
    start: f32,
    inverse_width: f32,
    /// The coefficients of 1, t, t² and t³.
    coefficients: [f32; 4],
}

impl Piece {
    fn flat(start: f32, y: f32) -> Self {
        Self { start, inverse_width: 0.0, coefficients: [y, 0.0, 0.0, 0.0] }
    }

    /// The piece that leaves `key` at `slope_out`, and arrives at `next` at `slope_in`.
    fn between(key: &Key, slope_out: f32, next: &Key, slope_in: f32) -> Self {
        let width = next.x - key.x;
        let rise = next.y - key.y;
        let leaving = slope_out * width;
        let arriving = slope_in * width;
        let coefficients = match key.next {
            Segment::Step => return Self::flat(key.x, key.y),
            Segment::Linear => [key.y, rise, 0.0, 0.0],
            Segment::Cubic => {
                [key.y, leaving, 3.0 * rise - 2.0 * leaving - arriving, leaving + arriving - 2.0 * rise]
            }
        };
        Self { start: key.x, inverse_width: 1.0 / width, coefficients }
    }

    #[inline(always)]
    fn start_height(&self) -> f32 {
        self.coefficients[0]
    }

    #[inline(always)]
    fn value_at(&self, x: f32) -> f32 {
        let t = (x - self.start) * self.inverse_width;
        let [a, b, c, d] = self.coefficients;
        a + t * (b + t * (c + t * d))
    }

    /// A lower and an upper bound on the height, for x from `low` to `high`.
    fn extremes(&self, low: f32, high: f32) -> (f32, f32) {
        let [a, b, c, d] = self.coefficients.map(f64::from);

        // The slope's roots are found in the form that stays accurate when `d` is nearly 0.
        let q = -(c + (c * c - 3.0 * d * b).max(0.0).sqrt().copysign(c));
        let x_at = |t: f64| (f64::from(self.start) + t / f64::from(self.inverse_width)) as f32;
        let candidates = [low, high, x_at(q / (3.0 * d)), x_at(b / q)];
        let heights = candidates.map(|x| self.value_at(x.max(low).min(high)));
        let least = heights.into_iter().fold(f32::INFINITY, f32::min);
        let greatest = heights.into_iter().fold(f32::NEG_INFINITY, f32::max);

        // A line stays monotonic however it is rounded, but a cubic need not.
        let is_line = c == 0.0 && d == 0.0;
        let error = if is_line { 0.0 } else { 1e-5 * (a.abs() + b.abs() + c.abs() + d.abs()) as f32 };
        (least - error, greatest + error)
    }
}

/// One piece for each key of a curve. The last piece is flat.
#[derive(Debug, Default)]
pub(super) struct Pieces(Vec<Piece>);

impl Pieces {
    pub fn new(keys: &[Key]) -> Self {
        let slopes = slopes(keys);
        let mut pieces = Vec::with_capacity(keys.len());
        for (index, key) in keys.iter().enumerate() {
            let Some(next) = keys.get(index + 1).filter(|next| next.x - key.x >= MIN_GAP) else {
                pieces.push(Piece::flat(key.x, key.y));
                continue;
            };
            let (_, slope_out) = slopes[index];
            let (slope_in, _) = slopes[index + 1];
            pieces.push(Piece::between(key, slope_out, next, slope_in));
        }
        Self(pieces)
    }

    pub fn value_at(&self, x: f32) -> f32 {
        let first = &self.0[0];
        let last = &self.0[self.0.len() - 1];
        if x >= last.start {
            last.start_height()
        } else if x >= first.start {
            let index = self.0.partition_point(|piece| piece.start <= x) - 1;
            self.0[index].value_at(x)
        } else if x.is_nan() {
            f32::NAN
        } else {
            first.start_height()
        }
    }

    /// A lower and an upper bound on the height, for x from `low` to `high`.
    pub fn extremes(&self, low: f32, high: f32) -> (f32, f32) {
        let at_low = self.value_at(low);
        let at_high = self.value_at(high);
        let mut least = at_low.min(at_high);
        let mut greatest = at_low.max(at_high);

        let first = self.0.partition_point(|piece| piece.start <= low).saturating_sub(1);
        for pair in self.0[first..].windows(2).take_while(|pair| pair[0].start <= high) {
            let from = low.max(pair[0].start);
            let to = high.min(pair[1].start.next_down());
            if from <= to {
                let (piece_least, piece_greatest) = pair[0].extremes(from, to);
                least = least.min(piece_least);
                greatest = greatest.max(piece_greatest);
            }
        }
        (least, greatest)
    }

    /// Writes the height at each of `xs` to `ys`.
    ///
    /// Each pass over the column handles up to three pieces, from the curve's last to its first.
    #[inline(always)]
    pub fn map_column(&self, xs: &[f32], ys: &mut [f32]) {
        if self.0.len() > MAX_PIECES_IN_PASSES {
            for (y, x) in ys.iter_mut().zip(xs) {
                *y = self.value_at(*x);
            }
            return;
        }
        let Some((last, others)) = self.0.split_last() else { return };
        let height_before = self.0[0].start_height();
        let first_pass = Pass { end: last.start, height_before, height_after: Some(last.start_height()) };

        let (triples, remainder) = others.as_chunks::<3>();
        match *remainder {
            [] if triples.is_empty() => {
                first_pass.run([Piece::flat(last.start, last.start_height())], xs, ys)
            }
            [] => {}
            [only] => first_pass.run([only], xs, ys),
            [first, second, ..] => first_pass.run([first, second], xs, ys),
        }
        for (index, triple) in triples.iter().enumerate().rev() {
            match others.get(3 * (index + 1)) {
                Some(next) => {
                    Pass { end: next.start, height_before, height_after: None }.run(*triple, xs, ys)
                }
                None => first_pass.run(*triple, xs, ys),
            }
        }
    }
}

/// One pass over a column, for a few neighbouring pieces.
#[derive(Clone, Copy)]
struct Pass {
    /// The x at which the last of the pieces ends.
    end: f32,
    /// The curve's first height. It is written for any x before the pieces, which a later pass may overwrite.
    height_before: f32,
    /// The height to write from `end` on. `None` keeps what an earlier pass wrote there.
    height_after: Option<f32>,
}

impl Pass {
    #[inline(always)]
    fn run<const N: usize>(self, pieces: [Piece; N], xs: &[f32], ys: &mut [f32]) {
        for (y, &x) in ys.iter_mut().zip(xs) {
            let piece = pieces[1..].iter().fold(pieces[0], |earlier, later| {
                let choose = |of_later: f32, of_earlier: f32| select(x >= later.start, of_later, of_earlier);
                Piece {
                    start: choose(later.start, earlier.start),
                    inverse_width: choose(later.inverse_width, earlier.inverse_width),
                    coefficients: std::array::from_fn(|power| {
                        choose(later.coefficients[power], earlier.coefficients[power])
                    }),
                }
            });
            let before_end = select(x >= pieces[0].start, piece.value_at(x), self.height_before);
            let after_end = match self.height_after {
                Some(height) => select(x.is_nan(), f32::NAN, height),
                None => *y,
            };
            *y = select(x < self.end, before_end, after_end);
        }
    }
}

/// Chooses by masking bits. With an `if`, the compiler would branch, or look the piece up for each x.
#[inline(always)]
fn select(condition: bool, if_true: f32, if_false: f32) -> f32 {
    let mask = u32::from(condition).wrapping_neg();
    f32::from_bits(if_true.to_bits() & mask | if_false.to_bits() & !mask)
}
