//! The player and the companions: their raids on the goal, their footsteps, and control by a human.

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    ALARM, CurrentLab, FOOTSTEPS, INTRUDER, LabConfig, MEMORY_SECONDS, PLAYER,
    combat::{self, CombatState},
    config::Attributes,
    health::{self, Downed},
};
use crate::games::{
    grid_game::{Point, on_floor, steer},
    portable::PortableRng,
    roster::{self, Person, Roster},
};

/// The fact that an intruder's brain heads for: the next point of the route or, for a companion, the player.
const WAYPOINT: &str = "waypoint";
const REACHED_METRES: f32 = 1.6;
const SECONDS_BETWEEN_RAIDS: f32 = 3.0;
const SNEAKING_SPEED: f32 = 2.4;
const RUNNING_SPEED: f32 = 4.5;
const SNEAKING_LOUDNESS: f32 = 0.3;
const RUNNING_LOUDNESS: f32 = 1.0;
/// Being seen again within this long does not count as being spotted again.
const SPOTTED_SECONDS: f32 = 5.0;
/// A human's shot is aimed at anyone this near the point that was clicked.
const AIM_ASSIST_METRES: f32 = 1.0;

/// The intruders' current attempt to reach the goal.
#[derive(Resource)]
pub struct Raid {
    /// The player, followed by the companions.
    pub party: Vec<Entity>,
    /// The points left to visit, in reverse order.
    route: Vec<Point>,
    pub end: Option<RaidEnd>,
    /// This is 1 while one of the staff sees an intruder, and then fades to 0.
    pub spotted: f32,
}

#[derive(Clone, Copy)]
pub struct RaidEnd {
    pub time: f32,
    pub reached_goal: bool,
}

/// What a human wants the player to do in the next step. The resource exists once a human has taken over.
#[derive(Resource, Default)]
pub struct StealthControls {
    pub walk: Vec2,
    pub is_running: bool,
    pub shoot_at: Option<Vec2>,
}

pub fn spawn_intruders(world: &mut World, lab: &LabConfig) {
    let mut party: Vec<Entity> = Vec::new();
    for number in 0..=lab.companions {
        let mut blackboard = Blackboard::default();
        if let Some(player) = party.first() {
            blackboard.set(WAYPOINT, *player);
        }
        let senses = (Sight::new(12.0, 360.0), Memory::fading_over(MEMORY_SECONDS));
        let attributes = Attributes { dexterity: 0.8, intelligence: 0.5 };
        let components = (blackboard, senses, attributes, health::loadout(INTRUDER, lab.player));
        let name = if number == 0 { PLAYER.to_owned() } else { format!("companion {number}") };
        party.push(roster::enter(world, INTRUDER, name, lab.player, components));
    }
    world.remove_resource::<StealthControls>();
    let route = choose_route(world);
    world.insert_resource(Raid { party, route, end: None, spotted: 0.0 });
}

/// Picks one of the map's routes at random, and returns it in reverse order, starting with the goal.
fn choose_route(world: &mut World) -> Vec<Point> {
    let lab = world.resource::<CurrentLab>().0.clone();
    let mut route = world.resource_mut::<Roster>().chance.pick(&lab.routes).cloned().unwrap_or_default();
    route.push(lab.goal);
    route.reverse();
    route
}

