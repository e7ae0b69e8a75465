//! What can be dragged on the plot: keys, their slopes, a formula's parameters and a constant.

use bevy_egui::egui::{
    self, CursorIcon, Pos2, Rect, Response, Sense, Stroke, Ui, Vec2, WidgetInfo, WidgetType,
};

use super::{formula_handles::FormulaHandles, key_tools::KeyTools};
use crate::{
    curve::{Key, MAX_KEYS, ResponseCurve, Segment, Shape, slopes},
    editor::widgets::{plot::CurvePlot, style},
    text::t,
};

const GRAB_SIZE: f32 = 20.0;
const SLOPE_ARM_LENGTH: f32 = 52.0;

/// Inserts a key, which continues as the one before it does. Returns its index, unless the curve is full.
pub(crate) fn insert_key(keys: &mut Vec<Key>, x: f32, y: f32) -> Option<usize> {
    if keys.len() >= MAX_KEYS {
        return None;
    }
    let index = keys.partition_point(|key| key.x <= x);
    let next = index.checked_sub(1).map_or(Segment::Linear, |before| keys[before].next);
    keys.insert(index, Key::new(x, y).with_next(next));
    Some(index)
}

/// Moves a key, but not past its neighbours, so that it is the same key for the whole of a drag.
pub(crate) fn move_key(keys: &mut [Key], index: usize, x: f32, y: f32) {
    let lowest = index.checked_sub(1).map_or(f32::MIN, |before| keys[before].x);
    let highest = keys.get(index + 1).map_or(f32::MAX, |after| after.x);
    keys[index].x = x.clamp(lowest, highest);
    keys[index].y = y;
}

fn handle(ui: &Ui, centre: Pos2, name: &str, radius: f32) -> Response {
    let rect = Rect::from_center_size(centre, Vec2::splat(GRAB_SIZE));
    let response = ui.interact(rect, ui.id().with(name), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, name));
    let radius = if response.hovered() || response.dragged() { radius + 1.5 } else { radius };
    ui.painter().circle(centre, radius, style::HANDLE, Stroke::new(1.5, style::WELL));
    response.on_hover_cursor(CursorIcon::Grab)
}

/// Adds a handle at a point of the curve's plane, unless that is out of sight.
fn point_handle(ui: &Ui, plot: &CurvePlot, name: &str, x: f32, y: f32) -> Option<Response> {
    let centre = plot.to_screen(x, y);
    (!plot.hides(centre)).then(|| handle(ui, centre, name, 6.0))
}

/// Adds a handle, and returns the point of the curve's plane that it is being dragged to.
pub(super) fn drag_point(ui: &Ui, plot: &CurvePlot, name: &str, x: f32, y: f32) -> Option<Vec2> {
    let response = point_handle(ui, plot, name, x, y)?;
    Some(plot.snapped(dragged_to(&response)?))
}

/// Where the pointer is during a drag.
///
/// That includes the frame of the release, which on a slow machine brings the last of the movement.
fn dragged_to(response: &Response) -> Option<Pos2> {
    let button = egui::PointerButton::Primary;
    let is_dragged = response.dragged_by(button) || response.drag_stopped_by(button);
    response.interact_pointer_pos().filter(|_| is_dragged)
}

/// Adds a constant's handle, and returns the value that it is being dragged to.
pub(super) fn constant(ui: &Ui, plot: &CurvePlot, value: f32) -> Option<f32> {
    Some(drag_point(ui, plot, "constant", 0.5, value)?.y)
}

/// Adds a curve's handles, and returns its shape if the user has changed it.
pub(super) fn show(
    ui: &Ui,
    plot: &CurvePlot,
    curve: &ResponseCurve,
    selected: &mut Option<usize>,
    tools: &mut KeyTools,
) -> Option<Shape> {
    let mut shape = curve.shape().clone();
    match &mut shape {
        Shape::Keys(keys) => key_handles(ui, plot, keys, selected, tools),
        Shape::Formula { formula, from, to } => FormulaHandles { ui, plot, from, to }.show(formula),
    }
    (shape != *curve.shape()).then_some(shape)
}

