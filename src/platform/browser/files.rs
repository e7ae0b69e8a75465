//! Files and folders, on top of the browser's storage. A folder exists while a file is in it.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    io,
    path::{Component, Path, PathBuf},
};

use super::local_storage::LocalStorage;
use crate::{
    hash::stable_hash,
    platform::{Entry, Stamp, too_large},
    text::t,
};

/// Files in this folder are kept in memory alone. The storage has room for only about 5 MB.
pub(super) const TEMPORARY_FOLDER: &str = "/tmp/";

struct FileSystem {
    storage: Option<LocalStorage>,
    /// The temporary files, and those that the storage has refused. They hide any older version that it has.
    in_memory: BTreeMap<String, Vec<u8>>,
    current_folder: PathBuf,
}

thread_local! {
    static FILES: RefCell<FileSystem> = RefCell::new(FileSystem {
        storage: LocalStorage::open(),
        in_memory: BTreeMap::new(),
        current_folder: PathBuf::from("/"),
    });
}

/// The one spelling by which a file is stored, such as `/brains/red.brain.ron`. That of the root is empty.
pub(super) fn absolute(path: &Path) -> String {
    let full = current_folder().join(path);
    let mut names = Vec::new();
    for part in full.components() {
        match part {
            Component::Normal(name) => names.push(format!("/{}", name.display())),
            Component::ParentDir => _ = names.pop(),
            _ => {}
        }
    }
    names.concat()
}

fn content(path: &Path) -> Option<Vec<u8>> {
    let path = absolute(path);
    FILES.with_borrow(|files| {
        files.in_memory.get(&path).cloned().or_else(|| files.storage.as_ref()?.get(&path))
    })
}

pub(crate) fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let bytes = content(path).ok_or(io::ErrorKind::NotFound)?;
    if bytes.len() as u64 > limit { Err(too_large(limit)) } else { Ok(bytes) }
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = absolute(path);
    FILES.with_borrow_mut(|files| {
        files.in_memory.insert(path, bytes.to_vec());
        files.store_what_fits();
    });
    Ok(())
}

impl FileSystem {
    /// Files that were refused earlier are tried again too, since there may be room by now.
    fn store_what_fits(&mut self) {
        if let Some(storage) = &self.storage {
            self.in_memory.retain(|path, bytes| {
                path.starts_with(TEMPORARY_FOLDER) || storage.set(path, bytes).is_err()
            });
        }
    }
}

pub(crate) fn check_writable(_path: &Path) -> io::Result<()> {
    Ok(())
}

/// It is `None` unless the path is a file's.
pub(crate) fn stamp(path: &Path) -> Option<Stamp> {
    let bytes = content(path)?;
    Some(Stamp { version: stable_hash(&String::from_utf8_lossy(&bytes)).into(), length: bytes.len() as u64 })
}

pub(crate) fn exists(path: &Path) -> bool {
    content(path).is_some() || entries(path.to_owned()).next().is_some()
}

pub(crate) fn entries(folder: PathBuf) -> impl Iterator<Item = Entry> {
    let prefix = absolute(&folder) + "/";
    let paths: Vec<String> = FILES.with_borrow(|files| {
        files.storage.iter().flat_map(LocalStorage::paths).chain(files.in_memory.keys().cloned()).collect()
    });
    let entry = |rest: &str| match rest.split_once('/') {
        Some((name, _)) => Entry { path: folder.join(name), is_folder: true },
        None => Entry { path: folder.join(rest), is_folder: false },
    };
    BTreeSet::from_iter(paths.iter().filter_map(|path| path.strip_prefix(&prefix)).map(entry)).into_iter()
}

pub(crate) fn remove(path: &Path) -> io::Result<()> {
    let path = absolute(path);
    FILES.with_borrow_mut(|files| {
        files.in_memory.remove(&path);
        if let Some(storage) = &files.storage {
            storage.remove(&path);
        }
        files.store_what_fits();
    });
    Ok(())
}

pub(crate) fn current_folder() -> PathBuf {
    FILES.with_borrow(|files| files.current_folder.clone())
}

pub(crate) fn set_current_folder(folder: &Path) -> io::Result<()> {
    let folder = PathBuf::from(absolute(folder) + "/");
    FILES.with_borrow_mut(|files| files.current_folder = folder);
    Ok(())
}

pub(crate) fn storage_problem() -> Option<&'static str> {
    FILES.with_borrow(|files| {
        if files.storage.is_none() {
            return Some(t("This browser blocks the page's storage."));
        }
        let is_full = files.in_memory.keys().any(|path| !path.starts_with(TEMPORARY_FOLDER));
        is_full.then(|| t("This browser's storage for the page is full."))
    })
}

/// A file that is added to. It is gathered in memory, and written when this is dropped.
#[derive(Debug)]
pub(crate) struct Appender {
    path: PathBuf,
    bytes: Vec<u8>,
}

impl Appender {
    /// Replaces the file by one that has these bytes.
    pub fn create(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        write(path, bytes)?;
        Ok(Self { path: path.to_owned(), bytes: bytes.to_vec() })
    }

    pub fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }
}

impl Drop for Appender {
    fn drop(&mut self) {
        _ = write(&self.path, &self.bytes);
    }
}
