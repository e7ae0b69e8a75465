//! Unsaved edits: undoing them, saving them, and losing neither side when the disk changes too.
//!
//! An edit is a new text for a file, which is linked like any other. So what runs is always exactly
//! what a save would write. A file that does not exist yet starts from the empty text.

use std::{collections::BTreeMap, io, path::PathBuf};

use bevy::prelude::*;

use super::{bot_edits::BotChange, download, rewrite::FileChange};
use crate::{
    file::{MAX_FILE_BYTES, Source, read_bytes, write_backup, write_bytes},
    plugin::{AssetFolder, Brains},
    text::{t, tr},
};

const MAX_UNDO_STEPS: usize = 500;

/// What one undo takes back.
#[derive(Default)]
pub(crate) struct UndoStep {
    pub files: Vec<FileChange>,
    /// A change to a bot, in a game that does not keep such changes in a file.
    pub bot: Option<BotChange>,
}

impl UndoStep {
    fn is_empty(&self) -> bool {
        self.files.is_empty() && self.bot.is_none()
    }

    /// Whether `next` changes the same things, starting from where this step left them.
    fn is_continued_by(&self, next: &Self) -> bool {
        let bot = |step: &Self| step.bot.as_ref().map(|change| change.bot);
        let ends = self.files.iter().map(|change| &change.after);
        let starts = next.files.iter().map(|change| &change.before);
        bot(self) == bot(next) && ends.eq(starts)
    }

    /// Makes this step end where `next` does.
    fn merge(&mut self, next: Self) {
        for (own, later) in self.files.iter_mut().zip(next.files) {
            own.after = later.after;
        }
        if let Some(own) = &mut self.bot
            && let Some(later) = next.bot
        {
            own.after = later.after;
        }
    }
}

impl From<Vec<FileChange>> for UndoStep {
    fn from(files: Vec<FileChange>) -> Self {
        Self { files, bot: None }
    }
}

#[derive(Clone, Copy)]
enum Direction {
    Forward,
    Backward,
}

/// The version of a file to keep, when it has changed on disk under unsaved edits.
#[derive(Clone, Copy)]
pub(crate) enum KeptVersion {
    Edited,
    OnDisk,
}

/// The undo history, and the files that have unsaved edits.
#[derive(Default)]
pub(crate) struct Edits {
    undo: Vec<UndoStep>,
    redo: Vec<UndoStep>,
    /// For each file with unsaved edits, the text that they started from.
    bases: BTreeMap<String, Source>,
    is_pointer_down: bool,
    /// Whether the last step was made in the drag that is still going on.
    is_in_drag: bool,
    /// Goes up with every change, so that a cache can tell when the files have changed.
    revision: u64,
    /// What came of the last save or refused edit, for the user to read.
    pub report: Option<Result<String, String>>,
}

impl Edits {
    pub fn begin_frame(&mut self, world: &mut World, is_pointer_down: bool) {
        // A drag ends one frame late, since its last movement can arrive in the frame of its release.
        let was_pointer_down = std::mem::replace(&mut self.is_pointer_down, is_pointer_down);
        self.is_in_drag &= was_pointer_down;

        let library = &world.resource::<Brains>().library;
        let same_as_disk = self.bases.keys().find(|path| library.draft(path) == library.stored(path));
        if let Some(path) = same_as_disk.cloned() {
            self.drop_draft(world, &path);
        }
    }

    /// The paths of the files that have unsaved edits.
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
        self.undo.clear();
        self.redo.clear();
        self.report = None;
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
    pub fn pending(&self, world: &World) -> Vec<FileChange> {
        let library = &world.resource::<Brains>().library;
        self.bases
            .iter()
            .filter_map(|(path, base)| {
                Some(FileChange { before: base.clone(), after: library.draft(path)?.clone() })
            })
            .collect()
    }

