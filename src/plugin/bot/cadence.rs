//! When a bot decides.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{
    brain::Brain,
    clock::{Nanos, is_over},
    controller::RunState,
    hash::mix,
};

/// When a bot decides. Whatever its cadence, it also decides when its action ends, when its brain
/// or personality is edited, and when it is [woken](crate::plugin::Bot::wake).
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cadence {
    /// In every tick.
    #[default]
    EveryTick,
    /// At an interval. Bots are staggered, so that they do not all decide in one tick.
    Every(Duration),
    /// When an input or its set of targets changes, or a rest or commitment ends. Inputs are still
    /// read in every tick.
    OnChange,
}

/// A cadence other than every tick, and a bot's place in it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Timing {
    pub cadence: Cadence,
    /// When the cadence next calls for a decision. It is `None` before the first, and if nothing is
    /// scheduled.
    next_decision: Option<Duration>,
    /// When the bot's tree next has something to do.
    pub next_tick: Option<Duration>,
    /// A hash of the inputs at the last decision.
    pub fingerprint: u64,
    /// The keys of the candidates at the last decision.
    pub offered: Box<[u64]>,
}

impl Timing {
    /// The timing of a bot that has yet to decide. A bot that decides in every tick needs none.
    pub fn of(cadence: Cadence) -> Option<Box<Self>> {
        (cadence != Cadence::EveryTick).then(|| {
            Box::new(Self {
                cadence,
                next_decision: None,
                next_tick: None,
                fingerprint: 0,
                offered: Box::default(),
            })
        })
    }

    /// The earlier of the next decision and the next tick of the tree.
    pub fn due(&self) -> Nanos {
        [self.next_decision, self.next_tick].into_iter().flatten().min().map_or(Nanos::NEVER, Nanos::from)
    }

    /// The new interval counts from the last decision, so that changing it often neither wakes nor starves
    /// the bot.
    pub fn change_interval(&mut self, old: Duration, new: Duration) {
        self.cadence = Cadence::Every(new);
        self.next_decision = self.next_decision.map(|next| next.saturating_add(new).saturating_sub(old));
    }

    /// Schedules the decision after the one that has just been made.
    pub fn schedule_next(&mut self, state: &RunState, brain: &Brain, now: Duration) {
        let Cadence::Every(interval) = self.cadence else {
            self.next_decision = state.next_deadline(brain, now);
            return;
        };
        self.next_decision = Some(match self.next_decision {
            None => {
                let stagger = fastrand::Rng::with_seed(mix(state.seed(), 0)).f64();
                now.saturating_add(interval.mul_f64(stagger))
            }
            // Being woken early does not move a bot out of its place in the stagger.
            Some(next) if !is_over(next, now) => next,
            Some(next) => next.saturating_add(interval).max(now),
        });
    }
}
