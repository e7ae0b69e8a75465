//! Walking a route: along walls, and round each other.

use bevy::prelude::*;

use super::GridTerrain;
use crate::{
    nav::Grid,
    plugin::{
        bot::Bot,
        kit::{
            mover::{HasWalker, Mover},
            senses::Facing,
            steering::{Body, Crowd, Headway, turn},
        },
        target::WorldPositions,
    },
};

/// A corner counts as passed within this many metres.
const CORNER_REACHED: f32 = 0.05;
/// A corner may be cut from within this many metres, if the way to the next one is clear.
const CORNER_CUT: f32 = 1.5;

/// Moves an entity to its [`Mover`]'s destination across the [`GridTerrain`].
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component, Default, Clone, Debug)]
#[require(Mover, Facing, HasWalker)]
pub struct GridWalker {
    radius: f32,
    /// The corners to pass, with the goal first and the next corner last.
    pub(super) route: Vec<Vec2>,
    /// The goal that it waits for a path to.
    pub(super) requested_goal: Option<Vec2>,
    headway: Headway,
}

impl GridWalker {
    /// A round body of this radius, in metres. Against walls it counts as at most 0.49.
    pub fn new(radius: f32) -> Self {
        Self { radius, route: Vec::new(), requested_goal: None, headway: Headway::default() }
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
}

impl Default for GridWalker {
    /// A radius of 0.35 m.
    fn default() -> Self {
        Self::new(0.35)
    }
}

/// Moves each walker along its route, and turns it to face its way.
pub(super) fn walk(
    time: Res<Time>,
    terrain: Res<GridTerrain>,
    mut walkers: Query<(Entity, &Mover, &mut GridWalker, &mut Facing)>,
    mut places: ParamSet<(WorldPositions, Query<&mut Transform>)>,
    bots: Query<&Bot>,
    mut crowd: Local<Crowd>,
    mut moves: Local<Vec<(Entity, Vec3)>>,
) {
    let grid = terrain.grid();
    let seconds = time.delta_secs();
    let positions = places.p0();
    let bodies = walkers.iter().filter_map(|(entity, _, walker, _)| {
        Some(Body::new(entity, terrain.to_grid(positions.of(entity)?), 0.0, walker.radius, &walker.headway))
    });
    crowd.fill(bodies, &bots);

    for index in 0..crowd.len() {
        let body = crowd.body(index);
        let Ok((_, mover, mut walker, mut facing)) = walkers.get_mut(body.entity) else { continue };
        let to_corner = walker.next_corner(grid, body.at).map_or(Vec2::ZERO, |corner| corner - body.at);
        let step = crowd.step(index, to_corner, mover.speed(), seconds);
        let arrival = if step == Vec2::ZERO {
            body.at
        } else {
            grid.slide(body.at.into(), step.into(), body.radius).into()
        };
        let has_route = !walker.route.is_empty();
        walker.headway.track(arrival, has_route, mover.speed(), seconds);
        if arrival != body.at {
            let translation = positions.translation_for(body.entity, |here| terrain.to_world(arrival, here));
            moves.extend(translation.map(|translation| (body.entity, translation)));
        }

        let heading = to_corner.normalize_or_zero();
        if heading != Vec2::ZERO {
            let turned = turn(terrain.to_grid(*facing.0), heading, seconds);
            facing.0 = Dir3::new(terrain.to_world(turned, Vec3::ZERO)).unwrap_or(facing.0);
        }
    }

    let mut transforms = places.p1();
    for (entity, translation) in moves.drain(..) {
        if let Ok(mut transform) = transforms.get_mut(entity) {
            transform.translation = translation;
        }
    }
}
