//! Keeps every loaded brain and curve linked as its files come, change and break.

mod bind;
pub(super) mod hot_reload;
mod lasting_leaves;
#[cfg(feature = "editor")]
pub(crate) mod registered;
mod roots;
pub(super) mod setup;
mod variants;
#[cfg(feature = "editor")]
pub(crate) mod versions;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    io,
    path::PathBuf,
    sync::Arc,
};

use bevy::{
    asset::{
        AssetLoadError, AssetLoadFailedEvent, AssetMetaCheck, AssetPath, LoadState, UntypedAssetId,
        io::{AssetReaderError, AssetSourceId},
    },
    prelude::*,
};

use self::{
    bind::bind_brain,
    roots::{RootFile, take_loaded_files, update_roots},
    variants::Variant,
};
use super::{
    assets::{BrainFile, CurveFile, named::NamedFile},
    bot::Bot,
    bound::BoundBrain,
    with_resource,
};
use crate::{
    brain::Brain,
    curve::{ResponseCurve, read_curve_file},
    file::{Diagnostic, Diagnostics, Library, Linker},
};

/// How far a brain is from being usable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkState {
    /// Some of its files have yet to arrive.
    Loading,
    /// Bots can run on it, if only on its last good version.
    Ready,
    /// It has never been free of errors; see [`Brains::problems`].
    Broken,
}

/// The brains that are loaded, and what is wrong with their files.
#[derive(Resource, Default)]
pub struct Brains {
    pub(crate) library: Library,
    brains: BTreeMap<AssetId<BrainFile>, RootFile<Arc<BoundBrain>>>,
    /// The brains that have options in their slots, each under an id that no asset has.
    variants: BTreeMap<AssetId<BrainFile>, Variant>,
    /// The files of options that entities have named, by path. They stay loaded, so that they are ready next time.
    option_files: BTreeMap<String, Handle<BrainFile>>,
    curves: BTreeMap<AssetId<CurveFile>, RootFile<ResponseCurve>>,
    /// The files that brains name, which these handles keep loaded.
    named: BTreeMap<String, Handle<NamedFile>>,
    /// The failed loads that the library has been told of. The editor may have written the file since.
    failures: HashMap<UntypedAssetId, Arc<AssetLoadError>>,
    warnings: Diagnostics,
    /// What has been warned of, so that it is said once.
    warned: BTreeSet<String>,
    /// Whether Bevy never reads a `.meta`. Looking for one would then only cost a web game a failed request.
    ignores_meta_files: bool,
}

impl Brains {
    pub(crate) fn for_assets(plugin: Option<&AssetPlugin>) -> Self {
        let ignores_meta_files = plugin.is_some_and(|plugin| {
            matches!(plugin.meta_check, AssetMetaCheck::Never)
                && matches!(plugin.mode, AssetMode::Unprocessed)
        });
        Self { ignores_meta_files, ..default() }
    }

    /// The version of a brain that its bots run on.
    pub fn get(&self, brain: impl Into<AssetId<BrainFile>>) -> Option<&Brain> {
        self.bound(brain.into()).map(|bound| &bound.brain)
    }

    /// Whether bots can run on a brain yet.
    pub fn state(&self, brain: impl Into<AssetId<BrainFile>>) -> LinkState {
        match self.brains.get(&brain.into()) {
            Some(root) if root.last_good.is_some() => LinkState::Ready,
            Some(root) if root.faults.has_errors() => LinkState::Broken,
            _ => LinkState::Loading,
        }
    }

    /// The errors that the files have now, then warnings from running them.
    pub fn problems(&self) -> Diagnostics {
        let variants = self.variants.values().map(|variant| &variant.root);
        let brain_faults = self.brains.values().chain(variants).map(|root| &root.faults);
        let curve_faults = self.curves.values().map(|root| &root.faults);
        let mut all = Diagnostics::default();
        for diagnostics in brain_faults.chain(curve_faults).chain([&self.warnings]) {
            all.extend(diagnostics.iter().cloned());
        }
        all
    }

    pub(crate) fn bound(&self, brain: AssetId<BrainFile>) -> Option<&Arc<BoundBrain>> {
        self.brains.get(&brain).or_else(|| Some(&self.variants.get(&brain)?.root))?.last_good.as_ref()
    }

    pub(crate) fn is_loading_options(&self) -> bool {
        self.option_files.values().any(|file| self.state(file) == LinkState::Loading)
    }

    pub(crate) fn are_all_ready(&self) -> bool {
        self.brains.keys().all(|brain| self.state(*brain) == LinkState::Ready)
    }

    /// Every brain that bots can run on.
    pub(crate) fn all_bound(&self) -> impl Iterator<Item = &Arc<BoundBrain>> {
        let variants = self.variants.values().map(|variant| &variant.root);
        self.brains.values().chain(variants).filter_map(|root| root.last_good.as_ref())
    }

