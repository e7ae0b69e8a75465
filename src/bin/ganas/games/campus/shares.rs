//! Wanted shares of time, and how far each person is behind on each task.

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    CampusConfig, JANITOR, ROLES,
    chores::{Clean, Repair},
    config::LECTERN,
    courses::EXAM,
};
use crate::games::roster::{Person, Roster};

/// The three tasks of each of the [`ROLES`].
pub const TASKS: [[&str; 3]; 3] =
    [["class", "study", "chat"], ["teach", "research", "meet"], ["clean", "repair", "rounds"]];
/// The kind of object that each task of a student and of a professor is done at.
const TASK_OBJECTS: [[&str; 3]; 2] = [["seat", "table", "bench"], [LECTERN, "desk", "coffee"]];
/// Time owed is capped at this many seconds, since a task may be impossible for long, as behind a closed door.
const MAX_SECONDS_OWED: f32 = 150.0;

/// The wanted and the actual shares of time, indexed by role and then by task.
#[derive(Resource)]
pub struct TaskShares {
    /// Each role's shares add up to 1.
    pub wanted: [[f32; 3]; 3],
    /// The seconds spent since the role's shares were last changed, including the walk to each task.
    spent: [[f64; 3]; 3],
}

/// The seconds by which a person is behind the wanted share of each of their role's tasks.
#[derive(Component, Default)]
pub struct TimeOwed([f32; 3]);

impl TimeOwed {
    /// Accounts for some seconds spent on the task `current`, given the role's wanted shares.
    fn spend(&mut self, current: usize, seconds: f32, wanted: [f32; 3]) {
        // The share of a task that cannot be done, such as classes that nobody gives, goes to the others in proportion.
        let is_possible = |task: usize| task == current || self.0[task] < MAX_SECONDS_OWED;
        let shares = [0, 1, 2].map(|task| wanted[task] * f32::from(is_possible(task)));
        let total = shares.iter().sum::<f32>().max(1e-6);
        for (task, owed) in self.0.iter_mut().enumerate() {
            let rate = shares[task] / total - f32::from(task == current);
            *owed = (*owed + rate * seconds).clamp(-MAX_SECONDS_OWED, MAX_SECONDS_OWED);
        }
    }
}

impl TaskShares {
    pub fn new(config: &CampusConfig) -> Self {
        let wanted = [0, 1, 2].map(|role| TASKS[role].map(|task| config.shares[ROLES[role]][task] / 100.0));
        Self { wanted, spent: default() }
    }

    /// Sets one task's share. The role's other two tasks divide the rest in the same ratio as before.
    pub fn set(&mut self, role: usize, task: usize, share: f32) {
        let share = share.clamp(0.0, 1.0);
        let wanted = &mut self.wanted[role];
        let others = wanted.iter().sum::<f32>() - wanted[task];
        for other in wanted.iter_mut() {
            let part_of_rest = if others > 1e-3 { *other / others } else { 0.5 };
            *other = (1.0 - share) * part_of_rest;
        }
        wanted[task] = share;
        self.spent[role] = default();
    }

    /// Returns how a role has divided its time, or `None` if it has spent none on its tasks yet.
    pub fn actual(&self, role: usize) -> Option<[f32; 3]> {
        let total: f64 = self.spent[role].iter().sum();
        (total > 0.0).then(|| self.spent[role].map(|spent| (spent / total) as f32))
    }

    /// Returns the largest difference between an actual and a wanted share, in percentage points.
    pub fn worst_gap(&self) -> f32 {
        let mut worst: f32 = 0.0;
        for role in 0..ROLES.len() {
            let Some(actual) = self.actual(role) else { continue };
            for (actual, wanted) in actual.into_iter().zip(self.wanted[role]) {
                worst = worst.max(100.0 * (actual - wanted).abs());
            }
        }
        worst
    }
}

/// Registers an input for each task, such as `study_owed`.
pub fn register(app: &mut App) {
    for tasks in TASKS {
        for (index, task) in tasks.into_iter().enumerate() {
            app.add_input(&format!("{task}_owed"), move |owed: &TimeOwed| owed.0[index]);
        }
    }
}

pub fn track_time_on_tasks(
    time: Res<Time>,
    roster: Res<Roster>,
    mut shares: ResMut<TaskShares>,
    mut people: Query<(&Person, &mut TimeOwed, Option<&UseObject>, Has<Clean>, Has<Repair>, Has<Wander>)>,
) {
    let mut people = people.iter_many_mut(&roster.people);
    while let Some((person, mut owed, using, is_cleaning, is_repairing, is_wandering)) = people.fetch_next() {
        let Some(role) = ROLES.iter().position(|role| *role == person.role) else { continue };
        let task = if person.role == JANITOR {
            [is_cleaning, is_repairing, is_wandering].into_iter().position(|is_doing| is_doing)
        } else {
            // An exam is sat in a seat, but is not a class.
            let using = using.filter(|using| using.room != EXAM);
            using.and_then(|using| TASK_OBJECTS[role].iter().position(|kind| *kind == using.kind))
        };
        let Some(task) = task else { continue };
        shares.spent[role][task] += time.delta_secs_f64();
        owed.spend(task, time.delta_secs(), shares.wanted[role]);
    }
}
