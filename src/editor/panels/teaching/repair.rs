//! Repairing a table of examples that an edit to its brain has made unreadable.

use bevy::prelude::World;
use bevy_egui::egui::Ui;

use super::examples::ExampleFile;
use crate::{
    editor::{
        Editor,
        document::{rewrite::FileChange, validation::first_fault},
        widgets::{
            self,
            style::{self, short_name},
        },
    },
    file::Diagnostics,
    text::{t, tr},
    tune::{EXAMPLES_ENDING, with_node_renamed},
};

pub(super) fn show(
    ui: &mut Ui,
    world: &mut World,
    editor: &mut Editor,
    file: &ExampleFile,
    faults: &Diagnostics,
) {
    let table = &file.table;
    ui.colored_label(style::ERROR, format!("{}: {}", table.path(), first_fault(faults).unwrap_or_default()));
    if let Some(old_path) = &file.unknown_node
        && let Some(text) = ui.horizontal_wrapped(|ui| rename_or_remove(ui, file, old_path)).inner
    {
        editor.document.try_apply(world, Ok(vec![file.changed_to(&text)]));
    }

    // A table that could not be decoded has no text here to keep.
    if table.text().is_empty() {
        return;
    }
    if ui
        .button(t("Start a new table"))
        .on_hover_text(t("These examples are kept in a file beside it."))
        .clicked()
    {
        let name = format!("{}_old", short_name(table.path()));
        let backup = editor.document.catalog.free_path(world, table.path(), &name, EXAMPLES_ENDING);
        // The new table is a blank line, since an empty text would stand for a file that is not there.
        let changes = vec![FileChange::creating(&backup, table.text()), file.changed_to("\n")];
        editor.document.try_apply(world, Ok(changes));
    }
}

/// Asks what has become of a node that the brain no longer has. Once answered, returns the table's new text.
fn rename_or_remove(ui: &mut Ui, file: &ExampleFile, old_path: &str) -> Option<String> {
    ui.label(tr!("{old_path} is now", old_path));
    let new_path = widgets::choice(ui, "its new name", t("Choose a node…"), 150.0, |ui| {
        widgets::pick(ui, file.brain.nodes().iter().map(|node| (node.path(), node.path())))
    });
    let wants_removal = ui.button(t("Remove its examples")).clicked();
    if new_path.is_none() && !wants_removal {
        return None;
    }
    with_node_renamed(&file.brain, &file.table, old_path, new_path)
}
