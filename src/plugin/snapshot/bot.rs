//! One bot's state as plain data.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::records::{SavedMessage, SavedValue};
use crate::{
    brain::Node,
    clock::Nanos,
    controller::{Outcome, RunState},
    plugin::{
        actions::{
            ActionStart, Actions, SavedRun,
            channel::{RunEvent, RunReport},
            run::{Ticket, next_run_number},
        },
        bot::{
            Bot,
            cadence::Timing,
            header::NextDecision,
            state::{BotState, LayerState, RunningAction},
        },
        bound::{BoundAction, BoundBrain},
        decide::DecisionBudget,
        entity_map::EntityMap,
        inputs::option_sources::OptionSources,
        link::Brains,
        serde_tuple::serde_as_tuple,
        target::{ChosenTargets, Target},
        with_resource,
    },
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedBot {
    pub entity: u64,
    state: RunState,
    timing: Option<Timing>,
    is_seeded: bool,
    runs: u32,
    /// It is `None` until the bot has first decided.
    decision: Option<SavedDecision>,
    /// The kit's messages fill and restore this.
    pub inbox: Vec<SavedMessage>,
    /// The tick since which the bot has waited for the budget.
    #[serde(default)]
    waiting: Option<u64>,
    /// The decisions of the layers after the first, among those that are not idle.
    #[serde(default)]
    layers: Vec<SavedDecision>,
    #[serde(default)]
    order_target: Option<SavedValue>,
    /// The paths of the options that were in its slots.
    #[serde(default)]
    pub(super) options: Vec<String>,
}

/// A bot's last decision in one layer, and the actions that it is running for it.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedDecision {
    /// It is `None` if the bot is idle.
    node: Option<SavedNode>,
    branch: u32,
    target: Option<SavedValue>,
    /// The targets of the `for_each` nodes above the innermost.
    #[serde(default)]
    outer_targets: Vec<SavedValue>,
    is_awake: bool,
    #[serde(rename = "is_tree_restless")]
    tree_needs_tick: bool,
    actions: Vec<SavedAction>,
}

/// What tells that a node is still the same after its brain has been loaded again.
#[derive(Clone, Debug, PartialEq)]
struct SavedNode {
    path: String,
    tree_shape: Option<u64>,
}
serde_as_tuple!(SavedNode { path, tree_shape });

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedAction {
    name: String,
    leaf: u32,
    outcome: Option<Outcome>,
    held_until: Nanos,
    run: Option<SavedRun>,
    /// What the run has reported, and its bot has yet to receive.
    #[serde(rename = "news")]
    events: Vec<RunEvent>,
    /// Its targets, outermost first, if an option of its tree has chosen one.
    #[serde(default)]
    own_targets: Vec<SavedValue>,
}

impl SavedBot {
    /// Saves a bot. `reports` are the pending reports of all runs, sorted by run number.
    pub(super) fn of(world: &World, entity: Entity, bot: &Bot, reports: &[RunReport]) -> Self {
        let state = &bot.state;
        let save_layer = |layer: &LayerState| {
            let node = state.node_of(layer);
            let save_action = |running| SavedAction::of(world, entity, node?, running, reports);
            SavedDecision {
                node: node.map(SavedNode::of),
                branch: layer.branch,
                target: layer.targets.innermost.map(SavedValue::of_target),
                outer_targets: layer.targets.outer().iter().copied().map(SavedValue::of_target).collect(),
                is_awake: state.is_awake,
                tree_needs_tick: layer.tree_needs_tick,
                actions: layer.running.iter().filter_map(save_action).collect(),
            }
        };
        Self {
            entity: entity.to_bits(),
            state: state.run_state.clone(),
            timing: state.timing.as_deref().cloned(),
            is_seeded: state.is_seeded,
            runs: state.runs,
            decision: state.bound.is_some().then(|| save_layer(&state.first)),
            layers: state.layers().skip(1).filter(|layer| layer.node.is_some()).map(save_layer).collect(),
            order_target: state.order_target().map(SavedValue::of_target),
            options: state.bound.as_ref().map(|bound| bound.brain.0.options.clone()).unwrap_or_default(),
            inbox: Vec::new(),
            waiting: bot.header.next_decision.first_tick_waited(),
        }
    }

