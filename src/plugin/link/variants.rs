//! A brain with options in its slots. Each combination is linked once, and all the bots that have it share it.

use std::{collections::BTreeSet, sync::Arc};

use bevy::{asset::uuid::Uuid, prelude::*};

use super::{Brains, asset_path, bind::bind_brain, roots::RootFile};
use crate::{
    brain::Brain,
    file::Library,
    hash::stable_hash,
    plugin::{assets::BrainFile, bound::BoundBrain},
};

/// Past this many combinations, those that no bot has are dropped.
const MAX_KEPT_VARIANTS: usize = 256;

pub(super) struct Variant {
    base: AssetId<BrainFile>,
    options: Vec<String>,
    pub root: RootFile<Arc<BoundBrain>>,
}

impl Variant {
    /// `base` is the root of the brain without options, which holds any files that were made in memory.
    fn relink(
        &mut self,
        world: &World,
        library: &mut Library,
        base: &mut RootFile<Arc<BoundBrain>>,
        changed: &BTreeSet<String>,
    ) -> bool {
        std::mem::swap(&mut self.root.own_files, &mut base.own_files);
        let has_changed = self.root.relink(library, changed, |linker, path| {
            let brain = Brain::link_with_options(linker, path, &self.options)?;
            bind_brain(world, brain, &mut linker.faults).map(Arc::new)
        });
        std::mem::swap(&mut self.root.own_files, &mut base.own_files);
        has_changed
    }
}

impl Brains {
    /// Starts to load a file of options if need be.
    pub(crate) fn option_file(&mut self, server: &AssetServer, path: &str) -> &Handle<BrainFile> {
        if !self.option_files.contains_key(path) {
            let handle = server.load(asset_path(path));
            self.expect_brain(&handle);
            self.option_files.insert(path.to_owned(), handle);
        }
        &self.option_files[path]
    }

    /// Whether a file of options is ready, and is for a slot that a brain has.
    pub(crate) fn fits_slot_of(&self, brain: AssetId<BrainFile>, options: &str) -> bool {
        let wanted = self.option_files.get(options).and_then(|file| self.get(file)?.wanted_slot());
        self.get(brain).is_some_and(|brain| brain.slots().any(|slot| Some(slot) == wanted))
    }

    /// The id of a brain with these options, whose files must be ready, so that it is linked at once.
    ///
    /// Gives `None` if there are no options, or if they do not fit together. [`problems`](Self::problems) then
    /// says why.
    pub(crate) fn variant(
        &mut self,
        world: &World,
        base: AssetId<BrainFile>,
        options: &[&str],
    ) -> Option<AssetId<BrainFile>> {
        let base_root = self.brains.get_mut(&base).filter(|_| !options.is_empty())?;
        let uuid = Uuid::from_u64_pair(stable_hash(&format!("{base:?}")), stable_hash(&options.join("\n")));
        let id = AssetId::Uuid { uuid };
        let variant = self.variants.entry(id).or_insert_with(|| Variant {
            base,
            options: options.iter().map(|path| (*path).to_owned()).collect(),
            root: RootFile::new(&base_root.path),
        });
        variant.relink(world, &mut self.library, base_root, &BTreeSet::new());
        variant.root.last_good.is_some().then_some(id)
    }

    /// The brain that a variant was made from. Any other id gives itself.
    pub(crate) fn without_options(&self, brain: AssetId<BrainFile>) -> AssetId<BrainFile> {
        self.variants.get(&brain).map_or(brain, |variant| variant.base)
    }

    pub(crate) fn drop_surplus_variants(&mut self, is_used: impl Fn(AssetId<BrainFile>) -> bool) {
        if self.variants.len() > MAX_KEPT_VARIANTS {
            self.variants.retain(|id, variant| is_used(*id) || variant.root.last_good.is_none());
        }
    }

    /// Returns whether any has changed.
    pub(super) fn relink_variants(&mut self, world: &World, changed: &BTreeSet<String>) -> bool {
        let mut has_changed = false;
        let mut variants = std::mem::take(&mut self.variants);
        // An edit may have renamed a slot, and then no bot will have that combination again.
        variants
            .retain(|_, variant| variant.options.iter().all(|path| self.fits_slot_of(variant.base, path)));
        for variant in variants.values_mut() {
            if let Some(base) = self.brains.get_mut(&variant.base) {
                has_changed |= variant.relink(world, &mut self.library, base, changed);
            }
        }
        self.variants = variants;
        has_changed
    }
}
