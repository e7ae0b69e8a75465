//! The range of an input: in numbers, and as a file gives it.

use super::Operand;
use crate::file::{Diagnostic, Value};

/// The values of an input that a curve sees as 0 and as 1. In a reversed range, `start` is the greater.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Range {
    pub start: f32,
    pub end: f32,
}

impl Range {
    pub const UNIT: Self = Self { start: 0.0, end: 1.0 };

    /// Maps an input to 0..=1. The ends must differ.
    ///
    /// This divides, and does not multiply by a reciprocal, so that 30 of 0..100 is exactly the 0.3
    /// at which a step is written.
    #[inline(always)]
    pub fn normalise(self, input: f32) -> f32 {
        ((input - self.start) / (self.end - self.start)).clamp(0.0, 1.0)
    }

    /// Like [`normalise`](Self::normalise), but gives NaN if the ends are equal.
    #[inline(always)]
    pub fn normalise_or_nan(self, input: f32) -> f32 {
        let x = self.normalise(input);
        if self.start == self.end { f32::NAN } else { x }
    }

    /// The input that a curve sees as `x`.
    pub fn at(self, x: f32) -> f32 {
        self.start + (self.end - self.start) * x
    }

    pub fn min(self) -> f32 {
        self.start.min(self.end)
    }

    pub fn max(self) -> f32 {
        self.start.max(self.end)
    }

    pub fn width(self) -> f32 {
        (self.end - self.start).abs()
    }

    /// The same values, from the least to the greatest.
    pub fn rising(self) -> Self {
        Self { start: self.min(), end: self.max() }
    }

    /// Whether it can be an axis: its ends are finite, and differ.
    pub fn is_usable(self) -> bool {
        self.width().is_finite() && self.width() > 0.0
    }
}

/// A range whose ends may be other inputs, and so differ from one bot to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct VariableRange {
    pub start: Operand,
    pub end: Operand,
    /// The range to show where there is no bot. An end that is an input is taken from that input's own range.
    pub typical: Range,
}

impl From<Range> for VariableRange {
    fn from(range: Range) -> Self {
        Self { start: Operand::Number(range.start), end: Operand::Number(range.end), typical: range }
    }
}

impl VariableRange {
    /// `range_of` gives the range of an input that an end names.
    pub(super) fn new(start: Operand, end: Operand, range_of: impl Fn(usize) -> Range) -> Self {
        let ends_of = |operand: Operand| match operand {
            Operand::Number(number) => [number, number],
            Operand::Input(input) => [range_of(input).min(), range_of(input).max()],
        };
        let [start_min, start_max] = ends_of(start);
        let [end_min, end_max] = ends_of(end);
        let rising = Range { start: start_min, end: end_max };
        let falling = Range { start: start_max, end: end_min };
        let widest = if falling.width() > rising.width() { falling } else { rising };
        Self { start, end, typical: if widest.is_usable() { widest } else { Range::UNIT } }
    }

    /// The range, if it is the same for every bot.
    #[inline(always)]
    pub fn fixed(self) -> Option<Range> {
        matches!((self.start, self.end), (Operand::Number(_), Operand::Number(_))).then_some(self.typical)
    }

    /// The range for one bot.
    #[inline(always)]
    pub fn resolve(self, read: &impl Fn(usize) -> f32) -> Range {
        Range { start: self.start.value(read), end: self.end.value(read) }
    }

    /// Like [`resolve`](Self::resolve), but falls back to the typical range if that one could not be an axis.
    pub fn for_display(self, read: &impl Fn(usize) -> f32) -> Range {
        Some(self.resolve(read)).filter(|range| range.is_usable()).unwrap_or(self.typical)
    }

    /// The inputs that its ends name.
    pub fn inputs(self) -> impl Iterator<Item = usize> {
        self.start.input().into_iter().chain(self.end.input())
    }
}

/// A `range: (…, …)` whose names have yet to be looked up.
#[derive(Clone, Debug)]
pub(crate) struct WrittenRange(pub [WrittenOperand; 2]);

#[derive(Clone, Debug)]
pub(crate) enum WrittenOperand {
    Number(f32),
    Name(Value),
}

impl WrittenOperand {
    pub fn read(value: &Value) -> Result<Self, Diagnostic> {
        match (value.text(), value.name()) {
            (Ok(_), _) => Ok(Self::Name(value.clone())),
            (Err(needs_quotes), Some(_)) => Err(needs_quotes),
            (Err(_), None) => value.number().map(Self::Number),
        }
    }

    /// The number or the quoted name, as a file writes it.
    pub fn to_text(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Name(name) => name.place.text().to_owned(),
        }
    }

    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Number(_) => None,
            Self::Name(name) => name.text().ok(),
        }
    }
}

impl WrittenRange {
    pub const UNIT: Self = Self([WrittenOperand::Number(0.0), WrittenOperand::Number(1.0)]);

    /// Reads the range of the input `owner`, or of a score if that is `None`.
    pub fn read(value: &Value, owner: Option<&str>) -> Result<Self, Diagnostic> {
        let [start, end] = value.arguments("range: (0, 100)")?;
        let range = Self([WrittenOperand::read(start)?, WrittenOperand::read(end)?]);
        let is_empty = match &range.0 {
            [WrittenOperand::Number(start), WrittenOperand::Number(end)] => start == end,
            [start, end] => start.name() == end.name(),
        };
        if is_empty {
            let message = format!("the range from {} to {} is empty", start.place.text(), end.place.text());
            let help =
                "write two different ends: the value that a curve sees as 0, then the one that it sees as 1";
            return Err(value.error(message).with_help(help));
        }
        if let Some(owner) = owner
            && let Some(own) = [start, end].into_iter().find(|end| end.text().ok() == Some(owner))
        {
            let help = format!("write a number, or name another input, such as \"max_{owner}\"");
            return Err(own.error(format!("the range of {owner:?} depends on itself")).with_help(help));
        }
        Ok(range)
    }

    /// The range with 0 for a start that is a name, and 1 for such an end.
    pub fn numbers(&self) -> Range {
        let number = |end: usize, default: f32| match self.0[end] {
            WrittenOperand::Number(number) => number,
            WrittenOperand::Name(_) => default,
        };
        Range { start: number(0, 0.0), end: number(1, 1.0) }
    }
}
