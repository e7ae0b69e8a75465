//! The first half of linking: follows includes and `extends`, and applies overrides.

use std::collections::{HashMap, HashSet};

use super::{
    OptionsHeader, ThenKind, is_options_file,
    options::unknown_slot,
    outline::{Fields, FileKind, Namespace, NodeOutline, Outline, ScopeOutline},
};
use crate::{
    file::{Diagnostic, Family, Linker, MAX_NESTING, Record, Value, short_name},
    score::{CurveReplacement, Input},
    tree::{MAX_NODES, read_id},
};

/// The fields that a brain's file has besides those of a scope.
const FILE_FIELDS: [&str; 7] = ["inputs", "places", "influence", "about", "version", "extends", "overrides"];
pub(crate) const NODE_FIELDS: [&str; 18] = [
    "id",
    "score",
    "then",
    "with",
    "modifier",
    "active",
    "when",
    "keep",
    "rank",
    "cooldown",
    "retry",
    "commit",
    "for_each",
    "next",
    "locked",
    "about",
    "cooldown_per_target",
    "layer",
];
const OVERRIDABLE_NODE_FIELDS: &[&str] = NODE_FIELDS.split_at(1).1;
const MAX_OVERRIDES: usize = MAX_NODES * MAX_NESTING;

fn scope_fields() -> Vec<&'static str> {
    ThenKind::Scope.description().field_names()
}

pub(super) fn expand(linker: &mut Linker, file: &Value, options: &[String]) -> Option<Outline> {
    let mut expander = Expander { namespaces: vec![Namespace::default()], ..Expander::default() };
    let nesting = Nesting { namespace: 0, depth: 1 };
    let path = file.source().path().to_lowercase();
    let (file_kind, mut root) = if path.ends_with(".tree.ron") {
        (FileKind::Tree { file: file.clone() }, ScopeOutline::default())
    } else if path.ends_with(".tactic.ron") {
        let mut conditions = Fields::default();
        conditions.update_from(file, &["start", "end"], nesting.namespace);
        (FileKind::Tactic { file: file.clone(), conditions }, expander.tactic(linker, file, nesting))
    } else if is_options_file(&path) {
        expander.option_headers.push(OptionsHeader::read(file, &mut linker.faults)?);
        let mut root = ScopeOutline::default();
        expander.declare(linker, file, nesting.namespace);
        expander.add_nodes(linker, &mut root, file, nesting);
        (FileKind::Brain, root)
    } else {
        (FileKind::Brain, expander.file(linker, file, nesting)?)
    };
    let slots = root.slots();
    for path in options {
        linker.root(path, |linker, file| expander.fill_slots(linker, &mut root, &slots, file));
    }

    let about = file.field("about").and_then(|about| about.text().ok()).unwrap_or_default();
    Some(Outline {
        source: file.source().clone(),
        about: about.to_owned(),
        root,
        file_kind,
        node_count: expander.node_count,
        namespaces: expander.namespaces,
        options: options.to_vec(),
        option_headers: expander.option_headers,
    })
}

/// Where in the expanded brain a value is.
#[derive(Clone, Copy)]
struct Nesting {
    /// The namespace in which its inputs are looked up.
    namespace: usize,
    /// How many scopes it is inside.
    depth: usize,
}

impl Nesting {
    fn deeper_by(self, levels: usize) -> Self {
        Self { depth: self.depth + levels, ..self }
    }
}

#[derive(Default)]
struct Expander {
    namespaces: Vec<Namespace>,
    /// A file that is included twice has the same namespace both times.
    namespace_by_path: HashMap<String, usize>,
    /// Each namespace and path whose inputs have been read, so that they are read only once.
    inputs_read: HashSet<(usize, String)>,
    node_count: usize,
    override_count: usize,
    option_headers: Vec<OptionsHeader>,
}

impl Expander {
    fn file(&mut self, linker: &mut Linker, file: &Value, nesting: Nesting) -> Option<ScopeOutline> {
        let known = [&scope_fields()[..], &FILE_FIELDS].concat();
        let record = Record::new(file, "a brain", &known, &mut linker.faults)?;
        record.optional("about", Value::text, &mut linker.faults);
        let mut scope = match record.get("extends") {
            Some(base) => linker.follow(base, |linker, base| self.file(linker, base, nesting))?,
            None => {
                record.require("nodes", &mut linker.faults)?;
                ScopeOutline::default()
            }
        };

        self.declare(linker, file, nesting.namespace);
        self.add_to_scope(linker, &mut scope, file, nesting);
        if let Some(overrides) = record.get("overrides") {
            self.apply_overrides(linker, &mut scope, overrides, nesting)?;
        }
        Some(scope)
    }

