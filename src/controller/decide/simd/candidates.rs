//! Scoring the candidates of a node with `for_each`, and finding each bot's best.

use std::{hint::select_unpredictable, ops::Range};

use super::{chunk::Chunk, kernels::COMMITTED};
use crate::{
    brain::{Node, Pick},
    controller::decide::supply::{EntryInputs, EntryRows, InputSupply, fetch_unless_ruled_out},
    score::{Column, ColumnScorer, ROWS, Strength, clears_threshold},
};

/// Stands for the running candidate's row in a lane that has none.
const NO_ROW: u32 = u32::MAX;

#[derive(Debug, Default)]
pub(super) struct CandidateScorer {
    /// It is apart from the scorer of the bots' own inputs, which must keep its columns meanwhile.
    scorer: ColumnScorer,
    /// The candidates, in order of lane and then of row.
    entries: Vec<Entry>,
    /// The row of the candidate on which each lane runs the node, or [`NO_ROW`].
    running_rows: Column<u32>,
    column: Column,
    /// The score of each entry.
    scores: Vec<f32>,
    /// The truth of each entry's `when`.
    whens: Vec<f32>,
    /// The truth of each entry's `keep`. It is empty if the node has none.
    keeps: Vec<f32>,
    bests: Vec<LaneBest>,
}

/// One candidate of one bot.
#[derive(Clone, Copy, Debug)]
struct Entry {
    lane: u32,
    row: u32,
}

struct Rows<'a, 'b> {
    chunk: &'a Chunk<'a, 'b>,
    has_keep: bool,
    running_rows: &'a Column<u32>,
}

impl EntryRows for Rows<'_, '_> {
    type Entry = Entry;

    /// No node above has `for_each`, so any set is the node's own.
    #[inline]
    fn row(&self, entry: &Entry, set: Option<usize>) -> usize {
        if set.is_some() { entry.row as usize } else { self.chunk.row(entry.lane as usize) }
    }

    #[inline]
    fn uses_keep(&self, entry: &Entry) -> bool {
        self.has_keep && self.running_rows[entry.lane as usize] == entry.row
    }
}

/// What a node does on its best candidate, in one lane.
#[derive(Clone, Copy, Debug)]
pub(super) struct LaneBest {
    pub lane: usize,
    /// 0 if no candidate is eligible, NaN if the lane must be deferred, and otherwise 1 or [`COMMITTED`].
    pub truth: f32,
    pub value: f32,
    pub row: u32,
    pub is_running: bool,
    /// The candidate that the node is running on, if that is eligible. It need not be the best.
    pub eligible_running: Option<RunningCandidate>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct RunningCandidate {
    pub row: u32,
    /// Its value, which is infinite if it is committed.
    pub value: f32,
}

impl LaneBest {
    fn without_candidate(lane: usize, truth: f32) -> Self {
        Self { lane, truth, value: 0.0, row: NO_ROW, is_running: false, eligible_running: None }
    }
}

impl CandidateScorer {
    /// The best candidate of each of `lanes` that has any.
    pub fn find_best<S: InputSupply>(
        &mut self,
        node: &Node,
        chunk: &Chunk,
        lanes: &[u32],
        supply: &mut S,
    ) -> &[LaneBest] {
        self.bests.clear();
        self.list_entries(node, chunk, lanes, supply);
        if S::IS_LAZY {
            let rows = Rows { chunk, has_keep: node.keep.is_some(), running_rows: &self.running_rows };
            fetch_unless_ruled_out(&mut self.entries, &rows, node, supply);
        }
        self.score_entries(node, chunk, supply);

        let modifiers = chunk.adjustments.of(node);
        let mut first = 0;
        for entries in self.entries.chunk_by(|a, b| a.lane == b.lane) {
            let lane = entries[0].lane as usize;
            let modifier = modifiers.map_or(0.0, |modifiers| modifiers[chunk.bots[lane] as usize]);
            let best = self.best_of(node, chunk, first..first + entries.len(), modifier);
            self.bests.push(best);
            first += entries.len();
        }
        &self.bests
    }

