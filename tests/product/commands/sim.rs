//! Whole runs, judged from their traces.

use std::collections::BTreeSet;

use super::*;

/// A bot stops fleeing at 11 m, but the player can come closer in the 0.1 s before the next line of the trace.
const SAFE_DISTANCE: f64 = 10.0;

fn distance(a: &Value, b: &Value) -> f64 {
    (number(&a["x"]) - number(&b["x"])).hypot(number(&a["y"]) - number(&b["y"]))
}

/// What a bot's brain is meant to do.
struct BotSpec {
    /// The bot's index in each line of the trace.
    index: usize,
    fears_only_a_big_player: bool,
    heals_under: f64,
}

const GREEN: BotSpec = BotSpec { index: 0, fears_only_a_big_player: false, heals_under: 100.0 };
const RED: BotSpec = BotSpec { index: 1, fears_only_a_big_player: false, heals_under: 30.0 };

/// Asserts that a bot never broke its spec, and returns the behaviours that it showed.
fn behaviours(trace: &[Value], spec: &BotSpec) -> BTreeSet<&'static str> {
    let BotSpec { index, fears_only_a_big_player, heals_under } = *spec;
    let mut seen = BTreeSet::new();
    for pair in trace.windows(2) {
        let before = &pair[0]["bots"][index];
        let bot = &pair[1]["bots"][index];
        let player = &pair[1]["player"];
        let health = number(&bot["health"]);
        let gap = distance(bot, player);
        let is_big = number(&player["size"]) > 2.0;
        let at = format!("{} at {} s", bot["name"], pair[1]["t"]);
        match (string(&before["node"]), string(&bot["node"])) {
            ("fear", "fear") => {}
            ("fear", _) => assert!(gap >= SAFE_DISTANCE, "{at} stopped fleeing at {gap} m"),
            (_, "fear") => {
                assert!(gap < 6.5, "{at} fled from {gap} m");
                if fears_only_a_big_player {
                    assert!(is_big, "{at}");
                    assert!(number(&bot["inputs"]["aware_of_player"]) > 0.9, "{at}");
                }
                seen.insert(if is_big { "flees a big player" } else { "flees a small player" });
            }
            (_, "heal") => {
                assert!(health < heals_under, "{at} heals at {health}");
                seen.insert(if health == 75.0 { "heals after one hit" } else { "heals when badly hurt" });
            }
            (_, _) => {
                assert!(health >= heals_under, "{at} patrols at {health}");
                seen.insert(if health < 100.0 { "patrols while hurt" } else { "patrols" });
                if gap < 3.0 && bot["inputs"]["sees_player"] == 1.0 {
                    seen.insert("ignores a small player");
                }
            }
        }
        if health > number(&before["health"]) {
            seen.insert("takes a medkit");
        }
    }
    seen
}

fn on_a_hundred_seeds(map: &str, green_spec: &BotSpec, green_shows: &[&str]) {
    let dir = TestDir::new();
    for seed in 0..100 {
        let line = format!("sim {map} --seed {seed} --seconds 120 --json --trace t --trace-inputs");
        let summary = dir.run(&line).json().remove(0);
        let trace = json_lines(&dir.read("t"));
        assert_eq!(trace.len(), 1200);
        assert_eq!(trace[11]["t"], 1.2);
        println!("seed {seed}");

        let green = behaviours(&trace, green_spec);
        for behaviour in ["patrols", "takes a medkit", "heals after one hit"].iter().chain(green_shows) {
            assert!(green.contains(behaviour), "{behaviour}: {green:?}");
        }
        let red = behaviours(&trace, &RED);
        for behaviour in [
            "patrols",
            "takes a medkit",
            "flees a small player",
            "patrols while hurt",
            "heals when badly hurt",
        ] {
            assert!(red.contains(behaviour), "{behaviour}: {red:?}");
        }

        assert!(number(&summary["undone_switches"]) < 0.05 * number(&summary["switches"]), "{summary}");
        assert_eq!(summary["bots_stuck"], 0);
        assert_eq!(summary["bots_in_walls"], 0);
    }
}

#[test]
fn the_script_triggers_every_behaviour_of_utility_simple() {
    on_a_hundred_seeds("utility_simple", &GREEN, &["flees a small player"]);
}

#[test]
fn the_script_triggers_every_behaviour_of_utility_complex() {
    let green = BotSpec { fears_only_a_big_player: true, ..GREEN };
    on_a_hundred_seeds("utility_complex", &green, &["flees a big player", "ignores a small player"]);
}

#[test]
fn the_difference_between_the_bots_is_in_their_files_alone() {
    let dir = TestDir::new();
    dir.write("curves/heal_late.curve.ron", include_str!("../../../curves/heal_early.curve.ron"));
    dir.run("sim utility_simple --trace t");
    let red = behaviours(&json_lines(&dir.read("t")), &BotSpec { heals_under: 100.0, ..RED });
    assert!(red.contains("heals after one hit"));
}

