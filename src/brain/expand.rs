//! The first half of linking: follows includes and `extends`, and applies overrides.
//!
//! The result is still RON values. Each knows its file, so paths and errors stay true.

use std::collections::{HashMap, HashSet};

use crate::{
    file::{Linker, MAX_NESTING, Record, Source, Value, short_name},
    score::Input,
    tree::{MAX_NODES, read_id},
};

const SCOPE_FIELDS: [&str; 4] = ["nodes", "pick", "momentum", "threshold"];
const ROOT_FIELDS: [&str; 5] = ["inputs", "about", "version", "extends", "overrides"];
pub(crate) const NODE_FIELDS: [&str; 16] = [
    "id", "score", "then", "with", "modifier", "active", "when", "keep", "rank", "cooldown", "retry",
    "commit", "for_each", "next", "locked", "about",
];

/// A whole brain, expanded.
pub(super) struct Outline {
    pub source: Source,
    pub about: String,
    pub root: ScopeOutline,
    /// The file, if it is a tree and not a brain.
    pub lone_tree: Option<Value>,
    /// The file, if it is a tactic, with its `start` and `end`.
    pub tactic: Option<(Value, Fields)>,
    /// How many nodes it has, which its trees will add to.
    pub nodes: usize,
    /// The inputs of each file, where files joined by `extends` count as one.
    pub declarations: Vec<Vec<Input>>,
}

/// A field's value, and which of the declarations its inputs are looked up in.
pub(super) struct Written {
    pub value: Value,
    pub declarations: usize,
}

pub(super) type Fields = HashMap<&'static str, Written>;

#[derive(Default)]
pub(super) struct ScopeOutline {
    pub fields: Fields,
    pub nodes: Vec<NodeOutline>,
    positions: HashMap<String, usize>,
}

pub(super) struct NodeOutline {
    pub id: String,
    pub fields: Fields,
    /// Replacements for the curves in its score, by input.
    pub curves: Vec<(String, Value)>,
    pub scope: Option<ScopeOutline>,
    pub written: Vec<Value>,
}

pub(super) fn expand(linker: &mut Linker, file: &Value) -> Option<Outline> {
    let path = file.source().path();
    let mut expander = Expander { declarations: vec![Vec::new()], ..Expander::default() };
    let lone_tree = Some(file.clone()).filter(|_| path.to_lowercase().ends_with(".tree.ron"));
    let level = Level { declarations: 0, depth: 1 };
    let mut tactic = None;
    let root = match lone_tree {
        Some(_) => ScopeOutline::default(),
        None if path.to_lowercase().ends_with(".tactic.ron") => {
            take_fields(&mut tactic.insert((file.clone(), Fields::new())).1, file, &["start", "end"], level);
            expander.tactic(linker, file, level)
        }
        None => expander.file(linker, file, level)?,
    };
    let about = file.field("about").and_then(|about| about.text().ok()).unwrap_or_default();
    let source = file.place.source.clone();
    Some(Outline {
        source,
        about: about.to_owned(),
        root,
        lone_tree,
        tactic,
        nodes: expander.nodes,
        declarations: expander.declarations,
    })
}

#[derive(Clone, Copy)]
struct Level {
    declarations: usize,
    depth: usize,
}

#[derive(Default)]
struct Expander {
    declarations: Vec<Vec<Input>>,
    /// The declarations of each included file, so that including it again reads them no more.
    included: HashMap<String, usize>,
    declared: HashSet<(usize, String)>,
    nodes: usize,
    overrides: usize,
}

