//! As many bots of a batch as fit in the columns, in one scope.

use super::adjustments::Adjustments;
use crate::{
    brain::{Commit, Node, Scope},
    controller::{decide::Batch, inputs::Inputs, state::PackedState},
    score::Gather,
};

pub(super) struct Chunk<'a, 'b> {
    pub batch: &'a Batch<'b>,
    /// The position in the batch of each lane's bot, in rising order.
    pub bots: &'a [u32],
    /// The state of every bot of the batch, in the layer that is being decided.
    pub states: &'a [PackedState],
    /// That layer's position in the brain.
    pub layer: usize,
    pub adjustments: &'a Adjustments,
    pub scope: &'a Scope,
    /// How many scopes are above it.
    pub depth: usize,
}

impl Chunk<'_, '_> {
    /// A lane's row of the inputs.
    #[inline]
    pub fn row(&self, lane: usize) -> usize {
        (self.batch.first_row + self.bots[lane]) as usize
    }

    /// Whether a lane that runs a node is still committed to it.
    pub fn is_committed(&self, lane: usize, node: &Node) -> bool {
        match node.commit {
            Commit::Never => false,
            Commit::For(_) => {
                let step = self.batch.state(self.row(lane) as u32).step(node.layer, self.depth);
                step.is_some_and(|step| step.is_committed(node, self.batch.now))
            }
            // A bot whose action has ended has a complex state, and so is deferred.
            Commit::UntilDone => true,
        }
    }

    /// The key of the candidate on which a lane runs a node, if it does.
    #[inline]
    pub fn running_target(&self, lane: usize, node: &Node) -> Option<u64> {
        let bot = self.bots[lane] as usize;
        if self.states[bot].node() != node.index as u32 {
            return None;
        }
        Some(self.batch.extras_of(bot)?.layer(self.layer).target)
    }

    /// Copies each lane's entry out of `source`, which has one for each bot of the batch.
    #[inline]
    pub fn copy_lanes<T: Copy>(&self, source: &[T], column: &mut [T]) {
        match *self.bots {
            [first, .., last] if (last - first) as usize + 1 == self.bots.len() => {
                column.copy_from_slice(&source[first as usize..=last as usize]);
            }
            _ => {
                for (value, bot) in column.iter_mut().zip(self.bots) {
                    *value = source[*bot as usize];
                }
            }
        }
    }
}

/// The bots' own inputs, with a value for each lane.
pub(super) struct ChunkInputs<'a, 'b> {
    pub chunk: &'a Chunk<'a, 'b>,
    pub inputs: &'a Inputs,
}

impl Gather for ChunkInputs<'_, '_> {
    fn gather(&self, input: usize, column: &mut [f32]) {
        let first_row = self.chunk.batch.first_row as usize;
        self.chunk.copy_lanes(&self.inputs.values(input)[first_row..], column);
    }
}
