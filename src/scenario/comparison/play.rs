//! Playing seeds, on one thread or several.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc,
    },
    thread,
};

use super::{Comparison, ContenderResult, Experiment, Seeds, Stopped, shard::ShardRow, tally::Tally};
use crate::{
    file::{Diagnostic, Diagnostics},
    platform::{block_on, yield_now},
    plugin::DecisionCosts,
    scenario::{
        Matchup, Measures, Progress, Purpose, RunSetup, Runner, Simulation,
        activity::Activity,
        loaded::LoadedScenario,
        measure::Mean,
        simulation::{RunPlan, catch_panic},
    },
};

/// A comparison whose files have been read.
pub(crate) struct ComparisonPlan {
    loaded: LoadedScenario,
    experiment: Experiment,
}

/// Something that the command line shows before the comparison has ended.
pub(crate) enum Event<'a> {
    Warning(&'a Diagnostic),
    /// A seed has finished. Rows come in the order of the seeds.
    Row(&'a ShardRow),
}

/// Why a seed did not finish.
pub(crate) enum SeedError {
    Interrupted,
    Failed(Diagnostics),
}

impl<E: Into<Diagnostics>> From<E> for SeedError {
    fn from(errors: E) -> Self {
        Self::Failed(errors.into())
    }
}

impl Runner {
    /// Plays each seed once for each contender, and says how they differ. A seed that is repeated counts once.
    ///
    /// An error or a panic in one run ends the work, and the seeds that had finished are in the [`Stopped`].
    pub fn compare(&self, seeds: impl IntoIterator<Item = u64>) -> Result<Comparison, Stopped> {
        block_on(self.compare_async(seeds))
    }

    /// Like [`compare`](Self::compare), for a [`Task`](crate::platform::Task). A browser needs this form.
    pub async fn compare_async(&self, seeds: impl IntoIterator<Item = u64>) -> Result<Comparison, Stopped> {
        let seeds: BTreeSet<u64> = seeds.into_iter().collect();
        self.play_comparison(&self.plan_comparison()?, &seeds.into_iter().collect(), |_| {}).await
    }

    /// Reads the brains, so that a fault in one is known before any output is created.
    pub(crate) fn plan_comparison(&self) -> Result<ComparisonPlan, Diagnostics> {
        if self.contenders.len() < 2 {
            let error = self.error(format!("{} has fewer than two contenders", self.scenario.name()));
            return Err(error
                .with_help("add a bot to the map's `contenders`, a cast, or a `Contender`")
                .into());
        }
        let loaded = self.load()?;
        Ok(ComparisonPlan { experiment: Experiment::new(self, &loaded)?, loaded })
    }

    pub(crate) async fn play_comparison(
        &self,
        ComparisonPlan { loaded, experiment }: &ComparisonPlan,
        seeds: &Seeds,
        mut tell: impl FnMut(Event),
    ) -> Result<Comparison, Stopped> {
        let Some(first_seed) = seeds.iter().next() else {
            let error = self.error("there are no seeds to play").with_help("give a range, like 0..50");
            return Err(Diagnostics::from(error).into());
        };
        self.progress.begin(seeds.count());

        let warnings = self.trial_warnings(loaded, first_seed).await?;
        for warning in warnings.iter() {
            tell(Event::Warning(warning));
        }
        // The warnings go in each row, so that a report of the shard repeats them.
        let messages = warnings.iter().map(|warning| warning.message().to_owned());
        let experiment = &experiment.with_warnings(messages.collect());
        let mut tally = Tally::new(experiment.clone());
        let take = |seed, results| {
            let row = ShardRow::new(seed, results, experiment);
            tell(Event::Row(&row));
            tally.add(row);
        };
        let errors = match self.thread_count() {
            1 => self.play_seeds_in_turn(loaded, seeds, take).await,
            _ => self.play_seeds_on_threads(loaded, seeds, take),
        };

        let comparison = tally.conclude().map(|mut comparison| {
            comparison.add_section(|sample| self.scenario.page_section(sample));
            comparison
        });
        match comparison {
            Some(whole) if whole.seeds as u64 == seeds.count() => Ok(whole),
            Some(mut part) => {
                let cause = errors.iter().next().map_or("the comparison was stopped", Diagnostic::message);
                let message = format!("only {} of {} seeds finished: {cause}", part.seeds, seeds.count());
                part.warnings.push(self.error(message).into_warning());
                Err(Stopped { errors, finished: Some(Box::new(part)) })
            }
            None => Err(Stopped { errors, finished: None }),
        }
    }

    /// Hands over each seed that finishes, and returns the first error.
    async fn play_seeds_in_turn(
        &self,
        loaded: &LoadedScenario,
        seeds: &Seeds,
        mut take: impl FnMut(u64, Vec<ContenderResult>),
    ) -> Diagnostics {
        for seed in seeds.iter().take_while(|_| !self.progress.is_stopped()) {
            match play_seed(loaded, seed, None, &self.progress).await {
                Ok(results) => take(seed, results),
                Err(SeedError::Interrupted) => break,
                Err(SeedError::Failed(errors)) => return errors,
            }
            self.progress.advance();
        }
        Diagnostics::default()
    }

    /// Hands over each seed that finishes, in the order of the seeds, and returns the first error.
    fn play_seeds_on_threads(
        &self,
        loaded: &LoadedScenario,
        seeds: &Seeds,
        mut take: impl FnMut(u64, Vec<ContenderResult>),
    ) -> Diagnostics {
        let queue = Mutex::new(seeds.iter());
        let has_failed = AtomicBool::new(false);
        let next_seed = || {
            let may_go_on = !has_failed.load(Relaxed) && !self.progress.is_stopped();
            may_go_on.then(|| queue.lock().unwrap_or_else(PoisonError::into_inner).next()).flatten()
        };
        let (sender, receiver) = mpsc::channel();

        thread::scope(|scope| {
            for _ in 0..seeds.count().min(self.thread_count() as u64) {
                let sender = sender.clone();
                let has_failed = &has_failed;
                scope.spawn(move || {
                    while let Some(seed) = next_seed() {
                        let outcome = block_on(play_seed(loaded, seed, None, &self.progress));
                        has_failed.fetch_or(outcome.is_err(), Relaxed);
                        if sender.send((seed, outcome)).is_err() {
                            return;
                        }
                    }
                });
            }
            drop(sender);

            let mut errors = Diagnostics::default();
            let mut waiting = BTreeMap::new();
            let mut expected = seeds.iter().peekable();
            for (seed, outcome) in receiver {
                if outcome.is_ok() {
                    self.progress.advance();
                }
                waiting.insert(seed, outcome);
                while let Some(seed) = expected.next_if(|seed| waiting.contains_key(seed)) {
                    match waiting.remove(&seed) {
                        Some(Ok(results)) => take(seed, results),
                        Some(Err(SeedError::Failed(found))) if errors.is_empty() => errors = found,
                        _ => {}
                    }
                }
            }
            errors
        })
    }
}

/// Plays the runs of one seed, and gives a result for each contender.
///
/// With `only`, the runs in which that contender does not play are skipped.
pub(in crate::scenario) async fn play_seed(
    loaded: &LoadedScenario,
    seed: u64,
    only: Option<usize>,
    progress: &Progress,
) -> Result<Vec<ContenderResult>, SeedError> {
    catch_panic(&*loaded.scenario, seed, async {
        let is_apart = loaded.scenario.matchup() == Matchup::Apart;
        let mut totals = SeedTotals::new(loaded);
        for rotation in 0..loaded.contenders.len() {
            if is_apart && only.is_some_and(|contender| contender != rotation) {
                continue;
            }
            let plan = RunPlan { seed, rotation, purpose: Purpose::Comparison, is_measured: true };
            let mut run = Simulation::start(loaded, plan).await?;
            while run.step_unless_over()? {
                if progress.is_stopped() {
                    return Err(SeedError::Interrupted);
                }
                yield_now().await;
            }
            run.require_working_brains().await?;
            totals.add_run(loaded, &mut run);
        }
        Ok(totals.into_results(loaded))
    })
    .await?
}

/// The sums over a seed's runs.
struct SeedTotals {
    measures: Measures,
    /// The mean nanoseconds of a decision, for each contender.
    costs: Vec<Mean>,
    results: Vec<ContenderResult>,
}

impl SeedTotals {
    fn new(loaded: &LoadedScenario) -> Self {
        let patch_count = loaded.scenario.floor_plan().map_or(0, |plan| plan.patch_count());
        let blank_results = loaded.contenders.iter().map(|contender| ContenderResult {
            name: contender.declared.title().to_owned(),
            visits: vec![0; patch_count],
            ..Default::default()
        });
        Self {
            measures: Measures::new(&loaded.measures, loaded.contender_names()),
            costs: vec![Mean::default(); loaded.contenders.len()],
            results: blank_results.collect(),
        }
    }

    fn add_run(&mut self, loaded: &LoadedScenario, run: &mut Simulation) {
        run.add_measures_to(&mut self.measures);
        let world = run.world();
        for (result, activity) in self.results.iter_mut().zip(&world.resource::<Activity>().contenders) {
            for (total, visits) in result.visits.iter_mut().zip(&activity.visits) {
                *total = total.saturating_add(*visits);
            }
            if result.timeline.is_empty() && !activity.timeline.is_empty() {
                result.timeline.clone_from(&activity.timeline);
                if !run.is_time_up() {
                    // The run has ended early, so the last node must not be drawn on to the full length.
                    result.timeline.push((run.elapsed().as_secs_f64(), None));
                }
            }
        }

        let Some(costs) = world.get_resource::<DecisionCosts>() else { return };
        let setup = world.resource::<RunSetup>();
        for (total, contender) in self.costs.iter_mut().zip(&loaded.contenders) {
            for (slot, _) in contender.declared.brains() {
                let (time, decisions) = costs.total(&setup.brain_of(slot));
                total.add(time.as_nanos() as f64, decisions as f64);
            }
        }
    }

    fn into_results(mut self, loaded: &LoadedScenario) -> Vec<ContenderResult> {
        let floor_plan = loaded.scenario.floor_plan();
        for ((result, values), cost) in self.results.iter_mut().zip(self.measures.contenders).zip(self.costs)
        {
            for measure in &loaded.measures {
                result.figures.insert(measure.name().to_owned(), values.mean(measure.name()));
            }
            if let Some(plan) = &floor_plan {
                for point in &values.visits {
                    result.visits[plan.patch_at(*point)] += 1;
                }
            }
            result.nodes = values.node_shares();
            result.decision_nanoseconds = cost.value().map(f64::round);
            result.attachment = values.attachment;
        }
        self.results
    }
}
