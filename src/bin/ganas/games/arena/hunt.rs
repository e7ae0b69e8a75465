//! A scripted player with no favourite: it goes for whichever bot gives itself away.
//!
//! That makes fleeing and holding still worth something, so that brains can be compared by results.

use bevy::prelude::*;
use fastrand::Rng;
use ganas::prelude::*;

use super::player::{ArenaControls, line_of_fire};

const NOTICES_MOVEMENT_METRES: f32 = 7.0;
const NOTICES_ANYONE_METRES: f32 = 3.0;
const RELOAD_SECONDS: f32 = 2.5;
/// It needs its prey in view for this long to shoot.
const AIM_SECONDS: f32 = 0.6;
const PROWL_METRES: f32 = 16.0;

pub struct Prey {
    pub entity: Entity,
    pub at: Vec3,
    pub is_moving: bool,
}

#[derive(Default)]
pub struct Hunt {
    prowling_to: Option<Vec3>,
    seconds_to_reload: f32,
    seconds_aiming: f32,
}

impl Hunt {
    /// Shoots if it can, and says where to walk.
    pub fn step(
        &mut self,
        here: Vec3,
        bots: &[Prey],
        terrain: &GridTerrain,
        seconds: f32,
        chance: &mut Rng,
        controls: &mut ArenaControls,
    ) -> Option<Vec3> {
        self.seconds_to_reload -= seconds;
        let is_noticed = |bot: &&Prey| {
            let range = if bot.is_moving { NOTICES_MOVEMENT_METRES } else { NOTICES_ANYONE_METRES };
            bot.at.distance(here) <= range && terrain.is_visible(here, bot.at)
        };
        let Some(prey) =
            bots.iter().filter(is_noticed).min_by(|a, b| a.at.distance(here).total_cmp(&b.at.distance(here)))
        else {
            self.seconds_aiming = 0.0;
            self.prowling_to = self
                .prowling_to
                .filter(|to| to.distance(here) > 0.5)
                .or_else(|| terrain.point_near(here, PROWL_METRES, chance.u64(..)));
            return self.prowling_to;
        };
        self.seconds_aiming += seconds;
        let (_, hit) = line_of_fire(
            terrain.grid(),
            here.xy(),
            prey.at.xy(),
            bots.iter().map(|bot| (bot.entity, bot.at.xy())),
        );
        if hit == Some(prey.entity) && self.seconds_to_reload <= 0.0 && self.seconds_aiming >= AIM_SECONDS {
            controls.shoot_at = Some(prey.at.xy());
            self.seconds_to_reload = RELOAD_SECONDS;
        }
        Some(prey.at).filter(|at| at.distance(here) > 2.0)
    }
}
