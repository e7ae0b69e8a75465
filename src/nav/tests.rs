use std::collections::VecDeque;

use fastrand::Rng;

use super::*;
use crate::file::Source;

fn grid_from_rows(rows: &[&str]) -> Grid {
    Grid::from_fn(rows[0].len() as u32, rows.len() as u32, |x, y| {
        rows[y as usize].as_bytes()[x as usize] == b'.'
    })
}

/// A grid, and a path to find on it.
struct Problem {
    grid: Grid,
    start: Cell,
    goal: Cell,
}

fn random_problem(rng: &mut Rng) -> Problem {
    let grid = Grid::from_fn(24, 24, |_, _| rng.f32() > 0.25);
    let floors: Vec<Cell> = grid.cells().filter(|cell| grid.is_floor(*cell)).collect();
    let start = floors[rng.usize(..floors.len())];
    let goal = floors[rng.usize(..floors.len())];
    Problem { grid, start, goal }
}

/// The length of the shortest path from `start` to each cell, found by a flood fill.
fn lengths_by_flood(grid: &Grid, start: Cell) -> Vec<f64> {
    let mut lengths = vec![f64::INFINITY; grid.cell_count()];
    let mut frontier = VecDeque::from([(start, 0.0)]);
    while let Some((cell, length)) = frontier.pop_front() {
        let known = &mut lengths[grid.index(cell).unwrap()];
        if length >= *known - 1e-9 {
            continue;
        }
        *known = length;
        for (direction, next) in grid.neighbours(cell) {
            let step = if direction < 4 { 1.0 } else { 2f64.sqrt() };
            frontier.push_back((next, length + step));
        }
    }
    lengths
}

#[test]
fn a_walled_off_blocked_or_outside_end_is_a_quick_no_path() {
    let grid = grid_from_rows(&["..#.", "..#.", "..#."]);
    let mut finder = Pathfinder::default();
    for (start, goal) in [([0, 0], [3, 0]), ([2, 0], [0, 0]), ([-1, 0], [0, 0]), ([0, 0], [i32::MAX, 9])] {
        let mut budget = 100;
        finder.start(&grid, start, goal);
        assert_eq!(finder.resume(&grid, &mut budget), Progress::NoPath);
        assert_eq!(budget, 100);
    }
}

#[test]
fn a_search_paused_at_every_few_steps_finds_the_same_path() {
    let mut rng = Rng::with_seed(1);
    let mut finder = Pathfinder::default();
    let mut pauses = 0;
    for _ in 0..100 {
        let Problem { grid, start, goal } = random_problem(&mut rng);
        let whole = finder.find(&grid, start, goal).map_or(Progress::NoPath, Progress::Found);
        finder.start(&grid, start, goal);
        let mut progress = Progress::Searching;
        while progress == Progress::Searching {
            progress = finder.resume(&grid, &mut 3);
            pauses += 1;
        }
        assert_eq!(progress, whole);
    }
    assert!(pauses > 1000);
}

#[test]
fn every_path_is_legal_and_as_short_as_a_flood_fill_finds() {
    let mut rng = Rng::with_seed(4);
    let mut finder = Pathfinder::default();
    for round in 0..120 {
        // These lengths end just before, at and after the end of a 64-bit word.
        let sides = [[63, 64, 65, 130][round % 4], rng.u32(1..14)];
        let walls = rng.f32() * 0.4;
        let mut grid =
            Grid::from_fn(sides[round / 4 % 2], sides[1 - round / 4 % 2], |_, _| rng.f32() > walls);
        let cells: Vec<Cell> = grid.cells().collect();
        let start = cells[rng.usize(..cells.len())];
        grid.set_floor(cells[rng.usize(..cells.len())], false);
        grid.set_floor(start, true);
        let lengths = lengths_by_flood(&grid, start);
        for (goal, length) in cells.into_iter().zip(lengths).step_by(5) {
            let Some(path) = finder.find(&grid, start, goal) else {
                assert!(length.is_infinite());
                continue;
            };
            assert!((path.length() - length).abs() < 1e-6);
            assert_eq!(path.cells()[0], start);
            assert_eq!(path.cells().last(), Some(&goal));
            assert!(
                path.cells().windows(2).all(|pair| grid.neighbours(pair[0]).any(|(_, next)| next == pair[1]))
            );
        }
    }
}

