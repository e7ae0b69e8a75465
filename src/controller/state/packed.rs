//! The part of a bot's state that most decisions need, packed into four bytes.

/// The index of a bot's running node in the low 27 bits, and flags that say when its full state must be read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PackedState(u32);

impl PackedState {
    /// Flag: the layers in the bot's extras say more than its node's index does, and must be looked at too.
    pub const HAS_LAYERS: u32 = 1 << 27;
    /// Flag: the bot has [`PackedExtras`](super::PackedExtras) too.
    pub const HAS_EXTRAS: u32 = 1 << 28;
    /// Flag: the bot's decision is wanted even if nothing changes.
    pub const MUST_REPORT: u32 = 1 << 29;
    /// Flag: the packed state does not describe what the bot runs, since it has an order, is below a
    /// `for_each`, or its action has just ended.
    const IS_COMPLEX: u32 = 1 << 30;
    /// Flag: the bot does not decide in this batch.
    const IS_SKIPPED: u32 = 1 << 31;
    /// The node index of a bot that runs nothing. It is also the mask of the index bits.
    pub const NO_NODE: u32 = Self::HAS_LAYERS - 1;

    /// The state of a bot that runs nothing.
    pub const IDLE: Self = Self(Self::NO_NODE);
    /// The state of a bot for which only the general evaluator can decide.
    pub const COMPLEX: Self = Self(Self::NO_NODE | Self::IS_COMPLEX | Self::MUST_REPORT);
    /// The state of a bot that both evaluators skip.
    pub const SKIPPED: Self = Self(Self::NO_NODE | Self::IS_SKIPPED);

    pub fn running(node: u32) -> Self {
        Self(node)
    }

    /// Adds a flag if `is_set`. It never clears one.
    #[must_use]
    #[inline(always)]
    pub fn with(self, flag: u32, is_set: bool) -> Self {
        Self(self.0 | if is_set { flag } else { 0 })
    }

    #[must_use]
    #[inline(always)]
    pub fn without(self, flag: u32) -> Self {
        Self(self.0 & !flag)
    }

    /// The index of the running node, or [`NO_NODE`](Self::NO_NODE).
    #[inline(always)]
    pub fn node(self) -> u32 {
        self.0 & Self::NO_NODE
    }

    #[inline(always)]
    pub fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    /// Whether the SIMD evaluator can decide for this bot: it is neither complex nor skipped.
    #[inline(always)]
    pub fn is_simple(self) -> bool {
        !self.has(Self::IS_COMPLEX | Self::IS_SKIPPED)
    }

    /// Whether it is known, without looking further, that there is nothing to do if the node at this index wins.
    #[inline(always)]
    pub fn is_unchanged_by(self, winner: u32) -> bool {
        self.0 == winner
    }
}
