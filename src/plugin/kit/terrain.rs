//! What senses and stock actions need to know about the ground.

use bevy::prelude::*;

/// A game's answers about its own level. [`GridTerrain`](crate::plugin::GridTerrain) is one implementation.
///
/// Implement it for a resource, or for a `SystemParam` that wraps a physics or navmesh query, and
/// name that in [`StockPlugin`](crate::plugin::StockPlugin).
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
}
