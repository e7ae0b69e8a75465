//! The node that an import writes in place of one that it could not convert.
//!
//! A tree that has one does not load, so that it never runs with a part left out.

use crate::file::{Diagnostic, Value};

/// It is written as `Unsupported(what: "…", instead: "…", xml: "…", children: […])`.
pub(crate) const PLACEHOLDER: &str = "Unsupported";
const NOT_IMPORTED: &str = " could not be imported";

pub(super) fn error(placeholder: &Value) -> Diagnostic {
    let text_of = |field: &str| placeholder.field(field).and_then(|value| value.text().ok());
    let what = text_of("what").unwrap_or("this node");
    let instead = text_of("instead").unwrap_or("write other nodes");
    let help = format!("replace this placeholder: {instead}");
    placeholder.error(format!("{what}{NOT_IMPORTED}")).with_help(help)
}

/// Whether an error from loading a tree only says that it has a placeholder.
pub(crate) fn is_about_placeholder(error: &Diagnostic) -> bool {
    error.message().ends_with(NOT_IMPORTED)
}
