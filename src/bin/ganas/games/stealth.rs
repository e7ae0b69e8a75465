//! The stealth lab: intruders sneak to a goal, past scientists and soldiers.
//!
//! It supplies inputs and carries out actions. What anyone chooses is all in `brains/stealth`, the player's stand-in too.

mod combat;
mod crates;
mod generate;
mod inputs;
mod intruders;
mod lab;
mod odds;
mod search;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use bevy::prelude::*;
use ganas::prelude::*;

#[cfg(feature = "window")]
pub use self::{
    combat::{CombatState, Downed, FUSE_SECONDS, HitPoints, SAFE_PLACE_METRES},
    crates::Crate,
    intruders::{Raid, StealthControls},
    odds::BLAST_METRES,
};
pub use lab::LabConfig;

use self::lab::{Attributes, Post, Role};
use crate::{
    comparison::Figure,
    games::{
        grid_game::{Point, on_floor},
        roster::{self, Roster, RuleSystems, RunEntity},
    },
    stepping::GameStep,
};

pub const SOLDIER: &str = "soldier";
pub const SCIENTIST: &str = "scientist";
pub const INTRUDER: &str = "intruder";
pub const ROLES: [&str; 2] = [SCIENTIST, SOLDIER];

/// The kinds of thing in a memory, beside [`SOLDIER`], and the topic of the one message.
const PLAYER: &str = "player";
const GUNSHOT: &str = "gunshot";
const FOOTSTEPS: &str = "footsteps";
const ALARM: &str = "alarm";

const MEMORY_SECONDS: f32 = 20.0;

#[derive(Resource)]
pub struct CurrentLab(pub Arc<LabConfig>);

pub fn add(app: &mut App) {
    let rules = (
        intruders::run_raid,
        intruders::obey_hand,
        combat::recover,
        crates::restock,
        combat::survey,
        combat::explode,
    );
    let actions = (combat::fire, combat::throw_grenades, search::search, search::look_around);
    inputs::register(app);
    app.add_action::<combat::Fire>("fire")
        .add_action::<combat::Throw>("throw_grenade")
        .add_action::<search::Search>("search")
        .add_action::<search::LookAround>("look_around")
        .add_instant_action("raise_alarm", search::raise_alarm)
        .add_observer(Mover::stop_after::<search::Search>)
        .add_observer(crates::take_effect)
        .add_systems(GameStep, (rules.chain(), intruders::make_footsteps).chain().in_set(RuleSystems))
        .add_systems(GameStep, actions.chain().in_set(GanasSystems::Act));
}

pub fn start_run(world: &mut World, lab: Arc<LabConfig>) {
    for &at in &lab.benches {
        world.spawn((RunEntity, Usable::new("bench"), Transform::from_translation(on_floor(at))));
    }
    lab.crates.iter().for_each(|(kind, at)| crates::place(world, kind, *at));
    world.insert_resource(combat::CombatState::default());
    world.insert_resource(CurrentLab(lab.clone()));
    let count = world.resource::<Roster>().setup.bots.unwrap_or(lab.people.len());
    for (number, post) in lab.people.iter().cycle().take(count).enumerate() {
        let mut post = post.clone();
        let round = number / lab.people.len();
        if round > 0 {
            post.name = format!("{} {}", post.name, round + 1);
            post.at = world.resource_mut::<Roster>().some_floor(post.at);
        }
        take_post(world, &post, lab.learning);
    }
    intruders::bring_in(world, &lab);
}

fn take_post(world: &mut World, post: &Post, is_learning: bool) -> Entity {
    let attributes = Attributes { dexterity: post.dexterity, intelligence: post.intelligence };
    let experience = Experience::learning_at(if is_learning { 0.15 + 0.6 * post.intelligence } else { 0.0 });
    let senses = (Sight::new(11.0, 120.0), Hearing::new(7.0), Memory::fading_over(MEMORY_SECONDS));
    let role = if post.role == Role::Soldier { SOLDIER } else { SCIENTIST };
    let mut patrol: Vec<Point> = post.patrol.clone();
    let first = world.resource_mut::<Roster>().chance.usize(..patrol.len().max(1));
    patrol.rotate_left(first);
    let route = PatrolRoute::new(patrol.into_iter().map(on_floor));
    let rest = (attributes, experience, senses, route, Group::new(role), combat::kit(role, post.at));
    roster::enter(world, role, post.name.clone(), post.at, rest)
}

pub fn figures(world: Option<&World>) -> Vec<Figure> {
    let counted = [
        ("goals reached", "goal", "lets the player through more often"),
        ("player killed", "player_killed", "kills the player more often"),
        ("times spotted", "spotted", "spots the player more often"),
        ("cast killed", "cast_killed", "loses more people"),
        ("hit by their own", "friendly_hit", "hits its own people more often"),
        ("grenades thrown", "grenade", "throws more grenades"),
        ("research done", "research", "does more research"),
        ("helpful crates opened", "helpful_crate", "opens more helpful crates"),
        ("harmful crates opened", "harmful_crate", "opens more harmful crates"),
    ];
    let count = |kind: &str| world.map(|world| f64::from(world.resource::<Roster>().count(kind)));
    counted.map(|(name, kind, more)| (name, "a run", more, count(kind))).into()
}
