//! Reading bots' inputs out of the world.

use bevy::prelude::*;

use super::{
    BrainInWorld, KitReaders, Readers, Subjects, claims::Claims, into_input::InputValue, pins::Pins,
};
use crate::{
    controller::{InputSupply, Inputs},
    plugin::{
        blackboard::{Fact, find_fact},
        bot::Bot,
        bound::{BoundBrain, InputSource},
        clock::Clock,
        target::Target,
    },
};

/// Fills [`Inputs`] from the world, and remembers the candidates that it offered.
#[derive(Default)]
pub(crate) struct Gatherer {
    sets: Vec<OfferedSet>,
    /// For each input with `of`, whether each of its rows has been computed.
    is_computed: Vec<Vec<bool>>,
    /// The rows that are being computed.
    request: Request,
}

/// The candidates of one set, in the order of its rows.
#[derive(Default)]
struct OfferedSet {
    /// The bot that each candidate was offered to.
    bots: Vec<Entity>,
    candidates: Vec<Target>,
}

#[derive(Default)]
struct Request {
    rows: Vec<usize>,
    subjects: OfferedSet,
    values: Vec<f32>,
}

/// Inputs whose values for candidates are computed when they are first asked for.
pub(crate) struct LazyInputs<'a> {
    gatherer: &'a mut Gatherer,
    world: &'a World,
    readers: &'a Readers,
    bound: &'a BoundBrain,
    inputs: &'a mut Inputs,
}

impl Gatherer {
    /// Resets `inputs` to all the present values for `subjects`, which are bots with the brain `bound`.
    pub fn gather(
        &mut self,
        world: &World,
        readers: &Readers,
        bound: &BoundBrain,
        subjects: Subjects,
        inputs: &mut Inputs,
    ) {
        self.begin(world, readers, bound, subjects, inputs).fetch_all_for(0..subjects.bots.len());
    }

    /// Like [`gather`](Self::gather), but leaves the candidates' values until they are fetched.
    pub fn begin<'a>(
        &'a mut self,
        world: &'a World,
        readers: &'a Readers,
        bound: &'a BoundBrain,
        subjects: Subjects,
        inputs: &'a mut Inputs,
    ) -> LazyInputs<'a> {
        inputs.reset(subjects.bots.len());
        self.offer_candidates(world, readers, bound, subjects.bots, inputs);

        self.is_computed.resize_with(self.is_computed.len().max(bound.inputs.len()), Vec::new);
        for (position, (input, source)) in bound.brain.inputs().iter().zip(&bound.inputs).enumerate() {
            let column = inputs.values_mut(position);
            if input.set.is_some() {
                self.is_computed[position].clear();
                self.is_computed[position].resize(column.len(), false);
            } else {
                read_column(BrainInWorld { world, readers, brain: &bound.brain }, source, subjects, column);
            }
        }

        let mut lazy = LazyInputs { gatherer: self, world, readers, bound, inputs };
        if let Some(pins) = world.get_resource::<Pins>() {
            // A value that was fetched later would replace its pin.
            lazy.fetch_all_for((0..subjects.bots.len()).filter(|row| pins.holds(subjects.bots[*row])));
            pins.apply(subjects.bots, lazy.inputs);
        }
        if !bound.brain.0.clocks.is_empty() {
            let now = world.resource::<Clock>().now();
            for (row, bot) in subjects.bots.iter().enumerate() {
                if let Some(bot) = world.get::<Bot>(*bot) {
                    lazy.inputs.fill_clocks(row, &bot.state.run_state, now);
                }
            }
        }
        lazy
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
            let claims = game_set.is_reserved.then(|| world.resource::<Claims>());
            for (row, &bot) in bots.iter().enumerate() {
                let first_new = offered.candidates.len();
                BrainInWorld { world, readers, brain: &bound.brain }.find_candidates(
                    game_set,
                    bot,
                    &mut offered.candidates,
                );
                if let Some(ordered) = ordered_candidate(world, bound, bot, set) {
                    let is_same = |target: &mut Target| target.key() == ordered.key();
                    offered.candidates.extract_if(first_new.., is_same).for_each(drop);
                    offered.candidates.push(ordered);
                }
                if let Some(claims) = claims {
                    let is_taken = |target: &mut Target| !claims.is_free_for(bot, game_set, *target);
                    offered.candidates.extract_if(first_new.., is_taken).for_each(drop);
                }
                for candidate in &offered.candidates[first_new..] {
                    inputs.offer_in(row, set, candidate.key());
                }
                offered.bots.resize(offered.candidates.len(), bot);
            }
        }
    }
}

