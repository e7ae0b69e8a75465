//! Move and shoot at once: a marine fires at what it passes, and never stops walking.

use bevy::prelude::*;
use ganas::prelude::*;

use crate::game::{Game, at};

#[derive(Component)]
struct Enemy;

#[derive(Component, Reflect, Default)]
struct Shoot;

fn shoot(mut commands: Commands, mut marines: Query<&mut Run<Shoot>>) {
    for mut run in &mut marines {
        let Some(Target::Entity(enemy)) = run.target() else { continue };
        if run.has_lasted(1.0) {
            commands.entity(enemy).try_despawn();
            run.succeed();
        }
    }
}

fn plugin(app: &mut App) {
    app.add_targets::<Enemy>("enemies");
    app.add_action::<Shoot>("shoot");
    app.add_systems(FixedUpdate, shoot.in_set(GanasSystems::Act));
    app.add_systems(Startup, spawn);
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let bot = Bot::new(assets.load("layers.brain.ron"));
    let route = PatrolRoute::new([Vec3::new(35.0, 10.0, 0.0), Vec3::new(5.0, 10.0, 0.0)]);
    commands.spawn((Name::new("marine"), bot, route, GridWalker::default(), at(5.0, 10.0)));

    commands.spawn((Name::new("drone"), Enemy, at(14.0, 13.0)));
    commands.spawn((Name::new("turret"), Enemy, at(22.0, 7.0)));
}

pub fn play() -> Game {
    let mut game = Game::new(plugin);
    game.play_for(10.0);
    game
}

#[test]
fn the_marine_shoots_both_enemies_and_loses_no_ground() {
    let mut game = play();
    assert_eq!(game.log().targets("marine"), ["drone", "turret"]);
    assert_eq!(game.log().starts("marine", "advance").len(), 1);

    // It has walked at 2 m/s for all of the 10 s.
    let walked = game.position("marine").x - 5.0;
    assert!(walked > 19.5, "{walked}");
}
