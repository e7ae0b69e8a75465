//! A tree as a graph, from left to right, with each node's live status.

use bevy::prelude::World;
use bevy_egui::egui::{
    Align, Align2, Color32, Label, Layout, Pos2, Rect, RichText, ScrollArea, Sense, Shape, Stroke,
    StrokeKind, Ui, WidgetInfo, WidgetType, pos2, vec2,
};

use super::{Editor, curve_panel::file_buttons, style, view::View};
use crate::{
    brain::Node,
    score::Condition,
    tree::{Kind, Row, Status, Tree},
};

const BOX_HEIGHT: f32 = 20.0;
const ROW_HEIGHT: f32 = 25.0;
const GAP: f32 = 22.0;
const PADDING: f32 = 6.0;
const MAX_TEXT_WIDTH: f32 = 330.0;

/// A sign, a word and a colour: the colour alone never carries it.
fn look(status: Option<Status>) -> (&'static str, &'static str, Color32) {
    match status {
        Some(Status::Running) => ("▶", "running", Color32::from_rgb(240, 228, 66)),
        Some(Status::Succeeded) => ("✔", "succeeded", Color32::from_rgb(86, 180, 233)),
        Some(Status::Failed) => ("✖", "failed", Color32::from_rgb(240, 130, 60)),
        None => ("○", "inactive", style::FAINT),
    }
}

pub(super) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View, node: &Node) {
    let Some(tree) = node.tree() else { return };
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            file_buttons(ui, world, editor);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.label(RichText::new(style::short_name(tree.path())).size(16.0)).on_hover_text(tree.path());
                for (sign, word, colour) in
                    [Some(Status::Running), Some(Status::Succeeded), Some(Status::Failed), None].map(look)
                {
                    ui.label(RichText::new(format!("{sign} {word}")).small().color(colour));
                }
                ui.add(
                    Label::new(RichText::new("Children go from top to bottom.").small().weak()).truncate(),
                );
            });
        });
    });
    let status = |row: usize| view.inspection.state.tree(node).and_then(|state| state.mark(tree, row));
    let words: Vec<(String, String)> = tree.rows.iter().map(|row| describe(view, node, tree, row)).collect();
    let titles: Vec<String> = words
        .iter()
        .enumerate()
        .map(|(row, (title, _))| format!("{} {title}", look(status(row)).0))
        .collect();
    ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        // Measured with one sign for all, so that boxes hold still as statuses change.
        let width = |(title, _): &(String, String)| {
            ui.painter().layout_no_wrap(format!("▶ {title}"), style::small(), style::TEXT).size().x
        };
        let boxes = lay_out(
            tree,
            &words.iter().map(|words| width(words).min(MAX_TEXT_WIDTH) + 2.0 * PADDING).collect::<Vec<_>>(),
        );
        let size = boxes.iter().fold(vec2(0.0, 0.0), |size, area| size.max(area.max.to_vec2()));
        let origin = ui.allocate_space(size + vec2(4.0, 4.0)).1.min.to_vec2() + vec2(2.0, 4.0);
        for (row, area) in boxes.iter().map(|area| area.translate(origin)).enumerate() {
            for child in tree.children(row) {
                let is_live = status(child) == Some(Status::Running);
                let stroke = if is_live {
                    Stroke::new(2.0, look(status(child)).2)
                } else {
                    Stroke::new(1.0, style::FAINT.gamma_multiply(0.6))
                };
                ui.painter().add(elbow(
                    area.right_center(),
                    boxes[child].translate(origin).left_center(),
                    stroke,
                ));
            }
            if ui.is_rect_visible(area) {
                paint_box(ui, row, area, &titles[row], &words[row], status(row));
            }
        }
    });
}

/// Each leaf has a line of its own, and a parent stands level with the middle of its children.
fn lay_out(tree: &Tree, widths: &[f32]) -> Vec<Rect> {
    let mut corners = vec![Pos2::ZERO; widths.len()];
    let mut next_line = 0.0;
    for row in 0..widths.len() {
        tree.children(row).for_each(|child| corners[child].x = corners[row].x + widths[row] + GAP);
        if tree.children(row).next().is_none() {
            corners[row].y = next_line;
            next_line += ROW_HEIGHT;
        }
    }
    for row in (0..widths.len()).rev() {
        if let Some((first, last)) = tree.children(row).next().zip(tree.children(row).last()) {
            corners[row].y = (corners[first].y + corners[last].y) / 2.0;
        }
    }
    corners
        .into_iter()
        .zip(widths)
        .map(|(corner, width)| Rect::from_min_size(corner, vec2(*width, BOX_HEIGHT)))
        .collect()
}

fn elbow(from: Pos2, to: Pos2, stroke: Stroke) -> Shape {
    let bend = (from.x + to.x) / 2.0;
    Shape::line(vec![from, pos2(bend, from.y), pos2(bend, to.y), to], stroke)
}

