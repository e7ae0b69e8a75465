//! Paths as files write them: with `/`, and relative to the file that holds them.

/// The path that `reference` names when it is written in the file at `holder`.
///
/// ```
/// let path = ganas::file::resolve("brains/red.brain.ron", "../curves/near.curve.ron");
/// assert_eq!(path, "curves/near.curve.ron");
/// ```
pub fn resolve(holder: &str, reference: &str) -> String {
    let reference = reference.replace('\\', "/");
    if !root_of(&reference).is_empty() {
        return normalise(&reference);
    }
    let holder = holder.replace('\\', "/");
    let folder = holder.rfind('/').map_or("", |slash| &holder[..=slash]);
    normalise(&format!("{folder}{reference}"))
}

/// The reference by which the file at `holder` names `path`. This is the inverse of [`resolve`].
///
/// ```
/// let reference = ganas::file::reference("maps/lab.map.ron", "brains/red.brain.ron");
/// assert_eq!(reference, "../brains/red.brain.ron");
/// ```
pub fn reference(holder: &str, path: &str) -> String {
    let holder = normalise(holder);
    let path = normalise(path);
    let holder_parts: Vec<&str> = holder.split('/').collect();
    let path_parts: Vec<&str> = path.split('/').collect();
    let holder_folders = &holder_parts[..holder_parts.len() - 1];
    let path_folders = &path_parts[..path_parts.len() - 1];
    let shared = holder_folders.iter().zip(path_folders).take_while(|(a, b)| a == b).count();
    let relative = "../".repeat(holder_folders.len() - shared) + &path_parts[shared..].join("/");
    if resolve(&holder, &relative) == path && root_of(&holder) == root_of(&path) {
        return relative;
    }
    // No relative path leads here from above the current folder, or from another root.
    resolve(&format!("{}/", crate::platform::current_folder().display()), &path)
}

/// A file's name without its folder or endings: `near` for `curves/near.curve.ron`.
pub(crate) fn short_name(path: &str) -> &str {
    let file = path.rsplit('/').next().unwrap_or(path);
    file.split('.').next().unwrap_or(file)
}

/// Whether Windows takes a file with this name for a device, whatever its ending.
pub(crate) fn is_device_name(name: &str) -> bool {
    let stem = short_name(name).trim_end().to_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let is_port = port.is_some_and(|number| matches!(number.as_bytes(), [b'0'..=b'9']));
    is_port || ["CON", "PRN", "AUX", "NUL"].contains(&stem.as_str())
}

/// One spelling for each file, so that it is loaded, watched and edited once.
pub(crate) fn normalise(path: &str) -> String {
    let path = path.replace('\\', "/");
    let (root, rest) = path.split_at(root_of(&path).len());
    let mut parts: Vec<&str> = Vec::new();
    for part in rest.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    format!("{root}{}", parts.join("/"))
}

/// The leading `/`, `//`, `C:/` or Bevy asset source such as `embedded://`. A relative path has none.
fn root_of(path: &str) -> &str {
    let name = path.find('/').filter(|&slash| path[..slash].ends_with(':')).unwrap_or(0);
    let slashes = path[name..].bytes().take(2).take_while(|&byte| byte == b'/').count();
    &path[..name + slashes]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_are_relative_to_their_file() {
        for (holder, reference, expected) in [
            ("a.ron", "b.ron", "b.ron"),
            ("a.ron", "../b.ron", "../b.ron"),
            ("../x/a.ron", "../../b.ron", "../../b.ron"),
            ("/x/y/a.ron", "..\\c\\.\\b.ron", "/x/c/b.ron"),
            ("x/a.ron", "/b.ron", "/b.ron"),
            ("C:\\x\\a.ron", "b.ron", "C:/x/b.ron"),
            ("mods://x/a.ron", "../b.ron", "mods://b.ron"),
        ] {
            assert_eq!(resolve(holder, reference), expected);
        }
    }
}
