//! When the nodes that clocks time last started or stopped.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::RunState;
use crate::{
    brain::{Brain, Node, NodeKey},
    clock::Nanos,
    score::{ClockKind, NodeClock},
};

/// The time at which a timed node started, if it is running, and otherwise at which it stopped.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct LastChange {
    node: NodeKey,
    time: Nanos,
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

    /// A clock's value in seconds. It is `None` for `since` on a node that has never run.
    pub(crate) fn read_clock(&self, brain: &Brain, clock: &NodeClock, now: Duration) -> Option<f32> {
        let readings =
            clock.nodes.iter().filter_map(|node| self.reading(&brain.nodes()[*node], clock.kind, now));
        let seconds = match clock.kind {
            ClockKind::Since => readings.min()?,
            ClockKind::Running => readings.max().unwrap_or_default(),
        };
        // Thirty steps of 1/30 s fall a few nanoseconds short of a second, and must still read as one.
        let tenths_of_milliseconds = (seconds.as_secs_f64() * 1e4).round();
        Some((tenths_of_milliseconds / 1e4) as f32)
    }

    fn reading(&self, node: &Node, kind: ClockKind, now: Duration) -> Option<Duration> {
        let mut changes = self.extras.iter().flat_map(|extras| &extras.last_changes);
        let changed = changes.find(|change| change.node == node.key).map(|change| change.time);
        let time_since = |time: Nanos| now.saturating_sub(time.duration());
        match (kind, self.step_of(node)) {
            (ClockKind::Since, Some(_)) | (ClockKind::Running, None) => Some(Duration::ZERO),
            (ClockKind::Since, None) => changed.map(time_since),
            // There is no record if an edit added the clock while the node was running.
            (ClockKind::Running, Some(step)) => Some(time_since(changed.unwrap_or(step.since))),
        }
    }
}
