//! `ganas check`

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use ganas::{
    brain::Brain,
    controller::{lint, lint_curve},
    curve::ResponseCurve,
    file::{Diagnostic, Diagnostics, MAX_FILE_BYTES, MAX_TABLE_BYTES},
    nav::Grid,
    prelude::{Brains, History},
};
use serde::Serialize;
use walkdir::WalkDir;

use super::Output;
use crate::{
    failure::Failure,
    files::{self, MAP_ENDING, RECORDING_ENDING, has_ending},
    games::{
        football::{TEAM_ENDING, Team},
        grid_game::Setup,
    },
    maps::Level,
    stepping::keep_history,
};

#[derive(clap::Args)]
pub struct Options {
    /// Files, or folders to search
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Also hold the brain against a table of examples: each that fails is an error
    #[arg(long, value_name = "FILE")]
    examples: Option<PathBuf>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    node: Option<&'a str>,
}

/// Gives the warnings, or else the errors.
type Checker = fn(&str) -> Result<Diagnostics, Diagnostics>;

/// How long a map is run, to see whether its bots dither.
const TRIAL_RUN: Duration = Duration::from_secs(60);

const MOST_FAILED_EXAMPLES: usize = 100;

const KINDS: [(&str, Checker); 8] = [
    (TEAM_ENDING, |path| Team::open(path).map(|_| Diagnostics::default())),
    (".tactic.ron", check_brain),
    (".tree.ron", check_brain),
    (".brain.ron", check_brain),
    (".curve.ron", check_curve),
    (RECORDING_ENDING, |path| {
        Ok(History::from_recording(&files::read_text(path, MAX_TABLE_BYTES)?)?.dithering())
    }),
    (MAP_ENDING, check_map),
    (".map", |path| {
        Ok(Grid::from_moving_ai(&files::read_text(path, MAX_TABLE_BYTES)?).map(|_| Diagnostics::default())?)
    }),
];

fn checker(path: &str) -> Option<Checker> {
    KINDS.iter().find(|(ending, _)| has_ending(path, ending)).map(|(_, checker)| *checker)
}

fn check_brain(path: &str) -> Result<Diagnostics, Diagnostics> {
    Ok(lint(&Brain::load_with(path, files::read)?))
}

fn check_curve(path: &str) -> Result<Diagnostics, Diagnostics> {
    ResponseCurve::load_with(path, files::read)?;
    Ok(lint_curve(&files::read_text(path, MAX_FILE_BYTES)?))
}

/// A map is what holds a brain's inputs and actions against a game, and what gives it a run.
fn check_map(path: &str) -> Result<Diagnostics, Diagnostics> {
    let level = Level::open(path)?;
    let steps = TRIAL_RUN.div_duration_f64(level.step()) as usize;
    let bots =
        if let Level::Arena(map) = &level { Some(map.bots.len().min(History::MAX_BOTS)) } else { None };
    let mut game = level.headless(Setup { bots, ..Setup::default() })?;
    keep_history(game.app.world_mut(), &game.bots);
    (0..steps).for_each(|_| _ = game.step());

    let world = game.app.world();
    let brains = world.resource::<Brains>();
    let mut findings = world.resource::<History>().dithering();
    findings.extend(brains.problems().iter().cloned());
    game.brains.dedup();
    for brain in game.brains.iter().filter_map(|brain| brains.get(brain)) {
        findings.extend(lint(brain).iter().cloned());
    }
    Ok(findings)
}

fn failed_examples(brain: &Brain, path: &Path) -> Result<Diagnostics, Diagnostics> {
    let (table, examples) = super::fit::read_examples(brain, path)?;
    let mut faults = Diagnostics::default();
    for example in examples.iter().filter(|example| !example.holds(brain)).take(MOST_FAILED_EXAMPLES) {
        let moment = example.inspect(brain);
        let expected = example.expected().unwrap_or("idle");
        let winner = moment.explanation().winner().map_or("idle", |node| node.path());
        let why = example
            .expected()
            .and_then(|path| brain.node(path))
            .map_or_else(|| moment.why(), |node| moment.why_not(node));
        let error = table.error_at_line(
            example.line().unwrap_or(1),
            format!("expected {expected}, but the bot chooses {winner}"),
        );
        faults.push(error.with_help(format!("{why}\n`ganas fit` moves curves until the examples hold")));
    }
    Ok(faults)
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
        let faults =
            checker(path).map(|check| check(path).unwrap_or_else(|errors| errors)).unwrap_or_default();
        // A broken curve is found again through each brain that uses it.
        let is_new =
            |fault: &&Diagnostic| findings.iter().all(|known| known.to_string() != fault.to_string());
        findings.extend(faults.iter().filter(is_new).cloned().collect::<Vec<_>>());
    }

    if let Some(table) = &options.examples {
        let [brain] = &paths.iter().filter(|path| has_ending(path, ".brain.ron")).collect::<Vec<_>>()[..]
        else {
            return Err(Failure::Usage("--examples goes with one brain".to_owned()));
        };
        // A brain that does not load has been reported.
        let faults = Brain::load_with(brain, files::read)
            .ok()
            .map(|brain| failed_examples(&brain, table).unwrap_or_else(|faults| faults));
        findings.extend(faults.iter().flat_map(Diagnostics::iter).cloned());
    }

    // A curve's own warning is given again, with the node's path, through each brain that uses it.
    let is_retold = |finding: &Diagnostic, by: &Diagnostic| {
        has_ending(finding.file(), ".curve.ron")
            && finding.node().is_none()
            && by.node().is_some()
            && (finding.file(), finding.line()) == (by.file(), by.line())
    };
    let findings: Vec<&Diagnostic> =
        findings.iter().filter(|finding| !findings.iter().any(|other| is_retold(finding, other))).collect();

    for finding in &findings {
        if options.json {
            let cure =
                finding.help().map(|help| format!("; {}", help.replace('\n', "; "))).unwrap_or_default();
            output.json(&Finding {
                level: if finding.level() == ganas::file::Level::Error { "error" } else { "warning" },
                file: finding.file(),
                line: finding.line(),
                message: format!("{}{cure}", finding.message()),
                node: finding.node(),
            })?;
        } else {
            output.line(format_args!("{finding}\n"))?;
        }
    }
    let errors = findings.iter().filter(|finding| finding.level() == ganas::file::Level::Error).count();
    if !options.json {
        let counted =
            |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        output.line(format_args!(
            "{} checked: {}, {}",
            counted(paths.len(), "file"),
            counted(errors, "error"),
            counted(findings.len() - errors, "warning")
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
