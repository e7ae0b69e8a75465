//! Items that bring their own options: a knight's brain knows nothing of potions, yet it drinks one.

use bevy::prelude::*;
use ganas::prelude::*;

use crate::{game::Game, health::Health};

fn give_potion(mut commands: Commands, knight: Single<Entity, With<Bot>>) {
    commands.spawn((Name::new("potion"), CarriedOptions::new("potion.options.ron"), ChildOf(*knight)));
}

fn drink(In(call): In<Call>, mut commands: Commands, mut bots: Query<&mut Health>) -> bool {
    let Some(Target::Entity(potion)) = call.target else { return false };
    let Ok(mut health) = bots.get_mut(call.bot) else { return false };
    health.0 += 30.0;
    commands.entity(potion).despawn();
    true
}

fn plugin(app: &mut App) {
    app.add_input("health", |health: &Health| health.0);
    app.add_instant_action("drink", drink);
    app.add_systems(Startup, spawn);
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Name::new("knight"), Bot::new(assets.load("items.brain.ron")), Health(100.0)));
}

pub fn play() -> Game {
    let mut game = Game::new(plugin);
    game.preload("potion.options.ron");
    game.play_for(1.0);
    game.narrate("The knight is given a potion.");
    game.world().run_system_cached(give_potion).unwrap();
    game.play_for(2.0);
    game.narrate("The knight is down to 20 health.");
    game.get::<Health>("knight").0 = 20.0;
    game.play_for(2.0);
    game
}

#[test]
fn the_knight_keeps_its_potion_until_it_is_hurt_and_drinks_it_once() {
    let mut game = play();
    assert_eq!(game.log().nodes("knight"), ["guard", "drink", "guard"]);
    assert!(game.log().starts("knight", "drink")[0] > 3.0);
    assert_eq!(game.get::<Health>("knight").0, 50.0);
}
