//! Conditions on inputs.

use super::Combiner;

#[derive(Clone, Debug)]
pub(crate) enum Condition {
    Above(usize, f32),
    Below(usize, f32),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Not(Box<Condition>),
}

/// 1 or 0; or NaN, which `Not` must not be able to turn into a yes.
#[inline(always)]
pub(super) fn truth_of(holds: bool, input: f32) -> f32 {
    if input.is_nan() { f32::NAN } else { f32::from(holds) }
}

impl Condition {
    /// 1 if it holds, 0 if not, and NaN if it reads a NaN.
    pub fn truth(&self, read: &impl Fn(usize) -> f32) -> f32 {
        match self {
            Self::Above(input, limit) => truth_of(read(*input) > *limit, read(*input)),
            Self::Below(input, limit) => truth_of(read(*input) < *limit, read(*input)),
            Self::All(parts) => Combiner::Min.fold(parts.iter().map(|part| part.truth(read))),
            Self::Any(parts) => Combiner::Max.fold(parts.iter().map(|part| part.truth(read))),
            Self::Not(inner) => 1.0 - inner.truth(read),
        }
    }

    /// The first input that it reads and that `wanted` accepts.
    pub fn find_input(&self, wanted: &impl Fn(usize) -> bool) -> Option<usize> {
        match self {
            Self::Above(input, _) | Self::Below(input, _) => Some(*input).filter(|input| wanted(*input)),
            Self::All(parts) | Self::Any(parts) => parts.iter().find_map(|part| part.find_input(wanted)),
            Self::Not(inner) => inner.find_input(wanted),
        }
    }

    /// In words, such as "health is above 30 and ammo is not below 1".
    pub fn describe(&self, name: &impl Fn(usize) -> String) -> String {
        let joined = |parts: &[Condition], word: &str| {
            let bracketed = |part: &Condition| match part {
                Self::All(_) | Self::Any(_) => format!("({})", part.describe(name)),
                _ => part.describe(name),
            };
            parts.iter().map(bracketed).collect::<Vec<_>>().join(word)
        };
        match self {
            Self::Above(input, limit) => format!("{} is above {limit}", name(*input)),
            Self::Below(input, limit) => format!("{} is below {limit}", name(*input)),
            Self::All(parts) => joined(parts, " and "),
            Self::Any(parts) => joined(parts, " or "),
            Self::Not(inner) => match **inner {
                Self::Above(input, limit) => format!("{} is at most {limit}", name(input)),
                Self::Below(input, limit) => format!("{} is at least {limit}", name(input)),
                _ => format!("not ({})", inner.describe(name)),
            },
        }
    }
}
