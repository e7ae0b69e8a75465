//! Warnings of mistakes that show only while bots run. Each is given once.

use bevy::prelude::*;

use crate::{
    file::Diagnostic,
    plugin::{
        bot::Bot,
        bound::BoundBrain,
        link::{Brains, setup::quoted_name},
    },
    score::Origin,
};

pub(super) fn warn_of_nan(world: &mut World, bot: Entity, bound: &BoundBrain, input: usize) {
    let input = &bound.brain.inputs()[input];
    if !world.resource::<Brains>().has_warned(input.name()) {
        let message = format!("the input {:?} is NaN for the bot {}", input.name(), quoted_name(world, bot));
        let cause = match input.origin {
            Origin::Fact { .. } => "give it a `default`, or set the fact to a number first",
            _ if input.range.fixed().is_none() => {
                "is a component missing, or are the ends of its range equal?"
            }
            _ => "does the bot, or its target, lack a component that it needs?",
        };
        let help = format!("nodes that read it cannot win; {cause}");
        world.resource_mut::<Brains>().warn_once(input.name(), input.place.error(message).with_help(help));
    }
}

/// Warns if a bot's personality or its order names a node that its brain does not have. Such an order ends,
/// unless the node may be among options that are still loading.
pub(super) fn warn_of_unknown_nodes(world: &mut World, entity: Entity, bound: &BoundBrain) {
    let brain = &bound.brain;
    let is_loading = world.resource::<Brains>().is_loading_options();
    let Some(mut bot) = world.get_mut::<Bot>(entity) else { return };
    let is_unknown = |path: &&str| brain.node(path).is_none();
    let in_personality = bot
        .personality()
        .paths()
        .filter(|path| !brain.may_get_node(path))
        .find(is_unknown)
        .map(str::to_owned);
    let may_arrive = |path: &str| is_loading && brain.may_get_node(path);
    let in_order = bot.ordered_node().filter(|path| !may_arrive(path)).filter(is_unknown).map(str::to_owned);
    if in_order.is_some() {
        bot.release();
    }

    for (what, path) in [("personality of", in_personality), ("order to", in_order)] {
        let Some(path) = path else { continue };
        let message =
            format!("the {what} the bot {} names {path:?}, which is not a node", quoted_name(world, entity));
        let nodes = brain.nodes().iter().map(|node| node.path());
        let warning = Diagnostic::error(brain.path(), message).with_choices("its brain has", &path, nodes);
        world.resource_mut::<Brains>().warn_once(&format!("{}/{path}", brain.path()), warning);
    }
}
