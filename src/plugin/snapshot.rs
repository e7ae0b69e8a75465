//! Saving where every bot is in its brain, and going on from there.

mod bot;
pub(crate) mod components;
pub(super) mod records;

use std::{sync::Arc, time::Duration};

use bevy::{
    ecs::{entity::EntityHashMap, entity_disabling::Disabled},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use self::{
    bot::SavedBot,
    components::SavedKit,
    records::{SavedLesson, SavedSquad, SavedSquadMember, SavedUndelivered},
};
use super::{
    actions::Actions,
    bot::{
        Bot,
        events::Announcer,
        suspend::{is_suspended, suspend},
    },
    clock::Clock,
    decide::{BudgetTicks, SeedsGiven},
    entity_map::EntityMap,
    history::{History, name_of},
    link::{Brains, LinkState},
};
use crate::file::{Diagnostic, Diagnostics, Source, read_versioned};

const VERSION: u32 = 1;

/// All that Ganas keeps for bots and squads, for a saved game or a rollback.
///
/// That is running nodes and actions, rests, places in trees, random state, messages, blackboards, memories,
/// destinations, routes and reservations. Disabled bots are included.
///
/// The game saves its own components, and which brain each bot has. To load, it puts those back, waits
/// until the brains are [ready](Brains::state), and calls [`restore`](Self::restore). The run then goes on
/// exactly as it would have.
///
/// A running action keeps its reflected fields, and an `Entity` among them is found anew.
///
/// ```
/// # use bevy::prelude::*;
/// # use ganas::{file::{Diagnostics, Source}, prelude::*};
/// # use std::collections::HashMap;
/// fn save(world: &mut World) -> String {
///     SavedBots::of(world).to_json()
/// }
///
/// /// `spawned` leads from each entity, as it was when the game was saved, to the one that it is now.
/// fn load(world: &mut World, text: &str, spawned: &HashMap<Entity, Entity>) -> Result<(), Diagnostics> {
///     SavedBots::from_json(&Source::new("bots.json", text))?.restore(world, |old| spawned.get(&old).copied())
/// }
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedBots {
    version: u32,
    now: Duration,
    seeds_given: u64,
    pub(super) bots: Vec<SavedBot>,
    pub(super) squads: Vec<SavedSquad>,
    #[serde(rename = "roster")]
    pub(super) squad_members: Vec<SavedSquadMember>,
    pub(super) outbox: Vec<SavedUndelivered>,
    #[serde(default)]
    budget_ticks: u64,
    /// The lessons that have yet to be learnt.
    #[serde(default)]
    pub(super) lessons: Vec<SavedLesson>,
    /// It is `None` in a save from a version that did not keep the kit's components.
    #[serde(default)]
    pub(super) kit: Option<SavedKit>,
}

/// State of the kit that is saved with the bots. This module does not import the kit, so each part copies its
/// own.
pub(crate) trait SnapshotPart: Send + Sync + 'static {
    /// Fills this part's fields of `saved`, in which the bots are already.
    fn save(&self, world: &mut World, saved: &mut SavedBots);

    /// Restores what must be in place before the bots' actions start again.
    fn restore_before_bots(&self, _world: &mut World, _saved: &SavedBots, _entities: EntityMap) {}

    /// Restores what must replace anything that observers did as those actions started.
    fn restore_after_bots(&self, _world: &mut World, _saved: &SavedBots, _entities: EntityMap) {}
}

/// The parts that a snapshot includes, in the order in which they are restored.
#[derive(Resource, Clone, Default)]
pub(super) struct SnapshotParts(Vec<Arc<dyn SnapshotPart>>);

/// Has every snapshot include a part.
pub(crate) fn add_part(app: &mut App, part: impl SnapshotPart) {
    app.world_mut().get_resource_or_init::<SnapshotParts>().0.push(Arc::new(part));
}

impl SavedBots {
    /// Saves the bots of a world. Call it between two ticks.
    pub fn of(world: &mut World) -> Self {
        let mut reports = world.resource::<Actions>().channel.pending();
        reports.sort_by_key(|report| report.ticket.number);
        let mut bots = world.query_filtered::<(Entity, &Bot), Allow<Disabled>>();
        let mut saved = Self {
            version: VERSION,
            now: world.resource::<Clock>().now(),
            seeds_given: world.resource::<SeedsGiven>().0,
            budget_ticks: world.resource::<BudgetTicks>().0,
            bots: bots.iter(world).map(|(entity, bot)| SavedBot::of(world, entity, bot, &reports)).collect(),
            squads: Vec::new(),
            squad_members: Vec::new(),
            outbox: Vec::new(),
            lessons: Vec::new(),
            kit: Some(SavedKit::default()),
        };
        // Equal states then give equal text, whatever order the world keeps its entities in.
        saved.bots.sort_by_key(|bot| bot.entity);
        for part in world.resource::<SnapshotParts>().clone().0 {
            part.save(world, &mut saved);
        }
        saved
    }

