//! `ganas check`

use std::path::{Path, PathBuf};

use ganas::{
    brain::Brain,
    curve::ResponseCurve,
    file::{Diagnostic, Diagnostics, Level, MAX_TABLE_BYTES},
    nav::Grid,
};
use serde::Serialize;
use walkdir::WalkDir;

use super::Output;
use crate::{
    arena::{self, Map},
    failure::Failure,
    files::{self, MAP_ENDING, has_ending},
};

#[derive(clap::Args)]
pub struct Options {
    /// Files, or folders to search
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Print each finding as a line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Finding<'a> {
    level: &'static str,
    file: &'a str,
    line: Option<usize>,
    message: String,
}

type Checker = fn(&str) -> Result<(), Diagnostics>;

const KINDS: [(&str, Checker); 5] = [
    (".tree.ron", |path| Brain::load_with(path, files::read).map(drop)),
    (".brain.ron", |path| Brain::load_with(path, files::read).map(drop)),
    (".curve.ron", |path| ResponseCurve::load_with(path, files::read).map(drop)),
    (MAP_ENDING, check_map),
    (".map", |path| Ok(Grid::from_moving_ai(&files::read_text(path, MAX_TABLE_BYTES)?).map(drop)?)),
];

fn checker(path: &str) -> Option<Checker> {
    KINDS.iter().find(|(ending, _)| has_ending(path, ending)).map(|(_, checker)| *checker)
}

/// A map is what holds a brain's inputs and actions against a game.
fn check_map(path: &str) -> Result<(), Diagnostics> {
    arena::headless(Map::open(path)?, arena::Setup::default()).map(drop)
}

pub fn run(options: &Options, output: &mut Output) -> Result<(), Failure> {
    let mut findings: Vec<Diagnostic> = Vec::new();
    let mut paths = Vec::new();
    for path in &options.paths {
        match files_under(path) {
            Ok(found) => paths.extend(found),
            Err(error) => findings.push(error),
        }
    }
    for path in &paths {
        let faults = checker(path).and_then(|check| check(path).err()).unwrap_or_default();
        // A broken curve is found again through each brain that uses it.
        let is_new =
            |fault: &&Diagnostic| findings.iter().all(|known| known.to_string() != fault.to_string());
        findings.extend(faults.iter().filter(is_new).cloned().collect::<Vec<_>>());
    }

    for finding in &findings {
        if options.json {
            let cure =
                finding.help().map(|help| format!("; {}", help.replace('\n', "; "))).unwrap_or_default();
            output.json(&Finding {
                level: if finding.level() == Level::Error { "error" } else { "warning" },
                file: finding.file(),
                line: finding.line(),
                message: format!("{}{cure}", finding.message()),
            })?;
        } else {
            output.line(format_args!("{finding}\n"))?;
        }
    }
    let errors = findings.iter().filter(|finding| finding.level() == Level::Error).count();
    if !options.json {
        let counted =
            |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        output.line(format_args!(
            "{} checked: {}",
            counted(paths.len(), "file"),
            counted(errors, "error")
        ))?;
    }
    if errors > 0 { Err(Failure::Reported) } else { Ok(()) }
}

fn files_under(path: &Path) -> Result<Vec<String>, Diagnostic> {
    let name = files::tidy(path);
    let endings = KINDS.map(|(ending, _)| format!("*{ending}")).join(", ");
    if !path.is_dir() {
        let message = match (checker(&name), path.exists()) {
            (Some(_), _) => return Ok(vec![name]),
            (None, true) => format!("cannot tell what kind of file {name} is"),
            (None, false) => format!("cannot find {name}"),
        };
        return Err(
            Diagnostic::error(&name, message).with_help(format!("give a folder, or a file named {endings}"))
        );
    }
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "target")
    };
    let mut found = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        let entry = entry.map_err(|error| Diagnostic::error(&name, error.to_string()))?;
        found.extend(
            Some(files::tidy(entry.path())).filter(|file| checker(file).is_some() && !entry.path().is_dir()),
        );
    }
    if found.is_empty() {
        let error = Diagnostic::error(&name, format!("there is nothing to check in {}", path.display()));
        return Err(error.with_help(format!("looked for {endings}")));
    }
    Ok(found)
}
