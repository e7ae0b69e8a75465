//! The component that makes an entity a bot.

pub(super) mod cadence;

use std::{fmt, sync::Arc};

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};
use smallvec::SmallVec;

use self::cadence::{Cadence, Timing};
use super::{actions::Actions, assets::BrainFile, link::bind::BoundBrain, target::Target};
use crate::{
    brain::Node,
    clock::Nanos,
    controller::{Outcome, PackedState, Personality, RunState},
};

/// Makes an entity decide with a brain, and carry the component of the action that wins.
///
/// A clone has the same brain, cadence and personality, and starts with nothing running.
#[derive(Component)]
#[component(on_insert = start_afresh, on_remove = stop_running)]
pub struct Bot {
    pub(crate) header: BotHeader,
    pub(crate) mind: Box<BotState>,
}

/// All that a tick reads of a bot that goes on as it was. It is small so that a million stream through the cache.
#[derive(Clone, Copy)]
pub(crate) struct BotHeader {
    /// Names the version of its brain that it is enrolled for. 0 is none.
    pub cohort: u32,
    pub packed: PackedState,
    pub turn: NextDecision,
}

/// When a bot next decides, with its kind in the top two bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NextDecision(u64);

impl NextDecision {
    /// The rest is the number of the tick since which it has waited for the budget.
    const WAITING: u64 = 1 << 63;
    /// It has a target that may despawn, or decides when its inputs change.
    const WATCHFUL: u64 = 1 << 62;
    const TIME: u64 = Self::WATCHFUL - 1;

    pub fn waiting_since(tick: u64) -> Self {
        Self(Self::WAITING | tick & Self::TIME)
    }

    pub fn waited_since(self) -> Option<u64> {
        self.is_waiting().then_some(self.0 & Self::TIME)
    }

    pub fn is_waiting(self) -> bool {
        self.0 & Self::WAITING != 0
    }

    #[inline(always)]
    pub fn is_watchful(self) -> bool {
        self.0 & Self::WATCHFUL != 0
    }

    /// It is due, and neither waiting nor watchful.
    #[inline(always)]
    pub fn is_simply_due(self, by: Nanos) -> bool {
        self.0 <= by.0.min(Self::TIME - 1)
    }

    pub fn is_due(self, by: Nanos) -> bool {
        self.is_waiting() || Self(self.0 & Self::TIME).is_simply_due(by)
    }
}

pub(crate) struct BotState {
    pub brain: Handle<BrainFile>,
    pub state: RunState,
    pub timing: Option<Box<Timing>>,
    pub is_seeded: bool,
    /// It is new or has a new brain, so any action on its entity is a leftover.
    pub is_fresh: bool,
    pub is_awake: bool,
    /// Its node runs a tree, which must be ticked even if no leaf has ended.
    pub is_tree_restless: bool,
    /// The version of the brain that it last decided with, and the node that won.
    pub version: Option<Arc<BoundBrain>>,
    pub node: Option<u32>,
    /// The named branch that it is in, if the node runs a tree.
    pub branch: u32,
    pub target: Option<Target>,
    /// Several only in a tree's parallel branches.
    pub running: SmallVec<[Running; 1]>,
    pub runs: u32,
}

/// An action that a bot has started.
pub(crate) struct Running {
    /// Its position among the game's actions.
    pub action: u32,
    /// And among those of the bot's node.
    pub leaf: u32,
    pub number: u32,
    /// It has been started, and not yet stopped.
    pub is_on_bot: bool,
    pub outcome: Option<Outcome>,
    /// It may not be interrupted before this.
    pub held_until: Nanos,
}

