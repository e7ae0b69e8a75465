//! Why a tree, or a branch of one, would fail before it had done anything.

use super::{WouldWin, inspection::Inspection};
use crate::{
    brain::{Brain, Node},
    score::Condition,
    text::{t, tr},
    tree::{RowKind, Tree},
};

/// A sentence names no more of a selector's conditions than this.
const MAX_ALTERNATIVES: usize = 3;

impl Inspection {
    /// What a branch of a node's tree needs to start and does not have, as in "health is below 30 (it is 60)".
    pub(crate) fn unmet_in_branch(&self, node: &Node, row: usize) -> Option<String> {
        Reader { brain: self.brain(), tree: node.tree()?, read: &self.reader(node) }.describe(row)
    }

    /// A clause such as "it would win if health fell to 28", with a warning if its tree would then fail at once.
    pub(crate) fn describe_win(&self, node: &Node, change: &WouldWin) -> String {
        let changed = self.inputs().position(change.input());
        let as_it_is = self.reader(node);
        let read = |input: usize| if Some(input) == changed { change.value() } else { as_it_is(input) };
        let unmet =
            node.tree().and_then(|tree| Reader { brain: self.brain(), tree, read: &read }.describe(0));
        match unmet {
            Some(unmet) => {
                tr!("would win if {change}, but its tree would fail unless {unmet}", change, unmet)
            }
            None => tr!("would win if {change}", change),
        }
    }
}

struct Reader<'a> {
    brain: &'a Brain,
    tree: &'a Tree,
    read: &'a dyn Fn(usize) -> f32,
}

impl<'a> Reader<'a> {
    fn describe(&self, row: usize) -> Option<String> {
        let unmet = self.unmet(row)?;
        let mut alternatives: Vec<String> =
            unmet.iter().take(MAX_ALTERNATIVES).map(|condition| self.with_values(condition)).collect();
        if unmet.len() > MAX_ALTERNATIVES {
            alternatives
                .push(tr!("one of {count} more conditions holds", count = unmet.len() - MAX_ALTERNATIVES));
        }
        Some(alternatives.join(&format!(", {} ", t("or"))))
    }

    fn with_values(&self, condition: &Condition) -> String {
        let inputs = self.brain.inputs();
        let mut read = Vec::new();
        condition.for_each_input(&mut |input| {
            if !read.contains(&input) {
                read.push(input);
            }
        });
        let subject = |input: usize| if read.len() == 1 { t("it") } else { inputs[input].name() };
        let value_of = |&input: &usize| {
            tr!(
                "{subject} is {value}",
                subject = subject(input),
                value = inputs[input].quantity((self.read)(input))
            )
        };
        let values: Vec<String> = read.iter().map(value_of).collect();
        format!("{} ({})", condition.describe(&|input| inputs[input].name().to_owned()), values.join(", "))
    }

    /// The first part of a condition that is false. One that reads a target which is not chosen yet is neither.
    fn false_part(&self, condition: &'a Condition) -> Option<Vec<&'a Condition>> {
        condition.required_parts().iter().find(|part| part.truth(&self.read) == 0.0).map(|part| vec![part])
    }

    /// The conditions of which one must become true for a row to get as far as an action. It is `None` if the
    /// row may get that far as things are.
    fn unmet(&self, row: usize) -> Option<Vec<&'a Condition>> {
        let tree = self.tree;
        let behind_gate = |when: Option<&'a Condition>| {
            when.and_then(|when| self.false_part(when)).or_else(|| self.unmet(row + 1))
        };
        match &tree.rows[row].kind {
            RowKind::Condition(condition) => self.false_part(condition),
            RowKind::Guard(gate) => behind_gate(gate.when.as_ref()),
            RowKind::Option(option) => behind_gate(option.gate.when.as_ref()),
            RowKind::Timeout(_) | RowKind::Cooldown(_) | RowKind::Repeat(_) | RowKind::Weighted(_) => {
                self.unmet(row + 1)
            }
            RowKind::Sequence | RowKind::ReactiveSequence => {
                // An action may make a later condition true, so only those before the first one count.
                let is_condition = |child: &usize| matches!(tree.rows[*child].kind, RowKind::Condition(_));
                let leading = tree.children(row).take_while(is_condition).count();
                tree.children(row).take(leading + 1).find_map(|child| self.unmet(child))
            }
            RowKind::Selector
            | RowKind::ReactiveSelector
            | RowKind::RandomSelector
            | RowKind::Utility { .. } => {
                let of_children: Option<Vec<_>> = tree.children(row).map(|child| self.unmet(child)).collect();
                Some(of_children?.concat()).filter(|all| !all.is_empty())
            }
            _ => None,
        }
    }
}
