//! The part of a bot that is read only when something changes.

use std::sync::Arc;

use bevy::{asset::AssetPath, prelude::*};
use smallvec::SmallVec;

use super::cadence::Timing;
use crate::{
    clock::Nanos,
    controller::{Outcome, RunState},
    plugin::{assets::BrainFile, bound::BoundBrain, target::ChosenTargets},
};

/// A bot's brain, its last decision and its running actions.
pub(crate) struct BotState {
    pub brain: Handle<BrainFile>,
    /// The path of the brain of a bot that has been read from a scene, until `brain` is loaded from it.
    pub unloaded_brain: Option<Arc<AssetPath<'static>>>,
    pub run_state: RunState,
    /// It is `None` for a bot that decides in every tick.
    pub timing: Option<Box<Timing>>,
    /// The game or the plugin has given the bot its seed.
    pub is_seeded: bool,
    /// The bot is new or has a new brain, so any action on its entity is a leftover.
    pub is_new: bool,
    /// The bot decides in the next tick, whatever its cadence.
    pub is_awake: bool,
    /// Its node runs a tree that must be ticked even if no leaf has ended.
    pub tree_needs_tick: bool,
    /// The version of the brain that it last decided with.
    pub bound: Option<Arc<BoundBrain>>,
    /// The index of the node that won that decision.
    pub node: Option<u32>,
    /// The named branch that it is in, if the node runs a tree.
    pub branch: u32,
    pub targets: ChosenTargets,
    /// Its actions. There are several only in a tree's parallel branches.
    pub running: SmallVec<[RunningAction; 1]>,
    /// How many actions it has started, which gives each run a seed of its own.
    pub runs: u32,
}

/// An action that a bot has started, or is about to.
pub(crate) struct RunningAction {
    /// Its position among the game's actions.
    pub action: u32,
    /// Its position among the actions of the bot's node.
    pub leaf: u32,
    /// The number on the run's ticket.
    pub number: u32,
    /// Its components have been put on the bot, and no stop has been queued.
    pub is_on_bot: bool,
    pub outcome: Option<Outcome>,
    /// It may not be interrupted before this time.
    pub held_until: Nanos,
}

impl BotState {
    pub fn new(brain: Handle<BrainFile>) -> Self {
        Self {
            brain,
            unloaded_brain: None,
            run_state: RunState::default(),
            timing: None,
            is_seeded: false,
            is_new: true,
            is_awake: true,
            tree_needs_tick: false,
            bound: None,
            node: None,
            branch: 0,
            targets: ChosenTargets::default(),
            running: SmallVec::new(),
            runs: 0,
        }
    }

    /// Loads the brain that a scene has named.
    pub fn load_brain(&mut self, server: &AssetServer) {
        if let Some(path) = self.unloaded_brain.take() {
            self.brain = server.load(&*path);
        }
    }

    /// Whether any of its targets has despawned or been disabled.
    pub fn has_lost_target(&self, world: &World) -> bool {
        self.targets.targets().any(|target| target.is_gone(world))
    }

    /// The bot's seed. Bots are ordered by it, since the order of entities is not the same in every run.
    pub fn seed(&self) -> u64 {
        self.run_state.seed()
    }

    /// The running action with this ticket number.
    pub fn find_run(&mut self, number: u32) -> Option<&mut RunningAction> {
        self.running.iter_mut().find(|running| running.number == number)
    }

    /// The time until which some running action may not be interrupted, or zero.
    pub fn held_until(&self) -> Nanos {
        let unfinished = self.running.iter().filter(|running| running.outcome.is_none());
        unfinished.map(|running| running.held_until).max().unwrap_or_default()
    }

    /// Lets every running action be interrupted.
    pub fn release_holds(&mut self) {
        for running in &mut self.running {
            running.held_until = Nanos(0);
        }
    }
}
