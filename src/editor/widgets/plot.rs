//! Plots in the editor's style. egui_plot draws the axes and the grid, and does the zooming and panning.

use std::ops::RangeInclusive;

use bevy_egui::egui::{
    Align2, Color32, Id, Painter, PointerButton, Pos2, Rangef, Rect, Response, RichText, Shape, Stroke, Ui,
    UiBuilder, Vec2, Vec2b, emath, vec2,
};
use egui_plot::{AxisHints, GridInput, Plot, PlotPoint, PlotResponse, PlotTransform, PlotUi};

use super::style;
use crate::{
    curve::ResponseCurve,
    score::{Input, Range},
};

/// The room between the data and the edge of the plot's background, so that a key at 0 or 1 is inside it.
const PADDING: f32 = 6.0;
/// The least distance between grid lines, in points.
const GRID_SPACING: Vec2 = vec2(56.0, 25.0);
/// The narrowest and the widest that an axis can be zoomed to, as multiples of its fitted span.
const ZOOM_LIMITS: RangeInclusive<f64> = 0.01..=10.0;

/// An input's name with its unit, as in "distance (m)".
pub(crate) fn axis_title(input: &Input) -> String {
    match input.unit() {
        "" => input.name().to_owned(),
        unit => format!("{} ({unit})", input.name()),
    }
}

/// An axis with the editor's fonts and colours. It labels every grid line.
pub(crate) fn axis<'a>(axis: egui_plot::Axis, title: &str) -> AxisHints<'a> {
    AxisHints::new(axis)
        .label(RichText::new(title).font(style::small()).color(style::TEXT))
        .formatter(|mark, _| emath::format_with_decimals_in_range(mark.value, 0..=6))
        .label_spacing(0.0..=1.0)
        .tick_label_font(style::small())
        .tick_label_color(style::FAINT)
}

/// A plot with round numbers on its axes, which neither zooms nor pans.
pub(crate) fn fixed_plot<'a>(id: Id) -> Plot<'a> {
    Plot::new(id)
        .id(id)
        // With a least spacing of one point, a spacer's `base_step_size` is the value of one point.
        .grid_spacing(1.0..=2.0)
        .x_grid_spacer(egui_plot::uniform_grid_spacer(|input| [round_step(&input, GRID_SPACING.x); 3]))
        .y_grid_spacer(egui_plot::uniform_grid_spacer(|input| [round_step(&input, GRID_SPACING.y); 3]))
        .grid_color(style::RAISED)
        .show_x(false)
        .show_y(false)
        .allow_zoom(false)
        .allow_drag(false)
        .allow_scroll(false)
        .allow_axis_zoom_drag(false)
        .allow_boxed_zoom(false)
        .allow_double_click_reset(false)
}

/// The smallest step of 1, 2, 2.5 or 5 times a power of ten that is at least `points` long on screen.
///
/// egui_plot's own steps are powers of ten, which can leave a low plot with labels only at 0 and 1.
fn round_step(input: &GridInput, points: f32) -> f64 {
    let shortest = input.base_step_size * f64::from(points);
    let power = 10f64.powf(shortest.log10().floor());
    let mut steps = [1.0, 2.0, 2.5, 5.0].into_iter().map(|factor| factor * power);
    steps.find(|step| *step >= shortest).unwrap_or(10.0 * power)
}

/// Shows a plot that fills `rect`, axes included.
pub(crate) fn show_in<'a, R>(
    ui: &mut Ui,
    rect: Rect,
    plot: Plot<'a>,
    contents: impl FnOnce(&mut PlotUi<'a>) -> R + 'a,
) -> PlotResponse<R> {
    let mut ui = ui.new_child(UiBuilder::new().max_rect(rect));
    ui.visuals_mut().extreme_bg_color = style::WELL;
    ui.visuals_mut().widgets.noninteractive.bg_stroke = Stroke::NONE;
    plot.show(&mut ui, contents)
}

/// A part of a curve's plane: x is the input normalised to 0..1, and y is the score.
#[derive(Clone, Copy)]
pub(crate) struct PlotExtent {
    pub x: Rangef,
    pub y: Rangef,
}

impl PlotExtent {
    pub const UNIT: Self = Self { x: Rangef { min: 0.0, max: 1.0 }, y: Rangef { min: 0.0, max: 1.0 } };

