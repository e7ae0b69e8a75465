//! Sight, hearing, and a memory that fades.

use std::{sync::Arc, time::Duration};

use bevy::{
    ecs::system::{StaticSystemParam, SystemParam, SystemParamItem},
    prelude::*,
};

use super::{spatial_hash::SpatialHash, terrain::Terrain};

/// Marks what bots can see and hear, and says what kind of thing it is, such as `"player"`.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct Noticeable(Arc<str>);

impl Noticeable {
    /// A thing of this kind.
    pub fn new(kind: &str) -> Self {
        Self(kind.into())
    }
}

/// The direction in which a bot looks. Without this component, it looks along its `Transform`'s forward.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Facing(pub Dir3);

impl Default for Facing {
    fn default() -> Self {
        Self(Dir3::X)
    }
}

/// Lets a bot see [`Noticeable`] things that are in range, in its cone, and not behind a wall.
#[derive(Component, Clone, Copy, Debug)]
#[require(Memory, Transform)]
#[non_exhaustive]
pub struct Sight {
    /// How far it sees, in metres.
    pub range: f32,
    /// The whole width of the cone; 360 sees all round.
    pub cone_degrees: f32,
}

impl Sight {
    /// Sight of a range in metres, and a cone's whole width in degrees.
    pub fn new(range: f32, cone_degrees: f32) -> Self {
        Self { range, cone_degrees }
    }

    /// Whether a point is in range and in the cone, walls aside.
    pub(crate) fn covers(&self, transform: &Transform, facing: Option<&Facing>, at: Vec3) -> bool {
        let offset = at - transform.translation;
        let forward = facing.map_or_else(|| transform.forward(), |facing| facing.0);
        // libm's cosine is the same on every platform.
        let min_cosine = || libm::cosf((self.cone_degrees / 2.0).to_radians());
        offset.length() <= self.range
            && (self.cone_degrees >= 360.0 || offset.dot(*forward) >= min_cosine() * offset.length())
    }
}

/// Lets a bot hear [`Noise`]s. Walls do not stop them.
#[derive(Component, Clone, Copy, Debug)]
#[require(Memory, Transform)]
#[non_exhaustive]
pub struct Hearing {
    /// How far it hears a noise of loudness 1, in metres.
    pub range: f32,
}

impl Hearing {
    /// Hearing of a range in metres.
    pub fn new(range: f32) -> Self {
        Self { range }
    }
}

/// A sound, which tells those who hear it where its maker was.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Noise {
    /// The entity that made it. It must be [`Noticeable`], unless the noise has [a kind of its
    /// own](Self::heard_as).
    pub maker: Entity,
    /// Where it was made.
    pub at: Vec3,
    /// Multiplies the range of each [`Hearing`].
    pub loudness: f32,
    kind: Option<Noticeable>,
}

impl Noise {
    /// A noise by `maker`, at a place.
    pub fn new(maker: Entity, at: Vec3, loudness: f32) -> Self {
        Self { maker, at, loudness, kind: None }
    }

    /// Has it remembered as a thing of this kind, such as `"gunshot"`, and not as its maker's kind.
    #[must_use]
    pub fn heard_as(self, kind: &str) -> Self {
        Self { kind: Some(Noticeable::new(kind)), ..self }
    }
}

/// The noises that bots will hear in the next tick.
#[derive(Resource, Debug, Default)]
pub struct Noises(Vec<Noise>);

impl Noises {
    /// Makes a noise.
    pub fn make(&mut self, noise: Noise) {
        self.0.push(noise);
    }
}

/// What a bot has sensed, and where. Each thing fades, and is then forgotten.
#[derive(Component, Clone, Debug)]
pub struct Memory {
    seconds: f32,
    things: Vec<Recollection>,
}

/// One thing in a [`Memory`].
#[derive(Clone, Debug)]
pub struct Recollection {
    entity: Entity,
    kind: Arc<str>,
    at: Vec3,
    age: Duration,
    strength: f32,
    is_seen: bool,
}

impl Recollection {
    /// The thing, which may have despawned since.
    pub fn entity(&self) -> Entity {
        self.entity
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
        Self { seconds, things: Vec::new() }
    }

    /// Whether a thing of this kind is in sight now.
    pub fn sees(&self, kind: &str) -> bool {
        self.recall(kind).any(|thing| thing.is_seen)
    }

