//! `ganas tune`

mod page;
mod results;

use std::{fmt, fs, num::NonZero, time::Duration};

use ganas::{
    brain::Brain,
    file::{Diagnostic, Diagnostics, Source},
    tune::{Goal, Search},
};
use indicatif::ProgressStyle;
use serde::Serialize;

use self::results::Results;
use super::{Output, fit::RevisionOptions, progress};
use crate::{
    comparison::{Experiment, Performance, ground, play_seed, quoted},
    failure::Failure,
    files,
    games::grid_game::Setup,
    maps::Level,
};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("goal").required(true))]
pub struct Options {
    /// A shipped map's name, or a file
    map: String,
    /// A measure of `ganas compare` to raise
    #[arg(long, value_name = "MEASURE", group = "goal")]
    more: Option<String>,
    /// A measure to lower
    #[arg(long, value_name = "MEASURE", group = "goal")]
    less: Option<String>,
    /// A measure, and the value that it should have
    #[arg(long, value_name = "MEASURE=N", group = "goal", value_parser = super::assignment)]
    about: Option<(String, f32)>,
    /// Take the contender's measure less the mean of the others'
    #[arg(long)]
    difference: bool,
    /// Whose brain to tune, named as for --use [default: the first]
    #[arg(long, value_name = "NAME")]
    contender: Option<String>,
    /// Give a contender a brain of your own first
    #[arg(long = "use", value_name = "CONTENDER=FILE", value_parser = super::swap)]
    swaps: Vec<(String, String)>,
    #[command(flatten)]
    freedom: RevisionOptions,
    /// The furthest that a height, a constant or a formula's midpoint may move
    #[arg(long, default_value_t = 0.5, value_parser = reach)]
    reach: f32,
    /// How many rounds of candidates
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    rounds: u32,
    /// How many seeds each candidate plays
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    seeds: u32,
    /// How many fresh seeds the closing test plays
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(2..=1_000_000))]
    test_seeds: u32,
    /// The length of each run, in the game's seconds [default: 120, or the map's own]
    #[arg(long, value_parser = super::seconds)]
    seconds: Option<Duration>,
    /// How many runs at a time; by default, one for each core
    #[arg(long)]
    threads: Option<NonZero<usize>>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

fn reach(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|reach| (1e-3..=1e3).contains(reach))
        .ok_or("write a number from 0.001 to 1000, like 0.2")
}

#[derive(Serialize)]
struct Summary {
    command: String,
    contender: String,
    measure: String,
    numbers: usize,
    test_seeds: u32,
    before: f64,
    after: f64,
    /// Towards the goal, with its 95% interval.
    gain: f64,
    low: f64,
    high: f64,
    is_real: bool,
    verdict: String,
    changes: Vec<String>,
    brain: String,
    report: String,
}

/// One contender's measure on a map.
struct Trial<'a> {
    level: Level,
    experiment: Experiment,
    contender: String,
    seat: usize,
    measure: &'a str,
    is_difference: bool,
}

impl Trial<'_> {
    fn measure_of(&self, result: &Performance) -> f64 {
        match self.measure.strip_prefix("time in ") {
            Some(node) => result.nodes.get(node).copied().unwrap_or(0.0),
            None => result.figures.get(self.measure).copied().flatten().unwrap_or(f64::NAN),
        }
    }

    /// A candidate gets a folder of its own, so that others who share its curves go on with the old ones.
    fn results(&self, brain: &Brain, seed: u64) -> Result<Vec<Performance>, Diagnostics> {
        let cannot_write = |cause: std::io::Error| {
            Diagnostic::error(
                brain.path(),
                format!("cannot write a candidate to the temporary folder: {cause}"),
            )
        };
        let folder = tempfile::tempdir().map_err(cannot_write)?;
        let copy = brain.copied_to(&files::tidy(folder.path()))?;
        let mut level = self.level.clone();
        for inner in ["curves", "trees"] {
            fs::create_dir(folder.path().join(inner)).map_err(cannot_write)?;
        }
        copy.files().iter().try_for_each(|file| fs::write(file.path(), file.text())).map_err(cannot_write)?;
        level.revise(&self.contender, copy.path())?;
        Ok(play_seed(
            level.clone().headless(Setup::default())?.app.world_mut(),
            &level,
            &self.experiment,
            seed,
        ))
    }

    fn play(&self, brain: &Brain, seed: u64) -> Result<f64, Diagnostics> {
        let mut measures: Vec<f64> =
            self.results(brain, seed)?.iter().map(|result| self.measure_of(result)).collect();
        let own = measures.remove(self.seat);
        Ok(if self.is_difference { own - measures.iter().sum::<f64>() / measures.len() as f64 } else { own })
    }

    /// Which nodes have a share of time is known only once a seed has been played.
    fn check_measure(&self, brain: &Brain) -> Result<(), Diagnostics> {
        let mut known: Vec<String> =
            self.experiment.measures.iter().map(|measure| measure.name.clone()).collect();
        known.extend(
            brain
                .nodes()
                .iter()
                .filter(|node| node.action().is_some())
                .map(|node| format!("time in {}", node.path()))
                .filter(|_| matches!(self.level, Level::Arena(_))),
        );
        if !known.iter().any(|name| name == self.measure) && self.measure.starts_with("time in ") {
            known.extend(
                self.results(brain, 0)?
                    .iter()
                    .flat_map(|result| result.nodes.keys())
                    .map(|node| format!("time in {node}")),
            );
        }
        if known.iter().any(|name| name == self.measure) {
            return Ok(());
        }
        let error =
            Diagnostic::error(&self.experiment.map, format!("there is no measure {:?}", self.measure));
        Err(error.with_choices("the measures are", self.measure, known.iter().map(String::as_str)).into())
    }
}

