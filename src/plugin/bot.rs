//! The component that makes an entity a bot.

pub(super) mod cadence;
pub(super) mod events;
pub(super) mod header;
mod orders;
mod packing;
mod scene;
pub(super) mod state;
pub(super) mod suspend;

use std::fmt;

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};

use self::{
    cadence::{Cadence, Timing},
    header::{BotHeader, NextDecision},
    state::{BotState, LayerState},
};
use super::{actions::Actions, assets::BrainFile, target::Target};
use crate::{
    brain::{Node, NodeKey},
    clock::Nanos,
    controller::{PackedExtras, Personality},
    tree::TreeState,
};

/// Makes an entity decide with a brain, and carry the component of the action that wins.
///
/// A clone has the same brain, cadence and personality, and starts with nothing running. A scene holds
/// those three as well, with the brain as its path.
#[derive(Component, Reflect)]
#[component(on_insert = prepare_inserted, on_remove = stop_running)]
#[reflect(opaque, Component, Clone, Debug, Serialize, Deserialize)]
pub struct Bot {
    /// The few bytes that every tick reads are inline, and the rest is boxed.
    pub(crate) header: BotHeader,
    /// The rest of what a tick reads, if the header says that there is more. It is kept for its memory.
    packed_extras: Option<Box<PackedExtras>>,
    pub(crate) state: Box<BotState>,
}

impl Bot {
    /// A bot that decides in every tick. It is idle until its brain has loaded.
    pub fn new(brain: Handle<BrainFile>) -> Self {
        Self { header: BotHeader::NEW, packed_extras: None, state: Box::new(BotState::new(brain)) }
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

    /// Seeds its weighted draws, its stagger and its actions' random choices. Give each bot its own.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.state.run_state.reseed(seed);
        self.state.is_seeded = true;
        self
    }

    /// Its brain.
    pub fn brain(&self) -> &Handle<BrainFile> {
        &self.state.brain
    }

    /// Its brain with the [options](crate::plugin::CarriedOptions) that are in its slots now, to look up in
    /// [`Brains`](crate::plugin::Brains). With no options, this is the id of [`brain`](Self::brain).
    pub fn brain_with_options(&self) -> AssetId<BrainFile> {
        self.state.extras.as_ref().and_then(|extras| extras.variant).unwrap_or(self.state.brain.id())
    }

    /// Moves it to its brain with other options, as if that brain had been edited.
    pub(crate) fn set_variant(&mut self, variant: Option<AssetId<BrainFile>>) {
        self.state.extras.get_or_insert_default().variant = variant;
        self.header.brain_tag = BotHeader::NO_BRAIN;
    }

    /// Gives it another brain. Its action stops in the next tick, even an uninterruptible one.
    pub fn set_brain(&mut self, brain: Handle<BrainFile>) {
        let mut changed = self.clone();
        if brain != changed.state.brain {
            changed.state.unloaded_brain = None;
        }
        changed.state.brain = brain;
        changed.state.is_seeded = self.state.is_seeded;
        changed.state.runs = self.state.runs;
        *self = changed;
    }

    /// When it decides.
    pub fn cadence(&self) -> Cadence {
        self.state.timing.as_ref().map_or(Cadence::EveryTick, |timing| timing.cadence)
    }

    /// Changes when it decides. It may be called in every tick, as for a bot that thinks more slowly the
    /// further it is from the player: a new interval counts from the bot's last decision.
    pub fn set_cadence(&mut self, cadence: Cadence) {
        match (self.cadence(), cadence, &mut self.state.timing) {
            (old, new, _) if old == new => return,
            (Cadence::Every(old), Cadence::Every(new), Some(timing)) => timing.change_interval(old, new),
            _ => {
                self.state.timing = Timing::of(cadence);
                self.state.is_awake = true;
            }
        }
        self.update_header();
    }

    /// The node that won its last decision in the first layer, or `None` if that is idle.
    pub fn node(&self) -> Option<&Node> {
        self.state.node_of(&self.state.first)
    }

    /// What it is doing: its node's path, then the named branches that it is in, if the node runs a tree.
    /// On a tree alone, it is just those branches.
    pub fn activity(&self) -> Option<&str> {
        self.state.activity_of(&self.state.first)
    }

    /// The target of its node.
    pub fn target(&self) -> Option<Target> {
        self.state.first.targets.innermost
    }

    /// The target that was chosen from a set, where one `for_each` is inside another.
    pub fn target_of(&self, set: &str) -> Option<Target> {
        self.state.first.targets.of_set(set)
    }

