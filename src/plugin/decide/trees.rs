//! Ticking a bot's tree, with the game's actions as its leaves.

use std::{mem, time::Duration};

use bevy::prelude::*;
use smallvec::SmallVec;

use super::{pending::PendingActions, warnings::warn_of_nan};
use crate::{
    controller::Outcome,
    plugin::{
        actions::{ActionStart, run::Ticket},
        bot::{
            Bot,
            events::{Ending, note_instant_leaf},
            state::BotState,
        },
        bound::{BoundAction, BoundBrain},
        inputs::{gather::read_input, with_readers},
    },
    tree::{ActionCall, Leaves, Status},
};

/// Ticks the tree of a bot's winning node. Returns whether the tree has ended, or `None` if the bot has gone.
pub(super) fn tick(
    world: &mut World,
    entity: Entity,
    inputs: &[f32],
    now: Duration,
    pending: &mut PendingActions,
) -> Option<bool> {
    let mut bot = unchanged_bot(world, entity)?;
    let bot = bot.bypass_change_detection();
    let bound = bot.state.bound.clone()?;
    let node = &bound.brain.nodes()[bot.state.node? as usize];
    let tree = node.tree()?;
    let mut tree_state = mem::take(bot.state.run_state.tree_mut(node));
    let mut leaves = BotLeaves {
        world,
        entity,
        bound: &bound,
        actions: &bound.nodes[node.index].actions,
        now,
        pending,
        fresh_inputs: None,
    };
    let ticked = tree.tick(&mut tree_state, inputs, now, &mut leaves);
    drop(leaves);

    // An instant action may have despawned the bot, or given it another brain.
    let mut bot = unchanged_bot(world, entity)?;
    let bot = bot.bypass_change_detection();
    bot.state.tree_needs_tick = !tree_state.is_waiting();
    *bot.state.run_state.tree_mut(node) = tree_state;
    if let Some(branch) = ticked.branch {
        bot.state.branch = branch as u32;
    }
    if let Some(timing) = &mut bot.state.timing {
        timing.next_tick = ticked.next_tick();
    }

    let outcome = match ticked.status() {
        Status::Running => None,
        Status::Succeeded => Some(Outcome::Success),
        Status::Failed => Some(Outcome::Failure),
    };
    if let Some(outcome) = outcome {
        bot.state.run_state.finish(&bound.brain, outcome, now);
        bot.state.is_awake = true;
    }
    bot.update_header();
    pending.note_changes(world, entity, outcome.map(|outcome| Ending { run: None, outcome }));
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
    bound: &'a BoundBrain,
    actions: &'a [BoundAction],
    now: Duration,
    pending: &'a mut PendingActions,
    /// The inputs that have been read again since the last instant action. It is `None` until one has run.
    fresh_inputs: Option<SmallVec<[(usize, f32); 4]>>,
}

/// The position of a leaf's run among a bot's running actions.
fn position_of(state: &BotState, leaf: &ActionCall) -> Option<usize> {
    state.running.iter().position(|running| running.leaf as usize == leaf.position)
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
        let bound @ BoundAction { action, parameters, .. } = &self.actions[leaf.position];
        let Some(mut bot) = unchanged_bot(self.world, self.entity) else { return Status::Failed };
        let bot = bot.bypass_change_detection();
        if !action.is_lasting() {
            // An instant action reads neither the number nor the seed.
            let ticket = Ticket { bot: self.entity, number: 0 };
            let start = ActionStart {
                ticket,
                targets: bot.state.targets.clone(),
                parameters,
                seed: 0,
                now: self.now,
            };
            if leaf.is_check {
                return status_of(action.start(self.world, start));
            }
            self.fresh_inputs = Some(SmallVec::new());
            let run = |world: &mut World| action.start(world, start);
            return status_of(match self.pending.is_observed {
                true => note_instant_leaf(self.world, self.entity, leaf.name(), run),
                false => run(self.world),
            });
        }

        match position_of(&bot.state, leaf) {
            Some(position) if bot.state.running[position].outcome.is_none() => Status::Running,
            Some(position) => {
                let mut running = bot.state.running.remove(position);
                self.pending.stop(self.entity, bot.state.seed(), &mut running);
                status_of(running.outcome)
            }
            None => {
                self.pending.start(self.entity, &mut bot.state, bound, leaf.position);
                Status::Running
            }
        }
    }

    fn fresh_input(&mut self, input: usize) -> Option<f32> {
        let fresh = self.fresh_inputs.as_mut()?;
        if let Some((_, value)) = fresh.iter().find(|(known, _)| *known == input) {
            return Some(*value);
        }
        let target = self.world.get::<Bot>(self.entity)?.target();
        let value = with_readers(self.world, |world, readers| {
            read_input(world, readers, self.bound, input, self.entity, target)
        });
        fresh.push((input, value));
        Some(value)
    }

    fn stop(&mut self, leaf: &ActionCall) {
        let Some(bot) = unchanged_bot(self.world, self.entity).map(Mut::into_inner) else { return };
        if let Some(position) = position_of(&bot.state, leaf) {
            let mut running = bot.state.running.remove(position);
            self.pending.stop(self.entity, bot.state.seed(), &mut running);
        }
    }
}
