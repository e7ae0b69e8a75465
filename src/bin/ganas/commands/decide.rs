//! `ganas decide`

use std::{collections::BTreeMap, path::PathBuf, time::Duration};

use ganas::{
    brain::{Brain, Node},
    controller::{Explanation, Inputs, Inspection, RunState, Verdict, explain},
    file::{Diagnostic, MAX_TABLE_BYTES},
};
use serde::Serialize;

use super::{Output, table::Table};
use crate::{failure::Failure, files};

/// Searching for every node of a larger brain would be a long wait, for more than anyone would read.
const MAX_SEARCHED_NODES: usize = 200;

#[derive(clap::Args)]
pub struct Options {
    /// A *.brain.ron file
    brain: PathBuf,
    /// An input's value. For a candidate of a per-target node: NAME@CANDIDATE=N
    #[arg(long = "input", value_name = "NAME=N", num_args = 1.., value_parser = super::assignment, conflicts_with = "table")]
    inputs: Vec<(String, f32)>,
    /// A CSV file whose header names the inputs; each row is a fresh bot
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
    /// Take the rows as one bot's decisions, this many seconds apart
    #[arg(long, value_name = "SECONDS", value_parser = super::seconds)]
    every: Option<Duration>,
    /// Sets the draws of `pick: Weighted`
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Say why, and what would change it, also for each row of a table and in JSON
    #[arg(long)]
    why: bool,
    /// Print a line of JSON for each decision
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Row<'a> {
    node: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<&'a str>,
    values: BTreeMap<&'a str, f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    would_win: Option<BTreeMap<&'a str, Change<'a>>>,
}

#[derive(Serialize)]
struct Change<'a> {
    input: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    candidate: Option<&'a str>,
    value: f32,
}

/// What a column, or an `--input`, gives a value for.
#[derive(PartialEq)]
struct Slot {
    /// `None` for `SET@CANDIDATE`, which only offers the candidate.
    input: Option<String>,
    /// The set, and the candidate's name.
    candidate: Option<(String, String)>,
}

impl Slot {
    fn named(brain: &Brain, label: &str) -> Option<Self> {
        let input = |name: &str| {
            let exact = brain.inputs().iter().find(|input| input.name() == name);
            exact.or_else(|| {
                brain.inputs().iter().find(|input| input.name().to_lowercase() == name.to_lowercase())
            })
        };
        if let Some(input) = input(label).filter(|input| input.of().is_none()) {
            return Some(Self { input: Some(input.name().to_owned()), candidate: None });
        }
        let (name, candidate) = label.rsplit_once('@')?;
        let (input, set) = match input(name) {
            Some(input) => (Some(input.name().to_owned()), input.of()?),
            None => (None, brain.target_sets().find(|set| *set == name)?),
        };
        Some(Self { input, candidate: Some((set.to_owned(), candidate.to_owned())) })
    }
}

/// What is wrong with a set of slots, if anything.
fn fault_in(brain: &Brain, slots: &[Slot]) -> Option<String> {
    let repeated = slots.iter().enumerate().find(|(index, slot)| slots[..*index].contains(slot));
    if let Some((_, slot)) = repeated {
        return Some(format!("{:?} is given twice", slot.input.as_deref().unwrap_or("a candidate")));
    }
    let mut missing = Vec::new();
    for input in brain.inputs() {
        let is_given = |candidate: Option<&(String, String)>| {
            slots.iter().any(|slot| {
                slot.input.as_deref() == Some(input.name()) && slot.candidate.as_ref() == candidate
            })
        };
        let candidates = slots
            .iter()
            .filter_map(|slot| slot.candidate.as_ref())
            .filter(|(set, _)| Some(set.as_str()) == input.of());
        let lacking = candidates.filter(|candidate| !is_given(Some(candidate)));
        missing.extend(lacking.map(|(_, name)| format!("\"{}@{name}\"", input.name())));
        missing.extend((input.of().is_none() && !is_given(None)).then(|| format!("{:?}", input.name())));
    }
    missing.dedup();
    (!missing.is_empty()).then(|| format!("no value is given for the input {}", missing.join(", ")))
}

