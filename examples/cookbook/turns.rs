//! A turn-based game: a dragon acts once in each turn, and its cooldown counts turns.

use std::time::Duration;

use bevy::{ecs::schedule::ScheduleLabel, prelude::*};
use ganas::prelude::*;

use crate::{game::Game, health::Health};

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct BotsTurn;

/// The bots' own time, in which a turn lasts one second.
#[derive(Resource, Default)]
struct TurnTime(Time);

fn play_bots_turn(world: &mut World) {
    let frame_time = *world.resource::<Time>();
    let mut turn_time = world.resource_mut::<TurnTime>();
    turn_time.0.advance_by(Duration::from_secs(1));

    *world.resource_mut::<Time>() = turn_time.0;
    world.run_schedule(BotsTurn);
    *world.resource_mut::<Time>() = frame_time;
}

#[derive(Component)]
struct CellsFromHero(f32);

fn step(In(call): In<Call>, mut bots: Query<&mut CellsFromHero>) -> bool {
    let Ok(mut cells) = bots.get_mut(call.bot) else { return false };
    cells.0 -= 1.0;
    true
}

fn hurt(_: In<Call>, mut hero: Single<&mut Health>) -> bool {
    hero.0 -= 10.0;
    true
}

fn plugin(app: &mut App) {
    app.add_plugins(GanasPlugin::new(BotsTurn));
    app.init_resource::<TurnTime>();
    app.add_input("hero_distance", |cells: &CellsFromHero| cells.0);
    app.add_instant_action("step", step);
    app.add_instant_action("hurt", hurt);
    app.add_systems(Startup, spawn);
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Name::new("hero"), Health(100.0)));
    commands.spawn((Name::new("dragon"), Bot::new(assets.load("turns.brain.ron")), CellsFromHero(3.0)));
}

pub fn play() -> Game {
    let mut game = Game::without_ganas(plugin);
    for turn in 1..=5 {
        // The player thinks for a while.
        game.play_for(10.0);
        game.narrate(&format!("Turn {turn}"));
        play_bots_turn(game.world());
    }
    game
}

#[test]
fn the_dragon_acts_once_a_turn_and_breathes_fire_in_every_third() {
    let mut game = play();
    assert_eq!(game.log().nodes("dragon"), ["advance", "breathe_fire", "advance", "bite", "breathe_fire"]);
    assert_eq!(game.get::<Health>("hero").0, 70.0);
}
