//! The stealth lab: intruders sneak to a goal, past scientists and soldiers.
//!
//! It supplies inputs and carries out actions. What anyone chooses is all in `brains/stealth`, including the
//! bot that plays the player until a human takes over.

mod combat;
mod config;
mod crates;
mod generate;
mod health;
mod inputs;
mod intruders;
mod odds;
mod scenario;
mod search;
#[cfg(test)]
mod tests;
#[cfg(feature = "playground")]
pub mod view;

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;
use ganas::prelude::*;

#[cfg(feature = "playground")]
pub use self::{
    combat::{CombatState, FUSE_SECONDS},
    crates::Crate,
    health::{Downed, HitPoints, SAFE_PLACE_METRES},
    intruders::{Raid, StealthControls},
    odds::BLAST_METRES,
};
pub use config::LabConfig;
pub use scenario::KIND;
#[cfg(test)]
pub use scenario::READER;

use self::config::{Attributes, StaffMember};
use super::portable::PortableRng;
use crate::{
    games::{
        grid_game::on_floor,
        roster::{self, Roster, RuleSystems, RunEntity},
    },
    stepping::GameStep,
};

pub const SOLDIER: &str = "soldier";
pub const SCIENTIST: &str = "scientist";
pub const INTRUDER: &str = "intruder";
pub const ROLES: [&str; 2] = [SCIENTIST, SOLDIER];

// These are the kinds of thing that a bot can remember, besides the roles.
const PLAYER: &str = "player";
const GUNSHOT: &str = "gunshot";
const FOOTSTEPS: &str = "footsteps";

/// The topic of the message that reports an intruder.
const ALARM: &str = "alarm";

const MEMORY_SECONDS: f32 = 20.0;
/// With more staff than this, they look at an interval and not in every step. The work of looking grows with the
/// square of their number, since each sees more of the others.
const CROWD: usize = 200;
const CROWD_LOOK_INTERVAL: Duration = Duration::from_millis(250);

/// The `stealth` section of the map that is being played.
#[derive(Resource)]
pub struct CurrentLab(pub Arc<LabConfig>);

pub fn add(app: &mut App) {
    let rules = (
        intruders::update_raid,
        intruders::apply_controls,
        health::heal_and_respawn,
        crates::restock_crates,
        combat::update_combat_state,
        combat::explode_grenades,
    );
    let actions = (combat::fire, combat::throw_grenades, search::search, search::look_around);
    inputs::register(app);
    app.add_action::<combat::Fire>("fire")
        .add_action::<combat::Throw>("throw_grenade")
        .add_action::<search::Search>("search")
        .add_action::<search::LookAround>("look_around")
        .add_instant_action("raise_alarm", search::raise_alarm)
        .add_observer(Mover::stop_after::<search::Search>)
        .add_observer(crates::on_object_used)
        .add_systems(GameStep, (rules.chain(), intruders::make_footsteps).chain().in_set(RuleSystems))
        .add_systems(GameStep, actions.chain().in_set(GanasSystems::Act));
}

pub fn start_run(world: &mut World, lab: Arc<LabConfig>) {
    for &at in &lab.benches {
        world.spawn((RunEntity, Usable::new("bench"), Transform::from_translation(on_floor(at))));
    }
    for (kind, at) in &lab.crates {
        crates::spawn_crate(world, kind, *at);
    }
    world.insert_resource(combat::CombatState::default());
    world.insert_resource(CurrentLab(lab.clone()));
    let count = world.resource::<Roster>().setup.bots.unwrap_or(lab.people.len());
    for (number, member) in lab.people.iter().cycle().take(count).enumerate() {
        let mut member = member.clone();
        // People beyond those that the map lists are copies, placed at random.
        let copy = number / lab.people.len();
        if copy > 0 {
            member.name = format!("{} {}", member.name, copy + 1);
            member.at = world.resource_mut::<Roster>().some_floor(member.at);
        }
        let person = spawn_staff_member(world, member, lab.learning);
        if count > CROWD {
            world.entity_mut(person).insert(SenseSettings::default().looking_every(CROWD_LOOK_INTERVAL));
        }
    }
    intruders::spawn_intruders(world, &lab);
}

fn spawn_staff_member(world: &mut World, member: StaffMember, is_learning: bool) -> Entity {
    let StaffMember { name, role, at, mut patrol, dexterity, intelligence } = member;
    let role = role.name();
    let attributes = Attributes { dexterity, intelligence };
    let experience = Experience::learning_at(if is_learning { 0.15 + 0.6 * intelligence } else { 0.0 });
    let senses = (Sight::new(11.0, 120.0), Hearing::new(7.0), Memory::fading_over(MEMORY_SECONDS));

    let first_point = world.resource_mut::<Roster>().chance.index_below(patrol.len().max(1));
    patrol.rotate_left(first_point);
    let route = PatrolRoute::new(patrol.into_iter().map(on_floor));

    let components = (attributes, experience, senses, route, Group::new(role), health::loadout(role, at));
    roster::enter(world, role, name, at, components)
}
