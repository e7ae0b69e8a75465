//! Walking on the navmesh, with all state in a component so that a snapshot holds it.

use bevy::prelude::*;

use super::LandmassTerrain;
use crate::plugin::{
    Bot, Facing, Mover, SetupMistake, WorldPositions,
    steering::{Body, Crowd, Headway, turn},
};

/// A corner counts as reached within this many metres. Corners are on the navmesh's edge, so a walker that turned
/// any sooner would walk into the wall.
const REACHED: f32 = 0.001;
/// A physics engine rounds a body's position by less than this many metres, which is no move.
const ROUNDING: f32 = 0.001;
/// A goal that has moved this many metres gets a new route at once.
const GOAL_MOVED: f32 = 1.0;
/// A route is planned again after this many seconds, since the navmesh may have changed.
const ROUTE_SECONDS: f32 = 1.0;
/// How many seconds a bot waits for a navmesh to appear under it.
pub(super) const PATIENCE_SECONDS: f32 = 2.0;

const OFF_THE_NAVMESH: SetupMistake = SetupMistake {
    problem: "has a `NavmeshWalker`, but is not on a navmesh",
    cure: "add `Landmass3dPlugin`, spawn exactly one `Archipelago3d`, give it an island, and put the bot at \
           most 2 m above that",
};

/// Moves an entity to its [`Mover`]'s destination on the navmesh, round other walkers.
///
/// It writes the `Transform`, keeping its height above the ground and turning its −Z to the way that it goes.
/// With physics, make the body kinematic. It gives the same result in every run and after a rollback.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component, Default, Clone, Debug)]
#[require(Mover)]
pub struct NavmeshWalker {
    radius: f32,
    /// The corners to pass, with the end first and the next corner last.
    route: Vec<Vec3>,
    /// The destination that the route was planned for.
    goal: Option<Vec3>,
    route_seconds: f32,
    footing: Option<Footing>,
    off_mesh_seconds: f32,
    headway: Headway,
}

/// Where a walker stands.
#[derive(Reflect, Clone, Copy, Debug)]
struct Footing {
    /// The point of the navmesh under it.
    ground: Vec3,
    /// How far its origin is above that.
    height: f32,
    /// Its position then. If that differs now, something else has moved it.
    position: Vec3,
}

impl NavmeshWalker {
    /// A round body of this radius, in metres, which keeps it from other walkers. The navmesh keeps it from walls.
    pub fn new(radius: f32) -> Self {
        Self {
            radius,
            route: Vec::new(),
            goal: None,
            route_seconds: 0.0,
            footing: None,
            off_mesh_seconds: 0.0,
            headway: Headway::default(),
        }
    }

    /// The corners that it has yet to pass, in the world, ending at its goal.
    pub fn route(&self) -> impl Iterator<Item = Vec3> {
        self.route.iter().rev().copied()
    }

    fn drop_route(&mut self) {
        self.route.clear();
        self.goal = None;
    }

    fn drop_passed_corners(&mut self, here: Vec2) {
        while self.route.last().is_some_and(|next| next.xz().distance(here) <= REACHED) {
            self.route.pop();
        }
    }

    fn find_footing(&mut self, navmesh: &LandmassTerrain, position: Vec3) {
        if self.footing.is_some_and(|footing| footing.position.distance(position) < ROUNDING) {
            return;
        }
        if self.footing.is_some_and(|footing| footing.position.distance(position) > GOAL_MOVED) {
            self.drop_route();
        }
        let ground = navmesh.ground_under(position);
        self.footing = ground.map(|ground| Footing { ground, height: position.y - ground.y, position });
    }
}

impl Default for NavmeshWalker {
    /// A radius of 0.35 m.
    fn default() -> Self {
        Self::new(0.35)
    }
}

