//! How a player tires: over a sprint, and over a match.

/// Above this speed, in metres a second, a player gets out of breath.
const SPRINTING_SPEED: f32 = 5.0;
/// A fresh player is out of breath after this many seconds at 8 m/s.
const SPRINT_SECONDS: f32 = 9.0;
/// A fresh player who stands still has all his breath back after this many seconds.
const RECOVERY_SECONDS: f32 = 35.0;
/// The energy that a second at 1 m/s costs. The cost grows with the square of the speed.
const RUNNING_COST: f32 = 8e-6;
/// The energy that it costs, besides, to sprint from fresh until out of breath.
const SPRINTING_COST: f32 = 0.01;
const HALF_TIME_RECOVERY: f32 = 0.05;

#[derive(Clone, Copy)]
pub struct Fitness {
    /// This falls from 1 over a match, and comes back only a little at half-time.
    pub energy: f32,
    /// This falls from 1 in a sprint, and comes back at an easier pace.
    pub breath: f32,
}

impl Fitness {
    pub const FRESH: Self = Self { energy: 1.0, breath: 1.0 };

    /// Accounts for some seconds at a speed, by a player whose stamina has this weakness.
    pub fn spend(&mut self, speed: f32, weakness: f32, seconds: f32) {
        let mut cost = RUNNING_COST * speed * speed;
        if speed > SPRINTING_SPEED {
            let lost = (speed - SPRINTING_SPEED) / (8.0 - SPRINTING_SPEED) / SPRINT_SECONDS;
            self.breath = (self.breath - lost * weakness * seconds).max(0.0);
            cost += SPRINTING_COST * lost;
        } else {
            let regained = self.energy * (1.0 - speed / SPRINTING_SPEED) / RECOVERY_SECONDS;
            self.breath = (self.breath + regained * seconds).min(1.0);
        }
        self.energy = (self.energy - cost * weakness * seconds).max(0.0);
    }

    pub fn rest_at_half_time(&mut self) {
        *self = Self { energy: (self.energy + HALF_TIME_RECOVERY).min(1.0), breath: 1.0 };
    }

    /// Returns the share of his top speed that he can reach.
    pub fn speed_share(self) -> f32 {
        (0.85 + 0.15 * self.energy) * (0.72 + 0.56 * self.breath).min(1.0)
    }

    /// Returns the factor by which his kicks and touches are worse than when he was fresh.
    pub fn clumsiness(self) -> f32 {
        1.0 + 0.35 * (1.0 - self.energy)
    }
}
