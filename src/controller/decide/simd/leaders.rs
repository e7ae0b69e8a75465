//! The best node so far in each lane, and the vectorised comparisons that change it.
//!
//! The loops use `&` and `|`, since `&&` and `||` would branch.

use super::DEFERRED;
use crate::{
    brain::{Node, Pick, Scope},
    controller::state::PackedState,
    score::{Column, vectorised},
};

/// Stored as a truth where the node is eligible and committed.
pub(super) const COMMITTED: f32 = 2.0;

/// One node's results in each lane.
#[derive(Clone, Copy)]
pub(super) struct Challenger<'a> {
    pub node: &'a Node,
    /// Each lane's state. The node counts as running where that is at or below it.
    pub states: &'a [PackedState],
    pub values: &'a [f32],
    /// The truth of its condition: 0, 1, NaN or [`COMMITTED`]. With none, it is 1 in every lane.
    pub truths: Option<&'a [f32]>,
}

/// Nodes may challenge in any order, since the columns hold all that a pick compares.
#[derive(Clone, Debug, Default)]
pub(super) struct Leaders {
    /// The leader's index, [`PackedState::NO_NODE`] or [`DEFERRED`].
    pub nodes: Column<u32>,
    /// Its [`rank_order`](Node::rank_order). It is 0 with no leader, and above all others once deferred.
    pub ranks: Column<u32>,
    strengths: Column,
    /// Between equal strengths the lower number wins.
    tie_orders: Column<u32>,
}

impl Leaders {
    pub fn clear(&mut self, lanes: usize) {
        self.nodes[..lanes].fill(PackedState::NO_NODE);
        self.ranks[..lanes].fill(0);
    }

    pub fn copy_from(&mut self, other: &Self, lanes: usize) {
        self.nodes[..lanes].copy_from_slice(&other.nodes[..lanes]);
        self.ranks[..lanes].copy_from_slice(&other.ranks[..lanes]);
        self.strengths[..lanes].copy_from_slice(&other.strengths[..lanes]);
        self.tie_orders[..lanes].copy_from_slice(&other.tie_orders[..lanes]);
    }
}

/// The node that each lane runs in a weighted scope, if that is eligible. Its draw may stand.
#[derive(Debug, Default)]
pub(super) struct Incumbents {
    nodes: Column<u32>,
    /// Its [`rank_order`](Node::rank_order), or 0 where there is none.
    ranks: Column<u32>,
    /// Its value, which is infinite if it is committed.
    values: Column,
}

impl Incumbents {
    pub fn clear(&mut self, lanes: usize) {
        self.ranks[..lanes].fill(0);
    }

    pub fn set(&mut self, lane: usize, node: &Node, value: f32) {
        self.nodes[lane] = node.index as u32;
        self.ranks[lane] = node.rank_order;
        self.values[lane] = value;
    }
}

#[inline(always)]
fn is_running(node: &Node, state: PackedState) -> bool {
    state.node().wrapping_sub(node.index as u32) < (node.end - node.index) as u32
}

