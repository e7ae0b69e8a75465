//! Moving on the squad game's navmesh, and asking it for ways.

use bevy_landmass::{NavMeshHandle, prelude::*};
use squad::level::GALLERY_HEIGHT;

use super::*;

const WEST: Vec3 = Vec3::new(-18.0, 0.0, 0.0);
const UPSTAIRS: Vec3 = Vec3::new(0.0, GALLERY_HEIGHT, 0.0);
const OUTSIDE: Vec3 = Vec3::new(-30.0, 0.0, 0.0);
const TO_THE_GOAL: &str = r#"for_each: "goals""#;

fn game_with_no_navmesh() -> TestGame {
    TestGame::new(|app| {
        app.add_plugins((Landmass3dPlugin::default(), StockPlugin::<LandmassTerrain>::default()))
            .add_plugins(GanasLandmassPlugin::default())
            .add_input("path_length", target_path_length)
            .add_input("is_reachable", target_is_reachable);
    })
}

/// Returns the archipelago.
pub fn spawn_navmesh(world: &mut World) -> Entity {
    let archipelago = world.spawn(Archipelago3d::new(ArchipelagoOptions::from_agent_radius(0.35))).id();
    let navmesh = world.add_asset(NavMesh3d { nav_mesh: squad::navmesh::build().into() });
    let archipelago_ref = ArchipelagoRef3d::new(archipelago);
    world.spawn(Island3dBundle { island: Island, archipelago_ref, nav_mesh: NavMeshHandle(navmesh) });
    archipelago
}

fn game() -> TestGame {
    let mut game = game_with_no_navmesh();
    spawn_navmesh(game.world());
    game
}

#[test]
fn a_capsule_walks_up_a_ramp_to_a_point_on_the_floor_above() {
    let mut game = game();
    game.spawn_at(UPSTAIRS, Goal);
    let bot = game.bot_that_does("move_to", TO_THE_GOAL);
    // It starts right under its goal.
    let bot = game.spawn_at(Vec3::Y * 0.9, (bot, Mover::new(4.0), NavmeshWalker::default()));
    game.play(15.0);
    assert_eq!(game.outcomes(), [Some(Outcome::Success)]);
    assert!(game.position(bot).abs_diff_eq(UPSTAIRS + Vec3::Y * 0.9, 0.5), "{}", game.position(bot));
    assert!((game.position(bot).y - GALLERY_HEIGHT - 0.9).abs() < 1e-3);
}

