//! All the brains, trees and curves that the game has, loaded or not.

use std::{collections::BTreeSet, io};

use bevy::prelude::World;
use walkdir::{DirEntry, WalkDir};

use super::edits::{Edits, locate};
use crate::{
    brain::Brain,
    file::{MAX_FILE_BYTES, Source, normalise, read_bytes},
    plugin::Brains,
};

pub(crate) const BRAIN: &str = ".brain.ron";
pub(crate) const TREE: &str = ".tree.ron";
pub(crate) const CURVE: &str = ".curve.ron";
pub(crate) const RECORDING: &str = ".recording.json";

/// The playground's assets folder is wherever it was started, which may be all of a home folder.
const MAX_ENTRIES: usize = 10_000;
const MAX_DEPTH: usize = 6;
const SECONDS_BETWEEN_LOOKS: f64 = 4.0;

pub(crate) struct Shelf {
    built_in: Vec<Source>,
    on_disk: BTreeSet<String>,
    paths: BTreeSet<String>,
    /// Those that link, with unsaved edits.
    brains: Vec<Brain>,
    looked_at: Option<f64>,
    /// Of the edits, when the brains were linked.
    revision: u64,
}

pub(crate) fn is_a(path: &str, ending: &str) -> bool {
    path.to_lowercase().ends_with(ending)
}

impl Shelf {
    pub fn new(built_in: Vec<Source>) -> Self {
        Self {
            built_in,
            on_disk: BTreeSet::new(),
            paths: BTreeSet::new(),
            brains: Vec::new(),
            looked_at: None,
            revision: 0,
        }
    }

    pub fn forget(&mut self) {
        self.looked_at = None;
    }

    pub fn begin_frame(&mut self, world: &World, edits: &Edits, clock: f64, is_browsed: bool) {
        let is_due = self.looked_at.is_none_or(|then| is_browsed && clock - then > SECONDS_BETWEEN_LOOKS);
        if edits.is_pointer_down() || !is_due && self.revision == edits.revision() {
            return;
        }
        if is_due {
            self.on_disk = look_on_disk(world);
            self.looked_at = Some(clock);
        }
        // A file that was new has been saved, or its making has been undone.
        let is_saved = |path: &&String| {
            !self.on_disk.contains(*path) && locate(world, path).is_ok_and(|place| place.is_file())
        };
        self.on_disk.extend(self.paths.iter().filter(is_saved).cloned().collect::<Vec<_>>());

        let brains = world.resource::<Brains>();
        let loaded = brains.paths().filter_map(|path| brains.by_path(path)).flat_map(Brain::files);
        let known = loaded.chain(&self.built_in).map(Source::path).chain(edits.unsaved());
        self.paths = known.map(str::to_owned).chain(self.on_disk.iter().cloned()).collect();
        self.revision = edits.revision();
        self.brains = self.link_all(world);
    }

    /// As they are at this very moment.
    pub fn link_all(&self, world: &World) -> Vec<Brain> {
        self.paths(BRAIN)
            .chain(self.paths(TREE))
            .filter_map(|path| Brain::load_with(path, |path| self.read(world, path)).ok())
            .collect()
    }

    pub fn paths(&self, ending: &str) -> impl Iterator<Item = &str> {
        self.paths.iter().map(String::as_str).filter(move |path| is_a(path, ending))
    }

    pub fn brains(&self) -> &[Brain] {
        &self.brains
    }

    /// With unsaved edits.
    pub fn read(&self, world: &World, path: &str) -> io::Result<Vec<u8>> {
        if let Some(known) = world.resource::<Brains>().library.current(path) {
            return Ok(known.text().into());
        }
        locate(world, path).and_then(|place| read_bytes(place, MAX_FILE_BYTES)).or_else(|error| {
            self.built_in.iter().find(|file| file.path() == path).map(|file| file.text().into()).ok_or(error)
        })
    }

    pub fn is_free(&self, world: &World, path: &str) -> bool {
        self.paths.iter().all(|known| known.to_lowercase() != path.to_lowercase())
            && !locate(world, path).is_ok_and(|place| place.exists())
    }

    /// A path for a new file in the folder of `neighbour`, numbered if its name is taken.
    pub fn free_path(&self, world: &World, neighbour: &str, name: &str, ending: &str) -> String {
        let number = |count: u32| if count == 1 { String::new() } else { format!("_{count}") };
        let paths = (1..).map(|count| beside(neighbour, &format!("{name}{}", number(count)), ending));
        paths.into_iter().find(|path| self.is_free(world, path)).unwrap_or_default()
    }
}

/// A path in the folder of `neighbour`, from a name that may hold anything.
pub(crate) fn beside(neighbour: &str, name: &str, ending: &str) -> String {
    let name: String =
        name.chars().take(80).map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).collect();
    format!("{}{name}{ending}", &neighbour[..neighbour.rfind('/').map_or(0, |slash| slash + 1)])
}

fn look_on_disk(world: &World) -> BTreeSet<String> {
    let Ok(folder) = locate(world, "") else { return BTreeSet::new() };
    let is_wanted = |entry: &DirEntry| {
        entry.depth() == 0
            || !(entry.file_name() == "target" || entry.file_name().to_string_lossy().starts_with('.'))
    };
    let likeliest_first = |entry: &DirEntry| {
        entry.file_type().is_dir()
            && !["brains", "curves", "trees", "recordings"].iter().any(|name| entry.file_name() == *name)
    };
    let entries = WalkDir::new(&folder)
        .max_depth(MAX_DEPTH)
        .sort_by_key(likeliest_first)
        .into_iter()
        .filter_entry(is_wanted);
    let paths = entries
        .take(MAX_ENTRIES)
        .flatten()
        .filter_map(|entry| Some(normalise(entry.path().strip_prefix(&folder).ok()?.to_str()?)));
    paths.filter(|path| [BRAIN, TREE, CURVE, RECORDING].iter().any(|ending| is_a(path, ending))).collect()
}
