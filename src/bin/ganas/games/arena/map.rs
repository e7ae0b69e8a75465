//! `*.map.ron`: walls, who stands where, and what the scripted player does.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use ganas::{
    brain::Brain,
    file::{Diagnostic, Diagnostics, MAX_FILE_BYTES, MAX_TABLE_BYTES, Source, Value, resolve},
    nav::Grid,
};
use serde::Deserialize;

use super::script::{Act, Cue};
use crate::{
    files::{self, has_ending},
    games::grid_game::{InitialSelection, MAX_BOTS, Point, off_the_floor, read_walls, too_many},
    maps::{self, locate, read_step},
};

pub const FIRST_MAP: &str = "utility_simple";

#[derive(Clone)]
pub struct ArenaMap {
    /// The map's name or path, as the user gave it.
    pub name: String,
    pub about: String,
    pub step: Duration,
    pub grid: Arc<Grid>,
    /// The player's start. It is `None` on a bare grid, where everything is placed at random.
    pub player: Option<Point>,
    pub medkits: Vec<Point>,
    pub bots: Vec<BotSpec>,
    /// The total number of bots, if the map asks for copies of those that it lists.
    pub crowd: Option<usize>,
    pub script: Vec<Cue>,
    pub inspect: Option<InitialSelection>,
    /// The indices into `bots` of those that are to be compared, if the map names them.
    pub contenders: Vec<usize>,
    /// The parsed file, kept so that errors found later can point into it.
    pub file: Value,
}

/// A bot as a map describes it.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BotSpec {
    pub name: String,
    pub brain: String,
    pub at: Point,
    #[serde(default = "grey")]
    pub colour: [u8; 3],
    #[serde(default)]
    pub patrol: Vec<Point>,
    #[serde(default)]
    pub modifiers: BTreeMap<String, f32>,
}

