//! `ganas compare`

use std::{num::NonZero, path::PathBuf, time::Duration};

use ganas::file::Diagnostic;

use super::{Output, progress, report};
use crate::{
    comparison::{Experiment, Seeds, Tally, ground, play},
    failure::Failure,
    maps::Level,
};

#[derive(clap::Args)]
pub struct Options {
    /// A shipped map's name, or a file
    map: String,
    /// The seeds to play; B is left out. Several ranges may be joined by commas
    #[arg(long, value_name = "A..B", default_value = "0..50")]
    seeds: Seeds,
    /// The length of each run, in the game's seconds [default: 120, or the map's own]
    #[arg(long, value_parser = super::seconds)]
    seconds: Option<Duration>,
    /// Give a contender a brain or a tree of your own; or `home` or `away` a team or a brain; or CAST.ROLE a brain
    #[arg(long = "use", value_name = "CONTENDER=FILE", value_parser = super::swap)]
    swaps: Vec<(String, String)>,
    /// How many runs at a time; by default, one for each core
    #[arg(long)]
    threads: Option<NonZero<usize>>,
    /// Write the result as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print a shard for `ganas report`: a line of JSON for each seed, as it finishes
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options, output: &mut Output) -> Result<(), Failure> {
    let mut level = Level::open(&options.map)?;
    options.swaps.iter().try_for_each(|(contender, file)| level.swap_in(contender, file))?;
    let ground = ground(&level);
    let length = options.seconds.unwrap_or(level.length());
    if ground.contenders.len() < 2 {
        let error = Diagnostic::error(&options.map, "this map has fewer than two contenders");
        return Err(error.with_help("add a bot, and name it in `contenders`; or add a cast").into());
    } else if length < level.step() {
        return Err(Failure::Usage(format!(
            "--seconds must be at least the map's step, {}",
            level.step().as_secs_f64()
        )));
    }
    let experiment = Experiment::describe(&options.map, ground, length, &options.swaps)?;
    let page = options.html.as_deref().map(report::Page::create).transpose()?;
    let threads = options.threads.or(std::thread::available_parallelism().ok()).map_or(1, NonZero::get);

    let bar = progress(options.seeds.count());
    let mut tally = Tally::new(experiment.clone());
    play(&level, &experiment, &options.seeds, threads, |row| {
        bar.inc(1);
        if options.json {
            // At once, so that an interrupted run keeps what it has finished.
            output.json(&row).and_then(|()| output.flush())?;
        }
        tally.add(row);
        Ok(())
    })?;
    drop(bar);
    let result = tally.conclude();
    page.map(|page| page.write(&result)).transpose()?;
    if options.json { Ok(()) } else { output.line(result) }
}
