//! The numbers that a decision is made from, a column for each input.

use std::{ops::Range, time::Duration};

use super::state::{ClockStart, RunState};
use crate::{brain::Brain, hash::mix, score::Input};

/// The inputs of some bots that share a brain, and the candidates offered to each.
///
/// A value that has not been set is NaN, which rules out the nodes that read it. A clock is the
/// exception: unless it is set, it is computed from the bot's state.
#[derive(Clone, Debug)]
pub struct Inputs {
    brain: Brain,
    bots: usize,
    /// A column for each input. It has a row for each bot or, if the input has `of`, for each candidate of
    /// its set.
    columns: Vec<Vec<f32>>,
    sets: Vec<Candidates>,
}

/// The candidates of one set. Those of each bot are in consecutive rows.
#[derive(Clone, Debug, Default)]
struct Candidates {
    /// The rows of each bot.
    rows: Vec<Range<usize>>,
    keys: Vec<u64>,
    /// The highest bot that has any.
    last_bot: usize,
}

impl Candidates {
    /// Adds a row that keeps the candidates in order of bot.
    fn insert(&mut self, bot: usize, key: u64) -> usize {
        let mut row = self.keys.len();
        if bot < self.last_bot {
            for later in self.rows[bot + 1..=self.last_bot].iter_mut().filter(|rows| rows.start < rows.end) {
                row = row.min(later.start);
                *later = later.start + 1..later.end + 1;
            }
        }
        self.rows[bot] = row - self.rows[bot].len()..row + 1;
        self.last_bot = self.last_bot.max(bot);
        self.keys.insert(row, key);
        row
    }
}

impl Inputs {
    /// Inputs for a number of bots, with no values set and no candidates.
    pub fn new(brain: &Brain, bots: usize) -> Self {
        let mut inputs = Self {
            brain: brain.clone(),
            bots: 0,
            columns: vec![Vec::new(); brain.inputs().len()],
            sets: vec![Candidates::default(); brain.0.sets.len()],
        };
        inputs.reset(bots);
        inputs
    }

    /// Forgets all values and candidates, and keeps the memory.
    pub fn reset(&mut self, bots: usize) {
        self.bots = bots;
        for (column, input) in self.columns.iter_mut().zip(self.brain.inputs()) {
            column.clear();
            column.resize(if input.set.is_none() { bots } else { 0 }, f32::NAN);
        }
        for set in &mut self.sets {
            set.rows.clear();
            set.rows.resize(bots, 0..0);
            set.last_bot = 0;
            set.keys.clear();
        }
    }

    /// The brain that these are the inputs of.
    pub fn brain(&self) -> &Brain {
        &self.brain
    }

    /// An input's values: one for each bot or, if it has `of`, for each candidate in order of bot.
    pub fn column(&self, input: &str) -> Option<&[f32]> {
        Some(&self.columns[self.position(input)?])
    }

    /// An input's values, to set.
    pub fn column_mut(&mut self, input: &str) -> Option<&mut [f32]> {
        let position = self.position(input)?;
        Some(&mut self.columns[position])
    }

    /// Offers a bot a candidate, under a key that stays the same from one decision to the next.
    ///
    /// Gives the candidate's row in the columns of its set, which holds until an earlier bot is
    /// offered another; or `None` if there is no such set or bot.
    pub fn offer(&mut self, bot: usize, set: &str, key: u64) -> Option<usize> {
        let set = self.brain.target_sets().position(|name| name == set)?;
        (bot < self.bots).then(|| self.offer_in(bot, set, key))
    }

    /// Whether a clock of one bot has yet to be computed.
    pub(crate) fn has_unset_clocks(&self, bot: usize) -> bool {
        self.brain.0.clocks.iter().any(|clock| self.columns[*clock][bot].is_nan())
    }

    /// Computes those of one bot's clocks that are not set. Its other inputs must be, since a range may name them.
    pub(crate) fn fill_clocks(&mut self, bot: usize, state: &RunState, now: Duration) {
        for clock in 0..self.brain.0.clocks.len() {
            let start = state.clock_start(&self.brain, clock);
            self.fill_clock(clock, now, [(bot, start)].into_iter());
        }
    }

    /// Like [`fill_clocks`](Self::fill_clocks), for one clock and some bots, each with what it counts from.
    /// `clock` is a position among the brain's clocks, which must be filled in order.
    #[inline]
    pub(crate) fn fill_clock(
        &mut self,
        clock: usize,
        now: Duration,
        bots: impl Iterator<Item = (usize, ClockStart)>,
    ) {
        let position = self.brain.0.clocks[clock];
        let range = &self.brain.inputs()[position].range;
        let now = now.into();
        for (bot, start) in bots {
            if self.columns[position][bot].is_nan() {
                let if_never_run = || range.resolve(&|end| self.columns[end][bot]).max();
                self.columns[position][bot] = start.seconds(now).unwrap_or_else(if_never_run);
            }
        }
    }

