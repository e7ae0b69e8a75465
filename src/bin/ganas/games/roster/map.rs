//! The `*.map.ron` of the lab or the campus: its walls, its casts, and a section for its game.

use std::{
    collections::{BTreeMap, BTreeSet},
    num::NonZero,
    sync::Arc,
    time::Duration,
};

use ganas::{
    file::{Diagnostic, Diagnostics, Value, resolve},
    nav::Grid,
};
use serde::{Deserialize, de::IgnoredAny};

use super::{RosterRules, RulesReader};
use crate::{
    files,
    games::grid_game::{InitialSelection, read_walls},
    maps::{locate, read_step},
};

/// A longer run is probably a typing error, and would look like a hang.
const LONGEST_RUN: Duration = Duration::from_secs(86_400);

#[derive(Clone)]
pub struct RosterMap {
    /// The map's name or path, as the user gave it.
    pub name: String,
    pub about: String,
    pub step: Duration,
    /// The length of a run, unless another is asked for.
    pub length: Duration,
    pub grid: Arc<Grid>,
    /// The budget for finding paths, in a step.
    pub search_steps: Option<NonZero<usize>>,
    pub casts: Vec<Cast>,
    /// The position of the cast that plays.
    pub playing: usize,
    /// What to watch for, shown in turn.
    pub captions: Vec<String>,
    pub inspect: Option<InitialSelection>,
    pub rules: Arc<dyn RosterRules>,
    /// How its game's section was read, for reading the map again.
    pub reader: RulesReader,
    /// The slot and the brain of each `--use`.
    pub swaps: Vec<(String, String)>,
    pub file: Value,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cast {
    pub name: String,
    /// The path of each role's brain.
    pub brains: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RosterMapFile {
    /// The parser has already checked the version.
    #[serde(default, rename = "version")]
    _version: Option<u32>,
    #[serde(default)]
    about: String,
    step: f64,
    seconds: f64,
    search_steps: Option<NonZero<usize>>,
    walls: Option<Vec<String>>,
    casts: Vec<Cast>,
    #[serde(default)]
    captions: Vec<String>,
    inspect: Option<InitialSelection>,
    stealth: Option<IgnoredAny>,
    campus: Option<IgnoredAny>,
}

impl RosterMap {
    pub fn read(name: &str, root: &Value, reader: RulesReader) -> Result<Self, Diagnostics> {
        let mut file: RosterMapFile = root.read()?;
        let step = read_step(root, file.step)?;
        let length = Duration::try_from_secs_f64(file.seconds).ok();
        let length = length.filter(|length| (step..=LONGEST_RUN).contains(length)).ok_or_else(|| {
            let fault = format!("a run is at least one step long, and at most {} s", LONGEST_RUN.as_secs());
            locate(root, "seconds").error(fault).with_help("try 300; `--seconds` gives a longer one")
        })?;
        let walls = file.walls.as_ref().map(|rows| read_walls(root, rows)).transpose()?;
        if file.stealth.is_some() == file.campus.is_some() {
            let error = root.error("a map with `casts` is for one game");
            return Err(error.with_help("give it either `stealth: (…)` or `campus: (…)`").into());
        }
        if root.field(reader.section).is_none() {
            let error = root.error(format!("{name} is now a map of another game"));
            return Err(error.with_help("open it again").into());
        }
        let (grid, rules) = (reader.read)(root, walls)?;
        for brain in file.casts.iter_mut().flat_map(|cast| cast.brains.values_mut()) {
            *brain = resolve(root.source().path(), brain);
        }
        let faults = faults_in_casts(root, &file.casts, rules.roles());
        if !faults.is_empty() {
            return Err(faults);
        }
        let RosterMapFile { about, casts, captions, inspect, search_steps, .. } = file;
        let name = name.to_owned();
        let grid = Arc::new(grid);
        let file = root.clone();
        Ok(Self {
            search_steps,
            name,
            about,
            step,
            length,
            grid,
            casts,
            playing: 0,
            captions,
            inspect,
            rules,
            reader,
            swaps: Vec::new(),
            file,
        })
    }

    pub fn cast(&self) -> &Cast {
        &self.casts[self.playing]
    }

    pub fn choose_cast(&mut self, name: &str) -> Result<(), Diagnostic> {
        self.playing = self.casts.iter().position(|cast| cast.name == name).ok_or_else(|| {
            let error = Diagnostic::error(&self.name, format!("there is no cast {name:?}"));
            error.with_choices("the casts are", name, self.casts.iter().map(|cast| cast.name.as_str()))
        })?;
        Ok(())
    }

    /// Gives a map that has been read again the cast and the brains that the user chose.
    pub fn keep_choices_of(&mut self, old: &Self) {
        // A choice whose cast or role is no longer in the map is dropped.
        _ = self.choose_cast(&old.cast().name);
        for (slot, brain) in &old.swaps {
            _ = self.swap_in(slot, brain);
        }
    }

    /// Gives a role of a cast, as in `machines.soldier`, another brain.
    pub fn swap_in(&mut self, slot: &str, brain: &str) -> Result<(), Diagnostics> {
        let mut other_slots = Vec::new();
        for cast in &mut self.casts {
            for (role, current_brain) in &mut cast.brains {
                let name = format!("{}.{role}", cast.name);
                if name == slot {
                    brain.clone_into(current_brain);
                    self.swaps.push((name, brain.to_owned()));
                    return Ok(());
                }
                other_slots.push(name);
            }
        }
        let error = Diagnostic::error(&self.name, format!("there is no contender {slot:?}"));
        Err(error
            .with_choices("give a cast and a role:", slot, other_slots.iter().map(String::as_str))
            .into())
    }
}

pub fn missing_file(root: &Value, place: &str, path: &str) -> Option<Diagnostic> {
    let error = || locate(root, place).error(format!("cannot find the file {path}"));
    (!files::exists(path)).then(|| error().with_help("a path is relative to the file that holds it"))
}

fn faults_in_casts(root: &Value, casts: &[Cast], roles: &[&str]) -> Diagnostics {
    let mut faults = Diagnostics::default();
    if casts.is_empty() {
        faults.push(locate(root, "casts").error("this list is empty").with_help("add at least one cast"));
    }
    let mut names = BTreeSet::new();
    for (index, cast) in casts.iter().enumerate() {
        let place = |field: &str| format!("casts.{index}.{field}");
        if !names.insert(&cast.name) {
            let error = locate(root, &place("name")).error(format!("the name {:?} is repeated", cast.name));
            faults.push(error.with_help("give each cast its own"));
        }
        for (role, brain) in &cast.brains {
            let place = place(&format!("brains.{role}"));
            faults.extend(missing_file(root, &place, brain));
            if !roles.contains(&role.as_str()) {
                let error = locate(root, &place).error(format!("there is no role {role:?}"));
                faults.push(error.with_choices("the roles are", role, roles.iter().copied()));
            }
        }
        for role in roles.iter().filter(|role| !cast.brains.contains_key(**role)) {
            let error =
                locate(root, &place("brains")).error(format!("this cast has no brain for the role {role:?}"));
            faults.push(error.with_help(format!("add `{role:?}: \"….brain.ron\"`")));
        }
    }
    faults
}
