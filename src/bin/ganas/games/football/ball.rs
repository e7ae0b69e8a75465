//! The ball: rolling, flying and bouncing, and the kick that sends it somewhere.

use bevy::math::{Vec2, Vec3, Vec3Swizzles};

pub const GRAVITY: f32 = 9.81;
/// The share of its speed that a rolling ball loses in a second.
pub const GRASS_DRAG: f32 = 0.35;
/// The share of its horizontal speed that a flying ball loses in a second.
const AIR_DRAG: f32 = 0.12;
/// The share of the vertical speed that is kept in a bounce.
const BOUNCE_VERTICAL: f32 = 0.52;
/// The share of the horizontal speed that is kept in a bounce.
const BOUNCE_HORIZONTAL: f32 = 0.72;
const MIN_BOUNCING_SPEED: f32 = 1.0;
const MIN_ROLLING_SPEED: f32 = 0.25;
/// The seconds between the positions in a forecast.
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

    /// Returns the seconds until it is nearest to a point, at its present velocity. They are negative once it is past.
    pub fn seconds_to_pass(self, point: Vec2) -> f32 {
        let velocity = self.velocity.xy();
        (point - self.at.xy()).dot(velocity) / velocity.length_squared().max(1.0)
    }

    /// Returns the point of the ground that it will be over after some seconds, at its present velocity.
    pub fn ground_point_after(self, seconds: f32) -> Vec2 {
        self.at.xy() + self.velocity.xy() * seconds
    }

    pub fn advance(&mut self, seconds: f32) {
        if self.at.z <= 0.0 && self.velocity.z <= 0.0 {
            self.roll(seconds);
        } else {
            self.fly(seconds);
        }
    }

    fn roll(&mut self, seconds: f32) {
        self.at += self.velocity.with_z(0.0) * seconds;
        self.velocity = self.velocity.with_z(0.0) * (1.0 - GRASS_DRAG * seconds);
        let keeps_rolling = self.velocity.length_squared() > MIN_ROLLING_SPEED * MIN_ROLLING_SPEED;
        self.velocity *= f32::from(keeps_rolling);
    }

    fn fly(&mut self, seconds: f32) {
        self.at += (self.velocity - Vec3::Z * GRAVITY * seconds / 2.0) * seconds;
        let horizontal = self.velocity.xy() * (1.0 - AIR_DRAG * seconds);
        self.velocity = horizontal.extend(self.velocity.z - GRAVITY * seconds);
        if self.at.z < 0.0 {
            let rebound = -self.velocity.z * BOUNCE_VERTICAL;
            let vertical = if rebound > MIN_BOUNCING_SPEED { rebound } else { 0.0 };
            self.at.z = 0.0;
            self.velocity = (horizontal * BOUNCE_HORIZONTAL).extend(vertical);
        }
    }

    /// Fills `positions` with where the ball will be if nobody touches it.
    pub fn forecast(mut self, positions: &mut Vec<Vec3>) {
        positions.clear();
        for _ in 0..FORECAST_STEPS {
            positions.push(self.at);
            self.advance(FORECAST_STEP / 2.0);
            self.advance(FORECAST_STEP / 2.0);
        }
    }
}

/// Returns the velocity that rolls the ball by `offset`, so that it arrives with `arrival_speed`.
pub fn rolling_velocity(offset: Vec2, arrival_speed: f32) -> Vec3 {
    (offset.normalize_or_zero() * (arrival_speed + GRASS_DRAG * offset.length())).extend(0.0)
}

/// Returns the velocity that moves the ball by `offset`, and up by `rise`, in `seconds` of flight.
pub fn flying_velocity(offset: Vec2, rise: f32, seconds: f32) -> Vec3 {
    let horizontal = offset / seconds * (1.0 + AIR_DRAG * seconds / 2.0);
    let vertical = rise / seconds + GRAVITY * seconds / 2.0;
    horizontal.extend(vertical)
}

/// Returns how long a lofted pass of some metres is in the air.
pub fn hang_time(metres: f32) -> f32 {
    0.85 + metres / 32.0
}

/// Returns how long a cross of some metres takes to arrive.
pub fn cross_time(metres: f32) -> f32 {
    0.6 + metres / 30.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kick_arrives_as_it_was_aimed_and_the_ball_comes_to_rest() {
        let mut ball = Ball { at: Vec3::ZERO, velocity: rolling_velocity(Vec2::new(20.0, 0.0), 8.0) };
        while ball.at.x < 20.0 {
            ball.advance(0.05);
        }
        assert!((ball.velocity.x - 8.0).abs() < 0.3);

        let mut ball = Ball { at: Vec3::ZERO, velocity: flying_velocity(Vec2::new(0.0, 40.0), 1.0, 2.0) };
        for _ in 0..40 {
            ball.advance(0.05);
        }
        assert!(ball.at.distance(Vec3::new(0.0, 40.0, 1.0)) < 0.4, "{}", ball.at);
        for _ in 0..600 {
            ball.advance(0.05);
        }
        assert_eq!(ball.velocity, Vec3::ZERO);
        assert_eq!(ball.at.z, 0.0);
    }
}
