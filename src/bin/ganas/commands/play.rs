//! `ganas play`

use std::{path::PathBuf, time::Duration};

use ganas::file::Diagnostic;

use super::{Output, sim};
use crate::{arena::FIRST_MAP, failure::Failure};

#[derive(clap::Args)]
pub struct Options {
    /// A shipped map's name, a *.map.ron file, or a Moving AI .map to fill with bots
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
    /// The moment of the run to take the picture at
    #[arg(long, value_name = "SECONDS", requires = "screenshot", value_parser = super::seconds)]
    at: Option<Duration>,
}

impl Options {
    pub fn on_first_map(window: WindowOptions) -> Self {
        Self { map: FIRST_MAP.to_owned(), window }
    }
}

pub fn run(options: Options, output: &mut Output) -> Result<(), Failure> {
    let Options { map, window: WindowOptions { run, screenshot, at } } = options;
    if screenshot.as_ref().is_some_and(|path| !crate::files::has_ending(&path.to_string_lossy(), ".png")) {
        return Err(Failure::Usage("a screenshot's name must end in .png".to_owned()));
    }
    let screenshot = screenshot.map(|path| (path, at.unwrap_or_default()));

    #[cfg(feature = "window")]
    let obstacle = match crate::window::missing_display() {
        Some(obstacle) => obstacle,
        None => {
            return crate::window::open(
                crate::arena::Map::open(&map)?,
                run.setup(),
                run.open_trace()?,
                screenshot,
            );
        }
    };
    #[cfg(not(feature = "window"))]
    let obstacle = "this build has no window";

    if let Some((path, _)) = screenshot {
        let error =
            Diagnostic::error(&path.to_string_lossy(), format!("cannot take a screenshot: {obstacle}"));
        return Err(error.with_help("on a server, run the default build under `xvfb-run`").into());
    }
    eprintln!("Cannot open the window: {obstacle}. Running `ganas sim {map}` instead.\n");
    let seconds = super::seconds(sim::DEFAULT_SECONDS).map_err(Failure::Usage)?;
    sim::run(&sim::Options { map, run, seconds, json: false }, output)
}
