//! `ganas play`

use std::{path::PathBuf, time::Duration};

use ganas::{
    cli::{Command, Failure, RunOptions, parse_seconds},
    file::Diagnostic,
};

use crate::{
    files::{RECORDING_ENDING, ZIP_ENDING, has_ending},
    games::{AllMaps, arena::FIRST_MAP},
    project::{self, Start},
};

#[derive(clap::Args)]
pub struct Options {
    /// A shipped map's name, a *.map.ron file, a Moving AI .map to fill with bots, a *.recording.json,
    /// or a *.zip from the browser
    #[arg(default_value = FIRST_MAP)]
    map: String,
    #[command(flatten)]
    window: WindowOptions,
}

#[derive(clap::Args)]
pub struct WindowOptions {
    #[command(flatten)]
    run: RunOptions,
    /// Save a picture of the window as a PNG file, and quit
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// Run to this moment at once, and pause or take the picture there
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    at: Option<Duration>,
}

impl Options {
    pub fn on_first_map(window: WindowOptions) -> Self {
        Self { map: FIRST_MAP.to_owned(), window }
    }
}

pub fn run(options: Options) -> Result<(), Failure> {
    let Options { mut map, mut window } = options;
    if window.screenshot.as_ref().is_some_and(|path| !has_ending(&path.to_string_lossy(), ".png")) {
        return Err(Failure::Usage("a screenshot's name must end in .png".to_owned()));
    }
    if has_ending(&map, ZIP_ENDING) {
        let start = enter_project(&map)?;
        if start.tutorial {
            return super::tutorial::run(&super::tutorial::Options::default());
        }
        map = start.map;
        window.run = window.run.with_default_seed(start.seed);
    }
    #[cfg(feature = "playground")]
    let Some(obstacle) = crate::playground::missing_display() else { return window::open(&map, window) };
    #[cfg(not(feature = "playground"))]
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

    Command::simulate(&map, window.run).run(&AllMaps)
}

/// Unpacks a zip, and makes its folder the current one.
fn enter_project(zip: &str) -> Result<Start, Failure> {
    let folder = project::unpack_beside(zip)?;
    let name = folder.to_string_lossy();
    ganas::platform::set_current_folder(&folder)
        .map_err(|cause| Diagnostic::error(&name, format!("cannot enter {name}: {cause}")))?;
    eprintln!(
        "{zip} is unpacked in the folder {name}. Edits are saved there, so run ganas there next time.\n"
    );
    Ok(Start::read()?)
}

#[cfg(feature = "playground")]
pub mod window {
    use std::sync::Arc;

    use ganas::{
        file::MAX_TABLE_BYTES,
        prelude::History,
        scenario::{Runner, Scenario},
    };

    use super::*;
    use crate::{
        files, games,
        playground::{MapOpener, WindowStart, open_window},
    };

    /// Opens the maps that are chosen in the window. Of the command's options, only the seed applies to them.
    pub fn map_opener(seed: u64) -> MapOpener {
        Arc::new(move |name| Ok(games::open(name)?.view(seed, None)))
    }

    pub(super) fn open(name: &str, options: WindowOptions) -> Result<(), Failure> {
        let WindowOptions { run, screenshot, at } = options;
        let mut recording = None;
        if has_ending(name, RECORDING_ENDING) {
            let history = History::from_recording(&files::read_text(name, MAX_TABLE_BYTES)?)?;
            recording = Some((name.to_owned(), history));
        }
        let mut game = games::open(if recording.is_some() { FIRST_MAP } else { name })?;
        for (slot, file) in run.swaps() {
            if !game.use_file(slot, file)? {
                return Err(Failure::Usage(format!("in the window, {name} takes no --use")));
            }
        }
        run.check(&*game)?;
        if let Some(cast) = run.cast() {
            game.choose_cast(cast)?;
        }

        let view = game.view(run.seed(), run.bots());
        let start =
            WindowStart { trace: run.open_trace()?, at, screenshot, recording, ..WindowStart::default() };
        if start.screenshot.is_some() {
            // With no one to mend a broken brain, the moment of the picture would never come.
            Runner::shared(Arc::from(game as Box<dyn Scenario>)).simulate(run.seed())?;
        }
        Ok(open_window(view, map_opener(run.seed()), start)?)
    }
}
