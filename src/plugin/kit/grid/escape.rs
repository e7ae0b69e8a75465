//! Choosing where to flee: a place that can be reached, has room beyond it, and is not past the threat.

use std::{cmp::Reverse, collections::BinaryHeap, f32::consts::SQRT_2};

use bevy::{math::FloatOrd, platform::collections::HashMap, prelude::*};

use crate::nav::{Cell, Grid};

/// The most cells that a search visits: enough to see well past the safe distance in the open, and along a
/// long corridor.
const MAX_CELLS: usize = 3000;
/// Within this many metres of the threat, a step costs more.
const DANGER_RADIUS: f32 = 5.0;
/// How much each metre inside that radius adds to a step's cost, as a share of its length.
const DANGER_COST: f32 = 1.5;
/// Room beyond the safe distance counts up to this many times it. That is what tells a way out
/// from a dead end that is only just far enough.
const ROOM_FACTOR: f32 = 1.5;
/// How many metres of running a metre further from the threat is worth.
const WORTH_OF_DISTANCE: f32 = 2.5;
/// The point given is this many cells along the way, so that a mover that takes the shortest path
/// to it still goes round the threat.
const LOOK_AHEAD: usize = 5;

/// How good a cell is to flee to. Any safe cell is better than any that is not.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Merit {
    is_safe: bool,
    score: f32,
}

impl Merit {
    fn new(threat_distance: f32, safe_distance: f32, path_cost: f32) -> Self {
        let useful_distance = threat_distance.min(safe_distance * ROOM_FACTOR + 1.0);
        Self {
            is_safe: threat_distance > safe_distance + 0.5,
            score: useful_distance * WORTH_OF_DISTANCE - path_cost,
        }
    }
}

/// The cheapest known way to a cell.
struct Visit {
    cost: f32,
    previous: Cell,
}

/// The point to head for next, found by Dijkstra's search outward from `from`. It is `None` if the bot is
/// cornered.
pub(super) fn next_point(grid: &Grid, from: Vec2, threat: Vec2, safe_distance: f32) -> Option<Vec2> {
    let start = Grid::cell_at(from.into());
    let threat_distance = |cell: Cell| Vec2::from(Grid::centre(cell)).distance(threat);
    let mut visits: HashMap<Cell, Visit> = HashMap::from([(start, Visit { cost: 0.0, previous: start })]);
    let mut open = BinaryHeap::from([Reverse((FloatOrd(0.0), start))]);
    let mut best: Option<(Merit, Cell)> = None;

    while let Some(Reverse((FloatOrd(cost), cell))) = open.pop() {
        let best_possible = Merit::new(f32::INFINITY, safe_distance, cost);
        if visits.len() > MAX_CELLS || best.is_some_and(|(best, _)| best >= best_possible) {
            break;
        }
        if cost > visits[&cell].cost {
            continue;
        }

        let merit = Merit::new(threat_distance(cell), safe_distance, cost);
        let is_further = threat_distance(cell) > threat_distance(start);
        if is_further && best.is_none_or(|(best, _)| merit > best) {
            best = Some((merit, cell));
        }

        for (direction, next) in grid.neighbours(cell) {
            // The first four directions are straight, and the others diagonal.
            let length = if direction < 4 { 1.0 } else { SQRT_2 };
            let danger = (DANGER_RADIUS - threat_distance(next)).max(0.0);
            let cost = cost + length * (1.0 + DANGER_COST * danger);
            if visits.get(&next).is_none_or(|known| cost < known.cost) {
                visits.insert(next, Visit { cost, previous: cell });
                open.push(Reverse((FloatOrd(cost), next)));
            }
        }
    }

    let (_, goal) = best?;
    let step_back = |cell: &Cell| Some(visits[cell].previous).filter(|previous| *previous != start);
    let way_back: Vec<Cell> = std::iter::successors(Some(goal), step_back).collect();
    Some(Grid::centre(way_back[way_back.len().saturating_sub(LOOK_AHEAD)]).into())
}
