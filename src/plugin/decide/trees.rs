//! Ticking a bot's tree, with the game's actions as its leaves.

use std::{mem, time::Duration};

use bevy::prelude::*;
use smallvec::SmallVec;

use super::{pending::PendingActions, warnings::warn_of_nan};
use crate::{
    brain::Node,
    clock::Nanos,
    controller::Outcome,
    plugin::{
        actions::{ActionStart, run::Ticket},
        bot::{
            Bot,
            events::{ActionStarted, Ending, note_instant_leaf},
            state::{LayerState, QuietTree},
        },
        bound::{BoundAction, BoundBrain},
        inputs::{BrainInWorld, claims::Claims, gather::read_input, with_readers},
        target::{ChosenTargets, Target},
    },
    tree::{ActionCall, Leaves, QuietTicker, Status},
};

/// Ticks the tree of a bot's winning node in one layer. Returns whether the tree has ended, or `None` if the bot has gone.
pub(super) fn tick(
    world: &mut World,
    entity: Entity,
    layer: usize,
    inputs: &[f32],
    now: Duration,
    pending: &mut PendingActions,
    ticker: &mut QuietTicker,
) -> Option<bool> {
    let mut bot = unchanged_bot(world, entity)?;
    let bot = bot.bypass_change_detection();
    let bound = bot.state.bound.clone()?;
    let node = &bound.brain.nodes()[bot.state.layer(layer)?.node? as usize];
    let tree = node.tree()?;
    let mut tree_state = mem::take(bot.state.run_state.tree_mut(node));
    let mut leaves = BotLeaves {
        world,
        entity,
        layer,
        bound: &bound,
        node,
        now,
        pending,
        fresh_inputs: None,
        offered: Vec::new(),
        entered: Vec::new(),
    };
    let (ticked, quiet) = ticker.tick(tree, &mut tree_state, inputs, now, &mut leaves);
    drop(leaves);

    // An instant action may have despawned the bot, or given it another brain.
    let mut bot = unchanged_bot(world, entity)?;
    let bot = bot.bypass_change_detection();
    bot.state.layer_mut(layer).tree_needs_tick = !tree_state.is_waiting();
    *bot.state.run_state.tree_mut(node) = tree_state;
    bot.state.forget_quiet_tree(layer);
    if let Some(tick) = quiet {
        let until = ticked.next_tick().map_or(Nanos::NEVER, Nanos::from);
        bot.state.extras.get_or_insert_default().quiet_trees.push(QuietTree { layer, tick, until });
    }
    if let Some(branch) = ticked.branch {
        bot.state.layer_mut(layer).branch = branch as u32;
    }
    if let Some(timing) = &mut bot.state.timing {
        timing.next_tick = timing.next_tick.into_iter().chain(ticked.next_tick()).min();
    }

    let outcome = match ticked.status() {
        Status::Running => None,
        Status::Succeeded => Some(Outcome::Success),
        Status::Failed => Some(Outcome::Failure),
    };
    if let Some(outcome) = outcome {
        bot.state.run_state.finish_layer(&bound.brain, node.layer, outcome, now);
        bot.state.is_awake = true;
    }
    bot.update_header();
    pending.note_changes(world, entity, outcome.map(|outcome| Ending { run: None, layer, outcome }));
    // The tree's own action may have used its target up, which is no mistake.
    let has_target = || world.get::<Bot>(entity).is_some_and(|bot| !bot.state.has_lost_target(world));
    if let Some(input) = ticked.not_a_number.filter(|_| has_target()) {
        warn_of_nan(world, entity, &bound, input);
    }
    Some(outcome.is_some())
}

/// The entity's bot, unless it has been removed or given another brain during this tick.
fn unchanged_bot(world: &mut World, entity: Entity) -> Option<Mut<'_, Bot>> {
    world.get_mut::<Bot>(entity).filter(|bot| !bot.state.is_new)
}

/// Starts, polls and stops one bot's actions for its tree.
struct BotLeaves<'a> {
    world: &'a mut World,
    entity: Entity,
    layer: usize,
    bound: &'a BoundBrain,
    node: &'a Node,
    now: Duration,
    pending: &'a mut PendingActions,
    /// The inputs that have been read again since the last instant action. It is `None` until one has run.
    fresh_inputs: Option<SmallVec<[(usize, f32); 4]>>,
    /// The candidates that the tree's options have been offered in this tick, each after the index of its set.
    offered: Vec<(usize, Target)>,
    /// The targets of the options that the tick is inside, outermost first.
    entered: Vec<Target>,
}

