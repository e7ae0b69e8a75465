//! What bots see.

use std::time::Duration;

use bevy::{
    ecs::system::{StaticSystemParam, SystemParam, SystemParamItem},
    prelude::*,
};

use super::{Memory, Noticeable, Recollection, SenseSettings, mean, memory::remember, owners::Owners};
use crate::{
    clock::is_over,
    hash::mix,
    plugin::{
        diagnostics::TickCounts,
        kit::{
            spatial_hash::SpatialHash,
            terrain::{SightLine, Terrain},
        },
        target::WorldPositions,
    },
};

/// The direction in the world in which a bot looks. Without this component, it looks along its `Transform`'s
/// forward, which is −Z. So a bot in a 2D game needs one.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
pub struct Facing(pub Dir3);

impl Default for Facing {
    fn default() -> Self {
        Self(Dir3::X)
    }
}

/// Lets a bot see [`Noticeable`] things that are in range, in its cone, and not behind a wall.
///
/// Put it on the bot, or on a descendant such as its eyes. [`SenseSettings`] limits how often it looks, and
/// at what.
#[derive(Component, Reflect, Clone, Copy, Debug)]
#[reflect(Component, Clone, Debug)]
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
}

/// An entity's [`Sight`], placed in the world.
#[derive(Clone, Copy)]
pub(crate) struct Viewpoint {
    /// The entity that has the sight.
    pub entity: Entity,
    /// The bot that it is part of, or else that entity.
    pub owner: Entity,
    pub at: Vec3,
    pub forward: Dir3,
    pub has_facing: bool,
    pub sight: Sight,
}

impl Viewpoint {
    /// Whether a point is in range and in the cone, walls aside.
    pub fn covers(&self, point: Vec3) -> bool {
        let Sight { range, cone_degrees } = self.sight;
        let offset = point - self.at;
        // libm's cosine is the same on every platform.
        let min_cosine = || libm::cosf((cone_degrees / 2.0).to_radians());
        offset.length() <= range
            && (cone_degrees >= 360.0 || offset.dot(*self.forward) >= min_cosine() * offset.length())
    }

    pub fn line_to(&self, target: Entity, at: Vec3) -> SightLine {
        SightLine::new(self.owner, self.at, target, at)
    }
}

