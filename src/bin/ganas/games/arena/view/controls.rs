//! The player's keys and mouse.

use bevy::prelude::*;
use ganas::{prelude::*, rewind::PlayerMove};

use crate::{
    games::{
        arena::{ArenaBot, ArenaControls, ArenaPlayer, Script},
        grid_game::map_tools::MapTools,
    },
    playground::{HeldKeys, MapMouse, NO_SHOT_WHILE_PAUSED, Playground, just_pressed},
};

pub fn use_keys(
    mut commands: Commands,
    held: HeldKeys,
    player: Single<&ArenaPlayer>,
    controls: Res<ArenaControls>,
) {
    if let Some(walk) = held.walk().filter(|walk| *walk != controls.walk) {
        commands.queue(PlayerMove::new(move |world| take_over(world).walk = walk));
    }
    if just_pressed(&held.keys, KeyCode::KeyQ) {
        let is_small = controls.size.unwrap_or(player.size) < 2.0;
        let size = if is_small { 3.0 } else { 1.0 };
        commands.queue(PlayerMove::new(move |world| take_over(world).size = Some(size)));
    }
}

/// Stops the script, and returns the controls that it has let go of.
fn take_over(world: &mut World) -> Mut<'_, ArenaControls> {
    world.resource_mut::<Script>().is_stopped = true;
    world.resource_mut()
}

pub fn shot_at(point: Vec2) -> PlayerMove {
    PlayerMove::new(move |world| world.resource_mut::<ArenaControls>().shoot_at = Some(point))
}

pub fn use_mouse(
    mut commands: Commands,
    mut mouse: MapMouse,
    time: Res<Time<Virtual>>,
    tools: Res<MapTools>,
    mut playground: ResMut<Playground>,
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
    if is_shot && time.is_paused() {
        playground.explain_click(point, NO_SHOT_WHILE_PAUSED);
    } else if is_shot {
        commands.queue(shot_at(picked.map_or(point, |(_, at)| at)));
    }
}
