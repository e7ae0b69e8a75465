//! The entities and places that a node with `for_each` chooses among.

mod chosen;
mod positions;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

pub(crate) use chosen::{ChosenTargets, GameSet, SetSource};
pub use positions::WorldPositions;
pub(crate) use positions::world_position;

/// Set in the key of each point, so that the small keys that games choose cannot equal an entity's bits.
const POINT_BIT: u64 = 1 << 63;

/// A candidate for a node with `for_each`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Target {
    /// An entity. If it despawns or is disabled, the action on it stops.
    Entity(Entity),
    /// A place, which may move without restarting the action on it.
    Point {
        /// Tells it from the other points of its set, from one decision to the next. Its top bit does not
        /// count.
        key: u64,
        /// Where it is.
        at: Vec3,
    },
}

impl Target {
    /// The entity, if it is one.
    #[inline]
    pub fn entity(self) -> Option<Entity> {
        match self {
            Self::Entity(entity) => Some(entity),
            Self::Point { .. } => None,
        }
    }

    /// The point, or the entity's translation, which is relative to its parent if it has one.
    /// [`WorldPositions::of`] gives its place in the world.
    pub fn position(self, transforms: &Query<&Transform>) -> Option<Vec3> {
        match self {
            Self::Entity(entity) => transforms.get(entity).ok().map(|transform| transform.translation),
            Self::Point { at, .. } => Some(at),
        }
    }

    /// The number that identifies it in a decision.
    #[inline]
    pub fn key(self) -> u64 {
        match self {
            Self::Entity(entity) => entity.to_bits(),

            Self::Point { key, .. } => key | POINT_BIT,
        }
    }

    /// The part of it that can change while its key stays the same.
    #[inline]
    pub(crate) fn packed_position(self) -> [f32; 3] {
        match self {
            Self::Entity(_) => [0.0; 3],
            Self::Point { at, .. } => at.to_array(),
        }
    }

    pub(crate) fn is_point_key(key: u64) -> bool {
        key & POINT_BIT != 0
    }

    /// Whether it is an entity that has despawned or been disabled.
    #[inline]
    pub(crate) fn is_gone(self, world: &World) -> bool {
        let is_present =
            |entity: Entity| world.get_entity(entity).is_ok_and(|entity| !entity.contains::<Disabled>());
        self.entity().is_some_and(|entity| !is_present(entity))
    }
}

impl From<Entity> for Target {
    fn from(entity: Entity) -> Self {
        Self::Entity(entity)
    }
}

/// A ready-made input: how far a candidate is from the bot, in a straight line.
///
/// Register it with `app.add_input("medkit_distance", target_distance)`. Once registered, it measures in the
/// world. Called as a function it has only the two `Transform`s, so use [`WorldPositions`] for children.
pub fn target_distance(
    In((bot, target)): In<(Entity, Target)>,
    transforms: Query<&Transform>,
) -> Option<f32> {
    let from = Target::Entity(bot).position(&transforms)?;
    let to = target.position(&transforms)?;
    Some(from.distance(to))
}
