//! Starts and stops that have been decided, held until they can be applied in order.
//!
//! They are applied in order of their bots' seeds, since the order of entities is not the same in every run.

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;

use crate::{
    clock::Nanos,
    hash::mix,
    plugin::{
        actions::{
            Action, ActionStart, Actions,
            run::{Ticket, next_run_number},
        },
        bot::{
            Bot,
            events::{self, Ending},
            state::{BotState, LayerState, RunningAction},
        },
        bound::BoundAction,
    },
};

#[derive(Default)]
pub(super) struct PendingActions {
    stops: Vec<PendingStop>,
    starts: Vec<PendingStart>,
    /// A copy of the game's actions, which can be used while the world is borrowed to change it.
    actions: Vec<Arc<dyn Action>>,
    /// Whether the game observes the starts and ends of nodes and actions.
    pub is_observed: bool,
}

/// The fields are in the order by which stops are sorted.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PendingStop {
    seed: u64,
    entity: Entity,
    /// How many stops were queued before it.
    order: usize,
    /// The action's position among the game's. `None` stops every action that the entity carries.
    action: Option<u32>,
}

/// The fields are in the order by which starts are sorted.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PendingStart {
    seed: u64,
    entity: Entity,
    /// How many starts were queued before it.
    order: usize,
    run_number: u32,
}

impl PendingActions {
    /// Queues the events for whatever a bot has just started or stopped.
    #[inline]
    pub fn note_changes(&self, world: &mut World, entity: Entity, ending: Option<Ending>) {
        if self.is_observed {
            events::note_changes(world, entity, ending);
        }
    }

    /// Queues the removal of any action that an earlier bot or brain has left on an entity.
    pub fn stop_leftovers(&mut self, entity: Entity, state: &BotState) {
        self.stops.push(PendingStop { seed: state.seed(), entity, order: self.stops.len(), action: None });
    }

    /// Queues the removal of a run's components, if they are on the bot and that is not queued already.
    pub fn stop(&mut self, entity: Entity, seed: u64, running: &mut RunningAction) {
        if running.is_on_bot {
            running.is_on_bot = false;
            self.stops.push(PendingStop {
                seed,
                entity,
                order: self.stops.len(),
                action: Some(running.action),
            });
        }
    }

    pub fn stop_all(&mut self, entity: Entity, seed: u64, layer: &mut LayerState) {
        for running in &mut layer.running {
            self.stop(entity, seed, running);
        }
        layer.running.clear();
    }

    /// Queues the start of a run. `leaf` is the action's position among those of the layer's node.
    pub fn start<'a>(
        &mut self,
        entity: Entity,
        seed: u64,
        layer: &'a mut LayerState,
        action: &BoundAction,
        leaf: usize,
    ) -> &'a mut RunningAction {
        let run_number = next_run_number();
        self.starts.push(PendingStart { seed, entity, order: self.starts.len(), run_number });
        layer.running.push(RunningAction {
            action: action.position,
            leaf: leaf as u32,
            number: run_number,
            outcome: None,
            held_until: Nanos(0),
            is_on_bot: false,
            own_targets: None,
        });
        layer.running.last_mut().expect("a run has just been added")
    }

    pub fn start_count(&self) -> usize {
        self.starts.len()
    }

    pub fn release_memory(&mut self) {
        self.stops.shrink_to_fit();
        self.starts.shrink_to_fit();
    }

    /// Stops the queued actions. Observers run meanwhile, and may despawn any bot or change its brain.
    pub fn apply_stops(&mut self, world: &mut World) {
        let registered = &world.resource::<Actions>().registry.items;
        self.actions.extend_from_slice(&registered[self.actions.len()..]);

        self.stops.sort_unstable();
        for PendingStop { entity, action, .. } in self.stops.drain(..) {
            match action {
                Some(action) => self.actions[action as usize].stop(world, entity),
                None => {
                    for action in &self.actions {
                        action.stop(world, entity);
                    }
                }
            }
        }
    }

    /// Starts the queued runs, except those that were called off in the same tick. Observers run here too.
    pub fn apply_starts(&mut self, world: &mut World, now: Duration) {
        self.starts.sort_unstable();
        for PendingStart { seed, entity, run_number, .. } in self.starts.drain(..) {
            let Some(bot) = world.get_mut::<Bot>(entity) else { continue };
            let state = &mut *bot.into_inner().state;
            let Some((bound, index)) = state.bound.clone().zip(state.layer_of_run(run_number)) else {
                continue;
            };
            let layer = state.layer_mut(index);
            let Some((node, running)) = layer.node.zip(layer.find_run(run_number)) else { continue };
            running.is_on_bot = true;
            let BoundAction { action, parameters, .. } =
                &bound.nodes[node as usize].actions[running.leaf as usize];
            let targets = running.own_targets.as_deref().cloned().unwrap_or_else(|| layer.targets.clone());
            state.runs = state.runs.wrapping_add(1);

            let ticket = Ticket { bot: entity, number: run_number };
            let run_seed = mix(seed, state.runs.into());
            let start = ActionStart { ticket, targets, parameters, seed: run_seed, now, is_restored: false };
            if self.is_observed {
                events::note_changes(world, entity, None);
            }
            if let Some(outcome) = action.start(world, start) {
                ticket.finish(outcome).apply(world);
            }
        }
    }
}
