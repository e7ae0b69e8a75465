//! Tactics in a game: who is a member of which, for brains to read.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use bevy::prelude::*;

use super::blackboard::Group;
use crate::{
    clock::is_over,
    controller::Inputs,
    file::Diagnostic,
    hash::stable_hash,
    plugin::{
        assets::BrainFile,
        bot::Bot,
        clock::Clock,
        inputs::{Subjects, gather::Gatherer, with_readers},
        lend,
        link::{Brains, bind::BoundBrain},
    },
    tactic::Membership,
};

/// Runs a `*.tactic.ron` file among the bots of a [`Group`]. Put it on an entity of its own.
///
/// A brain that declares `"pressing": (tactic: "press")` reads the bot's place among the members of
/// `press.tactic.ron`: 1 for the best, and 0 if it is not one. A bot decides at once when that changes.
#[derive(Component)]
pub struct Squad {
    tactic: Handle<BrainFile>,
    group: Group,
    pub(crate) membership: Membership,
    pub(crate) next_update: Duration,
    /// The version of the tactic that it last ran, with the memory for its inputs.
    version: Option<(Arc<BoundBrain>, Inputs)>,
}

impl Squad {
    /// It has no members until its file has loaded, and its `start` holds.
    pub fn new(tactic: Handle<BrainFile>, group: Group) -> Self {
        Self { tactic, group, membership: Membership::default(), next_update: Duration::ZERO, version: None }
    }

    /// Its file.
    pub fn tactic(&self) -> &Handle<BrainFile> {
        &self.tactic
    }

    /// The best first.
    pub fn members(&self) -> impl Iterator<Item = Entity> {
        self.membership.members().iter().filter_map(|key| Entity::try_from_bits(*key))
    }

    /// Makes it look again in the next tick, whatever its `every`.
    pub fn wake(&mut self) {
        self.next_update = Duration::ZERO;
    }
}

/// Each member with the hash of its tactic's name, and its place.
#[derive(Resource, Default)]
pub(crate) struct Roster(pub BTreeSet<(Entity, u64, usize)>);

impl Roster {
    pub fn place(&self, bot: Entity, tactic: u64) -> usize {
        self.0.range((bot, tactic, 0)..=(bot, tactic, usize::MAX)).next().map_or(0, |(.., place)| *place)
    }
}

#[derive(Default)]
pub(crate) struct Scratch {
    gatherer: Gatherer,
    /// How many squads there were in the last tick.
    count: usize,
}

pub(crate) fn update_squads(
    world: &mut World,
    squads: &mut QueryState<(Entity, &Squad)>,
    bots: &mut QueryState<(Entity, &Group, &Bot)>,
    mut scratch: Local<Scratch>,
) {
    let now = world.resource::<Clock>().now();
    let due: Vec<Entity> = squads
        .iter(world)
        .filter(|(_, squad)| is_over(squad.next_update, now))
        .map(|(entity, _)| entity)
        .collect();
    let count = squads.iter(world).count();
    let mut has_changed = std::mem::replace(&mut scratch.count, count) != count;
    for entity in due {
        has_changed |= update(world, entity, bots, &mut scratch.gatherer, now).unwrap_or(false);
    }
    if has_changed {
        let named = squads.iter(world).filter_map(|(_, squad)| {
            Some((squad, stable_hash(world.resource::<Brains>().get(&squad.tactic)?.nodes()[0].id())))
        });
        let roster: BTreeSet<_> = named
            .flat_map(|(squad, name)| squad.members().zip(1..).map(move |(bot, place)| (bot, name, place)))
            .collect();
        let old = std::mem::take(&mut world.resource_mut::<Roster>().0);
        for (bot, ..) in old.symmetric_difference(&roster) {
            world.get_mut::<Bot>(*bot).into_iter().for_each(|mut bot| bot.bypass_change_detection().wake());
        }
        world.resource_mut::<Roster>().0 = roster;
    }
}

/// Says whether its members have changed.
fn update(
    world: &mut World,
    entity: Entity,
    bots: &mut QueryState<(Entity, &Group, &Bot)>,
    gatherer: &mut Gatherer,
    now: Duration,
) -> Option<bool> {
    let squad = world.get::<Squad>(entity)?;
    let bound = world.resource::<Brains>().bound(squad.tactic.id())?.clone();
    let Some(rules) = &bound.brain.0.tactic else {
        let path = bound.brain.path();
        let warning = Diagnostic::error(path, format!("a squad was given {path}, which is not a tactic"))
            .with_help("give it a *.tactic.ron file");
        lend(world, |_, brains: &mut Brains| brains.warn_once(path, warning));
        return None;
    };
    // By seed, since the order of entities is not the same in every run.
    let mut candidates: Vec<(u64, Entity)> = bots
        .iter(world)
        .filter(|(_, group, _)| **group == squad.group)
        .map(|(entity, _, bot)| (bot.mind.state.seed(), entity))
        .collect();
    candidates.sort_unstable();
    let (candidates, keys): (Vec<Entity>, Vec<u64>) =
        candidates.into_iter().map(|(_, bot)| (bot, bot.to_bits())).unzip();

    let kept =
        world.get_mut::<Squad>(entity)?.version.take().filter(|(version, _)| Arc::ptr_eq(version, &bound));
    let mut inputs = kept.map_or_else(|| Inputs::new(&bound.brain, 0), |(_, inputs)| inputs);
    let subjects = Subjects { bots: &candidates, ..default() };
    with_readers(world, |world, readers| gatherer.gather(world, readers, &bound, subjects, &mut inputs));
    let mut squad = world.get_mut::<Squad>(entity)?;
    let before = squad.membership.clone();
    squad.membership.update(&inputs, &keys, now);
    squad.next_update = now.saturating_add(rules.every);
    squad.version = Some((bound, inputs));
    Some(squad.membership != before)
}
