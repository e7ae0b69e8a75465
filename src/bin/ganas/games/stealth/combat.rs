//! Rifles, grenades, wounds, and getting up again.

use bevy::{ecs::system::SystemParam, prelude::*};
use ganas::prelude::*;

use super::{
    CurrentLab, GUNSHOT, INTRUDER, PLAYER, SCIENTIST, SOLDIER,
    lab::Attributes,
    odds::{Aim, BULLET_DAMAGE, Body, blast},
};
use crate::games::{
    grid_game::{Point, placed},
    roster::{Person, Roster},
};

pub const FULL_HEALTH: f32 = 100.0;
pub const FUSE_SECONDS: f32 = 0.8;
pub const SAFE_PLACE_METRES: f32 = 2.0;
const GRENADES: u32 = 2;
const DOWN_SECONDS: f32 = 15.0;
const MENDED_A_SECOND: f32 = 10.0;
const LOUDNESS: f32 = 3.0;

#[derive(Component)]
pub struct HitPoints(pub f32);

#[derive(Component)]
pub struct Grenades(pub u32);

/// Where someone starts, and starts again.
#[derive(Component)]
pub struct Home(Point);

#[derive(Component)]
pub struct Downed {
    since: f32,
    /// With its personality, which a designer may have changed. A person at the keys leaves none.
    bot: Option<Bot>,
}

/// A bullet's line or a grenade's, and when it left.
#[derive(Clone, Copy)]
pub struct Flight {
    pub from: Vec2,
    pub to: Vec2,
    pub since: f32,
    by: Entity,
}

/// Who stands where at the start of this step, and what is in the air or has just been.
#[derive(Resource, Default)]
pub struct CombatState {
    pub bodies: Vec<Body>,
    cover: Vec<Vec2>,
    pub shots: Vec<Flight>,
    pub grenades: Vec<Flight>,
    pub blasts: Vec<Flight>,
}

pub fn kit(role: &str, home: Point) -> impl Bundle {
    (
        HitPoints(FULL_HEALTH),
        Grenades(if role == SOLDIER { GRENADES } else { 0 }),
        Home(home),
        noticeable(role),
    )
}

fn noticeable(role: &str) -> Noticeable {
    Noticeable::new(if role == INTRUDER { PLAYER } else { role })
}

#[derive(SystemParam)]
pub struct Aiming<'w, 's> {
    combat: Res<'w, CombatState>,
    terrain: Res<'w, GridTerrain>,
    attributes: Query<'w, 's, &'static Attributes>,
}

impl CombatState {
    pub fn body(&self, entity: Entity) -> Option<Body> {
        self.bodies.iter().find(|body| body.entity == entity).copied()
    }

    fn aim<'a>(
        &'a self,
        shooter: Entity,
        attributes: &Attributes,
        terrain: &'a GridTerrain,
    ) -> Option<Aim<'a>> {
        let Self { bodies, cover, .. } = self;
        Some(Aim {
            shooter: self.body(shooter)?,
            dexterity: attributes.dexterity,
            bodies,
            cover,
            grid: terrain.grid(),
        })
    }
}

impl Aiming<'_, '_> {
    pub fn at(&self, shooter: Entity, target: Target) -> Option<(Aim<'_>, Body)> {
        self.combat
            .aim(shooter, self.attributes.get(shooter).ok()?, &self.terrain)
            .zip(self.combat.body(target.entity()?))
    }
}

