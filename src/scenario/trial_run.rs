//! The faults in a scenario that a short run shows, before any long work.

use std::time::Duration;

use super::{
    Purpose, RunSetup, Runner, Simulation,
    determinism::replay,
    loaded::LoadedScenario,
    simulation::{RunPlan, catch_panic},
};
use crate::file::{Diagnostic, Diagnostics};

/// Before long work, this much of the first run is played twice to see that it is deterministic.
const REPLAY_LENGTH: Duration = Duration::from_secs(120);

impl Runner {
    /// Plays the start of a seed's first run twice, and warns of what would make the results mislead.
    pub(super) async fn trial_warnings(
        &self,
        loaded: &LoadedScenario,
        seed: u64,
    ) -> Result<Diagnostics, Diagnostics> {
        let plan = RunPlan { seed, rotation: 0, purpose: Purpose::Comparison, is_measured: false };
        catch_panic(self.scenario(), seed, async {
            let mut first = Simulation::start(loaded, plan).await?;
            let mut second = Simulation::start(loaded, plan).await?;
            let difference =
                replay(&self.scenario.name(), [&mut first, &mut second], REPLAY_LENGTH, &self.progress)
                    .await?;
            first.require_working_brains().await?;

            let mut warnings = unused_slots(loaded, &first);
            warnings.extend(difference.map(Diagnostic::into_warning));
            Ok(warnings)
        })
        .await?
    }
}

/// Warns of each playing contender's brain that the game has not asked for, as when it loads the file itself.
pub(super) fn unused_slots(loaded: &LoadedScenario, run: &Simulation) -> Diagnostics {
    let setup = run.world().resource::<RunSetup>();
    let contenders = loaded.contenders.iter().map(|contender| &contender.declared);
    let playing = contenders.filter(|contender| setup.contenders().any(|name| name == contender.name()));

    let mut warnings = Diagnostics::default();
    for (slot, _) in playing.flat_map(|contender| contender.brains()) {
        if setup.was_asked_for(slot) {
            continue;
        }
        let seconds = run.elapsed().as_secs_f64();
        let message = format!("no bot was given the brain of {slot:?} in the first {seconds:.0} s of a run");
        let help = format!(
            "spawn its bots with `Bot::new(run.brain_of({slot:?}))`; `--use` and `tune` cannot change a brain that the game loads itself"
        );
        warnings.push(Diagnostic::error(&loaded.scenario.name(), message).with_help(help).into_warning());
    }
    warnings
}