impl Bot {
    /// A bot that decides in every tick. It is idle until its brain has loaded.
    pub fn new(brain: Handle<BrainFile>) -> Self {
        let mind = BotState {
            brain,
            state: RunState::default(),
            timing: None,
            is_seeded: false,
            is_fresh: true,
            is_awake: true,
            is_tree_restless: false,
            version: None,
            node: None,
            branch: 0,
            target: None,
            running: SmallVec::new(),
            runs: 0,
        };
        Self {
            header: BotHeader { cohort: 0, packed: PackedState::COMPLEX, turn: NextDecision(0) },
            mind: Box::new(mind),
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
        self.mind.state.reseed(seed);
        self.mind.is_seeded = true;
        self
    }

    /// Its brain.
    pub fn brain(&self) -> &Handle<BrainFile> {
        &self.mind.brain
    }

    /// Gives it another brain. Its action stops in the next tick, even an uninterruptible one.
    pub fn set_brain(&mut self, brain: Handle<BrainFile>) {
        let mut changed = self.clone();
        changed.mind.brain = brain;
        changed.mind.is_seeded = self.mind.is_seeded;
        changed.mind.runs = self.mind.runs;
        *self = changed;
    }

    /// When it decides.
    pub fn cadence(&self) -> Cadence {
        self.mind.timing.as_ref().map_or(Cadence::EveryTick, |timing| timing.cadence)
    }

    /// Changes when it decides. It may be called in every tick, as for a bot that thinks more slowly the further
    /// it is from the player: a new interval counts from the bot's last decision.
    pub fn set_cadence(&mut self, cadence: Cadence) {
        match (self.cadence(), cadence, &mut self.mind.timing) {
            (old, new, _) if old == new => return,
            (Cadence::Every(old), Cadence::Every(new), Some(timing)) => timing.change_interval(old, new),
            _ => (self.mind.timing, self.mind.is_awake) = (Timing::of(cadence), true),
        }
        self.update_header();
    }

    /// The node that won its last decision, or `None` if it is idle.
    pub fn node(&self) -> Option<&Node> {
        self.mind.version.as_ref()?.brain.nodes().get(self.mind.node? as usize)
    }

    /// What it is doing: its node's path, then the named branches that it is in, if the node runs a tree.
    /// On a tree alone, it is just those branches.
    pub fn activity(&self) -> Option<&str> {
        let task = &self.mind.version.as_ref()?.tasks[self.mind.node? as usize];
        task.activities.get(self.mind.branch as usize).map(String::as_str)
    }

    /// The target of its node.
    pub fn target(&self) -> Option<Target> {
        self.mind.target
    }

    /// Its own modifiers, and the nodes that it has switched off.
    pub fn personality(&self) -> &Personality {
        self.mind.state.personality()
    }

    /// Its personality, to change.
    pub fn personality_mut(&mut self) -> &mut Personality {
        self.wake();
        self.mind.state.personality_mut()
    }

    /// Makes it decide in the next tick, whatever its cadence.
    pub fn wake(&mut self) {
        self.mind.is_awake = true;
        self.update_header();
    }

    /// To follow any change to its mind. A bot that waits for the budget keeps its place.
    pub(crate) fn update_header(&mut self) {
        let mind = &self.mind;
        let held_until = self.mind.held_until();
        self.header.packed = match &mind.version {
            Some(version) if !mind.is_awake => mind
                .state
                .packed(&version.brain)
                .with(PackedState::MUST_REPORT, mind.timing.is_some() || mind.is_tree_restless),
            _ => PackedState::COMPLEX,
        };
        if !self.header.turn.is_waiting() || held_until > Nanos(0) {
            let timed =
                mind.timing.as_ref().filter(|_| !mind.is_awake).map_or(Nanos(0), |timing| timing.due());
            let is_watchful =
                self.cadence() == Cadence::OnChange || matches!(mind.target, Some(Target::Entity(_)));
            self.header.turn = NextDecision(
                timed.max(held_until).0.min(NextDecision::TIME)
                    | if is_watchful { NextDecision::WATCHFUL } else { 0 },
            );
        }
    }

    /// It is deciding, and so neither waits nor is held any longer.
    pub(crate) fn take_turn(&mut self) {
        self.header.turn = NextDecision(0);
        self.mind.let_go();
    }
}

impl BotState {
    pub fn run_numbered(&mut self, number: u32) -> Option<&mut Running> {
        self.running.iter_mut().find(|running| running.number == number)
    }

    pub fn held_until(&self) -> Nanos {
        let going_on = self.running.iter().filter(|running| running.outcome.is_none());
        going_on.map(|running| running.held_until).max().unwrap_or_default()
    }

    pub fn let_go(&mut self) {
        self.running.iter_mut().for_each(|running| running.held_until = Nanos(0));
    }
}

impl Clone for Bot {
    fn clone(&self) -> Self {
        let mut copy = Self::new(self.mind.brain.clone()).with_cadence(self.cadence());
        copy.mind.state = self.mind.state.afresh();
        copy
    }
}

impl fmt::Debug for Bot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let node = self.node().map(Node::path);
        f.debug_struct("Bot").field("brain", self.brain()).field("node", &node).finish_non_exhaustive()
    }
}

/// A bot that was taken off an entity has left its actions there.
fn start_afresh(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut bot) = world.get_mut::<Bot>(context.entity).filter(|bot| !bot.mind.is_fresh) {
        let brain = bot.brain().clone();
        bot.set_brain(brain);
    }
}

fn stop_running(mut world: DeferredWorld, context: HookContext) {
    world.commands().queue(move |world: &mut World| Actions::strip(world, context.entity));
}
