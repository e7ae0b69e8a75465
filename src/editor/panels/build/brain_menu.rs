//! Giving a bot another brain, or a new one.

use bevy::prelude::*;
use bevy_egui::egui::{Button, TextEdit, Ui, WidgetType};

use crate::{
    editor::{
        BotEdit, Editor,
        document::{
            catalog::{BRAIN, TREE, beside, is_a},
            levels::BrainName,
            propose::first_fault,
            rewrite::{Change, Refusal, nodes::EMPTY_BRAIN, quoted_path},
        },
        widgets::{self, form::row, style::short_name},
    },
    file::block,
    plugin::{Bot, Brains},
};

pub(super) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, bot: Entity) {
    let current = world.get::<Bot>(bot).and_then(|bot| world.resource::<Brains>().path_of(bot.brain()));
    let Some(current) = current.map(str::to_owned) else {
        row(ui, "brain", "", |ui| ui.weak("taken away for now; this is its last decision"));
        return;
    };
    let was_naming = editor.selection.new_name.is_some();
    row(ui, "brain", &current, |ui| {
        let picked = widgets::choice(
            ui,
            "brain of the bot",
            short_name(&current),
            ui.available_width() - 66.0,
            |ui| {
                let paths = editor.shelf.paths(BRAIN).chain(editor.shelf.paths(TREE));
                paths.fold(None, |picked, path| {
                    widgets::explained(ui, short_name(path), path).then(|| path.to_owned()).or(picked)
                })
            },
        );
        if let Some(path) = picked.filter(|path| *path != current) {
            match first_fault(&editor.faults_with(world, &path, &[], true))
                .filter(|_| editor.shelf.read(world, &path).ok().as_deref() != Some(EMPTY_BRAIN.as_bytes()))
            {
                Some(words) => {
                    editor.edits.report = Some(Err(format!("{} cannot run here: {words}", short_name(&path))))
                }
                None => give(world, editor, bot, &path, None),
            }
        }
        if ui.add(Button::new("New…").selected(editor.selection.new_name.is_some())).clicked() {
            editor.selection.new_name = editor.selection.new_name.is_none().then(String::new);
        }
    });

    let Some(name) = &mut editor.selection.new_name else { return };
    row(ui, "its name", "The name of its file.", |ui| {
        let field = ui.add(TextEdit::singleline(name).hint_text("guard"));
        widgets::name(&field, WidgetType::TextEdit, "name of the new brain");
        if !was_naming {
            field.request_focus();
        }
    });
    let name = name.trim().to_owned();
    let path = |ending: &str| beside(&current, &name, ending);
    let variant = block("(", [format!("extends: {}", quoted_path(&path(BRAIN), &current))], ")\n");
    let tree = new_tree(&format!("Action({:?})", editor.some_action()));
    let kinds = [
        ("Empty brain", "Start from nothing.", BRAIN, EMPTY_BRAIN, true),
        (
            "Variant",
            "This brain with your changes, which leave the original as it is.",
            BRAIN,
            &variant,
            is_a(&current, BRAIN),
        ),
        ("Tree", "A behaviour tree alone.", TREE, &tree, true),
    ];
    row(ui, "", "", |ui| {
        for (title, meaning, ending, text, is_possible) in kinds {
            if !ui
                .add_enabled(is_possible && !name.is_empty(), Button::new(title))
                .on_hover_text(meaning)
                .clicked()
            {
                continue;
            } else if editor.shelf.is_free(world, &path(ending)) {
                give(world, editor, bot, &path(ending), Some(text));
                editor.selection.new_name = None;
            } else {
                editor.edits.report =
                    Some(Err(format!("There is already a {}. Choose another name.", path(ending))));
            }
        }
    });
}

pub(super) fn new_tree(first_step: &str) -> String {
    block("(", ["inputs: {}".to_owned(), format!("root: {}", block("Sequence([", [first_step], "])"))], ")\n")
}

/// `text` is that of a new file.
fn give(world: &mut World, editor: &mut Editor, bot: Entity, path: &str, text: Option<&str>) {
    let brain = BrainName::Path(path.to_owned());
    let mut step = editor.bot_step(world, bot, Some(BotEdit::Brain { bot, path: path.to_owned() }), |mind| {
        (mind.brain, mind.personality) = (brain, default())
    });
    step.files.extend(text.map(|text| Change::creating(path, text)));
    editor.propose(world, Ok::<_, Refusal>(step));
    editor.selection.below = None;
    editor.selection.tree_row = None;
}
