//! The component that makes an entity a bot.

use std::{fmt, sync::Arc, time::Duration};

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};

use super::{
    BrainFile, Target,
    action::{Action, Actions},
    bind::BoundBrain,
};
use crate::{
    brain::Node,
    controller::{Outcome, Personality, RunState},
};

/// When a bot decides. Whatever its cadence, it also decides when its action ends, when its brain
/// or personality is edited, and when it is [woken](Bot::wake).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Cadence {
    /// In every tick.
    #[default]
    EveryTick,
    /// At an interval. Bots are staggered, so that they do not all decide in one tick.
    Every(Duration),
    /// When an input or its set of targets changes, or a rest or commitment ends. Inputs are still
    /// read in every tick.
    OnChange,
}

/// Makes an entity decide with a brain, and carry the component of the action that wins.
///
/// A clone has the same brain, cadence and personality, and starts with nothing running.
#[derive(Component)]
#[component(on_remove = stop_running)]
pub struct Bot {
    pub(super) brain: Handle<BrainFile>,
    pub(super) state: RunState,
    pub(super) cadence: Cadence,
    pub(super) is_seeded: bool,
    /// It is new or has a new brain, so any action on its entity is a leftover.
    pub(super) is_fresh: bool,
    pub(super) is_awake: bool,
    pub(super) next_decision: Option<Duration>,
    /// Of the inputs at its last decision.
    pub(super) fingerprint: u64,
    /// The version of the brain that it last decided with, and the node that won.
    pub(super) version: Option<Arc<BoundBrain>>,
    pub(super) node: Option<usize>,
    /// The named branch that it is in, if the node runs a tree.
    pub(super) branch: usize,
    pub(super) target: Option<Target>,
    /// When its tree has more to do.
    pub(super) next_tick: Option<Duration>,
    /// Several only in a tree's parallel branches.
    pub(super) running: Vec<Running>,
    pub(super) runs: u64,
}

/// An action that a bot has started.
pub(super) struct Running {
    pub action: Arc<dyn Action>,
    /// Its position among the actions of the bot's node.
    pub leaf: usize,
    pub number: u64,
    /// It has been started, and not yet stopped.
    pub is_on_bot: bool,
    pub outcome: Option<Outcome>,
    /// It may not be interrupted in this tick.
    pub is_held: bool,
}

/// Seeds the bots that were given no seed, in the order in which they first decide.
#[derive(Resource, Default)]
pub(super) struct SeedCounter(pub u64);

impl Bot {
    /// A bot that decides in every tick. It is idle until its brain has loaded.
    pub fn new(brain: Handle<BrainFile>) -> Self {
        Self {
            brain,
            state: RunState::default(),
            cadence: Cadence::default(),
            is_seeded: false,
            is_fresh: true,
            is_awake: true,
            next_decision: None,
            fingerprint: 0,
            version: None,
            node: None,
            branch: 0,
            target: None,
            next_tick: None,
            running: Vec::new(),
            runs: 0,
        }
    }

    /// Adds to one node's value, for this bot alone.
    #[must_use]
    pub fn with_modifier(mut self, node: &str, modifier: f32) -> Self {
        self.personality_mut().set_modifier(node, modifier);
        self
    }

    /// Sets when it decides.
    #[must_use]
    pub fn with_cadence(mut self, cadence: Cadence) -> Self {
        self.set_cadence(cadence);
        self
    }

    /// Fixes its weighted draws, its stagger and its actions' chance. Give each bot its own.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.state.reseed(seed);
        self.is_seeded = true;
        self
    }

    /// Its brain.
    pub fn brain(&self) -> &Handle<BrainFile> {
        &self.brain
    }

    /// Gives it another brain. Its action stops in the next tick, even an uninterruptible one.
    pub fn set_brain(&mut self, brain: Handle<BrainFile>) {
        let (state, cadence, is_seeded, runs) =
            (self.state.afresh(), self.cadence, self.is_seeded, self.runs);
        *self = Self { state, cadence, is_seeded, runs, ..Self::new(brain) };
    }

    /// Changes when it decides.
    pub fn set_cadence(&mut self, cadence: Cadence) {
        (self.cadence, self.next_decision, self.is_awake) = (cadence, None, true);
    }

    /// The node that won its last decision, or `None` if it is idle.
    pub fn node(&self) -> Option<&Node> {
        self.version.as_ref()?.brain.nodes().get(self.node?)
    }

    /// What it is doing: its node's path, then the named branches that it is in, if the node runs a tree.
    /// On a tree alone, it is just those branches.
    pub fn activity(&self) -> Option<&str> {
        self.version.as_ref()?.tasks[self.node?].activities.get(self.branch).map(String::as_str)
    }

    /// The target of its node.
    pub fn target(&self) -> Option<Target> {
        self.target
    }

    /// Its own modifiers, and the nodes that it has switched off.
    pub fn personality(&self) -> &Personality {
        self.state.personality()
    }

    /// Its personality, to change.
    pub fn personality_mut(&mut self) -> &mut Personality {
        self.is_awake = true;
        self.state.personality_mut()
    }

    /// Makes it decide in the next tick, whatever its cadence.
    pub fn wake(&mut self) {
        self.is_awake = true;
    }

    pub(super) fn run_numbered(&mut self, number: u64) -> Option<&mut Running> {
        self.running.iter_mut().find(|running| running.number == number)
    }
}

impl Clone for Bot {
    fn clone(&self) -> Self {
        Self { state: self.state.afresh(), cadence: self.cadence, ..Self::new(self.brain.clone()) }
    }
}

impl fmt::Debug for Bot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let node = self.node().map(Node::path);
        f.debug_struct("Bot").field("brain", &self.brain).field("node", &node).finish_non_exhaustive()
    }
}

fn stop_running(mut world: DeferredWorld, context: HookContext) {
    world.commands().queue(move |world: &mut World| Actions::strip(world, context.entity));
}