impl BotLeaves<'_> {
    fn candidate(&self, set: usize, key: u64) -> Option<Target> {
        let mut in_set = self.offered.iter().filter(|(own, _)| *own == set).map(|(_, target)| *target);
        in_set.find(|target| target.key() == key)
    }

    /// The targets of a leaf that is below an option with `for_each`: its node's, and then those of the options.
    fn own_targets(&self, action: &BoundAction) -> Option<ChosenTargets> {
        let (innermost, options) = self.entered.split_last()?;
        let of_node = &self.world.get::<Bot>(self.entity)?.state.layer(self.layer)?.targets;
        let outer: Vec<Target> =
            of_node.iter().map(|(_, target)| target).chain(options.iter().copied()).collect();
        Some(action.targets.with_targets(&outer, Some(*innermost)))
    }

    fn run_instant(
        &mut self,
        leaf: &ActionCall,
        bound: &BoundAction,
        targets: ChosenTargets,
    ) -> Option<Outcome> {
        // An instant action reads neither the number nor the seed.
        let ticket = Ticket { bot: self.entity, number: 0 };
        let target = targets.innermost;
        let start = ActionStart {
            ticket,
            targets,
            parameters: &bound.parameters,
            seed: 0,
            now: self.now,
            is_restored: false,
        };
        if leaf.is_check {
            return bound.action.start(self.world, start);
        }
        self.fresh_inputs = Some(SmallVec::new());
        let run = |world: &mut World| bound.action.start(world, start);
        if !self.pending.is_observed {
            return run(self.world);
        }
        let node = self.node.path().to_owned();
        let started = ActionStarted { entity: self.entity, action: leaf.name().to_owned(), node, target };
        note_instant_leaf(self.world, started, run)
    }
}

/// The position of a leaf's run among a bot's running actions.
fn position_of(layer: &LayerState, leaf: &ActionCall) -> Option<usize> {
    layer.running.iter().position(|running| running.leaf as usize == leaf.position)
}

fn status_of(outcome: Option<Outcome>) -> Status {
    match outcome {
        None => Status::Running,
        Some(Outcome::Success) => Status::Succeeded,
        Some(Outcome::Failure) => Status::Failed,
    }
}

impl Leaves for BotLeaves<'_> {
    fn tick(&mut self, leaf: &ActionCall, _starts: bool) -> Status {
        let bound = &self.bound.nodes[self.node.index].actions[leaf.position];
        let own_targets = self.own_targets(bound);
        if let Some(targets) = &own_targets {
            // Trees are ticked one bot at a time, so the claim keeps the target from those that follow.
            self.world.resource_mut::<Claims>().claim(self.entity, [targets].into_iter());
        }
        let Some(mut bot) = unchanged_bot(self.world, self.entity) else { return Status::Failed };
        let state = &mut *bot.bypass_change_detection().state;
        let seed = state.seed();
        let layer = state.layer_mut(self.layer);
        if !bound.action.is_lasting() {
            let targets = own_targets.unwrap_or_else(|| layer.targets.clone());
            return status_of(self.run_instant(leaf, bound, targets));
        }

        let Some(position) = position_of(layer, leaf) else {
            self.pending.start(self.entity, seed, layer, bound, leaf.position).own_targets =
                own_targets.map(Box::new);
            return Status::Running;
        };
        let running = &mut layer.running[position];
        if running.outcome.is_some() {
            let mut running = layer.running.remove(position);
            self.pending.stop(self.entity, seed, &mut running);
            return status_of(running.outcome);
        }
        if let Some(moved) = own_targets.filter(|targets| running.own_targets.as_deref() != Some(targets)) {
            running.own_targets = Some(Box::new(moved.clone()));
            bound.action.refresh(self.world, self.entity, &moved, None);
        }
        Status::Running
    }

    fn candidates(&mut self, set: usize) -> Vec<u64> {
        let game_set = &self.bound.sets[set];
        let mut found = Vec::new();
        with_readers(self.world, |world, readers| {
            BrainInWorld { world, readers, brain: &self.bound.brain }.find_candidates(
                game_set,
                self.entity,
                &mut found,
            )
        });
        let claims = self.world.resource::<Claims>();
        found.retain(|target| claims.is_free_for(self.entity, game_set, *target));
        self.offered.retain(|(earlier, _)| *earlier != set);
        self.offered.extend(found.iter().map(|target| (set, *target)));
        found.into_iter().map(Target::key).collect()
    }

    fn candidate_input(&mut self, input: usize, key: u64) -> f32 {
        let target = self.bound.brain.inputs()[input].set.and_then(|set| self.candidate(set, key));
        with_readers(self.world, |world, readers| {
            read_input(world, readers, self.bound, input, self.entity, target)
        })
    }

    fn enter_target(&mut self, set: usize, key: u64) {
        // The tree enters only a candidate that it has just been offered.
        self.entered.push(self.candidate(set, key).unwrap_or(Entity::PLACEHOLDER.into()));
    }

    fn leave_target(&mut self) {
        self.entered.pop();
    }

    fn fresh_input(&mut self, input: usize) -> Option<f32> {
        // No action can change a clock.
        let fresh =
            self.fresh_inputs.as_mut().filter(|_| self.bound.brain.inputs()[input].clock().is_none())?;
        if let Some((_, value)) = fresh.iter().find(|(known, _)| *known == input) {
            return Some(*value);
        }
        let target = self.world.get::<Bot>(self.entity)?.state.layer(self.layer)?.targets.innermost;
        let value = with_readers(self.world, |world, readers| {
            read_input(world, readers, self.bound, input, self.entity, target)
        });
        fresh.push((input, value));
        Some(value)
    }

    fn stop(&mut self, leaf: &ActionCall) {
        let Some(bot) = unchanged_bot(self.world, self.entity).map(Mut::into_inner) else { return };
        let seed = bot.state.seed();
        let layer = bot.state.layer_mut(self.layer);
        if let Some(position) = position_of(layer, leaf) {
            self.pending.stop(self.entity, seed, &mut layer.running.remove(position));
        }
    }
}
