//! Running a game's system once for each bot or candidate, outside any schedule.

use std::any::type_name;

use bevy::{
    ecs::system::{ReadOnlySystemParam, SystemParamItem, SystemState},
    prelude::*,
};

use crate::plugin::clock::Clock;

/// Why a system cannot be an input or find targets.
#[derive(Clone, Copy)]
pub(crate) struct Refusal {
    pub cause: &'static str,
    pub cure: &'static str,
}

/// The parameters of a system that is called many times in a tick.
pub(crate) struct SharedParameters<P: ReadOnlySystemParam + 'static>(SystemState<P>);

impl<P: ReadOnlySystemParam> SharedParameters<P> {
    pub fn new(world: &mut World) -> Self {
        Self(SystemState::new(world))
    }

    /// Why the system would misbehave, if it would.
    pub fn refusal(&self) -> Option<Refusal> {
        if self.0.meta().has_deferred() {
            return Some(Refusal {
                cause: "its system takes `Commands` or another deferred parameter, and may only read",
                cure: "make the change in an action, or in a system of its own",
            });
        }
        // Bevy describes these as plain reads, so only their names tell that they consume what they read.
        let consumes =
            ["MessageReader<", "RemovedComponents<"].iter().any(|name| type_name::<P>().contains(name));
        consumes.then_some(Refusal {
            cause: "its system reads messages, and the first bot would use them up",
            cure: "read them in a system of its own, which writes a component or a resource",
        })
    }

    /// The parameters for one call. Every call of a tick sees what has changed since the bots' previous tick.
    #[inline]
    pub fn get<'w, 's>(&'s mut self, world: &'w World, clock: &Clock) -> Option<SystemParamItem<'w, 's, P>> {
        self.0.meta_mut().set_last_run(clock.changes_since);
        self.0.get(world).ok()
    }
}
