//! Lines and round bodies among a grid's walls.

use super::{Grid, Path, grid::MOVES};

type Point = [f32; 2];

/// A body narrower than a cell fits every corridor that a path may take.
const MAX_RADIUS: f32 = 0.49;
const MIN_RADIUS: f32 = 0.05;
/// How many cells of a path one straight stretch may replace, which keeps smoothing linear.
const MAX_SHORTCUT: usize = 48;

fn distance(from: Point, to: Point) -> f32 {
    let dx = to[0] - from[0];
    let dy = to[1] - from[1];
    (dx * dx + dy * dy).sqrt()
}

/// A line's way through the cells, along one axis.
struct AxisWalk {
    cell: i32,
    start: f32,
    direction: f32,
    /// The share of the line at which it leaves the cell.
    exit: f32,
    /// The same for the next cell. It is divided out a step early, so that no comparison waits for it.
    next_exit: f32,
}

impl AxisWalk {
    #[inline(always)]
    fn new(cell: i32, start: f32, end: f32) -> Self {
        let mut walk =
            Self { cell, start, direction: end - start, exit: f32::INFINITY, next_exit: f32::INFINITY };
        if walk.direction != 0.0 {
            walk.exit = walk.exit_from(cell);
            walk.next_exit = walk.exit_from(cell + walk.step());
        }
        walk
    }

    #[inline(always)]
    fn step(&self) -> i32 {
        if self.direction > 0.0 { 1 } else { -1 }
    }

    #[inline(always)]
    fn exit_from(&self, cell: i32) -> f32 {
        ((cell + i32::from(self.direction > 0.0)) as f32 - self.start) / self.direction
    }

    /// Moves on to the next cell, and returns the share of the line at which that is entered.
    #[inline(always)]
    fn advance(&mut self) -> f32 {
        let entry = self.exit;
        self.cell += self.step();
        self.exit = self.next_exit;
        self.next_exit = self.exit_from(self.cell + self.step());
        entry
    }
}

impl Grid {
    /// How far the line from `from` to `to` goes before it meets a wall, if it meets one.
    pub fn first_wall(&self, from: Point, to: Point) -> Option<f32> {
        let cell = Self::cell_at(from);
        let length = distance(from, to);
        if !self.is_floor(cell) || !length.is_finite() {
            return Some(0.0);
        }
        let mut x = AxisWalk::new(cell[0], from[0], to[0]);
        let mut y = AxisWalk::new(cell[1], from[1], to[1]);
        loop {
            let exit = if y.exit < x.exit { y.advance() } else { x.advance() };
            if exit >= 1.0 {
                return None;
            }
            if !self.is_floor([x.cell, y.cell]) {
                return Some(exit * length);
            }
        }
    }

    /// Whether a body of this radius can go straight from one point to the other.
    pub fn is_clear(&self, from: Point, to: Point, radius: f32) -> bool {
        // Slightly less than the radius, so that a body that touches a wall can still walk along it.
        let scale = radius.clamp(MIN_RADIUS, MAX_RADIUS) * 0.95 / distance(from, to).max(1e-6);
        let side = [(from[1] - to[1]) * scale, (to[0] - from[0]) * scale];
        [0.0, -1.0, 1.0].into_iter().all(|sign: f32| {
            let shifted = |point: Point| [point[0] + sign * side[0], point[1] + sign * side[1]];
            self.first_wall(shifted(from), shifted(to)).is_none()
        })
    }

    /// Where a body ends up when it tries to move by `by`. It slides along the walls in its way.
    /// The radius is taken as at most 0.49.
    pub fn slide(&self, from: Point, by: Point, radius: f32) -> Point {
        let radius = radius.clamp(MIN_RADIUS, MAX_RADIUS);
        let length = distance([0.0; 2], by);
        if !length.is_finite() {
            return from;
        }
        // No step is as long as the radius, so the body's centre can never get into a wall.
        let steps = (length / (0.8 * radius)).ceil().max(1.0);
        let max_steps = (self.width() + self.height()) as f32 / (0.8 * radius);
        let mut position = self.pushed_out(from, radius);
        for _ in 0..steps.min(max_steps.max(1.0)) as u32 {
            position = self.pushed_out([position[0] + by[0] / steps, position[1] + by[1] / steps], radius);
        }
        position
    }

    /// Moves a body out of the walls that it overlaps.
    fn pushed_out(&self, mut position: Point, radius: f32) -> Point {
        let [x, y] = Self::cell_at(position);
        // Sides come before corners, or a body would catch on the seam between two wall cells.
        for [dx, dy] in MOVES {
            let wall = [x.saturating_add(dx), y.saturating_add(dy)];
            if self.is_floor(wall) {
                continue;
            }
            let nearest =
                [0, 1].map(|axis| position[axis].max(wall[axis] as f32).min(wall[axis] as f32 + 1.0));
            let gap = distance(nearest, position);
            if gap == 0.0 {
                position = [position[0] - dx as f32 * radius, position[1] - dy as f32 * radius];
            } else if gap < radius {
                position = [0, 1].map(|axis| nearest[axis] + (position[axis] - nearest[axis]) * radius / gap);
            }
        }
        position
    }

    /// The few points to walk through, in straight lines, to follow a path from `from` to `to`.
    /// They end with `to`.
    pub fn smooth(&self, path: &Path, from: Point, to: Point, radius: f32) -> Vec<Point> {
        let points: Vec<Point> = path.cells().iter().map(|cell| Self::centre(*cell)).chain([to]).collect();
        let mut corners = Vec::new();
        let mut anchor = from;
        let mut next = 0;
        while next < points.len() {
            let ahead = points[next + 1..].iter().take(MAX_SHORTCUT);
            next += ahead.take_while(|point| self.is_clear(anchor, **point, radius)).count();
            anchor = points[next];
            corners.push(anchor);
            next += 1;
        }
        corners
    }
}
