//! Explaining a bot's next decision on demand.

use bevy::prelude::*;

use crate::{
    controller::{Inputs, Inspection},
    plugin::{
        bot::Bot,
        clock::Clock,
        inputs::{Subjects, gather::Gatherer, with_readers},
        link::Brains,
        target::Target,
    },
};

/// Reads a bot's inputs and explains what it would decide now, changing nothing.
///
/// Gives `None` if the entity is not a bot, or its brain is not ready.
pub fn inspect(world: &mut World, bot: Entity) -> Option<Inspection> {
    inspect_with(world, bot, &mut Gatherer::default())
}

/// A candidate, with the value that a node has on it. That is NaN if the node's condition rules it out.
pub(crate) struct ScoredCandidate {
    pub target: Target,
    pub value: f32,
}

/// The candidates of one of a bot's nodes, as they would be scored now.
pub(crate) fn score_candidates(world: &mut World, bot: Entity, node: &str) -> Option<Vec<ScoredCandidate>> {
    let mut gatherer = Gatherer::default();
    let inspection = inspect_with(world, bot, &mut gatherer)?;
    let node = inspection.brain().node(node)?;
    let set = node.for_each?;
    let allowed = inspection.allowed_candidates(node);
    let scored = |(row, (_, value))| ScoredCandidate {
        target: gatherer.candidate(set, row),
        value: if allowed[row] { value } else { f32::NAN },
    };
    Some(inspection.candidates(node).into_iter().enumerate().map(scored).collect())
}

fn inspect_with(world: &mut World, bot: Entity, gatherer: &mut Gatherer) -> Option<Inspection> {
    let component = world.get::<Bot>(bot)?;
    let bound = world.get_resource::<Brains>()?.bound(component.brain_with_options())?.clone();
    let state = component.state.run_state.clone();
    let now = world.resource::<Clock>().now();
    let mut inputs = Inputs::new(&bound.brain, 1);
    let subjects = Subjects { bots: &[bot], ..default() };
    with_readers(world, |world, readers| gatherer.gather(world, readers, &bound, subjects, &mut inputs));
    Some(Inspection::of(inputs, state, now))
}
