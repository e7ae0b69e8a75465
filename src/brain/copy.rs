//! Copies of a brain: with some files changed, or in another folder.

use std::{collections::BTreeMap, io};

use super::Brain;
use crate::file::{Diagnostic, Diagnostics, Source, Splicer, Value, reference, resolve};

impl Brain {
    /// The same brain with all its files in one folder: its own at the top, and curves and trees in `curves` and `trees`.
    /// Nothing is written until each of its [`files`](Self::files) is [saved](Source::save).
    pub fn copied_to(&self, folder: &str) -> Result<Self, Diagnostics> {
        let mut paths: BTreeMap<&str, String> = BTreeMap::new();
        for old in [self.path()]
            .into_iter()
            .chain(self.files().iter().map(Source::path).filter(|path| *path != self.path()))
        {
            let name = old.rsplit('/').next().unwrap_or(old);
            let kinds = [(".curve.ron", "curves/"), (".tree.ron", "trees/")];
            let inner = kinds
                .iter()
                .find(|(ending, _)| old != self.path() && name.to_lowercase().ends_with(ending))
                .map_or("", |kind| kind.1);
            let (stem, ending) = name.split_at(name.find('.').unwrap_or(name.len()));
            let numbered =
                (1..).map(|count: u32| if count == 1 { String::new() } else { format!("_{count}") });
            let mut places =
                numbered.map(|number| resolve("", &format!("{folder}/{inner}{stem}{number}{ending}")));
            // Some disks do not tell the cases apart.
            let free =
                places.find(|place| paths.values().all(|taken| taken.to_lowercase() != place.to_lowercase()));
            paths.insert(old, free.unwrap_or_default());
        }
        let files = self.files().iter().map(|file| {
            moved(file, &paths).ok_or_else(|| Diagnostic::error(file.path(), "this file cannot be copied"))
        });
        Self::of_files(&paths[self.path()], &files.collect::<Result<Vec<_>, _>>()?)
    }

    /// Of files that have the same path, the first counts.
    pub(crate) fn of_files(path: &str, files: &[Source]) -> Result<Self, Diagnostics> {
        Self::load_with(path, |path| {
            files
                .iter()
                .find(|file| file.path() == path)
                .map(|file| file.text().into())
                .ok_or(io::ErrorKind::NotFound.into())
        })
    }
}

/// The texts in a file that name other files.
fn references(value: &Value) -> Vec<&Value> {
    let named = value.descendants().into_iter().flat_map(|part| {
        let own = match part.name() {
            Some("Curve") => part.field("file"),
            Some("Tree" | "Brain" | "Subtree") => part.item(0),
            _ => part.field("extends"),
        };
        own.into_iter().chain(part.field("curves").into_iter().flat_map(Value::parts))
    });
    let mut named: Vec<&Value> = named.filter(|name| name.text().is_ok()).collect();
    named.sort_by_key(|name| name.start());
    named
}

fn moved(file: &Source, paths: &BTreeMap<&str, String>) -> Option<Source> {
    let root = Value::parse(file).ok()?;
    let new_path = paths.get(file.path())?;
    let mut text = file.text().to_owned();
    for name in references(&root).into_iter().rev() {
        // A reference that an override has replaced was never followed, and may lead nowhere.
        if let Some(target) = paths.get(resolve(file.path(), name.text().ok()?).as_str()) {
            text.replace_range(name.place.span.clone(), &format!("{:?}", reference(new_path, target)));
        }
    }
    Splicer::new(&Source::new(new_path, &text)).map(|file| file.source().clone())
}
