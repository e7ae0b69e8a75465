//! Scores and conditions for many bots at once, with the same bits as one at a time.

use std::ops::{Deref, DerefMut};

use super::{Combiner, Condition, CurveTerm, Range, Score, condition::truth_of};

/// The most rows that a [`ColumnScorer`] scores at once.
pub(crate) const ROWS: usize = 256;
/// Columns are padded to a multiple of this, so that loops have no scalar tail. The padding's values mean nothing.
const STRIDE: usize = 16;

/// Compiles a function for each set of SIMD instructions, and calls the widest that the processor has.
macro_rules! vectorised {
    ($($function:item)*) => {$(
        #[multiversion::multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
        $function
    )*};
}
pub(crate) use vectorised;

/// One value for each row, aligned for SIMD loads.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(crate) struct Column<T = f32>([T; ROWS]);

impl<T: Copy + Default> Default for Column<T> {
    fn default() -> Self {
        Self([T::default(); ROWS])
    }
}

impl<T> Deref for Column<T> {
    type Target = [T; ROWS];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> DerefMut for Column<T> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// The source of the inputs for the rows that are being scored.
pub(crate) trait Gather {
    /// Writes an input's value for each row.
    fn gather(&self, input: usize, column: &mut [f32]);
}

/// Scores a batch of rows. Each input is fetched and normalised once, however many curves read it.
#[derive(Debug, Default)]
pub(crate) struct ColumnScorer {
    rows: usize,
    /// Counts the batches, so that a cached input from an earlier one is not used.
    batch: u64,
    inputs: Vec<Option<Box<CachedInput>>>,
    /// Scratch columns for the parts of combined scores.
    #[allow(clippy::vec_box, reason = "they are taken out and put back, and are too large to copy")]
    scratch: Vec<Box<Column>>,
}

#[derive(Debug, Default)]
struct CachedInput {
    batch: u64,
    values: Column,
    /// The range that `normalised` was computed with, if it has been.
    range: Option<Range>,
    normalised: Column,
}

impl ColumnScorer {
    /// Starts a new batch of rows, and gives the length of the columns to pass for it.
    pub fn begin(&mut self, rows: usize) -> usize {
        self.rows = rows;
        self.batch += 1;
        rows.next_multiple_of(STRIDE)
    }

    /// Writes each row's [`value`](Score::value).
    pub fn score(&mut self, score: &Score, rows: &impl Gather, column: &mut [f32]) {
        match score {
            Score::Constant(constant, _) => column.fill(*constant),
            Score::Curve(term) => {
                let input = self.fetch(term.input, rows);
                if input.range != Some(term.range) {
                    input.range = Some(term.range);
                    normalise(term.range, &input.values[..], &mut input.normalised[..column.len()]);
                }
                apply_curve(term, &input.normalised[..column.len()], column);
            }
            Score::Combined(combiner, parts) => {
                self.combine(*combiner, parts, column, |scorer, part, column| {
                    scorer.score(part, rows, column)
                });
            }
        }
    }

    /// Writes each row's [`truth`](Condition::truth).
    pub fn truth(&mut self, condition: &Condition, rows: &impl Gather, column: &mut [f32]) {
        let fill_part =
            |scorer: &mut Self, part: &Condition, column: &mut [f32]| scorer.truth(part, rows, column);
        match condition {
            Condition::Above(input, limit) => {
                compare(&self.fetch(*input, rows).values[..], 1.0, *limit, column)
            }
            Condition::Below(input, limit) => {
                compare(&self.fetch(*input, rows).values[..], -1.0, *limit, column)
            }
            Condition::All(parts) => self.combine(Combiner::Min, parts, column, fill_part),
            Condition::Any(parts) => self.combine(Combiner::Max, parts, column, fill_part),
            Condition::Not(inner) => {
                self.truth(inner, rows, column);
                for truth in column {
                    *truth = 1.0 - *truth;
                }
            }
        }
    }

    #[inline]
    fn fetch(&mut self, input: usize, rows: &impl Gather) -> &mut CachedInput {
        if self.inputs.len() <= input {
            self.inputs.resize_with(input + 1, || None);
        }
        let cached = self.inputs[input].get_or_insert_default();
        if cached.batch != self.batch {
            cached.batch = self.batch;
            cached.range = None;
            rows.gather(input, &mut cached.values[..self.rows]);
        }
        cached
    }

    fn combine<T>(
        &mut self,
        combiner: Combiner,
        parts: &[T],
        totals: &mut [f32],
        fill_part: impl Fn(&mut Self, &T, &mut [f32]),
    ) {
        let definition = combiner.definition();
        let remaining = match parts {
            [first, rest @ ..] if definition.starts_with_first_part => {
                fill_part(self, first, totals);
                rest
            }
            _ => {
                totals.fill(definition.start);
                parts
            }
        };

        let mut scratch = self.scratch.pop().unwrap_or_default();
        let scores = &mut scratch[..totals.len()];
        for part in remaining {
            fill_part(self, part, scores);
            accumulate(combiner, totals, scores, parts.len() as f32);
        }
        self.scratch.push(scratch);
    }
}

vectorised! {
    fn normalise(range: Range, values: &[f32], normalised: &mut [f32]) {
        if range == Range::UNIT {
            // With this range known, the compiler leaves out the division.
            for (x, value) in normalised.iter_mut().zip(values) {
                *x = Range::UNIT.normalise(*value);
            }
        } else {
            for (x, value) in normalised.iter_mut().zip(values) {
                *x = range.normalise(*value);
            }
        }
    }

    fn apply_curve(term: &CurveTerm, xs: &[f32], column: &mut [f32]) {
        term.source.curve.map_column(xs, column);
        let weight = term.weight;
        if weight != 1.0 {
            for height in column {
                *height *= weight;
            }
        }
    }

    /// Tests for "above" if `sign` is 1, and for "below" if it is -1.
    fn compare(values: &[f32], sign: f32, limit: f32, truths: &mut [f32]) {
        for (truth, value) in truths.iter_mut().zip(values) {
            *truth = truth_of(value * sign > limit * sign, *value);
        }
    }

    fn accumulate(combiner: Combiner, totals: &mut [f32], scores: &[f32], count: f32) {
        combiner.accumulate(totals, scores, count);
    }
}
