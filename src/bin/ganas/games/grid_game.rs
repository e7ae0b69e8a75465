//! What the games that are played on foot, among walls, share.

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

pub type Point = [f32; 2];

/// What, besides the map, makes one run differ from another.
#[derive(Clone, Copy, Default)]
pub struct Setup {
    pub seed: u64,
    pub bots: Option<usize>,
    /// How many places along the map's rivals are moved, each into another's start, patrol and cues.
    pub rotation: usize,
}

/// What the editor shows when the map opens.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InitialSelection {
    pub bot: String,
    pub node: String,
}

/// Where something was one step ago, for drawing between steps.
#[derive(Component)]
pub struct LastPosition(pub Vec2);

pub fn note_positions(mut walkers: Query<(&Transform, &mut LastPosition)>) {
    for (transform, mut last) in &mut walkers {
        last.0 = transform.translation.xy();
    }
}

pub fn on_floor(at: [f32; 2]) -> Vec3 {
    Vec2::from(at).extend(0.0)
}

pub fn placed(at: [f32; 2]) -> impl Bundle {
    (Transform::from_translation(on_floor(at)), LastPosition(at.into()))
}

/// Moves a body as a person's keys say, sliding along walls.
pub fn steer(
    grid: &Grid,
    stride: Vec2,
    (transform, walker, facing): (&mut Transform, &GridWalker, &mut Facing),
) {
    if let Ok(way) = Dir3::new(stride.extend(0.0)) {
        let arrival = grid.slide(transform.translation.xy().into(), stride.into(), walker.radius());
        transform.translation = on_floor(arrival);
        facing.0 = way;
    }
}

pub fn read_walls(root: &Value, rows: &[String]) -> Result<Grid, Diagnostic> {
    let width = rows.first().map_or(0, String::len);
    let height = rows.len();
    if width == 0 || width.max(height) > Grid::MAX_SIDE as usize {
        let message = format!("a map has from 1 to {} cells on a side", Grid::MAX_SIDE);
        return Err(locate(root, "walls").error(message).with_help("write rows like \"#..#\""));
    }
    for (index, row) in rows.iter().enumerate() {
        let error = |message: String| locate(root, &format!("walls.{index}")).error(message);
        if let Some(odd) = row.chars().find(|cell| !"#.".contains(*cell)) {
            return Err(error(format!("unknown kind of cell {odd:?}"))
                .with_help("write `#` for a wall and `.` for a floor"));
        } else if row.len() != width {
            let message = format!("this row has {} cells, but the first has {width}", row.len());
            return Err(error(message).with_help("make the rows equally long"));
        }
    }
    Ok(Grid::from_fn(width as u32, height as u32, |x, y| rows[y as usize].as_bytes()[x as usize] == b'.'))
}

/// An error if a point, which is written at `path`, is no place to stand.
pub fn off_the_floor(root: &Value, grid: &Grid, path: &str, at: Point) -> Option<Diagnostic> {
    let help = "move it onto a `.`; x counts columns and y counts rows, from 0 at the top left";
    let error = || locate(root, path).error("this point is in a wall, or outside the map").with_help(help);
    (!grid.is_floor(Grid::cell_at(at))).then(error)
}

/// What is wrong, if there are more people than cells of floor. Packed tighter, they would take an age to push apart.
pub fn overcrowding(grid: &Grid, people: usize) -> Option<String> {
    let floors = grid.cells().filter(|cell| grid.is_floor(*cell)).take(people).count();
    (floors < people).then(|| format!("{people} bots do not fit on this map's {floors} cells of floor"))
}

/// The same as an error, for a number that is written at `path`.
pub fn too_many(root: &Value, grid: &Grid, path: &str, people: usize) -> Option<Diagnostic> {
    let fault = overcrowding(grid, people)?;
    Some(locate(root, path).error(fault).with_help("give fewer, or make the map larger"))
}
