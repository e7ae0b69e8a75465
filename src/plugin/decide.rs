//! One tick of deciding: who is due, what they choose, then all stops and all starts.

use std::{mem, sync::Arc, time::Duration};

use bevy::prelude::*;

use super::{
    Bot, Brains, Cadence, Target, Ticket,
    action::{Action, Actions, Report, Start},
    bind::BoundBrain,
    bot::{Running, SeedCounter},
    gather::{Gatherer, LastTick},
    input::Readers,
    lend,
};
use crate::{
    controller::{Controller, Decision, Inputs, RunState, is_over, mix},
    file::Diagnostic,
};

/// Few enough bots for their columns and states to stay in the cache.
const BATCH: usize = 256;

/// Working memory, kept from tick to tick.
#[derive(Default)]
pub(super) struct Tick {
    now: Duration,
    cohorts: Vec<Cohort>,
    reports: Vec<Report>,
    /// Each with its bot's seed, to sort by: the order of entities is not the same in every run.
    stops: Vec<(u64, Entity, Option<Arc<dyn Action>>)>,
    starts: Vec<(u64, Ticket)>,
    runs_started: u64,
    gatherer: Gatherer,
    controller: Controller,
    states: Vec<RunState>,
    decisions: Vec<Decision>,
}

/// The bots of one brain that have something to do in this tick.
struct Cohort {
    bound: Arc<BoundBrain>,
    inputs: Inputs,
    due: Vec<Entity>,
    /// Due only if their inputs have changed.
    watching: Vec<Entity>,
}

pub(super) fn decide(world: &mut World, bots: &mut QueryState<(Entity, &mut Bot)>, mut tick: Local<Tick>) {
    tick.now = world.resource::<Time>().elapsed();
    world.resource_mut::<LastTick>().0 = tick.now;
    tick.collect_reports(world);
    tick.notice_lost_targets(world, bots);
    lend(world, |world, brains| tick.roll_call(world, bots, brains));
    lend(world, |world, readers| {
        let mut cohorts = mem::take(&mut tick.cohorts);
        for cohort in &mut cohorts {
            tick.decide_cohort(world, readers, cohort);
        }
        // Only the cohort itself still holds a version that has been replaced.
        cohorts.retain(|cohort| Arc::strong_count(&cohort.bound) > 1);
        tick.cohorts = cohorts;
    });
    tick.stop_then_start(world);
}

impl Tick {
    fn collect_reports(&mut self, world: &mut World) {
        lend(world, |world, actions: &mut Actions| {
            actions.collectors.iter_mut().for_each(|collect| collect(world, self.now, &mut self.reports));
        });
        for Report { ticket, outcome } in self.reports.drain(..) {
            let mut bot = world.get_mut::<Bot>(ticket.bot);
            if let Some(running) =
                bot.as_mut().and_then(|bot| bot.bypass_change_detection().run_numbered(ticket.number))
            {
                running.outcome = running.outcome.or(outcome);
                running.is_held = true;
            }
        }
    }

    fn notice_lost_targets(&mut self, world: &mut World, bots: &mut QueryState<(Entity, &mut Bot)>) {
        let is_lost = |running: &Running| {
            running.outcome.is_none() && running.target.is_some_and(|target| target.is_gone(world))
        };
        let lost = bots.iter(world).filter(|(_, bot)| bot.running.as_ref().is_some_and(is_lost));
        for entity in lost.map(|(entity, _)| entity).collect::<Vec<_>>() {
            if let Some(mut bot) = world.get_mut::<Bot>(entity) {
                self.stop(entity, &mut bot);
                bot.is_awake = true;
            }
        }
    }

