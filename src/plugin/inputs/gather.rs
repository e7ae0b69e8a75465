//! Reading bots' inputs out of the world.

use std::mem;

use bevy::{platform::time::Instant, prelude::*};

use super::{
    BrainInWorld, KitReaders, Readers, Subjects, claims::Claims, into_input::InputValue, pins::Pins,
};
use crate::{
    brain::Node,
    controller::{InputSupply, Inputs, PackedExtras, PackedState},
    plugin::{
        blackboard::{Fact, find_fact},
        bot::Bot,
        bound::{BoundBrain, InputSource},
        clock::Clock,
        profile::{BatchProfile, Cost},
        target::Target,
    },
};

/// Fills [`Inputs`] from the world, and remembers the candidates that it offered.
#[derive(Default)]
pub(crate) struct Gatherer {
    sets: Vec<OfferedSet>,
    /// For each set, whether each bot's candidates have been found.
    is_offered: Vec<Vec<bool>>,
    /// Whether each bot may have an order, whose target is then a candidate too.
    may_have_order: Vec<bool>,
    /// For each input with `of`, whether each of its rows has been computed.
    is_computed: Vec<Vec<bool>>,
    /// The rows that are being computed.
    request: Request,
    /// Where to add what each input and set costs, if that is wanted.
    pub(in crate::plugin) profile: Option<BatchProfile>,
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

/// The packed states of the bots that are being gathered for, which spare look-ups. Each list may be empty.
#[derive(Clone, Copy, Default)]
pub(crate) struct PackedBots<'a> {
    pub states: &'a [PackedState],
    pub extras: &'a [Option<&'a PackedExtras>],
}

