//! A copy of the unsaved edits on disk, for the run after a crash.
//!
//! Each run has its own file in `.ganas`, and holds a lock beside it. A file whose lock is free was
//! left by a run that has ended.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use bevy::prelude::World;
use serde::{Deserialize, Serialize};

use super::{
    edits::{Edits, locate},
    rewrite::Change,
};
use crate::file::{MAX_TABLE_BYTES, Source, read_bytes, write_atomically};

const FOLDER: &str = ".ganas";

#[derive(Serialize, Deserialize)]
struct Unsaved {
    path: String,
    /// The text that the edits started from, to tell whether the file has changed since.
    base: String,
    text: String,
}

/// A file of unsaved edits, and the lock that says whose it is.
struct Claim {
    path: PathBuf,
    _lock: File,
}

impl Claim {
    fn on(path: PathBuf) -> io::Result<Self> {
        let lock = File::create(path.with_extension("lock"))?;
        lock.try_lock()?;
        Ok(Self { path, _lock: lock })
    }

    /// What cannot be removed is only offered again.
    fn remove(self) {
        let path = self.path.clone();
        _ = fs::remove_file(&path);
        drop(self);
        _ = fs::remove_file(path.with_extension("lock"));
        _ = path.parent().map(fs::remove_dir);
    }
}

#[derive(Default)]
pub(crate) struct Recovery {
    own: Option<Claim>,
    /// Of the edits, when they were last written.
    revision: u64,
    has_failed: bool,
    /// What earlier runs left, once that has been looked for.
    left: Option<Vec<(Claim, Vec<Change>)>>,
    /// Files of earlier runs that go as soon as this run's own holds their edits.
    taken_over: Vec<Claim>,
}

impl Recovery {
    /// Writes the unsaved edits, if they have changed and no drag is going on.
    pub fn keep(&mut self, world: &World, edits: &mut Edits) {
        if edits.is_pointer_down()
            || std::mem::replace(&mut self.revision, edits.revision()) == edits.revision()
        {
            return;
        }
        match self.write(world, &edits.pending(world)) {
            Ok(()) => self.taken_over.drain(..).for_each(Claim::remove),
            Err(error) if !std::mem::replace(&mut self.has_failed, true) => {
                edits.report = Some(Err(format!(
                    "Unsaved edits would not survive a crash: cannot write in {FOLDER}: {error}"
                )));
            }
            Err(_) => {}
        }
    }

    fn write(&mut self, world: &World, pending: &[Change]) -> io::Result<()> {
        if pending.is_empty() {
            self.forget();
            return Ok(());
        }
        let claim = match self.own.take() {
            Some(claim) => claim,
            None => {
                let folder = locate(world, FOLDER)?;
                let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
                fs::create_dir_all(&folder)?;
                Claim::on(folder.join(format!("unsaved-{}-{}.json", time.as_millis(), std::process::id())))?
            }
        };
        let text = |source: &Source| source.text().to_owned();
        let unsaved = pending.iter().map(|change| Unsaved {
            path: change.after.path().to_owned(),
            base: text(&change.before),
            text: text(&change.after),
        });
        write_atomically(
            &self.own.insert(claim).path,
            &serde_json::to_vec_pretty(&unsaved.collect::<Vec<_>>())?,
        )
    }

    /// The user has chosen to lose this run's edits, or there are none.
    pub fn forget(&mut self) {
        self.own.take().into_iter().for_each(Claim::remove);
    }

    /// The edits of the latest earlier run that left any.
    pub fn left_over(&mut self, world: &World) -> Option<&[Change]> {
        let found = self.left.get_or_insert_with(|| {
            let entries = locate(world, FOLDER).and_then(fs::read_dir).into_iter().flatten().flatten();
            let mut paths: Vec<PathBuf> = entries
                .map(|entry| entry.path())
                .filter(|path| path.extension().is_some_and(|ending| ending == "json"))
                .collect();
            paths.sort();
            paths
                .into_iter()
                .filter_map(|path| Some((read(&path)?, path)))
                .filter_map(|(changes, path)| Some((Claim::on(path).ok()?, changes)))
                .collect()
        });
        found.last().map(|(_, changes)| changes.as_slice())
    }

    /// Restores or discards what [`left_over`](Self::left_over) gave.
    pub fn answer(&mut self, world: &mut World, edits: &mut Edits, wants_them: bool) {
        let Some((claim, changes)) = self.left.as_mut().and_then(Vec::pop) else { return };
        if wants_them {
            edits.restore(world, changes);
            self.taken_over.push(claim);
        } else {
            claim.remove();
        }
    }
}

fn read(path: &Path) -> Option<Vec<Change>> {
    let unsaved: Vec<Unsaved> = serde_json::from_slice(&read_bytes(path, MAX_TABLE_BYTES).ok()?).ok()?;
    let change = |file: &Unsaved| Change {
        before: Source::new(&file.path, &file.base),
        after: Source::new(&file.path, &file.text),
    };
    Some(unsaved.iter().map(change).collect())
}
