//! The rules of a decision, each stated once: which nodes are eligible, and which of those wins.
//!
//! Every evaluator calls these functions, except the SIMD one, which is tested against them.

pub(super) mod eligibility;
pub(super) mod machine;
pub(super) mod pick;
