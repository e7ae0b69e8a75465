//! One thread's part in a tick: grouping bots by brain, reading their inputs and selecting, all without
//! changing the world.

use std::{
    ops::Range,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use bevy::prelude::*;
use smallvec::SmallVec;

use super::{
    costs::Stopwatch,
    slots::{BrainSlots, BrainVersion},
};
use crate::{
    brain::Layer,
    clock::due_by,
    controller::{
        BATCH_SIZE, Batch, BatchExtras, Choice, Evaluators, InputSupply, Inputs, Inspection, PackedExtras,
        PackedState, RunState, Selections, path_in,
    },
    plugin::{
        bot::{Bot, cadence::Cadence, suspend::BotPaused},
        bound::BoundBrain,
        history::History,
        inputs::{
            Readers, Subjects, TableSpan,
            gather::{Gatherer, LazyInputs, PackedBots},
            is_cheaper_by_table,
        },
        profile::{BatchProfile, Profiler},
        target::{ChosenTargets, Target},
    },
};

/// How many rows of a table a thread takes on at a time.
const CHUNK_SIZE: usize = BATCH_SIZE;

/// What all workers read in a tick.
pub(super) struct TickContext<'a> {
    pub world: &'a World,
    pub readers: &'a Readers,
    pub bots: Query<'a, 'a, (Entity, &'static Bot), Without<BotPaused>>,
    pub slots: &'a BrainSlots,
    pub now: Duration,
}

#[derive(Default)]
pub(super) struct Worker {
    /// The bots that have been collected for each brain's slot.
    groups: Vec<BrainGroup>,
    gatherer: Gatherer,
    evaluators: Evaluators,
    /// The bots that it met which must be written to before they can decide.
    pub unprepared: Vec<Entity>,
    pub output: WorkerOutput,
}

/// Bots of one brain that will decide in one batch.
#[derive(Default)]
struct BrainGroup {
    bots: Vec<Entity>,
    packed_states: Vec<PackedState>,
    /// Each bot's row in its table, if the bots were met in a sweep.
    table_rows: Vec<u32>,
    spans: Vec<TableSpan>,
    /// The positions of the bots that decide only if their inputs have changed.
    only_if_changed: Vec<usize>,
    /// It is kept from batch to batch for its memory.
    inputs: Option<Inputs>,
}

/// What a worker has selected, which has yet to be applied to the world.
#[derive(Default)]
pub(super) struct WorkerOutput {
    pub selections: Selections,
    /// An entry for each of the selections.
    pub details: Vec<SelectionDetails>,
    /// The bots that must [count an unchanged decision](RunState::count_unchanged_decision).
    pub unchanged: Vec<Entity>,
    /// The inputs of the bots whose winners are trees, end to end.
    pub tree_inputs: Vec<f32>,
    /// The decisions of the bots that a [`History`] watches.
    pub inspections: Vec<(Entity, Inspection)>,
    pub batches: Vec<BatchSummary>,
}

/// What applying a selection needs besides its winning path.
pub(super) struct SelectionDetails {
    pub bot: Entity,
    first_layer: LayerDetails,
    later_layers: Vec<LayerDetails>,
    /// Another bot has reserved one of its targets in this tick, so the selection is not applied.
    pub is_refused: bool,
    /// A hash of the bot's inputs, if it decides when they change.
    pub fingerprint: u64,
    /// The keys of the bot's candidates, if it decides when they change.
    pub offered: Box<[u64]>,
}

pub(super) struct LayerDetails {
    pub targets: ChosenTargets,
    /// The place of the bot's inputs in [`WorkerOutput::tree_inputs`]. It is empty unless a tree has won.
    pub tree_inputs: Range<usize>,
}

impl SelectionDetails {
    #[inline]
    pub fn layers(&self) -> impl Iterator<Item = &LayerDetails> + Clone {
        std::iter::once(&self.first_layer).chain(&self.later_layers)
    }
}

pub(super) struct BatchSummary {
    pub slot: usize,
    /// The place of the batch's selections in the worker's output.
    pub selections: Range<usize>,
    /// The place of its bots in [`WorkerOutput::unchanged`].
    pub unchanged: Range<usize>,
    /// How many bots decided, including those for which nothing changed.
    pub decisions: usize,
    pub time: Duration,
}

impl BrainGroup {
    #[inline(always)]
    fn add(&mut self, entity: Entity, packed: PackedState) {
        self.bots.push(entity);
        self.packed_states.push(packed);
    }

    /// Records that the bots added since the last call are in the table whose first entity is `table`.
    #[inline(always)]
    fn extend_span(&mut self, table: Entity) {
        let end = self.bots.len();
        match self.spans.last_mut() {
            Some(span) if span.table == table => span.bots.end = end,
            last => {
                let start = last.map_or(0, |span| span.bots.end);
                self.spans.push(TableSpan { table, bots: start..end });
            }
        }
    }

    /// Adds a bot if it is due, or will be if its inputs have changed. Returns whether it did.
    fn add_if_due(&mut self, entity: Entity, bot: &Bot, now: Duration) -> bool {
        let next = bot.header.next_decision;
        let due_by = due_by(now);
        if !next.is_due(due_by) {
            if !bot.watches_inputs(due_by) {
                return false;
            }
            self.only_if_changed.push(self.bots.len());
        }
        // A bot that has waited for the budget must be written to, to end its wait.
        self.add(entity, bot.header.packed.with(PackedState::MUST_REPORT, next.is_waiting()));
        true
    }

    fn clear(&mut self) {
        self.bots.clear();
        self.packed_states.clear();
        self.table_rows.clear();
        self.spans.clear();
    }
}

impl Worker {
    /// Selects for the due bots in its share of `tables`.
    ///
    /// Every thread is given the same tables, and claims chunks of them by counting up `next_chunk`.
    pub fn sweep<'a>(
        &mut self,
        context: &TickContext,
        tables: impl Iterator<Item = (&'a [Entity], &'a [Bot])>,
        next_chunk: &AtomicUsize,
    ) {
        self.groups.resize_with(context.slots.slot_count(), BrainGroup::default);
        let mut claimed = next_chunk.fetch_add(1, Ordering::Relaxed);
        let mut chunk = 0;
        for (entities, bots) in tables {
            for first in (0..bots.len()).step_by(CHUNK_SIZE) {
                if chunk == claimed {
                    self.sweep_chunk(context, entities, bots, first..bots.len().min(first + CHUNK_SIZE));
                    claimed = next_chunk.fetch_add(1, Ordering::Relaxed);
                }
                chunk += 1;
            }
        }
        self.select_for_all_groups(context);
    }

    /// Adds the due bots in some rows of a table to their groups, and selects for each group that fills up.
    fn sweep_chunk(&mut self, context: &TickContext, entities: &[Entity], bots: &[Bot], rows: Range<usize>) {
        let due_by = due_by(context.now);
        let chunk = &bots[rows.clone()];
        let table = entities[0];

        // In a crowd, a whole chunk usually has one brain and is due, and so can be copied at once.
        let is_like_first = |bot: &Bot| {
            (bot.header.brain_tag == chunk[0].header.brain_tag)
                & bot.header.next_decision.is_due_without_flags(due_by)
        };
        if let Some(slot) = context.slots.slot_of(&chunk[0])
            && chunk.iter().all(is_like_first)
        {
            if self.groups[slot].bots.len() + chunk.len() > BATCH_SIZE {
                self.select_for_group(context, slot);
            }
            let group = &mut self.groups[slot];
            group.bots.extend_from_slice(&entities[rows.clone()]);
            group.packed_states.extend(chunk.iter().map(|bot| bot.header.packed));
            group.table_rows.extend(rows.start as u32..rows.end as u32);
            group.extend_span(table);
            return;
        }

        for ((row, &entity), bot) in rows.clone().zip(&entities[rows]).zip(chunk) {
            let slot = match context.slots.slot_of(bot) {
                Some(slot) if bot.header.next_decision.is_due_without_flags(due_by) => {
                    self.groups[slot].add(entity, bot.header.packed);
                    slot
                }
                Some(slot) if !context.slots.needs_preparing(bot, context.world) => {
                    if !self.groups[slot].add_if_due(entity, bot, context.now) {
                        continue;
                    }
                    slot
                }
                _ => {
                    self.unprepared.push(entity);
                    continue;
                }
            };
            let group = &mut self.groups[slot];
            group.table_rows.push(row as u32);
            group.extend_span(table);
            if group.bots.len() >= BATCH_SIZE {
                self.select_for_group(context, slot);
            }
        }
    }

    /// Selects for those of some bots that are due.
    pub fn select_for(&mut self, context: &TickContext, bots: impl Iterator<Item = Entity>) {
        self.groups.resize_with(context.slots.slot_count(), BrainGroup::default);
        for entity in bots {
            // Since the bot was listed, a tree's instant action may have despawned it or given it another
            // brain.
            let Ok((_, bot)) = context.bots.get(entity) else { continue };
            let Some(slot) = context.slots.slot_of(bot) else { continue };
            let group = &mut self.groups[slot];
            if group.add_if_due(entity, bot, context.now) && group.bots.len() >= BATCH_SIZE {
                self.select_for_group(context, slot);
            }
        }
        self.select_for_all_groups(context);
    }

    fn select_for_all_groups(&mut self, context: &TickContext) {
        for slot in 0..self.groups.len() {
            self.select_for_group(context, slot);
        }
    }

    /// Reads the inputs of one group, adds its selections to the output, and empties it.
    fn select_for_group(&mut self, context: &TickContext, slot: usize) {
        let &TickContext { world, readers, slots, now, .. } = context;
        let Some(BrainVersion { bound, .. }) = slots.get(slot) else { return };
        let BrainGroup { bots, packed_states, table_rows, spans, only_if_changed, inputs } =
            &mut self.groups[slot];
        if bots.is_empty() {
            return;
        }
        let _span = info_span!("ganas::select", brain = bound.brain.path(), bots = bots.len()).entered();
        let stopwatch = Stopwatch::start(world);

        inputs.take_if(|inputs| !Arc::ptr_eq(&inputs.brain().0, &bound.brain.0));
        let inputs = inputs.get_or_insert_with(|| Inputs::new(&bound.brain, 0));
        let bot_in =
            |row: usize| context.bots.get_inner(bots[row]).expect("the world is not changed meanwhile").1;
        let subjects = Subjects { bots, rows: table_rows, spans, candidates: &[] };
        let mut extras = BatchExtras::new();
        // A fold with no early exit is vectorised, which `any` is not.
        let any_has = |flag: u32| packed_states.iter().fold(false, |any, packed| any | packed.has(flag));
        if any_has(PackedState::HAS_EXTRAS) {
            find_extras(context, subjects, &mut extras);
            PackedExtras::preload(&extras, &bound.brain, any_has(PackedState::HAS_LAYERS));
        }

        let profiler = Profiler::running_in(world);
        self.gatherer.profile = profiler.map(|_| BatchProfile::new(bound));
        let packed = PackedBots { states: packed_states, extras: &extras };
        let mut lazy = self.gatherer.begin(world, readers, bound, subjects, packed, inputs);

        // The flag is tested first, to spare most bots the look-up.
        let decides_on_change = |packed: PackedState, row: usize| {
            packed.has(PackedState::MUST_REPORT) && bot_in(row).cadence() == Cadence::OnChange
        };
        // Noticing any change, and explaining why a node lost, both take every value.
        let history = world.get_resource::<History>();
        if !bound.sets.is_empty() {
            lazy.fetch_all_for((0..bots.len()).filter(|row| decides_on_change(packed_states[*row], *row)));
            let watched = history.iter().flat_map(|history| &history.tracks);
            lazy.fetch_all_for(watched.filter_map(|track| bots.iter().position(|bot| *bot == track.bot)));
        }

        let mut decisions = bots.len();
        for row in only_if_changed.drain(..) {
            if has_same_inputs(bot_in(row), lazy.inputs(), row) {
                packed_states[row] = PackedState::SKIPPED;
                decisions -= 1;
            }
        }

        let output = &mut self.output;
        let first_new = output.details.len();
        let state_in = |row: u32| -> &RunState { &bot_in(row as usize).state.run_state };
        let batch = Batch {
            brain: &bound.brain,
            first_row: 0,
            packed_states,
            extras: &extras,
            states: &state_in,
            now,
        };
        if bound.sets.is_empty() && profiler.is_none() {
            self.evaluators.select(&batch, &mut lazy.inputs(), &mut output.selections);
        } else {
            self.evaluators.select(&batch, &mut lazy, &mut output.selections);
        }

        for selection in &output.selections.list[first_new..] {
            let row = selection.row as usize;
            let won = output.selections.won(selection);
            // A bot that has an order is never simple, which spares most bots the look-up.
            let ordered = (!packed_states[row].is_simple()).then(|| bot_in(row));
            let mut details_of = |layer: &Layer| {
                let path = path_in(&bound.brain, won, layer.id);
                LayerDetails {
                    targets: chosen_targets(bound, path, &lazy, ordered),
                    tree_inputs: copy_tree_inputs(bound, path, row, &mut lazy, &mut output.tree_inputs),
                }
            };
            let first_layer = details_of(&bound.brain.0.layers[0]);
            let later_layers = bound.brain.0.layers[1..].iter().map(details_of).collect();
            let inputs = lazy.inputs();
            let decides_on_change = decides_on_change(packed_states[row], row);
            output.details.push(SelectionDetails {
                bot: bots[row],
                first_layer,
                later_layers,
                is_refused: false,
                fingerprint: if decides_on_change { inputs.fingerprint(row) } else { 0 },
                offered: if decides_on_change { inputs.offered(row).collect() } else { Box::default() },
            });
        }

        if let Some(history) = history {
            inspect_watched(history, bots, &batch, lazy.inputs(), &mut output.inspections);
        }
        if let Some((profile, profiler)) = self.gatherer.profile.take().zip(profiler) {
            profile.add_to(profiler);
        }
        let selections = first_new..output.details.len();
        let first_unchanged = output.unchanged.len();
        output.unchanged.extend(output.selections.unchanged.drain(..).map(|row| bots[row as usize]));
        let unchanged = first_unchanged..output.unchanged.len();
        output.batches.push(BatchSummary { slot, selections, unchanged, decisions, time: stopwatch.read() });
        self.groups[slot].clear();
    }
}

