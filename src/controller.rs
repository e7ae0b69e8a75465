//! The master controller: run state, deciding and explaining.
//!
//! [`Controller`] decides for many bots at once, in columns. [`explain`] decides for one and says
//! why. They give the same decisions.
//!
//! ```
//! use std::time::Duration;
//! use ganas::{brain::Brain, controller::{Controller, Inputs, RunState}};
//!
//! let brain = Brain::load("brains/red.brain.ron")?;
//! let mut bots = [RunState::new(1), RunState::new(2)];
//! let mut inputs = Inputs::new(&brain, bots.len());
//! inputs.column_mut("health").unwrap().copy_from_slice(&[100.0, 20.0]);
//! inputs.column_mut("player_distance").unwrap().fill(15.0);
//!
//! let mut controller = Controller::default();
//! let decisions = controller.decide(&inputs, &mut bots, Duration::ZERO);
//! let nodes: Vec<_> = decisions.iter().map(|decision| decision.node(&brain).unwrap().path()).collect();
//! assert_eq!(nodes, ["patrol", "heal"]);
//! # Ok::<(), ganas::file::Diagnostics>(())
//! ```

mod batch;
mod explain;
mod inputs;
mod personality;
mod pick;
mod state;

#[cfg(test)]
mod tests;

pub use batch::{Controller, Decision};
pub use explain::{Explanation, Verdict, explain};
pub use inputs::Inputs;
pub use personality::Personality;
pub use state::{Outcome, RunState};

pub(crate) use state::mix;
