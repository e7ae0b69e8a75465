//! Doors that sink into the floor when a soldier is near. While shut, they stop sight, shots and grenades.

use avian3d::prelude::*;
use bevy::prelude::*;

use crate::Layer;

const OPENS_WITHIN: f32 = 1.7;
const SECONDS_TO_OPEN: f32 = 0.3;

#[derive(Component)]
pub struct Door {
    shut_at: Vec3,
    height: f32,
    /// 0 when it is shut, and 1 when it is open.
    pub openness: f32,
}

impl Door {
    pub fn new(shut_at: Vec3, height: f32) -> Self {
        Self { shut_at, height, openness: 0.0 }
    }

    pub fn position(&self) -> Vec3 {
        self.shut_at - Vec3::Y * self.openness * (self.height + 0.05)
    }

    pub fn shut_at(&self) -> Vec3 {
        self.shut_at
    }
}

pub(crate) fn slide(time: Res<Time>, spatial: SpatialQuery, mut doors: Query<(&mut Door, &mut Transform)>) {
    let doorway = Collider::cuboid(2.0 * OPENS_WITHIN, 1.0, 2.0 * OPENS_WITHIN);
    let soldiers = SpatialQueryFilter::from_mask(Layer::Soldier);
    for (mut door, mut transform) in &mut doors {
        let is_wanted =
            !spatial.shape_intersections(&doorway, door.shut_at, Quat::IDENTITY, &soldiers).is_empty();
        let change = time.delta_secs() / SECONDS_TO_OPEN;
        door.openness = (door.openness + if is_wanted { change } else { -change }).clamp(0.0, 1.0);
        transform.set_if_neq(transform.with_translation(door.position()));
    }
}
