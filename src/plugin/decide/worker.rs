//! One thread's part in a tick: sorting bots by brain, reading their inputs and choosing, all without changing the world.

use std::{
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};

use bevy::prelude::*;

use super::{cohorts::Cohorts, costs::Stopwatch, horizon};
use crate::{
    controller::{BATCH, Batch, Evaluators, Inputs, Inspection, PackedState, Picks, RunState},
    plugin::{
        bot::{Bot, cadence::Cadence},
        history::History,
        inputs::{Readers, Span, Subjects, gather::Gatherer},
        target::Target,
    },
};

/// How many bots a thread takes on at a time.
const PIECE: usize = BATCH;

pub(super) struct Shared<'a> {
    pub world: &'a World,
    pub readers: &'a Readers,
    pub cohorts: &'a Cohorts,
    pub now: Duration,
}

#[derive(Default)]
pub(super) struct Worker {
    /// For each cohort's slot.
    parties: Vec<Party>,
    gatherer: Gatherer,
    evaluators: Evaluators,
    pub strangers: Vec<Entity>,
    pub output: Output,
}

/// Bots of one brain that will decide together.
#[derive(Default)]
struct Party {
    bots: Vec<Entity>,
    packed_states: Vec<PackedState>,
    /// Where they are stored, if they were met in a sweep.
    rows: Vec<u32>,
    spans: Vec<Span>,
    /// Those that decide only if their inputs have changed.
    watching: Vec<usize>,
    inputs: Option<Inputs>,
}

/// What is yet to be done to the world.
#[derive(Default)]
pub(super) struct Output {
    pub picks: Picks,
    /// One for each of those.
    pub notes: Vec<Note>,
    pub tree_inputs: Vec<f32>,
    /// The decisions of the bots that a [`History`] watches.
    pub moments: Vec<(Entity, Inspection)>,
    pub batches: Vec<Tally>,
}

pub(super) struct Note {
    pub bot: Entity,
    pub target: Option<Target>,
    pub fingerprint: u64,
    pub offered: Box<[u64]>,
    /// Among `tree_inputs`, if a tree has won.
    pub inputs: Range<usize>,
}

pub(super) struct Tally {
    pub slot: usize,
    pub notes: Range<usize>,
    pub decisions: usize,
    pub time: Duration,
}

impl Party {
    #[inline(always)]
    fn add(&mut self, entity: Entity, packed: PackedState) {
        self.bots.push(entity);
        self.packed_states.push(packed);
    }

    /// The bots that were added last are in the table whose first entity is given.
    #[inline(always)]
    fn extend_span(&mut self, table: Entity) {
        let end = self.bots.len();
        match self.spans.last_mut() {
            Some(span) if span.table == table => span.bots.end = end,
            last => {
                let start = last.map_or(0, |span| span.bots.end);
                self.spans.push(Span { table, bots: start..end });
            }
        }
    }

    /// Says whether it is due, or may be.
    fn add_if_due(&mut self, entity: Entity, bot: &Bot, now: Duration) -> bool {
        let is_due = bot.header.turn.is_due(horizon(now));
        let timing =
            (!is_due && bot.header.turn.is_watchful()).then_some(&bot.mind.timing).and_then(Option::as_ref);
        let watching = timing
            .filter(|timing| timing.cadence == Cadence::OnChange && bot.mind.held_until() <= horizon(now));
        self.watching.extend(watching.map(|_| self.bots.len()));
        if is_due || watching.is_some() {
            self.add(entity, bot.header.packed.with(PackedState::MUST_REPORT, bot.header.turn.is_waiting()));
        }
        is_due || watching.is_some()
    }
}

