//! The plot's axes, and all that is painted on them but for the handles.

use bevy_egui::egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, emath, pos2, vec2};

use super::style::{self, Palette};
use crate::{
    controller::Verdict,
    curve::ResponseCurve,
    editor::panels::view::{
        View,
        sweep::{Rival, Sample},
    },
    score::{CurveTerm, Score},
    tune::Change,
};

const BARS: Color32 = Color32::from_rgba_premultiplied(44, 46, 50, 70);

/// What the axes span: x in shares of the input's range, y in score.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    x: [f32; 2],
    y: [f32; 2],
}

impl Bounds {
    /// 0..1 both ways, widened to show the curve, its keys and what it has to beat.
    pub fn around(view: &View) -> Self {
        let mut points = vec![(0.0, 0.0), (1.0, 1.0)];
        match view.leaf() {
            Score::Curve(term) => {
                let curve = &term.source.curve;
                points.extend(curve.keys().unwrap_or_default().iter().map(|key| (key.x, key.y)));
                points.extend((0..=50).map(|step| step as f32 / 50.0).map(|x| (x, curve.value_at(x))));
            }
            constant => points.push((0.0, constant.value(&|_| 0.0))),
        }
        // Whole quarters, so that the axis does not tremble with the rival.
        let rival = Sample::new(0.0, view.explanation(), view.node()).rival;
        points.extend(rival.map(|rival| (0.0, (rival.value * 4.0).ceil() / 4.0)));
        let span = |values: &mut dyn Iterator<Item = f32>| {
            values
                .filter(|value| value.is_finite())
                .fold([0.0, 1.0], |[low, high], value| [value.min(low), value.max(high)])
        };
        Self {
            x: span(&mut points.iter().map(|point| point.0)),
            y: span(&mut points.iter().map(|point| point.1)),
        }
    }
}

pub(crate) struct Plot {
    area: Rect,
    bounds: Bounds,
    painter: Painter,
}

/// A step of 1, 2 or 5 times a power of ten that cuts `length` into at most `most` parts.
fn tick_step(length: f32, most: f32) -> f32 {
    let power = 10f32.powf((length / most).log10().floor());
    [1.0, 2.0, 2.5, 5.0]
        .into_iter()
        .map(|factor| factor * power)
        .find(|step| length / step <= most)
        .unwrap_or(10.0 * power)
}

pub(crate) fn ticks([low, high]: [f32; 2], most: f32) -> impl Iterator<Item = f32> {
    let step = tick_step(high - low, most);
    let first = (low / step).ceil();
    (0..=most as u16)
        .map(move |count| (first + f32::from(count)) * step)
        .filter(move |tick| *tick <= high + step / 100.0)
}

impl Plot {
    /// `frame` holds the labels too.
    pub fn new(painter: Painter, frame: Rect, bounds: Bounds) -> Self {
        Self {
            area: Rect::from_min_max(frame.min + vec2(42.0, 26.0), frame.max - vec2(18.0, 36.0)),
            bounds,
            painter,
        }
    }

    pub fn to_screen(&self, x: f32, y: f32) -> Pos2 {
        let Bounds { x: across, y: up } = self.bounds;
        let area = self.area;
        pos2(
            emath::remap(x, across[0]..=across[1], area.x_range()),
            emath::remap(y, up[0]..=up[1], area.bottom()..=area.top()),
        )
    }

    /// The point under the pointer, kept on the axes and rounded to what reads well in a file.
    pub fn snapped(&self, pointer: Pos2) -> (f32, f32) {
        let Bounds { x: across, y: up } = self.bounds;
        let area = self.area;
        let x = emath::remap_clamp(pointer.x, area.x_range(), across[0]..=across[1]);
        let y = emath::remap_clamp(pointer.y, area.y_range(), up[1]..=up[0]);
        ((x * 200.0).round() / 200.0, (y * 100.0).round() / 100.0)
    }

    fn is_small(&self) -> bool {
        self.area.width() < 400.0
    }

    fn label(&self, at: Pos2, anchor: Align2, text: impl ToString, colour: Color32) -> Rect {
        self.painter.text(at, anchor, text, style::small(), colour)
    }

