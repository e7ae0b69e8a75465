//! A brain with its includes expanded and its overrides applied, before it is compiled.
//!
//! An outline still holds RON values. Each knows its file, so paths and errors refer to the right one.

use std::collections::HashMap;

use super::OptionsHeader;
use crate::{
    file::{Diagnostic, Diagnostics, Source, Value},
    score::{CurveReplacement, Input},
};

/// A whole brain, expanded.
pub(super) struct Outline {
    pub source: Source,
    pub about: String,
    pub root: ScopeOutline,
    pub file_kind: FileKind,
    /// How many nodes it has. The nodes of its trees are added to this as they are read.
    pub node_count: usize,
    /// A file has a namespace of its own, but files joined by `extends` share one. The root's comes first.
    pub namespaces: Vec<Namespace>,
    pub options: Vec<String>,
    pub option_headers: Vec<OptionsHeader>,
}

/// The names that the scores and conditions of some files may use.
#[derive(Default)]
pub(super) struct Namespace {
    pub inputs: Vec<Input>,
    /// The `places` of each of its files, with those that are extended first.
    pub places: Vec<Value>,
    /// The `influence` of each, in the same order.
    pub influence: Vec<Value>,
}

/// What kind of file is being loaded as a brain.
pub(super) enum FileKind {
    Brain,
    Tree {
        file: Value,
    },
    /// `conditions` holds the tactic's `start` and `end`.
    Tactic {
        file: Value,
        conditions: Fields,
    },
}

/// A field's value, and the namespace in which its inputs are looked up.
pub(super) struct WrittenField {
    pub value: Value,
    pub namespace: usize,
}

/// The fields of a node or of a scope, by name.
#[derive(Default)]
pub(super) struct Fields(HashMap<&'static str, WrittenField>);

impl Fields {
    pub fn get(&self, name: &str) -> Option<&WrittenField> {
        self.0.get(name)
    }

    pub fn remove(&mut self, name: &str) {
        self.0.remove(name);
    }

    /// Copies those of `names` that `record` has. Writing `None` takes an inherited field back to its default.
    pub fn update_from(&mut self, record: &Value, names: &[&'static str], namespace: usize) {
        for &name in names {
            match record.field(name) {
                None => {}
                Some(value) if value.is_none() => self.remove(name),
                Some(value) => {
                    self.0.insert(name, WrittenField { value: value.clone(), namespace });
                }
            }
        }
    }

    /// Reads a field. Gives `None` if it is left out or faulty.
    pub fn read<'a, T>(
        &'a self,
        name: &str,
        read: impl FnOnce(&'a Value) -> Result<T, Diagnostic>,
        faults: &mut Diagnostics,
    ) -> Option<T> {
        faults.keep(read(&self.get(name)?.value))
    }
}

#[derive(Default)]
pub(super) struct ScopeOutline {
    pub fields: Fields,
    pub nodes: Vec<NodeOutline>,
    /// The namespace of each included brain or file of options whose top nodes are in this scope.
    pub included: Vec<usize>,
    index_by_id: HashMap<String, usize>,
}

impl ScopeOutline {
    pub fn index_of(&self, id: &str) -> Option<usize> {
        self.index_by_id.get(id).copied()
    }

    pub fn push(&mut self, node: NodeOutline) {
        self.index_by_id.insert(node.id.clone(), self.nodes.len());
        self.nodes.push(node);
    }

    /// The node with a path such as `survive/heal`.
    pub fn find(&mut self, path: &str) -> Option<&mut NodeOutline> {
        match path.split_once('/') {
            Some((id, rest)) => self.find(id)?.scope.as_mut()?.find(rest),
            None => {
                let index = self.index_of(path)?;
                Some(&mut self.nodes[index])
            }
        }
    }

    /// Each scope in it that has a slot, at any depth: the path of the node that leads to it, and the slot's name.
    pub fn slots(&self) -> Vec<(String, String)> {
        let own = self.fields.get("slot").and_then(|slot| slot.value.text().ok());
        let mut slots = Vec::from_iter(own.map(|name| (String::new(), name.to_owned())));
        for node in &self.nodes {
            for (below, name) in node.scope.iter().flat_map(Self::slots) {
                let path = if below.is_empty() { node.id.clone() } else { format!("{}/{below}", node.id) };
                slots.push((path, name));
            }
        }
        slots
    }

    /// Adds to each namespace's list what comes before the paths of its nodes, wherever it is included.
    pub fn collect_prefixes(&self, prefix: &str, prefixes: &mut [Vec<String>]) {
        for &namespace in &self.included {
            prefixes[namespace].push(prefix.to_owned());
        }
        for node in &self.nodes {
            if let Some(scope) = &node.scope {
                scope.collect_prefixes(&format!("{prefix}{}/", node.id), prefixes);
            }
        }
    }

    /// The path of every node in it, at any depth.
    pub fn paths(&self) -> Vec<String> {
        let mut paths = Vec::new();
        for node in &self.nodes {
            paths.push(node.id.clone());
            for below in node.scope.iter().flat_map(Self::paths) {
                paths.push(format!("{}/{below}", node.id));
            }
        }
        paths
    }
}

#[derive(Default)]
pub(super) struct NodeOutline {
    pub id: String,
    pub fields: Fields,
    /// The curves that overrides put in place of those in its score.
    pub replacements: Vec<CurveReplacement>,
    pub scope: Option<ScopeOutline>,
    /// Its record, then each override of it.
    pub written: Vec<Value>,
}

impl NodeOutline {
    pub fn blank(id: &str) -> Self {
        Self { id: id.to_owned(), ..Self::default() }
    }
}
