//! Telling a bot which node to run.

use super::Bot;
use crate::plugin::target::Target;

impl Bot {
    /// Makes it run the node with this path, whatever that node's score, condition, cooldown or `active` say.
    ///
    /// The order lasts until the node's action or tree ends, or until [`release`](Self::release). An order for a
    /// node that leads to a scope lasts until it is released, and the bot chooses within that scope as usual.
    /// The bot's other layers are not affected, and an uninterruptible action ends first.
    ///
    /// A new order replaces the old one. Repeating the same order changes nothing.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use ganas::prelude::*;
    /// # #[derive(Component)] struct Selected;
    /// fn attack_on_click(click: On<Add, Selected>, mut bots: Query<&mut Bot>) {
    ///     for mut bot in &mut bots {
    ///         bot.order_on("fight/shoot", click.entity);
    ///     }
    /// }
    /// ```
    pub fn order(&mut self, node: &str) {
        self.set_order(node, None);
    }

    /// Like [`order`](Self::order), on a target. The order also ends if that is an entity which despawns.
    ///
    /// The node needs no `for_each`. If it has one, the target need not be among its candidates.
    pub fn order_on(&mut self, node: &str, target: impl Into<Target>) {
        self.set_order(node, Some(target.into()));
    }

    /// Ends its order, if it has one, so that it decides for itself in the next tick.
    pub fn release(&mut self) {
        if self.ordered_node().is_some() {
            self.state.run_state.release();
            self.wake();
        }
    }

    /// The path of the node that it has been ordered to run, for as long as that order lasts.
    pub fn ordered_node(&self) -> Option<&str> {
        self.state.run_state.ordered_node()
    }

    fn set_order(&mut self, node: &str, target: Option<Target>) {
        if self.ordered_node() != Some(node) || self.state.order_target() != target {
            self.state.run_state.order(node, target.map(Target::key));
            self.state.extras.get_or_insert_default().order_target = target;
            self.wake();
        }
    }
}
