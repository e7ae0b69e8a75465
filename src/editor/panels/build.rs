//! The Build tab: the brain's outline, and a form for the selected node.

mod brain_menu;
mod inputs;
mod node_form;
mod outline;
mod spatial;
mod tree_form;

use bevy::prelude::World;
use bevy_egui::egui::{ScrollArea, Ui};

pub(super) use self::brain_menu::set_brain;
use super::view::{View, why_no_view};
use crate::{
    brain::Brain,
    editor::{
        Editor,
        document::{catalog::empty_brain, rewrite::nodes},
    },
    text::t,
};

/// What has been copied. It holds the whole brain as it was, so that it pastes the same after any edit.
#[derive(Default)]
pub(crate) struct Clipboard {
    node: Option<Copied>,
    branch: Option<Copied>,
}

#[derive(Clone)]
struct Copied {
    brain: Brain,
    node: usize,
    /// The row of the node's tree, if a branch was copied.
    row: usize,
}

const READ_ONLY_NOTE: &str = "This is the brain as it was then. To edit it, choose \"With my edits\" below, or go back to the present.";

pub(crate) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: Option<&View>) {
    let Some(bot) = editor.selected() else { return };
    brain_menu::show(ui, world, editor, bot);
    if let Some(file) = empty_brain(world, bot) {
        ui.label(t("This brain is empty. Each node is one thing that the bot could do."));
        if ui.button(t("Add node")).clicked() {
            let text = nodes::new_text("node", editor.document.registered.default_action());
            let first = nodes::add_first(&file, &text);
            editor.document.try_apply(world, first);
        }
        return;
    }
    let Some(view) = view else {
        ui.weak(why_no_view(world, Some(bot)));
        return;
    };
    if view.decision.is_read_only {
        ui.weak(t(READ_ONLY_NOTE));
        ui.disable();
    }
    if !view.brain().is_a_tree_alone() {
        outline::show(ui, world, editor, view);
    }
    ui.separator();
    ScrollArea::vertical().id_salt("form").auto_shrink(false).show(ui, |ui| {
        // The ids use the node's index. Its path would change them in the middle of the click that ends a rename.
        ui.push_id((view.node().index, view.tree_row), |ui| {
            match view.tree_row.or(view.brain().is_a_tree_alone().then_some(0)) {
                Some(row) => tree_form::show(ui, world, editor, view, row),
                None => node_form::show(ui, world, editor, view),
            }
        });
        inputs::show(ui, world, editor, view);
        spatial::show(ui, world, editor, view);
    });
}
