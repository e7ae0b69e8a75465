//! A few bytes that tell whether a replay has arrived where the first run did.

use bevy::prelude::*;

use super::game::Game;
use crate::{hash::stable_hash, plugin::Bot};

/// A physics engine may round positions by state that no game can save.
const TOLERANCE: f64 = 0.01;

/// Sums over all bots, so that their order does not matter.
#[derive(Clone, Copy, Default)]
pub(super) struct Fingerprint {
    activities: u64,
    positions: bevy::math::DVec3,
}

impl Fingerprint {
    pub fn of(world: &mut World, game: &Game) -> Self {
        let mut sums = Self::default();
        for (entity, bot) in world.query::<(Entity, &Bot)>().iter(world) {
            sums.activities = sums.activities.wrapping_add(stable_hash(bot.activity().unwrap_or_default()));
            sums.positions += (game.position)(world, entity).unwrap_or_default().as_dvec3();
        }
        sums
    }

    pub fn differs_from(&self, other: &Self) -> bool {
        self.activities != other.activities || self.positions.distance(other.positions) > TOLERANCE
    }
}
