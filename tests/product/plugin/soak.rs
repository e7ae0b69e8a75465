//! A soak test: an hour of game time in which bots, targets and files change at random.

use std::{collections::HashSet, env, process::Command};

use fastrand::Rng;

use super::*;

const MAX_BOTS: usize = 40;
const BRAIN_FILES: [&str; 2] = ["one.brain.ron", "two.brain.ron"];

#[derive(Resource, Default)]
struct ActionTracker {
    /// Each bot and the name of an action that is on it now.
    running: HashSet<(Entity, &'static str)>,
    starts: usize,
}

/// Asserts that the starts and stops of an action alternate on each bot.
fn track_action<C: Component>(game: &mut Game, name: &'static str) {
    game.app.add_observer(move |start: On<Insert, C>, mut tracker: ResMut<ActionTracker>| {
        assert!(tracker.running.insert((start.entity, name)), "{name} started twice");
        tracker.starts += 1;
    });
    game.app.add_observer(move |stop: On<Remove, C>, mut tracker: ResMut<ActionTracker>| {
        assert!(tracker.running.remove(&(stop.entity, name)), "{name} stopped with no start");
    });
}

/// Ends each run of `A` at a time and with an outcome that depend on the run's seed.
fn end_runs_by_seed(mut runs: Query<&mut Run<A>>) {
    for mut run in &mut runs {
        let is_due = run.has_lasted((run.seed() % 30) as f32 / 10.0);
        match (is_due, run.seed() % 5) {
            (true, 0) => run.fail(),
            (true, _) => run.succeed(),
            (false, 1) => run.uninterruptible_for(0.3),
            (false, _) => {}
        }
    }
}

/// Returns the name of a curve, tree or brain file, and a random text for it. One text in eight is cut short.
fn random_file(rng: &mut Rng) -> (&'static str, String) {
    let number = rng.f32();
    let action = ["A", "B"][rng.usize(..2)];
    let (name, mut text) = match rng.u8(..4) {
        0 => ("shared.curve.ron", format!("(shape: Linear(from: {number}, to: {}))", rng.f32())),
        1 => {
            let both = r#"Parallel([Action("A"), Action("B")])"#;
            ("work.tree.ron", format!(r#"(root: Sequence([Action("{action}"), Wait({number}), {both}]))"#))
        }
        roll => {
            let nodes = format!(
                r#"momentum: 0.05, nodes: [
                    (id: "own{}", score: Curve(input: "a", file: "shared.curve.ron"), cooldown: {number}, then: Action("{action}")),
                    (id: "eat", for_each: "food", score: Product([<worth>, <b>]), then: Action("A"), with: {{"power": {number}}}),
                    (id: "work", score: Constant({}), then: Tree("work.tree.ron")),
                ]"#,
                rng.u8(..2),
                rng.f32()
            );
            (BRAIN_FILES[usize::from(roll - 2)], brain_text(&nodes))
        }
    };
    if rng.u8(..8) == 0 {
        text.truncate(text.len() / 2);
    }
    (name, text)
}

/// Measures the whole process, since loaders allocate on threads of their own. It is 0 where there is no `/proc`.
fn resident_kilobytes() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:"));
    line.map_or(0, |line| line.trim().trim_end_matches(" kB").parse().unwrap())
}

#[derive(Debug)]
struct MemoryUse {
    kilobytes: u64,
    entities: u32,
    brains: usize,
}

struct Soak {
    game: Game,
    rng: Rng,
    brains: [Handle<BrainFile>; 2],
    bots: Vec<Entity>,
    food: Vec<Entity>,
}

impl Soak {
    fn new() -> Self {
        let mut game = Game::new();
        game.app.init_resource::<ActionTracker>();
        track_action::<A>(&mut game, "A");
        track_action::<B>(&mut game, "B");
        game.act(end_runs_by_seed);
        let brains = BRAIN_FILES.map(|name| game.load(name));
        Self { game, rng: Rng::with_seed(1), brains, bots: Vec::new(), food: Vec::new() }
    }

    fn make_random_change(&mut self) {
        let Self { game, rng, brains, bots, food } = self;
        let brain = brains[rng.usize(..2)].clone();
        let bot = rng.choice(bots.iter()).copied();
        match (rng.u8(..100), bot) {
            (0..10, _) if bots.len() < MAX_BOTS => {
                bots.push(game.spawn(Bot::new(brain), rng.f32(), rng.f32()))
            }
            (10..15, Some(bot)) => {
                game.world().despawn(bot);
                bots.retain(|other| *other != bot);
            }
            (15..20, Some(bot)) => {
                if let Some(mut bot) = game.world().get_mut::<Bot>(bot) {
                    bot.set_brain(brain);
                }
            }
            (20..22, Some(bot)) => _ = game.world().entity_mut(bot).remove::<Bot>(),
            (22..26, Some(bot)) => _ = game.world().entity_mut(bot).insert(Bot::new(brain)),
            (26..30, _) if food.len() < 4 => food.push(game.world().spawn(Food(rng.f32())).id()),
            (30..33, _) if !food.is_empty() => {
                let eaten = food.swap_remove(rng.usize(..food.len()));
                game.world().despawn(eaten);
            }
            (33..36, _) => {
                let (name, text) = random_file(rng);
                game.write(name, &text);
            }
            (36, _) if rng.u8(..10) == 0 => {
                let (name, _) = random_file(rng);
                _ = fs::remove_file(game.folder.path().join(name));
            }
            (_, Some(bot)) => game.set(bot, rng.f32(), rng.f32()),
            (_, None) => {}
        }
    }

    fn run_ten_minutes(&mut self) -> MemoryUse {
        for _ in 0..crate::fuzz_rounds(6000) {
            self.make_random_change();
            self.game.tick(1);
        }
        let world = self.game.app.world();
        MemoryUse {
            kilobytes: resident_kilobytes(),
            entities: world.entities().len(),
            brains: world.resource::<Assets<BrainFile>>().len(),
        }
    }
}

/// Runs the soak test again in a process where no other test takes memory.
fn rerun_alone() {
    let mut test = Command::new(env::current_exe().unwrap());
    test.args(["through_an_hour", "--nocapture"]).env("GANAS_SOAK_ALONE", "1");
    let output = test.output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{printed}");
    assert!(printed.contains("kilobytes"), "{printed}");
    println!("{printed}");
}

#[test]
fn through_an_hour_of_random_changes_every_start_has_one_stop_and_memory_is_flat() {
    if env::var_os("GANAS_SOAK_ALONE").is_none() {
        return rerun_alone();
    }

    let mut soak = Soak::new();
    let samples: [MemoryUse; 6] = std::array::from_fn(|_| soak.run_ten_minutes());
    println!("after each ten minutes: {samples:?}");
    assert!(samples[5].kilobytes <= samples[2].kilobytes + 300, "{samples:?}");
    for sample in &samples {
        assert!(sample.entities <= samples[0].entities + 64, "{samples:?}");
        assert!(sample.brains <= 2, "{samples:?}");
    }

    for bot in soak.bots {
        soak.game.world().despawn(bot);
    }
    let tracker = soak.game.world().resource::<ActionTracker>();
    assert!(tracker.running.is_empty(), "{} starts", tracker.starts);
    assert!(tracker.starts > 10_000, "{} starts", tracker.starts);
}
