//! Actions: how one knows its target and reports its end, and how the plugin starts and stops it.

pub(super) mod parameters;
mod saved_fields;

use std::{
    any::TypeId,
    marker::PhantomData,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use bevy::{
    ecs::{component::Mutable, system::SystemId},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use self::parameters::Parameters;
use super::{inputs::Registry, snapshot::values::EntityMap, target::Target};
use crate::{
    clock::{Nanos, is_over},
    controller::Outcome,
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
#[derive(Component, Debug)]
pub struct Run<A: Component> {
    bot: Entity,
    number: u32,
    has_ended: bool,
    target: Option<Target>,
    seed: u64,
    since: Nanos,
    channel: Arc<RunChannel>,
    action: PhantomData<fn(A)>,
}

fn duration(seconds: f32) -> Duration {
    Duration::try_from_secs_f32(seconds.max(0.0)).unwrap_or(Duration::MAX)
}

impl<A: Component> Run<A> {
    /// What its node, or one above it, chose with `for_each`.
    pub fn target(&self) -> Option<Target> {
        self.target
    }

    /// How long it has run: zero in its first tick.
    pub fn elapsed(&self) -> Duration {
        Duration::from_nanos(self.channel.now.load(Ordering::Relaxed).saturating_sub(self.since.0))
    }

    /// Whether it has run for this many seconds.
    pub fn has_lasted(&self, seconds: f32) -> bool {
        is_over(duration(seconds), self.elapsed())
    }

    /// A number for the run's own chance: another for each run, and the same in a replay.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Ends the run well. The bot decides again in the next tick.
    pub fn succeed(&mut self) {
        self.end(Outcome::Success);
    }

    /// Ends the run badly. Its node rests for its `retry`.
    pub fn fail(&mut self) {
        self.end(Outcome::Failure);
    }

    /// From now and for this long, only its own end, a despawn or a change of brain stops the run.
    pub fn uninterruptible_for(&mut self, seconds: f32) {
        let until = self.channel.now.load(Ordering::Relaxed).saturating_add(Nanos::from(duration(seconds)).0);
        self.channel.send(self.ticket(), RunEvent::HeldUntil(Nanos(until)));
    }

    /// A way to end this run from elsewhere, such as a task or an animation's event.
    pub fn ticket(&self) -> Ticket {
        Ticket { bot: self.bot, number: self.number }
    }

    fn end(&mut self, outcome: Outcome) {
        if !std::mem::replace(&mut self.has_ended, true) {
            self.channel.send(self.ticket(), RunEvent::Ended(outcome));
        }
    }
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
            world
                .get_resource::<Actions>()
                .into_iter()
                .for_each(|actions| actions.channel.send(self, RunEvent::Ended(outcome)));
        }
    }
}

/// What an instant action is called with.
#[derive(Debug)]
#[non_exhaustive]
pub struct Call<P = ()> {
    /// The bot that chose it.
    pub bot: Entity,
    /// What its node, or one above it, chose with `for_each`.
    pub target: Option<Target>,
    /// The node's `with`.
    pub parameters: P,
}

/// All that starting an action needs.
pub(crate) struct Start<'a> {
    pub ticket: Ticket,
    pub target: Option<Target>,
    pub parameters: &'a Parameters,
    pub seed: u64,
    pub now: Duration,
}

/// What a run has to tell its bot.
#[derive(Debug)]
pub(crate) struct Report {
    pub ticket: Ticket,
    pub news: RunEvent,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum RunEvent {
    Ended(Outcome),
    HeldUntil(Nanos),
}

/// The clock that all runs read and the box that they report to, so that a tick need not visit each.
#[derive(Debug, Default)]
pub(crate) struct RunChannel {
    now: AtomicU64,
    reports: Mutex<Vec<Report>>,
}

impl RunChannel {
    pub fn send(&self, ticket: Ticket, news: RunEvent) {
        self.reports.lock().unwrap_or_else(PoisonError::into_inner).push(Report { ticket, news });
    }

    /// What has yet to be heard.
    pub fn pending(&self) -> Vec<(Ticket, RunEvent)> {
        self.reports
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .map(|report| (report.ticket, report.news))
            .collect()
    }

    /// A restored run is held as it was saved, and not anew by an observer of its start.
    pub fn drop_last_holds(&self, ticket: Ticket) {
        let mut reports = self.reports.lock().unwrap_or_else(PoisonError::into_inner);
        let first = reports.iter().rposition(|report| report.ticket != ticket).map_or(0, |other| other + 1);
        reports.extract_if(first.., |report| matches!(report.news, RunEvent::HeldUntil(_))).for_each(drop);
    }

