//! Starts and stops that have been decided, held until they can be applied in order.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
    time::Duration,
};

use bevy::prelude::*;

use crate::{
    clock::Nanos,
    hash::mix,
    plugin::{
        actions::{Action, Actions, Start, Ticket},
        bot::{Bot, BotState, Running},
        link::bind::BoundAction,
    },
};

/// Tells a run from all recent others, so that a late ticket ends none but its own.
pub(crate) fn next_run_number() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// Each entry has its bot's seed, to sort by: the order of entities is not the same in every run.
#[derive(Default)]
pub(crate) struct PendingActions {
    /// With its place in this list. With no action, it is whatever the entity carries.
    stops: Vec<(u64, Entity, usize, Option<u32>)>,
    /// With its place in this list, and its run's number.
    starts: Vec<(u64, Entity, usize, u32)>,
    /// The game's, at hand while the world is changed.
    actions: Vec<Arc<dyn Action>>,
}

impl PendingActions {
    pub fn strip(&mut self, entity: Entity, mind: &BotState) {
        self.stops.push((mind.state.seed(), entity, self.stops.len(), None));
    }

    /// Takes a run's components off the bot, once, if they were ever put on.
    pub fn stop(&mut self, entity: Entity, seed: u64, running: &mut Running) {
        if std::mem::take(&mut running.is_on_bot) {
            self.stops.push((seed, entity, self.stops.len(), Some(running.action)));
        }
    }

    pub fn stop_all(&mut self, entity: Entity, mind: &mut BotState) {
        mind.running.iter_mut().for_each(|running| self.stop(entity, mind.state.seed(), running));
        mind.running.clear();
    }

    /// `leaf` is the action's position among those of the bot's node.
    pub fn start(&mut self, entity: Entity, mind: &mut BotState, action: &BoundAction, leaf: usize) {
        let action = action.position;
        let leaf = leaf as u32;
        let number = next_run_number();
        mind.running.push(Running {
            action,
            leaf,
            number,
            outcome: None,
            held_until: Nanos(0),
            is_on_bot: false,
        });
        self.starts.push((mind.state.seed(), entity, self.starts.len(), number));
    }

    pub fn release_memory(&mut self) {
        self.stops.shrink_to_fit();
        self.starts.shrink_to_fit();
    }

    /// Observers run in here and in `apply_starts`, and may despawn any bot or change its brain.
    pub fn apply_stops(&mut self, world: &mut World) {
        self.actions.extend_from_slice(&world.resource::<Actions>().registry.items[self.actions.len()..]);
        self.stops.sort_unstable();
        for (_, entity, _, action) in self.stops.drain(..) {
            match action {
                Some(action) => self.actions[action as usize].stop(world, entity),
                None => self.actions.iter().for_each(|action| action.stop(world, entity)),
            }
        }
    }

    /// A run that was called off in the tick that asked for it is never started.
    pub fn apply_starts(&mut self, world: &mut World, now: Duration) {
        self.starts.sort_unstable();
        for (seed, entity, _, number) in self.starts.drain(..) {
            let Some(mind) = world.get_mut::<Bot>(entity).map(|bot| &mut *bot.into_inner().mind) else {
                continue;
            };
            let Some((bound, node)) = mind.version.clone().zip(mind.node) else { continue };
            let Some(running) = mind.run_numbered(number) else { continue };
            running.is_on_bot = true;
            let wanted = &bound.tasks[node as usize].actions[running.leaf as usize];
            mind.runs = mind.runs.wrapping_add(1);
            let ticket = Ticket { bot: entity, number };
            let seed = mix(seed, mind.runs.into());
            let start = Start { ticket, target: mind.target, parameters: &wanted.parameters, seed, now };
            if let Some(outcome) = wanted.action.start(world, start) {
                ticket.finish(outcome).apply(world);
            }
        }
    }
}
