//! The controls and notes that both tabs have.

use std::ops::RangeInclusive;

use bevy::prelude::World;
use bevy_egui::egui::{Button, Color32, DragValue, Label, RichText, Ui};
use ganas::{file::Diagnostics, prelude::*, scenario::Scenario};

use crate::playground::canvas::FAINT;

pub const GOOD: Color32 = Color32::from_rgb(120, 215, 150);
pub const ATTENTION: Color32 = Color32::from_rgb(255, 196, 96);
const START_COLOUR: Color32 = Color32::from_rgb(0, 92, 128);
const LONGEST_RUN_SECONDS: u64 = 86_400;

pub fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).color(FAINT));
}

/// A number with its name after it. Screen readers know the field by that name.
pub fn number_field(ui: &mut Ui, value: &mut u64, range: RangeInclusive<u64>, name: &str, hint: &str) {
    let field = ui.add(DragValue::new(value).range(range)).on_hover_text(hint);
    let label = ui.label(name).on_hover_text(hint);
    field.labelled_by(label.id);
}

/// Says so if runs are cut short, since some measures are taken only at the end of a whole one.
pub fn seconds_field(ui: &mut Ui, seconds: &mut u64, scenario: &dyn Scenario) {
    let hint = "The length of each run, by the game's clock";
    number_field(ui, seconds, 1..=LONGEST_RUN_SECONDS, "seconds a run", hint);
    let whole = scenario.length().as_secs();
    if *seconds < whole {
        let hint =
            format!("A whole run of this map is {whole} seconds. Shorter ones are quicker, and show less.");
        ui.label(RichText::new(format!("of {whole}")).color(FAINT)).on_hover_text(hint);
    }
}

/// Returns whether it was clicked. It is disabled, with the reason beside it, while anything is in the way.
pub fn start_button(ui: &mut Ui, world: &World, title: &str, obstacle: Option<&str>) -> bool {
    let is_unsaved = world.resource::<Editor>().has_unsaved_edits();
    let obstacle = obstacle.or(is_unsaved.then_some("Save first: it plays the saved files."));
    let row = ui.horizontal_wrapped(|ui| {
        let button = ui.add_enabled(obstacle.is_none(), Button::new(title).fill(START_COLOUR));
        if let Some(obstacle) = obstacle {
            ui.colored_label(ATTENTION, obstacle);
        }
        button.clicked()
    });
    row.inner
}

/// Shows errors and warnings as the command line does.
pub fn diagnostics(ui: &mut Ui, findings: &Diagnostics) {
    if !findings.is_empty() {
        let colour = if findings.has_errors() { Color32::LIGHT_RED } else { ATTENTION };
        ui.label(RichText::new(findings.to_string().trim_end()).monospace().color(colour));
    }
}

/// Shows a warning that quotes no file as ordinary text, since only a quotation needs a fixed-width font.
pub fn warnings(ui: &mut Ui, warnings: &Diagnostics) {
    for warning in warnings.iter() {
        if warning.line().is_some() {
            diagnostics(ui, &warning.clone().into());
            continue;
        }
        ui.colored_label(ATTENTION, format!("Warning: {}.", warning.message())).on_hover_text(warning.file());
        if let Some(help) = warning.help() {
            note(ui, format!("What to do: {help}."));
        }
    }
}

pub fn command(ui: &mut Ui, introduction: &str, command: &str) {
    note(ui, introduction);
    ui.add(Label::new(RichText::new(command).monospace()).wrap());
}
