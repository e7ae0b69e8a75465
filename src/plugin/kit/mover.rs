//! Where a bot wants to go. Actions write it; the game's own movement reads it.

use bevy::{
    ecs::{
        entity::{EntityHashMap, EntityHashSet},
        entity_disabling::Disabled,
        system::{StaticSystemParam, SystemParam, SystemParamItem},
    },
    prelude::*,
};

use super::terrain::{GroundShape, Terrain};
use crate::plugin::{bot::suspend::BotPaused, link::setup::SetupMistake};

/// On unknown ground, a mover that is level with its goal has arrived after this many ticks of getting no nearer.
const STALLED_TICKS: u32 = 8;
/// A mover gets nearer if it gains this many metres.
const SMALLEST_GAIN: f32 = 0.001;
/// If a mover has not moved after this many seconds of wanting to, the game has no system that moves it.
const UNMOVED_SECONDS: f32 = 3.0;
/// Movers are watched until this many seconds after the first one has had somewhere to go.
const WATCHED_SECONDS: f32 = 30.0;

const NOTHING_MOVES: SetupMistake = SetupMistake {
    problem: "has somewhere to go, but nothing moves it",
    cure: "on a grid, give it a `GridWalker`. On a navmesh, add `GanasLandmassPlugin`, and give it a \
           `NavmeshWalker` or apply its agent's desired velocity. Otherwise follow `Mover::destination` in a \
           system in `GanasSystems::Move`",
};

/// The link between actions and movement.
///
/// An action says where to go. A system in [`GanasSystems::Move`](crate::plugin::GanasSystems::Move), the
/// grid's or your own, reads [`destination`](Self::destination) and [`speed`](Self::speed), moves
/// the entity's `Transform`, and calls [`give_up`](Self::give_up) if there is no way.
/// Places are in the world's coordinates.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component, Default, Clone, Debug)]
#[require(Transform)]
pub struct Mover {
    usual_speed: f32,
    /// The speed that the running action has asked for.
    speed: Option<f32>,
    destination: Option<Vec3>,
    has_given_up: bool,
    /// The terrain's answer, which `StockPlugin` copies here.
    ground: Option<GroundShape>,
    stall: Option<Stall>,
}

/// How near a mover has come to a goal that is only above, below or behind it.
#[derive(Reflect, Clone, Copy, Debug)]
struct Stall {
    nearest: f32,
    ticks: u32,
}

/// A mover's progress toward a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Approach {
    /// It is on the way.
    Moving,
    /// It is near enough.
    Arrived,
    /// The game's movement found no way there.
    Unreachable,
}

impl Mover {
    /// A mover that goes at this speed, in metres a second, unless an action asks for another.
    pub fn new(speed: f32) -> Self {
        Self {
            usual_speed: speed,
            speed: None,
            destination: None,
            has_given_up: false,
            ground: None,
            stall: None,
        }
    }

    /// Heads from `from` to within a distance of `to`. An action calls this in every tick.
    ///
    /// The distance is measured along the ground; see [`Terrain::ground`].
    pub fn approach(&mut self, from: Vec3, to: Vec3, within: f32, speed: Option<f32>) -> Approach {
        if self.distance(from, to) <= within || self.has_stalled(from, to, within) {
            self.stop();
            return Approach::Arrived;
        }
        if self.has_given_up || !to.is_finite() {
            self.stop();
            return Approach::Unreachable;
        }
        self.destination = Some(to);
        self.speed = speed;
        Approach::Moving
    }

    /// The distance along the ground, or in a straight line if the ground is unknown.
    pub(crate) fn distance(&self, from: Vec3, to: Vec3) -> f32 {
        self.ground.map_or_else(|| from.distance(to), |ground| ground.distance(from, to))
    }

    /// The least that the distance can be, whichever way the ground lies.
    pub(crate) fn least_distance(&self, from: Vec3, to: Vec3) -> f32 {
        match self.ground {
            Some(ground) => ground.distance(from, to),
            None => GroundShape::FlatXy.distance(from, to).min(GroundShape::Floors.distance(from, to)),
        }
    }

