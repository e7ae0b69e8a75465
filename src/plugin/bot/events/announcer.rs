//! Finding what has started and ended since a bot was last announced, and triggering the events for that.

use bevy::{
    ecs::{entity::EntityHashMap, entity_disabling::Disabled},
    prelude::*,
};

use super::{ActionEnded, ActionStarted, NodeEnded, NodeStarted};
use crate::{
    brain::Node,
    controller::Outcome,
    plugin::{
        bot::{
            Bot,
            state::{BotState, LayerState},
        },
        target::Target,
    },
};

/// The resource exists only while one of the events is observed.
#[derive(Resource, Default)]
pub(crate) struct Announcer {
    announced: EntityHashMap<Running>,
    /// Each event, after its bot's seed.
    queue: Vec<(u64, BotEvent)>,
    /// Bots are deciding or observers are running, so events must wait in the queue.
    is_busy: bool,
}

/// What one bot runs.
#[derive(Default)]
struct Running {
    seed: u64,
    /// The nodes of each layer, from the top down.
    layers: Vec<Vec<NodeStarted>>,
    /// Each action, after the number of its run.
    actions: Vec<(u32, ActionStarted)>,
}

enum BotEvent {
    NodeStarted(NodeStarted),
    NodeEnded(NodeEnded),
    ActionStarted(ActionStarted),
    ActionEnded(ActionEnded),
}

/// Something that has ended by itself. All else that has stopped was interrupted.
#[derive(Clone, Copy)]
pub(crate) struct Ending {
    /// The number of the run. It is `None` if a tree has ended.
    pub run: Option<u32>,
    pub layer: usize,
    pub outcome: Outcome,
}

impl Announcer {
    /// Starts or stops announcing as observers come and go, and holds events until [`end_tick`](Self::end_tick).
    /// Returns whether events are observed.
    pub fn begin_tick(world: &mut World) -> bool {
        let is_observed = is_observed::<NodeStarted>(world)
            || is_observed::<NodeEnded>(world)
            || is_observed::<ActionStarted>(world)
            || is_observed::<ActionEnded>(world);
        if !is_observed {
            world.remove_resource::<Self>();
            return false;
        }
        if !world.contains_resource::<Self>() {
            Self::start_silently(world);
        }
        world.resource_mut::<Self>().is_busy = true;
        true
    }

    /// Takes all that the bots are running as announced already.
    pub fn start_silently(world: &mut World) {
        let mut bots = world.query_filtered::<(Entity, &Bot), Allow<Disabled>>();
        let announced = bots.iter(world).map(|(entity, bot)| (entity, Running::of(entity, bot))).collect();
        world.insert_resource(Self { announced, ..default() });
    }

    /// Triggers the queued events, and any that their observers cause.
    pub fn end_tick(world: &mut World) {
        while let Some(mut announcer) = world.get_resource_mut::<Self>() {
            let mut queue = std::mem::take(&mut announcer.queue);
            announcer.is_busy = !queue.is_empty();
            if queue.is_empty() {
                return;
            }
            // The sort is stable, so each bot's events keep their order.
            queue.sort_by_key(|(seed, _)| *seed);
            for (_, event) in queue {
                match event {
                    BotEvent::NodeStarted(event) => world.trigger(event),
                    BotEvent::NodeEnded(event) => world.trigger(event),
                    BotEvent::ActionStarted(event) => world.trigger(event),
                    BotEvent::ActionEnded(event) => world.trigger(event),
                }
                world.flush();
            }
        }
    }

    fn update(&mut self, entity: Entity, now: Option<Running>, ending: Option<Ending>) {
        let before = self.announced.remove(&entity).unwrap_or_default();
        let nothing = Running::default();
        let after = now.as_ref().unwrap_or(&nothing);
        let seed = now.as_ref().map_or(before.seed, |now| now.seed);
        let mut push = |event: BotEvent| self.queue.push((seed, event));

        for (number, started) in before.actions.iter().filter(|(number, _)| !after.has_run(*number)) {
            let outcome = ending.filter(|ending| ending.run == Some(*number)).map(|ending| ending.outcome);
            push(BotEvent::ActionEnded(started.ended(outcome)));
        }

        let is_same = |(old, new): &(&NodeStarted, &NodeStarted)| {
            old.node == new.node && old.target.map(Target::key) == new.target.map(Target::key)
        };
        let mut starting = Vec::new();
        for layer in 0..before.layers.len().max(after.layers.len()) {
            let [old, new] =
                [&before, after].map(|running| running.layers.get(layer).map_or(&[][..], Vec::as_slice));
            let kept = old.iter().zip(new).take_while(is_same).count();
            // Only the deepest node has an action or a tree of its own.
            let mut outcome = ending.filter(|ending| ending.layer == layer).map(|ending| ending.outcome);
            for NodeStarted { node, target, .. } in old[kept..].iter().rev().cloned() {
                push(BotEvent::NodeEnded(NodeEnded { entity, node, target, outcome: outcome.take() }));
            }
            starting.extend_from_slice(&new[kept..]);
        }
        for started in starting {
            push(BotEvent::NodeStarted(started));
        }

        for (_, started) in after.actions.iter().filter(|(number, _)| !before.has_run(*number)) {
            push(BotEvent::ActionStarted(started.clone()));
        }
        if let Some(now) = now {
            self.announced.insert(entity, now);
        }
    }
}

