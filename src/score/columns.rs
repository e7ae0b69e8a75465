//! Scores and conditions for up to 64 bots at once, with the same bits as one at a time.

use multiversion::multiversion;

use super::{Combiner, Condition, CurveTerm, Score, condition::truth_of};

/// The most rows that one call scores.
pub(crate) const LANES: usize = 64;

/// The rows being scored.
pub(crate) trait Gather {
    /// Writes an input's value for each row.
    fn gather(&self, input: usize, column: &mut [f32]);
}

impl Score {
    pub fn fill(&self, rows: &impl Gather, column: &mut [f32]) {
        match self {
            Self::Constant(constant, _) => column.fill(*constant),
            Self::Curve(term) => {
                rows.gather(term.input, column);
                through_curve(term, column);
            }
            Self::Combined(combiner, parts) => {
                combine(*combiner, parts, column, |part, column| part.fill(rows, column));
            }
        }
    }
}

impl Condition {
    /// Writes each row's [`truth`](Self::truth).
    pub fn fill(&self, rows: &impl Gather, column: &mut [f32]) {
        let fill_part = |part: &Condition, column: &mut [f32]| part.fill(rows, column);
        match self {
            Self::Above(input, limit) => {
                rows.gather(*input, column);
                column.iter_mut().for_each(|x| *x = truth_of(*x > *limit, *x));
            }
            Self::Below(input, limit) => {
                rows.gather(*input, column);
                column.iter_mut().for_each(|x| *x = truth_of(*x < *limit, *x));
            }
            Self::All(parts) => combine(Combiner::Min, parts, column, fill_part),
            Self::Any(parts) => combine(Combiner::Max, parts, column, fill_part),
            Self::Not(inner) => {
                inner.fill(rows, column);
                column.iter_mut().for_each(|truth| *truth = 1.0 - *truth);
            }
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn through_curve(term: &CurveTerm, column: &mut [f32]) {
    for x in column.iter_mut() {
        *x = term.range.share(*x);
    }
    term.source.curve.map_column(column);
    for y in column.iter_mut() {
        *y *= term.weight;
    }
}

fn combine<T>(combiner: Combiner, parts: &[T], totals: &mut [f32], fill: impl Fn(&T, &mut [f32])) {
    let mut buffer = [0.0; LANES];
    let scores = &mut buffer[..totals.len()];
    totals.fill(combiner.start());
    for part in parts {
        fill(part, scores);
        for (total, score) in totals.iter_mut().zip(&*scores) {
            *total = combiner.step(*total, *score, parts.len() as f32);
        }
    }
}
