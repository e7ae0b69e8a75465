//! One tick of deciding: who is due, what they choose, then all stops and all starts.

use std::{mem, ops::Range, sync::Arc, time::Duration};

use bevy::prelude::*;

use super::{
    Bot, BrainFile, Brains, Cadence,
    action::{Actions, Report},
    bind::BoundBrain,
    bot::SeedCounter,
    costs::timed,
    gather::{Gatherer, LastTick},
    history,
    input::Readers,
    lend,
    runs::Switches,
    trees,
    warnings::{warn_of_nan, warn_of_unknown_nodes},
};
use crate::{
    clock::is_over,
    controller::{Controller, Decision, Inputs, RunState, mix},
};

/// Few enough bots for their columns and states to stay in the cache.
const BATCH: usize = 256;

/// Working memory, kept from tick to tick.
#[derive(Default)]
pub(super) struct Tick {
    now: Duration,
    cohorts: Vec<Cohort>,
    reports: Vec<Report>,
    switches: Switches,
    gatherer: Gatherer,
    controller: Controller,
    states: Vec<RunState>,
    decisions: Vec<Decision>,
    tree_ticks: Vec<TreeTick>,
    tree_inputs: Vec<f32>,
}

/// The bots of one brain that have something to do in this tick.
struct Cohort {
    brain: AssetId<BrainFile>,
    bound: Arc<BoundBrain>,
    inputs: Inputs,
    due: Vec<Entity>,
    /// Due only if their inputs have changed.
    watching: Vec<Entity>,
}

/// A bot whose winner is a tree.
struct TreeTick {
    seed: u64,
    bot: Entity,
    cohort: usize,
    inputs: Range<usize>,
    resumes: bool,
}

pub(super) fn decide(world: &mut World, bots: &mut QueryState<(Entity, &mut Bot)>, mut tick: Local<Tick>) {
    tick.now = world.resource::<Time>().elapsed();
    world.resource_mut::<LastTick>().0 = tick.now;
    tick.collect_reports(world);
    tick.notice_lost_targets(world, bots);
    lend(world, |world, brains| tick.roll_call(world, bots, brains));
    let mut cohorts = mem::take(&mut tick.cohorts);
    // A tree learns only now that its last leaf ended a tick ago. Its bot decides again at once, as
    // it would have after a plain action. What it starts then has not resumed, so this ends.
    while cohorts.iter().any(|cohort| !(cohort.due.is_empty() && cohort.watching.is_empty())) {
        lend(world, |world, readers| {
            for (position, cohort) in cohorts.iter_mut().enumerate() {
                timed(world, cohort.brain, |world| tick.decide_cohort(world, readers, cohort, position));
            }
        });
        tick.tick_trees(world, &mut cohorts);
    }
    // Only the cohort itself still holds a version that has been replaced.
    cohorts.retain(|cohort| Arc::strong_count(&cohort.bound) > 1);
    tick.cohorts = cohorts;
    let now = tick.now;
    tick.switches.apply_stops(world);
    tick.switches.apply_starts(world, now);
    history::settle(world, now);
}

impl Tick {
    fn collect_reports(&mut self, world: &mut World) {
        lend(world, |world, actions: &mut Actions| {
            actions.collectors.iter_mut().for_each(|collect| collect(world, self.now, &mut self.reports));
        });
        for Report { ticket, outcome } in self.reports.drain(..) {
            let Some(mut bot) = world.get_mut::<Bot>(ticket.bot) else { continue };
            if let Some(running) = bot.bypass_change_detection().run_numbered(ticket.number) {
                running.outcome = running.outcome.or(outcome);
                running.is_held = true;
            }
        }
    }

    fn notice_lost_targets(&mut self, world: &mut World, bots: &mut QueryState<(Entity, &mut Bot)>) {
        let lost = bots.iter(world).filter(|(_, bot)| bot.target.is_some_and(|target| target.is_gone(world)));
        for entity in lost.map(|(entity, _)| entity).collect::<Vec<_>>() {
            let Some(mut bot) = world.get_mut::<Bot>(entity) else { continue };
            // The decision will stop it, since the target is no longer offered.
            bot.running.iter_mut().for_each(|running| running.is_held = false);
            (bot.target, bot.is_awake) = (None, true);
        }
    }

