//! The plugin, tested in a small headless game with two inputs and two actions.

mod built_in_rust;
mod crowds;
mod events;
mod facts;
mod files;
mod influence;
mod inputs;
mod layers;
mod lazy_inputs;
mod messages;
mod objects;
mod options;
mod orders;
mod pausing;
mod places;
mod positions;
mod rollback;
mod running;
mod saving;
mod senses;
mod set_up;
mod soak;
mod steady_bots;
mod tactics;
mod targets;
mod tree_targets;
mod trees;
mod walking;

use std::{
    fs, thread,
    time::{Duration, Instant},
};

use bevy::{
    ecs::{component::Mutable, system::ScheduleSystem},
    prelude::*,
    time::TimeUpdateStrategy,
};
use ganas::prelude::*;
use tempfile::TempDir;

const STEP: Duration = Duration::from_millis(100);

/// The values of the inputs `a` and `b`.
#[derive(Component, Clone, Reflect)]
#[reflect(Component)]
struct Dials {
    a: f32,
    b: f32,
}

/// A target in the set `food`. Its number is the input `worth`.
#[derive(Component)]
struct Food(f32);

/// The action `A`.
#[derive(Component, Reflect, Default, Clone)]
struct A {
    /// A parameter for brain files to set.
    power: f32,
    /// How many ticks this run has lasted.
    ticks: u32,
}

/// The action `B`.
#[derive(Component, Reflect, Default)]
struct B;

/// A log of the starts and stops of actions, such as `+A` and `-A`.
#[derive(Resource, Default)]
struct Log(Vec<&'static str>);

struct Game {
    app: App,
    folder: TempDir,
    /// How many brains have been made from text, so that each gets its own name.
    brain_count: u32,
}

/// Makes a brain file from its root scope's fields, in which `<a>` is short for a curve that gives the input `a`.
fn brain_text(scope: &str) -> String {
    let mut scope = scope.to_owned();
    for input in ["a", "b", "worth"] {
        scope = scope.replace(&format!("<{input}>"), &format!("Curve(input: \"{input}\", shape: Linear())"));
    }
    if scope.contains("inputs:") {
        return format!("({scope})");
    }
    format!(r#"(inputs: {{"a": (), "b": (), "worth": (of: "food")}}, {scope})"#)
}

/// Two nodes, `a` and `b`, each scored by the input of its name.
const PAIR: &str =
    r#"nodes: [(id: "a", score: <a>, then: Action("A")), (id: "b", score: <b>, then: Action("B"))]"#;

impl Game {
    fn new() -> Self {
        Self::with_plugins(|app| {
            app.add_plugins((GanasPlugin::default().with_hot_reload(true), GridPlugin::default()));
        })
    }

    fn with_plugins(add_plugins: impl FnOnce(&mut App)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let assets = AssetPlugin { file_path: folder.path().to_str().unwrap().into(), ..default() };
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, assets));
        add_plugins(&mut app);
        app.insert_resource(Time::<Fixed>::from_duration(STEP))
            .insert_resource(TimeUpdateStrategy::ManualDuration(STEP))
            .init_resource::<Log>()
            .add_input("a", |dials: &Dials| dials.a)
            .add_input("b", |dials: &Dials| dials.b)
            .add_input("worth", |food: &Food| food.0)
            .add_targets::<Food>("food")
            .add_action::<A>("A")
            .add_action::<B>("B")
            .add_observer(|_: On<Add, A>, mut log: ResMut<Log>| log.0.push("+A"))
            .add_observer(|_: On<Remove, A>, mut log: ResMut<Log>| log.0.push("-A"))
            .add_observer(|_: On<Add, B>, mut log: ResMut<Log>| log.0.push("+B"))
            .add_observer(|_: On<Remove, B>, mut log: ResMut<Log>| log.0.push("-B"));
        let mut game = Self { app, folder, brain_count: 0 };
        game.act(|mut actions: Query<&mut A>| {
            for mut action in &mut actions {
                action.ticks = action.ticks.saturating_add(1);
            }
        });
        game.app.update();
        game
    }

    fn act<M>(&mut self, system: impl IntoScheduleConfigs<ScheduleSystem, M>) {
        self.app.add_systems(FixedUpdate, system.in_set(GanasSystems::Act));
    }

    fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    fn brain(&mut self, scope: &str) -> Handle<BrainFile> {
        self.brain_count += 1;
        let file = BrainFile::from_text(&format!("{}.brain.ron", self.brain_count), &brain_text(scope));
        self.world().resource_mut::<Assets<BrainFile>>().add(file)
    }

    fn spawn(&mut self, bot: Bot, a: f32, b: f32) -> Entity {
        self.world().spawn((bot, Dials { a, b })).id()
    }

    /// Spawns a bot with a new brain. It has not decided yet.
    fn bot(&mut self, scope: &str, a: f32, b: f32) -> Entity {
        let brain = self.brain(scope);
        self.spawn(Bot::new(brain), a, b)
    }

    fn get<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world().get_mut(entity).unwrap()
    }

    fn set(&mut self, bot: Entity, a: f32, b: f32) {
        *self.get(bot) = Dials { a, b };
    }

    /// Runs some ticks, and returns the starts and stops since the last call.
    fn tick(&mut self, ticks: u32) -> String {
        for _ in 0..ticks {
            self.app.update();
        }
        std::mem::take(&mut self.world().resource_mut::<Log>().0).join(" ")
    }

    fn node(&self, bot: Entity) -> &str {
        self.app.world().get::<Bot>(bot).unwrap().node().map_or("idle", |node| node.path())
    }

    /// Spawns a bot whose brain names other files, which are written first. It waits until the brain is ready.
    fn bot_with_files(&mut self, scope: &str, files: &[(&str, &str)]) -> Entity {
        for (name, text) in files {
            self.write(name, text);
        }
        let brain = self.brain(scope);
        self.until(|game| game.link_state(&brain) == LinkState::Ready);
        self.spawn(Bot::new(brain), 0.0, 0.0)
    }

    /// An input's values for a bot, as they are now.
    fn input(&mut self, bot: Entity, name: &str) -> Vec<f32> {
        inspect(self.world(), bot).unwrap().inputs().column(name).unwrap().to_vec()
    }

    fn snapshot(&mut self) -> String {
        SavedBots::of(self.world()).to_json()
    }

    fn restore(&mut self, snapshot: &str) {
        let saved = SavedBots::from_json(&ganas::file::Source::new("bots.json", snapshot)).unwrap();
        saved.restore(self.world(), Some).unwrap();
    }

    /// Has the action `C` succeed once it has run for this long.
    fn end_after<C: Component>(&mut self, seconds: f32) {
        self.act(move |mut runs: Query<&mut Run<C>>| {
            for mut run in runs.iter_mut().filter(|run| run.has_lasted(seconds)) {
                run.succeed();
            }
        });
    }

    fn link_state(&self, brain: &Handle<BrainFile>) -> LinkState {
        self.app.world().resource::<Brains>().state(brain)
    }

    fn problems(&self) -> String {
        self.app.world().resource::<Brains>().problems().to_string()
    }

    fn load<T: Asset>(&self, name: &str) -> Handle<T> {
        self.app.world().resource::<AssetServer>().load(name.to_owned())
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.folder.path().join(name), text).unwrap();
    }

    /// Updates the app until a condition holds. Files load on other threads, so no number of ticks is enough.
    #[track_caller]
    fn until(&mut self, condition: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !condition(self) {
            assert!(start.elapsed() < Duration::from_secs(30), "it never happened\n{}", self.problems());
            self.app.update();
            thread::sleep(Duration::from_millis(1));
        }
    }
}