    /// Adds a file's inputs, places and influence maps to a namespace, unless that has them already.
    fn declare(&mut self, linker: &mut Linker, file: &Value, namespace: usize) {
        if !self.inputs_read.insert((namespace, file.source().path().to_owned())) {
            return;
        }
        let written = |field: &str| file.field(field).filter(|value| !value.is_none());
        let namespace = &mut self.namespaces[namespace];
        if let Some(inputs) = written("inputs") {
            namespace.inputs.extend(Input::read_all(inputs, &mut linker.faults));
        }
        namespace.places.extend(written("places").cloned());
        namespace.influence.extend(written("influence").cloned());
    }

    /// Appends the nodes of an options file to each scope that has its slot.
    fn fill_slots(
        &mut self,
        linker: &mut Linker,
        root: &mut ScopeOutline,
        slots: &[(String, String)],
        file: &Value,
    ) -> Option<()> {
        let header = OptionsHeader::read(file, &mut linker.faults)?;
        let owners: Vec<&String> =
            slots.iter().filter(|(_, name)| *name == header.slot).map(|(path, _)| path).collect();
        if owners.is_empty() {
            let known: Vec<String> = slots.iter().map(|(_, name)| name.clone()).collect();
            linker.faults.push(unknown_slot(file, &header.slot, &known));
            return None;
        }

        let namespace = self.namespace_of_included(file);
        self.declare(linker, file, namespace);
        for owner in owners {
            let scope = if owner.is_empty() { &mut *root } else { root.find(owner)?.scope.as_mut()? };
            scope.included.push(namespace);
            let depth = 1 + owner.split_terminator('/').count();
            self.add_nodes(linker, scope, file, Nesting { namespace, depth });
        }
        self.option_headers.push(header);
        Some(())
    }

    /// A tactic is a scope with one node, which scores a candidate.
    fn tactic(&mut self, linker: &mut Linker, file: &Value, nesting: Nesting) -> ScopeOutline {
        if let Some(inputs) = file.field("inputs") {
            self.namespaces[nesting.namespace].inputs.extend(Input::read_all(inputs, &mut linker.faults));
        }
        let mut node = NodeOutline::blank(short_name(file.source().path()));
        node.written.push(file.clone());
        node.fields.update_from(file, &["score", "when"], nesting.namespace);

        let mut scope = ScopeOutline::default();
        scope.push(node);
        scope
    }

    /// Takes the scope's own fields from `record`, and appends its `nodes`.
    fn add_to_scope(
        &mut self,
        linker: &mut Linker,
        scope: &mut ScopeOutline,
        record: &Value,
        nesting: Nesting,
    ) {
        scope.fields.update_from(record, &scope_fields(), nesting.namespace);
        self.add_nodes(linker, scope, record, nesting);
    }

    fn add_nodes(&mut self, linker: &mut Linker, scope: &mut ScopeOutline, record: &Value, nesting: Nesting) {
        let Some(list) = record.field("nodes").filter(|list| !list.is_none()) else { return };
        if nesting.depth > MAX_NESTING {
            let error = list.error(format!("scopes nest deeper than the limit of {MAX_NESTING} levels"));
            linker.faults.push(error.with_help("make the brain flatter"));
            return;
        }

        for value in linker.faults.keep(list.list("node")).unwrap_or_default() {
            self.node_count += 1;
            if self.node_count == MAX_NODES + 1 {
                let message =
                    format!("this brain has more than {MAX_NODES} nodes once its includes are expanded");
                linker.faults.push(value.error(message).with_help("use fewer nodes, or fewer includes"));
            }
            if self.node_count > MAX_NODES {
                return;
            }

            let Some(node) = self.node(linker, value, nesting) else { continue };
            if let Some(first) = scope.index_of(&node.id) {
                linker.faults.push(repeated_id(value, &scope.nodes[first]));
            }
            scope.push(node);
        }
    }

    fn node(&mut self, linker: &mut Linker, value: &Value, nesting: Nesting) -> Option<NodeOutline> {
        let record = Record::new(value, "a node", &NODE_FIELDS, &mut linker.faults)?;
        let id = record.required("id", read_id, &mut linker.faults);
        let then = record.require("then", &mut linker.faults);
        let scope = then.and_then(|then| self.child_scope(linker, then, nesting));

        let mut node = NodeOutline { scope, written: vec![value.clone()], ..NodeOutline::blank(id?) };
        node.fields.update_from(value, OVERRIDABLE_NODE_FIELDS, nesting.namespace);
        Some(node)
    }

