//! `check`

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::Serialize;
use walkdir::WalkDir;

use super::{Catalog, Failure, FileKind, fit::read_examples, output::Output};
use crate::{
    brain::Brain,
    controller::{lint, lint_curve},
    curve::ResponseCurve,
    file::{Diagnostic, Diagnostics, Level, MAX_FILE_BYTES, MAX_TABLE_BYTES, Source},
    plugin::History,
    scenario::{Files, Runner, has_ending},
    tune::{EXAMPLES_ENDING, Example, examples_path},
};

const BRAIN_ENDING: &str = ".brain.ron";
const CURVE_ENDING: &str = ".curve.ron";
const OPTIONS_ENDING: &str = ".options.ron";
const RECORDING_ENDING: &str = ".recording.json";
const OWN_ENDINGS: [&str; 6] =
    [".tactic.ron", ".tree.ron", OPTIONS_ENDING, BRAIN_ENDING, CURVE_ENDING, RECORDING_ENDING];

const MAX_FAILED_EXAMPLES: usize = 100;
/// About how many scores are evaluated in the search for what would make one example hold.
const SEARCH_BUDGET: usize = 2_000_000;

#[derive(clap::Args)]
pub struct Options {
    /// Files, or folders to search
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Also hold each brain against the examples beside it, or one brain against FILE: each that fails is an error
    #[arg(long, value_name = "FILE")]
    examples: Option<Option<PathBuf>>,
    /// Print each finding as a line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct FindingJson<'a> {
    level: &'static str,
    file: &'a str,
    line: Option<usize>,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    node: Option<&'a str>,
}

impl<'a> FindingJson<'a> {
    fn new(finding: &'a Diagnostic) -> Self {
        let cure = finding.help().map(|help| format!("; {}", help.replace('\n', "; "))).unwrap_or_default();
        Self {
            level: if finding.level() == Level::Error { "error" } else { "warning" },
            file: finding.file(),
            line: finding.line(),
            message: format!("{}{cure}", finding.message()),
            node: finding.node(),
        }
    }
}

struct Checker<'a> {
    catalog: &'a dyn Catalog,
    files: Files,
    game_kinds: Vec<FileKind>,
    /// Whether a table of examples in a folder brings its brain in, which may be built in, or missing.
    follows_examples: bool,
}

pub(super) fn run(options: &Options, catalog: &dyn Catalog, output: &mut Output) -> Result<(), Failure> {
    let checker = Checker {
        catalog,
        files: catalog.files(),
        game_kinds: catalog.file_kinds(),
        follows_examples: options.examples == Some(None),
    };
    let default_places = [checker.files.asset_folder().to_owned()];
    let places = if options.paths.is_empty() { &default_places[..] } else { &options.paths };

    let mut findings: Vec<Diagnostic> = Vec::new();
    let mut paths = Vec::new();
    for place in places {
        match checker.files_under(place) {
            Ok(found) => paths.extend(found),
            Err(error) => findings.push(error),
        }
    }
    let mut results: Vec<_> = paths.iter().map(|path| checker.check_file(path)).collect();
    results.extend(checker.check_slots(&paths));
    results.extend(catalog.only_map().map(|map| checker.check_map(&map)));
    let brains: Vec<&String> = paths.iter().filter(|path| has_ending(path, BRAIN_ENDING)).collect();
    match (&options.examples, &brains[..]) {
        (None, _) => {}
        (Some(None), _) => results.extend(checker.check_own_examples(&brains)),
        (Some(Some(table)), [brain]) => results.push(checker.check_table(brain, table)),
        (Some(Some(_)), _) => {
            let cure = "with no FILE, after the paths, it checks the examples beside each brain";
            return Err(Failure::Usage(format!("--examples goes with one brain; {cure}")));
        }
    }
    for result in results {
        findings.extend(result.unwrap_or_else(|errors| errors).iter().cloned());
    }
    print(&without_repeats(&findings), paths.len(), options.json, output)
}

