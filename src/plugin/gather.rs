//! Reading bots' inputs out of the world.

use std::time::Duration;

use bevy::prelude::*;

use super::{
    Bot, Brains, InputValue, Pins, Target,
    bind::{BoundBrain, InputSource},
    input::{Readers, Subject},
    lend,
    squads::Roster,
};
use crate::controller::{Inputs, Inspection};

/// Working memory, which also remembers the candidates that were offered.
#[derive(Default)]
pub(super) struct Gatherer {
    bots: Vec<Subject>,
    /// For each set, in the order of its rows.
    candidates: Vec<Vec<Subject>>,
    found: Vec<Target>,
}

impl Gatherer {
    pub fn gather(
        &mut self,
        world: &World,
        readers: &mut Readers,
        bound: &BoundBrain,
        bots: &[Entity],
        inputs: &mut Inputs,
    ) {
        inputs.reset(bots.len());
        self.bots.clear();
        self.bots.extend(bots.iter().map(|&bot| Subject { bot, candidate: None }));
        self.candidates.resize_with(self.candidates.len().max(bound.sets.len()), Vec::new);
        for (set, (finder, candidates)) in bound.sets.iter().zip(&mut self.candidates).enumerate() {
            candidates.clear();
            for (row, &bot) in bots.iter().enumerate() {
                readers.sets.items[*finder](world, bot, &mut self.found);
                for target in self.found.drain(..) {
                    inputs.offer_in(row, set, target.key());
                    candidates.push(Subject { bot, candidate: Some(target) });
                }
            }
        }
        for (position, (input, source)) in bound.brain.inputs().iter().zip(&bound.inputs).enumerate() {
            let subjects = input.set.map_or(&self.bots, |set| &self.candidates[set]);
            let column = inputs.values_mut(position);
            match source {
                InputSource::Registered(reader) => {
                    (readers.inputs.items[*reader].read)(world, subjects, column)
                }
                InputSource::Tactic(tactic) => {
                    let roster = world.resource::<Roster>();
                    for (subject, value) in subjects.iter().zip(column) {
                        *value = subject.entity().map(|entity| roster.place(entity, *tactic)).into_number();
                    }
                }
                InputSource::Field(field) => {
                    for (subject, value) in subjects.iter().zip(column) {
                        *value = subject.entity().and_then(|entity| field.read(world, entity)).into_number();
                    }
                }
            }
        }
        if let Some(pins) = world.get_resource::<Pins>() {
            pins.apply(bots, inputs);
        }
    }

    pub fn candidate(&self, set: usize, row: usize) -> Option<Target> {
        self.candidates[set][row].candidate
    }
}

/// The time at which bots last decided, on the clock of their schedule.
#[derive(Resource, Clone, Copy, Default)]
pub(crate) struct LastTick(pub Duration);

/// Reads a bot's inputs and explains what it would decide now, changing nothing.
///
/// Gives `None` if the entity is not a bot, or its brain is not ready.
pub fn inspect(world: &mut World, bot: Entity) -> Option<Inspection> {
    let component = world.get::<Bot>(bot)?;
    let bound = world.get_resource::<Brains>()?.bound(component.brain.id())?.clone();
    let state = component.state.clone();
    let now = world.resource::<LastTick>().0;
    let mut inputs = Inputs::new(&bound.brain, 1);
    lend(world, |world, readers| Gatherer::default().gather(world, readers, &bound, &[bot], &mut inputs));
    Some(Inspection::of(inputs, state, now))
}
