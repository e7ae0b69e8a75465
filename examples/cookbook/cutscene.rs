//! Give orders in a cutscene: a guard leaves its round, greets the queen, and goes back to work.

use bevy::prelude::*;
use ganas::prelude::*;

use crate::game::{Game, at};

#[derive(Component)]
struct Queen;

fn start_cutscene(mut guard: Single<&mut Bot>, queen: Single<Entity, With<Queen>>) {
    guard.order_on("greet", *queen);
}

fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn);
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Name::new("queen"), Queen, at(10.0, 13.0)));

    let bot = Bot::new(assets.load("cutscene.brain.ron"));
    let route = PatrolRoute::new([Vec3::new(15.0, 5.0, 0.0), Vec3::new(5.0, 5.0, 0.0)]);
    commands.spawn((Name::new("guard"), bot, route, GridWalker::default(), at(5.0, 5.0)));
}

pub fn play() -> Game {
    let mut game = Game::new(plugin);
    game.play_for(2.0);
    game.narrate("The cutscene starts.");
    game.world().run_system_cached(start_cutscene).unwrap();
    game.play_for(8.0);
    game
}

#[test]
fn the_guard_obeys_the_order_and_then_decides_for_itself() {
    let game = play();
    assert_eq!(game.log().actions("guard"), ["patrol", "move_to", "wait", "patrol"]);
    assert_eq!(game.log().targets("guard"), ["queen"]);
}
