//! Sets of places, the measures that describe a place, and influence maps.
//!
//! All of it works on a plane. The plugin lays that plane on the game's terrain.

mod anchor;
mod influence;
mod influence_grid;
mod measure;
mod places;

#[cfg(test)]
mod tests;

pub(crate) use anchor::{Anchor, AnchorKind};
pub(crate) use influence::{INFLUENCE_NUMBERS, InfluenceSpec};
pub(crate) use influence_grid::{InfluenceGrid, Kernel, Stamp};
pub(crate) use measure::{Measure, MeasureKind, Sources};
pub(crate) use places::{PatternKind, PlaceSet};

/// A square of a lattice on the plane. Its corner is at its coordinates times the lattice's spacing.
pub(crate) type Cell = [i32; 2];

/// A cell is at most this far from the origin, so that sums of coordinates cannot overflow.
const MAX_COORDINATE: f32 = 1e9;

pub(crate) fn cell_at(point: [f32; 2], spacing: f32) -> Cell {
    point.map(|coordinate| (coordinate / spacing).floor().clamp(-MAX_COORDINATE, MAX_COORDINATE) as i32)
}

pub(crate) fn is_on_map(cell: Cell) -> bool {
    cell.iter().all(|coordinate| coordinate.unsigned_abs() <= MAX_COORDINATE as u32)
}

pub(crate) fn centre_of(cell: Cell, spacing: f32) -> [f32; 2] {
    cell.map(|coordinate| (coordinate as f32 + 0.5) * spacing)
}
