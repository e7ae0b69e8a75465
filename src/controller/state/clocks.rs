//! When the nodes that clocks time last started or stopped.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::RunState;
use crate::{
    brain::{Brain, Node, NodeKey},
    clock::Nanos,
    score::ClockKind,
};

/// The time at which a timed node started, if it is running, and otherwise at which it stopped.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct LastChange {
    node: NodeKey,
    time: Nanos,
}

/// What a clock counts from, until one of its nodes starts or stops.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ClockStart(Nanos);

impl ClockStart {
    /// The clock stands at zero, since it starts at a time that never comes.
    const STOPPED: Self = Self(Nanos::NEVER);
    /// The clock is `since` a node that has never run.
    const NEVER_RUN: Self = Self(Nanos(Nanos::NEVER.0 - 1));

    /// The clock's value, if it has one.
    #[inline]
    pub fn seconds(self, now: Nanos) -> Option<f32> {
        // Thirty steps of 1/30 s fall a few nanoseconds short of a second, and must still read as one.
        let nanos = now.0.saturating_sub(self.0.0);
        let tenths_of_milliseconds = nanos.saturating_add(50_000) / 100_000;
        (self != Self::NEVER_RUN).then_some((tenths_of_milliseconds as f64 / 1e4) as f32)
    }
}

impl RunState {
    /// Remembers that a node has started or stopped, if a clock times it.
    #[inline]
    pub(super) fn note_change(&mut self, node: &Node, now: Duration) {
        if node.is_timed {
            let changes = &mut self.extras.get_or_insert_default().last_changes;
            changes.retain(|change| change.node != node.key);
            changes.push(LastChange { node: node.key, time: now.into() });
        }
    }

    /// What one of a brain's clocks counts from. `clock` is its position among them.
    pub(crate) fn clock_start(&self, brain: &Brain, clock: usize) -> ClockStart {
        let Some(clock) = brain.inputs()[brain.0.clocks[clock]].clock() else { return ClockStart::NEVER_RUN };
        let nodes = clock.nodes.iter().map(|node| &brain.nodes()[*node]);
        match clock.kind {
            ClockKind::Since if nodes.clone().any(|node| self.step_of(node).is_some()) => ClockStart::STOPPED,
            ClockKind::Since => nodes
                .filter_map(|node| self.last_change(node))
                .max()
                .map_or(ClockStart::NEVER_RUN, ClockStart),
            ClockKind::Running => {
                // There is no record if an edit added the clock while the node was running.
                let started =
                    |node| self.step_of(node).map(|step| self.last_change(node).unwrap_or(step.since));
                nodes.filter_map(started).min().map_or(ClockStart::STOPPED, ClockStart)
            }
        }
    }

    fn last_change(&self, node: &Node) -> Option<Nanos> {
        let mut changes = self.extras.iter().flat_map(|extras| &extras.last_changes);
        changes.find(|change| change.node == node.key).map(|change| change.time)
    }
}
