//! Reading `*.tree.ron` files into a table.

mod fields;
mod placeholder;

use std::{collections::HashMap, rc::Rc};

use self::fields::{NodeFields, ParsedNode};
pub(crate) use self::placeholder::{PLACEHOLDER, is_about_placeholder};
use super::{
    ActionCall, Gate, RowKind, Tree, TreeNodeKind, TreeRow,
    syntax::{DRAW_WEIGHT, OPTION, PROBABILITY},
    table::UtilityOption,
};
use crate::{
    file::{Diagnostic, Family, Linker, MAX_NESTING, Record, Value},
    score::{Condition, Declared, Input, MODIFIER, RETRY, Score, ScoreContext, ScoreReader, Vocabulary},
};

/// The most nodes that a brain may have, with its includes, trees and subtrees expanded.
pub(crate) const MAX_NODES: usize = 10_000;
const MAX_ID_BYTES: usize = 200;
const MAX_NESTED_NAMES: usize = 4 * MAX_NESTING;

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

fn read_btcpp_version(value: &Value) -> Result<i64, Diagnostic> {
    match value.whole_number()? {
        version @ (3 | 4) => Ok(version),
        _ => Err(value.error("BehaviorTree.CPP has no such version").with_help("write 3 or 4")),
    }
}

/// Reads one use of a tree, for the brain that it is a part of.
pub(crate) struct TreeReader<'a> {
    vocabulary: &'a mut Vocabulary,
    scores: &'a mut ScoreReader,
    /// The set of the target that is passed down to the tree, if any, and then those of the options being read.
    sets: Vec<String>,
    /// The indices of the sets of those options.
    option_sets: Vec<usize>,
    /// What comes before the paths that its clocks name.
    prefixes: &'a [String],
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
    /// Whether its file has `like_btcpp: 3`.
    is_like_version_3: bool,
}

impl<'a> TreeReader<'a> {
    pub fn new(
        vocabulary: &'a mut Vocabulary,
        scores: &'a mut ScoreReader,
        sets: &'a [String],
        prefixes: &'a [String],
        node_count: &'a mut usize,
    ) -> Self {
        let tree = Tree {
            path: String::new(),
            rows: Vec::new(),
            leaves: Vec::new(),
            branches: vec![String::new()],
            slots: 0,
            input_sets: Vec::new(),
            shape: 0,
        };
        Self {
            vocabulary,
            scores,
            sets: sets.to_vec(),
            option_sets: Vec::new(),
            prefixes,
            node_count,
            declared_by_path: HashMap::new(),
            tree,
        }
    }

    pub fn read(mut self, linker: &mut Linker, file: &Value) -> Option<Tree> {
        self.add_file(linker, file, 1, 0)?;
        self.tree.path = file.source().path().to_owned();
        self.tree.shape = self.tree.shape_hash();
        if self
            .tree
            .rows
            .iter()
            .any(|row| matches!(&row.kind, RowKind::Option(option) if option.for_each.is_some()))
        {
            self.tree.input_sets = self.vocabulary.inputs.iter().map(|input| input.set).collect();
        }
        Some(self.tree)
    }

    fn add_file(&mut self, linker: &mut Linker, file: &Value, depth: usize, branch: usize) -> Option<()> {
        let faults = &mut linker.faults;
        let record =
            Record::new(file, "a tree", &["root", "inputs", "about", "version", "like_btcpp"], faults)?;
        let is_like_version_3 = record.optional("like_btcpp", read_btcpp_version, faults) == Some(3);
        record.optional("about", Value::text, faults);
        let declared = self.declared_by_path.entry(file.source().path().to_owned()).or_insert_with(|| {
            let inputs = record.get("inputs").map(|inputs| Input::read_all(inputs, faults));
            Rc::new(self.vocabulary.declare(inputs.unwrap_or_default(), self.prefixes, faults))
        });
        let declared = Rc::clone(declared);
        let root = record.require("root", faults)?;
        self.add_node(linker, root, NodeContext { declared: &declared, depth, branch, is_like_version_3 })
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
        if value.name() == Some(PLACEHOLDER) {
            self.count_node(linker, value, context)?;
            linker.faults.push(placeholder::error(value));
            for child in value.field("children").map(Value::items).unwrap_or_default() {
                self.add_node(linker, child, NodeContext { depth: context.depth + 1, ..context });
            }
            return None;
        }
        let kind = linker.faults.keep(TreeNodeKind::read(value))?;
        if kind == TreeNodeKind::Subtree {
            let [reference] = linker.faults.keep(kind.arguments(value))?;
            linker.follow(reference, |linker, file| {
                self.add_file(linker, file, context.depth, context.branch)
            })?;
        } else if kind == TreeNodeKind::Named {
            let [name, child] = linker.faults.keep(kind.arguments(value))?;
            let name = linker.faults.keep(read_id(name));
            // Names add no level of their own, and reading them recurses, so they have a limit too.
            if self.tree.branches[context.branch].matches('/').count() >= MAX_NESTED_NAMES {
                let message =
                    format!("these names nest deeper than the limit of {MAX_NESTING} levels allows");
                linker.faults.push(value.error(message).with_help("give each node one name"));
                return None;
            }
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
            is_like_version_3: context.is_like_version_3,
            can_be_skipped: false,
        });

