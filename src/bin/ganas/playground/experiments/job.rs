//! Long work in the background, with its progress bar and its Stop button.

use bevy::platform::time::Instant;
use bevy_egui::egui::{Button, ProgressBar, Ui};
use ganas::{file::Diagnostic, platform::Task, scenario::Progress};

/// Work that is stopped when this is dropped.
pub struct Job<T> {
    task: Task<T>,
    progress: Progress,
    started: Instant,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl AsyncFnOnce(&Progress) -> T + Send + 'static) -> Self {
        let progress = Progress::default();
        let shared = progress.clone();
        Self { task: Task::spawn(async move || work(&shared).await), progress, started: Instant::now() }
    }

    /// Gives the result once, when the work has ended.
    pub fn take_result(&mut self) -> Option<Result<T, Diagnostic>> {
        Some(self.task.take_result()?.ok_or_else(|| {
            Diagnostic::error("the window", "the work ended in a panic").with_help("the terminal says where")
        }))
    }

    pub fn was_stopped(&self) -> bool {
        self.progress.is_stopped()
    }

    pub fn show(&self, ui: &mut Ui, stop_hint: &str) {
        ui.horizontal(|ui| {
            if ui.add_enabled(!self.was_stopped(), Button::new("Stop")).on_hover_text(stop_hint).clicked() {
                self.progress.stop();
            }
            let fraction = self.progress.done() as f32 / self.progress.total().max(1) as f32;
            ui.add(ProgressBar::new(fraction).corner_radius(2).text(self.status()));
        });
    }

    fn status(&self) -> String {
        let done = self.progress.done();
        let total = self.progress.total();
        if done == 0 {
            return "Playing the first seed…".to_owned();
        }
        let seconds_left =
            self.started.elapsed().as_secs_f64() * total.saturating_sub(done) as f64 / done as f64;
        let time_left = if seconds_left < 90.0 {
            format!("{:.0} s", (seconds_left / 5.0).ceil() * 5.0)
        } else {
            format!("{:.0} min", seconds_left / 60.0)
        };
        format!("Playing: {done} of {total} seeds done, about {time_left} left")
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.stop();
    }
}
