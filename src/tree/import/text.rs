//! Comments, indentation and attribute values, as RON text.

use roxmltree::Node as Element;

pub(super) fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}")).collect::<Vec<_>>().join("\n")
}

fn as_comment(text: &str) -> String {
    let lines = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    lines.map(|line| format!("// {line}\n")).collect()
}

/// The XML comments between an element and the one before it.
pub(super) fn comments_before(element: Element) -> String {
    let between = element.prev_siblings().skip(1).take_while(|sibling| !sibling.is_element());
    let comments: Vec<&str> =
        between.filter(Element::is_comment).filter_map(|comment| comment.text()).collect();
    comments.into_iter().rev().map(as_comment).collect()
}

/// The comments before an element, and its `_description`.
pub(super) fn comments_on(element: Element) -> String {
    comments_before(element) + &as_comment(element.attribute("_description").unwrap_or_default())
}

/// An attribute's value as a number or a flag if it looks like one, and otherwise as text in quotes.
pub(super) fn parameter_value(text: &str) -> String {
    if is_plain_number(text) || text == "true" || text == "false" {
        text.to_owned()
    } else {
        format!("{text:?}")
    }
}

/// Whether a number is written as we would write it, apart from trailing zeros. "007" is a code, not a number.
fn is_plain_number(text: &str) -> bool {
    let Ok(number) = text.parse::<f64>() else { return false };
    let shortest = number.to_string();
    let is_padded = text.contains('.') && text.trim_end_matches('0') == shortest;
    number.abs() < 1e12 && (text == shortest || text == format!("{number:?}") || is_padded)
}
