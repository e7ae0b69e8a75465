//! A tree as a graph, from left to right, with each node's live status. Its boxes are selected and moved here.

mod title;
mod zoom;

use std::sync::Arc;

use bevy::prelude::World;
use bevy_egui::egui::{
    Color32, Galley, Label, Pos2, Rect, Response, RichText, ScrollArea, Sense, Shape, Stroke, StrokeKind, Ui,
    Vec2, WidgetType, pos2, scroll_area::ScrollSource, vec2,
};

pub(crate) use self::zoom::Zoom;
use super::view::{SideTab, View};
use crate::{
    brain::Node,
    controller::Verdict,
    editor::{
        Editor,
        document::rewrite::trees,
        widgets::{self, style},
    },
    platform::with_command_key,
    text::{t, tr},
    tree::{Status, Tree, TreeState},
};

const GAP: Vec2 = vec2(20.0, 5.0);
/// The room around a box's status symbol and text.
const PADDING: Vec2 = vec2(6.0, 3.0);
const SYMBOL_WIDTH: f32 = 15.0;
const MAX_TEXT_WIDTH: f32 = 250.0;

/// A row that is being dragged.
struct Dragged(usize);

/// Where a dragged row would go.
struct DropTarget {
    parent: usize,
    /// The position among the parent's children.
    index: usize,
}

/// How a status is shown. It has a symbol and a word, so that colour alone never carries it.
struct StatusStyle {
    symbol: &'static str,
    word: &'static str,
    colour: Color32,
}

impl StatusStyle {
    fn of(status: Option<Status>) -> Self {
        match status {
            Some(Status::Running) => {
                Self { symbol: "▶", word: t("running"), colour: Color32::from_rgb(240, 228, 66) }
            }
            Some(Status::Succeeded) => {
                Self { symbol: "✔", word: t("succeeded"), colour: Color32::from_rgb(86, 180, 233) }
            }
            Some(Status::Failed) => {
                Self { symbol: "✖", word: t("failed"), colour: Color32::from_rgb(240, 130, 60) }
            }
            None => Self { symbol: "○", word: t("inactive"), colour: style::FAINT },
        }
    }
}

pub(crate) fn header(ui: &mut Ui, editor: &mut Editor, view: &View) {
    let Some(tree) = view.tree().and_then(|node| node.tree()) else { return };
    ui.label(RichText::new(style::short_name(tree.path())).size(16.0)).on_hover_text(tree.path());
    for status in [Some(Status::Running), Some(Status::Succeeded), Some(Status::Failed), None] {
        let StatusStyle { symbol, word, colour } = StatusStyle::of(status);
        ui.label(RichText::new(format!("{symbol} {word}")).small().color(colour));
    }
    if editor.panels.tree_zoom.scale != 1.0 && ui.small_button(t("Reset zoom")).clicked() {
        editor.panels.tree_zoom = Zoom::default();
    }
    let help = &with_command_key(t(
        "Children go from top to bottom. Click a box to edit it. Ctrl+wheel zooms, and a drag pans.",
    ));
    ui.add(Label::new(RichText::new(help).small().weak()).truncate());
}

pub(crate) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    let Some(node) = view.tree() else { return };
    let Some(tree) = node.tree() else { return };
    let state = shown_state(view, node);
    let status = |row: usize| state?.last_status(tree, row);
    let titles: Vec<String> = tree.rows.iter().map(|row| title::title(view, node, tree, row)).collect();
    let scale = editor.panels.tree_zoom.scale;
    let font = editor.panels.tree_zoom.font();
    let lay_out_text = |title: &String| {
        ui.painter().layout(title.clone(), font.clone(), Color32::PLACEHOLDER, MAX_TEXT_WIDTH * scale)
    };
    let texts: Vec<Arc<Galley>> = titles.iter().map(lay_out_text).collect();
    let sizes: Vec<Vec2> =
        texts.iter().map(|text| text.size() + (2.0 * PADDING + vec2(SYMBOL_WIDTH, 0.0)) * scale).collect();
    let boxes = lay_out(tree, &sizes, GAP * scale);
    let sense = if view.decision.is_read_only { Sense::hover() } else { Sense::click_and_drag() };

    let mut graph = ScrollArea::both().auto_shrink(false).scroll_source(ScrollSource::ALL);
    if let Some(offset) = editor.panels.tree_zoom.wanted_offset.take() {
        graph = graph.scroll_offset(offset);
    }
    let shown = graph.show(ui, |ui| {
        let size = boxes.iter().fold(Vec2::ZERO, |size, area| size.max(area.max.to_vec2()));
        let (_, canvas) = ui.allocate_space(size + vec2(8.0, 10.0));
        let origin = canvas.min.to_vec2() + vec2(4.0, 6.0);
        for row in 0..boxes.len() {
            let area = boxes[row].translate(origin);
            for child in tree.children(row) {
                paint_link(ui, area.right_center(), boxes[child].left_center() + origin, status(child));
            }
            if !ui.is_rect_visible(area) {
                continue;
            }

            paint_box(ui, area, &texts[row], status(row), &editor.panels.tree_zoom);
            if view.node().index == node.index && view.tree_row == Some(row) {
                ui.painter().rect_stroke(
                    area.expand(1.0),
                    5,
                    Stroke::new(1.5, style::TEXT),
                    StrokeKind::Outside,
                );
            }
            let response = ui.interact(area, ui.id().with(row), sense);
            let name = format!("{}, {}", titles[row], StatusStyle::of(status(row)).word);
            widgets::name(&response, WidgetType::Button, &name);
            if response.clicked() {
                editor.selection.select_tree(node.path(), Some(row));
                editor.selection.side_tab = SideTab::Build;
            }
            if let Some((dragged, target)) = drag_and_drop(ui, tree, row, &response) {
                let context = editor.document.context(view.brain());
                let changes = trees::move_to(&context, tree, dragged, target.parent, target.index);
                editor.document.try_apply(world, changes);
                editor.selection.select_tree(node.path(), None);
            }
            let description = tree.rows[row].description();
            response.on_hover_text(tr!(
                "{kind}: it {help}",
                kind = t(description.label),
                help = t(description.help)
            ));
        }
    });
    editor.panels.tree_zoom.follow_wheel(ui, shown.inner_rect, shown.state.offset);
}