    /// Ends the runs that are over, and sorts the bots that are due into cohorts.
    fn roll_call(
        &mut self,
        world: &mut World,
        bots: &mut QueryState<(Entity, &mut Bot)>,
        brains: &mut Brains,
    ) {
        let mut seeds = world.resource::<SeedCounter>().0;
        for (entity, mut bot) in bots.iter_mut(world) {
            let bot = bot.bypass_change_detection();
            if mem::take(&mut bot.is_fresh) {
                if !mem::replace(&mut bot.is_seeded, true) {
                    seeds += 1;
                    bot.state.reseed(mix(u64::MAX, seeds));
                }
                brains.expect(&bot.brain);
                self.switches.strip(entity, bot);
            }
            let is_held = self.end_runs(entity, bot);
            let Some(bound) = brains.bound(bot.brain.id()).filter(|_| !is_held) else { continue };
            let is_edited = bot.version.as_ref().is_none_or(|version| !Arc::ptr_eq(version, bound));
            let is_timed =
                [bot.next_decision, bot.next_tick].into_iter().flatten().any(|next| is_over(next, self.now));
            if bot.cadence == Cadence::EveryTick || bot.is_awake || is_edited || is_timed {
                self.cohort(bot.brain.id(), bound).due.push(entity);
            } else if bot.cadence == Cadence::OnChange {
                self.cohort(bot.brain.id(), bound).watching.push(entity);
            }
        }
        world.resource_mut::<SeedCounter>().0 = seeds;
    }

    /// Says whether a run that goes on may not be interrupted.
    fn end_runs(&mut self, entity: Entity, bot: &mut Bot) -> bool {
        let (mut is_held, mut ended) = (false, None);
        for running in &mut bot.running {
            is_held |= mem::take(&mut running.is_held) && running.outcome.is_none();
            if running.outcome.is_some() && running.is_on_bot {
                ended = running.outcome;
                self.switches.stop(entity, bot.state.seed(), running);
            }
        }
        bot.is_awake |= ended.is_some();
        // A leaf's outcome waits for its tree to ask.
        if let Some((outcome, version)) =
            ended.filter(|_| bot.node().is_some_and(|node| node.tree().is_none())).zip(bot.version.as_ref())
        {
            bot.state.finish(&version.brain, outcome, self.now);
            bot.running.clear();
        }
        is_held
    }

    fn cohort(&mut self, brain: AssetId<BrainFile>, bound: &Arc<BoundBrain>) -> &mut Cohort {
        let position =
            self.cohorts.iter().position(|cohort| Arc::ptr_eq(&cohort.bound, bound)).unwrap_or_else(|| {
                let inputs = Inputs::new(&bound.brain, 0);
                self.cohorts.push(Cohort {
                    brain,
                    bound: bound.clone(),
                    inputs,
                    due: Vec::new(),
                    watching: Vec::new(),
                });
                self.cohorts.len() - 1
            });
        &mut self.cohorts[position]
    }

    /// Gives the number of decisions.
    fn decide_cohort(
        &mut self,
        world: &mut World,
        readers: &mut Readers,
        cohort: &mut Cohort,
        position: usize,
    ) -> usize {
        let Cohort { bound, inputs, due, watching, .. } = cohort;
        for batch in watching.chunks(BATCH) {
            self.gatherer.gather(world, readers, bound, batch, inputs);
            let has_changed = |(row, entity): &(usize, &Entity)| {
                world.get::<Bot>(**entity).is_some_and(|bot| bot.fingerprint != inputs.fingerprint(*row))
            };
            due.extend(batch.iter().enumerate().filter(has_changed).map(|(_, entity)| *entity));
        }
        // Since it was found due, a tree's instant action may have given a bot another brain.
        due.retain(|entity| world.get::<Bot>(*entity).is_some_and(|bot| !bot.is_fresh));
        for batch in due.chunks(BATCH) {
            self.gatherer.gather(world, readers, bound, batch, inputs);
            history::note(world, batch, inputs, self.now);
            self.states.extend(batch.iter().map(|entity| {
                let bot = world.get_mut::<Bot>(*entity);
                bot.map(|mut bot| mem::take(&mut bot.bypass_change_detection().state)).unwrap_or_default()
            }));
            self.decisions.clear();
            self.decisions.extend(self.controller.decide(inputs, &mut self.states, self.now));
            for (row, entity) in batch.iter().enumerate() {
                self.settle(world, *entity, (position, bound), inputs, row);
            }
            self.states.clear();
        }
        watching.clear();
        due.drain(..).len()
    }

