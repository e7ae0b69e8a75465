//! Edits that are about a bot and not its brain, and the game's own files that may keep them.

use bevy::prelude::*;

use super::{edits::Step, rewrite::Change};
use crate::{
    controller::Personality,
    editor::Editor,
    file::{FileEdit, Source},
    plugin::{Bot, BrainFile, Brains},
};

pub(crate) type Hook = fn(&World, &BotEdit) -> Option<FileEdit>;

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
pub(crate) struct Mind {
    pub brain: BrainName,
    pub personality: Personality,
}

/// By path where there is one. A handle would keep a brain loaded, and in error, after its making was undone.
#[derive(Clone)]
pub(crate) enum BrainName {
    Path(String),
    MadeInCode(Handle<BrainFile>),
}

impl BrainName {
    fn of(world: &World, brain: &Handle<BrainFile>) -> Self {
        let path = brain.path().and(world.resource::<Brains>().path_of(brain));
        path.map_or_else(|| Self::MadeInCode(brain.clone()), |path| Self::Path(path.to_owned()))
    }
}

impl Mind {
    pub fn give_to(&self, world: &mut World, bot: Entity) {
        let server = world.resource::<AssetServer>().clone();
        let brain = match &self.brain {
            BrainName::Path(path) => world.resource_mut::<Brains>().load(&server, path),
            BrainName::MadeInCode(brain) => brain.clone(),
        };
        let Some(mut bot) = world.get_mut::<Bot>(bot) else { return };
        if *bot.brain() != brain {
            bot.set_brain(brain);
        }
        bot.personality_mut().clone_from(&self.personality);
    }
}

impl From<FileEdit> for Change {
    fn from(edit: FileEdit) -> Self {
        Self { before: edit.before().clone(), after: edit.after().clone() }
    }
}

impl Editor {
    /// Lets the editor know one of the game's own files as it is on disk, so that it can be edited.
    /// Gives it with its unsaved edits, if it has any.
    pub fn track_file(world: &mut World, file: &Source) -> Source {
        world.resource_mut::<Brains>().library.keep(file);
        Self::file(world, file.path()).unwrap_or_else(|| file.clone())
    }

    /// A file that the editor knows, with its unsaved edits. Undo and redo change it too.
    pub fn file(world: &World, path: &str) -> Option<Source> {
        world.resource::<Brains>().library.current(path).cloned()
    }

    /// Makes an edit to a [tracked](Self::track_file) file, to be undone and saved with all others.
    /// The edits of one drag are one step.
    pub fn edit_file(world: &mut World, edit: FileEdit) {
        world.resource_scope(|world, mut editor: Mut<Self>| {
            editor.edits.apply(world, vec![edit.into()].into())
        });
    }

    /// A step that changes a bot: in the level's file if the game keeps `edit` there, and otherwise for this run.
    pub(crate) fn bot_step(
        &self,
        world: &World,
        bot: Entity,
        edit: Option<BotEdit>,
        change: impl FnOnce(&mut Mind),
    ) -> Step {
        if let Some(kept) = edit.and_then(|edit| (self.level_hook)(world, &edit)) {
            return vec![kept.into()].into();
        }
        let before = world.get::<Bot>(bot).map(|bot| Mind {
            brain: BrainName::of(world, bot.brain()),
            personality: bot.personality().clone(),
        });
        let minds = before.map(|before| {
            let mut after = before.clone();
            change(&mut after);
            (bot, [before, after])
        });
        Step { files: Vec::new(), bot: minds }
    }
}
