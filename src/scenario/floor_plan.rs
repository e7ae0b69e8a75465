//! The area that heat maps cover, cut into square patches.

use std::sync::Arc;

use bevy::prelude::*;

use crate::nav::Grid;

/// A heat map has at most this many patches on a side.
const MAX_PATCHES_A_SIDE: i32 = 48;
/// A grid may have more, because a wall that is one cell thick shows only in a patch of one cell.
const MAX_PATCHES_A_SIDE_OF_A_GRID: i32 = 128;

/// The area of a game that heat maps cover.
#[derive(Clone, Debug)]
pub struct FloorPlan(Area);

#[derive(Clone, Debug)]
enum Area {
    Grid(Arc<Grid>),
    Xy(Rect),
    Xz(Rect),
}

impl FloorPlan {
    /// A rectangle of a 2D game, drawn with y upwards.
    pub fn on_xy(bounds: Rect) -> Self {
        Self(Area::Xy(bounds))
    }

    /// A rectangle of a 3D game's ground, drawn from above with z downwards.
    pub fn on_xz(bounds: Rect) -> Self {
        Self(Area::Xz(bounds))
    }

    /// A grid with its walls, in which x counts columns and y counts rows from the top.
    pub fn of_grid(grid: Arc<Grid>) -> Self {
        Self(Area::Grid(grid))
    }

    /// The point on the plan that lies under a position in the world.
    pub(super) fn project(&self, position: Vec3) -> Vec2 {
        match self.0 {
            Area::Grid(_) | Area::Xy(_) => position.xy(),
            Area::Xz(_) => position.xz(),
        }
    }

    pub(super) fn grid(&self) -> Option<&Grid> {
        match &self.0 {
            Area::Grid(grid) => Some(grid),
            Area::Xy(_) | Area::Xz(_) => None,
        }
    }

    fn size(&self) -> IVec2 {
        match &self.0 {
            Area::Grid(grid) => IVec2::new(grid.width(), grid.height()),
            Area::Xy(bounds) | Area::Xz(bounds) => bounds.size().ceil().as_ivec2().max(IVec2::ONE),
        }
    }

    /// The side of a patch, in the game's units.
    pub(super) fn patch_side(&self) -> i32 {
        let most = if self.grid().is_some() { MAX_PATCHES_A_SIDE_OF_A_GRID } else { MAX_PATCHES_A_SIDE };
        (self.size().max_element() - 1) / most + 1
    }

    /// The number of columns and of rows.
    fn patch_counts(&self) -> IVec2 {
        (self.size() - 1) / self.patch_side() + 1
    }

    pub(super) fn patch_count(&self) -> usize {
        self.patch_counts().element_product() as usize
    }

    /// The index of the patch that holds a point, row by row. A point outside counts for the nearest patch.
    pub(super) fn patch_at(&self, point: Vec2) -> usize {
        let from_top_left = match &self.0 {
            Area::Grid(_) => point,
            Area::Xy(bounds) => Vec2::new(point.x - bounds.min.x, bounds.max.y - point.y),
            Area::Xz(bounds) => point - bounds.min,
        };
        let counts = self.patch_counts();
        let patch = (from_top_left.as_ivec2() / self.patch_side()).clamp(IVec2::ZERO, counts - 1);
        (patch.y * counts.x + patch.x) as usize
    }

    /// The rows of patches, with `#` where the middle of a patch is a wall and `.` elsewhere.
    pub(super) fn rows(&self) -> Vec<String> {
        let side = self.patch_side();
        let symbol = |column: i32, row: i32| {
            let is_wall = self.grid().is_some_and(|grid| {
                let middle = (IVec2::new(column, row) * side + side / 2).min(self.size() - 1);
                !grid.is_floor(middle.into())
            });
            if is_wall { '#' } else { '.' }
        };
        let counts = self.patch_counts();
        (0..counts.y).map(|row| (0..counts.x).map(|column| symbol(column, row)).collect()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_top_of_a_2d_game_is_the_first_row_and_points_outside_stay_on_the_plan() {
        let plan = FloorPlan::on_xy(Rect::new(-2.0, -1.0, 2.0, 1.0));
        assert_eq!(plan.rows(), ["....", "...."]);
        assert_eq!(plan.patch_at(Vec2::new(-1.5, 0.5)), 0);
        assert_eq!(plan.patch_at(Vec2::new(1.5, -0.5)), 7);
        assert_eq!(plan.patch_at(Vec2::new(1e30, 1e30)), 3);
    }

    #[test]
    fn a_large_area_has_larger_patches() {
        let plan = FloorPlan::on_xz(Rect::new(0.0, 0.0, 4800.0, 1000.0));
        assert_eq!(plan.patch_count(), 48 * 10);
        assert_eq!(plan.patch_at(plan.project(Vec3::new(150.0, 999.0, 150.0))), 49);
    }
}
