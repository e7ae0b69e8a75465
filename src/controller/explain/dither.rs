//! Finding dithering in one bot's decisions: two nodes that keep taking turns.

use std::{collections::BTreeMap, time::Duration};

use super::{Explanation, Verdict, inspection::Inspection};
use crate::{
    brain::{Brain, Node, Pick},
    file::Diagnostic,
};

/// A switch counts as reversed if the bot switches back within this long.
const REVERSAL_WINDOW: Duration = Duration::from_secs(1);
/// Two nodes dither if there are this many reversals between them within [`BURST_WINDOW`].
const BURST_REVERSALS: usize = 3;
const BURST_WINDOW: Duration = Duration::from_secs(10);

/// Two nodes of one scope that dither.
#[derive(Clone)]
pub(crate) struct Dither {
    brain: Brain,
    /// The indices of the two nodes, the lower first.
    nodes: [usize; 2],
    /// The time of each reversal.
    reversals: Vec<Duration>,
    /// How many of the reversals were decided by value, and not by a condition or a rank.
    reversals_by_value: usize,
    /// The most that one node led the other by, before those reversals.
    largest_lead: f32,
}

/// One node's taking over from a sibling that was still running.
struct Switch {
    from: usize,
    to: usize,
    time: Duration,
    /// The most that `to` has led by since. It is `None` once `from` has been ruled out, which no momentum
    /// would mend.
    lead: Option<f32>,
}

/// Finds the pairs of nodes that dither in some decisions, which are in order and all by `brain`.
pub(crate) fn find_dithering<'a>(
    brain: &Brain,
    decisions: impl Iterator<Item = &'a Inspection>,
) -> Vec<Dither> {
    // The key is the index of a scope.
    let mut last_switches: BTreeMap<usize, Switch> = BTreeMap::new();
    let mut pairs: BTreeMap<[usize; 2], Dither> = BTreeMap::new();
    for decision in decisions {
        let explanation = decision.explanation();
        for node in explanation.winners().flat_map(|winner| brain.lineage(winner)) {
            if explanation.was_running(node) {
                if let Some(switch) = last_switches.get_mut(&node.scope)
                    && switch.to == node.index
                {
                    let lead = lead_by_value(explanation, node, &brain.nodes()[switch.from]);
                    switch.lead = switch.lead.zip(lead).map(|(before, now)| before.max(now));
                }
                continue;
            }

            let previous = last_switches.remove(&node.scope);
            let mut siblings = brain.nodes_in(brain.scope_of(node));
            let Some(replaced) = siblings.find(|sibling| explanation.was_running(sibling)) else { continue };
            let lead = lead_by_value(explanation, node, replaced);
            let switch = Switch { from: replaced.index, to: node.index, time: decision.now, lead };
            if let Some(previous) = previous.filter(|previous| switch.reverses(previous)) {
                let nodes = [switch.from.min(switch.to), switch.from.max(switch.to)];
                pairs
                    .entry(nodes)
                    .or_insert_with(|| Dither::new(brain, nodes))
                    .add_reversal(&previous, &switch);
            }
            last_switches.insert(node.scope, switch);
        }
    }
    pairs.into_values().filter(Dither::has_burst).collect()
}

/// How far one node's value is above a sibling's, if it is their values that decided between them.
fn lead_by_value(explanation: &Explanation, ahead: &Node, behind: &Node) -> Option<f32> {
    let is_by_value = explanation.verdict(behind) == Verdict::Lost
        && explanation.verdict(ahead) != Verdict::Ordered
        && ahead.rank == behind.rank
        && explanation.scope_of(ahead).pick == Pick::Best;
    let lead = explanation.value(ahead)? - explanation.value(behind)?;
    is_by_value.then_some(lead)
}

impl Switch {
    fn reverses(&self, previous: &Self) -> bool {
        self.from == previous.to
            && self.to == previous.from
            && self.time.saturating_sub(previous.time) <= REVERSAL_WINDOW
    }
}

impl Dither {
    fn new(brain: &Brain, nodes: [usize; 2]) -> Self {
        Self { brain: brain.clone(), nodes, reversals: Vec::new(), reversals_by_value: 0, largest_lead: 0.0 }
    }

    fn add_reversal(&mut self, away: &Switch, back: &Switch) {
        self.reversals.push(back.time);
        if let Some(lead) = away.lead
            && back.lead.is_some()
        {
            self.largest_lead = self.largest_lead.max(lead);
            self.reversals_by_value += 1;
        }
    }

    fn has_burst(&self) -> bool {
        let length = |burst: &[Duration]| burst[BURST_REVERSALS - 1].saturating_sub(burst[0]);
        self.reversals.windows(BURST_REVERSALS).any(|burst| length(burst) <= BURST_WINDOW)
    }

    /// The brain's path and the nodes' indices, which identify the same dithering in different bots.
    pub fn pair(&self) -> (&str, [usize; 2]) {
        (self.brain.path(), self.nodes)
    }

    /// The first of the two nodes.
    pub fn node(&self) -> &Node {
        &self.brain.nodes()[self.nodes[0]]
    }

    /// The least momentum, in hundredths, that would stop the dithering, if most reversals were decided by
    /// value.
    pub fn momentum(&self) -> Option<f32> {
        let is_mostly_by_value = 2 * self.reversals_by_value > self.reversals.len();
        is_mostly_by_value.then(|| ((self.largest_lead * 100.0).floor() + 1.0) / 100.0)
    }

    /// A diagnostic that names the bot, and says what would stop the dithering.
    pub fn finding(&self, bot: &str) -> Diagnostic {
        let [first, second] = self.nodes.map(|node| self.brain.nodes()[node].path());
        let message = format!(
            "the nodes {first:?} and {second:?} dither: {bot} switched and came back within a second, {} times",
            self.reversals.len()
        );
        let help = match self.momentum() {
            Some(momentum) => format!("a `momentum` of {momentum} on their scope would have stopped that"),
            None => "a condition or a threshold flickers, so momentum will not help; add `commit: Seconds(1)`, or a `keep` that is looser than `when`".to_owned(),
        };
        self.node().written[0].error(message).with_help(help).about_node(first)
    }
}
