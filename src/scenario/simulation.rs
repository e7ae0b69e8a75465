//! One run of a scenario, in an app of its own.

use std::{
    collections::{BTreeMap, HashMap},
    panic::AssertUnwindSafe,
    sync::Arc,
    time::Duration,
};

use bevy::{prelude::*, tasks::futures_lite::FutureExt};

use super::{
    Matchup, Measures, Purpose, RunSetup, Scenario, Summary,
    activity::{Activity, Owner, bots_in_order, record_activity},
    headless_app::{finish_app, new_app, run_startup_systems},
    loaded::LoadedScenario,
    run_setup::SlotBrain,
    standard_summary::StandardSummary,
    trace::write_standard_line,
};
use crate::{
    file::{Diagnostic, Diagnostics, Source},
    plugin::{BrainFile, Brains, DecisionCosts, GanasSystems, History, bot_schedule, wait_for_files},
};

/// A run that is not over at twice its length plus this is taken never to end.
const MAX_EXTRA_TIME: Duration = Duration::from_secs(60);

/// Says which run to start.
#[derive(Clone, Copy)]
pub(super) struct RunPlan {
    pub seed: u64,
    pub rotation: usize,
    pub purpose: Purpose,
    /// Whether the bots' switches and nodes are recorded.
    pub is_measured: bool,
}

/// One run, which a test can step and look into. [`Runner::simulate`](super::Runner::simulate) starts it.
pub struct Simulation {
    app: App,
    scenario: Arc<dyn Scenario>,
    blank_measures: Measures,
    step_length: Duration,
    length: Duration,
    steps_taken: u64,
}

/// Keeps the scenario's other brains loaded for the whole run.
#[derive(Resource)]
struct OtherBrains(Vec<Handle<BrainFile>>);

impl Simulation {
    pub(super) async fn start(loaded: &LoadedScenario, plan: RunPlan) -> Result<Self, Diagnostics> {
        let scenario = loaded.scenario.clone();
        let mut app = build_app(loaded, plan)?;
        let world = app.world_mut();
        let run = add_brains(world, loaded, plan);
        world.insert_resource(run.clone());

        run_startup_systems(world);
        scenario.start(world, &run);
        let mut wanted = world.resource::<OtherBrains>().0.clone();
        wanted.extend(run.brains.values().map(|brain| brain.handle.clone()));
        if !wait_for_files(world, wanted).await {
            let error = Diagnostic::error(&scenario.name(), "a browser loads no file while a function waits");
            return Err(error.with_help("call the `_async` form of it in a `platform::Task`").into());
        }

        let mut problems = world.resource::<Brains>().problems();
        if !problems.has_errors() {
            problems.extend(scenario.validate(world).iter().cloned());
        }
        if problems.has_errors() {
            return Err(problems);
        }
        Ok(Self {
            app,
            blank_measures: Measures::new(&loaded.measures, loaded.contender_names()),
            step_length: scenario.step_length(),
            scenario,
            length: loaded.length,
            steps_taken: 0,
        })
    }

    /// Advances the game by one step.
    pub fn step(&mut self) {
        let world = self.app.world_mut();
        self.scenario.step(world);
        // Bevy keeps each removal of a component until the end of the frame, which is here.
        world.clear_trackers();
        self.steps_taken += 1;
    }

    /// Steps until the run is over. It is an error if the scenario never says so.
    pub fn run_to_end(&mut self) -> Result<(), Diagnostic> {
        while self.step_unless_over()? {}
        Ok(())
    }

    /// The game time that has been played.
    pub fn elapsed(&self) -> Duration {
        Duration::from_nanos_u128(self.step_length.as_nanos() * u128::from(self.steps_taken))
    }

    /// The measures as they stand.
    pub fn measures(&mut self) -> Measures {
        let mut measures = self.blank_measures.clone();
        self.add_measures_to(&mut measures);
        measures
    }

    /// What `sim` prints.
    pub fn summary(&mut self) -> Summary {
        match self.scenario.summarizer() {
            Some(summarize) => summarize(self.world()),
            None => {
                let measures = self.measures();
                let run = self.world().resource::<RunSetup>();
                Summary::new(&StandardSummary::new(self.scenario.name(), run, self.elapsed(), &measures))
            }
        }
    }

    /// The run's world.
    pub fn world(&self) -> &World {
        self.app.world()
    }

    /// The run's world, to change it.
    pub fn world_mut(&mut self) -> &mut World {
        self.app.world_mut()
    }

    /// Takes a step and returns `true`, or returns `false` if the run is over.
    pub(crate) fn step_unless_over(&mut self) -> Result<bool, Diagnostic> {
        if self.scenario.is_over(self.world(), self.is_time_up()) {
            return Ok(false);
        }
        if self.elapsed() > self.length.saturating_mul(2).saturating_add(MAX_EXTRA_TIME) {
            let message = format!(
                "a run of {} s was still not over after {:.0} s",
                self.length.as_secs_f64(),
                self.elapsed().as_secs_f64()
            );
            let error = Diagnostic::error(&self.scenario.name(), message);
            return Err(error.with_help("make `Scenario::is_over` true soon after the time is up"));
        }
        self.step();
        Ok(true)
    }

