//! People arriving and leaving, and the needs that everyone has.

use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    CurrentCampus,
    courses::{EXAM, Student},
    shares::TimeOwed,
};
use crate::games::{
    grid_game::on_floor,
    roster::{self, Person, Roster},
};

/// How often a person decides. A message also triggers a decision.
const CADENCE: Cadence = Cadence::Every(Duration::from_secs(1));
/// An average person's tiredness goes from 0 to 1 in this many seconds.
const SECONDS_TO_TIRE: f32 = 600.0;
/// An average person's bladder goes from 0 to 1 in this many seconds.
const SECONDS_TO_FILL_BLADDER: f32 = 420.0;

/// A person's needs, each from 0 to 1.
#[derive(Component)]
pub struct Needs {
    pub tiredness: f32,
    pub bladder: f32,
    /// How fast the needs grow, where 1 is average.
    rate: f32,
}

/// Whether a person must leave, because they have been dismissed or their term is over.
#[derive(Component)]
pub struct Leaving(pub bool);

/// How many people of each role have arrived so far, for numbering their names.
#[derive(Resource, Default)]
pub struct ArrivalCounts(BTreeMap<&'static str, usize>);

impl ArrivalCounts {
    fn next_number(&mut self, role: &'static str) -> usize {
        let count = self.0.entry(role).or_default();
        *count += 1;
        *count
    }
}

#[derive(Clone, Copy)]
pub enum Arrival {
    AtGate,
    /// The person starts at a random place, as if they had been here for a while.
    AlreadyInside,
}

pub fn spawn_person(world: &mut World, role: &'static str, arrival: Arrival) -> Entity {
    let gate = world.resource::<CurrentCampus>().0.gate;
    let number = world.resource_mut::<ArrivalCounts>().next_number(role);

    let mut roster = world.resource_mut::<Roster>();
    let start = match arrival {
        Arrival::AtGate => gate,
        Arrival::AlreadyInside => roster.some_floor(gate),
    };
    let rng = &mut roster.chance;
    // Two people on the same point would be pushed apart in an order that differs between runs.
    let at = Grid::cell_at(start).map(|edge| edge as f32 + 0.3 + 0.4 * rng.f32());
    let needs = Needs { tiredness: 0.7 * rng.f32(), bladder: 0.7 * rng.f32(), rate: 0.8 + 0.4 * rng.f32() };
    let body = (GridWalker::new(0.28), Mover::new(2.8 + 0.6 * rng.f32()));
    let mut blackboard = Blackboard::default();
    blackboard.set("gate", on_floor(gate));

    let components = (needs, blackboard, body, TimeOwed::default(), Leaving(false));
    let person = roster::enter(world, role, format!("{role} {number}"), at, components);
    if let Some(mut bot) = world.get_mut::<Bot>(person) {
        bot.set_cadence(CADENCE);
    }
    person
}

pub fn hire(world: &mut World, role: &'static str) {
    spawn_person(world, role, Arrival::AtGate);
}

/// Dismisses the most recently hired person of a role.
pub fn dismiss(world: &mut World, role: &str) {
    let is_on_staff = |entity: &Entity| {
        let has_role = world.get::<Person>(*entity).is_some_and(|person| person.role == role);
        let is_staying = world.get::<Leaving>(*entity).is_some_and(|leaving| !leaving.0);
        has_role && is_staying
    };
    if let Some(last) = world.resource::<Roster>().people.iter().copied().rfind(is_on_staff) {
        world.entity_mut(last).insert(Leaving(true));
    }
}

/// The instant action `go_home`.
pub fn go_home(
    In(call): In<Call>,
    mut commands: Commands,
    mut roster: ResMut<Roster>,
    names: Query<&Name>,
) -> bool {
    if let Ok(name) = names.get(call.bot) {
        roster.note("left", name);
    }
    commands.queue(move |world: &mut World| roster::leave(world, call.bot));
    true
}

pub fn grow_needs(time: Res<Time>, mut people: Query<&mut Needs>) {
    for mut needs in &mut people {
        let seconds = time.delta_secs() * needs.rate;
        needs.tiredness = (needs.tiredness + seconds / SECONDS_TO_TIRE).min(1.0);
        needs.bladder = (needs.bladder + seconds / SECONDS_TO_FILL_BLADDER).min(1.0);
    }
}

pub fn on_object_used(
    used: On<Used>,
    mut roster: ResMut<Roster>,
    objects: Query<&Usable>,
    mut people: Query<(&Name, &UseObject, &mut Needs, &mut Leaving, Option<&mut Student>)>,
) {
    let Ok(object) = objects.get(used.entity) else { return };
    let Ok((name, using, mut needs, mut leaving, student)) = people.get_mut(used.user) else { return };
    match (object.kind(), student) {
        ("toilet", _) => needs.bladder = 0.0,
        ("sofa", _) => needs.tiredness = 0.0,
        ("desk", None) => roster.note("research", name),
        ("counter", Some(mut student)) if !student.is_enrolled => {
            student.is_enrolled = true;
            roster.note("enrolled", name);
        }
        ("seat", Some(student)) if using.room == EXAM && !leaving.0 => {
            leaving.0 = true;
            roster.note(if student.knowledge >= 1.0 { "passed" } else { "failed" }, name);
        }
        _ => {}
    }
}