/// Lists the packed extras of some bots.
fn find_extras<'a>(context: &TickContext<'a>, subjects: Subjects, extras: &mut BatchExtras<'a>) {
    let tables = context.bots.contiguous_iter_inner().ok();
    let Some(tables) =
        tables.filter(|tables| is_cheaper_by_table(subjects, tables.size_hint().1.unwrap_or(0)))
    else {
        extras.extend(subjects.bots.iter().map(|bot| context.bots.get_inner(*bot).ok()?.1.packed_extras()));
        return;
    };
    extras.resize(subjects.bots.len(), None);
    for (entities, bots) in tables {
        for span in subjects.spans.iter().filter(|span| span.table == entities[0]) {
            for (row, extras) in subjects.rows[span.bots.clone()].iter().zip(&mut extras[span.bots.clone()]) {
                *extras = bots[*row as usize].packed_extras();
            }
        }
    }
}

/// If a tree has won, appends the inputs that it sees to `copied`. Returns where they are.
#[inline]
fn copy_tree_inputs(
    bound: &BoundBrain,
    won: &[Choice],
    row: usize,
    inputs: &mut LazyInputs,
    copied: &mut Vec<f32>,
) -> Range<usize> {
    let nodes = bound.brain.nodes();
    let first = copied.len();
    if let Some(winner) = won.last().filter(|choice| nodes[choice.node].tree().is_some()) {
        let candidate = won.iter().rev().find_map(|choice| nodes[choice.node].for_each.zip(choice.row));
        if let Some((set, candidate_row)) = candidate {
            let read_by_tree = bound.nodes[winner.node].tree_target_inputs.iter();
            for input in read_by_tree.filter(|input| bound.brain.inputs()[**input].set == Some(set)) {
                inputs.fetch(*input, [candidate_row].into_iter());
            }
        }
        copied.extend(inputs.inputs().as_seen_by(row, candidate));
    }
    first..copied.len()
}

