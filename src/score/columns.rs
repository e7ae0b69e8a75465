//! Scores and conditions for many bots at once, with the same bits as one at a time.

use std::ops::{Deref, DerefMut};

use super::{Combiner, Condition, CurveTerm, Range, Score, condition::truth_of};

/// The most rows that a sheet scores at once.
pub(crate) const ROWS: usize = 256;
/// Columns are worked to a multiple of this, so that loops have no slow tail. What is past the last row means nothing.
const STRIDE: usize = 16;

/// Compiles a function for each kind of vector instructions, and takes the widest that the machine has.
macro_rules! vectorised {
    ($($function:item)*) => {$(
        #[multiversion::multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
        $function
    )*};
}
pub(crate) use vectorised;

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

/// The rows being scored.
pub(crate) trait Gather {
    /// Writes an input's value for each row.
    fn gather(&self, input: usize, column: &mut [f32]);
}

/// Working memory for some rows, in which each input is fetched and scaled once, however many curves read it.
#[derive(Debug, Default)]
pub(crate) struct ColumnScorer {
    rows: usize,
    /// Tells these rows from earlier ones.
    turn: u64,
    inputs: Vec<Option<Box<Fetched>>>,
    #[allow(clippy::vec_box, reason = "they are lent out, and too large to copy")]
    spare: Vec<Box<Column>>,
}

#[derive(Debug, Default)]
struct Fetched {
    turn: u64,
    values: Column,
    range: Option<Range>,
    shares: Column,
}

impl ColumnScorer {
    /// Turns to other rows, and gives the length of the columns to pass for them.
    pub fn begin(&mut self, rows: usize) -> usize {
        self.rows = rows;
        self.turn = self.turn + 1;
        rows.next_multiple_of(STRIDE)
    }

    pub fn score(&mut self, score: &Score, rows: &impl Gather, column: &mut [f32]) {
        match score {
            Score::Constant(constant, _) => column.fill(*constant),
            Score::Curve(term) => {
                let Fetched { values, range, shares, .. } = self.fetch(term.input, rows);
                if range.replace(term.range) != Some(term.range) {
                    scale(term.range, &values[..], &mut shares[..column.len()]);
                }
                through_curve(term, &shares[..column.len()], column);
            }
            Score::Combined(combiner, parts) => {
                self.combine(*combiner, parts, column, |sheet, part, column| sheet.score(part, rows, column));
            }
        }
    }

    /// Writes each row's [`truth`](Condition::truth).
    pub fn truth(&mut self, condition: &Condition, rows: &impl Gather, column: &mut [f32]) {
        let of_part =
            |sheet: &mut Self, part: &Condition, column: &mut [f32]| sheet.truth(part, rows, column);
        match condition {
            Condition::Above(input, limit) => {
                compare(&self.fetch(*input, rows).values[..], 1.0, *limit, column)
            }
            Condition::Below(input, limit) => {
                compare(&self.fetch(*input, rows).values[..], -1.0, *limit, column)
            }
            Condition::All(parts) => self.combine(Combiner::Min, parts, column, of_part),
            Condition::Any(parts) => self.combine(Combiner::Max, parts, column, of_part),
            Condition::Not(inner) => {
                self.truth(inner, rows, column);
                column.iter_mut().for_each(|truth| *truth = 1.0 - *truth);
            }
        }
    }

    #[inline]
    fn fetch(&mut self, input: usize, rows: &impl Gather) -> &mut Fetched {
        if self.inputs.len() <= input {
            self.inputs.resize_with(input + 1, || None);
        }
        let fetched = self.inputs[input].get_or_insert_default();
        if fetched.turn != self.turn {
            fetched.turn = self.turn;
            fetched.range = None;
            rows.gather(input, &mut fetched.values[..self.rows]);
        }
        fetched
    }

    fn combine<T>(
        &mut self,
        combiner: Combiner,
        parts: &[T],
        totals: &mut [f32],
        fill: impl Fn(&mut Self, &T, &mut [f32]),
    ) {
        let mut spare = self.spare.pop().unwrap_or_default();
        let scores = &mut spare[..totals.len()];
        // For these, taking in the first part would only copy it.
        let rest = match parts
            .split_first()
            .filter(|_| matches!(combiner, Combiner::Product | Combiner::Min | Combiner::Max))
        {
            Some((first, rest)) => {
                fill(self, first, totals);
                rest
            }
            None => {
                totals.fill(combiner.start());
                parts
            }
        };
        for part in rest {
            fill(self, part, scores);
            take_in(combiner, parts.len() as f32, scores, totals);
        }
        self.spare.push(spare);
    }
}

vectorised! {
    fn scale(range: Range, values: &[f32], shares: &mut [f32]) {
        if range == Range::UNIT {
            // Known to the compiler, it needs no division.
            for (share, value) in shares.iter_mut().zip(values) {
                *share = Range::UNIT.normalise(*value);
            }
        } else {
            for (share, value) in shares.iter_mut().zip(values) {
                *share = range.normalise(*value);
            }
        }
    }

    fn through_curve(term: &CurveTerm, shares: &[f32], column: &mut [f32]) {
        term.source.curve.map_column(shares, column);
        let weight = term.weight;
        if weight != 1.0 {
            for height in column {
                *height *= weight;
            }
        }
    }

    fn compare(values: &[f32], sign: f32, limit: f32, truths: &mut [f32]) {
        for (truth, value) in truths.iter_mut().zip(values) {
            *truth = truth_of(value * sign > limit * sign, *value);
        }
    }

    fn take_in(combiner: Combiner, count: f32, scores: &[f32], totals: &mut [f32]) {
        // Each arm gets a loop of its own with the combiner known, which is what lets it vectorise.
        macro_rules! loops {
            ($($kind:ident)*) => {
                match combiner {$(
                    Combiner::$kind => for (total, score) in totals.iter_mut().zip(scores) {
                        *total = Combiner::$kind.step(*total, *score, count);
                    }
                )*}
            };
        }
        loops!(Sum Product Mean Min Max Compensated Expected);
    }
}
