//! Handles the window's events: requests to close it, and files that are dropped on it.

use bevy::prelude::*;
use bevy_window::{FileDragAndDrop, WindowCloseRequested};

use crate::editor::{Editor, panels::dropped};

/// Removes requests to close the window while there are unsaved edits, so that the user can be asked first.
pub(super) fn hold_close_requests(
    mut requests: ResMut<Messages<WindowCloseRequested>>,
    mut editor: ResMut<Editor>,
) {
    if !editor.has_unsaved_edits() || requests.is_empty() {
        return;
    }
    if editor.last_frame.is_none() {
        warn!("the editor's unsaved edits are lost: with no active camera, it cannot ask about them");
        return;
    }
    let notices = &mut editor.panels.notices;
    let is_confirmed = std::mem::take(&mut notices.may_close);
    if !is_confirmed {
        notices.closing = requests.drain().last().map(|request| request.window);
    }
}

pub(super) fn open_dropped_files(mut events: MessageReader<FileDragAndDrop>, mut commands: Commands) {
    for event in events.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = event.clone() {
            commands.queue(move |world: &mut World| {
                world.resource_scope(|world, mut editor: Mut<Editor>| {
                    dropped::open(world, &mut editor, &path_buf)
                });
            });
        }
    }
}
