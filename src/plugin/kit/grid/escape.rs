//! Choosing where to flee: a place that can be reached, has room beyond it, and is not past the threat.

use std::{cmp::Reverse, collections::BinaryHeap, f32::consts::SQRT_2};

use bevy::{math::FloatOrd, platform::collections::HashMap, prelude::*};

use crate::nav::{Cell, Grid};

/// Enough to see well past the safe distance in the open, and along a long corridor.
const MAX_CELLS: usize = 3000;
/// A step this near the threat costs more, the nearer the more.
const DANGER_RADIUS: f32 = 5.0;
const DANGER_COST: f32 = 1.5;
/// Room beyond the safe distance counts up to this many times it. That is what tells a way out
/// from a dead end that is only just far enough.
const ROOM: f32 = 1.5;
/// How many metres of running a metre further from the threat is worth.
const WORTH_OF_DISTANCE: f32 = 2.5;
/// The point given is this many cells along the way, so that a mover that takes the shortest path
/// to it still goes round the threat.
const LOOK_AHEAD: usize = 5;

pub(super) fn next_point(grid: &Grid, from: Vec2, threat: Vec2, safe: f32) -> Option<Vec2> {
    let start = Grid::cell_at(from.into());
    let gap = |cell: Cell| Vec2::from(Grid::centre(cell)).distance(threat);
    let merit =
        |gap: f32, cost: f32| (gap > safe + 0.5, gap.min(safe * ROOM + 1.0) * WORTH_OF_DISTANCE - cost);
    let mut reached: HashMap<Cell, (f32, Cell)> = HashMap::from([(start, (0.0, start))]);
    let mut open = BinaryHeap::from([Reverse((FloatOrd(0.0), start))]);
    let mut best: Option<((bool, f32), Cell)> = None;
    while let Some(Reverse((FloatOrd(cost), cell))) = open.pop() {
        if reached.len() > MAX_CELLS || best.is_some_and(|(best, _)| best >= merit(f32::INFINITY, cost)) {
            break;
        } else if cost > reached[&cell].0 {
            continue;
        }
        if cell != start
            && gap(cell) > gap(start)
            && best.is_none_or(|(best, _)| merit(gap(cell), cost) > best)
        {
            best = Some((merit(gap(cell), cost), cell));
        }
        for (direction, next) in grid.neighbours(cell) {
            let length = if direction < 4 { 1.0 } else { SQRT_2 };
            let cost = cost + length * (1.0 + DANGER_COST * (DANGER_RADIUS - gap(next)).max(0.0));
            if reached.get(&next).is_none_or(|known| cost < known.0) {
                reached.insert(next, (cost, cell));
                open.push(Reverse((FloatOrd(cost), next)));
            }
        }
    }
    let way_back: Vec<Cell> =
        std::iter::successors(Some(best?.1), |cell| Some(reached[cell].1).filter(|cell| *cell != start))
            .collect();
    Some(Grid::centre(way_back[way_back.len().saturating_sub(LOOK_AHEAD)]).into())
}
