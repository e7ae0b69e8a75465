//! Where the time of deciding goes: by brain, input, set of targets and node. The editor's **Cost** tab shows it.
//!
//! The times are by the wall clock, and nothing that bots do depends on them.

use std::{
    mem,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use bevy::{platform::time::Instant, prelude::*};

use super::{
    bound::{BoundBrain, InputSource},
    inputs::Readers,
};
use crate::brain::Brain;

/// Profiling stops after this many ticks that nobody has asked about, so a closed tab costs nothing.
const MAX_TICKS: u32 = 600;

/// While this resource exists, decisions are profiled.
#[derive(Resource, Default)]
pub(crate) struct Profiler(Mutex<Profile>);

/// The totals of some ticks.
#[derive(Default)]
pub(crate) struct Profile {
    pub ticks: u32,
    /// All the time of those ticks' deciding.
    pub time: Duration,
    /// Stopping and starting actions, with the number of starts.
    pub switching: Cost,
    pub brains: Vec<BrainProfile>,
}

/// How long something has taken, and how often it was done.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    pub time: Duration,
    pub count: u64,
}

/// The totals of one version of a brain. Each list is in the brain's own order.
pub(crate) struct BrainProfile {
    pub(super) bound: Arc<BoundBrain>,
    /// All but its trees' ticks, with the number of decisions.
    pub decisions: Cost,
    /// The count is of values.
    pub inputs: Vec<Cost>,
    /// The count is of candidates found.
    pub sets: Vec<Cost>,
    /// Scoring each node, which takes in finding its candidates and computing their inputs.
    pub scoring: Vec<Duration>,
    pub tree_ticks: Vec<Cost>,
}

impl Profiler {
    /// The world's profiler, if it has one that is running.
    #[inline]
    pub(super) fn running_in(world: &World) -> Option<&Self> {
        world.get_resource::<Self>().filter(|profiler| profiler.lock().ticks < MAX_TICKS)
    }

    /// Gives the totals so far and starts again, unless there has been no tick.
    pub fn take(&self) -> Option<Profile> {
        let mut profile = self.lock();
        (profile.ticks > 0).then(|| mem::take(&mut *profile))
    }

    pub(super) fn add_tick(&self, time: Duration, switching: Cost) {
        let mut profile = self.lock();
        profile.ticks += 1;
        profile.time += time;
        profile.switching.add(switching);
    }

    pub(super) fn add_to_brain(&self, bound: &Arc<BoundBrain>, add: impl FnOnce(&mut BrainProfile)) {
        let brains = &mut self.lock().brains;
        let position =
            brains.iter().position(|brain| Arc::ptr_eq(&brain.bound, bound)).unwrap_or_else(|| {
                brains.push(BrainProfile::new(bound));
                brains.len() - 1
            });
        add(&mut brains[position]);
    }

    fn lock(&self) -> MutexGuard<'_, Profile> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Cost {
    pub(super) fn since(start: Instant, count: usize) -> Self {
        Self { time: start.elapsed(), count: count as u64 }
    }

    pub fn add(&mut self, other: Self) {
        self.time += other.time;
        self.count += other.count;
    }
}

impl BrainProfile {
    fn new(bound: &Arc<BoundBrain>) -> Self {
        Self {
            bound: bound.clone(),
            decisions: Cost::default(),
            inputs: vec![Cost::default(); bound.inputs.len()],
            sets: vec![Cost::default(); bound.sets.len()],
            scoring: vec![Duration::ZERO; bound.nodes.len()],
            tree_ticks: vec![Cost::default(); bound.nodes.len()],
        }
    }

    pub fn brain(&self) -> &Brain {
        &self.bound.brain
    }

    /// Whether an input is one of the game's systems, which is run for each value.
    pub fn is_system(&self, world: &World, input: usize) -> bool {
        let InputSource::Registered(position) = self.bound.inputs[input] else { return false };
        world.resource::<Readers>().inputs.items[position].runs_for_each_value
    }
}

/// Times one batch of bots, on the thread that decides for it.
pub(super) struct BatchProfile {
    costs: BrainProfile,
    /// The node that is being scored, and since when.
    scoring: Option<(usize, Instant)>,
}

impl BatchProfile {
    pub fn new(bound: &Arc<BoundBrain>) -> Self {
        Self { costs: BrainProfile::new(bound), scoring: None }
    }

    pub fn add_input(&mut self, input: usize, cost: Cost) {
        self.costs.inputs[input].add(cost);
    }

    pub fn add_set(&mut self, set: usize, cost: Cost) {
        self.costs.sets[set].add(cost);
    }

    /// Ends the scoring of the last node, and starts that of another if one is given.
    pub fn turn_to(&mut self, node: Option<usize>) {
        let now = Instant::now();
        if let Some((last, start)) = mem::replace(&mut self.scoring, node.map(|node| (node, now))) {
            self.costs.scoring[last] += now - start;
        }
    }

    pub fn add_to(self, profiler: &Profiler) {
        let own = self.costs;
        profiler.add_to_brain(&own.bound, |total| {
            let totals = total.inputs.iter_mut().chain(&mut total.sets);
            for (total, cost) in totals.zip(own.inputs.iter().chain(&own.sets)) {
                total.add(*cost);
            }
            for (total, time) in total.scoring.iter_mut().zip(&own.scoring) {
                *total += *time;
            }
        });
    }
}
