//! `ganas play`

use std::{path::PathBuf, time::Duration};

use ganas::file::Diagnostic;

use super::{Output, sim};
use crate::{
    failure::Failure,
    files::{RECORDING_ENDING, has_ending},
    games::arena::FIRST_MAP,
};

#[derive(clap::Args)]
pub struct Options {
    /// A shipped map's name, a *.map.ron file, a Moving AI .map to fill with bots, or a *.recording.json
    #[arg(default_value = FIRST_MAP)]
    map: String,
    #[command(flatten)]
    window: WindowOptions,
}

#[derive(clap::Args)]
pub struct WindowOptions {
    #[command(flatten)]
    run: sim::RunOptions,
    /// Save a picture of the window as a PNG file, and quit
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// Run to this moment at once, and pause or take the picture there
    #[arg(long, value_name = "SECONDS", value_parser = super::seconds)]
    at: Option<Duration>,
}

impl Options {
    pub fn on_first_map(window: WindowOptions) -> Self {
        Self { map: FIRST_MAP.to_owned(), window }
    }
}

pub fn run(options: Options, output: &mut Output) -> Result<(), Failure> {
    let Options { map, window } = options;
    if window.screenshot.as_ref().is_some_and(|path| !has_ending(&path.to_string_lossy(), ".png")) {
        return Err(Failure::Usage("a screenshot's name must end in .png".to_owned()));
    }
    #[cfg(feature = "window")]
    let Some(obstacle) = crate::playground::missing_display() else { return window::open(&map, window) };
    #[cfg(not(feature = "window"))]
    let obstacle = "this build has no window";

    if let Some(path) = window.screenshot {
        let error =
            Diagnostic::error(&path.to_string_lossy(), format!("cannot take a screenshot: {obstacle}"));
        return Err(error.with_help("on a server, run the default build under `xvfb-run`").into());
    }
    if has_ending(&map, RECORDING_ENDING) {
        let error = Diagnostic::error(&map, format!("cannot show a recording: {obstacle}"));
        return Err(error.with_help("`ganas check` reads one with no window").into());
    }
    eprintln!("Cannot open the window: {obstacle}. Running `ganas sim {map}` instead.\n");

    sim::run(
        &sim::Options { map, run: window.run, seconds: None, record: None, timing: false, json: false },
        output,
    )
}

#[cfg(feature = "window")]
pub mod window {
    use std::sync::Arc;

    use ganas::{file::MAX_TABLE_BYTES, prelude::History};

    use super::*;
    use crate::{
        files,
        games::grid_game::Setup,
        maps::Level,
        playground::{MapOpener, WindowStart, open_window},
    };

    /// Opens the maps that are chosen in the window. Of the command's options, only the seed applies to them.
    pub fn map_opener(seed: u64) -> MapOpener {
        Arc::new(move |name| Ok(Level::open(name)?.view(Setup { seed, ..Setup::default() })))
    }

    pub(super) fn open(name: &str, options: WindowOptions) -> Result<(), Failure> {
        let WindowOptions { run, screenshot, at } = options;
        let mut recording = None;
        if has_ending(name, RECORDING_ENDING) {
            let history = History::from_recording(&files::read_text(name, MAX_TABLE_BYTES)?)?;
            recording = Some((name.to_owned(), history));
        }
        let level = run.open_level(if recording.is_some() { FIRST_MAP } else { name })?;
        let setup = run.setup();
        let start = WindowStart { trace: run.open_trace()?, at, screenshot, recording, tutorial: None };
        if start.screenshot.is_some() {
            // With no one to mend a broken brain, the moment of the picture would never come.
            level.clone().headless(setup)?;
        }
        Ok(open_window(level.view(setup), map_opener(setup.seed), start)?)
    }
}
