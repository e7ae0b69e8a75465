//! Add variety: a sentry picks its idle behaviour at random, and some more often than others.

use bevy::prelude::*;
use ganas::prelude::*;

use crate::game::Game;

fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn);
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let bot = Bot::new(assets.load("variety.brain.ron")).with_seed(1);
    commands.spawn((Name::new("sentry"), bot));
}

pub fn play() -> Game {
    let mut game = Game::new(plugin);
    game.play_for(20.0);
    game
}

#[test]
fn each_node_is_picked_in_proportion_to_its_score() {
    let mut game = Game::new(plugin);
    game.play_for(1000.0);

    let count = |node| game.log().starts("sentry", node).len() as f32;
    let total = count("look_around") + count("stretch") + count("sneeze");
    for (node, score) in [("look_around", 0.6), ("stretch", 0.3), ("sneeze", 0.1)] {
        let share = count(node) / total;
        assert!((share - score).abs() < 0.05, "{node}: {share}");
    }
}
