//! What differs between the desktop and a browser: storage, clocks and background work.
//!
//! | | Desktop | Browser |
//! |---|---|---|
//! | Files | the disk | the page's local storage |
//! | A [`Task`] | a thread | slices of a few milliseconds between frames |
//! | [`export`] | writes a file | starts a download |
//!
//! `desktop` and `browser` have the same functions, and no other module asks which of them is compiled.
//! Lengths of time are measured with Bevy's `Instant`, since the standard library's panics in a browser.

#[cfg(all(feature = "plugin", target_family = "wasm", target_os = "unknown"))]
mod browser;
#[cfg(not(all(feature = "plugin", target_family = "wasm", target_os = "unknown")))]
mod desktop;
mod storage;
mod task;

#[cfg(all(feature = "plugin", target_family = "wasm", target_os = "unknown"))]
use browser as system;
#[cfg(not(all(feature = "plugin", target_family = "wasm", target_os = "unknown")))]
use desktop as system;

pub use self::{
    storage::{
        Entry, current_folder, entries, exists, export, is_file, remove, set_current_folder, storage_problem,
    },
    task::{Task, yield_now},
};
pub(crate) use self::{
    storage::{Stamp, too_large},
    system::{
        Appender, Lock, asset_base, check_writable, on_interrupt, read, receive, stamp, thread_limit,
        unique_name, write,
    },
    task::{block_on, wait_briefly},
};
#[cfg(feature = "editor")]
pub(crate) use system::page;

/// Whether this is a build for a browser.
pub const IS_BROWSER: bool = system::IS_BROWSER;

/// Names the key of shortcuts as this computer does: on a Mac, each `Ctrl+` in the text becomes `Cmd+`.
pub fn with_command_key(text: &str) -> String {
    if system::is_mac() { text.replace("Ctrl+", "Cmd+") } else { text.to_owned() }
}
