//! All that is painted on the curve's plot, but for the handles.

use bevy_egui::egui::{Align2, Color32, Rect, Shape, Stroke, pos2, vec2};

use super::legend::Legend;
use crate::{
    controller::Verdict,
    curve::ResponseCurve,
    editor::{
        panels::view::{
            View,
            sweep::{Rival, Sample},
        },
        widgets::{
            plot::{CurvePlot, PlotExtent, curve_line},
            style::{self, Palette},
        },
    },
    score::CurveTerm,
    text::{t, tr},
    tune::Change,
};

const BAR_COLOUR: Color32 = Color32::from_rgba_premultiplied(44, 46, 50, 70);
/// A plot narrower than this is beside the decision map, where no header names its curve.
const NARROW_PLOT: f32 = 400.0;

/// The unit square, widened to show the curve, its keys and the value that it has to beat.
pub(super) fn fitted_extent(view: &View) -> PlotExtent {
    let mut extent = PlotExtent::UNIT;
    if let Some(term) = view.curve() {
        let curve = &term.source.curve;
        for key in curve.keys().unwrap_or_default() {
            extent.include(key.x, key.y);
        }
        for step in 0..=50 {
            let x = step as f32 / 50.0;
            extent.include(x, curve.value_at(x));
        }
    } else {
        extent.include(0.0, constant_value(view));
    }
    if let Some(rival) = Sample::new(0.0, view.explanation(), view.node()).rival {
        // It is rounded up to a quarter, so that the axis does not shake as the rival's value changes.
        extent.include(0.0, (rival.value * 4.0).ceil() / 4.0);
    }
    extent
}

fn constant_value(view: &View) -> f32 {
    view.term().value(&|_| 0.0)
}

/// Paints the selected curve or constant, with its rival and where it wins. `histogram` counts the curve's input.
pub(super) fn paint(
    plot: &CurvePlot,
    legend: &mut Legend,
    view: &View,
    histogram: &[u32],
    palette: &mut Palette,
) {
    let colour = palette.colour(view.node().path());
    let name = short_id(view.node().path());

    // With no sweep, the present decision stands for every input.
    let mut unswept = Sample::new(0.0, view.explanation(), view.node());
    if view.option.is_some() {
        // The node's value and rivals have nothing to do with the score of an option in its tree.
        unswept.value = None;
        unswept.rival = None;
    }
    if view.curve().is_some() {
        // The value along a curve is not level, and only a sweep can give it.
        unswept.value = None;
    }
    let flat = [unswept, Sample { x: 1.0, ..unswept }];
    let (samples, present) = match &view.sweep {
        Some(sweep) => (&sweep.samples[..], sweep.present),
        None => (&flat[..], unswept),
    };

    let has_winning_range = view.sweep.is_some() && samples.iter().any(|sample| sample.wins);
    if has_winning_range {
        shade_wins(plot, samples, colour);
    }
    paint_histogram(plot, histogram);
    if let Some(term) = view.curve() {
        paint_curve(plot, legend, view, term, samples, colour);
    } else {
        let stroke = Stroke::new(2.5, colour);
        plot.painter.hline(plot.area.x_range(), plot.to_screen(0.0, constant_value(view)).y, stroke);
        legend.solid_line(stroke, t("this constant"));
    }

    if let Some(rival) = present.rival {
        let path = view.brain().nodes()[rival.node].path();
        let stroke = Stroke::new(1.5, palette.colour(path));
        paint_samples(plot, samples, |sample| sample.rival.map(Rival::to_beat), stroke);
        let momentum = if rival.momentum == 0.0 {
            String::new()
        } else {
            tr!(" {amount} momentum", amount = format!("{:+.2}", rival.momentum))
        };
        legend.dashed_line(
            stroke,
            &tr!(
                "to beat: {rival} {value}{momentum}",
                rival = short_id(path),
                value = format!("{:.2}", rival.value),
                momentum
            ),
        );
    }
    if histogram.iter().any(|count| *count > 0) {
        legend.patch(BAR_COLOUR.gamma_multiply(0.8), t("recent inputs"));
    }
    if has_winning_range {
        legend.patch(shading(colour), &tr!("{name} wins", name));
    } else if view.option.is_none() && is_ruled_out(view) {
        paint_note(
            plot,
            tr!("{name} is ruled out now: {reason}", name, reason = view.explanation().reason(view.node())),
        );
    }
}

fn is_ruled_out(view: &View) -> bool {
    !matches!(
        view.explanation().verdict(view.node()),
        Verdict::Won | Verdict::Committed | Verdict::Ordered | Verdict::Lost | Verdict::BelowThreshold
    )
}

fn paint_curve(
    plot: &CurvePlot,
    legend: &mut Legend,
    view: &View,
    term: &CurveTerm,
    samples: &[Sample],
    colour: Color32,
) {
    let curve = &term.source.curve;
    let stroke = Stroke::new(2.5, colour);
    if plot.area.width() < NARROW_PLOT {
        legend.solid_line(stroke, &format!("{}: {}", short_id(view.node().path()), term.name()));
    } else {
        legend.solid_line(stroke, t("this curve"));
    }

    let is_on_curve =
        |sample: &Sample| sample.value.is_none_or(|value| (value - curve.value_at(sample.x)).abs() < 1e-3);
    if !samples.iter().all(is_on_curve) {
        let thinner = Stroke::new(2.0, colour);
        paint_samples(plot, samples, |sample| sample.value, thinner);
        legend.dashed_line(thinner, t("whole value"));
    }

    let span = [plot.visible.x.min, plot.visible.x.max];
    plot.painter.add(curve_line(curve, span, |x, y| plot.to_screen(x, y), 400, stroke));
    paint_markers(plot, view, curve, colour);
}

