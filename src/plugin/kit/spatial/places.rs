//! Offering a bot the places of a set that its brain declares.

use bevy::{platform::collections::HashSet, prelude::*};

use super::{Plane, anchors::points_of, with_terrain};
use crate::{
    hash::mix,
    plugin::{
        bot::Bot,
        inputs::BrainInWorld,
        kit::terrain::GroundShape,
        target::{Target, world_position},
    },
    spatial::{Cell, PlaceSet, centre_of},
};

/// Once a bot has this many places in one set, no further anchor adds any.
const MAX_PLACES: usize = 4096;

pub(crate) fn find_places(brain: BrainInWorld, set: &PlaceSet, bot: Entity, found: &mut Vec<Target>) {
    let world = brain.world;
    let Some(here) = world_position(world, bot) else { return };
    let anchors = points_of(brain, &set.around, bot);
    let first = found.len();
    with_terrain(world, |terrain| {
        let plane = Plane::of(terrain);
        let has_floors = terrain.ground() == Some(GroundShape::Floors);
        let mut keys = HashSet::new();
        for anchor in &anchors {
            if keys.len() >= MAX_PLACES {
                break;
            }
            set.for_each_cell(plane.flatten(anchor.at), |cell| {
                let point = plane.lift(centre_of(cell, set.spacing), anchor.at);
                let Some(at) = terrain.place_at(here, point) else { return };
                let key = key_of(cell, if has_floors { at.y } else { 0.0 });
                if keys.insert(key) {
                    found.push(Target::Point { key, at });
                }
            });
        }

        // The place that the bot is heading for stays on offer, even once its anchor has moved away from it.
        for running in running_places(world, bot, &set.name) {
            let Target::Point { at, .. } = running else { continue };
            match found[first..].iter_mut().find(|place| place.key() == running.key()) {
                Some(same) => *same = running,
                None if terrain.place_at(here, at).is_some() => found.push(running),
                None => {}
            }
        }
    });
}

fn key_of([x, y]: Cell, height: f32) -> u64 {
    let floor = (height / GroundShape::FLOOR_TOLERANCE).round() as i32;
    [x, y, floor].into_iter().fold(0, |key, coordinate| mix(key, coordinate as u64))
}

fn running_places<'a>(world: &'a World, bot: Entity, set: &'a str) -> impl Iterator<Item = Target> + 'a {
    let layers = world.get::<Bot>(bot).into_iter().flat_map(|bot| bot.state.layers());
    layers.flat_map(|layer| layer.all_targets()).filter_map(move |targets| targets.of_set(set))
}
