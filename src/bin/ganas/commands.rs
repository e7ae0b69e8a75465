//! The commands that only this program has. The others are in `ganas::cli`.

pub mod new;
pub mod play;
pub mod tutorial;
