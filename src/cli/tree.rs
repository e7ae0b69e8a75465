//! `tree`

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt, mem,
    path::{Path, PathBuf},
    time::Duration,
};

use serde::Serialize;

use super::{
    Failure,
    arguments::{parse_assignment, parse_seconds},
    output::Output,
};
use crate::{
    brain::Brain,
    file::{Diagnostic, Diagnostics, MAX_FILE_BYTES, read_bytes, write_bytes},
    scenario::{Files, cannot_write, has_ending},
    tree::{ActionCall, Import, ImportedTree, Leaves, Status, Tree, TreeState, is_about_placeholder},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Tick a tree whose leaves answer from scripts
    Trace(TraceOptions),
    /// Write each tree of a BehaviorTree.CPP XML file as a *.tree.ron file
    Import {
        /// An XML file, of version 3 or 4
        file: PathBuf,
        /// The folder to write into; nothing in it is overwritten
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
}

#[derive(clap::Args)]
pub struct TraceOptions {
    /// A *.tree.ron file, or BehaviorTree.CPP XML
    file: PathBuf,
    /// A leaf's answers, a letter for each tick that it gets: Running, Success, Failure. The last repeats.
    /// A leaf with no script succeeds
    #[arg(long = "script", value_name = "LEAF=RRS", num_args = 1.., value_parser = parse_script)]
    scripts: Vec<LeafScript>,
    /// How many ticks
    #[arg(long, default_value_t = 10)]
    ticks: u32,
    /// An input's value, for conditions and scores
    #[arg(long = "input", value_name = "NAME=N", num_args = 1.., value_parser = parse_assignment)]
    inputs: Vec<(String, f32)>,
    /// The time from one tick to the next
    #[arg(long, value_name = "SECONDS", default_value = "0.1", value_parser = parse_seconds)]
    every: Duration,
    /// Sets the draws of the random nodes
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Which tree of an XML file, if it does not say
    #[arg(long, value_name = "ID")]
    tree: Option<String>,
    /// Print a line of JSON for each tick
    #[arg(long)]
    json: bool,
}

/// The answers that a leaf gives, one on each tick that it gets.
#[derive(Clone)]
struct LeafScript {
    leaf: String,
    /// At least one of the letters R, S and F.
    letters: String,
}

fn parse_script(text: &str) -> Result<LeafScript, &'static str> {
    const HELP: &str = "write a leaf's name and the letters R, S and F, like open_door=RRS";
    let (leaf, letters) = text.rsplit_once('=').ok_or(HELP)?;
    let letters = letters.to_ascii_uppercase();
    if letters.is_empty() || letters.chars().any(|letter| !"RSF".contains(letter)) {
        return Err(HELP);
    }
    Ok(LeafScript { leaf: leaf.to_owned(), letters })
}

pub(super) fn run(command: &Command, files: &Files, output: &mut Output) -> Result<(), Failure> {
    match command {
        Command::Trace(options) => trace(options, files, output),
        Command::Import { file, out } => import(&Files::tidy(file), out, files, output),
    }
}

/// Loads imported trees from memory.
struct ImportLoader<'a> {
    trees: BTreeMap<&'a str, &'a ImportedTree>,
    /// The trees that have been read, for themselves or as subtrees, by their files' names.
    reached: BTreeMap<&'a str, &'a ImportedTree>,
}

impl<'a> ImportLoader<'a> {
    fn new(import: &'a Import) -> Self {
        Self { trees: import.trees_by_file_name(), reached: BTreeMap::new() }
    }

    /// A subtree that the import lacks has been warned of, and a leaf stands in for it here.
    fn load(&mut self, tree: &ImportedTree) -> Result<Brain, Diagnostics> {
        Brain::load_with(tree.file_name(), |path| {
            let Some(&tree) = self.trees.get(path) else { return Ok("(root: Fail)".into()) };
            self.reached.insert(tree.file_name(), tree);
            Ok(tree.text().into())
        })
    }
}

