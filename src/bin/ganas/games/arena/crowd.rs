//! Filling a map with more bots than it lists, and a bare grid with everything.

use std::collections::BTreeMap;

use fastrand::Rng;
use ganas::nav::{Cell, Grid};

use super::map::{ArenaMap, BotSpec};
use crate::games::grid_game::Point;

const BOTS_ON_A_BARE_GRID: usize = 20;
const FLOOR_CELLS_A_MEDKIT: usize = 300;
/// A made-up patrol stays among this many cells, the nearest to walk to.
const PATROL_AREA: usize = 900;
const PATROL_POINTS: usize = 4;

/// Who and what is on the map at the start.
pub struct Crowd {
    pub player: Point,
    pub medkits: Vec<Point>,
    /// Each with the position of the map's role that it is, or is a copy of.
    pub bots: Vec<(usize, BotSpec)>,
}

impl Crowd {
    pub fn new(map: &ArenaMap, bots: Option<usize>, chance: &mut Rng) -> Self {
        let is_bare = map.player.is_none();
        let count = bots.or(map.crowd).unwrap_or(if is_bare { BOTS_ON_A_BARE_GRID } else { map.bots.len() });
        let mut floors = largest_region(&map.grid);
        chance.shuffle(&mut floors);
        let mut free = floors.iter().cycle().map(|cell| Grid::centre(*cell));
        let mut place = || free.next().unwrap_or_default();

        let player = map.player.unwrap_or_else(&mut place);
        let medkits = match is_bare {
            true => (0..(floors.len() / FLOOR_CELLS_A_MEDKIT).clamp(2, 2000)).map(|_| place()).collect(),
            false => map.medkits.clone(),
        };
        let mut seen = vec![false; (map.grid.width() * map.grid.height()) as usize];
        let roles = map.bots.iter().enumerate().cycle().take(count).enumerate();
        let bots = roles.map(|(number, (position, role))| {
            let mut role = role.clone();
            let round = number / map.bots.len();
            if round > 0 {
                role.name = format!("{}_{}", role.name, round + 1);
            }
            if round > 0 || is_bare {
                role.at = place();
                role.patrol = patrol_near(&map.grid, Grid::cell_at(role.at), &mut seen, chance);
            }
            (position, role)
        });
        Self { player, medkits, bots: bots.collect() }
    }
}

fn largest_region(grid: &Grid) -> Vec<Cell> {
    let mut sizes: BTreeMap<u32, usize> = BTreeMap::new();
    for region in grid.cells().filter_map(|cell| grid.region(cell)) {
        *sizes.entry(region).or_default() += 1;
    }
    let largest = sizes.into_iter().max_by_key(|(_, size)| *size).map(|(region, _)| region);
    grid.cells().filter(|cell| grid.region(*cell) == largest).collect()
}

/// Points that are near to walk to, and well apart. `seen` has a flag for each cell, and is left clear.
fn patrol_near(grid: &Grid, home: Cell, seen: &mut [bool], chance: &mut Rng) -> Vec<Point> {
    let mut mark =
        |[x, y]: Cell, is_seen: bool| std::mem::replace(&mut seen[(y * grid.width() + x) as usize], is_seen);
    mark(home, true);
    let mut near = vec![home];
    let mut next = 0;
    while let Some(&[x, y]) = near.get(next).filter(|_| near.len() < PATROL_AREA) {
        let sides = [[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]];
        near.extend(sides.into_iter().filter(|side| grid.is_floor(*side) && !mark(*side, true)));
        next += 1;
    }
    near.iter().for_each(|cell| _ = mark(*cell, false));
    let mut points = vec![home];
    while points.len() < PATROL_POINTS {
        let clearance = |cell: &Cell| {
            points.iter().map(|point| (point[0] - cell[0]).abs() + (point[1] - cell[1]).abs()).min()
        };
        points.push((0..8).map(|_| near[chance.usize(..near.len())]).max_by_key(clearance).unwrap_or(home));
    }
    points.into_iter().map(Grid::centre).collect()
}
