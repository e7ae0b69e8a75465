//! `ganas decide`

use std::{collections::BTreeMap, path::PathBuf, time::Duration};

use ganas::{
    brain::{Brain, Node},
    controller::{Explanation, InputTable, Inputs, Inspection, RunState, Verdict, explain},
    file::{Diagnostic, MAX_TABLE_BYTES},
};
use serde::Serialize;

use super::Output;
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

pub fn run(options: &Options, output: &mut Output) -> Result<(), Failure> {
    let brain = Brain::load_with(&files::tidy(&options.brain), files::read)?;
    if brain.is_a_tree_alone() {
        let error = Diagnostic::error(brain.path(), "a tree has no values to decide by");
        return Err(error.with_help("run it with `ganas tree trace`").into());
    }
    let source = options
        .table
        .as_ref()
        .map(|path| files::read_text(&files::tidy(path), MAX_TABLE_BYTES))
        .transpose()?;
    let table = match &source {
        Some(source) => InputTable::open(&brain, source)?,
        None => InputTable::of_one_row(&brain, &options.inputs)?,
    };
    let mut decider = Decider {
        options,
        table,
        inputs: Inputs::new(&brain, 1),
        state: RunState::new(options.seed),
        now: Duration::ZERO,
        rows: 0,
    };
    loop {
        let row = decider.table.next_row()?;
        decider.table.take_warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
        let Some(inputs) = row else { return Ok(()) };
        decider.decide(inputs, output)?;
    }
}

struct Decider<'a> {
    options: &'a Options,
    table: InputTable<'a>,
    inputs: Inputs,
    state: RunState,
    now: Duration,
    rows: u64,
}

impl Decider<'_> {
    fn decide(&mut self, inputs: Inputs, output: &mut Output) -> Result<(), Failure> {
        self.inputs = inputs;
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
        self.table.candidate(key)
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
