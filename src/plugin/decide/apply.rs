//! Applying to each bot what was selected for it.

use std::{mem, ops::Range, sync::Arc, time::Duration};

use bevy::{platform::collections::HashSet, prelude::*};

use super::{
    BotQueryMut,
    costs::{Stopwatch, add_cost},
    pending::PendingActions,
    slots::{BrainSlots, BrainVersion},
    trees,
    warnings::{warn_of_nan, warn_of_unknown_nodes},
    worker::{LayerDetails, SelectionDetails, WorkerOutput},
};
use crate::{
    brain::Brain,
    clock::{Nanos, due_by},
    controller::{Choice, path_in},
    plugin::{
        actions::ParameterEdit,
        assets::BrainFile,
        bot::{Bot, state::BotState},
        bound::BoundBrain,
        history,
        profile::{Cost, Profiler},
        target::ChosenTargets,
    },
    tree::QuietTicker,
};

/// Writes the workers' selections to the bots, and queues the stops, starts and tree ticks that follow.
#[derive(Default)]
pub(super) struct Applier {
    pub pending: PendingActions,
    /// How many decisions have been made in this tick.
    pub decisions: usize,
    tree_ticks: Vec<TreeTick>,
    ticker: QuietTicker,
    /// The inputs of all of `tree_ticks`, end to end.
    tree_inputs: Vec<f32>,
    /// The layers whose trees have had this tick. When one tree ends and its bot decides again, the others
    /// must not get a second.
    ticked_layers: HashSet<(Entity, usize)>,
}

/// A tick that is owed to the tree of a bot's winning node.
struct TreeTick {
    seed: u64,
    bot: Entity,
    layer: usize,
    brain: AssetId<BrainFile>,
    /// The place of the bot's inputs in [`Applier::tree_inputs`].
    inputs: Range<usize>,
    /// The tree was running before this decision.
    resumes: bool,
}

/// One bot's selection, with all that applying it needs.
struct BotSelection<'a> {
    version: &'a BrainVersion,
    details: &'a SelectionDetails,
    won: &'a [Choice],
    /// The inputs of the trees of all the worker's selections.
    tree_inputs: &'a [f32],
    now: Duration,
}

/// An action that goes on, and must be told of a target that has moved, or of edited parameters.
struct Refresh {
    node: usize,
    /// The same node in the version of the brain that the action started under, if that is another.
    node_before_edit: Option<usize>,
    leaf: usize,
    targets: ChosenTargets,
}

/// What applying a selection has found, in all of a bot's layers.
#[derive(Default)]
struct Effects {
    /// The version of the brain that the bot has just left.
    old_bound: Option<Arc<BoundBrain>>,
    has_other_node: bool,
    starts: bool,
    /// A tree gets no tick from this decision, and so cannot ask for its next one again.
    skips_tree: bool,
    refreshes: Vec<Refresh>,
}

impl Applier {
    /// Applies and empties one worker's output.
    pub fn apply(
        &mut self,
        world: &mut World,
        bots: &mut BotQueryMut,
        slots: &BrainSlots,
        output: &mut WorkerOutput,
        now: Duration,
    ) {
        history::record(world, output.inspections.drain(..), now);
        for batch in output.batches.drain(..) {
            let Some(version) = slots.get(batch.slot) else { continue };
            let stopwatch = Stopwatch::start(world);
            count_unchanged(world, bots, &version.bound.brain, &output.unchanged[batch.unchanged]);
            let selections = &output.selections.list[batch.selections.clone()];
            for (selection, details) in selections.iter().zip(&output.details[batch.selections]) {
                if details.is_refused {
                    continue;
                }
                let won = output.selections.won(selection);
                self.apply_to_bot(
                    world,
                    &BotSelection { version, details, won, tree_inputs: &output.tree_inputs, now },
                );
                if let Some(input) = selection.nan_input {
                    warn_of_nan(world, details.bot, &version.bound, input);
                }
            }
            self.decisions += batch.decisions;
            if stopwatch.is_running() {
                let cost = Cost { time: batch.time + stopwatch.read(), count: batch.decisions as u64 };
                add_cost(world, version.asset, cost.time, batch.decisions);
                if let Some(profiler) = Profiler::running_in(world) {
                    profiler.add_to_brain(&version.bound, |brain| brain.decisions.add(cost));
                }
            }
        }
        output.selections.clear();
        output.unchanged.clear();
        output.details.clear();
        output.tree_inputs.clear();
    }

