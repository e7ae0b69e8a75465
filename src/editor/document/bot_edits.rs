//! Edits to one bot, as opposed to its brain. The game may keep them in its level's file.

use bevy::prelude::*;

use super::{Document, edits::UndoStep, rewrite::FileChange};
use crate::{
    controller::Personality,
    file::FileEdit,
    plugin::{Bot, BrainFile, Brains},
};

/// Asks the game for the edit that its level's file needs, if it needs one.
pub(crate) type LevelHook = fn(&World, &BotEdit) -> Option<FileEdit>;

/// Something that the designer has done, and that a level's file may need to follow.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum BotEdit {
    /// A bot is given another brain, and loses its own modifiers.
    #[non_exhaustive]
    Brain {
        /// The bot.
        bot: Entity,
        /// The brain's path, from the assets folder.
        path: String,
    },
    /// A bot's own modifier for a node is set.
    #[non_exhaustive]
    Modifier {
        /// The bot.
        bot: Entity,
        /// The node's path.
        node: String,
        /// The new modifier.
        modifier: f32,
    },
    /// A node, with those below it, gets another path or is deleted.
    #[non_exhaustive]
    NodeMoved {
        /// The brains in which it had the path `from`.
        brains: Vec<String>,
        /// Its old path.
        from: String,
        /// Its new path, unless it was deleted.
        to: Option<String>,
    },
}

/// What the editor can change about a bot.
#[derive(Clone)]
pub(crate) struct BotSettings {
    pub brain: BrainRef,
    pub personality: Personality,
}

/// Refers to a brain by its path where it has one.
///
/// A handle would keep a new brain loaded, and in error, after its creation was undone.
#[derive(Clone)]
pub(crate) enum BrainRef {
    Path(String),
    MadeInCode(Handle<BrainFile>),
}

impl BrainRef {
    fn of(world: &World, brain: &Handle<BrainFile>) -> Self {
        let path = brain.path().and(world.resource::<Brains>().path_of(brain));
        path.map_or_else(|| Self::MadeInCode(brain.clone()), |path| Self::Path(path.to_owned()))
    }
}

impl BotSettings {
    pub fn apply_to(&self, world: &mut World, bot: Entity) {
        let server = world.resource::<AssetServer>().clone();
        let brain = match &self.brain {
            BrainRef::Path(path) => world.resource_mut::<Brains>().load(&server, path),
            BrainRef::MadeInCode(brain) => brain.clone(),
        };
        let Some(mut bot) = world.get_mut::<Bot>(bot) else { return };
        if *bot.brain() != brain {
            bot.set_brain(brain);
        }
        bot.personality_mut().clone_from(&self.personality);
    }
}

/// One bot's settings before and after an edit.
pub(crate) struct BotChange {
    pub bot: Entity,
    pub before: BotSettings,
    pub after: BotSettings,
}

impl Document {
    /// The change that the game's level file needs to follow `edit`, if it needs one.
    pub fn level_change(&self, world: &World, edit: &BotEdit) -> Option<FileChange> {
        (self.level_hook)(world, edit).map(FileChange::from)
    }

    /// A step that changes a bot: in the level's file if the game keeps `edit` there, and otherwise for this run.
    pub fn bot_step(
        &self,
        world: &World,
        bot: Entity,
        edit: Option<BotEdit>,
        change: impl FnOnce(&mut BotSettings),
    ) -> UndoStep {
        if let Some(level_change) = edit.and_then(|edit| self.level_change(world, &edit)) {
            return vec![level_change].into();
        }
        let Some(component) = world.get::<Bot>(bot) else { return UndoStep::default() };
        let before = BotSettings {
            brain: BrainRef::of(world, component.brain()),
            personality: component.personality().clone(),
        };
        let mut after = before.clone();
        change(&mut after);
        UndoStep { files: Vec::new(), bot: Some(BotChange { bot, before, after }) }
    }
}
