//! JSON files that Ganas itself has written.

use serde::{Deserialize, de::DeserializeOwned};

use super::{Diagnostic, Source};

/// The version is read first, since a newer file may not parse at all. `what` is such as "recording".
pub(crate) fn read_versioned<T: DeserializeOwned>(
    file: &Source,
    what: &str,
    newest: u32,
    cure: &str,
) -> Result<T, Diagnostic> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let unreadable = |error: serde_json::Error| {
        file.error_at_line(error.line(), format!("this is not a whole {what}: {error}")).with_help(cure)
    };
    let version = serde_json::from_str::<Versioned>(file.text()).map_err(unreadable)?.version;
    if version > newest {
        let error =
            Diagnostic::error(file.path(), format!("this {what} has the newer format version {version}"));
        return Err(error.with_help(format!("this Ganas reads up to version {newest}; update Ganas")));
    }
    serde_json::from_str(file.text()).map_err(unreadable)
}
