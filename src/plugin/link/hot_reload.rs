//! Loading files again when they change on disk.
//!
//! Bevy's own watcher is an optional feature, and misses a save that is a rename and a folder that
//! does not exist yet. A few files' dates are cheap to look at, and have neither gap.

use std::{collections::HashMap, path::PathBuf, time::Duration};

use bevy::prelude::*;

use super::Brains;
use crate::{
    file::{MAX_FILE_BYTES, Source, read_bytes},
    platform::{self, Stamp},
};

const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// Marks an app whose asset reader reads what Ganas writes, in a browser too.
#[derive(Resource)]
pub(crate) struct ReadsFromStorage;

/// The folder that asset paths start from.
#[derive(Resource)]
pub(crate) struct AssetFolder {
    path: Option<PathBuf>,
    /// Whether the game fetches its assets from a server, where they cannot be saved. The folder then holds only
    /// the editor's own files.
    pub is_served: bool,
}

impl AssetFolder {
    pub(crate) fn none() -> Self {
        Self { path: None, is_served: false }
    }

    pub(crate) fn of(app: &App) -> Self {
        let plugins = app.get_added_plugins::<AssetPlugin>();
        Self {
            path: plugins.first().map(|plugin| platform::asset_base().join(&plugin.file_path)),
            is_served: platform::IS_BROWSER && !app.world().contains_resource::<ReadsFromStorage>(),
        }
    }

    /// Where a file is stored. One from a named asset source has no such place that we know of.
    pub fn locate(&self, path: &str) -> Option<PathBuf> {
        Some(self.path.as_ref().filter(|_| !path.contains("://"))?.join(path))
    }
}

#[derive(Default)]
pub(crate) struct FileWatcher {
    next_poll: Duration,
    /// Each file's stamp at the last poll, or `None` if it was missing.
    stamps: HashMap<String, Option<Stamp>>,
}

pub(crate) fn reload_changed_files(
    mut brains: ResMut<Brains>,
    folder: Res<AssetFolder>,
    server: Res<AssetServer>,
    time: Res<Time<Real>>,
    mut watcher: Local<FileWatcher>,
) {
    if time.elapsed() < watcher.next_poll {
        return;
    }
    watcher.next_poll = time.elapsed() + POLL_INTERVAL;
    let old_stamps = std::mem::take(&mut watcher.stamps);
    let mut changed = Vec::new();
    for (id, path) in brains.files() {
        let Some(on_disk) = folder.locate(path).filter(|_| server.is_managed(id)) else { continue };
        // A load that is under way may have read the file before or after its last change.
        if server.load_state(id).is_loading() {
            continue;
        }
        let stamp = platform::stamp(&on_disk);
        watcher.stamps.insert(path.to_owned(), stamp);
        let has_changed = match old_stamps.get(path) {
            Some(known) => *known != stamp,
            // There is no stamp to compare with, so the content is compared with what was loaded.
            None => read_bytes(&on_disk, MAX_FILE_BYTES)
                .is_ok_and(|bytes| Source::decode(path, &bytes).ok().as_ref() != brains.library.stored(path)),
        };
        if has_changed {
            changed.push(path.to_owned());
        }
    }
    for path in changed {
        brains.bypass_change_detection().reload(&server, &path);
    }
}
