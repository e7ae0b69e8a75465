//! Explaining a bot's next decision on demand.

use bevy::prelude::*;

use crate::{
    controller::{Inputs, Inspection},
    plugin::{
        bot::Bot,
        clock::Clock,
        inputs::{Subjects, gather::Gatherer, with_readers},
        link::Brains,
    },
};

/// Reads a bot's inputs and explains what it would decide now, changing nothing.
///
/// Gives `None` if the entity is not a bot, or its brain is not ready.
pub fn inspect(world: &mut World, bot: Entity) -> Option<Inspection> {
    let component = world.get::<Bot>(bot)?;
    let bound = world.get_resource::<Brains>()?.bound(component.brain().id())?.clone();
    let state = component.state.run_state.clone();
    let now = world.resource::<Clock>().now();
    let mut inputs = Inputs::new(&bound.brain, 1);
    let subjects = Subjects { bots: &[bot], ..default() };
    with_readers(world, |world, readers| {
        Gatherer::default().gather(world, readers, &bound, subjects, &mut inputs)
    });
    Some(Inspection::of(inputs, state, now))
}
