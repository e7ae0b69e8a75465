//! A companion: a dog keeps near the player, and attacks only what threatens them.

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
    app.add_observer(take_damage);
    app.add_systems(Startup, spawn);
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let player = commands.spawn((Name::new("player"), at(10.0, 10.0))).id();
    commands.spawn((Name::new("snake"), Enemy, Health(30.0), at(15.0, 20.0)));

    let mut facts = Blackboard::default();
    facts.set("leader", player);
    let bot = Bot::new(assets.load("companion.brain.ron"));
    commands.spawn((Name::new("dog"), bot, facts, GridWalker::default(), at(9.0, 10.0)));
}

pub fn play() -> Game {
    let mut game = Game::new(plugin);
    game.play_for(2.0);
    game.narrate("The player goes 12 m on. A snake stays 12 m from them.");
    *game.get("player") = at(22.0, 10.0);
    game.play_for(4.0);
    game.narrate("The snake comes within 3 m of the player.");
    *game.get("snake") = at(22.0, 13.0);
    game.play_for(4.0);
    game
}

#[test]
fn the_dog_follows_and_attacks_only_a_snake_that_is_near_the_player() {
    let mut game = play();
    assert_eq!(game.log().nodes("dog"), ["sit", "follow", "sit", "defend", "sit"]);
    assert!(game.log().starts("dog", "defend")[0] > 6.0);
    assert!(game.distance("dog", "player") < 4.0);
}
