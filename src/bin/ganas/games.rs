//! The games that ship with Ganas, and the parts that several of them share.
//!
//! No game imports another.

pub mod arena;
pub mod campus;
pub mod football;
pub mod grid_game;
mod ordering;
pub mod roster;
pub mod stealth;