    /// A copy of one bot's values and candidates, matched by name to the inputs of `brain`.
    pub(crate) fn extract(&self, bot: usize, brain: &Brain) -> Self {
        let mut copy = Self::new(brain, 1);
        for (set, name) in brain.target_sets().enumerate() {
            let Some(own_set) = self.brain.target_sets().position(|own| own == name) else { continue };
            for row in self.rows(bot, own_set) {
                copy.offer_in(0, set, self.key(own_set, row));
            }
        }

        let own_inputs = self.brain.inputs();
        for (position, input) in brain.inputs().iter().enumerate() {
            let is_match = |own: &Input| own.name == input.name && own.of == input.of;
            // The brain is usually the same, so the same position is tried before any search.
            let source = if own_inputs.get(position).is_some_and(is_match) {
                Some(position)
            } else {
                own_inputs.iter().position(is_match)
            };
            if let Some(source) = source {
                copy.columns[position]
                    .copy_from_slice(&self.columns[source][self.rows_of_input(bot, source)]);
            }
        }
        copy
    }

    /// The rows of an input's column that are about one bot, or its candidates.
    pub(crate) fn rows_of_input(&self, bot: usize, input: usize) -> Range<usize> {
        self.brain.inputs()[input].set.map_or(bot..bot + 1, |set| self.rows(bot, set))
    }

    /// How many values and candidate keys it holds.
    pub(crate) fn size(&self) -> usize {
        self.columns.iter().map(Vec::len).chain(self.sets.iter().map(|set| set.keys.len())).sum()
    }

    /// The index of the input with this name.
    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.brain.inputs().iter().position(|input| input.name == name)
    }

    /// Like [`offer`](Self::offer), for the set at an index.
    pub(crate) fn offer_in(&mut self, bot: usize, set: usize, key: u64) -> usize {
        let row = self.sets[set].insert(bot, key);
        for (column, input) in self.columns.iter_mut().zip(self.brain.inputs()) {
            if input.set == Some(set) {
                column.insert(row, f32::NAN);
            }
        }
        row
    }

    /// Gives all its candidates to a bot that has none, in rows after those of every other bot.
    ///
    /// The rows are then not in order of bot, so this cannot be mixed with [`offer`](Self::offer). Call
    /// [`grow_columns`](Self::grow_columns) before reading their values.
    #[inline]
    pub(crate) fn append_candidates(&mut self, bot: usize, set: usize, keys: impl Iterator<Item = u64>) {
        let candidates = &mut self.sets[set];
        let first = candidates.keys.len();
        candidates.keys.extend(keys);
        candidates.rows[bot] = first..candidates.keys.len();
    }

    /// Adds an unset value to the columns of a set for each candidate that has been appended.
    pub(crate) fn grow_columns(&mut self, set: usize) {
        for (column, input) in self.columns.iter_mut().zip(self.brain.inputs()) {
            if input.set == Some(set) {
                column.resize(self.sets[set].keys.len(), f32::NAN);
            }
        }
    }

    /// The number of bots.
    pub(crate) fn bots(&self) -> usize {
        self.bots
    }

    #[inline]
    pub(crate) fn values(&self, input: usize) -> &[f32] {
        &self.columns[input]
    }

    pub(crate) fn values_mut(&mut self, input: usize) -> &mut [f32] {
        &mut self.columns[input]
    }

    /// The rows of a bot's candidates in one set.
    #[inline]
    pub(crate) fn rows(&self, bot: usize, set: usize) -> Range<usize> {
        self.sets[set].rows[bot].clone()
    }

    /// The key of the candidate in a row of a set.
    #[inline]
    pub(crate) fn key(&self, set: usize, row: usize) -> u64 {
        self.sets[set].keys[row]
    }

    /// The key of each candidate in a set, in order of row.
    #[inline]
    pub(crate) fn keys(&self, set: usize) -> &[u64] {
        &self.sets[set].keys
    }

    /// Each input's value for one bot and, if it is given as `(set, row)`, one candidate. Inputs of other
    /// sets are NaN.
    pub(crate) fn as_seen_by(
        &self,
        bot: usize,
        candidate: Option<(usize, usize)>,
    ) -> impl Iterator<Item = f32> {
        self.columns.iter().zip(self.brain.inputs()).map(move |(column, input)| match input.set {
            None => column[bot],
            Some(set) => candidate.filter(|(own, _)| *own == set).map_or(f32::NAN, |(_, row)| column[row]),
        })
    }

    /// A hash of the numbers that one bot was given. Keys are left out, as they differ once a saved game is
    /// loaded.
    pub(crate) fn fingerprint(&self, bot: usize) -> u64 {
        let values =
            (0..self.columns.len()).flat_map(|input| &self.columns[input][self.rows_of_input(bot, input)]);
        let bits = values.map(|value| u64::from(value.to_bits()));
        let candidate_counts = (0..self.sets.len()).map(|set| self.rows(bot, set).len() as u64);
        bits.chain(candidate_counts).fold(0, mix)
    }

    /// The keys of all the candidates that one bot was given.
    pub(crate) fn offered(&self, bot: usize) -> impl Iterator<Item = u64> {
        (0..self.sets.len()).flat_map(move |set| self.sets[set].keys[self.rows(bot, set)].iter().copied())
    }
}
