//! What the walkers on a grid and on a navmesh share: keeping clear of each other, and noticing being stuck.

use std::cmp::Ordering;

use bevy::prelude::*;

use super::terrain::GroundShape;
use crate::{nav::Grid, plugin::bot::Bot};

/// How far beyond touching a walker starts to step round another, in metres.
const AVOIDANCE_MARGIN: f32 = 0.9;
/// The fastest that overlapping walkers part, in metres a second.
const SEPARATION_SPEED: f32 = 6.0;
const TURN_RADIANS_PER_SECOND: f32 = 9.0;
/// A walker that has been held up this long squeezes past the others for as long again, which is
/// how two get by in a corridor one cell wide.
const STUCK_SECONDS: f32 = 0.6;
/// A walker is held up if it covers less than this share of the distance that its speed allows.
const MIN_PROGRESS: f32 = 0.4;
/// The most that a walker veers sideways for each unit that it goes forward.
const MAX_SIDESTEP: f32 = 1.2;

/// Whether a walker is getting anywhere.
#[derive(Reflect, Clone, Debug, Default)]
pub(crate) struct Headway {
    /// A place that it has not got far from.
    stuck_near: Vec2,
    /// For how long it has stayed near there.
    stuck_seconds: f32,
    /// For how much longer it passes through other walkers.
    squeeze_seconds: f32,
}

impl Headway {
    /// Returns whether the walker has just become stuck. That goes by where it has got to and not by its
    /// steps, since two can dodge each other for ever.
    pub fn track(&mut self, here: Vec2, has_route: bool, speed: f32, seconds: f32) -> bool {
        self.squeeze_seconds = (self.squeeze_seconds - seconds).max(0.0);
        self.stuck_seconds += seconds;
        let has_moved_on =
            !has_route || here.distance(self.stuck_near) >= MIN_PROGRESS * speed * STUCK_SECONDS;
        let is_stuck = !has_moved_on && self.stuck_seconds >= STUCK_SECONDS;
        if is_stuck {
            self.squeeze_seconds = STUCK_SECONDS;
        }
        if has_moved_on || is_stuck {
            self.stuck_near = here;
            self.stuck_seconds = 0.0;
        }
        is_stuck
    }
}

/// A walker as the others see it in this tick.
#[derive(Clone, Copy)]
pub(crate) struct Body {
    pub entity: Entity,
    /// Its place in the plane of the ground.
    pub at: Vec2,
    pub height: f32,
    pub radius: f32,
    is_squeezing: bool,
    /// Its row and column in a coarse grid, whose cells are as wide as the farthest that two walkers affect
    /// each other.
    bucket: [i32; 2],
}

impl Body {
    pub fn new(entity: Entity, at: Vec2, height: f32, radius: f32, headway: &Headway) -> Self {
        Self { entity, at, height, radius, is_squeezing: headway.squeeze_seconds > 0.0, bucket: [0; 2] }
    }
}

/// All the walkers of a tick, sorted so that each finds its neighbours quickly.
#[derive(Default)]
pub(crate) struct Crowd {
    bodies: Vec<Body>,
    /// Where the neighbours of the latest walker start, in the row of buckets before its own, in its own and
    /// in the next.
    row_starts: [usize; 3],
}

impl Crowd {
    pub fn fill(&mut self, bodies: impl Iterator<Item = Body>, bots: &Query<&Bot>) {
        self.bodies.clear();
        self.bodies.extend(bodies);
        self.row_starts = [0; 3];
        let largest_radius = self.bodies.iter().map(|body| body.radius).fold(0.0, f32::max);
        let bucket_size = 2.0 * largest_radius + AVOIDANCE_MARGIN;
        for body in &mut self.bodies {
            body.bucket = Grid::cell_at((body.at.yx() / bucket_size).into());
        }
        // Within a bucket they are sorted by position, so that forces add up in the same order in every run.
        let place = |body: &Body| (body.bucket, body.at.to_array().map(f32::to_bits));
        self.bodies.sort_unstable_by(|a, b| {
            place(a).cmp(&place(b)).then_with(|| break_tie_by_seed(a.entity, b.entity, bots))
        });
    }

