//! `tune`

use std::fmt;

use serde::Serialize;

use super::{
    Catalog, Failure,
    arguments::{ManyRuns, parse_assignment},
    fit::RevisionOptions,
    output::{Output, with_seed_bar},
};
use crate::{
    scenario::{Progress, Scenario, Tuning, TuningPlan, program_name, shell_quoted},
    tune::{Goal, NumberKind},
};

#[derive(clap::Args)]
pub struct Options {
    /// A measure to improve, in the direction that it declares [default: the only one that declares a direction]
    #[arg(long, value_name = "MEASURE", group = "goal")]
    better: Option<String>,
    /// A measure of `compare` to raise
    #[arg(long, value_name = "MEASURE", group = "goal")]
    more: Option<String>,
    /// A measure to lower
    #[arg(long, value_name = "MEASURE", group = "goal")]
    less: Option<String>,
    /// A measure, and the value that it should have
    #[arg(long, value_name = "MEASURE=N", group = "goal", value_parser = parse_assignment)]
    about: Option<(String, f32)>,
    /// Take the contender's measure less the mean of the others'
    #[arg(long)]
    difference: bool,
    /// Whose brain to tune, named as for --use [default: the first]
    #[arg(long, value_name = "NAME")]
    contender: Option<String>,
    #[command(flatten)]
    revision: RevisionOptions,
    /// The kinds of number to move, with commas between [default: heights; for a tree, heights,limits]
    #[arg(long = "move", value_name = "KINDS", value_delimiter = ',', ignore_case = true)]
    kinds: Vec<NumberKind>,
    /// The furthest that a height, a constant or a formula's midpoint may move
    #[arg(long, default_value_t = 0.5, value_parser = parse_reach)]
    reach: f32,
    /// How many rounds of candidates
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    rounds: u32,
    /// How many candidates a round has [default: more for more numbers]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(4..=10_000))]
    candidates: Option<u32>,
    /// How many seeds each candidate plays
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = parse_seed_count)]
    seeds: u32,
    /// How many fresh seeds the closing test plays
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(2..=1_000_000))]
    test_seeds: u32,
    #[command(flatten)]
    runs: ManyRuns,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

fn parse_reach(text: &str) -> Result<f32, &'static str> {
    match text.parse() {
        Ok(reach) if (1e-3..=1e3).contains(&reach) => Ok(reach),
        _ => Err("write a number from 0.001 to 1000, like 0.2"),
    }
}

fn parse_seed_count(text: &str) -> Result<u32, &'static str> {
    match text.parse() {
        Ok(count @ 1..=100_000) => Ok(count),
        _ => Err("write a count from 1 to 100000, like 4; `tune` chooses the seeds itself"),
    }
}

#[derive(Serialize)]
struct TuneSummary {
    command: String,
    contender: String,
    measure: String,
    numbers: usize,
    test_seeds: u64,
    before: f64,
    after: f64,
    /// How much nearer to the goal the measure came. `low` and `high` are its 95% interval.
    gain: f64,
    low: f64,
    high: f64,
    is_real: bool,
    verdict: String,
    changes: Vec<String>,
    /// The original files whose copies differ.
    changed_files: Vec<String>,
    brain: String,
    report: String,
}

impl Options {
    /// A plan with the measure and the goal alone.
    fn goal(&self, scenario: &dyn Scenario) -> Result<TuningPlan, Failure> {
        if let Some(measure) = &self.more {
            return Ok(TuningPlan::new(measure).with_goal(Goal::Most));
        }
        if let Some(measure) = &self.less {
            return Ok(TuningPlan::new(measure).with_goal(Goal::Least));
        }
        if let Some((measure, wanted)) = &self.about {
            if !wanted.is_finite() {
                return Err(Failure::Usage("--about needs a finite number".to_owned()));
            }
            return Ok(TuningPlan::new(measure).with_goal(Goal::Near(f64::from(*wanted))));
        }
        if let Some(measure) = &self.better {
            return Ok(TuningPlan::new(measure));
        }
        let measures = scenario.measures();
        let with_a_direction: Vec<_> = measures.iter().filter(|measure| measure.better().is_some()).collect();
        if let [only] = with_a_direction[..] {
            return Ok(TuningPlan::new(only.name()));
        }
        let names: Vec<_> = measures.iter().map(|measure| measure.name()).collect();
        Err(Failure::Usage(format!(
            "give a goal: --better, --more, --less or --about, with one of {names:?}"
        )))
    }