    /// The runs of its lasting actions.
    pub(super) fn runs(&self) -> impl Iterator<Item = &SavedRun> {
        let actions = self.decision.iter().chain(&self.layers).flat_map(|decision| &decision.actions);
        actions.filter_map(|action| action.run.as_ref())
    }

    /// Restores this onto a bot that has just been restarted.
    pub(super) fn restore(&self, world: &mut World, entity: Entity, entities: EntityMap) {
        let Some(bot) = world.get::<Bot>(entity) else { return };
        let base = bot.brain().id();
        let variant = with_resource(world, |world, brains: &mut Brains| {
            let options = self.options.iter().map(String::as_str);
            let fitting: Vec<&str> = options.filter(|path| brains.fits_slot_of(base, path)).collect();
            brains.variant(world, base, &fitting)
        });
        let Some(bound) = world.resource::<Brains>().bound(variant.unwrap_or(base)).cloned() else { return };
        world.resource_mut::<OptionSources>().is_restored |= variant.is_some();
        if let Some(mut bot) = world.get_mut::<Bot>(entity) {
            self.restore_state(&mut bot.state, entities);
            if variant.is_some() {
                bot.set_variant(variant);
            }
        }
        let mut is_whole = true;
        for decision in self.decision.iter().chain(&self.layers) {
            is_whole &= decision.restore(world, entity, &bound, entities).is_some();
        }
        if !is_whole && let Some(mut bot) = world.get_mut::<Bot>(entity) {
            bot.wake();
        }

        if let Some(tick) = self.waiting
            && world.contains_resource::<DecisionBudget>()
            && let Some(mut bot) = world.get_mut::<Bot>(entity)
        {
            bot.header.next_decision = NextDecision::waiting_since(tick);
        }
    }

    fn restore_state(&self, state: &mut BotState, entities: EntityMap) {
        state.run_state = self.state.clone();
        state.run_state.rekey(|key| entities.key(key));
        match self.order_target.map(|saved| saved.to_target(entities)) {
            Some(Some(target)) => state.extras.get_or_insert_default().order_target = Some(target),
            Some(None) => state.run_state.release(),
            None => {}
        }
        state.is_seeded = self.is_seeded;
        state.runs = self.runs;
        state.timing = self.timing.clone().map(Box::new);
        if let Some(timing) = &mut state.timing {
            for key in &mut timing.offered {
                *key = entities.key(*key);
            }
        }
    }
}

impl SavedDecision {
    /// Returns `None`, and leaves the layer to decide anew, if its node, one of its actions or its target is gone.
    /// Any of its actions that is still on the bot is then stopped.
    fn restore(
        &self,
        world: &mut World,
        entity: Entity,
        bound: &Arc<BoundBrain>,
        entities: EntityMap,
    ) -> Option<()> {
        let restored = self.try_restore(world, entity, bound, entities);
        if restored.is_none() {
            for action in world.resource::<Actions>().registry.items.clone() {
                let mut runs = self.actions.iter().filter_map(|saved| saved.run.as_ref());
                if runs.any(|run| action.find_saved_run(world, entity, run).is_some()) {
                    action.stop(world, entity);
                }
            }
        }
        restored
    }

