//! The few bytes of a bot that every tick reads.

use crate::{clock::Nanos, controller::PackedState};

/// All that a tick reads of a bot that goes on unchanged. It is small so that a million stream through the
/// cache.
#[derive(Clone, Copy)]
pub(crate) struct BotHeader {
    /// Identifies the version of its brain that the bot is assigned to, or is [`NO_BRAIN`](Self::NO_BRAIN).
    pub brain_tag: u32,
    pub packed: PackedState,
    pub next_decision: NextDecision,
}

impl BotHeader {
    /// The tag of a bot that is new, or whose brain is not ready.
    pub const NO_BRAIN: u32 = 0;

    /// The header of a bot that has yet to decide.
    pub const NEW: Self =
        Self { brain_tag: Self::NO_BRAIN, packed: PackedState::COMPLEX, next_decision: NextDecision::NOW };
}

/// When a bot next decides: a time in nanoseconds, with two flags in the top bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NextDecision(u64);

impl NextDecision {
    /// Flag: the bot waits for the decision budget. The other bits are then the number of the tick in which
    /// it began to.
    const WAITING: u64 = 1 << 63;
    /// Flag: the bot must be checked in every tick, since its target may despawn or it decides when its
    /// inputs change.
    const POLLED: u64 = 1 << 62;
    /// The mask of the time bits. As a time, it means never.
    const TIME: u64 = Self::POLLED - 1;

    pub const NOW: Self = Self(0);

    pub fn at(time: Nanos, is_polled: bool) -> Self {
        let flag = if is_polled { Self::POLLED } else { 0 };
        Self(time.0.min(Self::TIME) | flag)
    }

    pub fn waiting_since(tick: u64) -> Self {
        Self(Self::WAITING | (tick & Self::TIME))
    }

    /// The tick in which the bot began to wait for the budget, if it is waiting.
    pub fn first_tick_waited(self) -> Option<u64> {
        self.is_waiting().then_some(self.0 & Self::TIME)
    }

    pub fn is_waiting(self) -> bool {
        self.0 & Self::WAITING != 0
    }

    #[inline(always)]
    pub fn is_polled(self) -> bool {
        self.0 & Self::POLLED != 0
    }

    /// Whether the bot is due by a time and has neither flag. A flag makes the number too large, so one
    /// comparison tells.
    #[inline(always)]
    pub fn is_due_without_flags(self, by: Nanos) -> bool {
        self.0 <= by.0.min(Self::TIME - 1)
    }

    pub fn is_due(self, by: Nanos) -> bool {
        self.is_waiting() || Self(self.0 & Self::TIME).is_due_without_flags(by)
    }
}
