//! The game's actions, and how the plugin starts, stops and saves them.

pub(super) mod channel;
mod fact_parameters;
pub(super) mod instant;
pub(super) mod lasting;
pub(super) mod parameters;
pub(super) mod run;
pub(super) mod saved_fields;

use std::{any::TypeId, sync::Arc, time::Duration};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use self::{channel::RunChannel, parameters::Parameters, run::Ticket};
use super::{entity_map::EntityMap, registry::Registry, target::ChosenTargets};
use crate::{clock::Nanos, controller::Outcome};

/// The actions that the game has registered.
#[derive(Resource, Default)]
pub(crate) struct Actions {
    pub registry: Registry<Arc<dyn Action>>,
    pub channel: Arc<RunChannel>,
}

impl Actions {
    /// Takes every action's components off an entity.
    pub fn remove_all_from(world: &mut World, bot: Entity) {
        let Some(actions) = world.get_resource::<Self>() else { return };
        for action in actions.registry.items.clone() {
            action.stop(world, bot);
        }
    }
}

/// An action with its type erased.
pub(crate) trait Action: Send + Sync {
    /// A default value of the type whose fields a node's `with` sets.
    fn default_parameters(&self) -> Box<dyn PartialReflect>;

    /// The component that is on the bot while the action runs. An instant action has none.
    fn component(&self) -> Option<TypeId> {
        None
    }

    fn is_lasting(&self) -> bool {
        self.component().is_some()
    }

    /// Starts a run, and returns its outcome if it has one at once.
    fn start(&self, world: &mut World, start: ActionStart) -> Option<Outcome>;

    /// Takes the action's components off a bot, if they are on it.
    fn stop(&self, _world: &mut World, _bot: Entity) {}

    /// The state of the action on a bot, if it is running there.
    fn save(&self, _world: &World, _bot: Entity) -> Option<SavedRun> {
        None
    }

    /// The ticket of the run on a bot, if that is the very run that was saved.
    fn find_saved_run(&self, _world: &World, _bot: Entity, _saved: &SavedRun) -> Option<Ticket> {
        None
    }

    /// Resets the `Run` of an action that is on its bot already, with no stop and no start.
    fn resume(&self, _world: &mut World, _start: ActionStart) {}

    /// Puts saved fields back into a run that has just been [started](Self::start) or [resumed](Self::resume).
    fn restore_fields(&self, _world: &mut World, _bot: Entity, _saved: &SavedRun, _entities: EntityMap) {}

    /// Updates a run whose target has moved, or whose parameters have been edited.
    fn refresh(
        &self,
        _world: &mut World,
        _bot: Entity,
        _targets: &ChosenTargets,
        _edit: Option<ParameterEdit>,
    ) {
    }
}

/// All that starting an action needs.
pub(crate) struct ActionStart<'a> {
    pub ticket: Ticket,
    pub targets: ChosenTargets,
    pub parameters: &'a Parameters,
    pub seed: u64,
    pub now: Duration,
    /// The run is being put back from a save, whose fields replace any that facts would give.
    pub is_restored: bool,
}

/// An action's parameters before and after an edit to its brain.
#[derive(Clone, Copy)]
pub(crate) struct ParameterEdit<'a> {
    pub old: &'a Parameters,
    pub new: &'a Parameters,
}

/// The saved state of a lasting action that is on a bot.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedRun {
    pub seed: u64,
    pub since: Nanos,
    /// The reflected fields of its component.
    fields: Option<serde_json::Value>,
}
