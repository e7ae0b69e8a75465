//! The `stealth` section of a map.

use std::collections::BTreeMap;

use bevy::prelude::Component;
use ganas::{
    file::{Diagnostic, Diagnostics, Value, resolve},
    nav::Grid,
};
use serde::Deserialize;

use super::generate::Recipe;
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
    /// The brain of the player's stand-in, and of the companions.
    pub intruder: String,
    pub companions: usize,
    pub player: Point,
    pub goal: Point,
    /// The stand-in takes one of these to the goal.
    pub routes: Vec<Vec<Point>>,
    pub safe_places: Vec<Point>,
    pub benches: Vec<Point>,
    /// What opening each kind does to health.
    pub crate_kinds: BTreeMap<String, f32>,
    pub crates: Vec<(String, Point)>,
    #[serde(default = "yes")]
    pub learning: bool,
    pub people: Vec<Post>,
    pub generate: Option<Recipe>,
}

fn yes() -> bool {
    true
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
pub enum Role {
    Soldier,
    Scientist,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Post {
    pub name: String,
    pub role: Role,
    pub at: Point,
    #[serde(default)]
    pub patrol: Vec<Point>,
    pub dexterity: f32,
    pub intelligence: f32,
}

/// Each from 0 to 1.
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
            (Some(recipe), None) => {
                let grid = recipe.check(locate(root, "stealth.generate")).map(|()| recipe.fill(&mut lab))?;
                too_many(root, &grid, "stealth.generate", lab.people.len()).map_or(Ok(grid), Err)?
            }
            (None, walls) => walls.map_or_else(|| read_walls(root, &[]), Ok)?,
            (Some(_), Some(_)) => {
                let error =
                    locate(root, "stealth.generate").error("this map has both `walls` and `generate`");
                return Err(error.with_help("remove one of them").into());
            }
        };
        let faults = lab.faults(root, &grid);
        if faults.is_empty() { Ok((grid, lab)) } else { Err(faults) }
    }

    fn places(&self) -> Vec<(String, Point)> {
        let listed = |path: &str, points: &[Point]| {
            points.iter().enumerate().map(|(index, at)| (format!("{path}.{index}"), *at)).collect::<Vec<_>>()
        };
        let mut places = vec![("player".to_owned(), self.player), ("goal".to_owned(), self.goal)];
        places.extend([listed("safe_places", &self.safe_places), listed("benches", &self.benches)].concat());
        places.extend(listed("crates", &self.crates.iter().map(|(_, at)| *at).collect::<Vec<_>>()));
        for (index, route) in self.routes.iter().enumerate() {
            places.extend(listed(&format!("routes.{index}"), route));
        }
        for (index, post) in self.people.iter().enumerate() {
            places.push((format!("people.{index}.at"), post.at));
            places.extend(listed(&format!("people.{index}.patrol"), &post.patrol));
        }
        places
    }

    fn faults(&self, root: &Value, grid: &Grid) -> Diagnostics {
        let mut faults = Diagnostics::default();
        let error = |path: &str, message: String| -> Diagnostic {
            locate(root, &format!("stealth.{path}")).error(message)
        };
        let needed: &[&str] =
            if self.generate.is_some() { &["intruder"] } else { &["intruder", "player", "goal"] };
        if let Some(field) = needed.iter().find(|field| locate(root, "stealth").field(field).is_none()) {
            return error(field, format!("`stealth` needs the field `{field}`"))
                .with_help(format!("add `{field}: …`"))
                .into();
        }
        faults.extend(missing_file(root, "stealth.intruder", &self.intruder));
        faults.extend(
            self.places()
                .iter()
                .filter_map(|(path, at)| off_the_floor(root, grid, &format!("stealth.{path}"), *at)),
        );
        if self.companions > MAX_COMPANIONS {
            faults.push(
                error("companions", "the player has too many companions".into())
                    .with_help(format!("give 0 to {MAX_COMPANIONS}")),
            );
        }
        for (index, (kind, _)) in
            self.crates.iter().enumerate().filter(|(_, (kind, _))| !self.crate_kinds.contains_key(kind))
        {
            let unknown = error(&format!("crates.{index}"), format!("there is no kind of crate {kind:?}"));
            faults.push(unknown.with_choices(
                "`crate_kinds` has",
                kind,
                self.crate_kinds.keys().map(String::as_str),
            ));
        }
        if self.people.is_empty() {
            faults.push(
                error("people", "there is nobody in this lab".into())
                    .with_help("add at least one to `people`"),
            );
        }
        let mut names = std::collections::BTreeSet::new();
        for (index, post) in self.people.iter().enumerate() {
            let field = |name: &str| format!("people.{index}.{name}");
            if !names.insert(&post.name) {
                faults.push(
                    error(&field("name"), format!("the name {:?} is repeated", post.name))
                        .with_help("give each their own"),
                );
            }
            for (name, value) in [("dexterity", post.dexterity), ("intelligence", post.intelligence)] {
                if !(0.0..=1.0).contains(&value) {
                    faults.push(error(&field(name), format!("{name} is from 0 to 1")).with_help("try 0.5"));
                }
            }
        }
        faults
    }
}