/// The targets along one layer's winning path. `ordered` is the bot, if it may have an order.
#[inline]
fn chosen_targets(
    bound: &BoundBrain,
    won: &[Choice],
    inputs: &LazyInputs,
    ordered: Option<&Bot>,
) -> ChosenTargets {
    let Some(winner) = won.last() else { return default() };
    if winner.target.is_none() {
        let is_ordered =
            |bot: &&Bot| bot.state.run_state.ordered_target_for(&bound.brain, winner.node).is_some();
        let target = ordered.filter(is_ordered).and_then(|bot| bot.state.order_target());
        return ChosenTargets::default().with_targets(&[], target);
    }
    let candidate =
        |choice: &Choice| Some(inputs.candidate(bound.brain.nodes()[choice.node].for_each?, choice.row?));
    let mut outer: SmallVec<[Target; 2]> = won.iter().filter_map(candidate).collect();
    let innermost = outer.pop();
    bound.nodes[winner.node].targets.with_targets(&outer, innermost)
}

/// Whether a row of `inputs` has the values and the candidates that a bot last decided on.
fn has_same_inputs(bot: &Bot, inputs: &Inputs, row: usize) -> bool {
    let Some(last) = &bot.state.timing else { return false };
    inputs.fingerprint(row) == last.fingerprint && inputs.offered(row).eq(last.offered.iter().copied())
}

/// Keeps the whole decision of each bot of a batch that the history watches.
fn inspect_watched(
    history: &History,
    bots: &[Entity],
    batch: &Batch,
    inputs: &Inputs,
    inspections: &mut Vec<(Entity, Inspection)>,
) {
    for track in &history.tracks {
        if let Some(row) = bots.iter().position(|bot| *bot == track.bot)
            && batch.packed_states[row] != PackedState::SKIPPED
        {
            let state = (batch.states)(row as u32);
            inspections.push((track.bot, Inspection::new(inputs, row, state, batch.now)));
        }
    }
}