    pub fn begin_tick(&self, now: Duration, reports: &mut Vec<Report>) {
        self.now.store(Nanos::from(now).0, Ordering::Relaxed);
        reports.append(&mut self.reports.lock().unwrap_or_else(PoisonError::into_inner));
    }
}

/// A lasting action that is on a bot.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedRun {
    pub seed: u64,
    pub since: Nanos,
    /// Its reflected fields.
    fields: Option<serde_json::Value>,
}

/// An action with its type erased.
pub(crate) trait Action: Send + Sync {
    fn blank(&self) -> Box<dyn PartialReflect>;

    /// The component that is on the bot while it runs. An instant action has none.
    fn component(&self) -> Option<TypeId> {
        None
    }

    fn is_lasting(&self) -> bool {
        self.component().is_some()
    }

    /// Gives the outcome if there is one already.
    fn start(&self, world: &mut World, start: Start) -> Option<Outcome>;

    fn stop(&self, _world: &mut World, _bot: Entity) {}

    fn save(&self, _world: &World, _bot: Entity) -> Option<SavedRun> {
        None
    }

    /// To follow its [`start`](Self::start).
    fn restore_fields(&self, _world: &mut World, _bot: Entity, _saved: &SavedRun, _finder: EntityMap) {}

    /// Passes on a target that has moved, and parameters that were edited (`old`, then `new`).
    fn refresh(
        &self,
        _world: &mut World,
        _bot: Entity,
        _target: Option<Target>,
        _edit: Option<[&Parameters; 2]>,
    ) {
    }
}

#[derive(Resource, Default)]
pub(crate) struct Actions {
    pub registry: Registry<Arc<dyn Action>>,
    pub channel: Arc<RunChannel>,
}

impl Actions {
    /// Takes every action's components off an entity.
    pub fn strip(world: &mut World, bot: Entity) {
        let actions = world.get_resource::<Self>().map(|actions| actions.registry.items.clone());
        actions.into_iter().flatten().for_each(|action| action.stop(world, bot));
    }
}

pub(crate) struct Lasting<A>(pub Arc<RunChannel>, pub PhantomData<fn(A)>);

impl<A: Component<Mutability = Mutable> + Reflect + Default> Action for Lasting<A> {
    fn blank(&self) -> Box<dyn PartialReflect> {
        Box::new(A::default())
    }

    fn component(&self) -> Option<TypeId> {
        Some(TypeId::of::<A>())
    }

    fn start(&self, world: &mut World, start: Start) -> Option<Outcome> {
        let run = Run::<A> {
            bot: start.ticket.bot,
            number: start.ticket.number,
            has_ended: false,
            target: start.target,
            seed: start.seed,
            since: start.now.into(),
            channel: self.0.clone(),
            action: PhantomData,
        };
        world.get_entity_mut(start.ticket.bot).ok()?.insert((start.parameters.build::<A>(), run));
        None
    }

    fn stop(&self, world: &mut World, bot: Entity) {
        if let Ok(mut bot) = world.get_entity_mut(bot) {
            bot.remove::<(A, Run<A>)>();
        }
    }

    fn save(&self, world: &World, bot: Entity) -> Option<SavedRun> {
        let action = world.get::<A>(bot)?;
        let run = world.get::<Run<A>>(bot)?;
        let types = world.resource::<AppTypeRegistry>().read();
        Some(SavedRun { seed: run.seed, since: run.since, fields: saved_fields::write(action, &types) })
    }

    fn restore_fields(&self, world: &mut World, bot: Entity, saved: &SavedRun, entities: EntityMap) {
        let types = world.resource::<AppTypeRegistry>().clone();
        if let Some((mut action, saved)) = world.get_mut::<A>(bot).zip(saved.fields.as_ref()) {
            saved_fields::restore(&mut *action, saved, &types.read(), entities);
        }
    }

    fn refresh(
        &self,
        world: &mut World,
        bot: Entity,
        target: Option<Target>,
        edit: Option<[&Parameters; 2]>,
    ) {
        if let Some(mut run) = world.get_mut::<Run<A>>(bot) {
            run.target = target;
        }
        if let Some(([old, new], mut action)) = edit.zip(world.get_mut::<A>(bot)) {
            new.retune(old, &mut *action);
        }
    }
}

pub(crate) struct Instant<P: 'static>(pub SystemId<In<Call<P>>, bool>);

impl<P: Reflect + Default> Action for Instant<P> {
    fn blank(&self) -> Box<dyn PartialReflect> {
        Box::new(P::default())
    }

    fn start(&self, world: &mut World, start: Start) -> Option<Outcome> {
        let call = Call { bot: start.ticket.bot, target: start.target, parameters: start.parameters.build() };
        Some(match world.run_system_with(self.0, call) {
            Ok(true) => Outcome::Success,
            Ok(false) => Outcome::Failure,
            Err(error) => {
                warn!("an instant action of {} could not run: {error}", start.ticket.bot);
                Outcome::Failure
            }
        })
    }
}
