//! What commands print and write: results, pages and progress.

use std::{
    fmt::Display,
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
    file::{Diagnostic, write_bytes},
    scenario::{Progress, cannot_write, check_output},
};

const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

/// Standard output, with errors in place of the panics of `println!`.
pub(super) struct Output(BufWriter<Stdout>);

impl Output {
    pub fn new() -> Self {
        Self(BufWriter::new(io::stdout()))
    }

    /// A line goes to the buffer in one piece, so that a program that is killed has printed only whole lines.
    pub fn line(&mut self, text: impl Display) -> Result<(), Failure> {
        self.0.write_all(format!("{text}\n").as_bytes()).map_err(Failure::Output)
    }

    pub fn json(&mut self, object: &impl Serialize) -> Result<(), Failure> {
        self.line(serde_json::to_string(object).map_err(|error| Failure::Output(error.into()))?)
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
pub(super) struct OutputFile(PathBuf);

impl OutputFile {
    pub fn create(path: &Path) -> Result<Self, Diagnostic> {
        check_output(path)?;
        Ok(Self(path.to_owned()))
    }

    pub fn write(self, text: &str) -> Result<(), Diagnostic> {
        write_bytes(&self.0, text.as_bytes()).map_err(|cause| cannot_write(&self.0, cause))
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
    crate::platform::on_interrupt(move || {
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
