//! The personalities and the rests of a chunk's bots, as a column for each node that they touch.

use super::chunk::Chunk;
use crate::{brain::Node, clock::due_by, score::Column};

#[derive(Debug, Default)]
pub(super) struct Adjustments {
    /// For each node of the brain, its position in `columns`, if any lane adjusts it.
    column_of_node: Vec<Option<u32>>,
    /// The nodes that have a column, in the order of `columns`.
    nodes: Vec<u32>,
    columns: Vec<Column>,
}

impl Adjustments {
    /// Fills the columns for the nodes of a chunk's scope.
    pub fn collect(&mut self, chunk: &Chunk) {
        for node in self.nodes.drain(..) {
            self.column_of_node[node as usize] = None;
        }
        let batch = chunk.batch;
        if batch.extras.is_empty() {
            return;
        }
        let nodes = batch.brain.nodes();
        self.column_of_node.resize(self.column_of_node.len().max(nodes.len()), None);
        let Some(scope) = chunk.scope.nodes.first().map(|node| nodes[*node].scope) else { return };

        let due_by = due_by(batch.now);
        for (lane, bot) in chunk.bots.iter().enumerate() {
            let Some(extras) = batch.extras_of(*bot as usize) else { continue };
            for adjustment in extras.adjustments.iter().filter(|adjustment| due_by < adjustment.until) {
                let column = match self.column_of_node[adjustment.node as usize] {
                    Some(column) => column as usize,
                    None if nodes[adjustment.node as usize].scope == scope => {
                        self.add_column(adjustment.node)
                    }
                    None => continue,
                };
                // A node has at most one modifier, and adding keeps the NaN of a rest.
                self.columns[column][lane] += adjustment.modifier;
            }
        }
    }

    #[cold]
    fn add_column(&mut self, node: u32) -> usize {
        let column = self.nodes.len();
        self.nodes.push(node);
        self.column_of_node[node as usize] = Some(column as u32);
        match self.columns.get_mut(column) {
            Some(reused) => reused.fill(0.0),
            None => self.columns.push(Column::default()),
        }
        column
    }

    /// Each lane's own modifier for a node, which is NaN where the node is off or resting. It is `None` if all are 0.
    pub fn of(&self, node: &Node) -> Option<&Column> {
        Some(&self.columns[(*self.column_of_node.get(node.index)?)? as usize])
    }
}
