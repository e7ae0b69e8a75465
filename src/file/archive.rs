//! Several files in one zip, to carry work between a browser and the desktop.

#[cfg(test)]
mod tests;

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Display,
    io::{Cursor, Read, Write},
};

use zip::{ZipArchive, ZipWriter, result::ZipResult, write::SimpleFileOptions};

use super::{Diagnostic, is_device_name};

const MAX_ENTRIES: usize = 2000;
const MAX_PATH_BYTES: usize = 240;
/// Windows allows none of these in a name.
const FORBIDDEN_LETTERS: [char; 7] = [':', '*', '?', '"', '<', '>', '|'];

/// Files by their relative paths, which have `/` between folders.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Archive {
    files: BTreeMap<String, Vec<u8>>,
}

impl Archive {
    /// Reads a zip that anyone may have made. Errors call it `name`.
    ///
    /// It refuses more than `limit` bytes of content or 2,000 entries, and any path that would leave the folder that
    /// it is unpacked in, or that some system cannot store. It leaves out hidden files, such as those that macOS adds.
    pub fn from_zip(name: &str, bytes: &[u8], limit: u64) -> Result<Self, Diagnostic> {
        let refuse = |cause: String, help: &str| {
            Diagnostic::error(name, format!("cannot open {name}: {cause}")).with_help(help)
        };
        let damaged = |cause: &dyn Display| {
            refuse(format!("it is cut short, damaged or locked ({cause})"), "ask for it again")
        };
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|cause| damaged(&cause))?;
        if zip.len() > MAX_ENTRIES {
            return Err(refuse(
                format!("it has more than {MAX_ENTRIES} entries"),
                "zip only what Ganas reads",
            ));
        }

        let mut archive = Self::default();
        let mut lowercase_paths = BTreeSet::new();
        let mut room = limit;
        for index in 0..zip.len() {
            let entry = zip.by_index(index).map_err(|cause| damaged(&cause))?;
            let path = entry.name().map_err(|cause| damaged(&cause))?.replace('\\', "/");
            let path = path.trim_start_matches("./").to_owned();
            if !entry.is_file() || is_hidden(&path) {
                continue;
            }
            if !is_portable(&path) {
                let help = "give it a short, plain name inside the zip's own folder";
                return Err(refuse(format!("the path {path:?} is not safe on every system"), help));
            }
            if !lowercase_paths.insert(path.to_lowercase()) {
                let help = "rename one, since Windows and macOS would keep only one of them";
                return Err(refuse(format!("it has {path:?} twice, if letter case is ignored"), help));
            }

            // The size that an entry states may be false, so the read itself is limited.
            let mut content = Vec::new();
            entry.take(room.saturating_add(1)).read_to_end(&mut content).map_err(|cause| damaged(&cause))?;
            room = room.checked_sub(content.len() as u64).ok_or_else(|| {
                refuse(
                    format!("its files are larger than the limit of {} MiB", limit >> 20),
                    "leave some out",
                )
            })?;
            archive.insert(&path, content);
        }
        Ok(archive)
    }

    /// Adds a file, or replaces the one with this path.
    pub fn insert(&mut self, path: &str, content: impl Into<Vec<u8>>) {
        self.files.insert(path.to_owned(), content.into());
    }

    /// Each file's path and content, in the order of the paths.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().map(|(path, content)| (path.as_str(), content.as_slice()))
    }

    /// The files as a zip. The same files always give the same bytes.
    pub fn to_zip(&self) -> Vec<u8> {
        let write = || -> ZipResult<Vec<u8>> {
            let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
            for (path, content) in self.files() {
                zip.start_file(path, SimpleFileOptions::default())?;
                zip.write_all(content)?;
            }
            Ok(zip.finish()?.into_inner())
        };
        write().expect("the paths differ, and a write to memory cannot fail")
    }
}

fn is_hidden(path: &str) -> bool {
    path.split('/').any(|name| name == "__MACOSX" || (name.starts_with('.') && name != ".."))
}

fn is_portable(path: &str) -> bool {
    let is_plain = |name: &str| {
        let has_odd_letter = name.contains(FORBIDDEN_LETTERS) || name.contains(char::is_control);
        // Windows drops a last dot or space. This also refuses `..`.
        !(name.is_empty() || name.ends_with(['.', ' ']) || has_odd_letter || is_device_name(name))
    };
    path.len() <= MAX_PATH_BYTES && path.split('/').all(is_plain)
}