    /// It is also `Serialize`, to go inside a file of the game's in any format that describes itself.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("saved bots have no map whose keys are not text")
    }

    /// Reads what [`to_json`](Self::to_json) wrote, in this or any earlier version of Ganas.
    pub fn from_json(file: &Source) -> Result<Self, Diagnostics> {
        Ok(read_versioned(file, "file of saved bots", VERSION, "load an earlier save")?)
    }

    /// Puts each bot back as it was, between two ticks. `find` gives the entity that a saved one now is, be
    /// it a bot, a squad, a target, an object or a thing that is remembered. A bot's descendants, such as its
    /// eyes, are also found by their places among its children.
    ///
    /// A run that is still on its bot is updated in place. Any other saved run's component is inserted, which
    /// `On<Add>` observers see. [`ActionStarted`](super::ActionStarted) and its kin are never triggered.
    ///
    /// A bot whose node or action has been edited away decides anew, as does one that is not in the save. It
    /// is an error, and nothing is changed, if a bot's brain is not ready or its options are still loading.
    pub fn restore(
        &self,
        world: &mut World,
        find: impl Fn(Entity) -> Option<Entity>,
    ) -> Result<(), Diagnostics> {
        let entities = EntityMap(&find);
        for (entity, bot) in self.found_bots(entities) {
            check_brain_is_ready(world, entity)?;
            check_options_have_loaded(world, entity, &bot.options)?;
        }

        let is_announcing = world.remove_resource::<Announcer>().is_some();
        // The clock is about to jump, so no bot can go on as it was.
        restart_all_bots(world, &self.found_bots(entities).collect());
        if let Some(mut history) = world.get_resource_mut::<History>() {
            history.clear();
        }
        world.resource_mut::<Clock>().set(self.now);
        // This also drops the reports of the runs that have just been stopped.
        world.resource::<Actions>().channel.begin_tick(self.now, &mut Vec::new());
        world.resource_mut::<SeedsGiven>().0 = self.seeds_given;
        world.resource_mut::<BudgetTicks>().0 = self.budget_ticks;

        let parts = world.resource::<SnapshotParts>().clone().0;
        for part in &parts {
            part.restore_before_bots(world, self, entities);
        }
        for (entity, bot) in self.found_bots(entities) {
            bot.restore(world, entity, entities);
            if is_suspended(world, entity)
                && world.get::<Bot>(entity).is_some_and(|bot| bot.nodes().next().is_some())
            {
                suspend(world, entity);
            }
        }
        for part in &parts {
            part.restore_after_bots(world, self, entities);
        }
        if is_announcing {
            Announcer::start_silently(world);
        }
        Ok(())
    }

    /// The saved bots that still exist, each with the entity that it is now.
    pub(super) fn found_bots(&self, entities: EntityMap) -> impl Iterator<Item = (Entity, &SavedBot)> {
        self.bots.iter().filter_map(move |bot| Some((entities.entity(bot.entity)?, bot)))
    }
}

fn check_brain_is_ready(world: &World, entity: Entity) -> Result<(), Diagnostics> {
    let Some(bot) = world.get::<Bot>(entity) else { return Ok(()) };
    let brains = world.resource::<Brains>();
    if brains.state(bot.brain()) == LinkState::Ready {
        return Ok(());
    }
    let path = brains.path_of(bot.brain()).unwrap_or("its brain");
    let message = format!("{} cannot be restored, as {path} is not ready", name_of(world, entity));
    Err(Diagnostic::error(path, message)
        .with_help("wait until `Brains::state` gives `LinkState::Ready`")
        .into())
}

/// Starts to load the options that a bot had. One whose file is broken or gone is left out, as if by an edit.
fn check_options_have_loaded(
    world: &mut World,
    entity: Entity,
    options: &[String],
) -> Result<(), Diagnostics> {
    let server = world.resource::<AssetServer>().clone();
    let mut brains = world.resource_mut::<Brains>();
    let brains = brains.bypass_change_detection();
    let files: Vec<_> = options.iter().map(|path| (path, brains.option_file(&server, path).id())).collect();
    let Some((path, _)) = files.into_iter().find(|(_, file)| brains.state(*file) == LinkState::Loading)
    else {
        return Ok(());
    };
    let message = format!("{} cannot be restored, as {path} is still loading", name_of(world, entity));
    Err(Diagnostic::error(path, message).with_help("try again in a later frame").into())
}

/// Restarts every bot, and stops each action unless its very run is in the save.
fn restart_all_bots(world: &mut World, saved: &EntityHashMap<&SavedBot>) {
    let bots: Vec<Entity> =
        world.query_filtered::<Entity, (With<Bot>, Allow<Disabled>)>().iter(world).collect();
    let actions = world.resource::<Actions>().registry.items.clone();
    for entity in bots {
        for action in &actions {
            let mut runs = saved.get(&entity).into_iter().flat_map(|bot| bot.runs());
            if !runs.any(|run| action.find_saved_run(world, entity, run).is_some()) {
                action.stop(world, entity);
            }
        }
        if let Some(mut bot) = world.get_mut::<Bot>(entity) {
            bot.restart();
        }
    }
}
