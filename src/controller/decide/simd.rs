//! The quickest way to a decision: scoring and picking both in vectors, with no look at most bots' states.
//!
//! It leaves targets, draws, fall-backs and NaNs to [the thorough way](super::thorough).

use super::{Batch, Picks};
use crate::{
    brain::{Commit, Node, Pick, Scope, Then},
    controller::{
        rules::eligibility::is_switched_on,
        state::{Choice, PackedState, RunState},
    },
    score::{Column, ColumnScorer, Gather, ROWS, vectorised},
};

/// Among truths, a yes for a node that is committed too.
const COMMITTED: f32 = 2.0;
/// In place of the winner, when a NaN was read.
const READ_NAN: u32 = PackedState::NO_NODE - 1;

#[derive(Debug, Default)]
pub(crate) struct SimdEvaluator {
    /// For each scope, the bots that have won their way into it.
    queues: Vec<Vec<u32>>,
    /// The scopes whose queues are not empty, each with its depth.
    entered: Vec<(usize, usize)>,
    columns: Box<Columns>,
}

#[derive(Debug, Default)]
struct Columns {
    packed_states: Column<PackedState>,
    values: Column,
    truths: Column,
    keeps: Column,
    /// Of the winner so far, or NaN while there is none of the rank in hand.
    strengths: Column,
    winners: Column<u32>,
}

