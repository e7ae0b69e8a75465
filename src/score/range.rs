//! The range of an input.

use crate::file::{Diagnostic, Value};

/// The values of an input that a curve sees as 0 and as 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Range {
    pub low: f32,
    pub high: f32,
}

impl Range {
    pub const UNIT: Self = Self { low: 0.0, high: 1.0 };

    /// Maps an input to 0..=1.
    ///
    /// This divides, and does not multiply by a reciprocal, so that 30 of 0..100 is exactly the 0.3
    /// at which a step is written.
    #[inline(always)]
    pub fn normalise(self, input: f32) -> f32 {
        ((input - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// The input that a curve sees as `x`.
    pub fn at(self, x: f32) -> f32 {
        self.low + (self.high - self.low) * x
    }

    pub(super) fn read(value: &Value) -> Result<Self, Diagnostic> {
        let [low, high] = value.arguments("range: (0, 100)")?;
        let low = low.number()?;
        let high = high.number()?;
        if low < high {
            return Ok(Self { low, high });
        }
        let help = "write the lower end first, then a higher one; to reverse an input, make its curve fall";
        Err(value.error(format!("the range from {low} to {high} is empty")).with_help(help))
    }
}
