//! Inputs, conditions and scores, for one bot and for a column of bots.
//!
//! A NaN input spreads to every result that reads it, which is how a node is ruled out.

mod bounds;
mod columns;
mod combiner;
mod condition;
mod input;
mod range;
mod read;
mod strength;
mod syntax;
mod vocabulary;

pub use input::Input;

pub(crate) use bounds::Bounds;
pub(crate) use columns::{Column, ColumnScorer, Gather, ROWS, vectorised};
pub(crate) use combiner::Combiner;
pub(crate) use condition::{Condition, active_condition};
pub(crate) use input::rounded;
pub(crate) use range::Range;
pub(crate) use read::{CurveReplacement, ScoreContext, ScoreReader};
pub(crate) use strength::{Strength, clears_threshold, momentum_bonus};
pub(crate) use syntax::{
    CONSTANT, ConditionKind, MODIFIER, MOMENTUM, Operands, RETRY, ScoreKind, THRESHOLD, WEIGHT,
};
pub(crate) use vocabulary::{Declared, DeclaredInput, TargetSet, Vocabulary};

use crate::{
    curve::{CurveSource, Shape},
    file::{Family, Place, short_name},
};

/// How a node turns inputs into a number.
#[derive(Clone, Debug)]
pub(crate) enum Score {
    /// A number, and where it is written. It has no place if the score was left out.
    Constant(f32, Option<Place>),
    Curve(CurveTerm),
    /// A combination of one or more scores.
    Combined(Combiner, Vec<Score>),
}

/// An input through a curve, times a weight.
#[derive(Clone, Debug)]
pub(crate) struct CurveTerm {
    pub input: usize,
    /// The input's range in the file that the term is written in. An included brain keeps its own ranges.
    pub range: Range,
    pub weight: f32,
    pub source: CurveSource,
}

impl CurveTerm {
    /// The name of the curve's file or, for a curve that is written in the brain, of its shape.
    pub fn name(&self) -> String {
        let has_own_file = self.source.about.is_some();
        if has_own_file {
            return short_name(self.source.place.source.path()).to_owned();
        }
        match self.source.curve.shape() {
            Shape::Keys(_) => "its own curve".to_owned(),
            Shape::Formula { formula, .. } => formula.kind().description().label.to_owned(),
        }
    }

    pub fn value_for(&self, input: f32) -> f32 {
        self.source.curve.value_at(self.range.normalise(input)) * self.weight
    }
}

impl Score {
    /// The score of one bot. `read` gives an input's value from its index in the brain.
    pub fn value(&self, read: &impl Fn(usize) -> f32) -> f32 {
        match self {
            Self::Constant(constant, _) => *constant,
            Self::Curve(term) => term.value_for(read(term.input)),
            Self::Combined(combiner, parts) => combiner.fold(parts.iter().map(|part| part.value(read))),
        }
    }

    /// The constants and curves in it, in file order.
    pub fn leaves(&self) -> Vec<&Score> {
        match self {
            Self::Constant(..) | Self::Curve(_) => vec![self],
            Self::Combined(_, parts) => parts.iter().flat_map(Self::leaves).collect(),
        }
    }

    /// The curves in it, in file order.
    pub fn curves(&self) -> impl Iterator<Item = &CurveTerm> {
        self.leaves().into_iter().filter_map(|leaf| match leaf {
            Self::Curve(term) => Some(term),
            Self::Constant(..) | Self::Combined(..) => None,
        })
    }

    /// Calls `visit` with each input that it reads, once for each curve.
    pub fn for_each_input(&self, visit: &mut impl FnMut(usize)) {
        match self {
            Self::Constant(..) => {}
            Self::Curve(term) => visit(term.input),
            Self::Combined(_, parts) => parts.iter().for_each(|part| part.for_each_input(visit)),
        }
    }

    /// The first input that it reads and that `wanted` accepts.
    pub fn find_input(&self, wanted: &impl Fn(usize) -> bool) -> Option<usize> {
        match self {
            Self::Constant(..) => None,
            Self::Curve(term) => wanted(term.input).then_some(term.input),
            Self::Combined(_, parts) => parts.iter().find_map(|part| part.find_input(wanted)),
        }
    }
}
