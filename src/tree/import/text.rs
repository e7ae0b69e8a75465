//! Comments, indentation and the values of ports, as RON text.

use super::{
    ports::{Port, PortValue, flag},
    xml::Element,
};

/// Above this, an `f64` does not hold every whole number.
const MAX_EXACT_WHOLE: u64 = 1 << 53;

pub(super) fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}")).collect::<Vec<_>>().join("\n")
}

fn as_comment(text: &str) -> String {
    let lines = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    lines.map(|line| format!("// {line}\n")).collect()
}

/// The comments before an element, and its `_description`.
pub(super) fn comments_on(element: &Element) -> String {
    let comments = element.comments.iter().map(String::as_str);
    comments.chain(element.attribute("_description")).map(as_comment).collect()
}

/// A port's value as a fact, a number, a flag, or text in quotes.
pub(super) fn parameter_value(port: &Port) -> String {
    let text = match &port.value {
        PortValue::Entry(entry) => return format!("Fact({entry:?})"),
        PortValue::Literal(text) => text,
    };
    let as_flag = || flag(text).map(|flag| flag.to_string());
    let is_numeric_type = |name: &str| {
        ["int", "double", "float", "long", "short", "unsigned"].iter().any(|word| name.contains(word))
    };
    let value = match port.declared_type {
        Some("std::string" | "string") => None,
        Some("bool") => as_flag(),
        // C++ reads the number and stops at a suffix.
        Some(name) if is_numeric_type(name) => number(text.trim().trim_end_matches(['f', 'F'])),
        _ if is_a_code(text) => None,
        _ => number(text).or_else(as_flag),
    };
    value.unwrap_or_else(|| format!("{text:?}"))
}

/// Whether a text is digits that start with a zero, as "007" is.
fn is_a_code(text: &str) -> bool {
    text.len() > 1 && text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A number in any spelling, as we write it. One that would lose digits or overflow gives `None`.
fn number(text: &str) -> Option<String> {
    let text = text.trim();
    if !text.contains(['.', 'e', 'E']) {
        let whole: i64 = text.parse().ok()?;
        return (whole.unsigned_abs() <= MAX_EXACT_WHOLE).then(|| whole.to_string());
    }
    let number: f64 = text.parse().ok()?;
    (number as f32).is_finite().then(|| format!("{number:?}"))
}
