//! Difficulty levels: one duellist's brain, and two short files that change it.

use bevy::prelude::*;
use ganas::prelude::*;

use crate::game::{Game, at};

#[derive(Resource, Default)]
struct PlayerSword {
    is_swinging: bool,
}

#[derive(Component, Reflect, Default)]
struct Block;

#[derive(Clone, Copy, Debug)]
enum Difficulty {
    Easy,
    Normal,
    Hard,
}

fn duellist(difficulty: Difficulty, assets: &AssetServer) -> Bot {
    let path = match difficulty {
        Difficulty::Easy => "difficulty_easy.brain.ron",
        Difficulty::Normal => "difficulty.brain.ron",
        Difficulty::Hard => "difficulty_hard.brain.ron",
    };
    Bot::new(assets.load(path))
}

fn plugin(app: &mut App) {
    app.init_resource::<PlayerSword>();
    app.add_input("player_is_swinging", |sword: Res<PlayerSword>| sword.is_swinging);
    app.add_action::<Block>("block");
    app.add_systems(Startup, spawn);
}

/// Spawns a duellist of each level, to compare them. A game would spawn only the chosen one.
fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let player = commands.spawn((Name::new("player"), at(10.0, 10.0))).id();
    let mut facts = Blackboard::default();
    facts.set("player", player);

    for (difficulty, place) in [
        (Difficulty::Easy, at(9.0, 10.0)),
        (Difficulty::Normal, at(10.0, 11.0)),
        (Difficulty::Hard, at(11.0, 10.0)),
    ] {
        let name = Name::new(format!("{difficulty:?}"));
        commands.spawn((name, duellist(difficulty, &assets), facts.clone(), GridWalker::default(), place));
    }
}

pub fn play() -> Game {
    let mut game = Game::new(plugin);
    game.play_for(10.0);
    game.narrate("The player swings.");
    game.world().resource_mut::<PlayerSword>().is_swinging = true;
    game.play_for(1.0);
    game
}

#[test]
fn a_harder_duellist_strikes_more_often() {
    let game = play();
    let strikes = |name| game.log().starts(name, "strike").len();
    assert!(strikes("Easy") < strikes("Normal"));
    assert!(strikes("Normal") < strikes("Hard"));
}

#[test]
fn only_the_easy_duellist_does_not_block() {
    let game = play();
    assert_eq!(game.log().nodes("Easy"), ["strike"]);
    assert_eq!(game.log().nodes("Normal"), ["strike", "block"]);
    assert_eq!(game.log().nodes("Hard"), ["strike", "block"]);
}
