//! The nodes that draw, and those that run once or wait for every child.

use std::{collections::BTreeMap, time::Duration};

use crate::{
    brain::Brain,
    tree::{ActionCall, Leaves, Status, TreeState},
};

const SEEDS: u64 = 6000;

/// A leaf whose name starts with `no` fails, one called `slow` takes two ticks, and any other succeeds.
#[derive(Default)]
struct Log(Vec<String>);

impl Leaves for Log {
    fn tick(&mut self, leaf: &ActionCall, starts: bool) -> Status {
        self.0.push(leaf.name().to_owned());
        match leaf.name() {
            name if name.starts_with("no") => Status::Failed,
            "slow" if starts => Status::Running,
            _ => Status::Succeeded,
        }
    }

    fn stop(&mut self, leaf: &ActionCall) {
        self.0.push(format!("stop {}", leaf.name()));
    }
}

/// In `root`, `<a>` stands for the action `a`.
fn load(root: &str) -> Brain {
    let root = root.replace('<', "Action(\"").replace('>', "\")");
    Brain::from_text("a.tree.ron", &format!("(root: {root})")).unwrap()
}

/// The leaves and the status of each tick.
fn run(brain: &Brain, seed: u64, ticks: usize) -> Vec<String> {
    let tree = brain.nodes()[0].tree().unwrap();
    let mut state = TreeState::with_seed(seed);
    let tick = |_| {
        let mut log = Log::default();
        let status = tree.tick(&mut state, &[], Duration::ZERO, &mut log).status();
        format!("{}: {status:?}", log.0.join(" "))
    };
    (0..ticks).map(tick).collect()
}

/// Checks the share of each outcome to within four standard errors: over many seeds, and over many ticks of one.
#[track_caller]
fn assert_shares(root: &str, expected: &[(&str, f64)]) {
    let brain = load(root);
    let over_seeds: Vec<String> = (0..SEEDS).flat_map(|seed| run(&brain, seed, 1)).collect();
    for outcomes in [over_seeds, run(&brain, 1, SEEDS as usize)] {
        let mut counts = BTreeMap::new();
        for outcome in &outcomes {
            *counts.entry(outcome.as_str()).or_insert(0.0) += 1.0;
        }
        assert_eq!(counts.len(), expected.len(), "{counts:?}");
        for (outcome, share) in expected {
            let error = (share * (1.0 - share) / SEEDS as f64).sqrt();
            assert!((counts[outcome] / SEEDS as f64 - share).abs() < 4.0 * error, "{counts:?}");
        }
    }
}

#[test]
fn a_random_selector_draws_by_weight_and_tries_another_after_a_failure() {
    let shares = [("a: Succeeded", 0.75), ("b: Succeeded", 0.25)];
    assert_shares(
        "RandomSelector([Weighted(weight: 3, child: <a>), <b>, Weighted(weight: 0, child: <c>)])",
        &shares,
    );

    let shares = [
        ("a: Succeeded", 0.25),
        ("b: Succeeded", 0.25),
        ("no a: Succeeded", 0.25),
        ("no b: Succeeded", 0.25),
    ];
    assert_shares("RandomSelector([<a>, Weighted(weight: 2, child: <no>), <b>])", &shares);
}

#[test]
fn a_random_sequence_takes_every_order_equally_often() {
    let orders =
        ["a b c", "a c b", "b a c", "b c a", "c a b", "c b a"].map(|order| format!("{order}: Succeeded"));
    assert_shares(
        "RandomSequence([<a>, <b>, <c>])",
        &orders.each_ref().map(|order| (order.as_str(), 1.0 / 6.0)),
    );
}

#[test]
fn a_chance_lets_its_share_through() {
    assert_shares("Chance(probability: 0.3, child: <a>)", &[("a: Succeeded", 0.3), (": Failed", 0.7)]);
}

#[test]
fn a_draw_stands_while_its_child_runs() {
    let brain = load("Chance(probability: 0.5, child: RandomSelector([<slow>, <a>]))");
    let ticks = run(&brain, 5, 400);
    let after_start: Vec<&String> =
        ticks.windows(2).filter(|pair| pair[0] == "slow: Running").map(|pair| &pair[1]).collect();
    assert!(after_start.len() > 40);
    assert!(after_start.iter().all(|tick| *tick == "slow: Succeeded"));
}

#[test]
fn one_seed_gives_one_run() {
    let brain = load("RandomSequence([<a>, <b>, Chance(probability: 0.8, child: <c>)])");
    assert_eq!(run(&brain, 9, 50), run(&brain, 9, 50));
    assert_ne!(run(&brain, 9, 50), run(&brain, 10, 50));
}

#[test]
fn a_random_wait_is_spread_evenly_over_its_range() {
    let brain = load("RandomWait(min: 1, max: 3)");
    let tree = brain.nodes()[0].tree().unwrap();
    let mut quarters = [0; 4];
    for seed in 0..SEEDS {
        let mut state = TreeState::with_seed(seed);
        let mut tick_at = |now: Duration| tree.tick(&mut state, &[], now, &mut Log::default());
        let end = tick_at(Duration::ZERO).next_tick().unwrap();
        assert_eq!(tick_at(end - Duration::from_millis(1)).status(), Status::Running);
        assert_eq!(tick_at(end).status(), Status::Succeeded);
        quarters[((end - Duration::from_secs(1)).as_secs_f64() * 2.0) as usize] += 1;
    }
    assert!(quarters.iter().all(|count| (1365..1635).contains(count)), "{quarters:?}");
}

#[test]
fn run_once_repeats_its_childs_result_without_running_it() {
    assert_eq!(run(&load("RunOnce(<slow>)"), 0, 3), ["slow: Running", "slow: Succeeded", ": Succeeded"]);
    assert_eq!(run(&load("RunOnce(<no>)"), 0, 2), ["no: Failed", ": Failed"]);
}

#[test]
fn parallel_all_lets_every_child_finish_before_it_counts_failures() {
    assert_eq!(run(&load("ParallelAll([<no>, <slow>])"), 0, 2), ["no slow: Running", "slow: Failed"]);
    let lenient = load("ParallelAll(failures: 2, children: [<no>, <slow>])");
    assert_eq!(run(&lenient, 0, 2), ["no slow: Running", "slow: Succeeded"]);
}

#[test]
fn a_number_out_of_range_is_refused_with_its_cure() {
    for (root, cure) in
        [("Chance(probability: 30, child: Fail)", "write 30% as 0.3"), ("RandomWait(min: 3, max: 1)", "swap")]
    {
        let faults = Brain::from_text("a.tree.ron", &format!("(root: {root})")).unwrap_err().to_string();
        assert!(faults.contains(cure), "{faults}");
    }
}
