//! The cells of an influence map.
//!
//! Cells hold whole numbers, so taking a stamp away leaves exactly what was there before. A map then depends only
//! on where its sources are, and not on how they got there. Only the tiles that some stamp touches exist, so a
//! map has no bounds and its size costs nothing.

use std::collections::HashMap;

use super::{Cell, InfluenceSpec};

/// The cells along one side of a tile.
const TILE_SIDE: i32 = 32;
/// A falloff's height and a source's strength are each stored in steps of one part in this many.
const STEPS: f32 = 4096.0;
/// Each of the two is limited to this, so that a cell can hold the sum of half a million sources.
const MAX_FACTOR: f32 = 1000.0;

fn to_steps(number: f32) -> i64 {
    (number.clamp(-MAX_FACTOR, MAX_FACTOR) * STEPS).round() as i64
}

/// What a source of strength 1 adds to the square of cells around it.
#[derive(Debug)]
pub(crate) struct Kernel {
    /// The cells from the middle to each edge.
    reach: i32,
    /// Row by row.
    heights: Vec<i64>,
}

impl Kernel {
    pub fn new(spec: &InfluenceSpec) -> Self {
        let mut kernel = Self { reach: (spec.radius / spec.cell) as i32, heights: Vec::new() };
        let height_at = |[x, y]: Cell| {
            let share = ((x * x + y * y) as f32).sqrt() * spec.cell / spec.radius;
            if share > 1.0 { 0 } else { to_steps(spec.curve().value_at(share)) }
        };
        kernel.heights = kernel.offsets().map(height_at).collect();
        kernel
    }

    /// Each cell of the square, from its middle, row by row.
    pub fn offsets(&self) -> impl Iterator<Item = Cell> + use<> {
        let reach = self.reach;
        (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| [x, y]))
    }

    pub fn cell_count(&self) -> usize {
        self.heights.len()
    }

    /// The position of an offset within the square among its cells.
    fn index_of(&self, [x, y]: Cell) -> usize {
        ((y + self.reach) * (2 * self.reach + 1) + x + self.reach) as usize
    }
}

/// What one source has added to a map.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stamp {
    pub cell: Cell,
    pub strength: f32,
    /// For each cell of the kernel, whether no wall hides it. It is empty if walls block nothing.
    pub is_open: Vec<bool>,
}

impl Stamp {
    /// What it adds to one cell.
    pub fn steps_at(&self, kernel: &Kernel, [x, y]: Cell) -> i64 {
        let offset = [x - self.cell[0], y - self.cell[1]];
        if offset.iter().any(|distance| distance.abs() > kernel.reach) {
            return 0;
        }
        let index = kernel.index_of(offset);
        let is_open = self.is_open.get(index).is_none_or(|is_open| *is_open);
        kernel.heights[index] * to_steps(self.strength) * i64::from(is_open)
    }
}

#[derive(Debug, Default)]
pub(crate) struct InfluenceGrid {
    tiles: HashMap<Cell, Tile>,
}

#[derive(Debug)]
struct Tile {
    /// Row by row.
    cells: Vec<i64>,
    /// How many stamps touch it.
    stamps: i64,
}

impl InfluenceGrid {
    pub fn add(&mut self, kernel: &Kernel, stamp: &Stamp) {
        self.apply(kernel, stamp, 1);
    }

    /// Takes away a stamp that was added with the same kernel.
    pub fn remove(&mut self, kernel: &Kernel, stamp: &Stamp) {
        self.apply(kernel, stamp, -1);
    }

    /// What a cell holds. Such numbers add up exactly, in any order.
    pub fn steps_at(&self, cell: Cell) -> i64 {
        self.tiles.get(&tile_of(cell)).map_or(0, |tile| tile.cells[index_in_tile(cell)])
    }

    /// The influence that a sum of [`steps_at`](Self::steps_at) stands for.
    pub fn to_value(steps: i64) -> f32 {
        steps as f32 / (STEPS * STEPS)
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    fn apply(&mut self, kernel: &Kernel, stamp: &Stamp, sign: i64) {
        let [first_x, first_y] = tile_of(stamp.cell.map(|coordinate| coordinate - kernel.reach));
        let [last_x, last_y] = tile_of(stamp.cell.map(|coordinate| coordinate + kernel.reach));
        for key in (first_y..=last_y).flat_map(|y| (first_x..=last_x).map(move |x| [x, y])) {
            let blank = || Tile { cells: vec![0; (TILE_SIDE * TILE_SIDE) as usize], stamps: 0 };
            let tile = self.tiles.entry(key).or_insert_with(blank);
            tile.stamps += sign;
            if tile.stamps == 0 {
                self.tiles.remove(&key);
            } else {
                tile.add(key, kernel, stamp, sign * to_steps(stamp.strength));
            }
        }
    }
}

impl Tile {
    /// Adds the part of a stamp that lies in this tile, whose place among the tiles is `key`.
    fn add(&mut self, key: Cell, kernel: &Kernel, stamp: &Stamp, factor: i64) {
        let [columns, rows] = [0, 1].map(|axis| {
            let first = (stamp.cell[axis] - kernel.reach).max(key[axis] * TILE_SIDE);
            let end = (stamp.cell[axis] + kernel.reach + 1).min((key[axis] + 1) * TILE_SIDE);
            first..end
        });
        for y in rows {
            let cells = &mut self.cells[index_in_tile([columns.start, y])..][..columns.len()];
            let first = kernel.index_of([columns.start - stamp.cell[0], y - stamp.cell[1]]);
            let heights = cells.iter_mut().zip(&kernel.heights[first..]);
            if stamp.is_open.is_empty() {
                heights.for_each(|(cell, height)| *cell += height * factor);
            } else {
                for ((cell, height), is_open) in heights.zip(&stamp.is_open[first..]) {
                    *cell += height * factor * i64::from(*is_open);
                }
            }
        }
    }
}

fn tile_of(cell: Cell) -> Cell {
    cell.map(|coordinate| coordinate.div_euclid(TILE_SIDE))
}

fn index_in_tile(cell: Cell) -> usize {
    let [x, y] = cell.map(|coordinate| coordinate.rem_euclid(TILE_SIDE));
    (y * TILE_SIDE + x) as usize
}
