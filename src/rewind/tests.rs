//! A small game in Bevy's fixed schedules, whose bots have no names.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bevy::time::TimeUpdateStrategy;

use super::*;
use crate::{
    editor::GanasEditorPlugin,
    plugin::*,
    scenario::{Contender, Measure, Measures, RunSetup},
};

const STEP: Duration = Duration::from_millis(100);
const BRAIN: &str = r#"(inputs: {"x": (range: (0, 10))}, pick: Weighted(within: 0.7), nodes: [
    (id: "left", score: Curve(input: "x", shape: Keys([(x: 0, y: 0.2), (x: 1, y: 1)])), then: Action("walk"), with: {"speed": -1}),
    (id: "right", score: Constant(0.8), then: Action("walk"), with: {"speed": 2}),
])"#;

#[derive(Component, Reflect, Default)]
struct Walk {
    speed: f32,
}

struct Walkers;

fn walk(time: Res<Time>, mut bots: Query<(&Walk, &mut Transform)>) {
    for (walk, mut transform) in &mut bots {
        transform.translation.x += walk.speed * time.delta_secs();
        transform.translation.y = time.elapsed_secs();
    }
}

impl Scenario for Walkers {
    fn build(&self, app: &mut App) {
        app.add_plugins(GanasPlugin::default())
            .add_input("x", |transform: &Transform| transform.translation.x)
            .add_action::<Walk>("walk")
            .add_systems(FixedUpdate, walk.in_set(GanasSystems::Act));
    }

    fn contenders(&self) -> Vec<Contender> {
        Vec::new()
    }

    fn measures(&self) -> Vec<Measure> {
        Vec::new()
    }

    fn start(&self, _: &mut World, _: &RunSetup) {}

    fn measure(&self, _: &mut World, _: &mut Measures) {}
}

#[derive(Resource)]
struct WalkerBrain(Handle<BrainFile>);

fn spawn_walkers(world: &mut World) {
    for bot in world.query_filtered::<Entity, With<Bot>>().iter(world).collect::<Vec<_>>() {
        world.despawn(bot);
    }
    if !world.contains_resource::<WalkerBrain>() {
        let brain = world.add_asset(BrainFile::from_text("walker.brain.ron", BRAIN));
        world.insert_resource(WalkerBrain(brain));
    }
    for seed in [7, 8] {
        let bot = Bot::new(world.resource::<WalkerBrain>().0.clone()).with_seed(seed);
        world.spawn((bot, Transform::from_xyz(0.0, 0.0, seed as f32)));
    }
}

fn start(run: Rewind) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default()));
    Walkers.build(&mut app);
    app.add_plugins(GanasEditorPlugin::default().drawn_by_game())
        .insert_resource(Time::<Fixed>::from_duration(STEP))
        .insert_resource(TimeUpdateStrategy::ManualDuration(STEP));
    run.start(app.world_mut());
    app.update();
    let problems = app.world().resource::<Brains>().problems();
    assert!(problems.is_empty(), "{problems}");
    app
}

fn play_until(app: &mut App, seconds: u64) {
    for _ in 0..1000 {
        if app.world().resource::<Rewind>().now() >= Duration::from_secs(seconds) {
            return;
        }
        app.update();
    }
    panic!("the run is not being recorded");
}

fn positions(app: &mut App) -> Vec<Vec3> {
    let mut bots = app.world_mut().query::<&Transform>();
    let mut positions: Vec<Vec3> = bots.iter(app.world()).map(|transform| transform.translation).collect();
    positions.sort_by(|a, b| a.z.total_cmp(&b.z));
    positions
}

fn set_modifier(app: &mut App, modifier: f32) {
    let mut bots = app.world_mut().query::<(&mut Bot, &Transform)>();
    for (mut bot, _) in bots.iter_mut(app.world_mut()).filter(|(_, transform)| transform.translation.z == 7.0)
    {
        bot.personality_mut().set_modifier("left", modifier);
    }
}

