//! Reading bots' inputs out of the world.

use bevy::prelude::*;

use super::{KitReaders, Readers, Subjects, into_input::InputValue, pins::Pins};
use crate::{
    controller::Inputs,
    plugin::{
        bound::{BoundBrain, InputSource},
        target::Target,
    },
};

/// Fills [`Inputs`] from the world, and remembers the candidates that it offered.
#[derive(Default)]
pub(crate) struct Gatherer {
    sets: Vec<OfferedSet>,
}

/// The candidates of one set, in the order of its rows.
#[derive(Default)]
struct OfferedSet {
    /// The bot that each candidate was offered to.
    bots: Vec<Entity>,
    candidates: Vec<Target>,
}

impl Gatherer {
    /// Resets `inputs` to the present values for `subjects`, which are bots with the brain `bound`.
    pub fn gather(
        &mut self,
        world: &World,
        readers: &Readers,
        bound: &BoundBrain,
        subjects: Subjects,
        inputs: &mut Inputs,
    ) {
        inputs.reset(subjects.bots.len());
        self.offer_candidates(world, readers, bound, subjects.bots, inputs);

        for (position, (input, source)) in bound.brain.inputs().iter().zip(&bound.inputs).enumerate() {
            let column_subjects = match input.set.map(|set| &self.sets[set]) {
                Some(OfferedSet { bots, candidates }) => Subjects { bots, candidates, ..default() },
                None => subjects,
            };
            read_column(world, readers, source, column_subjects, inputs.values_mut(position));
        }

        if let Some(pins) = world.get_resource::<Pins>() {
            pins.apply(subjects.bots, inputs);
        }
    }

    /// The candidate in a row of a set, as of the last [`gather`](Self::gather).
    pub fn candidate(&self, set: usize, row: usize) -> Target {
        self.sets[set].candidates[row]
    }

    fn offer_candidates(
        &mut self,
        world: &World,
        readers: &Readers,
        bound: &BoundBrain,
        bots: &[Entity],
        inputs: &mut Inputs,
    ) {
        self.sets.resize_with(self.sets.len().max(bound.sets.len()), OfferedSet::default);
        for (set, (game_set, offered)) in bound.sets.iter().zip(&mut self.sets).enumerate() {
            offered.bots.clear();
            offered.candidates.clear();
            for (row, &bot) in bots.iter().enumerate() {
                let first_new = offered.candidates.len();
                readers.find(*game_set, world, bot, &mut offered.candidates);
                for candidate in &offered.candidates[first_new..] {
                    inputs.offer_in(row, set, candidate.key());
                }
                offered.bots.resize(offered.candidates.len(), bot);
            }
        }
    }
}

fn read_column(
    world: &World,
    readers: &Readers,
    source: &InputSource,
    subjects: Subjects,
    column: &mut [f32],
) {
    match source {
        InputSource::Registered(reader) => readers.inputs.items[*reader].source.read(world, subjects, column),
        InputSource::Message(topic) => {
            (world.resource::<KitReaders>().message)(world, subjects, topic, column)
        }
        InputSource::Tactic(tactic) => {
            (world.resource::<KitReaders>().tactic)(world, subjects, *tactic, column)
        }
        InputSource::Field(field) => {
            for (subject, value) in subjects.iter().zip(column) {
                *value = subject.entity().and_then(|entity| field.read(world, entity)).into_number();
            }
        }
    }
}
