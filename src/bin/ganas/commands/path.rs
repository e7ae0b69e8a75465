//! `ganas path`

use std::path::PathBuf;

use ganas::{
    file::{Diagnostic, MAX_TABLE_BYTES, Source},
    nav::{Cell, Grid, Pathfinder},
};
use serde::Serialize;

use super::{Output, progress};
use crate::{failure::Failure, files};

#[derive(clap::Args)]
pub struct Options {
    /// A Moving AI .map file
    grid: PathBuf,
    /// A Moving AI .scen file, with a start and a goal on each row
    #[arg(long, value_name = "FILE")]
    scen: PathBuf,
    /// Print a line of JSON for each row
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Solution {
    length: Option<f64>,
}

pub fn run(options: &Options, output: &mut Output) -> Result<(), Failure> {
    let grid = Grid::from_moving_ai(&files::read_text(&files::tidy(&options.grid), MAX_TABLE_BYTES)?)?;
    let rows = read_scenarios(&files::read_text(&files::tidy(&options.scen), MAX_TABLE_BYTES)?, &grid)?;
    let mut pathfinder = Pathfinder::default();
    for [start, goal] in progress(rows.len() as u64).wrap_iter(rows.into_iter()) {
        let length = pathfinder.find(&grid, start, goal).map(|path| path.length());
        if options.json {
            output.json(&Solution { length })?;
        } else {
            let length = length.map_or("no path".to_owned(), |length| format!("{length:.4}"));
            output
                .line(format_args!("({}, {}) → ({}, {})  {length}", start[0], start[1], goal[0], goal[1]))?;
        }
    }
    Ok(())
}

fn read_scenarios(source: &Source, grid: &Grid) -> Result<Vec<[Cell; 2]>, Diagnostic> {
    const COLUMNS: &str = "a row is: bucket, map, width, height, start x, start y, goal x, goal y, length";
    let mut rows = Vec::new();
    for (line, number) in source.text().lines().zip(1..) {
        // Read from the right, since the map's name may hold spaces.
        let (size, start, goal) = match line.split_whitespace().collect::<Vec<_>>()[..] {
            [] => continue,
            [word, _] if word.eq_ignore_ascii_case("version") => continue,
            [_, _, .., width, height, x, y, to_x, to_y, _] => ([width, height], [x, y], [to_x, to_y]),
            _ => return Err(source.error_at_line(number, "this row has too few columns").with_help(COLUMNS)),
        };
        let whole = |text: &str| match text.parse::<i64>() {
            Ok(whole) => Ok(whole.clamp(i32::MIN.into(), i32::MAX.into()) as i32),
            Err(_) => Err(source
                .error_at_line(number, format!("{text:?} is not a whole number"))
                .with_help(COLUMNS)),
        };
        let [size, start, goal] =
            [size, start, goal].map(|[x, y]| Ok::<Cell, Diagnostic>([whole(x)?, whole(y)?]));
        let [width, height] = size?;
        if [width, height] != [grid.width(), grid.height()] {
            let message = format!(
                "this row is for a grid of {width} × {height}, not {} × {}",
                grid.width(),
                grid.height()
            );
            return Err(source
                .error_at_line(number, message)
                .with_help("give the grid that the scenarios were made for"));
        }
        rows.push([start?, goal?]);
    }
    Ok(rows)
}