fn grey() -> [u8; 3] {
    [170; 3]
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MapFile {
    /// The parser has already checked the version.
    #[serde(default, rename = "version")]
    _version: Option<u32>,
    #[serde(default)]
    about: String,
    step: f64,
    walls: Vec<String>,
    player: Point,
    #[serde(default)]
    medkits: Vec<Point>,
    bots: Vec<BotSpec>,
    crowd: Option<usize>,
    #[serde(default)]
    script: Vec<Cue>,
    inspect: Option<InitialSelection>,
    #[serde(default)]
    contenders: Vec<String>,
}

impl ArenaMap {
    /// Opens a map by its name or its path.
    pub fn open(name: &str) -> Result<Self, Diagnostics> {
        Self::open_with(name, |file| Self::read(name, &file, files::exists))
    }

    /// Finds a map's file, and leaves it to `read` to make a map of it.
    pub fn open_with(
        name: &str,
        read: impl FnOnce(Source) -> Result<Self, Diagnostics>,
    ) -> Result<Self, Diagnostics> {
        let path = maps::path_of(name)?;
        if has_ending(&path, ".map") {
            Self::from_bare_grid(name, &path)
        } else {
            read(files::read_text(&path, MAX_FILE_BYTES)?)
        }
    }

    /// Reads and checks a map's text. `exists` says whether there is a brain at a path.
    pub fn read(name: &str, source: &Source, exists: impl Fn(&str) -> bool) -> Result<Self, Diagnostics> {
        let root = Value::parse(source)?;
        let mut file: MapFile = root.read()?;
        for spec in &mut file.bots {
            spec.brain = resolve(source.path(), &spec.brain);
        }
        let step = read_step(&root, file.step)?;
        let grid = read_walls(&root, &file.walls)?;
        let errors = file.validate(&root, &grid, exists);
        if !errors.is_empty() {
            return Err(errors);
        }
        let index_of = |name: &String| file.bots.iter().position(|spec| spec.name == *name);
        let contenders = file.contenders.iter().filter_map(index_of).collect();
        let MapFile { about, player, medkits, bots, crowd, script, inspect, .. } = file;
        Ok(Self {
            name: name.to_owned(),
            about,
            step,
            grid: Arc::new(grid),
            player: Some(player),
            medkits,
            bots,
            crowd,
            script,
            inspect,
            contenders,
            file: root,
        })
    }

    /// Returns an error for each node that the map names and a brain lacks. `brains` is in the order of `bots`.
    pub fn unknown_nodes(&self, brains: &[&Brain]) -> Diagnostics {
        let mut errors = Diagnostics::default();
        for (index, (spec, brain)) in self.bots.iter().zip(brains).enumerate() {
            let mut check = |path: &str, node: &str| {
                if brain.node(node).is_none() {
                    let error =
                        locate(&self.file, path).error(format!("{} has no node {node:?}", spec.brain));
                    errors.push(error.with_choices(
                        "it has",
                        node,
                        brain.nodes().iter().map(|node| node.path()),
                    ));
                }
            };
            for node in spec.modifiers.keys() {
                check(&format!("bots.{index}.modifiers"), node);
            }
            if let Some(inspect) = self.inspect.as_ref().filter(|inspect| inspect.bot == spec.name) {
                check("inspect.node", &inspect.node);
            }
        }
        errors
    }

    /// Makes a map from a Moving AI grid, with the first map's bots and script.
    fn from_bare_grid(name: &str, path: &str) -> Result<Self, Diagnostics> {
        let grid = Grid::from_moving_ai(&files::read_text(path, MAX_TABLE_BYTES)?)?;
        if !grid.cells().any(|cell| grid.is_floor(cell)) {
            let error = Diagnostic::error(path, "this grid has no floor");
            return Err(error.with_help("write `.` for a floor").into());
        }
        Ok(Self {
            name: name.to_owned(),
            about: "A bare grid, filled with Green and Red bots".to_owned(),
            grid: Arc::new(grid),
            player: None,
            medkits: Vec::new(),
            ..Self::open(FIRST_MAP)?
        })
    }

    /// Gives a contender another brain. The map's modifiers and initial selection are dropped, since they
    /// name nodes of the old brain.
    pub fn swap_in(&mut self, name: &str, brain: &str) -> Result<(), Diagnostics> {
        let rivals = self.rivals();
        let Some(&rival) = rivals.iter().find(|rival| self.bots[**rival].name == name) else {
            let error = Diagnostic::error(&self.name, format!("there is no contender {name:?}"));
            let names = rivals.iter().map(|rival| self.bots[*rival].name.as_str());
            return Err(error.with_choices("the contenders are", name, names).into());
        };
        self.bots[rival].brain = brain.to_owned();
        self.bots[rival].modifiers = BTreeMap::new();
        self.inspect = None;
        Ok(())
    }

    /// Returns whether the map's file describes all of it, which is not so for a bare grid.
    pub fn is_editable(&self) -> bool {
        self.player.is_some()
    }

    /// Returns whether the two maps differ in nothing but their bots' brains and modifiers.
    pub fn has_the_layout_of(&self, other: &Self) -> bool {
        let walls = |map: &Self| map.file.field("walls").and_then(|walls| walls.read::<Vec<String>>().ok());
        let is_placed_alike =
            |(a, b): (&BotSpec, &BotSpec)| a.name == b.name && a.at == b.at && a.patrol == b.patrol;
        self.player == other.player
            && self.crowd == other.crowd
            && self.medkits == other.medkits
            && self.step == other.step
            && self.bots.len() == other.bots.len()
            && self.bots.iter().zip(&other.bots).all(is_placed_alike)
            && walls(self) == walls(other)
    }

    /// Returns the indices of the bots that `compare` sets against each other: those that the map names, or else all.
    pub fn rivals(&self) -> Vec<usize> {
        if self.contenders.is_empty() { (0..self.bots.len()).collect() } else { self.contenders.clone() }
    }
}

impl MapFile {
    fn validate(&self, root: &Value, grid: &Grid, exists: impl Fn(&str) -> bool) -> Diagnostics {
        let mut errors = Diagnostics::default();
        self.check_bots(root, exists, &mut errors);
        errors.extend(self.check_crowd(root, grid));
        self.check_points(root, grid, &mut errors);
        self.check_script(root, &mut errors);
        self.check_contenders(root, &mut errors);
        self.check_bot_references(root, &mut errors);
        errors
    }

    fn check_bots(&self, root: &Value, exists: impl Fn(&str) -> bool, errors: &mut Diagnostics) {
        let mut names = BTreeSet::new();
        for (index, spec) in self.bots.iter().enumerate() {
            let field = |name: &str| locate(root, &format!("bots.{index}.{name}"));
            if !names.insert(&spec.name) {
                let error = field("name").error(format!("the name {:?} is repeated", spec.name));
                errors.push(error.with_help("give each bot its own"));
            }
            if !exists(&spec.brain) {
                let error = field("brain").error(format!("cannot find the file {}", spec.brain));
                errors.push(error.with_help("a path is relative to the file that holds it"));
            }
        }
        if self.bots.is_empty() {
            errors.push(locate(root, "bots").error("this list is empty").with_help("add at least one bot"));
        }
    }

    fn check_crowd(&self, root: &Value, grid: &Grid) -> Option<Diagnostic> {
        let crowd = self.crowd?;
        let listed = self.bots.len();
        if !(listed..=MAX_BOTS).contains(&crowd) {
            let message = format!("a crowd is from the {listed} bots that the map lists, up to {MAX_BOTS}");
            let error = locate(root, "crowd").error(message);
            return Some(error.with_help("give a number between those, or leave it out"));
        }
        too_many(root, grid, "crowd", crowd)
    }

    fn check_points(&self, root: &Value, grid: &Grid, errors: &mut Diagnostics) {
        let mut check = |path: &str, at: Point| errors.extend(off_the_floor(root, grid, path, at));
        check("player", self.player);
        for (index, at) in self.medkits.iter().enumerate() {
            check(&format!("medkits.{index}"), *at);
        }
        for (index, spec) in self.bots.iter().enumerate() {
            check(&format!("bots.{index}.at"), spec.at);
            for (point, at) in spec.patrol.iter().enumerate() {
                check(&format!("bots.{index}.patrol.{point}"), *at);
            }
        }
    }

    fn check_script(&self, root: &Value, errors: &mut Diagnostics) {
        for (index, cue) in self.script.iter().enumerate() {
            let error = |message: &str| locate(root, &format!("script.{index}.act")).error(message);
            match cue.act {
                Act::Size(size) if !(1.0..=3.0).contains(&size) => {
                    errors.push(error("the player's size is from 1 to 3").with_help("try `Size(3)`"));
                }
                Act::Wait(seconds) | Act::Hunt(seconds) if seconds < 0.0 => {
                    errors.push(error("a time cannot be negative").with_help("use 0 or more"));
                }
                _ => {}
            }
        }
    }

    fn check_contenders(&self, root: &Value, errors: &mut Diagnostics) {
        for (index, name) in self.contenders.iter().enumerate() {
            if self.contenders[..index].contains(name) {
                let error =
                    locate(root, &format!("contenders.{index}")).error(format!("{name:?} is repeated"));
                errors.push(error.with_help("name each contender once"));
            }
        }
    }

    /// Checks that every bot named elsewhere in the file is in `bots`.
    fn check_bot_references(&self, root: &Value, errors: &mut Diagnostics) {
        let names: BTreeSet<&str> = self.bots.iter().map(|spec| spec.name.as_str()).collect();
        let mut check = |path: &str, name: &str| {
            if !names.contains(name) {
                let error = locate(root, path).error(format!("there is no bot {name:?}"));
                errors.push(error.with_choices("the bots are", name, names.iter().copied()));
            }
        };
        if let Some(inspect) = &self.inspect {
            check("inspect.bot", &inspect.bot);
        }
        for (index, cue) in self.script.iter().enumerate() {
            if let Some(name) = cue.act.bot_name() {
                check(&format!("script.{index}.act"), name);
            }
        }
        for (index, name) in self.contenders.iter().enumerate() {
            check(&format!("contenders.{index}"), name);
        }
    }
}
