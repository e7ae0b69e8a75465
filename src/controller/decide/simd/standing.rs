//! All that a pick compares of an eligible node, as one number. The node with the highest wins.
//!
//! So nodes can be scored in any order, and finding the winner is only taking a maximum.

use super::DEFERRED;
use crate::{brain::Node, controller::state::PackedState, tree::MAX_NODES};

/// From the top bit down: 16 bits of rank, 32 of strength, one for running, and 15 that fall as the index rises.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Standing(u64);

const INDEX_MASK: u32 = (1 << 15) - 1;
const SIGN_BIT: u32 = 1 << 31;
const _: () = assert!(MAX_NODES < INDEX_MASK as usize);

impl Standing {
    /// That of a node that is not eligible, and of a lane that has no winner.
    pub const NONE: Self = Self(0);
    /// That of a lane that is left to the general evaluator. No node can replace it.
    pub const DEFERRED: Self = Self(u64::MAX);

    /// Between equal strengths a node with `wins_ties` is ahead, and otherwise the earlier one.
    #[inline(always)]
    pub fn new(node: &Node, strength: f32, wins_ties: bool) -> Self {
        // Adding zero turns -0 into 0. The bits of a float are in order once those of a negative one are flipped.
        let bits = (strength + 0.0).to_bits();
        let ordered = if bits & SIGN_BIT == 0 { bits | SIGN_BIT } else { !bits };
        let of_node = u64::from(node.rank_order) << 48 | u64::from(INDEX_MASK - node.index as u32);
        Self(of_node | u64::from(ordered) << 16 | u64::from(wins_ties) << 15)
    }

    /// The node's index, [`PackedState::NO_NODE`] or [`DEFERRED`].
    #[inline(always)]
    pub fn node(self) -> u32 {
        let index = INDEX_MASK - (self.0 as u32 & INDEX_MASK);
        let unless_deferred = if self == Self::NONE { PackedState::NO_NODE } else { index };
        if self == Self::DEFERRED { DEFERRED } else { unless_deferred }
    }

    /// The node's [`rank_order`](Node::rank_order).
    #[inline(always)]
    pub fn rank(self) -> u32 {
        (self.0 >> 48) as u32
    }

    #[inline(always)]
    pub fn strength(self) -> f32 {
        let ordered = (self.0 >> 16) as u32;
        f32::from_bits(if ordered & SIGN_BIT == 0 { !ordered } else { ordered & !SIGN_BIT })
    }
}
