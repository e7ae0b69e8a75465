//! The influence maps of the loaded brains, and the entities that stamp them.

#[cfg(any(feature = "overlay", feature = "editor"))]
pub(super) mod heat_map;
mod map;
pub(super) mod snapshot;

use bevy::{ecs::system::SystemState, prelude::*};

use self::map::{InfluenceMap, Source};
use super::with_terrain;
use crate::{
    file::closest_name,
    plugin::{
        blackboard::Group,
        clock::Clock,
        link::{
            Brains,
            setup::{quoted_name, warn_of_setup},
        },
        target::WorldPositions,
        with_resource,
    },
    spatial::InfluenceSpec,
};

/// Makes an entity stamp some influence maps, wherever it goes.
///
/// A brain declares each map, with its radius and its falloff. The entity's [`Group`] says whose ally it is.
///
/// ```
/// # use bevy::prelude::*;
/// # use ganas::prelude::*;
/// fn spawn_fire(mut commands: Commands) {
///     commands.spawn((Transform::from_xyz(4.0, 0.0, 2.0), Influence::new("danger", 2.0).and("light", 1.0)));
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[require(Transform)]
pub struct Influence {
    strengths: Vec<(String, f32)>,
}

impl Influence {
    /// Stamps one map, with its falloff multiplied by `strength`.
    pub fn new(map: &str, strength: f32) -> Self {
        Self::default().and(map, strength)
    }

    /// Stamps another map as well.
    #[must_use]
    pub fn and(mut self, map: &str, strength: f32) -> Self {
        self.set(map, strength);
        self
    }

    /// Changes its strength on a map. At 0 it stamps nothing.
    pub fn set(&mut self, map: &str, strength: f32) {
        match self.strengths.iter_mut().find(|(name, _)| name == map) {
            Some((_, old)) => *old = strength,
            None => self.strengths.push((map.to_owned(), strength)),
        }
    }

    /// Its strength on a map.
    pub fn strength(&self, map: &str) -> f32 {
        self.strengths.iter().find(|(name, _)| name == map).map_or(0.0, |(_, strength)| *strength)
    }
}

/// The influence maps that the loaded brains declare, as of the latest tick.
#[derive(Resource, Default)]
pub struct InfluenceMaps(Vec<InfluenceMap>);

impl InfluenceMaps {
    /// The sum of all sources' influence at a point. It is `None` if no brain declares the map.
    ///
    /// If brains declare the name in different ways, this reads the map of the one that was loaded first.
    pub fn value_at(&self, map: &str, point: Vec3) -> Option<f32> {
        Some(self.0.iter().find(|known| known.spec.name == map)?.total_at(point))
    }

    pub(super) fn find(&self, spec: &InfluenceSpec) -> Option<&InfluenceMap> {
        self.0.iter().find(|map| map.spec == *spec)
    }

    /// Finds a name that is nearly that of a map. Any other may be meant for a brain that is not loaded.
    fn misspelling(&self, source: Entity, influence: &Influence) -> Option<Misspelling> {
        let declared = || self.0.iter().map(|map| map.spec.name.as_str());
        let mut unknown =
            influence.strengths.iter().filter(|(name, _)| declared().all(|known| known != name));
        unknown.find_map(|(name, _)| {
            let meant = closest_name(name, &declared().collect::<Vec<_>>())?;
            Some(Misspelling { source, name: name.clone(), meant: meant.to_owned() })
        })
    }

    /// Keeps a map for each different declaration, and no other.
    fn match_brains(&mut self, brains: &Brains) {
        let declared = || brains.all_bound().flat_map(|bound| &bound.brain.0.influence);
        self.0.retain(|map| declared().any(|spec| *spec == map.spec));
        for spec in declared() {
            if self.find(spec).is_none() {
                self.0.push(InfluenceMap::new(spec));
            }
        }
    }
}

struct Misspelling {
    source: Entity,
    name: String,
    meant: String,
}

pub(crate) type SourceQuery =
    Query<'static, 'static, (Entity, Ref<'static, Influence>, Option<&'static Group>)>;

pub(super) fn update(world: &mut World, sources: &mut SystemState<(SourceQuery, WorldPositions)>) {
    let misspelt = with_resource(world, |world, maps: &mut InfluenceMaps| {
        let old_count = maps.0.len();
        maps.match_brains(world.resource());
        let has_new_maps = maps.0.len() > old_count;
        if maps.0.is_empty() {
            return None;
        }
        let _span = info_span!("ganas::influence").entered();
        let (sources, positions) = sources.get(world).ok()?;
        let misspelt = sources
            .iter()
            .filter(|(_, influence, _)| has_new_maps || influence.is_added())
            .find_map(|(entity, influence, _)| maps.misspelling(entity, &influence));
        let now = world.resource::<Clock>().now();
        with_terrain(world, |terrain| {
            for map in &mut maps.0 {
                let name = map.spec.name.clone();
                let present = sources.iter().filter_map(|(entity, influence, group)| {
                    let strength = Some(influence.strength(&name)).filter(|strength| strength.is_normal())?;
                    let at = positions.of(entity).filter(|at| at.is_finite())?;
                    Some(Source { entity, at, strength, group: group.map(Group::name) })
                });
                map.update(present, terrain, now);
            }
        });
        misspelt
    });
    if let Some(Misspelling { source, name, meant }) = misspelt {
        let problem = format!(
            "{} stamps the influence map {name:?}, which no brain declares",
            quoted_name(world, source)
        );
        warn_of_setup(world, &format!("influence {name}"), &problem, &format!("did you mean {meant:?}?"));
    }
}
