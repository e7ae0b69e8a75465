//! A* that can be paused and resumed.
//!
//! It is jump point search (Harabor and Grastien, 2011): of equally short paths it follows only the one that takes its
//! diagonals first, and so queues only the cells where that one must turn round a wall.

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

    /// Whether it can still be walked, with no corner cut.
    pub(super) fn is_open(&self, grid: &Grid) -> bool {
        self.0.windows(2).all(|pair| {
            let [[x, y], [next_x, next_y]] = [pair[0], pair[1]];
            [[x, y], [next_x, y], [x, next_y], [next_x, next_y]].into_iter().all(|cell| grid.is_floor(cell))
        })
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
    /// By least estimated length, then by least way left. Each is those two and a cell, in one number.
    open: BinaryHeap<Reverse<u128>>,
    /// The ways out of the corner in hand that are yet to be looked along: from where, and in which direction.
    rays: Vec<(Cell, Cell)>,
    corner: (Cell, u64),
    /// Bends of corridors, with their estimates. There is only one way on from each, so it is taken without queueing.
    bends: Vec<(Cell, u64)>,
    /// Marks the visits of this search, so that those of the last need no clearing.
    search: u32,
    size: Cell,
    goal: Cell,
}

/// A cell's least cost so far, the search that found it, and the corner before, from which the way is diagonal and
/// then straight (at the start, itself).
///
/// Not a struct: `vec!` gets tuples of zeros without writing them, so a large grid costs only what is searched.
type Visit = (u64, u32, [i16; 2]);

/// With no wall in the way.
#[inline]
fn distance(from: Cell, to: Cell) -> u64 {
    let [across, down] = [0, 1].map(|axis| u64::from(from[axis].abs_diff(to[axis])));
    across.min(down) * DIAGONAL + across.abs_diff(down) * STRAIGHT
}

/// The last move of the way between two corners.
#[inline]
fn arrival(from: Cell, to: Cell) -> Cell {
    let [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    [dx.signum() * i32::from(dx.abs() >= dy.abs()), dy.signum() * i32::from(dy.abs() >= dx.abs())]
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
        self.give_up();
        self.search = self.search.wrapping_add(1);
        if self.search == 0 || self.visits.len() != grid.cell_count() {
            self.visits = vec![(0, 0, [0; 2]); grid.cell_count()];
            self.search = 1;
        }
        self.size = [grid.width(), grid.height()];
        self.goal = goal;
        self.corner = (start, 0);
        if grid.connects(start, goal) {
            self.reach(grid, start);
        }
    }

    /// Goes on, taking one from `budget` for each step, which is a look along one line or the turn to another corner.
    /// If the grid has changed, start again instead.
    pub fn resume(&mut self, grid: &Grid, budget: &mut usize) -> Progress {
        if self.size != [grid.width(), grid.height()] {
            self.give_up();
        }
        while *budget > 0 {
            if let Some((from, direction)) = self.rays.pop() {
                self.look(grid, from, direction);
            } else if let Some((bend, estimate)) = self.bends.pop() {
                self.turn_to(grid, bend, estimate);
            } else if let Some(Reverse(key)) = self.open.pop() {
                let cell = [(key >> 16) as u16, key as u16].map(i32::from);
                if cell == self.goal {
                    self.give_up();
                    return Progress::Found(self.trace_back(grid));
                }
                self.turn_to(grid, cell, (key >> 64) as u64);
            } else {
                break;
            }
            *budget -= 1;
        }
        if self.open.is_empty() && self.rays.is_empty() && self.bends.is_empty() {
            Progress::NoPath
        } else {
            Progress::Searching
        }
    }

    fn give_up(&mut self) {
        self.open.clear();
        self.rays.clear();
        self.bends.clear();
    }

    fn visit(&self, grid: &Grid, cell: Cell) -> Visit {
        grid.index(cell).map(|index| self.visits[index]).unwrap_or_default()
    }

    #[inline]
    fn turn_to(&mut self, grid: &Grid, cell @ [x, y]: Cell, estimate: u64) {
        let (cost, _, from) = self.visit(grid, cell);
        // A shorter way here has been found since this was queued.
        if cost + distance(cell, self.goal) != estimate {
            return;
        }
        self.corner = (cell, cost);
        let [dx, dy] = arrival(from.map(i32::from), cell);
        if [dx, dy] == [0, 0] {
            return self.rays.extend(MOVES.map(|direction| (cell, direction)));
        }
        let goes_on = grid.is_floor([x + dx, y + dy]);
        self.rays.extend(goes_on.then_some((cell, [dx, dy])));
        for [sx, sy] in [[dy, dx], [-dy, -dx]] {
            if grid.is_floor([x + sx, y + sy]) && !grid.is_floor([x + sx - dx, y + sy - dy]) {
                self.rays.push((cell, [sx, sy]));
                self.rays.extend(
                    (goes_on && grid.is_floor([x + dx + sx, y + dy + sy]))
                        .then_some((cell, [dx + sx, dy + sy])),
                );
            }
        }
    }

    #[inline]
    fn look(&mut self, grid: &Grid, from @ [x, y]: Cell, [dx, dy]: Cell) {
        if dx != 0 && dy != 0 {
            let next = [x + dx, y + dy];
            if !(grid.is_floor(next) && grid.is_floor([x + dx, y]) && grid.is_floor([x, y + dy])) {
                return;
            } else if next == self.goal {
                return self.reach(grid, next);
            }
            return self.rays.extend([(next, [dx, dy]), (next, [dx, 0]), (next, [0, dy])]);
        }
        let along = usize::from(dx == 0);
        let step = dx + dy;
        let (stop, is_a_corner) = grid.lines[along].next_stop(from[1 - along], from[along], step);
        let to_goal = (self.goal[along] - from[along]) * step;
        if self.goal[1 - along] == from[1 - along] && (1..(stop - from[along]) * step).contains(&to_goal) {
            self.reach(grid, self.goal);
        } else if is_a_corner {
            self.reach(grid, if dx == 0 { [x, stop] } else { [stop, y] });
        }
    }

    /// From the corner in hand.
    #[inline]
    fn reach(&mut self, grid: &Grid, cell: Cell) {
        let Some(index) = grid.index(cell) else { return };
        let (least_so_far, search, _) = self.visits[index];
        let cost = self.corner.1 + distance(self.corner.0, cell);
        if search == self.search && least_so_far <= cost {
            return;
        }
        self.visits[index] = (cost, self.search, self.corner.0.map(|part| part as i16));
        let left = distance(cell, self.goal);
        let sides = MOVES[..4].iter().filter(|[dx, dy]| grid.is_floor([cell[0] + dx, cell[1] + dy])).count();
        if sides == 2 && left > 0 {
            return self.bends.push((cell, cost + left));
        }
        let tie_break = (left >> 16) << 32 | (cell[0] as u64) << 16 | cell[1] as u64;
        self.open.push(Reverse(u128::from(cost + left) << 64 | u128::from(tie_break)));
    }

    fn trace_back(&self, grid: &Grid) -> Path {
        let mut cells = vec![self.goal];
        let mut cell = self.goal;
        loop {
            let (_, _, from) = self.visit(grid, cell);
            let corner = from.map(i32::from);
            if corner == cell {
                cells.reverse();
                return Path(cells);
            }
            while cell != corner {
                let [dx, dy] = arrival(corner, cell);
                cell = [cell[0] - dx, cell[1] - dy];
                cells.push(cell);
            }
        }
    }
}
