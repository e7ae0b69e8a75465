//! Starting a run in a world that has had another, so that it goes as it would in a new one.

use std::time::Duration;

use bevy::prelude::*;

use super::{
    Bot, BrainFile, Brains, LinkState, Squad,
    clock::Clock,
    decide::{BudgetTicks, SeedsGiven},
    options::load_option_files,
};

/// Sets back the bots' clock, and all else that Ganas counts from the start of a run.
pub(crate) fn reset_counters(world: &mut World) {
    world.resource_mut::<Clock>().set(Duration::ZERO);
    world.insert_resource(SeedsGiven::default());
    world.insert_resource(BudgetTicks::default());
}

/// Whether no brain, tactic or file of options that an entity names is still loading.
pub(crate) fn have_bots_their_files(world: &mut World) -> bool {
    let mut wanted = load_option_files(world);
    wanted.extend(world.query::<&Bot>().iter(world).map(|bot| bot.brain().clone()));
    wanted.extend(world.query::<&Squad>().iter(world).map(|squad| squad.tactic().clone()));

    // A default handle has neither a path nor an asset, and never loads.
    let can_load =
        |brain| Handle::path(brain).is_some() || world.resource::<Assets<BrainFile>>().contains(brain);
    let is_loading = |brain| can_load(brain) && world.resource::<Brains>().state(brain) == LinkState::Loading;
    !wanted.iter().any(is_loading)
}
