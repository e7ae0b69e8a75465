//! Copies of a brain: with some files changed, or in another folder.

use std::{collections::BTreeMap, io};

use super::{Brain, files_named_in};
use crate::file::{Diagnostic, Diagnostics, Source, Splicer, Value, reference, resolve};

/// The new path of each file, by its old path.
type NewPaths<'a> = BTreeMap<&'a str, String>;

impl Brain {
    /// The same brain with all its files in one folder: its own at the top, and curves and trees in `curves` and `trees`.
    /// Nothing is written until each of its [`files`](Self::files) is [saved](Source::save).
    pub fn copied_to(&self, folder: &str) -> Result<Self, Diagnostics> {
        // The brain's own file goes first, so that it keeps its name.
        let mut new_paths = NewPaths::new();
        new_paths.insert(self.path(), free_path(folder, "", self.path(), &new_paths));
        for old in self.files().iter().map(Source::path).filter(|path| *path != self.path()) {
            new_paths.insert(old, free_path(folder, subfolder_for(old), old, &new_paths));
        }

        let mut copies = Vec::new();
        for file in self.files() {
            let copy = moved(file, &new_paths);
            copies.push(copy.ok_or_else(|| Diagnostic::error(file.path(), "this file cannot be copied"))?);
        }
        let options: Vec<String> =
            self.0.options.iter().map(|path| new_paths[path.as_str()].clone()).collect();
        Self::of_files(&new_paths[self.path()], &options, &copies)
    }

    /// Links the brain at `path` from files in memory. If several have the same path, the first is used.
    pub(crate) fn of_files(path: &str, options: &[String], files: &[Source]) -> Result<Self, Diagnostics> {
        Self::load_with_options(path, options, |path| {
            let file = files.iter().find(|file| file.path() == path).ok_or(io::ErrorKind::NotFound)?;
            Ok(file.text().into())
        })
    }
}

fn subfolder_for(path: &str) -> &'static str {
    let path = path.to_lowercase();
    if path.ends_with(".curve.ron") {
        "curves/"
    } else if path.ends_with(".tree.ron") {
        "trees/"
    } else {
        ""
    }
}

/// A path for the copy of `old` that no other copy has. A number is added to the name if need be.
fn free_path(folder: &str, subfolder: &str, old: &str, taken: &NewPaths) -> String {
    let name = old.rsplit('/').next().unwrap_or(old);
    let (stem, extensions) = name.split_at(name.find('.').unwrap_or(name.len()));
    let with_suffix = |suffix: &str| resolve("", &format!("{folder}/{subfolder}{stem}{suffix}{extensions}"));
    // Some file systems ignore case.
    let is_taken = |path: &str| taken.values().any(|other| other.to_lowercase() == path.to_lowercase());

    let mut path = with_suffix("");
    let mut number = 1;
    while is_taken(&path) {
        number += 1;
        path = with_suffix(&format!("_{number}"));
    }
    path
}

/// The texts in a file that name other files, in file order.
fn references(root: &Value) -> Vec<&Value> {
    let mut paths = files_named_in(root);
    for record in root.descendants() {
        paths.extend(record.field("extends"));
        paths.extend(
            record.field("influence").into_iter().flat_map(Value::parts).filter_map(|map| map.field("file")),
        );
        paths.extend(record.field("curves").into_iter().flat_map(Value::parts));
    }
    paths.retain(|path| path.text().is_ok());
    paths.sort_by_key(|path| path.start());
    paths
}

/// A file at its new path, with its references rewritten to the new paths of the others.
fn moved(file: &Source, new_paths: &NewPaths) -> Option<Source> {
    let root = Value::parse(file).ok()?;
    let new_path = new_paths.get(file.path())?;
    let mut text = file.text().to_owned();
    for written in references(&root).into_iter().rev() {
        let old_target = resolve(file.path(), written.text().ok()?);
        // A reference that an override has replaced was never followed, and may lead nowhere.
        if let Some(new_target) = new_paths.get(old_target.as_str()) {
            text.replace_range(written.place.span.clone(), &format!("{:?}", reference(new_path, new_target)));
        }
    }
    let parsed = Splicer::new(&Source::new(new_path, &text))?;
    Some(parsed.source().clone())
}
