//! Bots that are paused, or disabled as in a pool.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use super::{Bot, events, header::BotHeader};
use crate::plugin::{actions::Actions, clock::Clock};

/// Keeps a bot from deciding, as for a stun or a cutscene, while the rest of the entity goes on.
///
/// Its action stops, and its reservations and its destination are released. When this is removed, the bot
/// decides at once. It keeps its cooldowns, its memory and any order. Bevy's `Disabled` does the same to a bot.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct BotPaused;

pub(crate) fn is_suspended(world: &World, entity: Entity) -> bool {
    world
        .get_entity(entity)
        .is_ok_and(|entity| entity.contains::<Disabled>() || entity.contains::<BotPaused>())
}

pub(crate) fn suspend_on_add(
    added: On<Add, (Disabled, BotPaused)>,
    bots: Query<(), (With<Bot>, Allow<Disabled>)>,
    mut commands: Commands,
) {
    let entity = added.entity;
    if bots.contains(entity) {
        commands.queue(move |world: &mut World| suspend(world, entity));
    }
}

/// Stops all that a bot runs, as if it had decided to be idle.
pub(crate) fn suspend(world: &mut World, entity: Entity) {
    let Some(now) = world.get_resource::<Clock>().map(Clock::now) else { return };
    let Some(mut bot) = world.get_mut::<Bot>(entity) else { return };
    let state = &mut *bot.state;
    if let Some(bound) = &state.bound {
        for layer in &bound.brain.0.layers {
            state.run_state.follow(&bound.brain, layer.id, &[], now);
        }
    }
    for layer in state.layers_mut() {
        *layer = default();
    }
    // These also make a tick that is under way leave the bot alone.
    state.is_new = true;
    state.is_awake = true;
    bot.header = BotHeader::NEW;

    Actions::remove_all_from(world, entity);
    events::announce_now(world, entity);
}
