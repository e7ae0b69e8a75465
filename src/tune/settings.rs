//! The numbers outside scores that a search may move: the limits of conditions, lengths of time, and momentum.

use std::ops::RangeInclusive;

use super::part::{Part, PartKind, PartUser};
use crate::{
    brain::{Brain, Node},
    file::{Family, Value},
    score::{ConditionKind, MOMENTUM},
    tree::{TreeNodeKind, TreeRow},
};

/// Momentum is added to a value, so it moves on the scale of one.
const MOMENTUM_BOUNDS: RangeInclusive<f32> = 0.0..=1.0;

/// A part for each use of each such number that the brain's files write out.
pub(super) fn of(brain: &Brain) -> Vec<Part> {
    let mut finder = Finder { brain, parts: Vec::new() };
    for node in brain.nodes() {
        finder.add_node(node);
        for row in node.tree().into_iter().flat_map(|tree| &tree.rows) {
            finder.add_row(row, node);
        }
    }
    if let Ok(root) = Value::parse(&brain.0.source) {
        for node in brain.nodes().iter().filter(|node| node.parent.is_none()) {
            finder.add_momentum(&root, node, "the brain's momentum".to_owned());
        }
    }
    finder.parts
}

struct Finder<'a> {
    brain: &'a Brain,
    parts: Vec<Part>,
}

impl Finder<'_> {
    fn add_node(&mut self, node: &Node) {
        let path = node.path();
        // An override comes after the record that it changes, so the last to give a field counts.
        let field = |name: &str| node.written.iter().rev().find_map(|record| record.field(name));
        for condition in ["when", "keep"].into_iter().filter_map(field) {
            self.add_limits(condition, node, path);
        }
        self.add_seconds(field("cooldown"), node, format!("{path}'s cooldown"));
        let commitment = field("commit").and_then(|commit| commit.item(0));
        self.add_seconds(commitment, node, format!("{path}'s commitment"));
        if let Some(scope) = field("then") {
            self.add_momentum(scope, node, format!("{path}'s momentum"));
        }
    }

    fn add_row(&mut self, row: &TreeRow, node: &Node) {
        let written = &row.written[0];
        let branch = node.tree().map_or("", |tree| tree.branches[row.branch].as_str());
        let owner = if branch.is_empty() { node.path() } else { branch };
        let kind = row.node_kind();
        if matches!(kind, Some(TreeNodeKind::Condition(_))) {
            self.add_limits(written, node, owner);
        }
        for condition in ["when", "keep"].into_iter().filter_map(|name| written.field(name)) {
            self.add_limits(condition, node, owner);
        }
        let seconds =
            if kind == Some(TreeNodeKind::Wait) { written.item(0) } else { written.field("seconds") };
        self.add_seconds(seconds, node, format!("{owner}'s {}", row.description().name));
        self.add_momentum(written, node, format!("{owner}'s momentum"));
    }

    /// Leaves out `Equals`, and inputs with no range of their own, which are mostly a yes or a no.
    fn add_limits(&mut self, condition: &Value, node: &Node, owner: &str) {
        use ConditionKind::{Above, AtLeast, AtMost, Below};

        for comparison in condition.descendants() {
            if matches!(ConditionKind::of(comparison), Some(Above | Below | AtLeast | AtMost))
                && let [name, limit] = comparison.items()
                && let Some(input) =
                    self.brain.inputs().iter().find(|input| name.text().ok() == Some(input.name()))
                && input.has_range
            {
                let range = input.range.typical;
                let label = format!("{owner}'s {}", comparison.place.text());
                self.add(PartKind::Limit, limit, range.min()..=range.max(), node, label);
            }
        }
    }

    /// A time may shrink to nothing, or double.
    fn add_seconds(&mut self, written: Option<&Value>, node: &Node, label: String) {
        if let Some(written) = written
            && let Ok(seconds) = written.number()
            && seconds > 0.0
        {
            self.add(PartKind::Seconds, written, 0.0..=2.0 * seconds, node, label);
        }
    }

    fn add_momentum(&mut self, scope: &Value, node: &Node, label: String) {
        if let Some(written) = scope.field(MOMENTUM.name) {
            self.add(PartKind::Momentum, written, MOMENTUM_BOUNDS, node, label);
        }
    }

    fn add(
        &mut self,
        kind: PartKind,
        written: &Value,
        bounds: RangeInclusive<f32>,
        node: &Node,
        label: String,
    ) {
        let Ok(number) = written.number() else { return };
        let mut part = Part::setting(kind, &written.place, number, bounds);
        part.users.push(PartUser { node: node.index, input: None });
        part.label = Some(label);
        self.parts.push(part);
    }
}
