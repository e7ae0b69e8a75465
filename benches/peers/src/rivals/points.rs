//! The targets, for the rivals that score them in the game's own code.

use bevy::prelude::*;

use crate::squad::workload::{DISTANCE_CURVE, FIELD_SIZE, point};

pub const POINT_COUNT: usize = 16;

#[derive(Resource)]
pub struct Points([Vec3; POINT_COUNT]);

impl Default for Points {
    fn default() -> Self {
        Self(std::array::from_fn(point))
    }
}

impl Points {
    /// The score falls with the distance, so the nearest point is the best and the others need no score.
    pub fn nearest(&self, position: Vec3, is_allowed: impl Fn(usize) -> bool) -> Option<usize> {
        let squared: [f32; POINT_COUNT] = std::array::from_fn(|index| {
            if is_allowed(index) { position.distance_squared(self.0[index]) } else { f32::INFINITY }
        });
        let least = squared.into_iter().fold(f32::MAX, f32::min);
        squared.into_iter().position(|own| own == least)
    }

    /// The factor that a point's distance adds to the targeted action's score.
    pub fn distance_factor(&self, position: Vec3, point: usize) -> f32 {
        let fraction = position.distance(self.0[point]) / FIELD_SIZE;
        DISTANCE_CURVE.at(fraction.min(1.0))
    }
}