    /// Grows to hold a point. A coordinate that is not finite is ignored.
    pub fn include(&mut self, x: f32, y: f32) {
        for (span, value) in [(&mut self.x, x), (&mut self.y, y)] {
            if value.is_finite() {
                *span = Rangef::new(span.min.min(value), span.max.max(value));
            }
        }
    }
}

/// What a [`CurvePlot`] shows along its axes.
pub(crate) struct CurveAxes {
    pub x_title: String,
    /// The range of the input along the bottom. A constant has none, and so its x axis has no numbers.
    pub input_range: Option<Range>,
    /// What is shown until the user zooms or pans.
    pub fitted: PlotExtent,
    /// Whether to undo the user's zooming and panning.
    pub resets_zoom: bool,
}

/// The axes and grid of a curve's plot, on which the caller paints in screen coordinates.
pub(crate) struct CurvePlot {
    /// The response of the background.
    pub response: Response,
    /// Whether the user has zoomed or panned.
    pub is_zoomed: bool,
    /// The part of the plane that is in `area`.
    pub visible: PlotExtent,
    /// Where the data is on screen.
    pub area: Rect,
    pub painter: Painter,
    /// Converts from the input's own units, so that grid lines fall on round inputs.
    transform: PlotTransform,
    input_range: Range,
}

impl CurvePlot {
    /// Draws the axes in `frame`, leaving room for a legend above them.
    pub fn show(ui: &mut Ui, frame: Rect, axes: &CurveAxes) -> Self {
        const AXIS_SIZE: Vec2 = vec2(36.0, 32.0);
        let rect = Rect::from_min_max(frame.min + vec2(0.0, 20.0), frame.max + vec2(-12.0, 2.0));
        let data_size = (rect.size() - AXIS_SIZE - Vec2::splat(2.0 * PADDING)).max(Vec2::splat(1.0));
        let input_range = axes.input_range.unwrap_or(Range::UNIT);
        let fitted_x = to_input(input_range, axes.fitted.x.min)..=to_input(input_range, axes.fitted.x.max);
        let fitted_y = f64::from(axes.fitted.y.min)..=f64::from(axes.fitted.y.max);

        let active_axes = Vec2b::new(axes.input_range.is_some(), true);
        let mut x_axis = axis(egui_plot::Axis::X, &axes.x_title).min_thickness(AXIS_SIZE.y);
        if !active_axes.x {
            x_axis = x_axis.formatter(|_, _| String::new());
        }
        let id = ui.id().with("curve plot");
        let plot = fixed_plot(id)
            .custom_x_axes(vec![x_axis])
            .custom_y_axes(vec![axis(egui_plot::Axis::Y, "").min_thickness(AXIS_SIZE.x)])
            // A reversed range counts down along the axis, so the curve looks as its file describes it.
            .invert_x(input_range.start > input_range.end)
            .include_x(*fitted_x.start())
            .include_x(*fitted_x.end())
            .include_y(*fitted_y.start())
            .include_y(*fitted_y.end())
            .set_margin_fraction(Vec2::splat(PADDING) / data_size)
            .show_grid(active_axes)
            .allow_drag(active_axes)
            // The primary button is for keys, and a drag that just misses one should not move the plot.
            .pan_pointer_button(PointerButton::Secondary);
        let shown = show_in(ui, rect, plot, |plot_ui| {
            if axes.resets_zoom {
                plot_ui.set_auto_bounds(true);
            } else if plot_ui.response().contains_pointer() {
                zoom(plot_ui, active_axes, [&fitted_x, &fitted_y]);
            }
        });

        let background = *shown.transform.frame();
        let memory = egui_plot::PlotMemory::load(ui.ctx(), id);
        let is_zoomed = memory.is_some_and(|memory| !memory.auto_bounds.all());
        let mut plot = Self {
            response: shown.response,
            is_zoomed,
            visible: axes.fitted,
            area: background.shrink2((background.size() / 2.0).min(Vec2::splat(PADDING))),
            // Until the user zooms, all is in sight, and a marker at the edge may overhang it.
            painter: ui.painter_at(if is_zoomed { background } else { frame }),
            transform: shown.transform,
            input_range,
        };
        if is_zoomed {
            let low = plot.to_curve(plot.area.left_bottom());
            let high = plot.to_curve(plot.area.right_top());
            plot.visible = PlotExtent { x: Rangef::new(low.x, high.x), y: Rangef::new(low.y, high.y) };
        }
        plot
    }

