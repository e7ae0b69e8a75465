//! A boss with phases: at half health it roars, and then fights with new moves.

use bevy::prelude::*;
use ganas::prelude::*;

use crate::{
    game::{Game, at},
    health::Health,
};

fn plugin(app: &mut App) {
    app.add_input("health", |health: &Health| health.0);
    app.add_systems(Startup, spawn);
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let player = commands.spawn((Name::new("player"), at(11.0, 10.0))).id();

    let mut facts = Blackboard::default();
    facts.set("player", player);
    let bot = Bot::new(assets.load("boss.brain.ron"));
    commands.spawn((Name::new("boss"), bot, facts, Health(1000.0), GridWalker::default(), at(10.0, 10.0)));
}

pub fn play() -> Game {
    let mut game = Game::new(plugin);
    game.play_for(4.0);
    game.narrate("The boss is down to 400 health.");
    game.get::<Health>("boss").0 = 400.0;
    game.play_for(6.0);
    game.narrate("The boss heals to 900.");
    game.get::<Health>("boss").0 = 900.0;
    game.play_for(3.0);
    game
}

#[test]
fn the_boss_roars_once_below_half_health_and_stays_furious_after_healing() {
    let mut game = play();
    assert_eq!(game.log().nodes("boss")[..4], ["calm", "roar", "furious/slam", "furious/claw"]);
    assert_eq!(game.log().starts("boss", "roar").len(), 1);
    assert!(game.log().starts("boss", "roar")[0] > 4.0);
    assert!(game.node("boss").starts_with("furious/"));
}
