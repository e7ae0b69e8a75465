//! `compare`

mod all_maps;

use std::path::PathBuf;

use super::{
    Catalog, Failure,
    arguments::ManyRuns,
    output::{Output, OutputFile, with_seed_bar},
};
use crate::scenario::{Comparison, Event, Progress, Seeds, Stopped};

#[derive(clap::Args)]
#[command(mut_arg("map", |map| map.required(false).help("A map's name, or its file [default: all the test maps]")))]
pub struct Options {
    /// The seeds to play; B is left out. Several ranges may be joined by commas
    #[arg(long, value_name = "A..B", default_value = "0..50")]
    seeds: Seeds,
    #[command(flatten)]
    runs: ManyRuns,
    /// Write the result as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print a shard for `report`: a line of JSON for each seed, as it finishes
    #[arg(long)]
    json: bool,
}

pub(super) fn run(options: &Options, catalog: &dyn Catalog, output: &mut Output) -> Result<(), Failure> {
    if !options.runs.names_a_map() && catalog.only_map().is_none() {
        return all_maps::run(options, catalog, output);
    }
    let progress = Progress::default();
    let runner = options.runs.open(catalog, &progress)?;
    let plan = runner.plan_comparison()?;
    let page = options.html.as_deref().map(OutputFile::create).transpose()?;

    let mut written = Ok(());
    let mut warnings_shown = 0;
    let result = with_seed_bar(&progress, "Comparing. Ctrl+C stops, and keeps the finished seeds.", |bar| {
        crate::platform::block_on(runner.play_comparison(&plan, &options.seeds, |event| match event {
            Event::Warning(warning) => {
                bar.suspend(|| eprintln!("{warning}\n"));
                warnings_shown += 1;
            }
            Event::Row(row) if options.json && written.is_ok() => {
                // Each row is flushed at once, so that even a killed program leaves what it has finished.
                written = bar.suspend(|| output.json(row).and_then(|()| output.flush()));
                if written.is_err() {
                    progress.stop();
                }
            }
            Event::Row(_) => {}
        }))
    });
    written?;

    if let Some(comparison) = result.as_ref().map_or_else(Stopped::finished, Some) {
        if let Some(page) = page {
            page.write(&comparison.page())?;
        }
        if !options.json {
            output.line(comparison)?;
            output.flush()?;
        }
    }
    // The warnings of the trial run come first in the list, and have been shown.
    for warning in result.iter().flat_map(|whole| whole.warnings().iter()).skip(warnings_shown) {
        eprintln!("\n{warning}");
    }
    result.map(drop).map_err(|stopped| failure(&stopped, &options.seeds))
}

fn failure(stopped: &Stopped, seeds: &Seeds) -> Failure {
    let kept = match stopped.finished().map(Comparison::seeds) {
        Some(count) => format!("The result is of the {count} of {} seeds that finished.", seeds.count()),
        None => "No seed had finished.".to_owned(),
    };
    if stopped.is_interrupted() {
        return Failure::Interrupted(format!("Stopped. {kept}"));
    }
    if stopped.finished().is_some() {
        eprintln!("{kept}\n");
    }
    stopped.errors().clone().into()
}