    /// The strength of the freshest thing of this kind, or 0.
    pub fn awareness(&self, kind: &str) -> f32 {
        self.recall(kind).map(Recollection::strength).fold(0.0, f32::max)
    }

    /// The things of this kind that it has not yet forgotten.
    pub fn recall(&self, kind: &str) -> impl Iterator<Item = &Recollection> {
        self.things.iter().filter(move |thing| *thing.kind == *kind)
    }

    /// Forgets the things of this kind that are not in sight, as when a search for them is over.
    pub fn forget(&mut self, kind: &str) {
        self.things.retain(|thing| thing.is_seen || *thing.kind != *kind);
    }

    fn remember(&mut self, entity: Entity, kind: &Noticeable, at: Vec3, is_seen: bool) {
        let thing =
            Recollection { entity, kind: kind.0.clone(), at, age: Duration::ZERO, strength: 1.0, is_seen };
        match self.things.iter_mut().find(|known| known.entity == entity && known.kind == kind.0) {
            Some(known) => *known = thing,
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

/// Ages what each bot remembers, and drops what has faded.
pub(crate) fn fade(time: Res<Time>, mut memories: Query<&mut Memory>) {
    for mut memory in memories.iter_mut().filter(|memory| !memory.things.is_empty()) {
        let seconds = memory.seconds.max(0.0);
        memory.things.retain_mut(|thing| {
            thing.age += time.delta();
            thing.strength = 1.0 - thing.age.as_secs_f32() / seconds;
            thing.is_seen = false;
            thing.strength > 0.0
        });
    }
}

/// The mean of the values that are finite.
fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let mut sum = 0.0;
    let mut count = 0.0;
    for value in values.filter(|value| value.is_finite()) {
        sum += value;
        count += 1.0;
    }
    sum / count
}

/// Puts each noise in the memories of the bots that are near enough.
pub(crate) fn hear(
    mut noises: ResMut<Noises>,
    makers: Query<&Noticeable>,
    mut listeners: Query<(Entity, &Transform, &Hearing, &mut Memory)>,
    mut listener_hash: Local<SpatialHash<(Entity, Hearing)>>,
) {
    if noises.0.is_empty() {
        return;
    }

    let longest_range = listeners.iter().map(|(_, _, hearing, _)| hearing.range).fold(0.0, f32::max);
    let positions = listeners
        .iter()
        .map(|(listener, transform, hearing, _)| (transform.translation, (listener, *hearing)));
    listener_hash.fill(positions, || longest_range * mean(noises.0.iter().map(|noise| noise.loudness)));
    for noise in noises.0.drain(..) {
        let Some(kind) = noise.kind.as_ref().or(makers.get(noise.maker).ok()) else { continue };
        for &(at, (listener, hearing)) in listener_hash.within(noise.at, longest_range * noise.loudness) {
            if listener != noise.maker
                && at.distance(noise.at) <= hearing.range * noise.loudness
                && let Ok((.., mut memory)) = listeners.get_mut(listener)
            {
                memory.remember(noise.maker, kind, noise.at, false);
            }
        }
    }
}

/// Puts what each bot can see in its memory.
pub(crate) fn see<T: SystemParam + 'static>(
    terrain: StaticSystemParam<T>,
    things: Query<(Entity, &Transform, &Noticeable)>,
    mut watchers: Query<(Entity, &Transform, Option<&Facing>, &Sight, &mut Memory)>,
    mut thing_hash: Local<SpatialHash<Entity>>,
) where
    for<'w, 's> SystemParamItem<'w, 's, T>: Terrain,
{
    let positions = things.iter().map(|(thing, transform, _)| (transform.translation, thing));
    thing_hash.fill(positions, || mean(watchers.iter().map(|(_, _, _, sight, _)| sight.range)));
    for (watcher, transform, facing, sight, mut memory) in &mut watchers {
        let eye = transform.translation;
        for &(at, thing) in thing_hash.within(eye, sight.range).filter(|(_, thing)| *thing != watcher) {
            if sight.covers(transform, facing, at)
                && terrain.is_visible(eye, at)
                && let Ok((.., kind)) = things.get(thing)
            {
                memory.remember(thing, kind, at, true);
            }
        }
    }
}
