//! Hides from the game the clicks, wheel turns and keys that were meant for the editor.

use bevy::{
    ecs::system::SystemParam,
    input::{
        keyboard::{Key, KeyboardInput},
        mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll, MouseButtonInput, MouseWheel},
    },
    prelude::*,
};
use bevy_egui::{
    EguiOutput,
    egui::{self, Order, pos2},
};
use bevy_window::{PrimaryWindow, Window};

use crate::{
    editor::{DrawnFrame, Editor},
    platform::page,
};

#[derive(SystemParam)]
pub(super) struct Mouse<'w> {
    buttons: ResMut<'w, ButtonInput<MouseButton>>,
    button_events: ResMut<'w, Messages<MouseButtonInput>>,
    wheel_events: ResMut<'w, Messages<MouseWheel>>,
    scroll: ResMut<'w, AccumulatedMouseScroll>,
    motion: ResMut<'w, AccumulatedMouseMotion>,
}

#[derive(SystemParam)]
pub(super) struct Keyboard<'w> {
    key_codes: ResMut<'w, ButtonInput<KeyCode>>,
    keys: ResMut<'w, ButtonInput<Key>>,
    events: ResMut<'w, Messages<KeyboardInput>>,
}

/// Adds Ctrl and Shift back to this frame's key events.
///
/// On a slow frame, Ctrl can go down and up within it, and bevy_egui then reports a bare key.
pub(super) fn restore_released_modifiers(world: &World, context: &egui::Context) {
    let Some(keys) = world.get_resource::<ButtonInput<KeyCode>>() else { return };
    let command_keys = [KeyCode::ControlLeft, KeyCode::ControlRight, KeyCode::SuperLeft, KeyCode::SuperRight];
    if !keys.any_just_released(command_keys) {
        return;
    }
    let shift = keys.any_just_released([KeyCode::ShiftLeft, KeyCode::ShiftRight]);
    context.input_mut(|input| {
        for event in &mut input.events {
            if let egui::Event::Key { modifiers, .. } = event {
                *modifiers |= egui::Modifiers { command: true, shift, ..default() };
            }
        }
    });
}

/// Clears the input that belongs to the editor.
///
/// bevy_egui can do this too, but it goes by where the pointer was a frame ago, and does not know our panels.
pub(super) fn capture_input(
    editor: Res<Editor>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut mouse: Mouse,
    mut keyboard: Keyboard,
    mut captured_buttons: Local<Vec<MouseButton>>,
) {
    let Some(frame) = &editor.last_frame else { return };
    if !editor.is_open && !editor.panels.notices.is_showing() && captured_buttons.is_empty() {
        return;
    }
    let has_modal = editor.panels.notices.has_modal();
    let is_over_editor =
        window.physical_cursor_position().is_some_and(|pixel| has_modal || covers(frame, pixel));

    // A new press ends an old one whose release never came, as when the window lost focus.
    captured_buttons.retain(|button| !mouse.buttons.just_pressed(*button));
    if is_over_editor {
        captured_buttons.extend(mouse.buttons.get_just_pressed());
        mouse.wheel_events.clear();
        mouse.scroll.delta = Vec2::ZERO;
    }

    // A press that began on a panel stays the editor's until its release, wherever that is.
    if !captured_buttons.is_empty() {
        for button in captured_buttons.iter() {
            mouse.buttons.reset(*button);
        }
        let events: Vec<MouseButtonInput> = mouse.button_events.drain().collect();
        let last_event = |button: &MouseButton| events.iter().rfind(|event| event.button == *button);
        captured_buttons.retain(|button| last_event(button).is_none_or(|event| event.state.is_pressed()));
        mouse.motion.delta = Vec2::ZERO;
    }

    if has_modal || frame.context.egui_wants_keyboard_input() {
        keyboard.key_codes.reset_all();
        keyboard.keys.reset_all();
        keyboard.events.clear();
    }
}

/// Whether a panel or a pop-up is over a pixel of the window.
pub(super) fn covers(frame: &DrawnFrame, pixel: Vec2) -> bool {
    let point = pos2(pixel.x, pixel.y) / frame.context.pixels_per_point();
    !frame.free_area.contains(point)
        || frame.context.layer_id_at(point).is_some_and(|layer| layer.order != Order::Background)
}

/// Tells a page when and where the user is typing, so that it can compose accents.
pub(super) fn follow_text_cursor(outputs: Query<&EguiOutput>) {
    let field = outputs.iter().find_map(|output| output.platform_output.ime);
    page::set_text_cursor(field.map(|field| field.cursor_rect.left_bottom().into()));
}
