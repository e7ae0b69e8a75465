//! Locks between tabs.
//!
//! The Web Locks API answers only later, and only on secure pages. So a lock is a stored time, which its tab renews.

use std::{cell::RefCell, collections::BTreeSet, io, path::Path};

use js_sys::{Date, Function};
use wasm_bindgen::{JsCast, closure::Closure};

use super::{files::absolute, local_storage::LocalStorage};

const RENEWAL_MILLISECONDS: i32 = 10_000;
/// A hidden tab's timers may run only once a minute. An older lock than this is that of a tab that has crashed.
const EXPIRY_MILLISECONDS: f64 = 90_000.0;

thread_local! {
    /// The paths of this tab's locks.
    static HELD: RefCell<BTreeSet<String>> = {
        follow_the_page();
        RefCell::default()
    };
}

/// A file that one tab holds. It is free again when this is dropped, or the tab is closed or reloaded.
pub(crate) struct Lock {
    path: String,
}

impl Lock {
    pub fn take(path: &Path) -> io::Result<Self> {
        let path = absolute(path);
        if renewal_time(&path).is_some_and(|time| Date::now() - time < EXPIRY_MILLISECONDS) {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        renew(&path);
        HELD.with_borrow_mut(|held| held.insert(path.clone()));
        Ok(Self { path })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        HELD.with_borrow_mut(|held| held.remove(&self.path));
        release(&self.path);
    }
}

fn renewal_time(path: &str) -> Option<f64> {
    String::from_utf8(LocalStorage::open()?.get(path)?).ok()?.parse().ok()
}

/// A failure is ignored. The worst that follows is that another tab also shows the edits that the lock is for.
fn renew(path: &str) {
    if let Some(storage) = LocalStorage::open() {
        _ = storage.set(path, Date::now().to_string().as_bytes());
    }
}

fn release(path: &str) {
    if let Some(storage) = LocalStorage::open() {
        storage.remove(path);
    }
}

/// Renews the locks while the page is open, and releases them when it is left.
fn follow_the_page() {
    let for_each_lock = |action: fn(&str)| -> Function {
        let callback = move || HELD.with_borrow(|held| held.iter().for_each(|path| action(path)));
        Closure::<dyn Fn()>::new(callback).into_js_value().unchecked_into()
    };
    let Some(window) = web_sys::window() else { return };
    let renew_all = for_each_lock(renew);
    _ = window.set_interval_with_callback_and_timeout_and_arguments_0(&renew_all, RENEWAL_MILLISECONDS);
    _ = window.add_event_listener_with_callback("pageshow", &renew_all);
    _ = window.add_event_listener_with_callback("pagehide", &for_each_lock(release));
}
