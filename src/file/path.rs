//! Paths as files write them: with `/`, and relative to the file that holds them.

/// The path that `reference` names when it is written in the file at `holder`.
///
/// ```
/// let path = ganas::file::resolve("brains/red.brain.ron", "../curves/near.curve.ron");
/// assert_eq!(path, "curves/near.curve.ron");
/// ```
pub fn resolve(holder: &str, reference: &str) -> String {
    let reference = reference.replace('\\', "/");
    if !split_root(&reference).0.is_empty() {
        return normalise(&reference);
    }
    let holder = holder.replace('\\', "/");
    let folder = holder.rfind('/').map_or("", |slash| &holder[..=slash]);
    normalise(&format!("{folder}{reference}"))
}

/// How the file at `holder` is to name `path`: the inverse of [`resolve`].
///
/// ```
/// let reference = ganas::file::reference("maps/lab.map.ron", "brains/red.brain.ron");
/// assert_eq!(reference, "../brains/red.brain.ron");
/// ```
pub fn reference(holder: &str, path: &str) -> String {
    let holder = normalise(holder);
    let path = normalise(path);
    let (from, to): (Vec<&str>, Vec<&str>) = (holder.split('/').collect(), path.split('/').collect());
    let folders = &from[..from.len() - 1];
    let shared = folders.iter().zip(&to[..to.len() - 1]).take_while(|(a, b)| a == b).count();
    let relative = "../".repeat(folders.len() - shared) + &to[shared..].join("/");
    // Only the current folder's own path leads back from above it, or from another root.
    match resolve(&holder, &relative) == path && split_root(&holder).0 == split_root(&path).0 {
        true => relative,
        false => std::path::absolute(&path).map_or(path, |whole| normalise(&whole.to_string_lossy())),
    }
}

/// `curves/near.curve.ron` is `near`.
pub(crate) fn short_name(path: &str) -> &str {
    let file = path.rsplit('/').next().unwrap_or(path);
    file.split('.').next().unwrap_or(file)
}

/// One spelling for each file, so that it is loaded, watched and edited once.
pub(crate) fn normalise(path: &str) -> String {
    let path = path.replace('\\', "/");
    let (root, rest) = split_root(&path);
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

/// Splits off `/`, `//`, `C:/` or a Bevy asset source such as `embedded://`.
fn split_root(path: &str) -> (&str, &str) {
    let name = path.find('/').filter(|&slash| path[..slash].ends_with(':')).unwrap_or(0);
    let slashes = path[name..].bytes().take(2).take_while(|&byte| byte == b'/').count();
    path.split_at(name + slashes)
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