vectorised! {
    /// Makes a node the leader in each lane where it is eligible and ahead, and defers where it has read a NaN.
    pub(super) fn challenge(leaders: &mut Leaders, scope: &Scope, challenger: Challenger) {
        // Slices of one known length need no bounds checks in the loop.
        let Challenger { node, states, values, truths } = challenger;
        let length = values.len();
        let states = &states[..length];
        let nodes = &mut leaders.nodes[..length];
        let ranks = &mut leaders.ranks[..length];
        let strengths = &mut leaders.strengths[..length];
        let tie_orders = &mut leaders.tie_orders[..length];

        let index = node.index as u32;
        let rank = node.rank_order;
        let threshold = scope.threshold;
        let by_value = scope.pick != Pick::First;
        let momentum = if scope.pick == Pick::Best { scope.momentum } else { 0.0 };

        // The macro gives each case a loop of its own.
        macro_rules! challenge_each_lane {
            ($lane:ident => $truth:expr) => {
                for $lane in 0..length {
                    let value = values[$lane];
                    let truth: f32 = $truth;
                    let leader_rank = ranks[$lane];
                    let leader_strength = strengths[$lane];
                    let leader_tie_order = tie_orders[$lane];

                    let is_running = is_running(node, states[$lane]);
                    let is_committed = truth == COMMITTED;
                    let with_momentum = if is_running { value + momentum } else { value };
                    let uncommitted_strength = if by_value { with_momentum } else { 0.0 };
                    let strength = if is_committed { f32::INFINITY } else { uncommitted_strength };
                    let tie_order = if is_running & by_value { 0 } else { index + 1 };

                    let wins_tie = (strength == leader_strength) & (tie_order < leader_tie_order);
                    let is_stronger = (strength > leader_strength) | wins_tie;
                    let is_ahead = (rank > leader_rank) | ((rank == leader_rank) & is_stronger);
                    let wins = (is_committed | ((truth == 1.0) & (value > threshold))) & is_ahead;
                    let read_nan = truth.is_nan() | ((truth != 0.0) & value.is_nan());

                    let leader = nodes[$lane];
                    nodes[$lane] = if read_nan { DEFERRED } else if wins { index } else { leader };
                    ranks[$lane] = if read_nan { u32::MAX } else if wins { rank } else { leader_rank };
                    strengths[$lane] = if wins { strength } else { leader_strength };
                    tie_orders[$lane] = if wins { tie_order } else { leader_tie_order };
                }
            };
        }
        match truths.map(|truths| &truths[..length]) {
            None => challenge_each_lane!(lane => 1.0),
            Some(truths) => challenge_each_lane!(lane => truths[lane]),
        }
    }

    /// Makes a node the incumbent in each lane where it is running and eligible.
    pub(super) fn note_incumbents(incumbents: &mut Incumbents, scope: &Scope, challenger: Challenger) {
        let Challenger { node, states, values, truths } = challenger;
        let length = values.len();
        let states = &states[..length];
        let nodes = &mut incumbents.nodes[..length];
        let ranks = &mut incumbents.ranks[..length];
        let own_values = &mut incumbents.values[..length];
        let truths = truths.map(|truths| &truths[..length]);

        for lane in 0..length {
            let value = values[lane];
            let truth = truths.map_or(1.0, |truths| truths[lane]);
            let is_committed = truth == COMMITTED;
            let is_eligible = is_committed | ((truth == 1.0) & (value > scope.threshold));
            let is_incumbent = is_eligible & is_running(node, states[lane]);
            let value = if is_committed { f32::INFINITY } else { value };

            let old_node = nodes[lane];
            let old_rank = ranks[lane];
            let old_value = own_values[lane];
            nodes[lane] = if is_incumbent { node.index as u32 } else { old_node };
            ranks[lane] = if is_incumbent { node.rank_order } else { old_rank };
            own_values[lane] = if is_incumbent { value } else { old_value };
        }
    }

    /// Keeps each earlier draw whose value is still `within` of the best, and defers the lanes that need a new one.
    pub(super) fn keep_draws(leaders: &mut Leaders, incumbents: &Incumbents, within: f32, length: usize) {
        for lane in 0..length.min(leaders.nodes.len()) {
            let has_top_rank = incumbents.ranks[lane] == leaders.ranks[lane];
            let stands = has_top_rank & (incumbents.values[lane] >= leaders.strengths[lane] - within);
            let winner = if stands { incumbents.nodes[lane] } else { DEFERRED };
            leaders.nodes[lane] = if leaders.ranks[lane] == 0 { PackedState::NO_NODE } else { winner };
        }
    }

    /// Adds each lane's own modifier to its value, and makes its truth 0 where that modifier is NaN.
    pub(super) fn adjust(modifiers: &[f32], values: &mut [f32], truths: &mut [f32]) {
        for ((modifier, value), truth) in modifiers.iter().zip(values).zip(truths) {
            let old_truth = *truth;
            *value += modifier;
            *truth = if modifier.is_nan() { 0.0 } else { old_truth };
        }
    }
}
