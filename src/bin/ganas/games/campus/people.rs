//! Coming, going, and the needs that everyone has.

use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    CurrentCampus,
    courses::{EXAM, Student},
    shares::Owed,
};
use crate::games::{
    grid_game::on_floor,
    roster::{self, Person, Roster},
};

/// A message wakes them in between.
const THINKING: Cadence = Cadence::Every(Duration::from_secs(1));
/// How long each need takes to go from 0 to 1, in seconds, for an average person.
const TIRING: f32 = 600.0;
const FILLING: f32 = 420.0;

/// Each from 0 to 1.
#[derive(Component)]
pub struct Needs {
    pub tiredness: f32,
    pub bladder: f32,
    pace: f32,
}

/// They have been dismissed, or their term is over.
#[derive(Component)]
pub struct Leaving(pub bool);

/// How many of each role have come so far.
#[derive(Resource, Default)]
pub struct Numbering(BTreeMap<&'static str, usize>);

/// At the gate, or else anywhere, as if they had been here for a while.
pub fn admit(world: &mut World, role: &'static str, at_the_gate: bool) -> Entity {
    let gate = world.resource::<CurrentCampus>().0.gate;
    let number =
        *world.resource_mut::<Numbering>().0.entry(role).and_modify(|count| *count += 1).or_insert(1);
    let mut roster = world.resource_mut::<Roster>();
    // Never two on one spot, where only the order of entities could part them.
    let cell = Grid::cell_at(if at_the_gate { gate } else { roster.some_floor(gate) });
    let at = cell.map(|edge| edge as f32 + 0.3 + 0.4 * roster.chance.f32());
    let [tiredness, bladder, pace, speed] = [(); 4].map(|()| roster.chance.f32());
    let needs = Needs { tiredness: 0.7 * tiredness, bladder: 0.7 * bladder, pace: 0.8 + 0.4 * pace };
    let mut notes = Blackboard::default();
    notes.set("gate", on_floor(gate));
    let body = (GridWalker::new(0.28), Mover::new(2.8 + 0.6 * speed));
    let person = roster::enter(
        world,
        role,
        format!("{role} {number}"),
        at,
        (needs, notes, body, Owed::default(), Leaving(false)),
    );
    world.get_mut::<Bot>(person).into_iter().for_each(|mut bot| bot.set_cadence(THINKING));
    person
}

pub fn hire(world: &mut World, role: &'static str) {
    admit(world, role, true);
}

/// The last to have been hired.
pub fn dismiss(world: &mut World, role: &str) {
    let is_on_staff = |one: &Entity| {
        world
            .get::<Person>(*one)
            .zip(world.get::<Leaving>(*one))
            .is_some_and(|(person, leaving)| person.role == role && !leaving.0)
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
    names.get(call.bot).into_iter().for_each(|name| roster.note("left", name));
    commands.queue(move |world: &mut World| roster::leave(world, call.bot));
    true
}

pub fn grow_needs(time: Res<Time>, mut people: Query<&mut Needs>) {
    for mut needs in &mut people {
        let seconds = time.delta_secs() * needs.pace;
        needs.tiredness = (needs.tiredness + seconds / TIRING).min(1.0);
        needs.bladder = (needs.bladder + seconds / FILLING).min(1.0);
    }
}

pub fn take_effect(
    used: On<Used>,
    mut roster: ResMut<Roster>,
    objects: Query<&Usable>,
    mut people: Query<(&Name, &UseObject, &mut Needs, &mut Leaving, Option<&mut Student>)>,
) {
    let Some((object, (name, using, mut needs, mut leaving, student))) =
        objects.get(used.entity).ok().zip(people.get_mut(used.user).ok())
    else {
        return;
    };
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