    fn list_entries(&mut self, node: &Node, chunk: &Chunk, lanes: &[u32], supply: &mut impl InputSupply) {
        self.entries.clear();
        let Some(set) = node.for_each else { return };
        supply.offer(set, lanes.iter().map(|lane| chunk.row(*lane as usize)));

        let inputs = supply.inputs();
        let keys = inputs.keys(set);
        for &lane in lanes {
            let rows = inputs.rows(chunk.row(lane as usize), set);
            self.running_rows[lane as usize] = NO_ROW;
            if let Some(key) = chunk.running_target(lane as usize, node) {
                let mut running = rows.clone().filter(|row| keys[*row] == key);
                self.running_rows[lane as usize] = running.next().map_or(NO_ROW, |row| row as u32);
                // A game may offer one key twice, which is left to the general evaluator.
                if running.next().is_some() {
                    self.bests.push(LaneBest::without_candidate(lane as usize, f32::NAN));
                    continue;
                }
            }
            self.entries.extend((rows.start as u32..rows.end as u32).map(|row| Entry { lane, row }));
        }
    }

    fn score_entries(&mut self, node: &Node, chunk: &Chunk, supply: &impl InputSupply) {
        let rows = &Rows { chunk, has_keep: node.keep.is_some(), running_rows: &self.running_rows };
        self.scores.clear();
        self.whens.clear();
        self.keeps.clear();
        for entries in self.entries.chunks(ROWS) {
            let inputs = EntryInputs { inputs: supply.inputs(), rows, entries };
            let column = &mut self.column[..self.scorer.begin(entries.len())];
            self.scorer.score(&node.score, &inputs, column);
            self.scores.extend_from_slice(&column[..entries.len()]);
            for (condition, truths) in [(&node.when, &mut self.whens), (&node.keep, &mut self.keeps)] {
                if let Some(condition) = condition {
                    self.scorer.truth(condition, &inputs, column);
                    truths.extend_from_slice(&column[..entries.len()]);
                }
            }
        }
        self.whens.resize(self.entries.len(), 1.0);
    }

    /// Picks among the entries of one lane, which are at some positions.
    #[inline]
    fn best_of(&self, node: &Node, chunk: &Chunk, positions: Range<usize>, modifier: f32) -> LaneBest {
        let entries = &self.entries[positions.clone()];
        let lane = entries[0].lane as usize;
        let running_row = self.running_rows[lane];
        let scope = chunk.scope;

        // The best of the candidates that are not running is found with no branch that depends on a value.
        let results = self.scores[positions.clone()].iter().zip(&self.whens[positions.clone()]);
        let mut best_value = scope.threshold;
        let mut best_row = NO_ROW;
        let mut read_nan = false;
        for (entry, (score, &when)) in entries.iter().zip(results) {
            let value = score + node.modifier + modifier;
            let truth = if entry.row == running_row { 0.0 } else { when };
            let is_better = (truth == 1.0) & (value > best_value);
            read_nan |= truth.is_nan() | ((truth != 0.0) & value.is_nan());
            best_value = select_unpredictable(is_better, value, best_value);
            best_row = select_unpredictable(is_better, entry.row, best_row);
        }
        let truth = f32::from(best_row != NO_ROW);
        let mut best =
            LaneBest { value: best_value, row: best_row, ..LaneBest::without_candidate(lane, truth) };

        if running_row != NO_ROW
            && let Ok(offset) = entries.binary_search_by_key(&running_row, |entry| entry.row)
        {
            let position = positions.start + offset;
            let value = self.scores[position] + node.modifier + modifier;
            let truth = *self.keeps.get(position).unwrap_or(&self.whens[position]);
            read_nan |= truth.is_nan() || (truth != 0.0 && value.is_nan());
            let is_committed = chunk.is_committed(lane, node);
            if truth == 1.0 && (is_committed || clears_threshold(value, scope.threshold)) {
                let momentum = if matches!(scope.pick, Pick::Weighted { .. }) { 0.0 } else { scope.momentum };
                let is_stronger =
                    Strength::new(value, momentum, true) > Strength::new(best_value, momentum, false);
                if is_committed || is_stronger || best_row == NO_ROW {
                    let truth = if is_committed { COMMITTED } else { 1.0 };
                    best = LaneBest { truth, value, row: running_row, is_running: true, ..best };
                }
                let value = if is_committed { f32::INFINITY } else { value };
                best.eligible_running = Some(RunningCandidate { row: running_row, value });
            }
        }
        LaneBest { truth: if read_nan { f32::NAN } else { best.truth }, ..best }
    }
}
