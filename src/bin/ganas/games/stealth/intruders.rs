//! The player and the companions: their raids on the goal, their footsteps, and a person's hand on the keys.

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    ALARM, CurrentLab, FOOTSTEPS, INTRUDER, LabConfig, MEMORY_SECONDS, PLAYER,
    combat::{self, CombatState, Downed},
    lab::Attributes,
};
use crate::games::{
    grid_game::{Point, on_floor, steer},
    roster::{self, Person, Roster},
};

/// The fact that an intruder's brain heads for: the next point of the route or, for a companion, the player.
const WAYPOINT: &str = "waypoint";
const REACHED_METRES: f32 = 1.6;
const SECONDS_BETWEEN_RAIDS: f32 = 3.0;
const SNEAKING_SPEED: f32 = 2.4;
const RUNNING_SPEED: f32 = 4.5;
/// Of steps at up to sneaking speed, and of faster ones.
const LOUDNESS: [f32; 2] = [0.3, 1.0];
/// Being seen again within this long is the same spotting.
const SPOTTED_SECONDS: f32 = 5.0;

#[derive(Resource)]
pub struct Raid {
    /// The player first.
    pub party: Vec<Entity>,
    /// The goal first, and the next point last.
    route: Vec<Point>,
    /// When it ended, and whether at the goal.
    pub end: Option<(f32, bool)>,
    /// 1 while one of the cast sees an intruder, then fading.
    pub spotted: f32,
}

/// What a person wants of the player in the next step. It is there once they have taken over.
#[derive(Resource, Default)]
pub struct StealthControls {
    pub walk: Vec2,
    pub is_running: bool,
    pub shoot_at: Option<Vec2>,
}

pub fn bring_in(world: &mut World, lab: &LabConfig) {
    let mut party: Vec<Entity> = Vec::new();
    for number in 0..=lab.companions {
        let mut notes = Blackboard::default();
        party.first().into_iter().for_each(|player| notes.set(WAYPOINT, *player));
        let senses = (Sight::new(12.0, 360.0), Memory::fading_over(MEMORY_SECONDS));
        let rest = (
            notes,
            senses,
            Attributes { dexterity: 0.8, intelligence: 0.5 },
            combat::kit(INTRUDER, lab.player),
        );
        let name = if number == 0 { PLAYER.to_owned() } else { format!("companion {number}") };
        party.push(roster::enter(world, INTRUDER, name, lab.player, rest));
    }
    world.remove_resource::<StealthControls>();
    let route = choose_route(world);
    world.insert_resource(Raid { party, route, end: None, spotted: 0.0 });
}

fn choose_route(world: &mut World) -> Vec<Point> {
    let lab = world.resource::<CurrentLab>().0.clone();
    let route = world.resource_mut::<Roster>().chance.choice(&lab.routes);
    route.into_iter().flatten().chain([&lab.goal]).rev().copied().collect()
}

pub fn run_raid(
    mut commands: Commands,
    (time, layout, mut roster, mut raid): (Res<Time>, Res<CurrentLab>, ResMut<Roster>, ResMut<Raid>),
    mut intruders: Query<(&Name, &Transform, &mut Blackboard, Has<Downed>)>,
    watchers: Query<(&Person, &Memory)>,
) {
    let Ok((name, transform, mut notes, is_down)) = intruders.get_mut(raid.party[0]) else { return };
    let is_seen = watchers.iter().any(|(person, memory)| person.role != INTRUDER && memory.sees(PLAYER));
    if is_seen && raid.spotted == 0.0 {
        roster.note("spotted", name);
    }
    raid.spotted = if is_seen { 1.0 } else { (raid.spotted - time.delta_secs() / SPOTTED_SECONDS).max(0.0) };
    let is_at = |point: Point| transform.translation.distance(on_floor(point)) <= REACHED_METRES;
    raid.route.pop_if(|next| is_at(*next));
    notes.set(WAYPOINT, on_floor(raid.route.last().copied().unwrap_or(layout.0.goal)));
    match raid.end {
        None if is_down || is_at(layout.0.goal) => {
            roster.note(if is_down { "player_killed" } else { "goal" }, name);
            raid.end = Some((time.elapsed_secs(), !is_down));
        }
        Some((when, _)) if time.elapsed_secs() - when >= SECONDS_BETWEEN_RAIDS => commands.queue(begin_raid),
        _ => {}
    }
}

/// The cast calms down, but keeps its wounds and what it has learnt.
fn begin_raid(world: &mut World) {
    let party = world.resource::<Raid>().party.clone();
    let route = choose_route(world);
    party.iter().for_each(|intruder| _ = combat::start_over(world, *intruder));
    combat::rearm(world);
    for (mut memory, inbox) in world.query::<(&mut Memory, Option<&mut Inbox>)>().iter_mut(world) {
        *memory = Memory::fading_over(MEMORY_SECONDS);
        inbox.into_iter().for_each(|mut inbox| inbox.forget(ALARM));
    }
    world.insert_resource(Raid { party, route, end: None, spotted: 0.0 });
}

pub fn obey_hand(
    mut commands: Commands,
    (time, terrain, raid, combat): (Res<Time>, Res<GridTerrain>, Res<Raid>, Res<CombatState>),
    hand: Option<ResMut<StealthControls>>,
    mut bodies: Query<(&mut Transform, &GridWalker, &mut Facing, Has<Bot>)>,
) {
    let player = raid.party[0];
    let Some((mut hand, (mut transform, walker, mut facing, has_a_brain))) =
        hand.zip(bodies.get_mut(player).ok())
    else {
        return;
    };
    if has_a_brain {
        commands.entity(player).remove::<Bot>();
    }
    let speed = if hand.is_running { RUNNING_SPEED } else { SNEAKING_SPEED };
    steer(
        terrain.grid(),
        hand.walk.normalize_or_zero() * speed * time.delta_secs(),
        (&mut transform, walker, &mut facing),
    );
    if let Some(at) = hand.shoot_at.take() {
        let target =
            combat.bodies.iter().find(|body| !body.is_intruder && body.at.distance(at) <= 1.0).copied();
        commands.queue(move |world: &mut World| {
            combat::shoot(world, player, target.map_or(at, |body| body.at), target.map(|body| body.entity));
        });
    }
}

pub fn make_footsteps(
    (raid, hand): (Res<Raid>, Option<Res<StealthControls>>),
    mut noises: ResMut<Noises>,
    intruders: Query<(Entity, &Transform, &Mover), Without<Downed>>,
) {
    for (intruder, transform, mover) in intruders.iter_many(&raid.party) {
        let is_running = match hand.as_ref().filter(|_| intruder == raid.party[0]) {
            Some(hand) => (hand.walk != Vec2::ZERO).then_some(hand.is_running),
            None => mover.destination().map(|_| mover.speed() > SNEAKING_SPEED),
        };
        if let Some(is_running) = is_running {
            noises.make(
                Noise::new(intruder, transform.translation, LOUDNESS[usize::from(is_running)])
                    .heard_as(FOOTSTEPS),
            );
        }
    }
}