#[test]
fn two_cells_share_a_region_exactly_when_a_flood_fill_joins_them() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..300 {
        let walls = rng.f32();
        let grid = Grid::from_fn(rng.u32(..30), rng.u32(..30), |_, _| rng.f32() > walls);
        let mut flooded = vec![None; grid.cell_count()];
        let mut count = 0;
        for seed in grid.cells().filter(|cell| grid.is_floor(*cell)) {
            count += u32::from(flooded[grid.index(seed).unwrap()].is_none());
            let mut frontier = vec![seed];
            while let Some(cell) = frontier.pop() {
                let region = &mut flooded[grid.index(cell).unwrap()];
                if region.is_none() {
                    *region = Some(count);
                    frontier.extend(grid.neighbours(cell).map(|(_, next)| next));
                }
            }
        }
        assert_eq!(Vec::from_iter(grid.cells().map(|cell| grid.region(cell))), flooded);
        assert_eq!([[-1, 0], [0, grid.height()], [grid.width(), 0]].map(|cell| grid.region(cell)), [None; 3]);
    }
}

#[test]
fn opening_a_door_joins_two_rooms() {
    let mut grid = grid_from_rows(&[".#."]);
    assert!(!grid.connects([0, 0], [2, 0]));
    grid.set_floor([1, 0], true);
    assert_eq!(Pathfinder::default().find(&grid, [0, 0], [2, 0]).unwrap().length(), 2.0);
}

#[test]
fn a_smoothed_path_is_clear_and_no_longer() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..200 {
        let Problem { grid, start, goal } = random_problem(&mut rng);
        let Some(path) = Pathfinder::default().find(&grid, start, goal) else { continue };
        let mut at = Grid::centre(start);
        let mut length = 0.0;
        for corner in grid.smooth(&path, at, Grid::centre(goal), 0.35) {
            assert!(grid.is_clear(at, corner, 0.35));
            length += (corner[0] - at[0]).hypot(corner[1] - at[1]);
            at = corner;
        }
        assert_eq!(at, Grid::centre(goal));
        assert!(f64::from(length) <= path.length() + 1e-3);
    }
}

#[test]
fn a_body_slides_along_a_wall_and_never_enters_one() {
    let [x, y] = grid_from_rows(&["......", "######"]).slide([0.5, 0.5], [4.0, 4.0], 0.3);
    assert!((x - 4.5).abs() < 1e-3, "{x} {y}");
    assert!((y - 0.7).abs() < 1e-3, "{x} {y}");

    let mut rng = Rng::with_seed(3);
    for _ in 0..50 {
        let Problem { grid, start, .. } = random_problem(&mut rng);
        let mut at = Grid::centre(start);
        for _ in 0..200 {
            at = grid.slide(at, [rng.f32() * 6.0 - 3.0, rng.f32() * 6.0 - 3.0], 0.35);
            assert!(grid.connects(start, Grid::cell_at(at)), "{at:?}");
        }
    }
}

#[test]
fn a_line_stops_at_the_first_wall_and_cannot_slip_between_two() {
    let grid = grid_from_rows(&[".#..", "#..."]);
    assert_eq!(grid.first_wall([3.5, 0.5], [0.5, 0.5]), Some(1.5));
    assert_eq!(grid.first_wall([1.5, 1.5], [3.5, 1.5]), None);
    assert!(grid.first_wall([0.5, 0.5], [1.5, 1.5]).is_some());
    assert!(grid.first_wall([2.5, 0.5], [f32::NAN, 0.5]).is_some());
}

#[test]
fn a_faulty_grid_is_refused_at_its_line() {
    let read = |text: &str| Grid::from_moving_ai(&Source::new("a.map", text));
    let grid = read("type octile\r\nwidth 3\r\nheight 2\r\nmap\r\n.GS\r\n@TW").unwrap();
    assert_eq!(
        grid.cells().filter(|cell| grid.is_floor(*cell)).collect::<Vec<_>>(),
        [[0, 0], [1, 0], [2, 0]]
    );
    for (text, line, words) in [
        ("height 9000\nwidth 1\nmap", 1, "8192"),
        ("height 2\nwidth 2\nmap\n..\n.", 5, "1 cells"),
        ("height 2\nwidth 2\nmap\n..", 4, "fewer rows"),
        ("height 1\nwidth 2\nmap\n..\n..", 5, "more rows"),
        ("height 1\nwidth 2\nmap\n.é", 4, "unknown kind of cell"),
        ("height 1\nmap\n.", 2, "size"),
    ] {
        let error = read(text).unwrap_err();
        assert_eq!(error.line(), Some(line), "{error}");
        assert!(error.message().contains(words), "{error}");
    }
}

