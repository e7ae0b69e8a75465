//! Default amounts of work, which take about as long on a large map as on a small one.
//!
//! Work is counted in steps of one bot. One core takes about a second for a million of them.

use ganas::scenario::{Matchup, Scenario};

const COMPARING_BUDGET: f64 = 20e6;
const TUNING_BUDGET: f64 = 100e6;
/// The rest of a step costs about as much as this many bots.
const STEP_OVERHEAD: usize = 10;

const FEWEST_SEEDS: u64 = 10;
const MOST_SEEDS: u64 = 50;
/// About how many candidates a round of the search has.
const CANDIDATES: u64 = 24;

#[derive(Clone, Copy)]
pub struct CompareWorkload {
    pub seeds: u64,
    /// The length of each run.
    pub seconds: u64,
}

#[derive(Clone, Copy)]
pub struct TuneWorkload {
    pub rounds: u64,
    /// How many seeds each candidate plays.
    pub seeds: u64,
    pub test_seeds: u64,
    /// The length of each run.
    pub seconds: u64,
}

/// Plays fewer seeds on a large map, and shortens the runs only if even the fewest are too much.
pub fn for_comparing(scenario: &dyn Scenario, bots: usize) -> CompareWorkload {
    let cost_a_second = cost_of_a_second(scenario, bots) * scenario.contenders().len() as f64;
    let affordable_seconds = COMPARING_BUDGET / cost_a_second;
    let whole_seeds = (affordable_seconds / scenario.length().as_secs_f64()) as u64;
    let seeds = (whole_seeds / 10 * 10).clamp(FEWEST_SEEDS, MOST_SEEDS);
    CompareWorkload { seeds, seconds: run_seconds(scenario, affordable_seconds / seeds as f64) }
}

pub fn for_tuning(scenario: &dyn Scenario, bots: usize) -> TuneWorkload {
    let rounds = 8;
    let seeds = 2;
    let test_seeds = 30;
    let runs_a_seed = if scenario.matchup() == Matchup::Apart { 1 } else { scenario.contenders().len() };
    let runs = (rounds * CANDIDATES * seeds + 2 * test_seeds) as f64 * runs_a_seed as f64;
    let affordable_seconds = TUNING_BUDGET / (runs * cost_of_a_second(scenario, bots));
    TuneWorkload { rounds, seeds, test_seeds, seconds: run_seconds(scenario, affordable_seconds) }
}

fn cost_of_a_second(scenario: &dyn Scenario, bots: usize) -> f64 {
    (bots + STEP_OVERHEAD) as f64 / scenario.step_length().as_secs_f64()
}

/// The length of a whole run if that is affordable, and otherwise a round number of seconds that is.
fn run_seconds(scenario: &dyn Scenario, affordable: f64) -> u64 {
    let whole = scenario.length().as_secs_f64().ceil();
    let seconds = if affordable >= whole {
        whole
    } else if affordable >= 60.0 {
        (affordable / 60.0).floor() * 60.0
    } else {
        affordable
    };
    (seconds as u64).max(1)
}
