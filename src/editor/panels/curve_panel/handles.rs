//! What can be dragged on the plot: keys, their slopes, a formula's landmarks and a constant.

use bevy_egui::egui::{
    self, CursorIcon, Pos2, Rect, Response, Sense, Stroke, Ui, Vec2, WidgetInfo, WidgetType,
};

use crate::{
    curve::{Formula, Key, MAX_KEYS, ResponseCurve, Segment, Shape, slopes},
    editor::widgets::{plot::Plot, style},
};

const GRAB_SIZE: f32 = 20.0;
const SLOPE_ARM: f32 = 52.0;

pub(crate) fn insert_key(keys: &mut Vec<Key>, x: f32, y: f32) -> Option<usize> {
    let index = keys.partition_point(|key| key.x <= x);
    let next = index.checked_sub(1).map_or(Segment::Linear, |before| keys[before].next);
    (keys.len() < MAX_KEYS).then(|| {
        keys.insert(index, Key::new(x, y).with_next(next));
        index
    })
}

/// A curve keeps its last key.
pub(crate) fn remove_key(keys: &mut Vec<Key>, index: usize, selected: &mut Option<usize>) {
    if keys.len() > 1 && index < keys.len() {
        keys.remove(index);
        *selected = None;
    }
}

/// A key stops at its neighbours, so that it is the same key for the whole of a drag.
pub(crate) fn move_key(keys: &mut [Key], index: usize, x: f32, y: f32) {
    let lowest = index.checked_sub(1).map_or(f32::MIN, |before| keys[before].x);
    let highest = keys.get(index + 1).map_or(f32::MAX, |after| after.x);
    keys[index].x = x.clamp(lowest, highest);
    keys[index].y = y;
}

fn handle(ui: &Ui, at: Pos2, name: &str, radius: f32) -> Response {
    let response = ui.interact(
        Rect::from_center_size(at, Vec2::splat(GRAB_SIZE)),
        ui.id().with(name),
        Sense::click_and_drag(),
    );
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, name));
    let radius = if response.hovered() || response.dragged() { radius + 1.5 } else { radius };
    ui.painter().circle(at, radius, style::HANDLE, Stroke::new(1.5, style::WELL));
    response.on_hover_cursor(CursorIcon::Grab)
}

/// Also in the frame of the release, which on a slow machine brings the last of the movement.
fn dragged_to(response: &Response) -> Option<Pos2> {
    response.interact_pointer_pos().filter(|_| {
        response.dragged_by(egui::PointerButton::Primary)
            || response.drag_stopped_by(egui::PointerButton::Primary)
    })
}

/// Gives the constant if the user has dragged it.
pub(crate) fn constant(ui: &Ui, plot: &Plot, value: f32) -> Option<f32> {
    dragged_to(&handle(ui, plot.to_screen(0.5, value), "constant", 6.0))
        .map(|pointer| plot.snapped(pointer).1)
}

/// Gives the shape if the user has changed it.
pub(crate) fn show(
    ui: &Ui,
    plot: &Plot,
    ground: &Response,
    curve: &ResponseCurve,
    selected: &mut Option<usize>,
) -> Option<Shape> {
    let mut shape = curve.shape().clone();
    match &mut shape {
        Shape::Keys(keys) => key_handles(ui, plot, ground, keys, selected),
        Shape::Formula { formula, from, to } => {
            let drag = |name: &str, x: f32, y: f32| {
                dragged_to(&handle(ui, plot.to_screen(x, y), name, 6.0)).map(|pointer| plot.snapped(pointer))
            };
            match formula {
                Formula::Logistic { midpoint: x, .. } | Formula::Step { at: x } => {
                    *x = drag("turning point", *x, (*from + *to) / 2.0).map_or(*x, |(x, _)| x);
                }
                Formula::Bell { centre, .. } => {
                    (*centre, *to) = drag("peak", *centre, *to).unwrap_or((*centre, *to))
                }
                Formula::Linear | Formula::Power { .. } => {
                    *from = drag("start", 0.0, *from).map_or(*from, |(_, y)| y);
                    *to = drag("end", 1.0, *to).map_or(*to, |(_, y)| y);
                }
            }
        }
    }
    (shape != *curve.shape()).then_some(shape)
}

fn key_handles(ui: &Ui, plot: &Plot, ground: &Response, keys: &mut Vec<Key>, selected: &mut Option<usize>) {
    if let Some(index) = selected.filter(|index| *index < keys.len()) {
        ui.painter().circle_stroke(
            plot.to_screen(keys[index].x, keys[index].y),
            10.0,
            Stroke::new(1.5, style::TEXT),
        );
        slope_handles(ui, plot, keys, index);
    }
    let wants_delete = !ui.ctx().egui_wants_keyboard_input()
        && ground.contains_pointer()
        && ui.input(|input| input.key_pressed(egui::Key::Delete));
    let mut doomed = selected.filter(|_| wants_delete);
    for index in 0..keys.len() {
        let response =
            handle(ui, plot.to_screen(keys[index].x, keys[index].y), &format!("key {}", index + 1), 6.0);
        if response.is_pointer_button_down_on() || response.clicked() {
            *selected = Some(index);
        }
        if let Some((x, y)) = dragged_to(&response).map(|pointer| plot.snapped(pointer)) {
            move_key(keys, index, x, y);
        }
        doomed = doomed.or(response.secondary_clicked().then_some(index));
    }
    if let Some(index) = doomed {
        remove_key(keys, index, selected);
    } else if let Some((x, y)) =
        ground.interact_pointer_pos().filter(|_| ground.double_clicked()).map(|pointer| plot.snapped(pointer))
    {
        *selected = insert_key(keys, x, y);
    } else if ground.clicked() {
        *selected = None;
    }
}

fn slope_handles(ui: &Ui, plot: &Plot, keys: &mut [Key], index: usize) {
    let (slope_in, slope_out) = slopes(keys)[index];
    let arrives_curved = index > 0 && keys[index - 1].next == Segment::Cubic;
    let leaves_curved = index + 1 < keys.len() && keys[index].next == Segment::Cubic;
    // A smooth key stays smooth, unless Shift is held.
    let together =
        arrives_curved && leaves_curved && slope_in == slope_out && !ui.input(|input| input.modifiers.shift);
    let key = &mut keys[index];
    let centre = plot.to_screen(key.x, key.y);
    let unit = plot.to_screen(key.x + 1.0, key.y + 1.0) - centre;
    for (name, side, slope, is_shown) in
        [("slope in", -1.0, slope_in, arrives_curved), ("slope out", 1.0, slope_out, leaves_curved)]
    {
        if !is_shown {
            continue;
        }
        let end = centre + egui::vec2(unit.x, unit.y * slope).normalized() * SLOPE_ARM * side;
        ui.painter().line_segment([centre, end], Stroke::new(1.0, style::TEXT));
        let response = handle(ui, end, &format!("{name} handle"), 4.0)
            .on_hover_text("Drag to tilt. Hold Shift to tilt only this side.");
        let Some(arm) = dragged_to(&response).map(|pointer| (pointer - centre) * side) else { continue };
        let tilted = Some(((arm.y / unit.y) / (arm.x.max(2.0) / unit.x) * 100.0).round() / 100.0);
        if side < 0.0 || together {
            key.slope_in = tilted;
        }
        if side > 0.0 || together {
            key.slope_out = tilted;
        }
    }
}
