//! What senses and stock actions need to know about the ground.

use bevy::prelude::*;

/// A game's answers about its own level. [`GridTerrain`](crate::plugin::GridTerrain) is one implementation.
///
/// Implement it for a resource, or for a `SystemParam` that wraps a physics or navmesh query, and
/// name that in [`StockPlugin`](crate::plugin::StockPlugin). A pair of terrains is one too: the first
/// answers for sight, and the second for the ground.
pub trait Terrain {
    /// Whether nothing blocks the view from one point to the other.
    fn is_visible(&self, from: Vec3, to: Vec3) -> bool;

    /// Where a bot at `from` should head next, to get `distance` away from `threat`.
    /// It is asked again a few times a second. `None` says that the bot is cornered.
    fn point_away(&self, from: Vec3, threat: Vec3, distance: f32) -> Option<Vec3>;

    /// A reachable point within `radius` of `from`, chosen by `seed`.
    fn point_near(&self, from: Vec3, radius: f32, seed: u64) -> Option<Vec3>;

    /// Whether there may be a way from one point to the other. It must be quick. By default there always may
    /// be.
    fn is_reachable(&self, _from: Vec3, _to: Vec3) -> bool {
        true
    }

    /// The place on the ground that stands for a point of a brain's `places`, for a bot at `from`.
    ///
    /// It is asked for many points in each decision, so it must be quick. By default it is the point itself, if that
    /// [may be reachable](Self::is_reachable).
    fn place_at(&self, from: Vec3, point: Vec3) -> Option<Vec3> {
        self.is_reachable(from, point).then_some(point)
    }

    /// The length of the walk from one point to the other, if there is a way. By default it is the straight line.
    fn walking_distance(&self, from: Vec3, to: Vec3) -> Option<f32> {
        self.is_reachable(from, to).then(|| from.distance(to))
    }

    /// Whether one entity can see or strike another. The senses and the stock actions ask this.
    ///
    /// The default is [`is_visible`](Self::is_visible). A terrain that casts rays overrides it, to skip the
    /// colliders of those two.
    fn can_see(&self, line: SightLine) -> bool {
        self.is_visible(line.from, line.to)
    }

    /// How the ground lies, which tells a [`Mover`](crate::plugin::Mover) what counts as arriving.
    ///
    /// With `None`, the default, a bot whose height or `z` differs from its goal's arrives only once it has
    /// stopped getting nearer.
    fn ground(&self) -> Option<GroundShape> {
        None
    }
}

/// A line from one entity to another, in the world's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SightLine {
    /// The bot that looks, even if its eyes are a child of it.
    pub looker: Entity,
    /// Where it looks from.
    pub from: Vec3,
    /// What it looks at.
    pub target: Entity,
    /// Where that is.
    pub to: Vec3,
}

impl SightLine {
    /// The line from `looker`'s eyes at `from` to `target` at `to`.
    pub fn new(looker: Entity, from: Vec3, target: Entity, to: Vec3) -> Self {
        Self { looker, from, target, to }
    }
}

/// How a level's ground lies in the world.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GroundShape {
    /// A 2D game. Differences in `z` do not count.
    FlatXy,
    /// A 3D game on one level. Differences in `y` do not count.
    FlatXz,
    /// A 3D game with floors above each other. Differences in `y` of up to 1.5 m do not count.
    Floors,
}

impl GroundShape {
    /// Places that differ in height by more than this many metres are on different floors.
    pub(crate) const FLOOR_TOLERANCE: f32 = 1.5;

    pub(crate) fn distance(self, from: Vec3, to: Vec3) -> f32 {
        let offset = to - from;
        match self {
            Self::FlatXy => offset.with_z(0.0).length(),
            Self::Floors if offset.y.abs() > Self::FLOOR_TOLERANCE => offset.length(),
            Self::FlatXz | Self::Floors => offset.with_y(0.0).length(),
        }
    }
}

impl<T: Terrain + Resource> Terrain for Res<'_, T> {
    fn is_visible(&self, from: Vec3, to: Vec3) -> bool {
        T::is_visible(self, from, to)
    }

    fn point_away(&self, from: Vec3, threat: Vec3, distance: f32) -> Option<Vec3> {
        T::point_away(self, from, threat, distance)
    }

    fn point_near(&self, from: Vec3, radius: f32, seed: u64) -> Option<Vec3> {
        T::point_near(self, from, radius, seed)
    }

    fn is_reachable(&self, from: Vec3, to: Vec3) -> bool {
        T::is_reachable(self, from, to)
    }

    fn place_at(&self, from: Vec3, point: Vec3) -> Option<Vec3> {
        T::place_at(self, from, point)
    }

    fn walking_distance(&self, from: Vec3, to: Vec3) -> Option<f32> {
        T::walking_distance(self, from, to)
    }

    fn can_see(&self, line: SightLine) -> bool {
        T::can_see(self, line)
    }

    fn ground(&self) -> Option<GroundShape> {
        T::ground(self)
    }
}

impl<ForSight: Terrain, ForGround: Terrain> Terrain for (ForSight, ForGround) {
    fn is_visible(&self, from: Vec3, to: Vec3) -> bool {
        self.0.is_visible(from, to)
    }

    fn can_see(&self, line: SightLine) -> bool {
        self.0.can_see(line)
    }

    fn point_away(&self, from: Vec3, threat: Vec3, distance: f32) -> Option<Vec3> {
        self.1.point_away(from, threat, distance)
    }

    fn point_near(&self, from: Vec3, radius: f32, seed: u64) -> Option<Vec3> {
        self.1.point_near(from, radius, seed)
    }

    fn is_reachable(&self, from: Vec3, to: Vec3) -> bool {
        self.1.is_reachable(from, to)
    }

    fn place_at(&self, from: Vec3, point: Vec3) -> Option<Vec3> {
        self.1.place_at(from, point)
    }

    fn walking_distance(&self, from: Vec3, to: Vec3) -> Option<f32> {
        self.1.walking_distance(from, to)
    }

    fn ground(&self) -> Option<GroundShape> {
        self.1.ground()
    }
}
