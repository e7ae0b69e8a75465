//! What can be proved about a brain from interval bounds on its scores, without running it.

mod lint;
pub(super) mod proof;
pub(super) mod win_bounds;

pub use lint::{lint, lint_curve};
