//! A small game of someone else's, played through the public functions.

mod mistakes;

use std::{
    fs,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use bevy::prelude::*;
use tempfile::TempDir;

use super::*;
use crate::{file::Source, plugin::*};

const WORK_DONE: Measure = Measure::more_is_better("work done", "s");
const STEP: Duration = Duration::from_millis(100);

fn worker_brain(liking_for_work: f32) -> String {
    format!(
        r#"(
            inputs: {{"energy": (range: (0, 100))}},
            momentum: 0.1,
            nodes: [
                (id: "work", score: Constant({liking_for_work}), then: Action("work")),
                (id: "rest", score: Curve(input: "energy", shape: Linear(from: 1, to: 0)), then: Action("rest")),
            ],
        )"#
    )
}

#[derive(Component, Default)]
struct Worker {
    energy: f32,
    seconds_worked: f32,
}

#[derive(Component, Reflect, Default)]
struct Work;

#[derive(Component, Reflect, Default)]
struct Rest;

fn work_and_rest(time: Res<Time>, mut workers: Query<(&mut Worker, Has<Work>)>) {
    for (mut worker, is_working) in &mut workers {
        if is_working {
            worker.energy -= 5.0 * time.delta_secs();
            worker.seconds_worked += time.delta_secs();
        } else {
            worker.energy += 5.0 * time.delta_secs();
        }
    }
}

/// Something that a test does to the world at the end of each step.
type Meddling = Arc<dyn Fn(&mut World) + Send + Sync>;

/// A keen worker against a lazy one. The seed sets their energy at the start.
#[derive(Clone)]
struct Workshop {
    folder: Arc<TempDir>,
    contenders: Vec<Contender>,
    measures: Vec<Measure>,
    matchup: Matchup,
    ever_ends: bool,
    /// The time at which a run ends, if that is before its length.
    early_end: Option<Duration>,
    uses_the_seed: bool,
    loads_brains_itself: bool,
    meddling: Meddling,
}

impl Workshop {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("keen.brain.ron"), worker_brain(0.8)).unwrap();
        fs::write(folder.path().join("lazy.brain.ron"), worker_brain(0.3)).unwrap();
        Self {
            folder: Arc::new(folder),
            contenders: vec![
                Contender::new("keen", "keen.brain.ron"),
                Contender::new("lazy", "lazy.brain.ron"),
            ],
            measures: vec![WORK_DONE],
            matchup: Matchup::Together,
            ever_ends: true,
            early_end: None,
            uses_the_seed: true,
            loads_brains_itself: false,
            meddling: Arc::new(|_| {}),
        }
    }

    fn meddling(meddle: impl Fn(&mut World) + Send + Sync + 'static) -> Self {
        Self { meddling: Arc::new(meddle), ..Self::new() }
    }
}

impl Scenario for Workshop {
    fn build(&self, app: &mut App) {
        let meddling = self.meddling.clone();
        app.add_plugins(GanasPlugin::default())
            .add_input("energy", |worker: &Worker| worker.energy)
            .add_action::<Work>("work")
            .add_action::<Rest>("rest")
            .add_systems(FixedUpdate, work_and_rest.in_set(GanasSystems::Act))
            .add_systems(Last, move |world: &mut World| meddling(world));
    }

    fn contenders(&self) -> Vec<Contender> {
        self.contenders.clone()
    }

    fn measures(&self) -> Vec<Measure> {
        self.measures.clone()
    }

    fn start(&self, world: &mut World, run: &RunSetup) {
        let seed = if self.uses_the_seed { run.seed() } else { 0 };
        let energy = 60.0 + 40.0 * fastrand::Rng::with_seed(seed).f32();
        for name in run.contenders() {
            let worker = Worker { energy, ..default() };
            let brain = if self.loads_brains_itself {
                world.resource::<AssetServer>().load(format!("{name}.brain.ron"))
            } else {
                run.brain_of(name)
            };
            world.spawn((Name::new(name.to_owned()), Bot::new(brain), worker, Transform::default()));
        }
    }

    fn measure(&self, world: &mut World, measures: &mut Measures) {
        for (name, worker) in world.query::<(&Name, &Worker)>().iter(world) {
            measures.record(name, WORK_DONE, worker.seconds_worked);
        }
    }

    fn matchup(&self) -> Matchup {
        self.matchup
    }

    fn length(&self) -> Duration {
        Duration::from_secs(10)
    }

    fn is_over(&self, world: &World, is_time_up: bool) -> bool {
        let is_past = |end: Duration| world.resource::<Time<Fixed>>().elapsed() >= end;
        self.early_end.is_some_and(is_past) || (is_time_up && self.ever_ends)
    }

    fn step_length(&self) -> Duration {
        STEP
    }

    fn files(&self) -> Files {
        Files::in_folder(self.folder.path())
    }
}

fn seed_of(world: &World) -> u64 {
    world.resource::<RunSetup>().seed()
}