impl Worker {
    /// Every thread is given the same tables, and takes the pieces of them that it gets to first.
    pub fn sweep<'a>(
        &mut self,
        shared: &Shared,
        tables: impl Iterator<Item = (&'a [Entity], &'a [Bot])>,
        next_piece: &AtomicUsize,
    ) {
        self.parties.resize_with(shared.cohorts.slot_count(), Party::default);
        let mut own = next_piece.fetch_add(1, Ordering::Relaxed);
        let pieces = tables.flat_map(|(entities, bots)| {
            (0..bots.len())
                .step_by(PIECE)
                .map(move |first| (entities, bots, first..bots.len().min(first + PIECE)))
        });
        for (number, (entities, bots, rows)) in pieces.enumerate() {
            if number == own {
                self.sweep_piece(shared, entities, bots, rows);
                own = next_piece.fetch_add(1, Ordering::Relaxed);
            }
        }
        (0..self.parties.len()).for_each(|slot| self.choose(shared, slot));
    }

    fn sweep_piece(&mut self, shared: &Shared, entities: &[Entity], bots: &[Bot], rows: Range<usize>) {
        let horizon = horizon(shared.now);
        let piece = &bots[rows.clone()];
        let table = entities[0];
        let is_like_the_first = |bot: &Bot| {
            (bot.header.cohort == piece[0].header.cohort) & bot.header.turn.is_simply_due(horizon)
        };
        if let Some(slot) = shared.cohorts.slot_of(&piece[0]).filter(|_| piece.iter().all(is_like_the_first))
        {
            if self.parties[slot].bots.len() + piece.len() > BATCH {
                self.choose(shared, slot);
            }
            let party = &mut self.parties[slot];
            party.bots.extend_from_slice(&entities[rows.clone()]);
            party.packed_states.extend(piece.iter().map(|bot| bot.header.packed));
            party.rows.extend(rows.start as u32..rows.end as u32);
            return party.extend_span(table);
        }
        for ((row, &entity), bot) in rows.clone().zip(&entities[rows]).zip(piece) {
            let slot = match shared.cohorts.slot_of(bot) {
                Some(slot) if bot.header.turn.is_simply_due(horizon) => {
                    self.parties[slot].add(entity, bot.header.packed);
                    slot
                }
                Some(slot) if !shared.cohorts.is_stranger(bot, shared.world) => {
                    if !self.parties[slot].add_if_due(entity, bot, shared.now) {
                        continue;
                    }
                    slot
                }
                _ => {
                    self.strangers.push(entity);
                    continue;
                }
            };
            let party = &mut self.parties[slot];
            party.rows.push(row as u32);
            party.extend_span(table);
            if party.bots.len() >= BATCH {
                self.choose(shared, slot);
            }
        }
    }

    pub fn choose_for(&mut self, shared: &Shared, bots: impl Iterator<Item = Entity>) {
        self.parties.resize_with(shared.cohorts.slot_count(), Party::default);
        for (entity, bot) in bots.filter_map(|entity| Some((entity, shared.world.get::<Bot>(entity)?))) {
            // Since it was called, a tree's instant action may have given it another brain.
            let Some(slot) = shared.cohorts.slot_of(bot) else { continue };
            if self.parties[slot].add_if_due(entity, bot, shared.now)
                && self.parties[slot].bots.len() >= BATCH
            {
                self.choose(shared, slot);
            }
        }
        (0..self.parties.len()).for_each(|slot| self.choose(shared, slot));
    }

    fn choose(&mut self, &Shared { world, readers, cohorts, now }: &Shared, slot: usize) {
        let Party { bots, packed_states, rows, spans, watching, inputs } = &mut self.parties[slot];
        let Some(bound) = cohorts.get(slot).map(|cohort| &cohort.bound).filter(|_| !bots.is_empty()) else {
            return;
        };
        let stopwatch = Stopwatch::start(world);
        let brain = &bound.brain;
        let output = &mut self.output;
        inputs.take_if(|inputs| !std::sync::Arc::ptr_eq(&inputs.brain().0, &brain.0));
        let inputs = inputs.get_or_insert_with(|| Inputs::new(brain, 0));
        self.gatherer.gather(world, readers, bound, Subjects { bots, rows, spans, candidates: &[] }, inputs);
        let bot =
            |row: u32| world.get::<Bot>(bots[row as usize]).expect("the world is not changed meanwhile");
        let is_unchanged = |row: &usize| {
            bot(*row as u32).mind.timing.as_ref().is_some_and(|last| {
                inputs.fingerprint(*row) == last.fingerprint
                    && inputs.offered(*row).eq(last.offered.iter().copied())
            })
        };
        let mut decisions = bots.len();
        for row in watching.drain(..).filter(is_unchanged) {
            packed_states[row] = PackedState::SKIPPED;
            decisions = decisions - 1;
        }

        let state = |row: u32| -> &RunState { &bot(row).mind.state };
        let first = output.notes.len();
        self.evaluators
            .choose(&Batch { inputs, first: 0, packed_states, states: &state, now }, &mut output.picks);
        for picked in &output.picks.list[first..] {
            let row = picked.row as usize;
            let won = output.picks.won(picked);
            let start = output.tree_inputs.len();
            let candidate =
                won.iter().rev().find_map(|choice| brain.nodes()[choice.node].for_each.zip(choice.row));
            if won.last().is_some_and(|choice| brain.nodes()[choice.node].tree().is_some()) {
                output.tree_inputs.extend(inputs.as_seen_by(row, candidate));
            }
            let is_watchful = packed_states[row].has(PackedState::MUST_REPORT)
                && bot(picked.row).cadence() == Cadence::OnChange;
            output.notes.push(Note {
                bot: bots[row],
                target: candidate.map(|(set, row)| self.gatherer.candidate(set, row)),
                fingerprint: if is_watchful { inputs.fingerprint(row) } else { 0 },
                offered: if is_watchful { inputs.offered(row).collect() } else { Box::default() },
                inputs: start..output.tree_inputs.len(),
            });
        }
        for track in world.get_resource::<History>().iter().flat_map(|history| &history.tracks) {
            if let Some(row) = bots
                .iter()
                .position(|bot| *bot == track.bot)
                .filter(|row| packed_states[*row] != PackedState::SKIPPED)
            {
                output.moments.push((track.bot, Inspection::new(inputs, row, state(row as u32), now)));
            }
        }
        output.batches.push(Tally {
            slot,
            notes: first..output.notes.len(),
            decisions,
            time: stopwatch.read(),
        });
        bots.clear();
        packed_states.clear();
        rows.clear();
        spans.clear();
    }
}
