//! Conditions on inputs.

use super::Combiner;

/// A test on inputs. A comparison holds the input's index in the brain, and the limit.
#[derive(Clone, Debug)]
pub(crate) enum Condition {
    Above(usize, f32),
    Below(usize, f32),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Not(Box<Condition>),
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

/// A comparison's result as 1 or 0. A NaN input gives NaN, so that `Not` cannot turn it into a yes.
#[inline(always)]
pub(super) fn truth_of(holds: bool, input: f32) -> f32 {
    if input.is_nan() { f32::NAN } else { f32::from(holds) }
}

impl Condition {
    /// Gives 1 if it holds, 0 if not, and NaN if it reads a NaN.
    pub fn truth(&self, read: &impl Fn(usize) -> f32) -> f32 {
        match self {
            Self::Above(input, limit) => truth_of(read(*input) > *limit, read(*input)),
            Self::Below(input, limit) => truth_of(read(*input) < *limit, read(*input)),
            Self::All(parts) => Combiner::Min.fold(parts.iter().map(|part| part.truth(read))),
            Self::Any(parts) => Combiner::Max.fold(parts.iter().map(|part| part.truth(read))),
            Self::Not(inner) => 1.0 - inner.truth(read),
        }
    }

    /// The conditions that must each hold for this one to: the parts of an `All`, or else itself.
    pub fn required_parts(&self) -> &[Self] {
        match self {
            Self::All(parts) => parts,
            Self::Above(..) | Self::Below(..) | Self::Any(_) | Self::Not(_) => std::slice::from_ref(self),
        }
    }

    /// Calls `visit` with each input that it reads, once for each comparison.
    pub fn for_each_input(&self, visit: &mut impl FnMut(usize)) {
        match self {
            Self::Above(input, _) | Self::Below(input, _) => visit(*input),
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|part| part.for_each_input(visit)),
            Self::Not(inner) => inner.for_each_input(visit),
        }
    }

    /// The first input that it reads and that `wanted` accepts.
    pub fn find_input(&self, wanted: &impl Fn(usize) -> bool) -> Option<usize> {
        match self {
            Self::Above(input, _) | Self::Below(input, _) => wanted(*input).then_some(*input),
            Self::All(parts) | Self::Any(parts) => parts.iter().find_map(|part| part.find_input(wanted)),
            Self::Not(inner) => inner.find_input(wanted),
        }
    }

    /// The condition in words, such as "health is above 30 and ammo is at least 1".
    pub fn describe(&self, name: &impl Fn(usize) -> String) -> String {
        match self {
            Self::Above(input, limit) => format!("{} is above {limit}", name(*input)),
            Self::Below(input, limit) => format!("{} is below {limit}", name(*input)),
            Self::All(parts) => describe_list(parts, " and ", name),
            Self::Any(parts) => describe_list(parts, " or ", name),
            Self::Not(inner) => match **inner {
                Self::Above(input, limit) => format!("{} is at most {limit}", name(input)),
                Self::Below(input, limit) => format!("{} is at least {limit}", name(input)),
                Self::All(_) | Self::Any(_) | Self::Not(_) => format!("not ({})", inner.describe(name)),
            },
        }
    }
}

fn describe_list(parts: &[Condition], separator: &str, name: &impl Fn(usize) -> String) -> String {
    let describe_part = |part: &Condition| match part {
        Condition::All(_) | Condition::Any(_) => format!("({})", part.describe(name)),
        Condition::Above(..) | Condition::Below(..) | Condition::Not(_) => part.describe(name),
    };
    parts.iter().map(describe_part).collect::<Vec<_>>().join(separator)
}
