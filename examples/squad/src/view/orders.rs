//! The player's one command: sending the selected soldier to the pointer.

use avian3d::prelude::*;
use bevy::prelude::*;
use ganas::{prelude::*, rewind::PlayerMove};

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
    mut commands: Commands,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform), With<Camera3d>>,
    spatial: SpatialQuery,
    overlay: Res<BotOverlay>,
    names: Query<&Name>,
) {
    let (camera, transform) = *camera;
    let ray = window.cursor_position().and_then(|pointer| camera.viewport_to_world(transform, pointer).ok());
    let level = SpatialQueryFilter::from_mask(Layer::Level);
    if let Some(ray) = ray
        && let Some(hit) = spatial.cast_ray(ray.origin, ray.direction, REACH, true, &level)
        && let Some(name) = overlay.selected().and_then(|soldier| names.get(soldier).ok())
    {
        commands.queue(send(name.clone(), ray.get_point(hit.distance)));
    }
}

/// The move names the soldier, since the editor also replays it in a world with other entities.
fn send(soldier: Name, place: Vec3) -> PlayerMove {
    PlayerMove::new(move |world| {
        let mut standing = world.query_filtered::<(&Name, &mut Bot), Without<Down>>();
        if let Some((_, mut bot)) = standing.iter_mut(world).find(|(name, _)| **name == soldier) {
            bot.order_on("go", Target::Point { key: 0, at: place });
        }
    })
}
