//! A tree as a graph, from left to right, with each node's live status. Its boxes are selected and moved here.

pub(crate) mod kinds;

use std::sync::Arc;

use bevy::prelude::World;
use bevy_egui::egui::{
    Color32, Galley, Label, Pos2, Rect, Response, RichText, ScrollArea, Sense, Shape, Stroke, StrokeKind, Ui,
    Vec2, WidgetType, pos2, vec2,
};

use super::view::{Side, View};
use crate::{
    controller::Verdict,
    editor::{
        Editor,
        document::rewrite::{Context, trees},
        widgets::{self, style},
    },
    tree::{Status, Tree},
};

const GAP: Vec2 = vec2(20.0, 5.0);
/// Around a box's text. Its sign goes in the room at the left.
const PADDING: Vec2 = vec2(6.0, 3.0);
const SIGN_WIDTH: f32 = 15.0;
const MAX_TEXT_WIDTH: f32 = 250.0;

/// A row that is being dragged.
struct Dragged(usize);

/// A sign, a word and a colour: the colour alone never carries it.
fn look(status: Option<Status>) -> (&'static str, &'static str, Color32) {
    match status {
        Some(Status::Running) => ("▶", "running", Color32::from_rgb(240, 228, 66)),
        Some(Status::Succeeded) => ("✔", "succeeded", Color32::from_rgb(86, 180, 233)),
        Some(Status::Failed) => ("✖", "failed", Color32::from_rgb(240, 130, 60)),
        None => ("○", "inactive", style::FAINT),
    }
}

pub(crate) fn header(ui: &mut Ui, view: &View) {
    let Some(tree) = view.tree().and_then(|node| node.tree()) else { return };
    ui.label(RichText::new(style::short_name(tree.path())).size(16.0)).on_hover_text(tree.path());
    for (sign, word, colour) in
        [Some(Status::Running), Some(Status::Succeeded), Some(Status::Failed), None].map(look)
    {
        ui.label(RichText::new(format!("{sign} {word}")).small().color(colour));
    }
    ui.add(
        Label::new(RichText::new("Children go from top to bottom. Click a box to edit it.").small().weak())
            .truncate(),
    );
}

pub(crate) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    let Some((node, tree)) = view.tree().and_then(|node| Some((node, node.tree()?))) else { return };
    let is_running = view.glimpse.activity.is_some() && view.explanation().is_on_path(node);
    // While its node rests after a failure, the tree shows where that was.
    let has_failed = matches!(view.explanation().verdict(node), Verdict::Failed(_));
    let state = if has_failed {
        view.inspection().state.tree(node)
    } else {
        view.glimpse.tree_state.as_ref().filter(|_| is_running)
    };
    let status = |row: usize| state?.last_status(tree, row);
    let titles: Vec<String> = tree.rows.iter().map(|row| kinds::title(view, node, tree, row)).collect();
    let lay_out_text = |title: &String| {
        ui.painter().layout(title.clone(), style::small(), Color32::PLACEHOLDER, MAX_TEXT_WIDTH)
    };
    let texts: Vec<Arc<Galley>> = titles.iter().map(lay_out_text).collect();
    let boxes = lay_out(
        tree,
        &texts.iter().map(|text| text.size() + 2.0 * PADDING + vec2(SIGN_WIDTH, 0.0)).collect::<Vec<_>>(),
    );

    ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        let size = boxes.iter().fold(Vec2::ZERO, |size, area| size.max(area.max.to_vec2()));
        let origin = ui.allocate_space(size + vec2(8.0, 10.0)).1.min.to_vec2() + vec2(4.0, 6.0);
        for (row, area) in boxes.iter().map(|area| area.translate(origin)).enumerate() {
            for child in tree.children(row) {
                let stroke = match status(child) {
                    Some(Status::Running) => Stroke::new(2.0, look(status(child)).2),
                    _ => Stroke::new(1.0, style::FAINT.gamma_multiply(0.6)),
                };
                ui.painter().add(elbow(
                    area.right_center(),
                    boxes[child].translate(origin).left_center(),
                    stroke,
                ));
            }
            if !ui.is_rect_visible(area) {
                continue;
            }
            paint_box(ui, area, &texts[row], status(row));
            if (view.node().index, view.tree_row) == (node.index, Some(row)) {
                ui.painter().rect_stroke(
                    area.expand(1.0),
                    5,
                    Stroke::new(1.5, style::TEXT),
                    StrokeKind::Outside,
                );
            }
            let response = ui.interact(
                area,
                ui.id().with(row),
                if view.glimpse.is_read_only { Sense::hover() } else { Sense::click_and_drag() },
            );
            widgets::name(
                &response,
                WidgetType::Button,
                &format!("{}, {}", titles[row], look(status(row)).1),
            );
            if response.clicked() {
                editor.selection.select_tree(node.path(), Some(row));
                editor.selection.side = Side::Build;
            }
            response.dnd_set_drag_payload(Dragged(row));
            let place = response
                .dnd_hover_payload::<Dragged>()
                .filter(|dragged| dragged.0 != row)
                .and_then(|_| drop_place(ui, tree, row, &response));
            if let Some((dragged, (parent, index))) = response
                .dnd_release_payload::<Dragged>()
                .filter(|dragged| dragged.0 < tree.rows.len())
                .zip(place)
            {
                let context =
                    Context { brain: view.brain(), others: editor.shelf.brains(), offers: &editor.offers };
                editor.propose(world, trees::move_to(&context, tree, dragged.0, parent, index));
                editor.selection.select_tree(node.path(), None);
            }
            let (_, kind, meaning) = kinds::kind_of(&tree.rows[row]);
            response.on_hover_text(format!("{kind}: it {meaning}"));
        }
    });
}

