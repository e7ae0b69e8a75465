//! Patrol, and investigate a noise: a guard goes to where it heard something, and gives up after a while.

use bevy::prelude::*;
use ganas::prelude::*;

use crate::game::{Game, at};

fn plugin(app: &mut App) {
    app.add_input("suspicion", |memory: &Memory| memory.awareness("player"));
    app.add_systems(Startup, spawn);
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Name::new("player"), Noticeable::new("player"), at(30.0, 30.0)));
    commands.spawn((
        Name::new("guard"),
        Bot::new(assets.load("noise.brain.ron")),
        Hearing::new(15.0),
        Memory::fading_over(10.0),
        PatrolRoute::new([Vec3::new(15.0, 5.0, 0.0), Vec3::new(5.0, 5.0, 0.0)]),
        GridWalker::default(),
        at(5.0, 5.0),
    ));
}

fn throw_stone(In(place): In<Vec3>, player: Single<Entity, With<Noticeable>>, mut noises: ResMut<Noises>) {
    noises.make(Noise::new(*player, place, 1.0));
}

const NEAR_THE_GUARD: Vec3 = Vec3::new(10.0, 14.0, 0.0);

pub fn play() -> Game {
    let mut game = Game::new(plugin);
    game.play_for(3.0);
    game.narrate("The player throws a stone, which lands 9 m from the guard.");
    game.world().run_system_cached_with(throw_stone, NEAR_THE_GUARD).unwrap();
    game.play_for(10.0);
    game
}

#[test]
fn the_guard_investigates_and_then_patrols_again() {
    let game = play();
    assert_eq!(game.log().nodes("guard"), ["patrol", "investigate/go", "investigate/listen", "patrol"]);
}

#[test]
fn the_guard_goes_to_the_stone_and_not_to_the_player() {
    let mut game = Game::new(plugin);
    game.world().run_system_cached_with(throw_stone, NEAR_THE_GUARD).unwrap();
    game.play_for(5.0);
    assert!(game.position("guard").distance(NEAR_THE_GUARD) <= 1.0);
}
