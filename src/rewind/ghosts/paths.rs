//! Where each bot would go and what it would do, and where two such futures part.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use crate::{
    plugin::Bot,
    rewind::{BotId, GHOST_LENGTH, game::Game},
};

/// Two ghosts that do the same have parted once they are this far apart, as when they go to different targets.
const PARTING_DISTANCE: f32 = 0.25;

/// The next ten seconds of each bot, with the unsaved edits and without them.
#[derive(Debug)]
pub struct Ghosts {
    bots: Vec<Ghost>,
    /// Whether their world was at the same moment as the game's when they set out.
    pub(crate) is_exact: bool,
}

/// The two futures of one bot.
#[derive(Debug)]
pub struct Ghost {
    pub(crate) id: BotId,
    saved: GhostPath,
    edited: GhostPath,
    first_difference: Option<usize>,
}

/// One future of one bot. Step 0 is the present.
#[derive(Clone, Debug, Default)]
pub struct GhostPath {
    steps: Vec<GhostStep>,
}

#[derive(Clone, Debug, Default)]
struct GhostStep {
    position: Option<Vec3>,
    activity: Option<Arc<str>>,
    /// The nodes of the layers after the first.
    other_layers: Vec<String>,
}

impl Ghosts {
    pub(super) fn compare(saved: &Futures, mut edited: Futures, is_exact: bool) -> Self {
        let absent = GhostPath { steps: vec![default(); edited.steps] };
        for id in saved.paths.keys() {
            edited.paths.entry(id.clone()).or_insert_with(|| absent.clone());
        }
        let ghost_of = |(id, edited): (BotId, GhostPath)| {
            let saved = saved.paths.get(&id).unwrap_or(&absent).clone();
            Ghost { first_difference: saved.first_difference(&edited), id, saved, edited }
        };
        Self { bots: edited.paths.into_iter().map(ghost_of).collect(), is_exact }
    }

    /// A ghost for each bot, in order of name.
    pub fn iter(&self) -> impl Iterator<Item = &Ghost> {
        self.bots.iter()
    }

    /// The bot that is the first to do something else. One that decides otherwise comes before one that has only
    /// moved otherwise in the same step.
    pub fn first_to_differ(&self) -> Option<&Ghost> {
        let differing = self.iter().filter(|ghost| ghost.first_difference.is_some());
        differing.min_by_key(|ghost| (ghost.first_difference, !ghost.decides_otherwise()))
    }
}

impl Ghost {
    /// The bot's `Name`, which is empty if it has none.
    pub fn name(&self) -> &str {
        self.id.name()
    }

    /// Its future with the files as they are saved.
    pub fn saved(&self) -> &GhostPath {
        &self.saved
    }

    /// Its future with the edits, which is what it does if the game plays on.
    pub fn edited(&self) -> &GhostPath {
        &self.edited
    }

    /// The first step in which the two do different things, or else in which they are in different places.
    pub fn first_difference(&self) -> Option<usize> {
        self.first_difference
    }

    /// Whether its first difference is in a decision.
    pub(crate) fn decides_otherwise(&self) -> bool {
        self.first_difference.is_some_and(|step| self.saved.decides_otherwise(&self.edited, step))
    }
}

impl GhostPath {
    /// How many steps it has, with the present.
    pub fn steps(&self) -> usize {
        self.steps.len()
    }

    /// Where the bot is after a step. It is `None` while its entity is no bot.
    pub fn position(&self, step: usize) -> Option<Vec3> {
        self.steps.get(step)?.position
    }

    /// The bot's [activity](Bot::activity) after a step.
    pub fn activity(&self, step: usize) -> Option<&str> {
        self.steps.get(step)?.activity.as_deref()
    }

    /// What it does in each layer after a step.
    pub(crate) fn activities(&self, step: usize) -> Vec<&str> {
        let others = self.steps.get(step).into_iter().flat_map(|step| &step.other_layers);
        self.activity(step).into_iter().chain(others.map(String::as_str)).collect()
    }

    /// How long after the present a step ends.
    pub(crate) fn time_of(&self, step: usize) -> Duration {
        GHOST_LENGTH.mul_f64(step as f64 / self.steps().saturating_sub(1).max(1) as f64)
    }

    fn decides_otherwise(&self, other: &Self, step: usize) -> bool {
        self.activities(step) != other.activities(step)
    }

    fn first_difference(&self, other: &Self) -> Option<usize> {
        let steps = || 1..self.steps().max(other.steps());
        let has_parted = |step: &usize| {
            let positions = self.position(*step).zip(other.position(*step));
            positions.is_some_and(|(own, others)| own.distance(others) > PARTING_DISTANCE)
        };
        steps().find(|step| self.decides_otherwise(other, *step)).or_else(|| steps().find(has_parted))
    }
}

/// One future of all the bots, as it is recorded.
#[derive(Default)]
pub(super) struct Futures {
    paths: BTreeMap<BotId, GhostPath>,
    ids: EntityHashMap<BotId>,
    steps: usize,
}

impl Futures {
    pub fn record_step(&mut self, world: &mut World, game: &Game) {
        let mut bots = world.query::<(Entity, &Bot)>();
        if bots.iter(world).any(|(entity, _)| !self.ids.contains_key(&entity)) {
            for (id, entity) in BotId::all(world) {
                self.paths.entry(self.ids.entry(entity).or_insert(id).clone()).or_default();
            }
        }

        for (entity, bot) in bots.iter(world) {
            let Some(path) = self.ids.get(&entity).and_then(|id| self.paths.get_mut(id)) else { continue };
            let last_activity = path.steps.last().and_then(|last| last.activity.clone());
            let activity = bot.activity().map(|activity| {
                last_activity.filter(|last| **last == *activity).unwrap_or_else(|| activity.into())
            });
            let later_nodes = bot.nodes().skip(usize::from(bot.node().is_some()));
            let other_layers = later_nodes.map(|node| node.path().to_owned()).collect();
            path.steps.resize_with(self.steps, default);
            path.steps.push(GhostStep { position: (game.position)(world, entity), activity, other_layers });
        }
        self.steps += 1;
        for path in self.paths.values_mut() {
            path.steps.resize_with(self.steps, default);
        }
    }
}