    /// Whether only height or `z` keeps it from its goal, and its game's movement does nothing about that.
    fn has_stalled(&mut self, from: Vec3, to: Vec3, within: f32) -> bool {
        let is_level = self.least_distance(from, to) <= within;
        let distance = from.distance(to);
        self.stall = is_level.then(|| match self.stall {
            Some(stall) if distance > stall.nearest - SMALLEST_GAIN => {
                Stall { ticks: stall.ticks.saturating_add(1), ..stall }
            }
            _ => Stall { nearest: distance, ticks: 0 },
        });
        self.stall.is_some_and(|stall| stall.ticks >= STALLED_TICKS)
    }

    /// Drops the destination.
    pub fn stop(&mut self) {
        *self = Self { ground: self.ground, ..Self::new(self.usual_speed) };
    }

    /// Where it wants to be.
    pub fn destination(&self) -> Option<Vec3> {
        self.destination
    }

    /// How fast it wants to go, in metres a second.
    pub fn speed(&self) -> f32 {
        self.speed.unwrap_or(self.usual_speed).max(0.0)
    }

    /// Tells the running action that its destination cannot be reached.
    pub fn give_up(&mut self) {
        if self.destination.take().is_some() {
            self.has_given_up = true;
        }
    }

    /// An observer that halts a bot when the action `A` stops. Add it for each action of yours that
    /// moves: `app.add_observer(Mover::stop_after::<Fetch>)`.
    pub fn stop_after<A: Component>(stop: On<Remove, A>, mut movers: Query<&mut Mover>) {
        if let Ok(mut mover) = movers.get_mut(stop.entity) {
            mover.stop();
        }
    }
}

impl Default for Mover {
    /// A brisk walk: 2 m/s.
    fn default() -> Self {
        Self::new(2.0)
    }
}

pub(super) fn stop_when_suspended(
    added: On<Add, (Disabled, BotPaused)>,
    mut movers: Query<&mut Mover, Allow<Disabled>>,
) {
    if let Ok(mut mover) = movers.get_mut(added.entity) {
        mover.stop();
    }
}

/// Tells each mover how the ground lies.
pub(super) fn copy_ground<T: SystemParam + 'static>(
    terrain: StaticSystemParam<T>,
    mut movers: Query<&mut Mover>,
) where
    for<'w, 's> SystemParamItem<'w, 's, T>: Terrain,
{
    let ground = terrain.ground();
    for mut mover in movers.iter_mut().filter(|mover| mover.ground != ground) {
        mover.ground = ground;
    }
}

/// Marks a mover that one of Ganas's walkers moves. Those give warnings of their own.
#[derive(Component, Default)]
pub(crate) struct HasWalker;

/// What [`warn_if_nothing_moves`] has seen so far.
#[derive(Default)]
pub(super) struct MovementCheck {
    /// The time since a mover first had a destination.
    seconds: Option<f32>,
    /// The movers that have had a destination and not moved, with where and since when.
    waiting: EntityHashMap<(Vec3, f32)>,
    have_moved: EntityHashSet,
}

/// Watches each mover at the start of a game, until it has moved.
pub(super) fn warn_if_nothing_moves(
    mut commands: Commands,
    time: Res<Time>,
    movers: Query<(Entity, &Mover, &Transform), Without<HasWalker>>,
    mut check: Local<MovementCheck>,
) {
    let now = check.seconds.map_or(0.0, |seconds| seconds + time.delta_secs());
    if now > WATCHED_SECONDS {
        return;
    }
    check.seconds = check.seconds.and(Some(now));
    for (entity, mover, transform) in &movers {
        let wants_to_move = mover.destination.is_some() && mover.speed() > 0.0;
        if !wants_to_move || check.have_moved.contains(&entity) {
            check.waiting.remove(&entity);
            continue;
        }
        check.seconds = Some(now);
        let (start, since) = *check.waiting.entry(entity).or_insert((transform.translation, now));
        if transform.translation != start {
            check.have_moved.insert(entity);
        } else if now - since > UNMOVED_SECONDS {
            commands.queue(NOTHING_MOVES.on(entity));
            check.seconds = Some(f32::INFINITY);
            return;
        }
    }
}
