//! Finding places to wander or flee to in a 3D level, by trying points around the bot.
//!
//! Each search takes `reach`, which gives the place that a bot gets to if it heads for a point.

use std::f32::consts::TAU;

use bevy::prelude::*;

const RANDOM_TRIES: usize = 16;
const ESCAPE_DIRECTIONS: usize = 12;
/// A bot that flees looks this many metres ahead, at most.
const ESCAPE_STRIDE: f32 = 4.0;
/// A place that gains less than this many metres on the threat is no escape.
const SMALLEST_GAIN: f32 = 0.25;

/// A level direction. It uses libm, whose results are the same on every platform.
fn direction(turns: f32) -> Vec3 {
    let (sine, cosine) = libm::sincosf(turns * TAU);
    Vec3::new(cosine, 0.0, sine)
}

pub(crate) fn point_near(
    from: Vec3,
    radius: f32,
    seed: u64,
    reach: impl Fn(Vec3) -> Option<Vec3>,
) -> Option<Vec3> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..RANDOM_TRIES).find_map(|_| {
        let point = from + direction(rng.f32()) * radius * rng.f32().sqrt();
        reach(point).filter(|place| place.xz().distance(from.xz()) <= radius)
    })
}

pub(crate) fn point_away(from: Vec3, threat: Vec3, reach: impl Fn(Vec3) -> Option<Vec3>) -> Option<Vec3> {
    let gap = |place: Vec3| place.xz().distance(threat.xz());
    let directions = (0..ESCAPE_DIRECTIONS).map(|index| direction(index as f32 / ESCAPE_DIRECTIONS as f32));
    // Heading well toward the threat would end farther from it only by running past it.
    let toward_threat = (threat - from).with_y(0.0).normalize_or_zero();
    let safe_directions = directions.filter(|direction| direction.dot(toward_threat) < 0.6);
    let places = safe_directions.filter_map(|direction| reach(from + direction * ESCAPE_STRIDE));
    places.filter(|place| gap(*place) > gap(from) + SMALLEST_GAIN).max_by(|a, b| gap(*a).total_cmp(&gap(*b)))
}