pub fn run(options: &Options, output: &mut Output) -> Result<(), Failure> {
    let brain = Brain::load_with(&files::tidy(&options.brain), files::read)?;
    if brain.is_a_tree_alone() {
        let error = Diagnostic::error(brain.path(), "a tree has no values to decide by");
        return Err(error.with_help("run it with `ganas tree trace`").into());
    }
    let Some(path) = &options.table else {
        let slots = argument_slots(&brain, &options.inputs)?;
        let values: Vec<Option<f32>> = options.inputs.iter().map(|(_, value)| Some(*value)).collect();
        return Decider::new(&brain, slots, options).decide(&values, output);
    };
    let source = files::read_text(&files::tidy(path), MAX_TABLE_BYTES)?;
    let mut table = Table::open(&source, |label| Slot::named(&brain, label).is_some())?;
    let named =
        table.header().enumerate().filter_map(|(column, label)| Some((column, Slot::named(&brain, label)?)));
    let (columns, slots): (Vec<_>, Vec<_>) =
        named.map(|(column, slot)| ((column, slot.candidate.is_some()), slot)).unzip();
    if let Some(message) = fault_in(&brain, &slots) {
        let help = format!("the header needs one column for each input of {}", brain.path());
        return Err(table.header_error(message).with_help(help).into());
    }
    for label in table.header().filter(|label| label.contains('@') && Slot::named(&brain, label).is_none()) {
        eprintln!("warning: the column {label:?} is ignored: this brain has no such input of a candidate");
    }
    let mut decider = Decider::new(&brain, slots, options);
    while let Some(values) = table.next_row(&columns)? {
        decider.decide(&values, output)?;
    }
    Ok(())
}

fn argument_slots(brain: &Brain, arguments: &[(String, f32)]) -> Result<Vec<Slot>, Diagnostic> {
    let label =
        |input: &ganas::score::Input| format!("{}{}", input.name(), input.of().map_or("", |_| "@CANDIDATE"));
    let labels: Vec<String> = brain.inputs().iter().map(label).collect();
    let slot = |(name, _): &(String, f32)| {
        Slot::named(brain, name).ok_or_else(|| {
            let error = Diagnostic::error(brain.path(), format!("unknown input {name:?}"));
            error.with_choices("this brain takes", name, labels.iter().map(String::as_str))
        })
    };
    let slots: Vec<Slot> = arguments.iter().map(slot).collect::<Result<_, _>>()?;
    match fault_in(brain, &slots) {
        Some(message) => {
            Err(Diagnostic::error(brain.path(), message).with_help("give each input once: --input NAME=N"))
        }
        None => Ok(slots),
    }
}

struct Decider<'a> {
    options: &'a Options,
    slots: Vec<Slot>,
    inputs: Inputs,
    state: RunState,
    now: Duration,
    rows: u64,
    has_warned: Vec<bool>,
}

impl<'a> Decider<'a> {
    fn new(brain: &Brain, slots: Vec<Slot>, options: &'a Options) -> Self {
        let (inputs, state, has_warned) =
            (Inputs::new(brain, 1), RunState::new(options.seed), vec![false; slots.len()]);
        Self { options, slots, inputs, state, now: Duration::ZERO, rows: 0, has_warned }
    }

    /// A candidate's key is the position of the first slot that names it. One whose cells are all
    /// empty is not offered.
    fn fill(&mut self, values: &[Option<f32>]) {
        self.inputs.reset(1);
        let mut rows: BTreeMap<&(String, String), Option<usize>> = BTreeMap::new();
        for (position, (slot, value)) in self.slots.iter().zip(values).enumerate() {
            let Some(value) = *value else { continue };
            let row = slot.candidate.as_ref().map_or(Some(0), |candidate| {
                let key = self.slots.iter().take_while(|first| first.candidate != slot.candidate).count();
                *rows.entry(candidate).or_insert_with(|| self.inputs.offer(0, &candidate.0, key as u64))
            });
            let Some((name, row)) = slot.input.as_ref().zip(row) else { continue };
            if let Some(column) = self.inputs.column_mut(name) {
                column[row] = value;
            }
            if value.is_nan() && !std::mem::replace(&mut self.has_warned[position], true) {
                eprintln!(
                    "warning: the input {name:?} is NaN in row {}; nodes that read it cannot win",
                    self.rows + 1
                );
            }
        }
    }

