//! The entities and places that a node with `for_each` chooses among.

use bevy::prelude::*;

/// Set in the key of each point, so that the small keys that games choose cannot equal an entity's bits.
const POINT_BIT: u64 = 1 << 63;

/// A candidate for a node with `for_each`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Target {
    /// An entity. If it despawns, the action on it stops.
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
    pub fn entity(self) -> Option<Entity> {
        match self {
            Self::Entity(entity) => Some(entity),
            Self::Point { .. } => None,
        }
    }

    /// Where it is: the point, or the entity's translation.
    pub fn position(self, transforms: &Query<&Transform>) -> Option<Vec3> {
        match self {
            Self::Entity(entity) => transforms.get(entity).ok().map(|transform| transform.translation),
            Self::Point { at, .. } => Some(at),
        }
    }

    /// The number that identifies it in a decision.
    pub fn key(self) -> u64 {
        match self {
            Self::Entity(entity) => entity.to_bits(),

            Self::Point { key, .. } => key | POINT_BIT,
        }
    }

    pub(crate) fn is_point_key(key: u64) -> bool {
        key & POINT_BIT != 0
    }

    /// Whether it is an entity that has despawned.
    pub(crate) fn is_gone(self, world: &World) -> bool {
        self.entity().is_some_and(|entity| world.get_entity(entity).is_err())
    }
}

impl From<Entity> for Target {
    fn from(entity: Entity) -> Self {
        Self::Entity(entity)
    }
}

/// A ready-made input: how far a candidate is from the bot, in a straight line.
///
/// Register it with `app.add_input("medkit_distance", target_distance)`.
pub fn target_distance(
    In((bot, target)): In<(Entity, Target)>,
    transforms: Query<&Transform>,
) -> Option<f32> {
    let from = Target::Entity(bot).position(&transforms)?;
    let to = target.position(&transforms)?;
    Some(from.distance(to))
}
