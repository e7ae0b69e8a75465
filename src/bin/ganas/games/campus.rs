//! The campus: a faculty through its days.
//!
//! It supplies inputs, carries out actions and keeps the calendar. What anyone chooses is all in `brains/campus`.

mod building;
mod census;
mod courses;
mod faculty;
mod people;
mod shares;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use bevy::prelude::*;
use ganas::prelude::*;

#[cfg(feature = "window")]
pub use self::{
    building::{Building, Upkeep, break_object, set_door},
    census::{Census, CensusSample},
    people::{Leaving, dismiss, hire},
    shares::{TASKS, TaskShares},
};
pub use census::figures;
pub use faculty::CampusConfig;

use crate::{games::roster::RuleSystems, stepping::GameStep};

pub const STUDENT: &str = "student";
pub const PROFESSOR: &str = "professor";
pub const JANITOR: &str = "janitor";
pub const ROLES: [&str; 3] = [STUDENT, PROFESSOR, JANITOR];

#[derive(Resource)]
pub struct CurrentCampus(pub Arc<CampusConfig>);

pub fn add(app: &mut App) {
    use self::{building::*, courses::*, people::*};

    let rules =
        (keep_calendar, call_classes, study, wear_out, grow_needs, shares::keep_accounts, census::take);
    shares::register(app);
    app.add_input("tiredness", |needs: &Needs| needs.tiredness)
        .add_input("bladder", |needs: &Needs| needs.bladder)
        .add_input("must_leave", |leaving: &Leaving| leaving.0)
        .add_input("enrolled", |student: &Student| student.is_enrolled)
        .add_input("knowledge", |student: &Student| student.knowledge)
        .add_input("days_to_exam", days_to_exam)
        .add_target_finder("chores", chores)
        .add_input("dirt", |condition: &Upkeep| condition.dirt)
        .add_input("wear", |condition: &Upkeep| condition.wear)
        .add_input("chore_distance", target_distance)
        .add_action::<Clean>("clean")
        .add_action::<Repair>("repair")
        .add_instant_action("go_home", go_home)
        .add_observer(Mover::stop_after::<Clean>)
        .add_observer(Mover::stop_after::<Repair>)
        .add_observer(take_effect)
        .add_systems(GameStep, rules.chain().in_set(RuleSystems))
        .add_systems(GameStep, (tend::<Clean>, tend::<Repair>).chain().in_set(GanasSystems::Act));
}

pub fn start_run(world: &mut World, faculty: Arc<CampusConfig>) {
    world.insert_resource(CurrentCampus(faculty.clone()));
    world.insert_resource(shares::TaskShares::of(&faculty));
    world.insert_resource(census::Census::default());
    world.insert_resource(people::Numbering::default());
    building::furnish(world, &faculty);
    courses::begin(world, &faculty);
    for (role, count) in [(PROFESSOR, faculty.professors), (JANITOR, faculty.janitors)] {
        (0..count).for_each(|_| _ = people::admit(world, role, false));
    }
}
