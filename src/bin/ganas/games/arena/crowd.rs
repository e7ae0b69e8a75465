//! Chooses what a run starts with: copies of a map's bots for a crowd, and random positions on a bare grid.

use std::collections::BTreeMap;

use fastrand::Rng;
use ganas::nav::{Cell, Grid};

use super::map::{ArenaMap, BotSpec};
use crate::games::{grid_game::Point, portable::PortableRng};

const BOTS_ON_A_BARE_GRID: usize = 20;
const FLOOR_CELLS_PER_MEDKIT: usize = 300;
/// A generated patrol stays within the cells that are nearest to walk to, about this many.
const PATROL_AREA: usize = 900;
const PATROL_POINTS: usize = 4;
/// Each patrol point is the most isolated of this many random cells.
const TRIES_PER_POINT: usize = 8;

/// Who and what is on the map at the start.
pub struct Crowd {
    pub player: Point,
    pub medkits: Vec<Point>,
    /// Each bot, with the index of the map's bot that it is, or is a copy of.
    pub bots: Vec<(usize, BotSpec)>,
}

impl Crowd {
    pub fn new(map: &ArenaMap, bots: Option<usize>, rng: &mut Rng) -> Self {
        let is_bare = map.player.is_none();
        let default_count = if is_bare { BOTS_ON_A_BARE_GRID } else { map.bots.len() };
        let count = bots.or(map.crowd).unwrap_or(default_count);

        let mut floors = largest_region(&map.grid);
        rng.permute(&mut floors);
        let mut points = floors.iter().cycle().map(|cell| Grid::centre(*cell));
        let mut random_point = || points.next().unwrap_or_default();

        let player = map.player.unwrap_or_else(&mut random_point);
        let medkits = if is_bare {
            let count = (floors.len() / FLOOR_CELLS_PER_MEDKIT).clamp(2, 2000);
            (0..count).map(|_| random_point()).collect()
        } else {
            map.medkits.clone()
        };

        let mut visited = vec![false; (map.grid.width() * map.grid.height()) as usize];
        let mut bots = Vec::with_capacity(count);
        for number in 0..count {
            let index = number % map.bots.len();
            let copy = number / map.bots.len();
            let mut spec = map.bots[index].clone();
            if copy > 0 {
                spec.name = format!("{}_{}", spec.name, copy + 1);
            }
            if copy > 0 || is_bare {
                spec.at = random_point();
                let home = Grid::cell_at(spec.at);
                spec.patrol = random_patrol(home, &cells_near(&map.grid, home, &mut visited), rng);
            }
            bots.push((index, spec));
        }
        Self { player, medkits, bots }
    }
}

/// Returns the cells of the largest connected area of floor.
fn largest_region(grid: &Grid) -> Vec<Cell> {
    let mut sizes: BTreeMap<u32, usize> = BTreeMap::new();
    for region in grid.cells().filter_map(|cell| grid.region(cell)) {
        *sizes.entry(region).or_default() += 1;
    }
    let largest = sizes.into_iter().max_by_key(|(_, size)| *size).map(|(region, _)| region);
    grid.cells().filter(|cell| grid.region(*cell) == largest).collect()
}

/// Returns the cells that are nearest to walk to from `home`, by breadth-first search.
///
/// `visited` has a flag for each cell of the grid. It is left clear, so that one allocation serves every bot.
fn cells_near(grid: &Grid, home: Cell, visited: &mut [bool]) -> Vec<Cell> {
    let index_of = |[x, y]: Cell| (y * grid.width() + x) as usize;
    visited[index_of(home)] = true;
    let mut cells = vec![home];
    let mut next = 0;
    while next < cells.len() && cells.len() < PATROL_AREA {
        let [x, y] = cells[next];
        for neighbour in [[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]] {
            if grid.is_floor(neighbour) && !visited[index_of(neighbour)] {
                visited[index_of(neighbour)] = true;
                cells.push(neighbour);
            }
        }
        next += 1;
    }
    for &cell in &cells {
        visited[index_of(cell)] = false;
    }
    cells
}

/// Returns a patrol that starts at `home`, through cells of `area` that are well apart.
fn random_patrol(home: Cell, area: &[Cell], rng: &mut Rng) -> Vec<Point> {
    let mut points = vec![home];
    while points.len() < PATROL_POINTS {
        let clearance =
            |[x, y]: &Cell| points.iter().map(|point| (point[0] - x).abs() + (point[1] - y).abs()).min();
        let candidates = (0..TRIES_PER_POINT).map(|_| area[rng.index_below(area.len())]);
        points.push(candidates.max_by_key(clearance).unwrap_or(home));
    }
    points.into_iter().map(Grid::centre).collect()
}
