//! The script's `Hunt` cue: the player roams, and attacks the nearest bot that it notices.
//!
//! Moving bots are noticed from further away. That makes fleeing and holding still worth something,
//! so that brains can be compared by results.

use bevy::prelude::*;
use fastrand::Rng;
use ganas::prelude::*;

use super::player::{ArenaControls, line_of_fire};
use crate::games::ordering::least_by;

const NOTICES_MOVEMENT_METRES: f32 = 7.0;
const NOTICES_ANYONE_METRES: f32 = 3.0;
const RELOAD_SECONDS: f32 = 2.5;
/// The prey must be in view for this long before a shot.
const AIM_SECONDS: f32 = 0.6;
const ROAM_METRES: f32 = 16.0;
/// The hunter comes no nearer than this to its prey.
const STANDOFF_METRES: f32 = 2.0;

pub struct Prey {
    pub entity: Entity,
    pub at: Vec3,
    pub is_moving: bool,
}

#[derive(Clone, Default)]
pub struct Hunt {
    roaming_to: Option<Vec3>,
    seconds_to_reload: f32,
    seconds_aiming: f32,
}

impl Hunt {
    /// Shoots if it can, and returns where to walk.
    pub fn step(
        &mut self,
        here: Vec3,
        bots: &[Prey],
        terrain: &GridTerrain,
        seconds: f32,
        rng: &mut Rng,
        controls: &mut ArenaControls,
    ) -> Option<Vec3> {
        self.seconds_to_reload -= seconds;
        let is_noticed = |bot: &&Prey| {
            let range = if bot.is_moving { NOTICES_MOVEMENT_METRES } else { NOTICES_ANYONE_METRES };
            bot.at.distance(here) <= range && terrain.is_visible(here, bot.at)
        };
        let Some(prey) = least_by(bots.iter().filter(is_noticed), |bot| bot.at.distance(here)) else {
            self.seconds_aiming = 0.0;
            if self.roaming_to.is_none_or(|to| to.distance(here) <= 0.5) {
                self.roaming_to = terrain.point_near(here, ROAM_METRES, rng.u64(..));
            }
            return self.roaming_to;
        };

        self.seconds_aiming += seconds;
        let everyone = bots.iter().map(|bot| (bot.entity, bot.at.xy()));
        let shot = line_of_fire(terrain.grid(), here.xy(), prey.at.xy(), everyone);
        let is_ready = self.seconds_to_reload <= 0.0 && self.seconds_aiming >= AIM_SECONDS;
        if is_ready && shot.hit == Some(prey.entity) {
            controls.shoot_at = Some(prey.at.xy());
            self.seconds_to_reload = RELOAD_SECONDS;
        }
        (prey.at.distance(here) > STANDOFF_METRES).then_some(prey.at)
    }
}
