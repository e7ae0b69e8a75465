//! Football, from the command line.

use std::{collections::BTreeSet, thread};

use ganas::brain::Brain;

use super::*;

/// The summaries of some seeds, played on two threads.
fn matches(dir: &TestDir, line: &str, seeds: u64) -> Vec<Value> {
    let half = |first: u64| {
        (first..seeds)
            .step_by(2)
            .flat_map(|seed| dir.run(&format!("sim {line} --json --seed {seed}")).json())
            .collect::<Vec<_>>()
    };
    thread::scope(|scope| {
        [0, 1].map(|first| scope.spawn(move || half(first))).map(|half| half.join().unwrap()).concat()
    })
}

/// Home's measures less away's, where the difference is clear.
fn clear_differences(dir: &TestDir, line: &str) -> Vec<(String, bool)> {
    dir.write("shard", dir.run(&format!("compare football --json {line}")).stdout);
    let result = dir.run("report shard --json").json().remove(0);
    let clear = result["measures"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|measure| measure["differences"][0]["is_clear"] == true);
    clear
        .map(|measure| {
            (measure["name"].as_str().unwrap().to_owned(), number(&measure["differences"][0]["mean"]) > 0.0)
        })
        .collect()
}

#[track_caller]
fn expect_differences(found: &[(String, bool)], wanted: &[(&str, bool)]) {
    assert!(wanted.iter().all(|(name, is_more)| found.contains(&(name.to_string(), *is_more))), "{found:?}");
}

