//! Who did what, at the end of a run.

use std::{
    collections::BTreeMap,
    fmt,
    hash::{Hash, Hasher},
};

use bevy::prelude::*;
use ganas::{prelude::*, scenario::Measure};
use serde::Serialize;

use super::{Person, Roster};
use crate::games::{
    grid_game::{BotStats, shares_in_words},
    portable::StateHasher,
};

/// The totals of all who have played a role.
#[derive(Clone, Default, Serialize)]
pub struct RoleTotals {
    pub people: usize,
    /// The seconds that they spent in each node.
    pub nodes: BTreeMap<String, f64>,
    pub switches: u32,
    pub stuck: usize,
    pub in_walls: usize,
}

impl RoleTotals {
    pub fn add(&mut self, stats: &BotStats) {
        self.people += 1;
        self.switches += stats.switches;
        self.stuck += usize::from(stats.was_stuck);
        self.in_walls += usize::from(stats.was_in_a_wall);
        for (node, time) in &stats.time_in_nodes {
            *self.nodes.entry(node.clone()).or_default() += time.as_secs_f64();
        }
    }

    pub fn by_role(world: &World) -> BTreeMap<&'static str, Self> {
        let roster = world.resource::<Roster>();
        let mut roles = roster.departed.clone();
        for &entity in &roster.people {
            let Some(person) = world.get::<Person>(entity) else { continue };
            let Some(stats) = world.get::<BotStats>(entity) else { continue };
            roles.entry(person.role).or_default().add(stats);
        }
        roles
    }

    /// The seconds that they spent in any node.
    pub fn seconds(&self) -> f64 {
        self.nodes.values().sum()
    }
}

#[derive(Serialize)]
pub struct RosterSummary {
    map: String,
    about: String,
    cast: String,
    seed: u64,
    seconds: f64,
    /// A hash of where everyone is, what they do, and what has happened.
    pub hash: String,
    figures: BTreeMap<&'static str, Option<f64>>,
    roles: BTreeMap<&'static str, RoleTotals>,
    #[serde(skip)]
    measures: Vec<Measure>,
}

impl RosterSummary {
    pub fn of(world: &World) -> Self {
        let roster = world.resource::<Roster>();
        let mut hasher = StateHasher::default();
        roster.counts.hash(&mut hasher);
        for person in roster.people.iter().map(|person| world.entity(*person)) {
            person.get::<Transform>().map(|at| at.translation.to_array().map(f32::to_bits)).hash(&mut hasher);
            person.get::<Bot>().and_then(Bot::activity).hash(&mut hasher);
        }
        let figures = roster.map.rules.figures();
        Self {
            map: roster.map.name.clone(),
            about: roster.map.about.clone(),
            cast: roster.map.cast().name.clone(),
            seed: roster.setup.seed,
            seconds: roster.clock.elapsed_secs_f64(),
            hash: format!("{:016x}", hasher.finish()),
            figures: figures.iter().map(|figure| (figure.measure.name(), (figure.read)(world))).collect(),
            roles: RoleTotals::by_role(world),
            measures: figures.iter().map(|figure| figure.measure).collect(),
        }
    }
}

impl fmt::Display for RosterSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{}, the cast {}, seed {}, {} s\n{}\n",
            self.map, self.cast, self.seed, self.seconds, self.about
        )?;
        for measure in &self.measures {
            let name = measure.name();
            let unit = measure.unit();
            let value = self.figures[name]
                .map_or("–".to_owned(), |value| ((value * 10.0).round() / 10.0).to_string());
            writeln!(f, "{name:<26}{value:>7} {unit}")?;
        }
        writeln!(f)?;
        for (role, totals) in &self.roles {
            writeln!(
                f,
                "{role} × {}: {}",
                totals.people,
                shares_in_words(totals.nodes.iter(), totals.seconds())
            )?;
        }
        let total = |count: fn(&RoleTotals) -> usize| self.roles.values().map(count).sum::<usize>();
        writeln!(
            f,
            "\nbots ever stuck: {}; ever inside a wall: {}",
            total(|role| role.stuck),
            total(|role| role.in_walls)
        )?;
        write!(f, "hash {}", self.hash)
    }
}