    /// Makes an edit, and returns whether it was made. The edits of one drag merge into one step to undo.
    pub fn apply(&mut self, world: &mut World, mut step: UndoStep) -> bool {
        step.files.retain(|change| change.before != change.after);
        // A change that was worked out in the same frame as another edit would take that one back.
        let library = &world.resource::<Brains>().library;
        let is_stale = |change: &FileChange| {
            library.draft(change.before.path()).is_some_and(|draft| *draft != change.before)
        };
        if step.is_empty() || step.files.iter().any(is_stale) {
            return false;
        }

        self.run(world, &step, Direction::Forward);
        match self.undo.last_mut() {
            Some(last) if self.is_in_drag && last.is_continued_by(&step) => last.merge(step),
            _ => self.push(step),
        }
        self.is_in_drag = self.is_pointer_down;
        true
    }

    /// Restores edits from an earlier run. A file that has changed since then shows as a conflict.
    pub fn restore(&mut self, world: &mut World, changes: Vec<FileChange>) {
        let mut step = UndoStep::default();
        for FileChange { before, after } in changes {
            let drafted = world.resource::<Brains>().library.draft(after.path()).cloned();
            self.set_text(world, &before, &after);
            step.files.push(FileChange { before: drafted.unwrap_or(before), after });
        }
        self.push(step);
    }

    fn push(&mut self, step: UndoStep) {
        self.redo.clear();
        self.undo.push(step);
        self.undo.drain(..self.undo.len().saturating_sub(MAX_UNDO_STEPS));
    }

    pub fn undo(&mut self, world: &mut World) {
        let Some(step) = self.undo.pop() else { return };
        self.run(world, &step, Direction::Backward);
        self.redo.push(step);
    }

    pub fn redo(&mut self, world: &mut World) {
        let Some(step) = self.redo.pop() else { return };
        self.run(world, &step, Direction::Forward);
        self.undo.push(step);
    }

    fn run(&mut self, world: &mut World, step: &UndoStep, direction: Direction) {
        self.report = None;
        self.revision += 1;
        for FileChange { before, after } in &step.files {
            match direction {
                Direction::Forward => self.set_text(world, before, after),
                Direction::Backward => self.set_text(world, after, before),
            }
        }
        if let Some(BotChange { bot, before, after }) = &step.bot {
            match direction {
                Direction::Forward => after.apply_to(world, *bot),
                Direction::Backward => before.apply_to(world, *bot),
            }
        }
    }

    /// Makes `to` the text that runs. If the disk no longer has `from`, that shows as a conflict.
    fn set_text(&mut self, world: &mut World, from: &Source, to: &Source) {
        let path = to.path();
        // Undoing the creation of a file that has been saved since leaves it on disk.
        if to.text().is_empty() || world.resource::<Brains>().library.stored(path) == Some(to) {
            self.drop_draft(world, path);
            return;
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
            Some(FileChange {
                before: library.draft(path)?.clone(),
                after: library.stored(path).or(self.bases.get(path))?.clone(),
            })
        };
        let step: Vec<FileChange> = paths.iter().filter_map(change).collect();
        if !step.is_empty() {
            self.push(step.into());
        }
        for path in paths {
            self.drop_draft(world, path);
        }
        self.report = None;
    }

    /// Saves each file that has not changed on disk meanwhile. Returns whether all is now saved.
    ///
    /// A game's server cannot be written to. Its files are downloaded, and stay unsaved until the server has them.
    pub fn save(&mut self, world: &mut World) -> bool {
        if is_served(world) {
            let edited: Vec<Source> = self.pending(world).into_iter().map(|change| change.after).collect();
            self.report = Some(download::edited_files(&edited));
            return false;
        }
        let mut saved = Vec::new();
        let mut failures = Vec::new();
        for (path, base) in self.bases.clone() {
            match self.write_unless_changed(world, &path, &base) {
                Ok(()) => saved.push(path),
                Err(error) => failures.push(tr!("Cannot save {path}: {error}", path, error)),
            }
        }

        self.report = if !failures.is_empty() {
            Some(Err(failures.join("\n")))
        } else if !saved.is_empty() {
            Some(Ok(tr!("Saved {path}", path = summarise_paths(&saved))))
        } else {
            None
        };
        failures.is_empty()
    }

