//! Keeps one bot selected in both the editor and the overlay.

use bevy::prelude::*;

use crate::{editor::Editor, overlay::BotOverlay};

/// Whichever of the two has changed its selection, the other follows.
pub(super) fn share_selection(
    mut editor: ResMut<Editor>,
    overlay: Option<ResMut<BotOverlay>>,
    mut shared: Local<Option<Entity>>,
) {
    let Some(mut overlay) = overlay.filter(|overlay| overlay.is_on()) else { return };
    if let Some(clicked) = overlay.selected().filter(|bot| Some(*bot) != *shared) {
        editor.select(clicked);
    } else if editor.is_open {
        overlay.select(editor.selected());
    }
    *shared = overlay.selected();
    overlay.node = editor.is_open.then(|| editor.selection.node.clone());
}
