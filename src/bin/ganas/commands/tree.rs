//! `ganas tree`

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
    time::Duration,
};

use ganas::{
    brain::Brain,
    file::{Diagnostic, Diagnostics},
    tree::{ActionCall, Import, ImportedTree, Leaves, Status, TreeState},
};
use serde::Serialize;

use super::Output;
use crate::{failure::Failure, files};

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
    #[arg(long = "script", value_name = "LEAF=RRS", num_args = 1.., value_parser = script)]
    scripts: Vec<(String, String)>,
    /// How many ticks
    #[arg(long, default_value_t = 10)]
    ticks: u32,
    /// An input's value, for conditions and scores
    #[arg(long = "input", value_name = "NAME=N", num_args = 1.., value_parser = super::assignment)]
    inputs: Vec<(String, f32)>,
    /// The time from one tick to the next
    #[arg(long, value_name = "SECONDS", default_value = "0.1", value_parser = super::seconds)]
    every: Duration,
    /// Which tree of an XML file, if it does not say
    #[arg(long, value_name = "ID")]
    tree: Option<String>,
    /// Print a line of JSON for each tick
    #[arg(long)]
    json: bool,
}

fn script(text: &str) -> Result<(String, String), &'static str> {
    let parts = text.rsplit_once('=').map(|(leaf, letters)| (leaf.to_owned(), letters.to_ascii_uppercase()));
    let is_valid = |(_, letters): &(String, String)| {
        !letters.is_empty() && letters.chars().all(|letter| "RSF".contains(letter))
    };
    parts.filter(is_valid).ok_or("write a leaf's name and the letters R, S and F, like open_door=RRS")
}

pub fn run(command: &Command, output: &mut Output) -> Result<(), Failure> {
    match command {
        Command::Trace(options) => trace(options, output),
        Command::Import { file, out } => import(&files::tidy(file), out, output),
    }
}

fn read_xml(path: &str) -> Result<Import, Diagnostics> {
    let import = Import::from_xml(path, files::read)?;
    if !import.warnings().is_empty() {
        eprintln!("{}\n", import.warnings());
    }
    Ok(import)
}

fn link(import: &Import, tree: &ImportedTree) -> Result<Brain, Diagnostics> {
    Brain::load_with(tree.file_name(), |path| {
        let file = import.trees().iter().find(|tree| tree.file_name() == path);
        file.map(|file| file.text().into()).ok_or(io::ErrorKind::NotFound.into())
    })
}

fn import(path: &str, folder: &Path, output: &mut Output) -> Result<(), Failure> {
    let import = read_xml(path)?;
    let place = |tree: &ImportedTree| folder.join(tree.file_name());
    let error = |path: &Path, cause: &str| {
        Diagnostic::error(&files::tidy(path), format!("cannot write {}: {cause}", path.display()))
    };
    // All is checked first, so that a refused import leaves nothing half done.
    for tree in import.trees() {
        link(&import, tree)?;
        if fs::read(place(tree)).is_ok_and(|old| old != tree.text().as_bytes()) {
            return Err(error(&place(tree), "another file has that name")
                .with_help("move it, or choose another --out")
                .into());
        }
    }
    for tree in import.trees() {
        let written = fs::create_dir_all(folder).and_then(|()| fs::write(place(tree), tree.text()));
        written.map_err(|cause| error(&place(tree), &cause.to_string()))?;
        output.line(place(tree).display())?;
    }
    Ok(())
}

#[derive(Serialize, Default)]
struct Tick {
    ticked: Vec<String>,
    halted: Vec<String>,
    status: &'static str,
}

struct Scripted<'a> {
    /// The letters that each leaf has left. They are kept by name, and never start over.
    scripts: BTreeMap<&'a str, &'a str>,
    tick: Tick,
}

impl Leaves for Scripted<'_> {
    fn tick(&mut self, leaf: &ActionCall, _starts: bool) -> Status {
        self.tick.ticked.push(leaf.name().to_owned());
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
        self.tick.halted.push(leaf.name().to_owned());
    }
}

fn trace(options: &TraceOptions, output: &mut Output) -> Result<(), Failure> {
    let path = files::tidy(&options.file);
    let brain = match files::has_ending(&path, ".ron") {
        true => Brain::load_with(&path, files::read)?,
        false => read_xml(&path).and_then(|import| link(&import, import.main(options.tree.as_deref())?))?,
    };
    let Some(tree) = brain.nodes()[0].tree().filter(|_| brain.is_a_tree_alone()) else {
        return Err(Diagnostic::error(&path, format!("{path} is a brain, not a tree"))
            .with_help("give a *.tree.ron file")
            .into());
    };
    let inputs = input_values(&brain, &options.inputs)?;
    for (name, _) in
        options.scripts.iter().filter(|(name, _)| tree.leaves().iter().all(|leaf| leaf.name() != name))
    {
        eprintln!("warning: there is a script for {name:?}, but no leaf of that name");
    }
    let scripts = options.scripts.iter().map(|(leaf, letters)| (leaf.as_str(), letters.as_str())).collect();
    let mut state = TreeState::default();
    let mut leaves = Scripted { scripts, tick: Tick::default() };
    for number in 0..options.ticks {
        let status = match tree
            .tick(&mut state, &inputs, options.every.saturating_mul(number), &mut leaves)
            .status()
        {
            Status::Running => "RUNNING",
            Status::Succeeded => "SUCCESS",
            Status::Failed => "FAILURE",
        };
        let tick = Tick { status, ..std::mem::take(&mut leaves.tick) };
        if options.json {
            output.json(&tick)?;
        } else {
            let halted = if tick.halted.is_empty() {
                String::new()
            } else {
                format!("; halted {}", tick.halted.join(", "))
            };
            output.line(format_args!("{:>3}  {status}  {}{halted}", number + 1, tick.ticked.join(", ")))?;
        }
    }
    Ok(())
}

fn input_values(brain: &Brain, given: &[(String, f32)]) -> Result<Vec<f32>, Diagnostic> {
    let names = || brain.inputs().iter().map(|input| input.name());
    if let Some((unknown, _)) = given.iter().find(|(name, _)| names().all(|known| known != name)) {
        let error = Diagnostic::error(brain.path(), format!("unknown input {unknown:?}"));
        return Err(error.with_choices("this tree declares", unknown, names()));
    }
    let value = |name: &str| {
        given.iter().rfind(|(given, _)| given == name).map(|(_, value)| *value).ok_or_else(|| {
            Diagnostic::error(brain.path(), format!("no value is given for the input {name:?}"))
                .with_help(format!("add --input {name}=N"))
        })
    };
    names().map(value).collect()
}
