//! Behaviour trees: one shared table for each, and a few bytes of state for each bot.
//!
//! A tree is loaded as part of a [`Brain`](crate::brain::Brain). A `*.tree.ron` file by itself loads
//! as a brain with one node, which runs it.
//!
//! ```
//! use std::time::Duration;
//! use ganas::{brain::Brain, tree::{ActionCall, Leaves, Status, TreeState}};
//!
//! struct MyActions;
//!
//! impl Leaves for MyActions {
//!     fn tick(&mut self, leaf: &ActionCall, _starts: bool) -> Status {
//!         if leaf.name() == "knock" { Status::Succeeded } else { Status::Running }
//!     }
//!     fn stop(&mut self, _leaf: &ActionCall) {}
//! }
//!
//! let brain = Brain::from_text("visit.tree.ron", r#"(root: Sequence([Action("knock"), Action("enter")]))"#)?;
//! let tree = brain.nodes()[0].tree().unwrap();
//! let mut state = TreeState::default();
//! assert_eq!(tree.tick(&mut state, &[], Duration::ZERO, &mut MyActions).status(), Status::Running);
//! # Ok::<(), ganas::file::Diagnostics>(())
//! ```

mod import;
mod lasting;
mod quiet;
mod read;
mod syntax;
mod table;
mod targets;
mod tick;
mod walk;

#[cfg(test)]
mod tests;

pub use import::{Import, ImportedTree};
pub use table::{ActionCall, Tree};
pub use tick::{Leaves, Status, Ticked, TreeState};

pub(crate) use quiet::{QuietTick, QuietTicker};
pub(crate) use read::{MAX_NODES, TreeReader, is_about_placeholder, read_id};
pub(crate) use syntax::{
    DRAW_WEIGHT, FAILURES, NodeGroup, OPTION, PROBABILITY, SECONDS, SUCCESSES, TIMES, TreeNodeKind,
    WAIT_SECONDS,
};
pub(crate) use table::{Gate, RowKind, TreeRow};
