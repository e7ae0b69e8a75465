//! Choose a target: a knight prefers an enemy that is near, and one that is weak.

use bevy::prelude::*;
use ganas::prelude::*;

use crate::{
    game::{Game, at},
    health::{Health, take_damage},
};

#[derive(Component)]
struct Enemy;

fn plugin(app: &mut App) {
    app.add_targets::<Enemy>("enemies");
    app.add_input("enemy_health", |health: &Health| health.0);
    app.add_observer(take_damage);
    app.add_systems(Startup, spawn);
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let bot = Bot::new(assets.load("target.brain.ron"));
    commands.spawn((Name::new("knight"), bot, GridWalker::default(), at(10.0, 10.0)));

    commands.spawn((Name::new("orc"), Enemy, Health(100.0), at(7.0, 10.0)));
    commands.spawn((Name::new("goblin"), Enemy, Health(20.0), at(16.0, 10.0)));
    commands.spawn((Name::new("rat"), Enemy, Health(5.0), at(10.0, 35.0)));
}

pub fn play() -> Game {
    let mut game = Game::new(plugin);
    game.play_for(15.0);
    game
}

#[test]
fn the_knight_fights_the_weak_goblin_then_the_near_orc_and_leaves_the_far_rat() {
    let mut game = play();
    assert_eq!(game.log().targets("knight"), ["goblin", "orc"]);
    assert_eq!(game.node("knight"), "rest");
}
