//! Keeps `bevy_picking` from finding the game's entities behind the editor's panels.

use bevy::prelude::*;
use bevy_camera::NormalizedRenderTarget;
use bevy_picking::{
    Pickable,
    backend::{HitData, PointerHits},
    pointer::{PointerId, PointerLocation},
};
use bevy_window::{PrimaryWindow, Window};

use super::input_capture::covers;
use crate::editor::Editor;

/// Reports a hit in front of everything for each pointer that is on the editor. The entity that is hit blocks
/// the others and cannot be hovered, so no pointer event is sent at all.
pub(super) fn block_picking(
    mut commands: Commands,
    editor: Res<Editor>,
    window: Single<(Entity, &Window), With<PrimaryWindow>>,
    pointers: Query<(&PointerId, &PointerLocation)>,
    hits: Option<ResMut<Messages<PointerHits>>>,
    mut blocker: Local<Option<Entity>>,
) {
    let Some((mut hits, frame)) = hits.zip(editor.last_frame.as_ref()) else { return };
    let (window_entity, window) = *window;
    let blocker = match blocker.filter(|blocker| commands.get_spawned_entity(*blocker).is_ok()) {
        Some(blocker) => blocker,
        None => {
            let pickable = Pickable { should_block_lower: true, is_hoverable: false };
            *blocker.insert(commands.spawn((Name::new("Ganas editor"), pickable)).id())
        }
    };

    for (pointer, location) in &pointers {
        let Some(location) = location.location() else { continue };
        let is_in_window =
            matches!(location.target, NormalizedRenderTarget::Window(own) if own.entity() == window_entity);
        let is_on_editor =
            editor.panels.notices.has_modal() || covers(frame, location.position * window.scale_factor());
        if is_in_window && is_on_editor {
            let hit = HitData::new(blocker, 0.0, None, None);
            hits.write(PointerHits::new(*pointer, vec![(blocker, hit)], f32::MAX));
        }
    }
}
