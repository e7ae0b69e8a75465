//! The bots' time: that of their schedule, shifted if a saved game has been restored.

use std::time::Duration;

use bevy::prelude::*;

#[derive(Resource, Default)]
pub(crate) struct Clock {
    /// The schedule's time in the latest tick.
    elapsed: Duration,
    /// The schedule's time when the clock was last set.
    elapsed_when_set: Duration,
    /// The time that it was then set to.
    set_to: Duration,
}

impl Clock {
    /// The time of the current tick or, between ticks, of the last one.
    pub fn now(&self) -> Duration {
        self.elapsed.saturating_add(self.set_to).saturating_sub(self.elapsed_when_set)
    }

    pub fn set(&mut self, now: Duration) {
        self.elapsed_when_set = self.elapsed;
        self.set_to = now;
    }
}

pub(crate) fn tick(time: Res<Time>, mut clock: ResMut<Clock>) {
    clock.elapsed = time.elapsed();
}
