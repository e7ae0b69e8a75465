//! Finding the inputs and the files that a piece of a brain or of a tree names.

use super::ThenKind;
use crate::{
    file::{Description, Family, Field, Value},
    score::ScoreKind,
    tree::TreeNodeKind,
};

/// The names of the inputs that scores and conditions read, anywhere in `value`.
pub(crate) fn inputs_named_in(value: &Value) -> Vec<&str> {
    let names = parts_in(value, |field| matches!(field, Field::Input(_)));
    // A range holds its names in brackets.
    let names = names.into_iter().flat_map(|part| [part].into_iter().chain(part.items()));
    names.filter_map(|name| name.text().ok()).collect()
}

/// The paths of curves, trees and included brains, anywhere in `value`, in file order.
pub(crate) fn files_named_in(value: &Value) -> Vec<&Value> {
    parts_in(value, |field| matches!(field, Field::File(_)))
}

fn parts_in(value: &Value, wanted: fn(&Field) -> bool) -> Vec<&Value> {
    let mut parts = Vec::new();
    for inner in value.descendants() {
        if let Some(description) = description_of(inner) {
            parts.extend(description.parts_of(inner, wanted));
        }
    }
    parts.retain(|part| !part.is_none());
    parts.sort_by_key(|part| part.start());
    parts
}

/// The tree nodes include the conditions. No other family names inputs or files.
fn description_of(value: &Value) -> Option<Description> {
    ScoreKind::of(value)
        .map(ScoreKind::description)
        .or_else(|| ThenKind::of(value).map(ThenKind::description))
        .or_else(|| TreeNodeKind::of(value).map(TreeNodeKind::description))
}
