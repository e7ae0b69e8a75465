//! Trees in a game: checking their leaves against its actions, and ticking them on its bots.

use std::{collections::HashMap, mem, time::Duration};

use bevy::prelude::*;

use super::{pending::PendingActions, warnings::warn_of_nan};
use crate::{
    controller::Outcome,
    file::Diagnostics,
    plugin::{
        actions::{Start, Ticket},
        bot::Bot,
        link::bind::BoundAction,
    },
    tree::{ActionCall, Leaves, RowKind, Status, Tree},
};

/// A lasting action is one component, so it can neither answer at once nor run twice at a time.
pub(crate) fn check_lasting_leaves(tree: &Tree, actions: &[BoundAction], faults: &mut Diagnostics) {
    let lasting_in =
        |row: usize| tree.leaves_in(row).filter(|leaf| actions[leaf.position].action.is_lasting());
    let mut guards: Vec<&ActionCall> = lasting_in(0).filter(|leaf| leaf.is_check).collect();
    for (index, row) in tree.rows.iter().enumerate() {
        let asked_again = tree.children(index).filter(|child| tree.rows[*child].end < row.end);
        let is_bare = |child: &usize| {
            tree.rows[tree.span(*child)]
                .iter()
                .all(|row| matches!(row.kind, RowKind::Invert | RowKind::Action(_)))
        };
        match row.kind {
            RowKind::ReactiveSequence => guards.extend(asked_again.flat_map(lasting_in)),
            RowKind::ReactiveSelector => guards.extend(asked_again.filter(is_bare).flat_map(lasting_in)),
            RowKind::While => guards.extend(lasting_in(index + 1)),
            RowKind::Parallel { .. } => {
                let mut owners = HashMap::new();
                for (branch, leaf) in
                    tree.children(index).flat_map(|branch| lasting_in(branch).map(move |leaf| (branch, leaf)))
                {
                    if *owners.entry(actions[leaf.position].action.component()).or_insert(branch) != branch {
                        let error = leaf.place.error(format!(
                            "the lasting action {:?} is in two branches of a Parallel",
                            leaf.name
                        ));
                        faults.push(
                            error.with_help("a bot runs it only once at a time; put the two in a Sequence"),
                        );
                    }
                }
            }
            _ => {}
        }
    }
    for leaf in guards {
        let error = leaf.place.error(format!(
            "the lasting action {:?} is used as a guard, which must answer at once",
            leaf.name
        ));
        faults
            .push(error.with_help("guard with a condition or an instant action: `Guard(when: …, child: …)`"));
    }
}

/// Ticks the tree of a bot's winning node. Says whether the tree has ended.
pub(crate) fn tick(
    world: &mut World,
    entity: Entity,
    inputs: &[f32],
    now: Duration,
    pending: &mut PendingActions,
) -> Option<bool> {
    let mut bot = still_thinking(world, entity)?;
    let bot = bot.bypass_change_detection();
    let bound = bot.mind.version.clone()?;
    let node = &bound.brain.nodes()[bot.mind.node? as usize];
    let tree = node.tree()?;
    let mut state = mem::take(bot.mind.state.tree_mut(node));
    let mut leaves = BotLeaves { world, entity, actions: &bound.tasks[node.index].actions, now, pending };
    let ticked = tree.tick(&mut state, inputs, now, &mut leaves);

    // An instant action may have despawned the bot, or given it another brain.
    let mut bot = still_thinking(world, entity)?;
    let bot = bot.bypass_change_detection();
    bot.mind.is_tree_restless = !state.is_waiting();
    *bot.mind.state.tree_mut(node) = state;
    bot.mind.branch = ticked.branch.map_or(bot.mind.branch, |branch| branch as u32);
    bot.mind.timing.iter_mut().for_each(|timing| timing.next_tick = ticked.next_tick());
    let outcome = match ticked.status() {
        Status::Running => None,
        Status::Succeeded => Some(Outcome::Success),
        Status::Failed => Some(Outcome::Failure),
    };
    if let Some(outcome) = outcome {
        bot.mind.state.finish(&bound.brain, outcome, now);
        bot.mind.is_awake = true;
    }
    bot.update_header();
    ticked.not_a_number.into_iter().for_each(|input| warn_of_nan(world, entity, &bound, input));
    Some(outcome.is_some())
}

fn still_thinking(world: &mut World, entity: Entity) -> Option<Mut<'_, Bot>> {
    world.get_mut::<Bot>(entity).filter(|bot| !bot.mind.is_fresh)
}

struct BotLeaves<'a> {
    world: &'a mut World,
    entity: Entity,
    actions: &'a [BoundAction],
    now: Duration,
    pending: &'a mut PendingActions,
}

fn status_of(outcome: Option<Outcome>) -> Status {
    match outcome {
        None => Status::Running,
        Some(Outcome::Success) => Status::Succeeded,
        Some(Outcome::Failure) => Status::Failed,
    }
}

impl Leaves for BotLeaves<'_> {
    fn tick(&mut self, leaf: &ActionCall, _starts: bool) -> Status {
        let bound @ BoundAction { action, parameters, .. } = &self.actions[leaf.position];
        let Some(mut bot) = still_thinking(self.world, self.entity) else { return Status::Failed };
        let bot = bot.bypass_change_detection();
        if !action.is_lasting() {
            let ticket = Ticket { bot: self.entity, number: 0 };
            let start = Start { ticket, target: bot.mind.target, parameters, seed: 0, now: self.now };
            return status_of(action.start(self.world, start));
        }
        match bot.mind.running.iter().position(|running| running.leaf as usize == leaf.position) {
            Some(position) if bot.mind.running[position].outcome.is_none() => Status::Running,
            Some(position) => {
                let mut running = bot.mind.running.remove(position);
                self.pending.stop(self.entity, bot.mind.state.seed(), &mut running);
                status_of(running.outcome)
            }
            None => {
                self.pending.start(self.entity, &mut bot.mind, bound, leaf.position);
                Status::Running
            }
        }
    }

    fn stop(&mut self, leaf: &ActionCall) {
        let Some(bot) = still_thinking(self.world, self.entity).map(Mut::into_inner) else { return };
        if let Some(position) =
            bot.mind.running.iter().position(|running| running.leaf as usize == leaf.position)
        {
            self.pending.stop(self.entity, bot.mind.state.seed(), &mut bot.mind.running.remove(position));
        }
    }
}
