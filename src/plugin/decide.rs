//! One tick of deciding: which bots are due, what each selects, and then all the stops and all the starts.
//!
//! Selecting only reads the world, so threads can share it. Only the bots for which something changes are
//! then written to.

mod apply;
mod budget;
mod costs;
mod inspect;
mod pending;
mod reserve;
mod slots;
mod trees;
mod warnings;
mod worker;

use std::{
    mem,
    sync::{Arc, atomic::AtomicUsize},
    time::Duration,
};

use bevy::{prelude::*, tasks::ComputeTaskPool};
use smallvec::SmallVec;

pub(crate) use budget::BudgetTicks;
pub use budget::DecisionBudget;
pub use costs::DecisionCosts;
pub use inspect::inspect;
pub(crate) use inspect::{ScoredCandidate, score_candidates};

use self::{
    apply::Applier,
    budget::BudgetQueue,
    costs::Stopwatch,
    reserve::Claimant,
    slots::BrainSlots,
    worker::{TickContext, Worker, WorkerOutput},
};
use super::{
    actions::{
        Actions,
        channel::{RunEvent, RunReport},
    },
    bot::{
        Bot,
        events::{Announcer, Ending},
        header::BotHeader,
        suspend::BotPaused,
    },
    clock::Clock,
    diagnostics::TickCounts,
    history,
    inputs::with_readers,
    link::Brains,
    profile::{Cost, Profiler},
    target::Target,
};
use crate::{
    clock::{Nanos, due_by},
    controller::BATCH_SIZE,
    hash::mix,
};

/// With fewer bots than this for each thread, waking a thread costs more than it saves.
const MIN_BOTS_PER_THREAD: usize = 4096;