    /// `met` is a histogram of the input.
    pub fn paint(&self, view: &View, met: &[u32], palette: &mut Palette) {
        let colour = palette.colour(view.node().path());
        self.painter.rect_filled(self.area.expand(6.0), 3, style::WELL);
        for y in ticks(self.bounds.y, 5.0) {
            let at = self.to_screen(self.bounds.x[0], y);
            self.painter.hline(self.area.x_range(), at.y, Stroke::new(1.0, style::RAISED));
            self.label(at - vec2(12.0, 0.0), Align2::RIGHT_CENTER, style::rounded(y), style::FAINT);
        }
        let whole = Sample::new(0.0, view.explanation(), view.node());
        // The node's value and rivals have nothing to do with the score of an option in its tree.
        let whole = if view.option.is_some() { Sample { value: None, rival: None, ..whole } } else { whole };
        let level = [whole, Sample { share: 1.0, ..whole }];
        let (samples, present) =
            view.sweep.as_ref().map_or((&level[..], whole), |sweep| (&sweep.samples, sweep.present));
        let mut legend = Legend { plot: self, at: self.area.left_top() - vec2(6.0, 17.0) };
        let name = shortened(view.node().path());
        match view.leaf() {
            Score::Curve(term) => {
                self.input_axis(view, term);
                if view.sweep.is_some() {
                    self.shade(samples, colour);
                }
                self.bars(met);
                legend.line(
                    Stroke::new(2.5, colour),
                    false,
                    &if self.is_small() {
                        format!("{name}: {}", term.name())
                    } else {
                        "this curve".to_owned()
                    },
                );
                let is_whole_value = |sample: &Sample| {
                    sample
                        .value
                        .is_none_or(|value| (value - term.source.curve.value_at(sample.share)).abs() < 1e-3)
                };
                if !samples.iter().all(is_whole_value) {
                    self.dashes(samples, |sample| sample.value, Stroke::new(2.0, colour));
                    legend.line(Stroke::new(2.0, colour), true, "whole value");
                }
                self.painter.add(curve_line(
                    &term.source.curve,
                    self.bounds.x,
                    |x, y| self.to_screen(x, y),
                    400,
                    Stroke::new(2.5, colour),
                ));
                self.dots(view, &term.source.curve, colour);
            }
            constant => {
                self.painter.hline(
                    self.area.x_range(),
                    self.to_screen(0.0, constant.value(&|_| 0.0)).y,
                    Stroke::new(2.5, colour),
                );
                self.label(
                    self.area.center_bottom() + vec2(0.0, 12.0),
                    Align2::CENTER_TOP,
                    "the same, whatever the inputs",
                    style::FAINT,
                );
                legend.line(Stroke::new(2.5, colour), false, "this constant");
            }
        }
        if let Some(rival) = present.rival {
            let path = view.brain().nodes()[rival.node].path();
            let stroke = Stroke::new(1.5, palette.colour(path));
            self.dashes(samples, |sample| sample.rival.map(Rival::to_beat), stroke);
            let momentum = if rival.momentum == 0.0 {
                String::new()
            } else {
                format!(" {:+.2} momentum", rival.momentum)
            };
            legend.line(stroke, true, &format!("to beat: {} {:.2}{momentum}", shortened(path), rival.value));
        }
        if met.iter().any(|count| *count > 0) {
            legend.patch(BARS.gamma_multiply(0.8), "inputs met");
        }
        if view.sweep.is_some() && samples.iter().any(|sample| sample.wins) {
            legend.patch(shading(colour), &format!("{name} wins"));
        } else if view.option.is_none()
            && !matches!(
                view.explanation().verdict(view.node()),
                Verdict::Won | Verdict::Committed | Verdict::Lost | Verdict::BelowThreshold
            )
        {
            let words = format!("{name} is ruled out now: {}", view.explanation().reason(view.node()));
            let note = self.painter.layout(words, style::small(), style::TEXT, self.area.width() * 0.6);
            let place = Align2::RIGHT_TOP.anchor_size(self.area.right_top() + vec2(-14.0, 14.0), note.size());
            self.painter.rect_filled(place.expand(4.0), 4, style::RAISED);
            self.painter.galley(place.min, note, style::TEXT);
        }
    }

