//! The ways on, when an edit to a brain has left its examples unreadable.

use bevy::prelude::World;
use bevy_egui::egui::Ui;

use super::{Book, EXAMPLES, with_text};
use crate::{
    editor::{
        Editor,
        document::{
            propose::first_fault,
            rewrite::{Change, Refusal},
        },
        widgets::{
            self,
            style::{self, short_name},
        },
    },
    file::Diagnostics,
    tune::with_node_renamed,
};

pub(super) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, book: &Book, faults: &Diagnostics) {
    let brain = &book.brain;
    let table = &book.table;
    ui.colored_label(style::ERROR, format!("{}: {}", table.path(), first_fault(faults).unwrap_or_default()));
    if let Some(old) = &book.stranger {
        let line = ui.horizontal_wrapped(|ui| {
            ui.label(format!("{old} is now"));
            let renamed = widgets::choice(ui, "its new name", "Choose a node…".to_owned(), 150.0, |ui| {
                widgets::pick(ui, brain.nodes().iter().map(|node| (node.path(), node.path())))
            });
            renamed.map(Some).or(ui.button("Remove its examples").clicked().then_some(None))
        });
        if let Some(text) = line.inner.and_then(|new| with_node_renamed(brain, table, old, new)) {
            editor.propose(world, Ok::<_, Refusal>(vec![with_text(table, &text)]));
        }
    }
    // A table that could not be decoded has no text here to keep.
    if !table.text().is_empty()
        && ui
            .button("Start a new table")
            .on_hover_text("These examples are kept in a file beside it.")
            .clicked()
    {
        let name = format!("{}_old", short_name(table.path()));
        let aside = editor.shelf.free_path(world, table.path(), &name, EXAMPLES);
        // An empty text would stand for a file that is not there.
        let changes = vec![Change::creating(&aside, table.text()), with_text(table, "\n")];
        editor.propose(world, Ok::<_, Refusal>(changes));
    }
}
