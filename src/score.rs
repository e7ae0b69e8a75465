//! Inputs, conditions and scores, for one bot and for a column of bots.
//!
//! A NaN input spreads to every result that reads it, which is how a node is ruled out.

mod bounds;
mod columns;
mod condition;
mod input;
mod read;
mod strength;
mod vocabulary;

pub use input::Input;

pub(crate) use bounds::Bounds;
pub(crate) use columns::{Column, ColumnScorer, Gather, ROWS, vectorised};
pub(crate) use condition::Condition;
pub(crate) use input::{Declared, Range, rounded};
pub(crate) use read::{ScoreReader, Site};
pub(crate) use strength::{Strength, clears_threshold, momentum_bonus};
pub(crate) use vocabulary::{TargetSet, Vocabulary};

use crate::{
    curve::{CurveSource, Shape},
    file::{Place, short_name},
};

#[derive(Clone, Debug)]
pub(crate) enum Score {
    /// With the place of the number, unless the score was left out.
    Constant(f32, Option<Place>),
    Curve(CurveTerm),
    /// Never empty.
    Combined(Combiner, Vec<Score>),
}

#[derive(Clone, Debug)]
pub(crate) struct CurveTerm {
    pub input: usize,
    /// From the file that the term is written in: an included brain keeps its own ranges.
    pub range: Range,
    pub weight: f32,
    pub source: CurveSource,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Combiner {
    Sum,
    Product,
    Mean,
    Min,
    Max,
    Compensated,
    /// A sum whose parts are each the product of a chance and a worth.
    Expected,
}

impl Combiner {
    #[inline(always)]
    fn start(self) -> f32 {
        match self {
            Self::Sum | Self::Mean | Self::Expected => 0.0,
            Self::Product | Self::Compensated => 1.0,
            Self::Min => f32::INFINITY,
            Self::Max => f32::NEG_INFINITY,
        }
    }

    /// Takes one of `count` scores into `total`.
    #[inline(always)]
    fn step(self, total: f32, score: f32, count: f32) -> f32 {
        match self {
            Self::Sum | Self::Expected => total + score,
            Self::Mean => total + score / count,
            Self::Product => total * score,
            // Not `f32::min` and `max`, which would hide a NaN.
            Self::Min if score < total || score.is_nan() => score,
            Self::Max if score > total || score.is_nan() => score,
            Self::Min | Self::Max => total,
            Self::Compensated => {
                let share = score.clamp(0.0, 1.0);
                total * (share + (1.0 - share) * (1.0 - 1.0 / count) * share)
            }
        }
    }

    pub fn fold(self, scores: impl ExactSizeIterator<Item = f32>) -> f32 {
        let count = scores.len() as f32;
        scores.fold(self.start(), |total, score| self.step(total, score, count))
    }
}

impl CurveTerm {
    /// Its file's name or, for one written in the brain, its kind.
    pub fn name(&self) -> String {
        match (&self.source.about, self.source.curve.shape()) {
            (Some(_), _) => short_name(self.source.place.source.path()).to_owned(),
            (None, Shape::Keys(_)) => "its own curve".to_owned(),
            (None, Shape::Formula { formula, .. }) => formula.name().to_lowercase(),
        }
    }

    pub fn value_for(&self, input: f32) -> f32 {
        self.source.curve.value_at(self.range.normalise(input)) * self.weight
    }
}

impl Score {
    /// `read` gives an input's value by its position in the brain.
    pub fn value(&self, read: &impl Fn(usize) -> f32) -> f32 {
        match self {
            Self::Constant(constant, _) => *constant,
            Self::Curve(term) => term.value_for(read(term.input)),
            Self::Combined(combiner, parts) => combiner.fold(parts.iter().map(|part| part.value(read))),
        }
    }

    /// The constants and curves, in file order.
    pub fn leaves(&self) -> Vec<&Score> {
        match self {
            Self::Combined(_, parts) => parts.iter().flat_map(Self::leaves).collect(),
            leaf => vec![leaf],
        }
    }

    pub fn curves(&self) -> impl Iterator<Item = &CurveTerm> {
        self.leaves().into_iter().filter_map(|leaf| match leaf {
            Self::Curve(term) => Some(term),
            _ => None,
        })
    }

    /// The first input that it reads and that `wanted` accepts.
    pub fn find_input(&self, wanted: &impl Fn(usize) -> bool) -> Option<usize> {
        match self {
            Self::Constant(..) => None,
            Self::Curve(term) => Some(term.input).filter(|input| wanted(*input)),
            Self::Combined(_, parts) => parts.iter().find_map(|part| part.find_input(wanted)),
        }
    }
}
