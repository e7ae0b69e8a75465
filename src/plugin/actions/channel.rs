//! The channel through which running actions report to their bots.

use std::{
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use serde::{Deserialize, Serialize};

use super::run::Ticket;
use crate::{clock::Nanos, controller::Outcome};

/// What a run can tell its bot.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum RunEvent {
    Ended(Outcome),
    /// The run may not be interrupted before this time.
    HeldUntil(Nanos),
}

/// An event, with the run that sent it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RunReport {
    pub ticket: Ticket,
    pub event: RunEvent,
}

/// Gives all runs the time and collects their events, so that a tick need not visit each run.
#[derive(Debug, Default)]
pub(crate) struct RunChannel {
    now: AtomicU64,
    reports: Mutex<Vec<RunReport>>,
}

impl RunChannel {
    /// The time of the current tick.
    #[inline]
    pub fn now(&self) -> Nanos {
        Nanos(self.now.load(Ordering::Relaxed))
    }

    pub fn send(&self, ticket: Ticket, event: RunEvent) {
        self.lock().push(RunReport { ticket, event });
    }

    /// A copy of the reports that no tick has received yet.
    pub fn pending(&self) -> Vec<RunReport> {
        self.lock().clone()
    }

    /// Drops the holds that a run has just sent.
    ///
    /// A restored run is held as it was saved, and must not be held anew by an observer of its start.
    pub fn drop_last_holds(&self, ticket: Ticket) {
        let mut reports = self.lock();
        let first_own =
            reports.iter().rposition(|report| report.ticket != ticket).map_or(0, |other| other + 1);
        reports
            .extract_if(first_own.., |report| matches!(report.event, RunEvent::HeldUntil(_)))
            .for_each(drop);
    }

    /// Sets the time, and moves the pending reports to `received`.
    pub fn begin_tick(&self, now: Duration, received: &mut Vec<RunReport>) {
        self.now.store(Nanos::from(now).0, Ordering::Relaxed);
        received.append(&mut self.lock());
    }

    fn lock(&self) -> MutexGuard<'_, Vec<RunReport>> {
        self.reports.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
