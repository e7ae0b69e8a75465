//! Wanted shares of time, and each person's account of what they owe to each task.

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    CampusConfig, ROLES,
    building::{Clean, Repair},
    courses::EXAM,
    faculty::LECTERN,
};
use crate::games::roster::{Person, Roster};

/// For each of [`ROLES`].
pub const TASKS: [[&str; 3]; 3] =
    [["class", "study", "chat"], ["teach", "research", "meet"], ["clean", "repair", "rounds"]];
/// The kind of object that each task of a student and of a professor is done at.
const PLACES: [[&str; 3]; 2] = [["seat", "table", "bench"], [LECTERN, "desk", "coffee"]];
/// A debt that could not be paid, as behind a closed door, is not kept beyond this many seconds.
const MOST_OWED: f32 = 150.0;

/// By role, then by task.
#[derive(Resource)]
pub struct TaskShares {
    /// Each role's add up to 1.
    pub wanted: [[f32; 3]; 3],
    /// Seconds, since the role's shares were last changed. The walk to a task is part of it.
    spent: [[f64; 3]; 3],
}

/// For each task of the person's role: the seconds by which it is behind its share.
#[derive(Component, Default)]
pub struct Owed([f32; 3]);

impl TaskShares {
    pub fn of(faculty: &CampusConfig) -> Self {
        let wanted = [0, 1, 2].map(|role| TASKS[role].map(|task| faculty.shares[ROLES[role]][task] / 100.0));
        Self { wanted, spent: default() }
    }

    /// The other two tasks share what is left, as they did before.
    pub fn set(&mut self, role: usize, task: usize, share: f32) {
        let share = share.clamp(0.0, 1.0);
        let wanted = &mut self.wanted[role];
        let others = wanted.iter().sum::<f32>() - wanted[task];
        wanted
            .iter_mut()
            .for_each(|other| *other = (1.0 - share) * if others > 1e-3 { *other / others } else { 0.5 });
        wanted[task] = share;
        self.spent[role] = default();
    }

    pub fn actual(&self, role: usize) -> Option<[f32; 3]> {
        let total: f64 = self.spent[role].iter().sum();
        (total > 0.0).then(|| self.spent[role].map(|spent| (spent / total) as f32))
    }

    /// In points.
    pub fn worst_gap(&self) -> f32 {
        let gaps =
            (0..ROLES.len()).filter_map(|role| Some(self.actual(role)?.into_iter().zip(self.wanted[role])));
        gaps.flatten().map(|(actual, wanted)| 100.0 * (actual - wanted).abs()).fold(0.0, f32::max)
    }
}

pub fn register(app: &mut App) {
    for (position, task) in TASKS.into_iter().flat_map(|tasks| tasks.into_iter().enumerate()) {
        app.add_input(&format!("{task}_owed"), move |owed: &Owed| owed.0[position]);
    }
}

pub fn keep_accounts(
    (time, roster, mut shares): (Res<Time>, Res<Roster>, ResMut<TaskShares>),
    mut people: Query<(&Person, &mut Owed, Option<&UseObject>, Has<Clean>, Has<Repair>, Has<Wander>)>,
) {
    let mut people = people.iter_many_mut(&roster.people);
    while let Some((person, mut owed, using, is_cleaning, is_repairing, is_wandering)) = people.fetch_next() {
        let Some(role) = ROLES.iter().position(|role| *role == person.role) else { continue };
        let task = match PLACES.get(role) {
            Some(kinds) => using
                .filter(|using| using.room != EXAM)
                .and_then(|using| kinds.iter().position(|kind| *kind == using.kind)),
            None => [is_cleaning, is_repairing, is_wandering].iter().position(|is_it| *is_it),
        };
        let Some(task) = task else { continue };
        shares.spent[role][task] += time.delta_secs_f64();
        // The share of a task that cannot be done, such as classes that nobody gives, goes to the others in proportion.
        let wanted = [0, 1, 2]
            .map(|other| shares.wanted[role][other] * f32::from(other == task || owed.0[other] < MOST_OWED));
        let total = wanted.iter().sum::<f32>().max(1e-6);
        for (position, (owed, wanted)) in owed.0.iter_mut().zip(wanted).enumerate() {
            *owed = (*owed + (wanted / total - f32::from(position == task)) * time.delta_secs())
                .clamp(-MOST_OWED, MOST_OWED);
        }
    }
}
