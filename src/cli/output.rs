//! What commands print and write: results, pages and progress.

use std::{
    fmt::Display,
    fs,
    io::{self, BufWriter, Stdout, Write},
    path::{Path, PathBuf},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use super::{Failure, failure::INTERRUPTED_STATUS};
use crate::{
    file::Diagnostic,
    scenario::{Files, Progress, open_output},
};

const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

/// Standard output, with errors in place of the panics of `println!`.
pub(super) struct Output(BufWriter<Stdout>);

impl Output {
    pub fn new() -> Self {
        Self(BufWriter::new(io::stdout()))
    }

    pub fn line(&mut self, text: impl Display) -> Result<(), Failure> {
        writeln!(self.0, "{text}").map_err(Failure::Output)
    }

    pub fn json(&mut self, object: &impl Serialize) -> Result<(), Failure> {
        serde_json::to_writer(&mut self.0, object).map_err(|error| Failure::Output(error.into()))?;
        self.line("")
    }

    pub fn json_or_text(
        &mut self,
        is_json: bool,
        result: &(impl Serialize + Display),
    ) -> Result<(), Failure> {
        if is_json { self.json(result) } else { self.line(result) }
    }

    pub fn writer(&mut self) -> &mut impl Write {
        &mut self.0
    }

    pub fn flush(&mut self) -> Result<(), Failure> {
        self.0.flush().map_err(Failure::Output)
    }
}

/// A file that is tried before the long work, so that a bad path is known at once.
///
/// It keeps its old content until there is a result to write.
pub(super) struct OutputFile {
    path: PathBuf,
    /// Whether it is an empty file of ours, which is removed if nothing is written.
    is_placeholder: bool,
}

impl OutputFile {
    pub fn create(path: &Path) -> Result<Self, Diagnostic> {
        let is_placeholder = fs::symlink_metadata(path).is_err();
        open_output(path, false)?;
        Ok(Self { path: path.to_owned(), is_placeholder })
    }

    pub fn write(mut self, text: &str) -> Result<(), Diagnostic> {
        let name = Files::tidy(&self.path);
        let written = fs::write(&self.path, text);
        written.map_err(|error| Diagnostic::error(&name, format!("cannot write {name}: {error}")))?;
        self.is_placeholder = false;
        Ok(())
    }
}

impl Drop for OutputFile {
    fn drop(&mut self) {
        if self.is_placeholder {
            // The command is already failing for a better reason than this could.
            _ = fs::remove_file(&self.path);
        }
    }
}

/// A bar on standard error, which shows only if that is a terminal.
pub(super) fn progress_bar(length: u64) -> ProgressBar {
    ProgressBar::new(length).with_finish(ProgressFinish::AndClear)
}

/// Does long work under a bar of the seeds played. Ctrl+C asks the work to stop, and a second one ends the program.
pub(super) fn with_seed_bar<T>(
    progress: &Progress,
    message: &'static str,
    work: impl FnOnce(&ProgressBar) -> T,
) -> T {
    let interrupted = progress.clone();
    // This fails if the game has a handler of its own, which then stays in charge.
    _ = ctrlc::set_handler(move || {
        if interrupted.is_stopped() {
            std::process::exit(INTERRUPTED_STATUS.into());
        }
        interrupted.stop();
    });

    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} seeds, {eta} left");
    let bar = progress_bar(0).with_style(style.expect("the template is valid")).with_message(message);
    let (is_working, has_ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let bar = &bar;
        scope.spawn(move || {
            while has_ended.recv_timeout(REDRAW_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                bar.set_length(progress.total());
                bar.set_position(progress.done());
            }
        });
        let result = work(bar);
        drop(is_working);
        result
    })
}
