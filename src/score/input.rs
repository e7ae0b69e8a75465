//! The inputs that a brain declares.

use std::collections::BTreeMap;

use crate::file::{Diagnostic, Diagnostics, Place, Record, Value};

/// The stretch of an input that a curve's 0..1 stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Range {
    pub low: f32,
    pub high: f32,
}

impl Range {
    pub const UNIT: Self = Self { low: 0.0, high: 1.0 };

    /// A true division, so that 30 of 0..100 is exactly the 0.3 at which a step is written.
    #[inline(always)]
    pub fn normalise(self, input: f32) -> f32 {
        ((input - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// The input for a share.
    pub fn at(self, share: f32) -> f32 {
        self.low + (self.high - self.low) * share
    }

    fn read(value: &Value) -> Result<Self, Diagnostic> {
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

/// A number that a brain needs from the game.
#[derive(Clone, Debug)]
pub struct Input {
    pub(crate) name: String,
    pub(crate) range: Range,
    /// The file gives the range, which is otherwise 0..1.
    pub(crate) has_range: bool,
    pub(crate) unit: String,
    pub(crate) of: Option<String>,
    /// The position of `of` among the brain's sets of targets, once they are known.
    pub(crate) set: Option<usize>,
    /// A reflected component field to read it from, such as `"Health.current"`.
    pub(crate) field: Option<Value>,
    /// The name of a tactic, if it is the bot's place among that one's members.
    pub(crate) tactic: Option<String>,
    /// A topic, if it is how fresh the bot's last message on that is.
    pub(crate) message: Option<String>,
    pub(crate) place: Place,
}

impl Input {
    /// The name that the brain and the game know it by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The values that a curve sees as 0 and as 1.
    pub fn range(&self) -> (f32, f32) {
        (self.range.low, self.range.high)
    }

    /// The unit to show after a value; often empty.
    pub fn unit(&self) -> &str {
        &self.unit
    }

    /// The set of targets that it describes, if it is not about the bot itself.
    pub fn of(&self) -> Option<&str> {
        self.of.as_deref()
    }

    /// A value with its unit, such as "4.2 m".
    pub(crate) fn quantity(&self, value: f32) -> String {
        let unit = if value.is_finite() { self.unit() } else { "" };
        format!("{} {unit}", rounded(value)).trim_end().to_owned()
    }

    /// Reads `inputs: {…}`.
    pub(crate) fn read_all(value: &Value, faults: &mut Diagnostics) -> Vec<Input> {
        let entries = faults.keep(value.map("inputs: {\"health\": (range: (0, 100))}")).unwrap_or_default();
        let mut inputs = Vec::new();
        for entry in entries {
            let mut input = Input {
                name: entry.name.to_string(),
                range: Range::UNIT,
                has_range: entry.value.field("range").is_some(),
                unit: String::new(),
                of: None,
                set: None,
                field: None,
                tactic: None,
                message: None,
                place: entry.name_place.clone(),
            };
            // A faulty declaration still declares, or each use of it would be an error too.
            if let Some(record) = Record::new(
                &entry.value,
                "an input",
                &["range", "unit", "of", "field", "tactic", "message"],
                faults,
            ) {
                input.range = record.optional("range", Range::read, faults).unwrap_or(Range::UNIT);
                input.unit = record.optional("unit", Value::text, faults).unwrap_or_default().to_owned();
                input.of = record.optional("of", Value::label, faults).map(str::to_owned);
                input.tactic = record.optional("tactic", Value::label, faults).map(str::to_owned);
                input.message = record.optional("message", Value::label, faults).map(str::to_owned);
                let mut sources =
                    ["field", "tactic", "message"].into_iter().filter(|name| record.get(name).is_some());
                if let Some((first, second)) = sources.next().zip(sources.next()) {
                    let error =
                        entry.value.error(format!("an input cannot have both `{first}` and `{second}`"));
                    faults.push(error.with_help("declare two inputs"));
                }
                input.field = record.optional("field", |field| field.label().map(|_| field.clone()), faults);
            }
            inputs.push(input);
        }
        inputs
    }
}

/// The inputs that one file may name, each with its position in the whole brain and its range.
pub(crate) type Declared = BTreeMap<String, (usize, Range)>;

/// A number for people: about three digits, and no trailing zeros.
pub(crate) fn rounded(number: f32) -> String {
    let decimals = match number.abs() {
        _ if number.is_nan() => return "no value".to_owned(),
        f32::INFINITY => return format!("{}infinity", if number < 0.0 { "-" } else { "" }),
        100.0.. => return format!("{number:.0}"),
        1.0.. => 1,
        0.1.. => 2,
        _ => 3,
    };
    let text = format!("{:.decimals$}", number + 0.0);
    match text.trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".to_owned(),
        text => text.to_owned(),
    }
}

#[test]
fn numbers_are_rounded_for_people() {
    let numbers = [123.4, 4.25001, 0.5, -0.0001, f32::NAN, f32::INFINITY, f32::NEG_INFINITY];
    assert_eq!(numbers.map(rounded), ["123", "4.3", "0.5", "0", "no value", "infinity", "-infinity"]);
}
