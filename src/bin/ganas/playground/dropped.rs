//! The maps and zips that are dropped on the window. The editor opens all other files.

use std::path::Path;

use bevy::prelude::World;
use ganas::{
    file::{Diagnostic, Diagnostics, MAX_TABLE_BYTES, read_bytes, write_bytes},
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
        Err(error.with_help(format!("run: ganas play {}", shell_quoted(&path))).into())
    } else if let Some(ending) =
        [MAP_ENDING, GRID_ENDING].into_iter().find(|ending| has_ending(&path, ending))
    {
        // A browser gives only a temporary copy, which is far from the files that the map names.
        if platform::IS_BROWSER { copy_into_maps(world, &path, ending) } else { Ok(path) }
    } else {
        return false;
    };

    let mut playground = world.resource_mut::<Playground>();
    match map {
        Ok(map) => playground.open(map),
        Err(errors) => playground.map_faults = Some(errors),
    }
    true
}

/// Returns the path of the copy, which replaces no other map. A map that does not open is not kept.
fn copy_into_maps(world: &World, path: &str, ending: &str) -> Result<String, Diagnostics> {
    let name = path.rsplit('/').next().unwrap_or(path);
    let cannot_open = |cause: std::io::Error| Diagnostic::error(name, format!("cannot open {name}: {cause}"));
    let content = read_bytes(path, MAX_TABLE_BYTES).map_err(cannot_open)?;

    let is_same = |other: &str| files::disk_then_built_in().read(other).is_ok_and(|old| old == content);
    let stem = format!("maps/{}", name.split('.').next().unwrap_or(name));
    let mut candidates = files::numbered_paths(&stem, ending);
    let copy = candidates.find(|other| !files::exists(other) || is_same(other)).unwrap_or_default();
    if !files::exists(&copy) {
        write_bytes(&copy, &content).map_err(cannot_open)?;
        (world.resource::<Playground>().open_map)(&copy).inspect_err(|_| _ = platform::remove(&copy))?;
    }
    Ok(copy)
}
