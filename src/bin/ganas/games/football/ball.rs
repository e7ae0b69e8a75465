//! The ball: rolling, flying and bouncing, and the kick that sends it somewhere.

use bevy::math::{Vec2, Vec3, Vec3Swizzles};

pub const GRAVITY: f32 = 9.81;
/// The share of its speed that it loses in a second, on the grass and in the air.
pub const GRASS_DRAG: f32 = 0.35;
const AIR_DRAG: f32 = 0.12;
/// What a bounce leaves of its upward speed, and of its forward speed.
const BOUNCE: [f32; 2] = [0.52, 0.72];
/// Slower than this, it stops bouncing, or rolling.
const AT_REST: [f32; 2] = [1.0, 0.25];
/// A forecast has a place for each of these seconds.
pub const FORECAST_STEP: f32 = 0.1;
const FORECAST_STEPS: usize = 70;

#[derive(Clone, Copy, Default)]
pub struct Ball {
    pub at: Vec3,
    pub velocity: Vec3,
}

impl Ball {
    pub fn resting(at: Vec2) -> Self {
        Self { at: at.extend(0.0), velocity: Vec3::ZERO }
    }

    pub fn advance(&mut self, seconds: f32) {
        if self.at.z <= 0.0 && self.velocity.z <= 0.0 {
            self.at += self.velocity.with_z(0.0) * seconds;
            self.velocity = self.velocity.with_z(0.0) * (1.0 - GRASS_DRAG * seconds);
            self.velocity *= f32::from(self.velocity.length_squared() > AT_REST[1] * AT_REST[1]);
            return;
        }
        self.at += (self.velocity - Vec3::Z * GRAVITY * seconds / 2.0) * seconds;
        self.velocity =
            (self.velocity.xy() * (1.0 - AIR_DRAG * seconds)).extend(self.velocity.z - GRAVITY * seconds);
        if self.at.z < 0.0 {
            let up = -self.velocity.z * BOUNCE[0];
            self.at.z = 0.0;
            self.velocity = (self.velocity.xy() * BOUNCE[1]).extend(if up > AT_REST[0] { up } else { 0.0 });
        }
    }

    /// Where it will be if nobody touches it.
    pub fn forecast(mut self, places: &mut Vec<Vec3>) {
        places.clear();
        for _ in 0..FORECAST_STEPS {
            places.push(self.at);
            (0..2).for_each(|_| self.advance(FORECAST_STEP / 2.0));
        }
    }
}

/// The velocity that rolls the ball along `way` to arrive at `arriving` metres a second.
pub fn rolled(way: Vec2, arriving: f32) -> Vec3 {
    (way.normalize_or_zero() * (arriving + GRASS_DRAG * way.length())).extend(0.0)
}

/// The velocity that has it at the end of `way`, and `rise` higher, after some seconds in the air.
pub fn flown(way: Vec2, rise: f32, seconds: f32) -> Vec3 {
    (way / seconds * (1.0 + AIR_DRAG * seconds / 2.0)).extend(rise / seconds + GRAVITY * seconds / 2.0)
}

/// How long a lofted pass of some metres is in the air.
pub fn hang_time(metres: f32) -> f32 {
    0.85 + metres / 32.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kick_arrives_as_it_was_aimed_and_the_ball_comes_to_rest() {
        let mut ball = Ball { at: Vec3::ZERO, velocity: rolled(Vec2::new(20.0, 0.0), 8.0) };
        while ball.at.x < 20.0 {
            ball.advance(0.05);
        }
        assert!((ball.velocity.x - 8.0).abs() < 0.3);

        let mut ball = Ball { at: Vec3::ZERO, velocity: flown(Vec2::new(0.0, 40.0), 1.0, 2.0) };
        (0..40).for_each(|_| ball.advance(0.05));
        assert!(ball.at.distance(Vec3::new(0.0, 40.0, 1.0)) < 0.4, "{}", ball.at);
        (0..600).for_each(|_| ball.advance(0.05));
        assert!(ball.velocity == Vec3::ZERO);
        assert_eq!(ball.at.z, 0.0);
    }
}
