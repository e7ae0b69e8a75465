//! Where results are saved.

/// The first of `NAME`, `NAME-2` and so on, followed by `ending`, that is not in the current folder.
pub fn free_path(name: &str, ending: &str) -> String {
    let mut path = format!("{name}{ending}");
    let mut number = 1;
    while std::fs::symlink_metadata(&path).is_ok() {
        number += 1;
        path = format!("{name}-{number}{ending}");
    }
    path
}

/// A path as it is shown to a user, who may not know what the current folder is.
pub fn full_path(path: &str) -> String {
    std::path::absolute(path).map_or_else(|_| path.to_owned(), |full| full.display().to_string())
}
