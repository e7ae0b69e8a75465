//! Warnings of mistakes in how a game is set up. Each kind is given once, for the first entity that has it.

use bevy::prelude::*;

use super::Brains;
use crate::file::Diagnostic;

/// Logs a warning and lists it in [`Brains::problems`], unless one of its `kind` has been given.
pub(crate) fn warn_of_setup(world: &mut World, kind: &str, problem: &str, cure: &str) {
    if let Some(mut brains) = world.get_resource_mut::<Brains>().filter(|brains| !brains.has_warned(kind)) {
        brains.warn_once(kind, Diagnostic::error("the game", problem).with_help(cure));
    }
}

/// A mistake that an entity can have. As a command, it warns of it.
#[derive(Clone, Copy)]
pub(crate) struct SetupMistake {
    /// What is wrong, as it follows the entity's name.
    pub problem: &'static str,
    pub cure: &'static str,
}

impl SetupMistake {
    pub fn on(self, entity: Entity) -> impl Command<Out = ()> {
        move |world: &mut World| {
            let name = quoted_name(world, entity);
            warn_of_setup(world, self.problem, &format!("{name} {}", self.problem), self.cure);
        }
    }
}

pub(crate) fn quoted_name(world: &World, entity: Entity) -> String {
    world.get::<Name>(entity).map_or_else(|| entity.to_string(), |name| format!("{:?}", name.as_str()))
}
