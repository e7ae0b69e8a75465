//! The bots' time: that of their schedule, unless a saved run has been restored.

use std::time::Duration;

use bevy::prelude::*;

#[derive(Resource, Default)]
pub(crate) struct Clock {
    /// The schedule's time in the last tick.
    elapsed: Duration,
    /// A time of the schedule's, and what the bots take it to be.
    set_at: (Duration, Duration),
}

impl Clock {
    /// Of the last tick, or of the one in hand.
    pub fn now(&self) -> Duration {
        self.elapsed.saturating_add(self.set_at.1).saturating_sub(self.set_at.0)
    }

    pub fn set(&mut self, now: Duration) {
        self.set_at = (self.elapsed, now);
    }
}

pub(crate) fn tick(time: Res<Time>, mut clock: ResMut<Clock>) {
    clock.elapsed = time.elapsed();
}
