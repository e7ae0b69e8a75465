//! Measuring how long decisions take.

use std::{collections::HashMap, time::Duration};

use bevy::{platform::time::Instant, prelude::*};

use crate::plugin::{assets::BrainFile, profile::Profiler};

/// Insert this resource to have the plugin time each brain's decisions.
///
/// The time takes in reading inputs, scoring and ticking trees, but not the lasting actions
/// themselves. It is by the wall clock, and nothing that bots do depends on it.
#[derive(Resource, Debug, Default)]
pub struct DecisionCosts {
    by_brain: HashMap<AssetId<BrainFile>, TotalCost>,
    last_tick: Duration,
    last_decisions: usize,
}

/// The time that all of one brain's decisions have taken.
#[derive(Debug, Default)]
struct TotalCost {
    time: Duration,
    decisions: u64,
}

impl DecisionCosts {
    /// The mean time of one decision by a brain, once it has made any.
    pub fn mean(&self, brain: impl Into<AssetId<BrainFile>>) -> Option<Duration> {
        let total = self.by_brain.get(&brain.into()).filter(|total| total.decisions > 0)?;
        Some(total.time.div_f64(total.decisions as f64))
    }

    /// The time that all of a brain's decisions have taken, and how many there were.
    pub(crate) fn total(&self, brain: &Handle<BrainFile>) -> (Duration, u64) {
        self.by_brain.get(&brain.id()).map_or((Duration::ZERO, 0), |total| (total.time, total.decisions))
    }

    /// How long all of [`GanasSystems::Decide`](crate::plugin::GanasSystems::Decide) took for bots in the
    /// last tick, with their stops and starts.
    pub fn last_tick(&self) -> Duration {
        self.last_tick
    }

    /// How many decisions were made in the last tick.
    pub fn last_decisions(&self) -> usize {
        self.last_decisions
    }

    pub(crate) fn record_tick(&mut self, stopwatch: Stopwatch, decisions: usize) {
        self.last_tick = stopwatch.read();
        self.last_decisions = decisions;
    }
}

/// A timer that reads no clock, and gives zero, unless costs are being kept or profiled.
#[derive(Clone, Copy)]
pub(crate) struct Stopwatch(Option<Instant>);

impl Stopwatch {
    pub fn start(world: &World) -> Self {
        let is_wanted = world.contains_resource::<DecisionCosts>() || Profiler::running_in(world).is_some();
        Self(is_wanted.then(Instant::now))
    }

    pub fn is_running(self) -> bool {
        self.0.is_some()
    }

    /// Another that starts now, if this one is running.
    pub fn restarted(self) -> Self {
        Self(self.0.map(|_| Instant::now()))
    }

    pub fn read(self) -> Duration {
        self.0.map_or(Duration::ZERO, |start| start.elapsed())
    }
}

/// Adds to a brain's total, if costs are being kept.
pub(crate) fn add_cost(world: &mut World, brain: AssetId<BrainFile>, time: Duration, decisions: usize) {
    if let Some(mut costs) = world.get_resource_mut::<DecisionCosts>() {
        let total = costs.by_brain.entry(brain).or_default();
        total.time += time;
        total.decisions += decisions as u64;
    }
}
