//! The chance of a trial. Each draw depends only on the seed and on what it is for, so that every contender meets the
//! same wounds, coins and storms, whatever it does.

use std::hash::Hasher;

use fastrand::Rng;

use crate::games::portable::StateHasher;

/// What a draw is for.
#[derive(Clone, Copy)]
pub enum Draw {
    Wound { step: u32 },
    Medkit { period: u32, taken: u32 },
    Coin { number: u32 },
    Storm { period: u32 },
    Gauge { reading: u32 },
    Change,
}

impl Draw {
    pub fn generator(self, seed: u64) -> Rng {
        let words = match self {
            Self::Wound { step } => [0, step, 0],
            Self::Medkit { period, taken } => [1, period, taken],
            Self::Coin { number } => [2, number, 0],
            Self::Storm { period } => [3, period, 0],
            Self::Gauge { reading } => [4, reading, 0],
            Self::Change => [5, 0, 0],
        };
        let mut hasher = StateHasher::default();
        hasher.write_u64(seed);
        for word in words {
            hasher.write_u32(word);
        }
        Rng::with_seed(hasher.finish())
    }
}
