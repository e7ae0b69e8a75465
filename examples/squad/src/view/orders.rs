//! The player's one command: sending the selected soldier to the pointer.

use avian3d::prelude::*;
use bevy::prelude::*;
use ganas::prelude::*;

use crate::{Layer, casualties::Down};

/// How far from the camera the ground may be.
const REACH: f32 = 300.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        send_to_pointer.run_if(|keys: Res<ButtonInput<KeyCode>>| keys.just_pressed(KeyCode::KeyG)),
    );
}

fn send_to_pointer(
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform), With<Camera3d>>,
    spatial: SpatialQuery,
    overlay: Res<BotOverlay>,
    mut soldiers: Query<&mut Bot, Without<Down>>,
) {
    let (camera, transform) = *camera;
    let ray = window.cursor_position().and_then(|pointer| camera.viewport_to_world(transform, pointer).ok());
    let level = SpatialQueryFilter::from_mask(Layer::Level);
    if let Some(ray) = ray
        && let Some(hit) = spatial.cast_ray(ray.origin, ray.direction, REACH, true, &level)
        && let Some(mut bot) = overlay.selected().and_then(|soldier| soldiers.get_mut(soldier).ok())
    {
        bot.order_on("go", Target::Point { key: 0, at: ray.get_point(hit.distance) });
    }
}
