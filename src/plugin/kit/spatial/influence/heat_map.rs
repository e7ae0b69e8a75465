//! The cells of an influence map around one bot, to draw.

use bevy::prelude::*;

use super::InfluenceMaps;
use crate::{
    plugin::{kit::spatial::Plane, target::world_position},
    spatial::{InfluenceSpec, Sources, centre_of},
};

/// A square of cells, with a bot's cell in the middle.
pub(crate) struct HeatMap {
    /// The cells along one side.
    pub side: usize,
    pub cell_size: f32,
    /// Whether each row is above the one before it, as the level is usually seen.
    pub rows_go_up: bool,
    /// Row by row, each with its centre in the world.
    pub cells: Vec<(Vec3, f32)>,
    /// The largest size of any value, and at least 1.
    pub scale: f32,
}

impl HeatMap {
    /// A colour for a value, as sRGBA: from yellow to red above 0, and blue below. It fades towards 0.
    pub fn colour_of(&self, value: f32) -> [f32; 4] {
        let share = value.abs() / self.scale;
        let alpha = share.sqrt();
        if value < 0.0 { [0.2, 0.5, 1.0, alpha] } else { [1.0, 0.9 - 0.8 * share, 0.1, alpha] }
    }
}

/// The map as `bot` reads it, out to `reach` cells on each side.
pub(crate) fn heat_map(
    world: &World,
    bot: Entity,
    spec: &InfluenceSpec,
    from: Sources,
    reach: i32,
) -> Option<HeatMap> {
    // While the game is paused, an edited falloff has no map yet, and the one before it is shown.
    let maps = world.get_resource::<InfluenceMaps>()?;
    let map = maps.find(spec).or_else(|| maps.0.iter().find(|map| map.spec.name == spec.name))?;
    let here = world_position(world, bot)?;
    let [x, y] = map.cell_of(here);
    let mut cells = Vec::new();
    for row in y - reach..=y + reach {
        for column in x - reach..=x + reach {
            let centre = map.plane.lift(centre_of([column, row], map.spec.cell), here);
            cells.push((centre, map.seen_by(world, bot, from, centre)));
        }
    }
    let scale = cells.iter().map(|(_, value)| value.abs()).fold(1.0, f32::max);
    Some(HeatMap {
        side: 2 * reach as usize + 1,
        cell_size: map.spec.cell,
        rows_go_up: map.plane == Plane::Xy,
        cells,
        scale,
    })
}