/// Refuses an import that has a cycle or is past a limit. Its placeholders are for `check` to report.
fn check_import(import: &Import) -> Result<(), Diagnostics> {
    let mut loader = ImportLoader::new(import);
    for tree in import.outermost_trees().chain(import.trees()) {
        if !loader.reached.contains_key(tree.file_name())
            && let Err(faults) = loader.load(tree)
        {
            let mut others = Diagnostics::default();
            others.extend(faults.iter().filter(|fault| !is_about_placeholder(fault)).cloned());
            if others.has_errors() {
                return Err(others);
            }
        }
    }
    Ok(())
}

fn import(path: &str, folder: &Path, files: &Files, output: &mut Output) -> Result<(), Failure> {
    let import = Import::from_xml(path, |path| files.read(path))?;

    // Everything is checked first, so that a refused import writes nothing.
    check_import(&import)?;
    for tree in import.trees() {
        let new_path = folder.join(tree.file_name());
        if new_path.exists()
            && read_bytes(&new_path, MAX_FILE_BYTES).ok().as_deref() != Some(tree.text().as_bytes())
        {
            let error = cannot_write(&new_path, "another file has that name");
            return Err(error.with_help("move it, or choose another --out").into());
        }
    }
    print_warnings(import.warnings());

    for tree in import.trees() {
        let new_path = folder.join(tree.file_name());
        write_bytes(&new_path, tree.text().as_bytes()).map_err(|cause| cannot_write(&new_path, cause))?;
        output.line(new_path.display())?;
    }
    let unfinished = import.trees().iter().filter(|tree| !tree.unconverted().is_empty()).count();
    if unfinished > 0 {
        output.flush()?;
        let total = import.trees().len();
        eprintln!(
            "{unfinished} of {total} trees cannot run yet. `ganas check {}` lists what to replace.",
            folder.display()
        );
    }
    Ok(())
}

fn print_warnings(warnings: &Diagnostics) {
    if !warnings.is_empty() {
        eprintln!("{warnings}\n");
    }
}

/// What happened in one tick of the tree.
#[derive(Serialize)]
struct TickReport {
    ticked: Vec<String>,
    halted: Vec<String>,
    status: &'static str,
}

impl fmt::Display for TickReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}  {}", self.status, self.ticked.join(", "))?;
        if !self.halted.is_empty() {
            write!(f, "; halted {}", self.halted.join(", "))?;
        }
        Ok(())
    }
}

/// Leaves that answer from their scripts, and record what is asked of them.
#[derive(Default)]
struct ScriptedLeaves<'a> {
    /// The letters that each leaf has left. Leaves of one name share a script, which never starts over.
    scripts: BTreeMap<&'a str, &'a str>,
    ticked: Vec<String>,
    halted: Vec<String>,
}

impl ScriptedLeaves<'_> {
    /// Reports on the tick that has just ended, and clears the record for the next.
    fn take_report(&mut self, status: Status) -> TickReport {
        let status = match status {
            Status::Running => "RUNNING",
            Status::Succeeded => "SUCCESS",
            Status::Failed => "FAILURE",
        };
        TickReport { ticked: mem::take(&mut self.ticked), halted: mem::take(&mut self.halted), status }
    }
}

impl Leaves for ScriptedLeaves<'_> {
    fn tick(&mut self, leaf: &ActionCall, _starts: bool) -> Status {
        self.ticked.push(leaf.name().to_owned());
        let Some(letters) = self.scripts.get_mut(leaf.name()) else { return Status::Succeeded };
        let (letter, rest) = letters.split_at(1);
        *letters = if rest.is_empty() { letter } else { rest };
        match letter {
            "R" => Status::Running,
            "S" => Status::Succeeded,
            _ => Status::Failed,
        }
    }

    fn stop(&mut self, leaf: &ActionCall) {
        self.halted.push(leaf.name().to_owned());
    }
}

