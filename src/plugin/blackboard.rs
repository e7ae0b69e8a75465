//! Named facts that a bot keeps, or that a group shares.

use std::collections::BTreeMap;

use bevy::{ecs::entity::MapEntities, prelude::*};

/// One entry on a [`Blackboard`].
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fact {
    /// A number.
    Number(f32),
    /// A place.
    Point(Vec3),
    /// Someone or something.
    Entity(Entity),
}

impl Fact {
    pub(crate) fn as_number(self) -> Option<f32> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }
}

impl MapEntities for Fact {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        if let Self::Entity(entity) = self {
            entity.map_entities(mapper);
        }
    }
}

impl From<f32> for Fact {
    fn from(number: f32) -> Self {
        Self::Number(number)
    }
}

impl From<Vec3> for Fact {
    fn from(point: Vec3) -> Self {
        Self::Point(point)
    }
}

impl From<Entity> for Fact {
    fn from(entity: Entity) -> Self {
        Self::Entity(entity)
    }
}

/// Facts by name. As a component, it is one bot's own.
///
/// A brain reads a number with `"ammo": (fact: "ammo")`, and passes any fact to an action with
/// `with: {"to": Fact("goal")}`.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[component(map_entities)]
#[reflect(Component, Default, Clone, Debug)]
pub struct Blackboard(BTreeMap<String, Fact>);

impl MapEntities for Blackboard {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        for fact in self.0.values_mut() {
            fact.map_entities(mapper);
        }
    }
}

impl Blackboard {
    /// Stores a fact, in place of any other of that name.
    pub fn set(&mut self, name: &str, fact: impl Into<Fact>) {
        match self.0.get_mut(name) {
            Some(known) => *known = fact.into(),
            None => {
                self.0.insert(name.to_owned(), fact.into());
            }
        }
    }

    /// Removes a fact, and returns it.
    pub fn remove(&mut self, name: &str) -> Option<Fact> {
        self.0.remove(name)
    }

    /// A fact of any kind.
    pub fn get(&self, name: &str) -> Option<Fact> {
        self.0.get(name).copied()
    }

    /// A fact, if it is a number.
    pub fn number(&self, name: &str) -> Option<f32> {
        self.get(name)?.as_number()
    }

    /// Its facts, in order of name.
    pub(crate) fn facts(&self) -> impl Iterator<Item = (&str, Fact)> {
        self.0.iter().map(|(name, fact)| (name.as_str(), *fact))
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}

/// The group that a bot belongs to, and whose blackboard it shares.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Eq)]
#[reflect(Component, Clone, Debug, PartialEq)]
pub struct Group(String);

impl Group {
    /// The group of this name.
    pub fn new(name: &str) -> Self {
        Self(name.to_owned())
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.0
    }
}

/// The blackboard of each [`Group`].
#[derive(Resource, Reflect, Debug, Default)]
pub struct GroupBlackboards(BTreeMap<String, Blackboard>);

impl GroupBlackboards {
    /// A group's blackboard, if it has ever been written to.
    pub fn get(&self, group: &Group) -> Option<&Blackboard> {
        self.0.get(group.name())
    }

    /// A group's blackboard, to write to.
    pub fn get_mut(&mut self, group: &Group) -> &mut Blackboard {
        self.0.entry(group.name().to_owned()).or_default()
    }
}

/// The fact on an entity's own blackboard, or else on its group's.
pub(crate) fn find_fact(world: &World, owner: Entity, name: &str) -> Option<Fact> {
    let shared = || world.resource::<GroupBlackboards>().get(world.get::<Group>(owner)?)?.get(name);
    world.get::<Blackboard>(owner).and_then(|own| own.get(name)).or_else(shared)
}