#[test]
fn every_behaviour_occurs_in_ordinary_matches_and_none_stalls() {
    let summaries = matches(&TestDir::new(), "football", 4);
    let teams = summaries.iter().flat_map(|summary| summary["teams"].as_array().unwrap());
    let seen: BTreeSet<&str> =
        teams.flat_map(|team| team["nodes"].as_object().unwrap().keys().map(String::as_str)).collect();
    for file in ["stock", "keeper"] {
        let brain =
            Brain::load(&format!("{}/brains/football/{file}.brain.ron", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let missing: Vec<&str> = brain
            .nodes()
            .iter()
            .filter(|node| node.tree().is_some())
            .map(|node| node.path())
            .filter(|path| !seen.contains(path))
            .collect();
        assert!(missing.is_empty(), "{missing:?}");
    }
    assert!(
        summaries.iter().all(|summary| number(&summary["seconds"]) >= 5400.0
            && number(&summary["longest_lull_seconds"]) < 35.0)
    );
}

#[test]
fn ten_matches_are_like_real_ones_in_every_measure() {
    if std::env::var_os("GANAS_FULL_MATCHES").is_none() {
        return skip("set GANAS_FULL_MATCHES=1 to write and measure a gigabyte of traces");
    }
    let (Some(folder), dir) = (shared_data("football"), TestDir::new()) else { return };
    let traces: Vec<String> = (1000..1010).map(|seed| format!("{seed}.jsonl")).collect();
    for (seed, trace) in (1000..).zip(&traces) {
        dir.run(&format!("sim football --json --seed {seed} --trace {trace}")).json();
    }
    let measured = Command::new("python3")
        .arg(folder.join("measure.py"))
        .args(traces)
        .current_dir(dir.path())
        .output()
        .unwrap();
    println!("{}", String::from_utf8_lossy(&measured.stdout));
    assert!(measured.status.success());
}

#[test]
fn neither_side_nor_flank_is_favoured_in_400_short_matches() {
    let dir = TestDir::new();
    dir.write(
        "maps/short.map.ron",
        include_str!("../../../maps/football.map.ron").replace("minutes: 90", "minutes: 3"),
    );
    let summaries = matches(&dir, "short", 400);
    let figure =
        |summary: &Value, team: usize, name: &str| summary["teams"][team][name].as_f64().unwrap_or(0.0);
    let mut series: Vec<(&str, Vec<f64>)> = ["goals", "shots", "passes", "possession", "tackles"]
        .map(|name| {
            (
                name,
                summaries.iter().map(|summary| figure(summary, 0, name) - figure(summary, 1, name)).collect(),
            )
        })
        .into();
    for (name, sign) in [("each team's own right", 1.0), ("one touchline", -1.0)] {
        series.push((
            name,
            summaries
                .iter()
                .map(|summary| {
                    figure(summary, 0, "ball_to_the_right") + sign * figure(summary, 1, "ball_to_the_right")
                })
                .collect(),
        ));
    }
    for (name, values) in series {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        let error =
            (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0) / count).sqrt();
        println!("{name}: {mean:.3} ± {:.3}", 1.96 * error);
        // With seven measures, chance alone goes past this in about one run of fifty.
        assert!(mean.abs() < 3.0 * error, "{name}: {mean} ± {error}");
    }
    assert!(summaries.iter().all(|summary| number(&summary["longest_lull_seconds"]) < 35.0));
}

#[test]
fn the_styles_differ_as_their_names_say() {
    let dir = TestDir::new();
    let possession = clear_differences(&dir, "--use home=possession --seeds 0..8 --seconds 1500");
    expect_differences(&possession, &[("possession", true), ("passes", true), ("pass length", false)]);
    let pressing = clear_differences(&dir, "--use home=pressing --seeds 0..16 --seconds 3600");
    expect_differences(&pressing, &[("balls won high", true), ("tackles", true)]);
}

#[test]
fn raising_the_shoot_curve_alone_gives_more_and_longer_shots() {
    let dir = TestDir::new();
    dir.write("keen.brain.ron", r#"(extends: "brains/football/stock.brain.ron", overrides: {"ball/shoot": (curves: {"shot_chance": Keys([(x: 0, y: 0), (x: 0.1, y: 0.7), (x: 1, y: 1.8)])})})"#);
    expect_differences(
        &clear_differences(&dir, "--use home=keen.brain.ron --seeds 0..10 --seconds 1200"),
        &[("shots", true), ("shot distance", true)],
    );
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
            dir.run(&format!("sim football --seconds 600 --json --use home=mine --use away={rival}"));
        assert!(output.stderr.is_empty(), "{}", output.stderr);
        assert!(
            [0, 1].iter().all(|team| number(&output.json()[0]["teams"][team]["passes"]) > 30.0),
            "{}",
            output.stderr
        );
    }
    assert_eq!(
        dir.run("compare football --use home=mine --seeds 0..2 --seconds 300 --html page.html").status,
        0
    );
    let page = dir.read("page.html");
    assert!(
        ["expected goals", "completed passes", "playmaker", "Where each had the ball", "&lt;b&gt;"]
            .iter()
            .all(|part| page.contains(part))
    );
    assert!(!page.contains("<b>"));
}

#[test]
fn a_trace_has_the_ball_the_teams_and_the_events_and_one_seed_gives_one_match() {
    let dir = TestDir::new();
    let hash =
        |line: &str| dir.run(&format!("sim football --seconds 60 --json {line}")).json()[0]["hash"].clone();
    assert!(hash("--trace trace") == hash(""));
    assert!(hash("") != hash("--seed 1"));
    let lines = json_lines(&dir.read("trace"));
    let events: Vec<&Value> = lines.iter().flat_map(|line| line["events"].as_array().unwrap()).collect();
    assert_eq!(lines.len(), 600);
    assert!(lines[0]["live"] == false);
    assert!(lines[0]["ball"] == json!([0.0, 0.0, 0.0]));
    assert_eq!(
        [&lines[0]["bots"][11]["team"], &lines[0]["bots"][11]["keeper"], &events[0]["type"]],
        [&json!("away"), &json!(true), &json!("kick_off")]
    );
    assert!(events.iter().any(|event| event["kind"] == "pass" && event["outcome"] == "complete"));
}

#[test]
fn a_team_that_does_nothing_cannot_stall_the_match() {
    let dir = TestDir::new();
    dir.write("idle.tree.ron", "(root: Wait(9999))");
    let summary = dir.run("sim football --seconds 900 --json --use away=idle.tree.ron").json().remove(0);
    assert!(number(&summary["score"][0]) > 3.0, "{summary}");
    assert!(number(&summary["longest_lull_seconds"]) < 90.0, "{summary}");
}

#[test]
fn each_fault_in_a_teams_files_is_named_at_its_line() {
    let formation = include_str!("../../../brains/football/formations/4-3-3.ron");
    let roles = include_str!("../../../brains/football/roles.ron");
    for (file, text, words) in [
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
        (
            "teams/stock.team.ron",
            include_str!("../../../brains/football/teams/stock.team.ron")
                .replace("press.tactic", "pres.tactic"),
            "cannot find the file",
        ),
    ] {
        let dir = TestDir::new();
        dir.write(&format!("brains/football/{file}"), text);
        let output = dir.run("sim football");
        [words, &format!("{file}:")].iter().for_each(|words| output.assert_fails(1, words));
    }
    TestDir::new().run("sim football --use away=presing").assert_fails(1, "did you mean \"pressing\"?");
    TestDir::new().run("sim football --bots 4").assert_fails(2, "eleven a side");
}
