//! Conditions on inputs.

use super::{Combiner, Operand};
use crate::text::{t, tr};

/// A test on inputs.
#[derive(Clone, Debug)]
pub(crate) enum Condition {
    Compare(Comparison),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Not(Box<Condition>),
}

/// An input, set against a number or another input.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Comparison {
    /// The input's index in the brain.
    pub input: usize,
    pub relation: Relation,
    pub limit: Operand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Above,
    Below,
    AtLeast,
    AtMost,
    Equals,
}

impl Relation {
    #[inline(always)]
    pub(super) fn holds(self, value: f32, limit: f32) -> bool {
        match self {
            Self::Above => value > limit,
            Self::Below => value < limit,
            Self::AtLeast => value >= limit,
            Self::AtMost => value <= limit,
            Self::Equals => value == limit,
        }
    }

    /// The result as 1 or 0. A NaN gives NaN, so that `Not` cannot turn it into a yes.
    #[inline(always)]
    pub(super) fn truth(self, value: f32, limit: f32) -> f32 {
        if value.is_nan() | limit.is_nan() { f32::NAN } else { f32::from(self.holds(value, limit)) }
    }

    fn words(self) -> &'static str {
        match self {
            Self::Above => t("is above"),
            Self::Below => t("is below"),
            Self::AtLeast => t("is at least"),
            Self::AtMost => t("is at most"),
            Self::Equals => t("is"),
        }
    }

    fn opposite_words(self) -> &'static str {
        match self {
            Self::Above => Self::AtMost.words(),
            Self::Below => Self::AtLeast.words(),
            Self::AtLeast => Self::Below.words(),
            Self::AtMost => Self::Above.words(),
            Self::Equals => t("is not"),
        }
    }
}

impl Comparison {
    #[inline(always)]
    pub fn truth(&self, read: &impl Fn(usize) -> f32) -> f32 {
        self.relation.truth(read(self.input), self.limit.value(read))
    }

    pub fn inputs(self) -> impl Iterator<Item = usize> {
        [self.input].into_iter().chain(self.limit.input())
    }

    fn describe(self, relation: &str, name: &impl Fn(usize) -> String) -> String {
        format!("{} {relation} {}", name(self.input), self.limit.describe(name))
    }
}

/// The condition that applies now: `when` to start, and `keep`, if there is one, to go on running.
#[inline]
pub(crate) fn active_condition<'a>(
    when: Option<&'a Condition>,
    keep: Option<&'a Condition>,
    is_running: bool,
) -> Option<&'a Condition> {
    if is_running { keep.or(when) } else { when }
}

impl Condition {
    /// Gives 1 if it holds, 0 if not, and NaN if it reads a NaN.
    pub fn truth(&self, read: &impl Fn(usize) -> f32) -> f32 {
        match self {
            Self::Compare(comparison) => comparison.truth(read),
            Self::All(parts) => Combiner::Min.fold(parts.iter().map(|part| part.truth(read))),
            Self::Any(parts) => Combiner::Max.fold(parts.iter().map(|part| part.truth(read))),
            Self::Not(inner) => 1.0 - inner.truth(read),
        }
    }

    /// The conditions that must each hold for this one to: the parts of an `All`, or else itself.
    pub fn required_parts(&self) -> &[Self] {
        match self {
            Self::All(parts) => parts,
            Self::Compare(_) | Self::Any(_) | Self::Not(_) => std::slice::from_ref(self),
        }
    }

    /// Calls `visit` with each input that it reads, once for each comparison.
    pub fn for_each_input(&self, visit: &mut impl FnMut(usize)) {
        match self {
            Self::Compare(comparison) => comparison.inputs().for_each(visit),
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|part| part.for_each_input(visit)),
            Self::Not(inner) => inner.for_each_input(visit),
        }
    }

    /// Its comparisons, in file order.
    pub fn comparisons(&self) -> Vec<Comparison> {
        match self {
            Self::Compare(comparison) => vec![*comparison],
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::comparisons).collect(),
            Self::Not(inner) => inner.comparisons(),
        }
    }

    /// The first input that it reads and that `wanted` accepts.
    pub fn find_input(&self, wanted: &impl Fn(usize) -> bool) -> Option<usize> {
        match self {
            Self::Compare(comparison) => comparison.inputs().find(|input| wanted(*input)),
            Self::All(parts) | Self::Any(parts) => parts.iter().find_map(|part| part.find_input(wanted)),
            Self::Not(inner) => inner.find_input(wanted),
        }
    }

    /// The condition in words, such as "health is above 30 and ammo is at least 1".
    pub fn describe(&self, name: &impl Fn(usize) -> String) -> String {
        match self {
            Self::Compare(comparison) => comparison.describe(comparison.relation.words(), name),
            Self::All(parts) => describe_list(parts, t("and"), name),
            Self::Any(parts) => describe_list(parts, t("or"), name),
            Self::Not(inner) => match **inner {
                Self::Compare(comparison) => comparison.describe(comparison.relation.opposite_words(), name),
                Self::All(_) | Self::Any(_) | Self::Not(_) => {
                    tr!("not ({condition})", condition = inner.describe(name))
                }
            },
        }
    }
}

fn describe_list(parts: &[Condition], conjunction: &str, name: &impl Fn(usize) -> String) -> String {
    let describe_part = |part: &Condition| match part {
        Condition::All(_) | Condition::Any(_) => format!("({})", part.describe(name)),
        Condition::Compare(_) | Condition::Not(_) => part.describe(name),
    };
    parts.iter().map(describe_part).collect::<Vec<_>>().join(&format!(" {conjunction} "))
}
