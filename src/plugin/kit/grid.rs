//! Terrain and movement for a game that is laid out on a grid.

mod escape;
mod route;
mod walk;

use std::cell::RefCell;

use bevy::prelude::*;

pub use route::PathRequests;
pub use walk::GridWalker;

use super::{
    mover::Mover,
    spatial::SpatialPlugin,
    stock::StockPlugin,
    terrain::{GroundShape, Terrain},
};
use crate::{
    nav::{Grid, Pathfinder},
    plugin::{
        GanasSystems, bot_schedule,
        link::setup::SetupMistake,
        snapshot::{add_part, components::ComponentPart},
    },
};

const NO_GRID: SetupMistake = SetupMistake {
    problem: "has a `GridWalker` and somewhere to go, but the `GridTerrain` has no cells",
    cure: "insert the level as a resource: `GridTerrain::on_xy(grid)` in 2D, or `GridTerrain::on_xz(grid)` in 3D",
};

/// [`StockPlugin`] and [`SpatialPlugin`] on a [`GridTerrain`], with a mover for each [`GridWalker`].
///
/// Until the game inserts a `GridTerrain` of its own, everything is wall.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct GridPlugin;

impl Plugin for GridPlugin {
    fn build(&self, app: &mut App) {
        let schedule = bot_schedule(app);
        app.add_plugins((
            StockPlugin::<Res<GridTerrain>>::default(),
            SpatialPlugin::<Res<GridTerrain>>::default(),
        ))
        .init_resource::<GridTerrain>()
        .init_resource::<PathRequests>()
        .add_observer(route::cancel)
        .add_systems(
            schedule,
            (warn_without_grid, route::plan, walk::walk).chain_ignore_deferred().in_set(GanasSystems::Move),
        );
        add_part(app, ComponentPart::<GridWalker>::new("GridWalker"));
        add_part(app, route::PathRequestSnapshot);
    }
}

fn warn_without_grid(
    mut commands: Commands,
    terrain: Res<GridTerrain>,
    walkers: Query<(Entity, &Mover), With<GridWalker>>,
) {
    if terrain.grid.width() == 0
        && let Some((walker, _)) = walkers.iter().find(|(_, mover)| mover.destination().is_some())
    {
        commands.queue(NO_GRID.on(walker));
    }
}

/// A [`Grid`] laid in the world, with its corner at the origin and 1 m to a cell.
#[derive(Resource, Clone, Debug)]
pub struct GridTerrain {
    grid: Grid,
    is_on_xz: bool,
}

impl GridTerrain {
    /// A grid on the XY plane, as in a 2D game.
    pub fn on_xy(grid: Grid) -> Self {
        Self { grid, is_on_xz: false }
    }

    /// A grid on the XZ plane, as in a 3D game.
    pub fn on_xz(grid: Grid) -> Self {
        Self { grid, is_on_xz: true }
    }

    /// The grid.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The grid, to open or close cells. Walkers whose way is now blocked plan again.
    pub fn grid_mut(&mut self) -> &mut Grid {
        &mut self.grid
    }

    /// A position in the grid's own plane.
    fn to_grid(&self, position: Vec3) -> Vec2 {
        if self.is_on_xz { position.xz() } else { position.xy() }
    }

    /// A point of the grid as a position in the world, at the same height as `like`.
    pub(crate) fn to_world(&self, point: Vec2, like: Vec3) -> Vec3 {
        if self.is_on_xz { Vec3::new(point.x, like.y, point.y) } else { point.extend(like.z) }
    }
}

impl Default for GridTerrain {
    fn default() -> Self {
        Self::on_xy(Grid::from_fn(0, 0, |_, _| false))
    }
}

impl Terrain for GridTerrain {
    fn is_visible(&self, from: Vec3, to: Vec3) -> bool {
        self.grid.first_wall(self.to_grid(from).into(), self.to_grid(to).into()).is_none()
    }

    fn ground(&self) -> Option<GroundShape> {
        Some(if self.is_on_xz { GroundShape::FlatXz } else { GroundShape::FlatXy })
    }

    fn is_reachable(&self, from: Vec3, to: Vec3) -> bool {
        let cell_at = |position: Vec3| Grid::cell_at(self.to_grid(position).into());
        self.grid.connects(cell_at(from), cell_at(to))
    }

    fn place_at(&self, from: Vec3, point: Vec3) -> Option<Vec3> {
        let centre = Grid::centre(Grid::cell_at(self.to_grid(point).into()));
        self.is_reachable(from, point).then(|| self.to_world(centre.into(), point))
    }

    fn walking_distance(&self, from: Vec3, to: Vec3) -> Option<f32> {
        thread_local! {
            /// It keeps its memory from one search to the next.
            static PATHFINDER: RefCell<Pathfinder> = RefCell::default();
        }
        let [start, goal] = [from, to].map(|position| self.to_grid(position));
        if self.is_visible(from, to) {
            return Some(start.distance(goal));
        }
        let [start, goal] = [start, goal].map(|point| Grid::cell_at(point.into()));
        PATHFINDER
            .with_borrow_mut(|pathfinder| Some(pathfinder.find(&self.grid, start, goal)?.length() as f32))
    }

    fn point_away(&self, from: Vec3, threat: Vec3, distance: f32) -> Option<Vec3> {
        let point = escape::next_point(&self.grid, self.to_grid(from), self.to_grid(threat), distance)?;
        Some(self.to_world(point, from))
    }

    fn point_near(&self, from: Vec3, radius: f32, seed: u64) -> Option<Vec3> {
        const TRIES: usize = 64;
        let mut rng = fastrand::Rng::with_seed(seed);
        let here = self.to_grid(from);
        let start = Grid::cell_at(here.into());
        for _ in 0..TRIES {
            let offset = (Vec2::new(rng.f32(), rng.f32()) * 2.0 - 1.0) * radius;
            let cell = Grid::cell_at((here + offset).into());
            if cell == start || !self.grid.connects(start, cell) {
                continue;
            }
            let point = Vec2::from(Grid::centre(cell));
            if point.distance(here) <= radius {
                return Some(self.to_world(point, from));
            }
        }
        None
    }
}
