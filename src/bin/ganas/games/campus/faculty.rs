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

/// A room with one is a classroom, and has a course of its own.
pub const LECTERN: &str = "lectern";
const KINDS: [&str; 9] = [LECTERN, "seat", "table", "bench", "desk", "coffee", "toilet", "sofa", "counter"];

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CampusConfig {
    /// In seconds.
    pub day: f32,
    /// In days.
    pub term: u32,
    /// The seconds of study that an average student needs to pass. A second of class counts half.
    pub pass_mark: f32,
    pub gate: Point,
    pub students: usize,
    pub professors: usize,
    pub janitors: usize,
    /// By role, then by task, in percent.
    pub shares: BTreeMap<String, BTreeMap<String, f32>>,
    pub rooms: Vec<Room>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Room {
    pub name: String,
    /// Where its name is written.
    pub at: Point,
    /// The first and last cell of each.
    #[serde(default)]
    pub doors: Vec<[Cell; 2]>,
    pub objects: Vec<Furniture>,
}

/// Some objects in rows and columns, spread evenly from one corner to the other.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Furniture {
    pub kind: String,
    #[serde(default = "one")]
    pub capacity: usize,
    from: Point,
    to: Option<Point>,
    #[serde(default = "single")]
    count: [u8; 2],
}

fn one() -> usize {
    1
}

fn single() -> [u8; 2] {
    [1; 2]
}

impl Furniture {
    pub fn places(&self) -> impl Iterator<Item = Point> {
        let along = |axis: usize, step: u8| {
            let share = f32::from(step) / f32::from(self.count[axis].max(2) - 1);
            self.from[axis] + (self.to.unwrap_or(self.from)[axis] - self.from[axis]) * share
        };
        (0..self.count[1])
            .flat_map(move |row| (0..self.count[0]).map(move |column| [along(0, column), along(1, row)]))
    }
}

pub fn cells_of([first, last]: [Cell; 2]) -> impl Iterator<Item = Cell> {
    let span = move |axis: usize| first[axis].min(last[axis])..=first[axis].max(last[axis]);
    span(1).flat_map(move |y| span(0).map(move |x| [x, y]))
}

impl Room {
    pub fn is_a_classroom(&self) -> bool {
        self.objects.iter().any(|objects| objects.kind == LECTERN && objects.places().next().is_some())
    }
}

impl CampusConfig {
    pub fn read(root: &Value, grid: &Grid) -> Result<Self, Diagnostics> {
        let faculty: Self = locate(root, "campus").read()?;
        let error = |path: &str, message: &str| locate(root, &format!("campus.{path}")).error(message);
        let mut faults = Diagnostics::default();
        let people = faculty.students.saturating_add(faculty.professors).saturating_add(faculty.janitors);
        let rules = [
            (faculty.day >= 10.0, "day", "a day lasts at least 10 seconds", "try 480"),
            ((1..=1000).contains(&faculty.term), "term", "a term is from 1 to 1,000 days", "try 3"),
            (faculty.pass_mark > 0.0, "pass_mark", "the pass mark must be above 0", "try 350"),
            (
                (1..=MAX_BOTS).contains(&people),
                "students",
                "a campus has from 1 to 100,000 people",
                "try 200",
            ),
            (
                faculty.rooms.iter().any(Room::is_a_classroom),
                "rooms",
                "there is no classroom",
                "put a \"lectern\" in a room",
            ),
        ];
        faults.extend(
            rules
                .iter()
                .filter(|rule| !rule.0)
                .map(|(_, path, fault, cure)| error(path, fault).with_help(*cure)),
        );
        let (_, most) = (faculty.students, "campus.students")
            .max((faculty.professors, "campus.professors"))
            .max((faculty.janitors, "campus.janitors"));
        faults.extend(too_many(root, grid, most, people).filter(|_| people <= MAX_BOTS));
        faults.extend(off_the_floor(root, grid, "campus.gate", faculty.gate));
        faults.extend(faculty.faults_in_shares(&error));
        for (index, room) in faculty.rooms.iter().enumerate() {
            for (door, ends) in room.doors.iter().enumerate() {
                let path = format!("campus.rooms.{index}.doors.{door}");
                faults.extend(
                    cells_of(*ends).find_map(|cell| off_the_floor(root, grid, &path, Grid::centre(cell))),
                );
            }
            for (position, objects) in room.objects.iter().enumerate() {
                let path = format!("rooms.{index}.objects.{position}");
                faults.extend(
                    objects.places().find_map(|at| off_the_floor(root, grid, &format!("campus.{path}"), at)),
                );
                if !KINDS.contains(&objects.kind.as_str()) {
                    let unknown = error(
                        &format!("{path}.kind"),
                        &format!("there is no kind of object {:?}", objects.kind),
                    );
                    faults.push(unknown.with_choices("the kinds are", &objects.kind, KINDS));
                }
            }
        }
        if faults.is_empty() { Ok(faculty) } else { Err(faults) }
    }

    fn faults_in_shares(&self, error: &impl Fn(&str, &str) -> Diagnostic) -> Vec<Diagnostic> {
        let strangers = self.shares.keys().filter(|role| !ROLES.contains(&role.as_str()));
        let unknown = |role: &String| {
            error(&format!("shares.{role}"), &format!("there is no role {role:?}")).with_choices(
                "the roles are",
                role,
                ROLES,
            )
        };
        let mut faults: Vec<Diagnostic> = strangers.map(unknown).collect();
        for (role, tasks) in ROLES.into_iter().zip(TASKS) {
            let given = self.shares.get(role).filter(|given| given.len() == tasks.len());
            let shares: Option<Vec<f32>> =
                tasks.iter().map(|task| given?.get(*task).copied().filter(|share| *share >= 0.0)).collect();
            if shares.is_none_or(|shares| (shares.iter().sum::<f32>() - 100.0).abs() > 0.5) {
                let [first, second, third] = tasks;
                let fault = error(
                    &format!("shares.{role}"),
                    &format!("a {role} needs three shares of time that add up to 100"),
                );
                faults.push(fault.with_help(format!(
                    "write `{role:?}: {{{first:?}: 50, {second:?}: 30, {third:?}: 20}}`"
                )));
            }
        }
        faults
    }
}
