//! What `fit` and `tune` share: what may change in a brain, and where the changed brain is written.

use std::path::{Path, PathBuf};

use crate::{
    brain::Brain,
    file::{Diagnostic, Diagnostics, Source},
    scenario::Files,
    tune::Knobs,
};

/// The nodes and curve files that are to stay as they are.
#[derive(Clone, Debug, Default)]
pub(crate) struct Locks {
    pub locked: Vec<String>,
    /// If there are any, everything else is locked.
    pub only: Vec<String>,
}

impl Locks {
    /// Also checks the folder for the result, so that a bad one is known before the long work.
    pub fn knobs(&self, brain: &Brain, folder: Option<&Path>, files: &Files) -> Result<Knobs, Diagnostics> {
        if let Some(folder) = folder {
            refuse_overwriting(brain, folder, files)?;
        }
        let mut knobs = Knobs::of(brain);
        for name in &self.locked {
            knobs.lock(name)?;
        }
        if !self.only.is_empty() {
            knobs.lock_all_but(&self.only.iter().map(String::as_str).collect::<Vec<_>>())?;
        }
        Ok(knobs)
    }
}

/// Refuses a folder in which a copy of the brain would replace one of its own files, or a built-in one.
pub(super) fn refuse_overwriting(brain: &Brain, folder: &Path, files: &Files) -> Result<(), Diagnostics> {
    let real_path = |file: &Source| Path::new(file.path()).canonicalize().ok();
    let originals: Vec<PathBuf> = brain.files().iter().filter_map(real_path).collect();
    for file in copy_into(brain, folder)?.files() {
        let path = file.path();
        if files.is_built_in(path) || real_path(file).is_some_and(|real| originals.contains(&real)) {
            let message = format!("the result would overwrite {path}, which is one of the originals");
            return Err(Diagnostic::error(path, message).with_help("give --out a folder of its own").into());
        }
    }
    Ok(())
}

/// Writes a brain and all its files into a folder, and returns the path of the brain.
pub(crate) fn save_brain(brain: &Brain, folder: &Path) -> Result<String, Diagnostics> {
    let copy = copy_into(brain, folder)?;
    for file in copy.files() {
        file.save()?;
    }
    Ok(copy.path().to_owned())
}

fn copy_into(brain: &Brain, folder: &Path) -> Result<Brain, Diagnostics> {
    let folder = Files::tidy(folder);
    brain.copied_to(if folder.is_empty() { "." } else { &folder })
}
