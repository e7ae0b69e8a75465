//! `compare` with no map, which plays each of the catalog's questions.

use std::path::Path;

use super::Options;
use crate::{
    cli::{
        Catalog, Failure,
        output::{Output, OutputFile, with_seed_bar},
    },
    platform::block_on,
    scenario::{Progress, Study, program_name},
};

const DEFAULT_PAGE: &str = "ganas-comparison.html";

pub(super) fn run(options: &Options, catalog: &dyn Catalog, output: &mut Output) -> Result<(), Failure> {
    let questions = catalog.questions()?;
    if questions.is_empty() {
        return Err(Failure::Usage("name a map".to_owned()));
    }
    if options.json || options.runs.has_swaps() {
        return Err(Failure::Usage("--json and --use are for one map, so name one".to_owned()));
    }
    // Every map is read first, so that a fault in the last is known before the long work.
    let progress = Progress::default();
    let mut plans = Vec::new();
    for question in &questions {
        let runner = options.runs.open_map(catalog, Some(&question.map), &progress)?;
        plans.push((runner.plan_comparison()?, runner));
    }
    let page_path = options.html.as_deref().unwrap_or(Path::new(DEFAULT_PAGE));
    let page = OutputFile::create(page_path)?;

    let mut study = Study::new(command(options));
    let result = with_seed_bar(&progress, "Comparing. Ctrl+C stops, and keeps the finished maps.", |bar| {
        for (question, (plan, runner)) in questions.iter().zip(&plans) {
            bar.set_message(format!("Comparing on {}", question.map));
            let comparison = match block_on(runner.play_comparison(plan, &options.seeds, |_| {})) {
                Ok(comparison) => comparison,
                Err(stopped) if stopped.is_interrupted() => {
                    return Err(Failure::Interrupted(format!("Stopped before the end of {}.", question.map)));
                }
                Err(stopped) => return Err(stopped.errors().clone().into()),
            };
            for warning in comparison.warnings().iter() {
                bar.suspend(|| eprintln!("{warning}\n"));
            }
            study.add(question, comparison)?;
        }
        Ok(())
    });
    if !study.is_empty() {
        page.write(&study.page())?;
        output.line(format!("{study}\n\nWrote {}", page_path.display()))?;
    }
    result
}

fn command(options: &Options) -> String {
    let mut command = format!("{} compare --seeds {}", program_name(), options.seeds);
    if let Some(length) = options.runs.seconds() {
        command += &format!(" --seconds {}", length.as_secs_f64());
    }
    command
}
