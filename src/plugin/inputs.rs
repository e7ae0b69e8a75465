//! The game's inputs and sets of targets, and reading them for many bots at once.

pub(super) mod claims;
pub(super) mod gather;
pub(super) mod into_input;
pub(super) mod option_sources;
pub(super) mod pins;
pub(super) mod system;

use std::{
    collections::BTreeSet,
    ops::Range,
    sync::{Mutex, PoisonError},
};

use bevy::prelude::*;

use self::{option_sources::OptionSources, system::Refusal};
use super::{
    registry::Registry,
    target::{GameSet, SetSource, Target},
    with_resource,
};
use crate::{
    brain::Brain,
    spatial::{Measure, PlaceSet},
};

/// The bot, and perhaps the candidate, that one value of an input is about.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Subject {
    pub bot: Entity,
    pub candidate: Option<Target>,
}

impl Subject {
    /// The candidate if there is one, and otherwise the bot.
    #[inline]
    pub fn entity(self) -> Option<Entity> {
        self.candidate.map_or(Some(self.bot), Target::entity)
    }
}

/// The subjects of a whole column.
#[derive(Clone, Copy, Default)]
pub(crate) struct Subjects<'a> {
    pub bots: &'a [Entity],
    /// A candidate for each of `bots`. It is empty for an input that is about the bots themselves.
    pub candidates: &'a [Target],
    /// Each bot's row in its ECS table. It is empty if the rows are not known.
    pub rows: &'a [u32],
    /// Which tables those rows are in. It is empty when `rows` is.
    pub spans: &'a [TableSpan],
}

/// Some consecutive subjects that are stored in one ECS table, in rising rows.
pub(crate) struct TableSpan {
    /// The table's first entity, which identifies it.
    pub table: Entity,
    /// The subjects' positions in [`Subjects::bots`].
    pub bots: Range<usize>,
}

impl Subjects<'_> {
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Subject> {
        self.bots
            .iter()
            .enumerate()
            .map(|(row, &bot)| Subject { bot, candidate: self.candidates.get(row).copied() })
    }
}

/// Whether finding the subjects' tables among `table_count` costs less than looking up each subject.
#[inline]
pub(crate) fn is_cheaper_by_table(subjects: Subjects, table_count: usize) -> bool {
    /// Looking up an entity, or visiting a table, costs about as much as this many comparisons of tables.
    const LOOKUP_COST: usize = 16;
    !subjects.spans.is_empty()
        && table_count * (subjects.spans.len() + LOOKUP_COST) < LOOKUP_COST * subjects.bots.len()
}

/// A registered input. It is public only so that [`IntoInput`](super::IntoInput) can name it; nothing outside
/// can make one.
pub struct Reader {
    pub(crate) source: Box<dyn ReadColumn>,
    /// The input takes a candidate, so a brain must declare it with `of`.
    pub(crate) needs_candidate: bool,
    /// The input is a system that is run once for each bot or candidate.
    pub(crate) runs_for_each_value: bool,
    pub(crate) refusal: Option<Refusal>,
}

pub(crate) trait ReadColumn: Send + Sync {
    /// Learns of the archetypes that are new since the last call.
    fn update_archetypes(&mut self, _world: &World) {}

    /// Writes a value for each subject into `column`, which comes filled with NaN.
    fn read(&self, world: &World, subjects: Subjects, column: &mut [f32]);
}

/// A system has state, so threads take turns at it.
impl<F: FnMut(&World, Subjects, &mut [f32]) + Send> ReadColumn for Mutex<F> {
    fn read(&self, world: &World, subjects: Subjects, column: &mut [f32]) {
        self.lock().unwrap_or_else(PoisonError::into_inner)(world, subjects, column);
    }
}

impl Reader {
    fn new(read: impl FnMut(&World, Subjects, &mut [f32]) + Send + 'static) -> Self {
        Self {
            source: Box::new(Mutex::new(read)),
            needs_candidate: false,
            runs_for_each_value: false,
            refusal: None,
        }
    }
}

/// A registered set of targets.
pub(crate) struct TargetFinder {
    /// Appends a bot's candidates to a list.
    find: Mutex<Box<dyn FnMut(&World, Entity, &mut Vec<Target>) + Send>>,
    pub refusal: Option<Refusal>,
}

impl TargetFinder {
    pub fn new(
        find: impl FnMut(&World, Entity, &mut Vec<Target>) + Send + 'static,
        refusal: Option<Refusal>,
    ) -> Self {
        Self { find: Mutex::new(Box::new(find)), refusal }
    }
}

/// The game's inputs and sets of targets.
#[derive(Resource, Default)]
pub(crate) struct Readers {
    pub inputs: Registry<Reader>,
    pub sets: Registry<TargetFinder>,
    /// The names of the sets whose targets only one bot at a time may have.
    pub reserved_sets: BTreeSet<String>,
    /// Whether places and measures can ask a terrain.
    pub has_terrain: bool,
}

impl Readers {
    /// Appends a bot's candidates in one set to `found`.
    pub fn find(&self, set: usize, world: &World, bot: Entity, found: &mut Vec<Target>) {
        self.sets.items[set].find.lock().unwrap_or_else(PoisonError::into_inner)(world, bot, found);
    }
}

/// Brings the readers up to date with the world, and lends both to a closure.
pub(crate) fn with_readers<T>(world: &mut World, borrower: impl FnOnce(&World, &Readers) -> T) -> T {
    with_resource(world, |world, readers: &mut Readers| {
        for reader in &mut readers.inputs.items {
            reader.source.update_archetypes(world);
        }
        borrower(world, readers)
    })
}

/// The functions that read the inputs that a brain declares with `message`, `tactic` or `measure`, and that
/// find its places.
///
/// Those are in the kit, which this module does not import, so the plugin supplies these.
#[derive(Resource)]
pub(crate) struct KitReaders {
    /// Fills a column with the freshness of each subject's message on a topic.
    pub message: fn(&World, Subjects, &str, &mut [f32]),
    /// Fills a column with each subject's place in the tactic whose name has the given hash.
    pub tactic: fn(&World, Subjects, u64, &mut [f32]),
    pub measure: fn(BrainInWorld, &Measure, Subjects, &mut [f32]),
    /// Appends one bot's places in a set to a list.
    pub places: fn(BrainInWorld, &PlaceSet, Entity, &mut Vec<Target>),
}

/// A brain, with what its inputs and its candidates are read from.
#[derive(Clone, Copy)]
pub(crate) struct BrainInWorld<'a> {
    pub world: &'a World,
    pub readers: &'a Readers,
    pub brain: &'a Brain,
}

impl BrainInWorld<'_> {
    /// Appends a bot's candidates in one set to `found`.
    pub fn find_candidates(self, set: &GameSet, bot: Entity, found: &mut Vec<Target>) {
        let Self { world, readers, brain } = self;
        match set.source {
            SetSource::Registered(position) => readers.find(position, world, bot, found),
            SetSource::Places(index) => {
                (world.resource::<KitReaders>().places)(self, &brain.0.places[index], bot, found)
            }
            SetSource::OptionSources => {
                // Several files may bring targets to one set.
                let files =
                    brain.0.option_headers.iter().filter(|header| header.sources.as_ref() == Some(&set.name));
                for header in files {
                    let sources = world.resource::<OptionSources>().of(&header.path, bot).map(Target::Entity);
                    found.extend(sources.filter(|source| !source.is_gone(world)));
                }
            }
        }
    }
}
