//! Watching and stopping long work from another thread.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

/// Counts the seeds that a [`Runner`](super::Runner) has played, and can stop it. Clones share one count.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Counters>);

#[derive(Debug, Default)]
struct Counters {
    done: AtomicU64,
    total: AtomicU64,
    is_stopped: AtomicBool,
}

impl Progress {
    /// How many seeds have been played.
    pub fn done(&self) -> u64 {
        self.0.done.load(Relaxed)
    }

    /// How many seeds there are to play. It is 0 until the work has been planned.
    pub fn total(&self) -> u64 {
        self.0.total.load(Relaxed)
    }

    /// Asks the work to stop at its next step. The seeds that have finished are kept.
    pub fn stop(&self) {
        self.0.is_stopped.store(true, Relaxed);
    }

    /// Whether [`stop`](Self::stop) has been called.
    pub fn is_stopped(&self) -> bool {
        self.0.is_stopped.load(Relaxed)
    }

    pub(crate) fn begin(&self, total: u64) {
        self.0.done.store(0, Relaxed);
        self.0.total.store(total, Relaxed);
    }

    pub(crate) fn advance(&self) {
        self.0.done.fetch_add(1, Relaxed);
    }
}
