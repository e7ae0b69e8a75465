//! Reading bots' inputs out of the world.

use bevy::prelude::*;

use super::{InputValue, Readers, Subjects, pins::Pins, with_readers};
use crate::{
    controller::{Inputs, Inspection},
    plugin::{
        bot::Bot,
        clock::Clock,
        kit::{messages::Inbox, squads::Roster},
        link::{
            Brains,
            bind::{BoundBrain, InputSource},
        },
        target::Target,
    },
};

/// Working memory, which also remembers the candidates that were offered.
#[derive(Default)]
pub(crate) struct Gatherer {
    /// For each set, in the order of its rows: who was offered it, and the candidate.
    candidates: Vec<(Vec<Entity>, Vec<Target>)>,
}

impl Gatherer {
    pub fn gather(
        &mut self,
        world: &World,
        readers: &Readers,
        bound: &BoundBrain,
        bots: Subjects,
        inputs: &mut Inputs,
    ) {
        inputs.reset(bots.bots.len());
        self.candidates.resize_with(self.candidates.len().max(bound.sets.len()), Default::default);
        for (set, (finder, (owners, candidates))) in bound.sets.iter().zip(&mut self.candidates).enumerate() {
            owners.clear();
            candidates.clear();
            for (row, &bot) in bots.bots.iter().enumerate() {
                readers.find(*finder, world, bot, candidates);
                candidates[owners.len()..]
                    .iter()
                    .for_each(|target| _ = inputs.offer_in(row, set, target.key()));
                owners.resize(candidates.len(), bot);
            }
        }
        for (position, (input, source)) in bound.brain.inputs().iter().zip(&bound.inputs).enumerate() {
            let subjects = input
                .set
                .map(|set| &self.candidates[set])
                .map_or(bots, |(bots, candidates)| Subjects { bots, candidates, ..default() });
            let column = inputs.values_mut(position);
            match source {
                InputSource::Registered(reader) => {
                    readers.inputs.items[*reader].source.read(world, subjects, column)
                }
                InputSource::Message(topic) => {
                    for (subject, value) in subjects.iter().zip(column) {
                        let inbox = subject.entity().and_then(|entity| world.get::<Inbox>(entity));
                        *value = inbox.map_or(0.0, |inbox| inbox.freshness(topic));
                    }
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
            pins.apply(bots.bots, inputs);
        }
    }

    pub fn candidate(&self, set: usize, row: usize) -> Target {
        self.candidates[set].1[row]
    }
}

/// Reads a bot's inputs and explains what it would decide now, changing nothing.
///
/// Gives `None` if the entity is not a bot, or its brain is not ready.
pub fn inspect(world: &mut World, bot: Entity) -> Option<Inspection> {
    let component = world.get::<Bot>(bot)?;
    let bound = world.get_resource::<Brains>()?.bound(component.brain().id())?.clone();
    let state = component.mind.state.clone();
    let now = world.resource::<Clock>().now();
    let mut inputs = Inputs::new(&bound.brain, 1);
    let subjects = Subjects { bots: &[bot], ..default() };
    with_readers(world, |world, readers| {
        Gatherer::default().gather(world, readers, &bound, subjects, &mut inputs)
    });
    Some(Inspection::of(inputs, state, now))
}
