//! Take cover: a soldier runs to the nearest place that no enemy can see.

use bevy::prelude::*;
use ganas::prelude::*;

use crate::game::{Game, at};

#[derive(Component)]
struct Enemy;

fn plugin(app: &mut App) {
    let is_wall = |x, y| x == 10 && (8..13).contains(&y);
    app.insert_resource(GridTerrain::on_xy(Grid::from_fn(20, 20, |x, y| !is_wall(x, y))));
    app.add_targets::<Enemy>("enemies");
    app.add_systems(Startup, spawn);
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let bot = Bot::new(assets.load("cover.brain.ron"));
    commands.spawn((Name::new("soldier"), bot, GridWalker::default(), at(11.5, 17.5)));
    commands.spawn((Name::new("sniper"), Enemy, at(1.5, 10.5)));
}

pub fn play() -> Game {
    let mut game = Game::new(plugin);
    game.play_for(5.0);
    game.narrate("The sniper moves to the other side of the wall.");
    *game.get("sniper") = at(18.5, 10.5);
    game.play_for(5.0);
    game
}

#[cfg(test)]
fn is_soldier_seen(game: &mut Game) -> bool {
    let sniper = game.position("sniper");
    let soldier = game.position("soldier");
    game.world().resource::<GridTerrain>().is_visible(sniper, soldier)
}

#[test]
fn the_soldier_gets_out_of_sight() {
    let mut game = Game::new(plugin);
    assert!(is_soldier_seen(&mut game));
    game.play_for(5.0);
    assert!(!is_soldier_seen(&mut game));
}

#[test]
fn the_soldier_finds_new_cover_when_the_sniper_moves() {
    let mut game = play();
    assert_eq!(game.log().nodes("soldier"), ["hide", "stay", "hide", "stay"]);
    assert!(!is_soldier_seen(&mut game));
}
