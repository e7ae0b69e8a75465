//! Finding a node's candidates, and computing their inputs, only where it can still be eligible.

use super::{Lane, LaneBots, LaneEntry, LaneMask, NodeRows, each_lane};
use crate::{
    brain::Node,
    controller::{
        decide::supply::{InputSupply, fetch_for, fetch_unless_ruled_out},
        rules::eligibility::is_switched_on,
    },
};

/// Those of some lanes in which a node with `for_each` may be eligible, for all that the bot's own inputs tell.
pub(super) fn possible_lanes(
    lanes: LaneMask,
    bots: &LaneBots,
    node: &Node,
    supply: &impl InputSupply,
) -> LaneMask {
    if bots.has_orders {
        return lanes;
    }
    let when = node.ceiling.as_ref().and_then(|ceiling| ceiling.when.as_ref());
    let is_possible = |lane: &usize| {
        let state = bots.states[*lane];
        let read = |input: usize| supply.inputs().values(input)[bots.rows[*lane] as usize];
        let may_use_keep = node.keep.is_some() && state.running_on(node).is_some();
        is_switched_on(node, state)
            && state.resting_until(node, None, bots.now).is_none()
            && (may_use_keep || when.is_none_or(|when| when.truth(&read) != 0.0))
    };
    each_lane(lanes).filter(is_possible).fold(0, |possible, lane| possible | 1 << lane)
}

/// Drops the entries that are switched off, resting or ruled out by a condition, and fetches all that the
/// node reads for the others.
pub(super) fn for_possible_entries(
    entries: &mut Vec<LaneEntry>,
    lanes: &[Lane],
    bots: &LaneBots,
    node: &Node,
    supply: &mut impl InputSupply,
) {
    let has_target = bots.brain.lineage(node).any(|node| node.for_each.is_some());
    if !has_target {
        return;
    }
    let rows = NodeRows { bots, node, lanes };
    if bots.has_orders {
        let mut fetch = |input: usize| fetch_for(entries.iter(), &rows, input, supply);
        node.score.for_each_input(&mut fetch);
        for condition in node.when.iter().chain(&node.keep) {
            condition.for_each_input(&mut fetch);
        }
        return;
    }
    entries.retain_mut(|entry| {
        let state = bots.states[entry.lane];
        let target = entry.target(node, lanes, supply.inputs());
        entry.uses_keep =
            node.keep.is_some() && lanes[entry.lane].running_step(state, node, target).is_some();
        is_switched_on(node, state) && state.resting_until(node, target, bots.now).is_none()
    });
    fetch_unless_ruled_out(entries, &rows, node, supply);
}
