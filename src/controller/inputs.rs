//! The numbers that a decision is made from, a column for each input.

use std::ops::Range;

use crate::brain::Brain;

/// The inputs of some bots that share a brain, and the candidates offered to each.
///
/// A value that has not been set is NaN, which rules out the nodes that read it.
#[derive(Clone, Debug)]
pub struct Inputs {
    brain: Brain,
    bots: usize,
    /// A row for each bot or, for an input with `of`, for each candidate of its set.
    columns: Vec<Vec<f32>>,
    sets: Vec<Candidates>,
}

/// In order of bot.
#[derive(Clone, Debug, Default)]
struct Candidates {
    bots: Vec<usize>,
    keys: Vec<u64>,
}

impl Inputs {
    /// Room for a number of bots, with no candidates.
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
            set.bots.clear();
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

    /// One bot's values and candidates by themselves, matched by name to the inputs of `brain`.
    pub(crate) fn extract(&self, bot: usize, brain: &Brain) -> Self {
        let mut copy = Self::new(brain, 1);
        for (set, name) in brain.target_sets().enumerate() {
            if let Some(own) = self.brain.target_sets().position(|own| own == name) {
                self.rows(bot, own).for_each(|row| _ = copy.offer_in(0, set, self.key(own, row)));
            }
        }
        for (position, input) in brain.inputs().iter().enumerate() {
            let is_it = |own: &usize| {
                self.brain
                    .inputs()
                    .get(*own)
                    .is_some_and(|own| (&own.name, &own.of) == (&input.name, &input.of))
            };
            if let Some(own) = [position].into_iter().chain(0..self.columns.len()).find(is_it) {
                copy.columns[position].copy_from_slice(&self.columns[own][self.rows_of_input(bot, own)]);
            }
        }
        copy
    }

    /// The rows of an input's column that are about one bot, or its candidates.
    pub(crate) fn rows_of_input(&self, bot: usize, input: usize) -> Range<usize> {
        self.brain.inputs()[input].set.map_or(bot..bot + 1, |set| self.rows(bot, set))
    }

    /// How many numbers it holds.
    pub(crate) fn size(&self) -> usize {
        self.columns.iter().map(Vec::len).chain(self.sets.iter().map(|set| set.keys.len())).sum()
    }

    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.brain.inputs().iter().position(|input| input.name == name)
    }

    pub(crate) fn offer_in(&mut self, bot: usize, set: usize, key: u64) -> usize {
        let row = self.rows(bot, set).end;
        self.sets[set].bots.insert(row, bot);
        self.sets[set].keys.insert(row, key);
        for (column, input) in self.columns.iter_mut().zip(self.brain.inputs()) {
            if input.set == Some(set) {
                column.insert(row, f32::NAN);
            }
        }
        row
    }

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
    pub(crate) fn rows(&self, bot: usize, set: usize) -> Range<usize> {
        let bots = &self.sets[set].bots;
        bots.partition_point(|owner| *owner < bot)..bots.partition_point(|owner| *owner <= bot)
    }

    pub(crate) fn key(&self, set: usize, row: usize) -> u64 {
        self.sets[set].keys[row]
    }

    /// Each input's value for one bot, with a candidate of one set in hand. Other sets' are NaN.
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

    /// A hash of the numbers that one bot was given. Keys are left out, as they differ once a saved game is loaded.
    pub(crate) fn fingerprint(&self, bot: usize) -> u64 {
        let rows = |set: Option<usize>| set.map_or(bot..bot + 1, |set| self.rows(bot, set));
        let columns = self.columns.iter().zip(self.brain.inputs());
        let values =
            columns.flat_map(|(column, input)| &column[rows(input.set)]).map(|value| value.to_bits().into());
        let counts = (0..self.sets.len()).map(|set| rows(Some(set)).len() as u64);
        values.chain(counts).fold(0, crate::hash::mix)
    }

    /// The keys of all the candidates that one bot was given.
    pub(crate) fn offered(&self, bot: usize) -> impl Iterator<Item = u64> {
        (0..self.sets.len()).flat_map(move |set| self.sets[set].keys[self.rows(bot, set)].iter().copied())
    }
}
