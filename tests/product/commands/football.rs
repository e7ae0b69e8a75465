//! Football, from the command line.

use std::{collections::BTreeSet, thread};

use ganas::brain::Brain;

use super::*;

/// Plays a match on each of the first seeds, on two threads, and returns the summaries.
fn play_matches(dir: &TestDir, map: &str, seeds: u64) -> Vec<Value> {
    let every_other_seed = |first: u64| {
        let mut summaries = Vec::new();
        for seed in (first..seeds).step_by(2) {
            summaries.extend(dir.run(&format!("sim {map} --json --seed {seed}")).json());
        }
        summaries
    };
    thread::scope(|scope| {
        let even = scope.spawn(|| every_other_seed(0));
        let odd = scope.spawn(|| every_other_seed(1));
        [even.join().unwrap(), odd.join().unwrap()].concat()
    })
}

/// The measures in which the home team clearly differs from the away team.
#[derive(Debug, Default)]
struct Differences {
    more: BTreeSet<String>,
    less: BTreeSet<String>,
}

fn clear_differences(dir: &TestDir, flags: &str) -> Differences {
    dir.write("shard", dir.run(&format!("compare football --json {flags}")).stdout);
    let result = dir.run("report shard --json").json().remove(0);

    let mut differences = Differences::default();
    for measure in array(&result["measures"]) {
        let difference = &measure["differences"][0];
        if difference["is_clear"] != true {
            continue;
        }
        let name = string(&measure["name"]).to_owned();
        if number(&difference["mean"]) > 0.0 {
            differences.more.insert(name);
        } else {
            differences.less.insert(name);
        }
    }
    differences
}

#[test]
fn every_behaviour_occurs_in_ordinary_matches_and_none_stalls() {
    let summaries = play_matches(&TestDir::new(), "football", 4);
    let mut seen = BTreeSet::new();
    for summary in &summaries {
        assert!(number(&summary["seconds"]) >= 5400.0);
        assert!(number(&summary["longest_lull_seconds"]) < 35.0);
        for team in array(&summary["teams"]) {
            seen.extend(team["nodes"].as_object().unwrap().keys().map(String::as_str));
        }
    }

    for file in ["stock", "keeper"] {
        let path = format!("{}/brains/football/{file}.brain.ron", env!("CARGO_MANIFEST_DIR"));
        let brain = Brain::load(&path).unwrap();
        let behaviours = brain.nodes().iter().filter(|node| node.tree().is_some()).map(|node| node.path());
        let missing: Vec<&str> = behaviours.filter(|path| !seen.contains(path)).collect();
        assert!(missing.is_empty(), "{missing:?}");
    }
}

#[test]
fn twenty_matches_are_like_real_ones() {
    if std::env::var_os("GANAS_FULL_MATCHES").is_none() {
        return skip("set GANAS_FULL_MATCHES=1 to write and measure two gigabytes of traces");
    }
    let Some(folder) = shared_data("football") else { return };
    let dir = TestDir::new();
    let traces: Vec<String> = (7000..7020).map(|seed| format!("{seed}.jsonl")).collect();
    for (seed, trace) in (7000..).zip(&traces) {
        dir.run(&format!("sim football --json --seed {seed} --trace {trace}")).json();
    }
    let measured = Command::new("python3")
        .arg(folder.join("full_game.py"))
        .args(traces)
        .current_dir(dir.path())
        .output()
        .unwrap();
    let table = String::from_utf8_lossy(&measured.stdout);
    println!("{table}");
    assert!(table.contains("of 40 measures in range"));
    assert!(table.matches("OUT").count() <= 2);
}

fn assert_mean_is_near_zero(name: &str, values: &[f64]) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
    let standard_error = (variance / count).sqrt();
    println!("{name}: {mean:.3} ± {:.3}", 1.96 * standard_error);
    // With seven measures, chance alone goes past this in about one run of fifty.
    assert!(mean.abs() < 3.0 * standard_error, "{name}: {mean} ± {standard_error}");
}