    /// Moves a bot's state on to what was selected, and queues what that calls for.
    fn apply_to_bot(&mut self, world: &mut World, selection: &BotSelection) {
        let entity = selection.details.bot;
        let bound = &selection.version.bound;
        let Some(mut component) = world.get_mut::<Bot>(entity) else { return };
        let bot = component.bypass_change_detection();
        bot.begin_decision(due_by(selection.now));

        let state = &mut *bot.state;
        let was_awake = mem::take(&mut state.is_awake);
        let is_edited = state.bound.as_ref().is_none_or(|own| !Arc::ptr_eq(own, bound));
        let mut effects = Effects::default();
        if is_edited {
            effects.old_bound = state.bound.replace(bound.clone());
            if let Some(extras) = &mut state.extras {
                extras.quiet_trees.clear();
            }
            if let Some(old) = &effects.old_bound {
                self.match_layers(entity, state, &old.brain, &bound.brain);
            }
        }
        for (index, details) in selection.details.layers().enumerate() {
            self.apply_to_layer(state, selection, index, details, &mut effects);
        }
        update_timing(state, selection, &effects);
        bot.update_header();
        if effects.has_other_node {
            component.set_changed();
        }
        self.pending.note_changes(world, entity, None);

        for Refresh { node, node_before_edit, leaf, targets } in effects.refreshes {
            let running = &bound.nodes[node].actions[leaf];
            let edit = effects.old_bound.as_ref().zip(node_before_edit).map(|(old, node)| ParameterEdit {
                old: &old.nodes[node].actions[leaf].parameters,
                new: &running.parameters,
            });
            running.action.refresh(world, entity, &targets, edit);
        }
        if was_awake || is_edited {
            warn_of_unknown_nodes(world, entity, bound);
        }
    }

    /// Puts a bot's layers in the order that an edited brain has them in, and stops those that it lacks.
    fn match_layers(&mut self, entity: Entity, state: &mut BotState, old: &Brain, new: &Brain) {
        let seed = state.seed();
        let later = state.extras.as_mut().map(|extras| mem::take(&mut extras.layers)).unwrap_or_default();
        for (mut layer, declared) in later.into_iter().zip(&old.0.layers[1..]) {
            match new.layer_index(declared.id) {
                Some(index) => *state.layer_mut(index) = layer,
                None => self.pending.stop_all(entity, seed, &mut layer),
            }
        }
    }

    #[inline]
    fn apply_to_layer(
        &mut self,
        state: &mut BotState,
        selection: &BotSelection,
        index: usize,
        details: &LayerDetails,
        effects: &mut Effects,
    ) {
        let &BotSelection { version: BrainVersion { bound, asset, .. }, now, .. } = selection;
        let brain = &bound.brain;
        let entity = selection.details.bot;
        let seed = state.seed();
        let old_node = state.layer_mut(index).node.map(|node| node as usize);
        let before_edit = effects.old_bound.as_deref().zip(old_node);
        let can_continue_as = |node: usize| {
            before_edit.is_none_or(|(old, old_node)| old.nodes[old_node].can_continue_as(&bound.nodes[node]))
        };

        // A layer whose action may not be interrupted keeps its node, while the bot's other layers decide.
        let is_held = state.layer_mut(index).held_until() > Nanos(0);
        let held_node = old_node.filter(|_| is_held).and_then(|old_node| match before_edit {
            Some((old, _)) => brain.node_by_key(old.brain.nodes()[old_node].key).map(|node| node.index),
            None => Some(old_node),
        });
        let held_node = held_node.filter(|node| can_continue_as(*node));
        let layer_id = brain.0.layers[index].id;
        let won = path_in(brain, selection.won, layer_id);
        let node = held_node.or(won.last().map(|choice| choice.node));
        let starts = held_node.is_none() && state.run_state.follow(brain, layer_id, won, now);

        state.forget_quiet_tree(index);
        let layer = state.layer_mut(index);
        layer.node = node.map(|node| node as u32);
        let target_has_changed = held_node.is_none() && layer.targets != details.targets;
        if target_has_changed {
            layer.targets = details.targets.clone();
        }
        effects.has_other_node |= old_node != node;
        effects.starts |= starts;

        // Stop what was running, unless the winner goes on with it.
        let continuing = node.filter(|node| !starts && can_continue_as(*node));
        match continuing {
            None => {
                self.pending.stop_all(entity, seed, layer);
                layer.branch = 0;
            }
            Some(node) if target_has_changed || before_edit.is_some() => {
                effects.refreshes.extend(layer.running.iter().map(|running| Refresh {
                    node,
                    node_before_edit: before_edit.map(|(_, old_node)| old_node),
                    leaf: running.leaf as usize,
                    targets: layer.targets_of(running).clone(),
                }));
            }
            Some(_) => {}
        }

        // Queue a tick of the winner's tree, or the start of its action.
        let runs_tree = node.is_some_and(|node| brain.nodes()[node].tree().is_some());
        let has_had_tick = runs_tree && brain.has_layers() && !self.ticked_layers.insert((entity, index));
        if runs_tree && (held_node.is_some() || (has_had_tick && continuing.is_some())) {
            effects.skips_tree = true;
            return;
        }
        layer.tree_needs_tick = runs_tree;
        if runs_tree {
            let first = self.tree_inputs.len();
            self.tree_inputs.extend_from_slice(&selection.tree_inputs[details.tree_inputs.clone()]);
            let inputs = first..self.tree_inputs.len();
            let resumes = continuing.is_some();
            self.tree_ticks.push(TreeTick {
                seed,
                bot: entity,
                layer: index,
                brain: *asset,
                inputs,
                resumes,
            });
        } else if layer.running.is_empty()
            && let Some(action) = node.and_then(|node| bound.nodes[node].actions.first())
        {
            self.pending.start(entity, seed, layer, action, 0);
        }
    }

