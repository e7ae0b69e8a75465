//! `ganas sim`

use std::{io::Write, path::PathBuf, time::Duration};

use ganas::{
    file::Diagnostic,
    prelude::{Brains, History},
};

use super::{Output, progress};
use crate::{
    arena::{self, Map, Setup, Summary, Trace},
    failure::Failure,
    files,
};

#[derive(clap::Args)]
pub struct Options {
    /// A shipped map's name, a *.map.ron file, or a Moving AI .map to fill with bots
    pub map: String,
    #[command(flatten)]
    pub run: RunOptions,
    /// How long to run, in the game's seconds
    #[arg(long, default_value = DEFAULT_SECONDS, value_parser = super::seconds)]
    pub seconds: Duration,
    /// Save the last minute of decisions as a *.recording.json, for `ganas play` to open
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Print the summary as JSON
    #[arg(long)]
    pub json: bool,
}

pub const DEFAULT_SECONDS: &str = "120";

/// What `sim` and `play` share.
#[derive(clap::Args)]
pub struct RunOptions {
    /// One seed always gives the same run
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many bots; more than the map has are copies of its own, placed at random
    #[arg(long, value_parser = clap::value_parser!(u32).range(..=100_000))]
    bots: Option<u32>,
    /// Write a line of JSON for each 0.1 s to this file
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Add each bot's inputs and its nodes' values to the trace
    #[arg(long, requires = "trace")]
    trace_inputs: bool,
}

impl RunOptions {
    pub fn setup(&self) -> Setup {
        Setup { seed: self.seed, bots: self.bots.map(|bots| bots as usize), rotation: 0 }
    }

    pub fn open_trace(&self) -> Result<Option<Trace>, Failure> {
        Ok(self.trace.as_deref().map(|path| Trace::create(path, self.trace_inputs)).transpose()?)
    }
}

pub fn run(options: &Options, output: &mut Output) -> Result<(), Failure> {
    let map = Map::open(&options.map)?;
    let steps = (options.seconds.as_nanos() / map.step.as_nanos()) as u64;
    let mut app = arena::headless(map, options.run.setup())?;
    let world = app.world_mut();
    if let Some(trace) = options.run.open_trace()? {
        world.insert_resource(trace);
    }
    let recording = options
        .record
        .as_deref()
        .map(|path| files::create_output(path).map(|file| (file, files::tidy(path))))
        .transpose()?;
    if recording.is_some() {
        arena::keep_history(world);
    }
    for _ in progress(steps).wrap_iter(0..steps) {
        arena::step(world);
    }
    Trace::close(world)?;
    if let Some((mut file, path)) = recording {
        let written = file.write_all(world.resource::<History>().to_recording().as_bytes());
        written.map_err(|error| Diagnostic::error(&path, format!("cannot write {path}: {error}")))?;
    }
    let warnings = world.resource::<Brains>().problems();
    if !warnings.is_empty() {
        eprintln!("{warnings}");
    }
    let summary = Summary::of(world);
    if options.json { output.json(&summary) } else { output.line(summary) }
}
