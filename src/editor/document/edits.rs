//! Unsaved edits: undoing them, saving them, and losing neither side when the disk changes too.
//!
//! An edit is a new text for a file, which is linked like any other. So what runs is always exactly
//! what a save would write. A file that does not exist yet starts from the empty text.

use std::{collections::BTreeMap, io, path::PathBuf};

use bevy::prelude::*;

use super::{levels::Mind, rewrite::Change};
use crate::{
    file::{MAX_FILE_BYTES, Source, read_bytes, write_atomically, write_backup},
    plugin::{AssetFolder, Brains},
};

const MAX_UNDO_STEPS: usize = 500;

/// What one undo takes back.
#[derive(Default)]
pub(crate) struct Step {
    pub files: Vec<Change>,
    /// A bot before and after, in a game that does not keep this in a file.
    pub bot: Option<(Entity, [Mind; 2])>,
}

impl Step {
    fn goes_on_as(&self, next: &Self) -> bool {
        let bot = |step: &Self| step.bot.as_ref().map(|(bot, _)| *bot);
        bot(self) == bot(next)
            && self
                .files
                .iter()
                .map(|change| &change.after)
                .eq(next.files.iter().map(|change| &change.before))
    }
}

impl From<Vec<Change>> for Step {
    fn from(files: Vec<Change>) -> Self {
        Self { files, bot: None }
    }
}

#[derive(Default)]
pub(crate) struct Edits {
    undo: Vec<Step>,
    redo: Vec<Step>,
    /// For each file with unsaved edits, the text that they started from.
    bases: BTreeMap<String, Source>,
    is_pointer_down: bool,
    /// The last step was made in the drag that is still going on.
    is_in_gesture: bool,
    /// Frames until a save that waits for a field to give up what was typed in it.
    pub frames_to_save: Option<u8>,
    /// Counts every change, for those who keep something that depends on the files.
    revision: u64,
    /// What came of the last save or refused edit, for the user to read.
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

    pub fn forget_undo(&mut self) {
        (self.undo, self.redo, self.report) = default();
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn is_pointer_down(&self) -> bool {
        self.is_pointer_down
    }

    /// Each unsaved file, from the text that its edits started from to what it is now.
    pub fn pending(&self, world: &World) -> Vec<Change> {
        let library = &world.resource::<Brains>().library;
        self.bases
            .iter()
            .filter_map(|(path, base)| {
                Some(Change { before: base.clone(), after: library.draft(path)?.clone() })
            })
            .collect()
    }

    /// One drag is one step to undo. Says whether the step was taken.
    pub fn apply(&mut self, world: &mut World, mut step: Step) -> bool {
        step.files.retain(|change| change.before != change.after);
        // It was worked out in the frame of another edit, and would take that one back.
        let library = &world.resource::<Brains>().library;
        let is_stale = |change: &Change| {
            library.draft(change.before.path()).is_some_and(|draft| *draft != change.before)
        };
        if step.files.iter().any(is_stale) || step.files.is_empty() && step.bot.is_none() {
            return false;
        }
        self.take(world, &step, true);
        match self.undo.last_mut().filter(|last| self.is_in_gesture && last.goes_on_as(&step)) {
            Some(last) => {
                last.files.iter_mut().zip(step.files).for_each(|(last, change)| last.after = change.after);
                last.bot.iter_mut().zip(step.bot).for_each(|((_, minds), (_, [_, after]))| minds[1] = after);
            }
            None => self.push(step),
        }
        self.is_in_gesture = self.is_pointer_down;
        true
    }

    /// Takes up edits from an earlier run, whatever has been done to their files since.
    pub fn restore(&mut self, world: &mut World, changes: Vec<Change>) {
        let mut step = Step::default();
        for Change { before, after } in changes {
            let drafted = world.resource::<Brains>().library.draft(after.path()).cloned();
            self.show(world, &before, &after);
            step.files.push(Change { before: drafted.unwrap_or(before), after });
        }
        self.push(step);
    }

    fn push(&mut self, step: Step) {
        self.redo.clear();
        self.undo.push(step);
        self.undo.drain(..self.undo.len().saturating_sub(MAX_UNDO_STEPS));
    }

    pub fn undo(&mut self, world: &mut World) {
        let Some(step) = self.undo.pop() else { return };
        self.take(world, &step, false);
        self.redo.push(step);
    }

    pub fn redo(&mut self, world: &mut World) {
        let Some(step) = self.redo.pop() else { return };
        self.take(world, &step, true);
        self.undo.push(step);
    }

    fn take(&mut self, world: &mut World, step: &Step, is_forward: bool) {
        self.report = None;
        self.revision = self.revision + 1;
        for Change { before, after } in &step.files {
            if is_forward { self.show(world, before, after) } else { self.show(world, after, before) }
        }
        if let Some((bot, minds)) = &step.bot {
            minds[usize::from(is_forward)].give_to(world, *bot);
        }
    }

    /// Makes `to` the text that runs. If the disk no longer has `from`, that shows as a conflict.
    fn show(&mut self, world: &mut World, from: &Source, to: &Source) {
        let path = to.path();
        // Undoing the making of a file that has been saved since leaves it on disk.
        if to.text().is_empty() || world.resource::<Brains>().library.stored(path) == Some(to) {
            return self.drop_draft(world, path);
        }
        self.revision += 1;
        self.bases.entry(path.to_owned()).or_insert_with(|| from.clone());
        world.resource_mut::<Brains>().library.set_draft(path, Some(to.clone()));
    }

    fn drop_draft(&mut self, world: &mut World, path: &str) {
        self.revision += 1;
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
            self.push(step.into());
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
                let library = &world.resource::<Brains>().library;
                match library.has_diverged(&base) && library.stored(&path) != library.draft(&path) {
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
            (true, false) => Some(Ok(format!("Saved {}", in_brief(&saved)))),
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

/// There is room for one whole path.
fn in_brief(paths: &[String]) -> String {
    match paths {
        [path] => path.clone(),
        _ => paths.iter().filter_map(|path| path.rsplit('/').next()).collect::<Vec<_>>().join(", "),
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

pub(crate) fn locate(world: &World, path: &str) -> io::Result<PathBuf> {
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
