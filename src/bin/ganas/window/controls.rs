//! The keyboard and the mouse. They are read from Bevy, as any game would, behind the editor's shield.

use bevy::{
    input::mouse::{AccumulatedMouseScroll, MouseScrollUnit},
    prelude::*,
};
use bevy_egui::{
    EguiContexts,
    egui::{Order, Pos2, pos2},
};
use ganas::prelude::*;

use super::{Playground, camera::Camera};
use crate::arena::{Actor, Controls, Player, Script, Stage};

/// A click this many points from a bot is a click on it, as is one within a metre.
const PICK_POINTS: f32 = 10.0;

pub fn use_keys(
    keys: Res<ButtonInput<KeyCode>>,
    (stage, player): (Res<Stage>, Single<&Player>),
    (mut controls, mut script): (ResMut<Controls>, ResMut<Script>),
    mut playground: ResMut<Playground>,
    mut time: ResMut<Time<Virtual>>,
) {
    controls.walk = Vec2::ZERO;
    // Ctrl+S is the editor's.
    let command = [KeyCode::ControlLeft, KeyCode::ControlRight, KeyCode::SuperLeft, KeyCode::SuperRight];
    if keys.any_pressed(command) || keys.any_just_released(command) {
        return;
    }
    let ways = [
        (KeyCode::KeyW, Vec2::NEG_Y),
        (KeyCode::KeyA, Vec2::NEG_X),
        (KeyCode::KeyS, Vec2::Y),
        (KeyCode::KeyD, Vec2::X),
    ];
    for (_, way) in ways.into_iter().filter(|(key, _)| keys.pressed(*key) || keys.just_pressed(*key)) {
        controls.walk += way;
        script.is_stopped = true;
    }
    if keys.just_pressed(KeyCode::KeyQ) {
        controls.size = Some(if controls.size.unwrap_or(player.size) < 2.0 { 3.0 } else { 1.0 });
        script.is_stopped = true;
    }
    if keys.just_pressed(KeyCode::KeyP) {
        if time.is_paused() { time.unpause() } else { time.pause() }
    }
    if keys.just_pressed(KeyCode::KeyR) {
        playground.wanted_map = Some(stage.map.name.clone());
    }
}

pub fn use_mouse(
    (mut contexts, window): (EguiContexts, Single<&Window>),
    (buttons, wheel): (Res<ButtonInput<MouseButton>>, Res<AccumulatedMouseScroll>),
    (time, playground): (Res<Time<Virtual>>, Res<Playground>),
    (mut camera, mut controls, mut editor): (ResMut<Camera>, ResMut<Controls>, ResMut<Editor>),
    bots: Query<(Entity, &Transform), With<Actor>>,
    mut grabbed: Local<Option<(Vec2, Pos2)>>,
) {
    let Some((pixel, context)) = window.physical_cursor_position().zip(contexts.ctx_mut().ok()) else {
        return;
    };
    // egui may run a frame's pass twice.
    if context.current_pass_index() > 0 {
        return;
    }
    let pointer = pos2(pixel.x, pixel.y) / context.pixels_per_point();
    let pan_buttons = [MouseButton::Right, MouseButton::Middle];
    *grabbed = grabbed.filter(|_| buttons.any_pressed(pan_buttons));
    if let Some((point, _)) = grabbed.filter(|(_, start)| camera.is_moved() || start.distance(pointer) > 4.0)
    {
        camera.drag(point, pointer);
    }
    let is_under_a_menu = context.layer_id_at(pointer).is_some_and(|layer| layer.order != Order::Background);
    if !camera.area().contains(pointer) || is_under_a_menu {
        return;
    }
    let point = camera.to_map(pointer);
    if buttons.any_just_pressed(pan_buttons) {
        *grabbed = Some((point, pointer));
    }
    if wheel.delta.y != 0.0 {
        let notches = if wheel.unit == MouseScrollUnit::Line { wheel.delta.y } else { wheel.delta.y / 50.0 };
        camera.zoom(1.15f32.powf(notches), pointer);
    }
    // While the map is being edited, the left button is the tool's.
    let is_playing = buttons.just_pressed(MouseButton::Left) && playground.tool.is_none();
    if is_playing || buttons.just_pressed(MouseButton::Right) {
        let reach = (PICK_POINTS / camera.scale()).max(1.0);
        let near = bots
            .iter()
            .map(|(bot, at)| (bot, at.translation.xy()))
            .filter(|(_, at)| at.distance(point) <= reach);
        let picked = near.min_by(|a, b| a.1.distance(point).total_cmp(&b.1.distance(point)));
        picked.into_iter().for_each(|(bot, _)| editor.select(bot));
        if is_playing && !time.is_paused() {
            controls.shoot_at = Some(picked.map_or(point, |(_, at)| at));
        }
    }
}
