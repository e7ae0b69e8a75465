//! Every curve of a brain as a thumbnail, with where the bot is on it.

use bevy_egui::egui::{
    Align2, Color32, Label, Rect, RichText, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo,
    WidgetType,
    text::{LayoutJob, TextWrapping},
    vec2,
};

use super::view::View;
use crate::{
    brain::Node,
    editor::{
        Editor,
        widgets::{plot::curve_line, style},
    },
    score::{CurveTerm, Score},
    text::{t, tr},
};

const TILE: Vec2 = vec2(158.0, 96.0);
const LINE_HEIGHT: f32 = 17.0;

struct Tile<'a> {
    node: &'a Node,
    part: usize,
    term: &'a CurveTerm,
}

pub(super) fn header(ui: &mut Ui) {
    let text = t("The dot is where this bot is now, and ▶ marks the winner. Click a curve to edit it.");
    ui.add(Label::new(RichText::new(text).small().weak()).truncate());
}

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, view: &View) {
    let mut tiles = Vec::new();
    for node in view.brain().nodes() {
        for (part, term) in node.score.terms().into_iter().enumerate() {
            if let Score::Curve(term) = term {
                tiles.push(Tile { node, part, term });
            }
        }
    }
    if tiles.is_empty() {
        ui.weak(t("This brain has no curves yet. Add one to a node, under Build."));
        return;
    }

    let columns = ((ui.available_width() / (TILE.x + ui.spacing().item_spacing.x)) as usize).max(1);
    let rows: Vec<&[Tile]> = tiles.chunks(columns).collect();
    ScrollArea::vertical().id_salt("all curves").auto_shrink(false).show_rows(
        ui,
        TILE.y,
        rows.len(),
        |ui, in_sight| {
            for row in &rows[in_sight] {
                ui.horizontal(|ui| {
                    for tile in *row {
                        if tile.show(ui, view, editor.palette.colour(tile.node.path())) {
                            editor.selection.select_part(tile.node.path(), tile.part);
                        }
                    }
                });
            }
        },
    );
}

impl Tile<'_> {
    /// Returns whether it was clicked.
    fn show(&self, ui: &mut Ui, view: &View, colour: Color32) -> bool {
        let read = view.inspection().reader(self.node);
        let curve = &self.term.source.curve;
        let x = self.term.x(&read);
        let reading = match self.term.input() {
            Some(index) => {
                let input = &view.brain().inputs()[index];
                format!("{} {}", input.name(), input.quantity(read(index)))
            }
            None => t("over a score").to_owned(),
        };
        let score =
            if x.is_nan() { String::new() } else { format!("{:.2}", curve.value_at(x) * self.term.weight) };

        let (area, response) = ui.allocate_exact_size(TILE, Sense::click());
        let name = tr!("{node}: {reading} gives {score}", node = self.node.path(), reading, score);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &name));
        let wins = view.explanation().is_on_path(self.node);
        let outline = if wins || response.hovered() { colour } else { style::RAISED };
        ui.painter().rect(area, 4, style::WELL, Stroke::new(1.0, outline), StrokeKind::Inside);

        let inner = area.shrink2(vec2(7.0, 3.0));
        let mark = if wins { "▶ " } else { "" };
        let score_area =
            ui.painter().text(inner.right_top(), Align2::RIGHT_TOP, score, style::small(), style::TEXT);
        write(ui, inner.with_max_x(score_area.left() - 4.0), format!("{mark}{}", self.node.id()), colour);
        write(ui, inner.with_min_y(inner.bottom() - LINE_HEIGHT + 2.0), reading, style::FAINT);

        let plot = inner.shrink2(vec2(2.0, LINE_HEIGHT + 3.0));
        let (low, high) = curve.extremes(0.0, 1.0);
        let low = low.min(0.0);
        let high = high.max(1.0);
        let to_screen = |x: f32, y: f32| plot.lerp_inside(vec2(x.clamp(0.0, 1.0), (high - y) / (high - low)));
        ui.painter().add(curve_line(curve, [0.0, 1.0], to_screen, 48, Stroke::new(1.5, colour)));
        if !x.is_nan() {
            ui.painter().circle(to_screen(x, curve.value_at(x)), 4.0, colour, Stroke::new(1.5, style::TEXT));
        }
        response.on_hover_text(name).clicked()
    }
}

/// Writes one line at the top left of an area, cut short to fit.
fn write(ui: &Ui, area: Rect, text: String, colour: Color32) {
    let mut job = LayoutJob::simple_singleline(text, style::small(), colour);
    job.wrap = TextWrapping::truncate_at_width(area.width());
    ui.painter().galley(area.min, ui.painter().layout_job(job), colour);
}
