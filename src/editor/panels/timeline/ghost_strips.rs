//! The next ten seconds of one bot, at the right of the timeline: a strip as saved, and a strip with the edits.

use bevy_egui::egui::{Align2, Label, Rect, RichText, Sense, Stroke, Ui, WidgetType, vec2};

use super::{STRIP_HEIGHT, paint_stretch};
use crate::{
    editor::{
        Editor,
        panels::ghosts::{EDITED_LABEL, SAVED_LABEL},
        widgets::{
            self,
            style::{self, Palette},
        },
    },
    rewind::GhostPath,
    text::{t, tr},
};

const NAME_WIDTH: f32 = 62.0;
const INVITATION: &str = "Pause, and change a curve: the next 10 s show here and in the game.";

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    let shown = &editor.panels.ghosts;
    let own = shown.of(editor.selected());
    let differing = own.filter(|own| own.first_difference().is_some());
    let Some(ghost) = differing.or(shown.all().and_then(|all| all.first_to_differ())).or(own) else {
        let text = match &shown.failure {
            Some(cause) => {
                RichText::new(tr!("The ghosts could not be played: {cause}", cause)).color(style::ERROR)
            }
            None if shown.is_playing => RichText::new(t("Playing the next 10 s…")).color(style::ATTENTION),
            None => RichText::new(t(INVITATION)).weak(),
        };
        ui.add(Label::new(text.small()).wrap());
        return;
    };

    for (label, path) in [(t(SAVED_LABEL), ghost.saved()), (t(EDITED_LABEL), ghost.edited())] {
        let (row, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), STRIP_HEIGHT), Sense::hover());
        widgets::name(&response, WidgetType::Other, &format!("next 10 s of {} {label}", ghost.name()));
        let (name, area) = row.split_left_right_at_x(row.left() + NAME_WIDTH);
        ui.painter().text(name.left_center(), Align2::LEFT_CENTER, label, style::small(), style::FAINT);
        paint_strip(ui, area, path, &mut editor.palette);
        if let Some(step) = ghost.first_difference() {
            let x = x_of(area, path, step);
            ui.painter().vline(x, area.y_range().expand(2.0), Stroke::new(2.5, style::ATTENTION));
        }

        if let Some(pointer) = response.hover_pos().filter(|pointer| area.contains(*pointer)) {
            let step = 1 + ((pointer.x - area.left()) / area.width() * (path.steps() - 2) as f32) as usize;
            let activity = path.activity(step).unwrap_or(t("idle"));
            let seconds = path.time_of(step).as_secs_f32();
            response.on_hover_text_at_pointer(tr!(
                "{name} in {seconds} s, {label}: {activity}",
                name = ghost.name(),
                seconds = format!("{seconds:.1}"),
                label,
                activity
            ));
        }
    }
}

/// Where a step starts. Step 0 is the present, and has no part of the strip.
fn x_of(area: Rect, path: &GhostPath, step: usize) -> f32 {
    area.left() + area.width() * (step - 1) as f32 / (path.steps() - 1) as f32
}

fn paint_strip(ui: &Ui, area: Rect, path: &GhostPath, palette: &mut Palette) {
    let painter = ui.painter_at(area);
    painter.rect_filled(area, 2, style::WELL);
    let steps: Vec<usize> = (1..path.steps()).collect();
    for run in steps.chunk_by(|a, b| path.activity(*a) == path.activity(*b)) {
        if let Some(activity) = path.activity(run[0]) {
            let across = x_of(area, path, run[0])..=x_of(area, path, run[run.len() - 1] + 1);
            paint_stretch(&painter, Rect::from_x_y_ranges(across, area.y_range()), activity, palette);
        }
    }
}
