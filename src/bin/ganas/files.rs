//! Where files come from: the disk first, then the copies inside the binary.

use std::{
    collections::BTreeSet,
    fs::File,
    io,
    path::{Path, PathBuf},
};

use bevy::{
    asset::{
        AssetMetaCheck, UnapprovedPathMode,
        io::{
            AssetReader, AssetReaderError, AssetSourceBuilder, AssetSourceId, PathStream, Reader, VecReader,
        },
    },
    prelude::*,
};
use ganas::file::{Diagnostic, MAX_FILE_BYTES, Source, read_bytes, resolve};
use include_dir::{Dir, include_dir};

use crate::tutorial::{FINISHED, START, WORK_FOLDER};

static MAPS: Dir = include_dir!("$CARGO_MANIFEST_DIR/maps");
static BRAINS: Dir = include_dir!("$CARGO_MANIFEST_DIR/brains");
static CURVES: Dir = include_dir!("$CARGO_MANIFEST_DIR/curves");

pub const MAP_ENDING: &str = ".map.ron";
pub const RECORDING_ENDING: &str = ".recording.json";

/// The folder inside the binary that a path is in, with that folder's own path and the rest of the path.
fn shipped(path: &str) -> Option<(&'static Dir<'static>, &'static str, &str)> {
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
        Some((folder, root, if rest.is_empty() { rest } else { rest.strip_prefix('/')? }))
    })
}

fn embedded(path: &str) -> Option<&'static [u8]> {
    let (folder, _, name) = shipped(path)?;
    Some(folder.get_file(name)?.contents())
}

pub fn is_shipped(path: &str) -> bool {
    embedded(path).is_some()
}

/// The paths and contents of the files inside the binary that are in a folder, at any depth.
pub fn shipped_in(folder: &str) -> Vec<(String, &'static [u8])> {
    let Some((outer, root, inner)) = shipped(folder) else { return Vec::new() };
    let mut folders = Vec::from_iter(if inner.is_empty() { Some(outer) } else { outer.get_dir(inner) });
    let mut files = Vec::new();
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        files.extend(folder.files().map(|file| (tidy(Path::new(root).join(file.path())), file.contents())));
    }
    files
}

/// The brains, trees and curves inside the binary.
pub fn built_in() -> Vec<Source> {
    let files = ["brains", "curves"].into_iter().flat_map(shipped_in);
    files.filter_map(|(path, content)| Source::decode(&path, content).ok()).collect()
}

/// One spelling for a path from the command line, relative to the current folder if it is in it.
pub fn tidy(path: impl AsRef<Path>) -> String {
    let path = path.as_ref();
    let here = std::env::current_dir().unwrap_or_default();
    resolve("", &path.strip_prefix(here).unwrap_or(path).to_string_lossy())
}

pub fn has_ending(path: &str, ending: &str) -> bool {
    path.to_lowercase().ends_with(ending)
}

/// Refuses one of our files whose name says that it is of another kind.
pub fn expect_kind(path: &str, wanted: &str) -> Result<(), Diagnostic> {
    match ["brain", "curve", "tree", "map", "tactic", "team"]
        .into_iter()
        .find(|kind| *kind != wanted && has_ending(path, &format!(".{kind}.ron")))
    {
        Some(kind) => Err(Diagnostic::error(path, format!("{path} is a {kind}, not a {wanted}"))
            .with_help(format!("give a *.{wanted}.ron file"))),
        None => Ok(()),
    }
}

/// Output may replace earlier output, but not by a slip of the hand the files that it is made from.
pub fn create_output(path: &Path) -> Result<File, Diagnostic> {
    let name = path.to_string_lossy();
    let error = |cause: String| {
        Diagnostic::error(&name, format!("cannot write {name}: {cause}"))
            .with_help("choose another name or place")
    };
    if path.exists()
        && [".ron", ".map", ".xml", ".csv", ".scen"].iter().any(|ending| has_ending(&name, ending))
    {
        return Err(error("that would overwrite a file of yours".to_owned()));
    }
    File::create(path).map_err(|cause| error(cause.to_string()))
}

pub fn exists(path: &str) -> bool {
    Path::new(path).is_file() || embedded(path).is_some()
}

/// A curve, a brain or a map.
pub fn read(path: &str) -> io::Result<Vec<u8>> {
    read_up_to(path, MAX_FILE_BYTES)
}

fn read_up_to(path: &str, limit: u64) -> io::Result<Vec<u8>> {
    read_bytes(path, limit).or_else(|error| match embedded(path) {
        Some(bytes) if error.kind() == io::ErrorKind::NotFound => Ok(bytes.to_vec()),
        _ => Err(error),
    })
}

pub fn read_text(path: &str, limit: u64) -> Result<Source, Diagnostic> {
    let bytes = read_up_to(path, limit).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => {
            Diagnostic::error(path, format!("cannot find the file {path}")).with_help("check the path")
        }
        _ => Diagnostic::error(path, format!("cannot read {path}: {error}")),
    })?;
    Source::decode(path, &bytes)
}

/// The files of one kind in a folder, shipped or under the current one, without their ending.
pub fn names_in(folder: &str, ending: &str) -> BTreeSet<String> {
    let on_disk = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let shipped = shipped_in(folder).into_iter().map(|(path, _)| PathBuf::from(path));
    let paths = on_disk.chain(shipped.filter(|path| path.parent() == Some(Path::new(folder))));
    paths.filter_map(|path| Some(path.file_name()?.to_str()?.strip_suffix(ending)?.to_owned())).collect()
}

/// Makes Bevy load through [`read`]. Gives the `AssetPlugin` to add after this.
pub fn asset_plugin(app: &mut App) -> AssetPlugin {
    app.register_asset_source(AssetSourceId::Default, AssetSourceBuilder::new(|| Box::new(DiskThenEmbedded)));
    let here: PathBuf = std::env::current_dir().unwrap_or_default();
    AssetPlugin {
        // Where Ganas looks for changes, and where the editor saves.
        file_path: here.to_string_lossy().into_owned(),
        watch_for_changes_override: Some(false),
        meta_check: AssetMetaCheck::Never,
        unapproved_path_mode: UnapprovedPathMode::Allow,
        ..default()
    }
}

struct DiskThenEmbedded;

impl AssetReader for DiskThenEmbedded {
    async fn read<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        read(&path.to_string_lossy()).map(VecReader::new).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => AssetReaderError::NotFound(path.to_owned()),
            _ => error.into(),
        })
    }

    async fn read_meta<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        Err::<VecReader, _>(AssetReaderError::NotFound(path.to_owned()))
    }

    async fn read_directory<'a>(&'a self, path: &'a Path) -> Result<Box<PathStream>, AssetReaderError> {
        Err(AssetReaderError::NotFound(path.to_owned()))
    }

    async fn is_directory<'a>(&'a self, path: &'a Path) -> Result<bool, AssetReaderError> {
        Ok(path.is_dir())
    }
}
