//! `decide`

use std::{collections::BTreeMap, path::PathBuf, time::Duration};

use serde::Serialize;

use super::{
    Failure,
    arguments::{parse_assignment, parse_seconds},
    output::Output,
};
use crate::{
    brain::{Brain, Node},
    controller::{Explanation, InputTable, Inspection, RunState, Verdict, explain},
    file::{Diagnostic, MAX_TABLE_BYTES},
    scenario::Files,
};

/// For how many nodes `--why` searches for a change that would make them win. More would be slow, and seldom read.
const MAX_SEARCHED_NODES: usize = 200;
/// About how many scores those searches may evaluate for one decision, in equal shares.
const SEARCH_BUDGET: usize = 40_000_000;

#[derive(clap::Args)]
pub struct Options {
    /// A *.brain.ron file
    brain: PathBuf,
    /// An input's value. For a candidate of a per-target node: NAME@CANDIDATE=N
    #[arg(long = "input", value_name = "NAME=N", num_args = 1.., value_parser = parse_assignment, conflicts_with = "table")]
    inputs: Vec<(String, f32)>,
    /// A CSV file whose header names the inputs; each row is a fresh bot
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
    /// *.options.ron files, whose nodes go into the brain's slots
    #[arg(long, value_name = "FILE", num_args = 1..)]
    options: Vec<PathBuf>,
    /// Take the rows as one bot's decisions, this many seconds apart
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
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

/// One decision, as `--json` prints it.
#[derive(Serialize)]
struct DecisionJson<'a> {
    node: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<&'a str>,
    /// The layers after the first, by their ids.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    layers: BTreeMap<&'a str, LayerJson<'a>>,
    values: BTreeMap<&'a str, f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    would_win: Option<BTreeMap<&'a str, InputChange<'a>>>,
}

#[derive(Serialize)]
struct LayerJson<'a> {
    node: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<String>,
}

/// A change to one input that would make a node win.
#[derive(Serialize)]
struct InputChange<'a> {
    input: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    candidate: Option<&'a str>,
    value: f32,
}

pub(super) fn run(options: &Options, files: &Files, output: &mut Output) -> Result<(), Failure> {
    let in_slots: Vec<String> = options.options.iter().map(Files::tidy).collect();
    let brain = Brain::load_with_options(&Files::tidy(&options.brain), &in_slots, |path| files.read(path))?;
    if brain.is_a_tree_alone() {
        let error = Diagnostic::error(brain.path(), "a tree has no values to decide by");
        return Err(error.with_help("run it with `ganas tree trace`").into());
    }
    let table_file = match &options.table {
        Some(path) => Some(files.read_text(&Files::tidy(path), MAX_TABLE_BYTES)?),
        None => None,
    };
    let mut table = match &table_file {
        Some(file) => InputTable::open(&brain, file)?,
        None => InputTable::of_one_row(&brain, &options.inputs)?,
    };

    let explains = options.why || !(options.json || options.table.is_some());
    let mut state = RunState::new(options.seed);
    let mut now = Duration::ZERO;
    for row_number in 1.. {
        let inputs = table.next_row()?;
        for warning in table.take_warnings() {
            eprintln!("warning: {warning}");
        }
        let Some(inputs) = inputs else { break };

        let decision = RowDecision {
            table: &table,
            explanation: explain(&inputs, 0, &state, now),
            inspection: explains.then(|| Inspection::new(&inputs, 0, &state, now)),
        };
        if options.json {
            output.json(&decision.to_json())?;
        } else {
            decision.print(options.table.is_some().then_some(row_number), output)?;
        }

        if let Some(interval) = options.every {
            decision.explanation.apply(&mut state);
            now = now.saturating_add(interval);
        } else {
            state = RunState::new(options.seed.wrapping_add(row_number));
        }
    }
    Ok(())
}

/// The decision on one row of inputs, ready to print.
struct RowDecision<'a> {
    table: &'a InputTable<'a>,
    explanation: Explanation,
    /// Present if the reasons are to be printed too.
    inspection: Option<Inspection>,
}