    /// The paths of the brains that are loaded, or are being.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        self.brains.values().map(|root| root.path.as_str())
    }

    pub(crate) fn path_of(&self, brain: &Handle<BrainFile>) -> Option<&str> {
        Some(&self.brains.get(&brain.id())?.path)
    }

    /// Loads a brain by the path that the library knows it by, whose file may not have been saved yet.
    pub(crate) fn load(&mut self, server: &AssetServer, path: &str) -> Handle<BrainFile> {
        let brain = server.load(asset_path(path));
        self.expect_brain(&brain);
        brain
    }

    pub(crate) fn by_path(&self, path: &str) -> Option<&Brain> {
        let root = self.brains.values().find(|root| root.path == path)?;
        Some(&root.last_good.as_ref()?.brain)
    }

    /// Makes sure that a brain is reported even if its file never loads.
    pub(crate) fn expect_brain(&mut self, brain: &Handle<BrainFile>) {
        if let Some(path) = brain.path() {
            self.brains.entry(brain.id()).or_insert_with(|| RootFile::new(&path.to_string()));
        }
    }

    /// Has every brain linked again, since the game's new input or action may be what one lacked.
    pub(crate) fn mark_stale(&mut self) {
        let variants = self.variants.values_mut().map(|variant| &mut variant.root);
        for root in self.brains.values_mut().chain(variants) {
            root.is_stale = true;
        }
    }

    /// Drops every linked brain, since each refers to inputs and actions that the game no longer has.
    pub(crate) fn unbind(&mut self) {
        self.variants.clear();
        for root in self.brains.values_mut() {
            root.last_good = None;
            root.faults = Diagnostics::default();
            root.is_stale = true;
            root.is_left_over = true;
        }
        self.warned.clear();
        self.dismiss_warnings();
    }

    pub(crate) fn has_warned(&self, about: &str) -> bool {
        self.warned.contains(about)
    }

    pub(crate) fn warn_once(&mut self, about: &str, warning: Diagnostic) {
        if self.warned.insert(about.to_owned()) {
            let warning = warning.into_warning();
            warn!("{warning}");
            self.warnings.push(warning);
        }
    }

    pub(crate) fn dismiss_warnings(&mut self) {
        self.warnings = Diagnostics::default();
    }

    /// Each file's asset, with the path that the library knows it by.
    pub(crate) fn files(&self) -> impl Iterator<Item = (UntypedAssetId, &str)> {
        let brains = self.brains.iter().map(|(id, root)| (id.untyped(), root.path.as_str()));
        let curves = self.curves.iter().map(|(id, root)| (id.untyped(), root.path.as_str()));
        let named = self.named.iter().map(|(path, handle)| (handle.id().untyped(), path.as_str()));
        brains.chain(curves).chain(named)
    }

    /// Tells the library of each load that has failed since the last call.
    fn deliver_failures(&mut self, server: &AssetServer) {
        let known = std::mem::take(&mut self.failures);
        let mut failures = HashMap::new();
        let mut new_errors = Vec::new();
        for (id, path) in self.files() {
            let Some(LoadState::Failed(error)) = server.get_load_state(id) else { continue };
            if known.get(&id).is_none_or(|known| !Arc::ptr_eq(known, &error)) {
                new_errors.push((path.to_owned(), as_io_error(&error)));
            }
            failures.insert(id, error);
        }

        self.failures = failures;
        for (path, error) in new_errors {
            self.library.deliver(&path, Err(error));
        }
    }

    /// Takes in the files that have loaded or failed, and links what they affect. Returns whether anything
    /// changed.
    fn update(&mut self, world: &mut World) -> bool {
        let server = world.resource::<AssetServer>().clone();
        let old_count = self.brains.len() + self.curves.len();
        let is_named = |path: &str| self.named.contains_key(path);
        update_roots(world, &mut self.library, &mut self.brains, is_named);
        let reloaded_curves = update_roots(world, &mut self.library, &mut self.curves, is_named);
        for (_, file) in take_loaded_files::<NamedFile>(world) {
            self.library.deliver(&file.path, Ok(&file.bytes.unwrap_or_default()));
        }
        let named_files = world.resource::<Assets<NamedFile>>();
        for (path, handle) in &mut self.named {
            if named_files.get(&*handle).is_some_and(|file| file.needs_loader) {
                *handle = server.load(asset_path(path));
            }
        }
        self.deliver_failures(&server);

        let changed_files = self.library.take_changed();
        let has_relinked = self.relink(world, &changed_files, &reloaded_curves);
        self.adopt_left_over_brains(world);
        let has_changed = has_relinked || old_count != self.brains.len() + self.curves.len();
        if has_changed {
            self.hold_named_files(&server);
            refuse_unapproved(self);
        }
        has_changed
    }

    /// Logs the faults of a brain that an earlier game loaded, once a bot of the present game has it.
    fn adopt_left_over_brains(&mut self, world: &mut World) {
        if !self.brains.values().any(|root| root.is_left_over && !root.faults.is_empty()) {
            return;
        }
        for bot in world.query::<&Bot>().iter(world) {
            if let Some(root) = self.brains.get_mut(&bot.brain().id()) {
                root.adopt();
            }
        }
    }

    /// Links again whatever is stale or uses one of these files. Returns whether there was any.
    fn relink(
        &mut self,
        world: &mut World,
        changed_files: &BTreeSet<String>,
        reloaded_curves: &[AssetId<CurveFile>],
    ) -> bool {
        let mut has_changed = false;
        for root in self.brains.values_mut() {
            has_changed |= root.relink(&mut self.library, changed_files, |linker, path| {
                let brain = Brain::link(linker, path)?;
                bind_brain(world, brain, &mut linker.faults).map(Arc::new)
            });
        }
        has_changed |= self.relink_variants(world, changed_files);
        for (id, root) in &mut self.curves {
            let build = |linker: &mut Linker, path: &str| Some(linker.root(path, read_curve_file)?.curve);
            if root.relink(&mut self.library, changed_files, build) || reloaded_curves.contains(id) {
                has_changed = true;
                if let Some(mut file) = world.resource_mut::<Assets<CurveFile>>().get_mut(*id) {
                    file.curve.clone_from(&root.last_good);
                }
            }
        }
        has_changed
    }

    /// Loads each file that some link asked for, and lets go of those that none needs.
    fn hold_named_files(&mut self, server: &AssetServer) {
        let mut root_paths = BTreeSet::new();
        let mut used = BTreeSet::new();
        for root in self.brains.values() {
            root_paths.insert(&root.path);
            used.extend(root.shared_files());
        }
        for root in self.curves.values() {
            root_paths.insert(&root.path);
            used.extend(root.shared_files());
        }
        self.named.retain(|path, _| used.contains(path));
        self.library.retain(|path| used.contains(path));
        for path in used.difference(&root_paths) {
            self.named.entry((*path).clone()).or_insert_with(|| match self.ignores_meta_files {
                true => server.load(asset_path(path)),
                false => NamedFile::read(server, asset_path(path)),
            });
        }
    }

    /// Loads a file again, by the path that the library knows it by.
    pub(crate) fn reload(&mut self, server: &AssetServer, path: &str) {
        let path_for_bevy = asset_path(path);
        match self.named.get_mut(path).filter(|handle| handle.path().is_none()) {
            Some(read_directly) => *read_directly = NamedFile::read(server, path_for_bevy),
            None => server.reload(path_for_bevy),
        }
    }
}

