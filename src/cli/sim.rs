//! `sim`

use std::{
    fmt,
    path::PathBuf,
    time::{Duration, Instant},
};

use super::{
    Catalog, Failure, RunOptions,
    output::{Output, OutputFile, progress_bar},
    parse_seconds,
};
use crate::{
    file::Diagnostic,
    platform::block_on,
    plugin::{Brains, History},
    scenario::{Files, Runner, Simulation, Trace, catch_panic},
};

#[derive(clap::Args)]
pub struct Options {
    /// A map's name, or its file
    #[arg(required = true)]
    map: Option<String>,
    #[command(flatten)]
    run: RunOptions,
    /// How long to run, in the game's seconds [default: the game's own]
    #[arg(long, value_parser = parse_seconds)]
    seconds: Option<Duration>,
    /// Save the last minute of decisions as a *.recording.json, for the editor to open
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Say on stderr how long the mean step and the worst one took
    #[arg(long)]
    timing: bool,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

impl Options {
    pub(super) fn new(map: &str, run: RunOptions) -> Self {
        Self { map: Some(map.to_owned()), run, seconds: None, record: None, timing: false, json: false }
    }
}

#[derive(Default)]
struct Timing {
    steps: u64,
    total: Duration,
    worst: Duration,
    worst_step: u64,
}

impl Timing {
    fn add_step(&mut self, taken: Duration) {
        self.steps += 1;
        self.total += taken;
        if taken >= self.worst {
            self.worst = taken;
            self.worst_step = self.steps;
        }
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { steps, worst_step, .. } = self;
        let mean = self.total.as_secs_f64() * 1e3 / self.steps.max(1) as f64;
        let worst = self.worst.as_secs_f64() * 1e3;
        write!(
            f,
            "{steps} steps: the mean took {mean:.2} ms, and the worst, step {worst_step}, {worst:.2} ms"
        )
    }
}

pub(super) fn run(options: &Options, catalog: &dyn Catalog, output: &mut Output) -> Result<(), Failure> {
    if options.record.is_some()
        && options.record.as_deref().map(Files::tidy) == options.run.trace_path().map(Files::tidy)
    {
        return Err(Failure::Usage("--trace and --record need a file each".to_owned()));
    }
    let mut runner = options.run.swaps.open(catalog, options.map.as_deref())?;
    options.run.check(runner.scenario())?;
    runner = runner.with_bots(options.run.bots());
    if let Some(cast) = options.run.cast() {
        runner = runner.with_contender(cast)?;
    }
    if let Some(length) = options.seconds {
        runner = runner.with_length(length);
    }
    block_on(catch_panic(runner.scenario(), options.run.seed(), simulate(&runner, options, output)))?
}

async fn simulate(runner: &Runner, options: &Options, output: &mut Output) -> Result<(), Failure> {
    let is_measured = runner.scenario().summarizer().is_none();
    let mut simulation = runner.start_simulation(options.run.seed(), is_measured).await?;
    if let Some(trace) = options.run.open_trace()? {
        simulation.world_mut().insert_resource(trace);
    }
    let recording = options.record.as_deref().map(OutputFile::create).transpose()?;
    if recording.is_some() {
        simulation.keep_history();
    }

    // A game may play on past its own time, but `--seconds` is exact.
    let timing = play(runner, &mut simulation, options.seconds.is_some())?;
    if options.timing {
        eprintln!("{timing}");
    }
    Trace::close(simulation.world_mut())?;
    if let Some(recording) = recording {
        recording.write(&simulation.world().resource::<History>().to_recording())?;
    }
    simulation.require_working_brains().await?;
    let warnings = simulation.world().resource::<Brains>().problems();
    if !warnings.is_empty() {
        eprintln!("{warnings}");
    }
    let summary = simulation.summary();
    if options.json { output.line(summary.json()) } else { output.line(summary) }
}

fn play(runner: &Runner, simulation: &mut Simulation, stops_on_time: bool) -> Result<Timing, Diagnostic> {
    let bar = progress_bar(runner.length().div_duration_f64(runner.scenario().step_length()) as u64);
    let mut timing = Timing::default();
    while !(stops_on_time && simulation.is_time_up()) {
        let start = Instant::now();
        if !simulation.step_unless_over()? {
            break;
        }
        timing.add_step(start.elapsed());
        bar.inc(1);
    }
    Ok(timing)
}
