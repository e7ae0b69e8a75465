//! Crates of grenades. No brain mentions them: each brings its own node, from `crate.options.ron`.

use bevy::prelude::*;
use ganas::prelude::*;

use crate::{
    level::{GALLERY_HEIGHT, opposite},
    soldier::Supplies,
};

pub const SIZE: Vec3 = Vec3::new(0.7, 0.35, 0.7);
/// At the top of the western ramp.
const WESTERN_PLACE: Vec3 = Vec3::new(0.5, GALLERY_HEIGHT, -9.8);

pub(crate) fn plugin(app: &mut App) {
    app.add_instant_action("take_grenades", take_grenades);
}

#[derive(Component)]
pub struct Crate;

pub(crate) fn spawn(world: &mut World, origin: Vec3) {
    for place in [WESTERN_PLACE, opposite(WESTERN_PLACE)] {
        world.spawn((
            Crate,
            Name::new("a crate"),
            Transform::from_translation(origin + place),
            LevelOptions::new("crate.options.ron"),
        ));
    }
}

fn take_grenades(In(call): In<Call>, mut soldiers: Query<&mut Supplies>) -> bool {
    let Ok(mut supplies) = soldiers.get_mut(call.bot) else { return false };
    supplies.grenades = Supplies::FULL.grenades;
    true
}
