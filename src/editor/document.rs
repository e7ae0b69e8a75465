//! The text of the files being edited: rewriting it, undo, saving and recovery. Nothing here uses egui.

pub(crate) mod bot_edits;
pub(crate) mod catalog;
mod download;
pub(crate) mod edits;
pub(crate) mod recovery;
pub(crate) mod registered;
pub(crate) mod rewrite;
pub(crate) mod validation;

use bevy::prelude::World;

use self::{
    bot_edits::LevelHook,
    catalog::Catalog,
    edits::{Edits, UndoStep},
    recovery::Recovery,
    registered::Registered,
    rewrite::{EditContext, Refusal, Rewritten},
};
use crate::{brain::Brain, file::Source};

/// The game's files with their unsaved edits, and all that is needed to make another edit.
pub(crate) struct Document {
    pub edits: Edits,
    pub recovery: Recovery,
    pub catalog: Catalog,
    pub registered: Registered,
    level_hook: LevelHook,
}

impl Document {
    pub fn new(built_in: Vec<Source>, level_hook: LevelHook) -> Self {
        Self {
            edits: Edits::default(),
            recovery: Recovery::default(),
            catalog: Catalog::new(built_in),
            registered: Registered::default(),
            level_hook,
        }
    }

    /// Runs in every frame, whether the editor is open or not.
    pub fn begin_frame(&mut self, world: &mut World, is_pointer_down: bool) {
        self.edits.begin_frame(world, is_pointer_down);
        self.recovery.back_up(world, &mut self.edits);
    }

    /// The context that the functions in [`rewrite`] need to edit this brain.
    pub fn context<'a>(&'a self, brain: &'a Brain) -> EditContext<'a> {
        EditContext { brain, others: self.catalog.brains(), registered: &self.registered }
    }

    /// Makes an edit unless it would break a brain, and otherwise reports why not. Returns whether it was made.
    pub fn try_apply(&mut self, world: &mut World, changes: Rewritten) -> bool {
        match changes {
            Ok(changes) => self.try_apply_step(world, changes.into()),
            Err(Refusal(reason)) => {
                self.report_error(reason);
                false
            }
        }
    }

    /// Like [`try_apply`](Self::try_apply), for a step that may change a bot too.
    pub fn try_apply_step(&mut self, world: &mut World, step: UndoStep) -> bool {
        if let Err(Refusal(reason)) = self.validate(world, &step.files) {
            self.report_error(reason);
            return false;
        }
        self.edits.apply(world, step)
    }

    /// Makes an edit that cannot break a brain, without the cost of linking each brain that it reaches.
    pub fn apply_unchecked(&mut self, world: &mut World, changes: Rewritten) {
        match changes {
            Ok(changes) => _ = self.edits.apply(world, changes.into()),
            Err(Refusal(reason)) => self.report_error(reason),
        }
    }

    /// Shows a message until it is dismissed, or until the next edit.
    pub fn report_error(&mut self, message: String) {
        self.edits.report = Some(Err(message));
    }

    /// Shows a message beside the Save button, until the next edit.
    pub fn report_success(&mut self, message: String) {
        self.edits.report = Some(Ok(message));
    }
}
