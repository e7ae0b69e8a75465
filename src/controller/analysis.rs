//! What can be said about a brain with no game: proofs from bounds on its scores, and how two versions differ.

pub(crate) mod diff;
mod lint;
pub(super) mod proof;
pub(super) mod win_bounds;

pub use lint::{lint, lint_curve};
