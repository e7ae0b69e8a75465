//! Where files come from: the disk first, then the copies inside the binary.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use bevy::prelude::*;
use ganas::{
    file::{Diagnostic, Source},
    platform,
    scenario::Files,
};
use include_dir::{Dir, include_dir};

use crate::tutorial::{FINISHED, START, WORK_FOLDER};

static MAPS: Dir = include_dir!("$CARGO_MANIFEST_DIR/maps");
static BRAINS: Dir = include_dir!("$CARGO_MANIFEST_DIR/brains");
static CURVES: Dir = include_dir!("$CARGO_MANIFEST_DIR/curves");

pub const MAP_ENDING: &str = ".map.ron";
pub const GRID_ENDING: &str = ".map";
pub const ZIP_ENDING: &str = ".zip";
pub const RECORDING_ENDING: &str = ".recording.json";

/// The place of a path among the files inside the binary.
struct ShippedPath<'a> {
    folder: &'static Dir<'static>,
    /// The path of that folder.
    root: &'static str,
    /// The rest of the path, which is empty for the folder itself.
    rest: &'a str,
}

fn find_shipped(path: &str) -> Option<ShippedPath<'_>> {
    let folders = [
        (&MAPS, "maps"),
        (&BRAINS, "brains"),
        (&CURVES, "curves"),
        (&START, "tutorial/start"),
        (&START, WORK_FOLDER),
        (&FINISHED, "tutorial/finished"),
    ];
    folders.into_iter().find_map(|(folder, root)| {
        let rest = path.strip_prefix(root)?;
        let rest = if rest.is_empty() { rest } else { rest.strip_prefix('/')? };
        Some(ShippedPath { folder, root, rest })
    })
}

pub fn embedded(path: &str) -> Option<&'static [u8]> {
    let ShippedPath { folder, rest, .. } = find_shipped(path)?;
    Some(folder.get_file(rest)?.contents())
}

pub fn is_shipped(path: &str) -> bool {
    embedded(path).is_some()
}

/// The paths and contents of the files inside the binary that are in a folder, at any depth.
pub fn shipped_in(path: &str) -> Vec<(String, &'static [u8])> {
    let Some(ShippedPath { folder, root, rest }) = find_shipped(path) else { return Vec::new() };
    let mut unvisited = Vec::from_iter(if rest.is_empty() { Some(folder) } else { folder.get_dir(rest) });
    let mut files = Vec::new();
    while let Some(folder) = unvisited.pop() {
        unvisited.extend(folder.dirs());
        for file in folder.files() {
            files.push((Files::tidy(Path::new(root).join(file.path())), file.contents()));
        }
    }
    files
}

/// The brains, trees and curves inside the binary.
pub fn built_in() -> Vec<Source> {
    let files = ["brains", "curves"].into_iter().flat_map(shipped_in);
    files.filter_map(|(path, content)| Source::decode(&path, content).ok()).collect()
}

/// The current folder is the assets folder, and a file that is not in it may be inside the binary.
pub fn disk_then_built_in() -> Files {
    Files::in_folder("").with_built_in(embedded)
}

pub fn has_ending(path: &str, ending: &str) -> bool {
    path.to_lowercase().ends_with(ending)
}

pub fn exists(path: &str) -> bool {
    platform::is_file(path) || embedded(path).is_some()
}

/// `NAME`, `NAME-2` and so on without end, each followed by `ending`.
pub fn numbered_paths(name: &str, ending: &str) -> impl Iterator<Item = String> {
    let numbered = (2u32..).map(move |number| format!("{name}-{number}{ending}"));
    std::iter::once(format!("{name}{ending}")).chain(numbered)
}

/// Reads a curve, a brain or a map.
#[cfg(all(test, feature = "playground"))]
pub fn read(path: &str) -> std::io::Result<Vec<u8>> {
    disk_then_built_in().read(path)
}

pub fn read_text(path: &str, limit: u64) -> Result<Source, Diagnostic> {
    disk_then_built_in().read_text(path, limit)
}

/// The files of one kind in a folder, shipped or under the current one, without their ending.
pub fn names_in(folder: &str, ending: &str) -> BTreeSet<String> {
    let on_disk = platform::entries(folder).map(|entry| entry.path);
    let shipped = shipped_in(folder).into_iter().map(|(path, _)| PathBuf::from(path));
    let paths = on_disk.chain(shipped.filter(|path| path.parent() == Some(Path::new(folder))));
    paths.filter_map(|path| Some(path.file_name()?.to_str()?.strip_suffix(ending)?.to_owned())).collect()
}

/// Makes Bevy load from the disk first, and then from the binary. Add the `AssetPlugin` that this returns.
pub fn asset_plugin(app: &mut App) -> AssetPlugin {
    disk_then_built_in().asset_plugin(app)
}
