//! Finding the points that an anchor stands for, as one bot knows them.

use bevy::prelude::*;

use crate::{
    plugin::{
        blackboard::{Fact, find_fact},
        bot::Bot,
        inputs::BrainInWorld,
        kit::senses::Memory,
        target::{SetSource, Target, world_position},
    },
    spatial::{Anchor, AnchorKind},
};

#[derive(Clone, Copy)]
pub(super) struct Point {
    pub at: Vec3,
    pub entity: Option<Entity>,
}

/// Where a bot takes a target to be: where it remembers it, if it does, and otherwise where it is.
pub(super) fn locate(world: &World, bot: Entity, target: Target) -> Option<Point> {
    let at = match target {
        Target::Point { at, .. } => at,
        Target::Entity(entity) => match world.get::<Memory>(bot).and_then(|memory| memory.of(entity)) {
            Some(remembered) => remembered.position(),
            None => world_position(world, entity)?,
        },
    };
    at.is_finite().then_some(Point { at, entity: target.entity() })
}

pub(super) fn points_of(brain: BrainInWorld, anchor: &Anchor, bot: Entity) -> Vec<Point> {
    let BrainInWorld { world, readers, .. } = brain;
    let mut targets = Vec::new();
    match anchor.kind {
        AnchorKind::Bot => targets.push(bot.into()),
        AnchorKind::Target => targets.extend(present_target(world, bot)),
        AnchorKind::Fact => targets.extend(match find_fact(world, bot, &anchor.name) {
            Some(Fact::Point(at)) => Some(Target::Point { key: 0, at }),
            Some(Fact::Entity(entity)) => Some(entity.into()),
            Some(Fact::Number(_)) | None => None,
        }),
        AnchorKind::Each | AnchorKind::Nearest => {
            if let Some(set) = readers.sets.position(&anchor.name) {
                readers.find(set, world, bot, &mut targets);
            }
        }
        AnchorKind::Known | AnchorKind::NearestKnown => {
            let known = world.get::<Memory>(bot).into_iter().flat_map(|memory| memory.recall(&anchor.name));
            targets.extend(known.map(|thing| Target::Entity(thing.entity())));
        }
    }

    let points = targets.into_iter().filter_map(|target| locate(world, bot, target));
    if !matches!(anchor.kind, AnchorKind::Nearest | AnchorKind::NearestKnown) {
        return points.collect();
    }
    let here = world_position(world, bot).unwrap_or_default();
    Vec::from_iter(points.min_by(|a, b| a.at.distance_squared(here).total_cmp(&b.at.distance_squared(here))))
}

/// The target of the bot's order, or else the first that any of its layers has.
///
/// A place does not count, or places that are laid around the target would follow themselves.
fn present_target(world: &World, bot: Entity) -> Option<Target> {
    let state = &world.get::<Bot>(bot)?.state;
    let mut chosen = state.layers().flat_map(|layer| layer.all_targets()).flat_map(|targets| targets.iter());
    let running =
        chosen.find(|(set, _)| !matches!(set.source, SetSource::Places(_))).map(|(_, target)| target);
    state.order_target().or(running)
}
