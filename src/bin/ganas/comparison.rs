//! Setting contenders against each other, and saying what that shows.
//!
//! Each seed is played once for each contender, with the starting places rotated. The seed's mean is
//! one observation, so a difference between two contenders is a paired one.

mod among_casts;
mod conclusion;
mod experiment;
pub mod html;
mod in_the_arena;
mod match_report;
mod on_the_pitch;
mod play;
mod row;
mod seeds;
mod statistics;
mod text;

pub use conclusion::{Conclusion, Tally};
pub use experiment::{Experiment, Figure, quoted};
pub use play::{play, play_seed};
pub use row::{Performance, Row};
pub use seeds::Seeds;

use crate::maps::Level;

pub fn ground(level: &Level) -> experiment::Ground {
    match level {
        Level::Arena(map) => in_the_arena::ground(map),
        Level::Football(map) => on_the_pitch::ground(map),
        Level::Roster(map) => among_casts::ground(map),
    }
}
