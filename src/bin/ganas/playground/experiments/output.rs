//! Where results are saved.

use ganas::platform;

use crate::files::numbered_paths;

/// The first of `NAME`, `NAME-2` and so on, followed by `ending`, that is not in the current folder.
pub fn free_path(name: &str, ending: &str) -> String {
    numbered_paths(name, ending).find(|path| !platform::exists(path)).unwrap_or_default()
}

/// A path as it is shown to a user, who may not know what the current folder is.
pub fn full_path(path: &str) -> String {
    std::path::absolute(path).map_or_else(|_| path.to_owned(), |full| full.display().to_string())
}
