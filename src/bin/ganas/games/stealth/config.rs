//! The `stealth` section of a map.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::Component;
use ganas::{
    file::{Diagnostic, Diagnostics, Value, resolve},
    nav::Grid,
};
use serde::Deserialize;

use super::{SCIENTIST, SOLDIER, generate::LabGenerator};
use crate::{
    games::{
        grid_game::{Point, off_the_floor, read_walls, too_many},
        roster::missing_file,
    },
    maps::locate,
};

const MAX_COMPANIONS: usize = 8;

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct LabConfig {
    /// The brain of the companions, and of the player until a human takes over.
    pub intruder: String,
    pub companions: usize,
    pub player: Point,
    pub goal: Point,
    /// The player's bot takes one of these to the goal.
    pub routes: Vec<Vec<Point>>,
    pub safe_places: Vec<Point>,
    pub benches: Vec<Point>,
    /// The change in health from opening each kind of crate.
    pub crate_kinds: BTreeMap<String, f32>,
    /// The kind and the position of each crate.
    pub crates: Vec<(String, Point)>,
    #[serde(default = "default_learning")]
    pub learning: bool,
    pub people: Vec<StaffMember>,
    pub generate: Option<LabGenerator>,
}

fn default_learning() -> bool {
    true
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
pub enum StaffRole {
    Soldier,
    Scientist,
}

impl StaffRole {
    /// Returns the name under which a cast gives this role a brain.
    pub fn name(self) -> &'static str {
        match self {
            Self::Soldier => SOLDIER,
            Self::Scientist => SCIENTIST,
        }
    }
}

/// A soldier or a scientist, as the map describes them.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StaffMember {
    pub name: String,
    pub role: StaffRole,
    pub at: Point,
    #[serde(default)]
    pub patrol: Vec<Point>,
    pub dexterity: f32,
    pub intelligence: f32,
}

/// A person's abilities, each from 0 to 1.
#[derive(Component, Clone, Copy)]
pub struct Attributes {
    pub dexterity: f32,
    pub intelligence: f32,
}

impl LabConfig {
    pub fn read(root: &Value, walls: Option<Grid>) -> Result<(Grid, Self), Diagnostics> {
        let mut lab: Self = locate(root, "stealth").read()?;
        lab.intruder = resolve(root.source().path(), &lab.intruder);
        let grid = match (lab.generate, walls) {
            (None, Some(walls)) => walls,
            // Reading no rows gives the error for a map without walls.
            (None, None) => read_walls(root, &[])?,
            (Some(generator), None) => {
                generator.validate(locate(root, "stealth.generate"))?;
                let grid = generator.generate(&mut lab);
                if let Some(error) = too_many(root, &grid, "stealth.generate", lab.people.len()) {
                    return Err(error.into());
                }
                grid
            }
            (Some(_), Some(_)) => {
                let error = error_at(root, "generate", "this map has both `walls` and `generate`");
                return Err(error.with_help("remove one of them").into());
            }
        };
        let errors = lab.validate(root, &grid);
        if errors.is_empty() { Ok((grid, lab)) } else { Err(errors) }
    }

    /// Returns every point in the section, with the path at which it is written.
    fn points(&self) -> Vec<(String, Point)> {
        let list = |path: &str, points: &[Point]| -> Vec<_> {
            points.iter().enumerate().map(|(index, at)| (format!("{path}.{index}"), *at)).collect()
        };
        let crates: Vec<Point> = self.crates.iter().map(|(_, at)| *at).collect();

        let mut points = vec![("player".to_owned(), self.player), ("goal".to_owned(), self.goal)];
        points.extend(list("safe_places", &self.safe_places));
        points.extend(list("benches", &self.benches));
        points.extend(list("crates", &crates));
        for (index, route) in self.routes.iter().enumerate() {
            points.extend(list(&format!("routes.{index}"), route));
        }
        for (index, member) in self.people.iter().enumerate() {
            points.push((format!("people.{index}.at"), member.at));
            points.extend(list(&format!("people.{index}.patrol"), &member.patrol));
        }
        points
    }

    fn validate(&self, root: &Value, grid: &Grid) -> Diagnostics {
        let required: &[&str] =
            if self.generate.is_some() { &["intruder"] } else { &["intruder", "player", "goal"] };
        let section = locate(root, "stealth");
        if let Some(field) = required.iter().find(|field| section.field(field).is_none()) {
            let error = error_at(root, field, format!("`stealth` needs the field `{field}`"));
            return error.with_help(format!("add `{field}: …`")).into();
        }

        let mut errors = Diagnostics::default();
        errors.extend(missing_file(root, "stealth.intruder", &self.intruder));
        for (path, at) in self.points() {
            errors.extend(off_the_floor(root, grid, &format!("stealth.{path}"), at));
        }
        if self.companions > MAX_COMPANIONS {
            let error = error_at(root, "companions", "the player has too many companions");
            errors.push(error.with_help(format!("give 0 to {MAX_COMPANIONS}")));
        }
        self.check_crates(root, &mut errors);
        self.check_people(root, &mut errors);
        errors
    }

    fn check_crates(&self, root: &Value, errors: &mut Diagnostics) {
        for (index, (kind, _)) in self.crates.iter().enumerate() {
            if !self.crate_kinds.contains_key(kind) {
                let message = format!("there is no kind of crate {kind:?}");
                let error = error_at(root, &format!("crates.{index}"), message);
                let kinds = self.crate_kinds.keys().map(String::as_str);
                errors.push(error.with_choices("`crate_kinds` has", kind, kinds));
            }
        }
    }

    fn check_people(&self, root: &Value, errors: &mut Diagnostics) {
        if self.people.is_empty() {
            let error = error_at(root, "people", "there is nobody in this lab");
            errors.push(error.with_help("add at least one to `people`"));
        }
        let mut names = BTreeSet::new();
        for (index, member) in self.people.iter().enumerate() {
            let error_in =
                |field: &str, message: String| error_at(root, &format!("people.{index}.{field}"), message);
            if !names.insert(&member.name) {
                let error = error_in("name", format!("the name {:?} is repeated", member.name));
                errors.push(error.with_help("give each their own"));
            }
            for (field, value) in [("dexterity", member.dexterity), ("intelligence", member.intelligence)] {
                if !(0.0..=1.0).contains(&value) {
                    errors.push(error_in(field, format!("{field} is from 0 to 1")).with_help("try 0.5"));
                }
            }
        }
    }
}

/// Makes an error that points at a path within the `stealth` section.
fn error_at(root: &Value, path: &str, message: impl Into<String>) -> Diagnostic {
    locate(root, &format!("stealth.{path}")).error(message)
}
