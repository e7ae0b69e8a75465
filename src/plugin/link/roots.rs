//! The files that a game has loaded or made, from which links start.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;

use crate::{
    file::{Diagnostics, Library, Linker, OwnFiles, normalise},
    plugin::assets::{RawAsset, RawFile},
};

/// A file that the game itself has loaded, as opposed to one that another file names.
pub(super) struct RootFile<T> {
    pub path: String,
    pub last_good: Option<T>,
    pub faults: Diagnostics,
    /// The paths of the files that it was linked from.
    pub used: BTreeSet<String>,
    /// It must be linked again, even if none of those files has changed.
    pub is_stale: bool,
    /// Its last link lacked a file that has yet to be read.
    pub is_waiting: bool,
    /// It was loaded for a game that has been unloaded. Its faults are not logged until the present game uses it.
    pub is_left_over: bool,
    /// Its files, if it was made in memory.
    pub own_files: OwnFiles,
}

impl<T> RootFile<T> {
    pub fn new(path: &str) -> Self {
        Self {
            path: normalise(path),
            last_good: None,
            faults: Diagnostics::default(),
            used: BTreeSet::new(),
            is_stale: true,
            is_waiting: false,
            is_left_over: false,
            own_files: OwnFiles::default(),
        }
    }

    /// The paths of its own file and of those that it reads from the library.
    pub fn shared_files(&self) -> impl Iterator<Item = &String> {
        self.used.iter().filter(|path| **path == self.path || self.own_files.get(path).is_none())
    }

    /// Links the file again if it is stale, or uses a file that has changed. Returns whether it did.
    pub fn relink(
        &mut self,
        library: &mut Library,
        changed: &BTreeSet<String>,
        build: impl Fn(&mut Linker, &str) -> Option<T>,
    ) -> bool {
        if !self.is_stale && self.used.is_disjoint(changed) {
            return false;
        }
        let linked = library.link_with(&self.own_files, |linker| build(linker, &self.path));
        self.is_stale = false;
        self.is_waiting = !linked.awaited.is_empty();
        if self.is_waiting {
            self.used.extend(linked.used);
            return true;
        }
        if !self.is_left_over && linked.faults.to_string() != self.faults.to_string() {
            log(&linked.faults);
        }
        self.is_left_over &= !linked.faults.is_empty();
        // While a file is broken, those that it used to name are still needed for going back.
        if !linked.faults.has_errors() {
            self.used.clear();
        }
        self.used.extend(linked.used);
        self.faults = linked.faults;
        self.last_good = linked.value.or(self.last_good.take());
        true
    }

    /// Notes that the present game uses a file that was left over, and logs the faults that were held back.
    pub fn adopt(&mut self) {
        if std::mem::take(&mut self.is_left_over) {
            log(&self.faults);
        }
    }
}

fn log(faults: &Diagnostics) {
    if faults.has_errors() {
        error!("{faults}");
    } else if !faults.is_empty() {
        warn!("{faults}");
    }
}

/// Adds a root for each new asset and drops those that are gone. Returns the assets that were loaded or
/// reloaded. `is_named` says whether a path is being loaded because some file names it.
pub(super) fn update_roots<A: RawAsset, T>(
    world: &mut World,
    library: &mut Library,
    roots: &mut BTreeMap<AssetId<A>, RootFile<T>>,
    is_named: impl Fn(&str) -> bool,
) -> Vec<AssetId<A>> {
    let assets = world.resource::<Assets<A>>();
    let server = world.resource::<AssetServer>();
    roots.retain(|id, _| assets.contains(*id) || server.is_managed(*id));

    let mut delivered = Vec::new();
    for (id, RawFile { path, bytes, in_memory }) in take_loaded_files::<A>(world) {
        // An asset can be replaced by one from another path.
        if roots.get(&id).is_none_or(|root| root.path != path) {
            roots.insert(id, RootFile::new(&path));
        }

        // A brain from memory must not replace the text that another brain runs on.
        let is_taken = || {
            let stored = library.stored(&path);
            let is_own = stored == roots[&id].own_files.get(&path);
            let has_other_root = roots.iter().any(|(other, root)| *other != id && root.path == path);
            stored.is_some() && (has_other_root || (is_named(&path) && !is_own))
        };
        if in_memory.is_empty() || !is_taken() {
            library.deliver(&path, Ok(&bytes.unwrap_or_default()));
        }
        if let Some(root) = roots.get_mut(&id) {
            root.is_stale |= !in_memory.is_empty();
            root.own_files = OwnFiles::new(in_memory);
        }
        delivered.push(id);
    }
    delivered
}

/// Takes the content out of each asset that has been loaded since the last call. The paths are normalised.
pub(super) fn take_loaded_files<A: RawAsset>(world: &mut World) -> Vec<(AssetId<A>, RawFile)> {
    let mut assets = world.resource_mut::<Assets<A>>();
    let assets = assets.bypass_change_detection();
    let ids: Vec<AssetId<A>> = assets.ids().collect();
    let mut loaded = Vec::new();
    for id in ids {
        let Some(file) = assets.get_mut_untracked(id).map(A::raw_file) else { continue };
        if let Some(bytes) = file.bytes.take() {
            let in_memory = std::mem::take(&mut file.in_memory);
            loaded.push((id, RawFile { path: normalise(&file.path), bytes: Some(bytes), in_memory }));
        }
    }
    loaded
}
