//! Sight and hits by the ray casts of avian3d.
//!
//! ```no_run
//! # use avian3d::prelude::*;
//! # use bevy::prelude::*;
//! # use ganas::prelude::*;
//! App::new()
//!     .add_plugins((DefaultPlugins, PhysicsPlugins::default(), GanasPlugin::default()))
//!     .add_plugins(StockPlugin::<AvianTerrain>::default());
//! ```

use avian3d::prelude::*;
use bevy::{ecs::system::SystemParam, prelude::*};

use crate::plugin::{GroundShape, SightLine, Terrain, WorldPositions, ground_search};

/// Rays that look for open ground start this many metres above a bot's origin, which may be at its feet.
const PROBE_HEIGHT: f32 = 0.5;
/// How far from a wall a bot stops, in metres.
const WALL_CLEARANCE: f32 = 0.6;
/// A place with no ground within this many metres below the probe is over an edge.
const DEEPEST_GROUND: f32 = 2.5;
/// A ray ends this many metres short, so that the floor does not hide what lies on it.
const SURFACE_MARGIN: f32 = 0.02;

/// The collision layers that block sight and hits. Without this resource, all do.
#[derive(Resource, Clone, Copy, Debug)]
pub struct SightLayers(LayerMask);

impl SightLayers {
    /// Only colliders in these layers block.
    pub fn new(layers: impl Into<LayerMask>) -> Self {
        Self(layers.into())
    }
}

/// A [`Terrain`] that casts rays. Sensors never block them, nor do the colliders of the looker and its target.
///
/// It knows no paths, so `wander` and `run_away` choose places in a straight line. For more, pair it with a
/// navmesh: `StockPlugin::<(AvianTerrain, LandmassTerrain)>`.
#[derive(SystemParam)]
pub struct AvianTerrain<'w, 's> {
    #[system_param(validation_message = "add avian's `PhysicsPlugins` to the app")]
    spatial: SpatialQuery<'w, 's>,
    layers: Option<Res<'w, SightLayers>>,
    sensors: Query<'w, 's, (), With<Sensor>>,
    parents: Query<'w, 's, &'static ChildOf>,
    bodies: Query<'w, 's, &'static RigidBody>,
    body_colliders: Query<'w, 's, &'static RigidBodyColliders>,
    positions: WorldPositions<'w, 's>,
}

impl AvianTerrain<'_, '_> {
    /// The distance to the first collider between two points that `blocks` accepts.
    fn cast(&self, from: Vec3, to: Vec3, blocks: impl Fn(Entity) -> bool) -> Option<f32> {
        let (direction, length) = Dir3::new_and_length(to - from).ok()?;
        let filter =
            SpatialQueryFilter::from_mask(self.layers.as_ref().map_or(LayerMask::ALL, |layers| layers.0));
        let is_solid = |collider: Entity| !self.sensors.contains(collider) && blocks(collider);
        let reach = (length - SURFACE_MARGIN).max(0.0);
        let hit = self.spatial.cast_ray_predicate(from, direction, reach, true, &filter, &is_solid)?;
        Some(hit.distance)
    }

    fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::once(entity).chain(self.parents.iter_ancestors(entity))
    }

    /// The dynamic or kinematic body that an entity is part of.
    fn moving_body(&self, entity: Entity) -> Option<Entity> {
        let body = self.lineage(entity).find(|ancestor| self.bodies.contains(*ancestor))?;
        self.bodies.get(body).is_ok_and(|kind| !kind.is_static()).then_some(body)
    }

    fn is_part_of_level(&self, collider: Entity) -> bool {
        self.moving_body(collider).is_none()
    }

    /// Moves a point that is at a body's origin to the middle of its colliders. The origin is often at the
    /// feet, which the floor or the lowest step would hide.
    fn lift(&self, body: Entity, point: Vec3) -> Vec3 {
        let Ok(colliders) = self.body_colliders.get(body) else { return point };
        if self.positions.of(body) != Some(point) {
            return point;
        }
        let mut sum = Vec3::ZERO;
        let mut count = 0.0;
        for collider in colliders.iter().filter(|collider| !self.sensors.contains(*collider)) {
            sum += self.positions.of(collider).unwrap_or(point);
            count += 1.0;
        }
        if count > 0.0 { sum / count } else { point }
    }

    /// Where a bot gets to if it walks straight toward a point, unless there is no ground there.
    fn walk_toward(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let raised = Vec3::Y * PROBE_HEIGHT;
        let direction = (to - from).try_normalize()?;
        let beyond = to + direction * WALL_CLEARANCE;
        let end = match self.cast(from + raised, beyond + raised, |collider| self.is_part_of_level(collider))
        {
            Some(distance) if distance < 2.0 * WALL_CLEARANCE => return None,
            Some(distance) => from + direction * (distance - WALL_CLEARANCE),
            None => to,
        };
        let has_ground =
            |place: Vec3| !self.is_visible(place + raised, place + raised - Vec3::Y * DEEPEST_GROUND);
        // A bot with no ground under it flies, or its floor is in none of the layers that rays hit.
        (has_ground(end) || !has_ground(from)).then_some(end)
    }
}

impl Terrain for AvianTerrain<'_, '_> {
    /// Only the level blocks this, since it is not known whose colliders are at the two ends.
    fn is_visible(&self, from: Vec3, to: Vec3) -> bool {
        self.cast(from, to, |collider| self.is_part_of_level(collider)).is_none()
    }

    fn can_see(&self, line: SightLine) -> bool {
        let looker = self.moving_body(line.looker).unwrap_or(line.looker);
        let target = self.moving_body(line.target).unwrap_or(line.target);
        let is_another =
            |collider: Entity| self.lineage(collider).all(|owner| owner != looker && owner != target);
        self.cast(self.lift(looker, line.from), self.lift(target, line.to), is_another).is_none()
    }

    fn point_away(&self, from: Vec3, threat: Vec3, _distance: f32) -> Option<Vec3> {
        ground_search::point_away(from, threat, |to| self.walk_toward(from, to))
    }

    fn point_near(&self, from: Vec3, radius: f32, seed: u64) -> Option<Vec3> {
        ground_search::point_near(from, radius, seed, |to| self.walk_toward(from, to))
    }

    fn ground(&self) -> Option<GroundShape> {
        Some(GroundShape::Floors)
    }
}
