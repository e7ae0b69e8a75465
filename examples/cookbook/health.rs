//! Health and damage, for the recipes that have a fight.

use bevy::prelude::*;
use ganas::prelude::*;

#[derive(Component)]
pub struct Health(pub f32);

/// The stock action `attack` triggers `Hit`. What a hit does is up to the game.
pub fn take_damage(hit: On<Hit>, mut commands: Commands, mut victims: Query<&mut Health>) {
    let Ok(mut health) = victims.get_mut(hit.entity) else { return };
    health.0 -= hit.damage;
    if health.0 <= 0.0 {
        commands.entity(hit.entity).despawn();
    }
}