fn without_repeats(findings: &[Diagnostic]) -> Vec<&Diagnostic> {
    // A curve's own warning is given again, with a node's path, through each brain that uses the curve.
    let with_nodes = findings.iter().filter(|finding| finding.node().is_some());
    let places_with_nodes: HashSet<_> = with_nodes.map(|finding| (finding.file(), finding.line())).collect();
    let is_given_with_a_node = |finding: &Diagnostic| {
        has_ending(finding.file(), CURVE_ENDING)
            && finding.node().is_none()
            && places_with_nodes.contains(&(finding.file(), finding.line()))
    };
    // A broken curve is found again, in the same words, through each brain that uses it.
    let mut seen = HashSet::new();
    findings
        .iter()
        .filter(|finding| !is_given_with_a_node(finding) && seen.insert(finding.to_string()))
        .collect()
}

fn print(
    findings: &[&Diagnostic],
    file_count: usize,
    is_json: bool,
    output: &mut Output,
) -> Result<(), Failure> {
    for finding in findings {
        if is_json {
            output.json(&FindingJson::new(finding))?;
        } else {
            output.line(format_args!("{finding}\n"))?;
        }
    }
    let error_count = findings.iter().filter(|finding| finding.level() == Level::Error).count();
    if !is_json {
        let files = counted(file_count, "file");
        let errors = counted(error_count, "error");
        let warnings = counted(findings.len() - error_count, "warning");
        output.line(format_args!("{files} checked: {errors}, {warnings}"))?;
    }
    if error_count > 0 { Err(Failure::Reported) } else { Ok(()) }
}

fn counted(count: usize, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{plural}")
}

fn failed_examples(brain: &Brain, table: &Source, examples: &[Example]) -> Diagnostics {
    let mut faults = Diagnostics::default();
    for example in examples.iter().filter(|example| !example.holds(brain)).take(MAX_FAILED_EXAMPLES) {
        let inspection = example.inspect(brain);
        let expected = example.expected().unwrap_or("idle");
        let winner = inspection.explanation().winner().map_or("idle", |node| node.path());
        let why = match example.expected().and_then(|path| brain.node(path)) {
            Some(node) => inspection.why_not_within(node, SEARCH_BUDGET),
            None => inspection.why(),
        };
        let message = format!("expected {expected}, but the bot chooses {winner}");
        let error = table.error_at_line(example.line().unwrap_or(1), message);
        faults.push(error.with_help(format!("{why}\n`ganas fit` moves curves until the examples hold")));
    }
    faults
}