impl Expander {
    fn file(&mut self, linker: &mut Linker, file: &Value, level: Level) -> Option<ScopeOutline> {
        let known = [&SCOPE_FIELDS[..], &ROOT_FIELDS].concat();
        let record = Record::new(file, "a brain", &known, &mut linker.faults)?;
        record.optional("about", Value::text, &mut linker.faults);
        let mut scope = match record.get("extends") {
            Some(base) => linker.follow(base, |linker, base| self.file(linker, base, level))?,
            None => record.require("nodes", &mut linker.faults).map(|_| ScopeOutline::default())?,
        };
        let is_new = self.declared.insert((level.declarations, file.place.source.path().to_owned()));
        if let Some(inputs) = record.get("inputs").filter(|_| is_new) {
            self.declarations[level.declarations].extend(Input::read_all(inputs, &mut linker.faults));
        }
        self.add_to_scope(linker, &mut scope, file, level);
        if let Some(overrides) = record.get("overrides") {
            let entries = linker.faults.keep(overrides.map("overrides: {\"fear\": (modifier: 0.2)}"));
            for entry in entries.unwrap_or_default() {
                self.overrides += 1;
                if self.overrides > MAX_NODES * MAX_NESTING || linker.faults.is_full() {
                    let error =
                        overrides.error("this brain has too many overrides once its includes are expanded");
                    linker.faults.push(error.with_help("include large brains fewer times"));
                    return None;
                }
                let depth = level.depth + entry.name.matches('/').count();
                match scope.find(&entry.name) {
                    Some(node) => self.override_node(linker, node, &entry.value, Level { depth, ..level }),
                    None if linker.is_waiting() => {}
                    None => {
                        let paths = scope.paths();
                        let error =
                            entry.name_place.error(format!("there is no node {:?} to override", entry.name));
                        linker.faults.push(error.with_choices(
                            "the nodes are",
                            &entry.name,
                            paths.iter().map(String::as_str),
                        ));
                    }
                }
            }
        }
        Some(scope)
    }

    fn tactic(&mut self, linker: &mut Linker, file: &Value, level: Level) -> ScopeOutline {
        self.declarations[0].extend(
            file.field("inputs").into_iter().flat_map(|inputs| Input::read_all(inputs, &mut linker.faults)),
        );
        let mut node = NodeOutline {
            written: vec![file.clone()],
            ..NodeOutline::blank(short_name(file.source().path()))
        };
        take_fields(&mut node.fields, file, &["score", "when"], level);
        ScopeOutline { nodes: vec![node], ..ScopeOutline::default() }
    }

    /// Takes the scope's own fields from `record`, and appends its `nodes`.
    fn add_to_scope(&mut self, linker: &mut Linker, scope: &mut ScopeOutline, record: &Value, level: Level) {
        take_fields(&mut scope.fields, record, &SCOPE_FIELDS[1..], level);
        let Some(list) = record.field("nodes").filter(|list| !list.is_none()) else { return };
        if level.depth > MAX_NESTING {
            let error = list.error(format!("scopes nest deeper than the limit of {MAX_NESTING} levels"));
            return linker.faults.push(error.with_help("make the brain flatter"));
        }
        for value in linker.faults.keep(list.list("node")).unwrap_or_default() {
            self.nodes += 1;
            if self.nodes == MAX_NODES + 1 {
                let message =
                    format!("this brain has more than {MAX_NODES} nodes once its includes are expanded");
                linker.faults.push(value.error(message).with_help("use fewer nodes, or fewer includes"));
            }
            if self.nodes > MAX_NODES {
                return;
            }
            let Some(node) = self.node(linker, value, level) else { continue };
            if scope.positions.insert(node.id.clone(), scope.nodes.len()).is_some() {
                let error =
                    value.field("id").unwrap_or(value).error(format!("the id {:?} is repeated", node.id));
                let help =
                    "give each node of a scope its own id; to change an inherited node, use `overrides`";
                linker.faults.push(error.with_help(help));
            }
            scope.nodes.push(node);
        }
    }

    fn node(&mut self, linker: &mut Linker, value: &Value, level: Level) -> Option<NodeOutline> {
        let record = Record::new(value, "a node", &NODE_FIELDS, &mut linker.faults)?;
        let id = record.required("id", read_id, &mut linker.faults);
        let then = record.require("then", &mut linker.faults);
        let scope = then.and_then(|then| self.child_scope(linker, then, level));
        let mut fields = Fields::new();
        take_fields(&mut fields, value, &NODE_FIELDS[1..], level);
        let written = vec![value.clone()];
        Some(NodeOutline { fields, scope, written, ..NodeOutline::blank(id?) })
    }

