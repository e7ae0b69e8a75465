//! Flee when outnumbered: two bandits fight two guards, and run when a third comes.

use bevy::prelude::*;
use ganas::prelude::*;

use crate::game::{Game, at};

#[derive(Component)]
struct Bandit;

#[derive(Component)]
struct Guard;

fn plugin(app: &mut App) {
    app.add_targets::<Bandit>("bandits");
    app.add_targets::<Guard>("enemies");
    app.add_systems(Startup, spawn);
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let bot = Bot::new(assets.load("outnumbered.brain.ron"));
    commands.spawn((Name::new("Ana"), Bandit, bot.clone(), GridWalker::default(), at(19.0, 19.0)));
    commands.spawn((Name::new("Bo"), Bandit, bot, GridWalker::default(), at(19.0, 21.0)));

    commands.spawn((Name::new("guard"), Guard, at(20.0, 19.0)));
    commands.spawn((Name::new("sergeant"), Guard, at(20.0, 21.0)));
}

pub fn play() -> Game {
    let mut game = Game::new(plugin);
    game.play_for(3.0);
    game.narrate("A third guard arrives.");
    game.world().spawn((Name::new("captain"), Guard, at(21.0, 20.0)));
    game.play_for(7.0);
    game
}

#[test]
fn the_bandits_fight_as_many_guards_as_themselves_and_flee_from_more() {
    let mut game = play();
    for bandit in ["Ana", "Bo"] {
        assert_eq!(game.log().nodes(bandit), ["fight", "flee", "lurk"]);
        assert!(game.log().starts(bandit, "flee")[0] > 3.0);
        assert!(game.distance(bandit, "captain") > 12.0);
    }
}
