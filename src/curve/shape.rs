//! A curve as its file describes it.

use super::{
    Formula, Key, ShapeKind,
    syntax::{FROM, ORIGIN, TO},
};
use crate::file::NumberField;

/// The keys or the formula of a curve.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    /// The keys are in order of x, and there is at least one.
    Keys(Vec<Key>),
    /// The formula's 0 and 1 are mapped to the heights `from` and `to`.
    Formula { formula: Formula, from: f32, to: f32 },
}

impl Shape {
    /// A formula with the default heights.
    pub(super) fn of_formula(formula: Formula) -> Self {
        Self::Formula { formula, from: FROM.initial, to: TO.initial }
    }

    pub fn kind(&self) -> ShapeKind {
        match self {
            Self::Keys(_) => ShapeKind::Keys,
            Self::Formula { formula, .. } => formula.kind(),
        }
    }

    /// The values of x at which the curve turns or jumps.
    pub fn breakpoints(&self) -> Vec<f32> {
        match self {
            Self::Keys(keys) => keys.iter().map(|key| key.x).collect(),
            Self::Formula { formula, .. } => formula.breakpoint().into_iter().collect(),
        }
    }

    /// A formula's named numbers, in the order in which files write them. Keys have none.
    pub fn numbers_mut(&mut self) -> Vec<(NumberField, &mut f32)> {
        match self {
            Self::Keys(_) => Vec::new(),
            Self::Formula { formula, from, to } => {
                let mut numbers = formula.parameters_mut();
                numbers.extend([(FROM, from), (TO, to)]);
                numbers
            }
        }
    }

    /// The numbers that a file spells out. The usual `origin` is left out, since few curves need one.
    pub(super) fn numbers(&self) -> Vec<(NumberField, f32)> {
        let mut shape = self.clone();
        let numbers = shape.numbers_mut().into_iter().map(|(field, number)| (field, *number));
        numbers.filter(|number| *number != (ORIGIN, ORIGIN.initial)).collect()
    }
}
