//! Making decisions, explaining them, and keeping the state of each bot between them.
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

mod analysis;
mod decide;
pub(crate) mod diff;
mod explain;
mod input_table;
mod inputs;
mod rules;
mod state;

#[cfg(test)]
pub(crate) mod tests;

pub use analysis::{lint, lint_curve};
pub use decide::{Controller, Decision};
pub use explain::{Explanation, Inspection, Verdict, WouldWin, explain};
pub(crate) use input_table::InputColumns;
pub use input_table::InputTable;
pub use inputs::Inputs;
pub use state::{Outcome, Personality, RunState};

pub(crate) use self::{
    decide::{BATCH_SIZE, Batch, BatchExtras, Evaluators, InputSupply, Selections},
    explain::{Dither, WouldWinSearch, find_dithering},
    rules::{
        eligibility::{Contestant, Exclusion, is_switched_on, node_value},
        pick::momentum_against_siblings,
    },
    state::{Choice, PackedExtras, PackedState, path_in},
};
