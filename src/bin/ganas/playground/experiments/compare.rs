//! The Compare tab.

use bevy::prelude::*;
use bevy_egui::egui::{ScrollArea, Ui};
use ganas::{
    file::{Diagnostic, Diagnostics},
    platform,
    scenario::{Comparison, MeasureResult, Stopped},
};

use super::{
    job::Job,
    output::{free_path, full_path},
    setup::Setup,
    table,
    widgets::{self, ATTENTION, note},
    workload::CompareWorkload,
};
use crate::playground::current_view;

const MAX_SEEDS: u64 = 100_000;

pub struct CompareTab {
    workload: CompareWorkload,
    running: Option<Running>,
    outcome: Option<Outcome>,
}

struct Running {
    job: Job<Result<Comparison, Stopped>>,
    setup: Setup,
}

struct Outcome {
    setup: Setup,
    /// The comparison of the seeds that finished, if any did.
    comparison: Option<Comparison>,
    /// Whether every seed finished.
    is_whole: bool,
    errors: Diagnostics,
    /// Where the page was saved, or why it could not be.
    page: Option<Result<String, Diagnostic>>,
}

impl CompareTab {
    pub fn new(workload: CompareWorkload) -> Self {
        Self { workload, running: None, outcome: None }
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn has_verdict(&self, world: &World) -> bool {
        self.outcome.as_ref().is_some_and(|outcome| outcome.is_whole && outcome.setup.is_current(world))
    }

    /// Returns whether the work has just ended.
    pub fn collect_result(&mut self) -> bool {
        let Some(running) = &mut self.running else { return false };
        let Some(result) = running.job.take_result() else { return false };
        let result = result.unwrap_or_else(|panic| Err(Diagnostics::from(panic).into()));
        self.outcome = Some(Outcome {
            setup: running.setup.clone(),
            is_whole: result.is_ok(),
            errors: result.as_ref().err().map(Stopped::errors).cloned().unwrap_or_default(),
            comparison: result.map_or_else(Stopped::into_finished, Some),
            page: None,
        });
        self.running = None;
        true
    }

    pub fn show(&mut self, ui: &mut Ui, world: &World) {
        let scenario = current_view(world).scenario(world);
        let contenders = scenario.contenders();
        if contenders.len() < 2 {
            note(ui, "A comparison needs two contenders, and this map has fewer. Add a bot or a cast to it.");
            return;
        }
        let titles: Vec<&str> = contenders.iter().map(|contender| contender.title()).collect();
        ui.label(format!(
            "One run is mostly luck, so this plays many, unseen: {}.",
            titles.join(" against ")
        ));

        let CompareWorkload { seeds, seconds } = &mut self.workload;
        ui.add_enabled_ui(self.running.is_none(), |ui| {
            ui.horizontal(|ui| {
                let hint = "A seed fixes a run's luck. More seeds show smaller differences.";
                widgets::number_field(ui, seeds, 2..=MAX_SEEDS, "seeds", hint);
                widgets::seconds_field(ui, seconds, &*scenario);
            });
        });

        if let Some(running) = &self.running {
            running.job.show(ui, "Keeps the seeds that have finished");
        } else if widgets::start_button(ui, world, &format!("Compare over {seeds} seeds"), None) {
            self.start(world);
        }
        if let Some(outcome) = &mut self.outcome {
            ui.separator();
            ScrollArea::vertical().auto_shrink([false, true]).show(ui, |ui| outcome.show(ui, world));
        }
    }

    fn start(&mut self, world: &World) {
        let CompareWorkload { seeds, seconds } = self.workload;
        let setup = Setup::capture(world);
        let played = setup.clone();
        let job =
            Job::start(async move |progress| played.runner(seconds, progress).compare_async(0..seeds).await);
        self.running = Some(Running { job, setup });
        self.outcome = None;
    }
}

impl Outcome {
    fn show(&mut self, ui: &mut Ui, world: &World) {
        widgets::diagnostics(ui, &self.errors);
        let Some(comparison) = &self.comparison else {
            if self.errors.is_empty() {
                ui.colored_label(ATTENTION, "Stopped before any seed had finished.");
            }
            return;
        };
        widgets::warnings(ui, comparison.warnings());
        if !self.setup.is_current(world) {
            ui.colored_label(ATTENTION, "The map or a brain has changed since this was played.");
        }
        note(ui, comparison.heading());
        if let Some(Ok(path)) = &self.page {
            ui.label(format!("Saved {}. Open it in a browser.", full_path(path)));
        } else if ui.button("Save as a web page").on_hover_text("With error bars and heat maps").clicked() {
            self.page = Some(save_page(comparison));
        }
        if let Some(Err(error)) = &self.page {
            widgets::diagnostics(ui, &error.clone().into());
        }
        show_measures(ui, comparison);

        ui.separator();
        for paragraph in comparison.verdict() {
            ui.label(paragraph);
        }
        ui.separator();
        widgets::command(ui, "The same from a terminal:", comparison.command());
    }
}

/// Returns the page's path.
fn save_page(comparison: &Comparison) -> Result<String, Diagnostic> {
    let path = free_path("comparison", ".html");
    match platform::export(&path, comparison.page().as_bytes()) {
        Ok(()) => Ok(path),
        Err(cause) => Err(Diagnostic::error(&path, format!("cannot write {path}: {cause}"))),
    }
}

/// A game has a few measures of its own, and may have dozens of nodes, so those start folded away.
fn show_measures(ui: &mut Ui, comparison: &Comparison) {
    let is_detail = |measure: &&MeasureResult| measure.is_timed() || measure.name().starts_with("time in ");
    let (details, main): (Vec<_>, Vec<_>) = comparison.measures().iter().partition(is_detail);
    table::show(ui, "measures", comparison, &main);
    if !details.is_empty() {
        ui.collapsing("More measures", |ui| table::show(ui, "details", comparison, &details));
    }
}