/// Some bots of a batch, in rising order.
struct Rows<'a, 'b>(&'a Batch<'b>, &'a [u32]);

impl Rows<'_, '_> {
    /// `all` starts at the row `base`.
    #[inline]
    fn select<T: Copy>(&self, all: &[T], base: u32, column: &mut [T]) {
        match self.1 {
            [first, .., last] if (last - first) as usize + 1 == self.1.len() => {
                column.copy_from_slice(&all[(first - base) as usize..=(last - base) as usize]);
            }
            rows => column.iter_mut().zip(rows).for_each(|(value, row)| *value = all[(row - base) as usize]),
        }
    }
}

impl Gather for Rows<'_, '_> {
    fn gather(&self, input: usize, column: &mut [f32]) {
        self.select(self.0.inputs.values(input), 0, column);
    }
}

impl SimdEvaluator {
    /// Adds to `picks` the bots that have something to do, and to `left` those that it cannot decide for.
    pub fn choose(
        &mut self,
        batch: &Batch,
        sheet: &mut ColumnScorer,
        picks: &mut Picks,
        left: &mut Vec<u32>,
    ) {
        let brain = batch.inputs.brain();
        self.queues.resize_with(self.queues.len().max(brain.0.scopes.len()), Vec::new);
        let everyone = batch.rows();
        if brain.0.has_draws || !brain.0.scopes[0].is_plain {
            return left.extend(everyone.filter(|row| batch.packed(*row) != PackedState::SKIPPED));
        }
        self.queues[0].extend(everyone);
        self.entered.push((0, 0));
        while let Some((position, depth)) = self.entered.pop() {
            let scope = &brain.0.scopes[position];
            let mut queue = std::mem::take(&mut self.queues[position]);
            if scope.is_plain {
                for rows in queue.chunks(ROWS) {
                    self.columns.hold_contest(&Rows(batch, rows), scope, depth, sheet);
                    self.send_on(&Rows(batch, rows), depth, picks, left);
                }
                for node in brain.nodes_in(scope) {
                    if let Then::Scope(inner) = node.then
                        && !self.queues[inner].is_empty()
                    {
                        self.entered.push((inner, depth + 1));
                    }
                }
            } else {
                left.extend(&queue);
            }
            queue.clear();
            self.queues[position] = queue;
        }
    }

    fn send_on(&mut self, Rows(batch, rows): &Rows, depth: usize, picks: &mut Picks, left: &mut Vec<u32>) {
        let brain = batch.inputs.brain();
        for ((&row, &winner), &packed) in
            rows.iter().zip(self.columns.winners.iter()).zip(self.columns.packed_states.iter())
        {
            // An idle bot that finds an inner scope empty has yet to fall back.
            if packed.is_content_with(winner) && (depth == 0 || winner != PackedState::NO_NODE) {
                continue;
            }
            match brain.nodes().get(winner as usize) {
                _ if !packed.is_plain() => left.extend((packed != PackedState::SKIPPED).then_some(row)),
                Some(Node { then: Then::Scope(inner), .. }) => self.queues[*inner].push(row),
                None if depth > 0 || winner == READ_NAN => left.push(row),
                node => {
                    let lineage = node.into_iter().flat_map(|node| brain.lineage(node));
                    let upwards = lineage.map(|node| Choice { node: node.index, target: None, row: None });
                    picks.add(row, upwards, None).reverse();
                }
            }
        }
    }
}

impl Columns {
    fn hold_contest(&mut self, rows: &Rows, scope: &Scope, depth: usize, sheet: &mut ColumnScorer) {
        let Rows(batch, numbers) = rows;
        let length = sheet.begin(rows.1.len());
        let packed_states = &mut self.packed_states[..numbers.len()];
        rows.select(batch.packed_states, batch.first, packed_states);
        let must_consult =
            packed_states.iter().fold(false, |any, packed| any | packed.has(PackedState::HAS_EXTRAS));
        let consulted: Option<[Option<&RunState>; ROWS]> = must_consult.then(|| {
            let wanted = |lane: usize| {
                numbers.get(lane).filter(|_| self.packed_states[lane].has(PackedState::HAS_EXTRAS))
            };
            std::array::from_fn(|lane| wanted(lane).map(|row| batch.state(*row)))
        });
        self.winners[..length].fill(PackedState::NO_NODE);
        let mut rank = None;
        for node in scope.by_rank.iter().map(|node| &batch.inputs.brain().nodes()[*node]) {
            if rank.replace(node.rank) != Some(node.rank) {
                self.strengths[..length].fill(f32::NAN);
            }
            sheet.score(&node.score, rows, &mut self.values[..length]);
            if node.modifier != 0.0 {
                self.values[..length].iter_mut().for_each(|value| *value += node.modifier);
            }
            let is_open =
                node.when.is_none() && node.keep.is_none() && node.commit == Commit::Never && !must_consult;
            if !is_open {
                self.open_gates(rows, node, depth, sheet, length);
            }
            for (lane, state) in
                consulted.iter().flatten().enumerate().filter_map(|(lane, state)| Some((lane, (*state)?)))
            {
                self.values[lane] += state.personality().modifier_of(node.key);
                if !is_switched_on(node, state) || state.resting_until(node, None, batch.now).is_some() {
                    self.truths[lane] = 0.0;
                }
            }
            let Self { packed_states, values, truths, strengths, winners, .. } = self;
            challenge(
                scope,
                node,
                &packed_states[..],
                &values[..],
                (!is_open).then_some(&truths[..]),
                &mut strengths[..],
                &mut winners[..length],
            );
        }
    }

    fn open_gates(
        &mut self,
        rows: &Rows,
        node: &Node,
        depth: usize,
        sheet: &mut ColumnScorer,
        length: usize,
    ) {
        let Rows(batch, numbers) = rows;
        match &node.when {
            Some(when) => sheet.truth(when, rows, &mut self.truths[..length]),
            None => self.truths[..length].fill(1.0),
        }
        if let Some(keep) = &node.keep {
            sheet.truth(keep, rows, &mut self.keeps[..length]);
        } else if node.commit == Commit::Never {
            return;
        }
        for (lane, row) in
            numbers.iter().enumerate().filter(|(lane, _)| node.contains(self.packed_states[*lane].node()))
        {
            let is_committed = match node.commit {
                Commit::For(_) => {
                    batch.state(*row).step(depth).is_some_and(|step| step.is_committed(node, batch.now))
                }
                other => other == Commit::UntilDone,
            };
            let truth = if node.keep.is_some() { self.keeps[lane] } else { self.truths[lane] };
            self.truths[lane] = if is_committed { truth * COMMITTED } else { truth };
        }
    }
}

vectorised! {
    /// The rules of [`pick`](super::pick::pick), for one node against the winner so far. With no truths, all are 1.
    fn challenge(scope: &Scope, node: &Node, packed_states: &[PackedState], values: &[f32], truths: Option<&[f32]>, strengths: &mut [f32], winners: &mut [u32]) {
        let length = winners.len();
let packed_states = &packed_states[..length];
let values = &values[..length];
let strengths = &mut strengths[..length];
let first = node.index as u32;
let count = (node.end - node.index) as u32;
let momentum = scope.momentum;
let threshold = scope.threshold;
        macro_rules! contest {
            ($by_value:expr, $lane:ident => $truth:expr) => {
                for $lane in 0..length {
let value = values[$lane];
let best = strengths[$lane];
let winner = winners[$lane];
                    let (truth, by_value): (f32, bool) = ($truth, $by_value);
let is_running = packed_states[$lane].node().wrapping_sub(first) < count;
let is_committed = truth == COMMITTED;
                    let boosted = if is_running { value + momentum } else { value };
                    let strength = if is_committed { f32::INFINITY } else if by_value { boosted } else { 0.0 };
                    let is_ahead = best.is_nan() | (strength > best) | ((strength == best) & is_running & by_value);
                    let wins = is_committed | ((truth == 1.0) & (value > threshold) & is_ahead);
                    let is_spoilt = (winner == READ_NAN) | truth.is_nan() | ((truth != 0.0) & value.is_nan());
                    strengths[$lane] = if wins { strength } else { best };
                    winners[$lane] = if is_spoilt { READ_NAN } else if wins { first } else { winner };
                }
            };
        }
        match (scope.pick == Pick::Best, truths.map(|truths| &truths[..length])) {
            (true, None) => contest!(true, lane => 1.0),
            (false, None) => contest!(false, lane => 1.0),
            (by_value, Some(truths)) => contest!(by_value, lane => truths[lane]),
        }
    }
}
