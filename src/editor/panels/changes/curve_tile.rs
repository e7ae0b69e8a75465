//! One curve as it is saved and as it is edited, drawn over each other.

use bevy_egui::egui::{Align2, Color32, Pos2, RichText, Sense, Shape, Stroke, Ui, WidgetType, vec2};

use crate::{
    controller::diff::{CurveChange, PlacedCurve},
    editor::widgets::{self, style},
    text::t,
};

const HEIGHT: f32 = 84.0;
const AXIS_HEIGHT: f32 = 15.0;
const STEPS: u16 = 120;

/// Returns whether it was clicked.
pub(super) fn show(ui: &mut Ui, change: &CurveChange, colour: Color32) -> bool {
    ui.add_space(4.0);
    ui.label(RichText::new(change.title()).color(colour));
    let (tile, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click());
    widgets::name(&response, WidgetType::Button, &format!("change to {}", change.title()));

    let (well, axis) = tile.split_top_bottom_at_y(tile.bottom() - AXIS_HEIGHT);
    let span = change.span();
    let heights = change.heights();
    let line = |curve: &PlacedCurve| -> Vec<Pos2> {
        let place = |input: f32| vec2(span.normalise(input), 1.0 - heights.normalise(curve.score_at(input)));
        change.inputs(STEPS).map(|input| well.shrink(5.0).lerp_inside(place(input))).collect()
    };
    let painter = ui.painter();
    painter.rect_filled(well, 3, style::WELL);
    painter.add(Shape::line(line(&change.after), Stroke::new(2.0, colour)));
    painter.extend(Shape::dashed_line(&line(&change.before), Stroke::new(1.5, style::FAINT), 5.0, 4.0));
    for (place, anchor, text) in [
        (axis.left_center(), Align2::LEFT_CENTER, change.quantity(span.start)),
        (axis.center(), Align2::CENTER_CENTER, t("the dashed line is as saved").to_owned()),
        (axis.right_center(), Align2::RIGHT_CENTER, change.quantity(span.end)),
    ] {
        painter.text(place, anchor, text, style::small(), style::FAINT);
    }
    widgets::note(ui, &change.to_string());
    response.on_hover_text(t("Click to edit it.")).clicked()
}
