//! Applying to each bot what was selected for it.

use std::{mem, ops::Range, sync::Arc, time::Duration};

use bevy::prelude::*;
use smallvec::SmallVec;

use super::{
    costs::{Stopwatch, add_cost},
    pending::PendingActions,
    slots::{BrainSlots, BrainVersion},
    trees,
    warnings::{warn_of_nan, warn_of_unknown_nodes},
    worker::{SelectionDetails, WorkerOutput},
};
use crate::{
    brain::Brain,
    controller::Choice,
    plugin::{
        actions::ParameterEdit,
        assets::BrainFile,
        bot::{Bot, state::BotState},
        history,
    },
};

/// Writes the workers' selections to the bots, and queues the stops, starts and tree ticks that follow.
#[derive(Default)]
pub(super) struct Applier {
    pub pending: PendingActions,
    /// How many decisions have been made in this tick.
    pub decisions: usize,
    tree_ticks: Vec<TreeTick>,
    /// The inputs of all of `tree_ticks`, end to end.
    tree_inputs: Vec<f32>,
}

/// A tick that is owed to the tree of a bot's winning node.
struct TreeTick {
    seed: u64,
    bot: Entity,
    brain: AssetId<BrainFile>,
    /// The place of the bot's inputs in [`Applier::tree_inputs`].
    inputs: Range<usize>,
    /// The tree was running before this decision.
    resumes: bool,
}

impl Applier {
    /// Applies and empties one worker's output.
    pub fn apply(&mut self, world: &mut World, slots: &BrainSlots, output: &mut WorkerOutput, now: Duration) {
        history::record(world, output.inspections.drain(..), now);
        for batch in output.batches.drain(..) {
            let Some(version) = slots.get(batch.slot) else { continue };
            let stopwatch = Stopwatch::start(world);
            let selections = &output.selections.list[batch.selections.clone()];
            for (selection, details) in selections.iter().zip(&output.details[batch.selections]) {
                if details.is_refused {
                    continue;
                }
                let won = output.selections.won(selection);
                let tree_inputs = &output.tree_inputs[details.tree_inputs.clone()];
                self.apply_to_bot(world, version, details, won, tree_inputs, now);
                if let Some(input) = selection.nan_input {
                    warn_of_nan(world, details.bot, &version.bound, input);
                }
            }
            self.decisions += batch.decisions;
            add_cost(world, version.asset, batch.time + stopwatch.read(), batch.decisions);
        }
        output.selections.clear();
        output.details.clear();
        output.tree_inputs.clear();
    }

    /// Moves a bot's state on to the path `won`, and queues what that calls for.
    fn apply_to_bot(
        &mut self,
        world: &mut World,
        version: &BrainVersion,
        details: &SelectionDetails,
        won: &[Choice],
        tree_inputs: &[f32],
        now: Duration,
    ) {
        let &SelectionDetails { bot: entity, ref targets, .. } = details;
        let bound = &version.bound;
        let Some(mut component) = world.get_mut::<Bot>(entity) else { return };
        let bot = component.bypass_change_detection();
        bot.begin_decision();

        // Record the decision, and keep what it replaces.
        let state = &mut *bot.state;
        let node = won.last().map(|choice| choice.node);
        let starts = state.run_state.follow(&bound.brain, won, now);
        update_timing(state, &bound.brain, details, starts, now);
        let was_awake = mem::take(&mut state.is_awake);
        let is_edited = state.bound.as_ref().is_none_or(|own| !Arc::ptr_eq(own, bound));
        let old_bound = if is_edited { state.bound.replace(bound.clone()) } else { None };
        let old_node = mem::replace(&mut state.node, node.map(|node| node as u32)).map(|node| node as usize);
        let target_has_changed = state.targets != *targets;
        if target_has_changed {
            state.targets = targets.clone();
        }

        // Stop what was running, unless the winner goes on with it.
        let winner = node.map(|node| &bound.nodes[node]);
        let before_edit = old_bound.as_ref().zip(old_node).map(|(old, node)| &old.nodes[node]);
        let continues =
            !starts && winner.is_some_and(|winner| before_edit.is_none_or(|old| old.can_continue_as(winner)));
        if !continues {
            self.pending.stop_all(entity, state);
            state.branch = 0;
        }

        // Queue a tick of the winner's tree, or the start of its action.
        state.tree_needs_tick = node.is_some_and(|node| bound.brain.nodes()[node].tree().is_some());
        if state.tree_needs_tick {
            let first = self.tree_inputs.len();
            self.tree_inputs.extend_from_slice(tree_inputs);
            let inputs = first..self.tree_inputs.len();
            self.tree_ticks.push(TreeTick {
                seed: state.seed(),
                bot: entity,
                brain: version.asset,
                inputs,
                resumes: continues,
            });
        } else if state.running.is_empty()
            && let Some(action) = winner.and_then(|winner| winner.actions.first())
        {
            self.pending.start(entity, state, action, 0);
        }

        let mut leaves_to_refresh: SmallVec<[usize; 4]> = SmallVec::new();
        if continues && (target_has_changed || is_edited) {
            leaves_to_refresh.extend(state.running.iter().map(|running| running.leaf as usize));
        }
        bot.update_header();
        if old_node != node {
            component.set_changed();
        }
        self.pending.note_changes(world, entity, None);

        // Tell the actions that go on of a target that has moved, or of edited parameters.
        if let Some(winner) = winner {
            for leaf in leaves_to_refresh {
                let running = &winner.actions[leaf];
                let edit = before_edit.map(|old| ParameterEdit {
                    old: &old.actions[leaf].parameters,
                    new: &running.parameters,
                });
                running.action.refresh(world, entity, targets, edit);
            }
        }
        if was_awake || is_edited {
            warn_of_unknown_nodes(world, entity, bound);
        }
    }

    /// Ticks the queued trees, and adds to `ended` the bots whose trees had been running and have now ended.
    pub fn tick_trees(&mut self, world: &mut World, now: Duration, ended: &mut Vec<Entity>) {
        if self.tree_ticks.is_empty() {
            return;
        }
        let _span = info_span!("ganas::trees").entered();
        // The actions that a bot has left are stopped before its tree's instant actions run.
        self.pending.apply_stops(world);

        self.tree_ticks.sort_unstable_by_key(|tick| (tick.seed, tick.bot));
        for TreeTick { bot, brain, inputs, resumes, .. } in self.tree_ticks.drain(..) {
            let stopwatch = Stopwatch::start(world);
            let has_ended = trees::tick(world, bot, &self.tree_inputs[inputs], now, &mut self.pending);
            if resumes && has_ended == Some(true) {
                ended.push(bot);
            }
            add_cost(world, brain, stopwatch.read(), 0);
        }
        self.tree_inputs.clear();
    }
}

/// Schedules the next decision of a bot that does not decide in every tick, and remembers what this one read.
#[inline]
fn update_timing(
    state: &mut BotState,
    brain: &Brain,
    details: &SelectionDetails,
    starts: bool,
    now: Duration,
) {
    let Some(timing) = &mut state.timing else { return };
    timing.schedule_next(&state.run_state, brain, now);
    // A machine moves one state at a time, and its new state may lead on with the same inputs.
    // Flipping a bit of the fingerprint makes the bot decide again.
    timing.fingerprint = details.fingerprint ^ u64::from(starts && brain.0.has_machines);
    timing.offered.clone_from(&details.offered);
}
