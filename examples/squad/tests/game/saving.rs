//! The squad game's pause menu and saved game.

use bevy::ecs::entity_disabling::Disabled;
use ganas::scenario::{Runner, Simulation};
use squad::{
    GameState, Skirmish,
    grenades::Grenade,
    save::SavedGame,
    soldier::{Soldier, Supplies},
};

use super::*;

fn play(battle: &mut Simulation, ticks: u32) {
    for _ in 0..ticks {
        battle.step();
    }
}

/// A line for each soldier. Places are in millimetres, since avian rounds them by state that the game does not save.
fn describe(battle: &mut Simulation) -> Vec<String> {
    let world = battle.world_mut();
    let mut soldiers = world.query::<(&Name, &Bot, &Transform, &Supplies, &Memory, Has<Disabled>)>();
    let describe = |(name, bot, transform, supplies, memory, is_pooled): (
        &Name,
        &Bot,
        &Transform,
        &Supplies,
        &Memory,
        bool,
    )| {
        let known = memory.recall("soldier").count();
        format!(
            "{name} {:?} {} {supplies:?} {known} {is_pooled}",
            bot.activity(),
            (transform.translation * 1000.0).round().as_ivec3()
        )
    };
    let mut lines: Vec<String> = soldiers.iter(world).map(describe).collect();
    lines.sort();
    lines
}

fn has<F: bevy::ecs::query::QueryFilter>(battle: &mut Simulation) -> bool {
    battle.world_mut().query_filtered::<(), F>().iter(battle.world()).next().is_some()
}

#[test]
fn a_battle_goes_on_after_the_pause_menu_as_if_it_had_not_been_opened() {
    let [mut unbroken, mut paused] = [3, 3].map(|seed| Runner::new(Skirmish).simulate(seed).unwrap());
    for _ in 0..5 {
        play(&mut unbroken, 250);
        play(&mut paused, 250);
        paused.world_mut().resource_mut::<NextState<GameState>>().set(GameState::Paused);
        play(&mut paused, 640);
        paused.world_mut().resource_mut::<NextState<GameState>>().set(GameState::Playing);
        assert_eq!(describe(&mut paused), describe(&mut unbroken));
    }
}

#[test]
fn a_saved_game_loads_into_another_battle_with_its_pool_and_its_grenades() {
    let mut original = Runner::new(Skirmish).simulate(1).unwrap();
    let mut other = Runner::new(Skirmish).simulate(2).unwrap();
    play(&mut other, 900);
    for is_the_moment in [has::<With<Grenade>>, has::<(With<Soldier>, With<Disabled>)>] {
        while !is_the_moment(&mut original) {
            assert!(original.elapsed() < Duration::from_secs(120), "the moment never came");
            original.step();
        }
        let text = serde_json::to_string(&SavedGame::of(original.world_mut())).unwrap();
        serde_json::from_str::<SavedGame>(&text).unwrap().load(other.world_mut()).unwrap();
        assert!(is_the_moment(&mut other));
        assert_eq!(describe(&mut other), describe(&mut original));

        play(&mut original, 32);
        play(&mut other, 32);
        assert_eq!(describe(&mut other), describe(&mut original));
    }
}
