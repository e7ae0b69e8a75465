//! One contender's world, and its rules.

use std::time::Duration;

use bevy::prelude::*;
use fastrand::Rng;

use super::{chance::Draw, map::Rules};

/// The side of a field, in metres.
pub const SIZE: f32 = 16.0;
pub const STEP: Duration = Duration::from_millis(100);
pub const STEP_SECONDS: f32 = STEP.as_secs_f32();

pub const MINE: Vec2 = Vec2::splat(SIZE / 2.0);
pub const SHELTER: Vec2 = Vec2::new(SIZE / 2.0, SIZE / 2.0 + 3.0);
/// In the order in which they must be pulled.
pub const LEVERS: [Vec2; 4] =
    [Vec2::new(4.0, 5.0), Vec2::new(12.0, 5.0), Vec2::new(12.0, 13.0), Vec2::new(4.0, 13.0)];
pub const FULL_HEALTH: f32 = 100.0;
/// A storm above this level costs points to a bot that is outside the shelter.
pub const HARMFUL_STORM: f32 = 60.0;

const METRES_A_SECOND: f32 = 3.0;
/// Nothing appears nearer to the edge than this.
const MARGIN: f32 = 1.0;
/// The medkit moves this often, and whenever it is taken.
const MEDKIT_STEPS: u32 = 100;
/// The storm drifts from one random level to the next in this many steps.
const STORM_STEPS: u32 = 120;
const STEPS_BETWEEN_READINGS: u32 = 5;

#[derive(Component)]
pub struct Field {
    pub rules: Rules,
    seed: u64,
    steps: u32,
    /// Where the bot is.
    pub at: Vec2,
    pub health: f32,
    pub medkit: Vec2,
    medkits_taken: u32,
    pub coins: Vec<Coin>,
    /// From 0 to 100.
    pub storm: f32,
    /// The storm as the bot senses it, with noise.
    pub gauge: f32,
    /// How many levers have been pulled in order.
    pub levers_pulled: usize,
    pub points: f32,
    pub metres_walked: f32,
    /// It is there once the world has changed.
    pub change: Option<Change>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coin {
    pub number: u32,
    pub at: Vec2,
    pub worth: f32,
    pub seconds_left: f32,
}

/// The factors by which the rules have changed, each from a half to two.
#[derive(Clone, Copy)]
pub struct Change {
    pub points_before: f32,
    pub speed: f32,
    pub mine: f32,
    pub wounds: f32,
    pub coins: f32,
}

impl Change {
    fn draw(mut chance: Rng, points_before: f32) -> Self {
        let mut factor = || {
            let rise = 1.0 + chance.f32();
            if chance.bool() { rise } else { rise.recip() }
        };
        Self { points_before, speed: factor(), mine: factor(), wounds: factor(), coins: factor() }
    }
}

fn random_place(chance: &mut Rng) -> Vec2 {
    Vec2::new(chance.f32(), chance.f32()) * (SIZE - 2.0 * MARGIN) + MARGIN
}

fn steps_in(seconds: f32) -> u32 {
    (seconds / STEP_SECONDS).round() as u32
}

impl Field {
    pub fn new(rules: Rules, seed: u64) -> Self {
        let mut field = Self {
            rules,
            seed,
            steps: 0,
            at: MINE,
            health: FULL_HEALTH,
            medkit: MINE,
            medkits_taken: 0,
            coins: Vec::new(),
            storm: 0.0,
            gauge: 0.0,
            levers_pulled: 0,
            points: 0.0,
            metres_walked: 0.0,
            change: None,
        };
        field.place_medkit();
        field.add_first_coins();
        field.update_storm();
        field
    }

    fn chance(&self, draw: Draw) -> Rng {
        draw.generator(self.seed)
    }

    fn factor(&self, of: fn(Change) -> f32) -> f32 {
        self.change.map_or(1.0, of)
    }

    /// Plays what happens in one step whatever the bot does.
    pub fn advance(&mut self) {
        if self.rules.change_at.is_some_and(|seconds| steps_in(seconds) == self.steps) {
            self.change = Some(Change::draw(self.chance(Draw::Change), self.points));
        }
        self.steps += 1;
        self.wound();
        if self.steps.is_multiple_of(MEDKIT_STEPS) {
            self.medkits_taken = 0;
            self.place_medkit();
        }
        self.update_coins();
        self.update_storm();
        if let Some(storms) = self.rules.storms.filter(|_| self.is_caught_in_storm()) {
            self.points -= storms.cost * STEP_SECONDS;
        }
    }

