//! The Undo, Redo, Revert and Save buttons, and the line that says what is unsaved.

use bevy::prelude::World;
use bevy_egui::egui::{Align, Button, Key, KeyboardShortcut, Label, Layout, Modifiers, RichText, Ui};

use crate::{
    editor::{
        Editor,
        document::edits::{Edits, is_served},
        widgets::style,
    },
    platform::with_command_key,
    text::{t, tr},
};

const SAVE: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::S);
const UNDO: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Z);
const REDO: [KeyboardShortcut; 2] = [
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z),
    KeyboardShortcut::new(Modifiers::COMMAND, Key::Y),
];

#[derive(Default)]
pub(crate) struct FileBar {
    /// Counts down to a save that waits for a text field to commit what was typed in it.
    frames_until_save: Option<u8>,
}

impl FileBar {
    /// Handles Ctrl+S while a field has the focus: it leaves the field, and saves once the field has committed.
    fn save_while_typing(&mut self, ui: &Ui, world: &mut World, edits: &mut Edits) {
        if ui.ctx().egui_wants_keyboard_input() && ui.input_mut(|input| input.consume_shortcut(&SAVE)) {
            ui.memory_mut(|memory| memory.stop_text_input());
            self.frames_until_save = Some(2);
        }
        if self.frames_until_save == Some(0) {
            edits.save(world);
        }
        self.frames_until_save = self.frames_until_save.and_then(|frames| frames.checked_sub(1));
    }
}

pub(super) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor) {
    let edits = &mut editor.document.edits;
    let unsaved: Vec<String> = edits.unsaved().map(str::to_owned).collect();
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.horizontal(|ui| {
        if editor.playback.is_live() {
            editor.panels.file_bar.save_while_typing(ui, world, edits);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| buttons(ui, world, edits, &unsaved));
        }
    });

    let status = match &edits.report {
        Some(Ok(report)) => RichText::new(report),
        _ if unsaved.is_empty() => return,
        _ => RichText::new(describe_unsaved(&unsaved)).color(style::ATTENTION),
    };
    ui.with_layout(Layout::top_down(Align::Max), |ui| ui.add(Label::new(status.small()).truncate()));
}

fn describe_unsaved(paths: &[String]) -> String {
    if paths.len() > 2 {
        return tr!("unsaved: {count} files", count = paths.len());
    }
    let names: Vec<&str> = paths.iter().filter_map(|path| path.rsplit('/').next()).collect();
    tr!("unsaved: {files}", files = names.join(", "))
}

/// Adds the buttons from right to left.
fn buttons(ui: &mut Ui, world: &mut World, edits: &mut Edits, unsaved: &[String]) {
    let has_unsaved = !unsaved.is_empty();
    let files = unsaved.join(", ");
    let (label, tooltip) = match is_served(world) {
        true => (t("Download"), tr!("Ctrl+S. Downloads {files}, for the game's server", files)),
        false => (t("Save"), tr!("Ctrl+S. Writes {files}", files)),
    };
    if command(ui, label, has_unsaved, &tooltip, &[SAVE]) {
        edits.save(world);
    }
    if command(ui, t("Revert"), has_unsaved, t("Go back to what is saved. This too can be undone."), &[]) {
        edits.revert(world, unsaved);
    }
    // Redo comes before Undo, whose shortcut would also match with Shift held.
    if command(ui, t("Redo"), edits.can_redo(), "Ctrl+Y", &REDO) {
        edits.redo(world);
    }
    if command(ui, t("Undo"), edits.can_undo(), "Ctrl+Z", &[UNDO]) {
        edits.undo(world);
    }
}

/// Adds a button, and returns whether it was clicked or one of its shortcuts was pressed.
fn command(
    ui: &mut Ui,
    label: &str,
    is_enabled: bool,
    tooltip: &str,
    shortcuts: &[KeyboardShortcut],
) -> bool {
    let is_typing = ui.ctx().egui_wants_keyboard_input();
    let is_pressed =
        !is_typing && shortcuts.iter().any(|shortcut| ui.input_mut(|input| input.consume_shortcut(shortcut)));
    let is_clicked =
        ui.add_enabled(is_enabled, Button::new(label)).on_hover_text(with_command_key(tooltip)).clicked();
    is_clicked || (is_enabled && is_pressed)
}