/// Inputs whose candidates are found, and whose values for them are computed, when they are first asked for.
pub(crate) struct LazyInputs<'a> {
    gatherer: &'a mut Gatherer,
    world: &'a World,
    readers: &'a Readers,
    bound: &'a BoundBrain,
    bots: &'a [Entity],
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
        self.begin(world, readers, bound, subjects, PackedBots::default(), inputs)
            .fetch_all_for(0..subjects.bots.len());
    }

    /// Like [`gather`](Self::gather), but leaves the candidates until they are offered.
    pub fn begin<'a>(
        &'a mut self,
        world: &'a World,
        readers: &'a Readers,
        bound: &'a BoundBrain,
        subjects: Subjects<'a>,
        packed: PackedBots,
        inputs: &'a mut Inputs,
    ) -> LazyInputs<'a> {
        inputs.reset(subjects.bots.len());
        self.forget_candidates(bound, subjects.bots.len(), packed);
        for (position, (input, source)) in bound.brain.inputs().iter().zip(&bound.inputs).enumerate() {
            if input.set.is_none() {
                let brain = BrainInWorld { world, readers, brain: &bound.brain };
                let start = self.profile.is_some().then(Instant::now);
                read_column(brain, source, subjects, inputs.values_mut(position));
                if let Some((profile, start)) = self.profile.as_mut().zip(start) {
                    profile.add_input(position, Cost::since(start, subjects.bots.len()));
                }
            }
        }

        let mut lazy = LazyInputs { gatherer: self, world, readers, bound, bots: subjects.bots, inputs };
        if let Some(pins) = world.get_resource::<Pins>() {
            // A value that was fetched later would replace its pin.
            lazy.fetch_all_for((0..subjects.bots.len()).filter(|row| pins.holds(subjects.bots[*row])));
            pins.apply(subjects.bots, lazy.inputs);
        }
        for clock in 0..bound.brain.0.clocks.len() {
            let start_of = |(row, bot): (usize, &Entity)| match packed.extras.get(row) {
                Some(Some(extras)) => Some((row, extras.clocks[clock])),
                _ => Some((row, world.get::<Bot>(*bot)?.state.run_state.clock_start(&bound.brain, clock))),
            };
            let now = world.resource::<Clock>().now();
            lazy.inputs.fill_clock(clock, now, subjects.bots.iter().enumerate().filter_map(start_of));
        }
        lazy
    }

    /// The candidate in a row of a set, as of the last [`gather`](Self::gather).
    pub fn candidate(&self, set: usize, row: usize) -> Target {
        self.sets[set].candidates[row]
    }

    fn forget_candidates(&mut self, bound: &BoundBrain, bots: usize, packed: PackedBots) {
        if bound.sets.is_empty() {
            return;
        }
        self.sets.resize_with(self.sets.len().max(bound.sets.len()), OfferedSet::default);
        self.is_offered.resize_with(self.sets.len(), Vec::new);
        for (offered, is_offered) in self.sets.iter_mut().zip(&mut self.is_offered) {
            offered.bots.clear();
            offered.candidates.clear();
            is_offered.clear();
            is_offered.resize(bots, false);
        }
        self.is_computed.resize_with(self.is_computed.len().max(bound.inputs.len()), Vec::new);
        for is_computed in &mut self.is_computed {
            is_computed.clear();
        }

        // A bot that has an order is never simple.
        self.may_have_order.clear();
        self.may_have_order.extend(packed.states.iter().map(|state| !state.is_simple()));
        self.may_have_order.resize(bots, true);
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
        for bot in bots {
            for set in 0..bound.sets.len() {
                self.offer(set, [bot].into_iter());
            }
            for (position, input) in bound.brain.inputs().iter().enumerate() {
                if let Some(set) = input.set {
                    self.fetch(position, self.inputs.rows(bot, set));
                }
            }
        }
    }

    /// Finds the candidates of those of some bots that have not had theirs. Returns how many there are.
    fn find_candidates(&mut self, set: usize, rows: impl Iterator<Item = usize>) -> usize {
        let Self { world, readers, bound, .. } = *self;
        let Gatherer { sets, is_offered, may_have_order, .. } = &mut *self.gatherer;
        let OfferedSet { bots, candidates } = &mut sets[set];
        let game_set = &bound.sets[set];
        let claims = game_set.is_reserved.then(|| world.resource::<Claims>());
        let count_before = candidates.len();

        for row in rows.filter(|row| !mem::replace(&mut is_offered[set][*row], true)) {
            let bot = self.bots[row];
            let first_new = candidates.len();
            BrainInWorld { world, readers, brain: &bound.brain }.find_candidates(game_set, bot, candidates);
            if may_have_order[row]
                && let Some(ordered) = ordered_candidate(world, bound, bot, set)
            {
                let is_same = |target: &mut Target| target.key() == ordered.key();
                candidates.extract_if(first_new.., is_same).for_each(drop);
                candidates.push(ordered);
            }
            if let Some(claims) = claims {
                let is_taken = |target: &mut Target| !claims.is_free_for(bot, game_set, *target);
                candidates.extract_if(first_new.., is_taken).for_each(drop);
            }
            self.inputs.append_candidates(
                row,
                set,
                candidates[first_new..].iter().map(|target| target.key()),
            );
            bots.resize(candidates.len(), bot);
        }
        self.inputs.grow_columns(set);
        candidates.len() - count_before
    }

    /// Computes those of some rows of an input that have not been. Returns how many that is.
    fn compute_values(&mut self, input: usize, rows: impl Iterator<Item = usize>) -> usize {
        let Some(set) = self.bound.brain.inputs()[input].set else { return 0 };
        let Gatherer { sets, is_computed, request, .. } = &mut *self.gatherer;
        let offered = &sets[set];
        let is_computed = &mut is_computed[input];
        is_computed.resize(offered.candidates.len(), false);
        request.rows.clear();
        request.rows.extend(rows);
        let Some(&first) = request.rows.first() else { return 0 };

        let brain = BrainInWorld { world: self.world, readers: self.readers, brain: &self.bound.brain };
        let source = &self.bound.inputs[input];
        let column = self.inputs.values_mut(input);

        // Candidates that have just been found are in consecutive rows, and are read where they are.
        let span = first..first + request.rows.len();
        // Folds with no early exit are vectorised.
        if request.rows.iter().zip(span.clone()).fold(true, |all, (row, next)| all & (*row == next))
            && !is_computed[span.clone()].iter().fold(false, |any, is_computed| any | is_computed)
        {
            is_computed[span.clone()].fill(true);
            let subjects = Subjects {
                bots: &offered.bots[span.clone()],
                candidates: &offered.candidates[span.clone()],
                ..default()
            };
            read_column(brain, source, subjects, &mut column[span]);
            return request.rows.len();
        }

        request.rows.retain(|row| !mem::replace(&mut is_computed[*row], true));
        if request.rows.is_empty() {
            return 0;
        }
        let OfferedSet { bots, candidates } = &mut request.subjects;
        bots.clear();
        bots.extend(request.rows.iter().map(|row| offered.bots[*row]));
        candidates.clear();
        candidates.extend(request.rows.iter().map(|row| offered.candidates[*row]));
        request.values.clear();
        request.values.resize(request.rows.len(), f32::NAN);
        read_column(brain, source, Subjects { bots, candidates, ..default() }, &mut request.values);
        for (row, value) in request.rows.iter().zip(&request.values) {
            column[*row] = *value;
        }
        request.rows.len()
    }
}

impl InputSupply for LazyInputs<'_> {
    const IS_LAZY: bool = true;

    fn inputs(&self) -> &Inputs {
        self.inputs
    }

    fn offer(&mut self, set: usize, rows: impl Iterator<Item = usize>) {
        let start = self.gatherer.profile.is_some().then(Instant::now);
        let found = self.find_candidates(set, rows);
        if let Some((profile, start)) = self.gatherer.profile.as_mut().zip(start) {
            profile.add_set(set, Cost::since(start, found));
        }
    }

    fn fetch(&mut self, input: usize, rows: impl Iterator<Item = usize>) {
        let start = self.gatherer.profile.is_some().then(Instant::now);
        let computed = self.compute_values(input, rows);
        if let Some((profile, start)) = self.gatherer.profile.as_mut().zip(start) {
            profile.add_input(input, Cost::since(start, computed));
        }
    }

    #[inline]
    fn turn_to(&mut self, node: Option<&Node>) {
        if let Some(profile) = &mut self.gatherer.profile {
            profile.turn_to(node.map(|node| node.index));
        }
    }

    #[inline]
    fn position(&self, set: usize, row: usize) -> [f32; 3] {
        self.candidate(set, row).packed_position()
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
