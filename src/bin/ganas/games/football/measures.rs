//! What is measured of a team in a match.

use ganas::scenario::Measure;

use super::{
    journal::{Figures, MatchLog, ShotOutcome},
    pitch::GOAL,
};

const A_MATCH: &str = "a match";
const OUTFIELD_PLAYERS: f64 = 10.0;

/// Each measure with its value for a team, which is `None` for a ratio of nothing.
pub fn figures(log: &MatchLog, score: [u32; 2], team: usize) -> Vec<(Measure, Option<f64>)> {
    let own: &Figures = &log.teams[team];
    let other = &log.teams[1 - team];
    let count = |count: u32| Some(f64::from(count));
    let ratio = |part: f32, whole: f32| (whole > 0.0).then(|| f64::from(part / whole));

    let shots = own.shots.len() as u32;
    let is_on_target = |outcome| matches!(outcome, ShotOutcome::Goal | ShotOutcome::Saved);
    let shots_on_target = own.shots.iter().filter(|shot| is_on_target(shot.outcome)).count() as u32;
    let expected_goals = own.shots.iter().fold(0.0, |sum, shot| sum + f64::from(shot.chance));
    let shot_metres = own.shots.iter().map(|shot| GOAL.distance(shot.from.into())).sum();
    let live_seconds = own.seconds_in_possession + other.seconds_in_possession;
    let won_metres = own.wins.iter().map(|x| x + GOAL.x).sum();
    let won_high = own.wins.iter().filter(|x| **x > 0.0).count() as u32;

    let style = |name, unit, phrase| Measure::neutral(name, unit).with_phrase(phrase);
    let merit = |name, phrase| Measure::more_is_better(name, A_MATCH).with_phrase(phrase);
    vec![
        (merit("goals", "scores more"), count(score[team])),
        (style("shots", A_MATCH, "shoots more"), count(shots)),
        (style("shots on target", A_MATCH, "hits the target more"), count(shots_on_target)),
        (merit("expected goals", "makes better chances"), Some(expected_goals)),
        (style("shot distance", "m", "shoots from further out"), ratio(shot_metres, shots as f32)),
        (
            style("possession", "%", "has more of the ball"),
            ratio(100.0 * own.seconds_in_possession, live_seconds),
        ),
        (style("passes", A_MATCH, "passes more"), count(own.passes)),
        (
            style("passes completed", "%", "passes more safely"),
            ratio(100.0 * own.completed as f32, own.passes as f32),
        ),
        (style("pass length", "m", "passes longer"), ratio(own.pass_metres, own.passes as f32)),
        (style("tackles", A_MATCH, "tackles more"), count(own.tackles)),
        (
            style("ball won at", "m from own goal", "wins the ball further up"),
            ratio(won_metres, own.wins.len() as f32),
        ),
        (style("balls won high", A_MATCH, "wins the ball more in their half"), count(won_high)),
        (
            style("ball to the right", "m", "plays more on its right"),
            ratio(own.rightward, own.seconds_in_possession),
        ),
        (style("corners", A_MATCH, "wins more corners"), count(own.corners)),
        (style("throw-ins", A_MATCH, "has more throw-ins"), count(own.throw_ins)),
        (style("offsides", A_MATCH, "is offside more often"), count(own.offsides)),
        (style("fouls", A_MATCH, "fouls more"), count(own.fouls)),
        (style("yellow cards", A_MATCH, "is booked more"), count(own.yellow_cards)),
        (style("red cards", A_MATCH, "has more players sent off"), count(own.red_cards)),
        (style("penalties", A_MATCH, "wins more penalties"), count(own.penalties)),
        (style("crosses", A_MATCH, "crosses more"), count(own.crosses)),
        (style("headers", A_MATCH, "heads the ball more"), count(own.headers)),
        (style("substitutions", A_MATCH, "makes more substitutions"), count(own.substitutions)),
        (style("distance run", "km a player", "runs more"), Some(own.metres_run / 1000.0 / OUTFIELD_PLAYERS)),
    ]
}
