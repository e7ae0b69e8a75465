//! What a game has told [`Rewind`](super::Rewind) about itself.

use std::{sync::Arc, time::Duration};

use bevy::{app::FixedMain, prelude::*};

use crate::{
    file::Diagnostics,
    plugin::{Clock, reset_counters, world_position},
    scenario::Scenario,
};

/// A saved game, as the function that loads it.
pub(super) type Snapshot = Box<dyn Fn(&mut World) -> Result<(), Diagnostics> + Send + Sync>;
type Start = Arc<dyn Fn(&mut World) + Send + Sync>;
type Save = Arc<dyn Fn(&mut World) -> Snapshot + Send + Sync>;

#[derive(Clone)]
pub(super) struct Game {
    pub scenario: Arc<dyn Scenario>,
    start: Start,
    pub save: Option<Save>,
    pub step: fn(&mut World),
    pub position: fn(&World, Entity) -> Option<Vec3>,
}

impl Game {
    pub fn new(scenario: Arc<dyn Scenario>, start: Start) -> Self {
        Self { scenario, start, save: None, step: run_fixed_schedules, position: world_position }
    }

    pub fn restart(&self, world: &mut World) {
        reset_counters(world);
        (self.start)(world);
        world.flush();
    }

    /// Plays one step. It is an error if the bots take no part in it, since no later time would ever be reached.
    pub fn advance(&self, world: &mut World) -> Result<(), String> {
        let before = clock_time(world);
        (self.step)(world);
        if clock_time(world) > before {
            Ok(())
        } else {
            Err("the bots did not run in a step; is the game's own pause on?".to_owned())
        }
    }
}

/// The bots' time, by which all moments of a run are known.
pub(super) fn clock_time(world: &World) -> Duration {
    world.resource::<Clock>().now()
}

/// Does what Bevy does for each fixed step that is due.
fn run_fixed_schedules(world: &mut World) {
    let mut fixed = world.resource_mut::<Time<Fixed>>();
    let timestep = fixed.timestep();
    fixed.advance_by(timestep);
    let during_step = fixed.as_generic();

    let outer = std::mem::replace(&mut *world.resource_mut::<Time>(), during_step);
    world.run_schedule(FixedMain);
    *world.resource_mut::<Time>() = outer;
}