#[test]
fn a_bot_that_never_heals_dies_and_comes_back() {
    let dir = TestDir::new();
    dir.write("curves/heal_late.curve.ron", "(shape: Linear(to: 0))");
    dir.run("sim utility_simple --trace t");
    let red: Vec<Value> = json_lines(&dir.read("t")).iter().map(|line| line["bots"][1].clone()).collect();
    let death = red.iter().position(|bot| bot["health"] == 0.0).unwrap();
    assert!(red[death + 10]["node"].is_null());
    assert_eq!(red[death + 31]["health"], 100.0);
    assert!(red[death + 31]["node"].is_string());
}

#[test]
fn dithering_is_counted() {
    let dir = TestDir::new();
    dir.write(
        "brains/red.brain.ron",
        include_str!("../../../brains/red.brain.ron").replace("commit: UntilDone,", ""),
    );
    let summary = &dir.run("sim utility_simple --json").json()[0];
    assert!(number(&summary["undone_switches"]) > 0.05 * number(&summary["switches"]), "{summary}");
}

#[test]
fn with_no_display_the_playground_says_so_and_simulates() {
    let output = TestDir::new().run("");
    assert_eq!(output.status, 0);
    assert!(output.stderr.contains("Running `ganas sim utility_simple` instead"));
    assert!(output.stdout.contains("green"));
}

#[test]
fn two_hundred_bots_cross_berlin_never_in_a_wall_and_never_stuck() {
    let Some(folder) = shared_data("grids") else { return };
    let dir = TestDir::new();
    let path = folder.join("Berlin_0_256.map");
    let run = |flags: &str| {
        dir.run_with_paths(&format!("sim {{}} --bots 200 --seconds 120 --json {flags}"), &[&path])
            .json()
            .remove(0)
    };
    let summary = run("--trace t");
    assert_eq!(summary["bots_stuck"], 0);
    assert_eq!(summary["bots_in_walls"], 0);
    assert_eq!(summary["hash"], run("")["hash"]);
    assert_ne!(summary["hash"], run("--seed 1")["hash"]);

    let grid = fs::read_to_string(&path).unwrap();
    let rows: Vec<&[u8]> = grid.lines().skip(4).map(str::as_bytes).collect();
    let trace = json_lines(&dir.read("t"));
    let mut nodes = BTreeSet::new();
    for index in 0..200 {
        let history: Vec<&Value> = trace.iter().map(|line| &line["bots"][index]).collect();
        for bot in &history {
            let row = rows[number(&bot["y"]) as usize];
            assert_eq!(row[number(&bot["x"]) as usize], b'.');
        }
        for five_seconds in history.windows(51) {
            let has_moved = five_seconds.iter().any(|bot| distance(bot, five_seconds[0]) >= 0.5);
            assert!(has_moved, "{}", history[0]);
        }
        nodes.extend(history.iter().filter_map(|bot| bot["node"].as_str()));
    }
    assert_eq!(Vec::from_iter(nodes), ["fear", "heal", "patrol"]);
}

#[test]
fn crowds_do_not_jam_in_narrow_doors_and_corridors() {
    let Some(folder) = shared_data("grids") else { return };
    for grid in ["room-32-32-4.map", "maze-32-32-2.map", "maze512-1-0.map"] {
        let summary = &TestDir::new()
            .run_with_paths("sim {} --bots 60 --seconds 60 --json", &[&folder.join(grid)])
            .json()[0];
        assert_eq!(summary["bots_stuck"], 0, "{grid}");
        assert_eq!(summary["bots_in_walls"], 0, "{grid}");
    }
}

#[test]
fn raising_one_curve_turns_a_crowd() {
    let dir = TestDir::new();
    let gathering = || {
        let summary = dir.run("sim crowd --bots 1000 --seconds 2 --json").json().remove(0);
        array(&summary["bots"]).iter().filter(|bot| bot["nodes"]["gather"].as_f64() > Some(1.0)).count()
    };
    assert!((30..250).contains(&gathering()));
    let raised =
        include_str!("../../../curves/crowd/curious.curve.ron").replace("(x: 1, y: 0.1)", "(x: 1, y: 1)");
    dir.write("curves/crowd/curious.curve.ron", raised);
    assert!(gathering() > 800);
    dir.write(
        "maps/few.map.ron",
        include_str!("../../../maps/crowd.map.ron").replace("crowd: 10000", "crowd: 1"),
    );
    dir.run("sim few").assert_fails(1, "a crowd is from the 2 bots");
}

#[test]
fn timing_goes_to_stderr_and_leaves_the_summary_alone() {
    let plain = TestDir::new().run("sim stealth --seconds 1");
    let timed = TestDir::new().run("sim stealth --seconds 1 --timing");
    assert_eq!(plain.stdout, timed.stdout);
    assert!(timed.stderr.contains("40 steps: the mean took"), "{}", timed.stderr);
    assert!(!plain.stderr.contains("steps"), "{}", timed.stderr);
}
