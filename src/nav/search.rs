//! A* that can be paused and resumed.

use std::{cmp::Reverse, collections::BinaryHeap, f64::consts::SQRT_2};

use super::{Cell, Grid, grid::MOVES};

/// Whole-number costs compare exactly, so equal paths tie the same way on every machine.
const STRAIGHT: u64 = 1 << 24;
const DIAGONAL: u64 = (SQRT_2 * STRAIGHT as f64) as u64;

/// A shortest path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path(Vec<Cell>);

impl Path {
    /// Each cell, from the start to the goal.
    pub fn cells(&self) -> &[Cell] {
        &self.0
    }

    /// A straight move counts 1, and a diagonal √2.
    pub fn length(&self) -> f64 {
        let diagonals =
            self.0.windows(2).filter(|pair| pair[0][0] != pair[1][0] && pair[0][1] != pair[1][1]).count();
        (self.0.len() - 1 - diagonals) as f64 + diagonals as f64 * SQRT_2
    }
}

/// Where a search stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// The budget ran out; resume it.
    Searching,
    /// It is over, and this is the way.
    Found(Path),
    /// It is over: an end is blocked, outside the grid, or walled off.
    NoPath,
}

/// Runs one search at a time, and keeps its memory for the next.
#[derive(Debug, Default)]
pub struct Pathfinder {
    visits: Vec<Visit>,
    /// By least estimated length, then by least way left.
    open: BinaryHeap<Reverse<(u64, u32, u32)>>,
    /// Marks the visits of this search, so that those of the last need no clearing.
    search: u32,
    size: Cell,
    goal: Cell,
}

#[derive(Clone, Copy, Debug, Default)]
struct Visit {
    cost: u64,
    search: u32,
    /// The move that led here; none at the start.
    arrival: Option<u8>,
    closed: bool,
}

impl Pathfinder {
    /// Searches to the end.
    pub fn find(&mut self, grid: &Grid, start: Cell, goal: Cell) -> Option<Path> {
        self.start(grid, start, goal);
        let mut unlimited = usize::MAX;
        match self.resume(grid, &mut unlimited) {
            Progress::Found(path) => Some(path),
            _ => None,
        }
    }

    /// Begins a search, giving up any other.
    pub fn start(&mut self, grid: &Grid, start: Cell, goal: Cell) {
        self.open.clear();
        self.search = self.search.wrapping_add(1);
        if self.search == 0 || self.visits.len() != grid.cell_count() {
            self.visits = vec![Visit::default(); grid.cell_count()];
            self.search = 1;
        }
        (self.size, self.goal) = ([grid.width(), grid.height()], goal);
        if grid.connects(start, goal) {
            self.reach(grid, start, 0, None);
        }
    }

    /// Goes on, taking one from `budget` for each step. If the grid has changed, start again instead.
    pub fn resume(&mut self, grid: &Grid, budget: &mut usize) -> Progress {
        if self.size != [grid.width(), grid.height()] {
            self.open.clear();
        }
        while *budget > 0 {
            let Some(Reverse((_, _, index))) = self.open.pop() else { break };
            *budget -= 1;
            let visit = &mut self.visits[index as usize];
            if std::mem::replace(&mut visit.closed, true) {
                continue;
            }
            let (cell, cost) = (grid.cell(index as usize), visit.cost);
            if cell == self.goal {
                self.open.clear();
                return Progress::Found(self.trace_back(grid));
            }
            for (direction, next) in grid.neighbours(cell) {
                self.reach(
                    grid,
                    next,
                    cost + if direction < 4 { STRAIGHT } else { DIAGONAL },
                    Some(direction as u8),
                );
            }
        }
        if self.open.is_empty() { Progress::NoPath } else { Progress::Searching }
    }

    #[inline]
    fn reach(&mut self, grid: &Grid, cell: Cell, cost: u64, arrival: Option<u8>) {
        let Some(index) = grid.index(cell) else { return };
        let visit = &mut self.visits[index];
        if visit.search == self.search && visit.cost <= cost {
            return;
        }
        *visit = Visit { cost, search: self.search, arrival, closed: false };
        let [across, down] = [0, 1].map(|axis| u64::from(cell[axis].abs_diff(self.goal[axis])));
        let left = across.min(down) * DIAGONAL + across.abs_diff(down) * STRAIGHT;
        self.open.push(Reverse((cost + left, (left >> 16) as u32, index as u32)));
    }

    fn trace_back(&self, grid: &Grid) -> Path {
        let before = |&[x, y]: &Cell| {
            let [dx, dy] = MOVES[usize::from(self.visits[grid.index([x, y])?].arrival?)];
            Some([x - dx, y - dy])
        };
        let mut cells: Vec<Cell> = std::iter::successors(Some(self.goal), before).collect();
        cells.reverse();
        Path(cells)
    }
}
