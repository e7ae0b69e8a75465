//! The keyboard and the mouse. They are read from Bevy, as in any game, after the editor has taken what is meant for it.

use bevy::{
    ecs::system::SystemParam,
    input::mouse::{AccumulatedMouseScroll, MouseScrollUnit},
    prelude::*,
};
use bevy_egui::{
    EguiContexts,
    egui::{Order, Pos2, pos2},
};

use ganas::rewind::Rewind;

use super::{MapCamera, Playground};

/// A click this many points from a bot is a click on it, as is one within a metre.
const PICK_POINTS: f32 = 10.0;
/// A press that moves less than this many points is a click, and does not start a pan.
const DRAG_POINTS: f32 = 4.0;
const ZOOM_A_NOTCH: f32 = 1.15;
const PIXELS_A_NOTCH: f32 = 50.0;

/// Whether Ctrl or Cmd is down, which makes a key one of the editor's shortcuts.
fn is_shortcut(keys: &ButtonInput<KeyCode>) -> bool {
    let modifiers = [KeyCode::ControlLeft, KeyCode::ControlRight, KeyCode::SuperLeft, KeyCode::SuperRight];
    keys.any_pressed(modifiers) || keys.any_just_released(modifiers)
}

/// Whether a key went down in this frame, and not as part of a shortcut.
pub fn just_pressed(keys: &ButtonInput<KeyCode>, key: KeyCode) -> bool {
    keys.just_pressed(key) && !is_shortcut(keys)
}

/// The sum of the directions of W, A, S and D, or `None` if none of them is down.
fn walk_direction(keys: &ButtonInput<KeyCode>) -> Option<Vec2> {
    if is_shortcut(keys) {
        return None;
    }
    let directions = [
        (KeyCode::KeyW, Vec2::NEG_Y),
        (KeyCode::KeyA, Vec2::NEG_X),
        (KeyCode::KeyS, Vec2::Y),
        (KeyCode::KeyD, Vec2::X),
    ];
    let down = directions.into_iter().filter(|(key, _)| keys.pressed(*key) || keys.just_pressed(*key));
    down.map(|(_, direction)| direction).reduce(|sum, direction| sum + direction)
}

/// The keys that a player holds down to walk.
#[derive(SystemParam)]
pub struct HeldKeys<'w> {
    pub keys: Res<'w, ButtonInput<KeyCode>>,
    time: Res<'w, Time<Virtual>>,
    rewind: Res<'w, Rewind>,
}

impl HeldKeys<'_> {
    /// The direction to walk in, which is zero if no key is down. It is `None` while the keys have no say: in a
    /// pause, or while the player's earlier moves are replayed and no key takes over.
    pub fn walk(&self) -> Option<Vec2> {
        let at_rest = (!self.rewind.has_moves_ahead()).then_some(Vec2::ZERO);
        walk_direction(&self.keys).or(at_rest).filter(|_| !self.time.is_paused())
    }
}

pub(super) fn use_common_keys(
    keys: Res<ButtonInput<KeyCode>>,
    mut playground: ResMut<Playground>,
    mut time: ResMut<Time<Virtual>>,
) {
    if just_pressed(&keys, KeyCode::KeyP) {
        if time.is_paused() { time.unpause() } else { time.pause() }
    }
    if just_pressed(&keys, KeyCode::KeyR) {
        playground.restart();
    }
}

/// The mouse, over a map that it pans and zooms.
#[derive(SystemParam)]
pub struct MapMouse<'w, 's> {
    contexts: EguiContexts<'w, 's>,
    window: Single<'w, 's, &'static Window>,
    pub buttons: Res<'w, ButtonInput<MouseButton>>,
    wheel: Res<'w, AccumulatedMouseScroll>,
    camera: ResMut<'w, MapCamera>,
    grab: Local<'s, Option<Grab>>,
}

/// Where a pan began.
#[derive(Clone, Copy)]
struct Grab {
    on_map: Vec2,
    on_screen: Pos2,
}

impl MapMouse<'_, '_> {
    /// The pointer's place on screen. egui may run a frame's pass twice, and the second time this gives `None`.
    fn pointer(&mut self) -> Option<Pos2> {
        let pixel = self.window.physical_cursor_position()?;
        let context = self.contexts.ctx_mut().ok()?;
        (context.current_pass_index() == 0).then(|| pos2(pixel.x, pixel.y) / context.pixels_per_point())
    }

    /// The point of the map that the pointer is on, unless it is over something else.
    pub fn point(&mut self) -> Option<Vec2> {
        let pointer = self.pointer()?;
        let layer = self.contexts.ctx_mut().ok()?.layer_id_at(pointer);
        let is_covered = layer.is_some_and(|layer| layer.order != Order::Background);
        (self.camera.area().contains(pointer) && !is_covered).then(|| self.camera.to_map(pointer))
    }

    /// Pans and zooms the camera, and returns the point of the map that the pointer is on.
    pub fn move_camera(&mut self, pan_buttons: &[MouseButton]) -> Option<Vec2> {
        let pointer = self.pointer()?;
        if !self.buttons.any_pressed(pan_buttons.iter().copied()) {
            *self.grab = None;
        }
        if let Some(grab) = *self.grab
            && (self.camera.is_moved() || grab.on_screen.distance(pointer) > DRAG_POINTS)
        {
            self.camera.drag(grab.on_map, pointer);
        }

        let point = self.point()?;
        if self.buttons.any_just_pressed(pan_buttons.iter().copied()) {
            *self.grab = Some(Grab { on_map: point, on_screen: pointer });
        }
        let notches = match self.wheel.unit {
            MouseScrollUnit::Line => self.wheel.delta.y,
            MouseScrollUnit::Pixel => self.wheel.delta.y / PIXELS_A_NOTCH,
        };
        if notches != 0.0 {
            self.camera.zoom(ZOOM_A_NOTCH.powf(notches), pointer);
        }
        Some(point)
    }

    /// The nearest of some things, with its position, if a click at `point` would be on it.
    pub fn pick<T>(&self, point: Vec2, things: impl Iterator<Item = (T, Vec2)>) -> Option<(T, Vec2)> {
        let reach = (PICK_POINTS / self.camera.scale()).max(1.0);
        let in_reach = things.filter(|(_, at)| at.distance(point) <= reach);
        in_reach.min_by(|(_, a), (_, b)| a.distance(point).total_cmp(&b.distance(point)))
    }
}
