//! Taking the squad's battle back, and its ghosts, with the game stepped by frames as it is in its window.

use ganas::{file::FileEdit, rewind::Rewind, scenario::Scenario};
use squad::{Skirmish, soldier::Soldier, view::rewindable_battle};

use super::*;

/// avian rounds positions by state that the game does not save.
const TOLERANCE: f32 = 0.005;

struct SoldierState {
    name: String,
    activity: Option<String>,
    position: Vec3,
}

fn start_battle() -> App {
    let mut app = App::new();
    let assets = Skirmish.files().asset_plugin(&mut app);
    app.add_plugins((MinimalPlugins, assets));
    Skirmish.build(&mut app);
    app.add_plugins(GanasEditorPlugin::default().drawn_by_game())
        .insert_resource(TimeUpdateStrategy::ManualDuration(Skirmish.step_length()))
        .add_systems(Startup, |world: &mut World| rewindable_battle(2).start(world));
    app.finish();
    app.cleanup();
    while app.world().get_resource::<Rewind>().is_none_or(|rewind| rewind.now().is_zero()) {
        app.update();
    }
    app
}

fn now(app: &App) -> Duration {
    app.world().resource::<Rewind>().now()
}

fn soldiers(app: &mut App) -> Vec<SoldierState> {
    let mut soldiers = app.world_mut().query_filtered::<(&Name, &Bot, &Transform), With<Soldier>>();
    let state_of = |(name, bot, transform): (&Name, &Bot, &Transform)| SoldierState {
        name: name.to_string(),
        activity: bot.activity().map(str::to_owned),
        position: transform.translation,
    };
    let mut states: Vec<SoldierState> = soldiers.iter(app.world()).map(state_of).collect();
    states.sort_by(|a, b| a.name.cmp(&b.name));
    states
}

#[test]
fn a_battle_goes_back_to_the_same_state() {
    let mut app = start_battle();
    let mut first_run = Vec::new();
    while now(&app) < Duration::from_secs(30) {
        app.update();
        first_run.push((now(&app), soldiers(&mut app)));
    }

    let mut chance = fastrand::Rng::with_seed(1);
    for _ in 0..30 {
        let (time, expected) = &first_run[chance.usize(..first_run.len())];
        Rewind::go_to(app.world_mut(), *time).unwrap_or_else(|error| panic!("{time:?}: {error}"));
        let found = soldiers(&mut app);
        assert_eq!(found.len(), expected.len());
        for (found, expected) in found.iter().zip(expected) {
            assert_eq!(found.activity, expected.activity, "{} at {time:?}", found.name);
            assert!(found.position.distance(expected.position) < TOLERANCE, "{} at {time:?}", found.name);
        }
    }
}

#[test]
fn the_soldiers_do_what_their_ghosts_did() {
    let mut app = start_battle();
    while now(&app) < Duration::from_secs(12) {
        app.update();
    }
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    Rewind::go_to(app.world_mut(), Duration::from_millis(8_200)).unwrap();
    let mut edit = FileEdit::new(&Editor::file(app.world(), "careful.brain.ron").unwrap()).unwrap();
    edit.set(&["momentum"], "0.5").unwrap();
    Editor::edit_file(app.world_mut(), edit);
    app.update();

    let wait = || {
        std::thread::sleep(Duration::from_millis(10));
        Rewind::ghosts(app.world_mut())
    };
    let ghosts = std::iter::repeat_with(wait).take(12_000).flatten().next().unwrap();
    assert!(ghosts.first_to_differ().is_some());

    app.world_mut().resource_mut::<Time<Virtual>>().unpause();
    for step in 1..=640 {
        app.update();
        for soldier in soldiers(&mut app) {
            let ghost = ghosts.iter().find(|ghost| ghost.name() == soldier.name).unwrap().edited();
            assert_eq!(soldier.activity.as_deref(), ghost.activity(step), "{} in step {step}", soldier.name);
            let gap = soldier.position.distance(ghost.position(step).unwrap());
            assert!(gap < TOLERANCE, "{} is {gap} m from its ghost in step {step}", soldier.name);
        }
    }
}
