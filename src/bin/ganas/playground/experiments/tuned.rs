//! The result of tuning: its verdict, what changed, and the ways to use it.

use bevy::prelude::World;
use bevy_egui::egui::{Button, Color32, Label, Rangef, Sense, Shape, Stroke, Ui, emath::remap, pos2, vec2};
use ganas::{
    curve::ResponseCurve,
    file::{Diagnostics, Source},
    prelude::Editor,
    scenario::{Tuning, shell_quoted},
    tune::Change,
};

use super::{
    output::{free_path, full_path},
    tune::TuneRequest,
    widgets::{self, ATTENTION, GOOD, note},
};
use crate::playground::{canvas::BACKGROUND, current_view};

const THUMBNAIL_SEGMENTS: u8 = 40;

pub struct TunedBrain {
    request: TuneRequest,
    tuning: Tuning,
    /// Where the copy was saved, or why it could not be.
    copy: Option<Result<SavedCopy, Diagnostics>>,
}

struct SavedCopy {
    folder: String,
    brain: String,
    /// The command that compares the copy with the other contenders, if `--use` can name its slot.
    compare_command: Option<String>,
}

impl TunedBrain {
    pub fn new(request: TuneRequest, tuning: Tuning) -> Self {
        Self { request, tuning, copy: None }
    }

    pub fn show(&mut self, ui: &mut Ui, world: &mut World) {
        let colour = if self.tuning.tuned().gain().is_real() { GOOD } else { ATTENTION };
        ui.colored_label(colour, self.tuning.verdict());
        self.show_actions(ui, world);
        widgets::warnings(ui, self.tuning.warnings());

        ui.separator();
        note(ui, format!("What changed in {}, from the grey line to the green:", self.request.slot));
        for change in self.tuning.tuned().revision().changes() {
            ui.horizontal(|ui| {
                thumbnail(ui, change);
                ui.add(Label::new(change.to_string()).wrap());
            });
        }
        ui.separator();
        widgets::command(ui, "The same from a terminal:", &self.request.command());
    }

    fn show_actions(&mut self, ui: &mut Ui, world: &mut World) {
        let changed_files = self.changed_files();
        let is_in_game = |file: &Source| Editor::file(world, file.path()).as_ref() == Some(file);
        let is_applied = !changed_files.is_empty() && changed_files.iter().all(is_in_game);
        let can_apply = !changed_files.is_empty() && self.request.setup.is_current(world);

        ui.horizontal(|ui| {
            let try_it = ui
                .add_enabled(can_apply, Button::new("Try it in the game"))
                .on_hover_text("Makes these changes as one edit, which you can undo or save")
                .on_disabled_hover_text("The map or a brain has changed since the search began.");
            if try_it.clicked() {
                self.apply(world, &changed_files);
            }
            let save = Button::new("Save a copy");
            let save = ui.add_enabled(!matches!(self.copy, Some(Ok(_))), save);
            if save.on_hover_text("Writes the brain and a report into a new folder").clicked() {
                self.copy = Some(self.save_copy(world));
            }
        });
        if is_applied {
            ui.label(
                "Every bot that uses these files now has the tuned curves. \
                 Undo takes them back, and Save writes them over the originals.",
            );
        }
        match &self.copy {
            Some(Ok(copy)) => copy.show(ui),
            Some(Err(errors)) => widgets::diagnostics(ui, errors),
            None => {}
        }
    }

    /// The tuned brain's files that differ from their originals.
    fn changed_files(&self) -> Vec<Source> {
        let originals = self.request.setup.brain_files();
        let files = self.tuning.tuned().revision().brain().files();
        files.iter().filter(|file| !originals.contains(file)).cloned().collect()
    }

    fn apply(&self, world: &mut World, changed_files: &[Source]) {
        // The editor does not yet know the files of a cast that has not played.
        for original in self.request.setup.brain_files() {
            if Editor::file(world, original.path()).is_none() {
                Editor::track_file(world, original);
            }
        }
        Editor::replace_files(world, changed_files);
    }

    fn save_copy(&self, world: &World) -> Result<SavedCopy, Diagnostics> {
        let folder = free_path("tuned", "");
        let brain = self.tuning.save(&folder)?;

        let TuneRequest { setup, slot, .. } = &self.request;
        let is_swappable = current_view(world).scenario(world).use_file(slot, &brain).is_ok();
        let swap = shell_quoted(&format!("{slot}={brain}"));
        let compare_command = is_swappable.then(|| format!("{} --use {swap}", setup.command("compare")));
        Ok(SavedCopy { folder, brain, compare_command })
    }
}

impl SavedCopy {
    fn show(&self, ui: &mut Ui) {
        ui.label(format!(
            "Saved in {}, with report.html. To use it, name {} in place of the original brain in your map or team.",
            full_path(&self.folder),
            self.brain
        ));
        if let Some(command) = &self.compare_command {
            widgets::command(ui, "To test it first (ganas play takes the same --use):", command);
        }
    }
}

/// A small picture of a curve before and after.
fn thumbnail(ui: &mut Ui, change: &Change) {
    let (frame, _) = ui.allocate_exact_size(vec2(72.0, 34.0), Sense::hover());
    ui.painter().rect_filled(frame, 3, BACKGROUND);

    let xs = (0..=THUMBNAIL_SEGMENTS).map(|step| f32::from(step) / f32::from(THUMBNAIL_SEGMENTS));
    let mut heights = Rangef::new(0.0, 1.0);
    for height in xs.clone().flat_map(|x| [change.before().value_at(x), change.after().value_at(x)]) {
        heights = Rangef::new(heights.min.min(height), heights.max.max(height));
    }
    let area = frame.shrink(3.0);
    let line = |curve: &ResponseCurve, colour: Color32| {
        let point = |x: f32| {
            let y = remap(curve.value_at(x), heights, area.bottom()..=area.top());
            pos2(area.left() + x * area.width(), y)
        };
        Shape::line(xs.clone().map(point).collect(), Stroke::new(1.5, colour))
    };
    ui.painter()
        .extend([line(change.before(), Color32::GRAY.gamma_multiply(0.6)), line(change.after(), GOOD)]);
}
