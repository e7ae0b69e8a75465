//! Keeps from the game the clicks, wheel turns and keys that were meant for the editor.

use bevy::{
    input::{
        keyboard::{Key, KeyboardInput},
        mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll, MouseButtonInput, MouseWheel},
    },
    prelude::*,
};
use bevy_egui::egui::{self, Order, pos2};
use bevy_window::{PrimaryWindow, Window};

use crate::editor::Editor;

type Mouse<'w> = (
    ResMut<'w, ButtonInput<MouseButton>>,
    ResMut<'w, Messages<MouseButtonInput>>,
    ResMut<'w, Messages<MouseWheel>>,
    ResMut<'w, AccumulatedMouseScroll>,
    ResMut<'w, AccumulatedMouseMotion>,
);
type Keyboard<'w> =
    (ResMut<'w, ButtonInput<KeyCode>>, ResMut<'w, ButtonInput<Key>>, ResMut<'w, Messages<KeyboardInput>>);

/// On a slow frame, Ctrl can go down and up within it, and bevy_egui then reports a bare key.
pub(crate) fn restore_quick_modifiers(world: &World, context: &egui::Context) {
    let Some(keys) = world.get_resource::<ButtonInput<KeyCode>>() else { return };
    let command = keys.any_just_released([
        KeyCode::ControlLeft,
        KeyCode::ControlRight,
        KeyCode::SuperLeft,
        KeyCode::SuperRight,
    ]);
    let shift = keys.any_just_released([KeyCode::ShiftLeft, KeyCode::ShiftRight]);
    context.input_mut(|input| {
        for event in input.events.iter_mut().filter(|_| command) {
            if let egui::Event::Key { modifiers, .. } = event {
                *modifiers |= egui::Modifiers { command, shift, ..default() };
            }
        }
    });
}

/// bevy_egui's own shield goes by where the pointer was a frame ago, and does not know our panels.
pub(crate) fn shield_game(
    editor: Res<Editor>,
    window: Single<&Window, With<PrimaryWindow>>,
    (mut buttons, mut clicks, mut wheel, mut scroll, mut motion): Mouse,
    (mut key_codes, mut keys, mut typing): Keyboard,
    mut held_by_editor: Local<Vec<MouseButton>>,
) {
    let Some((context, free)) = &editor.screen else { return };
    let is_asking = editor.notices.is_asking();
    if !editor.is_open && !editor.notices.is_showing() && held_by_editor.is_empty() {
        return;
    }
    let is_over_editor = window.physical_cursor_position().is_some_and(|pixel| {
        let point = pos2(pixel.x, pixel.y) / context.pixels_per_point();
        is_asking
            || !free.contains(point)
            || context.layer_id_at(point).is_some_and(|layer| layer.order != Order::Background)
    });
    // A new press ends an old hold whose release never came, as when the window lost focus.
    held_by_editor.retain(|button| !buttons.just_pressed(*button));
    if is_over_editor {
        held_by_editor.extend(buttons.get_just_pressed());
        wheel.clear();
        scroll.delta = Vec2::ZERO;
    }
    // A press that began on a panel stays the editor's until its release, wherever that is.
    if !held_by_editor.is_empty() {
        held_by_editor.iter().for_each(|button| buttons.reset(*button));
        let events: Vec<MouseButtonInput> = clicks.drain().collect();
        let last_event = |button: &MouseButton| events.iter().rfind(|event| event.button == *button);
        held_by_editor.retain(|button| last_event(button).is_none_or(|event| event.state.is_pressed()));
        motion.delta = Vec2::ZERO;
    }
    if is_asking || context.egui_wants_keyboard_input() {
        key_codes.reset_all();
        keys.reset_all();
        typing.clear();
    }
}
