//! The Build tab: the brain's outline, and a form for the selected node.

mod brain_menu;
mod inputs;
mod node_form;
mod outline;
mod tree_form;

use bevy::prelude::{Entity, World};
use bevy_egui::egui::{Button, ScrollArea, Ui};

use super::{layout::why_empty, view::View};
use crate::{
    brain::Brain,
    editor::{
        Editor,
        document::rewrite::{Context, nodes},
    },
    file::{Source, Value},
    plugin::{Bot, Brains},
};

impl Editor {
    pub(crate) fn context<'a>(&'a self, brain: &'a Brain) -> Context<'a> {
        Context { brain, others: self.shelf.brains(), offers: &self.offers }
    }

    /// An action for a new node to start with: one that does no harm, if the game has it.
    pub(crate) fn some_action(&self) -> &str {
        let names = || self.offers.actions.iter().map(|action| action.name.as_str());
        names().find(|name| ["wait", "idle"].contains(name)).or(names().next()).unwrap_or("wait")
    }
}

/// The file of a bot's brain, if it has no nodes yet. That is an error to run, but not to start from.
pub(crate) fn empty_brain(world: &World, bot: Entity) -> Option<Source> {
    let brains = world.resource::<Brains>();
    let handle = world.get::<Bot>(bot)?.brain();
    let file = brains.library.current(brains.path_of(handle)?).filter(|_| brains.get(handle).is_none())?;
    let has_nothing = |root: Value| {
        ["extends", "root"].iter().all(|field| root.field(field).is_none())
            && root.field("nodes").is_none_or(|nodes| nodes.items().is_empty())
    };
    (file.text().trim().is_empty() || Value::parse(file).is_ok_and(has_nothing)).then(|| file.clone())
}

pub(crate) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: Option<&View>) {
    let Some(bot) = editor.selected() else { return };
    brain_menu::show(ui, world, editor, bot);
    if let Some(file) = empty_brain(world, bot) {
        ui.label("This brain is empty. Each node is one thing that the bot could do.");
        if ui.add(Button::new("Add node")).clicked() {
            let first = nodes::add_first(&file, &nodes::new_text("node", editor.some_action()));
            editor.propose(world, first);
        }
        return;
    }
    let Some(view) = view else {
        ui.weak(why_empty(world, editor));
        return;
    };
    if view.glimpse.is_read_only {
        ui.weak("This is the brain as it was then. To edit it, choose \"With my edits\" below, or go back to the present.");
        ui.disable();
    }
    if !view.brain().is_a_tree_alone() {
        outline::show(ui, world, editor, view);
    }
    ui.separator();
    ScrollArea::vertical().id_salt("form").auto_shrink(false).show(ui, |ui| {
        // Not by path: a rename would change every id in the middle of the click that ends it.
        ui.push_id((view.node().index, view.tree_row), |ui| {
            match view.tree_row.or(view.brain().is_a_tree_alone().then_some(0)) {
                Some(row) => tree_form::show(ui, world, editor, view, row),
                None => node_form::show(ui, world, editor, view),
            }
        });
        inputs::show(ui, world, editor, view);
    });
}