fn tick_of(world: &World) -> u128 {
    world.resource::<Time<Fixed>>().elapsed().as_nanos() / STEP.as_nanos()
}

fn work_done(comparison: &Comparison) -> Vec<Option<f64>> {
    comparison.measure("work done").unwrap().means().to_vec()
}

#[track_caller]
fn assert_says(message: impl ToString, words: &str) {
    let message = message.to_string();
    assert!(message.contains(words), "{words:?} is not in:\n{message}");
}

#[test]
fn a_step_is_one_fixed_update_from_the_first_on() {
    let mut run = Runner::new(Workshop::new()).simulate(0).unwrap();
    run.step();
    assert_eq!(tick_of(run.world()), 1);

    run.run_to_end().unwrap();
    assert_eq!(tick_of(run.world()), 100);
    assert_eq!(run.elapsed(), Duration::from_secs(10));
}

#[test]
fn the_time_in_a_node_is_what_the_game_itself_counts() {
    let mut run = Runner::new(Workshop::new()).simulate(3).unwrap();
    run.run_to_end().unwrap();
    let measures = run.measures();

    let seconds = measures.get("lazy", "work done").unwrap();
    assert!((1.0..9.0).contains(&seconds), "{seconds}");
    let percentage = measures.get("lazy", "time in work").unwrap();
    approx::assert_abs_diff_eq!(percentage, seconds * 10.0, epsilon = 1e-3);
    assert!(measures.get("lazy", "switches") > Some(0.0));
}

#[test]
fn the_better_contender_wins_whatever_the_threads_and_the_matchup() {
    let together = Runner::new(Workshop::new()).with_threads(1).compare(0..8).unwrap();
    assert_eq!(together.measure("work done").unwrap().winner(), Some("keen"));
    assert_says(&together.verdict()[0], "keen is better in work done");
    assert!(together.warnings().is_empty(), "{}", together.warnings());

    let apart = Workshop { matchup: Matchup::Apart, ..Workshop::new() };
    let apart = Runner::new(apart).with_threads(3).compare(0..8).unwrap();
    assert_eq!(work_done(&apart), work_done(&together));
}

#[test]
fn a_scenario_that_does_not_replay_is_told_the_first_tick_and_bot() {
    let runs_so_far = AtomicU64::new(0);
    let runner = Runner::new(Workshop::meddling(move |world| {
        if tick_of(world) != 7 {
            return;
        }
        let push = runs_so_far.fetch_add(1, Relaxed) as f32;
        for (name, mut transform) in world.query::<(&Name, &mut Transform)>().iter_mut(world) {
            if name.as_str() == "lazy" {
                transform.translation.x += push;
            }
        }
    }));
    let place = "first differ at tick 7 (0.70 s), where the bot \"lazy\" is at";

    let findings = runner.check();
    assert!(findings.has_errors());
    assert_says(findings, place);
    assert_says(runner.compare(0..2).unwrap().warnings(), place);
}

#[test]
fn chance_that_only_a_measure_shows_is_reported_too() {
    let calls = AtomicU64::new(0);
    let runner = Runner::new(Workshop::meddling(move |world| {
        let bonus = calls.fetch_add(1, Relaxed) as f32;
        for mut worker in world.query::<&mut Worker>().iter_mut(world) {
            worker.seconds_worked += bonus;
        }
    }));
    assert_says(runner.check(), "the bots agree, but \"work done\" of keen");
}

#[test]
fn a_panic_names_its_seed_and_keeps_the_seeds_that_finished() {
    let runner = Runner::new(Workshop::meddling(|world| assert_ne!(seed_of(world), 3, "the roof fell in")));
    let stopped = runner.with_threads(1).compare(0..8).unwrap_err();
    assert!(!stopped.is_interrupted());
    assert_says(&stopped, "panicked with seed 3");
    assert_says(&stopped, "the roof fell in");

    assert_says(stopped.finished().unwrap().page(), "only 3 of 8 seeds finished: the game panicked");

    let first_three = Runner::new(Workshop::new()).compare(0..3).unwrap();
    assert_eq!(work_done(stopped.finished().unwrap()), work_done(&first_three));
}

#[test]
fn a_comparison_that_is_stopped_keeps_the_seeds_that_finished() {
    let progress = Progress::default();
    let stopper = progress.clone();
    let workshop = Workshop::meddling(move |world| {
        if seed_of(world) == 4 {
            stopper.stop();
        }
    });
    let stopped = Runner::new(workshop).with_threads(1).with_progress(&progress).compare(0..50).unwrap_err();
    assert!(stopped.is_interrupted());
    assert_eq!(stopped.finished().unwrap().seeds(), 4);
    assert_eq!(progress.done(), 4);
    assert_eq!(progress.total(), 50);
}

