//! One line of a shard: what came of one seed.

use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::*;
use ganas::prelude::Bot;
use serde::{Deserialize, Serialize};

use super::Experiment;
use crate::{games::football::Shot, trace::TRACE_INTERVAL};

const SHARD_VERSION: u32 = 1;

/// It stands alone, so that shards can be cut, joined and interrupted at any line.
#[derive(Serialize, Deserialize)]
pub struct Row {
    version: u32,
    pub seed: u64,
    /// For each contender.
    pub results: Vec<Performance>,
    pub experiment: Experiment,
}

/// One contender's means over a seed's runs.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Performance {
    pub name: String,
    /// By the names of the experiment's measures. One is `None` if there was nothing to measure.
    pub figures: BTreeMap<String, Option<f64>>,
    pub decision_nanoseconds: Option<f64>,
    /// The percentage of the time in each.
    pub nodes: BTreeMap<String, f64>,
    /// Tenths of a second in each patch of the map, summed over the runs.
    pub visits: Vec<u32>,
    /// Of the first run: when each node began.
    pub timeline: Vec<(f64, Option<String>)>,
    /// Of the first run, if that was a football match.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub report: Option<MatchReport>,
}

/// One team's match, as it sees the pitch.
#[derive(Clone, Serialize, Deserialize)]
pub struct MatchReport {
    pub goals: u32,
    pub shots: Vec<Shot>,
    /// Each player's name and his mean place while his team had the ball.
    pub players: Vec<(String, [f32; 2])>,
    /// Completed passes, from and to a position among the players.
    pub links: Vec<([usize; 2], u32)>,
}

impl Performance {
    pub fn note_visit(&mut self, experiment: &Experiment, world: &World, bot: Entity, now: Duration) {
        if now.as_nanos().is_multiple_of(TRACE_INTERVAL.as_nanos())
            && let Some(at) = world.get::<Transform>(bot)
        {
            self.visits[experiment.patch_at(at.translation.xy())] += 1;
        }
    }

    pub fn note_activity(&mut self, world: &World, bot: Entity, since: Duration) {
        let activity = world.get::<Bot>(bot).and_then(Bot::activity);
        if self.timeline.last().is_none_or(|(_, last)| last.as_deref() != activity) {
            self.timeline.push((since.as_secs_f64(), activity.map(str::to_owned)));
        }
    }
}

impl Row {
    pub fn new(seed: u64, results: Vec<Performance>, experiment: &Experiment) -> Self {
        Self { version: SHARD_VERSION, seed, results, experiment: experiment.clone() }
    }

    pub fn parse(line: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let unreadable = |error: serde_json::Error| format!("this is not a row of a shard: {error}");
        match serde_json::from_str::<Versioned>(line).map_err(unreadable)?.version {
            SHARD_VERSION => serde_json::from_str(line).map_err(unreadable),
            version => {
                Err(format!("this shard has the format version {version}; this Ganas reads {SHARD_VERSION}"))
            }
        }
    }

    pub fn fits(&self, experiment: &Experiment) -> bool {
        self.results.len() == experiment.contenders.len()
            && !experiment.measures.is_empty()
            && self.results.iter().all(|result| result.visits.len() == experiment.patches())
    }
}
