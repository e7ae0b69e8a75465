//! Giving a bot another brain, or a new one.

use bevy::prelude::*;
use bevy_egui::egui::{Button, TextEdit, Ui, WidgetType};

use crate::{
    editor::{
        BotEdit, Editor,
        document::{
            bot_edits::BrainRef,
            catalog::{BRAIN, TREE, has_suffix, sibling_path},
            rewrite::{FileChange, nodes::EMPTY_BRAIN, quoted_path},
            validation::first_fault,
        },
        widgets::{self, form::row, style::short_name},
    },
    file::block,
    plugin::{Bot, Brains},
    text::{t, tr},
};

/// A kind of file that a new brain can start as.
struct Template {
    title: &'static str,
    tooltip: &'static str,
    path: String,
    text: String,
    is_available: bool,
}

pub(super) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, bot: Entity) {
    let current = world.get::<Bot>(bot).and_then(|bot| world.resource::<Brains>().path_of(bot.brain()));
    let Some(current) = current.map(str::to_owned) else {
        row(ui, t("brain"), "", |ui| ui.weak(t("taken away for now; this is its last decision")));
        return;
    };
    let was_naming = editor.selection.new_name.is_some();
    row(ui, t("brain"), &current, |ui| {
        if let Some(path) = pick_brain(ui, editor, &current) {
            switch_brain(world, editor, bot, &path);
        }
        if ui.add(Button::new(t("New…")).selected(was_naming)).clicked() {
            editor.selection.new_name = if was_naming { None } else { Some(String::new()) };
        }
    });

    let Some(name) = &mut editor.selection.new_name else { return };
    row(ui, t("its name"), t("The name of its file."), |ui| {
        let field = ui.add(TextEdit::singleline(name).hint_text("guard"));
        widgets::name(&field, WidgetType::TextEdit, "name of the new brain");
        if !was_naming {
            field.request_focus();
        }
    });
    let name = name.trim().to_owned();
    row(ui, "", "", |ui| {
        for template in templates(&current, &name, editor.document.registered.default_action()) {
            let is_enabled = template.is_available && !name.is_empty();
            if ui
                .add_enabled(is_enabled, Button::new(template.title))
                .on_hover_text(template.tooltip)
                .clicked()
            {
                create_brain(world, editor, bot, &template);
            }
        }
    });
}

/// Adds the list of brains and trees, and returns the path of another one if it was picked.
fn pick_brain(ui: &mut Ui, editor: &Editor, current: &str) -> Option<String> {
    let catalog = &editor.document.catalog;
    let width = ui.available_width() - 66.0;
    widgets::choice(ui, "brain of the bot", short_name(current), width, |ui| {
        let mut picked = None;
        for path in catalog.paths(BRAIN).chain(catalog.paths(TREE)) {
            if widgets::explained(ui, short_name(path), path) && path != current {
                picked = Some(path.to_owned());
            }
        }
        picked
    })
}

/// Gives the bot an existing brain, unless that cannot run in this game. An empty one may be taken, to be built.
fn switch_brain(world: &mut World, editor: &mut Editor, bot: Entity, path: &str) {
    let is_empty =
        editor.document.catalog.read(world, path).is_ok_and(|bytes| bytes == EMPTY_BRAIN.as_bytes());
    if !is_empty && let Some(fault) = first_fault(&editor.document.faults_in_game(world, path)) {
        editor.document.report_error(tr!(
            "{brain} cannot run here: {fault}",
            brain = short_name(path),
            fault
        ));
        return;
    }
    set_brain(world, editor, bot, path, Vec::new());
}

fn templates(current: &str, name: &str, action: &str) -> [Template; 3] {
    let brain_path = sibling_path(current, name, BRAIN);
    let variant = block("(", [format!("extends: {}", quoted_path(&brain_path, current))], ")\n");
    [
        Template {
            title: t("Empty brain"),
            tooltip: t("Start from nothing."),
            path: brain_path.clone(),
            text: EMPTY_BRAIN.to_owned(),
            is_available: true,
        },
        Template {
            title: t("Variant"),
            tooltip: t("This brain with your changes, which leave the original as it is."),
            path: brain_path,
            text: variant,
            is_available: has_suffix(current, BRAIN),
        },
        Template {
            title: t("Tree"),
            tooltip: t("A behaviour tree alone."),
            path: sibling_path(current, name, TREE),
            text: new_tree(&format!("Action({action:?})")),
            is_available: true,
        },
    ]
}

fn create_brain(world: &mut World, editor: &mut Editor, bot: Entity, template: &Template) {
    let path = &template.path;
    if editor.document.catalog.is_free(world, path) {
        set_brain(world, editor, bot, path, vec![FileChange::creating(path, &template.text)]);
        editor.selection.new_name = None;
    } else {
        editor.document.report_error(tr!("There is already a {path}. Choose another name.", path));
    }
}

/// The text of a tree file that has a sequence of one step.
pub(super) fn new_tree(first_step: &str) -> String {
    let root = block("Sequence([", [first_step], "])");
    block("(", ["inputs: {}".to_owned(), format!("root: {root}")], ")\n")
}

/// Gives a bot the brain at `path`, in the same step to undo as the creation of any files that are new.
pub(crate) fn set_brain(
    world: &mut World,
    editor: &mut Editor,
    bot: Entity,
    path: &str,
    new_files: Vec<FileChange>,
) {
    let edit = BotEdit::Brain { bot, path: path.to_owned() };
    let mut step = editor.document.bot_step(world, bot, Some(edit), |settings| {
        settings.brain = BrainRef::Path(path.to_owned());
        settings.personality = default();
    });
    step.files.extend(new_files);
    editor.document.try_apply_step(world, step);
    editor.selection.bottom_tab = None;
    editor.selection.tree_row = None;
}
