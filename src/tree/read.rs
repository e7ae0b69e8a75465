//! Reading `*.tree.ron` files into a table.

use std::{collections::HashMap, rc::Rc, time::Duration};

use super::{
    ActionCall, Gate, RowKind, Tree, TreeNodeKind, TreeRow,
    syntax::{FAILURES, OPTION, SECONDS, SUCCESSES, TIMES},
    table::UtilityOption,
};
use crate::{
    file::{Diagnostic, Diagnostics, Family, Linker, MAX_NESTING, NumberField, Record, Value},
    score::{
        Condition, Declared, Input, MODIFIER, MOMENTUM, RETRY, Score, ScoreContext, ScoreReader, THRESHOLD,
        Vocabulary,
    },
};

/// The most nodes that a brain may have, with its includes, trees and subtrees expanded.
pub(crate) const MAX_NODES: usize = 10_000;
const MAX_ID_BYTES: usize = 200;

/// Reads a name that can be a part of a path.
pub(crate) fn read_id(value: &Value) -> Result<&str, Diagnostic> {
    let id = value.label()?;
    if id.contains('/') {
        return Err(value.error("an id cannot hold `/`").with_help("`/` joins ids into paths; use `_`"));
    }
    if id.len() > MAX_ID_BYTES {
        return Err(value.error("this id is too long").with_help("use a word or two"));
    }
    Ok(id)
}

/// Reads one use of a tree, for the brain that it is a part of.
pub(crate) struct TreeReader<'a> {
    vocabulary: &'a mut Vocabulary,
    scores: &'a mut ScoreReader,
    /// The set of the target that is passed down to the tree, if any.
    sets: &'a [String],
    /// The brain's count of nodes so far.
    node_count: &'a mut usize,
    /// The inputs of each file, so that a subtree that is used twice declares them once.
    declared_by_path: HashMap<String, Rc<Declared>>,
    tree: Tree,
}

/// Where in a tree a node is.
#[derive(Clone, Copy)]
struct NodeContext<'a> {
    /// The inputs that its file may name.
    declared: &'a Declared,
    depth: usize,
    /// The index of the named branch that it is in.
    branch: usize,
}

/// A node whose own fields have been read, and whose children have not.
struct ParsedNode<'v> {
    kind: RowKind,
    children: Vec<&'v Value>,
}

impl<'a> TreeReader<'a> {
    pub fn new(
        vocabulary: &'a mut Vocabulary,
        scores: &'a mut ScoreReader,
        sets: &'a [String],
        node_count: &'a mut usize,
    ) -> Self {
        let tree = Tree {
            path: String::new(),
            rows: Vec::new(),
            leaves: Vec::new(),
            branches: vec![String::new()],
            slots: 0,
            shape: 0,
        };
        Self { vocabulary, scores, sets, node_count, declared_by_path: HashMap::new(), tree }
    }

    pub fn read(mut self, linker: &mut Linker, file: &Value) -> Option<Tree> {
        self.add_file(linker, file, 1, 0)?;
        self.tree.path = file.source().path().to_owned();
        self.tree.shape = self.tree.shape_hash();
        Some(self.tree)
    }

    fn add_file(&mut self, linker: &mut Linker, file: &Value, depth: usize, branch: usize) -> Option<()> {
        let faults = &mut linker.faults;
        let record = Record::new(file, "a tree", &["root", "inputs", "about", "version"], faults)?;
        record.optional("about", Value::text, faults);
        let declared = self.declared_by_path.entry(file.source().path().to_owned()).or_insert_with(|| {
            let inputs = record.get("inputs").map(|inputs| Input::read_all(inputs, faults));
            Rc::new(self.vocabulary.declare(inputs.unwrap_or_default(), faults))
        });
        let declared = Rc::clone(declared);
        let root = record.require("root", faults)?;
        self.add_node(linker, root, NodeContext { declared: &declared, depth, branch })
    }

    /// Counts one more node. Gives `None` if reading must stop here.
    fn count_node(&mut self, linker: &mut Linker, value: &Value, context: NodeContext) -> Option<()> {
        *self.node_count += 1;
        if *self.node_count == MAX_NODES + 1 {
            let message =
                format!("there are more than {MAX_NODES} nodes once includes and subtrees are expanded");
            linker.faults.push(value.error(message).with_help("use fewer nodes, or fewer subtrees"));
        } else if context.depth > MAX_NESTING {
            let message = format!("this tree nests deeper than the limit of {MAX_NESTING} levels");
            linker.faults.push(value.error(message).with_help("make it flatter"));
        }
        (*self.node_count <= MAX_NODES && context.depth <= MAX_NESTING && !linker.faults.is_full())
            .then_some(())
    }

