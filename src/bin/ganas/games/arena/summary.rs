//! Who did what, at the end of a run.

use std::{
    collections::BTreeMap,
    fmt,
    hash::{Hash, Hasher},
};

use bevy::prelude::*;
use ganas::prelude::*;
use serde::Serialize;

use super::{
    ArenaRun,
    health::{Health, Medkit},
    journal::{ArenaLog, CombatStats},
    stage::ArenaBot,
};
use crate::games::{
    grid_game::{BotStats, shares_in_words},
    portable::StateHasher,
};

#[derive(Serialize)]
pub struct ArenaSummary {
    map: String,
    about: String,
    seed: u64,
    seconds: f64,
    /// A hash of where everything is and what state it is in.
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
    /// The seconds that it spent in each node.
    nodes: BTreeMap<String, f64>,
    switches: u32,
    #[serde(flatten)]
    counts: CombatStats,
}

impl BotSummary {
    fn of(world: &World, bot: Entity) -> Option<Self> {
        let name = world.get::<Name>(bot)?.to_string();
        let stats = world.get::<BotStats>(bot)?;
        let spec = &world.resource::<ArenaRun>().map.bots[world.get::<ArenaBot>(bot)?.spec];
        let nodes = stats.time_in_nodes.iter().map(|(node, time)| (node.clone(), time.as_secs_f64()));
        Some(Self {
            role: spec.name.clone(),
            nodes: nodes.collect(),
            switches: stats.switches,
            counts: world.resource::<ArenaLog>().counts.get(&name).copied().unwrap_or_default(),
            name,
        })
    }
}

impl ArenaSummary {
    pub fn of(world: &World) -> Self {
        let arena = world.resource::<ArenaRun>();
        let all_stats = || arena.bots.iter().filter_map(|bot| world.get::<BotStats>(*bot));
        Self {
            map: arena.map.name.clone(),
            about: arena.map.about.clone(),
            seed: arena.setup.seed,
            seconds: arena.clock.elapsed_secs_f64(),
            hash: format!("{:016x}", hash(world, arena)),
            switches: all_stats().map(|stats| stats.switches).sum(),
            undone_switches: all_stats().map(|stats| stats.undone_switches).sum(),
            bots_in_walls: all_stats().filter(|stats| stats.was_in_a_wall).count(),
            bots_stuck: all_stats().filter(|stats| stats.was_stuck).count(),
            bots: arena.bots.iter().filter_map(|bot| BotSummary::of(world, *bot)).collect(),
        }
    }
}

fn hash(world: &World, arena: &ArenaRun) -> u64 {
    let mut hasher = StateHasher::default();
    for &entity in arena.bots.iter().chain(&arena.medkits).chain([&arena.player]) {
        let entity = world.entity(entity);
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
        for bot in &self.bots {
            roles.entry(&bot.role).or_default().push(bot);
        }
        writeln!(
            f,
            "{:<14}{:>5}{:>9}{:>8}{:>10}  time in each node",
            "bot", "hits", "medkits", "deaths", "switches"
        )?;
        for (role, bots) in roles {
            let name = if bots.len() > 1 { format!("{role} × {}", bots.len()) } else { role.to_owned() };
            let total = |count: fn(&BotSummary) -> u32| bots.iter().map(|bot| count(bot)).sum::<u32>();
            let hits = total(|bot| bot.counts.hits);
            let medkits = total(|bot| bot.counts.medkits);
            let deaths = total(|bot| bot.counts.deaths);
            let switches = total(|bot| bot.switches);
            let bot_seconds = self.seconds * bots.len() as f64;
            let shares = shares_in_words(bots.iter().flat_map(|bot| &bot.nodes), bot_seconds);
            writeln!(f, "{name:<14}{hits:>5}{medkits:>9}{deaths:>8}{switches:>10}  {shares}")?;
        }
        writeln!(f, "\nswitches undone within a second: {} of {}", self.undone_switches, self.switches)?;
        writeln!(f, "bots ever stuck: {}; ever inside a wall: {}", self.bots_stuck, self.bots_in_walls)?;
        write!(f, "hash {}", self.hash)
    }
}
