//! The personalities and the rests of a batch's bots, as a column for each node that they touch.

use crate::{brain::Node, clock::Nanos, controller::state::Adjustment};

#[derive(Debug, Default)]
pub(super) struct Adjustments {
    bots: usize,
    /// For each node of the brain, where its column starts in `values`, if any bot adjusts it.
    starts: Vec<Option<u32>>,
    /// The columns, end to end.
    values: Vec<f32>,
}

impl Adjustments {
    pub fn clear(&mut self, nodes: usize, bots: usize) {
        self.bots = bots;
        self.starts.clear();
        self.starts.resize(nodes, None);
        self.values.clear();
    }

    /// Adds those of one bot's adjustments that have not ended by a time.
    #[inline]
    pub fn add(&mut self, bot: usize, adjustments: &[Adjustment], due_by: Nanos) {
        for &Adjustment { node, modifier, until } in adjustments {
            let start = self.starts[node as usize].unwrap_or_else(|| self.add_column(node));
            // A node has at most one modifier, and adding keeps the NaN of a rest.
            self.values[start as usize + bot] += if due_by < until { modifier } else { 0.0 };
        }
    }

    #[cold]
    fn add_column(&mut self, node: u32) -> u32 {
        let start = self.values.len();
        self.values.resize(start + self.bots, 0.0);
        *self.starts[node as usize].insert(start as u32)
    }

    /// Each bot's own modifier for a node, which is NaN where the node is off or resting. It is `None` if all are 0.
    pub fn of(&self, node: &Node) -> Option<&[f32]> {
        let start = (*self.starts.get(node.index)?)? as usize;
        Some(&self.values[start..start + self.bots])
    }
}
