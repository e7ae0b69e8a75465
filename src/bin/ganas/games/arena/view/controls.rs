//! The player's keys and mouse.

use bevy::prelude::*;
use ganas::prelude::*;

use super::map_tools::MapTools;
use crate::{
    games::arena::{ArenaBot, ArenaControls, ArenaPlayer, Script},
    playground::{MapMouse, just_pressed, walk_direction},
};

pub fn use_keys(
    keys: Res<ButtonInput<KeyCode>>,
    player: Single<&ArenaPlayer>,
    mut controls: ResMut<ArenaControls>,
    mut script: ResMut<Script>,
) {
    let direction = walk_direction(&keys);
    controls.walk = direction.unwrap_or_default();
    script.is_stopped |= direction.is_some();

    if just_pressed(&keys, KeyCode::KeyQ) {
        let is_small = controls.size.unwrap_or(player.size) < 2.0;
        controls.size = Some(if is_small { 3.0 } else { 1.0 });
        script.is_stopped = true;
    }
}

pub fn use_mouse(
    mut mouse: MapMouse,
    time: Res<Time<Virtual>>,
    tools: Res<MapTools>,
    mut controls: ResMut<ArenaControls>,
    mut editor: ResMut<Editor>,
    bots: Query<(Entity, &Transform), With<ArenaBot>>,
) {
    let Some(point) = mouse.move_camera(&[MouseButton::Right, MouseButton::Middle]) else { return };
    // While the map is being edited, the left button is the tool's.
    let is_shot = mouse.buttons.just_pressed(MouseButton::Left) && !tools.is_editing();
    if !is_shot && !mouse.buttons.just_pressed(MouseButton::Right) {
        return;
    }

    let picked = mouse.pick(point, bots.iter().map(|(bot, at)| (bot, at.translation.xy())));
    if let Some((bot, _)) = picked {
        editor.select(bot);
    }
    if is_shot && !time.is_paused() {
        controls.shoot_at = Some(picked.map_or(point, |(_, at)| at));
    }
}
