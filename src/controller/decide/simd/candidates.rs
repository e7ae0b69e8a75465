//! Scoring the candidates of a node with `for_each`, and finding each bot's best.

use super::{chunk::Chunk, leaders::COMMITTED};
use crate::{
    brain::{Node, Pick},
    controller::decide::supply::{EntryInputs, EntryRows, InputSupply, fetch_unless_ruled_out},
    score::{Column, ColumnScorer, ROWS, Strength, clears_threshold},
};

#[derive(Debug, Default)]
pub(super) struct CandidateScorer {
    /// It is apart from the scorer of the bots' own inputs, which must keep its columns meanwhile.
    scorer: ColumnScorer,
    /// The candidates, in order of lane.
    entries: Vec<Entry>,
    column: Column,
    /// The score of each entry.
    scores: Vec<f32>,
    /// The truth of each entry's `when` and `keep`. Each is empty if the node has no such condition.
    whens: Vec<f32>,
    keeps: Vec<f32>,
    bests: Vec<LaneBest>,
}

/// One candidate of one bot.
#[derive(Clone, Copy, Debug)]
struct Entry {
    /// The bot's row of the inputs.
    bot: u32,
    row: u32,
    lane: u16,
    is_running: bool,
}

struct Rows {
    has_keep: bool,
}

impl EntryRows for Rows {
    type Entry = Entry;

    /// No node above has `for_each`, so any set is the node's own.
    #[inline]
    fn row(&self, entry: &Entry, set: Option<usize>) -> usize {
        (if set.is_some() { entry.row } else { entry.bot }) as usize
    }

    #[inline]
    fn uses_keep(&self, entry: &Entry) -> bool {
        self.has_keep && entry.is_running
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

impl CandidateScorer {
    /// The best candidate of each of `lanes` that has any. `modifiers` are the bots' own for the node.
    pub fn find_best<S: InputSupply>(
        &mut self,
        node: &Node,
        chunk: &Chunk,
        lanes: &[u32],
        modifiers: Option<&Column>,
        supply: &mut S,
    ) -> &[LaneBest] {
        let rows = Rows { has_keep: node.keep.is_some() };
        self.list_entries(node, chunk, lanes, supply);
        if S::IS_LAZY {
            fetch_unless_ruled_out(&mut self.entries, &rows, node, supply);
        }
        self.score_entries(node, &rows, supply);

        self.bests.clear();
        let mut first = 0;
        for entries in self.entries.chunk_by(|a, b| a.lane == b.lane) {
            let modifier = modifiers.map_or(0.0, |modifiers| modifiers[usize::from(entries[0].lane)]);
            let best = self.best_of(node, chunk, entries, first, modifier);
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
        for &lane in lanes {
            let bot = chunk.row(lane as usize);
            let running = chunk.running_target(lane as usize, node);
            let rows = inputs.rows(bot, set);
            self.entries.extend(rows.clone().zip(&inputs.keys(set)[rows]).map(|(row, key)| Entry {
                bot: bot as u32,
                row: row as u32,
                lane: lane as u16,
                is_running: Some(*key) == running,
            }));
        }
    }

    fn score_entries(&mut self, node: &Node, rows: &Rows, supply: &impl InputSupply) {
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
    }

    /// Picks among the entries of one lane, which start at the position `first`.
    #[inline]
    fn best_of(
        &self,
        node: &Node,
        chunk: &Chunk,
        entries: &[Entry],
        first: usize,
        modifier: f32,
    ) -> LaneBest {
        let lane = usize::from(entries[0].lane);
        let threshold = chunk.scope.threshold;
        let value_at = |position: usize| self.scores[position] + node.modifier + modifier;
        let when_at = |position: usize| self.whens.get(position).copied().unwrap_or(1.0);

        // The best of the candidates that are not running is found with no branch that depends on a value.
        let mut best_value = threshold;
        let mut best_row = None;
        let mut must_defer = false;
        let mut running = None;
        for (position, entry) in (first..).zip(entries) {
            if entry.is_running {
                // A game may offer one key twice, which is left to the general evaluator.
                must_defer |= running.replace((position, entry.row)).is_some();
                continue;
            }
            let value = value_at(position);
            let truth = when_at(position);
            let is_better = (truth == 1.0) & (value > best_value);
            must_defer |= truth.is_nan() | ((truth != 0.0) & value.is_nan());
            best_value = if is_better { value } else { best_value };
            best_row = if is_better { Some(entry.row) } else { best_row };
        }
        let mut best = LaneBest {
            lane,
            truth: f32::from(best_row.is_some()),
            value: best_value,
            row: best_row.unwrap_or_default(),
            is_running: false,
            eligible_running: None,
        };

        if let Some((position, row)) = running {
            let value = value_at(position);
            let truth = self.keeps.get(position).copied().unwrap_or_else(|| when_at(position));
            must_defer |= truth.is_nan() || (truth != 0.0 && value.is_nan());
            let is_committed = chunk.is_committed(lane, node);
            if truth == 1.0 && (is_committed || clears_threshold(value, threshold)) {
                let eligible_running =
                    Some(RunningCandidate { row, value: if is_committed { f32::INFINITY } else { value } });
                let is_weighted = matches!(chunk.scope.pick, Pick::Weighted { .. });
                let momentum = if is_weighted { 0.0 } else { chunk.scope.momentum };
                let is_stronger =
                    Strength::new(value, momentum, true) > Strength::new(best_value, momentum, false);
                if is_committed || is_stronger || best_row.is_none() {
                    let truth = if is_committed { COMMITTED } else { 1.0 };
                    best = LaneBest { truth, value, row, is_running: true, ..best };
                }
                best.eligible_running = eligible_running;
            }
        }
        LaneBest { truth: if must_defer { f32::NAN } else { best.truth }, ..best }
    }
}
