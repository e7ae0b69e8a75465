//! Rifles and grenades.

use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

use bevy::{ecs::system::SystemParam, prelude::*};
use ganas::prelude::*;

use super::{
    CurrentLab, GUNSHOT, INTRUDER, SOLDIER,
    config::Attributes,
    health::{Downed, HitPoints, apply_damage, record_event},
    odds::{Aim, Combatant, MAX_BULLET_DAMAGE, MIN_BULLET_DAMAGE, Odds, STRAY_CHANCE, blast_damage},
};
use crate::games::{
    portable::PortableRng,
    roster::{Person, Roster},
};

pub const FUSE_SECONDS: f32 = 0.8;
const GRENADES_PER_SOLDIER: u32 = 2;
const WEAPON_LOUDNESS: f32 = 3.0;
/// Shots and blasts are kept for this long, so that they can be drawn.
const EFFECT_SECONDS: f32 = 2.0;
/// A bullet that misses is drawn for this far, unless it meets a wall.
const MISS_METRES: f32 = 30.0;

#[derive(Component)]
pub struct Grenades(pub u32);

impl Grenades {
    pub fn for_role(role: &str) -> Self {
        Self(if role == SOLDIER { GRENADES_PER_SOLDIER } else { 0 })
    }
}

/// The path of a bullet or a grenade.
#[derive(Clone, Copy)]
pub struct Projectile {
    pub from: Vec2,
    pub to: Vec2,
    /// The time at which it was launched or, for a blast, at which it exploded.
    pub since: f32,
    attacker: Entity,
}

/// Who stands where at the start of this step, the grenades in the air, and recent shots and blasts.
#[derive(Resource, Default)]
pub struct CombatState {
    pub combatants: Vec<Combatant>,
    cover: Vec<Vec2>,
    /// The odds of a grenade from a shooter at a target, in this step. Three inputs read each, and one takes many rays.
    grenade_odds: Mutex<BTreeMap<[Entity; 2], Odds>>,
    pub shots: Vec<Projectile>,
    pub grenades: Vec<Projectile>,
    pub blasts: Vec<Projectile>,
}

impl CombatState {
    pub fn combatant(&self, entity: Entity) -> Option<Combatant> {
        self.combatants.iter().find(|combatant| combatant.entity == entity).copied()
    }

    fn aim<'a>(
        &'a self,
        shooter: Entity,
        attributes: &Attributes,
        terrain: &'a GridTerrain,
    ) -> Option<Aim<'a>> {
        Some(Aim {
            shooter: self.combatant(shooter)?,
            dexterity: attributes.dexterity,
            combatants: &self.combatants,
            cover: &self.cover,
            grid: terrain.grid(),
        })
    }
}

/// What an input needs in order to work out a weapon's odds.
#[derive(SystemParam)]
pub struct Aiming<'w, 's> {
    combat: Res<'w, CombatState>,
    terrain: Res<'w, GridTerrain>,
    attributes: Query<'w, 's, &'static Attributes>,
}

impl Aiming<'_, '_> {
    /// Returns the shooter's aim and the target, if both people are alive.
    fn at(&self, shooter: Entity, target: Target) -> Option<(Aim<'_>, Combatant)> {
        let attributes = self.attributes.get(shooter).ok()?;
        let aim = self.combat.aim(shooter, attributes, &self.terrain)?;
        let target = self.combat.combatant(target.entity()?)?;
        Some((aim, target))
    }

    pub fn rifle_odds(&self, shooter: Entity, target: Target) -> Option<Odds> {
        let (aim, foe) = self.at(shooter, target)?;
        Some(aim.rifle_odds(foe))
    }

    pub fn grenade_odds(&self, shooter: Entity, target: Target) -> Option<Odds> {
        let (aim, foe) = self.at(shooter, target)?;
        let mut known = self.combat.grenade_odds.lock().unwrap_or_else(PoisonError::into_inner);
        Some(*known.entry([shooter, foe.entity]).or_insert_with(|| aim.grenade_odds(foe)))
    }
}

pub fn update_combat_state(
    time: Res<Time>,
    roster: Res<Roster>,
    lab: Res<CurrentLab>,
    mut combat: ResMut<CombatState>,
    people: Query<(Entity, &Person, &Transform, &HitPoints), Without<Downed>>,
) {
    combat.combatants.clear();
    combat.grenade_odds = default();
    for (entity, person, transform, health) in people.iter_many(&roster.people) {
        combat.combatants.push(Combatant {
            entity,
            at: transform.translation.xy(),
            health: health.0,
            is_intruder: person.role == INTRUDER,
        });
    }

    if combat.cover.is_empty() {
        let crates = lab.0.crates.iter().map(|(_, at)| at);
        combat.cover.extend(crates.chain(&lab.0.benches).map(|at| Vec2::from(*at)));
    }

    let is_recent = |projectile: &Projectile| time.elapsed_secs() - projectile.since < EFFECT_SECONDS;
    combat.shots.retain(is_recent);
    combat.blasts.retain(is_recent);
}

/// The action `fire`: aims at the node's target, and shoots once.
#[derive(Component, Reflect)]
pub struct Fire {
    #[reflect(@0.0..)]
    seconds: f32,
}

impl Default for Fire {
    fn default() -> Self {
        Self { seconds: 0.8 }
    }
}

/// The action `throw_grenade`: aims at the node's target, and throws once.
#[derive(Component, Reflect)]
pub struct Throw {
    #[reflect(@0.0..)]
    seconds: f32,
}

impl Default for Throw {
    fn default() -> Self {
        Self { seconds: 0.8 }
    }
}

