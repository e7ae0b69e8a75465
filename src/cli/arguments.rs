//! The arguments that several commands share.

use std::{num::NonZero, path::PathBuf, sync::Arc, time::Duration};

use super::{Catalog, Failure};
use crate::{
    file::Diagnostic,
    scenario::{Files, Matchup, Progress, Runner, Scenario, Trace, program_name, shell_quoted},
};

const MAX_BOTS: i64 = 100_000;
const MAX_SECONDS: f64 = 365.0 * 86_400.0;

/// The flags that choose one run: those of `sim` that make sense in a window too.
#[derive(clap::Args, Clone, Debug)]
pub struct RunOptions {
    /// One seed always gives the same run [default: 0]
    #[arg(long)]
    seed: Option<u64>,
    /// How many bots, in a game that lets you choose
    #[arg(long, value_parser = clap::value_parser!(u32).range(..=MAX_BOTS))]
    bots: Option<u32>,
    #[command(flatten)]
    pub(super) swaps: Swaps,
    /// Who plays, in a game whose contenders play apart [default: the first]
    #[arg(long, visible_alias = "contender", value_name = "NAME")]
    cast: Option<String>,
    /// Write a line of JSON for each 0.1 s to this file
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Add each bot's inputs and its nodes' values to the trace
    #[arg(long, requires = "trace")]
    trace_inputs: bool,
}

impl RunOptions {
    /// The value of `--seed`.
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(0)
    }

    /// Sets the seed, unless `--seed` has.
    #[must_use]
    pub fn with_default_seed(self, seed: u64) -> Self {
        Self { seed: self.seed.or(Some(seed)), ..self }
    }

    /// The value of `--bots`.
    pub fn bots(&self) -> Option<usize> {
        self.bots.map(|bots| bots as usize)
    }

    /// The value of `--cast`.
    pub fn cast(&self) -> Option<&str> {
        self.cast.as_deref()
    }

    /// The slot and the file of each `--use`.
    pub fn swaps(&self) -> impl Iterator<Item = (&str, &str)> {
        self.swaps.swaps.iter().map(|swap| (swap.slot.as_str(), swap.file.as_str()))
    }

    /// Refuses `--bots` and `--cast` if the scenario does not take them.
    pub fn check(&self, scenario: &dyn Scenario) -> Result<(), Failure> {
        if let Some(count) = self.bots() {
            scenario.accept_bots(count).map_err(Failure::Usage)?;
        }
        let Some(cast) = self.cast() else { return Ok(()) };
        if scenario.matchup() != Matchup::Apart {
            let name = scenario.name();
            return Err(Failure::Usage(format!(
                "{name} has no casts that play apart, so it takes no --cast or --contender"
            )));
        }
        let contenders = scenario.contenders();
        if contenders.iter().all(|contender| contender.name() != cast) {
            let error = Diagnostic::error(&scenario.name(), format!("there is no cast {cast:?}"));
            let names = contenders.iter().map(|contender| contender.name());
            return Err(error.with_choices("the casts are", cast, names).into());
        }
        Ok(())
    }

    pub(super) fn trace_path(&self) -> Option<&PathBuf> {
        self.trace.as_ref()
    }

    /// Starts the trace of `--trace`, if that was given.
    pub fn open_trace(&self) -> Result<Option<Trace>, Failure> {
        let Some(path) = &self.trace else { return Ok(None) };
        Ok(Some(Trace::create(path, self.trace_inputs)?))
    }
}

#[derive(clap::Args, Clone, Debug)]
pub(super) struct Swaps {
    /// Give a contender, or CONTENDER.ROLE, a brain or a tree of your own
    #[arg(long = "use", value_name = "CONTENDER=FILE", value_parser = parse_swap)]
    swaps: Vec<Swap>,
}

#[derive(Clone, Debug)]
struct Swap {
    slot: String,
    file: String,
}

