//! Which bot an entity is part of, as eyes and a head are of a soldier.

use bevy::{
    ecs::{entity_disabling::Disabled, system::SystemParam},
    prelude::*,
};

use crate::plugin::{blackboard::Group, bot::Bot};

#[derive(SystemParam)]
pub(crate) struct Owners<'w, 's> {
    entities: Query<'w, 's, (Has<Bot>, Has<Disabled>, Option<&'static ChildOf>)>,
    groups: Query<'w, 's, &'static Group>,
}

impl Owners<'_, '_> {
    /// The nearest bot among an entity and its ancestors, or else the entity. It is `None` if that bot is
    /// disabled.
    pub fn of(&self, entity: Entity) -> Option<Entity> {
        let mut next = Some(entity);
        while let Some(current) = next
            && let Ok((is_bot, is_disabled, parent)) = self.entities.get(current)
        {
            if is_bot {
                return (!is_disabled).then_some(current);
            }
            next = parent.map(ChildOf::parent);
        }
        Some(entity)
    }

    /// An entity's own group, or else its owner's.
    pub fn group(&self, entity: Entity, owner: Entity) -> Option<&Group> {
        self.groups.get(entity).or_else(|_| self.groups.get(owner)).ok()
    }
}
