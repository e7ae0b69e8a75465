//! What is being compared, in enough detail to report on it with none of the files at hand.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use bevy::math::Vec2;
use ganas::{
    brain::Brain,
    file::{Diagnostics, Source},
    nav::Grid,
};
use serde::{Deserialize, Serialize};

use super::Seeds;
use crate::files;

/// A heat map has at most this many patches on a side.
const MOST_PATCHES: i32 = 48;

#[derive(Clone, Serialize, Deserialize)]
pub struct Experiment {
    /// Of everything that the results depend on, but for the seed. Paths are no part of it.
    pub fingerprint: String,
    pub map: String,
    pub seconds: f64,
    /// What was given with `--use`.
    swaps: Vec<String>,
    pub contenders: Vec<Contender>,
    pub measures: Vec<MeasureKind>,
    /// The map in patches: `#` where the middle of one is wall.
    pub walls: Vec<String>,
    patch_metres: i32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Contender {
    pub name: String,
    pub file: String,
    pub size: Size,
}

/// Of a contender's definition.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Size {
    pub files: usize,
    /// Of its brain and of its trees.
    pub nodes: usize,
    /// That are neither blank nor comments.
    pub lines: usize,
}

fn absorb(hasher: &mut blake3::Hasher, text: &str) {
    // Line by line, so that a checkout with other line endings is the same.
    text.lines().for_each(|line| _ = hasher.update(line.as_bytes()).update(b"\n"));
    hasher.update(&[0]);
}

/// What is compared.
#[derive(Clone, Serialize, Deserialize)]
pub struct MeasureKind {
    pub name: String,
    pub unit: String,
    /// What the contender with more of it does, such as "dies more often".
    pub more: String,
}

/// A measure's name, its unit, what the contender with more of it does, and its value if it has one.
pub type Figure = (&'static str, &'static str, &'static str, Option<f64>);

/// What a game says of its contenders and its ground.
pub struct Ground {
    /// Each one's name and file, and the brains and tactics that it is made of.
    pub contenders: Vec<(String, String, Vec<String>)>,
    /// All else that the results depend on.
    pub texts: Vec<String>,
    /// Brains that play, but do not contend.
    pub bystanders: Vec<String>,
    pub grid: Arc<Grid>,
    pub figures: Vec<Figure>,
}

impl Experiment {
    pub fn describe(
        map: &str,
        ground: Ground,
        length: Duration,
        swaps: &[(String, String)],
    ) -> Result<Self, Diagnostics> {
        let mut hasher = blake3::Hasher::new();
        let grid = &ground.grid;
        absorb(&mut hasher, &format!("{} {length:?}", env!("CARGO_PKG_VERSION")));
        ground.texts.iter().for_each(|text| absorb(&mut hasher, text));
        hasher.update(&grid.cells().map(|cell| u8::from(grid.is_floor(cell))).collect::<Vec<u8>>());
        measure(&ground.bystanders, &mut hasher)?;
        let contender = |(name, file, brains): (String, String, Vec<String>)| {
            Ok(Contender { name, file, size: measure(&brains, &mut hasher)? })
        };
        let contenders = ground.contenders.into_iter().map(contender).collect::<Result<_, Diagnostics>>()?;

        let patch_metres = (grid.width().max(grid.height()) - 1) / MOST_PATCHES + 1;
        let middles = |side: i32| {
            (0..side).step_by(patch_metres as usize).map(move |edge| (edge + patch_metres / 2).min(side - 1))
        };
        let row =
            |y: i32| middles(grid.width()).map(|x| if grid.is_floor([x, y]) { '.' } else { '#' }).collect();
        let kind = |(name, unit, more, _): &Figure| MeasureKind {
            name: name.to_string(),
            unit: unit.to_string(),
            more: more.to_string(),
        };
        Ok(Self {
            fingerprint: hasher.finalize().to_hex()[..32].to_owned(),
            map: map.to_owned(),
            seconds: length.as_secs_f64(),
            swaps: swaps.iter().map(|(contender, file)| format!("{contender}={file}")).collect(),
            contenders,
            measures: ground.figures.iter().map(kind).collect(),
            walls: middles(grid.height()).map(row).collect(),
            patch_metres,
        })
    }

    pub fn columns(&self) -> usize {
        self.walls.first().map_or(0, String::len)
    }

    pub fn patches(&self) -> usize {
        self.columns() * self.walls.len()
    }

    pub fn patch_at(&self, point: Vec2) -> usize {
        let patch = point.as_uvec2() / self.patch_metres as u32;
        (patch.y as usize * self.columns() + patch.x as usize).min(self.patches() - 1)
    }

    /// The command that gives these seeds' results again, quoted for a POSIX shell.
    pub fn command(&self, seeds: &Seeds) -> String {
        let swaps: String = self.swaps.iter().map(|swap| format!(" --use {}", quoted(swap))).collect();
        format!("ganas compare {} --seeds {seeds} --seconds {}{swaps}", quoted(&self.map), self.seconds)
    }
}

fn measure(paths: &[String], hasher: &mut blake3::Hasher) -> Result<Size, Diagnostics> {
    let mut nodes = 0;
    let mut files = BTreeMap::new();
    for path in paths {
        let brain = Brain::load_with(path, files::read)?;
        let in_trees: usize = brain.nodes().iter().filter_map(|node| Some(node.tree()?.node_count())).sum();
        nodes += in_trees + if brain.is_a_tree_alone() { 0 } else { brain.nodes().len() };
        // In the order of their texts, since the order of their paths depends on where they are.
        let mut texts: Vec<&str> = brain.files().iter().map(Source::text).collect();
        texts.sort_by(|a, b| a.lines().cmp(b.lines()));
        texts.into_iter().for_each(|text| absorb(hasher, text));
        files.extend(brain.files().iter().map(|file| (file.path().to_owned(), file.clone())));
        absorb(hasher, files[brain.path()].text());
    }
    let lines = files
        .values()
        .flat_map(|file| file.text().lines())
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with("//"));
    Ok(Size { files: files.len(), nodes, lines: lines.count() })
}

/// For a POSIX shell.
pub fn quoted(word: &str) -> String {
    match word.chars().all(|c| c.is_alphanumeric() || "_-./=,".contains(c)) {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
