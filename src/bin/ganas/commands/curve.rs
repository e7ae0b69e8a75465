//! `ganas curve`

use std::path::{Path, PathBuf};

use ganas::{
    curve::{ImportedCurve, ResponseCurve},
    file::{Diagnostic, MAX_FILE_BYTES, MAX_TABLE_BYTES, Source},
};
use serde::Serialize;

use super::Output;
use crate::{
    failure::Failure,
    files::{self, has_ending},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the height of each curve in a file at some points
    Sample {
        /// A *.curve.ron file; or one of Godot's, Unity's or Unreal's, or a table of two columns
        file: PathBuf,
        /// The points. In a *.curve.ron file, 0 and 1 are the ends of the input's range
        #[arg(long, required = true, value_name = "X,X,…", value_delimiter = ',', allow_hyphen_values = true, value_parser = finite)]
        at: Vec<f32>,
        /// Print a line of JSON for each curve
        #[arg(long)]
        json: bool,
    },
    /// Write each curve in another tool's file as a *.curve.ron file
    Import {
        /// One of Godot's, Unity's or Unreal's files, or a table of two columns
        file: PathBuf,
        /// The folder to write in
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// Rescale each curve to 0..1, and print the range to give its input
        #[arg(long)]
        normalize: bool,
    },
    /// Print a curve as a table that Unreal reads
    Export {
        /// A *.curve.ron file
        file: PathBuf,
        /// The times that the curve's 0 and 1 stand for
        #[arg(long, value_name = "LOW,HIGH", default_value = "0,1", allow_hyphen_values = true, value_parser = range)]
        range: (f32, f32),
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

fn range(text: &str) -> Result<(f32, f32), &'static str> {
    let ends = text.split_once(',').and_then(|(low, high)| finite(low).ok().zip(finite(high).ok()));
    ends.filter(|(low, high)| low < high && high - low <= 1e12)
        .ok_or("write a lower number and a higher one, like 0,100")
}

fn own_curve(path: &str) -> Result<ResponseCurve, Failure> {
    files::expect_kind(path, "curve")?;
    Ok(ResponseCurve::load_with(path, files::read)?)
}

fn foreign_curves(path: &str) -> Result<Vec<ImportedCurve>, Failure> {
    let limit = if [".csv", ".tsv", ".txt"].iter().any(|ending| has_ending(path, ending)) {
        MAX_TABLE_BYTES
    } else {
        MAX_FILE_BYTES
    };
    let curves = ImportedCurve::read_all(&files::read_text(path, limit)?)?;
    curves.iter().flat_map(|curve| curve.warnings().iter()).for_each(|warning| eprintln!("{warning}\n"));
    Ok(curves)
}

pub fn run(command: &Command, output: &mut Output) -> Result<(), Failure> {
    match command {
        Command::Sample { file, at, json } => sample(&files::tidy(file), at, *json, output),
        Command::Import { file, out, normalize } => import(&files::tidy(file), out, *normalize, output),
        Command::Export { file, range } => {
            output.line(own_curve(&files::tidy(file))?.to_table(*range).trim_end())
        }
    }
}

fn sample(path: &str, at: &[f32], is_json: bool, output: &mut Output) -> Result<(), Failure> {
    let curves: Vec<(String, ResponseCurve)> = match has_ending(path, ".ron") {
        true => {
            let file = path.rsplit('/').next().unwrap_or_default();
            let ending = if has_ending(file, ".curve.ron") { ".curve.ron" } else { ".ron" };
            vec![(file.get(..file.len() - ending.len()).unwrap_or(file).to_owned(), own_curve(path)?)]
        }
        false => foreign_curves(path)?
            .iter()
            .map(|curve| (curve.name().to_owned(), curve.curve().clone()))
            .collect(),
    };
    for (name, curve) in &curves {
        let y: Vec<f32> = at.iter().map(|x| curve.value_at(*x)).collect();
        if is_json {
            output.json(&Samples { name, y })?;
        } else {
            output.line(format_args!("{:>10}  {name}", "x"))?;
            at.iter().zip(y).try_for_each(|(x, y)| output.line(format_args!("{x:>10}  {y:.4}")))?;
        }
    }
    Ok(())
}

fn import(path: &str, folder: &Path, normalizes: bool, output: &mut Output) -> Result<(), Failure> {
    if has_ending(path, ".ron") {
        return Err(Diagnostic::error(path, format!("{path} is one of Ganas's own files"))
            .with_help("it needs no importing")
            .into());
    }
    for curve in
        foreign_curves(path)?.into_iter().map(|curve| if normalizes { curve.normalized() } else { curve })
    {
        let file =
            Source::new(&files::tidy(folder.join(format!("{}.curve.ron", curve.name()))), &curve.to_ron());
        file.save()?;
        let (from, to) = curve.input_range();
        let (low, high) = curve.height_range();
        let is_out_of_reach =
            curve.curve().keys().unwrap_or_default().iter().any(|key| !(0.0..=1.0).contains(&key.x));
        let note = match (normalizes, (low, high) == (0.0, 1.0)) {
            (true, true) => format!(": give its input `range: ({from}, {to})`"),
            (true, false) => format!(
                ": give its input `range: ({from}, {to})`; its heights of 0 and 1 were {low} and {high}"
            ),
            _ if is_out_of_reach => {
                ": it has keys outside the 0..1 that an input reaches; --normalize rescales them".to_owned()
            }
            _ => String::new(),
        };
        output.line(format_args!("Wrote {}{note}", file.path()))?;
    }
    Ok(())
}
