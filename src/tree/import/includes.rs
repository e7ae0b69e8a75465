//! Reading an XML file and those that it includes.

use std::{collections::BTreeSet, io};

use super::xml::{self, Element};
use crate::file::{Diagnostic, Diagnostics, Source, resolve};

const MAX_FILES: usize = 1000;

/// The `<root>` of the file at `path`, and then that of each file that it includes.
pub(super) fn read_with_includes(
    path: &str,
    read: &mut impl FnMut(&str) -> io::Result<Vec<u8>>,
    warnings: &mut Diagnostics,
) -> Result<Vec<Element>, Diagnostic> {
    let bytes = read(path)
        .map_err(|cause| Diagnostic::error(path, unreadable(path, &cause)).with_help("check the path"))?;
    let mut roots = vec![parse_root(path, &bytes)?];
    let mut paths = BTreeSet::from([path.to_owned()]);
    let mut next = 0;
    while let Some(root) = roots.get(next) {
        let mut included = Vec::new();
        for include in root.children_with_tag("include") {
            let Some(reference) = include.attribute("path") else {
                return Err(include
                    .error("an include needs a `path`")
                    .with_help("give the path from this file"));
            };
            if include.attribute("ros_pkg").is_some() {
                let warning = include.error("an include with `ros_pkg` is left out").into_warning();
                warnings.push(warning.with_help("give the path from this file, or import that file too"));
                continue;
            }
            let path = resolve(include.place.source.path(), reference);
            if !paths.insert(path.clone()) {
                continue;
            }
            if paths.len() > MAX_FILES {
                let error = include.error(format!("more than {MAX_FILES} files are included"));
                return Err(error.with_help("merge some of them"));
            }
            let help = "a path is relative to the file that holds it";
            let bytes =
                read(&path).map_err(|cause| include.error(unreadable(&path, &cause)).with_help(help))?;
            included.push(parse_root(&path, &bytes)?);
        }
        roots.extend(included);
        next += 1;
    }
    Ok(roots)
}

fn unreadable(path: &str, cause: &io::Error) -> String {
    if cause.kind() == io::ErrorKind::NotFound {
        format!("cannot find the file {path}")
    } else {
        format!("cannot read {path}: {cause}")
    }
}

fn parse_root(path: &str, bytes: &[u8]) -> Result<Element, Diagnostic> {
    const NOT_OURS: &str = "this is not a BehaviorTree.CPP file";
    const HELP: &str = "one starts with <root>";

    let mut elements = xml::parse(&Source::decode(path, bytes)?)?.into_iter();
    let mut root = elements.next().ok_or_else(|| Diagnostic::error(path, NOT_OURS).with_help(HELP))?;
    if root.tag != "root" {
        return Err(root.error(NOT_OURS).with_help(HELP));
    }
    // BehaviorTree.CPP ignores what follows `</root>`. Its trees are kept, so that none is lost.
    for later in elements {
        if later.tag == "root" { root.children.extend(later.children) } else { root.children.push(later) }
    }
    Ok(root)
}
