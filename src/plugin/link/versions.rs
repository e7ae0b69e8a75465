//! Running bots on other versions of their files, to play the past again or to look ahead.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use bevy::prelude::*;

use super::Brains;
use crate::{
    brain::Brain,
    file::Source,
    plugin::{assets::BrainFile, bound::BoundBrain, with_resource},
};

/// A version of each file, by its path.
pub(crate) type Texts = BTreeMap<String, Source>;

/// What tells a linked brain from all others, in any world.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LinkName {
    path: String,
    options: Vec<String>,
}

impl LinkName {
    fn of(brain: &Brain) -> Self {
        Self { path: brain.path().to_owned(), options: brain.0.options.clone() }
    }
}

/// The brains as they were linked at one time.
#[derive(Default)]
pub(crate) struct Links(BTreeMap<AssetId<BrainFile>, Arc<BoundBrain>>);

impl Brains {
    fn bound_by_id(&self) -> impl Iterator<Item = (AssetId<BrainFile>, &Arc<BoundBrain>)> {
        self.brains.keys().chain(self.variants.keys()).filter_map(|id| Some((*id, self.bound(*id)?)))
    }

    pub(crate) fn links(&self) -> Links {
        Links(self.bound_by_id().map(|(id, bound)| (id, bound.clone())).collect())
    }

    /// The brains that have been linked since. Their bots decide anew, even if no text has changed.
    pub(crate) fn linked_since(&self, earlier: &Links) -> BTreeSet<LinkName> {
        let is_new = |(id, bound): &(AssetId<BrainFile>, &Arc<BoundBrain>)| {
            earlier.0.get(id).is_none_or(|old| !Arc::ptr_eq(old, bound))
        };
        self.bound_by_id().filter(is_new).map(|(_, bound)| LinkName::of(&bound.brain)).collect()
    }

    /// The texts that bots run on, and those of the curves that the game samples itself.
    pub(crate) fn texts_in_use(&self) -> Texts {
        let of_curves = self.curves.values().filter_map(|root| self.library.current(&root.path));
        let of_brains = self.all_bound().flat_map(|bound| bound.brain.files());
        of_curves.chain(of_brains).map(|text| (text.path().to_owned(), text.clone())).collect()
    }

    /// The same files without their unsaved edits. A file that has never been saved stays as it is.
    pub(crate) fn as_saved(&self, texts: &Texts) -> Texts {
        let saved = |path: &str| self.library.draft(path).and(self.library.stored(path));
        texts.iter().map(|(path, text)| (path.clone(), saved(path).unwrap_or(text).clone())).collect()
    }

    /// Whether a link has asked for a file that has not been read.
    pub(crate) fn awaits_files(&self) -> bool {
        self.brains.values().any(|root| root.is_stale || root.is_waiting)
    }
}

/// Links the brains from these texts, in place of the current ones. With no texts, it goes back to those.
///
/// The brains in `forced` are linked again even if their files are the same.
pub(crate) fn use_texts(world: &mut World, texts: &Texts, forced: &BTreeSet<LinkName>) {
    let has_changed = with_resource(world, |world, brains: &mut Brains| {
        let changed_files = brains.library.substitute(texts);
        let variants = brains.variants.values_mut().map(|variant| &mut variant.root);
        for root in brains.brains.values_mut().chain(variants) {
            let name = root.last_good.as_ref().map(|bound| LinkName::of(&bound.brain));
            root.is_stale |= name.is_some_and(|name| forced.contains(&name));
        }
        let has_changed = brains.relink(world, &changed_files, &[]);
        if brains.awaits_files() {
            brains.hold_named_files(&world.resource::<AssetServer>().clone());
        }
        has_changed
    });
    if has_changed {
        world.resource_mut::<Brains>().set_changed();
    }
}
