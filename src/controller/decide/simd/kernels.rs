//! The vectorised loops of a pick. They use `&` and `|`, since `&&` and `||` would branch.

use super::standing::Standing;
use crate::{
    brain::{Node, Pick, Scope},
    controller::state::PackedState,
    score::vectorised,
};

/// Stored as a truth where the node is eligible and committed.
pub(super) const COMMITTED: f32 = 2.0;

/// One node's results in each lane.
#[derive(Clone, Copy)]
pub(super) struct Challenger<'a> {
    pub scope: &'a Scope,
    pub node: &'a Node,
    /// Each lane's state. The node counts as running where that is at or below it.
    pub states: &'a [PackedState],
    pub values: &'a [f32],
    /// The truth of its condition: 0, 1, NaN or [`COMMITTED`]. With none, it is 1 in every lane.
    pub truths: Option<&'a [f32]>,
}

impl Challenger<'_> {
    /// Raises each lane's standing to the node's, if that is higher. With `only_if_running`, other lanes are left.
    #[inline(always)]
    fn raise(self, standings: &mut [Standing], only_if_running: bool) {
        let Self { scope, node, states, values, truths } = self;
        let first_below = node.index as u32;
        let count_below = (node.end - node.index) as u32;
        let threshold = scope.threshold;
        let by_value = scope.pick != Pick::First;
        let momentum = if scope.pick == Pick::Best { scope.momentum } else { 0.0 };

        // The macro gives each of the two cases a loop of its own, compiled for the caller's instructions.
        macro_rules! raise_each {
            ($truths:expr) => {
                for (((best, state), &value), truth) in
                    standings.iter_mut().zip(states).zip(values).zip($truths)
                {
                    let is_running = state.node().wrapping_sub(first_below) < count_below;
                    let is_committed = truth == COMMITTED;
                    let with_momentum = if is_running { value + momentum } else { value };
                    let uncommitted_strength = if by_value { with_momentum } else { 0.0 };
                    let strength = if is_committed { f32::INFINITY } else { uncommitted_strength };

                    let is_eligible = is_committed | ((truth == 1.0) & (value > threshold));
                    let counts = is_eligible & (is_running | !only_if_running);
                    let read_nan = truth.is_nan() | ((truth != 0.0) & value.is_nan());

                    let own = Standing::new(node, strength, is_running & by_value);
                    let own = if counts { own } else { Standing::NONE };
                    *best = (*best).max(if read_nan { Standing::DEFERRED } else { own });
                }
            };
        }
        match truths {
            None => raise_each!(values.iter().map(|_| 1.0f32)),
            Some(truths) => raise_each!(truths.iter().copied()),
        }
    }
}

vectorised! {
    /// Makes a node the leader in each lane where it is eligible and ahead, and defers where it has read a NaN.
    pub(super) fn challenge(leaders: &mut [Standing], challenger: Challenger) {
        challenger.raise(leaders, false);
    }

    /// Makes a node the incumbent in each lane where it is running and eligible.
    pub(super) fn note_incumbents(incumbents: &mut [Standing], challenger: Challenger) {
        challenger.raise(incumbents, true);
    }

    /// Keeps each earlier draw whose value is still `within` of the best, and defers the lanes that need a new one.
    pub(super) fn keep_draws(leaders: &mut [Standing], incumbents: &[Standing], within: f32) {
        for (leader, incumbent) in leaders.iter_mut().zip(incumbents) {
            let is_in_band = incumbent.strength() >= leader.strength() - within;
            let stands = (incumbent.rank() == leader.rank()) & (is_in_band | (*leader == Standing::NONE));
            *leader = if stands { *incumbent } else { Standing::DEFERRED };
        }
    }

    pub(super) fn nodes_of(standings: &[Standing], nodes: &mut [u32]) {
        for (node, standing) in nodes.iter_mut().zip(standings) {
            *node = standing.node();
        }
    }

    /// Adds each lane's own modifier to its value, and makes its truth 0 where that modifier is NaN.
    pub(super) fn adjust(modifiers: &[f32], values: &mut [f32], truths: &mut [f32]) {
        for ((modifier, value), truth) in modifiers.iter().zip(values).zip(truths) {
            *value += modifier;
            *truth = f32::from_bits(truth.to_bits() & u32::from(!modifier.is_nan()).wrapping_neg());
        }
    }
}

/// Visits each position at which a state, less the `ignored` flags, is not just its winner. Those are few.
#[inline]
pub(super) fn for_each_difference(
    states: &[PackedState],
    winners: &[u32],
    ignored: u32,
    mut visit: impl FnMut(usize),
) {
    const BLOCK: usize = 8;
    let differs = |(state, winner): (&PackedState, &u32)| !state.without(ignored).is_unchanged_by(*winner);
    let (state_blocks, _) = states.as_chunks::<BLOCK>();
    let (winner_blocks, _) = winners[..states.len()].as_chunks::<BLOCK>();
    for block in 0..=state_blocks.len() {
        let lanes = match state_blocks.get(block).zip(winner_blocks.get(block)) {
            // A fold with no early exit is vectorised, which `any` is not.
            Some((states, winners))
                if !states.iter().zip(winners).fold(false, |any, lane| any | differs(lane)) =>
            {
                continue;
            }
            _ => block * BLOCK..states.len().min((block + 1) * BLOCK),
        };
        for lane in lanes {
            if differs((&states[lane], &winners[lane])) {
                visit(lane);
            }
        }
    }
}
