//! Whole games, through the `ganas` program that `GANAS` names.

use std::{env, process::Command};

use crate::{
    scorecard::Scorecard,
    timing::{best_times, nanoseconds_each, time},
};

pub fn whole_games(scorecard: &mut Scorecard) {
    let Some(program) = env::var_os("GANAS") else { return scorecard.skip("GANAS names no program") };
    let sim = |line: &str| {
        let mut command = Command::new(&program);
        command.args(line.split(' '));
        time(|| assert!(command.output().is_ok_and(|output| output.status.success()), "{line}"))
    };
    // A run of no seconds measures the setup, which is subtracted.
    let crowd = |bots: usize, seconds: usize| {
        let setup = sim(&format!("sim crowd --bots {bots} --seconds 0"));
        let run = sim(&format!("sim crowd --bots {bots} --seconds {seconds}"));
        nanoseconds_each(run.saturating_sub(setup), bots * seconds)
    };
    let [few, many] = best_times(
        3,
        "a bot a second",
        [
            ("the crowd, 1,000 bots", &mut || crowd(1000, 30)),
            ("the crowd, 10,000 bots", &mut || crowd(10_000, 30)),
        ],
    );
    scorecard.at_most("cost of a bot at 10,000, over that at 1,000", many / few, 1.5);
    let [second] = best_times(
        3,
        "a second",
        [("a match of football", &mut || nanoseconds_each(sim("sim football"), 5400))],
    );
    scorecard.at_least("football, times as fast as real time", 1e9 / second, 1000.0);
}