    /// The scope that `then` leads to, if it leads to one.
    fn child_scope(&mut self, linker: &mut Linker, then: &Value, level: Level) -> Option<ScopeOutline> {
        let depth = level.depth + 1;
        match linker.faults.keep(then.variant("kind of `then`", &["Action", "Tree", "Scope", "Brain"]))? {
            "Scope" => {
                Record::new(then, "a scope", &SCOPE_FIELDS, &mut linker.faults)?
                    .require("nodes", &mut linker.faults)?;
                let mut scope = ScopeOutline::default();
                self.add_to_scope(linker, &mut scope, then, Level { depth, ..level });
                Some(scope)
            }
            "Brain" => {
                let [reference] = linker.faults.keep(then.arguments("Brain(\"combat.brain.ron\")"))?;
                linker.follow(reference, |linker, file| {
                    let declarations =
                        *self.included.entry(file.place.source.path().to_owned()).or_insert_with(|| {
                            self.declarations.push(Vec::new());
                            self.declarations.len() - 1
                        });
                    self.file(linker, file, Level { declarations, depth })
                })
            }
            _ => None,
        }
    }

    fn override_node(&mut self, linker: &mut Linker, node: &mut NodeOutline, value: &Value, level: Level) {
        let known = [&NODE_FIELDS[1..], &["curves"], &SCOPE_FIELDS].concat();
        let Some(record) = Record::new(value, "an override", &known, &mut linker.faults) else { return };
        node.written.push(value.clone());
        if let Some(then) = value.field("then") {
            // The old parameters were for the old action.
            node.fields.remove("with");
            node.scope = self.child_scope(linker, then, level);
        }
        if value.field("score").is_some() {
            node.curves.clear();
        }
        take_fields(&mut node.fields, value, &NODE_FIELDS[1..], level);
        let example = "curves: {\"health\": \"bold.curve.ron\"}";
        let curves = record.optional("curves", |curves| curves.map(example), &mut linker.faults);
        node.curves.extend(
            curves.unwrap_or_default().iter().map(|entry| (entry.name.to_string(), entry.value.clone())),
        );
        match (&mut node.scope, SCOPE_FIELDS.iter().find_map(|name| value.entry(name))) {
            (Some(scope), _) => {
                self.add_to_scope(linker, scope, value, Level { depth: level.depth + 1, ..level })
            }
            (None, Some(entry)) if !linker.is_waiting() => {
                let error =
                    entry.name_place.error(format!("{:?} has no scope, so no `{}`", node.id, entry.name));
                linker.faults.push(error.with_help("remove it, or give the node `then: Scope(…)`"));
            }
            (None, _) => {}
        }
    }
}

impl NodeOutline {
    pub fn blank(id: &str) -> Self {
        Self {
            id: id.to_owned(),
            fields: Fields::new(),
            curves: Vec::new(),
            scope: None,
            written: Vec::new(),
        }
    }
}

impl ScopeOutline {
    pub fn position_of(&self, id: &str) -> Option<usize> {
        self.positions.get(id).copied()
    }

    fn find(&mut self, path: &str) -> Option<&mut NodeOutline> {
        let (id, below) = path.split_once('/').map_or((path, None), |(id, below)| (id, Some(below)));
        let node = &mut self.nodes[*self.positions.get(id)?];
        match below {
            Some(below) => node.scope.as_mut()?.find(below),
            None => Some(node),
        }
    }

    fn paths(&self) -> Vec<String> {
        let mut paths = Vec::new();
        for node in &self.nodes {
            paths.push(node.id.clone());
            paths.extend(node.scope.iter().flat_map(Self::paths).map(|below| format!("{}/{below}", node.id)));
        }
        paths
    }
}

/// `None` takes an inherited field back to its default.
fn take_fields(fields: &mut Fields, record: &Value, names: &[&'static str], level: Level) {
    for (name, value) in names.iter().filter_map(|name| Some((*name, record.field(name)?))) {
        if value.is_none() {
            fields.remove(name);
        } else {
            fields.insert(name, Written { value: value.clone(), declarations: level.declarations });
        }
    }
}
