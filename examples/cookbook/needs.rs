//! Needs that decay: a villager eats and sleeps as its food and energy run low.

use bevy::prelude::*;
use ganas::prelude::*;

use crate::game::{Game, at};

#[derive(Component)]
struct Needs {
    food: f32,
    energy: f32,
}

fn decay(time: Res<Time>, mut villagers: Query<&mut Needs>) {
    for mut needs in &mut villagers {
        needs.food -= 3.0 * time.delta_secs();
        needs.energy -= 1.5 * time.delta_secs();
    }
}

fn refill(used: On<Used>, objects: Query<&Usable>, mut villagers: Query<&mut Needs>) -> Result {
    let mut needs = villagers.get_mut(used.user)?;
    match objects.get(used.entity)?.kind() {
        "fridge" => needs.food = 100.0,
        "bed" => needs.energy = 100.0,
        _ => {}
    }
    Ok(())
}

fn plugin(app: &mut App) {
    app.add_input("food", |needs: &Needs| needs.food);
    app.add_input("energy", |needs: &Needs| needs.energy);
    app.add_observer(refill);
    app.add_systems(FixedUpdate, decay.in_set(GanasSystems::Sense));
    app.add_systems(Startup, spawn);
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Usable::new("fridge"), at(13.0, 10.0)));
    commands.spawn((Usable::new("bed"), at(8.0, 10.0)));

    let bot = Bot::new(assets.load("needs.brain.ron"));
    let needs = Needs { food: 100.0, energy: 100.0 };
    commands.spawn((Name::new("villager"), bot, needs, GridWalker::default(), at(10.0, 10.0)));
}

pub fn play() -> Game {
    let mut game = Game::new(plugin);
    game.play_for(58.0);
    game
}

#[test]
fn the_villager_eats_twice_before_it_sleeps() {
    let game = play();
    assert_eq!(game.log().nodes("villager")[..6], ["relax", "eat", "relax", "eat", "relax", "sleep"]);
}

#[test]
fn no_need_runs_out_in_ten_minutes() {
    let mut game = Game::new(plugin);
    for _ in 0..600 {
        game.play_for(1.0);
        let needs = game.get::<Needs>("villager");
        assert!(needs.food > 0.0);
        assert!(needs.energy > 0.0);
    }
}
