//! The action `throw_grenade`, and what a grenade does.

use avian3d::prelude::*;
use bevy::prelude::*;
use ganas::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    Layer,
    battle::Score,
    soldier::{EYE_HEIGHT, Soldier, Supplies},
};

pub const BLAST_RADIUS: f32 = 4.0;
pub const SIZE: f32 = 0.14;
const BLAST_DAMAGE: f32 = 110.0;
const FUSE_SECONDS: f32 = 2.3;
const FLIGHT_SECONDS: f32 = 1.1;
/// A grenade is thrown this share of the way to its target, since it rolls on.
const THROWN_SHARE: f32 = 0.95;

pub(crate) fn plugin(app: &mut App) {
    app.add_instant_action("throw_grenade", throw_grenade);
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grenade {
    fuse_seconds: f32,
}

/// Triggered for each explosion.
#[derive(Event)]
pub struct Blast {
    pub at: Vec3,
}

pub fn grenade(grenade: Grenade, at: Vec3, velocity: Vec3) -> impl Bundle {
    (
        grenade,
        Noticeable::new("grenade"),
        Influence::new("blast", 1.0),
        Transform::from_translation(at),
        RigidBody::Dynamic,
        Collider::sphere(SIZE),
        CollisionLayers::new(Layer::Grenade, Layer::Level),
        LinearVelocity(velocity),
        Friction::new(2.0),
        AngularDamping(40.0),
    )
}

fn throw_grenade(
    In(call): In<Call>,
    mut commands: Commands,
    gravity: Res<Gravity>,
    mut soldiers: Query<(&Soldier, &Transform, &Memory, &mut Supplies)>,
    mut score: ResMut<Score>,
) -> bool {
    let Ok((soldier, transform, memory, mut supplies)) = soldiers.get_mut(call.bot) else { return false };
    let Some(enemy) = call.target.and_then(Target::entity).and_then(|enemy| memory.of(enemy)) else {
        return false;
    };
    if supplies.grenades == 0 {
        return false;
    }

    let hand = transform.translation + Vec3::Y * EYE_HEIGHT;
    let landing = transform.translation.lerp(enemy.position(), THROWN_SHARE);
    let velocity = (landing - hand) / FLIGHT_SECONDS - gravity.0 * FLIGHT_SECONDS / 2.0;
    commands.spawn(grenade(Grenade { fuse_seconds: FUSE_SECONDS }, hand, velocity));
    supplies.grenades -= 1;
    score.of_mut(soldier.side).grenades += 1;
    true
}

/// A blast hurts every soldier that is near it, with no wall in between.
pub(crate) fn explode(
    mut commands: Commands,
    time: Res<Time>,
    terrain: AvianTerrain,
    mut grenades: Query<(Entity, &mut Grenade, &Transform)>,
    mut soldiers: Query<(&Transform, &mut Supplies)>,
) {
    for (entity, mut grenade, transform) in &mut grenades {
        grenade.fuse_seconds -= time.delta_secs();
        if grenade.fuse_seconds > 0.0 {
            continue;
        }
        let at = transform.translation;
        for (soldier, mut supplies) in &mut soldiers {
            let nearness = 1.0 - soldier.translation.distance(at) / BLAST_RADIUS;
            if nearness > 0.0 && terrain.is_visible(at, soldier.translation + Vec3::Y * EYE_HEIGHT) {
                supplies.health -= BLAST_DAMAGE * nearness;
            }
        }
        commands.entity(entity).despawn();
        commands.trigger(Blast { at });
    }
}