/// A grid of walls with gaps at alternate ends, so that a path from top to bottom is long.
fn winding_grid() -> Grid {
    Grid::from_fn(60, 1201, |x, y| y % 6 != 3 || x == if y % 12 == 3 { 59 } else { 0 })
}

/// Serves the queue with a budget for each tick, and gives the keys in the order in which they were answered.
fn answer_order(queue: &mut PathQueue<u32>, grid: &Grid, budget: usize) -> Vec<u32> {
    let mut keys = Vec::new();
    for _ in 0..100_000 {
        let mut left = budget;
        while let Some((key, path)) = queue.next_answer(grid, &mut left) {
            assert!(path.is_some());
            keys.push(key);
        }
        if queue.is_empty() {
            return keys;
        }
    }
    panic!("a request was never answered");
}

#[test]
fn far_requests_are_served_in_turn_and_a_near_one_does_not_wait_for_them() {
    let grid = winding_grid();
    let mut queue = PathQueue::default();
    for key in 0..10 {
        queue.request(key, [5, 0], [5, 1200]);
    }
    queue.request(10, [5, 0], [5, 5]);
    let answers = answer_order(&mut queue, &grid, 100);
    let far: Vec<u32> = answers.iter().copied().filter(|key| *key < 10).collect();
    assert_eq!(far, Vec::from_iter(0..10));
    assert!(answers.iter().position(|key| *key == 10) < Some(4), "{answers:?}");
}

#[test]
fn a_cancelled_request_costs_nothing_and_its_key_can_ask_again() {
    let grid = winding_grid();
    let mut queue = PathQueue::default();
    queue.request(0, [5, 0], [5, 1200]);
    assert!(queue.next_answer(&grid, &mut 2000).is_none());
    queue.cancel(&0);
    queue.request(0, [5, 0], [9, 0]);
    let mut budget = 100;
    assert_eq!(queue.next_answer(&grid, &mut budget).unwrap().1.unwrap().length(), 4.0);
    assert!(queue.is_empty());
    assert!(budget > 0);
}

#[test]
fn the_queue_finds_the_shortest_paths_however_small_its_budget() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..50 {
        let Problem { grid, start, goal } = random_problem(&mut rng);
        let mut queue = PathQueue::default();
        queue.request((), start, goal);
        let path = loop {
            if let Some((_, path)) = queue.next_answer(&grid, &mut rng.usize(1..9)) {
                break path;
            }
        };
        assert_eq!(path, Pathfinder::default().find(&grid, start, goal));
    }
}

#[test]
fn a_grid_that_changes_in_every_tick_starves_nobody_and_gives_no_path_through_a_wall() {
    let mut rng = Rng::with_seed(6);
    let mut cases: Vec<_> = (0..200).map(|_| (random_problem(&mut rng), 3)).collect();
    cases.push((Problem { grid: winding_grid(), start: [5, 0], goal: [5, 1200] }, 100));
    for (Problem { mut grid, start, goal }, budget) in cases {
        let mut queue = PathQueue::default();
        queue.request((), start, goal);
        let door = [rng.i32(0..grid.width()), 1];
        let answer = (0..2000).find_map(|_| {
            grid.set_floor(door, rng.bool());
            queue.restart_searches();
            let mut left = budget;
            queue.next_answer(&grid, &mut left)
        });
        let (_, path) = answer.expect("the request was never answered");
        match path {
            Some(path) => assert!(path.is_open(&grid)),
            None => assert!(!grid.connects(start, goal)),
        }
    }
}

#[test]
fn a_points_cell_is_the_floor_of_each_coordinate() {
    for coordinate in [0.0, -0.0, 0.5, -0.5, 3.0, -3.0, -1e-30, 16_777_216.0, 3e9, -3e9, f32::NEG_INFINITY] {
        assert_eq!(Grid::cell_at([coordinate, f32::NAN]), [coordinate.floor() as i32, -1]);
    }
}
