//! Checking a scenario's brains against the game that they are for.

use std::time::Duration;

use super::{
    Matchup, Purpose, Runner, Simulation,
    determinism::replay,
    loaded::LoadedScenario,
    simulation::{RunPlan, catch_panic},
    trial_run::unused_slots,
};
use crate::{
    controller::lint,
    file::Diagnostics,
    platform::block_on,
    plugin::{Brains, History},
};

/// The game time for which a check plays. A history holds no more than this.
const TRIAL_LENGTH: Duration = Duration::from_secs(60);

impl Runner {
    /// Lints the brains and plays a minute of the game, as `check` does.
    ///
    /// An input or action that the game lacks, a panic and a run that does not replay are errors.
    /// Dithering is a warning.
    pub fn check(&self) -> Diagnostics {
        let loaded = match self.load() {
            Ok(loaded) => LoadedScenario { length: TRIAL_LENGTH, ..loaded },
            Err(errors) => return errors,
        };
        let run_count = match self.scenario.matchup() {
            Matchup::Together => 1,
            Matchup::Apart => loaded.contenders.len(),
        };

        let mut findings = Diagnostics::default();
        for rotation in 0..run_count {
            let plan = RunPlan { seed: 0, rotation, purpose: Purpose::Check, is_measured: false };
            match block_on(catch_panic(self.scenario(), plan.seed, self.trial_run(&loaded, plan))) {
                Ok(Ok(found)) => findings.extend(found.iter().cloned()),
                Ok(Err(errors)) => return errors,
                Err(panic) => return panic.into(),
            }
        }
        for brain in loaded.all_brains() {
            findings.extend(lint(brain).iter().cloned());
        }
        findings
    }

    async fn trial_run(&self, loaded: &LoadedScenario, plan: RunPlan) -> Result<Diagnostics, Diagnostics> {
        let mut findings = Diagnostics::default();
        let mut run = Simulation::start(loaded, plan).await?;
        run.keep_history();
        if plan.rotation == 0 {
            let mut copy = Simulation::start(loaded, plan).await?;
            findings.extend(
                replay(&self.scenario.name(), [&mut run, &mut copy], TRIAL_LENGTH, &self.progress).await?,
            );
        }
        while !run.is_time_up() && run.step_unless_over()? {}
        run.require_working_brains().await?;

        findings.extend(unused_slots(loaded, &run).iter().cloned());
        findings.extend(run.world().resource::<History>().dithering().iter().cloned());
        findings.extend(run.world().resource::<Brains>().problems().iter().cloned());
        Ok(findings)
    }
}
