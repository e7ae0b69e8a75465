//! Where the evaluators get their inputs: from a full table, or from a game that finds candidates and computes
//! their values only when they can matter.

use crate::{brain::Node, controller::inputs::Inputs, score::Gather};

/// Inputs in which every bot's own values are present.
pub(crate) trait InputSupply {
    /// Whether candidates may be missing until they are [offered](Self::offer), and their values until they are
    /// [fetched](Self::fetch).
    const IS_LAZY: bool;

    fn inputs(&self) -> &Inputs;

    /// Makes sure that the bots in some rows have their candidates in a set. A row may be named many times.
    fn offer(&mut self, set: usize, bots: impl Iterator<Item = usize>);

    /// Makes sure that some rows of an input with `of` have their values. A row may be named many times.
    fn fetch(&mut self, input: usize, rows: impl Iterator<Item = usize>);

    /// Says which node is scored from now on, if any, for a supply that measures what each costs.
    #[inline]
    fn turn_to(&mut self, _node: Option<&Node>) {}

    /// Where a candidate is, if it is a point in a game.
    fn position(&self, _set: usize, _row: usize) -> [f32; 3] {
        [0.0; 3]
    }
}

impl InputSupply for &Inputs {
    const IS_LAZY: bool = false;

    fn inputs(&self) -> &Inputs {
        self
    }

    fn offer(&mut self, _set: usize, _bots: impl Iterator<Item = usize>) {}

    fn fetch(&mut self, _input: usize, _rows: impl Iterator<Item = usize>) {}
}

/// Tells what each of the entries that a node is scored on reads. An entry is a bot, or one of its candidates.
pub(super) trait EntryRows {
    type Entry;

    /// The row that an entry reads, in the column of an input that is about `set` or, with none, about the bot.
    fn row(&self, entry: &Self::Entry, set: Option<usize>) -> usize;

    /// Whether the node is running on the entry, and has a `keep` that takes the place of its `when`.
    fn uses_keep(&self, entry: &Self::Entry) -> bool;
}

/// Drops the entries that a condition rules out, and fetches all that the node reads for the others.
///
/// The parts of an `All` are tried in order, so an early part spares the inputs of the later ones.
pub(super) fn fetch_unless_ruled_out<R: EntryRows>(
    entries: &mut Vec<R::Entry>,
    rows: &R,
    node: &Node,
    supply: &mut impl InputSupply,
) {
    for (condition, is_keep) in [(&node.when, false), (&node.keep, true)] {
        for part in condition.iter().flat_map(|condition| condition.required_parts()) {
            part.for_each_input(&mut |input| {
                let tested = entries.iter().filter(|entry| rows.uses_keep(entry) == is_keep);
                fetch_for(tested, rows, input, supply);
            });
            let inputs = supply.inputs();
            entries.retain(|entry| {
                let read =
                    |input: usize| inputs.values(input)[rows.row(entry, inputs.brain().inputs()[input].set)];
                // An entry that reads a NaN stays, so that the NaN is reported.
                rows.uses_keep(entry) != is_keep || part.truth(&read) != 0.0
            });
        }
    }
    node.score.for_each_input(&mut |input| fetch_for(entries.iter(), rows, input, supply));
}

/// Fetches an input for some entries, if it has `of`.
pub(super) fn fetch_for<'a, R: EntryRows<Entry: 'a>>(
    entries: impl Iterator<Item = &'a R::Entry>,
    rows: &R,
    input: usize,
    supply: &mut impl InputSupply,
) {
    if let Some(set) = supply.inputs().brain().inputs()[input].set {
        supply.fetch(input, entries.map(|entry| rows.row(entry, Some(set))));
    }
}

/// The inputs of some entries, to score in columns.
pub(super) struct EntryInputs<'a, R: EntryRows> {
    pub inputs: &'a Inputs,
    pub rows: &'a R,
    pub entries: &'a [R::Entry],
}

impl<R: EntryRows> Gather for EntryInputs<'_, R> {
    fn gather(&self, input: usize, column: &mut [f32]) {
        let values = self.inputs.values(input);
        let set = self.inputs.brain().inputs()[input].set;
        for (value, entry) in column.iter_mut().zip(self.entries) {
            *value = values[self.rows.row(entry, set)];
        }
    }
}