#[test]
fn neither_side_nor_flank_is_favoured_in_400_short_matches() {
    let dir = TestDir::new();
    let map = include_str!("../../../maps/football.map.ron");
    dir.write("maps/short.map.ron", map.replace("minutes: 90", "minutes: 3"));
    let summaries = play_matches(&dir, "short", 400);

    // Each match's figure for the home team, plus or minus that for the away team.
    let combined = |name: &str, away_sign: f64| -> Vec<f64> {
        let figure = |summary: &Value, team: usize| summary["teams"][team][name].as_f64().unwrap_or(0.0);
        summaries.iter().map(|summary| figure(summary, 0) + away_sign * figure(summary, 1)).collect()
    };
    for name in ["goals", "shots", "passes", "possession", "tackles"] {
        assert_mean_is_near_zero(name, &combined(name, -1.0));
    }
    assert_mean_is_near_zero("each team's own right", &combined("ball_to_the_right", 1.0));
    assert_mean_is_near_zero("one touchline", &combined("ball_to_the_right", -1.0));
    assert!(summaries.iter().all(|summary| number(&summary["longest_lull_seconds"]) < 35.0));
}

#[test]
fn the_styles_differ_as_their_names_say() {
    let dir = TestDir::new();
    let possession = clear_differences(&dir, "--use home=possession --seeds 0..12 --seconds 2700");
    assert!(possession.more.contains("possession"), "{possession:?}");
    assert!(possession.more.contains("passes"), "{possession:?}");
    assert!(possession.less.contains("pass length"), "{possession:?}");

    let pressing = clear_differences(&dir, "--use home=pressing --seeds 0..16 --seconds 3600");
    assert!(pressing.more.contains("balls won high"), "{pressing:?}");
    assert!(pressing.more.contains("tackles"), "{pressing:?}");

    let counter = clear_differences(&dir, "--use home=counter --seeds 0..8 --seconds 2700");
    assert!(counter.less.contains("possession"), "{counter:?}");
    assert!(counter.less.contains("passes"), "{counter:?}");
}

