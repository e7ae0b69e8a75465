//! Computing a node's inputs for only those candidates on which it can still be eligible.

use super::{Lane, LaneBots, LaneEntry};
use crate::{
    brain::Node,
    controller::{decide::InputSupply, inputs::Inputs, rules::eligibility::is_switched_on},
};

/// Drops the entries that are switched off, resting or ruled out by a condition, and fetches all that the
/// node reads for the others.
///
/// The parts of an `All` are tried in order, so an early part spares the inputs of the later ones.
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
    let set_of = |input: usize| bots.brain.inputs()[input].set;
    if bots.has_orders {
        let mut fetch = |input: usize| {
            if let Some(set) = set_of(input) {
                supply.fetch(input, entries.iter().map(|entry| entry.candidate_row(node, set, lanes)));
            }
        };
        node.score.for_each_input(&mut fetch);
        for condition in node.when.iter().chain(&node.keep) {
            condition.for_each_input(&mut fetch);
        }
        return;
    }
    entries.retain(|entry| {
        let state = bots.states[entry.lane];
        let target = entry.target(node, lanes, supply.inputs());
        is_switched_on(node, state) && state.resting_until(node, target, bots.now).is_none()
    });

    let uses_keep = |entry: &LaneEntry, inputs: &Inputs| {
        let target = entry.target(node, lanes, inputs);
        node.keep.is_some() && lanes[entry.lane].running_step(bots.states[entry.lane], node, target).is_some()
    };
    for entry in entries.iter_mut() {
        entry.uses_keep = uses_keep(entry, supply.inputs());
    }

    for (condition, is_keep) in [(&node.when, false), (&node.keep, true)] {
        for part in condition.iter().flat_map(|condition| condition.required_parts()) {
            part.for_each_input(&mut |input| {
                let Some(set) = set_of(input) else { return };
                let tested = entries.iter().filter(|entry| entry.uses_keep == is_keep);
                supply.fetch(input, tested.map(|entry| entry.candidate_row(node, set, lanes)));
            });
            let inputs = supply.inputs();
            entries.retain(|entry| {
                let read = |input: usize| match set_of(input) {
                    Some(set) => inputs.values(input)[entry.candidate_row(node, set, lanes)],
                    None => inputs.values(input)[bots.rows[entry.lane] as usize],
                };
                // An entry that reads a NaN stays, so that the NaN is reported.
                entry.uses_keep != is_keep || part.truth(&read) != 0.0
            });
        }
    }

    node.score.for_each_input(&mut |input| {
        if let Some(set) = set_of(input) {
            supply.fetch(input, entries.iter().map(|entry| entry.candidate_row(node, set, lanes)));
        }
    });
}
