//! A* that can be paused and resumed.
//!
//! It is jump point search (Harabor and Grastien, 2011): of equally short paths it follows only the one that takes its
//! diagonals first, and so queues only the jump points: the cells where that path must turn round a wall.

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
        let moves = self.0.array_windows();
        let diagonals = moves.filter(|[[x, y], [next_x, next_y]]| x != next_x && y != next_y).count();
        (self.0.len() - 1 - diagonals) as f64 + diagonals as f64 * SQRT_2
    }

    /// Whether it can still be walked, with no corner cut.
    pub(super) fn is_open(&self, grid: &Grid) -> bool {
        self.0.array_windows().all(|&[[x, y], [next_x, next_y]]| {
            [[x, y], [next_x, y], [x, next_y], [next_x, next_y]].into_iter().all(|cell| grid.is_floor(cell))
        })
    }
}

/// The state of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// The budget ran out; resume it.
    Searching,
    /// The search has ended with this path.
    Found(Path),
    /// The search has ended with no path: an end is blocked, outside the grid, or walled off.
    NoPath,
}

/// Runs one search at a time, and keeps its memory for the next.
#[derive(Debug, Default)]
pub struct Pathfinder {
    /// What is known about each cell.
    visits: Vec<PackedVisit>,
    /// The jump points that are waiting to be expanded.
    open: BinaryHeap<Reverse<OpenKey>>,
    /// Bends in corridors. There is only one way on from each, so they are expanded at once and not queued in `open`.
    bends: Vec<Bend>,
    /// The jump point that is being expanded, and the cost of reaching it.
    current: Cell,
    current_cost: u64,
    /// The lines out of `current` that are yet to be scanned.
    rays: Vec<Ray>,
    /// Marks the visits of this search, so that those of the last need no clearing.
    search_id: u32,
    grid_size: [i32; 2],
    goal: Cell,
}

/// The best way to a cell that has been found.
struct Visit {
    cost: u64,
    search_id: u32,
    /// The jump point before, from which the way is diagonal and then straight. The start is its own parent.
    parent: Cell,
}

/// A [`Visit`] as it is stored. `vec!` makes tuples of zeros without writing them, so a large grid costs only what is searched.
type PackedVisit = (u64, u32, [i16; 2]);

impl Visit {
    #[inline]
    fn pack(self) -> PackedVisit {
        (self.cost, self.search_id, self.parent.map(|coordinate| coordinate as i16))
    }

    #[inline]
    fn unpack((cost, search_id, parent): PackedVisit) -> Self {
        Self { cost, search_id, parent: parent.map(i32::from) }
    }
}

/// A queued cell in one number, which sorts by the estimated length of the whole path and then by the distance left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct OpenKey(u128);

impl OpenKey {
    #[inline]
    fn new([x, y]: Cell, estimate: u64, remaining: u64) -> Self {
        let tie_break = ((remaining >> 16) << 32) | ((x as u64) << 16) | y as u64;
        Self((u128::from(estimate) << 64) | u128::from(tie_break))
    }

    #[inline]
    fn cell(self) -> Cell {
        [(self.0 >> 16) as u16, self.0 as u16].map(i32::from)
    }

    #[inline]
    fn estimate(self) -> u64 {
        (self.0 >> 64) as u64
    }
}

#[derive(Debug)]
struct Bend {
    cell: Cell,
    /// The estimated length of the whole path through the cell.
    estimate: u64,
}

#[derive(Debug)]
struct Ray {
    from: Cell,
    direction: [i32; 2],
}

/// The cost of the shortest path between two cells if no wall is in the way.
#[inline]
fn octile_distance(from: Cell, to: Cell) -> u64 {
    let [across, down] = [0, 1].map(|axis| u64::from(from[axis].abs_diff(to[axis])));
    across.min(down) * DIAGONAL + across.abs_diff(down) * STRAIGHT
}

/// The direction of the last move on the way from one jump point to the next.
#[inline]
fn last_move(from: Cell, to: Cell) -> [i32; 2] {
    let dx = to[0] - from[0];
    let dy = to[1] - from[1];
    [dx.signum() * i32::from(dx.abs() >= dy.abs()), dy.signum() * i32::from(dy.abs() >= dx.abs())]
}

impl Pathfinder {
    /// Finds a shortest path in one call, if there is one.
    pub fn find(&mut self, grid: &Grid, start: Cell, goal: Cell) -> Option<Path> {
        self.start(grid, start, goal);
        let mut unlimited = usize::MAX;
        match self.resume(grid, &mut unlimited) {
            Progress::Found(path) => Some(path),
            Progress::NoPath | Progress::Searching => None,
        }
    }

    /// Begins a search, and abandons any other.
    pub fn start(&mut self, grid: &Grid, start: Cell, goal: Cell) {
        self.clear_queues();
        self.search_id = self.search_id.wrapping_add(1);
        if self.search_id == 0 || self.visits.len() != grid.cell_count() {
            self.visits = vec![PackedVisit::default(); grid.cell_count()];
            self.search_id = 1;
        }
        self.grid_size = [grid.width(), grid.height()];
        self.goal = goal;
        self.current = start;
        self.current_cost = 0;
        if grid.connects(start, goal) {
            self.relax(grid, start);
        }
    }