    pub fn to_screen(&self, x: f32, y: f32) -> Pos2 {
        self.transform.position_from_point(&PlotPoint::new(to_input(self.input_range, x), y))
    }

    fn to_curve(&self, position: Pos2) -> Vec2 {
        let point = self.transform.value_from_position(position);
        let start = f64::from(self.input_range.start);
        let end = f64::from(self.input_range.end);
        vec2(((point.x - start) / (end - start)) as f32, point.y as f32)
    }

    /// The point under the pointer, kept in sight and rounded to what reads well in a file.
    pub fn snapped(&self, pointer: Pos2) -> Vec2 {
        let point = self.to_curve(pointer);
        vec2(snap(point.x, self.visible.x, 200.0), snap(point.y, self.visible.y, 100.0))
    }

    /// Whether zooming or panning has moved a place on screen out of the plot.
    pub fn hides(&self, position: Pos2) -> bool {
        self.is_zoomed && !self.transform.frame().contains(position)
    }

    pub fn label(&self, position: Pos2, anchor: Align2, text: &str, colour: Color32) {
        self.painter.text(position, anchor, text, style::small(), colour);
    }

    /// Paints a dashed line through points on screen, which may be far outside the plot.
    pub fn dashed_line(&self, points: impl IntoIterator<Item = Pos2>, stroke: Stroke, dash_length: f32) {
        // Points are kept near the plot, or a huge value would make millions of dashes.
        let nearby = self.area.expand(1000.0);
        let mut points: Vec<Pos2> = points.into_iter().map(|point| nearby.clamp(point)).collect();
        // Pieces much shorter than a dash are drawn unevenly.
        points.dedup_by(|next, kept| next.distance(*kept) < 3.0);
        let painter = self.painter.with_clip_rect(*self.transform.frame());
        painter.extend(Shape::dashed_line(&points, stroke, dash_length, 4.0));
    }
}

/// Converts a normalised x to the input's own units.
fn to_input(range: Range, x: f32) -> f64 {
    emath::lerp(f64::from(range.start)..=f64::from(range.end), f64::from(x))
}

/// Clamps a value to `visible`, and rounds it to one of `steps` per unit, or to finer steps when zoomed in.
fn snap(value: f32, visible: Rangef, steps: f32) -> f32 {
    let steps = match visible.span() {
        0.4.. => steps,
        0.04.. => steps * 10.0,
        _ => 10_000.0,
    };
    // Adding zero turns -0 into 0.
    (visible.clamp(value) * steps).round() / steps + 0.0
}

/// Zooms around the pointer, as egui_plot itself would, but only as far as [`ZOOM_LIMITS`].
fn zoom(plot_ui: &mut PlotUi, active_axes: Vec2b, fitted: [&RangeInclusive<f64>; 2]) {
    let wanted = plot_ui.ctx().input(|input| input.zoom_delta_2d());
    let bounds = plot_ui.plot_bounds();
    let shown_spans = [bounds.width(), bounds.height()];
    let mut factors = Vec2::splat(1.0);
    for axis in [0, 1] {
        if active_axes[axis] && wanted[axis] != 1.0 {
            let ratio = shown_spans[axis] / (fitted[axis].end() - fitted[axis].start()).abs();
            let new_ratio = (ratio / f64::from(wanted[axis])).clamp(*ZOOM_LIMITS.start(), *ZOOM_LIMITS.end());
            factors[axis] = (ratio / new_ratio) as f32;
        }
    }
    if factors != Vec2::splat(1.0) {
        plot_ui.zoom_bounds_around_hovered(factors);
    }
}

/// A curve as a line, through `samples` even steps from `low` to `high` and both sides of each key.
pub(crate) fn curve_line(
    curve: &ResponseCurve,
    [low, high]: [f32; 2],
    to_screen: impl Fn(f32, f32) -> Pos2,
    samples: u16,
    stroke: Stroke,
) -> Shape {
    let mut xs: Vec<f32> =
        (0..=samples).map(|step| low + (high - low) * f32::from(step) / f32::from(samples)).collect();
    xs.extend(curve.keys().unwrap_or_default().iter().flat_map(|key| [key.x.next_down(), key.x]));
    xs.sort_by(f32::total_cmp);

    let mut points: Vec<Pos2> = xs.into_iter().map(|x| to_screen(x, curve.value_at(x))).collect();
    points.dedup_by(|a, b| a.distance(*b) < 0.25);
    Shape::line(points, stroke)
}