/// Paints a proposed curve over the present one, with a label where the two are furthest apart.
pub(super) fn paint_proposal(plot: &CurvePlot, change: &Change) {
    let on_screen = |x: f32| {
        let position = plot.to_screen(x, change.after().value_at(x));
        // The axes do not grow for a proposal, so it runs along their edge where it would leave them.
        if plot.is_zoomed { position } else { plot.area.expand(4.0).clamp(position) }
    };
    let xs = (0..=200u8).map(|step| f32::from(step) / 200.0);
    plot.dashed_line(xs.clone().map(on_screen), Stroke::new(2.5, style::TEXT), 7.0);

    let rise = |x: f32| change.after().value_at(x) - change.before().value_at(x);
    let widest = xs.max_by(|a, b| rise(*a).abs().total_cmp(&rise(*b).abs())).unwrap_or_default();
    let x = widest.clamp(0.05, 0.9);
    let away_from_curve = vec2(8.0, -12f32.copysign(rise(x)));
    let position = plot.area.shrink(12.0).clamp(on_screen(x) + away_from_curve);
    plot.label(position, Align2::LEFT_CENTER, t("proposed"), style::TEXT);
}

/// A bar's height is the square root of its count, so that a rare value still shows beside the usual one.
fn paint_histogram(plot: &CurvePlot, counts: &[u32]) {
    let highest = counts.iter().copied().max().unwrap_or(0) as f32;
    let edge = |bin: usize| plot.to_screen(bin as f32 / counts.len() as f32, 0.0).x;
    let bottom = plot.area.bottom();
    for (bin, count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
        let height = 0.6 * plot.area.height() * (*count as f32 / highest).sqrt();
        let bar = Rect::from_x_y_ranges(edge(bin) + 0.5..=edge(bin + 1) - 0.5, bottom - height..=bottom);
        plot.painter.rect_filled(bar, 0, BAR_COLOUR);
    }
}

fn shade_wins(plot: &CurvePlot, samples: &[Sample], colour: Color32) {
    let half_step = 0.5 / (samples.len() - 1) as f32;
    let edge = |x: f32| plot.to_screen(x.clamp(0.0, 1.0), 0.0).x;
    for run in samples.chunk_by(|a, b| a.wins == b.wins).filter(|run| run[0].wins) {
        let left = edge(run[0].x - half_step);
        let right = edge(run[run.len() - 1].x + half_step);
        plot.painter.rect_filled(
            Rect::from_x_y_ranges(left..=right, plot.area.y_range()),
            0,
            shading(colour),
        );
    }
}

fn shading(colour: Color32) -> Color32 {
    colour.gamma_multiply(0.2)
}

/// Paints a dashed line through the samples, with a gap wherever `height` has no value.
fn paint_samples(
    plot: &CurvePlot,
    samples: &[Sample],
    height: impl Fn(&Sample) -> Option<f32>,
    stroke: Stroke,
) {
    for run in samples.chunk_by(|a, b| height(a).is_some() == height(b).is_some()) {
        let points = run.iter().filter_map(|sample| Some(plot.to_screen(sample.x, height(sample)?)));
        plot.dashed_line(points, stroke, 6.0);
    }
}

/// Paints a diamond on the curve for each bot, with its name unless another name is too near.
fn paint_markers(plot: &CurvePlot, view: &View, curve: &ResponseCurve, colour: Color32) {
    let mut labelled_xs: Vec<f32> = Vec::new();
    for marker in &view.markers {
        let centre = plot.to_screen(marker.x, curve.value_at(marker.x));
        let is_selected = marker.bot == view.bot;
        let text_colour = if is_selected { style::TEXT } else { style::FAINT };
        if is_selected {
            plot.painter.vline(centre.x, plot.area.y_range(), Stroke::new(1.0, text_colour));
        }

        // The selected bot's diamond is larger than a key, so that it shows from under one.
        let radius = if is_selected { 12.5 } else { 6.0 };
        let directions = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)];
        let corners = directions.map(|direction| centre + direction * radius);
        plot.painter.add(Shape::convex_polygon(corners.into(), colour, Stroke::new(1.0, style::WELL)));

        if plot.hides(centre) || labelled_xs.iter().any(|x| (x - centre.x).abs() <= 60.0) {
            continue;
        }
        labelled_xs.push(centre.x);
        let is_near_top = centre.y < plot.area.top() + 24.0;
        let is_near_right = centre.x > plot.area.right() - 70.0;
        let y = if is_near_top { centre.y + 17.0 } else { centre.y - 15.0 };
        if is_near_right {
            plot.label(pos2(centre.x - 10.0, y), Align2::RIGHT_CENTER, &marker.name, text_colour);
        } else {
            plot.label(pos2(centre.x + 10.0, y), Align2::LEFT_CENTER, &marker.name, text_colour);
        }
    }
}

/// Paints a few lines of text in a box at the top right.
fn paint_note(plot: &CurvePlot, text: String) {
    let galley = plot.painter.layout(text, style::small(), style::TEXT, plot.area.width() * 0.6);
    let rect = Align2::RIGHT_TOP.anchor_size(plot.area.right_top() + vec2(-14.0, 14.0), galley.size());
    plot.painter.rect_filled(rect.expand(4.0), 4, style::RAISED);
    plot.painter.galley(rect.min, galley, style::TEXT);
}

/// A node's id, cut to fit in the legend.
fn short_id(path: &str) -> String {
    let id = style::last_segment(path);
    if id.chars().count() > 14 { id.chars().take(13).chain(['…']).collect() } else { id.to_owned() }
}