    /// Continues the search, taking one from `budget` for each step: a scan along one line, or the expansion of a jump point.
    /// If the grid has changed, start again instead.
    pub fn resume(&mut self, grid: &Grid, budget: &mut usize) -> Progress {
        if self.grid_size != [grid.width(), grid.height()] {
            self.clear_queues();
        }
        while *budget > 0 {
            if let Some(ray) = self.rays.pop() {
                self.follow(grid, ray);
            } else if let Some(bend) = self.bends.pop() {
                self.expand(grid, bend.cell, bend.estimate);
            } else if let Some(Reverse(key)) = self.open.pop() {
                if key.cell() == self.goal {
                    self.clear_queues();
                    return Progress::Found(self.trace_back(grid));
                }
                self.expand(grid, key.cell(), key.estimate());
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

    fn clear_queues(&mut self) {
        self.open.clear();
        self.rays.clear();
        self.bends.clear();
    }

    #[inline]
    fn visit(&self, grid: &Grid, cell: Cell) -> Visit {
        Visit::unpack(grid.index(cell).map(|index| self.visits[index]).unwrap_or_default())
    }

    /// Makes a jump point the current one, and adds the rays that lead on from it.
    #[inline]
    fn expand(&mut self, grid: &Grid, cell: Cell, estimate: u64) {
        let visit = self.visit(grid, cell);
        let is_outdated = visit.cost + octile_distance(cell, self.goal) != estimate;
        if is_outdated {
            return;
        }
        self.current = cell;
        self.current_cost = visit.cost;

        let ray = |direction| Ray { from: cell, direction };
        if visit.parent == cell {
            self.rays.extend(MOVES.map(ray));
            return;
        }
        let [x, y] = cell;
        let [dx, dy] = last_move(visit.parent, cell);
        let is_open_ahead = grid.is_floor([x + dx, y + dy]);
        if is_open_ahead {
            self.rays.push(ray([dx, dy]));
        }
        // A path turns only where a wall at its side has just ended.
        for [side_x, side_y] in [[dy, dx], [-dy, -dx]] {
            if grid.is_floor([x + side_x, y + side_y]) && !grid.is_floor([x + side_x - dx, y + side_y - dy]) {
                self.rays.push(ray([side_x, side_y]));
                if is_open_ahead && grid.is_floor([x + dx + side_x, y + dy + side_y]) {
                    self.rays.push(ray([dx + side_x, dy + side_y]));
                }
            }
        }
    }

    #[inline]
    fn follow(&mut self, grid: &Grid, ray: Ray) {
        let [dx, dy] = ray.direction;
        if dx != 0 && dy != 0 {
            self.step_diagonally(grid, ray);
        } else {
            self.scan_straight(grid, ray);
        }
    }

    /// Takes one diagonal step, and adds the three rays that lead on from there.
    #[inline]
    fn step_diagonally(&mut self, grid: &Grid, ray: Ray) {
        let [x, y] = ray.from;
        let [dx, dy] = ray.direction;
        let next = [x + dx, y + dy];
        if !(grid.is_floor(next) && grid.is_floor([x + dx, y]) && grid.is_floor([x, y + dy])) {
            return;
        }
        if next == self.goal {
            self.relax(grid, next);
        } else {
            self.rays.extend([[dx, dy], [dx, 0], [0, dy]].map(|direction| Ray { from: next, direction }));
        }
    }

    /// Scans along a row or a column for the goal or the next jump point.
    #[inline]
    fn scan_straight(&mut self, grid: &Grid, Ray { from, direction: [dx, dy] }: Ray) {
        let along = usize::from(dx == 0);
        let across = 1 - along;
        let step = dx + dy;
        let end = grid.lines[along].scan(from[across], from[along], step);

        let steps_to_end = (end.position - from[along]) * step;
        let steps_to_goal = (self.goal[along] - from[along]) * step;
        if self.goal[across] == from[across] && (1..steps_to_end).contains(&steps_to_goal) {
            self.relax(grid, self.goal);
        } else if end.is_jump_point {
            self.relax(grid, if dx == 0 { [from[0], end.position] } else { [end.position, from[1]] });
        }
    }

    /// Records the way to a cell from the current jump point and queues the cell, unless a way as short is known.
    #[inline]
    fn relax(&mut self, grid: &Grid, cell: Cell) {
        let Some(index) = grid.index(cell) else { return };
        let known = Visit::unpack(self.visits[index]);
        let cost = self.current_cost + octile_distance(self.current, cell);
        if known.search_id == self.search_id && known.cost <= cost {
            return;
        }
        self.visits[index] = Visit { cost, search_id: self.search_id, parent: self.current }.pack();

        let [x, y] = cell;
        let remaining = octile_distance(cell, self.goal);
        let estimate = cost + remaining;
        let open_sides = MOVES[..4].iter().filter(|[dx, dy]| grid.is_floor([x + dx, y + dy])).count();
        if open_sides == 2 && remaining > 0 {
            self.bends.push(Bend { cell, estimate });
        } else {
            self.open.push(Reverse(OpenKey::new(cell, estimate, remaining)));
        }
    }

    /// Follows the parents from the goal back to the start, and fills in the cells between them.
    fn trace_back(&self, grid: &Grid) -> Path {
        let mut cells = vec![self.goal];
        let mut cell = self.goal;
        loop {
            let parent = self.visit(grid, cell).parent;
            if parent == cell {
                cells.reverse();
                return Path(cells);
            }
            while cell != parent {
                let [dx, dy] = last_move(parent, cell);
                cell = [cell[0] - dx, cell[1] - dy];
                cells.push(cell);
            }
        }
    }
}
