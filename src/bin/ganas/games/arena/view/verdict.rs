//! Comparing a map's contenders from the window, while the game goes on.

use std::{
    num::NonZero,
    sync::Arc,
    thread::{self, JoinHandle},
};

use bevy::prelude::*;
use bevy_egui::egui::{self, Button, RichText, ScrollArea, Ui};
use ganas::{
    file::Source,
    prelude::*,
    scenario::{Progress, Runner, Stopped},
};

use crate::games::{self, arena::ArenaRun};
use crate::playground::canvas;

const SEEDS: u64 = 50;

#[derive(Resource, Default)]
pub struct Verdict {
    /// With the count of seeds that it has played.
    running: Option<(JoinHandle<Vec<String>>, Progress)>,
    paragraphs: Vec<String>,
    /// The map and the brains that it is about.
    files: Vec<Source>,
    is_open: bool,
}

fn files_in_use(stage: &ArenaRun, brains: &Brains) -> Vec<Source> {
    let of_brains = stage.brains.iter().filter_map(|brain| brains.get(brain)).flat_map(Brain::files);
    of_brains.chain([stage.map.file.source()]).cloned().collect()
}

fn compare(map: &str, progress: &Progress) -> Result<Vec<String>, Stopped> {
    // One core is left for the window.
    let threads = thread::available_parallelism().map_or(1, NonZero::get).saturating_sub(1).max(1);
    let runner = Runner::shared(Arc::<dyn crate::game::Game>::from(games::open(map)?));
    let runner =
        runner.with_threads(threads).with_progress(progress).with_command(&format!("ganas compare {map}"));
    let comparison = runner.compare(0..SEEDS)?;
    let figures = format!(
        "For the figures and their intervals, on a page:\n{} --html result.html",
        comparison.command()
    );
    Ok(comparison.verdict().iter().cloned().chain([figures]).collect())
}

impl Verdict {
    pub fn is_of_present_files(&self, world: &World) -> bool {
        let is_present = |stage: &ArenaRun| self.files == files_in_use(stage, world.resource());
        !self.paragraphs.is_empty() && world.get_resource::<ArenaRun>().is_some_and(is_present)
    }

    /// The button, and over `map_area` what came of it.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        map_area: egui::Rect,
        stage: &ArenaRun,
        brains: &Brains,
        editor: &Editor,
    ) {
        if let Some((work, _)) = self.running.take_if(|(work, _)| work.is_finished()) {
            self.paragraphs = work.join().unwrap_or_default();
            self.is_open = true;
        }
        if let Some((_, played)) = &self.running {
            ui.label(format!("Playing seed {} of {SEEDS}…", (played.done() + 1).min(SEEDS)));
            return;
        }
        let button =
            ui.add_enabled(!editor.has_unsaved_edits(), Button::new(format!("Compare over {SEEDS} seeds")));
        if button.on_disabled_hover_text("Save first: it plays the saved files.").clicked() {
            let map = stage.map.name.clone();
            let played = Progress::default();
            let count = played.clone();
            let work = move || match compare(&map, &count) {
                Ok(paragraphs) => paragraphs,
                Err(_) => vec![format!("That did not run. `ganas compare {map}` says why.")],
            };
            *self = Self {
                running: Some((thread::spawn(work), played)),
                files: files_in_use(stage, brains),
                ..default()
            };
        }
        self.is_open &= self.files.last().is_some_and(|map| map.path() == stage.map.file.source().path());
        let card = egui::Window::new("Verdict").open(&mut self.is_open).collapsible(false).resizable(false);
        card.fixed_rect(map_area.shrink2([16.0, 26.0].into()).translate([-8.0, -18.0].into())).show(
            ui.ctx(),
            |ui| {
                ScrollArea::vertical().auto_shrink([false, true]).show(ui, |ui| {
                    for (position, paragraph) in self.paragraphs.iter().enumerate() {
                        let is_the_command = position > 0 && position + 1 == self.paragraphs.len();
                        let words = RichText::new(paragraph);
                        ui.label(if is_the_command {
                            words.size(11.0).color(canvas::FAINT)
                        } else {
                            words.color(canvas::TEXT)
                        });
                    }
                });
            },
        );
    }
}
