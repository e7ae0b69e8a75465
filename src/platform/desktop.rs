//! Linux, Windows and macOS.

mod disk;
mod threads;

use std::{path::PathBuf, time::SystemTime};

pub(crate) use self::{disk::*, threads::*};

pub(super) const IS_BROWSER: bool = false;

pub(super) fn is_mac() -> bool {
    cfg!(target_os = "macos")
}

/// A name that no other run of a program has. Later names sort after earlier ones.
pub(crate) fn unique_name() -> String {
    let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    format!("{}-{}", time.as_millis(), std::process::id())
}

/// The folder that Bevy's `AssetPlugin::file_path` starts from.
pub(crate) fn asset_base() -> PathBuf {
    #[cfg(all(feature = "plugin", not(target_family = "wasm")))]
    return bevy::asset::io::file::FileAssetReader::get_base_path();
    #[cfg(not(all(feature = "plugin", not(target_family = "wasm"))))]
    PathBuf::new()
}

/// Calls `handler` at each Ctrl+C, unless the game has a handler of its own, which then stays in charge.
#[cfg_attr(not(feature = "cli"), expect(unused_variables))]
pub(crate) fn on_interrupt(handler: impl FnMut() + Send + 'static) {
    #[cfg(feature = "cli")]
    let _ = ctrlc::set_handler(handler);
}

/// What a page must do for the editor, which a window does by itself.
#[cfg(feature = "editor")]
pub(crate) mod page {
    use std::{io, path::PathBuf};

    pub fn take_dropped_files() -> Vec<io::Result<PathBuf>> {
        Vec::new()
    }

    pub fn set_text_cursor(_position: Option<[f32; 2]>) {}
}