    /// The scope that `then` leads to, if it leads to one.
    fn child_scope(&mut self, linker: &mut Linker, then: &Value, nesting: Nesting) -> Option<ScopeOutline> {
        let below = nesting.deeper_by(1);
        let kind = linker.faults.keep(ThenKind::read(then))?;
        match kind {
            ThenKind::Action | ThenKind::Tree => None,
            ThenKind::Scope => {
                let record = Record::new(then, "a scope", &scope_fields(), &mut linker.faults)?;
                if record.get("slot").is_none() {
                    record.require("nodes", &mut linker.faults)?;
                }
                let mut scope = ScopeOutline::default();
                self.add_to_scope(linker, &mut scope, then, below);
                Some(scope)
            }
            ThenKind::Brain => {
                let [reference] = linker.faults.keep(kind.arguments(then))?;
                linker.follow(reference, |linker, file| {
                    let namespace = self.namespace_of_included(file);
                    let mut scope = self.file(linker, file, Nesting { namespace, ..below })?;
                    scope.included.push(namespace);
                    Some(scope)
                })
            }
        }
    }

    fn namespace_of_included(&mut self, file: &Value) -> usize {
        *self.namespace_by_path.entry(file.source().path().to_owned()).or_insert_with(|| {
            self.namespaces.push(Namespace::default());
            self.namespaces.len() - 1
        })
    }

    /// Applies `overrides: {…}`. Gives `None` if reading must stop.
    fn apply_overrides(
        &mut self,
        linker: &mut Linker,
        scope: &mut ScopeOutline,
        overrides: &Value,
        nesting: Nesting,
    ) -> Option<()> {
        let entries = linker.faults.keep(overrides.map("overrides: {\"fear\": (modifier: 0.2)}"));
        for entry in entries.unwrap_or_default() {
            self.override_count += 1;
            if self.override_count > MAX_OVERRIDES || linker.faults.is_full() {
                let error =
                    overrides.error("this brain has too many overrides once its includes are expanded");
                linker.faults.push(error.with_help("include large brains fewer times"));
                return None;
            }

            let path = &*entry.name;
            if let Some(node) = scope.find(path) {
                self.override_node(linker, node, &entry.value, nesting.deeper_by(path.matches('/').count()));
            } else if !linker.is_waiting() {
                let paths = scope.paths();
                let error = entry.name_place.error(format!("there is no node {path:?} to override"));
                linker.faults.push(error.with_choices(
                    "the nodes are",
                    path,
                    paths.iter().map(String::as_str),
                ));
            }
        }
        Some(())
    }

    fn override_node(
        &mut self,
        linker: &mut Linker,
        node: &mut NodeOutline,
        value: &Value,
        nesting: Nesting,
    ) {
        let scope_fields = scope_fields();
        let known = [OVERRIDABLE_NODE_FIELDS, &["curves"], &scope_fields].concat();
        let Some(record) = Record::new(value, "an override", &known, &mut linker.faults) else { return };
        node.written.push(value.clone());
        if let Some(then) = value.field("then") {
            // The old parameters were for the old action.
            node.fields.remove("with");
            node.scope = self.child_scope(linker, then, nesting);
        }
        if value.field("score").is_some() {
            node.replacements.clear();
        }
        node.fields.update_from(value, OVERRIDABLE_NODE_FIELDS, nesting.namespace);

        let example = "curves: {\"health\": \"bold.curve.ron\"}";
        let curves = record.optional("curves", |curves| curves.map(example), &mut linker.faults);
        for entry in curves.unwrap_or_default() {
            node.replacements
                .push(CurveReplacement { input: entry.name.to_string(), curve: entry.value.clone() });
        }

        if let Some(scope) = &mut node.scope {
            self.add_to_scope(linker, scope, value, nesting.deeper_by(1));
        } else if let Some(entry) = scope_fields.iter().find_map(|name| value.entry(name))
            && !linker.is_waiting()
        {
            let error = entry.name_place.error(format!("{:?} has no scope, so no `{}`", node.id, entry.name));
            linker.faults.push(error.with_help("remove it, or give the node `then: Scope(…)`"));
        }
    }
}

/// The error for a node's record whose id an earlier node of its scope has.
fn repeated_id(record: &Value, first: &NodeOutline) -> Diagnostic {
    let error = record.field("id").unwrap_or(record).error(format!("the id {:?} is repeated", first.id));
    match first.written.first().filter(|_| is_options_file(record.source().path())) {
        Some(other) => {
            error.with_help(format!("give it another id than the node in {}", other.source().path()))
        }
        None => error
            .with_help("give each node of a scope its own id; to change an inherited node, use `overrides`"),
    }
}
