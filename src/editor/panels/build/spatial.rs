//! The sets of places and the influence maps that a brain declares.

use bevy::prelude::World;
use bevy_egui::egui::Ui;

use crate::{
    editor::{
        Editor,
        document::rewrite::{self, Rewritten},
        panels::view::View,
        widgets::{self, form::Form},
    },
    file::{Family, Value},
    spatial::PatternKind,
    text::{t, tr},
};

const NOTE: &str =
    "A node chooses among places with \"for each\". Add a measure under the inputs to score them.";
const NEW_MAP: &str = "(radius: 8, shape: Linear(from: 1, to: 0))";

/// An entry of the brain's `places` or `influence`.
struct Entry<'a> {
    map: &'static str,
    name: &'a str,
    written: &'a Value,
}

pub(super) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    let brain = view.brain();
    ui.collapsing(t("Places and influence"), |ui| {
        widgets::note(ui, t(NOTE));
        let mut edits = Vec::new();
        for places in &brain.0.places {
            let entry = Entry { map: "places", name: &places.name, written: &places.written };
            edits.extend(show_entry(ui, editor, view, entry, |ui, form| form.places(ui, places)));
        }
        if let Some(name) = new_name(ui, "add places", t("Add places, by name")) {
            edits.push(rewrite::add_entry(
                brain,
                "places",
                &name,
                &PatternKind::Grid.description().example(),
            ));
        }

        ui.separator();
        for map in &brain.0.influence {
            let entry = Entry { map: "influence", name: &map.name, written: &map.written };
            edits.extend(show_entry(ui, editor, view, entry, |ui, form| form.influence(ui, map)));
        }
        if let Some(name) = new_name(ui, "add an influence map", t("Add an influence map, by name")) {
            edits.push(rewrite::add_entry(brain, "influence", &name, NEW_MAP));
        }

        if let Some(changes) = edits.pop() {
            editor.document.try_apply(world, changes);
        }
    });
}

fn new_name(ui: &mut Ui, label: &str, hint: &str) -> Option<String> {
    widgets::text(ui, label, "", hint, 200.0).filter(|name| !name.is_empty())
}

/// Adds an entry's name and its fields, and returns the edit that the user has made with them.
fn show_entry(
    ui: &mut Ui,
    editor: &Editor,
    view: &View,
    Entry { map, name, written }: Entry,
    fields: impl FnOnce(&mut Ui, &mut Form),
) -> Option<Rewritten> {
    let context = editor.document.context(view.brain());
    let mut form = Form::new(context, &editor.document.catalog, written);
    let title = ui.horizontal(|ui| {
        ui.strong(name);
        widgets::icon(ui, "✖", &tr!("remove {name} from {map}", name, map))
    });
    ui.indent((map, name), |ui| fields(ui, &mut form));
    if title.inner {
        return Some(rewrite::remove_entry(written.source(), map, name));
    }
    (!form.steps.is_empty()).then(|| rewrite::in_place(&context, written.source(), form.steps))
}
