//! Grids, and paths across them. A cell is 1 m; cell (x, y) covers x..x+1 and y..y+1.
//!
//! ```
//! use ganas::nav::{Grid, Pathfinder};
//!
//! let grid = Grid::from_fn(3, 3, |x, y| (x, y) != (1, 1));
//! let path = Pathfinder::default().find(&grid, [0, 1], [2, 1]).unwrap();
//! assert_eq!(path.length(), 4.0); // a diagonal never cuts a corner
//! ```

mod bit_lines;
mod geometry;
mod grid;
mod moving_ai;
mod queue;
mod regions;
mod search;

#[cfg(test)]
mod tests;

pub use grid::{Cell, Grid};
pub use queue::PathQueue;
pub(crate) use queue::SavedQueue;
pub use search::{Path, Pathfinder, Progress};