/// Shows where a drop on this box would go, and gives that as a parent and a position among its children.
fn drop_place(ui: &Ui, tree: &Tree, row: usize, response: &Response) -> Option<(usize, usize)> {
    let area = response.rect;
    let stroke = Stroke::new(2.0, style::ATTENTION);
    let share = (ui.ctx().pointer_interact_pos()?.y - area.top()) / area.height();
    let parent = tree.parent(row).filter(|parent| trees::list_of(tree, *parent).is_some());
    if trees::list_of(tree, row).is_some() && (parent.is_none() || (0.25..0.75).contains(&share)) {
        ui.painter().rect_stroke(area, 4, stroke, StrokeKind::Outside);
        return Some((row, tree.children(row).count()));
    }
    let position = tree.children(parent?).position(|child| child == row)?;
    ui.painter().hline(
        area.x_range(),
        if share < 0.5 { area.top() - 2.0 } else { area.bottom() + 2.0 },
        stroke,
    );
    Some((parent?, position + usize::from(share >= 0.5)))
}

/// Each branch has a band of its own, and a parent stands in the middle of its children's.
fn lay_out(tree: &Tree, sizes: &[Vec2]) -> Vec<Rect> {
    let mut bands = vec![0.0; sizes.len()];
    for row in (0..sizes.len()).rev() {
        bands[row] = tree.children(row).map(|child| bands[child]).sum::<f32>().max(sizes[row].y + GAP.y);
    }
    let mut corners = vec![Pos2::ZERO; sizes.len()];
    for row in 0..sizes.len() {
        let spare = bands[row] - tree.children(row).map(|child| bands[child]).sum::<f32>();
        let mut next = corners[row] + vec2(sizes[row].x + GAP.x, spare / 2.0);
        for child in tree.children(row) {
            corners[child] = next;
            next.y += bands[child];
        }
    }
    (0..sizes.len())
        .map(|row| {
            Rect::from_min_size(
                corners[row] + vec2(0.0, (bands[row] - GAP.y - sizes[row].y) / 2.0),
                sizes[row],
            )
        })
        .collect()
}

fn elbow(from: Pos2, to: Pos2, stroke: Stroke) -> Shape {
    let bend = (from.x + to.x) / 2.0;
    Shape::line(vec![from, pos2(bend, from.y), pos2(bend, to.y), to], stroke)
}

fn paint_box(ui: &Ui, area: Rect, text: &Arc<Galley>, status: Option<Status>) {
    let (sign, _, colour) = look(status);
    let is_running = status == Some(Status::Running);
    let outline = Stroke::new(1.0, if status.is_some() { colour } else { style::RAISED });
    ui.painter().rect(area, 4, if is_running { colour } else { style::WELL }, outline, StrokeKind::Inside);
    let ink = if is_running { Color32::BLACK } else { colour };
    ui.painter().galley(
        area.min + PADDING,
        ui.painter().layout_no_wrap(sign.to_owned(), style::small(), ink),
        ink,
    );
    ui.painter().galley(area.min + PADDING + vec2(SIGN_WIDTH, 0.0), text.clone(), ink);
}
