//! Checking where a tree uses lasting actions. The game, `check` and `trace` share these rules.
//!
//! A lasting action is one component, so it can neither answer at once nor run twice at a time.

use std::{collections::HashMap, hash::Hash};

use super::{ActionCall, RowKind, Tree};
use crate::file::Diagnostics;

impl Tree {
    /// Reports each lasting action that a `Check` asks, and warns of each that restarts in every tick.
    pub(crate) fn check_lasting_guards(
        &self,
        is_lasting: impl Fn(&ActionCall) -> bool,
        faults: &mut Diagnostics,
    ) {
        for leaf in self.leaves.iter().filter(|leaf| leaf.is_check && is_lasting(leaf)) {
            let message =
                format!("the lasting action {:?} is used as a guard, which must answer at once", leaf.name);
            let help = "write `Action` in place of `Check`, or guard with a condition or an instant action";
            faults.push(leaf.place.error(message).with_help(help));
        }

        let restarted = (0..self.rows.len()).flat_map(|row| self.children_ticked_again(row));
        let leaves = restarted.filter_map(|child| self.first_action(child));
        for leaf in leaves.filter(|leaf| !leaf.is_check && is_lasting(leaf)) {
            let message = format!(
                "the lasting action {:?} starts again in the tick after it ends, and stops what comes after it",
                leaf.name
            );
            let help = format!(
                "put what it achieves before it: `Selector([Above(…), Action({:?})])`; or use a control that is not reactive",
                leaf.name
            );
            faults.push(leaf.place.error(message).with_help(help).into_warning());
        }
    }

    /// Reports each lasting action that is in two branches of one parallel.
    ///
    /// `lasting_kind` is equal for leaves that cannot run together, and `None` for an instant action.
    pub(crate) fn check_parallels<K: Eq + Hash>(
        &self,
        lasting_kind: impl Fn(&ActionCall) -> Option<K>,
        faults: &mut Diagnostics,
    ) {
        let is_parallel = |row: &usize| {
            matches!(self.rows[*row].kind, RowKind::Parallel { .. } | RowKind::ParallelAll { .. })
        };
        for parallel in (0..self.rows.len()).filter(is_parallel) {
            let mut first_branches = HashMap::new();
            for branch in self.children(parallel) {
                for leaf in self.leaves_in(branch) {
                    let Some(kind) = lasting_kind(leaf) else { continue };
                    if *first_branches.entry(kind).or_insert(branch) != branch {
                        let message =
                            format!("the lasting action {:?} is in two branches of a Parallel", leaf.name);
                        let help = "a bot runs it only once at a time; put the two in a Sequence";
                        faults.push(leaf.place.error(message).with_help(help));
                    }
                }
            }
        }
    }

    /// The children that a row ticks again in every tick while a later child runs.
    fn children_ticked_again(&self, row: usize) -> Vec<usize> {
        let all_but_last = self.children(row).filter(|child| self.rows[*child].end < self.rows[row].end);
        // A selector's earlier branches are meant to be tried again. An action alone there is meant as a question.
        let is_bare_action = |child: &usize| {
            let mut rows = self.rows[self.span(*child)].iter();
            rows.all(|row| matches!(row.kind, RowKind::Invert | RowKind::Action(_)))
        };
        match self.rows[row].kind {
            RowKind::ReactiveSequence => all_but_last.collect(),
            RowKind::ReactiveSelector => all_but_last.filter(is_bare_action).collect(),
            RowKind::While => vec![row + 1],
            _ => Vec::new(),
        }
    }

    /// The action that runs first whenever a row starts, if no condition, timer or draw comes before it.
    fn first_action(&self, row: usize) -> Option<&ActionCall> {
        use RowKind::*;

        match self.rows[row].kind {
            Action(leaf) => Some(&self.leaves[leaf]),
            Sequence
            | Selector
            | ReactiveSequence
            | ReactiveSelector
            | MemorySequence
            | AsyncSequence
            | AsyncSelector
            | Parallel { .. }
            | ParallelAll { .. }
            | If
            | While
            | Invert
            | ForceSuccess
            | ForceFailure
            | Timeout(_)
            | Retry(_)
            | Repeat(Some(_))
            | Weighted(_) => self.first_action(row + 1),
            _ => None,
        }
    }
}
