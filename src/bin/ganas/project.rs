//! A user's work as a zip: the files of a folder, and a start file that says what to open.

#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use ganas::{
    file::{Archive, Diagnostic, Diagnostics, MAX_FILE_BYTES, Value, read_bytes, write_bytes},
    platform,
    scenario::Files,
};
use serde::Deserialize;

use crate::{
    files::{self, MAP_ENDING, has_ending},
    games::arena::FIRST_MAP,
};

pub const START_FILE: &str = "ganas.ron";
/// The most that the files of a zip may add up to.
pub const MAX_ZIP_BYTES: u64 = 64 << 20;
/// The folders that a project itself may have at its top.
const OWN_FOLDERS: [&str; 4] = ["maps", "brains", "curves", "my-tutorial"];

/// What a project opens on.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default)]
pub struct Start {
    pub map: String,
    pub seed: u64,
    /// Whether the tutorial opens, in place of the map.
    pub tutorial: bool,
}

impl Default for Start {
    fn default() -> Self {
        Self { map: FIRST_MAP.to_owned(), seed: 0, tutorial: false }
    }
}

impl Start {
    /// Reads the current folder's start file, if it has one.
    pub fn read() -> Result<Self, Diagnostics> {
        if !files::exists(START_FILE) {
            return Ok(Self::default());
        }
        Ok(Value::parse(&files::read_text(START_FILE, MAX_FILE_BYTES)?)?.read()?)
    }

    /// The tutorial's pages tell what happens with seed 0.
    #[cfg(target_family = "wasm")]
    pub fn seed_in_use(&self) -> u64 {
        if self.tutorial { 0 } else { self.seed }
    }

    pub fn to_ron(&self) -> String {
        let Self { map, seed, tutorial } = self;
        format!("(version: 1, map: {map:?}, seed: {seed}, tutorial: {tutorial})\n")
    }
}

/// Reads a project from a zip. One that a person has made may have a folder round it, and no start file.
pub fn from_zip(name: &str, bytes: &[u8], limit: u64) -> Result<Archive, Diagnostic> {
    let zipped = Archive::from_zip(name, bytes, limit)?;
    if !zipped.files().any(|(path, _)| has_ending(path, ".ron")) {
        let error = Diagnostic::error(name, format!("{name} has no map, brain or curve"));
        return Err(error.with_help("give a zip that Download made, or a zip of a folder that Ganas runs in"));
    }

    let outer_folder = outer_folder(&zipped).unwrap_or_default();
    let mut project = Archive::default();
    for (path, content) in zipped.files() {
        project.insert(&path[outer_folder.len()..], content);
    }
    if project.files().all(|(path, _)| path != START_FILE) {
        let own_map = project.files().map(|(path, _)| path).find(|path| has_ending(path, MAP_ENDING));
        let start = Start { map: own_map.unwrap_or(FIRST_MAP).to_owned(), ..Start::default() };
        project.insert(START_FILE, start.to_ron());
    }
    Ok(project)
}

/// The folder that all the files are in, with its slash, unless it is one of a project's own.
fn outer_folder(archive: &Archive) -> Option<String> {
    let (name, _) = archive.files().next()?.0.split_once('/')?;
    let folder = format!("{name}/");
    let holds_all = archive.files().all(|(path, _)| path.starts_with(&folder));
    (holds_all && !OWN_FOLDERS.contains(&name)).then_some(folder)
}

pub fn unpack(project: &Archive, folder: &Path) -> Result<(), Diagnostic> {
    for (path, content) in project.files() {
        let path = Files::tidy(folder.join(path));
        write_bytes(&path, content)
            .map_err(|cause| Diagnostic::error(&path, format!("cannot write {path}: {cause}")))?;
    }
    Ok(())
}

/// Whether a folder holds this project, with nothing changed or added since it was unpacked.
pub fn is_unpacked_in(project: &Archive, folder: &Path) -> bool {
    let is_same = |(path, content): (&str, &[u8])| {
        read_bytes(folder.join(path), content.len() as u64).is_ok_and(|stored| stored == content)
    };
    project.files().all(is_same) && files_under(folder).len() == project.files().count()
}

/// The files in a folder, at any depth.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in platform::entries(folder) {
        if entry.is_folder {
            files.extend(files_under(&entry.path));
        } else {
            files.push(entry.path);
        }
    }
    files
}

/// Unpacks a zip into a folder beside it, and returns that. A folder that holds anything else is never written to.
pub fn unpack_beside(zip: &str) -> Result<PathBuf, Diagnostic> {
    let bytes = read_bytes(zip, MAX_ZIP_BYTES).map_err(|cause| {
        Diagnostic::error(zip, format!("cannot read {zip}: {cause}")).with_help("check the path")
    })?;
    let project = from_zip(zip, &bytes, MAX_ZIP_BYTES)?;

    let name = Files::tidy(Path::new(zip).with_extension(""));
    let is_usable = |folder: &PathBuf| !platform::exists(folder) || is_unpacked_in(&project, folder);
    let folder = files::numbered_paths(&name, "").map(PathBuf::from).find(is_usable).unwrap_or_default();
    unpack(&project, &folder).map(|()| folder)
}
