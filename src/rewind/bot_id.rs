//! Knowing a bot again after the game has been restarted, or in another world, where its entity is another.

use std::collections::{BTreeMap, HashMap};

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use crate::plugin::Bot;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BotId {
    name: String,
    /// The bot's seed, unless its name alone tells it from all others.
    seed: Option<u64>,
}

impl BotId {
    /// Every bot of a world, with the disabled ones.
    pub fn all(world: &mut World) -> BTreeMap<Self, Entity> {
        let mut bots = world.query_filtered::<(Entity, &Bot, Option<&Name>), Allow<Disabled>>();
        let mut uses: HashMap<&str, usize> = HashMap::new();
        for name in bots.iter(world).filter_map(|(.., name)| name) {
            *uses.entry(name).or_default() += 1;
        }
        let mut all = BTreeMap::new();
        for (entity, bot, name) in bots.iter(world) {
            let name = name.map_or("", Name::as_str);
            let seed = (uses.get(name) != Some(&1)).then(|| bot.state.run_state.seed());
            all.insert(Self { name: name.to_owned(), seed }, entity);
        }
        all
    }

    /// The id of a bot that is the only one with this name.
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), seed: None }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Finds its entity among `all`, or else by its name, since a game may take the `Bot` from the dead.
    pub fn find(&self, world: &mut World, all: &BTreeMap<Self, Entity>) -> Option<Entity> {
        if all.contains_key(self) || self.seed.is_some() {
            return all.get(self).copied();
        }
        let mut named = world.query_filtered::<(Entity, &Name), Allow<Disabled>>();
        named.iter(world).find(|(_, name)| name.as_str() == self.name).map(|(entity, _)| entity)
    }
}