fn key_handles(
    ui: &Ui,
    plot: &CurvePlot,
    keys: &mut Vec<Key>,
    selected: &mut Option<usize>,
    tools: &mut KeyTools,
) {
    tools.follow(*selected, keys.len());
    for centre in tools.group().map(|index| plot.to_screen(keys[index].x, keys[index].y)) {
        if !plot.hides(centre) {
            ui.painter().circle_stroke(centre, 10.0, Stroke::new(1.5, style::TEXT));
        }
    }
    if let Some(index) =
        tools.only_key().filter(|index| !plot.hides(plot.to_screen(keys[*index].x, keys[*index].y)))
    {
        slope_handles(ui, plot, keys, index);
    }

    let adds_to_group = ui.input(|input| input.modifiers.shift);
    let is_new_press = ui.input(|input| input.pointer.any_pressed());
    let mut is_removing = false;
    for index in 0..keys.len() {
        let name = format!("key {}", index + 1);
        let Some(response) = point_handle(ui, plot, &name, keys[index].x, keys[index].y) else { continue };
        if adds_to_group && response.clicked() {
            tools.toggle(index, selected);
        } else if response.clicked() {
            tools.select([index], selected);
        } else if !adds_to_group
            && (response.is_pointer_button_down_on() && is_new_press || response.secondary_clicked())
        {
            tools.grab(index, selected);
        }
        if let Some(pointer) = dragged_to(&response) {
            tools.grab(index, selected);
            tools.drag(keys, index, plot.snapped(pointer));
        }
        is_removing |= response.secondary_clicked();
    }

    let background = &plot.response;
    if is_removing {
        tools.remove(keys, selected);
    } else if background.double_clicked()
        && let Some(pointer) = background.interact_pointer_pos()
    {
        let point = tools.snapped(plot.snapped(pointer));
        tools.select(insert_key(keys, point.x, point.y), selected);
    } else if background.clicked() {
        tools.select([], selected);
    } else if let Some(area) = selection_box(ui, plot, tools) {
        let is_inside = |index: &usize| area.contains(plot.to_screen(keys[*index].x, keys[*index].y));
        tools.select((0..keys.len()).filter(is_inside), selected);
    } else if ui.rect_contains_pointer(background.rect) && !ui.ctx().egui_wants_keyboard_input() {
        tools.use_keyboard(ui, keys, selected);
    }
}

/// Paints the box that is being dragged over the background, and returns it.
fn selection_box(ui: &Ui, plot: &CurvePlot, tools: &mut KeyTools) -> Option<Rect> {
    if let Some(press) = ui.input(|input| input.pointer.press_origin()) {
        tools.last_press = press;
    }
    let area = Rect::from_two_pos(tools.last_press, dragged_to(&plot.response)?);
    let outline = Stroke::new(1.0, style::FAINT);
    plot.painter.rect(area, 0, style::FAINT.gamma_multiply(0.12), outline, egui::StrokeKind::Inside);
    Some(area)
}

/// Adds a handle on each side of a key that has a cubic segment.
fn slope_handles(ui: &Ui, plot: &CurvePlot, keys: &mut [Key], index: usize) {
    let (slope_in, slope_out) = slopes(keys)[index];
    let arrives_curved = index > 0 && keys[index - 1].next == Segment::Cubic;
    let leaves_curved = index + 1 < keys.len() && keys[index].next == Segment::Cubic;
    // A smooth key stays smooth, unless Shift is held.
    let tilts_both =
        arrives_curved && leaves_curved && slope_in == slope_out && !ui.input(|input| input.modifiers.shift);

    let key = &mut keys[index];
    if arrives_curved && let Some(slope) = drag_slope(ui, plot, key, "slope in handle", -1.0, slope_in) {
        key.slope_in = Some(slope);
        if tilts_both {
            key.slope_out = Some(slope);
        }
    }
    if leaves_curved && let Some(slope) = drag_slope(ui, plot, key, "slope out handle", 1.0, slope_out) {
        key.slope_out = Some(slope);
        if tilts_both {
            key.slope_in = Some(slope);
        }
    }
}

/// Adds one slope's handle, and returns the slope that it is being dragged to. `side` is -1 for left and 1 for right.
fn drag_slope(ui: &Ui, plot: &CurvePlot, key: &Key, name: &str, side: f32, slope: f32) -> Option<f32> {
    let centre = plot.to_screen(key.x, key.y);
    let scale = plot.to_screen(key.x + 1.0, key.y + 1.0) - centre;
    let end = centre + egui::vec2(scale.x, scale.y * slope).normalized() * SLOPE_ARM_LENGTH * side;
    ui.painter().line_segment([centre, end], Stroke::new(1.0, style::TEXT));
    let response =
        handle(ui, end, name, 4.0).on_hover_text(t("Drag to tilt. Hold Shift to tilt only this side."));

    let arm = (dragged_to(&response)? - centre) * side;
    let rise = arm.y / scale.y;
    // The arm cannot become vertical, or cross to the other side.
    let run = arm.x.max(2.0) / scale.x;
    Some((rise / run * 100.0).round() / 100.0)
}
