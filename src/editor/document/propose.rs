//! Trying an edit before it is made, so that the editor never breaks a brain that worked.

use bevy::prelude::World;

use super::{
    edits::Step,
    rewrite::{Change, Refusal},
};
use crate::{
    brain::Brain,
    editor::Editor,
    file::{Diagnostics, short_name},
    plugin::{Brains, registered::faults_in_game},
};

impl Editor {
    /// Makes an edit, or else says on screen why it cannot be made. Says whether it was.
    pub(crate) fn propose(&mut self, world: &mut World, step: Result<impl Into<Step>, Refusal>) -> bool {
        match step.map(Into::into).and_then(|step| self.vet(world, &step.files).map(|()| step)) {
            Ok(step) => self.edits.apply(world, step),
            Err(Refusal(words)) => {
                self.edits.report = Some(Err(words));
                false
            }
        }
    }

    fn vet(&self, world: &World, changes: &[Change]) -> Result<(), Refusal> {
        let is_changed = |path: &str| changes.iter().any(|change| change.before.path() == path);
        let brains = world.resource::<Brains>();
        // A brain that is broken already may be mended in several steps.
        let working =
            self.shelf.brains().iter().chain(brains.paths().filter_map(|path| brains.by_path(path)));
        let mut affected: Vec<&str> = working
            .filter(|brain| brain.files().iter().any(|file| is_changed(file.path())))
            .map(Brain::path)
            .collect();
        affected.sort_unstable();
        affected.dedup();
        for path in affected {
            let faults = self.faults_with(world, path, changes, brains.by_path(path).is_some());
            if let Some(words) =
                first_fault(&faults).filter(|_| !self.faults_with(world, path, &[], false).has_errors())
            {
                return Err(Refusal(format!("That would break {}: {words}", short_name(path))));
            }
        }
        Ok(())
    }

    /// What would be wrong with a brain after some changes.
    pub(crate) fn faults_with(
        &self,
        world: &World,
        brain: &str,
        changes: &[Change],
        in_this_game: bool,
    ) -> Diagnostics {
        let read = |path: &str| match changes.iter().find(|change| change.after.path() == path) {
            Some(change) => Ok(change.after.text().into()),
            None => self.shelf.read(world, path),
        };
        match Brain::load_with(brain, read) {
            Ok(brain) if in_this_game => faults_in_game(world, brain),
            Ok(_) => Diagnostics::default(),
            Err(faults) => faults,
        }
    }
}

pub(crate) fn first_fault(faults: &Diagnostics) -> Option<String> {
    let fault = faults.iter().next()?;
    let cure = fault.help().and_then(|help| help.lines().next()).map(|help| format!("; {help}"));
    Some(format!("{}{}.", fault.message(), cure.unwrap_or_default().trim_end_matches('?')))
}