    fn try_restore(
        &self,
        world: &mut World,
        entity: Entity,
        bound: &Arc<BoundBrain>,
        entities: EntityMap,
    ) -> Option<()> {
        let node = match &self.node {
            Some(saved) => Some(bound.brain.node(&saved.path).filter(|node| SavedNode::of(node) == *saved)?),
            None => None,
        };
        let is_unchanged = |saved: &SavedAction| {
            node.and_then(|node| node.action_name(saved.leaf as usize)) == Some(&saved.name)
        };
        if !self.actions.iter().all(is_unchanged) {
            return None;
        }
        let target = match self.target {
            Some(saved) => Some(saved.to_target(entities)?),
            None => None,
        };
        let outer: Vec<Target> =
            self.outer_targets.iter().map(|saved| saved.to_target(entities)).collect::<Option<_>>()?;
        let targets =
            node.map(|node| bound.nodes[node.index].targets.with_targets(&outer, target)).unwrap_or_default();

        let mut actions = Vec::new();
        for saved in &self.actions {
            let action = &bound.nodes[node?.index].actions[saved.leaf as usize];
            let mut own: Vec<Target> =
                saved.own_targets.iter().map(|saved| saved.to_target(entities)).collect::<Option<_>>()?;
            let own_targets = own.pop().map(|innermost| action.targets.with_targets(&own, Some(innermost)));
            actions.push((saved, action, own_targets));
        }

        let index = node.map_or(Some(0), |node| bound.brain.layer_index(node.layer))?;
        let state = &mut *world.get_mut::<Bot>(entity)?.into_inner().state;
        // An edit may have moved the node into a layer that has been restored already.
        if state.layer_mut(index).node.is_some() {
            return None;
        }
        state.bound = Some(bound.clone());
        state.is_new = false;
        state.is_awake = self.is_awake;
        *state.layer_mut(index) = LayerState {
            node: node.map(|node| node.index as u32),
            branch: self.branch,
            tree_needs_tick: self.tree_needs_tick,
            targets,
            running: default(),
        };

        for (saved, action, own_targets) in actions {
            saved.restore(world, entity, index, action, own_targets, entities)?;
        }
        world.get_mut::<Bot>(entity)?.update_header();
        Some(())
    }
}

impl SavedNode {
    fn of(node: &Node) -> Self {
        Self { path: node.path().to_owned(), tree_shape: node.tree().map(|tree| tree.shape) }
    }
}

impl SavedAction {
    fn of(
        world: &World,
        entity: Entity,
        node: &Node,
        running: &RunningAction,
        reports: &[RunReport],
    ) -> Option<Self> {
        let action = &world.resource::<Actions>().registry.items[running.action as usize];
        let first_own = reports.partition_point(|report| report.ticket.number < running.number);
        let own_reports =
            reports[first_own..].iter().take_while(|report| report.ticket.number == running.number);
        Some(Self {
            name: node.action_name(running.leaf as usize)?.to_owned(),
            leaf: running.leaf,
            outcome: running.outcome,
            held_until: running.held_until,
            run: action.save(world, entity).filter(|_| running.is_on_bot),
            events: own_reports.map(|report| report.event).collect(),
            own_targets: running
                .own_targets
                .iter()
                .flat_map(|own| own.targets())
                .map(SavedValue::of_target)
                .collect(),
        })
    }

    /// Puts the action back as it was. Returns `None` if the bot has gone.
    fn restore(
        &self,
        world: &mut World,
        entity: Entity,
        layer: usize,
        bound: &BoundAction,
        own_targets: Option<ChosenTargets>,
        entities: EntityMap,
    ) -> Option<()> {
        let run = self.run.as_ref().filter(|_| bound.action.is_lasting());
        let on_bot = run.and_then(|run| bound.action.find_saved_run(world, entity, run));
        let ticket = on_bot.unwrap_or_else(|| Ticket { bot: entity, number: next_run_number() });
        let layer = world.get_mut::<Bot>(entity)?.into_inner().state.layer_mut(layer);
        let targets = own_targets.clone().unwrap_or_else(|| layer.targets.clone());
        layer.running.push(RunningAction {
            action: bound.position,
            leaf: self.leaf,
            number: ticket.number,
            is_on_bot: run.is_some() || (!bound.action.is_lasting() && self.outcome.is_none()),
            outcome: self.outcome,
            held_until: self.held_until,
            own_targets: own_targets.map(Box::new),
        });

        if let Some(run) = run {
            let start = ActionStart {
                ticket,
                targets,
                parameters: &bound.parameters,
                seed: run.seed,
                now: run.since.duration(),
                is_restored: true,
            };
            if on_bot.is_some() {
                bound.action.resume(world, start);
            } else {
                bound.action.start(world, start);
            }
            bound.action.restore_fields(world, entity, run, entities);
            world.resource::<Actions>().channel.drop_last_holds(ticket);
        }
        for event in &self.events {
            world.resource::<Actions>().channel.send(ticket, *event);
        }
        Some(())
    }
}