    fn stop(&mut self, entity: Entity, bot: &mut Bot) {
        if let Some(running) = bot.running.take() {
            self.stops.push((bot.state.seed(), entity, Some(running.action)));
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
                self.stops.push((bot.state.seed(), entity, None));
            }
            if let Some((outcome, version)) =
                bot.running.as_ref().and_then(|running| running.outcome).zip(bot.version.as_ref())
            {
                bot.state.finish(&version.brain, outcome, self.now);
                self.stop(entity, bot);
                bot.is_awake = true;
            }
            let is_held = bot.running.as_mut().is_some_and(|running| mem::take(&mut running.is_held));
            let Some(bound) = brains.bound(bot.brain.id()).filter(|_| !is_held) else { continue };
            let is_edited = bot.version.as_ref().is_none_or(|version| !Arc::ptr_eq(version, bound));
            let is_timed = bot.next_decision.is_some_and(|next| is_over(next, self.now));
            if bot.cadence == Cadence::EveryTick || bot.is_awake || is_edited || is_timed {
                self.cohort(bound).due.push(entity);
            } else if bot.cadence == Cadence::OnChange {
                self.cohort(bound).watching.push(entity);
            }
        }
        world.resource_mut::<SeedCounter>().0 = seeds;
    }

    fn cohort(&mut self, bound: &Arc<BoundBrain>) -> &mut Cohort {
        let position =
            self.cohorts.iter().position(|cohort| Arc::ptr_eq(&cohort.bound, bound)).unwrap_or_else(|| {
                let inputs = Inputs::new(&bound.brain, 0);
                self.cohorts.push(Cohort {
                    bound: bound.clone(),
                    inputs,
                    due: Vec::new(),
                    watching: Vec::new(),
                });
                self.cohorts.len() - 1
            });
        &mut self.cohorts[position]
    }

    fn decide_cohort(&mut self, world: &mut World, readers: &mut Readers, cohort: &mut Cohort) {
        let Cohort { bound, inputs, due, watching } = cohort;
        for batch in watching.chunks(BATCH) {
            self.gatherer.gather(world, readers, bound, batch, inputs);
            let has_changed = |(row, entity): &(usize, &Entity)| {
                world.get::<Bot>(**entity).is_some_and(|bot| bot.fingerprint != inputs.fingerprint(*row))
            };
            due.extend(batch.iter().enumerate().filter(has_changed).map(|(_, entity)| *entity));
        }
        for batch in due.chunks(BATCH) {
            self.gatherer.gather(world, readers, bound, batch, inputs);
            self.states.extend(batch.iter().map(|entity| {
                let bot = world.get_mut::<Bot>(*entity);
                bot.map(|mut bot| mem::take(&mut bot.bypass_change_detection().state)).unwrap_or_default()
            }));
            self.decisions.clear();
            self.decisions.extend(self.controller.decide(inputs, &mut self.states, self.now));
            for (row, entity) in batch.iter().enumerate() {
                self.settle(world, *entity, bound, inputs, row);
            }
            self.states.clear();
        }
        due.clear();
        watching.clear();
    }

    /// Gives a bot its state back, and queues what its decision calls for.
    fn settle(
        &mut self,
        world: &mut World,
        entity: Entity,
        bound: &Arc<BoundBrain>,
        inputs: &Inputs,
        row: usize,
    ) {
        let decision = self.decisions[row];
        let Some(mut component) = world.get_mut::<Bot>(entity) else { return };
        let bot = component.bypass_change_detection();
        bot.state = mem::take(&mut self.states[row]);
        let was_awake = mem::take(&mut bot.is_awake);
        bot.next_decision = next_decision(bot, bound, self.now);
        if bot.cadence == Cadence::OnChange {
            bot.fingerprint = inputs.fingerprint(row);
        }
        let is_edited = bot.version.as_ref().is_none_or(|version| !Arc::ptr_eq(version, bound));
        let old_version = if is_edited { bot.version.replace(bound.clone()) } else { None };
        let old_node = mem::replace(&mut bot.node, decision.node);
        let target = decision.candidate.and_then(|(set, row)| self.gatherer.candidate(set, row));
        let wanted = decision.node.and_then(|node| bound.actions[node].as_ref());

        match (&mut bot.running, wanted) {
            (Some(running), Some(wanted))
                if !decision.starts() && Arc::ptr_eq(&running.action, &wanted.action) =>
            {
                let old =
                    old_version.as_ref().zip(old_node).and_then(|(old, node)| old.actions[node].as_ref());
                if mem::replace(&mut running.target, target) != target || old.is_some() {
                    wanted.action.refresh(
                        world,
                        entity,
                        target,
                        old.map(|old| [&old.parameters, &wanted.parameters]),
                    );
                }
            }
            (None, None) if old_node.is_none() => {}
            _ => {
                self.stop(entity, bot);
                if let Some(wanted) = wanted {
                    self.start(entity, bot, wanted.action.clone(), target);
                }
                component.set_changed();
            }
        }
        if let Some(input) = decision.not_a_number {
            warn_of_nan(world, entity, bound, input);
        }
        if was_awake || is_edited {
            warn_of_unknown_nodes(world, entity, bound);
        }
    }

    fn start(&mut self, entity: Entity, bot: &mut Bot, action: Arc<dyn Action>, target: Option<Target>) {
        self.runs_started += 1;
        bot.runs += 1;
        bot.running =
            Some(Running { action, number: self.runs_started, target, outcome: None, is_held: false });
        self.starts.push((bot.state.seed(), Ticket { bot: entity, number: self.runs_started }));
    }

    /// Observers run in here, and may despawn any bot or change its brain.
    fn stop_then_start(&mut self, world: &mut World) {
        self.stops.sort_unstable_by_key(|(seed, entity, _)| (*seed, *entity));
        for (_, entity, action) in self.stops.drain(..) {
            match action {
                Some(action) => action.stop(world, entity),
                None => Actions::strip(world, entity),
            }
        }
        self.starts.sort_unstable_by_key(|(seed, ticket)| (*seed, ticket.bot));
        for (seed, ticket) in self.starts.drain(..) {
            let Some(bot) = world.get::<Bot>(ticket.bot) else { continue };
            let running = bot.running.as_ref().filter(|running| running.number == ticket.number);
            let (Some(running), Some(bound), Some(node)) = (running, bot.version.clone(), bot.node) else {
                continue;
            };
            let Some(wanted) = &bound.actions[node] else { continue };
            let (target, seed) = (running.target, mix(seed, bot.runs));
            let start = Start { ticket, target, parameters: &wanted.parameters, seed, now: self.now };
            if let Some(outcome) = wanted.action.start(world, start) {
                ticket.finish(outcome).apply(world);
            }
        }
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

fn name_of(world: &World, bot: Entity) -> String {
    world.get::<Name>(bot).map_or_else(|| bot.to_string(), |name| format!("{:?}", name.as_str()))
}

fn warn_of_nan(world: &mut World, bot: Entity, bound: &BoundBrain, input: usize) {
    let input = &bound.brain.inputs()[input];
    if !world.resource::<Brains>().has_warned(input.name()) {
        let message = format!("the input {:?} is NaN for the bot {}", input.name(), name_of(world, bot));
        let help =
            "nodes that read it cannot win; does the bot, or its target, lack a component that it needs?";
        world.resource_mut::<Brains>().warn_once(input.name(), input.place.error(message).with_help(help));
    }
}

fn warn_of_unknown_nodes(world: &mut World, entity: Entity, bound: &BoundBrain) {
    let brain = &bound.brain;
    let paths = world.get::<Bot>(entity).into_iter().flat_map(|bot| bot.personality().paths());
    let Some(path) = paths.into_iter().find(|path| brain.node(path).is_none()).map(str::to_owned) else {
        return;
    };
    let message =
        format!("the personality of the bot {} names {path:?}, which is not a node", name_of(world, entity));
    let nodes = brain.nodes().iter().map(|node| node.path());
    let warning = Diagnostic::error(brain.path(), message).with_choices("its brain has", &path, nodes);
    world.resource_mut::<Brains>().warn_once(&format!("{}/{path}", brain.path()), warning);
}