/// Builds an asset path without parsing it, which would take a `#` in a file's name for a label.
fn asset_path(path: &str) -> AssetPath<'static> {
    let in_default_source = |path: &str| AssetPath::from_path_buf(PathBuf::from(path));
    match path.split_once("://") {
        Some((source, path)) => {
            in_default_source(path).with_source(AssetSourceId::new(Some(source.to_owned())))
        }
        None => in_default_source(path),
    }
}

/// Gives a root to each brain whose file failed to load, to report that, or to link what the editor has yet
/// to save.
pub(crate) fn expect_failed_brains(
    mut failures: MessageReader<AssetLoadFailedEvent<BrainFile>>,
    mut brains: ResMut<Brains>,
) {
    for failure in failures.read() {
        brains.brains.entry(failure.id).or_insert_with(|| RootFile::new(&failure.path.to_string()));
    }
}

/// The system that keeps [`Brains`] up to date. It marks that resource as changed only when something has.
pub(crate) fn link_files(world: &mut World) {
    if with_resource(world, |world, brains: &mut Brains| brains.update(world)) {
        world.resource_mut::<Brains>().set_changed();
    }
}

/// A run condition that is false while the game's past is played again, which an edit must not disturb.
pub(crate) fn uses_current_files(brains: Res<Brains>) -> bool {
    !brains.library.has_substitutes()
}

/// Reports the named files that Bevy refuses to load.
///
/// Bevy answers a path outside its asset folder with a handle that never loads and never fails.
fn refuse_unapproved(brains: &mut Brains) {
    for (path, _) in brains.named.iter().filter(|(_, handle)| !handle.is_strong()) {
        let cause = "it is outside the assets folder, where Bevy does not load";
        brains.library.deliver(path, Err(io::Error::new(io::ErrorKind::PermissionDenied, cause)));
    }
}

fn as_io_error(error: &AssetLoadError) -> io::Error {
    match error {
        AssetLoadError::AssetReaderError(AssetReaderError::NotFound(_)) => io::ErrorKind::NotFound.into(),
        AssetLoadError::AssetReaderError(AssetReaderError::Io(cause)) => io::Error::other(cause.to_string()),
        other => io::Error::other(other.to_string()),
    }
}
