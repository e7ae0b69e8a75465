//! One tick of deciding: who is due, what they choose, then all stops and all starts.
//!
//! Choosing only reads the world, so threads can share it. Only the bots for which something changes are then written to.

mod budget;
mod cohorts;
mod costs;
pub(super) mod pending;
mod settle;
pub(super) mod trees;
mod warnings;
mod worker;

use std::{
    mem,
    sync::{Arc, atomic::AtomicUsize},
    time::Duration,
};

use bevy::{prelude::*, tasks::ComputeTaskPool};

pub(crate) use budget::BudgetTicks;
pub use budget::DecisionBudget;
pub use costs::DecisionCosts;

use self::{
    budget::Queue,
    cohorts::Cohorts,
    costs::Stopwatch,
    settle::Settler,
    worker::{Shared, Worker},
};
use super::{
    actions::{Actions, Report, RunEvent},
    bot::Bot,
    clock::Clock,
    history,
    inputs::with_readers,
    link::Brains,
};
use crate::{
    clock::{Nanos, SLACK},
    controller::BATCH,
    hash::mix,
};

/// With fewer, waking a thread costs more than it saves.
const BOTS_A_THREAD: usize = 4096;

type Bots = QueryState<(Entity, &'static Bot)>;

#[derive(Resource)]
pub(crate) struct MostThreads(pub usize);

/// Seeds the bots that were given no seed, in the order in which they first decide.
#[derive(Resource, Default)]
pub(crate) struct SeedsGiven(pub u64);

/// Working memory, kept from tick to tick.
#[derive(Default)]
pub(crate) struct Tick {
    now: Duration,
    cohorts: Cohorts,
    /// One for each thread.
    workers: Vec<Worker>,
    settler: Settler,
    queue: Queue,
    reports: Vec<Report>,
    /// Those that decide one by one, and not as their tables are swept.
    called: Vec<Entity>,
}

pub(crate) fn decide(
    world: &mut World,
    bots: &mut Bots,
    bots_mut: &mut QueryState<(Entity, &mut Bot)>,
    mut tick: Local<Tick>,
) {
    let tick = &mut *tick;
    let stopwatch = Stopwatch::start(world);
    tick.now = world.resource::<Clock>().now();
    tick.cohorts.drop_replaced(world.resource());
    tick.hear_reports(world);
    let budget = world.get_resource::<DecisionBudget>().copied();
    if let Some(budget) = budget {
        tick.called.extend(
            bots.iter(world)
                .filter(|(_, bot)| tick.cohorts.is_stranger(bot, world))
                .map(|(entity, _)| entity),
        );
        tick.enrol_called(world);
        let mut ticks = world.resource_mut::<BudgetTicks>();
        ticks.0 = ticks.0.wrapping_add(1);
        let when = (tick.now, ticks.0);
        let enrolled = bots_mut.iter_mut(world).filter(|(_, bot)| tick.cohorts.slot_of(bot).is_some());
        tick.queue.call(budget, enrolled, when, &mut tick.called);
    } else {
        tick.sweep(world, bots);
        tick.enrol_called(world);
    }
    let is_a_burst = budget.is_none() && tick.called.len() > BATCH;
    // A tree learns only now that its last leaf ended a tick ago. Its bot decides again at once, as
    // it would have after a plain action. What it starts then has not resumed, so this ends.
    loop {
        tick.choose_for_called(world);
        tick.workers
            .iter_mut()
            .for_each(|worker| tick.settler.settle(world, &tick.cohorts, &mut worker.output, tick.now));
        tick.settler.tick_trees(world, tick.now, &mut tick.called);
        if budget.is_some() || tick.called.is_empty() {
            break;
        }
    }
    tick.called.clear();
    tick.settler.pending.apply_stops(world);
    tick.settler.pending.apply_starts(world, tick.now);
    history::settle(world, tick.now);
    let decisions = mem::take(&mut tick.settler.decisions);
    if is_a_burst {
        tick.release_memory();
    }
    if let Some(mut costs) = world.get_resource_mut::<DecisionCosts>() {
        costs.note_tick(stopwatch, decisions);
    }
}

/// Whatever is due by this is due now.
fn horizon(now: Duration) -> Nanos {
    now.saturating_add(SLACK).into()
}

impl Tick {
    /// When a whole crowd starts at once, the lists grow far longer than any later tick needs.
    fn release_memory(&mut self) {
        self.called = Vec::new();
        self.workers.iter_mut().for_each(|worker| (worker.strangers, worker.output) = default());
        self.settler.pending.release_memory();
    }

    /// Ends the runs that are over, and holds those that may not be interrupted.
    fn hear_reports(&mut self, world: &mut World) {
        world.resource::<Actions>().channel.begin_tick(self.now, &mut self.reports);
        for Report { ticket, news } in self.reports.drain(..) {
            let Some(mut bot) = world.get_mut::<Bot>(ticket.bot) else { continue };
            let bot = bot.bypass_change_detection();
            let seed = bot.mind.state.seed();
            let is_a_leaf = bot.node().is_some_and(|node| node.tree().is_some());
            let mind = &mut *bot.mind;
            let Some(running) = mind.run_numbered(ticket.number).filter(|running| running.outcome.is_none())
            else {
                continue;
            };
            match news {
                RunEvent::HeldUntil(time) => running.held_until = time,
                RunEvent::Ended(outcome) => {
                    running.outcome = Some(outcome);
                    self.settler.pending.stop(ticket.bot, seed, running);
                    mind.is_awake = true;
                    // A leaf's outcome waits for its tree to ask.
                    if let Some(version) = mind.version.as_ref().filter(|_| !is_a_leaf) {
                        mind.state.finish(&version.brain, outcome, self.now);
                        mind.running.clear();
                    }
                }
            }
            bot.update_header();
        }
    }

    /// Chooses for the bots that are enrolled and due, table by table, and calls the strangers.
    fn sweep(&mut self, world: &mut World, bots: &mut Bots) {
        bots.update_archetypes(world);
        with_readers(world, |world, readers| {
            let bots = bots.query_manual(world);
            let Ok(tables) = bots.contiguous_iter() else {
                return self.called.extend(bots.iter().map(|(entity, _)| entity));
            };
            let count = tables.map(|(entities, _)| entities.len()).sum::<usize>();
            let pool = ComputeTaskPool::try_get();
            let at_hand = pool.map_or(1, |pool| pool.thread_num()).min(world.resource::<MostThreads>().0);
            let threads = at_hand.min(count / BOTS_A_THREAD).max(1);
            self.workers.resize_with(self.workers.len().max(threads), Worker::default);
            let shared = Shared { world, readers, cohorts: &self.cohorts, now: self.now };
            let next_piece = AtomicUsize::new(0);
            let work = |worker: &mut Worker| {
                worker.sweep(&shared, bots.contiguous_iter().into_iter().flatten(), &next_piece)
            };
            match (pool, &mut self.workers[..threads]) {
                (Some(pool), [own, others @ ..]) if !others.is_empty() => {
                    pool.scope(|scope| {
                        others.iter_mut().for_each(|other| scope.spawn(async { work(other) }));
                        work(own);
                    });
                }
                (_, workers) => work(&mut workers[0]),
            }
        });
        self.workers.iter_mut().for_each(|worker| self.called.append(&mut worker.strangers));
        // Back in the order of their tables, whichever thread met them.
        self.called.sort_unstable_by_key(|bot| {
            world
                .get_entity(*bot)
                .ok()
                .map(|bot| (bot.location().table_id.as_u32(), bot.location().table_row.index()))
        });
    }

    /// Sees to those that are new, have an edited brain or have lost their target. Those that are then due stay called.
    fn enrol_called(&mut self, world: &mut World) {
        let mut called = mem::take(&mut self.called);
        called.retain(|entity| self.enrol(world, *entity).unwrap_or(false));
        self.called = called;
    }

    fn enrol(&mut self, world: &mut World, entity: Entity) -> Option<bool> {
        let bot = world.get::<Bot>(entity)?;
        let has_lost_target = bot.target().is_some_and(|target| target.is_gone(world));
        let cohort = self.cohorts.tag_for(bot.brain().id(), world.resource());
        if let Some(brain) =
            Some(bot).filter(|bot| bot.mind.is_fresh && cohort == 0).map(|bot| bot.brain().clone())
        {
            world.resource_mut::<Brains>().bypass_change_detection().expect(&brain);
        }
        let needs_a_seed =
            world.get::<Bot>(entity).is_some_and(|bot| bot.mind.is_fresh && !bot.mind.is_seeded);
        world.resource_mut::<SeedsGiven>().bypass_change_detection().0 += u64::from(needs_a_seed);
        let seed = mix(u64::MAX, world.resource::<SeedsGiven>().0);
        let mut bot = world.get_mut::<Bot>(entity)?;
        if has_lost_target {
            // The decision will stop it, since the target is no longer offered.
            bot.mind.let_go();
            bot.mind.target = None;
            bot.mind.is_awake = true;
        }
        let bot = bot.bypass_change_detection();
        if mem::take(&mut bot.mind.is_fresh) {
            if !mem::replace(&mut bot.mind.is_seeded, true) {
                bot.mind.state.reseed(seed);
            }
            self.settler.pending.strip(entity, &bot.mind);
        }
        let has_moved = mem::replace(&mut bot.header.cohort, cohort) != cohort;
        // One that has been restored is new to its cohort, but not to its brain.
        let present = self.cohorts.slot_of(bot).and_then(|slot| self.cohorts.get(slot));
        bot.mind.is_awake |= has_moved
            && !present
                .zip(bot.mind.version.as_ref())
                .is_some_and(|(cohort, own)| Arc::ptr_eq(&cohort.bound, own));
        bot.update_header();
        Some(cohort != 0 && (bot.header.turn.is_due(horizon(self.now)) || bot.header.turn.is_watchful()))
    }

    fn choose_for_called(&mut self, world: &mut World) {
        if self.called.is_empty() {
            return;
        }
        self.workers.resize_with(self.workers.len().max(1), Worker::default);
        with_readers(world, |world, readers| {
            let shared = Shared { world, readers, cohorts: &self.cohorts, now: self.now };
            self.workers[0].choose_for(&shared, self.called.drain(..));
        });
    }
}
