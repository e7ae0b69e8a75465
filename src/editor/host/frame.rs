//! Runs one frame of the editor.

use bevy::prelude::*;
use bevy_camera::Camera;
use bevy_egui::{
    EguiContext, PrimaryEguiContext,
    egui::{LayerId, Ui, UiBuilder},
};

use super::input_capture;
use crate::editor::{
    DrawnFrame, Editor,
    panels::{ghosts, inspector::what_if, layout, notices, timeline::recordings},
    widgets::style,
};

/// Draws the editor over the whole of the primary window.
pub(super) fn draw_over_game(
    world: &mut World,
    contexts: &mut QueryState<(&mut EguiContext, Option<&Camera>), With<PrimaryEguiContext>>,
) {
    let Ok((mut context, camera)) = contexts.single_mut(world) else { return };
    if camera.is_some_and(|camera| !camera.is_active) {
        return;
    }
    let context = context.get_mut().clone();
    let whole_window = UiBuilder::new().layer_id(LayerId::background()).max_rect(context.viewport_rect());
    draw(world, &mut Ui::new(context, "ganas editor".into(), whole_window));
}

pub(crate) fn draw(world: &mut World, ui: &mut Ui) {
    world.resource_scope(|world, mut editor: Mut<Editor>| {
        let language = editor.language.or(*editor.panels.workspace.language()).unwrap_or_default();
        language.speak(|| draw_panels(world, ui, &mut editor));
    });
}

fn draw_panels(world: &mut World, ui: &mut Ui, editor: &mut Editor) {
    style::apply(ui);
    editor.document.begin_frame(world, ui.input(|input| input.pointer.any_down()));

    let mut free_area = ui.available_rect_before_wrap();
    if editor.is_open {
        input_capture::restore_released_modifiers(world, ui.ctx());
        free_area = layout::show(ui, world, editor);
        ghosts::paint_in_world(ui, world, editor, free_area);
    } else {
        editor.playback.close(world);
        editor.document.catalog.request_scan();
        what_if::unpin_all(world);
    }

    recordings::cover_game(ui, world, editor, free_area);
    notices::show(ui, world, editor, free_area);
    editor.last_frame = Some(DrawnFrame { context: ui.ctx().clone(), free_area });
}
