//! Scoring the candidates of the bots that are drawn in detail, and reading the influence around the selected one.

use bevy::prelude::*;

use super::{BotOverlay, view::BotsInView};
use crate::{
    plugin::{Bot, Brains, HeatMap, ScoredCandidate, heat_map, score_candidates},
    spatial::Sources,
};

/// How many cells of an influence map are drawn on each side of the bot.
const HEAT_MAP_REACH: i32 = 24;

#[derive(Resource, Default)]
pub(super) struct Candidates {
    pub of_bots: Vec<BotCandidates>,
    /// The influence map that the selected bot reads.
    pub heat_map: Option<HeatMap>,
}

pub(super) struct BotCandidates {
    pub bot: Entity,
    pub scored: Vec<ScoredCandidate>,
}

pub(super) fn score(world: &mut World) {
    let bots: Vec<Entity> = world.resource::<BotsInView>().detailed.iter().map(|figure| figure.bot).collect();
    let mut candidates = Vec::new();
    for bot in bots {
        let scored = node_to_show(world, bot).and_then(|node| score_candidates(world, bot, &node));
        candidates.extend(scored.map(|scored| BotCandidates { bot, scored }));
    }
    let heat_map = world.resource::<BotOverlay>().selected.and_then(|bot| heat_map_for(world, bot));
    *world.resource_mut::<Candidates>() = Candidates { of_bots: candidates, heat_map };
}

/// The first influence map that the editor's node reads, or else a running one, or else any of the brain's.
fn heat_map_for(world: &World, entity: Entity) -> Option<HeatMap> {
    let bot = world.get::<Bot>(entity)?;
    let brain = world.get_resource::<Brains>()?.get(bot.brain_with_options())?;
    let edited = world.resource::<BotOverlay>().node.as_deref().and_then(|path| brain.node(path));
    let running = bot.nodes().filter_map(|node| brain.node(node.path()));
    let mut nodes = edited.into_iter().chain(running).chain(brain.nodes());
    let read = nodes.find_map(|node| brain.influence_read_by(node));
    let (spec, from) = read.or(brain.0.influence.first().map(|spec| (spec, Sources::All)))?;
    heat_map(world, entity, spec, from, HEAT_MAP_REACH)
}

/// The path of the innermost node with `for_each`, at or above the editor's node, or else the first running one that has any.
fn node_to_show(world: &World, bot: Entity) -> Option<String> {
    let bot = world.get::<Bot>(bot)?;
    let brain = &world.get_resource::<Brains>()?.bound(bot.brain_with_options())?.brain;
    let chooser = |path: &str| brain.lineage(brain.node(path)?).find(|node| brain.targets_of(node).is_some());
    let edited = world.resource::<BotOverlay>().node.as_deref().and_then(chooser);
    Some(edited.or_else(|| bot.nodes().find_map(|node| chooser(node.path())))?.path().to_owned())
}
