//! Which bot has each target of the sets that the game reserves.
//!
//! A claim follows from a bot's last decision, so nothing has to release it or save it.

use bevy::{platform::collections::HashMap, prelude::*};

use crate::plugin::target::{ChosenTargets, GameSet, Target};

#[derive(Resource, Default)]
pub(crate) struct Claims(HashMap<ClaimKey, Entity>);

#[derive(PartialEq, Eq, Hash)]
struct ClaimKey {
    set: u64,
    target: u64,
}

impl ClaimKey {
    fn new(set: &GameSet, target: Target) -> Self {
        Self { set: set.key, target: target.key() }
    }
}

impl Claims {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Whether no other bot has a target.
    pub fn is_free_for(&self, bot: Entity, set: &GameSet, target: Target) -> bool {
        self.0.get(&ClaimKey::new(set, target)).is_none_or(|holder| *holder == bot)
    }

    /// Claims all the reserved targets that a bot has chosen, or none. Returns whether it got them.
    pub fn claim<'a>(
        &mut self,
        bot: Entity,
        chosen: impl Iterator<Item = &'a ChosenTargets> + Clone,
    ) -> bool {
        let reserved = || chosen.clone().flat_map(ChosenTargets::iter).filter(|(set, _)| set.is_reserved);
        let are_free = reserved().all(|(set, target)| self.is_free_for(bot, set, target));
        if are_free {
            self.0.extend(reserved().map(|(set, target)| (ClaimKey::new(set, target), bot)));
        }
        are_free
    }
}
