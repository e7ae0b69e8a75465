//! The part of a bot that is read only when something changes.

use std::{iter, sync::Arc};

use bevy::{asset::AssetPath, prelude::*};
use smallvec::SmallVec;

use super::cadence::Timing;
use crate::{
    brain::Node,
    clock::Nanos,
    controller::{Outcome, RunState},
    plugin::{
        assets::BrainFile,
        bound::BoundBrain,
        target::{ChosenTargets, Target},
    },
    tree::QuietTick,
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
    /// The version of the brain that it last decided with.
    pub bound: Option<Arc<BoundBrain>>,
    /// What it runs in the first layer of that brain.
    pub first: LayerState,
    pub extras: Option<Box<BotExtras>>,
    /// How many actions it has started, which gives each run a seed of its own.
    pub runs: u32,
}

/// What most bots never need, and so is allocated on first use.
#[derive(Default)]
pub(crate) struct BotExtras {
    /// What it runs in each layer after the first.
    pub layers: Vec<LayerState>,
    /// The target of its latest order. The run state says whether that order still stands.
    pub order_target: Option<Target>,
    /// The id of its brain with options in its slots.
    pub variant: Option<AssetId<BrainFile>>,
    /// The trees whose last tick was quiet. They are not saved, since the next tick finds them again.
    pub quiet_trees: SmallVec<[QuietTree; 1]>,
}

/// A tree that needs no tick while its conditions give the same answers.
pub(crate) struct QuietTree {
    /// The index of the layer that runs it.
    pub layer: usize,
    pub tick: QuietTick,
    /// When its next timer runs out.
    pub until: Nanos,
}

/// A bot's last decision in one layer, and the actions that it runs for it.
#[derive(Default)]
pub(crate) struct LayerState {
    /// The index of the node that won.
    pub node: Option<u32>,
    /// The named branch that it is in, if the node runs a tree.
    pub branch: u32,
    /// The node runs a tree that must be ticked even if no leaf has ended.
    pub tree_needs_tick: bool,
    pub targets: ChosenTargets,
    /// There are several only in a tree's parallel branches.
    pub running: SmallVec<[RunningAction; 1]>,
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
    /// Its targets, if an option of its tree has chosen one. Otherwise it has those of its node.
    pub own_targets: Option<Box<ChosenTargets>>,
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
            bound: None,
            first: LayerState::default(),
            extras: None,
            runs: 0,
        }
    }

    /// Loads the brain that a scene has named.
    pub fn load_brain(&mut self, server: &AssetServer) {
        if let Some(path) = self.unloaded_brain.take() {
            self.brain = server.load(&*path);
        }
    }

    #[inline]
    pub fn layers(&self) -> impl Iterator<Item = &LayerState> {
        iter::once(&self.first).chain(self.extras.iter().flat_map(|extras| &extras.layers))
    }

    #[inline]
    pub fn layers_mut(&mut self) -> impl Iterator<Item = &mut LayerState> {
        iter::once(&mut self.first).chain(self.extras.iter_mut().flat_map(|extras| &mut extras.layers))
    }

    /// The layer at an index among those of `bound`.
    #[inline]
    pub fn layer(&self, index: usize) -> Option<&LayerState> {
        match index.checked_sub(1) {
            None => Some(&self.first),
            Some(later) => self.extras.as_ref()?.layers.get(later),
        }
    }

    /// Like [`layer`](Self::layer), and adds the layer if need be.
    #[inline]
    pub fn layer_mut(&mut self, index: usize) -> &mut LayerState {
        let Some(later) = index.checked_sub(1) else { return &mut self.first };
        let layers = &mut self.extras.get_or_insert_default().layers;
        layers.resize_with(layers.len().max(index), LayerState::default);
        &mut layers[later]
    }

    #[inline]
    pub fn quiet_tree(&self, layer: usize) -> Option<&QuietTree> {
        self.extras.as_ref()?.quiet_trees.iter().find(|tree| tree.layer == layer)
    }

    /// Forgets that a layer's tree was quiet, before it is ticked or left.
    #[inline]
    pub fn forget_quiet_tree(&mut self, layer: usize) {
        if let Some(extras) = &mut self.extras {
            extras.quiet_trees.retain(|tree| tree.layer != layer);
        }
    }

    /// The node that won in a layer.
    pub fn node_of(&self, layer: &LayerState) -> Option<&Node> {
        self.bound.as_ref()?.brain.nodes().get(layer.node? as usize)
    }

    /// The path of that node, followed by the named branches of its tree that the layer is in.
    pub fn activity_of(&self, layer: &LayerState) -> Option<&str> {
        let node = &self.bound.as_ref()?.nodes[layer.node? as usize];
        node.activities.get(layer.branch as usize).map(String::as_str)
    }

    #[inline]
    pub fn order_target(&self) -> Option<Target> {
        self.extras.as_ref()?.order_target.filter(|_| self.run_state.ordered_node().is_some())
    }

    /// Whether any of its targets, or that of its order, passes a test.
    #[inline]
    pub fn has_target_that(&self, test: impl Fn(Target) -> bool) -> bool {
        self.layers().any(|layer| layer.has_target_that(&test)) || self.order_target().is_some_and(test)
    }

    /// Whether any of its targets has despawned or been disabled.
    pub fn has_lost_target(&self, world: &World) -> bool {
        self.has_target_that(|target| target.is_gone(world))
    }

    /// The bot's seed. Bots are ordered by it, since the order of entities is not the same in every run.
    pub fn seed(&self) -> u64 {
        self.run_state.seed()
    }

    /// The index of the layer that runs the action with this ticket number.
    pub fn layer_of_run(&self, number: u32) -> Option<usize> {
        self.layers().position(|layer| layer.running.iter().any(|running| running.number == number))
    }

    /// The time until which no layer may be interrupted, or zero.
    #[inline]
    pub fn held_until(&self) -> Nanos {
        self.layers().map(LayerState::held_until).min().unwrap_or_default()
    }
}

impl LayerState {
    /// The running action with this ticket number.
    pub fn find_run(&mut self, number: u32) -> Option<&mut RunningAction> {
        self.running.iter_mut().find(|running| running.number == number)
    }

    /// The targets of one of its actions.
    pub fn targets_of<'a>(&'a self, running: &'a RunningAction) -> &'a ChosenTargets {
        running.own_targets.as_deref().unwrap_or(&self.targets)
    }

    /// The targets of its node, and those that options in the node's tree have chosen.
    #[inline]
    pub fn all_targets(&self) -> impl Iterator<Item = &ChosenTargets> {
        iter::once(&self.targets)
            .chain(self.running.iter().filter_map(|running| running.own_targets.as_deref()))
    }

    #[inline]
    pub fn has_target_that(&self, test: impl Fn(Target) -> bool) -> bool {
        self.all_targets().any(|chosen| chosen.targets().any(&test))
    }

    /// The time until which some running action may not be interrupted, or zero.
    #[inline]
    pub fn held_until(&self) -> Nanos {
        let unfinished = self.running.iter().filter(|running| running.outcome.is_none());
        unfinished.map(|running| running.held_until).max().unwrap_or_default()
    }

    /// Ends the holds that last until `time` at most.
    #[inline]
    pub fn release_holds_until(&mut self, time: Nanos) {
        for running in self.running.iter_mut().filter(|running| running.held_until <= time) {
            running.held_until = Nanos(0);
        }
    }
}
