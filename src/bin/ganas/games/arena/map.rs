//! `*.map.ron`: walls, who stands where, and what the scripted player does.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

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
    /// As the user gave it.
    pub name: String,
    pub about: String,
    pub step: Duration,
    pub grid: Arc<Grid>,
    /// `None` on a bare grid, where everything is placed at random.
    pub player: Option<Point>,
    pub medkits: Vec<Point>,
    pub bots: Vec<BotSpec>,
    /// How many bots there are, if there are copies too.
    pub crowd: Option<usize>,
    pub script: Vec<Cue>,
    pub inspect: Option<InitialSelection>,
    /// The positions among `bots` of those that are to be compared, if the map names them.
    pub contenders: Vec<usize>,
    /// The file, for errors that are found later.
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
    /// The parser has checked it.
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

    /// `exists` says whether there is a brain at a path.
    pub fn read(name: &str, source: &Source, exists: impl Fn(&str) -> bool) -> Result<Self, Diagnostics> {
        let root = Value::parse(source)?;
        let mut file: MapFile = root.read()?;
        file.bots.iter_mut().for_each(|role| role.brain = resolve(source.path(), &role.brain));
        let step = read_step(&root, file.step)?;
        let grid = read_walls(&root, &file.walls)?;
        let faults = faults_in(&root, &file, &grid, exists);
        if !faults.is_empty() {
            return Err(faults);
        }
        let contenders = file
            .contenders
            .iter()
            .filter_map(|name| file.bots.iter().position(|role| role.name == *name))
            .collect();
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

    /// The nodes that the map names and its bots' brains, in the order of `bots`, do not have.
    pub fn unknown_nodes(&self, brains: &[&Brain]) -> Diagnostics {
        let mut faults = Diagnostics::default();
        for (index, (role, brain)) in self.bots.iter().zip(brains).enumerate() {
            let shown = self
                .inspect
                .iter()
                .filter(|inspect| inspect.bot == role.name)
                .map(|inspect| ("inspect.node".to_owned(), &inspect.node));
            let mentions =
                role.modifiers.keys().map(|node| (format!("bots.{index}.modifiers"), node)).chain(shown);
            for (path, node) in mentions.filter(|(_, node)| brain.node(node).is_none()) {
                let error = locate(&self.file, &path).error(format!("{} has no node {node:?}", role.brain));
                faults.push(error.with_choices("it has", node, brain.nodes().iter().map(|node| node.path())));
            }
        }
        faults
    }

    /// A Moving AI grid, with the first map's bots and script.
    fn from_bare_grid(name: &str, path: &str) -> Result<Self, Diagnostics> {
        let grid = Grid::from_moving_ai(&files::read_text(path, MAX_TABLE_BYTES)?)?;
        if !grid.cells().any(|cell| grid.is_floor(cell)) {
            return Err(Diagnostic::error(path, "this grid has no floor")
                .with_help("write `.` for a floor")
                .into());
        }
        let name = name.to_owned();
        let about = "A bare grid, filled with Green and Red bots".to_owned();
        Ok(Self {
            name,
            about,
            grid: Arc::new(grid),
            player: None,
            medkits: Vec::new(),
            ..Self::open(FIRST_MAP)?
        })
    }

    /// Gives a contender another brain. The map's modifiers, and the node that it shows first, were for the old one.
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

    /// Whether it is all in its file, as a bare grid is not.
    pub fn is_editable(&self) -> bool {
        self.player.is_some()
    }

    /// Whether the two differ in nothing but their bots' brains and modifiers.
    pub fn has_the_layout_of(&self, other: &Self) -> bool {
        let places = |map: &Self| {
            map.bots.iter().map(|role| (role.name.clone(), role.at, role.patrol.clone())).collect::<Vec<_>>()
        };
        let walls = |map: &Self| map.file.field("walls").and_then(|walls| walls.read::<Vec<String>>().ok());
        (self.player, self.crowd, &self.medkits, self.step, places(self), walls(self))
            == (other.player, other.crowd, &other.medkits, other.step, places(other), walls(other))
    }

    /// The bots that `compare` sets against each other: those that the map names, or else all.
    pub fn rivals(&self) -> Vec<usize> {
        if self.contenders.is_empty() { (0..self.bots.len()).collect() } else { self.contenders.clone() }
    }
}

fn faults_in(root: &Value, file: &MapFile, grid: &Grid, exists: impl Fn(&str) -> bool) -> Diagnostics {
    let mut faults = Diagnostics::default();
    let mut places = vec![("player".to_owned(), file.player)];
    places.extend(file.medkits.iter().enumerate().map(|(index, at)| (format!("medkits.{index}"), *at)));
    let mut names = BTreeMap::new();
    for (index, role) in file.bots.iter().enumerate() {
        let field = |name: &str| locate(root, &format!("bots.{index}.{name}"));
        places.push((format!("bots.{index}.at"), role.at));
        places.extend(
            role.patrol.iter().enumerate().map(|(point, at)| (format!("bots.{index}.patrol.{point}"), *at)),
        );
        if names.insert(role.name.as_str(), index).is_some() {
            faults.push(
                field("name")
                    .error(format!("the name {:?} is repeated", role.name))
                    .with_help("give each bot its own"),
            );
        }
        if !exists(&role.brain) {
            let error = field("brain").error(format!("cannot find the file {}", role.brain));
            faults.push(error.with_help("a path is relative to the file that holds it"));
        }
    }
    if file.bots.is_empty() {
        faults.push(locate(root, "bots").error("this list is empty").with_help("add at least one bot"));
    }
    if file.crowd.is_some_and(|crowd| !(file.bots.len()..=MAX_BOTS).contains(&crowd)) {
        let message =
            format!("a crowd is from the {} bots that the map lists, up to {MAX_BOTS}", file.bots.len());
        faults.push(
            locate(root, "crowd").error(message).with_help("give a number between those, or leave it out"),
        );
    } else {
        faults.extend(file.crowd.and_then(|crowd| too_many(root, grid, "crowd", crowd)));
    }
    faults.extend(places.iter().filter_map(|(path, at)| off_the_floor(root, grid, path, *at)));
    let mut mentions =
        Vec::from_iter(file.inspect.as_ref().map(|inspect| ("inspect.bot".to_owned(), inspect.bot.as_str())));
    for (index, cue) in file.script.iter().enumerate() {
        let path = format!("script.{index}.act");
        if matches!(cue.act, Act::Size(size) if !(1.0..=3.0).contains(&size)) {
            faults.push(
                locate(root, &path).error("the player's size is from 1 to 3").with_help("try `Size(3)`"),
            );
        }
        if matches!(cue.act, Act::Wait(seconds) | Act::Hunt(seconds) if seconds < 0.0) {
            faults.push(locate(root, &path).error("a time cannot be negative").with_help("use 0 or more"));
        }
        mentions.extend(cue.act.role().map(|name| (path, name)));
    }
    for (index, name) in file.contenders.iter().enumerate() {
        let path = format!("contenders.{index}");
        if file.contenders[..index].contains(name) {
            faults.push(
                locate(root, &path)
                    .error(format!("{name:?} is repeated"))
                    .with_help("name each contender once"),
            );
        }
        mentions.push((path, name));
    }
    for (path, name) in mentions.iter().filter(|(_, name)| !names.contains_key(name)) {
        let error = locate(root, path).error(format!("there is no bot {name:?}"));
        faults.push(error.with_choices("the bots are", name, names.keys().copied()));
    }
    faults
}
