//! A scenario with the settings that all its runs share.

use std::{num::NonZero, sync::Arc, time::Duration};

use super::{
    Contender, Files, Matchup, Progress, Purpose, Scenario, Simulation, loaded::LoadedScenario,
    simulation::RunPlan,
};
use crate::{
    file::{Diagnostic, Diagnostics},
    platform::{block_on, thread_limit},
};

/// Plays a [`Scenario`]: the operations of the command line, as functions.
///
/// `simulate` and `check` are always there; `compare` and `tune` need the feature `cli`.
#[derive(Clone)]
pub struct Runner {
    pub(super) scenario: Arc<dyn Scenario>,
    /// Their paths start from the current folder.
    pub(super) contenders: Vec<Contender>,
    pub(super) length: Duration,
    pub(super) bots: Option<usize>,
    /// The position of the contender that plays a simulation, if contenders play apart.
    soloist: usize,
    threads: Option<NonZero<usize>>,
    pub(super) progress: Progress,
    /// The words before `--seeds` in the command that repeats a comparison.
    pub(super) command: Option<String>,
    /// Each `--use` that was given, as `SLOT=FILE`.
    pub(crate) swaps: Vec<String>,
}

impl Runner {
    /// Runs are as long as the scenario says, and use every core.
    pub fn new(scenario: impl Scenario) -> Self {
        Self::shared(Arc::new(scenario))
    }

    /// Like [`new`](Self::new), for a scenario that is shared or whose type is not known.
    pub fn shared(scenario: Arc<dyn Scenario>) -> Self {
        let files = scenario.files();
        let mut contenders = scenario.contenders();
        for slot in contenders.iter_mut().flat_map(|contender| &mut contender.slots) {
            slot.path = files.path_of_asset(&slot.path);
        }
        Self {
            length: scenario.length(),
            scenario,
            contenders,
            bots: None,
            soloist: 0,
            threads: None,
            progress: Progress::default(),
            command: None,
            swaps: Vec::new(),
        }
    }

    /// Gives a slot another brain, as `--use` does. The path starts from the current folder.
    pub fn with_brain(mut self, slot: &str, path: &str) -> Result<Self, Diagnostic> {
        let found = self.find_slot(slot)?;
        self.contenders[found.contender].slots[found.slot].path = Files::tidy(path);
        self.swaps.push(format!("{slot}={path}"));
        Ok(self)
    }

    /// Chooses who plays a simulation, in a scenario whose contenders play [apart](Matchup::Apart).
    pub fn with_contender(mut self, name: &str) -> Result<Self, Diagnostic> {
        let names = || self.contenders.iter().map(Contender::name);
        let Some(position) = names().position(|known| known == name) else {
            let error = self.error(format!("there is no contender {name:?}"));
            return Err(error.with_choices("the contenders are", name, names()));
        };
        self.soloist = position;
        Ok(self)
    }

    /// Sets the game time that each run lasts.
    #[must_use]
    pub fn with_length(self, length: Duration) -> Self {
        Self { length, ..self }
    }

    /// Sets how many runs are played at a time; 0 is one for each core. Results do not depend on it.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: NonZero::new(threads), ..self }
    }

    /// Lets another thread watch the work, and stop it.
    #[must_use]
    pub fn with_progress(self, progress: &Progress) -> Self {
        Self { progress: progress.clone(), ..self }
    }

    /// Sets the words before `--seeds` in the command that a report gives for repeating it.
    #[must_use]
    pub fn with_command(self, command: &str) -> Self {
        Self { command: Some(command.to_owned()), ..self }
    }

    /// Asks the scenario for this many bots, as `--bots` does.
    pub fn with_bot_count(self, count: usize) -> Result<Self, Diagnostic> {
        self.scenario.accept_bots(count).map_err(|cause| Diagnostic::error(&self.scenario.name(), cause))?;
        Ok(self.with_bots(Some(count)))
    }

    pub(crate) fn with_bots(self, bots: Option<usize>) -> Self {
        Self { bots, ..self }
    }

    /// Starts one run, with its brains loaded and no step taken.
    pub fn simulate(&self, seed: u64) -> Result<Simulation, Diagnostics> {
        block_on(self.simulate_async(seed))
    }

    /// Like [`simulate`](Self::simulate), for a [`Task`](crate::platform::Task). A browser needs this form.
    pub async fn simulate_async(&self, seed: u64) -> Result<Simulation, Diagnostics> {
        self.start_simulation(seed, true).await
    }

    /// Recording every bot's activity takes time, so a caller that will not read the measures can skip it.
    pub(crate) async fn start_simulation(
        &self,
        seed: u64,
        is_measured: bool,
    ) -> Result<Simulation, Diagnostics> {
        let rotation = if self.scenario.matchup() == Matchup::Apart { self.soloist } else { 0 };
        let plan = RunPlan { seed, rotation, purpose: Purpose::Simulation, is_measured };
        Simulation::start(&self.load()?, plan).await
    }

    pub(crate) fn scenario(&self) -> &dyn Scenario {
        &*self.scenario
    }

    pub(crate) fn length(&self) -> Duration {
        self.length
    }

    pub(super) fn load(&self) -> Result<LoadedScenario, Diagnostics> {
        LoadedScenario::load(self.scenario.clone(), &self.contenders, self.length, self.bots)
    }

    pub(super) fn thread_count(&self) -> usize {
        thread_limit(self.threads)
    }

    pub(super) fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(&self.scenario.name(), message)
    }

    pub(super) fn find_slot(&self, name: &str) -> Result<SlotIndex, Diagnostic> {
        for (contender, entry) in self.contenders.iter().enumerate() {
            if let Some(slot) = entry.slots.iter().position(|slot| slot.name == name) {
                return Ok(SlotIndex { contender, slot });
            }
        }
        if let Some(team) = self.contenders.iter().find(|contender| contender.name() == name) {
            let error = self.error(format!("{name:?} has a brain for each of its roles"));
            return Err(error.with_choices("name one of", name, team.brains().map(|(slot, _)| slot)));
        }
        let slots = self.contenders.iter().flat_map(Contender::brains).map(|(slot, _)| slot);
        Err(self.error(format!("there is no contender {name:?}")).with_choices(
            "the contenders are",
            name,
            slots,
        ))
    }
}

/// The position of a contender, and that of one of its slots.
#[derive(Clone, Copy, Default)]
pub(super) struct SlotIndex {
    pub contender: usize,
    pub slot: usize,
}