    /// Adds the rows of a node and of all below it.
    fn add_node(&mut self, linker: &mut Linker, value: &Value, context: NodeContext) -> Option<()> {
        let row = self.tree.rows.len();
        let kind = linker.faults.keep(TreeNodeKind::read(value))?;
        if kind == TreeNodeKind::Subtree {
            let [reference] = linker.faults.keep(kind.arguments(value))?;
            linker.follow(reference, |linker, file| {
                self.add_file(linker, file, context.depth, context.branch)
            })?;
        } else if kind == TreeNodeKind::Named {
            let [name, child] = linker.faults.keep(kind.arguments(value))?;
            let name = linker.faults.keep(read_id(name));
            let context = self.add_branch(name.unwrap_or_default(), context);
            self.add_node(linker, child, context)?;
            self.tree.rows[row].name = name.map(str::to_owned);
        } else {
            self.count_node(linker, value, context)?;
            let node = self.parse_node(linker, kind, value, context)?;
            self.add_row(linker, node, context)?;
        }
        self.tree.rows[row].written.push(value.clone());
        Some(())
    }

    /// Starts a named branch, and gives the context for the nodes in it.
    fn add_branch<'c>(&mut self, name: &str, context: NodeContext<'c>) -> NodeContext<'c> {
        let branches = &mut self.tree.branches;
        let path = format!("{}/{name}", branches[context.branch]);
        branches.push(path.trim_start_matches('/').to_owned());
        NodeContext { branch: branches.len() - 1, ..context }
    }

    /// Adds a node's row, and then its children. It goes on past a faulty child, so that every fault is reported.
    fn add_row(&mut self, linker: &mut Linker, node: ParsedNode, context: NodeContext) -> Option<()> {
        let row = self.tree.rows.len();
        let slot = self.tree.slots;
        let has_options = matches!(node.kind, RowKind::Utility { .. });
        if node.kind.needs_a_slot() {
            self.tree.slots += 1;
        }
        self.tree.rows.push(TreeRow {
            kind: node.kind,
            end: row,
            slot,
            name: None,
            written: Vec::new(),
            branch: context.branch,
        });

        let add_child = if has_options { Self::add_option } else { Self::add_node };
        let below = NodeContext { depth: context.depth + 1, ..context };
        let mut is_complete = true;
        for child in node.children {
            is_complete &= add_child(self, linker, child, below).is_some();
        }
        self.tree.rows[row].end = self.tree.rows.len();
        is_complete.then_some(())
    }

    fn parse_node<'v>(
        &mut self,
        linker: &mut Linker,
        kind: TreeNodeKind,
        value: &'v Value,
        context: NodeContext,
    ) -> Option<ParsedNode<'v>> {
        let mut fields = NodeFields { kind, value, faults: &mut linker.faults };
        match kind {
            TreeNodeKind::Sequence => fields.with_children(RowKind::Sequence),
            TreeNodeKind::Selector => fields.with_children(RowKind::Selector),
            TreeNodeKind::ReactiveSequence => fields.with_children(RowKind::ReactiveSequence),
            TreeNodeKind::ReactiveSelector => fields.with_children(RowKind::ReactiveSelector),
            TreeNodeKind::MemorySequence => fields.with_children(RowKind::MemorySequence),
            TreeNodeKind::Parallel => fields.parallel(),
            TreeNodeKind::Utility => fields.utility(),
            TreeNodeKind::If => fields.with_branches(RowKind::If),
            TreeNodeKind::While => fields.with_branches(RowKind::While),
            TreeNodeKind::Guard => self.parse_guard(linker, value, context),
            TreeNodeKind::Loop => fields.with_child(RowKind::Repeat(None)),
            TreeNodeKind::Repeat => fields.with_count(RowKind::Repeat),
            TreeNodeKind::Retry => fields.with_count(RowKind::Retry),
            TreeNodeKind::Timeout => fields.with_timer(RowKind::Timeout),
            TreeNodeKind::Cooldown => fields.with_timer(RowKind::Cooldown),
            TreeNodeKind::Invert => fields.with_child(RowKind::Invert),
            TreeNodeKind::ForceSuccess => fields.with_child(RowKind::ForceSuccess),
            TreeNodeKind::ForceFailure => fields.with_child(RowKind::ForceFailure),
            TreeNodeKind::UntilFailure => fields.with_child(RowKind::UntilFailure),
            TreeNodeKind::Wait => fields.wait(),
            TreeNodeKind::Succeed => fields.bare(RowKind::Succeed),
            TreeNodeKind::Fail => fields.bare(RowKind::Fail),
            TreeNodeKind::Action | TreeNodeKind::Check => {
                let position = self.tree.leaves.len();
                self.tree.leaves.push(fields.action(position)?);
                Some(ParsedNode { kind: RowKind::Action(position), children: Vec::new() })
            }
            TreeNodeKind::Condition(_) => {
                let condition = self.condition(linker, value, context)?;
                Some(ParsedNode { kind: RowKind::Condition(condition), children: Vec::new() })
            }
            TreeNodeKind::Subtree | TreeNodeKind::Named => unreachable!("`add_node` unwraps {kind:?}"),
        }
    }

    fn parse_guard<'v>(
        &mut self,
        linker: &mut Linker,
        value: &'v Value,
        context: NodeContext,
    ) -> Option<ParsedNode<'v>> {
        let record = TreeNodeKind::Guard.record(value, &mut linker.faults)?;
        record.require("when", &mut linker.faults);
        let child = record.require("child", &mut linker.faults);
        let gate = self.gate(linker, &record, context);
        Some(ParsedNode { kind: RowKind::Guard(Box::new(gate)), children: vec![child?] })
    }

    /// Adds one of a `Utility`'s options, which is also a named branch.
    fn add_option(&mut self, linker: &mut Linker, value: &Value, context: NodeContext) -> Option<()> {
        self.count_node(linker, value, context)?;
        let faults = &mut linker.faults;
        let record = Record::new(value, "an option", &OPTION.field_names(), faults)?;
        let id = record.required("id", read_id, faults);
        let modifier = MODIFIER.read(&record, faults)?;
        let retry = RETRY.read_seconds(&record, faults)?;
        let score = record.require("score", faults);
        let then = record.require("then", faults);
        let gate = self.gate(linker, &record, context);
        let score = self.score(linker, score?, context)?;

        let row = self.tree.rows.len();
        let context = self.add_branch(id?, context);
        let kind = RowKind::Option(Box::new(UtilityOption { gate, score, modifier, retry }));
        self.add_row(linker, ParsedNode { kind, children: vec![then?] }, context)?;
        self.tree.rows[row].name = id.map(str::to_owned);
        self.tree.rows[row].written.push(value.clone());
        Some(())
    }

    fn gate(&mut self, linker: &mut Linker, record: &Record, context: NodeContext) -> Gate {
        let when = record.get("when").and_then(|when| self.condition(linker, when, context));
        let keep = record.get("keep").and_then(|keep| self.condition(linker, keep, context));
        Gate { when, keep }
    }

    fn score(&mut self, linker: &mut Linker, value: &Value, context: NodeContext) -> Option<Score> {
        self.scores.score(linker, &context.for_scores(self.vocabulary, self.sets), value)
    }

    fn condition(&mut self, linker: &mut Linker, value: &Value, context: NodeContext) -> Option<Condition> {
        self.scores.condition(linker, &context.for_scores(self.vocabulary, self.sets), value)
    }
}

