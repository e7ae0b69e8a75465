//! Places, measures and influence maps, on the game's terrain.

mod anchors;
mod influence;
mod measures;
mod places;

use std::{
    marker::PhantomData,
    sync::{Mutex, PoisonError},
};

use bevy::{
    ecs::system::{ReadOnlySystemParam, SystemParamItem, SystemState},
    prelude::*,
};

#[cfg(any(feature = "overlay", feature = "editor"))]
pub(crate) use self::influence::heat_map::{HeatMap, heat_map};
pub use self::influence::{Influence, InfluenceMaps};
pub(crate) use self::{measures::read_measure, places::find_places};
use super::terrain::{GroundShape, Terrain};
use crate::plugin::{inputs::Readers, link::Brains, snapshot::add_part, target::WorldPositions};

/// Lets brains use `places`, `influence`, and the measures that ask the terrain.
///
/// `T` is the same as that of [`StockPlugin`](crate::plugin::StockPlugin), and may only read the world.
/// [`GridPlugin`](crate::plugin::GridPlugin) adds this by itself.
pub struct SpatialPlugin<T>(PhantomData<fn(T)>);

impl<T> Default for SpatialPlugin<T> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<T: ReadOnlySystemParam + 'static> Plugin for SpatialPlugin<T>
where
    for<'w, 's> SystemParamItem<'w, 's, T>: Terrain,
{
    fn build(&self, app: &mut App) {
        let world = app.world_mut();
        let mut state = SystemState::<T>::new(world);
        let lend = move |world: &World, borrower: &mut dyn FnMut(&dyn Terrain)| {
            if let Ok(terrain) = state.get(world) {
                borrower(&terrain);
            }
        };
        world.insert_resource(TerrainAccess(Mutex::new(Box::new(lend))));
        world.get_resource_or_init::<Readers>().has_terrain = true;
        if let Some(mut brains) = world.get_resource_mut::<Brains>() {
            brains.mark_stale();
        }
    }
}

type LendTerrain = dyn FnMut(&World, &mut dyn FnMut(&dyn Terrain)) + Send;

/// The game's terrain, with its type erased.
#[derive(Resource)]
struct TerrainAccess(Mutex<Box<LendTerrain>>);

/// Lends the terrain to a closure, which is not called while the game has none.
fn with_terrain(world: &World, mut borrower: impl FnMut(&dyn Terrain)) {
    if let Some(access) = world.get_resource::<TerrainAccess>() {
        access.0.lock().unwrap_or_else(PoisonError::into_inner)(world, &mut borrower);
    }
}

/// The plane that the ground lies in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Plane {
    Xy,
    #[default]
    Xz,
}

impl Plane {
    fn of(terrain: &dyn Terrain) -> Self {
        if terrain.ground() == Some(GroundShape::FlatXy) { Self::Xy } else { Self::Xz }
    }

    fn flatten(self, position: Vec3) -> [f32; 2] {
        match self {
            Self::Xy => position.xy().into(),
            Self::Xz => position.xz().into(),
        }
    }

    /// A point of the plane as a position in the world, at the same height as `like`.
    fn lift(self, [across, along]: [f32; 2], like: Vec3) -> Vec3 {
        match self {
            Self::Xy => Vec3::new(across, along, like.z),
            Self::Xz => Vec3::new(across, like.y, along),
        }
    }

    /// A position above another. A 2D game has no heights.
    fn raise(self, position: Vec3, height: f32) -> Vec3 {
        match self {
            Self::Xy => position,
            Self::Xz => position + Vec3::Y * height,
        }
    }
}

pub(super) fn register(app: &mut App) {
    app.register_type::<Influence>()
        .insert_resource(InfluenceMaps::default())
        .insert_resource(measures::Crowd::default());
    add_part(app, influence::snapshot::InfluenceSnapshot);
}

/// The system that brings up to date what the measures read. It does nothing for brains that use none.
pub(crate) fn update(
    world: &mut World,
    sources: &mut SystemState<(influence::SourceQuery, WorldPositions)>,
    bots: &mut SystemState<(measures::BotQuery, WorldPositions)>,
) {
    influence::update(world, sources);
    measures::update_crowd(world, bots);
}
