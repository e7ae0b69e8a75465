//! Loading files again when they change on disk.
//!
//! Bevy's own watcher is an optional feature, and misses a save that is a rename and a folder that
//! does not exist yet. A few files' dates are cheap to look at, and have neither gap.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use bevy::prelude::*;

use super::Brains;
use crate::file::{MAX_FILE_BYTES, Source, read_bytes};

const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// The folder on disk that asset paths start from, where there is one.
#[derive(Resource)]
pub(crate) struct AssetFolder(Option<PathBuf>);

impl AssetFolder {
    pub(crate) fn none() -> Self {
        Self(None)
    }

    pub(crate) fn of(app: &App) -> Self {
        #[cfg(target_arch = "wasm32")]
        let base: Option<PathBuf> = None;
        #[cfg(not(target_arch = "wasm32"))]
        let base = Some(bevy::asset::io::file::FileAssetReader::get_base_path());
        let plugins = app.get_added_plugins::<AssetPlugin>();
        Self(base.zip(plugins.first()).map(|(base, plugin)| base.join(&plugin.file_path)))
    }

    /// Where a file is on disk. One from a named asset source has no such place that we know of.
    pub fn locate(&self, path: &str) -> Option<PathBuf> {
        Some(self.0.as_ref().filter(|_| !path.contains("://"))?.join(path))
    }
}

#[derive(Default)]
pub(crate) struct FileWatcher {
    next_poll: Duration,
    /// Each file's stamp at the last poll, or `None` if it was missing.
    stamps: HashMap<String, Option<FileStamp>>,
}

/// What is compared to tell that a file has changed.
#[derive(Clone, Copy, PartialEq)]
struct FileStamp {
    modified: SystemTime,
    length: u64,
}

impl FileStamp {
    fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self { modified: metadata.modified().ok()?, length: metadata.len() })
    }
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
        let stamp = FileStamp::of(&on_disk);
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
