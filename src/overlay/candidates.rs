//! Scoring the candidates of the bots that are drawn in detail.

use bevy::prelude::*;

use super::{BotOverlay, view::BotsInView};
use crate::plugin::{Bot, Brains, ScoredCandidate, score_candidates};

#[derive(Resource, Default)]
pub(super) struct Candidates(pub Vec<BotCandidates>);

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
    world.resource_mut::<Candidates>().0 = candidates;
}

/// The path of the innermost node with `for_each`, at or above the editor's node, or else the running one.
fn node_to_show(world: &World, bot: Entity) -> Option<String> {
    let bot = world.get::<Bot>(bot)?;
    let brain = &world.get_resource::<Brains>()?.bound(bot.brain().id())?.brain;
    let chooser = |path: &str| brain.lineage(brain.node(path)?).find(|node| brain.targets_of(node).is_some());
    let edited = world.resource::<BotOverlay>().node.as_deref().and_then(chooser);
    Some(edited.or_else(|| chooser(bot.node()?.path()))?.path().to_owned())
}