impl Options {
    fn goal(&self) -> (&str, Goal) {
        match (&self.more, &self.less, &self.about) {
            (_, Some(measure), _) => (measure, Goal::Least),
            (_, _, Some((measure, wanted))) => (measure, Goal::Near((*wanted).into())),
            (measure, ..) => (measure.as_deref().unwrap_or_default(), Goal::Most),
        }
    }

    fn trial(&self) -> Result<(Trial<'_>, Brain), Failure> {
        let mut level = Level::open(&self.map)?;
        self.swaps.iter().try_for_each(|(contender, file)| level.swap_in(contender, file))?;
        let seats = level.seats();
        let length = self.seconds.unwrap_or(level.length());
        let wanted = self.contender.as_ref().unwrap_or(&seats[0].0);
        let Some((contender, path, seat)) = seats.iter().find(|(name, ..)| name == wanted).cloned() else {
            let error = Diagnostic::error(&self.map, format!("there is no contender {wanted:?}"));
            return Err(error
                .with_choices("the contenders are", wanted, seats.iter().map(|(name, ..)| name.as_str()))
                .into());
        };
        let experiment = Experiment::describe(&self.map, ground(&level), length, &self.swaps)?;
        if length < level.step() {
            return Err(Failure::Usage(format!(
                "--seconds must be at least the map's step, {}",
                level.step().as_secs_f64()
            )));
        } else if self.difference && experiment.contenders.len() < 2 {
            return Err(Failure::Usage("--difference needs a map with two contenders or more".to_owned()));
        } else if self.about.as_ref().is_some_and(|(_, wanted)| !wanted.is_finite()) {
            return Err(Failure::Usage("--about needs a finite number".to_owned()));
        }
        let trial = Trial {
            level,
            experiment,
            contender,
            seat,
            measure: self.goal().0,
            is_difference: self.difference,
        };
        Ok((trial, Brain::load_with(&path, files::read)?))
    }
}

pub fn run(options: &Options, output: &mut Output) -> Result<(), Failure> {
    let (trial, brain) = options.trial()?;
    trial.check_measure(&brain)?;
    let knobs = options.freedom.knobs(&brain)?;
    let search = Search::new(&knobs, options.goal().1)
        .with_rounds(options.rounds as usize)
        .with_seeds(options.seeds.into())
        .with_test_seeds(options.test_seeds.into())
        .with_reach(options.reach)
        .with_threads(options.threads.map_or(0, NonZero::get));
    let subject = format!(
        "{} {} {} {}",
        trial.experiment.fingerprint, trial.contender, trial.measure, trial.is_difference
    );
    let results = Results::open(&options.freedom.out, subject)?;

    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} seeds, {eta} left");
    let bar = progress(search.runs()).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    bar.set_message(format!(
        "Tuning {} numbers. Ctrl+C stops, and the same command goes on.",
        search.numbers()
    ));
    let tuned = search.run(|candidate, seed| {
        results.recall_or(candidate, seed, || trial.play(candidate, seed)).inspect(|_| bar.inc(1))
    })?;
    drop(bar);

    let gain = tuned.gain();
    let measure =
        format!("{}{}", trial.measure, if trial.is_difference { ", less the others'," } else { "" });
    let finding = match (gain.is_real(), gain.interval.1 < 0.0) {
        (true, _) => "The gain is real.",
        (_, true) => "The tuned brain is worse. Keep the original.",
        _ => {
            "The gain is not real: luck could explain it. Keep the original, or give more --rounds, --seeds or --test-seeds."
        }
    };
    let summary = Summary {
        command: ["ganas".to_owned()]
            .into_iter()
            .chain(std::env::args_os().skip(1).map(|word| quoted(&word.to_string_lossy())))
            .collect::<Vec<_>>()
            .join(" "),
        verdict: format!(
            "On {} seeds that it never trained on, {measure} went from {:.2} to {:.2}: {:.2} better, with a 95% interval of {:.2} to {:.2}. {finding}",
            options.test_seeds, gain.before, gain.after, gain.mean, gain.interval.0, gain.interval.1
        ),
        measure: trial.measure.to_owned(),
        contender: trial.contender,
        numbers: search.numbers(),
        test_seeds: options.test_seeds,
        before: gain.before,
        after: gain.after,
        gain: gain.mean,
        low: gain.interval.0,
        high: gain.interval.1,
        is_real: gain.is_real(),
        changes: tuned.revision().changes().iter().map(ToString::to_string).collect(),
        brain: options.freedom.write(tuned.revision().brain())?,
        report: files::tidy(options.freedom.out.join("report.html")),
    };
    Source::new(&summary.report, &page::page(&summary, &tuned)).save()?;
    output.either(options.json, &summary)
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Tuned {} numbers of {}.", self.numbers, self.contender)?;
        self.changes.iter().try_for_each(|change| writeln!(f, "  {change}"))?;
        write!(f, "\n{}\n\nWrote {} and {}", self.verdict, self.brain, self.report)
    }
}
