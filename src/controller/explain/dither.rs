//! Finding, in one bot's decisions, two nodes that keep taking turns.

use std::{collections::BTreeMap, time::Duration};

use super::{Verdict, inspection::Inspection};
use crate::{
    brain::{Brain, Node, Pick},
    file::Diagnostic,
};

/// A switch that is taken back within this long was not a change of mind.
const UNDONE_WITHIN: Duration = Duration::from_secs(1);
/// It is dithering once this many are taken back within this long.
const BURST: (usize, Duration) = (3, Duration::from_secs(10));

/// Two nodes of one scope that dither.
#[derive(Clone)]
pub(crate) struct Dither {
    brain: Brain,
    nodes: [usize; 2],
    /// When each switch was taken back.
    times: Vec<Duration>,
    /// The most that one led the other by, in those that were decided by value.
    lead: f32,
    by_value: usize,
}

/// The time since one node took over from another that was still running.
struct Stint {
    from: usize,
    to: usize,
    since: Duration,
    /// `None` once the one that was left has been ruled out, which no momentum would mend.
    lead: Option<f32>,
}

/// `decisions` are in order, and all by `brain`.
pub(crate) fn find_dithering<'a>(
    brain: &Brain,
    decisions: impl Iterator<Item = &'a Inspection>,
) -> Vec<Dither> {
    let mut stints: BTreeMap<Option<usize>, Stint> = BTreeMap::new();
    let mut pairs: BTreeMap<[usize; 2], Dither> = BTreeMap::new();
    for decision in decisions {
        let explanation = decision.explanation();
        let lead = |ahead: &Node, behind: &Node| {
            let is_by_value = explanation.verdict(behind) == Verdict::Lost
                && ahead.rank == behind.rank
                && brain.scope_of(ahead).pick == Pick::Best;
            Some(explanation.value(ahead)? - explanation.value(behind)?).filter(|_| is_by_value)
        };
        for node in explanation.winner().into_iter().flat_map(|winner| brain.lineage(winner)) {
            if explanation.was_running(node) {
                if let Some(stint) = stints.get_mut(&node.parent).filter(|stint| stint.to == node.index) {
                    stint.lead =
                        stint.lead.zip(lead(node, &brain.nodes()[stint.from])).map(|(a, b)| a.max(b));
                }
                continue;
            }
            let before = stints.remove(&node.parent);
            let Some(left) =
                brain.nodes_in(brain.scope_of(node)).find(|other| explanation.was_running(other))
            else {
                continue;
            };
            stints.insert(
                node.parent,
                Stint { from: left.index, to: node.index, since: decision.now, lead: lead(node, left) },
            );
            let is_undone = |stint: &Stint| {
                (stint.from, stint.to) == (node.index, left.index)
                    && decision.now.saturating_sub(stint.since) <= UNDONE_WITHIN
            };
            if let Some(undone) = before.filter(is_undone) {
                let nodes = [node.index.min(left.index), node.index.max(left.index)];
                let pair = pairs.entry(nodes).or_insert_with(|| Dither {
                    brain: brain.clone(),
                    nodes,
                    times: Vec::new(),
                    lead: 0.0,
                    by_value: 0,
                });
                pair.times.push(decision.now);
                if let Some((most, _)) = undone.lead.zip(lead(node, left)) {
                    pair.lead = pair.lead.max(most);
                    pair.by_value = pair.by_value + 1;
                }
            }
        }
    }
    let has_a_burst = |pair: &Dither| {
        pair.times.windows(BURST.0).any(|burst| burst[BURST.0 - 1].saturating_sub(burst[0]) <= BURST.1)
    };
    pairs.into_values().filter(has_a_burst).collect()
}

impl Dither {
    pub fn pair(&self) -> (&str, [usize; 2]) {
        (self.brain.path(), self.nodes)
    }

    pub fn node(&self) -> &Node {
        &self.brain.nodes()[self.nodes[0]]
    }

    /// For their scope, if it is their values that cross.
    pub fn momentum(&self) -> Option<f32> {
        (2 * self.by_value > self.times.len()).then(|| ((self.lead * 100.0).floor() + 1.0) / 100.0)
    }

    pub fn finding(&self, bot: &str) -> Diagnostic {
        let [first, second] = self.nodes.map(|node| self.brain.nodes()[node].path());
        let message = format!(
            "the nodes {first:?} and {second:?} dither: {bot} switched and came back within a second, {} times",
            self.times.len()
        );
        let cure = match self.momentum() {
            Some(momentum) => format!("a `momentum` of {momentum} on their scope would have stopped that"),
            None => "a condition or a threshold flickers, so momentum will not help; add `commit: Seconds(1)`, or a `keep` that is looser than `when`".to_owned(),
        };
        self.node().written[0].error(message).with_help(cure).about_node(first)
    }
}
