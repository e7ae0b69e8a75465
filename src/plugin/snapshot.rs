//! Saving where every bot is in its brain, and going on from there.

mod bot;
pub(super) mod values;

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use self::{
    bot::SavedBot,
    values::{EntityMap, SavedMessage},
};
use super::{
    actions::Actions,
    bot::Bot,
    clock::Clock,
    decide::{BudgetTicks, SeedsGiven},
    history::{History, name_of},
    kit::{
        blackboard::Group,
        learning::Lessons,
        messages::{Address, Outbox},
        squads::{Roster, Squad},
    },
    link::{Brains, LinkState},
};
use crate::{
    file::{Diagnostic, Diagnostics, Source, read_versioned},
    tactic::Membership,
};

const VERSION: u32 = 1;

/// The run state of all bots and squads, for a saved game: running nodes and actions, rests, places in trees, random state and messages.
///
/// The game saves its own components, and which brain each bot has. To load, it spawns them again, waits until the brains are
/// [ready](Brains::state), and calls [`restore`](Self::restore). The run then goes on exactly as it would have.
///
/// A running action keeps its reflected fields, and an `Entity` among them is found anew. What a stock action, a [`Memory`](super::Memory) or a
/// [`GridWalker`](super::GridWalker) keeps to itself is not saved: the bot senses, plans or reserves anew.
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
    bots: Vec<SavedBot>,
    /// Each one's entity, its members, and when it next looks.
    squads: Vec<(u64, Membership, Duration)>,
    roster: Vec<(u64, u64, usize)>,
    /// To an entity, or else to a group.
    outbox: Vec<(Result<u64, String>, SavedMessage)>,
    #[serde(default)]
    budget_ticks: u64,
    /// Those yet to be learnt: the user, the kind, and the bits of its worth.
    #[serde(default)]
    lessons: Vec<(u64, String, u32)>,
}

impl SavedBots {
    /// Call it between two ticks.
    pub fn of(world: &mut World) -> Self {
        let mut bots = world.query::<(Entity, &Bot)>();
        let mut squads = world.query::<(Entity, &Squad)>();
        let mut news = world.resource::<Actions>().channel.pending();
        news.sort_by_key(|(ticket, _)| ticket.number);
        let address = |address: &Address| match address {
            Address::Bot(bot) => Ok(bot.to_bits()),
            Address::Group(group) => Err(group.name().to_owned()),
        };
        Self {
            version: VERSION,
            now: world.resource::<Clock>().now(),
            seeds_given: world.resource::<SeedsGiven>().0,
            budget_ticks: world.resource::<BudgetTicks>().0,
            lessons: (world.get_resource::<Lessons>().iter().flat_map(|lessons| &lessons.0))
                .map(|(user, kind, worth)| (user.to_bits(), kind.clone(), worth.to_bits()))
                .collect(),
            bots: bots.iter(world).map(|(entity, bot)| SavedBot::of(world, entity, bot, &news)).collect(),
            squads: squads
                .iter(world)
                .map(|(entity, squad)| (entity.to_bits(), squad.membership.clone(), squad.next_update))
                .collect(),
            roster: world
                .resource::<Roster>()
                .0
                .iter()
                .map(|(bot, tactic, place)| (bot.to_bits(), *tactic, *place))
                .collect(),
            outbox: world
                .resource::<Outbox>()
                .0
                .iter()
                .map(|(to, message)| (address(to), SavedMessage::of(message, Duration::ZERO)))
                .collect(),
        }
    }

    /// It is also `Serialize`, to go inside a file of the game's in any format that describes itself.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("saved bots have no map whose keys are not text")
    }

    /// Reads what [`to_json`](Self::to_json) wrote, in this or any earlier version of Ganas.
    pub fn from_json(file: &Source) -> Result<Self, Diagnostics> {
        Ok(read_versioned(file, "file of saved bots", VERSION, "load an earlier save")?)
    }

    /// Puts each bot back as it was, between two ticks. `find` gives the entity that a saved one now is, be it a bot, a squad or a target.
    ///
    /// A bot whose node or action has been edited away decides anew, as does one that is not in the save. It is an error, and
    /// nothing is changed, if a bot's brain is not ready.
    pub fn restore(
        &self,
        world: &mut World,
        find: impl Fn(Entity) -> Option<Entity>,
    ) -> Result<(), Diagnostics> {
        let entities = EntityMap(&find);
        let found = || self.bots.iter().filter_map(|saved| Some((entities.entity(saved.entity)?, saved)));
        for (entity, _) in found() {
            if let Some(bot) = world
                .get::<Bot>(entity)
                .filter(|bot| world.resource::<Brains>().state(bot.brain()) != LinkState::Ready)
            {
                let path = world.resource::<Brains>().path_of(bot.brain()).unwrap_or("its brain");
                let error = Diagnostic::error(
                    path,
                    format!("{} cannot be restored, as {path} is not ready", name_of(world, entity)),
                );
                return Err(error.with_help("wait until `Brains::state` gives `LinkState::Ready`").into());
            }
        }
        // The clock is about to jump, so nobody can go on as they were.
        for entity in world.query_filtered::<Entity, With<Bot>>().iter(world).collect::<Vec<_>>() {
            Actions::strip(world, entity);
            if let Some(mut bot) = world.get_mut::<Bot>(entity) {
                let brain = bot.brain().clone();
                bot.set_brain(brain);
            }
        }
        world
            .query::<&mut Squad>()
            .iter_mut(world)
            .for_each(|mut squad| (squad.membership, squad.next_update) = default());
        world.get_resource_mut::<History>().into_iter().for_each(|mut history| history.clear());
        world.resource_mut::<Clock>().set(self.now);
        world.resource::<Actions>().channel.begin_tick(self.now, &mut Vec::new());
        world.resource_mut::<SeedsGiven>().0 = self.seeds_given;
        world.resource_mut::<BudgetTicks>().0 = self.budget_ticks;
        if let Some(mut lessons) = world.get_resource_mut::<Lessons>() {
            let lesson = |(user, kind, worth): &(u64, String, u32)| {
                Some((entities.entity(*user)?, kind.clone(), f32::from_bits(*worth)))
            };
            lessons.0 = self.lessons.iter().filter_map(lesson).collect();
        }

        found().for_each(|(entity, saved)| saved.restore(world, entity, entities));
        for (entity, membership, next_update) in &self.squads {
            if let Some(mut squad) =
                entities.entity(*entity).and_then(|entity| world.get_mut::<Squad>(entity))
            {
                squad.membership = membership.clone();
                squad.next_update = *next_update;
                squad.membership.rekey(|key| Some(entities.entity(key)?.to_bits()));
            }
        }
        world.resource_mut::<Roster>().0 = self
            .roster
            .iter()
            .filter_map(|(bot, tactic, place)| Some((entities.entity(*bot)?, *tactic, *place)))
            .collect();
        let letter = |(to, message): &(Result<u64, String>, SavedMessage)| {
            let address = to.as_ref().map_or_else(
                |group| Some(Address::Group(Group::new(group))),
                |bot| entities.entity(*bot).map(Address::Bot),
            );
            Some((address?, message.restored(entities).0))
        };
        world.resource_mut::<Outbox>().0 = self.outbox.iter().filter_map(letter).collect();
        Ok(())
    }
}
