//! Reading `*.tree.ron` files into a table.

use std::{collections::HashMap, mem::discriminant, rc::Rc, time::Duration};

use super::{
    ActionCall, RowKind, Tree, TreeRow,
    table::{Gate, UtilityOption},
};
use crate::{
    file::{Diagnostic, Linker, MAX_NESTING, Record, Value},
    hash::stable_hash,
    score::{Condition, Declared, Input, ScoreReader, Site, Vocabulary},
};

/// The most nodes that a brain may have, with its includes, trees and subtrees expanded.
pub(crate) const MAX_NODES: usize = 10_000;
const MAX_ID_BYTES: usize = 200;

#[rustfmt::skip]
const KINDS: [&str; 31] = [
    "Sequence", "Selector", "ReactiveSequence", "ReactiveSelector", "MemorySequence", "Parallel", "If", "While",
    "Utility", "Guard", "Invert", "ForceSuccess", "ForceFailure", "UntilFailure", "Repeat", "Retry", "Loop",
    "Timeout", "Cooldown", "Wait", "Action", "Check", "Succeed", "Fail", "Subtree", "Named",
    "Above", "Below", "All", "Any", "Not",
];

/// A name that can be a part of a path.
pub(crate) fn read_id(value: &Value) -> Result<&str, Diagnostic> {
    match value.label()? {
        id if id.contains('/') => {
            Err(value.error("an id cannot hold `/`").with_help("`/` joins ids into paths; use `_`"))
        }
        id if id.len() > MAX_ID_BYTES => {
            Err(value.error("this id is too long").with_help("use a word or two"))
        }
        id => Ok(id),
    }
}

/// Reads one use of a tree, for the brain that it is a part of.
pub(crate) struct TreeReader<'a> {
    vocabulary: &'a mut Vocabulary,
    scores: &'a mut ScoreReader,
    /// The set of the target that is passed down to the tree, if any.
    sets: &'a [String],
    /// The brain's count of nodes so far.
    nodes: &'a mut usize,
    declared: HashMap<String, Rc<Declared>>,
    tree: Tree,
}

/// Where in a tree a node stands.
#[derive(Clone, Copy)]
struct Spot<'a> {
    declared: &'a Declared,
    depth: usize,
    branch: usize,
}

impl<'a> TreeReader<'a> {
    pub fn new(
        vocabulary: &'a mut Vocabulary,
        scores: &'a mut ScoreReader,
        sets: &'a [String],
        nodes: &'a mut usize,
    ) -> Self {
        let (path, rows, leaves) = Default::default();
        let tree = Tree { path, rows, leaves, branches: vec![String::new()], slots: 0, shape: 0 };
        Self { vocabulary, scores, sets, nodes, declared: HashMap::new(), tree }
    }

    pub fn read(mut self, linker: &mut Linker, file: &Value) -> Option<Tree> {
        self.file(linker, file, 1, 0)?;
        let rows = self.tree.rows.iter().map(|row| format!("{:?}{}", discriminant(&row.kind), row.end));
        let shape: String =
            rows.chain(self.tree.leaves.iter().map(|leaf| format!("{:?}", leaf.name))).collect();
        Some(Tree { path: file.place.source.path().to_owned(), shape: stable_hash(&shape), ..self.tree })
    }

    fn file(&mut self, linker: &mut Linker, file: &Value, depth: usize, branch: usize) -> Option<()> {
        let faults = &mut linker.faults;
        let record = Record::new(file, "a tree", &["root", "inputs", "about", "version"], faults)?;
        record.optional("about", Value::text, faults);
        let declared = self.declared.entry(file.place.source.path().to_owned()).or_insert_with(|| {
            let inputs = record.get("inputs").map(|inputs| Input::read_all(inputs, faults));
            Rc::new(self.vocabulary.declare(inputs.unwrap_or_default(), faults))
        });
        let declared = declared.clone();
        let root = record.require("root", faults)?;
        self.node(linker, root, Spot { declared: &declared, depth, branch })
    }

    fn within_limits(&mut self, linker: &mut Linker, value: &Value, spot: Spot) -> Option<()> {
        *self.nodes += 1;
        if *self.nodes == MAX_NODES + 1 {
            let message =
                format!("there are more than {MAX_NODES} nodes once includes and subtrees are expanded");
            linker.faults.push(value.error(message).with_help("use fewer nodes, or fewer subtrees"));
        } else if spot.depth > MAX_NESTING {
            let message = format!("this tree nests deeper than the limit of {MAX_NESTING} levels");
            linker.faults.push(value.error(message).with_help("make it flatter"));
        }
        (*self.nodes <= MAX_NODES && spot.depth <= MAX_NESTING && !linker.faults.is_full()).then_some(())
    }

    fn node(&mut self, linker: &mut Linker, value: &Value, spot: Spot) -> Option<()> {
        let row = self.tree.rows.len();
        self.node_by_kind(linker, value, spot)?;
        self.tree.rows[row].written.push(value.clone());
        Some(())
    }

