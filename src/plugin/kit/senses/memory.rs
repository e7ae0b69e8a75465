//! What a bot has sensed.

use std::time::Duration;

use bevy::{ecs::entity::MapEntities, prelude::*};

use super::owners::Owners;
use crate::{
    clock::is_over,
    plugin::{bot::Bot, kit::kind::Kind},
};

/// What a bot has sensed, and where. Each thing fades, and is then forgotten.
///
/// Senses on a bot's children, such as its eyes, also fill the bot's own memory.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component, Default, Clone, Debug)]
pub struct Memory {
    seconds: f32,
    #[entities]
    things: Vec<Recollection>,
    /// The time left until this entity's sight next looks, if it looks at an interval.
    pub(super) until_look: Option<Duration>,
}

/// One thing in a [`Memory`].
#[derive(Reflect, MapEntities, Clone, Debug)]
pub struct Recollection {
    #[entities]
    entity: Entity,
    kind: Kind,
    at: Vec3,
    age: Duration,
    strength: f32,
    is_seen: bool,
    /// For how much longer it counts as in sight with no further look.
    seen_for: Duration,
}

impl Recollection {
    pub(super) fn heard(entity: Entity, kind: Kind, at: Vec3) -> Self {
        Self {
            entity,
            kind,
            at,
            age: Duration::ZERO,
            strength: 1.0,
            is_seen: false,
            seen_for: Duration::ZERO,
        }
    }

    pub(super) fn seen(entity: Entity, kind: Kind, at: Vec3, seen_for: Duration) -> Self {
        Self { is_seen: true, seen_for, ..Self::heard(entity, kind, at) }
    }

    /// The thing, which may have despawned since.
    pub fn entity(&self) -> Entity {
        self.entity
    }

    pub(crate) fn kind(&self) -> &str {
        &self.kind
    }

    /// Where it was last sensed.
    pub fn position(&self) -> Vec3 {
        self.at
    }

    /// Whether it is in sight now.
    pub fn is_seen(&self) -> bool {
        self.is_seen
    }

    /// 1 while it is sensed, then falling evenly to 0.
    pub fn strength(&self) -> f32 {
        self.strength
    }
}

impl Memory {
    /// A memory in which a thing fades over this many seconds.
    pub fn fading_over(seconds: f32) -> Self {
        Self { seconds, things: Vec::new(), until_look: None }
    }

    /// Whether a thing of this kind is in sight now.
    pub fn sees(&self, kind: &str) -> bool {
        self.recall(kind).any(|thing| thing.is_seen)
    }

    /// The strength of the freshest thing of this kind, or 0.
    pub fn awareness(&self, kind: &str) -> f32 {
        let mut strongest = 0.0;
        for thing in self.recall(kind) {
            strongest = thing.strength.max(strongest);
            // Nothing is stronger than that, and in a crowd the rest are many.
            if strongest == 1.0 {
                break;
            }
        }
        strongest
    }

    /// The things of this kind that it has not yet forgotten.
    pub fn recall(&self, kind: &str) -> impl Iterator<Item = &Recollection> {
        self.things.iter().filter(move |thing| *thing.kind == *kind)
    }

    /// Forgets the things of this kind that are not in sight, as when a search for them is over.
    pub fn forget(&mut self, kind: &str) {
        self.things.retain(|thing| thing.is_seen || *thing.kind != *kind);
    }

    /// What it remembers of one entity: a sighting if it has one, and otherwise the freshest.
    pub fn of(&self, entity: Entity) -> Option<&Recollection> {
        let known = self.things.iter().filter(|thing| thing.entity == entity);
        known.min_by_key(|thing| (!thing.is_seen, thing.age))
    }

    pub(crate) fn things(&self) -> &[Recollection] {
        &self.things
    }

    pub(crate) fn clear(&mut self) {
        *self = Self::fading_over(self.seconds);
    }

    fn remember(&mut self, thing: Recollection) {
        match self.things.iter_mut().find(|known| known.entity == thing.entity && known.kind == thing.kind) {
            // A noise between two looks does not put its maker out of sight.
            Some(known) => {
                let is_seen = known.is_seen || thing.is_seen;
                *known = Recollection { is_seen, seen_for: known.seen_for.max(thing.seen_for), ..thing };
            }
            None => self.things.push(thing),
        }
    }
}

impl Default for Memory {
    /// Fades over 5 seconds.
    fn default() -> Self {
        Self::fading_over(5.0)
    }
}

/// A ready-made set of targets: the things of a kind that a bot remembers.
///
/// Register it with `app.add_target_finder("enemies", remembered("soldier"))`.
pub fn remembered(kind: &str) -> impl Fn(In<Entity>, Query<&Memory>) -> Vec<Entity> + Send + Sync + use<> {
    let kind = kind.to_owned();
    move |In(bot), memories| {
        let things = memories.get(bot).into_iter().flat_map(|memory| memory.recall(&kind));
        things.map(Recollection::entity).collect()
    }
}

/// Ages what each bot remembers, and drops what has faded.
pub(crate) fn fade(time: Res<Time>, mut memories: Query<&mut Memory>) {
    for mut memory in memories.iter_mut().filter(|memory| !memory.things.is_empty()) {
        let seconds = memory.seconds.max(0.0);
        memory.things.retain_mut(|thing| {
            if !is_over(thing.seen_for, time.delta()) {
                thing.seen_for -= time.delta();
                return true;
            }
            thing.seen_for = Duration::ZERO;
            thing.age = thing.age.saturating_add(time.delta());
            thing.strength = 1.0 - thing.age.as_secs_f32() / seconds;
            thing.is_seen = false;
            thing.strength > 0.0
        });
    }
}

/// Gives each bot whose senses are on a child a memory like that child's, unless it has one.
pub(crate) fn add_to_owners(
    mut commands: Commands,
    children: Query<(Entity, &Memory), (With<ChildOf>, Without<Bot>)>,
    remembering: Query<(), With<Memory>>,
    owners: Owners,
) {
    for (child, memory) in &children {
        if let Some(owner) = owners.of(child).filter(|owner| !remembering.contains(*owner)) {
            commands.entity(owner).try_insert_if_new(Memory::fading_over(memory.seconds));
        }
    }
}

/// Writes to the memory of a sense's own entity, and to that of the bot that it is part of.
pub(super) fn remember(
    memories: &mut Query<&mut Memory>,
    sensor: Entity,
    owner: Entity,
    thing: Recollection,
) {
    if owner != sensor
        && let Ok(mut memory) = memories.get_mut(owner)
    {
        memory.remember(thing.clone());
    }
    if let Ok(mut memory) = memories.get_mut(sensor) {
        memory.remember(thing);
    }
}
