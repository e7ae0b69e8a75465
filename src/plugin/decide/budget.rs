//! A limit on the decisions of one tick, and the queue for it.

use std::time::Duration;

use bevy::prelude::*;

use super::horizon;
use crate::plugin::bot::{Bot, NextDecision, cadence::Cadence};

/// Insert this resource to limit how many bots decide in one tick.
///
/// Those that have waited longest go first, so with `n` bots none waits more than `n / budget` ticks. A bot's action
/// goes on while it waits. The budget counts decisions and not time, so a run is the same on every machine.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub struct DecisionBudget(usize);

impl DecisionBudget {
    /// At most this many decisions in a tick, and at least one.
    pub fn per_tick(decisions: usize) -> Self {
        Self(decisions.max(1))
    }
}

/// Numbers the ticks that had a budget.
#[derive(Resource, Default)]
pub(crate) struct BudgetTicks(pub u64);

#[derive(Default)]
pub(super) struct Queue {
    /// With each one's seed, since the order of entities is not the same in every run.
    waiting: Vec<(NextDecision, u64, Entity)>,
}

impl Queue {
    /// Makes `called` the bots whose turn it is.
    pub fn call<'a>(
        &mut self,
        DecisionBudget(budget): DecisionBudget,
        bots: impl Iterator<Item = (Entity, Mut<'a, Bot>)>,
        (now, tick): (Duration, u64),
        called: &mut Vec<Entity>,
    ) {
        let horizon = horizon(now);
        for (entity, mut bot) in bots {
            let bot = bot.bypass_change_detection();
            // Reading its inputs to see whether they have changed is most of what a decision costs.
            let may_have_changed = || {
                bot.header.turn.is_watchful()
                    && bot.cadence() == Cadence::OnChange
                    && bot.mind.held_until() <= horizon
            };
            if bot.header.turn.is_due(horizon) || may_have_changed() {
                if !bot.header.turn.is_waiting() {
                    bot.take_turn();
                    bot.header.turn = NextDecision::waiting_since(tick);
                }
                self.waiting.push((bot.header.turn, bot.mind.state.seed(), entity));
            }
        }
        if self.waiting.len() > budget {
            self.waiting.select_nth_unstable(budget);
        }
        called.clear();
        called.extend(self.waiting.drain(..).take(budget).map(|(.., entity)| entity));
    }
}