/// The state of a node's tree while it runs. While the node rests after a failure, it is the state that failed.
fn shown_state<'a>(view: &'a View, node: &Node) -> Option<&'a TreeState> {
    if matches!(view.explanation().verdict(node), Verdict::Failed(_)) {
        return view.inspection().state.tree(node);
    }
    let (_, state) = view.decision.trees.iter().find(|(key, _)| *key == node.key)?;
    view.explanation().is_on_path(node).then_some(state)
}

/// Lets a box be dragged. If another has been dropped on it, returns that one's row and where it goes.
fn drag_and_drop(ui: &Ui, tree: &Tree, row: usize, response: &Response) -> Option<(usize, DropTarget)> {
    response.dnd_set_drag_payload(Dragged(row));
    let is_hovered_by_other = response.dnd_hover_payload::<Dragged>().is_some_and(|dragged| dragged.0 != row);
    let target = if is_hovered_by_other { show_drop_target(ui, tree, row, response.rect) } else { None };
    let dropped = response.dnd_release_payload::<Dragged>().filter(|dragged| dragged.0 < tree.rows.len())?;
    Some((dropped.0, target?))
}

/// Marks where a drop on this box would go: inside it from its middle, and otherwise above or below it.
fn show_drop_target(ui: &Ui, tree: &Tree, row: usize, area: Rect) -> Option<DropTarget> {
    let stroke = Stroke::new(2.0, style::ATTENTION);
    let fraction = (ui.ctx().pointer_interact_pos()?.y - area.top()) / area.height();
    let parent = tree.parent(row).filter(|parent| trees::list_of(tree, *parent).is_some());
    if trees::list_of(tree, row).is_some() && (parent.is_none() || (0.25..0.75).contains(&fraction)) {
        ui.painter().rect_stroke(area, 4, stroke, StrokeKind::Outside);
        return Some(DropTarget { parent: row, index: tree.children(row).count() });
    }

    let parent = parent?;
    let position = tree.children(parent).position(|child| child == row)?;
    let is_below = fraction >= 0.5;
    ui.painter().hline(area.x_range(), if is_below { area.bottom() + 2.0 } else { area.top() - 2.0 }, stroke);
    Some(DropTarget { parent, index: position + usize::from(is_below) })
}

/// Places each row's box. Each branch has a horizontal band of its own, and a parent is centred beside its children.
fn lay_out(tree: &Tree, sizes: &[Vec2], gap: Vec2) -> Vec<Rect> {
    let mut band_heights = vec![0.0; sizes.len()];
    for row in (0..sizes.len()).rev() {
        band_heights[row] =
            tree.children(row).map(|child| band_heights[child]).sum::<f32>().max(sizes[row].y + gap.y);
    }
    let mut corners = vec![Pos2::ZERO; sizes.len()];
    for row in 0..sizes.len() {
        let spare = band_heights[row] - tree.children(row).map(|child| band_heights[child]).sum::<f32>();
        let mut next = corners[row] + vec2(sizes[row].x + gap.x, spare / 2.0);
        for child in tree.children(row) {
            corners[child] = next;
            next.y += band_heights[child];
        }
    }
    (0..sizes.len())
        .map(|row| {
            Rect::from_min_size(
                corners[row] + vec2(0.0, (band_heights[row] - gap.y - sizes[row].y) / 2.0),
                sizes[row],
            )
        })
        .collect()
}

fn paint_link(ui: &Ui, from: Pos2, to: Pos2, child_status: Option<Status>) {
    let stroke = if child_status == Some(Status::Running) {
        Stroke::new(2.0, StatusStyle::of(child_status).colour)
    } else {
        Stroke::new(1.0, style::FAINT.gamma_multiply(0.6))
    };
    let bend = (from.x + to.x) / 2.0;
    ui.painter().add(Shape::line(vec![from, pos2(bend, from.y), pos2(bend, to.y), to], stroke));
}

fn paint_box(ui: &Ui, area: Rect, text: &Arc<Galley>, status: Option<Status>, zoom: &Zoom) {
    let StatusStyle { symbol, colour, .. } = StatusStyle::of(status);
    let is_running = status == Some(Status::Running);
    let outline = Stroke::new(1.0, if status.is_some() { colour } else { style::RAISED });
    ui.painter().rect(area, 4, if is_running { colour } else { style::WELL }, outline, StrokeKind::Inside);
    let text_colour = if is_running { Color32::BLACK } else { colour };
    ui.painter().galley(
        area.min + PADDING * zoom.scale,
        ui.painter().layout_no_wrap(symbol.to_owned(), zoom.font(), text_colour),
        text_colour,
    );
    ui.painter().galley(
        area.min + (PADDING + vec2(SYMBOL_WIDTH, 0.0)) * zoom.scale,
        text.clone(),
        text_colour,
    );
}
