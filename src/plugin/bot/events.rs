//! The events that say when nodes and actions start and end.
//!
//! While any of them is observed, the plugin keeps what it last announced of each bot, and announces each
//! difference from that. So every start gets one end, however the bot came to stop.

mod announcer;

use bevy::prelude::*;

pub(crate) use announcer::{Announcer, Ending, announce_now, note_changes, note_instant_leaf};

use crate::{controller::Outcome, plugin::target::Target};

/// Triggered on a bot when a node starts, after the nodes above it.
///
/// All four events come at the end of [`GanasSystems::Decide`](crate::plugin::GanasSystems::Decide), or at
/// once for a bot that is removed, disabled or paused. Restoring a snapshot triggers none.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct NodeStarted {
    /// The bot.
    pub entity: Entity,
    /// The node's path, such as `survive/heal`.
    pub node: String,
    /// What the node, or one above it, chose with `for_each`.
    pub target: Option<Target>,
}

/// Triggered on a bot when a node stops or changes its target, before the nodes above it.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct NodeEnded {
    /// The bot, which may have despawned.
    pub entity: Entity,
    /// The node's path.
    pub node: String,
    /// The target that it ran on.
    pub target: Option<Target>,
    /// How its action or its tree ended. It is `None` if the node was interrupted, or leads to a scope.
    pub outcome: Option<Outcome>,
}

/// Triggered on a bot when an action starts, be it a node's or a tree's.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct ActionStarted {
    /// The bot.
    pub entity: Entity,
    /// The name that the action is registered under.
    pub action: String,
    /// The path of the node that runs it.
    pub node: String,
    /// That node's target.
    pub target: Option<Target>,
}

/// Triggered on a bot when an action ends or is interrupted.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct ActionEnded {
    /// The bot, which may have despawned.
    pub entity: Entity,
    /// The name that the action is registered under.
    pub action: String,
    /// The path of the node that ran it.
    pub node: String,
    /// That node's target.
    pub target: Option<Target>,
    /// It is `None` if the action was interrupted.
    pub outcome: Option<Outcome>,
}
