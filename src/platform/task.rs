//! Work that takes longer than a frame.
//!
//! A page that any host can serve has no threads. So long work is written as `async` code that calls
//! [`yield_now`] often, and each platform runs it in its own way.

use std::{
    future::poll_fn,
    pin::pin,
    sync::{
        Mutex, PoisonError,
        mpsc::{self, Receiver, TryRecvError},
    },
    task::{Context, Poll, Waker},
};

use super::system;

/// Work in the background. Dropping this ends the work at its next [`yield_now`].
pub struct Task<T> {
    /// The lock only lets a task be part of a resource. It holds `None` once the result has been taken.
    result: Mutex<Option<Receiver<T>>>,
    _running: system::Running,
}

impl<T: Send + 'static> Task<T> {
    /// Starts the work. It must await only Ganas's own functions, since nothing else wakes it.
    pub fn spawn(work: impl AsyncFnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        let running = system::Running::start(async move || _ = sender.send(work().await));
        Self { result: Mutex::new(Some(receiver)), _running: running }
    }

    /// Gives the result once, when the work has ended. It is `Some(None)` if the work has panicked.
    pub fn take_result(&mut self) -> Option<Option<T>> {
        let receiver = self.result.get_mut().unwrap_or_else(PoisonError::into_inner);
        let result = match receiver.as_ref()?.try_recv() {
            Err(TryRecvError::Empty) => return None,
            ended => ended.ok(),
        };
        *receiver = None;
        Some(result)
    }
}

/// Marks a point at which a [`Task`] may be cancelled, or may let a browser draw a frame.
pub async fn yield_now() {
    let mut has_yielded = false;
    poll_fn(|context| {
        if std::mem::replace(&mut has_yielded, true) {
            return Poll::Ready(());
        }
        context.waker().wake_by_ref();
        Poll::Pending
    })
    .await;
}

/// Lets files load for a moment. Returns false if they cannot: in a browser, anywhere but in a [`Task`].
pub(crate) async fn wait_briefly() -> bool {
    let can_wait = system::begin_wait();
    yield_now().await;
    can_wait
}

/// Runs the work to its end on this thread.
pub(crate) fn block_on<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    system::blocking(|| {
        loop {
            if let Poll::Ready(result) = work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                return result;
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn result_of<T: Send + 'static>(task: &mut Task<T>) -> Option<T> {
        loop {
            if let Some(result) = task.take_result() {
                return result;
            }
            std::thread::yield_now();
        }
    }

    #[test]
    fn a_result_is_given_once() {
        let mut task = Task::spawn(async || {
            yield_now().await;
            7
        });
        assert_eq!(result_of(&mut task), Some(7));
        assert_eq!(task.take_result(), None);
    }

    #[test]
    fn a_panic_is_reported() {
        let mut task: Task<()> = Task::spawn(async || panic!("on purpose"));
        assert_eq!(result_of(&mut task), None);
    }

    #[test]
    fn dropping_a_task_ends_its_work() {
        let (held_by_work, has_ended) = mpsc::channel::<()>();
        drop(Task::spawn(async move || {
            let _held = held_by_work;
            loop {
                yield_now().await;
            }
        }));
        let outcome = has_ended.recv_timeout(std::time::Duration::from_secs(60));
        assert_eq!(outcome, Err(mpsc::RecvTimeoutError::Disconnected));
    }
}
