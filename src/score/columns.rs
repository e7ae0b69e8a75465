//! Scores and conditions for many bots at once, with the same bits as one at a time.

use std::ops::{Deref, DerefMut};

use super::{Combiner, Comparison, Condition, CurveArgument, CurveTerm, Operand, Range, Relation, Score};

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
            Score::Curve(term) => match term.input().zip(term.range.fixed()) {
                Some((input, range)) => {
                    let input = self.fetch(input, rows);
                    if input.range != Some(range) {
                        input.range = Some(range);
                        normalise(range, &input.values[..], &mut input.normalised[..column.len()]);
                    }
                    apply_curve(term, &input.normalised[..column.len()], column);
                }
                None => self.uncached_curve(term, rows, column),
            },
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
            Condition::Compare(Comparison { input, relation, limit }) => {
                self.operand(*limit, rows, column);
                compare(&self.fetch(*input, rows).values[..], *relation, column);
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

    /// Scores a curve that is over a score, or whose range is not the same for all rows.
    #[inline(never)]
    fn uncached_curve(&mut self, term: &CurveTerm, rows: &impl Gather, column: &mut [f32]) {
        let length = column.len();
        let mut xs = self.scratch.pop().unwrap_or_default();
        match &term.argument {
            CurveArgument::Input(input) => self.operand(Operand::Input(*input), rows, &mut xs[..length]),
            CurveArgument::Score(score) => self.score(score, rows, &mut xs[..length]),
        }

        // The result's own column holds the starts until it is written.
        let mut ends = self.scratch.pop().unwrap_or_default();
        self.operand(term.range.start, rows, column);
        self.operand(term.range.end, rows, &mut ends[..length]);
        normalise_each(column, &ends[..length], &mut xs[..length]);
        apply_curve(term, &xs[..length], column);
        self.scratch.extend([ends, xs]);
    }

    #[inline]
    fn operand(&mut self, operand: Operand, rows: &impl Gather, column: &mut [f32]) {
        match operand {
            Operand::Number(number) => column.fill(number),
            Operand::Input(input) => column.copy_from_slice(&self.fetch(input, rows).values[..column.len()]),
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

    /// Normalises each value in place, by a range of its own.
    fn normalise_each(starts: &[f32], ends: &[f32], values: &mut [f32]) {
        for ((value, &start), &end) in values.iter_mut().zip(starts).zip(ends) {
            *value = Range { start, end }.normalise_or_nan(*value);
        }
    }

    /// Replaces each limit with the truth of its comparison.
    fn compare(values: &[f32], relation: Relation, limits: &mut [f32]) {
        // Each arm inlines its own loop with the relation known, which is what lets it vectorise.
        match relation {
            Relation::Above => compare_each(values, Relation::Above, limits),
            Relation::Below => compare_each(values, Relation::Below, limits),
            Relation::AtLeast => compare_each(values, Relation::AtLeast, limits),
            Relation::AtMost => compare_each(values, Relation::AtMost, limits),
            Relation::Equals => compare_each(values, Relation::Equals, limits),
        }
    }

    fn accumulate(combiner: Combiner, totals: &mut [f32], scores: &[f32], count: f32) {
        combiner.accumulate(totals, scores, count);
    }
}

#[inline(always)]
fn compare_each(values: &[f32], relation: Relation, limits: &mut [f32]) {
    for (limit, value) in limits.iter_mut().zip(values) {
        *limit = relation.truth(*value, *limit);
    }
}
