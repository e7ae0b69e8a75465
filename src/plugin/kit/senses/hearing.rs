//! Noises, and the bots that hear them.

use bevy::prelude::*;

use super::{
    Memory, Noticeable, Recollection, SenseSettings, mean, memory::remember, owners::Owners,
    warnings::SILENT_NOISE,
};
use crate::plugin::{kit::spatial_hash::SpatialHash, target::WorldPositions};

/// Lets a bot hear [`Noise`]s. Walls do not stop them.
#[derive(Component, Reflect, Clone, Copy, Debug)]
#[reflect(Component, Clone, Debug)]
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
#[derive(Reflect, Clone, Debug)]
#[non_exhaustive]
pub struct Noise {
    /// The entity that made it. It must be [`Noticeable`], unless the noise has [a kind of its
    /// own](Self::heard_as).
    pub maker: Entity,
    /// Where it was made, in the world.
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
#[derive(Resource, Reflect, Debug, Default)]
pub struct Noises(Vec<Noise>);

impl Noises {
    /// Makes a noise.
    pub fn make(&mut self, noise: Noise) {
        self.0.push(noise);
    }
}

/// An entity with [`Hearing`].
#[derive(Clone, Copy)]
pub(crate) struct Listener {
    entity: Entity,
    owner: Entity,
    range: f32,
}

/// Puts each noise in the memories of the bots that are near enough.
#[expect(clippy::too_many_arguments, reason = "a system's parameters")]
pub(crate) fn hear(
    mut commands: Commands,
    mut noises: ResMut<Noises>,
    positions: WorldPositions,
    owners: Owners,
    makers: Query<&Noticeable>,
    listeners: Query<(Entity, &Hearing, Option<&SenseSettings>)>,
    mut memories: Query<&mut Memory>,
    mut listener_hash: Local<SpatialHash<Listener>>,
) {
    if noises.0.is_empty() {
        return;
    }

    let longest_range = listeners.iter().map(|(_, hearing, _)| hearing.range).fold(0.0, f32::max);
    let placed = listeners.iter().filter_map(|(entity, hearing, _)| {
        Some((positions.of(entity)?, Listener { entity, owner: owners.of(entity)?, range: hearing.range }))
    });
    listener_hash.fill(placed, || longest_range * mean(noises.0.iter().map(|noise| noise.loudness)));

    for noise in noises.0.drain(..) {
        let Some(Noticeable(kind)) = noise.kind.as_ref().or(makers.get(noise.maker).ok()) else {
            if positions.of(noise.maker).is_some() {
                commands.queue(SILENT_NOISE.on(noise.maker));
            }
            continue;
        };
        let makers_owner = owners.of(noise.maker).unwrap_or(noise.maker);
        let makers_group = || owners.group(noise.maker, makers_owner);
        for &(at, Listener { entity, owner, range }) in
            listener_hash.within(noise.at, longest_range * noise.loudness)
        {
            let settings = listeners.get(entity).ok().and_then(|(.., settings)| settings);
            let is_wanted = settings
                .is_none_or(|settings| settings.accepts(kind, owners.group(entity, owner), makers_group));
            if is_wanted && owner != makers_owner && at.distance(noise.at) <= range * noise.loudness {
                remember(
                    &mut memories,
                    entity,
                    owner,
                    Recollection::heard(noise.maker, kind.clone(), noise.at),
                );
            }
        }
    }
}