    fn decide(&mut self, values: &[Option<f32>], output: &mut Output) -> Result<(), Failure> {
        self.fill(values);
        let explanation = explain(&self.inputs, 0, &self.state, self.now);
        self.print(&explanation, output)?;
        self.rows += 1;
        match self.options.every {
            Some(interval) => {
                explanation.apply(&mut self.state);
                self.now = self.now.saturating_add(interval);
            }
            None => self.state = RunState::new(self.options.seed.wrapping_add(self.rows)),
        }
        Ok(())
    }

    fn candidate(&self, key: u64) -> Option<&str> {
        Some(&self.slots[key as usize].candidate.as_ref()?.1)
    }

    fn print(&self, explanation: &Explanation, output: &mut Output) -> Result<(), Failure> {
        let is_wanted = self.options.why || !(self.options.json || self.options.table.is_some());
        let inspection = is_wanted.then(|| Inspection::new(&self.inputs, 0, &self.state, self.now));
        match self.options.json {
            true => output.json(&self.row(explanation, inspection.as_ref())),
            false => self.print_text(explanation, inspection.as_ref(), output),
        }
    }

    fn row<'r>(&'r self, explanation: &'r Explanation, inspection: Option<&Inspection>) -> Row<'r> {
        let nodes = explanation.brain().nodes();
        let change = |node: &'r Node| {
            let change = inspection?.would_win(node)?;
            let candidate = change.candidate().and_then(|key| self.candidate(key));
            Some((node.path(), Change { input: change.input().to_owned(), candidate, value: change.value() }))
        };
        Row {
            node: explanation.winner().map(Node::path),
            target: explanation.target().and_then(|key| self.candidate(key)),
            values: nodes.iter().filter_map(|node| Some((node.path(), explanation.value(node)?))).collect(),
            why: inspection.map(Inspection::why),
            would_win: inspection.map(|_| nodes.iter().take(MAX_SEARCHED_NODES).filter_map(change).collect()),
        }
    }

    fn print_text(
        &self,
        explanation: &Explanation,
        inspection: Option<&Inspection>,
        output: &mut Output,
    ) -> Result<(), Failure> {
        let lead =
            if self.options.table.is_some() { format!("row {}: ", self.rows + 1) } else { String::new() };
        let target = explanation.target().and_then(|key| self.candidate(key));
        let on = target.map(|target| format!(", on {target}")).unwrap_or_default();
        output.line(format_args!("{lead}{}{on}", explanation.winner().map_or("idle", Node::path)))?;
        inspection.map(|inspection| output.line(format_args!("  {}\n", inspection.why()))).transpose()?;

        let is_reached = |node: &Node| explanation.verdict(node) != Verdict::NotReached;
        let searched = |position: usize| inspection.filter(|_| position < MAX_SEARCHED_NODES);
        let nodes = explanation.brain().nodes().iter().enumerate();
        let shown: Vec<_> =
            nodes.filter(|(position, node)| is_reached(node) || searched(*position).is_some()).collect();
        let width = shown.iter().map(|(_, node)| node.path().chars().count()).max().unwrap_or(0);
        for (position, node) in shown {
            let mark = if matches!(explanation.verdict(node), Verdict::Won | Verdict::Committed) {
                '▶'
            } else {
                ' '
            };
            let value = explanation.value(node).unwrap_or(0.0);
            let reason = searched(position)
                .map_or_else(|| explanation.reason(node), |inspection| inspection.why_not(node));
            output.line(format_args!("  {mark} {:width$}  {value:6.3}  {reason}", node.path()))?;
            for line in inspection
                .filter(|_| is_reached(node))
                .into_iter()
                .flat_map(|inspection| inspection.arithmetic(node))
            {
                output.line(format_args!("    {:width$}            {line}", ""))?;
            }
        }
        Ok(())
    }
}
