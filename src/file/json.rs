//! JSON files that Ganas itself has written.

use serde::{Deserialize, de::DeserializeOwned};

use super::{Diagnostic, Source};

/// Reads a file whose `version` is at most `newest`. `what` names its kind in errors, such as "recording".
///
/// The version is read first, since a newer file may not parse at all.
pub(crate) fn read_versioned<T: DeserializeOwned>(
    file: &Source,
    what: &str,
    newest: u32,
    help: &str,
) -> Result<T, Diagnostic> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let unreadable = |error: serde_json::Error| {
        file.error_at_line(error.line(), format!("this is not a whole {what}: {error}")).with_help(help)
    };
    let version = serde_json::from_str::<Versioned>(file.text()).map_err(unreadable)?.version;
    if version > newest {
        let error =
            Diagnostic::error(file.path(), format!("this {what} has the newer format version {version}"));
        return Err(error.with_help(format!("this Ganas reads up to version {newest}; update Ganas")));
    }
    serde_json::from_str(file.text()).map_err(unreadable)
}
