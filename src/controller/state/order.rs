//! An order from the game, which makes a bot run one node whatever its scores say.

use serde::{Deserialize, Serialize};

use super::RunState;
use crate::brain::{Brain, Node, NodeKey};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Order {
    path: String,
    pub target: Option<u64>,
}

/// An order, resolved against one version of a brain.
#[derive(Clone, Copy)]
pub(crate) struct ActiveOrder<'a> {
    pub node: &'a Node,
    pub target: Option<u64>,
    /// The innermost node with `for_each`, among the ordered node and those above it.
    pub chooser: Option<&'a Node>,
}

impl ActiveOrder<'_> {
    /// Whether the order makes a node win its scope on this target.
    pub fn applies_to(&self, node: &Node, target: Option<u64>) -> bool {
        let must_match =
            self.target.is_some() && self.chooser.is_some_and(|chooser| chooser.index == node.index);
        node.contains(self.node.index as u32) && (!must_match || target == self.target)
    }
}

impl RunState {
    /// Makes the bot run the node with this path, until that node's action ends or the bot is
    /// [released](Self::release). It replaces any other order.
    ///
    /// If the node, or one above it, has `for_each`, then `target` is the key of the candidate to run on, which
    /// must be among those offered. With no target the best candidate is taken.
    pub fn order(&mut self, path: &str, target: Option<u64>) {
        let order = Some(Order { path: path.to_owned(), target });
        if self.extras.get_or_insert_default().order != order {
            self.release();
            self.extras.get_or_insert_default().order = order;
            self.restart(NodeKey::of(path));
        }
    }

    /// Ends the bot's order, if it has one.
    pub fn release(&mut self) {
        let order = self.extras.as_mut().and_then(|extras| extras.order.take());
        // The node may go on winning by its score, but not on the order's target.
        if let Some(order) = order.filter(|order| order.target.is_some()) {
            self.restart(NodeKey::of(&order.path));
        }
    }

    /// The path of the node that the bot has been ordered to run.
    pub fn ordered_node(&self) -> Option<&str> {
        Some(&self.extras.as_ref()?.order.as_ref()?.path)
    }

    /// The bot's order, if it has one and the brain has its node.
    #[inline]
    pub(crate) fn active_order<'a>(&self, brain: &'a Brain) -> Option<ActiveOrder<'a>> {
        let order = self.extras.as_ref()?.order.as_ref()?;
        let node = brain.node(&order.path)?;
        let chooser = brain.lineage(node).find(|above| above.for_each.is_some());
        Some(ActiveOrder { node, target: order.target, chooser })
    }

    /// The order's target, if a winner has none of its own and is the ordered node or is below it.
    #[inline]
    pub(crate) fn ordered_target_for(&self, brain: &Brain, winner: usize) -> Option<u64> {
        self.active_order(brain).filter(|order| order.node.contains(winner as u32))?.target
    }

    pub(super) fn end_order_of(&mut self, node: NodeKey) {
        if let Some(extras) = &mut self.extras {
            extras.order.take_if(|order| NodeKey::of(&order.path) == node);
        }
    }

    /// Makes the action at or below a node start again, if that node is running and wins once more.
    fn restart(&mut self, node: NodeKey) {
        let running = self.paths().find(|(_, path)| path.iter().any(|step| step.node == node));
        if let Some((layer, _)) = running {
            self.mark_done(layer);
        }
    }
}
