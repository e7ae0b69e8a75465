//! The master controller: run state, deciding and explaining.
//!
//! [`Controller`] decides for many bots at once, in columns. [`explain`] decides for one and says
//! why. They give the same decisions. An [`Inspection`] also says what would change one, and [`lint`]
//! finds what in a brain can never matter.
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
mod dither;
mod explain;
mod glance;
mod input_table;
mod inputs;
mod inspection;
mod lint;
mod machine;
mod personality;
mod pick;
mod proof;
mod prospects;
mod quick;
mod state;
mod thorough;
mod why;
mod would_win;

#[cfg(test)]
pub(crate) mod tests;

pub use batch::{Controller, Decision};
pub use explain::{Explanation, Verdict, explain};
pub use input_table::InputTable;
pub use inputs::Inputs;
pub use inspection::Inspection;
pub use lint::{lint, lint_curve};
pub use personality::Personality;
pub use state::{Outcome, RunState};

pub use would_win::WouldWin;

pub(crate) use self::{
    batch::{BATCH, Batch, Picks, Ways},
    glance::Glance,
    pick::Choice,
};
pub(crate) use dither::{Dither, find_dithering};
pub(crate) use state::mix;
