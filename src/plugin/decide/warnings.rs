//! Mistakes that show only while bots run. Each is said once.

use bevy::prelude::*;

use crate::{
    file::Diagnostic,
    plugin::{
        bot::Bot,
        link::{Brains, bind::BoundBrain},
    },
};

fn name_of(world: &World, bot: Entity) -> String {
    world.get::<Name>(bot).map_or_else(|| bot.to_string(), |name| format!("{:?}", name.as_str()))
}

pub(crate) fn warn_of_nan(world: &mut World, bot: Entity, bound: &BoundBrain, input: usize) {
    let input = &bound.brain.inputs()[input];
    if !world.resource::<Brains>().has_warned(input.name()) {
        let message = format!("the input {:?} is NaN for the bot {}", input.name(), name_of(world, bot));
        let help =
            "nodes that read it cannot win; does the bot, or its target, lack a component that it needs?";
        world.resource_mut::<Brains>().warn_once(input.name(), input.place.error(message).with_help(help));
    }
}

pub(crate) fn warn_of_unknown_nodes(world: &mut World, entity: Entity, bound: &BoundBrain) {
    let brain = &bound.brain;
    let paths = world.get::<Bot>(entity).into_iter().flat_map(|bot| bot.personality().paths());
    let Some(path) = paths.into_iter().find(|path| brain.node(path).is_none()).map(str::to_owned) else {
        return;
    };
    let message =
        format!("the personality of the bot {} names {path:?}, which is not a node", name_of(world, entity));
    let nodes = brain.nodes().iter().map(|node| node.path());
    let warning = Diagnostic::error(brain.path(), message).with_choices("its brain has", &path, nodes);
    world.resource_mut::<Brains>().warn_once(&format!("{}/{path}", brain.path()), warning);
}
