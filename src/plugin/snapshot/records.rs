//! Targets, messages, squads and lessons as a saved game stores them. An entity is stored as its bits.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    plugin::{entity_map::EntityMap, serde_tuple::serde_as_tuple, target::Target},
    tactic::Membership,
};

/// A target, or the subject of a message. Numbers are stored as their bits, since JSON has no infinity.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum SavedValue {
    Entity(u64),
    Point { key: u64, at: [u32; 3] },
    Number(u32),
}

impl SavedValue {
    pub fn of_target(target: Target) -> Self {
        match target {
            Target::Entity(entity) => Self::Entity(entity.to_bits()),
            Target::Point { key, at } => Self::Point { key, at: at.to_array().map(f32::to_bits) },
        }
    }

    /// The target that was saved, unless it is an entity that is gone.
    pub fn to_target(self, entities: EntityMap) -> Option<Target> {
        match self {
            Self::Entity(bits) => entities.entity(bits).map(Target::Entity),
            Self::Point { key, at } => Some(Target::Point { key, at: at.map(f32::from_bits).into() }),
            Self::Number(_) => None,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedMessage {
    pub topic: String,
    pub subject: Option<SavedValue>,
    /// How long it takes to fade. It is `None` if it never does.
    pub seconds: Option<f32>,
    pub age: Duration,
}

/// A message that has been sent, and not yet delivered.
#[derive(Clone, Debug)]
pub(crate) struct SavedUndelivered {
    pub to: SavedAddress,
    pub message: SavedMessage,
}
serde_as_tuple!(SavedUndelivered { to, message });

/// The format stores an address as it would a `Result`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum SavedAddress {
    #[serde(rename = "Ok")]
    Bot(u64),
    #[serde(rename = "Err")]
    Group(String),
}

#[derive(Clone, Debug)]
pub(crate) struct SavedSquad {
    pub entity: u64,
    pub membership: Membership,
    pub next_update: Duration,
}
serde_as_tuple!(SavedSquad { entity, membership, next_update });

#[derive(Clone, Debug)]
pub(crate) struct SavedSquadMember {
    pub bot: u64,
    /// The hash of the tactic's name.
    pub tactic: u64,
    pub place: usize,
}
serde_as_tuple!(SavedSquadMember { bot, tactic, place });

#[derive(Clone, Debug)]
pub(crate) struct SavedLesson {
    pub user: u64,
    pub kind: String,
    pub worth_bits: u32,
}
serde_as_tuple!(SavedLesson { user, kind, worth_bits });
