//! The inputs that a brain declares.

use super::Range;
use crate::file::{Diagnostics, Place, Record, Value};

const FIELDS: [&str; 6] = ["range", "unit", "of", "field", "tactic", "message"];
/// The fields that say where the value comes from. An input has at most one of them.
const SOURCE_FIELDS: [&str; 3] = ["field", "tactic", "message"];

/// A number that a brain needs from the game.
#[derive(Clone, Debug)]
pub struct Input {
    pub(crate) name: String,
    pub(crate) range: Range,
    /// Whether the file gives the range, which is otherwise 0..1.
    pub(crate) has_range: bool,
    pub(crate) unit: String,
    pub(crate) of: Option<String>,
    /// The index of `of` among the brain's sets of targets, once they are known.
    pub(crate) set: Option<usize>,
    /// A reflected component field to read it from, such as `"Health.current"`.
    pub(crate) field: Option<Value>,
    /// The name of a tactic, if the input is the bot's place among that tactic's members.
    pub(crate) tactic: Option<String>,
    /// A topic, if the input is how fresh the bot's last message on that topic is.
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

    /// The text of its `field`, if it has one.
    pub(super) fn field_path(&self) -> Option<&str> {
        self.field.as_ref()?.text().ok()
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
            // A faulty declaration still declares the input, or each use of it would be an error too.
            input.read_fields(&entry.value, faults);
            inputs.push(input);
        }
        inputs
    }

    fn read_fields(&mut self, value: &Value, faults: &mut Diagnostics) {
        let Some(record) = Record::new(value, "an input", &FIELDS, faults) else { return };
        self.range = record.optional("range", Range::read, faults).unwrap_or(Range::UNIT);
        self.unit = record.optional("unit", Value::text, faults).unwrap_or_default().to_owned();
        self.of = record.optional("of", Value::label, faults).map(str::to_owned);
        self.tactic = record.optional("tactic", Value::label, faults).map(str::to_owned);
        self.message = record.optional("message", Value::label, faults).map(str::to_owned);

        let sources: Vec<&str> =
            SOURCE_FIELDS.into_iter().filter(|name| record.get(name).is_some()).collect();
        if let [first, second, ..] = sources[..] {
            let error = value.error(format!("an input cannot have both `{first}` and `{second}`"));
            faults.push(error.with_help("declare two inputs"));
        }
        self.field = record.optional("field", |field| field.label().map(|_| field.clone()), faults);
    }
}

/// Formats a number for people to read: about three digits, and no trailing zeros.
pub(crate) fn rounded(number: f32) -> String {
    if number.is_nan() {
        return "no value".to_owned();
    }
    if number.is_infinite() {
        return if number < 0.0 { "-infinity" } else { "infinity" }.to_owned();
    }
    let decimals = match number.abs() {
        100.0.. => return format!("{number:.0}"),
        1.0.. => 1,
        0.1.. => 2,
        _ => 3,
    };
    let text = format!("{number:.decimals$}");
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
