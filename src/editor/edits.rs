//! Unsaved edits: undoing them, saving them, and losing neither side when the disk changes too.
//!
//! An edit is a new text for a file, which is linked like any other. So what runs is always exactly
//! what a save would write.

use std::{collections::BTreeMap, io, path::PathBuf};

use bevy::prelude::*;

use super::rewrite::Change;
use crate::{
    file::{MAX_FILE_BYTES, Source, read_bytes, write_atomically, write_backup},
    plugin::{AssetFolder, Brains},
};

const MAX_UNDO_STEPS: usize = 500;

#[derive(Default)]
pub(super) struct Edits {
    /// Each step may change several files.
    undo: Vec<Vec<Change>>,
    redo: Vec<Vec<Change>>,
    /// For each file with unsaved edits, the text that they started from.
    bases: BTreeMap<String, Source>,
    is_pointer_down: bool,
    /// The last step was made in the drag that is still going on.
    is_in_gesture: bool,
    /// What came of the last save, for the user to read.
    pub report: Option<Result<String, String>>,
}

impl Edits {
    pub fn begin_frame(&mut self, world: &mut World, is_pointer_down: bool) {
        // A drag's last movement can arrive in the frame of its release.
        self.is_in_gesture &= std::mem::replace(&mut self.is_pointer_down, is_pointer_down);
        let library = &world.resource::<Brains>().library;
        let caught_up = self.bases.keys().find(|path| library.draft(path) == library.stored(path));
        if let Some(path) = caught_up.cloned() {
            self.drop_draft(world, &path);
        }
    }

    pub fn unsaved(&self) -> impl Iterator<Item = &str> {
        self.bases.keys().map(String::as_str)
    }

    /// The files that have changed on disk under unsaved edits.
    pub fn conflicts(&self, world: &World) -> Vec<String> {
        let library = &world.resource::<Brains>().library;
        self.bases
            .iter()
            .filter(|(_, base)| library.has_diverged(base))
            .map(|(path, _)| path.clone())
            .collect()
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// One drag is one step to undo.
    pub fn apply(&mut self, world: &mut World, change: Option<Change>) {
        let Some(change) = change else {
            self.report = Some(Err("This cannot be changed here; edit the file by hand.".to_owned()));
            return;
        };
        if change.before == change.after {
            return;
        }
        self.show(world, &change.before, &change.after);
        match self.undo.last_mut().map(Vec::as_mut_slice) {
            Some([last]) if self.is_in_gesture && last.after == change.before => last.after = change.after,
            _ => self.push(vec![change]),
        }
        self.is_in_gesture = self.is_pointer_down;
    }

    fn push(&mut self, step: Vec<Change>) {
        self.redo.clear();
        self.undo.push(step);
        self.undo.drain(..self.undo.len().saturating_sub(MAX_UNDO_STEPS));
    }

    pub fn undo(&mut self, world: &mut World) {
        let Some(step) = self.undo.pop() else { return };
        step.iter().for_each(|change| self.show(world, &change.after, &change.before));
        self.redo.push(step);
    }

    pub fn redo(&mut self, world: &mut World) {
        let Some(step) = self.redo.pop() else { return };
        step.iter().for_each(|change| self.show(world, &change.before, &change.after));
        self.undo.push(step);
    }

    /// Makes `to` the text that runs. If the disk no longer has `from`, that shows as a conflict.
    fn show(&mut self, world: &mut World, from: &Source, to: &Source) {
        let path = to.path();
        (self.report, self.is_in_gesture) = (None, self.is_in_gesture && self.is_pointer_down);
        if world.resource::<Brains>().library.stored(path) == Some(to) {
            return self.drop_draft(world, path);
        }
        self.bases.entry(path.to_owned()).or_insert_with(|| from.clone());
        world.resource_mut::<Brains>().library.set_draft(path, Some(to.clone()));
    }

    fn drop_draft(&mut self, world: &mut World, path: &str) {
        self.bases.remove(path);
        world.resource_mut::<Brains>().library.set_draft(path, None);
    }

    /// Goes back to what is on disk, as a step that can be undone.
    pub fn revert(&mut self, world: &mut World, paths: &[String]) {
        let library = &world.resource::<Brains>().library;
        let change = |path: &String| {
            Some(Change {
                before: library.draft(path)?.clone(),
                after: library.stored(path).or(self.bases.get(path))?.clone(),
            })
        };
        let step: Vec<Change> = paths.iter().filter_map(change).collect();
        if !step.is_empty() {
            self.push(step);
        }
        paths.iter().for_each(|path| self.drop_draft(world, path));
        self.report = None;
    }

    /// Saves each file that has not changed on disk meanwhile. Says whether all is now saved.
    pub fn save(&mut self, world: &mut World) -> bool {
        let mut saved = Vec::new();
        let mut failures = Vec::new();
        for (path, base) in self.bases.clone() {
            let result = read_disk(world, &path).and_then(|_| {
                match world.resource::<Brains>().library.has_diverged(&base) {
                    true => Err(io::Error::other("it has changed on disk; choose which version to keep")),
                    false => self.write(world, &path),
                }
            });
            match result {
                Ok(()) => saved.push(path),
                Err(error) => failures.push(format!("Cannot save {path}: {error}")),
            }
        }
        self.report = match (failures.is_empty(), saved.is_empty()) {
            (false, _) => Some(Err(failures.join("\n"))),
            (true, false) => Some(Ok(format!("Saved {}", saved.join(", ")))),
            (true, true) => None,
        };
        failures.is_empty()
    }

    fn write(&mut self, world: &mut World, path: &str) -> io::Result<()> {
        let draft = draft_of(world, path)?;
        write_atomically(&locate(world, path)?, draft.text().as_bytes())?;
        world.resource_mut::<Brains>().library.deliver(path, Ok(draft.text().as_bytes()));
        self.drop_draft(world, path);
        Ok(())
    }

    /// Ends a conflict. The version that is not kept is first written beside the file.
    pub fn resolve(&mut self, world: &mut World, path: &str, keep_mine: bool) {
        let mut attempt = || {
            let theirs = read_disk(world, path)?.unwrap_or_default();
            let mine = draft_of(world, path)?;
            let backup = write_backup(
                &locate(world, path)?,
                if keep_mine { &theirs } else { mine.text().as_bytes() },
            )?;
            match keep_mine {
                true => self.write(world, path)?,
                false => self.revert(world, &[path.to_owned()]),
            }
            Ok(format!("The other version is in {}", backup.file_name().unwrap_or_default().display()))
        };
        let result = attempt().map_err(|error: io::Error| format!("Cannot save {path}: {error}"));
        self.report = Some(result);
    }
}

fn draft_of(world: &World, path: &str) -> io::Result<Source> {
    world
        .resource::<Brains>()
        .library
        .draft(path)
        .cloned()
        .ok_or_else(|| io::Error::other("it has no unsaved edits"))
}

fn locate(world: &World, path: &str) -> io::Result<PathBuf> {
    world
        .resource::<AssetFolder>()
        .locate(path)
        .ok_or_else(|| io::Error::other("it is not in the assets folder"))
}

/// Hot reload may be off, or may not have looked yet, so a save looks for itself.
fn read_disk(world: &mut World, path: &str) -> io::Result<Option<Vec<u8>>> {
    match read_bytes(locate(world, path)?, MAX_FILE_BYTES) {
        Ok(bytes) => {
            world.resource_mut::<Brains>().library.deliver(path, Ok(&bytes));
            Ok(Some(bytes))
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}
