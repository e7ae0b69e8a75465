//! The shapes and the segments that a curve's file may name.

use strum::{EnumIter, IntoEnumIterator};

use super::{Formula, Segment};
use crate::file::{Description, Domain, Family, Field, NumberField};

pub(crate) const FROM: NumberField =
    NumberField::with_default("from", Domain::Any, 0.0, "The height where the formula gives 0.")
        .with_drag_speed(0.005);
pub(crate) const TO: NumberField =
    NumberField::with_default("to", Domain::Any, 1.0, "The height where the formula gives 1.")
        .with_drag_speed(0.005);
pub(super) const EXPONENT: NumberField = NumberField::new(
    "exponent",
    Domain::NotNegative,
    2.0,
    "Above 1 the curve changes late, and below 1 early.",
);
pub(crate) const ORIGIN: NumberField = NumberField::with_default(
    "origin",
    Domain::Position,
    0.0,
    "The input that the curve starts from. At the far end it mirrors the curve, and in the middle it gives a U.",
);
pub(super) const LOGIT_STEEPNESS: NumberField =
    NumberField::new("steepness", Domain::Positive, 10.0, "The higher it is, the flatter the middle.")
        .with_drag_speed(0.1);
pub(super) const CYCLES: NumberField =
    NumberField::with_default("cycles", Domain::Any, 1.0, "How many waves fit in the range.")
        .with_drag_speed(0.01);
pub(super) const PHASE: NumberField = NumberField::with_default(
    "phase",
    Domain::Any,
    0.0,
    "How far into a wave the curve starts, from 0 to 1.",
)
.with_drag_speed(0.005);
pub(super) const MIDPOINT: NumberField =
    NumberField::new("midpoint", Domain::Position, 0.5, "The input at which the curve is halfway.");
pub(super) const STEEPNESS: NumberField =
    NumberField::new("steepness", Domain::Any, 14.0, "How sharply the curve changes at its midpoint.")
        .with_drag_speed(0.1);
pub(super) const CENTRE: NumberField =
    NumberField::new("centre", Domain::Position, 0.5, "The input at which the curve peaks.");
pub(super) const WIDTH: NumberField = NumberField::new(
    "width",
    Domain::Positive,
    0.15,
    "The bell's standard deviation, as a fraction of the range.",
)
.with_drag_speed(0.002);
pub(super) const AT: NumberField =
    NumberField::new("at", Domain::Position, 0.5, "The input at which the curve jumps.");

/// The name that a shape starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter)]
pub(crate) enum ShapeKind {
    Keys,
    Linear,
    Power,
    Logistic,
    Logit,
    Bell,
    Sine,
    Step,
}

impl Family for ShapeKind {
    const NOUN: &'static str = "shape";

    fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }

    fn description(self) -> Description {
        use Field::Number;

        match self {
            Self::Keys => Description::new("Keys", "keys", "a curve through points that you can drag")
                .with_arguments(&[Field::Other("keys")])
                .with_example("([(x: 0, y: 0), (x: 1, y: 1)])"),
            Self::Linear => Description::new("Linear", "linear", "a straight line")
                .with_fields(&[Number(FROM), Number(TO)])
                .with_example("()"),
            Self::Power => Description::new("Power", "power", "a curve that changes late, or early")
                .with_fields(&[Number(EXPONENT), Number(ORIGIN), Number(FROM), Number(TO)])
                .with_example("(exponent: 2)"),
            Self::Logistic => {
                Description::new("Logistic", "logistic", "an S that changes most around its midpoint")
                    .with_fields(&[Number(MIDPOINT), Number(STEEPNESS), Number(FROM), Number(TO)])
                    .with_example("(midpoint: 0.5, steepness: 14)")
            }
            Self::Logit => Description::new("Logit", "logit", "a curve that changes most at both ends")
                .with_fields(&[Number(LOGIT_STEEPNESS), Number(FROM), Number(TO)])
                .with_example("(steepness: 10)"),
            Self::Sine => Description::new("Sine", "sine", "a wave")
                .with_fields(&[Number(CYCLES), Number(PHASE), Number(FROM), Number(TO)])
                .with_example("(cycles: 2)"),
            Self::Bell => Description::new("Bell", "bell", "a peak around one input")
                .with_fields(&[Number(CENTRE), Number(WIDTH), Number(FROM), Number(TO)])
                .with_example("(centre: 0.5, width: 0.15)"),
            Self::Step => Description::new("Step", "step", "a jump at one input")
                .with_fields(&[Number(AT), Number(FROM), Number(TO)])
                .with_example("(at: 0.5)"),
        }
    }
}

impl ShapeKind {
    /// A formula of this kind, for a reader to fill in. Keys have none.
    pub(super) fn blank_formula(self) -> Option<Formula> {
        match self {
            Self::Keys => None,
            Self::Linear => Some(Formula::Linear),
            Self::Power => Some(Formula::Power { exponent: 0.0, origin: 0.0 }),
            Self::Logit => Some(Formula::Logit { steepness: 0.0 }),
            Self::Sine => Some(Formula::Sine { cycles: 0.0, phase: 0.0 }),
            Self::Logistic => Some(Formula::Logistic { midpoint: 0.0, steepness: 0.0 }),
            Self::Bell => Some(Formula::Bell { centre: 0.0, width: 0.0 }),
            Self::Step => Some(Formula::Step { at: 0.0 }),
        }
    }
}

impl Family for Segment {
    const NOUN: &'static str = "segment";

    // Deriving `EnumIter` would add strum's trait to the public API.
    fn all() -> impl Iterator<Item = Self> {
        [Self::Linear, Self::Step, Self::Cubic].into_iter()
    }

    fn description(self) -> Description {
        match self {
            Self::Linear => Description::new("Linear", "Linear", "in a straight line"),
            Self::Step => Description::new("Step", "Step", "level, then with a jump"),
            Self::Cubic => Description::new("Cubic", "Cubic", "in a smooth bend"),
        }
    }
}
