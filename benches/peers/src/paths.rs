//! Shortest paths on Moving AI's larger grids, which are in `../shared/grids` and no part of the project.

use std::{f64::consts::SQRT_2, fs, path::Path};

use ganas::{
    file::Source,
    nav::{Cell, Grid, Pathfinder},
};
use pathfinding::prelude::astar;

use crate::{
    scorecard::Scorecard,
    timing::{best_times, nanoseconds_each, time},
};

const MAPS: [&str; 4] = ["8room_000", "Berlin_0_256", "Berlin_0_1024", "maze512-1-0"];
/// How many paths are sampled on each map, evenly from the shortest to the longest.
const PATHS: usize = 60;
const STRAIGHT: u64 = 1 << 24;
const DIAGONAL: u64 = (SQRT_2 * STRAIGHT as f64) as u64;
const MOVES: [Cell; 8] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]];

/// One row of a scenario file.
#[derive(Debug)]
struct Problem {
    start: Cell,
    goal: Cell,
    length: f64,
}

impl Problem {
    fn parse(row: &str) -> Self {
        // The first four columns are the bucket, the map, and its width and height.
        let numbers: Vec<f64> = row.split_whitespace().skip(4).flat_map(str::parse).collect();
        Self {
            start: [numbers[0] as i32, numbers[1] as i32],
            goal: [numbers[2] as i32, numbers[3] as i32],
            length: numbers[4],
        }
    }
}

/// The `pathfinding` crate's A*, with the octile heuristic and successors that are not collected.
fn length_by_pathfinding(grid: &Grid, start: Cell, goal: Cell) -> Option<f64> {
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
        let across = u64::from(cell[0].abs_diff(goal[0]));
        let down = u64::from(cell[1].abs_diff(goal[1]));
        across.min(down) * DIAGONAL + across.abs_diff(down) * STRAIGHT
    };
    astar(&start, successors, estimate, |cell| *cell == goal).map(|(_, cost)| cost as f64 / STRAIGHT as f64)
}

pub fn against_pathfinding(scorecard: &mut Scorecard) {
    for map in MAPS {
        let read =
            |ending: &str| fs::read_to_string(Path::new("../shared/grids").join(format!("{map}.{ending}")));
        let (Ok(cells), Ok(scenarios)) = (read("map"), read("map.scen")) else {
            scorecard.skip(&format!("there is no ../shared/grids/{map}.map"));
            continue;
        };
        let grid = Grid::from_moving_ai(&Source::new(map, &cells)).expect("the grid is valid");
        let rows: Vec<&str> = scenarios.lines().skip(1).collect();
        let problems: Vec<Problem> =
            rows.iter().step_by(rows.len() / PATHS).map(|row| Problem::parse(row)).collect();
        let round = |find: &mut dyn FnMut(Cell, Cell) -> Option<f64>| {
            let total = time(|| {
                for problem in &problems {
                    let length = find(problem.start, problem.goal);
                    let is_optimal = length.is_some_and(|length| (length - problem.length).abs() < 0.01);
                    assert!(is_optimal, "{length:?} for {problem:?}");
                }
            });
            nanoseconds_each(total, problems.len())
        };
        let mut finder = Pathfinder::default();
        let [peer, own] = best_times(
            3,
            "a path",
            [
                (&format!("{map}: pathfinding"), &mut || {
                    round(&mut |start, goal| length_by_pathfinding(&grid, start, goal))
                }),
                (&format!("{map}: Ganas"), &mut || {
                    round(&mut |start, goal| finder.find(&grid, start, goal).map(|path| path.length()))
                }),
            ],
        );
        scorecard.at_least("times as fast as pathfinding", peer / own, 5.0);
    }
}