    fn node_by_kind(&mut self, linker: &mut Linker, value: &Value, spot: Spot) -> Option<()> {
        match linker.faults.keep(value.variant("tree node", &KINDS))? {
            "Subtree" => {
                let [file] = linker.faults.keep(value.arguments("Subtree(\"flee.tree.ron\")"))?;
                linker.follow(file, |linker, file| self.file(linker, file, spot.depth, spot.branch))
            }
            "Named" => {
                let [name, child] =
                    linker.faults.keep(value.arguments("Named(\"flee\", Action(\"run_away\"))"))?;
                let name = linker.faults.keep(read_id(name));
                let row = self.tree.rows.len();
                let spot = self.named(name.unwrap_or_default(), spot);
                self.node(linker, child, spot)?;
                self.tree.rows[row].name = name.map(str::to_owned);
                Some(())
            }
            name => {
                self.within_limits(linker, value, spot)?;
                let (kind, children) = self.parts(linker, name, value, spot)?;
                self.row(linker, kind, &children, spot)
            }
        }
    }

    fn named<'s>(&mut self, name: &str, spot: Spot<'s>) -> Spot<'s> {
        let branches = &mut self.tree.branches;
        branches.push(format!("{}/{name}", branches[spot.branch]).trim_start_matches('/').to_owned());
        Spot { branch: branches.len() - 1, ..spot }
    }

    /// Reads every child, even past a faulty one, so that all the faults are found.
    fn row(&mut self, linker: &mut Linker, kind: RowKind, children: &[&Value], spot: Spot) -> Option<()> {
        let row = self.tree.rows.len();
        let slot = self.tree.slots;
        let has_options = matches!(kind, RowKind::Utility { .. });
        self.tree.slots += usize::from(kind.needs_a_slot());
        self.tree.rows.push(TreeRow {
            kind,
            end: row,
            slot,
            name: None,
            written: Vec::new(),
            branch: spot.branch,
        });
        let read = if has_options { Self::option } else { Self::node };
        let below = Spot { depth: spot.depth + 1, ..spot };
        let faulty = children.iter().filter(|child| read(self, linker, child, below).is_none()).count();
        self.tree.rows[row].end = self.tree.rows.len();
        (faulty == 0).then_some(())
    }

    fn parts<'v>(
        &mut self,
        linker: &mut Linker,
        name: &str,
        value: &'v Value,
        spot: Spot,
    ) -> Option<(RowKind, Vec<&'v Value>)> {
        let faults = &mut linker.faults;
        let what = format!("`{name}`");
        let one = || value.arguments::<1>(&format!("{name}(Action(\"wander\"))")).map(|[child]| vec![child]);
        let many = || value.arguments::<1>(&format!("{name}([…, …])")).and_then(|[list]| children_in(list));
        let (kind, children) = match name {
            "Sequence" => (RowKind::Sequence, many()),
            "Selector" => (RowKind::Selector, many()),
            "ReactiveSequence" => (RowKind::ReactiveSequence, many()),
            "ReactiveSelector" => (RowKind::ReactiveSelector, many()),
            "MemorySequence" => (RowKind::MemorySequence, many()),
            "Invert" => (RowKind::Invert, one()),
            "ForceSuccess" => (RowKind::ForceSuccess, one()),
            "ForceFailure" => (RowKind::ForceFailure, one()),
            "UntilFailure" => (RowKind::UntilFailure, one()),
            "Loop" => (RowKind::Repeat(None), one()),
            "Succeed" => (RowKind::Succeed, value.arguments::<0>(name).map(|_| vec![])),
            "Fail" => (RowKind::Fail, value.arguments::<0>(name).map(|_| vec![])),
            "Wait" => (
                RowKind::Wait(
                    faults.keep(value.arguments::<1>("Wait(2)").and_then(|[length]| length.seconds()))?,
                ),
                Ok(vec![]),
            ),
            "Action" | "Check" => (self.leaf(linker, name, value)?, Ok(vec![])),
            "Parallel" => return read_parallel(linker, value),
            "If" | "While" => {
                let record = Record::new(value, &what, &["condition", "then", "otherwise"], faults)?;
                let [condition, then] = ["condition", "then"].map(|field| record.require(field, faults));
                let children = [condition?, then?].into_iter().chain(record.get("otherwise")).collect();
                (if name == "If" { RowKind::If } else { RowKind::While }, Ok(children))
            }
            "Repeat" | "Retry" => {
                let record = Record::new(value, &what, &["times", "child"], faults)?;
                let times = record.optional("times", read_count, faults).map(|times| times as u64);
                (
                    if name == "Repeat" { RowKind::Repeat(times) } else { RowKind::Retry(times) },
                    Ok(vec![record.require("child", faults)?]),
                )
            }
            "Timeout" | "Cooldown" => {
                let record = Record::new(value, &what, &["seconds", "child"], faults)?;
                let length = record.required("seconds", Value::seconds, faults);
                let child = record.require("child", faults);
                (
                    if name == "Timeout" { RowKind::Timeout(length?) } else { RowKind::Cooldown(length?) },
                    Ok(vec![child?]),
                )
            }
            "Utility" => {
                let record = Record::new(value, &what, &["options", "momentum", "threshold"], faults)?;
                let momentum = record.optional("momentum", Value::amount, faults).unwrap_or(0.0);
                let threshold = record.optional("threshold", Value::number, faults).unwrap_or(0.0);
                (RowKind::Utility { momentum, threshold }, children_in(record.require("options", faults)?))
            }
            "Guard" => {
                let record = Record::new(value, &what, &["when", "keep", "child"], faults)?;
                let [_, child] = ["when", "child"].map(|field| record.require(field, faults));
                (RowKind::Guard(Box::new(self.gate(linker, &record, spot))), Ok(vec![child?]))
            }
            _ => (RowKind::Condition(self.condition(linker, value, spot)?), Ok(vec![])),
        };
        Some((kind, linker.faults.keep(children)?))
    }

    fn leaf(&mut self, linker: &mut Linker, kind: &str, value: &Value) -> Option<RowKind> {
        let faults = &mut linker.faults;
        let (name, with) = match value.entries() {
            [] => (
                &faults.keep(value.arguments::<1>(&format!(
                    "{kind}(\"wander\")` or `{kind}(name: \"wander\", with: {{…}})"
                )))?[0],
                None,
            ),
            _ => {
                let record = Record::new(value, "an action", &["name", "with"], faults)?;
                let with = record.optional("with", Value::parameters, faults);
                (record.require("name", faults)?, with)
            }
        };
        let place = name.place.clone();
        let position = self.tree.leaves.len();
        let is_check = kind == "Check";
        self.tree.leaves.push(ActionCall {
            name: faults.keep(name.label())?.to_owned(),
            place,
            with,
            position,
            is_check,
        });
        Some(RowKind::Action(position))
    }

    fn option(&mut self, linker: &mut Linker, value: &Value, spot: Spot) -> Option<()> {
        self.within_limits(linker, value, spot)?;
        let faults = &mut linker.faults;
        let record = Record::new(
            value,
            "an option",
            &["id", "score", "then", "when", "keep", "modifier", "retry"],
            faults,
        )?;
        let id = record.required("id", read_id, faults);
        let modifier = record.optional("modifier", Value::number, faults).unwrap_or(0.0);
        let retry = record.optional("retry", Value::seconds, faults).unwrap_or(Duration::from_secs(1));
        let [score, then] = ["score", "then"].map(|field| record.require(field, faults));
        let gate = self.gate(linker, &record, spot);
        let site = Site {
            inputs: &self.vocabulary.inputs,
            declared: spot.declared,
            sets: self.sets,
            replacements: &[],
        };
        let option =
            UtilityOption { gate, score: self.scores.score(linker, &site, score?)?, modifier, retry };
        let row = self.tree.rows.len();
        let spot = self.named(id?, spot);
        self.row(linker, RowKind::Option(Box::new(option)), &[then?], spot)?;
        self.tree.rows[row].name = id.map(str::to_owned);
        self.tree.rows[row].written.push(value.clone());
        Some(())
    }

    fn gate(&mut self, linker: &mut Linker, record: &Record, spot: Spot) -> Gate {
        let [when, keep] = ["when", "keep"].map(|field| self.condition(linker, record.get(field)?, spot));
        Gate { when, keep }
    }

    fn condition(&mut self, linker: &mut Linker, value: &Value, spot: Spot) -> Option<Condition> {
        let site = Site {
            inputs: &self.vocabulary.inputs,
            declared: spot.declared,
            sets: self.sets,
            replacements: &[],
        };
        self.scores.condition(linker, &site, value)
    }
}

fn children_in(list: &Value) -> Result<Vec<&Value>, Diagnostic> {
    Ok(list.list("node")?.iter().collect())
}

fn read_count(value: &Value) -> Result<usize, Diagnostic> {
    value.amount()?;
    Ok(value.whole_number()? as usize)
}

fn read_parallel<'v>(linker: &mut Linker, value: &'v Value) -> Option<(RowKind, Vec<&'v Value>)> {
    let faults = &mut linker.faults;
    if let Ok([list]) = value.arguments("") {
        let children = faults.keep(children_in(list))?;
        return Some((RowKind::Parallel { successes: children.len(), failures: 1 }, children));
    }
    let record = Record::new(value, "`Parallel`", &["children", "successes", "failures"], faults)?;
    let children = record.required("children", children_in, faults)?;
    let reachable = |value: &Value| match read_count(value)? {
        count if count <= children.len() => Ok(count),
        _ => Err(value
            .error(format!("there are only {} children", children.len()))
            .with_help("use a count that they can reach")),
    };
    let successes = record.optional("successes", reachable, faults).unwrap_or(children.len());
    Some((
        RowKind::Parallel {
            successes,
            failures: record.optional("failures", reachable, faults).unwrap_or(1),
        },
        children,
    ))
}