impl Checker<'_> {
    fn endings(&self) -> impl Iterator<Item = &str> {
        OWN_ENDINGS.into_iter().chain(self.game_kinds.iter().map(|kind| kind.ending))
    }

    fn can_check(&self, path: &str) -> bool {
        self.endings().any(|ending| has_ending(path, ending))
    }

    /// Gives the file's warnings, or else its errors.
    fn check_file(&self, path: &str) -> Result<Diagnostics, Diagnostics> {
        if let Some(kind) = self.game_kinds.iter().find(|kind| has_ending(path, kind.ending)) {
            return match kind.check {
                Some(check) => check(path).map(|()| Diagnostics::default()),
                None => self.check_map(path),
            };
        }
        if has_ending(path, CURVE_ENDING) {
            ResponseCurve::load_with(path, |path| self.files.read(path))?;
            return Ok(lint_curve(&self.files.read_text(path, MAX_FILE_BYTES)?));
        }
        if has_ending(path, RECORDING_ENDING) {
            let recording = self.files.read_text(path, MAX_TABLE_BYTES)?;
            return Ok(History::from_recording(&recording)?.dithering());
        }
        Ok(lint(&self.load_brain(path)?))
    }

    /// Puts each file of options into each brain that has its slot. A file that is broken has been reported already.
    fn check_slots(&self, paths: &[String]) -> Vec<Result<Diagnostics, Diagnostics>> {
        let load_all = |ending: &str| -> Vec<Result<Brain, Diagnostics>> {
            paths.iter().filter(|path| has_ending(path, ending)).map(|path| self.load_brain(path)).collect()
        };
        let all_options = load_all(OPTIONS_ENDING);
        let brains = if all_options.is_empty() { Vec::new() } else { load_all(BRAIN_ENDING) };
        let slots = || brains.iter().flatten().flat_map(Brain::slots);

        let mut results = Vec::new();
        for options in all_options.iter().flatten() {
            let Some(wanted) = options.wanted_slot() else { continue };
            for brain in brains.iter().flatten().filter(|brain| brain.slots().any(|slot| slot == wanted)) {
                let combined =
                    Brain::load_with_options(brain.path(), &[options.path()], |path| self.files.read(path));
                results.push(combined.map(|_| Diagnostics::default()));
            }
            let are_slots_known = slots().next().is_some() && brains.iter().all(Result::is_ok);
            if are_slots_known && slots().all(|slot| slot != wanted) {
                let finding = Diagnostic::error(
                    options.path(),
                    format!("none of these brains has the slot {wanted:?}"),
                );
                results.push(Ok(finding.with_choices("they have", wanted, slots()).into_warning().into()));
            }
        }
        results
    }

    /// Only a run shows whether the game has a brain's inputs and actions, and whether its bots dither.
    fn check_map(&self, map: &str) -> Result<Diagnostics, Diagnostics> {
        Ok(Runner::shared(Arc::from(self.catalog.open(map)?)).check())
    }

    fn load_brain(&self, path: &str) -> Result<Brain, Diagnostics> {
        Brain::load_with(path, |path| self.files.read(path))
    }

    fn check_table(&self, brain: &str, table: &Path) -> Result<Diagnostics, Diagnostics> {
        let brain = self.load_brain(brain)?;
        let (table, examples) = read_examples(&brain, table, &self.files)?;
        Ok(failed_examples(&brain, &table, &examples))
    }

    /// It is an error if no brain has a table, since the check could then never fail.
    fn check_own_examples(&self, brains: &[&String]) -> Vec<Result<Diagnostics, Diagnostics>> {
        let check = |brain: &str, table: &str| {
            let brain = self.load_brain(brain)?;
            let table = self.files.read_text(table, MAX_TABLE_BYTES)?;
            Ok(failed_examples(&brain, &table, &Example::read_all(&brain, &table)?))
        };
        let mut results = Vec::new();
        for brain in brains {
            let table = examples_path(brain);
            if Path::new(&table).exists() {
                results.push(check(brain, &table));
            }
        }
        if results.is_empty() {
            let error = Diagnostic::error("--examples", "none of these brains has examples beside it");
            let cure =
                format!("keep a moment in the editor's Changes tab, which saves it in NAME{EXAMPLES_ENDING}");
            results.push(Err(error.with_help(cure).into()));
        }
        results
    }

    /// Lists the files to check in a folder at any depth, or the file itself.
    fn files_under(&self, place: &Path) -> Result<Vec<String>, Diagnostic> {
        let name = Files::tidy(place);
        let patterns = self.endings().map(|ending| format!("*{ending}")).collect::<Vec<_>>().join(", ");
        if !place.is_dir() {
            if self.can_check(&name) {
                return Ok(vec![name]);
            }
            let message = if place.exists() {
                format!("cannot tell what kind of file {name} is")
            } else {
                format!("cannot find {name}")
            };
            return Err(Diagnostic::error(&name, message)
                .with_help(format!("give a folder, or a file named {patterns}")));
        }

        let is_searched = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !(name.starts_with('.') || name == "target")
        };
        let mut found = Vec::new();
        let mut tables = Vec::new();
        for entry in WalkDir::new(place).sort_by_file_name().into_iter().filter_entry(is_searched) {
            let entry = entry.map_err(|error| Diagnostic::error(&name, error.to_string()))?;
            let path = Files::tidy(entry.path());
            if self.can_check(&path) && !entry.path().is_dir() {
                found.push(path);
            } else if self.follows_examples && has_ending(&path, EXAMPLES_ENDING) {
                tables.push(path);
            }
        }
        let tables_of_found: HashSet<String> = found.iter().map(|path| examples_path(path)).collect();
        for table in tables.iter().filter(|table| !tables_of_found.contains(*table)) {
            found.push(format!("{}{BRAIN_ENDING}", &table[..table.len() - EXAMPLES_ENDING.len()]));
        }
        if found.is_empty() {
            let error = Diagnostic::error(&name, format!("there is nothing to check in {}", place.display()));
            return Err(error.with_help(format!("looked for {patterns}")));
        }
        Ok(found)
    }
}