impl Swaps {
    /// Opens the scenario that a command names, with these files in it.
    pub fn open(&self, catalog: &dyn Catalog, map: Option<&str>) -> Result<Runner, Failure> {
        let name = map.map(str::to_owned).or_else(|| catalog.only_map());
        let mut scenario = catalog.open(&name.ok_or_else(|| Failure::Usage("name a map".to_owned()))?)?;
        let mut plain_swaps = Vec::new();
        for swap in &self.swaps {
            if !scenario.use_file(&swap.slot, &swap.file)? {
                plain_swaps.push(swap);
            }
        }

        let mut runner = Runner::shared(Arc::from(scenario));
        for swap in plain_swaps {
            runner = runner.with_brain(&swap.slot, &swap.file)?;
        }
        runner.swaps = self.swaps.iter().map(|swap| format!("{}={}", swap.slot, swap.file)).collect();
        Ok(runner)
    }
}

/// The arguments that `compare` and `tune` share.
#[derive(clap::Args)]
pub(super) struct ManyRuns {
    /// A map's name, or its file
    #[arg(required = true)]
    map: Option<String>,
    /// The length of each run, in the game's seconds [default: the game's own]
    #[arg(long, value_parser = parse_seconds)]
    seconds: Option<Duration>,
    #[command(flatten)]
    swaps: Swaps,
    /// How many runs at a time [default: one for each core]
    #[arg(long)]
    threads: Option<NonZero<usize>>,
}

impl ManyRuns {
    pub fn names_a_map(&self) -> bool {
        self.map.is_some()
    }

    pub fn has_swaps(&self) -> bool {
        !self.swaps.swaps.is_empty()
    }

    pub fn seconds(&self) -> Option<Duration> {
        self.seconds
    }

    pub fn open(&self, catalog: &dyn Catalog, progress: &Progress) -> Result<Runner, Failure> {
        self.open_map(catalog, self.map.as_deref(), progress)
    }

    /// Like [`open`](Self::open), with another map than the command names.
    pub fn open_map(
        &self,
        catalog: &dyn Catalog,
        map: Option<&str>,
        progress: &Progress,
    ) -> Result<Runner, Failure> {
        let runner = self.swaps.open(catalog, map)?;
        let length = self.seconds.unwrap_or(runner.length());
        let step = runner.scenario().step_length();
        if length < step {
            return Err(Failure::Usage(format!(
                "--seconds must be at least the map's step, {}",
                step.as_secs_f64()
            )));
        }
        let mut command = format!("{} compare", program_name());
        if let Some(map) = map {
            command += &format!(" {}", shell_quoted(map));
        }
        let threads = self.threads.map_or(0, NonZero::get);
        Ok(runner.with_length(length).with_threads(threads).with_progress(progress).with_command(&command))
    }
}

/// Reads a length of time in seconds, for a `clap` argument.
pub fn parse_seconds(text: &str) -> Result<Duration, String> {
    match text.parse::<f64>() {
        // Minus zero is in the range, and is not a duration.
        Ok(seconds) if (0.0..=MAX_SECONDS).contains(&seconds) => Ok(Duration::from_secs_f64(seconds.abs())),
        _ => Err("write a number of seconds, from 0 up to a year".to_owned()),
    }
}

/// Reads `NAME=N`.
pub(super) fn parse_assignment(text: &str) -> Result<(String, f32), &'static str> {
    const HELP: &str = "write a name and a number, like health=40, with spaces between several";
    let (name, number) = text.split_once('=').ok_or(HELP)?;
    let number = number.trim().parse().or(Err(HELP))?;
    Ok((name.trim().to_owned(), number))
}

fn parse_swap(text: &str) -> Result<Swap, &'static str> {
    let (slot, file) =
        text.split_once('=').ok_or("write a contender's name and a file, like tree=mine.tree.ron")?;
    Ok(Swap { slot: slot.to_owned(), file: Files::tidy(file) })
}
