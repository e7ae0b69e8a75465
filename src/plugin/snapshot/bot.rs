//! One bot's mind as plain data.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::values::{EntityMap, SavedMessage, Thing};
use crate::{
    brain::{Node, Then},
    clock::Nanos,
    controller::{Outcome, RunState},
    plugin::{
        actions::{Actions, RunEvent, SavedRun, Start, Ticket},
        bot::{Bot, NextDecision, Running, cadence::Timing},
        decide::{DecisionBudget, pending::next_run_number},
        kit::messages::Inbox,
        link::Brains,
    },
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedBot {
    pub entity: u64,
    state: RunState,
    timing: Option<Timing>,
    is_seeded: bool,
    runs: u32,
    /// `None` until it has first decided.
    decision: Option<SavedDecision>,
    inbox: Vec<SavedMessage>,
    /// The tick since which it has waited for the budget.
    #[serde(default)]
    waiting: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedDecision {
    /// Its path, and the shape of its tree.
    node: Option<(String, Option<u64>)>,
    branch: u32,
    target: Option<Thing>,
    is_awake: bool,
    is_tree_restless: bool,
    actions: Vec<SavedAction>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedAction {
    name: String,
    leaf: u32,
    outcome: Option<Outcome>,
    held_until: Nanos,
    run: Option<SavedRun>,
    /// What it has reported, and its bot has yet to hear.
    news: Vec<RunEvent>,
}

fn action_name(node: &Node, leaf: u32) -> Option<&str> {
    match &node.then {
        Then::Action(call) if leaf == 0 => Some(&call.name),
        Then::Tree(tree) => Some(&tree.leaves().get(leaf as usize)?.name),
        _ => None,
    }
}

impl SavedBot {
    /// `news` is in order of run.
    pub fn of(world: &World, entity: Entity, bot: &Bot, news: &[(Ticket, RunEvent)]) -> Self {
        let mind = &bot.mind;
        let action = |running: &Running| {
            let own = news[news.partition_point(|(ticket, _)| ticket.number < running.number)..].iter();
            let action = &world.resource::<Actions>().registry.items[running.action as usize];
            Some(SavedAction {
                name: action_name(bot.node()?, running.leaf)?.to_owned(),
                leaf: running.leaf,
                outcome: running.outcome,
                held_until: running.held_until,
                run: action.save(world, entity).filter(|_| running.is_on_bot),
                news: own
                    .take_while(|(ticket, _)| ticket.number == running.number)
                    .map(|(_, news)| *news)
                    .collect(),
            })
        };
        let decision = mind.version.as_ref().map(|_| SavedDecision {
            node: bot.node().map(|node| (node.path().to_owned(), node.tree().map(|tree| tree.shape))),
            branch: mind.branch,
            target: mind.target.map(Thing::of_target),
            is_awake: mind.is_awake,
            is_tree_restless: mind.is_tree_restless,
            actions: mind.running.iter().filter_map(action).collect(),
        });
        let inbox = world
            .get::<Inbox>(entity)
            .into_iter()
            .flat_map(|inbox| &inbox.0)
            .map(|(message, age)| SavedMessage::of(message, *age));
        let state = mind.state.clone();
        let timing = mind.timing.as_deref().cloned();
        Self {
            entity: entity.to_bits(),
            state,
            timing,
            is_seeded: mind.is_seeded,
            runs: mind.runs,
            decision,
            inbox: inbox.collect(),
            waiting: bot.header.turn.waited_since(),
        }
    }

    /// Onto a bot that has just been started afresh.
    pub fn restore(&self, world: &mut World, entity: Entity, entities: EntityMap) {
        self.restore_mind(world, entity, entities);
        let waiting = self.waiting.filter(|_| world.contains_resource::<DecisionBudget>());
        if let Some((tick, mut bot)) = waiting.zip(world.get_mut::<Bot>(entity)) {
            bot.header.turn = NextDecision::waiting_since(tick);
        }
    }

    fn restore_mind(&self, world: &mut World, entity: Entity, entities: EntityMap) -> Option<()> {
        let bound = world.resource::<Brains>().bound(world.get::<Bot>(entity)?.brain().id())?.clone();
        if !self.inbox.is_empty() || world.get::<Inbox>(entity).is_some() {
            world
                .entity_mut(entity)
                .insert(Inbox(self.inbox.iter().map(|message| message.restored(entities)).collect()));
        }
        let mind = &mut *world.get_mut::<Bot>(entity)?.into_inner().mind;
        mind.state = self.state.clone();
        mind.timing = self.timing.clone().map(Box::new);
        mind.is_seeded = self.is_seeded;
        mind.runs = self.runs;
        mind.state.rekey(|key| entities.key(key));
        mind.timing
            .iter_mut()
            .flat_map(|timing| &mut timing.offered)
            .for_each(|key| *key = entities.key(*key));

        let decision = self.decision.as_ref()?;
        let target = decision.target.and_then(|target| target.target(entities));
        let node = match &decision.node {
            Some((path, shape)) => {
                Some(bound.brain.node(path).filter(|node| node.tree().map(|tree| tree.shape) == *shape)?)
            }
            None => None,
        };
        let is_the_same =
            |saved: &SavedAction| node.and_then(|node| action_name(node, saved.leaf)) == Some(&saved.name);
        if !decision.actions.iter().all(is_the_same) || target.is_some() != decision.target.is_some() {
            return None;
        }
        mind.version = Some(bound.clone());
        mind.node = node.map(|node| node.index as u32);
        mind.target = target;
        mind.branch = decision.branch;
        mind.is_fresh = false;
        mind.is_awake = decision.is_awake;
        mind.is_tree_restless = decision.is_tree_restless;
        for saved in &decision.actions {
            let wanted = &bound.tasks[node?.index].actions[saved.leaf as usize];
            let ticket = Ticket { bot: entity, number: next_run_number() };
            let SavedAction { leaf, outcome, held_until, .. } = *saved;
            let run = saved.run.as_ref().filter(|_| wanted.action.is_lasting());
            let running = Running {
                action: wanted.position,
                leaf,
                number: ticket.number,
                is_on_bot: run.is_some(),
                outcome,
                held_until,
            };
            world.get_mut::<Bot>(entity)?.mind.running.push(running);
            if let Some(run) = run {
                wanted.action.start(
                    world,
                    Start {
                        ticket,
                        target,
                        parameters: &wanted.parameters,
                        seed: run.seed,
                        now: run.since.duration(),
                    },
                );
                wanted.action.restore_fields(world, entity, run, entities);
                world.resource::<Actions>().channel.drop_last_holds(ticket);
            }
            saved.news.iter().for_each(|news| world.resource::<Actions>().channel.send(ticket, *news));
        }
        world.get_mut::<Bot>(entity)?.update_header();
        Some(())
    }
}
