//! `ganas curve`

use std::path::PathBuf;

use ganas::curve::ResponseCurve;
use serde::Serialize;

use super::Output;
use crate::{failure::Failure, files};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a curve's height at some points
    Sample {
        /// A *.curve.ron file
        file: PathBuf,
        /// The points, where 0 and 1 are the ends of the input's range
        #[arg(long, required = true, value_name = "X,X,…", value_delimiter = ',', allow_hyphen_values = true, value_parser = finite)]
        at: Vec<f32>,
        /// Print a line of JSON for each curve
        #[arg(long)]
        json: bool,
    },
}

#[derive(Serialize)]
struct Samples<'a> {
    name: &'a str,
    y: Vec<f32>,
}

fn finite(text: &str) -> Result<f32, &'static str> {
    text.trim()
        .parse()
        .ok()
        .filter(|x: &f32| x.is_finite())
        .ok_or("write numbers with commas between them: 0,0.5,1")
}

pub fn run(command: &Command, output: &mut Output) -> Result<(), Failure> {
    let Command::Sample { file, at, json } = command;
    let path = files::tidy(file);
    files::expect_kind(&path, "curve")?;
    let curve = ResponseCurve::load_with(&path, files::read)?;
    let file_name = path.rsplit('/').next().unwrap_or_default();
    let name = file_name.trim_end_matches(".ron").trim_end_matches(".curve");
    let y: Vec<f32> = at.iter().map(|x| curve.value_at(*x)).collect();
    if *json {
        return output.json(&Samples { name, y });
    }
    output.line(format_args!("{:>10}  {name}", "x"))?;
    at.iter().zip(y).try_for_each(|(x, y)| output.line(format_args!("{x:>10}  {y:.4}")))
}
