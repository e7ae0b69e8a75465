//! How a lasting action learns its target and reports its end.

use std::{
    marker::PhantomData,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
    time::Duration,
};

use bevy::{
    ecs::component::{Mutable, StorageType},
    prelude::*,
};

use super::{
    ActionStart, Actions,
    channel::{RunChannel, RunEvent},
};
use crate::{
    clock::{Nanos, is_over},
    controller::Outcome,
    plugin::target::{ChosenTargets, Target},
};

/// One run of the lasting action `A`. It is on the bot beside `A`, and both go when the run stops.
///
/// ```
/// # use bevy::prelude::*;
/// # use ganas::prelude::*;
/// #[derive(Component, Reflect, Default)]
/// struct Nap {
///     seconds: f32, // set from `with: {"seconds": 3}`
/// }
///
/// fn nap(mut bots: Query<(&Nap, &mut Run<Nap>)>) {
///     for (nap, mut run) in &mut bots {
///         if run.has_lasted(nap.seconds) {
///             run.succeed();
///         }
///     }
/// }
/// ```
///
/// It is stored as `A` is. With `#[component(storage = "SparseSet")]` on `A`, starting and stopping the action
/// does not move the bot's other components to another table.
#[derive(Debug)]
pub struct Run<A: Component> {
    bot: Entity,
    number: u32,
    has_ended: bool,
    pub(super) targets: ChosenTargets,
    seed: u64,
    pub(super) since: Nanos,
    channel: Arc<RunChannel>,
    action: PhantomData<fn(A)>,
}

impl<A: Component> Component for Run<A> {
    const STORAGE_TYPE: StorageType = A::STORAGE_TYPE;
    type Mutability = Mutable;
}

impl<A: Component> Run<A> {
    pub(super) fn new(start: ActionStart, channel: Arc<RunChannel>) -> Self {
        Self {
            bot: start.ticket.bot,
            number: start.ticket.number,
            has_ended: false,
            targets: start.targets,
            seed: start.seed,
            since: start.now.into(),
            channel,
            action: PhantomData,
        }
    }

    /// What its node, or one above it, chose with `for_each`.
    pub fn target(&self) -> Option<Target> {
        self.targets.innermost
    }

    /// The target that was chosen from a set, where one `for_each` is inside another.
    pub fn target_of(&self, set: &str) -> Option<Target> {
        self.targets.of_set(set)
    }

    /// How long it has run: zero in its first tick.
    pub fn elapsed(&self) -> Duration {
        Duration::from_nanos(self.channel.now().0.saturating_sub(self.since.0))
    }

    /// Whether it has run for this many seconds.
    pub fn has_lasted(&self, seconds: f32) -> bool {
        is_over(duration(seconds), self.elapsed())
    }

    /// A seed for the run's own random choices. Each run has another, and a replay has the same ones.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Ends the run in success. The bot decides again in the next tick.
    pub fn succeed(&mut self) {
        self.end(Outcome::Success);
    }

    /// Ends the run in failure. Its node rests for its `retry`.
    pub fn fail(&mut self) {
        self.end(Outcome::Failure);
    }

    /// From now and for this long, only its own end, a despawn or a change of brain stops the run.
    pub fn uninterruptible_for(&mut self, seconds: f32) {
        let until = self.channel.now().0.saturating_add(Nanos::from(duration(seconds)).0);
        self.channel.send(self.ticket(), RunEvent::HeldUntil(Nanos(until)));
    }

    /// A way to end this run from elsewhere, such as a task or an animation's event.
    pub fn ticket(&self) -> Ticket {
        Ticket { bot: self.bot, number: self.number }
    }

    fn end(&mut self, outcome: Outcome) {
        if !self.has_ended {
            self.has_ended = true;
            self.channel.send(self.ticket(), RunEvent::Ended(outcome));
        }
    }
}

/// Converts seconds without panicking: a negative number or NaN is zero, and one that is too large is the
/// longest duration.
fn duration(seconds: f32) -> Duration {
    Duration::try_from_secs_f32(seconds.max(0.0)).unwrap_or(Duration::MAX)
}

/// Names one run of an action, so that a result that comes late cannot end a later run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ticket {
    pub(crate) bot: Entity,
    pub(crate) number: u32,
}

impl Ticket {
    /// A command that ends the run, if it is still running: `commands.queue(ticket.finish(outcome))`.
    pub fn finish(self, outcome: Outcome) -> impl Command<Out = ()> {
        move |world: &mut World| {
            if let Some(actions) = world.get_resource::<Actions>() {
                actions.channel.send(self, RunEvent::Ended(outcome));
            }
        }
    }
}

/// A number that tells a run from all recent others, so that a late ticket ends no run but its own.
pub(crate) fn next_run_number() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