    /// Over the curve as it is, with its name where the two are furthest apart.
    pub fn paint_proposal(&self, change: &Change) {
        let (stroke, place) = (Stroke::new(2.5, style::TEXT), |x: f32, y: f32| {
            self.area.expand(4.0).clamp(self.to_screen(x, y))
        });
        let xs = (0..=200u8).map(|step| f32::from(step) / 200.0);
        let points: Vec<Pos2> = xs.clone().map(|x| place(x, change.after().value_at(x))).collect();
        self.painter.extend(Shape::dashed_line(&points, stroke, 7.0, 4.0));
        let rise = |x: &f32| change.after().value_at(*x) - change.before().value_at(*x);
        let widest =
            xs.max_by(|a, b| rise(a).abs().total_cmp(&rise(b).abs())).unwrap_or_default().clamp(0.05, 0.9);
        let at = self.area.shrink(12.0).clamp(
            place(widest, change.after().value_at(widest)) + vec2(8.0, -12f32.copysign(rise(&widest))),
        );
        self.label(at, Align2::LEFT_CENTER, "proposed", style::TEXT);
    }

    fn input_axis(&self, view: &View, term: &CurveTerm) {
        let input = &view.brain().inputs()[term.input];
        let range = term.range;
        for value in
            ticks(self.bounds.x.map(|share| range.at(share)), if self.is_small() { 5.0 } else { 10.0 })
        {
            let x = self.to_screen((value - range.low) / (range.high - range.low), 0.0).x;
            self.painter.vline(x, self.area.y_range(), Stroke::new(1.0, style::RAISED));
            self.label(
                pos2(x, self.area.bottom() + 8.0),
                Align2::CENTER_TOP,
                style::rounded(value),
                style::FAINT,
            );
        }
        let unit = if input.unit().is_empty() { String::new() } else { format!(" ({})", input.unit()) };
        self.label(
            self.area.center_bottom() + vec2(0.0, 22.0),
            Align2::CENTER_TOP,
            format!("{}{unit}", input.name()),
            style::TEXT,
        );
    }

    /// By the square root of each count, so that a rare value still shows beside the usual one.
    fn bars(&self, counts: &[u32]) {
        let most = counts.iter().copied().max().unwrap_or(0) as f32;
        for (bin, count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
            let [left, right] =
                [bin, bin + 1].map(|edge| self.to_screen(edge as f32 / counts.len() as f32, 0.0).x);
            let top = self.area.bottom() - 0.6 * self.area.height() * (*count as f32 / most).sqrt();
            self.painter.rect_filled(
                Rect::from_x_y_ranges(left + 0.5..=right - 0.5, top..=self.area.bottom()),
                0,
                BARS,
            );
        }
    }

    fn shade(&self, samples: &[Sample], colour: Color32) {
        let half_step = 0.5 / (samples.len() - 1) as f32;
        for run in samples.chunk_by(|a, b| a.wins == b.wins).filter(|run| run[0].wins) {
            let edges = [run[0].share - half_step, run[run.len() - 1].share + half_step];
            let [left, right] = edges.map(|share| self.to_screen(share.clamp(0.0, 1.0), 0.0).x);
            self.painter.rect_filled(
                Rect::from_x_y_ranges(left..=right, self.area.y_range()),
                0,
                shading(colour),
            );
        }
    }

    fn dashes(&self, samples: &[Sample], height: impl Fn(&Sample) -> Option<f32>, stroke: Stroke) {
        let painter = self.painter.with_clip_rect(self.area.expand(4.0));
        for run in samples.chunk_by(|a, b| height(a).is_some() == height(b).is_some()) {
            // Kept near the axes, or a huge value would make millions of dashes.
            let point = |sample: &Sample| {
                Some(self.area.expand(20.0).clamp(self.to_screen(sample.share, height(sample)?)))
            };
            // Pieces much shorter than a dash are drawn unevenly.
            let mut points: Vec<Pos2> = run.iter().filter_map(point).collect();
            points.dedup_by(|next, kept| next.distance(*kept) < 3.0);
            painter.extend(Shape::dashed_line(&points, stroke, 6.0, 4.0));
        }
    }

