//! Running tasks on threads.

use std::{
    num::NonZero,
    pin::pin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::Receiver,
    },
    task::{Context, Waker},
    thread,
    time::Duration,
};

/// As much as a program's main thread has on Linux, since a game's systems are written for that.
const STACK_BYTES: usize = 8 << 20;
const BRIEF_WAIT: Duration = Duration::from_micros(100);

/// A task's thread, which is told to end when this is dropped.
pub(crate) struct Running {
    is_dropped: Arc<AtomicBool>,
}

impl Running {
    pub fn start(work: impl AsyncFnOnce() + Send + 'static) -> Self {
        let is_dropped = Arc::new(AtomicBool::new(false));
        let is_cancelled = is_dropped.clone();
        let run = move || {
            let mut work = pin!(work());
            let mut context = Context::from_waker(Waker::noop());
            while !is_cancelled.load(Relaxed) && work.as_mut().poll(&mut context).is_pending() {}
        };
        // If the thread does not start, the work is dropped, which its task reports as it does a panic.
        _ = thread::Builder::new().name("ganas task".to_owned()).stack_size(STACK_BYTES).spawn(run);
        Self { is_dropped }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.is_dropped.store(true, Relaxed);
    }
}

pub(crate) fn begin_wait() -> bool {
    thread::sleep(BRIEF_WAIT);
    true
}

/// Waits in a task for the next message. It gives `None` once the sender is gone.
pub(crate) async fn receive<T>(messages: &Receiver<T>) -> Option<T> {
    messages.recv().ok()
}

pub(crate) fn blocking<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// How many threads to use: as many as are wanted, or else one for each core.
pub(crate) fn thread_limit(wanted: Option<NonZero<usize>>) -> usize {
    wanted.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZero::get)
}