/// Gives each walker that has a destination a route, or tells its mover that there is none.
pub(super) fn plan(
    mut commands: Commands,
    time: Res<Time>,
    navmesh: LandmassTerrain,
    positions: WorldPositions,
    mut walkers: Query<(Entity, &mut Mover, &mut NavmeshWalker)>,
) {
    for (entity, mut mover, mut walker) in &mut walkers {
        let Some(position) = positions.of(entity) else { continue };
        walker.find_footing(&navmesh, position);
        let Some(destination) = mover.destination() else {
            walker.drop_route();
            continue;
        };
        let Some(footing) = walker.footing else {
            walker.off_mesh_seconds += time.delta_secs();
            if walker.off_mesh_seconds > PATIENCE_SECONDS {
                commands.queue(OFF_THE_NAVMESH.on(entity));
                mover.give_up();
            }
            continue;
        };
        walker.off_mesh_seconds = 0.0;
        walker.route_seconds += time.delta_secs();

        let is_same_goal = walker.goal.is_some_and(|goal| goal.distance(destination) < GOAL_MOVED);
        if !is_same_goal || walker.route.is_empty() || walker.route_seconds > ROUTE_SECONDS {
            walker.route = navmesh.path(footing.ground, destination).unwrap_or_default();
            walker.route.reverse();
            walker.goal = Some(destination);
            walker.route_seconds = 0.0;
            walker.drop_passed_corners(footing.ground.xz());
        }
        // Either there is no way, or the navmesh ends short of the goal.
        if walker.route.is_empty() {
            mover.give_up();
            walker.drop_route();
        }
    }
}

/// A change to a walker's `Transform`.
pub(super) struct Move {
    entity: Entity,
    translation: Option<Vec3>,
    /// The level direction that it faced, and the one that it now faces.
    turn: Option<[Vec2; 2]>,
}

/// Moves each walker along its route, and turns it to face its way.
pub(super) fn walk(
    time: Res<Time>,
    navmesh: LandmassTerrain,
    mut walkers: Query<(Entity, &Mover, &mut NavmeshWalker)>,
    mut places: ParamSet<(WorldPositions, Query<(&mut Transform, Option<&mut Facing>)>)>,
    bots: Query<&Bot>,
    mut crowd: Local<Crowd>,
    mut moves: Local<Vec<Move>>,
) {
    let seconds = time.delta_secs();
    let positions = places.p0();
    let bodies = walkers.iter().filter_map(|(entity, _, walker)| {
        let ground = walker.footing?.ground;
        Some(Body::new(entity, ground.xz(), ground.y, walker.radius, &walker.headway))
    });
    crowd.fill(bodies, &bots);

    for index in 0..crowd.len() {
        let Body { entity, at, .. } = crowd.body(index);
        let Ok((_, mover, mut walker)) = walkers.get_mut(entity) else { continue };
        let Some(footing) = walker.footing else { continue };
        let to_corner = walker.route.last().map_or(Vec2::ZERO, |corner| corner.xz() - at);
        let step = crowd.step(index, to_corner, mover.speed(), seconds);
        let slid = if step == Vec2::ZERO { None } else { navmesh.slide(footing.ground, step) };
        let ground = slid.unwrap_or(footing.ground);

        walker.drop_passed_corners(ground.xz());
        let has_route = !walker.route.is_empty();
        if walker.headway.track(ground.xz(), has_route, mover.speed(), seconds) {
            walker.drop_route();
        }
        if step == Vec2::ZERO {
            continue;
        }

        // Rounding would keep it from ever being exactly at its goal.
        let exact_goal = mover.destination().filter(|goal| goal.xz().distance(ground.xz()) <= REACHED);
        let position = exact_goal.unwrap_or(ground).with_y(ground.y + footing.height);
        walker.footing = Some(Footing { ground, position, ..footing });
        let forward = positions.transform(entity).and_then(|own| own.forward().xz().try_normalize());
        let turn = forward.zip(to_corner.try_normalize()).map(|(from, to)| [from, turn(from, to, seconds)]);
        moves.push(Move { entity, translation: positions.translation_for(entity, |_| position), turn });
    }

    let mut transforms = places.p1();
    for Move { entity, translation, turn } in moves.drain(..) {
        let Ok((mut transform, facing)) = transforms.get_mut(entity) else { continue };
        transform.translation = translation.unwrap_or(transform.translation);
        let Some([from, to]) = turn else { continue };
        transform.rotation = (rotation_about_y(from, to) * transform.rotation).normalize();
        if let Some(mut facing) = facing {
            facing.0 = Dir3::from_xyz(to.x, 0.0, to.y).unwrap_or(facing.0);
        }
    }
}

/// The rotation from one direction in the XZ plane to another. It uses libm, whose results are the same on
/// every platform.
fn rotation_about_y(from: Vec2, to: Vec2) -> Quat {
    let angle = -libm::atan2f(from.perp_dot(to), from.dot(to));
    let (sine, cosine) = libm::sincosf(angle / 2.0);
    Quat::from_xyzw(0.0, sine, 0.0, cosine)
}