    pub fn end_tick(&mut self) {
        self.ticked_layers.clear();
    }

    /// Ticks the queued trees, and adds to `ended` the bots whose trees had been running and have now ended.
    pub fn tick_trees(&mut self, world: &mut World, now: Duration, ended: &mut Vec<Entity>) {
        if self.tree_ticks.is_empty() {
            return;
        }
        let _span = info_span!("ganas::trees").entered();
        // The actions that a bot has left are stopped before its tree's instant actions run.
        self.pending.apply_stops(world);

        let stopwatch = Stopwatch::start(world);
        self.tree_ticks.sort_unstable_by_key(|tick| (tick.seed, tick.bot, tick.layer));
        for TreeTick { bot, layer, brain, inputs, resumes, .. } in self.tree_ticks.drain(..) {
            let stopwatch = stopwatch.restarted();
            let has_ended = trees::tick(
                world,
                bot,
                layer,
                &self.tree_inputs[inputs],
                now,
                &mut self.pending,
                &mut self.ticker,
            );
            if resumes && has_ended == Some(true) && ended.last() != Some(&bot) {
                ended.push(bot);
            }
            if stopwatch.is_running() {
                let time = stopwatch.read();
                add_cost(world, brain, time, 0);
                profile_tree_tick(world, bot, layer, time);
            }
        }
        self.tree_inputs.clear();
    }
}

fn profile_tree_tick(world: &World, bot: Entity, layer: usize, time: Duration) -> Option<()> {
    let state = &world.get::<Bot>(bot)?.state;
    let node = state.layer(layer)?.node? as usize;
    let cost = Cost { time, count: 1 };
    Profiler::running_in(world)?
        .add_to_brain(state.bound.as_ref()?, |brain| brain.tree_ticks[node].add(cost));
    Some(())
}

fn count_unchanged(world: &mut World, bots: &mut BotQueryMut, brain: &Brain, unchanged: &[Entity]) {
    if unchanged.is_empty() {
        return;
    }
    let mut bots = bots.query_mut(world);
    for entity in unchanged {
        if let Ok((_, mut bot)) = bots.get_mut(*entity) {
            bot.bypass_change_detection().state.run_state.count_unchanged_decision(brain);
        }
    }
}

/// Schedules the next decision of a bot that does not decide in every tick, and remembers what this one read.
#[inline]
fn update_timing(state: &mut BotState, selection: &BotSelection, effects: &Effects) {
    let Some(timing) = &mut state.timing else { return };
    let brain = &selection.version.bound.brain;
    let details = selection.details;
    let next_tick = timing.next_tick.filter(|_| effects.skips_tree);
    timing.schedule_next(&state.run_state, brain, selection.now);
    timing.next_tick = next_tick;
    // A machine moves one state at a time, and its new state may lead on with the same inputs.
    // Flipping a bit of the fingerprint makes the bot decide again.
    timing.fingerprint = details.fingerprint ^ u64::from(effects.starts && brain.0.has_machines);
    timing.offered.clone_from(&details.offered);
}
