//! How a value is compared with a threshold and with its rivals, in a brain's scope and in a tree's `Utility`
//! alike.

/// Whether a value is high enough to take part in a pick. NaN is not.
#[inline]
pub(crate) fn clears_threshold(value: f32, threshold: f32) -> bool {
    value > threshold
}

/// What momentum adds to a value: all of it for the option that is running, and nothing for the others.
#[inline]
pub(crate) fn momentum_bonus(momentum: f32, is_running: bool) -> f32 {
    if is_running { momentum } else { 0.0 }
}

/// What options are ordered by: their values with momentum, with a tie going to the one that is running.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Strength {
    value_with_momentum: f32,
    is_running: bool,
}

impl Strength {
    #[inline]
    pub fn new(value: f32, momentum: f32, is_running: bool) -> Self {
        Self { value_with_momentum: value + momentum_bonus(momentum, is_running), is_running }
    }
}
