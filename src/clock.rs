//! When a length of time is over.

use std::time::Duration;

/// Thirty steps of 1/30 s fall a few nanoseconds short of a second, and must still count as one.
pub(crate) const SLACK: Duration = Duration::from_micros(10);

pub(crate) fn is_over(until: Duration, now: Duration) -> bool {
    now.saturating_add(SLACK) >= until
}
