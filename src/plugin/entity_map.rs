//! Finding the entities of a saved game again.

use bevy::prelude::*;

use super::target::Target;

/// Maps an entity as it was saved to the one that it is now.
#[derive(Clone, Copy)]
pub(crate) struct EntityMap<'a>(pub &'a dyn Fn(Entity) -> Option<Entity>);

impl EntityMap<'_> {
    /// The entity that was saved with these bits, if it still exists.
    pub fn entity(self, bits: u64) -> Option<Entity> {
        self.0(Entity::try_from_bits(bits)?)
    }

    /// The present key of a saved target. An entity that is gone gets a key that nothing has.
    pub fn key(self, key: u64) -> u64 {
        if Target::is_point_key(key) {
            key
        } else {
            self.entity(key).unwrap_or(Entity::PLACEHOLDER).to_bits()
        }
    }
}
