//! Damage, death, healing and respawning.

use bevy::prelude::*;
use ganas::prelude::*;

use super::{CurrentLab, INTRUDER, MEMORY_SECONDS, PLAYER, combat::Grenades};
use crate::games::{
    grid_game::{Point, placed},
    roster::{Person, Roster},
};

pub const FULL_HEALTH: f32 = 100.0;
pub const SAFE_PLACE_METRES: f32 = 2.0;
const RESPAWN_SECONDS: f32 = 15.0;
const HEALING_PER_SECOND: f32 = 10.0;

#[derive(Component)]
pub struct HitPoints(pub f32);

#[derive(Component)]
pub struct SpawnPoint(Point);

/// Marks someone who has been killed and is waiting to respawn.
#[derive(Component)]
pub struct Downed {
    since: f32,
    /// The bot is kept because a designer may have changed its personality. A human player has none.
    bot: Option<Bot>,
}

/// Returns the combat components that someone has on spawning.
pub fn loadout(role: &str, spawn_point: Point) -> impl Bundle {
    let noticeable = Noticeable::new(if role == INTRUDER { PLAYER } else { role });
    (HitPoints(FULL_HEALTH), Grenades::for_role(role), SpawnPoint(spawn_point), noticeable)
}

/// Records an event under the name of the person that it concerns.
pub fn record_event(world: &mut World, kind: &'static str, person: Entity) {
    let name = world.get::<Name>(person).cloned().unwrap_or_default();
    world.resource_mut::<Roster>().note(kind, &name);
}

fn is_staff(world: &World, entity: Entity) -> bool {
    world.get::<Person>(entity).is_some_and(|person| person.role != INTRUDER)
}

pub fn apply_damage(world: &mut World, victim: Entity, attacker: Entity, damage: f32) {
    let Some(mut health) = world.get_mut::<HitPoints>(victim).filter(|health| health.0 > 0.0) else { return };
    health.0 = (health.0 - damage).max(0.0);
    let is_killed = health.0 == 0.0;

    let is_friendly_fire = is_staff(world, victim) && is_staff(world, attacker);
    record_event(world, if is_friendly_fire { "friendly_hit" } else { "hit" }, victim);
    if is_killed {
        kill(world, victim);
    }
}

fn kill(world: &mut World, victim: Entity) {
    let kind = if is_staff(world, victim) { "cast_killed" } else { "intruder_killed" };
    record_event(world, kind, victim);

    let since = world.resource::<Roster>().clock.elapsed_secs();
    let bot = world.get::<Bot>(victim).cloned();
    world.entity_mut(victim).remove::<(Bot, GridWalker, Noticeable, Memory)>().insert(Downed { since, bot });
}

/// Puts someone back at their spawn point, with full health and an empty memory. What they have learnt stays.
pub fn respawn(world: &mut World, entity: Entity) {
    let seed = world.resource_mut::<Roster>().chance.u64(..);
    let mut person = world.entity_mut(entity);
    let Some(&Person { role }) = person.get() else { return };
    let Some(&SpawnPoint(at)) = person.get() else { return };
    let bot = match person.take::<Downed>() {
        Some(downed) => downed.bot,
        None => person.get::<Bot>().cloned(),
    };
    person.insert((
        loadout(role, at),
        placed(at),
        GridWalker::default(),
        Memory::fading_over(MEMORY_SECONDS),
    ));
    if let Some(bot) = bot {
        person.insert(bot.with_seed(seed));
    }
}

/// Heals and restocks the staff who are in a safe place, and respawns those who have been dead long enough.
pub fn heal_and_respawn(
    mut commands: Commands,
    time: Res<Time>,
    roster: Res<Roster>,
    lab: Res<CurrentLab>,
    mut people: Query<(&Person, &Transform, &mut HitPoints, &mut Grenades, Option<&Downed>)>,
) {
    for &entity in &roster.people {
        let Ok((person, transform, mut health, mut grenades, downed)) = people.get_mut(entity) else {
            continue;
        };
        if person.role == INTRUDER {
            continue;
        }
        let is_near =
            |place: &Point| Vec2::from(*place).distance(transform.translation.xy()) <= SAFE_PLACE_METRES;
        if let Some(downed) = downed {
            if time.elapsed_secs() - downed.since >= RESPAWN_SECONDS {
                commands.queue(move |world: &mut World| respawn(world, entity));
            }
        } else if health.0 < FULL_HEALTH && lab.0.safe_places.iter().any(is_near) {
            health.0 = (health.0 + HEALING_PER_SECOND * time.delta_secs()).min(FULL_HEALTH);
            *grenades = Grenades::for_role(person.role);
        }
    }
}
