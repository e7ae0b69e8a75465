//! Which of a scope's eligible nodes wins.

use crate::{
    brain::{Brain, Pick, Scope},
    controller::state::{Choice, RunState},
    score::{Strength, momentum_bonus},
};

/// An eligible node on one target, with all that a pick compares.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bid {
    pub choice: Choice,
    pub value: f32,
    pub rank: i64,
    pub is_running: bool,
    /// The node is running, and the action below it has not just ended.
    pub is_unfinished: bool,
    pub is_committed: bool,
}

/// A bid, after its position in the scope's list of bids.
type IndexedBid<'a> = (usize, &'a Bid);

/// The position of the winning bid. Bids are in file order or, for a machine, in its order of preference.
pub(crate) fn pick(brain: &Brain, scope: &Scope, bids: &[Bid], state: &RunState) -> Option<usize> {
    let top_rank = bids.iter().map(|bid| bid.rank).max()?;
    if let Some((position, _)) = of_rank(bids, top_rank).find(|(_, bid)| bid.is_committed) {
        return Some(position);
    }

    let (position, _) = match scope.pick {
        Pick::First | Pick::Machine => {
            let (_, first) = of_rank(bids, top_rank).next()?;
            let of_first_node =
                of_rank(bids, top_rank).take_while(|(_, bid)| bid.choice.node == first.choice.node);
            strongest(of_first_node, scope.momentum)?
        }
        Pick::Best => strongest(of_rank(bids, top_rank), scope.momentum)?,
        Pick::Weighted { within } => draw_weighted(brain, bids, top_rank, within, state)?,
    };
    Some(position)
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

fn of_rank(bids: &[Bid], rank: i64) -> impl Iterator<Item = IndexedBid<'_>> {
    bids.iter().enumerate().filter(move |(_, bid)| bid.rank == rank)
}

/// The bid with the highest value after momentum. A tie goes to the one that is running, and then to the
/// first.
fn strongest<'a>(bids: impl Iterator<Item = IndexedBid<'a>>, momentum: f32) -> Option<IndexedBid<'a>> {
    let strength = |(_, bid): IndexedBid| Strength::new(bid.value, momentum, bid.is_running);
    bids.reduce(|best, next| if strength(next) > strength(best) { next } else { best })
}

/// Draws among the nodes whose values are `within` of the best, in proportion to those values.
///
/// An earlier draw stands until its action ends or its value leaves that band.
fn draw_weighted<'a>(
    brain: &Brain,
    bids: &'a [Bid],
    rank: i64,
    within: f32,
    state: &RunState,
) -> Option<IndexedBid<'a>> {
    let (best_position, best) = strongest(of_rank(bids, rank), 0.0)?;
    let is_in_band = |(_, bid): &IndexedBid| bid.rank == rank && bid.value >= best.value - within;
    if let Some(unfinished) = of_rank(bids, rank).filter(is_in_band).find(|(_, bid)| bid.is_unfinished) {
        return Some(unfinished);
    }

    let band = || best_of_each_node(bids).filter(is_in_band);
    let total_weight: f32 = band().map(|(_, bid)| bid.value.max(0.0)).sum();
    // The salt gives another number to another scope, and to a second draw after a fall-back.
    let salt = brain.nodes()[bids[0].choice.node].key.0.wrapping_add(bids.len() as u64);
    let mut remaining = state.draw(salt) * total_weight;
    for (position, bid) in band() {
        remaining -= bid.value.max(0.0);
        if remaining < 0.0 {
            return Some((position, bid));
        }
    }
    Some((best_position, best))
}

/// Each node's best bid, so that a node with many candidates has no more chances in a draw than a node with
/// one.
fn best_of_each_node(bids: &[Bid]) -> impl Iterator<Item = IndexedBid<'_>> {
    let mut next_position = 0;
    bids.chunk_by(|a, b| a.choice.node == b.choice.node).filter_map(move |node_bids| {
        let positions = next_position..;
        next_position += node_bids.len();
        strongest(positions.zip(node_bids), 0.0)
    })
}
