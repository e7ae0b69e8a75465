//! Carrying out on each bot what was chosen for it.

use std::{mem, ops::Range, sync::Arc, time::Duration};

use bevy::prelude::*;
use smallvec::SmallVec;

use super::{
    cohorts::{Cohort, Cohorts},
    costs::{Stopwatch, charge},
    pending::PendingActions,
    trees,
    warnings::{warn_of_nan, warn_of_unknown_nodes},
    worker::{Note, Output},
};
use crate::{
    controller::Choice,
    plugin::{assets::BrainFile, bot::Bot, history},
};

#[derive(Default)]
pub(super) struct Settler {
    pub pending: PendingActions,
    /// In this tick.
    pub decisions: usize,
    tree_ticks: Vec<TreeTick>,
    tree_inputs: Vec<f32>,
}

/// A bot whose winner is a tree.
struct TreeTick {
    seed: u64,
    bot: Entity,
    brain: AssetId<BrainFile>,
    inputs: Range<usize>,
    resumes: bool,
}

impl Settler {
    pub fn settle(&mut self, world: &mut World, cohorts: &Cohorts, output: &mut Output, now: Duration) {
        history::note(world, output.moments.drain(..), now);
        for batch in output.batches.drain(..) {
            let Some(cohort) = cohorts.get(batch.slot) else { continue };
            let stopwatch = Stopwatch::start(world);
            for (picked, note) in
                output.picks.list[batch.notes.clone()].iter().zip(&output.notes[batch.notes])
            {
                self.follow(
                    world,
                    cohort,
                    note,
                    output.picks.won(picked),
                    &output.tree_inputs[note.inputs.clone()],
                    now,
                );
                picked
                    .not_a_number
                    .into_iter()
                    .for_each(|input| warn_of_nan(world, note.bot, &cohort.bound, input));
            }
            self.decisions += batch.decisions;
            charge(world, cohort.brain, batch.time + stopwatch.read(), batch.decisions);
        }
        output.picks.clear();
        output.notes.clear();
        output.tree_inputs.clear();
    }

    /// Moves a bot's state on, and queues what its decision calls for.
    fn follow(
        &mut self,
        world: &mut World,
        cohort: &Cohort,
        note: &Note,
        won: &[Choice],
        inputs: &[f32],
        now: Duration,
    ) {
        let &Note { bot: entity, target, .. } = note;
        let bound = &cohort.bound;
        let Some(mut component) = world.get_mut::<Bot>(entity) else { return };
        let bot = component.bypass_change_detection();
        bot.take_turn();
        let mind = &mut *bot.mind;
        let node = won.last().map(|choice| choice.node);
        let starts = mind.state.follow(&bound.brain, won, now);
        let was_awake = mem::take(&mut mind.is_awake);
        if let Some(timing) = &mut mind.timing {
            timing.note_decision(&mind.state, &bound.brain, now);
            // A machine moves one state at a time, and its new state may lead on with the same inputs.
            timing.fingerprint = note.fingerprint ^ u64::from(starts && bound.brain.0.has_machines);
            timing.offered.clone_from(&note.offered);
        }
        let is_edited = mind.version.as_ref().is_none_or(|version| !Arc::ptr_eq(version, bound));
        let old_version = if is_edited { mind.version.replace(bound.clone()) } else { None };
        let old_node = mem::replace(&mut mind.node, node.map(|node| node as u32)).map(|node| node as usize);
        let has_moved = mem::replace(&mut mind.target, target) != target;

        let task = node.map(|node| &bound.tasks[node]);
        let old_task = old_version.as_ref().zip(old_node).map(|(old, node)| &old.tasks[node]);
        let goes_on = !starts && task.is_some_and(|task| old_task.is_none_or(|old| old.can_go_on_as(task)));
        if !goes_on {
            self.pending.stop_all(entity, mind);
            mind.branch = 0;
        }
        mind.is_tree_restless = node.is_some_and(|node| bound.brain.nodes()[node].tree().is_some());
        if mind.is_tree_restless {
            let first = self.tree_inputs.len();
            self.tree_inputs.extend_from_slice(inputs);
            let seed = mind.state.seed();
            let inputs = first..self.tree_inputs.len();
            self.tree_ticks.push(TreeTick {
                seed,
                bot: entity,
                brain: cohort.brain,
                inputs,
                resumes: goes_on,
            });
        } else if let Some(action) =
            task.and_then(|task| task.actions.first()).filter(|_| mind.running.is_empty())
        {
            self.pending.start(entity, mind, action, 0);
        }
        let is_stale = goes_on && (has_moved || is_edited);
        let stale: SmallVec<[usize; 4]> =
            mind.running.iter().filter(|_| is_stale).map(|running| running.leaf as usize).collect();
        bot.update_header();
        if old_node != node {
            component.set_changed();
        }

        for (leaf, wanted) in stale.into_iter().filter_map(|leaf| Some((leaf, &task?.actions[leaf]))) {
            let edit = old_task.map(|old| [&old.actions[leaf].parameters, &wanted.parameters]);
            wanted.action.refresh(world, entity, target, edit);
        }
        if was_awake || is_edited {
            warn_of_unknown_nodes(world, entity, bound);
        }
    }

    /// Adds to `ended` the bots whose trees had been running, and have now ended.
    pub fn tick_trees(&mut self, world: &mut World, now: Duration, ended: &mut Vec<Entity>) {
        if self.tree_ticks.is_empty() {
            return;
        }
        // What a bot has left is stopped before its tree's instant actions run.
        self.pending.apply_stops(world);
        self.tree_ticks.sort_unstable_by_key(|tick| (tick.seed, tick.bot));
        for TreeTick { bot, brain, inputs, resumes, .. } in self.tree_ticks.drain(..) {
            let stopwatch = Stopwatch::start(world);
            if trees::tick(world, bot, &self.tree_inputs[inputs], now, &mut self.pending) == Some(true)
                && resumes
            {
                ended.push(bot);
            }
            charge(world, brain, stopwatch.read(), 0);
        }
        self.tree_inputs.clear();
    }
}