/// Loads one of our files, or imports a tree from XML in memory.
fn load_tree(path: &str, tree_id: Option<&str>, files: &Files) -> Result<Brain, Diagnostics> {
    if has_ending(path, ".ron") {
        return Brain::load_with(path, |path| files.read(path));
    }
    let import = Import::from_xml(path, |path| files.read(path))?;
    let mut loader = ImportLoader::new(&import);
    let loaded = loader.load(import.main(tree_id)?);

    // These errors point at the XML, which is the only file that the user has.
    let mut unconverted = Diagnostics::default();
    unconverted.extend(loader.reached.values().flat_map(|tree| tree.unconverted().iter()).cloned());
    if !unconverted.is_empty() {
        return Err(unconverted);
    }
    print_warnings(import.warnings());
    loaded
}

/// Holds a tree to a game's rules for lasting actions. A leaf is lasting if its script has an R.
fn check_lasting_leaves(tree: &Tree, scripts: &BTreeMap<&str, &str>) -> Result<(), Diagnostics> {
    let is_lasting =
        |leaf: &ActionCall| scripts.get(leaf.name()).is_some_and(|letters| letters.contains('R'));
    let mut findings = Diagnostics::default();
    tree.check_lasting_guards(is_lasting, &mut findings);
    if findings.has_errors() {
        return Err(findings);
    }
    print_warnings(&findings);

    // A script can answer for two leaves at once, so the trace goes on.
    let mut refusals = Diagnostics::default();
    tree.check_parallels(|leaf| is_lasting(leaf).then(|| leaf.name().to_owned()), &mut refusals);
    if !refusals.is_empty() {
        eprintln!("A game would refuse this tree:\n{refusals}\n");
    }
    Ok(())
}

fn trace(options: &TraceOptions, files: &Files, output: &mut Output) -> Result<(), Failure> {
    let path = Files::tidy(&options.file);
    let brain = load_tree(&path, options.tree.as_deref(), files)?;
    let Some(tree) = brain.nodes()[0].tree().filter(|_| brain.is_a_tree_alone()) else {
        let error = Diagnostic::error(&path, format!("{path} is a brain, not a tree"));
        return Err(error.with_help("give a *.tree.ron file").into());
    };
    let inputs = input_values(&brain, &options.inputs)?;

    let mut leaves = ScriptedLeaves::default();
    let leaf_names: BTreeSet<&str> = tree.leaves().iter().map(ActionCall::name).collect();
    for script in &options.scripts {
        if !leaf_names.contains(script.leaf.as_str()) {
            eprintln!("warning: there is a script for {:?}, but no leaf of that name", script.leaf);
        }
        leaves.scripts.insert(&script.leaf, &script.letters);
    }
    check_lasting_leaves(tree, &leaves.scripts)?;

    let mut state = TreeState::with_seed(options.seed);
    for tick in 0..options.ticks {
        let now = options.every.saturating_mul(tick);
        let status = tree.tick(&mut state, &inputs, now, &mut leaves).status();
        let report = leaves.take_report(status);
        if options.json {
            output.json(&report)?;
        } else {
            output.line(format_args!("{:>3}  {report}", tick + 1))?;
        }
    }
    Ok(())
}

/// The value of each of the brain's inputs, in order. If one is given twice, the last value counts.
fn input_values(brain: &Brain, given: &[(String, f32)]) -> Result<Vec<f32>, Diagnostic> {
    let declared: Vec<&str> = brain.inputs().iter().map(|input| input.name()).collect();
    if let Some((unknown, _)) = given.iter().find(|(name, _)| !declared.contains(&name.as_str())) {
        let error = Diagnostic::error(brain.path(), format!("unknown input {unknown:?}"));
        return Err(error.with_choices("this tree declares", unknown, declared));
    }

    let mut values = Vec::new();
    for name in declared {
        let Some((_, value)) = given.iter().rfind(|(given_name, _)| given_name == name) else {
            let error = Diagnostic::error(brain.path(), format!("no value is given for the input {name:?}"));
            return Err(error.with_help(format!("add --input {name}=N")));
        };
        values.push(*value);
    }
    Ok(values)
}
