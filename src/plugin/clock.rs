//! The bots' time, which passes only in the ticks in which they run.

use std::time::Duration;

use bevy::{
    ecs::{change_detection::Tick, system::SystemChangeTick},
    prelude::*,
};

#[derive(Resource, Default)]
pub(crate) struct Clock {
    now: Duration,
    /// The schedule's own time in the latest tick.
    schedule_time: Option<Duration>,
    /// It has been set since the latest tick, so a jump in the schedule's time means nothing.
    was_set: bool,
    /// Bevy's change tick in the tick before the latest, from which inputs detect changes.
    pub changes_since: Tick,
}

impl Clock {
    /// The time of the current tick or, between ticks, of the last one.
    pub fn now(&self) -> Duration {
        self.now
    }

    pub fn set(&mut self, now: Duration) {
        self.now = now;
        self.was_set = true;
    }
}

/// Adds one step, and leaves out any time for which the game kept the bots from running.
pub(crate) fn tick(time: Res<Time>, change_ticks: SystemChangeTick, mut clock: ResMut<Clock>) {
    let previous = clock.schedule_time.replace(time.elapsed());
    let passed = previous.and_then(|previous| time.elapsed().checked_sub(previous));
    clock.now = match passed {
        _ if clock.was_set => clock.now.saturating_add(time.delta()),
        Some(passed) => clock.now.saturating_add(passed.min(time.delta())),
        // This is the first tick, or the game has set its clock back to start over.
        None => time.elapsed(),
    };
    clock.was_set = false;
    clock.changes_since = change_ticks.last_run();
}

/// A run condition that is false while `Time<Virtual>` holds the schedule's time still.
pub(crate) fn is_running(time: Res<Time>, virtual_time: Option<Res<Time<Virtual>>>) -> bool {
    let is_paused = virtual_time.is_some_and(|time| time.effective_speed() == 0.0);
    !(is_paused && time.delta().is_zero())
}
