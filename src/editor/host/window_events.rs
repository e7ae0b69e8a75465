//! Handles the window's events: requests to close it, and files that are dropped on it.

use std::path::Path;

use bevy::{ecs::message::MessageCursor, prelude::*};
use bevy_window::{FileDragAndDrop, WindowCloseRequested};

use crate::{
    editor::{Editor, panels::dropped},
    platform::page,
};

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

/// Offers the game a dropped file, and returns whether it has taken it.
pub(crate) type DropHook = fn(&mut World, &Path) -> bool;

pub(super) fn open_dropped_files(world: &mut World, mut read_so_far: Local<MessageCursor<FileDragAndDrop>>) {
    let mut paths = Vec::new();
    for event in read_so_far.read(world.resource()) {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = event {
            paths.push(path_buf.clone());
        }
    }
    for dropped in page::take_dropped_files() {
        match dropped {
            Ok(path) => paths.push(path),
            Err(error) => world.resource_mut::<Editor>().document.report_error(error.to_string()),
        }
    }

    for path in paths {
        let game_takes = world.resource::<Editor>().drop_hook;
        if !game_takes(world, &path) {
            world.resource_scope(|world, mut editor: Mut<Editor>| dropped::open(world, &mut editor, &path));
        }
    }
}