    fn write_unless_changed(&mut self, world: &mut World, path: &str, base: &Source) -> io::Result<()> {
        reload(world, path)?;
        let library = &world.resource::<Brains>().library;
        if library.has_diverged(base) && library.stored(path) != library.draft(path) {
            return Err(io::Error::other(t("it has changed on disk; choose which version to keep")));
        }
        self.write(world, path)
    }

    fn write(&mut self, world: &mut World, path: &str) -> io::Result<()> {
        let draft = draft_of(world, path)?;
        write_bytes(&locate(world, path)?, draft.text().as_bytes())?;
        world.resource_mut::<Brains>().library.deliver(path, Ok(draft.text().as_bytes()));
        self.drop_draft(world, path);
        Ok(())
    }

    /// Ends a conflict. The version that is not kept is first written beside the file.
    pub fn resolve_conflict(&mut self, world: &mut World, path: &str, kept: KeptVersion) {
        self.report = Some(match self.keep_version(world, path, kept) {
            Ok(backup) => Ok(tr!(
                "The other version is in {file}",
                file = backup.file_name().unwrap_or_default().display()
            )),
            Err(error) => Err(tr!("Cannot save {path}: {error}", path, error)),
        });
    }

    /// Returns the path of the backup that holds the other version.
    fn keep_version(&mut self, world: &mut World, path: &str, kept: KeptVersion) -> io::Result<PathBuf> {
        if is_served(world) {
            return self.keep_served_version(world, path, kept);
        }
        let on_disk = reload(world, path)?.unwrap_or_default();
        let edited = draft_of(world, path)?;
        let disk_path = locate(world, path)?;
        match kept {
            KeptVersion::Edited => {
                let backup = write_backup(&disk_path, &on_disk)?;
                self.write(world, path)?;
                Ok(backup)
            }
            KeptVersion::OnDisk => {
                let backup = write_backup(&disk_path, edited.text().as_bytes())?;
                self.revert(world, &[path.to_owned()]);
                Ok(backup)
            }
        }
    }

    /// Like [`keep_version`](Self::keep_version), but the backup is a download.
    fn keep_served_version(
        &mut self,
        world: &mut World,
        path: &str,
        kept: KeptVersion,
    ) -> io::Result<PathBuf> {
        let served =
            world.resource::<Brains>().library.stored(path).cloned().ok_or(io::ErrorKind::NotFound)?;
        match kept {
            KeptVersion::Edited => {
                let backup = download::backup(&served)?;
                self.bases.insert(path.to_owned(), served);
                self.revision += 1;
                Ok(backup)
            }
            KeptVersion::OnDisk => {
                let backup = download::backup(&draft_of(world, path)?)?;
                self.revert(world, &[path.to_owned()]);
                Ok(backup)
            }
        }
    }
}

/// Whether the game fetches its files from a server.
pub(crate) fn is_served(world: &World) -> bool {
    world.resource::<AssetFolder>().is_served
}

/// One path in full, or only the file names of several, to fit on one line.
fn summarise_paths(paths: &[String]) -> String {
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
        .ok_or_else(|| io::Error::other(t("it has no unsaved edits")))
}

/// Where an asset is on disk.
pub(crate) fn locate(world: &World, path: &str) -> io::Result<PathBuf> {
    world
        .resource::<AssetFolder>()
        .locate(path)
        .ok_or_else(|| io::Error::other(t("it is not in the assets folder")))
}

/// Reads a file from disk into the library, and returns its bytes if it exists.
///
/// Hot reload may be off, or may not have seen a change yet, so a save cannot rely on it.
fn reload(world: &mut World, path: &str) -> io::Result<Option<Vec<u8>>> {
    match read_bytes(locate(world, path)?, MAX_FILE_BYTES) {
        Ok(bytes) => {
            world.resource_mut::<Brains>().library.deliver(path, Ok(&bytes));
            Ok(Some(bytes))
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}
