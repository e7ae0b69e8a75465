//! The campus: a faculty through its days.
//!
//! It supplies inputs, carries out actions and keeps the calendar. What anyone chooses is all in `brains/campus`.

mod building;
mod census;
mod chores;
mod config;
mod courses;
mod people;
mod scenario;
mod shares;
#[cfg(test)]
mod tests;
#[cfg(feature = "playground")]
pub mod view;

use std::sync::Arc;

use bevy::prelude::*;
use ganas::prelude::*;

#[cfg(feature = "playground")]
pub use self::{
    building::{Building, Upkeep, break_object, set_door},
    census::{Census, CensusSample},
    people::{Leaving, dismiss, hire},
    shares::{TASKS, TaskShares},
};
pub use config::CampusConfig;
pub use scenario::KIND;
#[cfg(test)]
pub use scenario::READER;

use self::{
    chores::{Clean, Repair},
    courses::Student,
    people::{Arrival, Needs},
};
use crate::{games::roster::RuleSystems, stepping::GameStep};

pub const STUDENT: &str = "student";
pub const PROFESSOR: &str = "professor";
pub const JANITOR: &str = "janitor";
pub const ROLES: [&str; 3] = [STUDENT, PROFESSOR, JANITOR];

/// The `campus` section of the map that is being played.
#[derive(Resource)]
pub struct CurrentCampus(pub Arc<CampusConfig>);

pub fn add(app: &mut App) {
    let rules = (
        courses::advance_terms,
        courses::call_classes,
        courses::study,
        building::wear_objects,
        people::grow_needs,
        shares::track_time_on_tasks,
        census::take,
    );
    let actions = (chores::do_chores::<Clean>, chores::do_chores::<Repair>);
    shares::register(app);
    app.add_input("tiredness", |needs: &Needs| needs.tiredness)
        .add_input("bladder", |needs: &Needs| needs.bladder)
        .add_input("must_leave", |leaving: &people::Leaving| leaving.0)
        .add_input("enrolled", |student: &Student| student.is_enrolled)
        .add_input("knowledge", |student: &Student| student.knowledge)
        .add_input("days_to_exam", courses::days_to_exam)
        .add_target_finder("chores", chores::find_chores)
        .add_input("dirt", |upkeep: &building::Upkeep| upkeep.dirt)
        .add_input("wear", |upkeep: &building::Upkeep| upkeep.wear)
        .add_input("chore_distance", target_distance)
        .add_action::<Clean>("clean")
        .add_action::<Repair>("repair")
        .add_instant_action("go_home", people::go_home)
        .add_observer(Mover::stop_after::<Clean>)
        .add_observer(Mover::stop_after::<Repair>)
        .add_observer(people::on_object_used)
        .add_systems(GameStep, rules.chain().in_set(RuleSystems))
        .add_systems(GameStep, actions.chain().in_set(GanasSystems::Act));
}

pub fn start_run(world: &mut World, config: Arc<CampusConfig>) {
    world.insert_resource(CurrentCampus(config.clone()));
    world.insert_resource(shares::TaskShares::new(&config));
    world.insert_resource(census::Census::default());
    world.insert_resource(people::ArrivalCounts::default());
    building::spawn_building(world, &config);
    courses::start_courses(world, &config);
    for (role, count) in [(PROFESSOR, config.professors), (JANITOR, config.janitors)] {
        for _ in 0..count {
            people::spawn_person(world, role, Arrival::AlreadyInside);
        }
    }
}
