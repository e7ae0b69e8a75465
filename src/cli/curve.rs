//! `curve`

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Failure, output::Output};
use crate::{
    curve::{ImportedCurve, ResponseCurve, TableLayout},
    file::{Diagnostic, MAX_FILE_BYTES, MAX_TABLE_BYTES, Source},
    scenario::{Files, has_ending},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the height of each curve in a file at some points
    Sample {
        /// A *.curve.ron file; or one of Godot's, Unity's or Unreal's, or a table of two columns
        file: PathBuf,
        /// The points. In a *.curve.ron file, 0 and 1 are the ends of the input's range
        #[arg(long, required = true, value_name = "X,X,…", value_delimiter = ',', allow_hyphen_values = true, value_parser = parse_finite)]
        at: Vec<f32>,
        /// How to read a table that could be read by rows or by columns
        #[arg(long, value_name = "WHERE")]
        curves_in: Option<TableLayout>,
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
        /// How to read a table that could be read by rows or by columns
        #[arg(long, value_name = "WHERE")]
        curves_in: Option<TableLayout>,
        /// Rescale each curve to 0..1, and print the range to give its input
        #[arg(long)]
        normalize: bool,
    },
    /// Print a curve as a table that Unreal reads
    Export {
        /// A *.curve.ron file
        file: PathBuf,
        /// The times that the curve's 0 and 1 stand for
        #[arg(long, value_name = "LOW,HIGH", default_value = "0,1", allow_hyphen_values = true, value_parser = parse_range)]
        range: (f32, f32),
    },
}

#[derive(Serialize)]
struct Samples<'a> {
    name: &'a str,
    y: Vec<f32>,
}

struct NamedCurve {
    name: String,
    curve: ResponseCurve,
}

fn parse_finite(text: &str) -> Result<f32, &'static str> {
    match text.trim().parse::<f32>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ => Err("write numbers with commas between them: 0,0.5,1"),
    }
}

fn parse_range(text: &str) -> Result<(f32, f32), &'static str> {
    const HELP: &str = "write a lower number and a higher one, like 0,100";
    let (low, high) = text.split_once(',').ok_or(HELP)?;
    let low = parse_finite(low).or(Err(HELP))?;
    let high = parse_finite(high).or(Err(HELP))?;
    if low < high && high - low <= 1e12 { Ok((low, high)) } else { Err(HELP) }
}

pub(super) fn run(command: &Command, files: &Files, output: &mut Output) -> Result<(), Failure> {
    match command {
        Command::Sample { file, at, curves_in, json } => {
            sample(&read_any_curves(&Files::tidy(file), *curves_in, files)?, at, *json, output)
        }
        Command::Import { file, out, curves_in, normalize } => {
            import(read_imported_curves(&Files::tidy(file), *curves_in, files)?, out, *normalize, output)
        }
        Command::Export { file, range } => {
            let curve = load_curve(&Files::tidy(file), files)?;
            output.line(curve.to_table(*range).trim_end())
        }
    }
}

fn load_curve(path: &str, files: &Files) -> Result<ResponseCurve, Failure> {
    Files::expect_kind(path, "curve")?;
    Ok(ResponseCurve::load_with(path, |path| files.read(path))?)
}

/// Reads the curves in another tool's file, and prints their warnings.
fn read_imported_curves(
    path: &str,
    layout: Option<TableLayout>,
    files: &Files,
) -> Result<Vec<ImportedCurve>, Failure> {
    if has_ending(path, ".ron") {
        let error = Diagnostic::error(path, format!("{path} is one of Ganas's own files"));
        return Err(error.with_help("it needs no importing").into());
    }
    let is_table = [".csv", ".tsv", ".txt"].iter().any(|ending| has_ending(path, ending));
    let limit = if is_table { MAX_TABLE_BYTES } else { MAX_FILE_BYTES };
    let curves = ImportedCurve::read_with_layout(&files.read_text(path, limit)?, layout)?;
    for warning in curves.iter().flat_map(|curve| curve.warnings().iter()) {
        eprintln!("{warning}\n");
    }
    Ok(curves)
}

/// Reads one of our curve files, or all the curves in another tool's file.
fn read_any_curves(
    path: &str,
    layout: Option<TableLayout>,
    files: &Files,
) -> Result<Vec<NamedCurve>, Failure> {
    if has_ending(path, ".ron") {
        let file = path.rsplit('/').next().unwrap_or_default();
        let ending = if has_ending(file, ".curve.ron") { ".curve.ron" } else { ".ron" };
        let name = file.get(..file.len() - ending.len()).unwrap_or(file);
        return Ok(vec![NamedCurve { name: name.to_owned(), curve: load_curve(path, files)? }]);
    }
    let named = |imported: &ImportedCurve| NamedCurve {
        name: imported.name().to_owned(),
        curve: imported.curve().clone(),
    };
    Ok(read_imported_curves(path, layout, files)?.iter().map(named).collect())
}

fn sample(curves: &[NamedCurve], xs: &[f32], is_json: bool, output: &mut Output) -> Result<(), Failure> {
    for NamedCurve { name, curve } in curves {
        let ys: Vec<f32> = xs.iter().map(|x| curve.value_at(*x)).collect();
        if is_json {
            output.json(&Samples { name, y: ys })?;
            continue;
        }
        output.line(format_args!("{:>10}  {name}", "x"))?;
        for (x, y) in xs.iter().zip(ys) {
            output.line(format_args!("{x:>10}  {y:.4}"))?;
        }
    }
    Ok(())
}

fn import(
    curves: Vec<ImportedCurve>,
    folder: &Path,
    normalizes: bool,
    output: &mut Output,
) -> Result<(), Failure> {
    for curve in curves {
        let curve = if normalizes { curve.normalized() } else { curve };
        let new_path = Files::tidy(folder.join(format!("{}.curve.ron", curve.name())));
        if let Some(backup) = Source::new(&new_path, &curve.to_ron()).save_and_name_backup()? {
            eprintln!("warning: {new_path} was a different curve, which is now {}", backup.display());
        }
        output.line(format_args!("Wrote {new_path}{}", range_advice(&curve, normalizes)))?;
    }
    Ok(())
}

/// What to tell the user about an imported curve's range, after a colon. It may be empty.
fn range_advice(curve: &ImportedCurve, is_normalized: bool) -> String {
    if !is_normalized {
        let keys = curve.curve().keys().unwrap_or_default();
        if keys.iter().all(|key| (0.0..=1.0).contains(&key.x)) {
            return String::new();
        }
        return ": it has keys outside the 0..1 that an input reaches; --normalize rescales them".to_owned();
    }
    let (from, to) = curve.input_range();
    let advice = format!(": give its input `range: ({from}, {to})`");
    match curve.height_range() {
        (0.0, 1.0) => advice,
        (low, high) => format!("{advice}; its heights of 0 and 1 were {low} and {high}"),
    }
}
