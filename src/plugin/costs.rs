//! Timing decisions, for those who ask.

use std::{collections::HashMap, time::Duration};

use bevy::prelude::*;

use super::BrainFile;

/// Insert this resource to have the plugin time each brain's decisions.
///
/// The time takes in reading inputs, scoring and ticking trees, but not the lasting actions
/// themselves. It is by the wall clock, and nothing that bots do depends on it.
#[derive(Resource, Debug, Default)]
pub struct DecisionCosts(HashMap<AssetId<BrainFile>, (Duration, u64)>);

impl DecisionCosts {
    /// The mean time of one decision by a brain, once it has made any.
    pub fn mean(&self, brain: impl Into<AssetId<BrainFile>>) -> Option<Duration> {
        let (time, decisions) = self.0.get(&brain.into()).filter(|(_, decisions)| *decisions > 0)?;
        Some(time.div_f64(*decisions as f64))
    }
}

/// Does `work`, and charges it to a brain if costs are being kept. `work` gives its count of decisions.
pub(super) fn timed(world: &mut World, brain: AssetId<BrainFile>, work: impl FnOnce(&mut World) -> usize) {
    let start = world.contains_resource::<DecisionCosts>().then(bevy::platform::time::Instant::now);
    let decisions = work(world);
    if let Some((time, mut costs)) =
        start.map(|start| start.elapsed()).zip(world.get_resource_mut::<DecisionCosts>())
    {
        let total = costs.0.entry(brain).or_default();
        *total = (total.0 + time, total.1 + decisions as u64);
    }
}