impl Running {
    fn of(entity: Entity, bot: &Bot) -> Self {
        let state = &bot.state;
        let mut running = Self { seed: state.seed(), ..default() };
        for layer in state.layers() {
            running.layers.push(nodes_running_in(entity, state, layer));
            let Some(winner) = state.node_of(layer) else { continue };
            for run in layer.running.iter().filter(|run| run.is_on_bot) {
                let Some(action) = winner.action_name(run.leaf as usize).map(str::to_owned) else { continue };
                let node = winner.path().to_owned();
                let target = layer.targets_of(run).innermost;
                running.actions.push((run.number, ActionStarted { entity, action, node, target }));
            }
        }
        running
    }

    fn has_run(&self, number: u32) -> bool {
        self.actions.iter().any(|(own, _)| *own == number)
    }
}

fn nodes_running_in(entity: Entity, state: &BotState, layer: &LayerState) -> Vec<NodeStarted> {
    let Some((bound, winner)) = state.bound.as_ref().zip(state.node_of(layer)) else { return Vec::new() };
    let mut path: Vec<&Node> = bound.brain.lineage(winner).collect();
    path.reverse();
    let mut target = None;
    let mut nodes = Vec::new();
    for node in path.into_iter().take(state.run_state.depth(winner.layer)) {
        if let Some(set) = node.for_each {
            target = layer.targets.of_set(&bound.sets[set].name);
        } else if node.index == winner.index {
            // An order can give the winner a target from no set.
            target = layer.targets.innermost;
        }
        nodes.push(NodeStarted { entity, node: node.path().to_owned(), target });
    }
    nodes
}

impl ActionStarted {
    fn ended(&self, outcome: Option<Outcome>) -> ActionEnded {
        let Self { entity, action, node, target } = self.clone();
        ActionEnded { entity, action, node, target, outcome }
    }
}

fn is_observed<E: Event>(world: &World) -> bool {
    let observers = world.event_key::<E>().and_then(|key| world.observers().try_get_observers(key));
    observers.is_some_and(|all| !all.global_observers().is_empty() || !all.entity_observers().is_empty())
}

/// Queues an event for each difference between what a bot runs and what was last announced of it.
pub(crate) fn note_changes(world: &mut World, entity: Entity, ending: Option<Ending>) {
    if !world.contains_resource::<Announcer>() {
        return;
    }
    let running = world.get::<Bot>(entity).map(|bot| Running::of(entity, bot));
    world.resource_mut::<Announcer>().update(entity, running, ending);
}

/// Runs an instant leaf of a tree, and queues its start and its end.
pub(crate) fn note_instant_leaf(
    world: &mut World,
    started: ActionStarted,
    run: impl FnOnce(&mut World) -> Option<Outcome>,
) -> Option<Outcome> {
    let entity = started.entity;
    note_changes(world, entity, None);
    let Some(bot) = world.get::<Bot>(entity) else { return run(world) };
    let seed = bot.state.seed();
    let push = |world: &mut World, event: BotEvent| {
        if let Some(mut announcer) = world.get_resource_mut::<Announcer>() {
            announcer.queue.push((seed, event));
        }
    };
    push(world, BotEvent::ActionStarted(started.clone()));
    let outcome = run(world);
    push(world, BotEvent::ActionEnded(started.ended(outcome)));
    outcome
}

/// Announces a change to a bot that did not come from a decision.
pub(crate) fn announce_now(world: &mut World, entity: Entity) {
    note_changes(world, entity, None);
    if world.get_resource::<Announcer>().is_some_and(|announcer| !announcer.is_busy) {
        Announcer::end_tick(world);
    }
}
