//! Deadlines, and a compact form of game time.

use std::time::Duration;

/// Thirty steps of 1/30 s fall a few nanoseconds short of a second, and must still count as one.
pub(crate) const SLACK: Duration = Duration::from_micros(10);

/// Whether the deadline `until` has been reached, allowing for [`SLACK`].
#[inline]
pub(crate) fn is_over(until: Duration, now: Duration) -> bool {
    now.saturating_add(SLACK) >= until
}

/// The latest time that counts as having been reached at `now`.
#[inline]
pub(crate) fn due_by(now: Duration) -> Nanos {
    now.saturating_add(SLACK).into()
}

/// A time in nanoseconds, which takes half the space of a `Duration`. It saturates at 584 years.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub(crate) struct Nanos(pub u64);

impl Nanos {
    pub const NEVER: Self = Self(u64::MAX);

    #[inline]
    pub fn duration(self) -> Duration {
        Duration::from_nanos(self.0)
    }
}

impl From<Duration> for Nanos {
    #[inline]
    fn from(time: Duration) -> Self {
        Self(time.as_nanos().try_into().unwrap_or(u64::MAX))
    }
}
