//! All the brains, trees and curves that the game has, loaded or not.

use std::{collections::BTreeSet, io, path::Path};

use bevy::prelude::{Entity, World};

use super::edits::{Edits, locate};
use crate::{
    brain::Brain,
    file::{MAX_FILE_BYTES, Source, Value, is_device_name, normalise, read_bytes, short_name},
    platform::{self, Entry},
    plugin::{Bot, Brains},
};

pub(crate) const BRAIN: &str = ".brain.ron";
pub(crate) const TREE: &str = ".tree.ron";
pub(crate) const CURVE: &str = ".curve.ron";
pub(crate) const RECORDING: &str = ".recording.json";

/// A scan is limited, because the playground's assets folder is wherever it was started: maybe a home folder.
const MAX_ENTRIES: usize = 10_000;
const MAX_DEPTH: usize = 6;
const SECONDS_BETWEEN_SCANS: f64 = 4.0;

pub(crate) struct Catalog {
    built_in: Vec<Source>,
    on_disk: BTreeSet<String>,
    paths: BTreeSet<String>,
    /// The brains and trees that link without errors, with their unsaved edits.
    brains: Vec<Brain>,
    scanned_at: Option<f64>,
    /// The revision of the edits when `brains` was linked.
    revision: u64,
}

pub(crate) fn has_suffix(path: &str, suffix: &str) -> bool {
    path.to_lowercase().ends_with(suffix)
}

impl Catalog {
    pub fn new(built_in: Vec<Source>) -> Self {
        Self {
            built_in,
            on_disk: BTreeSet::new(),
            paths: BTreeSet::new(),
            brains: Vec::new(),
            scanned_at: None,
            revision: 0,
        }
    }

    /// Makes the next frame scan the assets folder again.
    pub fn request_scan(&mut self) {
        self.scanned_at = None;
    }

    /// Brings the lists up to date, except during a drag. While they are being browsed, it scans the disk regularly.
    pub fn refresh(&mut self, world: &World, edits: &Edits, clock: f64, is_browsed: bool) {
        let needs_scan =
            self.scanned_at.is_none_or(|then| is_browsed && clock - then > SECONDS_BETWEEN_SCANS);
        let is_current = !needs_scan && self.revision == edits.revision();
        if is_current || edits.is_pointer_down() {
            return;
        }
        if needs_scan {
            self.on_disk = scan_assets_folder(world);
            self.scanned_at = Some(clock);
        }
        // A new file may have been saved since the last scan.
        for path in &self.paths {
            if !self.on_disk.contains(path) && locate(world, path).is_ok_and(platform::is_file) {
                self.on_disk.insert(path.clone());
            }
        }

        let brains = world.resource::<Brains>();
        let loaded = brains.paths().filter_map(|path| brains.by_path(path)).flat_map(Brain::files);
        let in_memory = loaded.chain(&self.built_in).map(Source::path).chain(edits.unsaved());
        self.paths = in_memory.map(str::to_owned).chain(self.on_disk.iter().cloned()).collect();
        self.revision = edits.revision();
        self.brains = self.link_all(world);
    }

    /// Links every brain and tree now. [`brains`](Self::brains) is cheaper, but may be a frame or a drag old.
    pub fn link_all(&self, world: &World) -> Vec<Brain> {
        self.paths(BRAIN)
            .chain(self.paths(TREE))
            .filter_map(|path| Brain::load_with(path, |path| self.read(world, path)).ok())
            .collect()
    }

    pub fn paths(&self, suffix: &str) -> impl Iterator<Item = &str> {
        self.paths.iter().map(String::as_str).filter(move |path| has_suffix(path, suffix))
    }

    pub fn brains(&self) -> &[Brain] {
        &self.brains
    }

    /// The names of the brains other than `brain` that use the file at `path`.
    pub fn other_brains_using(&self, brain: &Brain, path: &str) -> Vec<String> {
        self.brains
            .iter()
            .filter(|other| other.path() != brain.path() && other.path() != path)
            .filter(|other| other.files().iter().any(|file| file.path() == path))
            .map(|other| short_name(other.path()).to_owned())
            .collect()
    }

    /// Reads a file with its unsaved edits: from memory, or else from disk, or else from the built-in files.
    pub fn read(&self, world: &World, path: &str) -> io::Result<Vec<u8>> {
        match world.resource::<Brains>().library.draft(path) {
            Some(edited) => Ok(edited.text().into()),
            None => self.read_saved(world, path),
        }
    }

