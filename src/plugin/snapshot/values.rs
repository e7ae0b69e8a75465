//! Targets and messages as plain data, and finding the entities in them again.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::plugin::{
    kit::{blackboard::Fact, messages::BotMessage},
    target::Target,
};

/// From an entity as it was saved to the one that it is now.
#[derive(Clone, Copy)]
pub struct EntityMap<'a>(pub &'a dyn Fn(Entity) -> Option<Entity>);

impl EntityMap<'_> {
    pub fn entity(self, bits: u64) -> Option<Entity> {
        self.0(Entity::try_from_bits(bits)?)
    }

    /// An entity that is gone gets a key that nothing has.
    pub fn key(self, key: u64) -> u64 {
        if Target::is_key_of_a_point(key) {
            key
        } else {
            self.entity(key).unwrap_or(Entity::PLACEHOLDER).to_bits()
        }
    }
}

/// Numbers are kept as their bits, since JSON has no infinity.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Thing {
    Entity(u64),
    Point { key: u64, at: [u32; 3] },
    Number(u32),
}

impl Thing {
    pub fn of_target(target: Target) -> Self {
        match target {
            Target::Entity(entity) => Self::Entity(entity.to_bits()),
            Target::Point { key, at } => Self::Point { key, at: at.to_array().map(f32::to_bits) },
        }
    }

    fn of_fact(fact: Fact) -> Self {
        match fact {
            Fact::Number(number) => Self::Number(number.to_bits()),
            Fact::Point(at) => Self::of_target(Target::Point { key: 0, at }),
            Fact::Entity(entity) => Self::Entity(entity.to_bits()),
        }
    }

    pub fn target(self, entities: EntityMap) -> Option<Target> {
        match self {
            Self::Entity(bits) => entities.entity(bits).map(Target::Entity),
            Self::Point { key, at } => Some(Target::Point { key, at: at.map(f32::from_bits).into() }),
            Self::Number(_) => None,
        }
    }

    fn fact(self, entities: EntityMap) -> Option<Fact> {
        match self {
            Self::Number(bits) => Some(Fact::Number(f32::from_bits(bits))),
            Self::Point { at, .. } => Some(Fact::Point(at.map(f32::from_bits).into())),
            Self::Entity(bits) => entities.entity(bits).map(Fact::Entity),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedMessage {
    topic: String,
    subject: Option<Thing>,
    /// `None` is for ever.
    seconds: Option<f32>,
    age: Duration,
}

impl SavedMessage {
    pub fn of(message: &BotMessage, age: Duration) -> Self {
        let seconds = (message.seconds != f32::INFINITY).then_some(message.seconds.max(0.0));
        Self { topic: message.topic.to_string(), subject: message.subject.map(Thing::of_fact), seconds, age }
    }

    pub fn restored(&self, entities: EntityMap) -> (BotMessage, Duration) {
        let subject = self.subject.and_then(|subject| subject.fact(entities));
        let seconds = self.seconds.unwrap_or(f32::INFINITY);
        (BotMessage { topic: self.topic.as_str().into(), subject, seconds }, self.age)
    }
}
