//! Who wins among the eligible nodes of a scope. Both evaluators end up here.

use crate::{
    brain::{Brain, Pick, Scope},
    controller::state::{Choice, RunState},
    score::{Strength, momentum_bonus},
};

/// An eligible choice.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bid {
    pub choice: Choice,
    pub value: f32,
    pub rank: i64,
    pub running: bool,
    /// Running, and the action below it has not just ended.
    pub unfinished: bool,
    pub committed: bool,
}

/// The position of the winning bid. Bids are in file order or, for a machine, in its order of preference.
pub(crate) fn pick(brain: &Brain, scope: &Scope, bids: &[Bid], state: &RunState) -> Option<usize> {
    let rank = bids.iter().map(|bid| bid.rank).max()?;
    let rivals = || bids.iter().enumerate().filter(move |(_, bid)| bid.rank == rank);
    if let Some((position, _)) = rivals().find(|(_, bid)| bid.committed) {
        return Some(position);
    }
    let winner = match scope.pick {
        Pick::First | Pick::Machine => {
            let first = rivals().next()?.1.choice.node;
            strongest(rivals().take_while(|(_, bid)| bid.choice.node == first), scope.momentum)
        }
        Pick::Best => strongest(rivals(), scope.momentum),
        Pick::Weighted { within } => {
            let best = strongest(rivals(), 0.0)?;
            let is_in_band =
                |(_, bid): &(usize, &Bid)| bid.rank == rank && bid.value >= best.1.value - within;
            rivals().filter(is_in_band).find(|(_, bid)| bid.unfinished).or_else(|| {
                let band = || best_of_each_node(bids).filter(is_in_band);
                // Another scope, or a second draw after a fall-back, gets another number.
                let salt = brain.nodes()[bids[0].choice.node].key.0.wrapping_add(bids.len() as u64);
                let mut left = state.draw(salt) * band().map(|(_, bid)| bid.value.max(0.0)).sum::<f32>();
                let drawn = band().find(|(_, bid)| {
                    left -= bid.value.max(0.0);
                    left < 0.0
                });
                drawn.or(Some(best))
            })
        }
    };
    winner.map(|(position, _)| position)
}

/// What momentum adds to a node's value when it is compared with the other nodes of its scope.
///
/// Only `Best` compares nodes by value. `First` and `Machine` use momentum only among one node's targets.
pub(crate) fn momentum_against_siblings(scope: &Scope, is_running: bool) -> f32 {
    match scope.pick {
        Pick::Best => momentum_bonus(scope.momentum, is_running),
        Pick::First | Pick::Machine | Pick::Weighted { .. } => 0.0,
    }
}

/// A tie goes to the one that is running, and then to the first.
fn strongest<'a>(bids: impl Iterator<Item = (usize, &'a Bid)>, momentum: f32) -> Option<(usize, &'a Bid)> {
    let strength = |bid: &Bid| Strength::new(bid.value, momentum, bid.running);
    bids.reduce(|best, next| if strength(next.1) > strength(best.1) { next } else { best })
}

/// A node with many candidates has no more chances in a draw than a node with one.
fn best_of_each_node(bids: &[Bid]) -> impl Iterator<Item = (usize, &Bid)> {
    let mut start = 0;
    bids.chunk_by(|a, b| a.choice.node == b.choice.node).filter_map(move |of_node| {
        start += of_node.len();
        strongest((start - of_node.len()..).zip(of_node), 0.0)
    })
}