    /// Gives the errors in the brains that bots have got since the start. Such a bot has only stood still.
    pub(crate) async fn require_working_brains(&mut self) -> Result<(), Diagnostics> {
        wait_for_files(self.world_mut(), Vec::new()).await;
        let problems = self.world().resource::<Brains>().problems();
        if problems.has_errors() { Err(problems) } else { Ok(()) }
    }

    /// Whether another step would go past the run's length.
    pub(crate) fn is_time_up(&self) -> bool {
        self.elapsed() + self.step_length > self.length
    }

    pub(super) fn steps_taken(&self) -> u64 {
        self.steps_taken
    }

    /// Keeps the decisions of the first bots from now on.
    pub(crate) fn keep_history(&mut self) {
        let world = self.world_mut();
        let mut history = History::default();
        for bot in bots_in_order(world).into_iter().take(History::MAX_BOTS) {
            history.watch(bot);
        }
        world.insert_resource(history);
    }

    pub(super) fn add_measures_to(&mut self, measures: &mut Measures) {
        self.scenario.measure(self.app.world_mut(), measures);
        if let Some(activity) = self.app.world().get_resource::<Activity>() {
            activity.add_to(measures, &*self.scenario);
        }
    }
}

fn build_app(loaded: &LoadedScenario, plan: RunPlan) -> Result<App, Diagnostic> {
    let scenario = &*loaded.scenario;
    let mut app = new_app(scenario, |app| asset_plugin(app, loaded))?;
    let schedule = bot_schedule(&app);
    if plan.is_measured {
        app.add_systems(schedule, record_activity.after(GanasSystems::Decide).before(GanasSystems::Act));
    }
    if plan.purpose == Purpose::Simulation && !scenario.writes_trace() {
        app.add_systems(schedule, write_standard_line.after(GanasSystems::Decide).before(GanasSystems::Act));
    }
    finish_app(&mut app);
    Ok(app)
}

/// Serves the contenders' files from memory, where a candidate's are, and all others from the cache.
fn asset_plugin(app: &mut App, loaded: &LoadedScenario) -> AssetPlugin {
    let brains = loaded.contenders.iter().flat_map(|contender| &contender.brains);
    let sources = brains.flat_map(|brain| brain.files());
    let in_memory: Arc<HashMap<String, Source>> =
        Arc::new(sources.map(|source| (source.path().to_owned(), source.clone())).collect());
    let cache = loaded.files.clone();
    loaded.files.files.asset_plugin_reading(app, move |path| match in_memory.get(path) {
        Some(source) => Ok(source.text().into()),
        None => cache.read(&cache.files.path_of_asset(path)),
    })
}

fn add_brains(world: &mut World, loaded: &LoadedScenario, plan: RunPlan) -> RunSetup {
    let mut brains = BTreeMap::new();
    let mut by_path: HashMap<&str, Handle<BrainFile>> = HashMap::new();
    let mut owners = HashMap::new();
    for (index, contender) in loaded.contenders.iter().enumerate() {
        for (slot, brain) in contender.slots() {
            // Activity is told apart by brain, so a measured run shares no handle between slots.
            let shared = by_path.get(brain.path()).filter(|_| !plan.is_measured).cloned();
            let handle = shared.unwrap_or_else(|| world.add_asset(BrainFile::from_brain(brain)));
            owners.insert(handle.id(), Owner { contender: index, slot: slot.clone() });
            by_path.insert(brain.path(), handle.clone());
            brains.insert(slot.name.clone(), SlotBrain { handle, was_asked_for: false.into() });
        }
    }
    if plan.is_measured {
        world.insert_resource(Activity::new(owners, loaded.contenders.len(), loaded.scenario.floor_plan()));
    }
    if plan.purpose == Purpose::Comparison {
        world.init_resource::<DecisionCosts>();
    }

    let server = world.resource::<AssetServer>();
    let other_paths = loaded.scenario.other_brains().into_iter().map(std::path::PathBuf::from);
    let other_brains = OtherBrains(other_paths.map(|path| server.load(path)).collect());
    world.insert_resource(other_brains);

    let mut playing: Vec<String> = loaded.contender_names().map(str::to_owned).collect();
    playing.rotate_left(plan.rotation);
    if loaded.scenario.matchup() == Matchup::Apart {
        playing.truncate(1);
    }
    let RunPlan { seed, rotation, purpose, .. } = plan;
    RunSetup {
        seed,
        purpose,
        rotation,
        length: loaded.length,
        bots: loaded.bots,
        playing,
        brains: Arc::new(brains),
    }
}

/// Turns a panic in the game's code into an error that names the seed.
pub(crate) async fn catch_panic<T>(
    scenario: &dyn Scenario,
    seed: u64,
    play: impl Future<Output = T>,
) -> Result<T, Diagnostic> {
    // The app in which the panic happened is dropped, so nothing half-changed is used again.
    AssertUnwindSafe(play).catch_unwind().await.map_err(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str);
        let cause = cause.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message was given");
        Diagnostic::error(&scenario.name(), format!("the game panicked with seed {seed}: {cause}")).with_help(
            format!("to see where, set RUST_BACKTRACE=1; `sim --seed {seed}` plays that seed's first run"),
        )
    })
}
