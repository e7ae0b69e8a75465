//! The public functions of storage. Files are read and written through [`crate::file`].

use std::{
    io,
    path::{Path, PathBuf},
};

use super::system;

/// A file or a folder that [`entries`] has found.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Entry {
    /// The path of the folder that was listed, followed by the entry's name.
    pub path: PathBuf,
    /// It is false for a link to a folder, so that a walk cannot go round in a circle.
    pub is_folder: bool,
}

/// What is compared to tell that a file has changed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Stamp {
    /// The time of the last change, or a hash of the content.
    pub version: u128,
    pub length: u64,
}

/// What is directly in a folder, in no particular order. A folder that cannot be read has nothing.
pub fn entries(folder: impl AsRef<Path>) -> impl Iterator<Item = Entry> {
    system::entries(folder.as_ref().to_owned())
}

/// Whether a file, a folder or a link has this path.
pub fn exists(path: impl AsRef<Path>) -> bool {
    system::exists(path.as_ref())
}

/// Whether a file, or a link to one, has this path.
pub fn is_file(path: impl AsRef<Path>) -> bool {
    system::stamp(path.as_ref()).is_some()
}

/// Deletes a file, or a folder that is empty.
pub fn remove(path: impl AsRef<Path>) -> io::Result<()> {
    system::remove(path.as_ref())
}

/// The folder that relative paths start from.
pub fn current_folder() -> PathBuf {
    system::current_folder()
}

/// Sets the folder that relative paths start from.
pub fn set_current_folder(folder: impl AsRef<Path>) -> io::Result<()> {
    system::set_current_folder(folder.as_ref())
}

/// Hands the user a file for use outside the program: it is written to `path`, or downloaded under its name.
pub fn export(path: impl AsRef<Path>, bytes: &[u8]) -> io::Result<()> {
    system::export(path.as_ref(), bytes)
}

/// Why a browser is keeping files only until the page closes, if it is.
///
/// A write succeeds there even if the storage is full or blocked, so that the work can go on and be downloaded.
pub fn storage_problem() -> Option<&'static str> {
    system::storage_problem()
}

pub(crate) fn too_large(limit: u64) -> io::Error {
    let message = format!("it is larger than the limit of {} MiB", limit >> 20);
    io::Error::new(io::ErrorKind::FileTooLarge, message)
}