        let add_child = if has_options { Self::add_option } else { Self::add_node };
        let below = NodeContext { depth: context.depth + 1, ..context };
        let mut is_complete = true;
        for child in node.children {
            is_complete &= add_child(self, linker, child, below).is_some();
        }
        self.tree.rows[row].end = self.tree.rows.len();
        if is_complete {
            self.tree.rows[row].can_be_skipped = self.can_be_skipped(row);
        }
        is_complete.then_some(())
    }

    fn can_be_skipped(&self, row: usize) -> bool {
        let kind = &self.tree.rows[row].kind;
        let mut children = self.tree.children(row).map(|child| &self.tree.rows[child]);
        matches!(kind, RowKind::FirstTimeOnly)
            || (kind.is_skipped_with_its_children() && children.all(|child| child.can_be_skipped))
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
            TreeNodeKind::AsyncSequence => fields.with_children(RowKind::AsyncSequence),
            TreeNodeKind::AsyncSelector => fields.with_children(RowKind::AsyncSelector),
            TreeNodeKind::Parallel | TreeNodeKind::ParallelAll => fields.parallel(),
            TreeNodeKind::RandomSelector => fields.with_drawn_children(RowKind::RandomSelector),
            TreeNodeKind::RandomSequence => fields.with_drawn_children(RowKind::RandomSequence),
            TreeNodeKind::Weighted => fields.with_number(DRAW_WEIGHT, RowKind::Weighted),
            TreeNodeKind::Chance => fields.with_number(PROBABILITY, RowKind::Chance),
            TreeNodeKind::RunOnce => fields.with_child(RowKind::RunOnce),
            TreeNodeKind::FirstTimeOnly => fields.with_child(RowKind::FirstTimeOnly),
            TreeNodeKind::RandomWait => fields.random_wait(),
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
                self.tree
                    .leaves
                    .push(ActionCall { sets: self.option_sets.clone(), ..fields.action(position)? });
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
        let record = Record::new(value, "an option", &OPTION.field_names(), &mut linker.faults)?;
        let Some(written) = record.get("for_each") else {
            return self.add_option_row(linker, value, &record, None, context);
        };
        let name = linker.faults.keep(written.label())?;
        if self.sets.iter().any(|open| open == name) {
            let error = written.error(format!("a node above this one has already chosen one of {name:?}"));
            linker.faults.push(error.with_help("remove this `for_each`: the target is passed down"));
        }
        let set = self.vocabulary.target_set(name, &written.place);
        self.sets.push(name.to_owned());
        self.option_sets.push(set);
        let added = self.add_option_row(linker, value, &record, Some(set), context);
        self.sets.pop();
        self.option_sets.pop();
        added
    }

    fn add_option_row(
        &mut self,
        linker: &mut Linker,
        value: &Value,
        record: &Record,
        for_each: Option<usize>,
        context: NodeContext,
    ) -> Option<()> {
        let faults = &mut linker.faults;
        let id = record.required("id", read_id, faults);
        let modifier = MODIFIER.read(record, faults)?;
        let retry = RETRY.read_seconds(record, faults)?;
        let score = record.require("score", faults);
        let then = record.require("then", faults);
        let gate = self.gate(linker, record, context);
        let score = self.score(linker, score?, context)?;

        let row = self.tree.rows.len();
        let context = self.add_branch(id?, context);
        let kind = RowKind::Option(Box::new(UtilityOption { gate, score, modifier, retry, for_each }));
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
        self.scores.score(linker, &context.for_scores(self.vocabulary, &self.sets), value)
    }

    fn condition(&mut self, linker: &mut Linker, value: &Value, context: NodeContext) -> Option<Condition> {
        self.scores.condition(linker, &context.for_scores(self.vocabulary, &self.sets), value)
    }
}

impl<'a> NodeContext<'a> {
    fn for_scores(self, vocabulary: &'a Vocabulary, sets: &'a [String]) -> ScoreContext<'a> {
        ScoreContext { inputs: &vocabulary.inputs, declared: self.declared, sets, replacements: &[] }
    }
}
