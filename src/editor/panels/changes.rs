//! The Changes tab: what the unsaved edits do to a brain's behaviour, and the moments that must stay as they are.

mod curve_tile;

use bevy::prelude::World;
use bevy_egui::egui::{Label, RichText, ScrollArea, Ui};

use super::{
    teaching::examples::{self, ExampleFile},
    view::{SideTab, View, part_on_input},
};
use crate::{
    brain::{Brain, Node},
    controller::diff::BrainDiff,
    editor::{
        Editor,
        document::{
            rewrite::{Refusal, Rewritten},
            validation::first_fault,
        },
        widgets::{self, style},
    },
    platform::Task,
    plugin::Brains,
    text::{t, tr},
    tune::Example,
};

const MAX_LISTED: usize = 12;
const ABOUT_EXPECTATIONS: &str = "You are then told as soon as an edit makes it choose otherwise.";

#[derive(Default)]
pub(crate) struct Changes {
    /// The edited brain that was last sent to be compared.
    compared: Option<Brain>,
    /// Comparing takes longer than a frame.
    working: Option<Task<BrainDiff>>,
    /// The last result, after the path of its brain.
    diff: Option<(String, BrainDiff)>,
    is_new_brain: bool,
}

impl Changes {
    /// Takes in a result, and starts on the next if the brain has been edited since.
    fn refresh(&mut self, brain: &Brain, load_saved: impl FnOnce() -> Option<Brain>) {
        if let Some(finished) = self.working.as_mut().and_then(Task::take_result) {
            self.working = None;
            self.diff = self.compared.as_ref().map(|brain| brain.path().to_owned()).zip(finished);
        }
        if self.working.is_some() || self.compared.as_ref().is_some_and(|compared| compared.is_same_as(brain))
        {
            return;
        }
        self.compared = Some(brain.clone());
        let saved = load_saved();
        self.is_new_brain = saved.is_none();
        let edited = brain.clone();
        self.working =
            saved.map(|saved| Task::spawn(async move || BrainDiff::between_async(&saved, &edited).await));
    }
}

pub(super) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    // The brain is looked up, since the view may show it as it was at a moment of the timeline.
    let Some(brain) = world.resource::<Brains>().by_path(view.brain().path()).cloned() else { return };
    ScrollArea::vertical().id_salt("changes").auto_shrink(false).show(ui, |ui| {
        if let Some(file) = editor.panels.expectations.file_of(brain.path()).cloned() {
            show_expectations(ui, world, editor, view, &file);
            ui.separator();
        }
        show_edits(ui, world, editor, &brain);
    });
}

fn show_expectations(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View, file: &ExampleFile) {
    let Ok(kept) = &file.examples else {
        ui.colored_label(style::ATTENTION, t("This brain's expectations no longer fit it."));
        if ui.button(t("Repair them under Teach")).clicked() {
            editor.selection.side_tab = SideTab::Teach;
        }
        return;
    };
    ui.horizontal(|ui| {
        if ui.button(t("Keep this moment")).clicked() {
            editor.document.try_apply(world, keep_moment(view, file));
        }
        let choice = view.winner().map_or(t("nothing"), Node::path);
        ui.add(Label::new(tr!("Here it should choose {choice}.", choice)).truncate());
    });
    if kept.is_empty() {
        widgets::note(ui, t(ABOUT_EXPECTATIONS));
    } else {
        examples::show(ui, world, editor, file, kept);
    }
}

fn keep_moment(view: &View, file: &ExampleFile) -> Rewritten {
    let example = Example::new(view.inspection(), view.winner());
    if !example.holds(view.brain()) {
        return Err(
            "Its curves alone would choose otherwise here: a commitment, a rest, an order or chance \
            decided. An expectation keeps only the inputs, so choose another moment."
                .into(),
        );
    }
    let table = example.added_to(&file.brain, &file.table);
    Ok(vec![file.changed_to(&table.map_err(|faults| Refusal(first_fault(&faults).unwrap_or_default()))?)])
}

fn show_edits(ui: &mut Ui, world: &World, editor: &mut Editor, brain: &Brain) {
    let is_of_brain = |path: &str| brain.files().iter().any(|file| file.path() == path);
    if !editor.document.edits.unsaved().any(is_of_brain) {
        editor.panels.changes.diff = None;
        editor.panels.changes.compared = None;
        ui.weak(t("This brain is as it is saved. Edit it, and what that changes shows here."));
        return;
    }

    let catalog = &editor.document.catalog;
    let changes = &mut editor.panels.changes;
    changes.refresh(brain, || Brain::load_with(brain.path(), |path| catalog.read_saved(world, path)).ok());
    let Some((_, diff)) =
        changes.diff.as_ref().filter(|(path, _)| path == brain.path() && !changes.is_new_brain)
    else {
        ui.weak(if changes.is_new_brain {
            t("There is no saved version to compare with.")
        } else {
            t("Comparing…")
        });
        return;
    };

    ui.label(RichText::new(t("With your unsaved edits")).color(style::FAINT));
    if diff.winners.is_empty() {
        ui.label(diff.no_winner_changes());
    }
    list(ui, &diff.winners);
    for change in diff.curves.iter().take(MAX_LISTED) {
        let Some(node) = change.nodes.first() else { continue };
        if curve_tile::show(ui, change, editor.palette.colour(node)) {
            let input = change.input.as_ref().map(|input| input.name());
            let part =
                brain.node(node).zip(input).and_then(|(node, input)| part_on_input(brain, node, input));
            editor.selection.select_part(node, part.unwrap_or(0));
        }
    }
    say_how_many_more(ui, diff.curves.len());
    list(ui, &diff.settings);
}

fn list(ui: &mut Ui, changes: &[impl ToString]) {
    for change in changes.iter().take(MAX_LISTED) {
        ui.add(Label::new(change.to_string()).wrap());
        ui.add_space(2.0);
    }
    say_how_many_more(ui, changes.len());
}

fn say_how_many_more(ui: &mut Ui, count: usize) {
    if count > MAX_LISTED {
        widgets::note(ui, &tr!("and {count} more", count = count - MAX_LISTED));
    }
}