impl<'a> NodeContext<'a> {
    fn for_scores(self, vocabulary: &'a Vocabulary, sets: &'a [String]) -> ScoreContext<'a> {
        ScoreContext { inputs: &vocabulary.inputs, declared: self.declared, sets, replacements: &[] }
    }
}

/// Reads what is between a node's brackets, with one method for each way in which nodes are written.
struct NodeFields<'v, 'f> {
    kind: TreeNodeKind,
    value: &'v Value,
    faults: &'f mut Diagnostics,
}

impl<'v> NodeFields<'v, '_> {
    fn arguments<const N: usize>(&mut self) -> Option<&'v [Value; N]> {
        self.faults.keep(self.kind.arguments(self.value))
    }

    fn record(&mut self) -> Option<Record<'v, 'static>> {
        self.kind.record(self.value, self.faults)
    }

    fn bare(&mut self, kind: RowKind) -> Option<ParsedNode<'v>> {
        self.arguments::<0>()?;
        Some(ParsedNode { kind, children: Vec::new() })
    }

    fn with_child(&mut self, kind: RowKind) -> Option<ParsedNode<'v>> {
        let [child] = self.arguments()?;
        Some(ParsedNode { kind, children: vec![child] })
    }

    fn with_children(&mut self, kind: RowKind) -> Option<ParsedNode<'v>> {
        let [list] = self.arguments()?;
        let children = self.faults.keep(children_in(list))?;
        Some(ParsedNode { kind, children })
    }

    fn with_branches(&mut self, kind: RowKind) -> Option<ParsedNode<'v>> {
        let record = self.record()?;
        let condition = record.require("condition", self.faults);
        let then = record.require("then", self.faults);
        let mut children = vec![condition?, then?];
        children.extend(record.get("otherwise"));
        Some(ParsedNode { kind, children })
    }

    fn with_count(&mut self, kind: fn(Option<u64>) -> RowKind) -> Option<ParsedNode<'v>> {
        let record = self.record()?;
        let times = TIMES.read_count(&record, self.faults).map(|times| times as u64);
        let child = record.require("child", self.faults)?;
        Some(ParsedNode { kind: kind(times), children: vec![child] })
    }

    fn with_timer(&mut self, kind: fn(Duration) -> RowKind) -> Option<ParsedNode<'v>> {
        let record = self.record()?;
        let length = SECONDS.read_seconds(&record, self.faults);
        let child = record.require("child", self.faults);
        Some(ParsedNode { kind: kind(length?), children: vec![child?] })
    }

    fn wait(&mut self) -> Option<ParsedNode<'v>> {
        let [length] = self.arguments()?;
        let length = self.faults.keep(length.seconds())?;
        Some(ParsedNode { kind: RowKind::Wait(length), children: Vec::new() })
    }

    fn utility(&mut self) -> Option<ParsedNode<'v>> {
        let record = self.record()?;
        let momentum = MOMENTUM.read(&record, self.faults)?;
        let threshold = THRESHOLD.read(&record, self.faults)?;
        let children = record.required("options", children_in, self.faults)?;
        Some(ParsedNode { kind: RowKind::Utility { momentum, threshold }, children })
    }

    /// Reads `Parallel([…])` or `Parallel(children: […], …)`.
    fn parallel(&mut self) -> Option<ParsedNode<'v>> {
        let mut successes = None;
        let mut failures = None;
        let children;
        if let Ok([list]) = self.kind.arguments(self.value) {
            children = self.faults.keep(children_in(list))?;
        } else {
            let record = self.record()?;
            children = record.required("children", children_in, self.faults)?;
            successes = self.reachable_count(&record, SUCCESSES, children.len());
            failures = self.reachable_count(&record, FAILURES, children.len());
        }
        let successes = successes.unwrap_or(children.len());
        let failures = failures.unwrap_or(FAILURES.initial as usize);
        Some(ParsedNode { kind: RowKind::Parallel { successes, failures }, children })
    }

    fn reachable_count(&mut self, record: &Record, field: NumberField, children: usize) -> Option<usize> {
        let value = record.get(field.name)?;
        let count = self.faults.keep(field.parse_count(value))?;
        if count > children {
            let error = value.error(format!("there are only {children} children"));
            self.faults.push(error.with_help("use a count that they can reach"));
            return None;
        }
        Some(count)
    }

    /// Reads `Action("name")` or `Action(name: "name", with: {…})`, or the same for `Check`.
    fn action(&mut self, position: usize) -> Option<ActionCall> {
        let description = self.kind.description();
        let mut with = None;
        let written_name = if self.value.entries().is_empty() {
            let both_forms =
                format!("{}` or `{}(name: \"wander\", with: {{…}})", description.example(), description.name);
            let [name] = self.faults.keep(self.value.arguments(&both_forms))?;
            name
        } else {
            let record = Record::new(self.value, "an action", &description.field_names(), self.faults)?;
            with = record.optional("with", Value::parameters, self.faults);
            record.require("name", self.faults)?
        };
        let name = self.faults.keep(written_name.label())?.to_owned();
        let is_check = self.kind == TreeNodeKind::Check;
        Some(ActionCall { name, place: written_name.place.clone(), with, position, is_check })
    }
}

fn children_in(list: &Value) -> Result<Vec<&Value>, Diagnostic> {
    Ok(list.list("node")?.iter().collect())
}
