//! Running the search, with a scenario as its simulation.

use std::collections::BTreeSet;

use super::{Tuning, TuningPlan, run_log::RunLog};
use crate::{
    brain::Brain,
    file::{Diagnostic, Diagnostics},
    platform::block_on,
    scenario::{
        Better, Measure, Runner,
        comparison::{ContenderResult, Experiment, SeedError, play_seed},
        loaded::LoadedScenario,
        measure::TIME_IN,
        runner::SlotIndex,
    },
    tune::{Goal, Search},
};

/// A candidate's files get paths in this folder, which is not on disk. Other brains that share its curves keep the old ones.
const CANDIDATE_FOLDER: &str = "ganas-candidate";

/// A measure that has no value on any of this many seeds is taken never to have one.
const SEEDS_TO_FIND_A_VALUE: u64 = 5;

impl Runner {
    /// Searches for better curves for one contender, and tests them on fresh seeds. No file is changed.
    ///
    /// In a browser it gives an error.
    pub fn tune(&self, plan: &TuningPlan) -> Result<Tuning, Diagnostics> {
        self.tune_and_warn(plan, |_| {})
    }

    /// Gives `warn` each warning as soon as it is found, which for most is before the long work.
    pub(crate) fn tune_and_warn(
        &self,
        plan: &TuningPlan,
        mut warn: impl FnMut(&Diagnostic),
    ) -> Result<Tuning, Diagnostics> {
        crate::tune::require_desktop(&self.scenario.name())?;
        let slot = plan.slot.as_deref().map(|name| self.find_slot(name)).transpose()?.unwrap_or_default();
        let loaded = self.load()?;
        let experiment = Experiment::new(self, &loaded)?;
        let trial = Trial { runner: self, loaded: &loaded, plan, slot };
        let original = trial.original();
        let goal = trial.goal()?;
        let knobs = plan.locks.knobs(original, plan.folder.as_deref(), &loaded.files.files)?;
        let mut search = Search::new(&knobs, goal)
            .with_rounds(plan.rounds)
            .with_seeds(plan.seeds)
            .with_test_seeds(plan.test_seeds)
            .with_reach(plan.reach)
            .with_threads(self.thread_count());
        if let Some(kinds) = &plan.kinds {
            search = search.with_moving(kinds);
        }
        if let Some(candidates) = plan.candidates {
            search = search.with_candidates(candidates);
        }
        self.progress.begin(search.runs());

        let slot_name = self.contenders[slot.contender].slots[slot.slot].name.clone();
        let subject =
            format!("{} {slot_name} {} {}", experiment.fingerprint, plan.measure, plan.is_difference);
        let log = plan.folder.as_deref().map(|folder| RunLog::open(folder, &subject)).transpose()?;
        let mut warnings = block_on(self.trial_warnings(&loaded, 0))?;
        for warning in warnings.iter() {
            warn(warning);
        }
        trial.require_a_value()?;

        let tuned = search.run(|candidate, seed| {
            let value = match &log {
                Some(log) => log.get_or_play(candidate, seed, || trial.value(candidate, seed))?,
                None => trial.value(candidate, seed)?,
            };
            self.progress.advance();
            Ok(value)
        })?;
        let changed_files = changed_paths(original, tuned.revision().brain());
        warnings.extend(trial.shared_files_warning(&changed_files).inspect(warn));
        Ok(Tuning {
            changed_files,
            slot: slot_name,
            measure: plan.measure.clone(),
            is_difference: plan.is_difference,
            numbers: search.numbers(),
            test_seeds: plan.test_seeds,
            tuned,
            original: original.clone(),
            files: loaded.files.files.clone(),
            warnings,
            command: None,
        })
    }
}

/// The paths of the original files whose text the search has changed.
fn changed_paths(original: &Brain, tuned: &Brain) -> Vec<String> {
    let changed = tuned.files().iter().filter(|file| !original.files().contains(file));
    changed.map(|file| file.path().to_owned()).collect()
}

/// One slot's measure in a scenario.
struct Trial<'a> {
    runner: &'a Runner,
    loaded: &'a LoadedScenario,
    plan: &'a TuningPlan,
    slot: SlotIndex,
}

