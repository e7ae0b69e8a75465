//! Questions that the navmesh answers.

use std::{collections::HashMap, sync::Arc};

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_landmass::{Archipelago3d, PathStep, PermittedAnimationLinks, PointSampleDistance3d};

use crate::plugin::{GroundShape, Target, Terrain, WorldPositions, ground_search};

/// How far from a bot or a goal the navmesh may be. A body's origin may be at its centre, and a thing may lie
/// against a wall, where the navmesh does not reach.
const NEAR_A_BODY: PointSampleDistance3d = PointSampleDistance3d {
    horizontal_distance: 1.0,
    distance_above: 0.6,
    distance_below: 2.0,
    vertical_preference_ratio: 2.0,
    animation_link_max_vertical_distance: 0.5,
};
/// How many metres the ground may rise or fall in a step, on top of the step's own length.
const STEP_HEIGHT: f32 = 0.4;
/// A way to flee may be this many times as long as the straight line.
const LONGEST_DETOUR: f32 = 1.5;
/// A path counts as straight if it is at most this many times as long as the straight line.
const STRAIGHT: f32 = 1.01;

/// A [`Terrain`] on the navmesh of the world's one `Archipelago3d`.
///
/// Alone, it takes a thing to be in sight if the way to it is straight. For true sight, pair it with physics:
/// `StockPlugin::<(AvianTerrain, LandmassTerrain)>`.
#[derive(SystemParam)]
pub struct LandmassTerrain<'w, 's> {
    archipelagos: Query<'w, 's, &'static Archipelago3d>,
}

impl LandmassTerrain<'_, '_> {
    /// The length of the shortest way between two points, in metres. It is `None` if there is no way.
    pub fn path_length(&self, from: Vec3, to: Vec3) -> Option<f32> {
        Some(length(&self.path(from, to)?))
    }

    /// The point of the navmesh that is under a body, or within a metre of that.
    pub fn ground_under(&self, point: Vec3) -> Option<Vec3> {
        self.sample(point, &NEAR_A_BODY)
    }

    /// Where a step from a point of the navmesh ends. A step over the edge slides along it.
    pub(super) fn slide(&self, from: Vec3, step: Vec2) -> Option<Vec3> {
        let rise = step.length() + STEP_HEIGHT;
        let near_the_step = PointSampleDistance3d {
            horizontal_distance: step.length() + 0.01,
            distance_above: rise,
            distance_below: rise,
            ..NEAR_A_BODY
        };
        self.sample(from + Vec3::new(step.x, 0.0, step.y), &near_the_step)
    }

    /// The corners of the shortest way, with both its ends. It uses no animation links, which only the game
    /// knows how to cross.
    pub(super) fn path(&self, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
        if !from.is_finite() || !to.is_finite() {
            return None;
        }
        let archipelago = self.archipelagos.single().ok()?;
        let start = archipelago.sample_point(from, &NEAR_A_BODY).ok()?;
        let end = archipelago.sample_point(to, &NEAR_A_BODY).ok()?;
        let no_links = PermittedAnimationLinks::Kinds(Arc::default());
        let steps = archipelago.find_path(&start, &end, &HashMap::new(), no_links).ok()?;
        let corner = |step| match step {
            PathStep::Waypoint(point) | PathStep::AnimationLink { end_point: point, .. } => point,
        };
        Some(steps.into_iter().map(corner).collect())
    }

    fn sample(&self, point: Vec3, distance: &PointSampleDistance3d) -> Option<Vec3> {
        let archipelago = self.archipelagos.single().ok().filter(|_| point.is_finite())?;
        // On the edge of a polygon with three corners in a line, landmass gives NaN.
        Some(archipelago.sample_point(point, distance).ok()?.point()).filter(|ground| ground.is_finite())
    }

    /// The end of the way to a point, unless that way is more than `detour` times as long as a straight one.
    fn end_of_direct_path(&self, from: Vec3, to: Vec3, detour: f32) -> Option<Vec3> {
        let path = self.path(from, to)?;
        let end = *path.last()?;
        (length(&path) <= detour * path.first()?.distance(end)).then_some(end)
    }
}

fn length(path: &[Vec3]) -> f32 {
    path.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

impl Terrain for LandmassTerrain<'_, '_> {
    fn is_visible(&self, from: Vec3, to: Vec3) -> bool {
        self.end_of_direct_path(from, to, STRAIGHT).is_some()
    }

    fn point_away(&self, from: Vec3, threat: Vec3, _distance: f32) -> Option<Vec3> {
        ground_search::point_away(from, threat, |to| self.end_of_direct_path(from, to, LONGEST_DETOUR))
    }

    fn point_near(&self, from: Vec3, radius: f32, seed: u64) -> Option<Vec3> {
        ground_search::point_near(from, radius, seed, |to| self.path(from, to)?.pop())
    }

    fn is_reachable(&self, from: Vec3, to: Vec3) -> bool {
        self.path(from, to).is_some()
    }

    /// It does not look for a way there, which would take a search for each place.
    fn place_at(&self, _from: Vec3, point: Vec3) -> Option<Vec3> {
        self.ground_under(point)
    }

    fn walking_distance(&self, from: Vec3, to: Vec3) -> Option<f32> {
        self.path_length(from, to)
    }

    fn ground(&self) -> Option<GroundShape> {
        Some(GroundShape::Floors)
    }
}

/// A ready-made input: how many metres a bot must walk to a candidate.
///
/// Register it with `app.add_input("cover_path_length", target_path_length)`. A node that reads it cannot win
/// on a candidate that has no way to it.
pub fn target_path_length(
    In((bot, target)): In<(Entity, Target)>,
    positions: WorldPositions,
    navmesh: LandmassTerrain,
) -> Option<f32> {
    navmesh.path_length(positions.of(bot)?, positions.of(target)?)
}

/// A ready-made input: whether a bot can walk to a candidate.
pub fn target_is_reachable(
    subject: In<(Entity, Target)>,
    positions: WorldPositions,
    navmesh: LandmassTerrain,
) -> bool {
    target_path_length(subject, positions, navmesh).is_some()
}
