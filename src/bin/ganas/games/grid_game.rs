//! The parts that the games on a grid of walls share: the arena, the stealth lab and the campus.

#[cfg(feature = "playground")]
pub mod map_edits;
#[cfg(feature = "playground")]
pub mod map_tools;
mod tally;

use bevy::prelude::*;
use ganas::{
    file::{Diagnostic, Value},
    prelude::*,
};
use serde::Deserialize;

pub use tally::{BotStats, note_movement, shares_in_words};

use crate::maps::locate;

pub const MAX_BOTS: usize = 100_000;

/// A position on the grid, in metres from its top left corner. A cell is one metre wide.
pub type Point = [f32; 2];

/// What, besides the map, makes one run differ from another.
#[derive(Clone, Copy, Default)]
pub struct Setup {
    pub seed: u64,
    pub bots: Option<usize>,
    /// By how many places the arena's contenders are rotated, each taking another's start, patrol and cues.
    pub rotation: usize,
}

/// The bot and the node that the editor shows when the map opens.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InitialSelection {
    pub bot: String,
    pub node: String,
}

/// Where something was one step ago, for drawing between steps.
#[derive(Component, Clone)]
pub struct LastPosition(pub Vec2);

pub fn note_positions(mut walkers: Query<(&Transform, &mut LastPosition)>) {
    for (transform, mut last) in &mut walkers {
        last.0 = transform.translation.xy();
    }
}

/// Converts a point on the grid to a position in the world.
pub fn on_floor(at: Point) -> Vec3 {
    Vec2::from(at).extend(0.0)
}

/// Returns the components that put an entity at a point.
pub fn placed(at: Point) -> impl Bundle {
    (Transform::from_translation(on_floor(at)), LastPosition(at.into()))
}

/// Moves a directly controlled walker by `stride`, sliding along walls.
pub fn steer(grid: &Grid, stride: Vec2, transform: &mut Transform, walker: &GridWalker, facing: &mut Facing) {
    if let Ok(direction) = Dir3::new(stride.extend(0.0)) {
        let arrival = grid.slide(transform.translation.xy().into(), stride.into(), walker.radius());
        transform.translation = on_floor(arrival);
        facing.0 = direction;
    }
}

/// Builds the grid from the rows of a map's `walls` field.
pub fn read_walls(root: &Value, rows: &[String]) -> Result<Grid, Diagnostic> {
    let width = rows.first().map_or(0, String::len);
    let height = rows.len();
    if width == 0 || width.max(height) > Grid::MAX_SIDE as usize {
        let message = format!("a map has from 1 to {} cells on a side", Grid::MAX_SIDE);
        return Err(locate(root, "walls").error(message).with_help("write rows like \"#..#\""));
    }
    for (index, row) in rows.iter().enumerate() {
        let error = |message: String| locate(root, &format!("walls.{index}")).error(message);
        if let Some(unknown) = row.chars().find(|cell| !"#.".contains(*cell)) {
            return Err(error(format!("unknown kind of cell {unknown:?}"))
                .with_help("write `#` for a wall and `.` for a floor"));
        }
        if row.len() != width {
            let message = format!("this row has {} cells, but the first has {width}", row.len());
            return Err(error(message).with_help("make the rows equally long"));
        }
    }
    Ok(Grid::from_fn(width as u32, height as u32, |x, y| rows[y as usize].as_bytes()[x as usize] == b'.'))
}

/// Returns an error if the point written at `path` is not on the floor.
pub fn off_the_floor(root: &Value, grid: &Grid, path: &str, at: Point) -> Option<Diagnostic> {
    if grid.is_floor(Grid::cell_at(at)) {
        return None;
    }
    let error = locate(root, path).error("this point is in a wall, or outside the map");
    Some(error.with_help("move it onto a `.`; x counts columns and y counts rows, from 0 at the top left"))
}

/// Returns a message if there are more people than cells of floor. Packed tighter, they are very slow to push apart.
pub fn overcrowding(grid: &Grid, people: usize) -> Option<String> {
    let floors = grid.cells().filter(|cell| grid.is_floor(*cell)).take(people).count();
    (floors < people).then(|| format!("{people} bots do not fit on this map's {floors} cells of floor"))
}

/// Returns an error if the number of people written at `path` does not fit on the floor.
pub fn too_many(root: &Value, grid: &Grid, path: &str, people: usize) -> Option<Diagnostic> {
    let message = overcrowding(grid, people)?;
    Some(locate(root, path).error(message).with_help("give fewer, or make the map larger"))
}

/// Accepts a number from `--bots`, or says what is wrong with it.
pub fn accept_bots(grid: &Grid, count: usize) -> Result<(), String> {
    match overcrowding(grid, count) {
        Some(fault) => Err(format!("{fault}; give fewer with --bots")),
        None => Ok(()),
    }
}
