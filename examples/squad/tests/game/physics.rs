//! Sight and hits by avian's ray casts.

use avian3d::prelude::*;
use squad::Layer;

use super::*;

fn game() -> TestGame {
    let mut game = TestGame::new(|app| {
        app.add_plugins((PhysicsPlugins::default(), StockPlugin::<AvianTerrain>::default()));
    });
    game.spawn_at(Vec3::NEG_Y / 2.0, (RigidBody::Static, Collider::cuboid(20.0, 1.0, 20.0)));
    game
}

/// A body whose origin is at its feet, with a collider and eyes as its children.
fn figure() -> impl Bundle {
    let torso = (Collider::capsule(0.3, 1.2), Transform::from_xyz(0.0, 0.9, 0.0));
    let eyes = (Sight::new(20.0, 360.0), Transform::from_xyz(0.0, 1.6, 0.0));
    (RigidBody::Kinematic, Noticeable::new("figure"), children![torso, eyes])
}

/// Whether one figure sees another that is 6 m away, with this thing halfway between them.
fn sees_past(mut game: TestGame, thing: impl Bundle) -> bool {
    let bot = game.bot_that_does("wait", "");
    let bot = game.spawn_at(Vec3::ZERO, (bot, figure()));
    game.spawn_at(Vec3::X * 6.0, figure());
    game.spawn_at(Vec3::X * 3.0, (RigidBody::Static, thing));
    game.play(0.2);
    game.world().get::<Memory>(bot).unwrap().sees("figure")
}

fn wall() -> Collider {
    Collider::cuboid(0.2, 6.0, 6.0)
}

#[test]
fn neither_the_lookers_colliders_nor_the_targets_block_sight() {
    assert!(sees_past(game(), ()));
}

#[test]
fn a_wall_blocks_sight_and_a_kerb_or_a_sensor_does_not() {
    assert!(!sees_past(game(), wall()));
    assert!(sees_past(game(), Collider::cuboid(0.2, 2.0, 6.0)));
    assert!(sees_past(game(), (wall(), Sensor)));
}

#[test]
fn only_the_sight_layers_block() {
    let with_layers = || {
        let mut game = game();
        game.world().insert_resource(SightLayers::new(Layer::Level));
        game
    };
    assert!(!sees_past(with_layers(), wall()));
    assert!(sees_past(with_layers(), (wall(), CollisionLayers::new(Layer::Grenade, LayerMask::ALL))));
}

#[test]
fn an_attack_hits_only_with_no_wall_between() {
    let outcome_with = |thing: Option<Collider>| {
        let mut game = game();
        game.spawn_at(Vec3::X, (Goal, figure()));
        if let Some(thing) = thing {
            game.spawn_at(Vec3::X / 2.0, (RigidBody::Static, thing));
        }
        game.play(0.1);
        let bot = game.bot_that_does("attack", r#"for_each: "goals""#);
        game.spawn_at(Vec3::ZERO, (bot, figure()));
        game.play(2.0);
        game.outcomes().first().copied().flatten()
    };
    assert_eq!(outcome_with(None), Some(Outcome::Success));
    assert_eq!(outcome_with(Some(wall())), None);
}

#[test]
fn places_to_wander_and_flee_to_are_this_side_of_walls_and_edges() {
    let mut game = game();
    game.spawn_at(Vec3::X * 5.0, (RigidBody::Static, Collider::cuboid(0.2, 6.0, 40.0)));
    game.play(0.1);
    let check = |terrain: AvianTerrain| {
        let here = Vec3::new(3.0, 0.0, 8.0);
        let mut places: Vec<Vec3> =
            (0..100).map(|seed| terrain.point_near(here, 8.0, seed).unwrap()).collect();
        places.push(terrain.point_away(here, here - Vec3::X, 10.0).unwrap());
        for place in places {
            assert!(place.x < 4.9, "{place}");
            assert!(place.z <= 10.0, "{place}");
        }
    };
    game.world().run_system_cached(check).unwrap();
}
