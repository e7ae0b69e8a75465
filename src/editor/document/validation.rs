//! Links an edit on trial before it is made, so that the editor never breaks a brain that worked.

use bevy::prelude::World;

use super::{
    Document,
    rewrite::{FileChange, Refusal},
};
use crate::{
    brain::Brain,
    file::{Diagnostics, Level, short_name},
    plugin::{Brains, registered::faults_in_game},
    text::tr,
};

impl Document {
    /// Refuses changes that would break a working brain. One that is broken already may be fixed in several steps.
    pub(super) fn validate(&self, world: &World, changes: &[FileChange]) -> Result<(), Refusal> {
        let brains = world.resource::<Brains>();
        let loaded = brains.paths().filter_map(|path| brains.by_path(path));
        let working = self.catalog.brains().iter().chain(loaded);
        let is_changed = |path: &str| changes.iter().any(|change| change.before.path() == path);
        let mut affected: Vec<&str> = working
            .filter(|brain| brain.files().iter().any(|file| is_changed(file.path())))
            .map(Brain::path)
            .collect();
        affected.sort_unstable();
        affected.dedup();

        for path in affected {
            let is_loaded = brains.by_path(path).is_some();
            let faults = self.faults_after(world, path, changes, is_loaded);
            let Some(fault) = first_fault(&faults) else { continue };
            let was_broken = self.faults_after(world, path, &[], false).has_errors();
            if !was_broken {
                return Err(Refusal(tr!(
                    "That would break {brain}: {fault}",
                    brain = short_name(path),
                    fault
                )));
            }
        }
        Ok(())
    }

    /// What would keep a brain from running in this game, as it is now.
    pub fn faults_in_game(&self, world: &World, path: &str) -> Diagnostics {
        self.faults_after(world, path, &[], true)
    }

    /// What would be wrong with a brain after some changes.
    ///
    /// With `check_game`, the game must also have the inputs and actions that the brain names.
    pub fn faults_after(
        &self,
        world: &World,
        path: &str,
        changes: &[FileChange],
        check_game: bool,
    ) -> Diagnostics {
        let read = |path: &str| match changes.iter().find(|change| change.after.path() == path) {
            Some(change) => Ok(change.after.text().into()),
            None => self.catalog.read(world, path),
        };
        match Brain::load_with(path, read) {
            Ok(brain) if check_game => faults_in_game(world, brain),
            Ok(_) => Diagnostics::default(),
            Err(faults) => faults,
        }
    }
}

/// The first error as one sentence, with the first line of its help.
pub(crate) fn first_fault(faults: &Diagnostics) -> Option<String> {
    let fault = faults.iter().find(|finding| finding.level() == Level::Error)?;
    Some(match fault.help().and_then(|help| help.lines().next()) {
        Some(help) => format!("{}; {}.", fault.message(), help.trim_end_matches('?')),
        None => format!("{}.", fault.message()),
    })
}