pub fn update_raid(
    mut commands: Commands,
    time: Res<Time>,
    lab: Res<CurrentLab>,
    mut roster: ResMut<Roster>,
    mut raid: ResMut<Raid>,
    mut intruders: Query<(&Name, &Transform, &mut Blackboard, Has<Downed>)>,
    watchers: Query<(&Person, &Memory)>,
) {
    let Ok((name, transform, mut blackboard, is_down)) = intruders.get_mut(raid.party[0]) else { return };

    let is_seen = watchers.iter().any(|(person, memory)| person.role != INTRUDER && memory.sees(PLAYER));
    if is_seen && raid.spotted == 0.0 {
        roster.note("spotted", name);
    }
    raid.spotted = if is_seen { 1.0 } else { (raid.spotted - time.delta_secs() / SPOTTED_SECONDS).max(0.0) };

    let is_at = |point: Point| transform.translation.distance(on_floor(point)) <= REACHED_METRES;
    raid.route.pop_if(|next| is_at(*next));
    let waypoint = raid.route.last().copied().unwrap_or(lab.0.goal);
    blackboard.set(WAYPOINT, on_floor(waypoint));

    if let Some(end) = raid.end {
        if time.elapsed_secs() - end.time >= SECONDS_BETWEEN_RAIDS {
            commands.queue(begin_raid);
        }
    } else if is_down || is_at(lab.0.goal) {
        roster.note(if is_down { "player_killed" } else { "goal" }, name);
        raid.end = Some(RaidEnd { time: time.elapsed_secs(), reached_goal: !is_down });
    }
}

/// Starts the next raid. The staff forget the intruders, but keep their wounds and what they have learnt.
fn begin_raid(world: &mut World) {
    let party = world.resource::<Raid>().party.clone();
    let route = choose_route(world);
    for &intruder in &party {
        health::respawn(world, intruder);
    }
    combat::restock_grenades(world);
    for (mut memory, inbox) in world.query::<(&mut Memory, Option<&mut Inbox>)>().iter_mut(world) {
        *memory = Memory::fading_over(MEMORY_SECONDS);
        if let Some(mut inbox) = inbox {
            inbox.forget(ALARM);
        }
    }
    world.insert_resource(Raid { party, route, end: None, spotted: 0.0 });
}

pub fn apply_controls(
    mut commands: Commands,
    time: Res<Time>,
    terrain: Res<GridTerrain>,
    raid: Res<Raid>,
    combat: Res<CombatState>,
    controls: Option<ResMut<StealthControls>>,
    mut walkers: Query<(&mut Transform, &GridWalker, &mut Facing, Has<Bot>)>,
) {
    let Some(mut controls) = controls else { return };
    let player = raid.party[0];
    let Ok((mut transform, walker, mut facing, is_a_bot)) = walkers.get_mut(player) else { return };
    if is_a_bot {
        commands.entity(player).remove::<Bot>();
    }

    let speed = if controls.is_running { RUNNING_SPEED } else { SNEAKING_SPEED };
    let stride = controls.walk.normalize_or_zero() * speed * time.delta_secs();
    steer(terrain.grid(), stride, &mut transform, walker, &mut facing);

    if let Some(clicked) = controls.shoot_at.take() {
        let mut staff = combat.combatants.iter().filter(|other| !other.is_intruder);
        let target = staff.find(|other| other.at.distance(clicked) <= AIM_ASSIST_METRES);
        let at = target.map_or(clicked, |target| target.at);
        let target = target.map(|target| target.entity);
        commands.queue(move |world: &mut World| combat::shoot(world, player, at, target));
    }
}

pub fn make_footsteps(
    raid: Res<Raid>,
    controls: Option<Res<StealthControls>>,
    mut noises: ResMut<Noises>,
    intruders: Query<(Entity, &Transform, &Mover), Without<Downed>>,
) {
    for (intruder, transform, mover) in intruders.iter_many(&raid.party) {
        let is_player = intruder == raid.party[0];
        let (is_moving, is_running) = match &controls {
            Some(controls) if is_player => (controls.walk != Vec2::ZERO, controls.is_running),
            _ => (mover.destination().is_some(), mover.speed() > SNEAKING_SPEED),
        };
        if is_moving {
            let loudness = if is_running { RUNNING_LOUDNESS } else { SNEAKING_LOUDNESS };
            noises.make(Noise::new(intruder, transform.translation, loudness).heard_as(FOOTSTEPS));
        }
    }
}