impl Trial<'_> {
    fn original(&self) -> &Brain {
        &self.loaded.contenders[self.slot.contender].brains[self.slot.slot]
    }

    /// Checks the plan, and gives its goal.
    fn goal(&self) -> Result<Goal, Diagnostics> {
        let name = &self.plan.measure;
        let refuse = |message: String, help: &str| Err(self.runner.error(message).with_help(help).into());
        if self.plan.is_difference && self.loaded.contenders.len() < 2 {
            return refuse("a difference needs two contenders or more".to_owned(), "add a contender");
        }
        self.check_measure()?;
        let declared = self.loaded.measures.iter().find(|measure| measure.name() == name);
        match (self.plan.goal, declared.and_then(Measure::better)) {
            (Some(goal), _) => Ok(goal),
            (None, Some(Better::More)) => Ok(Goal::Most),
            (None, Some(Better::Less)) => Ok(Goal::Least),
            (None, None) => refuse(
                format!("the measure {name:?} does not say whether more is better"),
                "give the goal: --more, --less or --about, or `TuningPlan::with_goal`",
            ),
        }
    }

    fn require_a_value(&self) -> Result<(), Diagnostics> {
        for seed in 0..SEEDS_TO_FIND_A_VALUE {
            if self.value(self.original(), seed)?.is_finite() {
                return Ok(());
            }
        }
        let seconds = self.loaded.length.as_secs_f64();
        let error = self.runner.error(format!("{:?} has no value in runs of {seconds} s", self.plan.measure));
        Err(error
            .with_help("make the runs longer, choose another measure, or record it in `Scenario::measure`")
            .into())
    }

    /// In the search the other brains kept the original files, so what the changes do to them is not known.
    fn shared_files_warning(&self, changed_files: &[String]) -> Option<Diagnostic> {
        let mut others = BTreeSet::new();
        for brain in self.loaded.all_brains().filter(|brain| brain.path() != self.original().path()) {
            if brain.files().iter().any(|file| changed_files.iter().any(|path| path == file.path())) {
                others.insert(brain.path());
            }
        }
        if others.is_empty() {
            return None;
        }
        let others = Vec::from_iter(others).join(", ");
        let message =
            format!("copying the tuned files over the originals would also change {others}, untested");
        let warning = self.runner.error(message).into_warning();
        Some(warning.with_help("keep the tuned folder whole, and give your bots the brain that is in it"))
    }

    fn check_measure(&self) -> Result<(), Diagnostics> {
        let wanted = &self.plan.measure;
        let mut known: Vec<String> =
            self.loaded.measures.iter().map(|measure| measure.name().to_owned()).collect();
        for (slot, brain) in self.loaded.contenders[self.slot.contender].slots() {
            let actions = brain.nodes().iter().filter(|node| node.action().is_some());
            let labels =
                actions.filter_map(|node| self.runner.scenario.node_label(slot.role.as_deref(), node.path()));
            known.extend(labels.map(|label| format!("{TIME_IN}{label}")));
        }
        // The named branches of trees are known only once a seed has been played.
        if wanted.starts_with(TIME_IN) && !known.contains(wanted) {
            let results = self.play(self.original(), 0)?;
            known.extend(
                results
                    .iter()
                    .flat_map(|result| result.nodes.keys())
                    .map(|label| format!("{TIME_IN}{label}")),
            );
        }
        if known.contains(wanted) {
            return Ok(());
        }
        let error = self.runner.error(format!("there is no measure {wanted:?}"));
        Err(error.with_choices("the measures are", wanted, known.iter().map(String::as_str)).into())
    }

    fn play(&self, candidate: &Brain, seed: u64) -> Result<Vec<ContenderResult>, Diagnostics> {
        let mut loaded = self.loaded.clone();
        loaded.contenders[self.slot.contender].brains[self.slot.slot] =
            candidate.copied_to(CANDIDATE_FOLDER)?;
        let only = (!self.plan.is_difference).then_some(self.slot.contender);
        block_on(play_seed(&loaded, seed, only, &self.runner.progress)).map_err(|error| match error {
            SeedError::Failed(errors) => errors,
            SeedError::Interrupted => self.runner.error("the search was stopped").into(),
        })
    }

    /// The candidate's measure on one seed, or NaN if nothing was recorded.
    fn value(&self, candidate: &Brain, seed: u64) -> Result<f64, Diagnostics> {
        let measure = &self.plan.measure;
        let value_of =
            |result: &ContenderResult| match (result.figures.get(measure), measure.strip_prefix(TIME_IN)) {
                (None, Some(node)) => result.nodes.get(node).copied().unwrap_or(0.0),
                (figure, _) => figure.copied().flatten().unwrap_or(f64::NAN),
            };
        let mut values: Vec<f64> = self.play(candidate, seed)?.iter().map(value_of).collect();
        let own = values.remove(self.slot.contender);
        if !self.plan.is_difference {
            return Ok(own);
        }
        Ok(own - values.iter().sum::<f64>() / values.len() as f64)
    }
}
