//! Running tasks in slices, between which the browser draws frames and loads files.

use std::{
    cell::Cell,
    num::NonZero,
    pin::Pin,
    sync::{
        Arc, Weak,
        mpsc::{Receiver, TryRecvError},
    },
    task::{Context, Waker},
    time::Duration,
};

use bevy::platform::time::Instant;
use js_sys::Function;
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::MessageChannel;

use crate::platform::yield_now;

/// Most of a 60 Hz frame.
const SLICE: Duration = Duration::from_millis(12);
const IDLE_MILLISECONDS: i32 = 16;

thread_local! {
    /// Whether the code that is running is a task's, and can give way to the browser.
    static CAN_GIVE_WAY: Cell<bool> = const { Cell::new(false) };
    /// Set by the running task, to end its slice early.
    static WAIT: Cell<Option<Wait>> = const { Cell::new(None) };
}

#[derive(Clone, Copy, PartialEq)]
enum Wait {
    /// For something that the browser will do very soon, such as loading a file.
    Brief,
    /// For something that the user may not do for a long time.
    Idle,
}

/// A task, which ends when this is dropped.
pub(crate) struct Running {
    _is_wanted: Arc<()>,
}

struct Work {
    future: Pin<Box<dyn Future<Output = ()>>>,
    is_wanted: Weak<()>,
    /// A timer would wait 4 ms between slices, and up to a minute in a hidden tab. A message does not.
    channel: MessageChannel,
}

impl Running {
    pub fn start(work: impl AsyncFnOnce() + Send + 'static) -> Self {
        let is_wanted = Arc::new(());
        let future = Box::pin(async move { work().await });
        // Without a channel the work is dropped, which its task reports as it does a panic.
        if let Ok(channel) = MessageChannel::new() {
            Work { future, is_wanted: Arc::downgrade(&is_wanted), channel }.schedule(None);
        }
        Self { _is_wanted: is_wanted }
    }
}

impl Work {
    fn schedule(self, wait: Option<Wait>) {
        let channel = self.channel.clone();
        let next_slice: Function = Closure::once_into_js(move || self.run_slice()).unchecked_into();
        if let Some(window) = web_sys::window().filter(|_| wait == Some(Wait::Idle)) {
            _ = window.set_timeout_with_callback_and_timeout_and_arguments_0(&next_slice, IDLE_MILLISECONDS);
        } else {
            channel.port1().set_onmessage(Some(&next_slice));
            _ = channel.port2().post_message(&0.into());
        }
    }

    fn run_slice(mut self) {
        let start = Instant::now();
        let mut is_over = self.is_wanted.strong_count() == 0;
        CAN_GIVE_WAY.set(true);
        while !is_over && WAIT.get().is_none() && start.elapsed() < SLICE {
            is_over = self.future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready();
        }
        CAN_GIVE_WAY.set(false);

        let wait = WAIT.take();
        if is_over {
            self.channel.port1().close();
        } else {
            self.schedule(wait);
        }
    }
}

pub(crate) fn begin_wait() -> bool {
    WAIT.set(CAN_GIVE_WAY.get().then_some(Wait::Brief));
    CAN_GIVE_WAY.get()
}

/// Waits in a task for the next message. It gives `None` once the sender is gone.
pub(crate) async fn receive<T>(messages: &Receiver<T>) -> Option<T> {
    loop {
        match messages.try_recv() {
            Err(TryRecvError::Empty) => WAIT.set(Some(Wait::Idle)),
            outcome => return outcome.ok(),
        }
        yield_now().await;
    }
}

pub(crate) fn blocking<T>(work: impl FnOnce() -> T) -> T {
    let outer = CAN_GIVE_WAY.replace(false);
    let result = work();
    CAN_GIVE_WAY.set(outer);
    result
}

pub(crate) fn thread_limit(_wanted: Option<NonZero<usize>>) -> usize {
    1
}
