//! `path`

use std::path::PathBuf;

use serde::Serialize;

use super::{
    Failure,
    output::{Output, progress_bar},
};
use crate::{
    file::MAX_TABLE_BYTES,
    nav::{Grid, Pathfinder},
    scenario::Files,
};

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

pub(super) fn run(options: &Options, files: &Files, output: &mut Output) -> Result<(), Failure> {
    let grid_file = files.read_text(&Files::tidy(&options.grid), MAX_TABLE_BYTES)?;
    let grid = Grid::from_moving_ai(&grid_file)?;
    let query_file = files.read_text(&Files::tidy(&options.scen), MAX_TABLE_BYTES)?;
    let queries = grid.read_moving_ai_queries(&query_file)?;

    let mut pathfinder = Pathfinder::default();
    for [start, goal] in progress_bar(queries.len() as u64).wrap_iter(queries.into_iter()) {
        let length = pathfinder.find(&grid, start, goal).map(|path| path.length());
        if options.json {
            output.json(&Solution { length })?;
        } else {
            let [start_x, start_y] = start;
            let [goal_x, goal_y] = goal;
            let length = length.map_or("no path".to_owned(), |length| format!("{length:.4}"));
            output.line(format_args!("({start_x}, {start_y}) → ({goal_x}, {goal_y})  {length}"))?;
        }
    }
    Ok(())
}
