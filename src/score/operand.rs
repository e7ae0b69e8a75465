//! A number that is either written out or read from an input.

/// The limit of a comparison, or one end of a range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operand {
    Number(f32),
    /// The input's index in the brain.
    Input(usize),
}

impl Operand {
    #[inline(always)]
    pub fn value(self, read: &impl Fn(usize) -> f32) -> f32 {
        match self {
            Self::Number(number) => number,
            Self::Input(input) => read(input),
        }
    }

    pub fn input(self) -> Option<usize> {
        match self {
            Self::Number(_) => None,
            Self::Input(input) => Some(input),
        }
    }

    /// The number, or the input's name.
    pub fn describe(self, name: &impl Fn(usize) -> String) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Input(input) => name(input),
        }
    }
}
