//! A soldier: a kinematic body whose colliders, eyes and joints are its descendants.

use std::time::Duration;

use avian3d::prelude::*;
use bevy::prelude::*;
use ganas::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    Layer,
    battle::yard_origin,
    clips::{self, Clips},
    level::opposite,
};

pub const SQUAD_SIZE: usize = 4;
pub const RADIUS: f32 = 0.35;
pub const EYE_HEIGHT: f32 = 1.6;
pub const CHEST_HEIGHT: f32 = 0.95;
/// A soldier looks around and decides four times a second.
pub const THINKING_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Side {
    Blue,
    Red,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Blue, Self::Red];

    pub fn name(self) -> &'static str {
        match self {
            Self::Blue => "blue",
            Self::Red => "red",
        }
    }

    pub fn enemy(self) -> Self {
        match self {
            Self::Blue => Self::Red,
            Self::Red => Self::Blue,
        }
    }
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Soldier {
    pub side: Side,
    /// Its place in its squad, from 0.
    pub number: usize,
    /// The copy of the level that it fights in.
    pub yard: usize,
    /// The seed of its liking for each landmark.
    pub whim: u64,
}

impl Soldier {
    /// Where it enters the level.
    pub fn entrance(&self) -> Transform {
        let western = Vec3::new(-18.0, 0.0, 1.4 * self.number as f32 - 2.1);
        let place = if self.side == Side::Blue { western } else { opposite(western) };
        Transform::from_translation(yard_origin(self.yard) + place).looking_to(-place.with_z(0.0), Vec3::Y)
    }
}

#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component)]
pub struct Supplies {
    pub health: f32,
    pub rounds: u32,
    pub grenades: u32,
}

impl Supplies {
    pub const FULL: Self = Self { health: 100.0, rounds: 12, grenades: 2 };
}

pub fn spawn(world: &mut World, soldier: Soldier, brain: Handle<BrainFile>) -> Entity {
    let clips = world.resource::<Clips>().clone();
    let name = Name::new(format!("{} {}", soldier.side.name(), soldier.number + 1));
    let bot = (
        Bot::new(brain).with_cadence(Cadence::Every(THINKING_INTERVAL)).with_seed(soldier.whim),
        Mover::new(3.6),
        NavmeshWalker::new(RADIUS),
        Noticeable::new("soldier"),
        Group::new(soldier.side.name()),
        Influence::new("presence", 1.0),
        Memory::fading_over(6.0),
        clips.names,
    );
    let eyes = (
        Sight::new(24.0, 150.0),
        Hearing::new(22.0),
        SenseSettings::default().looking_every(THINKING_INTERVAL).ignoring_own_group(),
    );
    let hitbox = CollisionLayers::new(Layer::Soldier, LayerMask::NONE);
    let body = children![
        (Collider::capsule(0.3, 0.9), hitbox, Transform::from_xyz(0.0, 0.8, 0.0)),
        (Collider::sphere(0.18), hitbox, Transform::from_xyz(0.0, EYE_HEIGHT, 0.0), children![eyes]),
    ];
    let entity = world
        .spawn((name, soldier, Supplies::FULL, soldier.entrance(), RigidBody::Kinematic, bot, body))
        .id();
    clips::spawn_skeleton(world, entity, clips.graph);
    entity
}
