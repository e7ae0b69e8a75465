//! The keyboard and the mouse. They are read from Bevy, as any game would, behind the editor's shield.

use bevy::{
    ecs::system::SystemParam,
    input::mouse::{AccumulatedMouseScroll, MouseScrollUnit},
    prelude::*,
};
use bevy_egui::{
    EguiContexts,
    egui::{Order, Pos2, pos2},
};
use ganas::prelude::*;

use super::{Playground, camera::Camera};
use crate::games::arena::{ArenaBot, ArenaControls, ArenaPlayer, Script};

/// A click this many points from a bot is a click on it, as is one within a metre.
const PICK_POINTS: f32 = 10.0;

/// Ctrl+S and the like are the editor's.
pub fn is_a_command(keys: &ButtonInput<KeyCode>) -> bool {
    let command = [KeyCode::ControlLeft, KeyCode::ControlRight, KeyCode::SuperLeft, KeyCode::SuperRight];
    keys.any_pressed(command) || keys.any_just_released(command)
}

pub fn use_common_keys(
    keys: Res<ButtonInput<KeyCode>>,
    mut playground: ResMut<Playground>,
    mut time: ResMut<Time<Virtual>>,
) {
    if keys.just_pressed(KeyCode::KeyP) && !is_a_command(&keys) {
        if time.is_paused() { time.unpause() } else { time.pause() }
    }
    if keys.just_pressed(KeyCode::KeyR) && !is_a_command(&keys) {
        playground.restart();
    }
}

/// `None` if none of W, A, S and D is down.
pub fn way_to_walk(keys: &ButtonInput<KeyCode>) -> Option<Vec2> {
    let ways = [
        (KeyCode::KeyW, Vec2::NEG_Y),
        (KeyCode::KeyA, Vec2::NEG_X),
        (KeyCode::KeyS, Vec2::Y),
        (KeyCode::KeyD, Vec2::X),
    ];
    let down = ways
        .into_iter()
        .filter(|(key, _)| !is_a_command(keys) && (keys.pressed(*key) || keys.just_pressed(*key)));
    down.map(|(_, way)| way).reduce(|sum, way| sum + way)
}

pub fn use_keys(
    keys: Res<ButtonInput<KeyCode>>,
    player: Single<&ArenaPlayer>,
    mut controls: ResMut<ArenaControls>,
    mut script: ResMut<Script>,
) {
    controls.walk = way_to_walk(&keys).unwrap_or_default();
    script.is_stopped |= way_to_walk(&keys).is_some();
    if keys.just_pressed(KeyCode::KeyQ) && !is_a_command(&keys) {
        controls.size = Some(if controls.size.unwrap_or(player.size) < 2.0 { 3.0 } else { 1.0 });
        script.is_stopped = true;
    }
}

/// The mouse, over a map that it pans and zooms.
#[derive(SystemParam)]
pub struct MapMouse<'w, 's> {
    contexts: EguiContexts<'w, 's>,
    window: Single<'w, 's, &'static Window>,
    pub buttons: Res<'w, ButtonInput<MouseButton>>,
    wheel: Res<'w, AccumulatedMouseScroll>,
    pub camera: ResMut<'w, Camera>,
    grabbed: Local<'s, Option<(Vec2, Pos2)>>,
}

impl MapMouse<'_, '_> {
    /// Moves the camera, and gives the point of the map that the pointer is on.
    pub fn steer(&mut self, pan_buttons: &[MouseButton]) -> Option<Vec2> {
        let Self { contexts, window, buttons, wheel, camera, grabbed } = self;
        let (pixel, context) = window.physical_cursor_position().zip(contexts.ctx_mut().ok())?;
        // egui may run a frame's pass twice.
        let pointer = (context.current_pass_index() == 0)
            .then(|| pos2(pixel.x, pixel.y) / context.pixels_per_point())?;
        **grabbed = grabbed.filter(|_| buttons.any_pressed(pan_buttons.iter().copied()));
        if let Some((point, _)) =
            grabbed.filter(|(_, start)| camera.is_moved() || start.distance(pointer) > 4.0)
        {
            camera.drag(point, pointer);
        }
        let is_under_a_menu =
            context.layer_id_at(pointer).is_some_and(|layer| layer.order != Order::Background);
        let point = (camera.area().contains(pointer) && !is_under_a_menu).then(|| camera.to_map(pointer))?;
        if buttons.any_just_pressed(pan_buttons.iter().copied()) {
            **grabbed = Some((point, pointer));
        }
        if wheel.delta.y != 0.0 {
            let notches =
                if wheel.unit == MouseScrollUnit::Line { wheel.delta.y } else { wheel.delta.y / 50.0 };
            camera.zoom(1.15f32.powf(notches), pointer);
        }
        Some(point)
    }

    /// The nearest of some things, if a click at `point` would be on it.
    pub fn pick<T>(&self, point: Vec2, things: impl Iterator<Item = (T, Vec2)>) -> Option<(T, Vec2)> {
        let near = things.filter(|(_, at)| at.distance(point) <= self.reach());
        near.min_by(|a, b| a.1.distance(point).total_cmp(&b.1.distance(point)))
    }

    /// How many metres from a bot a click is still on it.
    pub fn reach(&self) -> f32 {
        (PICK_POINTS / self.camera.scale()).max(1.0)
    }
}

pub fn use_mouse(
    mut mouse: MapMouse,
    (time, playground): (Res<Time<Virtual>>, Res<Playground>),
    (mut controls, mut editor): (ResMut<ArenaControls>, ResMut<Editor>),
    bots: Query<(Entity, &Transform), With<ArenaBot>>,
) {
    let Some(point) = mouse.steer(&[MouseButton::Right, MouseButton::Middle]) else { return };
    let buttons = &mouse.buttons;
    // While the map is being edited, the left button is the tool's.
    let is_playing = buttons.just_pressed(MouseButton::Left) && playground.tool.is_none();
    if is_playing || buttons.just_pressed(MouseButton::Right) {
        let picked = mouse.pick(point, bots.iter().map(|(bot, at)| (bot, at.translation.xy())));
        picked.into_iter().for_each(|(bot, _)| editor.select(bot));
        if is_playing && !time.is_paused() {
            controls.shoot_at = Some(picked.map_or(point, |(_, at)| at));
        }
    }
}