impl RowDecision<'_> {
    fn target_name(&self) -> Option<&str> {
        self.table.candidate(self.explanation.target()?)
    }

    fn budget_for_a_node(&self) -> usize {
        SEARCH_BUDGET / self.explanation.brain().nodes().len().clamp(1, MAX_SEARCHED_NODES)
    }

    fn to_json(&self) -> DecisionJson<'_> {
        let nodes = self.explanation.brain().nodes();
        let values = nodes.iter().filter_map(|node| Some((node.path(), self.explanation.value(node)?)));
        DecisionJson {
            node: self.explanation.winner().map(Node::path),
            target: self.target_name(),
            layers: self.explanation.brain().layers().map(|top| (top.id(), self.layer_json(top))).collect(),
            values: values.collect(),
            why: self.inspection.as_ref().map(Inspection::why),
            would_win: self.inspection.as_ref().map(|inspection| self.winning_changes(inspection)),
        }
    }

    fn layer_json(&self, top: &Node) -> LayerJson<'_> {
        LayerJson {
            node: self.explanation.winner_in(top).map(Node::path),
            target: self.explanation.target_in(top).and_then(|key| self.table.candidate(key)),
            why: self.inspection.as_ref().map(|inspection| inspection.why_in(top)),
        }
    }

    /// The change that would make each node win, by the node's path.
    fn winning_changes(&self, inspection: &Inspection) -> BTreeMap<&str, InputChange<'_>> {
        let mut changes = BTreeMap::new();
        for node in self.explanation.brain().nodes().iter().take(MAX_SEARCHED_NODES) {
            let Some(change) = inspection.would_win_within(node, self.budget_for_a_node()).change else {
                continue;
            };
            let input = change.input().to_owned();
            let candidate = change.candidate().and_then(|key| self.table.candidate(key));
            changes.insert(node.path(), InputChange { input, candidate, value: change.value() });
        }
        changes
    }

    fn print(&self, row_number: Option<u64>, output: &mut Output) -> Result<(), Failure> {
        let row = row_number.map(|number| format!("row {number}: ")).unwrap_or_default();
        let winner = self.explanation.winner().map_or("idle", Node::path);
        let target = self.target_name().map(|name| format!(", on {name}")).unwrap_or_default();
        let layers: Vec<LayerJson> =
            self.explanation.brain().layers().map(|top| self.layer_json(top)).collect();
        let describe = |layer: &LayerJson| {
            let target = layer.target.map(|name| format!(", on {name}")).unwrap_or_default();
            Some(format!("; {}{target}", layer.node?))
        };
        let others: String = layers.iter().filter_map(describe).collect();
        output.line(format_args!("{row}{winner}{target}{others}"))?;
        if let Some(inspection) = &self.inspection {
            let reasons: String =
                layers.iter().flat_map(|layer| &layer.why).map(|why| format!("  {why}\n")).collect();
            output.line(format_args!("  {}\n{reasons}", inspection.why()))?;
        }
        self.print_nodes(output)
    }

    fn print_nodes(&self, output: &mut Output) -> Result<(), Failure> {
        let explanation = &self.explanation;
        let is_reached = |node: &Node| explanation.verdict(node) != Verdict::NotReached;
        let inspection_of = |index: usize| self.inspection.as_ref().filter(|_| index < MAX_SEARCHED_NODES);
        let nodes = explanation.brain().nodes().iter().enumerate();
        let shown: Vec<_> =
            nodes.filter(|(index, node)| is_reached(node) || inspection_of(*index).is_some()).collect();
        let width = shown.iter().map(|(_, node)| node.path().chars().count()).max().unwrap_or(0);

        for (index, node) in shown {
            let is_chosen = explanation.is_on_path(node);
            let mark = if is_chosen { '▶' } else { ' ' };
            let value = explanation.value(node).unwrap_or(0.0);
            let reason = match inspection_of(index) {
                Some(inspection) => inspection.why_not_within(node, self.budget_for_a_node()),
                None => explanation.reason(node),
            };
            output.line(format_args!("  {mark} {:width$}  {value:6.3}  {reason}", node.path()))?;

            if let Some(inspection) = &self.inspection
                && is_reached(node)
            {
                for line in inspection.arithmetic(node) {
                    output.line(format_args!("    {:width$}            {line}", ""))?;
                }
            }
        }
        Ok(())
    }
}
