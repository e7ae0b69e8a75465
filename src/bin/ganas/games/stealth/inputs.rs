//! All that a brain can know of the lab.

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    CurrentLab, FOOTSTEPS, GUNSHOT, INTRUDER, PLAYER, SOLDIER,
    combat::{Aiming, CombatState, Grenades, HitPoints},
    crates::Crate,
    intruders::Raid,
    lab::Attributes,
    odds::{Aim, Body, Odds},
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
        .add_input(
            "foes_in_sight",
            |bot: In<Entity>, combat: Res<CombatState>, bots: Query<(&Person, &Memory)>| {
                foes(bot, combat, bots).len()
            },
        )
        .add_input(
            "crates_near",
            |bot: In<Entity>, terrain: Res<GridTerrain>, transforms: Query<&Transform>, all: Crates| {
                crates(bot, terrain, transforms, all).len()
            },
        )
        .add_input("foe_distance", target_distance)
        .add_target_finder("crates", crates)
        .add_input("crate_distance", target_distance)
        .add_input("crate_worth", target_experience)
        .add_target_finder("safe_places", safe_places)
        .add_input("refuge_distance", target_distance)
        .add_input("refuge_from_player", refuge_from_player);
    let weapons: [(&str, fn(&Aim, Body) -> Odds); 2] =
        [("rifle", |aim, foe| aim.rifle(foe)), ("grenade", |aim, foe| aim.grenade(foe))];
    let outcomes: [(&str, fn(Odds) -> f32); 3] =
        [("kills", |odds| odds.kills), ("wounds", |odds| odds.wounds), ("hits_friend", |odds| odds.friends)];
    for ((weapon, odds), (outcome, chance)) in
        weapons.into_iter().flat_map(|weapon| outcomes.map(|outcome| (weapon, outcome)))
    {
        app.add_input(
            &format!("{weapon}_{outcome}"),
            move |In((bot, foe)): In<(Entity, Target)>, aiming: Aiming| {
                aiming.at(bot, foe).map(|(aim, foe)| chance(odds(&aim, foe)))
            },
        );
    }
}

/// Those of the other side that are in sight and armed.
fn foes(In(bot): In<Entity>, combat: Res<CombatState>, bots: Query<(&Person, &Memory)>) -> Vec<Entity> {
    let Ok((person, memory)) = bots.get(bot) else { return Vec::new() };
    let seen =
        memory.recall(if person.role == INTRUDER { SOLDIER } else { PLAYER }).filter(|foe| foe.is_seen());
    let mut foes: Vec<(usize, Entity)> = seen
        .filter_map(|foe| {
            Some((combat.bodies.iter().position(|body| body.entity == foe.entity())?, foe.entity()))
        })
        .collect();
    foes.sort_unstable();
    foes.into_iter().map(|(_, foe)| foe).collect()
}

/// The one that it is on its way to, and the free ones that are near and in view.
fn crates(
    In(bot): In<Entity>,
    terrain: Res<GridTerrain>,
    transforms: Query<&Transform>,
    crates: Crates,
) -> Vec<Entity> {
    let Ok(here) = transforms.get(bot).map(|transform| transform.translation) else { return Vec::new() };
    let is_noticed = |at: Vec3| at.distance(here) <= CRATES_NOTICED_METRES && terrain.is_visible(here, at);
    let mut found: Vec<_> = (crates.iter())
        .filter(|(_, at, usable)| {
            usable.is_in_order() && usable.users().contains(&bot)
                || usable.is_free() && is_noticed(at.translation)
        })
        .collect();
    found.sort_unstable_by_key(|(_, at, _)| at.translation.to_array().map(f32::to_bits));
    found.into_iter().map(|(entity, ..)| entity).collect()
}

/// The nearest few to where the bot is.
fn safe_places(In(bot): In<Entity>, layout: Res<CurrentLab>, transforms: Query<&Transform>) -> Vec<Target> {
    let here = transforms.get(bot).map(|transform| transform.translation).unwrap_or_default();
    let mut places: Vec<(u64, Vec3)> =
        (0..).zip(layout.0.safe_places.iter().map(|at| on_floor(*at))).collect();
    if places.len() > SAFE_PLACES_KNOWN {
        places.select_nth_unstable_by_key(SAFE_PLACES_KNOWN, |(_, at)| at.distance_squared(here).to_bits());
    }
    places.into_iter().take(SAFE_PLACES_KNOWN).map(|(key, at)| Target::Point { key, at }).collect()
}

/// From where the bot last knew an intruder to be; endless if it knows of none.
fn refuge_from_player(In((bot, place)): In<(Entity, Target)>, whereabouts: Whereabouts) -> Option<f32> {
    let (refuge, _) = whereabouts.find(bot, Some(place), "")?;
    Some(whereabouts.find(bot, None, PLAYER).map_or(f32::INFINITY, |(player, _)| player.distance(refuge)))
}
