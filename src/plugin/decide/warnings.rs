//! Warnings of mistakes that show only while bots run. Each is given once.

use bevy::prelude::*;

use crate::{
    file::Diagnostic,
    plugin::{
        bot::Bot,
        bound::BoundBrain,
        link::{Brains, setup::quoted_name},
    },
};

pub(super) fn warn_of_nan(world: &mut World, bot: Entity, bound: &BoundBrain, input: usize) {
    let input = &bound.brain.inputs()[input];
    if !world.resource::<Brains>().has_warned(input.name()) {
        let message = format!("the input {:?} is NaN for the bot {}", input.name(), quoted_name(world, bot));
        let help =
            "nodes that read it cannot win; does the bot, or its target, lack a component that it needs?";
        world.resource_mut::<Brains>().warn_once(input.name(), input.place.error(message).with_help(help));
    }
}

/// Warns if a bot's personality names a node that its brain does not have.
pub(super) fn warn_of_unknown_nodes(world: &mut World, entity: Entity, bound: &BoundBrain) {
    let brain = &bound.brain;
    let Some(bot) = world.get::<Bot>(entity) else { return };
    let Some(path) = bot.personality().paths().find(|path| brain.node(path).is_none()) else { return };
    let path = path.to_owned();

    let message = format!(
        "the personality of the bot {} names {path:?}, which is not a node",
        quoted_name(world, entity)
    );
    let nodes = brain.nodes().iter().map(|node| node.path());
    let warning = Diagnostic::error(brain.path(), message).with_choices("its brain has", &path, nodes);
    world.resource_mut::<Brains>().warn_once(&format!("{}/{path}", brain.path()), warning);
}