    fn plan(&self, scenario: &dyn Scenario) -> Result<TuningPlan, Failure> {
        if self.difference && scenario.contenders().len() < 2 {
            return Err(Failure::Usage("--difference needs a map with two contenders or more".to_owned()));
        }
        let mut plan = self.goal(scenario)?;
        if let Some(slot) = &self.contender {
            plan = plan.with_slot(slot);
        }
        if !self.kinds.is_empty() {
            plan = plan.with_moving(&self.kinds);
        }
        if let Some(candidates) = self.candidates {
            plan = plan.with_candidates(candidates as usize);
        }
        Ok(plan
            .with_locks(self.revision.locks())
            .with_difference(self.difference)
            .with_reach(self.reach)
            .with_rounds(self.rounds as usize)
            .with_seeds(self.seeds.into())
            .with_test_seeds(self.test_seeds.into())
            .with_folder(&self.revision.out))
    }
}

pub(super) fn run(options: &Options, catalog: &dyn Catalog, output: &mut Output) -> Result<(), Failure> {
    let progress = Progress::default();
    let runner = options.runs.open(catalog, &progress)?;
    let plan = options.plan(runner.scenario())?;
    let result = with_seed_bar(&progress, "Tuning. Ctrl+C stops, and the same command goes on.", |bar| {
        runner.tune_and_warn(&plan, |warning| bar.suspend(|| eprintln!("{warning}\n")))
    });
    let mut tuning = match result {
        Err(_) if progress.is_stopped() => {
            let played = format!("{} of {} seeds", progress.done(), progress.total());
            return Err(Failure::Interrupted(format!(
                "Stopped after {played}. The same command goes on from there."
            )));
        }
        result => result?,
    };

    let command = command_line();
    tuning.command = Some(command.clone());
    let folder = &options.revision.out;
    let gain = tuning.tuned().gain();
    let summary = TuneSummary {
        command,
        contender: tuning.slot.clone(),
        measure: tuning.measure.clone(),
        numbers: tuning.numbers,
        test_seeds: tuning.test_seeds,
        before: gain.before,
        after: gain.after,
        gain: gain.mean,
        low: gain.interval.0,
        high: gain.interval.1,
        is_real: gain.is_real(),
        verdict: tuning.verdict(),
        changes: tuning.tuned().revision().changes().iter().map(ToString::to_string).collect(),
        changed_files: tuning.changed_files.clone(),
        brain: tuning.save(folder)?,
        report: Tuning::report_path(folder),
    };
    output.json_or_text(options.json, &summary)
}

/// The command that this program was started with, quoted for a POSIX shell.
fn command_line() -> String {
    let mut words = vec![program_name()];
    words.extend(std::env::args_os().skip(1).map(|word| shell_quoted(&word.to_string_lossy())));
    words.join(" ")
}

impl fmt::Display for TuneSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "Tuned {} numbers of {}. The largest change in each curve or number:",
            self.numbers, self.contender
        )?;
        for change in &self.changes {
            writeln!(f, "  {change}")?;
        }
        writeln!(f, "\n{}\n", self.verdict)?;
        write!(f, "Wrote {} and {}", self.brain, self.report)?;
        if !self.changed_files.is_empty() {
            write!(f, "\nThe changes are in that folder's copy of {}", self.changed_files.join(", "))?;
        }
        Ok(())
    }
}
