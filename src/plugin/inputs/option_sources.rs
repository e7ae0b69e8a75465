//! Which entities bring each file of options, and to which bots.

use std::collections::BTreeMap;

use bevy::{ecs::entity::EntityHashMap, prelude::*};

/// The entities that bring each file, by its path.
pub(crate) type SourcesByFile = BTreeMap<String, Vec<Entity>>;

/// It is made anew in each tick, so nothing has to save it.
#[derive(Resource, Default)]
pub(crate) struct OptionSources {
    pub in_level: SourcesByFile,
    /// What each bot carries.
    pub carried: EntityHashMap<SourcesByFile>,
    /// A snapshot has given bots options that may have no source any more.
    pub is_restored: bool,
}

impl OptionSources {
    /// The entities that bring a file to a bot. A bot that offers options to others is no target of its own.
    pub fn of(&self, path: &str, bot: Entity) -> impl Iterator<Item = Entity> {
        let carried = self.carried.get(&bot).and_then(|files| files.get(path));
        let in_level = self.in_level.get(path).into_iter().flatten().filter(move |source| **source != bot);
        carried.into_iter().flatten().chain(in_level).copied()
    }
}