    fn wound(&mut self) {
        let Some(wounds) = self.rules.wounds else { return };
        let mut chance = self.chance(Draw::Wound { step: self.steps });
        if chance.f32() < STEP_SECONDS / wounds.every {
            let damage = chance.f32() * wounds.most * self.factor(|change| change.wounds);
            self.health = (self.health - damage).max(0.0);
        }
    }

    fn place_medkit(&mut self) {
        let draw = Draw::Medkit { period: self.steps / MEDKIT_STEPS, taken: self.medkits_taken };
        self.medkit = random_place(&mut self.chance(draw));
    }

    /// The first coins have lasted for a part of their time already, so that they do not all go at once.
    fn add_first_coins(&mut self) {
        let Some(coins) = self.rules.coins else { return };
        for number in 0..coins.count {
            self.add_coin(number, coins.lasting * (number + 1) as f32 / coins.count as f32);
        }
    }

    /// Coins come at even intervals, whether or not the earlier ones were taken.
    fn update_coins(&mut self) {
        let Some(coins) = self.rules.coins else { return };
        for coin in &mut self.coins {
            coin.seconds_left -= STEP_SECONDS;
        }
        self.coins.retain(|coin| coin.seconds_left > 0.0);

        let coins_by = |steps: u32| {
            let later = u64::from(steps) * u64::from(coins.count) / u64::from(steps_in(coins.lasting));
            coins.count + later as u32
        };
        for number in coins_by(self.steps - 1)..coins_by(self.steps) {
            self.add_coin(number, coins.lasting);
        }
    }

    fn add_coin(&mut self, number: u32, seconds_left: f32) {
        let Some(coins) = self.rules.coins else { return };
        let mut chance = self.chance(Draw::Coin { number });
        let at = random_place(&mut chance);
        // Squaring makes most coins poor, and a few rich.
        let richness = chance.f32();
        let worth = (1.0 + (coins.most - 1.0) * richness * richness) * self.factor(|change| change.coins);
        self.coins.push(Coin { number, at, worth, seconds_left });
    }

    fn update_storm(&mut self) {
        let Some(storms) = self.rules.storms else { return };
        let period = self.steps / STORM_STEPS;
        let level_at = |period: u32| 100.0 * self.chance(Draw::Storm { period }).f32();
        let share = (self.steps % STORM_STEPS) as f32 / STORM_STEPS as f32;
        self.storm = level_at(period) * (1.0 - share) + level_at(period + 1) * share;

        if self.steps.is_multiple_of(STEPS_BETWEEN_READINGS) {
            let mut chance = self.chance(Draw::Gauge { reading: self.steps / STEPS_BETWEEN_READINGS });
            // The sum of three even draws from -1 to 1 is near to normal, with a standard deviation of 1.
            let error: f32 = (0..3).map(|_| 2.0 * chance.f32() - 1.0).sum();
            self.gauge = self.storm + storms.noise * error;
        }
    }

    pub fn is_caught_in_storm(&self) -> bool {
        self.storm > HARMFUL_STORM && self.at != SHELTER
    }

    pub fn speed(&self) -> f32 {
        METRES_A_SECOND * self.factor(|change| change.speed)
    }

    pub fn coin(&self, number: u64) -> Option<Coin> {
        self.coins.iter().find(|coin| u64::from(coin.number) == number).copied()
    }

    /// Takes one step towards a place. Returns whether the bot is there after it.
    pub fn walk_to(&mut self, place: Vec2) -> bool {
        let next = self.at.move_towards(place, self.speed() * STEP_SECONDS);
        self.metres_walked += self.at.distance(next);
        self.at = next;
        self.at == place
    }

    /// A hurt bot digs more slowly.
    pub fn dig(&mut self) {
        let rate = self.rules.mine * self.factor(|change| change.mine);
        self.points += rate * STEP_SECONDS * self.health / FULL_HEALTH;
    }

    pub fn bandage(&mut self) {
        self.health = (self.health + self.rules.bandage * STEP_SECONDS).min(FULL_HEALTH);
    }

    pub fn take_medkit(&mut self) {
        self.health = FULL_HEALTH;
        self.medkits_taken += 1;
        self.place_medkit();
    }

    pub fn take_coin(&mut self, taken: Coin) {
        self.points += taken.worth;
        self.coins.retain(|coin| coin.number != taken.number);
    }

    /// The first lever starts the order again. Any other that is out of turn undoes it.
    pub fn pull_lever(&mut self, index: usize) {
        let is_in_turn = index == 0 || index == self.levers_pulled;
        self.levers_pulled = if is_in_turn { index + 1 } else { 0 };
        if self.levers_pulled == LEVERS.len() {
            self.points += self.rules.levers;
            self.levers_pulled = 0;
        }
    }
}
