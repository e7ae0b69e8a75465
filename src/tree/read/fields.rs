//! Reading what is between the brackets of one node of a tree.

use std::time::Duration;

use crate::{
    file::{Diagnostic, Diagnostics, Family, NumberField, Record, Value},
    score::{MOMENTUM, THRESHOLD},
    tree::{
        ActionCall, RowKind, TreeNodeKind,
        syntax::{FAILURES, LONGEST_WAIT, SECONDS, SHORTEST_WAIT, SUCCESSES, TIMES},
    },
};

/// Each draw looks at every child, and one tick may draw them all.
const MAX_DRAWN_CHILDREN: usize = 250;

/// A node whose own fields have been read, and whose children have not.
pub(super) struct ParsedNode<'v> {
    pub kind: RowKind,
    pub children: Vec<&'v Value>,
}

/// Reads what is between a node's brackets, with one method for each way in which nodes are written.
pub(super) struct NodeFields<'v, 'f> {
    pub kind: TreeNodeKind,
    pub value: &'v Value,
    pub faults: &'f mut Diagnostics,
}

impl<'v> NodeFields<'v, '_> {
    fn arguments<const N: usize>(&mut self) -> Option<&'v [Value; N]> {
        self.faults.keep(self.kind.arguments(self.value))
    }

    fn record(&mut self) -> Option<Record<'v, 'static>> {
        self.kind.record(self.value, self.faults)
    }

    pub fn bare(&mut self, kind: RowKind) -> Option<ParsedNode<'v>> {
        self.arguments::<0>()?;
        Some(ParsedNode { kind, children: Vec::new() })
    }

    pub fn with_child(&mut self, kind: RowKind) -> Option<ParsedNode<'v>> {
        let [child] = self.arguments()?;
        Some(ParsedNode { kind, children: vec![child] })
    }

    pub fn with_children(&mut self, kind: RowKind) -> Option<ParsedNode<'v>> {
        let [list] = self.arguments()?;
        let children = self.faults.keep(children_in(list))?;
        Some(ParsedNode { kind, children })
    }

    pub fn with_drawn_children(&mut self, kind: RowKind) -> Option<ParsedNode<'v>> {
        let node = self.with_children(kind)?;
        if node.children.len() > MAX_DRAWN_CHILDREN {
            let error =
                self.value.error(format!("a random control has at most {MAX_DRAWN_CHILDREN} children"));
            self.faults.push(error.with_help("group them in further random controls"));
            return None;
        }
        Some(node)
    }

    pub fn with_branches(&mut self, kind: RowKind) -> Option<ParsedNode<'v>> {
        let record = self.record()?;
        let condition = record.require("condition", self.faults);
        let then = record.require("then", self.faults);
        let mut children = vec![condition?, then?];
        children.extend(record.get("otherwise"));
        Some(ParsedNode { kind, children })
    }

    pub fn with_count(&mut self, kind: fn(Option<u64>) -> RowKind) -> Option<ParsedNode<'v>> {
        let record = self.record()?;
        let times = TIMES.read_count(&record, self.faults).map(|times| times as u64);
        let child = record.require("child", self.faults)?;
        Some(ParsedNode { kind: kind(times), children: vec![child] })
    }

    pub fn with_timer(&mut self, kind: fn(Duration) -> RowKind) -> Option<ParsedNode<'v>> {
        let record = self.record()?;
        let length = SECONDS.read_seconds(&record, self.faults);
        let child = record.require("child", self.faults);
        Some(ParsedNode { kind: kind(length?), children: vec![child?] })
    }

    pub fn with_number(&mut self, field: NumberField, kind: fn(f32) -> RowKind) -> Option<ParsedNode<'v>> {
        let record = self.record()?;
        let number = field.read(&record, self.faults);
        let child = record.require("child", self.faults);
        Some(ParsedNode { kind: kind(number?), children: vec![child?] })
    }

    pub fn random_wait(&mut self) -> Option<ParsedNode<'v>> {
        let record = self.record()?;
        let shortest = SHORTEST_WAIT.read_seconds(&record, self.faults);
        let longest = LONGEST_WAIT.read_seconds(&record, self.faults);
        let lengths = shortest?..=longest?;
        if lengths.is_empty() {
            self.faults.push(self.value.error("`min` is more than `max`").with_help("swap the two"));
            return None;
        }
        Some(ParsedNode { kind: RowKind::RandomWait(lengths), children: Vec::new() })
    }

    pub fn wait(&mut self) -> Option<ParsedNode<'v>> {
        let [length] = self.arguments()?;
        let length = self.faults.keep(length.seconds())?;
        Some(ParsedNode { kind: RowKind::Wait(length), children: Vec::new() })
    }

    pub fn utility(&mut self) -> Option<ParsedNode<'v>> {
        let record = self.record()?;
        let momentum = MOMENTUM.read(&record, self.faults)?;
        let threshold = THRESHOLD.read(&record, self.faults)?;
        let children = record.required("options", children_in, self.faults)?;
        Some(ParsedNode { kind: RowKind::Utility { momentum, threshold }, children })
    }

    /// Reads `Parallel([…])` or `Parallel(children: […], …)`, or the same for `ParallelAll`.
    pub fn parallel(&mut self) -> Option<ParsedNode<'v>> {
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
        let kind = if self.kind == TreeNodeKind::ParallelAll {
            RowKind::ParallelAll { failures }
        } else {
            RowKind::Parallel { successes, failures }
        };
        Some(ParsedNode { kind, children })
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
    pub fn action(&mut self, position: usize) -> Option<ActionCall> {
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
        Some(ActionCall {
            name,
            place: written_name.place.clone(),
            with,
            position,
            is_check,
            sets: Vec::new(),
        })
    }
}

fn children_in(list: &Value) -> Result<Vec<&Value>, Diagnostic> {
    Ok(list.list("node")?.iter().collect())
}
