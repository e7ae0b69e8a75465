//! The actions `aim`, `shoot` and `load_magazine`.

use avian3d::prelude::*;
use bevy::{ecs::system::SystemParam, prelude::*};
use ganas::prelude::*;

use crate::{
    Layer,
    battle::Score,
    casualties::Down,
    soldier::{CHEST_HEIGHT, EYE_HEIGHT, Soldier, Supplies},
};

const DAMAGE: f32 = 14.0;
const RANGE: f32 = 30.0;
/// A shot strays by up to this many metres for each metre that it flies.
const SPREAD: f32 = 0.055;
/// A shot on the move strays this many times as far.
const MOVING_SPREAD: f32 = 2.0;
const SECONDS_BETWEEN_SHOTS: f32 = 0.22;
const TURN_RADIANS_PER_SECOND: f32 = 8.0;

pub(crate) fn plugin(app: &mut App) {
    app.add_action::<Aim>("aim")
        .add_action::<Shoot>("shoot")
        .add_instant_action("load_magazine", load_magazine);
}

/// Triggered for each shot.
#[derive(Event, Clone, Copy, Debug)]
pub struct Shot {
    pub shooter: Entity,
    pub aimed_at: Entity,
    pub from: Vec3,
    /// Where it stopped.
    pub to: Vec3,
    pub has_hit: bool,
}

/// Turns to where the bot last sensed the target.
#[derive(Component, Reflect, Default)]
pub(crate) struct Aim;

pub(crate) fn aim(time: Res<Time>, mut soldiers: Query<(&mut Run<Aim>, &mut Transform, &Memory)>) {
    for (mut run, mut transform, memory) in &mut soldiers {
        let Some(enemy) = run.target().and_then(Target::entity).and_then(|enemy| memory.of(enemy)) else {
            run.fail();
            continue;
        };
        if turn_toward(&mut transform, enemy.position(), &time) {
            run.succeed();
        }
    }
}

/// Returns whether it now faces the point.
fn turn_toward(transform: &mut Transform, point: Vec3, time: &Time) -> bool {
    let wanted = transform.looking_at(point.with_y(transform.translation.y), Vec3::Y).rotation;
    transform.rotation =
        transform.rotation.rotate_towards(wanted, TURN_RADIANS_PER_SECOND * time.delta_secs()).normalize();
    transform.rotation.angle_between(wanted) < 0.01
}

/// Fires a burst at the target. It fails if the target goes out of sight, or the magazine is empty.
#[derive(Component, Reflect)]
pub(crate) struct Shoot {
    rounds: u32,
    #[reflect(@ActionProgress)]
    fired: u32,
}

impl Default for Shoot {
    fn default() -> Self {
        Self { rounds: 3, fired: 0 }
    }
}

/// Traces bullets through the level.
#[derive(SystemParam)]
pub(crate) struct Ballistics<'w, 's> {
    spatial: SpatialQuery<'w, 's>,
    bodies: Query<'w, 's, &'static ColliderOf>,
    soldiers: Query<'w, 's, (&'static Soldier, Has<Down>)>,
}

impl Ballistics<'_, '_> {
    /// How far a bullet flies, and the soldier that it hits. It passes friends, and those who are down.
    fn trace(&self, shooter: &Soldier, from: Vec3, direction: Dir3) -> (f32, Option<Entity>) {
        let body_of = |collider: Entity| self.bodies.get(collider).map_or(collider, |of| of.body);
        let stops_bullet = |collider: Entity| match self.soldiers.get(body_of(collider)) {
            Ok((soldier, is_down)) => soldier.side != shooter.side && !is_down,
            Err(_) => true,
        };
        let filter = SpatialQueryFilter::from_mask([Layer::Level, Layer::Soldier]);
        match self.spatial.cast_ray_predicate(from, direction, RANGE, true, &filter, &stops_bullet) {
            Some(hit) => {
                (hit.distance, Some(body_of(hit.entity)).filter(|body| self.soldiers.contains(*body)))
            }
            None => (RANGE, None),
        }
    }
}

pub(crate) fn shoot(
    mut commands: Commands,
    time: Res<Time>,
    ballistics: Ballistics,
    mut shooters: Query<(Entity, &Soldier, &mut Shoot, &mut Run<Shoot>, &Memory, &Mover)>,
    mut bodies: Query<(&mut Transform, &mut Supplies)>,
    mut noises: ResMut<Noises>,
    mut score: ResMut<Score>,
) {
    for (shooter, soldier, mut burst, mut run, memory, mover) in &mut shooters {
        let is_seen = |enemy: &Entity| memory.of(*enemy).is_some_and(Recollection::is_seen);
        let enemy = run.target().and_then(Target::entity).filter(is_seen);
        let pair = enemy.and_then(|enemy| Some((enemy, bodies.get_many_mut([shooter, enemy]).ok()?)));
        let Some((enemy, [(mut transform, mut supplies), (enemy_transform, _)])) = pair else {
            run.fail();
            continue;
        };
        turn_toward(&mut transform, enemy_transform.translation, &time);
        if !run.has_lasted((burst.fired + 1) as f32 * SECONDS_BETWEEN_SHOTS) {
            continue;
        }
        if supplies.rounds == 0 {
            run.fail();
            continue;
        }

        let from = transform.translation + Vec3::Y * EYE_HEIGHT;
        let chest = enemy_transform.translation + Vec3::Y * CHEST_HEIGHT;
        let mut chance = fastrand::Rng::with_seed(run.seed() ^ u64::from(burst.fired));
        let spread = if mover.destination().is_some() { SPREAD * MOVING_SPREAD } else { SPREAD };
        let stray = (Vec3::new(chance.f32(), chance.f32(), chance.f32()) * 2.0 - 1.0) * spread;
        let direction = Dir3::new((chest - from).normalize_or_zero() + stray).unwrap_or(transform.forward());
        let (distance, victim) = ballistics.trace(soldier, from, direction);
        supplies.rounds -= 1;
        noises.make(Noise::new(shooter, transform.translation, 1.0));
        score.of_mut(soldier.side).shots += 1;
        if let Some((_, mut supplies)) = victim.and_then(|victim| bodies.get_mut(victim).ok()) {
            supplies.health -= DAMAGE;
            score.of_mut(soldier.side).hits += 1;
        }
        let to = from + direction * distance;
        commands.trigger(Shot { shooter, aimed_at: enemy, from, to, has_hit: victim.is_some() });

        burst.fired += 1;
        if burst.fired >= burst.rounds {
            run.succeed();
        }
    }
}

fn load_magazine(In(call): In<Call>, mut soldiers: Query<&mut Supplies>) -> bool {
    let Ok(mut supplies) = soldiers.get_mut(call.bot) else { return false };
    supplies.rounds = Supplies::FULL.rounds;
    true
}
