//! Where the general evaluator gets its inputs: from a full table, or from a game that computes a candidate's
//! values only when they can matter.

use crate::controller::inputs::Inputs;

/// Inputs in which every bot's own values and all candidates are present.
pub(crate) trait InputSupply {
    /// Whether a candidate's values may be missing until they are [fetched](Self::fetch).
    const IS_LAZY: bool;

    fn inputs(&self) -> &Inputs;

    /// Makes sure that some rows of an input with `of` have their values. A row may be named many times.
    fn fetch(&mut self, input: usize, rows: impl Iterator<Item = usize>);
}

impl InputSupply for &Inputs {
    const IS_LAZY: bool = false;

    fn inputs(&self) -> &Inputs {
        self
    }

    fn fetch(&mut self, _input: usize, _rows: impl Iterator<Item = usize>) {}
}