#[test]
fn faults_in_what_a_scenario_declares_are_errors_with_a_cure() {
    let error_of = |workshop: Workshop| Runner::new(workshop).compare(0..2).unwrap_err();
    let with_contenders =
        |contenders: &[Contender]| Workshop { contenders: contenders.to_vec(), ..Workshop::new() };
    let keen = Contender::new("keen", "keen.brain.ron");
    let missing = Contender::new("lost", "lost.brain.ron");

    assert_says(error_of(with_contenders(std::slice::from_ref(&keen))), "fewer than two contenders");
    assert_says(error_of(with_contenders(&[keen.clone(), keen.clone()])), "the name \"keen\" is repeated");
    assert_says(error_of(with_contenders(&[keen.clone(), Contender::team("crew")])), "`with_role`");
    assert_says(error_of(with_contenders(&[keen, missing])), "lost.brain.ron");
    assert_says(
        error_of(Workshop { measures: Vec::new(), ..Workshop::new() }),
        "missing from `Scenario::measures`",
    );
    assert_says(error_of(Workshop { measures: vec![WORK_DONE; 2], ..Workshop::new() }), "is repeated");
    assert_says(error_of(Workshop { ever_ends: false, ..Workshop::new() }), "`Scenario::is_over`");
}

#[test]
fn check_finds_an_input_that_the_game_lacks() {
    let workshop = Workshop::new();
    assert!(!Runner::new(workshop.clone()).check().has_errors());

    let misspelt = worker_brain(0.3).replace("energy", "enrgy");
    fs::write(workshop.folder.path().join("lazy.brain.ron"), misspelt).unwrap();
    let findings = Runner::new(workshop).check();
    assert!(findings.has_errors());
    assert_says(findings, "did you mean \"energy\"");
}

fn short_plan() -> TuningPlan {
    TuningPlan::new("work done").with_slot("lazy").with_rounds(4).with_seeds(1).with_test_seeds(6)
}

#[test]
fn a_tuned_brain_is_better_and_is_saved_beside_the_original() {
    let workshop = Workshop::new();
    let runner = Runner::new(workshop.clone());
    let tuning = runner.tune(&short_plan()).unwrap();
    assert!(tuning.tuned().gain().is_real(), "{}", tuning.verdict());

    let assets = workshop.folder.path();
    assert!(tuning.save(assets).is_err());
    let tuned_path = tuning.save(assets.join("tuned")).unwrap();
    assert_eq!(fs::read_to_string(assets.join("lazy.brain.ron")).unwrap(), worker_brain(0.3));

    let before = work_done(&runner.compare(0..4).unwrap());
    let after = work_done(&runner.with_brain("lazy", &tuned_path).unwrap().compare(0..4).unwrap());
    assert_eq!(after[0], before[0]);
    assert!(after[1] > before[1], "{before:?} became {after:?}");
}

#[test]
fn a_search_that_was_stopped_goes_on_without_playing_its_runs_again() {
    const RUNS_BEFORE_STOP: u64 = 30;
    let runs = Arc::new(AtomicU64::new(0));
    let progress = Progress::default();
    let workshop = Workshop::meddling({
        let runs = runs.clone();
        let progress = progress.clone();
        move |world| {
            if tick_of(world) == 1 && runs.fetch_add(1, Relaxed) == RUNS_BEFORE_STOP {
                progress.stop();
            }
        }
    });
    let plan = short_plan().with_folder(workshop.folder.path().join("search"));
    let runner = Runner::new(workshop).with_threads(1);
    assert!(runner.clone().with_progress(&progress).tune(&plan).is_err());

    let runs_of = |plan: &TuningPlan| {
        let before = runs.load(Relaxed);
        let verdict = runner.tune(plan).unwrap().verdict();
        (verdict, runs.load(Relaxed) - before)
    };
    let (resumed_verdict, resumed_runs) = runs_of(&plan);
    let (whole_verdict, whole_runs) = runs_of(&short_plan());
    assert_eq!(resumed_verdict, whole_verdict);
    assert!(resumed_runs + RUNS_BEFORE_STOP / 2 < whole_runs, "{resumed_runs} of {whole_runs}");
}

#[test]
fn a_measure_with_no_direction_needs_a_goal() {
    let runner = Runner::new(Workshop::new());
    assert_says(
        runner.tune(&TuningPlan::new("switches")).unwrap_err(),
        "does not say whether more is better",
    );
    assert_says(runner.tune(&TuningPlan::new("work don")).unwrap_err(), "did you mean \"work done\"");
}

#[test]
fn names_stay_text_on_the_page() {
    let names = ["<script>alert(1)</script>", "a&b"];
    let contenders =
        vec![Contender::new(names[0], "keen.brain.ron"), Contender::new(names[1], "lazy.brain.ron")];
    let page = Runner::new(Workshop { contenders, ..Workshop::new() }).compare(0..3).unwrap().page();
    assert!(!page.contains("<script"));
    assert_says(&page, "&lt;script&gt;alert(1)");
    assert_says(&page, "a&amp;b");
}

#[test]
fn an_empty_shard_is_refused() {
    let error = Comparison::from_shards([Ok(Source::new("shard.jsonl", "\n"))]).unwrap_err();
    assert_says(error, "no finished rows");
}
