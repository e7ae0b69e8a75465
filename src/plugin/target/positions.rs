//! Where entities are in the world, whatever their parents.

use bevy::{
    ecs::{entity_disabling::Disabled, system::SystemParam},
    prelude::*,
};

use super::Target;

/// Finds where things are in the world, as the senses and the stock actions do.
///
/// It works from each `Transform` and those of its ancestors. `GlobalTransform` is updated once a frame, so
/// in a fixed step it is out of date.
#[derive(SystemParam)]
pub struct WorldPositions<'w, 's> {
    entities: Query<'w, 's, (&'static Transform, Option<&'static ChildOf>)>,
    ancestors: Query<'w, 's, (&'static Transform, Option<&'static ChildOf>), Allow<Disabled>>,
}

impl WorldPositions<'_, '_> {
    /// Where an entity or a [`Target`] is. It is `None` if the entity is gone, or has no `Transform`.
    #[inline]
    pub fn of(&self, target: impl Into<Target>) -> Option<Vec3> {
        match target.into() {
            Target::Entity(entity) => Some(self.transform(entity)?.translation),
            Target::Point { at, .. } => Some(at),
        }
    }

    /// An entity's transform in the world.
    pub fn transform(&self, entity: Entity) -> Option<Transform> {
        let (local, parent) = self.entities.get(entity).ok()?;
        Some(self.resolve(local, parent))
    }

    /// Like [`transform`](Self::transform), for a caller that has the entity's components already.
    #[inline]
    pub(crate) fn resolve(&self, local: &Transform, parent: Option<&ChildOf>) -> Transform {
        through_ancestors(*local, parent, |entity| self.ancestors.get(entity).ok())
    }

    /// The translation that moves an entity in the world. `moved` gives its new place from its present one.
    pub(crate) fn translation_for(&self, entity: Entity, moved: impl FnOnce(Vec3) -> Vec3) -> Option<Vec3> {
        let (local, parent) = self.entities.get(entity).ok()?;
        if parent.is_none() {
            return Some(moved(local.translation));
        }
        let outer = self.resolve(&Transform::IDENTITY, parent);
        let place = moved(outer.transform_point(local.translation));
        Some(outer.rotation.inverse() * (place - outer.translation) / outer.scale)
    }
}

/// Like [`WorldPositions::of`], for a caller that has the whole world.
pub(crate) fn world_position(world: &World, entity: Entity) -> Option<Vec3> {
    let lookup = |entity: Entity| Some((world.get::<Transform>(entity)?, world.get::<ChildOf>(entity)));
    let (local, parent) = lookup(entity)?;
    Some(through_ancestors(*local, parent, lookup).translation)
}

#[inline]
fn through_ancestors<'a>(
    mut transform: Transform,
    parent: Option<&ChildOf>,
    lookup: impl Fn(Entity) -> Option<(&'a Transform, Option<&'a ChildOf>)>,
) -> Transform {
    let mut next = parent.map(ChildOf::parent);
    while let Some((outer, parent)) = next.and_then(&lookup) {
        transform = outer.mul_transform(transform);
        next = parent.map(ChildOf::parent);
    }
    transform
}
