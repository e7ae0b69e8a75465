//! One seed of football: a match, and its return with the sides swapped.

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    Experiment,
    experiment::Ground,
    row::{MatchReport, Performance},
    statistics::mean,
};
use crate::games::football::{self, FootballMap, FootballRun, Match, MatchPhase, TEAM_SIZE, TEAMS, pitch};

const STEPS_BETWEEN_SAMPLES: usize = 10;

pub fn ground(map: &FootballMap) -> Ground {
    let is_a_derby = map.teams[0].name == map.teams[1].name;
    let contender = |(team, side): (&football::Team, &str)| {
        let name = if is_a_derby { format!("{} ({side})", team.name) } else { team.name.clone() };
        (
            name,
            team.path.clone(),
            [&team.brain, &team.keeper].into_iter().chain(&team.tactics).cloned().collect(),
        )
    };
    let files = map.teams.iter().flat_map(|team| &team.files).chain([&map.file]);
    let size = (2.0 * pitch::HALF).as_uvec2();
    Ground {
        contenders: map.teams.iter().zip(TEAMS).map(contender).collect(),
        texts: files.map(|file| file.text().to_owned()).collect(),
        bystanders: Vec::new(),
        grid: Arc::new(Grid::from_fn(size.x, size.y, |_, _| true)),
        figures: football::figures(&default(), [0; 2], 0).into(),
    }
}

pub fn play_seed(
    world: &mut World,
    map: &FootballMap,
    experiment: &Experiment,
    seed: u64,
) -> Vec<Performance> {
    let blank = |contender: &super::experiment::Contender| Performance {
        name: contender.name.clone(),
        visits: vec![0; experiment.patches()],
        ..default()
    };
    let mut results: Vec<Performance> = experiment.contenders.iter().map(blank).collect();
    let mut legs = Vec::new();
    world.insert_resource(DecisionCosts::default());
    for leg in 0..2 {
        let mut map = FootballMap { length: Duration::from_secs_f64(experiment.seconds), ..map.clone() };
        map.teams.rotate_left(leg);
        // With one seed for both, two copies of a team would only play the same match twice.
        football::start_match(world, map, seed.wrapping_mul(2) + leg as u64);
        let places = run(world, experiment, &mut results, leg);
        let game = world.resource::<Match>();
        legs.push([leg, 1 - leg].map(|team| football::figures(&game.journal, game.score, team)));
        for (team, result) in results.iter_mut().enumerate().filter(|_| leg == 0) {
            let figures = &game.journal.teams[team];
            let members = &world.resource::<FootballRun>().map.teams[team].members;
            result.report = Some(MatchReport {
                goals: game.score[team],
                shots: figures.shots.clone(),
                players: members
                    .iter()
                    .zip(&places[team * TEAM_SIZE..])
                    .map(|(member, at)| (member.name.clone(), at.to_array()))
                    .collect(),
                links: figures.links.iter().map(|(link, count)| (*link, *count)).collect(),
            });
        }
    }
    for (contender, result) in results.iter_mut().enumerate() {
        let both = legs[0][contender].iter().zip(&legs[1][contender]);
        result.figures = both
            .map(|(first, second)| {
                (first.0.to_owned(), mean(&first.3.into_iter().chain(second.3).collect::<Vec<_>>()))
            })
            .collect();
        let brain = world
            .resource::<AssetServer>()
            .load::<BrainFile>(std::path::PathBuf::from(&map.teams[contender].brain));
        result.decision_nanoseconds =
            world.resource::<DecisionCosts>().mean(&brain).map(|cost| cost.as_nanos() as f64);
    }
    results
}

/// Plays to the whistle, noting where each team has the ball. Gives each player's mean place while his team has it.
fn run(world: &mut World, experiment: &Experiment, results: &mut [Performance], leg: usize) -> Vec<Vec2> {
    let mut sums = vec![(Vec2::ZERO, 0.0); 2 * TEAM_SIZE];
    while !football::is_over(world) {
        (0..STEPS_BETWEEN_SAMPLES).for_each(|_| football::step(world));
        let game = world.resource::<Match>();
        let Some(team) = game.possession.filter(|_| game.phase == MatchPhase::Live) else { continue };
        let ball = pitch::keep_inside(game.ball.at.xy() * game.team(team)[0].side(), 0.1);
        results[team ^ leg].visits[experiment.patch_at(ball + pitch::HALF)] += 1;
        for player in game.team(team) {
            sums[player.index] = (sums[player.index].0 + player.place(), sums[player.index].1 + 1.0);
        }
    }
    sums.into_iter().map(|(sum, count)| sum / f32::max(count, 1.0)).collect()
}
