//! Starts and stops that have been decided, held until they can be applied in order.

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;

use super::{
    Bot, Ticket,
    action::{Action, Actions, Start},
    bot::Running,
};
use crate::controller::mix;

/// Each entry has its bot's seed, to sort by: the order of entities is not the same in every run.
#[derive(Default)]
pub(super) struct Switches {
    /// With no action, it is whatever the entity carries.
    stops: Vec<(u64, Entity, Option<Arc<dyn Action>>)>,
    starts: Vec<(u64, Ticket)>,
    runs_started: u64,
}

impl Switches {
    pub fn strip(&mut self, entity: Entity, bot: &Bot) {
        self.stops.push((bot.state.seed(), entity, None));
    }

    /// Takes a run's components off the bot, once, if they were ever put on.
    pub fn stop(&mut self, entity: Entity, seed: u64, running: &mut Running) {
        if std::mem::take(&mut running.is_on_bot) {
            self.stops.push((seed, entity, Some(running.action.clone())));
        }
    }

    pub fn stop_all(&mut self, entity: Entity, bot: &mut Bot) {
        for mut running in bot.running.drain(..) {
            self.stop(entity, bot.state.seed(), &mut running);
        }
    }

    /// `leaf` is the action's position among those of the bot's node.
    pub fn start(&mut self, entity: Entity, bot: &mut Bot, action: &Arc<dyn Action>, leaf: usize) {
        self.runs_started += 1;
        let (action, number) = (action.clone(), self.runs_started);
        bot.running.push(Running { action, leaf, number, outcome: None, is_held: false, is_on_bot: false });
        self.starts.push((bot.state.seed(), Ticket { bot: entity, number }));
    }

    /// Observers run in here and in `apply_starts`, and may despawn any bot or change its brain.
    pub fn apply_stops(&mut self, world: &mut World) {
        self.stops.sort_by_key(|(seed, ..)| *seed);
        for (_, entity, action) in self.stops.drain(..) {
            match action {
                Some(action) => action.stop(world, entity),
                None => Actions::strip(world, entity),
            }
        }
    }

    /// A run that was called off in the tick that asked for it is never started.
    pub fn apply_starts(&mut self, world: &mut World, now: Duration) {
        self.starts.sort_unstable_by_key(|(seed, ticket)| (*seed, ticket.number));
        for (seed, ticket) in self.starts.drain(..) {
            let Some(mut bot) = world.get_mut::<Bot>(ticket.bot) else { continue };
            let Some((bound, node)) = bot.version.clone().zip(bot.node) else { continue };
            let Some(running) = bot.run_numbered(ticket.number) else { continue };
            running.is_on_bot = true;
            let wanted = &bound.tasks[node].actions[running.leaf];
            bot.runs += 1;
            let start = Start {
                ticket,
                target: bot.target,
                parameters: &wanted.parameters,
                seed: mix(seed, bot.runs),
                now,
            };
            if let Some(outcome) = wanted.action.start(world, start) {
                ticket.finish(outcome).apply(world);
            }
        }
    }
}
