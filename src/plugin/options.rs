//! Items and objects that bring their own nodes into the slots of brains.

use std::collections::{BTreeMap, BTreeSet};

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use super::{
    assets::BrainFile,
    bot::Bot,
    inputs::option_sources::{OptionSources, SourcesByFile},
    link::Brains,
    with_resource,
};
use crate::file::{Diagnostic, normalise};

/// Gives the nodes of a `*.options.ron` file to the bot that carries this entity.
///
/// That is the nearest [`Bot`] among the entity itself and its ancestors.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Eq)]
#[reflect(Component, Clone, Debug, PartialEq)]
pub struct CarriedOptions(String);

impl CarriedOptions {
    /// The options in the file at this asset path.
    pub fn new(path: &str) -> Self {
        Self(path.to_owned())
    }
}

/// Gives the nodes of a `*.options.ron` file to every bot whose brain has their slot, while no bot carries
/// this entity.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Eq)]
#[reflect(Component, Clone, Debug, PartialEq)]
pub struct LevelOptions(String);

impl LevelOptions {
    /// The options in the file at this asset path.
    pub fn new(path: &str) -> Self {
        Self(path.to_owned())
    }
}

type SourceQuery = QueryState<(Entity, AnyOf<(&'static CarriedOptions, &'static LevelOptions)>)>;

/// Starts to load the files that entities name, and returns their handles.
pub(crate) fn load_option_files(world: &mut World) -> Vec<Handle<BrainFile>> {
    let mut sources: SourceQuery = world.query();
    let named = sources.iter(world).flat_map(|(_, (carried, in_level))| {
        carried.map(|options| &options.0).into_iter().chain(in_level.map(|options| &options.0))
    });
    let paths: BTreeSet<String> = named.map(|path| normalise(path)).collect();
    let server = world.resource::<AssetServer>().clone();
    let mut brains = world.resource_mut::<Brains>();
    paths.iter().map(|path| brains.option_file(&server, path).clone()).collect()
}

type NewOptions = Or<(Changed<CarriedOptions>, Changed<LevelOptions>)>;

/// The system that starts to load a file once an entity names it, even while no bot ticks.
pub(crate) fn load_new_option_files(
    sources: Query<AnyOf<(&CarriedOptions, &LevelOptions)>, NewOptions>,
    server: Res<AssetServer>,
    mut brains: ResMut<Brains>,
) {
    for (carried, in_level) in &sources {
        for path in carried.map(|options| &options.0).into_iter().chain(in_level.map(|options| &options.0)) {
            brains.bypass_change_detection().option_file(&server, &normalise(path));
        }
    }
}

/// The system that gives each bot the options that are there for it now.
pub(crate) fn update_options(
    world: &mut World,
    sources: &mut SourceQuery,
    bots: &mut QueryState<(Entity, &'static Bot), Allow<Disabled>>,
) {
    let found = find_sources(world, sources);
    let before = world.resource::<OptionSources>();
    let is_empty = |sources: &OptionSources| sources.in_level.is_empty() && sources.carried.is_empty();
    if is_empty(&found) && is_empty(before) && !before.is_restored {
        return;
    }

    let server = world.resource::<AssetServer>().clone();
    let changes = with_resource(world, |world, brains: &mut Brains| {
        let paths: BTreeSet<&String> =
            found.carried.values().chain([&found.in_level]).flat_map(BTreeMap::keys).collect();
        for path in paths {
            check_file(brains, &server, path);
        }

        let mut variants = BTreeMap::new();
        let mut changes = Vec::new();
        for (entity, bot) in bots.iter(world) {
            let base = bot.brain().id();
            let carried: Vec<&str> = found.carried.get(&entity).into_iter().flat_map(paths_in).collect();
            let variant = *variants.entry((base, carried)).or_insert_with_key(|(_, carried)| {
                let offered: BTreeSet<&str> =
                    paths_in(&found.in_level).chain(carried.iter().copied()).collect();
                let fitting: Vec<&str> =
                    offered.into_iter().filter(|path| brains.fits_slot_of(base, path)).collect();
                brains.variant(world, base, &fitting)
            });
            if bot.brain_with_options() != variant.unwrap_or(base) {
                changes.push((entity, variant));
            }
        }
        brains.drop_surplus_variants(|id| variants.values().any(|used| *used == Some(id)));
        changes
    });

    for (entity, variant) in changes {
        if let Some(mut bot) = world.get_mut::<Bot>(entity) {
            bot.set_variant(variant);
        }
    }
    *world.resource_mut::<OptionSources>() = found;
}

fn paths_in(sources: &SourcesByFile) -> impl Iterator<Item = &str> {
    sources.keys().map(String::as_str)
}

fn find_sources(world: &World, sources: &mut SourceQuery) -> OptionSources {
    let parent_of = |entity: &Entity| world.get::<ChildOf>(*entity).map(ChildOf::parent);
    let bot_at_or_above = |first: Option<Entity>| {
        std::iter::successors(first, parent_of).find(|entity| world.get::<Bot>(*entity).is_some())
    };

    let mut found = OptionSources::default();
    let mut all: Vec<_> = sources.iter(world).collect();
    // A tie goes to the first candidate, and a query's order is not the same after a rollback.
    all.sort_unstable_by_key(|(entity, _)| entity.index_u32());
    for (entity, (carried, in_level)) in all {
        if let Some(options) = carried
            && let Some(bot) = bot_at_or_above(Some(entity))
        {
            found.carried.entry(bot).or_default().entry(normalise(&options.0)).or_default().push(entity);
        }
        if let Some(options) = in_level.filter(|_| bot_at_or_above(parent_of(&entity)).is_none()) {
            found.in_level.entry(normalise(&options.0)).or_default().push(entity);
        }
    }
    found
}

/// Loads a file if need be, and warns if it is ready but can be of no use.
fn check_file(brains: &mut Brains, server: &AssetServer, path: &str) {
    let file = brains.option_file(server, path).id();
    let Some(options) = brains.get(file).filter(|_| !brains.has_warned(path)) else { return };
    let slots = || brains.all_bound().flat_map(|bound| bound.brain.slots());
    let warning = match options.wanted_slot() {
        None => Diagnostic::error(path, "an entity names this as its options, but it holds none")
            .with_help("give it a *.options.ron file"),
        Some(wanted) if brains.are_all_ready() && slots().all(|slot| slot != wanted) => {
            let warning = Diagnostic::error(
                path,
                format!("no brain has the slot {wanted:?}, so no bot gets these options"),
            );
            match slots().next() {
                Some(_) => warning.with_choices("the slots are", wanted, slots()),
                None => {
                    warning.with_help(format!("add `slot: {wanted:?}` to a brain, or to one of its scopes"))
                }
            }
        }
        Some(_) => return,
    };
    brains.warn_once(path, warning);
}