/// Turns the bot to its target. After `seconds` of aiming, ends the run and returns the target.
fn take_aim<A: Component>(
    combat: &CombatState,
    bot: Entity,
    run: &mut Run<A>,
    facing: &mut Facing,
    seconds: f32,
) -> Option<Combatant> {
    let target = run.target().and_then(|target| combat.combatant(target.entity()?));
    let Some((shooter, target)) = combat.combatant(bot).zip(target) else {
        run.fail();
        return None;
    };
    facing.0 = Dir3::new((target.at - shooter.at).extend(0.0)).unwrap_or(facing.0);
    if !run.has_lasted(seconds) {
        return None;
    }
    run.succeed();
    Some(target)
}

pub fn fire(
    mut commands: Commands,
    combat: Res<CombatState>,
    roster: Res<Roster>,
    mut bots: Query<(&Fire, &mut Run<Fire>, &mut Facing)>,
) {
    for &bot in &roster.people {
        let Ok((action, mut run, mut facing)) = bots.get_mut(bot) else { continue };
        if let Some(target) = take_aim(&combat, bot, &mut run, &mut facing, action.seconds) {
            commands.queue(move |world: &mut World| shoot(world, bot, target.at, Some(target.entity)));
        }
    }
}

/// Fires one bullet towards `at`, where `target` stands if the shot is aimed at someone.
pub fn shoot(world: &mut World, shooter: Entity, at: Vec2, target: Option<Entity>) {
    let mut roster = world.resource_mut::<Roster>();
    let hit_roll = roster.chance.f32();
    let stray_roll = roster.chance.f32();
    let damage_roll = roster.chance.f32();
    let now = roster.clock.elapsed_secs();

    let combat = world.resource::<CombatState>();
    let Some(attributes) = world.get::<Attributes>(shooter) else { return };
    let Some(aim) = combat.aim(shooter, attributes, world.resource()) else { return };
    let victim = match target {
        Some(target) if hit_roll < aim.chance_to_hit(at) => Some(target),
        _ if stray_roll < STRAY_CHANCE => aim.friend_in_line(at),
        _ => None,
    };
    let from = aim.shooter.at;
    let to = match victim.and_then(|victim| combat.combatant(victim)) {
        Some(victim) => victim.at,
        // A miss does no damage, so that roll is free to choose its side.
        None => end_of_miss(aim.grid, from, at, damage_roll - 0.5),
    };

    world.resource_mut::<CombatState>().shots.push(Projectile { from, to, since: now, attacker: shooter });
    world.resource_mut::<Noises>().make(weapon_noise(shooter, from));
    record_event(world, "shot", shooter);
    if let Some(victim) = victim {
        apply_damage(world, victim, shooter, MIN_BULLET_DAMAGE.lerp(MAX_BULLET_DAMAGE, damage_roll));
    }
}

/// Returns where a bullet stops that passes `target` on the side given by the sign of `side`.
fn end_of_miss(grid: &Grid, from: Vec2, target: Vec2, side: f32) -> Vec2 {
    let deviation = Vec2::new(1.0, 0.12f32.copysign(side));
    let direction = (target - from).normalize_or(Vec2::X).rotate(deviation);
    let wall_distance = grid.first_wall(from.into(), (from + direction * MISS_METRES).into());
    from + direction.normalize() * wall_distance.unwrap_or(MISS_METRES)
}

fn weapon_noise(attacker: Entity, at: Vec2) -> Noise {
    Noise::new(attacker, at.extend(0.0), WEAPON_LOUDNESS).heard_as(GUNSHOT)
}

pub fn throw_grenades(
    time: Res<Time>,
    terrain: Res<GridTerrain>,
    mut combat: ResMut<CombatState>,
    mut roster: ResMut<Roster>,
    mut bots: Query<(&Name, &Throw, &mut Run<Throw>, &mut Facing, &mut Grenades, &Attributes)>,
) {
    for index in 0..roster.people.len() {
        let bot = roster.people[index];
        let Ok((name, action, mut run, mut facing, mut grenades, attributes)) = bots.get_mut(bot) else {
            continue;
        };
        if grenades.0 == 0 {
            run.fail();
            continue;
        }
        let Some(target) = take_aim(&combat, bot, &mut run, &mut facing, action.seconds) else { continue };
        let Some(aim) = combat.aim(bot, attributes, &terrain) else { continue };

        let from = aim.shooter.at;
        let to = roster.chance.pick(aim.landing_points(target.at)).unwrap_or(target.at);
        combat.grenades.push(Projectile { from, to, since: time.elapsed_secs(), attacker: bot });
        grenades.0 -= 1;
        roster.note("grenade", name);
    }
}

pub fn explode_grenades(
    mut commands: Commands,
    time: Res<Time>,
    terrain: Res<GridTerrain>,
    mut combat: ResMut<CombatState>,
    mut noises: ResMut<Noises>,
) {
    let now = time.elapsed_secs();
    let CombatState { grenades, blasts, combatants, .. } = &mut *combat;
    for grenade in grenades.extract_if(.., |grenade| now - grenade.since >= FUSE_SECONDS) {
        for (victim, damage) in blast_damage(terrain.grid(), combatants, grenade.to) {
            commands
                .queue(move |world: &mut World| apply_damage(world, victim.entity, grenade.attacker, damage));
        }
        noises.make(weapon_noise(grenade.attacker, grenade.to));
        blasts.push(Projectile { since: now, ..grenade });
    }
}

pub fn restock_grenades(world: &mut World) {
    for (person, mut grenades) in world.query::<(&Person, &mut Grenades)>().iter_mut(world) {
        *grenades = Grenades::for_role(person.role);
    }
}
