//! A task of several steps: a woodcutter fetches a log, and carries on after an interruption.

use bevy::prelude::*;
use ganas::prelude::*;

use crate::game::{Game, at};

#[derive(Resource, Default)]
struct Weather {
    is_raining: bool,
}

fn plugin(app: &mut App) {
    app.init_resource::<Weather>();
    app.add_input("rain", |weather: Res<Weather>| weather.is_raining);
    app.add_systems(Startup, spawn);
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Usable::new("tree"), at(17.0, 10.0)));

    let mut facts = Blackboard::default();
    facts.set("forest", Vec3::new(16.0, 10.0, 0.0));
    facts.set("sawmill", Vec3::new(10.0, 10.0, 0.0));
    let bot = Bot::new(assets.load("steps.brain.ron"));
    commands.spawn((Name::new("woodcutter"), bot, facts, GridWalker::default(), at(10.0, 10.0)));
}

pub fn play() -> Game {
    let mut game = Game::new(plugin);
    game.play_for(6.5);
    game.narrate("It starts to rain.");
    game.world().resource_mut::<Weather>().is_raining = true;
    game.play_for(3.0);
    game.narrate("The rain stops.");
    game.world().resource_mut::<Weather>().is_raining = false;
    game.play_for(3.0);
    game
}

#[test]
fn after_the_rain_the_woodcutter_delivers_its_log_and_does_not_chop_another() {
    let game = play();
    let actions = game.log().actions("woodcutter");
    assert_eq!(actions[..4], ["move_to", "use", "set_fact", "move_to"]);
    assert_eq!(actions[4..7], ["wait", "move_to", "clear_fact"]);
}
