//! The game of Green and Red: a player, bots and medkits among walls.
//!
//! It supplies inputs and carries out actions. What the bots choose is all in their brains.

mod crowd;
mod health;
mod hunt;
mod journal;
mod map;
mod player;
mod scenario;
mod script;
#[cfg(feature = "playground")]
mod snapshot;
mod stage;
mod summary;
mod trace;
#[cfg(feature = "playground")]
pub mod view;

use bevy::prelude::*;
use ganas::prelude::*;

#[cfg(feature = "playground")]
pub use self::{
    health::{Dead, Health, Medkit},
    map::BotSpec,
    player::{ArenaControls, ArenaPlayer},
    script::Script,
    stage::{ArenaBot, update_brains},
};
#[cfg(feature = "playground")]
pub use journal::{ArenaLog, CombatStats};
pub use map::{ArenaMap, FIRST_MAP};
pub use scenario::KIND;
pub use stage::ArenaRun;
#[cfg(any(test, feature = "playground"))]
pub use stage::start_run;
pub use summary::ArenaSummary;

use crate::{
    games::grid_game,
    stepping::{self, GameStep},
};

pub struct ArenaPlugin;

impl Plugin for ArenaPlugin {
    fn build(&self, app: &mut App) {
        use self::{health::*, player::*};

        let before_bots =
            (grid_game::note_positions, script::perform, obey_controls, make_footsteps, revive, restock);
        let records = (journal::note_decisions, journal::note_reactions, trace::write_line);
        stepping::add_ganas(app);
        app.add_plugins(GridPlugin::default())
            .register_type::<Health>()
            .add_input("health", |health: &Health| health.0)
            .add_input("player_distance", player_distance)
            .add_input("player_size", |player: Single<&ArenaPlayer>| player.size)
            .add_input("sees_player", |memory: &Memory| memory.sees(PLAYER))
            .add_input("aware_of_player", |memory: &Memory| memory.awareness(PLAYER))
            .add_input("medkit_distance", target_distance)
            .add_input("medkits_in_stock", |medkits: Query<&Medkit>| {
                medkits.iter().filter(|medkit| medkit.is_stocked()).count()
            })
            .add_target_finder("medkits", stocked_medkits)
            .add_action::<FetchMedkit>("fetch_medkit")
            .add_observer(Mover::stop_after::<FetchMedkit>)
            .add_systems(GameStep, before_bots.chain().before(GanasSystems::Sense))
            .add_systems(GameStep, records.chain().after(GanasSystems::Decide).before(GanasSystems::Act))
            .add_systems(GameStep, fetch_medkits.in_set(GanasSystems::Act))
            .add_systems(GameStep, grid_game::note_movement.after(GanasSystems::Move));
    }
}

#[cfg(test)]
fn link_state(world: &World) -> LinkState {
    stepping::link_state(world, &world.resource::<ArenaRun>().brains)
}

pub fn step(world: &mut World) {
    let mut arena = world.resource_mut::<ArenaRun>();
    let length = arena.map.step;
    arena.clock.advance_by(length);
    let clock = arena.clock;
    stepping::run_step(world, clock);
}

/// The game with no window, linked and ready for [`step`].
#[cfg(test)]
pub fn headless(map: ArenaMap, setup: grid_game::Setup) -> App {
    let app = stepping::headless(ArenaPlugin, |world| start_run(world, map, setup), link_state);
    assert_eq!(link_state(app.world()), LinkState::Ready);
    app
}

#[cfg(test)]
mod tests {
    use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings};

    use super::*;
    use crate::games::grid_game::Setup;

    fn hash_after(world: &mut World, steps: u32) -> String {
        for _ in 0..steps {
            step(world);
        }
        ArenaSummary::of(world).hash
    }

    #[test]
    fn no_two_systems_race() {
        let mut app = headless(ArenaMap::open(FIRST_MAP).unwrap(), Setup::default());
        let settings = ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..default() };
        let built = app.world_mut().schedule_scope(GameStep, |world, schedule| {
            schedule.set_build_settings(settings).initialize(world)
        });
        built.map(drop).unwrap();
    }

    #[test]
    fn a_restart_replays_the_run_whatever_came_before() {
        let map = ArenaMap::open(FIRST_MAP).unwrap();
        let setup = Setup { seed: 3, bots: Some(30), rotation: 0 };
        let mut app = headless(map.clone(), setup);
        let first = hash_after(app.world_mut(), 2000);
        start_run(app.world_mut(), map.clone(), Setup { seed: 4, ..setup });
        assert_ne!(hash_after(app.world_mut(), 2000), first);
        start_run(app.world_mut(), map, setup);
        assert_eq!(hash_after(app.world_mut(), 2000), first);
    }
}
