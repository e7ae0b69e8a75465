//! A copy of the unsaved edits on disk, for the run after a crash.
//!
//! Each run has its own file in `.ganas`, and holds a lock beside it. A file whose lock is free was
//! left by a run that has ended. In a browser each tab is a run, and a reload ends it.

use std::{
    io,
    path::{Path, PathBuf},
};

use bevy::prelude::World;
use serde::{Deserialize, Serialize};

use super::{
    edits::{Edits, locate},
    rewrite::FileChange,
};
use crate::{
    file::{MAX_TABLE_BYTES, Source, read_bytes, write_bytes},
    platform::{self, Lock},
    text::tr,
};

const FOLDER: &str = ".ganas";

#[derive(Serialize, Deserialize)]
struct UnsavedFile {
    path: String,
    /// The text that the edits started from, to tell whether the file has changed since.
    base: String,
    text: String,
}

/// A file of unsaved edits, locked so that no other run offers to restore them.
struct LockedFile {
    path: PathBuf,
    _lock: Lock,
}

impl LockedFile {
    fn lock(path: PathBuf) -> io::Result<Self> {
        let lock = Lock::take(&path.with_extension("lock"))?;
        Ok(Self { path, _lock: lock })
    }

    /// Errors are ignored, since a file that stays is only offered again.
    fn remove(self) {
        let path = self.path.clone();
        _ = platform::remove(&path);
        drop(self);
        _ = platform::remove(path.with_extension("lock"));
        _ = path.parent().map(platform::remove);
    }
}

/// The unsaved edits that an earlier run left behind.
struct Leftover {
    file: LockedFile,
    changes: Vec<FileChange>,
}

#[derive(Default)]
pub(crate) struct Recovery {
    /// This run's file, while it has unsaved edits.
    own: Option<LockedFile>,
    /// The revision of the edits when they were last written.
    revision: u64,
    /// Whether a failure to write has been reported, which happens only once.
    has_reported_failure: bool,
    /// What earlier runs left, oldest first. It is `None` until the folder has been searched.
    leftovers: Option<Vec<Leftover>>,
    /// Files of earlier runs, to be removed as soon as this run's own file holds their edits.
    restored: Vec<LockedFile>,
}

impl Recovery {
    /// Writes the unsaved edits, if they have changed and no drag is going on.
    pub fn back_up(&mut self, world: &World, edits: &mut Edits) {
        if edits.is_pointer_down() || self.revision == edits.revision() {
            return;
        }
        self.revision = edits.revision();

        match self.write(world, &edits.pending(world)) {
            Ok(()) => {
                for file in self.restored.drain(..) {
                    file.remove();
                }
            }
            Err(error) if !self.has_reported_failure => {
                self.has_reported_failure = true;
                edits.report = Some(Err(tr!(
                    "Unsaved edits would not survive a crash: cannot write in {folder}: {error}",
                    folder = FOLDER,
                    error
                )));
            }
            Err(_) => {}
        }
    }

    fn write(&mut self, world: &World, pending: &[FileChange]) -> io::Result<()> {
        if pending.is_empty() {
            self.remove_backup();
            return Ok(());
        }
        let file = match &self.own {
            Some(file) => file,
            None => self.own.insert(create_file(world)?),
        };
        let unsaved: Vec<UnsavedFile> = pending
            .iter()
            .map(|change| UnsavedFile {
                path: change.after.path().to_owned(),
                base: change.before.text().to_owned(),
                text: change.after.text().to_owned(),
            })
            .collect();
        write_bytes(&file.path, &serde_json::to_vec_pretty(&unsaved)?)
    }

    /// Removes this run's file, when it has no unsaved edits or the user has chosen to lose them.
    pub fn remove_backup(&mut self) {
        if let Some(file) = self.own.take() {
            file.remove();
        }
    }

    /// Restores the latest edits without asking, unless earlier runs have been looked for already.
    pub fn resume(&mut self, world: &mut World, edits: &mut Edits) {
        if self.leftovers.is_none() && self.leftover(world).is_some() {
            self.restore_leftover(world, edits);
        }
    }

    /// The edits of the latest earlier run that left any.
    pub fn leftover(&mut self, world: &World) -> Option<&[FileChange]> {
        let leftovers = self.leftovers.get_or_insert_with(|| find_leftovers(world));
        Some(&leftovers.last()?.changes)
    }

    /// Makes the edits that [`leftover`](Self::leftover) returned.
    pub fn restore_leftover(&mut self, world: &mut World, edits: &mut Edits) {
        if let Some(leftover) = self.leftovers.as_mut().and_then(Vec::pop) {
            edits.restore(world, leftover.changes);
            self.restored.push(leftover.file);
        }
    }

    /// Deletes the edits that [`leftover`](Self::leftover) returned.
    pub fn discard_leftover(&mut self) {
        if let Some(leftover) = self.leftovers.as_mut().and_then(Vec::pop) {
            leftover.file.remove();
        }
    }
}

fn create_file(world: &World) -> io::Result<LockedFile> {
    LockedFile::lock(locate(world, FOLDER)?.join(format!("unsaved-{}.json", platform::unique_name())))
}

/// Reads and locks the files that no running editor holds, oldest first.
fn find_leftovers(world: &World) -> Vec<Leftover> {
    let Ok(folder) = locate(world, FOLDER) else { return Vec::new() };
    let mut paths: Vec<PathBuf> = platform::entries(folder)
        .map(|entry| entry.path)
        .filter(|path| path.extension().is_some_and(|extension| extension == "json"))
        .collect();
    paths.sort();

    let open = |path: PathBuf| {
        let changes = read(&path)?;
        let file = LockedFile::lock(path).ok()?;
        Some(Leftover { file, changes })
    };
    paths.into_iter().filter_map(open).collect()
}

fn read(path: &Path) -> Option<Vec<FileChange>> {
    let bytes = read_bytes(path, MAX_TABLE_BYTES).ok()?;
    let unsaved: Vec<UnsavedFile> = serde_json::from_slice(&bytes).ok()?;
    let change = |file: &UnsavedFile| FileChange {
        before: Source::new(&file.path, &file.base),
        after: Source::new(&file.path, &file.text),
    };
    Some(unsaved.iter().map(change).collect())
}
