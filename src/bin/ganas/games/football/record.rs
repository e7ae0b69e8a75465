//! The lines of a match's trace, and the summary at its end.

use std::{
    collections::BTreeMap,
    fmt,
    hash::{Hash, Hasher},
};

use bevy::prelude::*;
use ganas::{
    prelude::*,
    scenario::{Trace, TracedInputs},
};
use serde::Serialize;

use super::{
    FootballRun,
    journal::Event,
    measures::figures,
    state::{Match, MatchPhase, TEAMS},
};
use crate::games::portable::StateHasher;

/// Nodes are counted at this interval, and not in every step.
const STEPS_BETWEEN_COUNTS: u32 = 4;

#[derive(Serialize)]
struct Line<'a> {
    t: f64,
    ball: [f32; 3],
    live: bool,
    possession: Option<&'static str>,
    score: [u32; 2],
    bots: Vec<BotLine<'a>>,
    events: Vec<Event>,
}

#[derive(Serialize)]
struct BotLine<'a> {
    name: &'a str,
    team: &'static str,
    keeper: bool,
    number: u8,
    x: f32,
    y: f32,
    node: Option<&'a str>,
    #[serde(flatten)]
    inputs: Option<TracedInputs>,
}

fn to_the_centimetre(metres: f32) -> f32 {
    (metres * 100.0).round() / 100.0
}

pub fn write_line(world: &mut World) {
    let now = world.resource::<Time>().elapsed();
    if !Trace::is_due(world.resource()) {
        return;
    }
    let events = std::mem::take(&mut world.resource_mut::<Match>().journal.events);
    world.try_resource_scope(|world, mut trace: Mut<Trace>| {
        let bots: Vec<Entity> = world.resource::<Match>().on_pitch().map(|player| player.entity).collect();
        let inputs: Vec<Option<TracedInputs>> =
            bots.into_iter().map(|bot| trace.inputs(world, bot)).collect();
        let game = world.resource::<Match>();
        let bots = game.on_pitch().zip(inputs).map(|(player, inputs)| BotLine {
            name: &player.name,
            team: TEAMS[player.team],
            keeper: player.is_keeper,
            number: player.number,
            x: to_the_centimetre(player.at.x),
            y: to_the_centimetre(player.at.y),
            node: world.get::<Bot>(player.entity).and_then(Bot::activity),
            inputs,
        });
        trace.write(&Line {
            t: now.as_millis() as f64 / 1000.0,
            ball: game.ball.at.to_array().map(to_the_centimetre),
            live: game.phase == MatchPhase::Live,
            possession: game.possession.map(|team| TEAMS[team]),
            score: game.score,
            bots: bots.collect(),
            events,
        });
    });
}

pub fn count_time_in_nodes(mut game: ResMut<Match>, bots: Query<(&super::actions::Shirt, &Bot)>) {
    // A kick at the end of a run-up takes a single step, which sampling would mostly miss.
    let is_being_kicked = game.has_run_up() && game.owner.is_some();
    let steps = if is_being_kicked { 1 } else { STEPS_BETWEEN_COUNTS };
    if !game.step_number().is_multiple_of(steps) {
        return;
    }
    let seconds = game.step * steps as f32;
    for (shirt, node) in
        bots.iter().flat_map(|(shirt, bot)| bot.nodes().map(move |node| (shirt, node.path())))
    {
        let team = game.players[shirt.0].team;
        let nodes = &mut game.journal.nodes[team];
        match nodes.get_mut(node) {
            Some(total) => *total += seconds,
            None => _ = nodes.insert(node.to_owned(), seconds),
        }
    }
}

#[derive(Serialize)]
pub struct FootballSummary {
    map: String,
    seed: u64,
    seconds: f64,
    pub hash: String,
    score: [u32; 2],
    /// The seconds for which the ball was in play.
    live_seconds: f32,
    /// The longest that the ball stayed within 3 m, in play or in one stoppage.
    longest_lull_seconds: f32,
    teams: [TeamSummary; 2],
}

#[derive(Serialize)]
struct TeamSummary {
    name: String,
    side: &'static str,
    #[serde(flatten)]
    figures: BTreeMap<String, Option<f64>>,
    /// The seconds that its players spent in each node.
    nodes: BTreeMap<String, f32>,
}

impl FootballSummary {
    pub fn of(world: &World) -> Self {
        let game = world.resource::<Match>();
        let run = world.resource::<FootballRun>();
        let mut hasher = StateHasher::default();
        for player in &game.players {
            player.at.to_array().map(f32::to_bits).hash(&mut hasher);
            world.get::<Bot>(player.entity).and_then(Bot::activity).hash(&mut hasher);
        }
        game.ball.at.to_array().map(f32::to_bits).hash(&mut hasher);
        game.score.hash(&mut hasher);
        let team = |team: usize| TeamSummary {
            name: run.map.teams[team].name.clone(),
            side: TEAMS[team],
            figures: figures(&game.journal, game.score, team)
                .into_iter()
                .map(|(measure, value)| (measure.name().replace([' ', '-'], "_"), value))
                .collect(),
            nodes: game.journal.nodes[team].clone(),
        };
        Self {
            map: run.map.name.clone(),
            seed: run.seed,
            seconds: run.clock.elapsed_secs_f64(),
            hash: format!("{:016x}", hasher.finish()),
            score: game.score,
            live_seconds: game.journal.teams.iter().map(|team| team.seconds_in_possession).sum(),
            longest_lull_seconds: game.journal.longest_lull,
            teams: [team(0), team(1)],
        }
    }
}

impl fmt::Display for FootballSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [home, away] = &self.teams;
        let [scored, conceded] = self.score;
        writeln!(
            f,
            "{}, seed {}, {:.0} minutes, {:.0} of them live",
            self.map,
            self.seed,
            self.seconds / 60.0,
            self.live_seconds / 60.0
        )?;
        writeln!(
            f,
            "{} {scored}–{conceded} {}\n\n{:<18}{:>8}{:>8}",
            home.name, away.name, "", home.side, away.side
        )?;
        for ((name, first), second) in home.figures.iter().zip(away.figures.values()) {
            let [first, second] = [first, second].map(|value| {
                value.map_or("–".to_owned(), |value| ((value * 10.0).round() / 10.0).to_string())
            });
            writeln!(f, "{:<18}{first:>8}{second:>8}", name.replace('_', " "))?;
        }
        write!(f, "\nhash {}", self.hash)
    }
}