#[test]
fn a_modifier_is_replayed_from_when_it_was_set_and_is_not_undone_by_going_back() {
    let mut app = start(Rewind::new(Walkers, spawn_walkers));
    play_until(&mut app, 2);
    let before_edit = positions(&mut app);
    set_modifier(&mut app, 50.0);
    play_until(&mut app, 4);
    let after_edit = positions(&mut app);
    assert!(after_edit[0].x < before_edit[0].x);

    Rewind::go_to(app.world_mut(), Duration::from_secs(2)).unwrap();
    assert_eq!(positions(&mut app), before_edit);
    Rewind::go_to(app.world_mut(), Duration::from_secs(4)).unwrap();
    assert_eq!(positions(&mut app), after_edit);

    Rewind::go_to(app.world_mut(), Duration::ZERO).unwrap();
    play_until(&mut app, 2);
    assert!(positions(&mut app)[0].x < -1.5);
    assert_eq!(positions(&mut app)[1], before_edit[1]);
}

#[test]
fn ghosts_of_bots_with_no_names_part_only_for_the_one_that_was_edited() {
    let mut app = start(Rewind::new(Walkers, spawn_walkers));
    play_until(&mut app, 2);
    set_modifier(&mut app, 50.0);
    let ghosts = loop {
        match Rewind::ghost_state(app.world_mut()) {
            GhostState::Ready(ghosts) => break ghosts,
            GhostState::Playing(_) => std::thread::sleep(Duration::from_millis(1)),
            GhostState::Nothing => panic!("the edit was not noticed"),
            GhostState::Failed(cause) => panic!("{cause}"),
        }
    };
    let have_parted: Vec<bool> = ghosts.iter().map(|ghost| ghost.first_difference().is_some()).collect();
    assert_eq!(have_parted, [true, false]);

    play_until(&mut app, 12);
    let ends: Vec<Vec3> = ghosts.iter().filter_map(|ghost| ghost.edited().position(100)).collect();
    assert_eq!(ends, positions(&mut app));
}

#[test]
fn a_game_that_does_not_replay_alike_is_told_so() {
    static RUNS: AtomicU32 = AtomicU32::new(0);
    let mut app = start(Rewind::new(Walkers, |world| {
        spawn_walkers(world);
        let offset = RUNS.fetch_add(1, Relaxed) as f32;
        for mut transform in world.query::<&mut Transform>().iter_mut(world) {
            transform.translation.x += offset;
        }
    }));
    play_until(&mut app, 2);
    let error = Rewind::go_to(app.world_mut(), Duration::from_secs(1)).unwrap_err();
    assert!(error.to_string().contains("not deterministic"), "{error}");
}

#[test]
fn a_snapshot_without_the_bots_is_refused_with_the_cure() {
    let mut app = start(Rewind::new(Walkers, spawn_walkers).with_snapshots(|_| (), |(), _| Ok(())));
    play_until(&mut app, 2);
    let error = Rewind::go_to(app.world_mut(), Duration::from_secs(1)).unwrap_err();
    assert!(error.to_string().contains("it must hold `SavedBots`"), "{error}");
}

#[test]
fn only_the_last_minute_is_kept() {
    let load = |saved: &SavedBots, world: &mut World| saved.restore(world, Some);
    let mut app = start(Rewind::new(Walkers, spawn_walkers).with_snapshots(SavedBots::of, load));
    play_until(&mut app, 90);
    let log = &app.world().resource::<Rewind>().recorder.log;
    assert!(log.checkpoint_for(Duration::from_secs(30)).is_some());
    assert!(log.checkpoint_for(Duration::from_secs(29)).is_none());
}

#[test]
fn a_game_that_has_loaded_a_save_of_its_own_is_not_replayed_from_its_seed() {
    let mut app = start(Rewind::new(Walkers, spawn_walkers));
    play_until(&mut app, 1);
    let saved = SavedBots::of(app.world_mut());
    play_until(&mut app, 2);
    saved.restore(app.world_mut(), Some).unwrap();
    let error = Rewind::go_to(app.world_mut(), Duration::ZERO).unwrap_err();
    assert!(error.to_string().contains("after it has been loaded"), "{error}");
}
