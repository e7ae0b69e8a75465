//! A match as others read it: the trace's lines, and the summary at its end.

use std::{
    collections::BTreeMap,
    fmt,
    hash::{DefaultHasher, Hash, Hasher},
};

use bevy::prelude::*;
use ganas::prelude::*;
use serde::Serialize;

use super::{
    FootballRun,
    journal::{Event, MatchLog, ShotOutcome},
    pitch::GOAL,
    state::{Match, MatchPhase, TEAMS},
};
use crate::{
    comparison::Figure,
    trace::{Reasons, TRACE_INTERVAL, Trace},
};

/// Nodes are counted at this interval, and not in every step.
const CENSUS_STEPS: u32 = 4;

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
    x: f32,
    y: f32,
    node: Option<&'a str>,
    #[serde(flatten)]
    reasons: Option<Reasons>,
}

fn to_the_centimetre(metres: f32) -> f32 {
    (metres * 100.0).round() / 100.0
}

pub fn write_line(world: &mut World) {
    let now = world.resource::<Time>().elapsed();
    if !now.as_nanos().is_multiple_of(TRACE_INTERVAL.as_nanos()) {
        return;
    }
    let events = std::mem::take(&mut world.resource_mut::<Match>().journal.events);
    world.try_resource_scope(|world, mut trace: Mut<Trace>| {
        let bots: Vec<Entity> =
            world.resource::<Match>().players.iter().map(|player| player.entity).collect();
        let reasons: Vec<Option<Reasons>> = bots.into_iter().map(|bot| trace.reasons(world, bot)).collect();
        let game = world.resource::<Match>();
        let bots = game.players.iter().zip(reasons).map(|(player, reasons)| BotLine {
            name: &player.name,
            team: TEAMS[player.team],
            keeper: player.is_keeper,
            x: to_the_centimetre(player.at.x),
            y: to_the_centimetre(player.at.y),
            node: world.get::<Bot>(player.entity).and_then(Bot::activity),
            reasons,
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

pub fn take_census(mut game: ResMut<Match>, bots: Query<(&super::actions::Shirt, &Bot)>) {
    if !((game.now / game.step).round() as u32).is_multiple_of(CENSUS_STEPS) {
        return;
    }
    let seconds = game.step * CENSUS_STEPS as f32;
    for (shirt, node) in bots.iter().filter_map(|(shirt, bot)| Some((shirt, bot.node()?.path()))) {
        let team = game.players[shirt.0].team;
        let nodes = &mut game.journal.nodes[team];
        match nodes.get_mut(node) {
            Some(total) => *total += seconds,
            None => _ = nodes.insert(node.to_owned(), seconds),
        }
    }
}

#[derive(Serialize)]
pub struct Summary {
    map: String,
    seed: u64,
    seconds: f64,
    pub hash: String,
    score: [u32; 2],
    /// With the ball in play.
    live_seconds: f32,
    /// The longest that the ball stayed within 3 m, dead or alive.
    longest_lull_seconds: f32,
    teams: [TeamSummary; 2],
}

#[derive(Serialize)]
struct TeamSummary {
    name: String,
    side: &'static str,
    #[serde(flatten)]
    figures: BTreeMap<String, Option<f64>>,
    /// The seconds that its players spent in each.
    nodes: BTreeMap<String, f32>,
}

pub fn figures(journal: &MatchLog, score: [u32; 2], team: usize) -> [Figure; 16] {
    let own = &journal.teams[team];
    let other = &journal.teams[1 - team];
    let ratio = |part: f32, whole: f32| (whole > 0.0).then(|| f64::from(part / whole));
    let count = |count: u32| Some(f64::from(count));
    let shots = own.shots.len() as f32;
    let on_target =
        own.shots.iter().filter(|shot| matches!(shot.outcome, ShotOutcome::Goal | ShotOutcome::Saved));
    [
        ("goals", "a match", "scores more", count(score[team])),
        ("shots", "a match", "shoots more", Some(shots.into())),
        ("shots on target", "a match", "hits the target more", count(on_target.count() as u32)),
        (
            "expected goals",
            "a match",
            "makes better chances",
            Some(own.shots.iter().fold(0.0, |sum, shot| sum + f64::from(shot.chance))),
        ),
        (
            "shot distance",
            "m",
            "shoots from further out",
            ratio(own.shots.iter().map(|shot| GOAL.distance(shot.from.into())).sum(), shots),
        ),
        (
            "possession",
            "%",
            "has more of the ball",
            ratio(100.0 * own.seconds_in_possession, own.seconds_in_possession + other.seconds_in_possession),
        ),
        ("passes", "a match", "passes more", count(own.passes)),
        (
            "passes completed",
            "%",
            "passes more safely",
            ratio(100.0 * own.completed as f32, own.passes as f32),
        ),
        ("pass length", "m", "passes longer", ratio(own.pass_metres, own.passes as f32)),
        ("tackles", "a match", "tackles more", count(own.tackles)),
        (
            "ball won at",
            "m from own goal",
            "wins the ball further up",
            ratio(own.wins.iter().map(|x| x + GOAL.x).sum(), own.wins.len() as f32),
        ),
        (
            "balls won high",
            "a match",
            "wins the ball more in their half",
            count(own.wins.iter().filter(|x| **x > 0.0).count() as u32),
        ),
        (
            "ball to the right",
            "m",
            "plays more on its right",
            ratio(own.rightward, own.seconds_in_possession),
        ),
        ("corners", "a match", "wins more corners", count(own.corners)),
        ("throw-ins", "a match", "has more throw-ins", count(own.throw_ins)),
        ("offsides", "a match", "is offside more often", count(own.offsides)),
    ]
}

impl Summary {
    pub fn of(world: &World) -> Self {
        let game = world.resource::<Match>();
        let lineup = world.resource::<FootballRun>();
        let mut hasher = DefaultHasher::new();
        for player in &game.players {
            (player.at.to_array().map(f32::to_bits), world.get::<Bot>(player.entity).and_then(Bot::activity))
                .hash(&mut hasher);
        }
        (game.ball.at.to_array().map(f32::to_bits), game.score).hash(&mut hasher);
        let team = |team: usize| TeamSummary {
            name: lineup.map.teams[team].name.clone(),
            side: TEAMS[team],
            figures: figures(&game.journal, game.score, team)
                .into_iter()
                .map(|(name, .., value)| (name.replace([' ', '-'], "_"), value))
                .collect(),
            nodes: game.journal.nodes[team].clone(),
        };
        Self {
            map: lineup.map.name.clone(),
            seed: lineup.seed,
            seconds: lineup.clock.elapsed_secs_f64(),
            hash: format!("{:016x}", hasher.finish()),
            score: game.score,
            live_seconds: game.journal.teams.iter().map(|team| team.seconds_in_possession).sum(),
            longest_lull_seconds: game.journal.longest_lull,
            teams: [team(0), team(1)],
        }
    }
}

impl fmt::Display for Summary {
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