    /// Gives a bot its state back, and queues what its decision calls for.
    fn settle(
        &mut self,
        world: &mut World,
        entity: Entity,
        (cohort, bound): (usize, &Arc<BoundBrain>),
        inputs: &Inputs,
        row: usize,
    ) {
        let decision = self.decisions[row];
        let Some(mut component) = world.get_mut::<Bot>(entity) else { return };
        let bot = component.bypass_change_detection();
        bot.state = mem::take(&mut self.states[row]);
        let was_awake = mem::take(&mut bot.is_awake);
        (bot.next_decision, bot.next_tick) = (next_decision(bot, bound, self.now), None);
        if bot.cadence == Cadence::OnChange {
            bot.fingerprint = inputs.fingerprint(row);
        }
        let is_edited = bot.version.as_ref().is_none_or(|version| !Arc::ptr_eq(version, bound));
        let old_version = if is_edited { bot.version.replace(bound.clone()) } else { None };
        let old_node = mem::replace(&mut bot.node, decision.node);
        let target = decision.candidate.and_then(|(set, row)| self.gatherer.candidate(set, row));
        let has_moved = mem::replace(&mut bot.target, target) != target;

        let task = decision.node.map(|node| &bound.tasks[node]);
        let old_task = old_version.as_ref().zip(old_node).map(|(old, node)| &old.tasks[node]);
        let goes_on =
            !decision.starts() && task.is_some_and(|task| old_task.is_none_or(|old| old.can_go_on_as(task)));
        if !goes_on {
            self.switches.stop_all(entity, bot);
            bot.branch = 0;
        }
        if decision.node(&bound.brain).is_some_and(|node| node.tree().is_some()) {
            let first = self.tree_inputs.len();
            self.tree_inputs.extend(inputs.as_seen_by(row, decision.candidate));
            let inputs = first..self.tree_inputs.len();
            self.tree_ticks.push(TreeTick {
                seed: bot.state.seed(),
                bot: entity,
                cohort,
                inputs,
                resumes: goes_on,
            });
        } else if let Some(task) = task.filter(|task| bot.running.is_empty() && !task.actions.is_empty()) {
            self.switches.start(entity, bot, &task.actions[0].action, 0);
        }
        let is_stale = goes_on && (has_moved || is_edited);
        let stale: Vec<usize> = bot.running.iter().filter(|_| is_stale).map(|running| running.leaf).collect();
        if old_node != decision.node {
            component.set_changed();
        }

        for (leaf, wanted) in stale.into_iter().filter_map(|leaf| Some((leaf, &task?.actions[leaf]))) {
            wanted.action.refresh(
                world,
                entity,
                target,
                old_task.map(|old| [&old.actions[leaf].parameters, &wanted.parameters]),
            );
        }
        if let Some(input) = decision.not_a_number {
            warn_of_nan(world, entity, bound, input);
        }
        if was_awake || is_edited {
            warn_of_unknown_nodes(world, entity, bound);
        }
    }

    fn tick_trees(&mut self, world: &mut World, cohorts: &mut [Cohort]) {
        if self.tree_ticks.is_empty() {
            return;
        }
        // What a bot has left is stopped before its tree's instant actions run.
        self.switches.apply_stops(world);
        self.tree_ticks.sort_by_key(|tick| tick.seed);
        for TreeTick { bot, cohort, inputs, resumes, .. } in self.tree_ticks.drain(..) {
            timed(world, cohorts[cohort].brain, |world| {
                if trees::tick(world, bot, &self.tree_inputs[inputs], self.now, &mut self.switches)
                    == Some(true)
                    && resumes
                {
                    cohorts[cohort].due.push(bot);
                }
                0
            });
        }
        self.tree_inputs.clear();
    }
}

fn next_decision(bot: &Bot, bound: &BoundBrain, now: Duration) -> Option<Duration> {
    let interval = match bot.cadence {
        Cadence::EveryTick => return None,
        Cadence::OnChange => return bot.state.next_deadline(&bound.brain, now),
        Cadence::Every(interval) => interval,
    };
    Some(match bot.next_decision {
        None => {
            now.saturating_add(interval.mul_f64(fastrand::Rng::with_seed(mix(bot.state.seed(), 0)).f64()))
        }
        // Being woken early does not move a bot out of its place in the stagger.
        Some(next) if !is_over(next, now) => next,
        Some(next) => next.saturating_add(interval).max(now),
    })
}
