//! Inputs, conditions and scores, for one bot and for a column of bots.
//!
//! A NaN input spreads to every result that reads it, which is how a node is ruled out.

mod bounds;
mod ceiling;
mod columns;
mod combiner;
mod condition;
mod input;
mod operand;
mod origin;
mod range;
mod read;
mod strength;
mod syntax;
mod vocabulary;

pub use input::Input;

pub(crate) use bounds::Bounds;
pub(crate) use ceiling::Ceiling;
pub(crate) use columns::{Column, ColumnScorer, Gather, ROWS, vectorised};
pub(crate) use combiner::Combiner;
pub(crate) use condition::{Comparison, Condition, Relation, active_condition};
pub(crate) use input::rounded;
pub(crate) use operand::Operand;
pub(crate) use origin::{ClockKind, NodeClock, Origin};
pub(crate) use range::{Range, VariableRange, WrittenOperand, WrittenRange};
pub(crate) use read::{CurveReplacement, ScoreContext, ScoreReader};
pub(crate) use strength::{Strength, clears_threshold, momentum_bonus};
pub(crate) use syntax::{
    CONSTANT, ConditionKind, MODIFIER, MOMENTUM, Operands, RETRY, ScoreKind, THRESHOLD, WEIGHT,
};
pub(crate) use vocabulary::{Declared, DeclaredInput, TargetSet, Vocabulary};

use crate::{
    curve::{CurveSource, Shape},
    file::{Family, Place, short_name},
    text::t,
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

/// An input or a score through a curve, times a weight.
#[derive(Clone, Debug)]
pub(crate) struct CurveTerm {
    pub argument: CurveArgument,
    /// The curve's own range, or else the input's in the file that the term is written in.
    pub range: VariableRange,
    pub has_own_range: bool,
    pub weight: f32,
    pub source: CurveSource,
}

/// What a curve is read at.
#[derive(Clone, Debug)]
pub(crate) enum CurveArgument {
    Input(usize),
    Score(Box<Score>),
}

impl CurveTerm {
    /// The name of the curve's file or, for a curve that is written in the brain, of its shape.
    pub fn name(&self) -> String {
        let has_own_file = self.source.about.is_some();
        if has_own_file {
            return short_name(self.source.place.source.path()).to_owned();
        }
        match self.source.curve.shape() {
            Shape::Keys(_) => t("its own curve").to_owned(),
            Shape::Formula { formula, .. } => t(formula.kind().description().label).to_owned(),
        }
    }

    /// The input that it is a curve on, unless it is over a score.
    pub fn input(&self) -> Option<usize> {
        match self.argument {
            CurveArgument::Input(input) => Some(input),
            CurveArgument::Score(_) => None,
        }
    }

    pub fn inner_score(&self) -> Option<&Score> {
        match &self.argument {
            CurveArgument::Input(_) => None,
            CurveArgument::Score(score) => Some(score),
        }
    }

    /// The point in 0..=1 at which one bot reads the curve.
    #[inline]
    pub fn x(&self, read: &impl Fn(usize) -> f32) -> f32 {
        let argument = match &self.argument {
            CurveArgument::Input(input) => read(*input),
            CurveArgument::Score(score) => score.value(read),
        };
        self.range.resolve(read).normalise_or_nan(argument)
    }
}

impl Score {
    /// The score of one bot. `read` gives an input's value from its index in the brain.
    pub fn value(&self, read: &impl Fn(usize) -> f32) -> f32 {
        match self {
            Self::Constant(constant, _) => *constant,
            Self::Curve(term) => term.source.curve.value_at(term.x(read)) * term.weight,
            Self::Combined(combiner, parts) => combiner.fold(parts.iter().map(|part| part.value(read))),
        }
    }

    /// The constants and curves in it, in file order. A curve over a score comes before that score's own.
    pub fn terms(&self) -> Vec<&Score> {
        match self {
            Self::Constant(..) => vec![self],
            Self::Curve(term) => {
                [self].into_iter().chain(term.inner_score().into_iter().flat_map(Self::terms)).collect()
            }
            Self::Combined(_, parts) => parts.iter().flat_map(Self::terms).collect(),
        }
    }

    /// The curves in it, in the order of [`terms`](Self::terms).
    pub fn curves(&self) -> impl Iterator<Item = &CurveTerm> {
        self.terms().into_iter().filter_map(|term| match term {
            Self::Curve(term) => Some(term),
            Self::Constant(..) | Self::Combined(..) => None,
        })
    }

    /// Calls `visit` with each input that it reads, once for each use.
    pub fn for_each_input(&self, visit: &mut impl FnMut(usize)) {
        match self {
            Self::Constant(..) => {}
            Self::Curve(term) => {
                match &term.argument {
                    CurveArgument::Input(input) => visit(*input),
                    CurveArgument::Score(score) => score.for_each_input(visit),
                }
                term.range.inputs().for_each(visit);
            }
            Self::Combined(_, parts) => parts.iter().for_each(|part| part.for_each_input(visit)),
        }
    }

    /// The first input that it reads and that `wanted` accepts.
    pub fn find_input(&self, wanted: &impl Fn(usize) -> bool) -> Option<usize> {
        let mut found = None;
        self.for_each_input(&mut |input| found = found.or_else(|| wanted(input).then_some(input)));
        found
    }

    /// The input that makes it NaN for one bot: one that is NaN itself, or whose range has equal ends.
    pub fn find_nan(&self, read: &impl Fn(usize) -> f32) -> Option<usize> {
        self.find_input(&|input| read(input).is_nan()).or_else(|| {
            let term = self.curves().find(|term| !term.range.resolve(read).is_usable())?;
            term.input().or(term.range.inputs().next())
        })
    }
}
