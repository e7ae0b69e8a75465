//! The inputs and target finders that the lab offers to brains.

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    CurrentLab, FOOTSTEPS, GUNSHOT, INTRUDER, PLAYER, SOLDIER,
    combat::{Aiming, CombatState, Grenades},
    config::Attributes,
    crates::Crate,
    health::HitPoints,
    intruders::Raid,
    odds::Odds,
};
use crate::games::{grid_game::on_floor, roster::Person};

const CRATES_NOTICED_METRES: f32 = 8.0;
const SAFE_PLACES_KNOWN: usize = 4;

type Crates<'w, 's> = Query<'w, 's, (Entity, &'static Transform, &'static Usable), With<Crate>>;

pub fn register(app: &mut App) {
    app.add_input("health", |health: &HitPoints| health.0)
        .add_input("grenades", |grenades: &Grenades| grenades.0)
        .add_input("dexterity", |attributes: &Attributes| attributes.dexterity)
        .add_input("intelligence", |attributes: &Attributes| attributes.intelligence)
        .add_input("sees_player", |memory: &Memory| memory.sees(PLAYER))
        .add_input("aware_of_player", |memory: &Memory| memory.awareness(PLAYER))
        .add_input("heard_shot", |memory: &Memory| memory.awareness(GUNSHOT))
        .add_input("heard_steps", |memory: &Memory| memory.awareness(FOOTSTEPS))
        .add_input("spotted", |raid: Res<Raid>| raid.spotted)
        .add_target_finder("foes", foes)
        .add_input("foes_in_sight", foes_in_sight)
        .add_input("crates_near", crates_near)
        .add_input("foe_distance", target_distance)
        .add_target_finder("crates", crates)
        .add_input("crate_distance", target_distance)
        .add_input("crate_worth", target_experience)
        .add_target_finder("safe_places", safe_places)
        .add_input("refuge_distance", target_distance)
        .add_input("refuge_from_player", refuge_from_player);
    register_weapon(app, "rifle", |aiming, bot, target| aiming.rifle_odds(bot, target));
    register_weapon(app, "grenade", |aiming, bot, target| aiming.grenade_odds(bot, target));
}

/// Registers a weapon's three inputs, such as `rifle_kills`.
fn register_weapon(app: &mut App, weapon: &str, odds_against: fn(&Aiming, Entity, Target) -> Option<Odds>) {
    let outcomes: [(&str, fn(Odds) -> f32); 3] = [
        ("kills", |odds| odds.kills),
        ("wounds", |odds| odds.wounds),
        ("hits_friend", |odds| odds.friendly_hits),
    ];
    for (outcome, chance_of) in outcomes {
        let read = move |In((bot, target)): In<(Entity, Target)>, aiming: Aiming| {
            odds_against(&aiming, bot, target).map(chance_of)
        };
        app.add_input(&format!("{weapon}_{outcome}"), read);
    }
}

/// Finds the armed people of the other side that are in sight, in the roster's order.
fn foes(In(bot): In<Entity>, combat: Res<CombatState>, bots: Query<(&Person, &Memory)>) -> Vec<Entity> {
    let Ok((person, memory)) = bots.get(bot) else { return Vec::new() };
    let kind = if person.role == INTRUDER { SOLDIER } else { PLAYER };
    let index_of = |entity: Entity| combat.combatants.iter().position(|other| other.entity == entity);

    let seen = memory.recall(kind).filter(|foe| foe.is_seen());
    let mut indices: Vec<usize> = seen.filter_map(|foe| index_of(foe.entity())).collect();
    indices.sort_unstable();
    indices.into_iter().map(|index| combat.combatants[index].entity).collect()
}

fn foes_in_sight(bot: In<Entity>, combat: Res<CombatState>, bots: Query<(&Person, &Memory)>) -> usize {
    foes(bot, combat, bots).len()
}

/// Finds the crate that the bot has reserved, and the free ones that are near and in view.
fn crates(
    In(bot): In<Entity>,
    terrain: Res<GridTerrain>,
    transforms: Query<&Transform>,
    crates: Crates,
) -> Vec<Entity> {
    let Ok(here) = transforms.get(bot).map(|transform| transform.translation) else { return Vec::new() };
    let is_noticed = |at: Vec3| at.distance(here) <= CRATES_NOTICED_METRES && terrain.is_visible(here, at);

    let mut found = Vec::new();
    for (entity, transform, usable) in &crates {
        let is_reserved = usable.is_in_order() && usable.users().contains(&bot);
        if is_reserved || (usable.is_free() && is_noticed(transform.translation)) {
            found.push((entity, transform.translation));
        }
    }
    // A query's order differs between runs, so the crates are sorted by position.
    found.sort_unstable_by_key(|(_, at)| at.to_array().map(f32::to_bits));
    found.into_iter().map(|(entity, _)| entity).collect()
}

fn crates_near(
    bot: In<Entity>,
    terrain: Res<GridTerrain>,
    transforms: Query<&Transform>,
    all: Crates,
) -> usize {
    crates(bot, terrain, transforms, all).len()
}

/// Finds the few safe places that are nearest to the bot.
fn safe_places(In(bot): In<Entity>, lab: Res<CurrentLab>, transforms: Query<&Transform>) -> Vec<Target> {
    let here = transforms.get(bot).map(|transform| transform.translation).unwrap_or_default();
    let points = lab.0.safe_places.iter().map(|at| on_floor(*at));
    let mut places: Vec<(u64, Vec3)> = (0..).zip(points).collect();
    if places.len() > SAFE_PLACES_KNOWN {
        places.select_nth_unstable_by_key(SAFE_PLACES_KNOWN, |(_, at)| at.distance_squared(here).to_bits());
    }
    places.into_iter().take(SAFE_PLACES_KNOWN).map(|(key, at)| Target::Point { key, at }).collect()
}

/// Returns the distance from a safe place to where the bot last knew an intruder to be, or else infinity.
fn refuge_from_player(In((bot, place)): In<(Entity, Target)>, whereabouts: Whereabouts) -> Option<f32> {
    let (refuge, _) = whereabouts.find(bot, Some(place), "")?;
    let player = whereabouts.find(bot, None, PLAYER);
    Some(player.map_or(f32::INFINITY, |(player, _)| player.distance(refuge)))
}
