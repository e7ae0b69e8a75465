//! The scores and the conditions that a file may name.

use strum::{EnumIter, IntoEnumIterator};

use super::Combiner;
use crate::file::{Description, Domain, Family, Field, NumberField};

pub(crate) const CONSTANT: NumberField =
    NumberField::new("value", Domain::Any, 0.5, "The score.").with_drag_speed(0.005);
pub(crate) const WEIGHT: NumberField = NumberField::with_default(
    "weight",
    Domain::Any,
    1.0,
    "Its weight: the curve's height is multiplied by this.",
)
.with_drag_speed(0.005);

// A brain's scopes and nodes share these fields with a tree's `Utility` and its options.
pub(crate) const MOMENTUM: NumberField =
    NumberField::with_default("momentum", Domain::NotNegative, 0.0, "the running node's lead")
        .with_drag_speed(0.002);
pub(crate) const THRESHOLD: NumberField =
    NumberField::with_default("threshold", Domain::Any, 0.0, "a value must be above it")
        .with_drag_speed(0.002);
pub(crate) const MODIFIER: NumberField =
    NumberField::with_default("modifier", Domain::Any, 0.0, "Added to the score.").with_drag_speed(0.005);
pub(crate) const RETRY: NumberField =
    NumberField::with_default("retry", Domain::NotNegative, 1.0, "s of rest after it fails");

/// The name that a score starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter)]
pub(crate) enum ScoreKind {
    Constant,
    Curve,
    #[strum(disabled)]
    Combined(Combiner),
}

impl ScoreKind {
    /// Whether it is a constant or a curve, and so has no list of other scores.
    pub fn is_term(self) -> bool {
        match self {
            Self::Constant | Self::Curve => true,
            Self::Combined(_) => false,
        }
    }

    /// Whether its list holds `(chance: …, worth: …)` records in place of scores.
    pub fn takes_outcomes(self) -> bool {
        match self {
            Self::Constant | Self::Curve => false,
            Self::Combined(combiner) => combiner.takes_outcomes(),
        }
    }
}

impl Family for ScoreKind {
    const NOUN: &'static str = "score";

    fn all() -> impl Iterator<Item = Self> {
        Self::iter().chain(Combiner::iter().map(Self::Combined))
    }

    fn description(self) -> Description {
        match self {
            Self::Constant => Description::new("Constant", "constant", "the same number, whatever happens")
                .with_arguments(&[Field::Number(CONSTANT)])
                .with_example("(0.3)"),
            Self::Curve => Description::new("Curve", "curve", "an input or a score, through a curve")
                .with_fields(&[
                    Field::Input("input"),
                    Field::Other("score"),
                    Field::Input("range"),
                    Field::File("file"),
                    Field::Other("shape"),
                    Field::Number(WEIGHT),
                    Field::Other("locked"),
                ])
                .with_example(r#"(input: "health", shape: Linear())"#),
            Self::Combined(combiner) => combiner.definition().description,
        }
    }
}

/// The name that a condition starts with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumIter)]
pub(crate) enum ConditionKind {
    /// A new condition in the editor starts as this.
    #[default]
    Above,
    Below,
    AtLeast,
    AtMost,
    Equals,
    All,
    Any,
    Not,
}

/// What is between a condition's brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operands {
    /// An input, and a limit that is a number or another input.
    Comparison,
    /// A list of conditions.
    List,
    /// One condition.
    Single,
}

impl ConditionKind {
    pub fn operands(self) -> Operands {
        match self {
            Self::Above | Self::Below | Self::AtLeast | Self::AtMost | Self::Equals => Operands::Comparison,
            Self::All | Self::Any => Operands::List,
            Self::Not => Operands::Single,
        }
    }
}

impl Family for ConditionKind {
    const NOUN: &'static str = "condition";

    fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }

    fn description(self) -> Description {
        let description = match self {
            Self::Above => Description::new("Above", "above", "the input is more than a number"),
            Self::Below => Description::new("Below", "below", "the input is less than a number"),
            Self::AtLeast => Description::new("AtLeast", "at least", "the input is a number, or more"),
            Self::AtMost => Description::new("AtMost", "at most", "the input is a number, or less"),
            Self::Equals => Description::new("Equals", "equals", "the input is exactly a number"),
            Self::All => Description::new("All", "all of", "several conditions hold together"),
            Self::Any => Description::new("Any", "any of", "at least one of several holds"),
            Self::Not => Description::new("Not", "not", "the opposite of a condition"),
        };
        match self.operands() {
            Operands::Comparison => description
                .with_arguments(&[Field::Input("input"), Field::Input("limit")])
                .with_example(r#"("health", 30)"#),
            Operands::List => {
                description.with_arguments(&[Field::Other("conditions")]).with_example("([…, …])")
            }
            Operands::Single => description
                .with_arguments(&[Field::Other("condition")])
                .with_example(r#"(Above("health", 30))"#),
        }
    }
}
