//! The list of a brain's nodes, to select from and to rearrange.

use bevy::prelude::World;
use bevy_egui::egui::{CursorIcon, Response, ScrollArea, Sense, Stroke, StrokeKind, Ui, WidgetType};

use super::Copied;
use crate::{
    brain::Node,
    editor::{
        BotEdit, Editor,
        document::rewrite::{
            EditContext, Rewritten,
            nodes::{self, Placement},
        },
        panels::{inspector, view::View},
        widgets::{self, style},
    },
    text::{t, tr},
};

/// The path of a node that is being dragged.
struct Dragged(String);

pub(super) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    let list = ScrollArea::vertical()
        .id_salt("outline")
        .max_height(ui.available_height() * 0.3)
        .auto_shrink([false, true]);
    list.show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for node in view.brain().nodes().iter().filter(|node| inspector::is_unfolded(view, node)) {
            let response = inspector::node_row(ui, editor, view, node, Sense::click_and_drag());
            response.dnd_set_drag_payload(Dragged(node.path().to_owned()));
            if response.dragged() {
                ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
            }
            let placement = response
                .dnd_hover_payload::<Dragged>()
                .and_then(|_| show_placement(ui, view, node, &response));
            let dropped =
                response.dnd_release_payload::<Dragged>().and_then(|dragged| view.brain().node(&dragged.0));
            if let Some(dropped) = dropped
                && let Some(placement) = placement
                && dropped.index != node.index
            {
                move_to(world, editor, view, dropped, placement);
            }
        }
    });
    ui.horizontal_wrapped(|ui| buttons(ui, world, editor, view));
}

/// Shows where a drop on this row would go. The middle of a node with a scope is its inside.
fn show_placement<'a>(ui: &Ui, view: &View, node: &'a Node, row: &Response) -> Option<Placement<'a>> {
    let fraction = (ui.ctx().pointer_interact_pos()?.y - row.rect.top()) / row.rect.height();
    let has_scope = view.brain().child_scope(node).is_some();
    let stroke = Stroke::new(2.0, style::ATTENTION);
    if has_scope && (0.25..0.75).contains(&fraction) {
        ui.painter().rect_stroke(row.rect, 4, stroke, StrokeKind::Inside);
        return Some(Placement::Inside(node));
    }
    ui.painter().hline(
        row.rect.x_range(),
        if fraction < 0.5 { row.rect.top() + 1.0 } else { row.rect.bottom() - 1.0 },
        stroke,
    );
    Some(if fraction < 0.5 { Placement::Before(node) } else { Placement::After(node) })
}

fn buttons(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    let brain = view.brain();
    let node = view.node();
    let after_node = Placement::After(node);
    ui.spacing_mut().item_spacing.x = 3.0;
    ui.spacing_mut().button_padding.x = 4.0;
    let mut add = |editor: &mut Editor, id: &str, changes: Rewritten| {
        if editor.document.try_apply(world, changes) {
            editor.selection.select_node(&after_node.path_of(brain, id));
        }
    };
    if ui.button(t("Add node")).on_hover_text(t("In the scope of the selected one.")).clicked() {
        let id = after_node.free_id(brain, "node");
        let text = nodes::new_text(&id, editor.document.registered.default_action());
        let changes = nodes::add(&editor.document.context(brain), node, &text);
        add(editor, &id, changes);
    }
    if ui.button(t("Duplicate")).clicked() {
        let id = after_node.free_id(brain, node.id());
        let changes = nodes::duplicate(&editor.document.context(brain), node, &id);
        add(editor, &id, changes);
    }
    if let Some(Copied { brain: source, node: index, .. }) = copy_and_paste(ui, editor, view) {
        let copied = &source.nodes()[index];
        let id = after_node.free_id(brain, copied.id());
        let changes = nodes::paste(&editor.document.context(brain), node, &source, copied, &id);
        add(editor, &id, changes);
    }
    if ui.button(t("Delete")).clicked() {
        relocate(world, editor, view, node, None, |context| nodes::delete(context, node));
    }
    let siblings = || brain.nodes_in(brain.scope_of(node));
    let earlier = siblings().take_while(|other| other.index < node.index).last().map(Placement::Before);
    let later = siblings().find(|other| other.index > node.index).map(Placement::After);
    let mut arrow = |symbol: &str, label: &str, placement: Option<Placement>| {
        let is_clicked = ui.add_enabled_ui(placement.is_some(), |ui| widgets::icon(ui, symbol, label)).inner;
        if is_clicked && let Some(placement) = placement {
            move_to(world, editor, view, node, placement);
        }
    };
    arrow("⏶", t("move it up"), earlier);
    arrow("⏷", t("move it down"), later);
    ui.weak(t("or drag")).on_hover_text(t("Drag a node between two others, or onto one that has a scope."));
}

/// Adds the buttons that copy and paste a node, and returns what is to be pasted.
fn copy_and_paste(ui: &mut Ui, editor: &mut Editor, view: &View) -> Option<Copied> {
    let clipboard = &mut editor.panels.clipboard.node;
    let copy =
        ui.button(t("Copy")).on_hover_text(t("The selected node and all below it, to paste into any brain."));
    widgets::name(&copy, WidgetType::Button, "copy the node");
    if copy.clicked() {
        *clipboard = Some(Copied { brain: view.brain().clone(), node: view.node().index, row: 0 });
    }
    let copied = clipboard.as_ref()?;
    let paste = ui.button(t("Paste"));
    widgets::name(&paste, WidgetType::Button, "paste the node");
    let id = copied.brain.nodes()[copied.node].id();
    paste
        .on_hover_text(tr!("Add a copy of {id} after the selected node.", id))
        .clicked()
        .then(|| copied.clone())
}

fn move_to(world: &mut World, editor: &mut Editor, view: &View, node: &Node, placement: Placement) {
    let path = placement.path_of(view.brain(), node.id());
    relocate(world, editor, view, node, Some(path), |context| nodes::move_to(context, node, placement));
}

/// Makes an edit that gives a node another path, or none, and lets the game's level follow.
pub(super) fn relocate(
    world: &mut World,
    editor: &mut Editor,
    view: &View,
    node: &Node,
    to: Option<String>,
    rewrite: impl FnOnce(&EditContext) -> Rewritten,
) {
    let others = editor.document.catalog.link_all(world);
    let context = EditContext { others: &others, ..editor.document.context(view.brain()) };
    let mut changes = rewrite(&context);
    if to.as_deref() != Some(node.path()) {
        let brains = nodes::appearances(&context, node)
            .filter(|(_, path)| *path == node.path())
            .map(|(brain, _)| brain.path().to_owned())
            .collect();
        let moved = BotEdit::NodeMoved { brains, from: node.path().to_owned(), to: to.clone() };
        if let Ok(changes) = &mut changes {
            changes.extend(editor.document.level_change(world, &moved));
        }
    }
    if !editor.document.try_apply(world, changes) {
        return;
    }

    // The click that ended a rename may have selected another node, which then stays selected.
    let previous = view.brain().nodes()[..node.index].last().map(Node::path);
    if editor.selection.node == view.selected
        && let Some(path) = to.as_deref().or(previous)
    {
        editor.selection.select_node(path);
    }
}
