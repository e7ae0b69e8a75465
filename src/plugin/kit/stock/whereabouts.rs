//! Finding the thing that an action is aimed at.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::plugin::{
    actions::run::Run,
    blackboard::{Blackboard, Fact, Group, GroupBlackboards},
    kit::{messages::Inbox, senses::Memory},
    target::{Target, WorldPositions},
};

/// Finds what a name in an action's `with` stands for, as the stock actions do.
#[derive(SystemParam)]
pub struct Whereabouts<'w, 's> {
    positions: WorldPositions<'w, 's>,
    knowledge: Query<'w, 's, (Option<&'static Blackboard>, Option<&'static Group>, Option<&'static Memory>)>,
    inboxes: Query<'w, 's, &'static Inbox>,
    groups: Res<'w, GroupBlackboards>,
}

impl Whereabouts<'_, '_> {
    /// Where `bot` takes the thing to be, and its entity if it has one.
    ///
    /// With an empty `name` that is the run's `target`. Otherwise it is the fact of that name on the
    /// bot's blackboard, or else on its group's, or else the subject of its message on that topic,
    /// or else the freshest thing of that kind in its memory, and the nearest of several as fresh.
    pub fn find(&self, bot: Entity, target: Option<Target>, name: &str) -> Option<(Vec3, Option<Entity>)> {
        if name.is_empty() {
            return Some((self.positions.of(target?)?, target?.entity()));
        }
        let (own, group, memory) = self.knowledge.get(bot).ok()?;
        let shared = group.and_then(|group| self.groups.get(group));
        let from_message = self.inboxes.get(bot).ok().and_then(|inbox| inbox.subject(name));
        let mut facts =
            own.into_iter().chain(shared).filter_map(|blackboard| blackboard.get(name)).chain(from_message);
        let from_facts = facts.find_map(|fact| match fact {
            Fact::Point(at) => Some((at, None)),
            Fact::Entity(entity) => Some((self.position(entity)?, Some(entity))),
            Fact::Number(_) => None,
        });
        from_facts.or_else(|| {
            let here = self.position(bot)?;
            let thing = memory?.recall(name).min_by(|a, b| {
                let nearer = a.position().distance(here).total_cmp(&b.position().distance(here));
                b.strength().total_cmp(&a.strength()).then(nearer)
            })?;
            Some((thing.position(), Some(thing.entity())))
        })
    }

    /// Like [`find`](Self::find), for a run's bot and target. If nothing else has that name, it may be the set
    /// of an enclosing `for_each`.
    pub fn find_for<A: Component>(&self, run: &Run<A>, name: &str) -> Option<(Vec3, Option<Entity>)> {
        let bot = run.ticket().bot;
        self.find(bot, run.target(), name).or_else(|| self.find(bot, run.target_of(name), ""))
    }

    /// Where an entity really is, in the world.
    pub fn position(&self, entity: Entity) -> Option<Vec3> {
        self.positions.of(entity)
    }
}
