//! The `campus` section of a map.

use std::collections::BTreeMap;

use ganas::{
    file::{Diagnostic, Diagnostics, Value},
    nav::{Cell, Grid},
};
use serde::Deserialize;

use super::{ROLES, shares::TASKS};
use crate::{
    games::grid_game::{MAX_BOTS, Point, off_the_floor, too_many},
    maps::locate,
};

/// A room with a lectern is a classroom, and has a course of its own.
pub const LECTERN: &str = "lectern";
pub const OBJECT_KINDS: [&str; 9] =
    [LECTERN, "seat", "table", "bench", "desk", "coffee", "toilet", "sofa", "counter"];

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CampusConfig {
    /// The length of a day, in seconds.
    pub day: f32,
    /// The length of a term, in days.
    pub term: u32,
    /// The seconds of study that an average student needs to pass. A second of class counts half.
    pub pass_mark: f32,
    pub gate: Point,
    pub students: usize,
    pub professors: usize,
    pub janitors: usize,
    /// The wanted shares of time in percent, by role and then by task.
    pub shares: BTreeMap<String, BTreeMap<String, f32>>,
    pub rooms: Vec<Room>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Room {
    pub name: String,
    /// Where the room's name is drawn.
    pub at: Point,
    /// The first and last cell of each door.
    #[serde(default)]
    pub doors: Vec<[Cell; 2]>,
    pub objects: Vec<Furniture>,
}

/// Some objects in rows and columns, spread evenly from one corner to the other.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Furniture {
    pub kind: String,
    #[serde(default = "default_capacity")]
    pub capacity: usize,
    pub from: Point,
    pub to: Option<Point>,
    /// The number of columns and of rows.
    #[serde(default = "default_count")]
    count: [u8; 2],
}

fn default_capacity() -> usize {
    1
}

fn default_count() -> [u8; 2] {
    [1; 2]
}

impl Furniture {
    pub fn positions(&self) -> impl Iterator<Item = Point> {
        let [columns, rows] = self.count;
        let to = self.to.unwrap_or(self.from);
        let coordinate = move |axis: usize, index: u8| {
            let share = f32::from(index) / f32::from(self.count[axis].max(2) - 1);
            self.from[axis] + (to[axis] - self.from[axis]) * share
        };
        (0..rows)
            .flat_map(move |row| (0..columns).map(move |column| [coordinate(0, column), coordinate(1, row)]))
    }
}

/// Returns the cells of the rectangle that has two cells as opposite corners.
pub fn cells_between([first, last]: [Cell; 2]) -> impl Iterator<Item = Cell> {
    let span = move |axis: usize| first[axis].min(last[axis])..=first[axis].max(last[axis]);
    span(1).flat_map(move |y| span(0).map(move |x| [x, y]))
}

impl Room {
    pub fn is_a_classroom(&self) -> bool {
        self.objects
            .iter()
            .any(|furniture| furniture.kind == LECTERN && furniture.positions().next().is_some())
    }
}

impl CampusConfig {
    pub fn read(root: &Value, grid: &Grid) -> Result<Self, Diagnostics> {
        let config: Self = locate(root, "campus").read()?;
        let mut errors = Diagnostics::default();
        config.check_settings(root, &mut errors);
        errors.extend(config.check_floor_space(root, grid));
        errors.extend(off_the_floor(root, grid, "campus.gate", config.gate));
        config.check_shares(root, &mut errors);
        config.check_rooms(root, grid, &mut errors);
        if errors.is_empty() { Ok(config) } else { Err(errors) }
    }

    fn population(&self) -> usize {
        self.students.saturating_add(self.professors).saturating_add(self.janitors)
    }

    fn check_settings(&self, root: &Value, errors: &mut Diagnostics) {
        let mut require = |holds: bool, path: &str, message: &str, help: &str| {
            if !holds {
                errors.push(error_at(root, path, message).with_help(help));
            }
        };
        let is_populated = (1..=MAX_BOTS).contains(&self.population());
        let has_a_classroom = self.rooms.iter().any(Room::is_a_classroom);
        require(self.day >= 10.0, "day", "a day lasts at least 10 seconds", "try 480");
        require((1..=1000).contains(&self.term), "term", "a term is from 1 to 1,000 days", "try 3");
        require(self.pass_mark > 0.0, "pass_mark", "the pass mark must be above 0", "try 350");
        require(is_populated, "students", "a campus has from 1 to 100,000 people", "try 200");
        require(has_a_classroom, "rooms", "there is no classroom", "put a \"lectern\" in a room");
    }

    /// Returns an error, at the largest of the three counts, if the people do not fit on the floor.
    fn check_floor_space(&self, root: &Value, grid: &Grid) -> Option<Diagnostic> {
        // That case already has an error of its own.
        if self.population() > MAX_BOTS {
            return None;
        }
        let counts = [
            (self.students, "campus.students"),
            (self.professors, "campus.professors"),
            (self.janitors, "campus.janitors"),
        ];
        let (_, largest) = counts.into_iter().max()?;
        too_many(root, grid, largest, self.population())
    }

    fn check_shares(&self, root: &Value, errors: &mut Diagnostics) {
        for role in self.shares.keys() {
            if !ROLES.contains(&role.as_str()) {
                let error = error_at(root, &format!("shares.{role}"), format!("there is no role {role:?}"));
                errors.push(error.with_choices("the roles are", role, ROLES));
            }
        }
        for (role, tasks) in ROLES.into_iter().zip(TASKS) {
            if self.total_share(role, tasks).is_none_or(|total| (total - 100.0).abs() > 0.5) {
                let [first, second, third] = tasks;
                let message = format!("a {role} needs three shares of time that add up to 100");
                let help = format!("write `{role:?}: {{{first:?}: 50, {second:?}: 30, {third:?}: 20}}`");
                errors.push(error_at(root, &format!("shares.{role}"), message).with_help(help));
            }
        }
    }

    /// Returns the sum of a role's shares, if it has one for exactly these tasks and none is negative.
    fn total_share(&self, role: &str, tasks: [&str; 3]) -> Option<f32> {
        let shares = self.shares.get(role).filter(|shares| shares.len() == tasks.len())?;
        tasks.iter().map(|task| shares.get(*task).filter(|share| **share >= 0.0)).sum()
    }

    fn check_rooms(&self, root: &Value, grid: &Grid, errors: &mut Diagnostics) {
        for (room_index, room) in self.rooms.iter().enumerate() {
            for (index, corners) in room.doors.iter().enumerate() {
                let path = format!("campus.rooms.{room_index}.doors.{index}");
                let mut points = cells_between(*corners).map(Grid::centre);
                errors.extend(points.find_map(|at| off_the_floor(root, grid, &path, at)));
            }
            for (index, furniture) in room.objects.iter().enumerate() {
                let path = format!("campus.rooms.{room_index}.objects.{index}");
                errors.extend(furniture.positions().find_map(|at| off_the_floor(root, grid, &path, at)));
                if !OBJECT_KINDS.contains(&furniture.kind.as_str()) {
                    let message = format!("there is no kind of object {:?}", furniture.kind);
                    let error = locate(root, &format!("{path}.kind")).error(message);
                    errors.push(error.with_choices("the kinds are", &furniture.kind, OBJECT_KINDS));
                }
            }
        }
    }
}

/// Makes an error that points at a path within the `campus` section.
fn error_at(root: &Value, path: &str, message: impl Into<String>) -> Diagnostic {
    locate(root, &format!("campus.{path}")).error(message)
}