    /// Like [`node`](Self::node), for the layer whose node has this id and `layer: true`.
    pub fn node_in(&self, layer: &str) -> Option<&Node> {
        self.state.node_of(self.layer_named(layer)?)
    }

    /// Like [`activity`](Self::activity), for a layer.
    pub fn activity_in(&self, layer: &str) -> Option<&str> {
        self.state.activity_of(self.layer_named(layer)?)
    }

    /// Like [`target`](Self::target), for a layer.
    pub fn target_in(&self, layer: &str) -> Option<Target> {
        self.layer_named(layer)?.targets.innermost
    }

    /// The node that won in each layer that is not idle, starting with the first.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.state.layers().filter_map(|layer| self.state.node_of(layer))
    }

    /// The state of each tree that it is running, after the key of that tree's node.
    pub(crate) fn running_trees(&self) -> impl Iterator<Item = (NodeKey, TreeState)> {
        self.nodes().filter_map(|node| Some((node.key, self.state.run_state.tree(node)?.clone())))
    }

    fn layer_named(&self, id: &str) -> Option<&LayerState> {
        let later = self.state.bound.as_ref()?.brain.layers().position(|top| top.id() == id)?;
        self.state.layer(later + 1)
    }

    /// Its own modifiers, and the nodes that it has switched off.
    pub fn personality(&self) -> &Personality {
        self.state.run_state.personality()
    }

    /// Its personality, to change.
    pub fn personality_mut(&mut self) -> &mut Personality {
        self.wake();
        self.state.run_state.personality_mut()
    }

    /// Makes it decide in the next tick, whatever its cadence.
    pub fn wake(&mut self) {
        self.state.is_awake = true;
        self.update_header();
    }

    /// Recomputes the header, which must follow any change to the state. A bot that waits for the budget
    /// keeps its place.
    pub(crate) fn update_header(&mut self) {
        self.header.packed = self.pack();

        let state = &self.state;
        let held_until = state.held_until();
        if !self.header.next_decision.is_waiting() || held_until > Nanos(0) {
            let due = match &state.timing {
                Some(timing) if !state.is_awake => timing.due(),
                _ => Nanos(0),
            };
            // A layer that was held while the others decided has a decision to catch up on.
            let holds = state.layers().map(LayerState::held_until).filter(|until| *until > held_until);
            let due = holds.fold(due, Nanos::min);
            let may_lose_target = state.has_target_that(|target| target.entity().is_some());
            let is_polled = self.cadence() == Cadence::OnChange || may_lose_target;
            self.header.next_decision = NextDecision::at(due.max(held_until), is_polled);
        }
    }

    /// Whether it decides when its inputs change, and no action holds it past `due_by`.
    pub(crate) fn watches_inputs(&self, due_by: Nanos) -> bool {
        self.header.next_decision.is_polled()
            && self.cadence() == Cadence::OnChange
            && self.state.held_until() <= due_by
    }

    /// Forgets all that it was doing, and keeps its brain, cadence, personality and seed.
    pub(crate) fn restart(&mut self) {
        self.set_brain(self.brain().clone());
    }

    /// Marks it as deciding now, so that it no longer waits for the budget. Holds that are over by `due_by` end.
    #[inline]
    pub(crate) fn begin_decision(&mut self, due_by: Nanos) {
        self.header.next_decision = NextDecision::NOW;
        for layer in self.state.layers_mut() {
            layer.release_holds_until(due_by);
        }
    }
}

impl Clone for Bot {
    fn clone(&self) -> Self {
        let mut copy = Self::new(self.state.brain.clone()).with_cadence(self.cadence());
        copy.state.unloaded_brain.clone_from(&self.state.unloaded_brain);
        copy.state.run_state = self.state.run_state.cleared();
        copy
    }
}

impl fmt::Debug for Bot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let node = self.node().map(Node::path);
        f.debug_struct("Bot").field("brain", self.brain()).field("node", &node).finish_non_exhaustive()
    }
}

fn prepare_inserted(mut world: DeferredWorld, context: HookContext) {
    let Some(bot) = world.get::<Bot>(context.entity) else { return };
    let server = bot.state.unloaded_brain.as_ref().and_then(|_| world.get_resource::<AssetServer>().cloned());
    let Some(mut bot) = world.get_mut::<Bot>(context.entity) else { return };
    if let Some(server) = server {
        bot.state.load_brain(&server);
    }
    // A `Bot` that was taken off another entity has left its actions there.
    if !bot.state.is_new {
        bot.restart();
    }
}

fn stop_running(mut world: DeferredWorld, context: HookContext) {
    world.commands().queue(move |world: &mut World| {
        Actions::remove_all_from(world, context.entity);
        events::announce_now(world, context.entity);
    });
}
