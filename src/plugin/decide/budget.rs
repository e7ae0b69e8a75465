//! A limit on the decisions of one tick, and the queue for it.

use std::time::Duration;

use bevy::prelude::*;

use super::due_by;
use crate::plugin::bot::{Bot, header::NextDecision};

/// Insert this resource to limit how many bots decide in one tick.
///
/// Those that have waited longest go first, so with `n` bots none waits more than `n / budget` ticks. A bot's
/// action goes on while it waits. The budget counts decisions and not time, so a run is the same on every
/// machine.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub struct DecisionBudget(usize);

impl DecisionBudget {
    /// At most this many decisions in a tick, and at least one.
    pub fn per_tick(decisions: usize) -> Self {
        Self(decisions.max(1))
    }
}

/// Counts the ticks that had a budget, to tell how long each bot has waited.
#[derive(Resource, Default)]
pub(crate) struct BudgetTicks(pub u64);

/// The bots that are due in a tick that has a budget.
#[derive(Default)]
pub(super) struct BudgetQueue {
    waiting: Vec<WaitingBot>,
}

/// The longest wait sorts first. Ties go by seed, since the order of entities is not the same in every run.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct WaitingBot {
    since: NextDecision,
    seed: u64,
    entity: Entity,
}

impl BudgetQueue {
    /// Queues the bots that are due. Those that were not waiting already are marked as waiting since `tick`.
    pub fn add_due<'a>(
        &mut self,
        bots: impl Iterator<Item = (Entity, Mut<'a, Bot>)>,
        now: Duration,
        tick: u64,
    ) {
        let due_by = due_by(now);
        for (entity, mut bot) in bots {
            let bot = bot.bypass_change_detection();
            // Reading a bot's inputs to see whether they have changed is most of what a decision costs, so it
            // counts as one.
            if !bot.header.next_decision.is_due(due_by) && !bot.watches_inputs(due_by) {
                continue;
            }
            if !bot.header.next_decision.is_waiting() {
                bot.begin_decision(due_by);
                bot.header.next_decision = NextDecision::waiting_since(tick);
            }
            self.waiting.push(WaitingBot { since: bot.header.next_decision, seed: bot.state.seed(), entity });
        }
    }

    /// Empties the queue, and replaces `chosen` with the bots that decide in this tick.
    pub fn take_longest_waiting(&mut self, DecisionBudget(budget): DecisionBudget, chosen: &mut Vec<Entity>) {
        if self.waiting.len() > budget {
            self.waiting.select_nth_unstable(budget);
        }
        chosen.clear();
        chosen.extend(self.waiting.drain(..).take(budget).map(|bot| bot.entity));
    }
}
