//! As much of a bot's state as most decisions need, in four bytes.

/// The node that is running, and whether there is more to know.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PackedState(u32);

impl PackedState {
    /// It has a personality or a rest, which must be looked up for each node.
    pub const HAS_EXTRAS: u32 = 1 << 28;
    /// Its decision is wanted even if nothing changes.
    pub const MUST_REPORT: u32 = 1 << 29;
    /// One node does not describe what it runs: it has a target, or its action has just ended.
    const IS_COMPLEX: u32 = 1 << 30;
    /// It is not to decide at all.
    const IS_SKIPPED: u32 = 1 << 31;
    /// In place of a node's position.
    pub const NO_NODE: u32 = Self::HAS_EXTRAS - 1;

    pub const IDLE: Self = Self(Self::NO_NODE);
    pub const COMPLEX: Self = Self(Self::NO_NODE | Self::IS_COMPLEX | Self::MUST_REPORT);
    pub const SKIPPED: Self = Self(Self::NO_NODE | Self::IS_SKIPPED);

    pub fn running(node: u32) -> Self {
        Self(node)
    }

    #[must_use]
    pub fn with(self, flag: u32, is_set: bool) -> Self {
        Self(self.0 | if is_set { flag } else { 0 })
    }

    #[inline(always)]
    pub fn node(self) -> u32 {
        self.0 & Self::NO_NODE
    }

    #[inline(always)]
    pub fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    /// Neither tangled nor absent.
    #[inline(always)]
    pub fn is_plain(self) -> bool {
        !self.has(Self::IS_COMPLEX | Self::IS_SKIPPED)
    }

    /// Whether there is nothing at all to do if this node wins.
    #[inline(always)]
    pub fn is_content_with(self, winner: u32) -> bool {
        self.0 & !Self::HAS_EXTRAS == winner
    }
}
