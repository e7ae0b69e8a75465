//! Reading the inputs that a brain declares with `measure`.

use std::sync::{Mutex, PoisonError};

use bevy::{ecs::system::SystemState, prelude::*};

use super::{
    InfluenceMaps, Plane,
    anchors::{Point, locate, points_of},
    with_terrain,
};
use crate::{
    plugin::{
        bot::Bot,
        bound::InputSource,
        inputs::{BrainInWorld, Subjects, into_input::InputValue},
        kit::{spatial_hash::SpatialHash, terrain::SightLine},
        link::Brains,
        target::{Target, WorldPositions},
    },
    spatial::Measure,
};

pub(crate) type BotQuery = Query<'static, 'static, Entity, With<Bot>>;

/// Where the bots are, while some brain measures how crowded a place is.
#[derive(Resource, Default)]
pub(super) struct Crowd(Mutex<SpatialHash<Entity>>);

pub(super) fn update_crowd(world: &World, bots: &mut SystemState<(BotQuery, WorldPositions)>) {
    let radius_of = |source: &InputSource| match source {
        InputSource::Measure(measure) => match **measure {
            Measure::Crowding { of: None, radius } => Some(radius),
            _ => None,
        },
        _ => None,
    };
    let inputs = world.resource::<Brains>().all_bound().flat_map(|bound| &bound.inputs);
    let Some(radius) = inputs.filter_map(radius_of).reduce(f32::max) else { return };
    let Ok((bots, positions)) = bots.get(world) else { return };
    let placed = bots.iter().filter_map(|bot| Some((positions.of(bot)?, bot)));
    world.resource::<Crowd>().0.lock().unwrap_or_else(PoisonError::into_inner).fill(placed, || radius);
}

/// One value to measure.
struct Sample<'a> {
    bot: Entity,
    /// The candidate, or else the bot.
    place: Point,
    anchors: &'a [Point],
}

pub(crate) fn read_measure(brain: BrainInWorld, measure: &Measure, subjects: Subjects, column: &mut [f32]) {
    let world = brain.world;
    let mut fill =
        |value_of: &mut dyn FnMut(Sample) -> f32| fill_column(brain, measure, subjects, column, value_of);
    match measure {
        Measure::Distance { .. } => {
            fill(&mut |sample| {
                least(sample.anchors.iter().map(|anchor| anchor.at.distance(sample.place.at)))
            });
        }
        Measure::PathLength { .. } => with_terrain(world, |terrain| {
            fill(&mut |sample| {
                least(
                    sample
                        .anchors
                        .iter()
                        .filter_map(|anchor| terrain.walking_distance(anchor.at, sample.place.at)),
                )
            });
        }),
        Measure::Visible { from_height, at_height, .. } => with_terrain(world, |terrain| {
            let plane = Plane::of(terrain);
            fill(&mut |Sample { bot, place, anchors }| {
                // The bot's own body is left out, since it would have moved if it stood at the place.
                let sees = |anchor: &&Point| {
                    let from = plane.raise(anchor.at, *from_height);
                    let to = plane.raise(place.at, *at_height);
                    terrain.can_see(SightLine::new(
                        anchor.entity.unwrap_or(bot),
                        from,
                        place.entity.unwrap_or(bot),
                        to,
                    ))
                };
                anchors.iter().filter(sees).count() as f32 / anchors.len().max(1) as f32
            });
        }),
        Measure::Crowding { of: Some(_), radius } => fill(&mut |Sample { place, anchors, .. }| {
            let others =
                anchors.iter().filter(|anchor| anchor.entity.is_none() || anchor.entity != place.entity);
            others.filter(|anchor| anchor.at.distance(place.at) <= *radius).count() as f32
        }),
        Measure::Crowding { of: None, radius } => {
            let mut crowd = world.resource::<Crowd>().0.lock().unwrap_or_else(PoisonError::into_inner);
            fill(&mut |Sample { bot, place, .. }| {
                let is_other = |other: Entity| other != bot && Some(other) != place.entity;
                crowd.within(place.at, *radius).filter(|(_, other)| is_other(*other)).count() as f32
            });
        }
        Measure::Influence { map, from } => {
            let spec = brain.brain.0.influence.iter().find(|spec| spec.name == *map);
            let map = spec.and_then(|spec| world.resource::<InfluenceMaps>().find(spec));
            // A map is made in the first tick after its brain is linked, and is empty until then.
            fill(&mut |sample| map.map_or(0.0, |map| map.seen_by(world, sample.bot, *from, sample.place.at)));
        }
    }
}

/// The least of some lengths, which is infinite if there are none.
fn least(lengths: impl Iterator<Item = f32>) -> f32 {
    lengths.fold(f32::INFINITY, f32::min)
}

fn fill_column(
    brain: BrainInWorld,
    measure: &Measure,
    subjects: Subjects,
    column: &mut [f32],
    value_of: &mut dyn FnMut(Sample) -> f32,
) {
    // A bot's candidates come together, so its anchors are found once.
    let mut anchors = Vec::new();
    let mut anchors_owner = None;
    for (subject, value) in subjects.iter().zip(column) {
        let bot = subject.bot;
        if anchors_owner.replace(bot) != Some(bot) {
            anchors = measure.anchor().map(|anchor| points_of(brain, anchor, bot)).unwrap_or_default();
        }
        let place = locate(brain.world, bot, subject.candidate.unwrap_or(Target::Entity(bot)));
        *value = place.map(|place| value_of(Sample { bot, place, anchors: &anchors })).into_number();
    }
}