#[test]
fn always_shooting_never_passing_and_playing_with_eight_all_make_worse_chances() {
    let dir = TestDir::new();
    let overriding = |overrides: &str| {
        format!(r#"(extends: "brains/football/stock.brain.ron", overrides: {{{overrides}}})"#)
    };
    dir.write("shoots.brain.ron", overriding(r#""ball/shoot": (modifier: 5)"#));
    dir.write("dribbles.brain.ron", overriding(r#""ball/pass": (when: Above("takes_restart", 0.5))"#));
    let stock = include_str!("../../../brains/football/teams/stock.team.ron");
    let short = stock.replace("roles:", r#"without: ["holder", "left back", "left wing"], roles:"#);
    dir.write("brains/football/teams/short.team.ron", short);

    for team in ["shoots.brain.ron", "dribbles.brain.ron", "short"] {
        let differences = clear_differences(&dir, &format!("--use home={team} --seeds 0..8 --seconds 2700"));
        assert!(differences.less.contains("expected goals"), "{team}: {differences:?}");
    }
}

#[test]
fn raising_the_shoot_curve_alone_gives_more_and_longer_shots() {
    let dir = TestDir::new();
    let brain = r#"(
        extends: "brains/football/stock.brain.ron",
        overrides: {"ball/shoot": (curves: {"shot_chance": Keys([(x: 0, y: 0), (x: 0.1, y: 0.7), (x: 1, y: 1.8)])})},
    )"#;
    dir.write("keen.brain.ron", brain);
    let keen = clear_differences(&dir, "--use home=keen.brain.ron --seeds 0..10 --seconds 1200");
    assert!(keen.more.contains("shots"), "{keen:?}");
    assert!(keen.more.contains("shot distance"), "{keen:?}");
}

#[test]
fn every_team_and_formation_plays_and_the_report_has_its_parts() {
    let dir = TestDir::new();
    let stock = include_str!("../../../brains/football/teams/stock.team.ron");
    for (formation, rival) in [("4-4-2", "goal_trees"), ("4-2-3-1", "pressing")] {
        dir.write(
            "brains/football/teams/mine.team.ron",
            stock.replace("4-3-3", formation).replace("\"stock\"", "\"<b>\""),
        );
        let output =
            dir.run(&format!("sim football --seconds 820 --json --use home=mine --use away={rival}"));
        assert!(output.stderr.is_empty(), "{}", output.stderr);
        let summary = output.json().remove(0);
        for team in [0, 1] {
            assert!(number(&summary["teams"][team]["passes"]) > 30.0, "{summary}");
        }
    }
    assert_eq!(
        dir.run("compare football --use home=mine --seeds 0..2 --seconds 300 --html page.html").status,
        0
    );
    let page = dir.read("page.html");
    for part in ["expected goals", "completed passes", "playmaker", "Where each had the ball", "&lt;b&gt;"] {
        assert!(page.contains(part), "{part}");
    }
    assert!(!page.contains("<b>"));
}

#[test]
fn a_trace_has_the_ball_the_teams_and_the_events_and_one_seed_gives_one_match() {
    let dir = TestDir::new();
    let hash =
        |line: &str| dir.run(&format!("sim football --seconds 60 --json {line}")).json()[0]["hash"].clone();
    assert_eq!(hash("--trace trace"), hash(""));
    assert_ne!(hash(""), hash("--seed 1"));

    let lines = json_lines(&dir.read("trace"));
    let events: Vec<&Value> = lines.iter().flat_map(|line| array(&line["events"])).collect();
    assert_eq!(lines.len(), 600);
    assert_eq!(lines[0]["live"], false);
    assert_eq!(lines[0]["ball"], json!([0.0, 0.0, 0.0]));
    assert_eq!(lines[0]["bots"][11]["team"], "away");
    assert_eq!(lines[0]["bots"][11]["keeper"], true);
    assert_eq!(events[0]["type"], "kick_off");
    assert!(events.iter().any(|event| event["kind"] == "pass" && event["outcome"] == "complete"));
}

#[test]
fn a_team_that_does_nothing_cannot_stall_the_match() {
    let dir = TestDir::new();
    dir.write("idle.tree.ron", "(root: Wait(9999))");
    let summaries = play_matches(&dir, "football --seconds 900 --use away=idle.tree.ron", 12);
    let goals: f64 = summaries.iter().map(|summary| number(&summary["score"][0])).sum();
    assert!(goals / 12.0 > 3.0, "{goals}");
    for summary in &summaries {
        assert!(number(&summary["longest_lull_seconds"]) < 90.0, "{summary}");
    }
}

#[test]
fn each_fault_in_a_teams_files_is_named_at_its_line() {
    let formation = include_str!("../../../brains/football/formations/4-3-3.ron");
    let roles = include_str!("../../../brains/football/roles.ron");
    let team = include_str!("../../../brains/football/teams/stock.team.ron");
    for (file, text, message) in [
        ("teams/stock.team.ron", team.replace("roles:", "mentality: 2, roles:"), "mentality is from -1 to 1"),
        (
            "teams/stock.team.ron",
            team.replace("roles:", r#"without: ["holdr"], roles:"#),
            "did you mean \"holder\"?",
        ),
        (
            "formations/4-3-3.ron",
            formation.replacen("full_back", "fullback", 1),
            "did you mean \"full_back\"?",
        ),
        ("formations/4-3-3.ron", formation.replacen("(0, 10)", "(0, 12)", 1), "no columns of the pitch"),
        ("formations/4-3-3.ron", formation.replacen("(name:", "// (name:", 1), "has 10 players"),
        ("roles.ron", roles.replacen("top_speed: 7.0", "top_speed: 0", 1), "top_speed is from 1 to 15"),
        (
            "trees/shoot.tree.ron",
            r#"(root: Action(name: "run", with: {"pace": 60}))"#.into(),
            "a number from 0 to 1",
        ),
        ("teams/stock.team.ron", team.replace("press.tactic", "pres.tactic"), "cannot find the file"),
    ] {
        let dir = TestDir::new();
        dir.write(&format!("brains/football/{file}"), text);
        let output = dir.run("sim football");
        output.assert_fails(1, message);
        output.assert_fails(1, &format!("{file}:"));
    }
    let dir = TestDir::new();
    let map = include_str!("../../../maps/football.map.ron");
    let moves = "home_instructions: (moves: [(number: 12, home: (3, 3))]), minutes:";
    dir.write("maps/football.map.ron", map.replace("minutes:", moves));
    dir.run("sim football").assert_fails(1, "no outfield player has the number 12");
    TestDir::new().run("sim football --use away=presing").assert_fails(1, "did you mean \"pressing\"?");
    TestDir::new().run("sim football --bots 4").assert_fails(2, "eleven a side");
}
