//! Timing decisions, for those who ask.

use std::{collections::HashMap, time::Duration};

use bevy::{platform::time::Instant, prelude::*};

use crate::plugin::assets::BrainFile;

/// Insert this resource to have the plugin time each brain's decisions.
///
/// The time takes in reading inputs, scoring and ticking trees, but not the lasting actions
/// themselves. It is by the wall clock, and nothing that bots do depends on it.
#[derive(Resource, Debug, Default)]
pub struct DecisionCosts {
    by_brain: HashMap<AssetId<BrainFile>, (Duration, u64)>,
    last_tick: (Duration, usize),
}

impl DecisionCosts {
    /// The mean time of one decision by a brain, once it has made any.
    pub fn mean(&self, brain: impl Into<AssetId<BrainFile>>) -> Option<Duration> {
        let (time, decisions) = self.by_brain.get(&brain.into()).filter(|(_, decisions)| *decisions > 0)?;
        Some(time.div_f64(*decisions as f64))
    }

    /// How long all of [`GanasSystems::Decide`](super::GanasSystems::Decide) took for bots in the last tick, with their stops and starts.
    pub fn last_tick(&self) -> Duration {
        self.last_tick.0
    }

    /// How many decisions were made in the last tick.
    pub fn last_decisions(&self) -> usize {
        self.last_tick.1
    }

    pub(crate) fn note_tick(&mut self, stopwatch: Stopwatch, decisions: usize) {
        self.last_tick = (stopwatch.read(), decisions);
    }
}

/// It reads no clock unless costs are being kept.
#[derive(Clone, Copy)]
pub(crate) struct Stopwatch(Option<Instant>);

impl Stopwatch {
    pub fn start(world: &World) -> Self {
        Self(world.contains_resource::<DecisionCosts>().then(Instant::now))
    }

    pub fn read(self) -> Duration {
        self.0.map_or(Duration::ZERO, |start| start.elapsed())
    }
}

pub(crate) fn charge(world: &mut World, brain: AssetId<BrainFile>, time: Duration, decisions: usize) {
    if let Some(mut costs) = world.get_resource_mut::<DecisionCosts>() {
        let total = costs.by_brain.entry(brain).or_default();
        *total = (total.0 + time, total.1 + decisions as u64);
    }
}
