//! Keeps egui's primary context on a camera that draws, as a game's cameras come and go.
//!
//! bevy_egui gives the context to the first camera only.

use bevy::prelude::*;
use bevy_camera::{Camera, RenderTarget};
use bevy_egui::{EguiGlobalSettings, PrimaryEguiContext};
use bevy_window::WindowRef;

use crate::editor::Editor;

/// Marks a camera to which the editor has moved the context.
#[derive(Component)]
pub(super) struct MovedContext;

pub(super) fn keep_context_on_active_camera(
    mut commands: Commands,
    settings: Res<EguiGlobalSettings>,
    contexts: Query<(Entity, Option<&Camera>, Has<MovedContext>), With<PrimaryEguiContext>>,
    cameras: Query<(Entity, &Camera, &RenderTarget)>,
    mut editor: ResMut<Editor>,
    mut has_had_context: Local<bool>,
) {
    let current = contexts.iter().next();
    *has_had_context |= current.is_some();
    if !*has_had_context || current.is_some_and(|(_, camera, _)| camera.is_none_or(|camera| camera.is_active))
    {
        return;
    }

    // Nothing of the editor is on the screen, so it must take no input.
    editor.last_frame = None;
    let is_placed_by_game = |is_moved: bool| !is_moved && !settings.auto_create_primary_context;
    if current.is_some_and(|(.., is_moved)| is_placed_by_game(is_moved)) {
        return;
    }
    let is_primary = |target: &RenderTarget| matches!(target, RenderTarget::Window(WindowRef::Primary));
    let active = cameras.iter().filter(|(_, camera, target)| camera.is_active && is_primary(target));
    if let Some((topmost, ..)) = active.max_by_key(|(_, camera, _)| camera.order) {
        if let Some((old, ..)) = current {
            take_context_from(&mut commands, old);
        }
        commands.entity(topmost).try_insert((PrimaryEguiContext, MovedContext));
    }
}

/// Gives way to a context that the game adds, since bevy_egui panics if there are two.
pub(super) fn give_way_to_new_context(
    added: On<Add, PrimaryEguiContext>,
    moved: Query<Entity, With<MovedContext>>,
    mut commands: Commands,
) {
    for camera in moved.iter().filter(|camera| *camera != added.entity) {
        take_context_from(&mut commands, camera);
    }
}

fn take_context_from(commands: &mut Commands, camera: Entity) {
    commands.entity(camera).remove_with_requires::<(PrimaryEguiContext, MovedContext)>();
}
