//! Shortest paths on Moving AI's larger grids, which are in `../shared/grids` and no part of the project.

use std::{f64::consts::SQRT_2, fs, path::Path};

use ganas::{
    file::Source,
    nav::{Cell, Grid, Pathfinder},
};
use pathfinding::prelude::astar;

use crate::race::{Card, nanoseconds_each, race, time};

const MAPS: [&str; 4] = ["8room_000", "Berlin_0_256", "Berlin_0_1024", "maze512-1-0"];
/// Spread evenly from the shortest to the longest.
const PATHS: usize = 60;
const STRAIGHT: u64 = 1 << 24;
const DIAGONAL: u64 = (SQRT_2 * STRAIGHT as f64) as u64;
const MOVES: [Cell; 8] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]];

/// With the octile heuristic, and successors that are not collected.
fn by_the_crate(grid: &Grid, start: Cell, goal: Cell) -> Option<f64> {
    let successors = |&[x, y]: &Cell| {
        let is_open = move |&[dx, dy]: &Cell| {
            grid.is_floor([x + dx, y + dy]) && grid.is_floor([x + dx, y]) && grid.is_floor([x, y + dy])
        };
        MOVES
            .into_iter()
            .filter(is_open)
            .map(move |[dx, dy]| ([x + dx, y + dy], if dx * dy == 0 { STRAIGHT } else { DIAGONAL }))
    };
    let estimate = |cell: &Cell| {
        let [across, down] = [0, 1].map(|axis| u64::from(cell[axis].abs_diff(goal[axis])));
        across.min(down) * DIAGONAL + across.abs_diff(down) * STRAIGHT
    };
    astar(&start, successors, estimate, |cell| *cell == goal).map(|(_, cost)| cost as f64 / STRAIGHT as f64)
}

pub fn against_pathfinding(card: &mut Card) {
    for map in MAPS {
        let read =
            |ending: &str| fs::read_to_string(Path::new("../shared/grids").join(format!("{map}.{ending}")));
        let (Ok(cells), Ok(scenarios)) = (read("map"), read("map.scen")) else {
            card.skip(&format!("there is no ../shared/grids/{map}.map"));
            continue;
        };
        let grid = Grid::from_moving_ai(&Source::new(map, &cells)).expect("the grid is sound");
        let rows: Vec<Vec<f64>> = scenarios
            .lines()
            .skip(1)
            .map(|row| row.split_whitespace().skip(4).flat_map(str::parse).collect())
            .collect();
        let round = |find: &mut dyn FnMut(Cell, Cell) -> Option<f64>| {
            let sample = rows.iter().step_by(rows.len() / PATHS);
            let count = sample.len();
            let solve = |row: &Vec<f64>| {
                let length = find([row[0] as i32, row[1] as i32], [row[2] as i32, row[3] as i32]);
                assert!(
                    length.is_some_and(|length| (length - row[4]).abs() < 0.01),
                    "{length:?} for {row:?}"
                );
            };
            nanoseconds_each(time(|| sample.for_each(solve)), count)
        };
        let mut finder = Pathfinder::default();
        let [peer, own] = race(
            3,
            "a path",
            [
                (&format!("{map}: pathfinding"), &mut || {
                    round(&mut |start, goal| by_the_crate(&grid, start, goal))
                }),
                (&format!("{map}: Ganas"), &mut || {
                    round(&mut |start, goal| finder.find(&grid, start, goal).map(|path| path.length()))
                }),
            ],
        );
        card.at_least("times as fast as pathfinding", peer / own, 5.0);
    }
}
