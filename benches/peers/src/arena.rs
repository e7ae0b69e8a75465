//! Whole games, through the `ganas` program that `GANAS` names.

use std::{env, process::Command};

use crate::race::{Card, nanoseconds_each, race, time};

pub fn games(card: &mut Card) {
    let Some(program) = env::var_os("GANAS") else { return card.skip("GANAS names no program") };
    let sim = |line: &str| {
        time(|| {
            assert!(
                Command::new(&program).args(line.split(' ')).output().is_ok_and(|ran| ran.status.success()),
                "{line}"
            )
        })
    };
    // Setting the map up is taken off.
    let crowd = |bots: usize, seconds: usize| {
        let [set_up, run] =
            [0, seconds].map(|seconds| sim(&format!("sim crowd --bots {bots} --seconds {seconds}")));
        nanoseconds_each(run.saturating_sub(set_up), bots * seconds)
    };
    let [few, many] = race(
        3,
        "a bot a second",
        [
            ("the crowd, 1,000 bots", &mut || crowd(1000, 30)),
            ("the crowd, 10,000 bots", &mut || crowd(10_000, 30)),
        ],
    );
    card.at_most("cost of a bot at 10,000, over that at 1,000", many / few, 1.5);
    let [second] =
        race(3, "a second", [("a match of football", &mut || nanoseconds_each(sim("sim football"), 5400))]);
    card.at_least("football, times as fast as real time", 1e9 / second, 1000.0);
}
