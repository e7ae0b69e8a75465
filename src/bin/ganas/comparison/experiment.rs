//! What is being compared, in enough detail to report on it with none of the files at hand.

use std::time::Duration;

use bevy::math::Vec2;
use ganas::{
    brain::Brain,
    file::{Diagnostics, Source},
};
use serde::{Deserialize, Serialize};

use super::Seeds;
use crate::{arena::Map, files};

/// A heat map has at most this many patches on a side.
const MOST_PATCHES: i32 = 48;

#[derive(Clone, Serialize, Deserialize)]
pub struct Experiment {
    /// Of everything that the results depend on, but for the seed. Paths are no part of it.
    pub fingerprint: String,
    pub map: String,
    pub seconds: f64,
    pub contenders: Vec<Contender>,
    /// The map in patches: `#` where the middle of one is wall.
    pub walls: Vec<String>,
    patch_metres: i32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Contender {
    pub name: String,
    pub file: String,
    /// It was given with `--use`.
    is_swapped_in: bool,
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

impl Experiment {
    pub fn describe(map: &Map, length: Duration, swaps: &[(String, String)]) -> Result<Self, Diagnostics> {
        let mut hasher = blake3::Hasher::new();
        absorb(&mut hasher, &format!("{} {length:?}", env!("CARGO_PKG_VERSION")));
        absorb(&mut hasher, map.file.source().text());
        let grid = &map.grid;
        hasher.update(&grid.cells().map(|cell| u8::from(grid.is_floor(cell))).collect::<Vec<u8>>());
        let mut sizes = Vec::new();
        for role in &map.bots {
            absorb(&mut hasher, &format!("{:?}", role.modifiers));
            sizes.push(measure(&role.brain, &mut hasher)?);
        }
        let contender = |rival: usize| {
            let role = &map.bots[rival];
            let is_swapped_in = swaps.iter().any(|(name, _)| *name == role.name);
            Contender { name: role.name.clone(), file: role.brain.clone(), is_swapped_in, size: sizes[rival] }
        };
        let patch_metres = (grid.width().max(grid.height()) - 1) / MOST_PATCHES + 1;
        let middles =
            |side: i32| (0..side).step_by(patch_metres as usize).map(move |edge| edge + patch_metres / 2);
        let row =
            |y: i32| middles(grid.width()).map(|x| if grid.is_floor([x, y]) { '.' } else { '#' }).collect();
        Ok(Self {
            fingerprint: hasher.finalize().to_hex()[..32].to_owned(),
            map: map.name.clone(),
            seconds: length.as_secs_f64(),
            contenders: map.rivals().into_iter().map(contender).collect(),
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
        let quoted = |word: &str| match word.chars().all(|c| c.is_alphanumeric() || "_-./=".contains(c)) {
            true => word.to_owned(),
            false => format!("'{}'", word.replace('\'', r"'\''")),
        };
        let swapped = self.contenders.iter().filter(|contender| contender.is_swapped_in);
        let swaps: String = swapped
            .map(|contender| format!(" --use {}", quoted(&format!("{}={}", contender.name, contender.file))))
            .collect();
        format!("ganas compare {} --seeds {seeds} --seconds {}{swaps}", quoted(&self.map), self.seconds)
    }
}

fn measure(path: &str, hasher: &mut blake3::Hasher) -> Result<Size, Diagnostics> {
    let mut size = Size::default();
    let brain = Brain::load_with(path, |path| {
        let bytes = files::read(path)?;
        if let Ok(source) = Source::decode(path, &bytes) {
            absorb(hasher, source.text());
            size.files += 1;
            size.lines += source
                .text()
                .lines()
                .map(str::trim)
                .filter(|line| !line.is_empty() && !line.starts_with("//"))
                .count();
        }
        Ok(bytes)
    })?;
    let in_trees: usize = brain.nodes().iter().filter_map(|node| Some(node.tree()?.node_count())).sum();
    Ok(Size { nodes: in_trees + if brain.is_a_tree_alone() { 0 } else { brain.nodes().len() }, ..size })
}