    pub fn len(&self) -> usize {
        self.bodies.len()
    }

    pub fn body(&self, index: usize) -> Body {
        self.bodies[index]
    }

    /// The move that takes a walker toward a corner and round the others. Indices must come in rising order.
    pub fn step(&mut self, index: usize, to_corner: Vec2, speed: f32, seconds: f32) -> Vec2 {
        let heading = to_corner.normalize_or_zero();
        let stride = (speed * seconds).min(to_corner.length());
        let Avoidance { sidestep, separation } =
            avoid_others(&self.bodies, index, to_corner, &mut self.row_starts);
        let step = (heading + heading.perp() * sidestep).normalize_or_zero() * stride;
        step + separation.clamp_length_max(SEPARATION_SPEED * seconds)
    }
}

/// Orders two walkers on the same spot by their bots' seeds, since the order of entities is not the same in
/// every run.
#[cold]
pub(crate) fn break_tie_by_seed(a: Entity, b: Entity, bots: &Query<&Bot>) -> Ordering {
    let key = |entity: Entity| (bots.get(entity).ok().map(|bot| bot.state.seed()), entity);
    key(a).cmp(&key(b))
}

/// How a walker keeps clear of the others in one tick.
struct Avoidance {
    /// How much it veers to its left, for each unit that it goes forward.
    sidestep: f32,
    /// The move that would leave it overlapping nobody.
    separation: Vec2,
}

/// Works out how the body at `index` avoids its neighbours. Walkers come in sorted order, so `row_starts` only
/// ever move on.
fn avoid_others(bodies: &[Body], index: usize, to_corner: Vec2, row_starts: &mut [usize; 3]) -> Avoidance {
    let body = bodies[index];
    let heading = to_corner.normalize_or_zero();
    let [row, column] = body.bucket;
    let mut sidestep = 0.0;
    let mut separation = Vec2::ZERO;
    for (row, first) in (row.saturating_sub(1)..=row.saturating_add(1)).zip(row_starts) {
        let first_bucket = [row, column.saturating_sub(1)];
        let last_bucket = [row, column.saturating_add(1)];
        *first += bodies[*first..].iter().take_while(|other| other.bucket < first_bucket).count();
        let from_first = (*first..).zip(&bodies[*first..]);
        for (other_index, other) in from_first.take_while(|(_, other)| other.bucket <= last_bucket) {
            let offset = other.at - body.at;
            let touching = body.radius + other.radius;
            let ahead = offset.dot(heading);
            let beside = offset.dot(heading.perp());
            let gap = offset.length();
            let is_on_another_floor = (other.height - body.height).abs() > GroundShape::FLOOR_TOLERANCE;
            let is_far = gap >= touching + AVOIDANCE_MARGIN || is_on_another_floor;
            if other_index == index || is_far || body.is_squeezing {
                continue;
            }
            if ahead > 0.0 && ahead < to_corner.length() && beside.abs() < touching {
                // Two that meet head on both keep right.
                let away = if beside < -0.01 { 1.0 } else { -1.0 };
                sidestep += away * (1.0 - (gap - touching).max(0.0) / AVOIDANCE_MARGIN);
            }
            if gap < touching && !other.is_squeezing {
                let apart = if index < other_index { Vec2::X } else { Vec2::NEG_X };
                separation -= offset.normalize_or(apart) * (touching - gap) / 2.0;
            }
        }
    }
    Avoidance { sidestep: f32::clamp(sidestep, -MAX_SIDESTEP, MAX_SIDESTEP), separation }
}

/// Rotates `from` toward `to`, as far as a walker turns in some seconds. It uses libm, whose results are the
/// same on every platform.
pub(crate) fn turn(from: Vec2, to: Vec2, seconds: f32) -> Vec2 {
    let at_most = TURN_RADIANS_PER_SECOND * seconds;
    let angle = libm::atan2f(from.perp_dot(to), from.dot(to));
    if angle.abs() <= at_most {
        return to;
    }

    let (sine, cosine) = libm::sincosf(at_most.copysign(angle));
    Vec2::new(cosine, sine).rotate(from)
}
