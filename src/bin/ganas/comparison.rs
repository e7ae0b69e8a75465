//! Setting contenders against each other, and saying what that shows.
//!
//! Each seed is played once for each contender, with the starting places rotated. The seed's mean is
//! one observation, so a difference between two contenders is a paired one.

mod conclusion;
mod experiment;
pub mod html;
mod play;
mod row;
mod seeds;
mod statistics;
mod text;

pub use conclusion::{Conclusion, Tally};
pub use experiment::Experiment;
pub use play::play;
pub use row::Row;
pub use seeds::Seeds;
