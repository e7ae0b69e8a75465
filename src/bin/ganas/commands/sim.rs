//! `ganas sim`

use std::{
    fmt,
    io::Write,
    path::PathBuf,
    time::{Duration, Instant},
};

use ganas::{
    file::Diagnostic,
    prelude::{Brains, History},
};

use super::{Output, progress};
use crate::{
    failure::Failure,
    files,
    games::{
        arena, football,
        grid_game::{Setup, overcrowding},
        roster,
    },
    maps::Level,
    stepping::keep_history,
    trace::Trace,
};

#[derive(clap::Args)]
pub struct Options {
    /// A shipped map's name, a *.map.ron file, or a Moving AI .map to fill with bots
    pub map: String,
    #[command(flatten)]
    pub run: RunOptions,
    /// How long to run, in the game's seconds [default: 120, or the map's own]
    #[arg(long, value_parser = super::seconds)]
    pub seconds: Option<Duration>,
    /// Save the last minute of decisions as a *.recording.json, for `ganas play` to open
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Say on stderr how long the mean step and the worst one took
    #[arg(long)]
    pub timing: bool,
    /// Print the summary as JSON
    #[arg(long)]
    pub json: bool,
}

/// What `sim` and `play` share.
#[derive(clap::Args)]
pub struct RunOptions {
    /// One seed always gives the same run
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many bots; more than the map has are copies of its own, placed at random
    #[arg(long, value_parser = clap::value_parser!(u32).range(..=crate::games::grid_game::MAX_BOTS as i64))]
    bots: Option<u32>,
    /// Give a contender a brain or a tree of your own; or `home` or `away` a team or a brain; or CAST.ROLE a brain
    #[arg(long = "use", value_name = "CONTENDER=FILE", value_parser = super::swap)]
    swaps: Vec<(String, String)>,
    /// Which of the map's casts plays, in the lab or on the campus [default: the first]
    #[arg(long, value_name = "NAME")]
    cast: Option<String>,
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

    pub fn open_level(&self, name: &str) -> Result<Level, Failure> {
        let mut level = Level::open(name)?;
        if let Some(bots) = self.setup().bots {
            let no_grid = || Failure::Usage("football is eleven a side, so it takes no --bots".to_owned());
            if let Some(fault) = overcrowding(level.grid().ok_or_else(no_grid)?, bots) {
                return Err(Failure::Usage(format!("{fault}; give fewer with --bots")));
            }
        }
        match (&self.cast, &mut level) {
            (Some(cast), Level::Roster(map)) => map.choose_cast(cast)?,
            (Some(_), _) => {
                return Err(Failure::Usage(format!("{name} has no casts, so it takes no --cast")));
            }
            (None, _) => {}
        }
        self.swaps.iter().try_for_each(|(contender, file)| level.swap_in(contender, file))?;
        Ok(level)
    }

    pub fn open_trace(&self) -> Result<Option<Trace>, Failure> {
        Ok(self.trace.as_deref().map(|path| Trace::create(path, self.trace_inputs)).transpose()?)
    }
}

#[derive(Default)]
struct Timing {
    steps: u64,
    total: Duration,
    /// With the step's number.
    worst: (Duration, u64),
}

impl Timing {
    fn of(&mut self, step: impl FnOnce() -> bool) -> bool {
        let start = Instant::now();
        let goes_on = step();
        let taken = start.elapsed();
        self.steps += 1;
        self.total += taken;
        self.worst = self.worst.max((taken, self.steps));
        goes_on
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mean = self.total.as_secs_f64() * 1e3 / self.steps.max(1) as f64;
        let worst = self.worst.0.as_secs_f64() * 1e3;
        let number = self.worst.1;
        write!(
            f,
            "{} steps: the mean took {mean:.2} ms, and the worst, step {number}, {worst:.2} ms",
            self.steps
        )
    }
}

pub fn run(options: &Options, output: &mut Output) -> Result<(), Failure> {
    let level = options.run.open_level(&options.map)?;
    let is_football = matches!(level, Level::Football(_));
    let steps = (options.seconds.unwrap_or(level.length()).as_nanos() / level.step().as_nanos()) as u64;
    let mut game = level.clone().headless(options.run.setup())?;
    if let Some(trace) = options.run.open_trace()? {
        game.app.insert_resource(trace);
    }
    let recording = options
        .record
        .as_deref()
        .map(|path| files::create_output(path).map(|file| (file, files::tidy(path))))
        .transpose()?;
    if recording.is_some() {
        keep_history(game.app.world_mut(), &game.bots);
    }

    // A whole match goes on to the whistle, which waits for a ball in flight.
    let bar = progress(steps);
    let most = if is_football && options.seconds.is_none() { u64::MAX } else { steps };
    let mut timing = Timing::default();
    bar.wrap_iter(0..most).all(|_| timing.of(|| game.step()));
    drop(bar);
    if options.timing {
        eprintln!("{timing}");
    }
    let world = game.app.world_mut();
    Trace::close(world)?;
    if let Some((mut file, path)) = recording {
        let written = file.write_all(world.resource::<History>().to_recording().as_bytes());
        written.map_err(|error| Diagnostic::error(&path, format!("cannot write {path}: {error}")))?;
    }
    let warnings = world.resource::<Brains>().problems();
    if !warnings.is_empty() {
        eprintln!("{warnings}");
    }
    match level {
        Level::Football(_) => output.either(options.json, &football::Summary::of(world)),
        Level::Roster(_) => output.either(options.json, &roster::Summary::of(world)),
        Level::Arena(_) => output.either(options.json, &arena::Summary::of(world)),
    }
}
