//! Stop dithering: two archers face a player who steps back and forth. Only one has momentum.

use bevy::prelude::*;
use ganas::prelude::*;

use crate::game::Game;

#[derive(Resource)]
struct PlayerDistance(f32);

#[derive(Component, Reflect, Default)]
struct Shoot;

#[derive(Component, Reflect, Default)]
struct Slash;

fn plugin(app: &mut App) {
    app.insert_resource(PlayerDistance(6.0));
    app.add_input("player_distance", |distance: Res<PlayerDistance>| distance.0);
    app.add_action::<Shoot>("shoot");
    app.add_action::<Slash>("slash");
    app.add_systems(Startup, spawn);
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Name::new("nervous"), Bot::new(assets.load("dithering.brain.ron"))));
    commands.spawn((Name::new("steady"), Bot::new(assets.load("dithering_steady.brain.ron"))));
}

pub fn play() -> Game {
    let mut game = Game::new(plugin);
    game.narrate("The player steps back and forth, between 5.5 m and 4.5 m away.");
    for distance in [5.5, 4.5, 5.5, 4.5, 5.5] {
        game.world().insert_resource(PlayerDistance(distance));
        game.play_for(0.5);
    }
    game.narrate("The player closes to 2 m.");
    game.world().insert_resource(PlayerDistance(2.0));
    game.play_for(0.5);
    game
}

#[test]
fn with_momentum_an_archer_changes_weapon_only_when_the_player_really_comes_near() {
    let game = play();
    assert_eq!(game.log().nodes("nervous"), ["bow", "sword", "bow", "sword", "bow", "sword"]);
    assert_eq!(game.log().nodes("steady"), ["bow", "sword"]);
    assert!(game.log().starts("steady", "sword")[0] > 2.5);
}
