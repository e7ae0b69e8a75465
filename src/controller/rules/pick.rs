//! Which of a scope's eligible nodes wins.

use std::cmp::{Ordering, Reverse};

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

/// After this many winners in a row have had empty scopes, the other bids are sorted once. Searching them all for
/// each further pick would take a time that grows with the square of their number.
const MAX_SEARCHES: usize = 4;

/// Like [`pick`], when `earlier_picks` winners of this decision have had empty scopes and been removed from `bids`.
#[inline]
pub(crate) fn pick_next(
    brain: &Brain,
    scope: &Scope,
    bids: &mut Vec<Bid>,
    state: &RunState,
    earlier_picks: usize,
) -> Option<usize> {
    // Each weighted draw depends on the bids that are left, so they have no fixed order.
    if earlier_picks < MAX_SEARCHES || matches!(scope.pick, Pick::Weighted { .. }) {
        return pick(brain, scope, bids, state);
    }
    if earlier_picks == MAX_SEARCHES {
        sort_with_first_pick_last(scope, bids);
    }
    bids.len().checked_sub(1)
}

#[cold]
fn sort_with_first_pick_last(scope: &Scope, bids: &mut Vec<Bid>) {
    let by_node = bids.chunk_by(|a, b| a.choice.node == b.choice.node).enumerate();
    let mut numbered: Vec<(usize, Bid)> =
        by_node.flat_map(|(number, node_bids)| node_bids.iter().map(move |bid| (number, *bid))).collect();
    let precedence = |(node_number, bid): &(usize, Bid)| {
        let turn = if scope.pick == Pick::Best { 0 } else { *node_number };
        let strength = Strength::new(bid.value, scope.momentum, bid.is_running);
        // Committed bids come first in their rank, and are not compared with each other.
        (bid.rank, bid.is_committed, (!bid.is_committed).then_some((Reverse(turn), strength)))
    };
    // The sort is stable, so a tie still goes to the earlier bid.
    numbered.sort_by(|a, b| precedence(b).partial_cmp(&precedence(a)).unwrap_or(Ordering::Equal));
    bids.clear();
    bids.extend(numbered.into_iter().rev().map(|(_, bid)| bid));
}

/// The position of the winning bid. Bids are in file order or, for a machine, in its order of preference.
fn pick(brain: &Brain, scope: &Scope, bids: &[Bid], state: &RunState) -> Option<usize> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sorted_bids_are_picked_in_the_order_that_searching_gives() {
        let mut rng = fastrand::Rng::with_seed(1);
        let state = RunState::new(0);
        for round in 0..200 {
            let rule = ["Best", "First"][round % 2];
            let text = format!(
                r#"(pick: {rule}, momentum: 1, nodes: [(id: "a", score: Constant(1), then: Action("a"))])"#
            );
            let brain = Brain::from_text("a.brain.ron", &text).unwrap();
            let scope = &brain.0.scopes[0];
            let running = rng.usize(..30);
            let bid = |index: usize| Bid {
                choice: Choice { node: index / 3, target: Some(index as u64), row: None },
                value: f32::from(rng.u8(..4)),
                rank: (index / 3 % 2) as i64,
                is_running: index == running,
                is_unfinished: false,
                is_committed: index == running && rng.bool(),
            };
            let mut searched: Vec<Bid> = (0..30).map(bid).collect();
            let mut sorted = searched.clone();
            for earlier_picks in 0..30 {
                let expected = searched.remove(pick(&brain, scope, &searched, &state).unwrap());
                let position = pick_next(&brain, scope, &mut sorted, &state, earlier_picks).unwrap();
                assert_eq!(sorted.remove(position).choice.target, expected.choice.target);
            }
        }
    }
}