    /// Like [`read`](Self::read), without the unsaved edits.
    pub fn read_saved(&self, world: &World, path: &str) -> io::Result<Vec<u8>> {
        if let Some(loaded) = world.resource::<Brains>().library.stored(path) {
            return Ok(loaded.text().into());
        }
        let from_disk = locate(world, path).and_then(|disk_path| read_bytes(disk_path, MAX_FILE_BYTES));
        from_disk.or_else(|error| {
            let built_in = self.built_in.iter().find(|file| file.path() == path);
            built_in.map(|file| file.text().into()).ok_or(error)
        })
    }

    /// Whether no file has this path, in any letter case.
    pub fn is_free(&self, world: &World, path: &str) -> bool {
        self.paths.iter().all(|known| known.to_lowercase() != path.to_lowercase())
            && !locate(world, path).is_ok_and(platform::exists)
    }

    /// A path for a new file in the folder of `neighbour`, numbered if its name is taken.
    pub fn free_path(&self, world: &World, neighbour: &str, name: &str, suffix: &str) -> String {
        let numbered = (2u32..).map(|number| format!("{name}_{number}"));
        std::iter::once(name.to_owned())
            .chain(numbered)
            .map(|name| sibling_path(neighbour, &name, suffix))
            .find(|path| self.is_free(world, path))
            .unwrap_or_default()
    }
}

/// The file of a bot's brain, if it has no nodes yet. Such a brain cannot run, but the editor can start from it.
pub(crate) fn empty_brain(world: &World, bot: Entity) -> Option<Source> {
    let brains = world.resource::<Brains>();
    let handle = world.get::<Bot>(bot)?.brain();
    if brains.get(handle).is_some() {
        return None;
    }
    let file = brains.library.current(brains.path_of(handle)?)?;
    let has_no_nodes = |root: Value| {
        root.field("extends").is_none()
            && root.field("root").is_none()
            && root.field("nodes").is_none_or(|nodes| nodes.items().is_empty())
    };
    let is_empty = file.text().trim().is_empty() || Value::parse(file).is_ok_and(has_no_nodes);
    is_empty.then(|| file.clone())
}

/// A path in the folder of `neighbour`, from a name that may hold anything.
pub(crate) fn sibling_path(neighbour: &str, name: &str, suffix: &str) -> String {
    let mut name: String =
        name.chars().take(80).map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).collect();
    if is_device_name(&name) {
        name.push('_');
    }
    let folder = &neighbour[..neighbour.rfind('/').map_or(0, |slash| slash + 1)];
    format!("{folder}{name}{suffix}")
}

fn scan_assets_folder(world: &World) -> BTreeSet<String> {
    let Ok(folder) = locate(world, "") else { return BTreeSet::new() };
    let mut found = Vec::new();
    add_entries(&folder, MAX_DEPTH, &mut found);
    found
        .iter()
        .filter_map(|entry| Some(normalise(entry.path.strip_prefix(&folder).ok()?.to_str()?)))
        .filter(|path| [BRAIN, TREE, CURVE, RECORDING].iter().any(|suffix| has_suffix(path, suffix)))
        .collect()
}

fn add_entries(folder: &Path, depth_left: usize, found: &mut Vec<Entry>) {
    let name_of = |entry: &Entry| entry.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let is_skipped = |name: String| name == "target" || name.starts_with('.');
    let mut entries: Vec<Entry> =
        platform::entries(folder).filter(|entry| !is_skipped(name_of(entry))).collect();
    // Unlikely folders sort last, so that they are the ones cut off by the limit.
    entries.sort_by_cached_key(|entry| {
        entry.is_folder && !["brains", "curves", "trees", "recordings"].contains(&name_of(entry).as_str())
    });

    for entry in entries {
        if found.len() >= MAX_ENTRIES {
            return;
        }
        found.push(entry.clone());
        if entry.is_folder && depth_left > 1 {
            add_entries(&entry.path, depth_left - 1, found);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_file_gets_a_name_that_windows_can_store() {
        assert_eq!(sibling_path("brains/red.brain.ron", "a:b?", BRAIN), "brains/a_b_.brain.ron");
        assert_eq!(sibling_path("red.brain.ron", "Aux", BRAIN), "Aux_.brain.ron");
        assert_eq!(sibling_path("red.brain.ron", "conrad", BRAIN), "conrad.brain.ron");
    }
}
