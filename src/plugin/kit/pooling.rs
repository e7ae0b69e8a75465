//! Using a bot's entity again, as a pool does.

use bevy::prelude::*;

use super::{messages::Inbox, senses::Memory};
use crate::plugin::bot::{Bot, suspend::suspend};

/// Makes a bot start over, as when it is taken from a pool: `commands.entity(bot).queue(reset_bot)`.
///
/// Its action stops, and it forgets its cooldowns, its messages and what it has sensed. It keeps its brain,
/// cadence, personality, seed, blackboard and experience.
pub fn reset_bot(mut bot: EntityWorldMut) {
    let entity = bot.id();
    bot.world_scope(|world| {
        suspend(world, entity);
        if let Some(mut bot) = world.get_mut::<Bot>(entity) {
            bot.restart();
        }
        if let Some(mut inbox) = world.get_mut::<Inbox>(entity) {
            *inbox = Inbox::default();
        }

        let mut parts = vec![entity];
        while let Some(part) = parts.pop() {
            if let Some(mut memory) = world.get_mut::<Memory>(part) {
                memory.clear();
            }
            let children = world.get::<Children>(part).into_iter().flatten();
            parts.extend(children.filter(|child| world.get::<Bot>(**child).is_none()));
        }
    });
}
