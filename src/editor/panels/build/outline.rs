//! The list of a brain's nodes, to select from and to rearrange.

use bevy::prelude::World;
use bevy_egui::egui::{Button, CursorIcon, Response, ScrollArea, Sense, Stroke, StrokeKind, Ui};

use crate::{
    brain::Node,
    editor::{
        BotEdit, Editor,
        document::rewrite::{
            Context, Rewritten,
            nodes::{self, Spot},
        },
        panels::{inspector, view::View},
        widgets::{self, style},
    },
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
            let spot =
                response.dnd_hover_payload::<Dragged>().and_then(|_| drop_spot(ui, view, node, &response));
            let dropped =
                response.dnd_release_payload::<Dragged>().and_then(|dragged| view.brain().node(&dragged.0));
            if let Some((dropped, spot)) =
                dropped.zip(spot).filter(|(dropped, _)| dropped.index != node.index)
            {
                move_to(world, editor, view, dropped, spot);
            }
        }
    });
    ui.horizontal(|ui| buttons(ui, world, editor, view));
}

/// Shows where a drop on this row would go. The middle of a node with a scope is its inside.
fn drop_spot<'a>(ui: &Ui, view: &View, node: &'a Node, row: &Response) -> Option<Spot<'a>> {
    let share = (ui.ctx().pointer_interact_pos()?.y - row.rect.top()) / row.rect.height();
    let has_scope = view.brain().child_scope(node).is_some();
    let stroke = Stroke::new(2.0, style::ATTENTION);
    if has_scope && (0.25..0.75).contains(&share) {
        ui.painter().rect_stroke(row.rect, 4, stroke, StrokeKind::Inside);
        return Some(Spot::Inside(node));
    }
    ui.painter().hline(
        row.rect.x_range(),
        if share < 0.5 { row.rect.top() + 1.0 } else { row.rect.bottom() - 1.0 },
        stroke,
    );
    Some(if share < 0.5 { Spot::Before(node) } else { Spot::After(node) })
}

fn buttons(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    let brain = view.brain();
    let node = view.node();
    let beside = Spot::After(node);
    let mut added = None;
    if ui.button("Add node").on_hover_text("In the scope of the selected one.").clicked() {
        let id = beside.free_id(brain, "node");
        added =
            Some((nodes::add(&editor.context(brain), node, &nodes::new_text(&id, editor.some_action())), id));
    }
    if ui.button("Duplicate").clicked() {
        let id = beside.free_id(brain, node.id());
        added = Some((nodes::duplicate(&editor.context(brain), node, &id), id));
    }
    if let Some((changes, id)) = added
        && editor.propose(world, changes)
    {
        editor.selection.select_node(&beside.path_of(brain, &id));
    }
    if ui.add(Button::new("Delete")).clicked() {
        relocate(world, editor, view, node, None, |context| nodes::delete(context, node));
    }
    let siblings = || brain.nodes_in(brain.scope_of(node));
    let earlier = siblings().take_while(|other| other.index < node.index).last().map(Spot::Before);
    let later = siblings().find(|other| other.index > node.index).map(Spot::After);
    for (sign, label, spot) in [("⏶", "move it up", earlier), ("⏷", "move it down", later)] {
        if let Some(spot) = ui
            .add_enabled_ui(spot.is_some(), |ui| widgets::icon(ui, sign, label))
            .inner
            .then_some(spot)
            .flatten()
        {
            move_to(world, editor, view, node, spot);
        }
    }
    ui.weak("or drag").on_hover_text("Drag a node between two others, or onto one that has a scope.");
}

fn move_to(world: &mut World, editor: &mut Editor, view: &View, node: &Node, spot: Spot) {
    let path = spot.path_of(view.brain(), node.id());
    relocate(world, editor, view, node, Some(path), |context| nodes::move_to(context, node, spot));
}

/// Makes an edit that gives a node another path, or none, and lets the game's level follow.
pub(super) fn relocate(
    world: &mut World,
    editor: &mut Editor,
    view: &View,
    node: &Node,
    to: Option<String>,
    rewrite: impl FnOnce(&Context) -> Rewritten,
) {
    let others = editor.shelf.link_all(world);
    let context = Context { others: &others, ..editor.context(view.brain()) };
    let brains = nodes::appearances(&context, node)
        .filter(|(_, path)| *path == node.path())
        .map(|(brain, _)| brain.path().to_owned());
    let moved = BotEdit::NodeMoved { brains: brains.collect(), from: node.path().to_owned(), to: to.clone() };
    let level = (to.as_deref() != Some(node.path())).then(|| (editor.level_hook)(world, &moved)).flatten();
    let changes =
        rewrite(&context).map(|changes| changes.into_iter().chain(level.map(Into::into)).collect::<Vec<_>>());
    let neighbour = view.brain().nodes()[..node.index].last().map(|before| before.path().to_owned());
    // The click that ended a rename may have selected another node.
    if editor.propose(world, changes) && editor.selection.node == view.selected {
        to.or(neighbour).into_iter().for_each(|path| editor.selection.select_node(&path));
    }
}