type BotQuery = QueryState<(Entity, &'static Bot), Without<BotPaused>>;
type BotQueryMut = QueryState<(Entity, &'static mut Bot), Without<BotPaused>>;

/// The most threads that decide.
#[derive(Resource)]
pub(crate) struct MaxThreads(pub usize);

/// Counts the bots that the game gave no seed. Each is seeded from its number, in the order in which they
/// first decide.
#[derive(Resource, Default)]
pub(crate) struct SeedsGiven(pub u64);

/// The working memory of the [`decide`] system, kept from tick to tick.
#[derive(Default)]
pub(crate) struct Decider {
    now: Duration,
    slots: BrainSlots,
    /// A worker for each thread.
    workers: Vec<Worker>,
    applier: Applier,
    budget_queue: BudgetQueue,
    reports: Vec<RunReport>,
    /// The bots that are looked up one by one, and not in the sweep of their tables.
    listed: Vec<Entity>,
    claimants: Vec<Claimant>,
}

/// The system that makes bots decide, and stops and starts their actions.
pub(crate) fn decide(
    world: &mut World,
    bots: &mut BotQuery,
    bots_mut: &mut BotQueryMut,
    mut decider: Local<Decider>,
) {
    let _span = info_span!("ganas::decide").entered();
    let decider = &mut *decider;
    let stopwatch = Stopwatch::start(world);
    let now = world.resource::<Clock>().now();
    decider.now = now;
    decider.slots.drop_replaced(world.resource());
    decider.applier.pending.is_observed = Announcer::begin_tick(world);
    decider.receive_reports(world);
    let has_reserved_targets = reserve::find_claims(world, bots);

    let budget = world.get_resource::<DecisionBudget>().copied();
    if let Some(budget) = budget {
        decider.list_within_budget(world, budget, bots, bots_mut);
    } else {
        decider.sweep(world, bots);
        decider.prepare_listed(world);
    }
    let is_burst = budget.is_none() && decider.listed.len() > BATCH_SIZE;

    loop {
        // A bot that another has beaten to a target chooses again. Each round takes a target, so this ends.
        loop {
            decider.select_for_listed(world, bots);
            if has_reserved_targets {
                let Decider { workers, claimants, listed, .. } = decider;
                reserve::settle_claims(world, workers, claimants, listed);
            }
            for worker in &mut decider.workers {
                decider.applier.apply(world, bots_mut, &decider.slots, &mut worker.output, now);
            }
            if decider.listed.is_empty() {
                break;
            }
        }

        // A tree learns only now that its last leaf ended a tick ago. Its bot decides again at once, as it
        // would have after a plain action. Only a resumed tree lists its bot again, so this ends too.
        decider.applier.tick_trees(world, now, &mut decider.listed);
        if budget.is_some() || decider.listed.is_empty() {
            break;
        }
    }
    decider.listed.clear();
    decider.applier.end_tick();

    let starts = decider.applier.pending.start_count() as u64;
    let switching = stopwatch.restarted();
    decider.applier.pending.apply_stops(world);
    decider.applier.pending.apply_starts(world, now);
    let switching = Cost { time: switching.read(), count: starts };
    history::finish_tick(world, now);
    Announcer::end_tick(world);

    let decisions = mem::take(&mut decider.applier.decisions);
    if is_burst {
        decider.release_memory();
    }
    if let Some(mut counts) = world.get_resource_mut::<TickCounts>() {
        counts.decisions = decisions;
    }
    if let Some(mut costs) = world.get_resource_mut::<DecisionCosts>() {
        costs.record_tick(stopwatch, decisions);
    }
    if let Some(profiler) = Profiler::running_in(world) {
        profiler.add_tick(stopwatch.read(), switching);
    }
}

impl Decider {
    /// Frees the lists that a whole crowd's starting at once has grown far longer than any later tick needs.
    fn release_memory(&mut self) {
        self.listed = Vec::new();
        for worker in &mut self.workers {
            worker.unprepared = Vec::new();
            worker.output = WorkerOutput::default();
        }
        self.applier.pending.release_memory();
    }

    /// Ends the runs that are over, and holds those that may not be interrupted.
    fn receive_reports(&mut self, world: &mut World) {
        world.resource::<Actions>().channel.begin_tick(self.now, &mut self.reports);
        for RunReport { ticket, event } in self.reports.drain(..) {
            let Some(mut bot) = world.get_mut::<Bot>(ticket.bot) else { continue };
            let bot = bot.bypass_change_detection();
            let seed = bot.state.seed();
            let state = &mut *bot.state;
            let Some(index) = state.layer_of_run(ticket.number) else { continue };
            let node = state.layer(index).and_then(|layer| state.node_of(layer));
            // A leaf's outcome is kept until its tree asks for it.
            let layer_to_finish = node.filter(|node| node.tree().is_none()).map(|node| node.layer);
            let run = state.layer_mut(index).find_run(ticket.number);
            let Some(running) = run.filter(|running| running.outcome.is_none()) else { continue };

            match event {
                RunEvent::HeldUntil(time) => running.held_until = time,
                RunEvent::Ended(outcome) => {
                    running.outcome = Some(outcome);
                    self.applier.pending.stop(ticket.bot, seed, running);
                    state.is_awake = true;
                    if let Some((layer, bound)) = layer_to_finish.zip(state.bound.as_ref()) {
                        state.run_state.finish_layer(&bound.brain, layer, outcome, self.now);
                        state.layer_mut(index).running.clear();
                    }
                }
            }
            bot.update_header();
            if let RunEvent::Ended(outcome) = event {
                let ending = Ending { run: Some(ticket.number), layer: index, outcome };
                self.applier.pending.note_changes(world, ticket.bot, Some(ending));
            }
        }
    }

    /// Lists as many of the due bots as the budget allows, and leaves the others waiting.
    fn list_within_budget(
        &mut self,
        world: &mut World,
        budget: DecisionBudget,
        bots: &mut BotQuery,
        bots_mut: &mut BotQueryMut,
    ) {
        let unprepared = bots.iter(world).filter(|(_, bot)| self.slots.needs_preparing(bot, world));
        self.listed.extend(unprepared.map(|(entity, _)| entity));
        self.prepare_listed(world);

        let mut ticks = world.resource_mut::<BudgetTicks>();
        ticks.0 = ticks.0.wrapping_add(1);
        let tick = ticks.0;

        let ready = bots_mut.iter_mut(world).filter(|(_, bot)| self.slots.slot_of(bot).is_some());
        self.budget_queue.add_due(ready, self.now, tick);
        self.budget_queue.take_longest_waiting(budget, &mut self.listed);
    }

    /// Selects for the bots that are due, table by table, and lists those that must be prepared first.
    fn sweep(&mut self, world: &mut World, bots: &mut BotQuery) {
        bots.update_archetypes(world);
        with_readers(world, |world, readers| {
            let bots = bots.query_manual(world);
            let Ok(tables) = bots.contiguous_iter() else {
                self.listed.extend(bots.iter().map(|(entity, _)| entity));
                return;
            };

            let bot_count = tables.map(|(entities, _)| entities.len()).sum::<usize>();
            let pool = ComputeTaskPool::try_get();
            let available = pool.map_or(1, |pool| pool.thread_num()).min(world.resource::<MaxThreads>().0);
            let threads = available.min(bot_count / MIN_BOTS_PER_THREAD).max(1);
            self.workers.resize_with(self.workers.len().max(threads), Worker::default);

            let context = TickContext { world, readers, bots, slots: &self.slots, now: self.now };
            let next_chunk = AtomicUsize::new(0);
            let work = |worker: &mut Worker| {
                worker.sweep(&context, bots.contiguous_iter().into_iter().flatten(), &next_chunk)
            };
            match (pool, &mut self.workers[..threads]) {
                (Some(pool), [own, others @ ..]) if !others.is_empty() => {
                    pool.scope(|scope| {
                        for other in others {
                            scope.spawn(async { work(other) });
                        }
                        work(own);
                    });
                }
                (_, workers) => work(&mut workers[0]),
            }
        });

        for worker in &mut self.workers {
            self.listed.append(&mut worker.unprepared);
        }
        // This puts them back in the order of their tables, whichever thread met them.
        self.listed.sort_unstable_by_key(|bot| {
            let location = world.get_entity(*bot).ok()?.location();
            Some((location.table_id.as_u32(), location.table_row.index()))
        });
    }

    /// Prepares each listed bot, and keeps on the list those that may then be due.
    fn prepare_listed(&mut self, world: &mut World) {
        let mut listed = mem::take(&mut self.listed);
        listed.retain(|entity| self.prepare(world, *entity).unwrap_or(false));
        self.listed = listed;
    }

    /// Updates a bot that is new, has an edited brain or has lost its target. Returns whether it may be due.
    fn prepare(&mut self, world: &mut World, entity: Entity) -> Option<bool> {
        // Reflection can replace a `Bot` in place, which runs no hook.
        if world.get::<Bot>(entity)?.state.unloaded_brain.is_some() {
            let server = world.resource::<AssetServer>().clone();
            world.get_mut::<Bot>(entity)?.state.load_brain(&server);
        }
        let bot = world.get::<Bot>(entity)?;
        let is_new = bot.state.is_new;
        let is_gone = |target: Target| target.is_gone(world);
        let has_lost_order = bot.state.order_target().is_some_and(is_gone);
        let has_lost_target: SmallVec<[bool; 4]> =
            bot.state.layers().map(|layer| layer.has_target_that(is_gone)).collect();
        let needs_seed = bot.state.is_new && !bot.state.is_seeded;
        let brain_tag = self.slots.tag_for(bot.brain_with_options(), world.resource());
        let has_brain = brain_tag != BotHeader::NO_BRAIN;
        if bot.state.is_new && !has_brain {
            let brain = bot.brain().clone();
            world.resource_mut::<Brains>().bypass_change_detection().expect_brain(&brain);
        }
        let new_seed = needs_seed.then(|| next_seed(world));

        let mut bot = world.get_mut::<Bot>(entity)?;
        if has_lost_order {
            bot.release();
        }
        for (index, _) in has_lost_target.into_iter().enumerate().filter(|(_, has_lost)| *has_lost) {
            // The decision will stop its action, since the target is no longer offered.
            let layer = bot.state.layer_mut(index);
            layer.release_holds_until(Nanos::NEVER);
            layer.targets = default();
            bot.state.is_awake = true;
        }

        let bot = bot.bypass_change_detection();
        if let Some(seed) = new_seed {
            bot.state.run_state.reseed(seed);
            bot.state.is_seeded = true;
        }
        if bot.state.is_new {
            bot.state.is_new = false;
            self.applier.pending.stop_leftovers(entity, &bot.state);
        }
        if bot.header.brain_tag != brain_tag {
            bot.header.brain_tag = brain_tag;
            // A restored bot is new to its slot but not to its brain, and keeps to its cadence.
            let current = self.slots.slot_of(bot).and_then(|slot| self.slots.get(slot));
            let knows_brain = current
                .zip(bot.state.bound.as_ref())
                .is_some_and(|(current, own)| Arc::ptr_eq(&current.bound, own));
            bot.state.is_awake |= !knows_brain;
        }
        bot.update_header();

        let next = bot.header.next_decision;
        if is_new {
            self.applier.pending.note_changes(world, entity, None);
        }
        Some(has_brain && (next.is_due(due_by(self.now)) || next.is_polled()))
    }

    fn select_for_listed(&mut self, world: &mut World, bots: &mut BotQuery) {
        if self.listed.is_empty() {
            return;
        }
        self.workers.resize_with(self.workers.len().max(1), Worker::default);
        with_readers(world, |world, readers| {
            let context =
                TickContext { world, readers, bots: bots.query(world), slots: &self.slots, now: self.now };
            self.workers[0].select_for(&context, self.listed.drain(..));
        });
    }
}

/// The seed for the next bot that the game gave none.
fn next_seed(world: &mut World) -> u64 {
    let mut given = world.resource_mut::<SeedsGiven>();
    given.bypass_change_detection().0 += 1;
    mix(u64::MAX, given.0)
}
