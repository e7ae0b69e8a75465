//! Walking a route: along walls, and round each other.

use std::cmp::Ordering;

use bevy::prelude::*;

use super::GridTerrain;
use crate::{
    nav::Grid,
    plugin::{
        bot::Bot,
        kit::{mover::Mover, senses::Facing},
    },
};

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
/// A corner counts as passed within this many metres.
const CORNER_REACHED: f32 = 0.05;
/// A corner may be cut from within this many metres, if the way to the next one is clear.
const CORNER_CUT: f32 = 1.5;
/// The most that a walker veers sideways for each unit that it goes forward.
const MAX_SIDESTEP: f32 = 1.2;

/// Moves an entity to its [`Mover`]'s destination across the [`GridTerrain`].
#[derive(Component, Clone, Debug)]
#[require(Mover, Facing)]
pub struct GridWalker {
    radius: f32,
    /// The corners to pass, with the goal first and the next corner last.
    pub(super) route: Vec<Vec2>,
    /// The goal that it waits for a path to.
    pub(super) requested_goal: Option<Vec2>,
    /// A place that it has not got far from.
    stuck_near: Vec2,
    /// For how long it has stayed near there.
    stuck_seconds: f32,
    /// For how much longer it passes through other walkers.
    squeeze_seconds: f32,
}

impl GridWalker {
    /// A round body of this radius, in metres. Against walls it counts as at most 0.49.
    pub fn new(radius: f32) -> Self {
        Self {
            radius,
            route: Vec::new(),
            requested_goal: None,
            stuck_near: Vec2::ZERO,
            stuck_seconds: 0.0,
            squeeze_seconds: 0.0,
        }
    }

    /// Its radius.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Changes its radius.
    pub fn set_radius(&mut self, radius: f32) {
        self.radius = radius;
    }

    /// The corners that it has yet to pass, in the grid's own coordinates, ending at its goal.
    pub fn route(&self) -> impl Iterator<Item = Vec2> {
        self.route.iter().rev().copied()
    }

    /// The corner to head for, after dropping those that it has passed or can cut.
    fn next_corner(&mut self, grid: &Grid, here: Vec2) -> Option<Vec2> {
        while let [.., after, next] = self.route[..] {
            let gap = here.distance(next);
            let can_skip = gap < CORNER_REACHED
                || (gap < CORNER_CUT && grid.is_clear(here.into(), after.into(), self.radius));
            if !can_skip {
                break;
            }
            self.route.pop();
        }
        self.route.last().copied()
    }

    /// Notices when it is stuck. That goes by where it has got to and not by its steps, since two can dodge
    /// each other for ever.
    fn track_progress(&mut self, here: Vec2, speed: f32, seconds: f32) {
        self.squeeze_seconds = (self.squeeze_seconds - seconds).max(0.0);
        self.stuck_seconds += seconds;
        let has_moved_on =
            self.route.is_empty() || here.distance(self.stuck_near) >= MIN_PROGRESS * speed * STUCK_SECONDS;
        let is_stuck = !has_moved_on && self.stuck_seconds >= STUCK_SECONDS;
        if is_stuck {
            self.squeeze_seconds = STUCK_SECONDS;
        }
        if has_moved_on || is_stuck {
            self.stuck_near = here;
            self.stuck_seconds = 0.0;
        }
    }
}

impl Default for GridWalker {
    /// A radius of 0.35 m.
    fn default() -> Self {
        Self::new(0.35)
    }
}

/// A walker as the others see it in this tick.
#[derive(Clone, Copy)]
pub(super) struct Body {
    entity: Entity,
    /// Its row and column in a coarse grid, whose cells are as wide as the farthest that two walkers affect
    /// each other.
    bucket: [i32; 2],
    at: Vec2,
    radius: f32,
    is_squeezing: bool,
}

/// Moves each walker along its route, and turns it to face its way.
pub(super) fn walk(
    time: Res<Time>,
    terrain: Res<GridTerrain>,
    mut walkers: Query<(Entity, &mut Transform, &Mover, &mut GridWalker, &mut Facing)>,
    bots: Query<&Bot>,
    mut bodies: Local<Vec<Body>>,
) {
    let grid = terrain.grid();
    let seconds = time.delta_secs();
    let largest_radius = walkers.iter().map(|(_, _, _, walker, _)| walker.radius).fold(0.0, f32::max);
    let bucket_size = 2.0 * largest_radius + AVOIDANCE_MARGIN;
    bodies.clear();
    bodies.extend(walkers.iter().map(|(entity, transform, _, walker, _)| {
        let at = terrain.to_grid(transform.translation);
        let bucket = Grid::cell_at((at.yx() / bucket_size).into());
        Body { entity, bucket, at, radius: walker.radius, is_squeezing: walker.squeeze_seconds > 0.0 }
    }));
    // Within a bucket they are sorted by position, so that forces add up in the same order in every run.
    let place = |body: &Body| (body.bucket, body.at.to_array().map(f32::to_bits));
    bodies.sort_unstable_by(|a, b| {
        place(a).cmp(&place(b)).then_with(|| break_tie_by_seed(a.entity, b.entity, &bots))
    });

    let mut row_starts = [0; 3];
    for (index, body) in bodies.iter().enumerate() {
        let Ok((_, mut transform, mover, mut walker, mut facing)) = walkers.get_mut(body.entity) else {
            continue;
        };
        let to_corner = walker.next_corner(grid, body.at).map_or(Vec2::ZERO, |corner| corner - body.at);
        let heading = to_corner.normalize_or_zero();
        let stride = (mover.speed() * seconds).min(to_corner.length());
        let Avoidance { sidestep, separation } = avoid_others(&bodies, index, to_corner, &mut row_starts);
        let step = (heading + heading.perp() * sidestep).normalize_or_zero() * stride;
        let step = step + separation.clamp_length_max(SEPARATION_SPEED * seconds);
        let arrival = if step == Vec2::ZERO {
            body.at
        } else {
            grid.slide(body.at.into(), step.into(), body.radius).into()
        };
        walker.track_progress(arrival, mover.speed(), seconds);
        if arrival != body.at {
            transform.translation = terrain.to_world(arrival, transform.translation);
        }
        if heading != Vec2::ZERO {
            let turned = turn(terrain.to_grid(*facing.0), heading, TURN_RADIANS_PER_SECOND * seconds);
            facing.0 = Dir3::new(terrain.to_world(turned, Vec3::ZERO)).unwrap_or(facing.0);
        }
    }
}

/// Orders two walkers on the same spot by their bots' seeds, since the order of entities is not the same in
/// every run.
#[cold]
pub(super) fn break_tie_by_seed(a: Entity, b: Entity, bots: &Query<&Bot>) -> Ordering {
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

/// Works out how the body at `index` avoids its neighbours.
///
/// `row_starts` is where those start in the row of buckets before its own, in its own and in the next.
/// Walkers come in sorted order, so the starts only ever move on.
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
            if other_index == index || gap >= touching + AVOIDANCE_MARGIN || body.is_squeezing {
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

/// Rotates `from` toward `to` by at most an angle. It uses libm, whose results are the same on every
/// platform.
fn turn(from: Vec2, to: Vec2, at_most: f32) -> Vec2 {
    let angle = libm::atan2f(from.perp_dot(to), from.dot(to));
    if angle.abs() <= at_most {
        return to;
    }

    let (sine, cosine) = libm::sincosf(at_most.copysign(angle));
    Vec2::new(cosine, sine).rotate(from)
}