pub fn survey(
    (time, roster, layout): (Res<Time>, Res<Roster>, Res<CurrentLab>),
    mut combat: ResMut<CombatState>,
    people: Query<(Entity, &Person, &Transform, &HitPoints), Without<Downed>>,
) {
    let CombatState { bodies, cover, shots, blasts, .. } = &mut *combat;
    bodies.clear();
    bodies.extend(people.iter_many(&roster.people).map(|(entity, person, at, health)| Body {
        entity,
        at: at.translation.xy(),
        health: health.0,
        is_intruder: person.role == INTRUDER,
    }));
    if cover.is_empty() {
        cover.extend(
            layout.0.crates.iter().map(|(_, at)| at).chain(&layout.0.benches).map(|at| Vec2::from(*at)),
        );
    }
    [shots, blasts]
        .into_iter()
        .for_each(|past| past.retain(|flight| time.elapsed_secs() - flight.since < 2.0));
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

/// The action `throw_grenade`, at the node's target.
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

/// Turns to the target. Gives it once the time is up, which ends the run.
fn take_aim<A: Component>(
    combat: &CombatState,
    bot: Entity,
    run: &mut Run<A>,
    facing: &mut Facing,
    seconds: f32,
) -> Option<Body> {
    let Some((own, target)) =
        combat.body(bot).zip(run.target().and_then(|target| combat.body(target.entity()?)))
    else {
        run.fail();
        return None;
    };
    facing.0 = Dir3::new((target.at - own.at).extend(0.0)).unwrap_or(facing.0);
    run.has_lasted(seconds).then(|| run.succeed()).map(|()| target)
}

pub fn fire(
    mut commands: Commands,
    (combat, roster): (Res<CombatState>, Res<Roster>),
    mut bots: Query<(&Fire, &mut Run<Fire>, &mut Facing)>,
) {
    for &bot in &roster.people {
        let Ok((action, mut run, mut facing)) = bots.get_mut(bot) else { continue };
        if let Some(target) = take_aim(&combat, bot, &mut run, &mut facing, action.seconds) {
            commands.queue(move |world: &mut World| _ = shoot(world, bot, target.at, Some(target.entity)));
        }
    }
}

pub fn shoot(world: &mut World, shooter: Entity, at: Vec2, target: Option<Entity>) -> Option<()> {
    let [luck, stray_luck, force] = [(); 3].map(|()| world.resource_mut::<Roster>().chance.f32());
    let combat = world.resource::<CombatState>();
    let since = world.resource::<Roster>().clock.elapsed_secs();
    let aim = combat.aim(shooter, world.get(shooter)?, world.resource())?;
    let stray = || aim.in_the_way(at).filter(|(_, chance)| stray_luck < *chance).map(|(friend, _)| friend);
    let victim = target.filter(|_| luck < aim.chance_to_hit(at)).or_else(stray);
    let from = aim.shooter.at;
    let wide =
        (at - aim.shooter.at).normalize_or(Vec2::X).rotate(Vec2::new(1.0, 0.12f32.copysign(force - 0.5)));
    let missed = || {
        from + wide.normalize()
            * aim.grid.first_wall(from.into(), (from + wide * 30.0).into()).unwrap_or(30.0)
    };
    let to = victim.and_then(|victim| combat.body(victim)).map_or_else(missed, |body| body.at);
    world.resource_mut::<CombatState>().shots.push(Flight { from, to, since, by: shooter });
    world.resource_mut::<Noises>().make(Noise::new(shooter, from.extend(0.0), LOUDNESS).heard_as(GUNSHOT));
    note(world, "shot", shooter);
    hurt(world, victim?, shooter, BULLET_DAMAGE[0].lerp(BULLET_DAMAGE[1], force))
}

pub fn throw_grenades(
    (time, terrain): (Res<Time>, Res<GridTerrain>),
    (mut combat, mut roster): (ResMut<CombatState>, ResMut<Roster>),
    mut bots: Query<(&Name, &Throw, &mut Run<Throw>, &mut Facing, &mut Grenades, &Attributes)>,
) {
    for position in 0..roster.people.len() {
        let by = roster.people[position];
        let Ok((name, action, mut run, mut facing, mut grenades, attributes)) = bots.get_mut(by) else {
            continue;
        };
        if grenades.0 == 0 {
            run.fail();
        } else if let Some(target) = take_aim(&combat, by, &mut run, &mut facing, action.seconds)
            && let Some(aim) = combat.aim(by, attributes, &terrain)
        {
            let from = aim.shooter.at;
            let to = roster.chance.choice(aim.landings(target.at)).unwrap_or(target.at);
            combat.grenades.push(Flight { from, to, since: time.elapsed_secs(), by });
            grenades.0 -= 1;
            roster.note("grenade", name);
        }
    }
}

pub fn explode(
    mut commands: Commands,
    time: Res<Time>,
    terrain: Res<GridTerrain>,
    mut combat: ResMut<CombatState>,
    mut noises: ResMut<Noises>,
) {
    let CombatState { grenades, blasts, bodies, .. } = &mut *combat;
    for grenade in grenades.extract_if(.., |grenade| time.elapsed_secs() - grenade.since >= FUSE_SECONDS) {
        for (body, damage) in blast(terrain.grid(), bodies, grenade.to) {
            commands.queue(move |world: &mut World| _ = hurt(world, body.entity, grenade.by, damage));
        }
        noises.make(Noise::new(grenade.by, grenade.to.extend(0.0), LOUDNESS).heard_as(GUNSHOT));
        blasts.push(Flight { since: time.elapsed_secs(), ..grenade });
    }
}

pub fn note(world: &mut World, kind: &'static str, about: Entity) {
    let name = world.get::<Name>(about).cloned().unwrap_or_default();
    world.resource_mut::<Roster>().note(kind, &name);
}

fn hurt(world: &mut World, victim: Entity, by: Entity, damage: f32) -> Option<()> {
    let [is_cast, is_by_cast] =
        [victim, by].map(|one| world.get::<Person>(one).is_some_and(|person| person.role != INTRUDER));
    let mut health = world.get_mut::<HitPoints>(victim).filter(|health| health.0 > 0.0)?;
    health.0 = (health.0 - damage).max(0.0);
    let is_killed = health.0 == 0.0;
    let since = world.resource::<Roster>().clock.elapsed_secs();
    note(world, if is_cast && is_by_cast { "friendly_hit" } else { "hit" }, victim);
    if is_killed {
        note(world, if is_cast { "cast_killed" } else { "intruder_killed" }, victim);
        let bot = world.get::<Bot>(victim).cloned();
        world
            .entity_mut(victim)
            .remove::<(Bot, GridWalker, Noticeable, Memory)>()
            .insert(Downed { since, bot });
    }
    Some(())
}

/// Puts someone back at their start, whole and remembering nobody. What they have learnt stays.
pub fn start_over(world: &mut World, person: Entity) -> Option<()> {
    let seed = world.resource_mut::<Roster>().chance.u64(..);
    let mut person = world.entity_mut(person);
    let role = person.get::<Person>()?.role;
    let home = person.get::<Home>()?.0;
    let bot = person.take::<Downed>().map_or_else(|| person.get::<Bot>().cloned(), |down| down.bot);
    person.insert((
        kit(role, home),
        placed(home),
        GridWalker::default(),
        Memory::fading_over(super::MEMORY_SECONDS),
    ));
    person.insert(bot?.with_seed(seed));
    Some(())
}

/// A safe place mends the cast's wounds and restocks its grenades, and its dead are replaced.
pub fn recover(
    mut commands: Commands,
    (time, roster, layout): (Res<Time>, Res<Roster>, Res<CurrentLab>),
    mut people: Query<(&Person, &Transform, &mut HitPoints, &mut Grenades, Option<&Downed>)>,
) {
    for &entity in &roster.people {
        let Ok((person, at, mut health, mut grenades, down)) = people.get_mut(entity) else { continue };
        let is_here = |place: &Point| Vec2::from(*place).distance(at.translation.xy()) <= SAFE_PLACE_METRES;
        match down {
            _ if person.role == INTRUDER => {}
            Some(down) if time.elapsed_secs() - down.since >= DOWN_SECONDS => {
                commands.queue(move |world: &mut World| _ = start_over(world, entity));
            }
            None if health.0 < FULL_HEALTH && layout.0.safe_places.iter().any(is_here) => {
                health.0 = (health.0 + MENDED_A_SECOND * time.delta_secs()).min(FULL_HEALTH);
                grenades.0 = if person.role == SCIENTIST { 0 } else { GRENADES };
            }
            _ => {}
        }
    }
}

/// For a new raid.
pub fn rearm(world: &mut World) {
    for (person, mut grenades) in world.query::<(&Person, &mut Grenades)>().iter_mut(world) {
        grenades.0 = if person.role == SOLDIER { GRENADES } else { 0 };
    }
}
