//! Finding the thing that an action is aimed at.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::plugin::{Blackboard, Fact, Group, GroupBlackboards, Memory, Target};

/// Finds what a name in an action's `with` stands for, as the stock actions do.
#[derive(SystemParam)]
pub struct Whereabouts<'w, 's> {
    transforms: Query<'w, 's, &'static Transform>,
    knowledge: Query<'w, 's, (Option<&'static Blackboard>, Option<&'static Group>, Option<&'static Memory>)>,
    groups: Res<'w, GroupBlackboards>,
}

impl Whereabouts<'_, '_> {
    /// Where `bot` takes the thing to be, and its entity if it has one.
    ///
    /// With an empty `name` that is the run's `target`. Otherwise it is the fact of that name on the
    /// bot's blackboard, or else on its group's, or else the freshest thing of that kind in its
    /// memory, and the nearest of several as fresh.
    pub fn find(&self, bot: Entity, target: Option<Target>, name: &str) -> Option<(Vec3, Option<Entity>)> {
        if name.is_empty() {
            return Some((target?.position(&self.transforms)?, target?.entity()));
        }
        let (own, group, memory) = self.knowledge.get(bot).ok()?;
        let shared = group.and_then(|group| self.groups.get(group));
        let noted = own.into_iter().chain(shared).find_map(|notes| match notes.get(name)? {
            Fact::Point(at) => Some((at, None)),
            Fact::Entity(entity) => Some((self.position(entity)?, Some(entity))),
            Fact::Number(_) => None,
        });
        noted.or_else(|| {
            let here = self.position(bot)?;
            let thing = memory?.recall(name).min_by(|a, b| {
                let nearer = a.position().distance(here).total_cmp(&b.position().distance(here));
                b.strength().total_cmp(&a.strength()).then(nearer)
            })?;
            Some((thing.position(), Some(thing.entity())))
        })
    }

    /// Where an entity really is.
    pub fn position(&self, entity: Entity) -> Option<Vec3> {
        Target::Entity(entity).position(&self.transforms)
    }
}