#[test]
fn a_walker_can_stop_exactly_on_its_goal_and_faces_the_way_that_it_came() {
    let mut game = game();
    let goal = WEST + Vec3::Z * 5.123;
    game.spawn_at(goal, Goal);
    let bot = game.bot_that_does("move_to", r#"for_each: "goals", with: {"within": 0}"#);
    let bot = game.spawn_at(WEST, (bot, NavmeshWalker::default()));
    game.play(4.0);
    assert_eq!(game.outcomes(), [Some(Outcome::Success)]);
    assert_eq!(game.position(bot), goal);
    assert!(game.world().get::<Transform>(bot).unwrap().forward().abs_diff_eq(Vec3::Z, 0.01));
}

#[test]
fn a_walker_that_starts_just_short_of_a_corner_goes_round_it() {
    let mut game = game();
    game.spawn_at(Vec3::new(7.8, 0.0, 5.5), Goal);
    let bot = game.bot_that_does("move_to", TO_THE_GOAL);
    game.spawn_at(Vec3::new(-6.5, 0.0, 5.6), (bot, Mover::new(4.0), NavmeshWalker::default()));
    game.play(3.9);
    assert_eq!(game.outcomes(), [Some(Outcome::Success)]);
}

#[test]
fn a_walk_to_a_place_off_the_navmesh_fails() {
    for place in [OUTSIDE, Vec3::new(-20.3, 0.0, 0.0)] {
        let mut game = game();
        game.spawn_at(place, Goal);
        let bot = game.bot_that_does("move_to", TO_THE_GOAL);
        game.spawn_at(WEST, (bot, NavmeshWalker::default()));
        game.play(2.0);
        assert_eq!(game.outcomes(), [Some(Outcome::Failure)]);
    }
}

#[test]
fn a_walker_with_no_navmesh_gets_a_warning() {
    let mut game = game_with_no_navmesh();
    game.spawn_at(UPSTAIRS, Goal);
    let bot = game.bot_that_does("move_to", TO_THE_GOAL);
    game.spawn_at(WEST, (bot, NavmeshWalker::default()));
    game.play(4.0);
    assert_eq!(game.outcomes(), [Some(Outcome::Failure)]);
    assert!(game.problems().contains("is not on a navmesh"), "{}", game.problems());
}

#[test]
fn a_brain_prefers_the_shorter_walk_to_the_shorter_line() {
    let brain = r#"(
        inputs: {"path_length": (of: "goals", range: (0, 60)), "is_reachable": (of: "goals")},
        nodes: [(id: "go", for_each: "goals", when: Above("is_reachable", 0), then: Action("wait"),
            score: Curve(input: "path_length", shape: Linear(from: 1, to: 0)))],
    )"#;
    let mut game = game();
    game.spawn_at(UPSTAIRS, Goal);
    game.spawn_at(OUTSIDE, Goal);
    let across_the_yard = game.spawn_at(Vec3::Z * 10.0, Goal);
    game.play(0.1);
    let bot = game.bot(brain);
    let bot = game.spawn_at(Vec3::ZERO, bot);
    game.play(0.1);
    assert_eq!(game.world().get::<Bot>(bot).unwrap().target(), Some(across_the_yard.into()));
    assert_eq!(game.problems(), "");
}

#[test]
fn a_landmass_agent_is_steered_by_the_stock_actions() {
    let apply_velocity =
        |time: Res<Time>, mut agents: Query<(&mut Transform, &mut Velocity3d, &AgentDesiredVelocity3d)>| {
            for (mut transform, mut velocity, desired) in &mut agents {
                velocity.velocity = desired.velocity();
                transform.translation += velocity.velocity * time.delta_secs();
            }
        };
    for (goal, outcome) in [(Vec3::new(-12.0, 0.0, 0.0), Outcome::Success), (OUTSIDE, Outcome::Failure)] {
        let mut game = game_with_no_navmesh();
        game.0.add_systems(FixedUpdate, apply_velocity.after(GanasSystems::Move));
        let archipelago_ref = ArchipelagoRef3d::new(spawn_navmesh(game.world()));
        let settings = AgentSettings { radius: 0.35, desired_speed: 1.0, max_speed: 5.0 };
        game.spawn_at(goal, Goal);
        let bot = game.bot_that_does("move_to", r#"for_each: "goals", with: {"speed": 3}"#);
        game.spawn_at(WEST, (bot, Agent3dBundle { agent: default(), settings, archipelago_ref }));
        game.play(5.0);
        assert_eq!(game.outcomes(), [Some(outcome)]);
    }
}

#[test]
fn an_agent_that_is_too_high_for_its_archipelago_fails_with_a_warning() {
    let mut game = game_with_no_navmesh();
    let archipelago_ref = ArchipelagoRef3d::new(spawn_navmesh(game.world()));
    let settings = AgentSettings { radius: 0.35, desired_speed: 1.0, max_speed: 5.0 };
    game.spawn_at(UPSTAIRS, Goal);
    let bot = game.bot_that_does("move_to", TO_THE_GOAL);
    game.spawn_at(WEST + Vec3::Y * 0.9, (bot, Agent3dBundle { agent: default(), settings, archipelago_ref }));
    game.play(3.0);
    assert_eq!(game.outcomes(), [Some(Outcome::Failure)]);
    assert!(game.problems().contains("`distance_below`"), "{}", game.problems());
}