/// The target of a bot's order, if the ordered node takes its target from this set.
fn ordered_candidate(world: &World, bound: &BoundBrain, bot: Entity, set: usize) -> Option<Target> {
    let state = &world.get::<Bot>(bot)?.state;
    let target = state.order_target()?;
    (state.run_state.active_order(&bound.brain)?.chooser?.for_each == Some(set)).then_some(target)
}

impl LazyInputs<'_> {
    pub fn candidate(&self, set: usize, row: usize) -> Target {
        self.gatherer.candidate(set, row)
    }

    /// Computes every value of every candidate, for the bots in some rows.
    pub fn fetch_all_for(&mut self, bots: impl Iterator<Item = usize>) {
        let bound = self.bound;
        if bound.sets.is_empty() {
            return;
        }
        for bot in bots {
            for (position, input) in bound.brain.inputs().iter().enumerate() {
                if let Some(set) = input.set {
                    self.fetch(position, self.inputs.rows(bot, set));
                }
            }
        }
    }
}

impl InputSupply for LazyInputs<'_> {
    const IS_LAZY: bool = true;

    fn inputs(&self) -> &Inputs {
        self.inputs
    }

    fn fetch(&mut self, input: usize, rows: impl Iterator<Item = usize>) {
        let Some(set) = self.bound.brain.inputs()[input].set else { return };
        let Gatherer { sets, is_computed, request } = &mut *self.gatherer;
        request.rows.clear();
        request.rows.extend(rows.filter(|row| !std::mem::replace(&mut is_computed[input][*row], true)));
        if request.rows.is_empty() {
            return;
        }

        let OfferedSet { bots, candidates } = &mut request.subjects;
        bots.clear();
        bots.extend(request.rows.iter().map(|row| sets[set].bots[*row]));
        candidates.clear();
        candidates.extend(request.rows.iter().map(|row| sets[set].candidates[*row]));
        request.values.clear();
        request.values.resize(request.rows.len(), f32::NAN);
        let subjects = Subjects { bots, candidates, ..default() };
        let brain = BrainInWorld { world: self.world, readers: self.readers, brain: &self.bound.brain };
        read_column(brain, &self.bound.inputs[input], subjects, &mut request.values);

        let column = self.inputs.values_mut(input);
        for (row, value) in request.rows.iter().zip(&request.values) {
            column[*row] = *value;
        }
    }
}

/// The present value of one input, for a bot and its innermost target.
pub(crate) fn read_input(
    world: &World,
    readers: &Readers,
    bound: &BoundBrain,
    input: usize,
    bot: Entity,
    target: Option<Target>,
) -> f32 {
    let declared = &bound.brain.inputs()[input];
    if let Some(pinned) = world.get_resource::<Pins>().and_then(|pins| pins.value(bot, declared.name())) {
        return pinned;
    }
    let candidate = match (declared.set, target) {
        (None, _) => None,
        (Some(_), Some(target)) if !target.is_gone(world) => Some(target),
        (Some(_), _) => return f32::NAN,
    };
    let mut value = [f32::NAN];
    let subjects = Subjects { bots: &[bot], candidates: candidate.as_slice(), ..default() };
    read_column(
        BrainInWorld { world, readers, brain: &bound.brain },
        &bound.inputs[input],
        subjects,
        &mut value,
    );
    value[0]
}

fn read_column(brain: BrainInWorld, source: &InputSource, subjects: Subjects, column: &mut [f32]) {
    let BrainInWorld { world, readers, .. } = brain;
    match source {
        InputSource::Registered(reader) => readers.inputs.items[*reader].source.read(world, subjects, column),
        InputSource::Message(topic) => {
            (world.resource::<KitReaders>().message)(world, subjects, topic, column)
        }
        InputSource::Tactic(tactic) => {
            (world.resource::<KitReaders>().tactic)(world, subjects, *tactic, column)
        }
        InputSource::Fact { name, default } => {
            for (subject, value) in subjects.iter().zip(column) {
                let fact = subject.entity().and_then(|entity| find_fact(world, entity, name));
                *value = fact.map_or(*default, Fact::as_number).into_number();
            }
        }
        InputSource::Clock => {}
        InputSource::Measure(measure) => {
            (world.resource::<KitReaders>().measure)(brain, measure, subjects, column)
        }
        InputSource::Field(field) => {
            for (subject, value) in subjects.iter().zip(column) {
                *value = subject.entity().and_then(|entity| field.read(world, entity)).into_number();
            }
        }
    }
}
