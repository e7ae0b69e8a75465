//! Exact numbers and buttons for the selected key or formula.

use bevy_egui::egui::{Button, Grid, Ui};

use super::{
    handles::{insert_key, move_key},
    key_tools::KeyTools,
};
use crate::{
    curve::{Key, ResponseCurve, Segment, Shape, slopes},
    editor::widgets::number,
    file::{Domain, Family},
    score::Range,
    text::{t, tr},
};

fn row(ui: &mut Ui, name: &str, value: f32, speed: f32) -> Option<f32> {
    ui.label(name);
    let edited = number(ui, &format!("{name} field"), value, speed);
    ui.end_row();
    edited
}

/// A place along the curve, shown in the input's own units.
fn place_row(ui: &mut Ui, name: &str, share: f32, range: Range) -> Option<f32> {
    let input = row(ui, name, range.at(share), range.width() / 200.0)?;
    Some((input - range.start) / (range.end - range.start))
}

/// Gives the shape if the user has changed it.
pub(super) fn show(
    ui: &mut Ui,
    curve: &ResponseCurve,
    range: Range,
    selected: &mut Option<usize>,
    tools: &mut KeyTools,
) -> Option<Shape> {
    let mut shape = curve.shape().clone();
    match &mut shape {
        Shape::Keys(keys) => key_fields(ui, curve, keys, range, selected, tools),
        Shape::Formula { .. } => {
            let description = shape.kind().description();
            ui.label(tr!("{name} formula", name = description.name)).on_hover_text(t(description.help));
            Grid::new("formula").show(ui, |ui| {
                for (field, value) in shape.numbers_mut() {
                    let edited = if field.domain == Domain::Position {
                        place_row(ui, field.name, *value, range)
                    } else {
                        row(ui, field.name, *value, field.drag_speed)
                    };
                    if let Some(edited) = edited {
                        *value = field.clamp(edited);
                    }
                }
            });
            if ui
                .button(t("Turn into keys"))
                .on_hover_text(t("The same shape, as points that you can drag."))
                .clicked()
            {
                shape = curve.to_keys().shape().clone();
            }
        }
    }
    (shape != *curve.shape()).then_some(shape)
}

fn key_fields(
    ui: &mut Ui,
    curve: &ResponseCurve,
    keys: &mut Vec<Key>,
    range: Range,
    selected: &mut Option<usize>,
    tools: &mut KeyTools,
) {
    tools.follow(*selected, keys.len());
    ui.horizontal(|ui| {
        if ui.button(t("Add key")).on_hover_text(t("Or double-click the plot.")).clicked() {
            let places: Vec<f32> =
                [0.0].into_iter().chain(keys.iter().map(|key| key.x)).chain([1.0]).collect();
            let widest = places.windows(2).max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
            let x = widest.map_or(0.5, |gap| ((gap[0] + gap[1]) * 500.0).round() / 1000.0);
            tools.select(insert_key(keys, x, (curve.value_at(x) * 1000.0).round() / 1000.0), selected);
        }
        let delete = ui.add_enabled(tools.can_remove(keys), Button::new(t("Delete key")));
        if delete.on_hover_text(t("Or right-click it.")).clicked() {
            tools.remove(keys, selected);
        }
    });
    ui.horizontal(|ui| tools.show_buttons(ui, keys, selected));
    let Some(index) = tools.only_key() else {
        match tools.group().count() {
            0 => {
                ui.weak(t("Drag a white key, and the bots follow at once."));
                ui.weak(t("Click a key to type its numbers. Drag a box round several to move them together."))
            }
            count => ui.weak(tr!(
                "{count} keys are selected. Drag one to move them all. Shift+click adds one.",
                count
            )),
        };
        return;
    };
    let (slope_in, slope_out) = slopes(keys)[index];
    let arrives_curved = index > 0 && keys[index - 1].next == Segment::Cubic;
    let is_last = index + 1 == keys.len();
    Grid::new("key").show(ui, |ui| {
        let Key { x, y, .. } = keys[index];
        let moved = (place_row(ui, t("input"), x, range), row(ui, t("score"), y, 0.005));
        move_key(keys, index, moved.0.unwrap_or(x), moved.1.unwrap_or(y));
        let key = &mut keys[index];
        if arrives_curved {
            key.slope_in = row(ui, t("slope in"), slope_in, 0.02).or(key.slope_in);
        }
        if key.next == Segment::Cubic && !is_last {
            key.slope_out = row(ui, t("slope out"), slope_out, 0.02).or(key.slope_out);
        }
    });
    let key = &mut keys[index];
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for segment in Segment::all().filter(|_| !is_last) {
            let description = segment.description();
            ui.selectable_value(&mut key.next, segment, t(description.label))
                .on_hover_text(tr!("Go on to the next key {how}.", how = t(description.help)));
        }
    });
    if key.slope_in.or(key.slope_out).is_some() && ui.button(t("Automatic slopes")).clicked() {
        key.slope_in = None;
        key.slope_out = None;
    }
}
