//! The inputs that a brain declares.

use super::{NodeClock, Origin, Range, VariableRange, WrittenRange, origin::ORIGIN_FIELDS};
use crate::{
    file::{Diagnostics, Place, Record, Value},
    text::t,
};

/// The fields of an input besides those that give its origin.
const OWN_FIELDS: [&str; 4] = ["range", "unit", "of", "default"];

/// A number that a brain needs from the game.
#[derive(Clone, Debug)]
pub struct Input {
    pub(crate) name: String,
    pub(crate) written_range: WrittenRange,
    /// That range, once its names have been looked up.
    pub(crate) range: VariableRange,
    /// Whether the file gives the range, which is otherwise 0..1.
    pub(crate) has_range: bool,
    pub(crate) unit: String,
    pub(crate) of: Option<String>,
    /// The index of `of` among the brain's sets of targets, once they are known.
    pub(crate) set: Option<usize>,
    pub(crate) origin: Origin,
    pub(crate) place: Place,
}

impl Input {
    /// The name that the brain and the game know it by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The values that a curve sees as 0 and as 1. The first is the greater in a reversed range.
    ///
    /// For an end that names another input, this gives an end of that input's own range.
    pub fn range(&self) -> (f32, f32) {
        (self.range.typical.start, self.range.typical.end)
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

    /// What a fact reads while it is not set.
    pub(crate) fn default_value(&self) -> Option<f32> {
        if let Origin::Fact { default, .. } = self.origin { default } else { None }
    }

    pub(crate) fn clock(&self) -> Option<&NodeClock> {
        if let Origin::Clock(clock) = &self.origin { Some(clock) } else { None }
    }

    /// Reads `inputs: {…}`.
    pub(crate) fn read_all(value: &Value, faults: &mut Diagnostics) -> Vec<Input> {
        let entries = faults.keep(value.map("inputs: {\"health\": (range: (0, 100))}")).unwrap_or_default();
        let mut inputs = Vec::new();
        for entry in entries {
            let mut input = Input {
                name: entry.name.to_string(),
                written_range: WrittenRange::UNIT,
                range: Range::UNIT.into(),
                has_range: entry.value.field("range").is_some(),
                unit: String::new(),
                of: None,
                set: None,
                origin: Origin::Game,
                place: entry.name_place.clone(),
            };
            // A faulty declaration still declares the input, or each use of it would be an error too.
            input.read_fields(&entry.value, faults);
            inputs.push(input);
        }
        inputs
    }

    fn read_fields(&mut self, value: &Value, faults: &mut Diagnostics) {
        let fields = [&OWN_FIELDS[..], &ORIGIN_FIELDS].concat();
        let Some(record) = Record::new(value, "an input", &fields, faults) else { return };
        let read_range = |range: &Value| WrittenRange::read(range, Some(&self.name));
        self.written_range = record.optional("range", read_range, faults).unwrap_or(WrittenRange::UNIT);
        self.of = record.optional("of", Value::label, faults).map(str::to_owned);
        self.origin = Origin::read(value, &record, faults);

        let is_clock = self.clock().is_some();
        let default_unit = match &self.origin {
            Origin::Measure { measure, .. } if measure.is_a_length() => "m",
            _ if is_clock => "s",
            _ => "",
        };
        self.unit = record.optional("unit", Value::text, faults).unwrap_or(default_unit).to_owned();
        if let Some(set) = record.get("of").filter(|_| is_clock) {
            let help = "remove `of`; to wait for each target, give the node `cooldown_per_target: true`";
            faults.push(set.error("a clock times a node, whatever its target").with_help(help));
            self.of = None;
        }
    }
}

/// Formats a number for people to read: about three digits, and no trailing zeros.
pub(crate) fn rounded(number: f32) -> String {
    if number.is_nan() {
        return t("no value").to_owned();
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
    assert_eq!(numbers.map(rounded), ["123", "4.3", "0.5", "0", t("no value"), "infinity", "-infinity"]);
}
