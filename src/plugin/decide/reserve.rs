//! Giving each reserved target to one bot.

use std::sync::Arc;

use bevy::prelude::*;

use super::{BotQuery, worker::Worker};
use crate::plugin::{
    bot::{Bot, state::LayerState},
    bound::BoundBrain,
    inputs::{Readers, claims::Claims},
    link::{Brains, setup::warn_of_setup},
    with_resource,
};

/// A selection that has a reserved target. The fields are in the order by which those are served.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Claimant {
    seed: u64,
    bot: Entity,
    worker: usize,
    selection: usize,
}

/// Finds who has which target as a tick begins. Returns whether any set is reserved.
pub(super) fn find_claims(world: &mut World, bots: &mut BotQuery) -> bool {
    let readers = world.resource::<Readers>();
    let reserves = |bound: &Arc<BoundBrain>| bound.sets.iter().any(|set| set.is_reserved);
    if readers.reserved_sets.is_empty() && !world.resource::<Brains>().all_bound().any(reserves) {
        return false;
    }
    if let Some(name) = readers.reserved_sets.iter().find(|name| readers.sets.position(name).is_none()) {
        let problem = format!("`reserve_targets` names {name:?}, which is not a set of targets");
        warn_of_setup(
            world,
            &problem,
            &problem,
            "use a name that was given to `add_targets` or `add_target_finder`",
        );
    }
    with_resource(world, |world, claims: &mut Claims| {
        claims.clear();
        for (entity, bot) in bots.iter(world) {
            for targets in bot.state.layers().flat_map(LayerState::all_targets) {
                claims.claim(entity, [targets].into_iter());
            }
        }
    });
    true
}

/// Refuses each selection whose target another bot has got first, and adds its bot to `refused`.
///
/// Bots are served in order of their seeds, so the result does not depend on threads or on entities.
pub(super) fn settle_claims(
    world: &mut World,
    workers: &mut [Worker],
    claimants: &mut Vec<Claimant>,
    refused: &mut Vec<Entity>,
) {
    for (worker, Worker { output, .. }) in workers.iter().enumerate() {
        for (selection, details) in output.details.iter().enumerate() {
            if details.layers().flat_map(|layer| layer.targets.sets()).any(|set| set.is_reserved)
                && let Some(bot) = world.get::<Bot>(details.bot)
            {
                claimants.push(Claimant { seed: bot.state.seed(), bot: details.bot, worker, selection });
            }
        }
    }
    claimants.sort_unstable();

    let mut claims = world.resource_mut::<Claims>();
    for Claimant { bot, worker, selection, .. } in claimants.drain(..) {
        let output = &mut workers[worker].output;
        let details = &mut output.details[selection];
        if !claims.claim(bot, details.layers().map(|layer| &layer.targets)) {
            details.is_refused = true;
            output.inspections.retain(|(inspected, _)| *inspected != bot);
            refused.push(bot);
        }
    }
}