/// Finds where each entity with [`Sight`] is, and which way it looks.
#[derive(SystemParam)]
pub(crate) struct Viewpoints<'w, 's> {
    pub positions: WorldPositions<'w, 's>,
    pub owners: Owners<'w, 's>,
    sights: Query<'w, 's, (Entity, &'static Sight)>,
    facings: Query<'w, 's, &'static Facing>,
}

impl Viewpoints<'_, '_> {
    pub fn get(&self, entity: Entity) -> Option<Viewpoint> {
        let (_, sight) = self.sights.get(entity).ok()?;
        let transform = self.positions.transform(entity)?;
        let owner = self.owners.of(entity)?;
        let facing = self.facings.get(entity).or_else(|_| self.facings.get(owner)).ok();
        Some(Viewpoint {
            entity,
            owner,
            at: transform.translation,
            forward: facing.map_or_else(|| transform.forward(), |facing| facing.0),
            has_facing: facing.is_some(),
            sight: *sight,
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = Viewpoint> {
        self.sights.iter().filter_map(|(entity, _)| self.get(entity))
    }
}

/// A [`Noticeable`] entity.
#[derive(Clone, Copy)]
struct Thing {
    entity: Entity,
    owner: Entity,
}

/// A look that is due in this tick.
struct Look {
    viewpoint: Viewpoint,
    until_next: Duration,
}

/// The working memory of [`see`].
#[derive(Default)]
pub(crate) struct SightBuffers {
    looks: Vec<Look>,
    things: SpatialHash<Thing>,
    sightings: Vec<Recollection>,
}

/// Counts a tick off a sight's timer. If it looks in this tick, returns the time until its next look.
fn count_down(until_look: &mut Duration, interval: Duration, tick: Duration) -> Option<Duration> {
    // The game may have shortened the interval.
    let left = interval.min(*until_look);
    if !is_over(left, tick) {
        *until_look = left - tick;
        return None;
    }
    *until_look = left.saturating_add(interval).saturating_sub(tick);
    Some(*until_look)
}

/// When a new sight first looks. It goes by position, as a bot has no seed until it first decides.
fn stagger(at: Vec3, interval: Duration) -> Duration {
    let seed = at.to_array().into_iter().fold(0, |seed, coordinate| mix(seed, coordinate.to_bits().into()));
    interval.mul_f64(fastrand::Rng::with_seed(seed).f64())
}

/// Has each sight that is due look around, and puts what it sees in its memory.
#[expect(clippy::too_many_arguments, reason = "a system's parameters")]
pub(crate) fn see<T: SystemParam + 'static>(
    terrain: StaticSystemParam<T>,
    time: Res<Time>,
    viewpoints: Viewpoints,
    watchers: Query<(Entity, Option<&SenseSettings>), With<Sight>>,
    noticeable: Query<(Entity, &Noticeable, &Transform, Option<&ChildOf>)>,
    mut memories: Query<&mut Memory>,
    counts: Option<ResMut<TickCounts>>,
    mut buffers: Local<SightBuffers>,
) where
    for<'w, 's> SystemParamItem<'w, 's, T>: Terrain,
{
    let _span = info_span!("ganas::sight").entered();
    let SightBuffers { looks, things, sightings } = &mut *buffers;
    let Viewpoints { positions, owners, .. } = &viewpoints;

    looks.clear();
    for (watcher, settings) in &watchers {
        let interval = settings.map_or(Duration::ZERO, |settings| settings.interval);
        let until_next = match memories.get_mut(watcher) {
            Ok(mut memory) if !interval.is_zero() => {
                let first_look = || stagger(positions.of(watcher).unwrap_or_default(), interval);
                let until_look = memory.bypass_change_detection().until_look.get_or_insert_with(first_look);
                count_down(until_look, interval, time.delta())
            }
            _ => Some(Duration::ZERO),
        };
        looks.extend(
            until_next.and_then(|until_next| Some(Look { viewpoint: viewpoints.get(watcher)?, until_next })),
        );
    }
    if looks.is_empty() {
        return;
    }

    let placed = noticeable.iter().filter_map(|(entity, _, transform, parent)| {
        let owner = if parent.is_some() { owners.of(entity)? } else { entity };
        Some((positions.resolve(transform, parent).translation, Thing { entity, owner }))
    });
    things.fill(placed, || mean(looks.iter().map(|look| look.viewpoint.sight.range)));

    let mut rays = 0;
    for Look { viewpoint, until_next } in looks.iter() {
        let settings = watchers.get(viewpoint.entity).ok().and_then(|(_, settings)| settings);
        let own_group = settings.and_then(|_| owners.group(viewpoint.entity, viewpoint.owner));
        for &(at, thing) in things.within(viewpoint.at, viewpoint.sight.range) {
            if thing.owner == viewpoint.owner || !viewpoint.covers(at) {
                continue;
            }
            let Ok((_, Noticeable(kind), ..)) = noticeable.get(thing.entity) else { continue };
            let its_group = || owners.group(thing.entity, thing.owner);
            if settings.is_none_or(|settings| settings.accepts(kind, own_group, its_group)) {
                rays += 1;
                if terrain.can_see(viewpoint.line_to(thing.entity, at)) {
                    sightings.push(Recollection::seen(thing.entity, kind.clone(), at, *until_next));
                }
            }
        }

        // New things are remembered nearest first, since a query's order is not the same after a rollback.
        sightings.sort_unstable_by_key(|thing| {
            let at = thing.position();
            (at.distance_squared(viewpoint.at).to_bits(), at.to_array().map(f32::to_bits), thing.entity())
        });
        for thing in sightings.drain(..) {
            remember(&mut memories, viewpoint.entity, viewpoint.owner, thing);
        }
    }
    if let Some(mut counts) = counts {
        counts.looks = looks.len();
        counts.sight_rays = rays;
    }
}
