//! `*.options.ron`: nodes that an item or an object brings into a slot of a brain.

use std::io;

use super::{Brain, Node};
use crate::file::{self, Diagnostic, Diagnostics, Linker, Record, Value, normalise};

pub(super) const OPTIONS_FIELDS: [&str; 9] =
    ["slot", "nodes", "sources", "reserved", "inputs", "places", "influence", "about", "version"];

pub(crate) fn is_options_file(path: &str) -> bool {
    path.to_lowercase().ends_with(".options.ron")
}

/// What an options file says besides its nodes and its inputs.
#[derive(Clone, Debug)]
pub(crate) struct OptionsHeader {
    pub path: String,
    pub slot: String,
    /// The name of the set of targets that holds the entities which bring these options.
    pub sources: Option<String>,
    /// Only one bot at a time may have each of those as its target.
    pub is_reserved: bool,
}

impl OptionsHeader {
    pub(super) fn read(file: &Value, faults: &mut Diagnostics) -> Option<Self> {
        let record = Record::new(file, "a file of options", &OPTIONS_FIELDS, faults)?;
        record.optional("about", Value::text, faults);
        let slot = record.required("slot", Value::label, faults);
        let nodes = record.require("nodes", faults);
        let sources = record.optional("sources", Value::label, faults).map(str::to_owned);
        let is_reserved = record.optional("reserved", Value::flag, faults).unwrap_or(false);
        if let Some(reserved) = record.get("reserved").filter(|_| is_reserved && sources.is_none()) {
            let help = "add `sources: \"name\"`, and give a node `for_each: \"name\"`";
            faults.push(reserved.error("there are no `sources` to reserve").with_help(help));
        }
        nodes?;
        Some(Self { path: file.source().path().to_owned(), slot: slot?.to_owned(), sources, is_reserved })
    }
}

impl Brain {
    /// Like [`load_with`](Self::load_with), with the nodes of some `*.options.ron` files in the brain's slots.
    pub fn load_with_options(
        path: &str,
        options: &[impl AsRef<str>],
        mut read: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, Diagnostics> {
        let mut options: Vec<String> = options.iter().map(|path| normalise(path.as_ref())).collect();
        options.sort();
        options.dedup();
        // A game takes only options that are valid by themselves, since they must suit any brain with the slot.
        for path in &options {
            Self::load_with(path, &mut read)?;
        }
        file::load_with(path, read, |linker: &mut Linker, path| {
            Self::link_with_options(linker, path, &options)
        })
    }

    /// The names of its slots. One name may be on several scopes.
    pub(crate) fn slots(&self) -> impl Iterator<Item = &str> {
        self.0.scopes.iter().filter_map(|scope| scope.slot.as_deref())
    }

    /// The slot that it is for, if it was loaded from an options file by itself.
    pub(crate) fn wanted_slot(&self) -> Option<&str> {
        self.0
            .option_headers
            .iter()
            .find(|header| header.path == self.path())
            .map(|header| header.slot.as_str())
    }

    /// Whether a path could be that of an option, or of a node below one, which may be absent now.
    pub(crate) fn may_get_node(&self, path: &str) -> bool {
        let is_in_slot_of = |owner: &Node| {
            self.child_scope(owner).is_some_and(|scope| scope.slot.is_some())
                && path.strip_prefix(owner.path()).is_some_and(|rest| rest.starts_with('/'))
        };
        self.0.scopes[0].slot.is_some() || self.nodes().iter().any(is_in_slot_of)
    }
}

pub(super) fn unknown_slot(file: &Value, slot: &str, known: &[String]) -> Diagnostic {
    let error = file.field("slot").unwrap_or(file).error(format!("the brain has no slot {slot:?}"));
    match known {
        [] => error.with_help(format!("add `slot: {slot:?}` to the brain, or to one of its scopes")),
        _ => error.with_choices("it has", slot, known.iter().map(String::as_str)),
    }
}
