//! Who did what, at the end of a run.

use std::{
    collections::BTreeMap,
    fmt,
    hash::{Hash, Hasher},
};

use bevy::prelude::*;
use ganas::prelude::*;
use serde::Serialize;
use siphasher::sip::SipHasher13;

use super::{
    ArenaRun,
    health::{Health, Medkit},
    journal::{ArenaLog, CombatStats},
    stage::ArenaBot,
};
use crate::games::grid_game::{BotStats, shares_in_words};

#[derive(Serialize)]
pub struct ArenaSummary {
    map: String,
    about: String,
    seed: u64,
    seconds: f64,
    /// Of where everything is and what state it is in.
    pub hash: String,
    switches: u32,
    undone_switches: u32,
    bots_in_walls: usize,
    bots_stuck: usize,
    bots: Vec<BotSummary>,
}

#[derive(Serialize)]
struct BotSummary {
    name: String,
    /// The name in the map of the bot that it is, or is a copy of.
    role: String,
    /// Seconds in each.
    nodes: BTreeMap<String, f64>,
    switches: u32,
    #[serde(flatten)]
    counts: CombatStats,
}

impl ArenaSummary {
    pub fn of(world: &World) -> Self {
        let arena = world.resource::<ArenaRun>();
        let journal = world.resource::<ArenaLog>();
        let tallies = || arena.bots.iter().filter_map(|bot| world.get::<BotStats>(*bot));
        let summary = |&bot: &Entity| {
            let name = world.get::<Name>(bot)?.to_string();
            let tally = world.get::<BotStats>(bot)?;
            Some(BotSummary {
                role: arena.map.bots[world.get::<ArenaBot>(bot)?.cast].name.clone(),
                nodes: tally
                    .time_in_nodes
                    .iter()
                    .map(|(node, time)| (node.clone(), time.as_secs_f64()))
                    .collect(),
                switches: tally.switches,
                counts: journal.counts.get(&name).copied().unwrap_or_default(),
                name,
            })
        };
        Self {
            map: arena.map.name.clone(),
            about: arena.map.about.clone(),
            seed: arena.setup.seed,
            seconds: arena.clock.elapsed_secs_f64(),
            hash: format!("{:016x}", hash(world, arena)),
            switches: tallies().map(|tally| tally.switches).sum(),
            undone_switches: tallies().map(|tally| tally.undone_switches).sum(),
            bots_in_walls: tallies().filter(|tally| tally.was_in_a_wall).count(),
            bots_stuck: tallies().filter(|tally| tally.was_stuck).count(),
            bots: arena.bots.iter().filter_map(summary).collect(),
        }
    }
}

fn hash(world: &World, arena: &ArenaRun) -> u64 {
    let mut hasher = SipHasher13::new();
    for entity in
        arena.bots.iter().chain(&arena.medkits).chain([&arena.player]).map(|entity| world.entity(*entity))
    {
        entity.get::<Transform>().map(|at| at.translation.to_array().map(f32::to_bits)).hash(&mut hasher);
        entity.get::<Health>().map(|health| health.0.to_bits()).hash(&mut hasher);
        entity.get::<Medkit>().map(|medkit| medkit.seconds_to_restock.to_bits()).hash(&mut hasher);
        entity.get::<Bot>().and_then(Bot::activity).hash(&mut hasher);
    }
    hasher.finish()
}

/// A row for each of the map's bots, with its copies counted in.
impl fmt::Display for ArenaSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}, seed {}, {} s\n{}\n", self.map, self.seed, self.seconds, self.about)?;
        let mut roles: BTreeMap<&str, Vec<&BotSummary>> = BTreeMap::new();
        self.bots.iter().for_each(|bot| roles.entry(&bot.role).or_default().push(bot));
        writeln!(
            f,
            "{:<14}{:>5}{:>9}{:>8}{:>10}  time in each node",
            "bot", "hits", "medkits", "deaths", "switches"
        )?;
        for (role, bots) in roles {
            let name = if bots.len() > 1 { format!("{role} × {}", bots.len()) } else { role.to_owned() };
            let total = |count: fn(&BotSummary) -> u32| bots.iter().map(|bot| count(bot)).sum::<u32>();
            let [hits, medkits, deaths] = [
                total(|bot| bot.counts.hits),
                total(|bot| bot.counts.medkits),
                total(|bot| bot.counts.deaths),
            ];
            writeln!(
                f,
                "{name:<14}{hits:>5}{medkits:>9}{deaths:>8}{:>10}  {}",
                total(|bot| bot.switches),
                shares_in_words(bots.iter().flat_map(|bot| &bot.nodes), self.seconds * bots.len() as f64)
            )?;
        }
        writeln!(f, "\nswitches undone within a second: {} of {}", self.undone_switches, self.switches)?;
        writeln!(f, "bots ever stuck: {}; ever inside a wall: {}", self.bots_stuck, self.bots_in_walls)?;
        write!(f, "hash {}", self.hash)
    }
}