fn paint_box(
    ui: &Ui,
    row: usize,
    area: Rect,
    text: &str,
    (title, meaning): &(String, String),
    status: Option<Status>,
) {
    let (_, word, colour) = look(status);
    let is_running = status == Some(Status::Running);
    let outline = Stroke::new(1.0, if status.is_some() { colour } else { style::RAISED });
    ui.painter().rect(area, 4, if is_running { colour } else { style::WELL }, outline, StrokeKind::Inside);
    let ink = if is_running { Color32::BLACK } else { colour };
    ui.painter_at(area.shrink(1.0)).text(
        area.left_center() + vec2(PADDING, 0.0),
        Align2::LEFT_CENTER,
        text,
        style::small(),
        ink,
    );
    let response = ui.interact(area, ui.id().with(row), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, format!("{title}, {word}")));
    response.on_hover_text(format!("{title}\n{meaning}"));
}

/// A title, and what such a node does.
fn describe(view: &View, node: &Node, tree: &Tree, row: &Row) -> (String, String) {
    let inputs = view.brain().inputs();
    let in_words = |condition: &Condition| condition.describe(&|input| inputs[input].name().to_owned());
    let briefly =
        |condition: &Condition| in_words(condition).replace(" is above ", " > ").replace(" is below ", " < ");
    let times = |times: &Option<u64>| times.map_or("for ever".to_owned(), |times| format!("{times} times"));
    let fixed = |title: &str, meaning: &str| (title.to_owned(), meaning.to_owned());
    let (title, meaning) = match &row.kind {
        Kind::Sequence => fixed("sequence", "Runs its children in turn, until one fails."),
        Kind::Selector => fixed("selector", "Tries its children in turn, until one succeeds."),
        Kind::ReactiveSequence => {
            fixed("reactive sequence", "A sequence that checks its earlier children again in every tick.")
        }
        Kind::ReactiveSelector => fixed(
            "reactive selector",
            "Runs the first child that does not fail, and looks again in every tick.",
        ),
        Kind::MemorySequence => {
            fixed("memory sequence", "A sequence that keeps its place when it fails or is interrupted.")
        }
        Kind::Parallel { successes, .. } => {
            fixed("parallel", &format!("Runs all its children at once, until {successes} succeed."))
        }
        Kind::If => {
            fixed("if", "Asks its first child once, then runs the second for yes or the third for no.")
        }
        Kind::While => fixed(
            "while",
            "Asks its first child in every tick, and runs the second for yes or the third for no.",
        ),
        Kind::Utility { .. } => fixed("utility", "Runs the option with the highest value."),
        Kind::Option(option) => {
            let read = |input: usize| {
                view.explanation()
                    .row(node, input, 0)
                    .map_or(f32::NAN, |row| view.inspection.inputs().values(input)[row])
            };
            fixed(
                &format!("{:.2}", option.score.value(&read) + option.modifier),
                "An option, with its value.",
            )
        }
        Kind::Guard(gate) => {
            let keep = gate.condition(true).map(in_words).unwrap_or_default();
            (
                format!("when {}", gate.when.as_ref().map(briefly).unwrap_or_default()),
                format!("Its child goes on while {keep}."),
            )
        }
        Kind::Invert => fixed("invert", "Swaps its child's success and failure."),
        Kind::ForceSuccess => fixed("force success", "Succeeds however its child ends."),
        Kind::ForceFailure => fixed("force failure", "Fails however its child ends."),
        Kind::UntilFailure => fixed("until failure", "Runs its child again and again, until it fails."),
        Kind::Repeat(count) => {
            fixed(&format!("repeat {}", times(count)), "Runs its child again each time that it succeeds.")
        }
        Kind::Retry(count) => {
            fixed(&format!("try {}", times(count)), "Runs its child again each time that it fails.")
        }
        Kind::Timeout(length) => fixed(
            &format!("timeout {} s", length.as_secs_f32()),
            "Stops its child, and fails, after this long.",
        ),
        Kind::Cooldown(length) => fixed(
            &format!("cooldown {} s", length.as_secs_f32()),
            "Fails for this long after its child has run.",
        ),
        Kind::Wait(length) => fixed(&format!("wait {} s", length.as_secs_f32()), "Succeeds after this long."),
        Kind::Condition(condition) => fixed(&format!("{}?", briefly(condition)), "Succeeds if this is so."),
        Kind::Action(leaf) => {
            let with = tree.leaves[*leaf]
                .with
                .as_ref()
                .map(|with| format!(" with {}", with.place.text()))
                .unwrap_or_default();
            fixed(&tree.leaves[*leaf].name, &format!("An action{with}."))
        }
        Kind::Succeed => fixed("succeed", "Always succeeds."),
        Kind::Fail => fixed("fail", "Always fails."),
    };
    (row.name.as_ref().map_or(title.clone(), |name| format!("{name}: {title}")), meaning)
}
