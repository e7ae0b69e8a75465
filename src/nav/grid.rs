//! Floors and walls.

use std::sync::OnceLock;

use super::{bit_lines::BitLines, regions::Regions};

/// A column and a row.
pub type Cell = [i32; 2];

/// The straight moves, then the diagonal ones.
pub(super) const MOVES: [Cell; 8] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]];

/// A rectangle of cells, each a floor or a wall. All that is outside it is wall.
#[derive(Clone, Debug)]
pub struct Grid {
    width: i32,
    height: i32,
    floors: Vec<bool>,
    /// The floors again as bits, for scanning along each axis: the rows, and then the columns.
    pub(super) lines: [BitLines; 2],
    /// Computed when first needed after a change.
    regions: OnceLock<Regions>,
}

impl Grid {
    /// The most cells that a grid has on a side.
    pub const MAX_SIDE: u32 = 8192;

    /// A grid in which `is_floor(x, y)` says what each cell is.
    ///
    /// # Panics
    /// If a side is longer than [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn from_fn(width: u32, height: u32, mut is_floor: impl FnMut(u32, u32) -> bool) -> Self {
        assert!(width.max(height) <= Self::MAX_SIDE, "a grid has at most {} cells on a side", Self::MAX_SIDE);
        let floors = vec![false; (width * height) as usize];
        let width = width as i32;
        let height = height as i32;
        let lines = [BitLines::new(height, width), BitLines::new(width, height)];
        let mut grid = Self { width, height, floors, lines, regions: OnceLock::new() };
        for y in 0..height {
            for x in 0..width {
                if is_floor(x as u32, y as u32) {
                    grid.set_floor([x, y], true);
                }
            }
        }
        grid
    }

    /// The number of columns.
    pub fn width(&self) -> i32 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> i32 {
        self.height
    }

    /// The cell that holds a point.
    #[inline]
    pub fn cell_at(point: [f32; 2]) -> Cell {
        // Without SSE4, `floor` is a call into the C library, and every ray starts here.
        let floor = |coordinate: f32| {
            let truncated = coordinate as i32;
            if coordinate.is_nan() {
                -1
            } else {
                truncated.saturating_sub(i32::from(truncated as f32 > coordinate))
            }
        };
        [floor(point[0]), floor(point[1])]
    }

    /// The middle of a cell.
    pub fn centre(cell: Cell) -> [f32; 2] {
        cell.map(|coordinate| coordinate as f32 + 0.5)
    }

    /// Whether a bot can stand in a cell.
    #[inline]
    pub fn is_floor(&self, cell: Cell) -> bool {
        self.index(cell).is_some_and(|index| self.floors[index])
    }

    /// Opens or closes a cell. One outside the grid stays a wall.
    pub fn set_floor(&mut self, cell: Cell, is_floor: bool) {
        if let Some(index) = self.index(cell).filter(|index| self.floors[*index] != is_floor) {
            self.floors[index] = is_floor;
            let [x, y] = cell;
            let [rows, columns] = &mut self.lines;
            rows.set(y, x, is_floor);
            columns.set(x, y, is_floor);
            self.regions.take();
        }
    }

    /// A number shared by all the cells that can reach each other; `None` for a wall.
    pub fn region(&self, cell: Cell) -> Option<u32> {
        self.index(cell)?;
        let regions = self.regions.get_or_init(|| Regions::of(self.floors.chunks(self.width as usize)));
        regions.at(cell[0] as u16, cell[1] as usize)
    }

    /// Whether some path joins two cells.
    pub fn connects(&self, from: Cell, to: Cell) -> bool {
        self.region(from).is_some() && self.region(from) == self.region(to)
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.floors.len()).map(|index| self.cell(index))
    }

    /// The cells one move away, each after its move's index in `MOVES`. A diagonal needs both cells beside it free.
    #[inline]
    pub(crate) fn neighbours(&self, [x, y]: Cell) -> impl Iterator<Item = (usize, Cell)> {
        let [east, west, north, south] =
            [0, 1, 2, 3].map(|side| self.is_floor([x + MOVES[side][0], y + MOVES[side][1]]));
        let open = [east, west, north, south, east && north, east && south, west && north, west && south];
        (0..MOVES.len())
            .filter(move |direction| open[*direction])
            .map(move |direction| (direction, [x + MOVES[direction][0], y + MOVES[direction][1]]))
            .filter(|(direction, cell)| *direction < 4 || self.is_floor(*cell))
    }

    pub(super) fn cell_count(&self) -> usize {
        self.floors.len()
    }

    #[inline]
    pub(super) fn index(&self, [x, y]: Cell) -> Option<usize> {
        ((0..self.width).contains(&x) && (0..self.height).contains(&y)).then(|| (y * self.width + x) as usize)
    }

    #[inline]
    pub(super) fn cell(&self, index: usize) -> Cell {
        [index as i32 % self.width, index as i32 / self.width]
    }
}
