//! The maps and zips that are dropped on the window. The editor opens all other files.

use std::path::Path;

use bevy::prelude::World;
use ganas::{
    file::{Diagnostic, MAX_TABLE_BYTES, read_bytes, write_bytes},
    platform,
    scenario::{Files, shell_quoted},
};

use super::Playground;
use crate::files::{self, GRID_ENDING, MAP_ENDING, ZIP_ENDING, has_ending};

/// Returns whether the file is one of those.
pub(super) fn open(world: &mut World, path: &Path) -> bool {
    let path = Files::tidy(path);
    let map = if has_ending(&path, ZIP_ENDING) {
        let error = Diagnostic::error(&path, "a zip has a folder of its own, so it opens in another window");
        Err(error.with_help(format!("run: ganas play {}", shell_quoted(&path))))
    } else if let Some(ending) =
        [MAP_ENDING, GRID_ENDING].into_iter().find(|ending| has_ending(&path, ending))
    {
        // A browser gives only a temporary copy, which is far from the files that the map names.
        if platform::IS_BROWSER { copy_into_maps(&path, ending) } else { Ok(path) }
    } else {
        return false;
    };

    let mut playground = world.resource_mut::<Playground>();
    match map {
        Ok(map) => playground.open(map),
        Err(error) => playground.map_faults = Some(error.into()),
    }
    true
}

/// Returns the path of the copy, which replaces no other map.
fn copy_into_maps(path: &str, ending: &str) -> Result<String, Diagnostic> {
    let name = path.rsplit('/').next().unwrap_or(path);
    let copy = || -> std::io::Result<String> {
        let content = read_bytes(path, MAX_TABLE_BYTES)?;
        let is_usable = |candidate: &String| {
            !files::exists(candidate)
                || files::disk_then_built_in().read(candidate).is_ok_and(|old| old == content)
        };
        let stem = format!("maps/{}", name.split('.').next().unwrap_or(name));
        let copy = files::numbered_paths(&stem, ending).find(is_usable).unwrap_or_default();
        write_bytes(&copy, &content).map(|()| copy)
    };
    copy().map_err(|cause| Diagnostic::error(name, format!("cannot open {name}: {cause}")))
}