    fn dots(&self, view: &View, curve: &ResponseCurve, colour: Color32) {
        let mut labelled: Vec<f32> = Vec::new();
        for (bot, name, share) in &view.dots {
            let at = self.to_screen(*share, curve.value_at(*share));
            let ink = if *bot == view.bot { style::TEXT } else { style::FAINT };
            if *bot == view.bot {
                self.painter.vline(at.x, self.area.y_range(), Stroke::new(1.0, ink));
            }
            // A diamond, larger than a key, so that it shows from under one.
            let corners = [vec2(0.0, -10.0), vec2(10.0, 0.0), vec2(0.0, 10.0), vec2(-10.0, 0.0)];
            let size = if *bot == view.bot { 1.25 } else { 0.6 };
            self.painter.add(Shape::convex_polygon(
                corners.map(|corner| at + corner * size).into(),
                colour,
                Stroke::new(1.0, style::WELL),
            ));
            if labelled.iter().all(|x| (x - at.x).abs() > 60.0) {
                labelled.push(at.x);
                let side = if at.x > self.area.right() - 70.0 { -1.0 } else { 1.0 };
                let place = pos2(
                    at.x + 10.0 * side,
                    if at.y < self.area.top() + 24.0 { at.y + 17.0 } else { at.y - 15.0 },
                );
                self.label(
                    place,
                    if side < 0.0 { Align2::RIGHT_CENTER } else { Align2::LEFT_CENTER },
                    name,
                    ink,
                );
            }
        }
    }
}

/// A node's id, cut to fit in the legend.
fn shortened(path: &str) -> String {
    let id = path.rsplit('/').next().unwrap_or(path);
    if id.chars().count() > 14 { id.chars().take(13).chain(['…']).collect() } else { id.to_owned() }
}

fn shading(colour: Color32) -> Color32 {
    colour.gamma_multiply(0.2)
}

/// The curve as it scores, from `samples` points and both sides of each key.
pub(crate) fn curve_line(
    curve: &ResponseCurve,
    [low, high]: [f32; 2],
    place: impl Fn(f32, f32) -> Pos2,
    samples: u16,
    stroke: Stroke,
) -> Shape {
    let mut xs: Vec<f32> =
        (0..=samples).map(|step| low + (high - low) * f32::from(step) / f32::from(samples)).collect();
    xs.extend(curve.keys().unwrap_or_default().iter().flat_map(|key| [key.x.next_down(), key.x]));
    xs.sort_by(f32::total_cmp);
    let mut points: Vec<Pos2> = xs.into_iter().map(|x| place(x, curve.value_at(x))).collect();
    points.dedup_by(|a, b| a.distance(*b) < 0.25);
    Shape::line(points, stroke)
}

struct Legend<'a> {
    plot: &'a Plot,
    at: Pos2,
}

impl Legend<'_> {
    fn line(&mut self, stroke: Stroke, is_dashed: bool, text: &str) {
        let gap = if is_dashed { 4.0 } else { 0.0 };
        self.add(Shape::dashed_line(&[self.at, self.at + vec2(16.0, 0.0)], stroke, 6.0, gap), text);
    }

    fn patch(&mut self, colour: Color32, text: &str) {
        let patch = Rect::from_min_size(self.at - vec2(0.0, 6.0), vec2(16.0, 12.0));
        self.add(vec![Shape::rect_filled(patch, 2, colour.gamma_multiply(2.0))], text);
    }

    /// An entry that would be cut off is left out.
    fn add(&mut self, sign: Vec<Shape>, text: &str) {
        let painter = &self.plot.painter;
        let text = painter.layout_no_wrap(text.to_owned(), style::small(), style::FAINT);
        let place = Align2::LEFT_CENTER.anchor_size(self.at + vec2(21.0, 0.0), text.size());
        if place.right() <= painter.clip_rect().right() {
            painter.extend(sign);
            painter.galley(place.min, text, style::FAINT);
            self.at.x = place.right() + 12.0;
        }
    }
}
