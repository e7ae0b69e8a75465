//! `ganas compare`

use std::{num::NonZero, path::PathBuf, time::Duration};

use ganas::file::Diagnostic;

use super::{Output, progress, report, sim::DEFAULT_SECONDS};
use crate::{
    arena::Map,
    comparison::{Experiment, Seeds, Tally, play},
    failure::Failure,
    files,
};

#[derive(clap::Args)]
pub struct Options {
    /// A shipped map's name, or a file
    map: String,
    /// The seeds to play; B is left out. Several ranges may be joined by commas
    #[arg(long, value_name = "A..B", default_value = "0..50")]
    seeds: Seeds,
    /// The length of each run, in the game's seconds
    #[arg(long, default_value = DEFAULT_SECONDS, value_parser = super::seconds)]
    seconds: Duration,
    /// Give a contender a brain or a tree of your own
    #[arg(long = "use", value_name = "CONTENDER=FILE", value_parser = swap)]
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

fn swap(text: &str) -> Result<(String, String), &'static str> {
    let (contender, file) =
        text.split_once('=').ok_or("write a contender's name and a file, like tree=mine.tree.ron")?;
    Ok((contender.to_owned(), files::tidy(file)))
}

pub fn run(options: &Options, output: &mut Output) -> Result<(), Failure> {
    let mut map = Map::open(&options.map)?;
    let rivals = map.rivals();
    if rivals.len() < 2 {
        let error = Diagnostic::error(&options.map, "this map has fewer than two contenders");
        return Err(error.with_help("add a bot, and name it in `contenders`").into());
    } else if options.seconds < map.step {
        return Err(Failure::Usage(format!(
            "--seconds must be at least the map's step, {}",
            map.step.as_secs_f64()
        )));
    }
    for (name, file) in &options.swaps {
        let Some(&rival) = rivals.iter().find(|rival| map.bots[**rival].name == *name) else {
            let error = Diagnostic::error(&options.map, format!("there is no contender {name:?}"));
            return Err(error
                .with_choices(
                    "the contenders are",
                    name,
                    rivals.iter().map(|rival| map.bots[*rival].name.as_str()),
                )
                .into());
        };
        // The map's modifiers, and the node that it shows first, were for the old brain.
        (map.bots[rival].brain, map.bots[rival].modifiers, map.inspect) =
            (file.clone(), Default::default(), None);
    }
    let experiment = Experiment::describe(&map, options.seconds, &options.swaps)?;
    let page = options.html.as_deref().map(report::Page::create).transpose()?;
    let threads = options.threads.or(std::thread::available_parallelism().ok()).map_or(1, NonZero::get);

    let (bar, mut tally) = (progress(options.seeds.count()), Tally::new(experiment.clone()));
    play(&map, &experiment, &options.seeds, threads, |row| {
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
