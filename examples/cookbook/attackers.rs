//! Limit how many attack at once: of a pack of four wolves, only the nearest two bite.

use bevy::prelude::*;
use ganas::prelude::*;

use crate::game::{Game, at};

fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn);
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>, mut blackboards: ResMut<GroupBlackboards>) {
    let player = commands.spawn((Name::new("player"), at(20.0, 20.0))).id();

    let pack = Group::new("pack");
    blackboards.get_mut(&pack).set("player", player);
    commands.spawn(Squad::new(assets.load("attackers.tactic.ron"), pack.clone()));

    for (name, x) in [("Ash", 17.0), ("Birch", 24.0), ("Cedar", 14.0), ("Dusk", 27.0)] {
        let bot = Bot::new(assets.load("attackers.brain.ron"));
        commands.spawn((Name::new(name), bot, pack.clone(), GridWalker::default(), at(x, 20.0)));
    }
}

pub fn play() -> Game {
    let mut game = Game::new(plugin);
    game.play_for(4.0);
    game.narrate("The player kills Ash.");
    let ash = game.entity("Ash");
    game.world().despawn(ash);
    game.play_for(4.0);
    game
}

#[test]
fn two_wolves_bite_and_the_next_nearest_replaces_one_that_dies() {
    let game = play();
    assert_eq!(game.log().nodes("Ash"), ["bite"]);
    assert_eq!(game.log().nodes("Birch"), ["bite"]);
    assert_eq!(game.log().nodes("Cedar"), ["snarl", "bite"]);
    assert_eq!(game.log().nodes("Dusk"), ["snarl"]);
    assert!(game.log().starts("Cedar", "bite")[0] > 4.0);
}
