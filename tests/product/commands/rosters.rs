//! The lab and the campus, from the command line.

use super::*;

#[test]
fn the_lab_and_the_campus_are_simulated_traced_and_compared() {
    let dir = TestDir::new();
    for (map, casts, people) in
        [("stealth", ["utility", "machines"], 8), ("campus", ["steady", "crammers"], 219)]
    {
        let [first, second] = casts.map(|cast| {
            dir.run(&format!("sim {map} --cast {cast} --seconds 60 --trace t.jsonl --json")).json().remove(0)
        });
        assert_eq!(first["cast"], casts[0]);
        assert_ne!(first["hash"], second["hash"]);
        let trace = json_lines(&dir.read("t.jsonl"));
        assert_eq!(trace.len(), 600);
        assert_eq!(array(&trace[0]["bots"]).len(), people);
        assert!(trace.iter().any(|line| line["events"][0]["kind"].is_string()));

        dir.write("shard", dir.run(&format!("compare {map} --seeds 0..2 --seconds 60 --json")).stdout);
        let result = dir.run("report shard --json --html page.html").json().remove(0);
        assert!(string(&result["verdict"][0]).starts_with(&casts.join(" against ")));
        assert!(dir.read("page.html").contains(string(&result["verdict"][0]).split(':').next().unwrap()));
    }
    dir.run("sim stealth --cast machine").assert_fails(1, "did you mean \"machines\"");
    dir.run("sim utility_simple --cast machines").assert_fails(2, "no casts");
    dir.run("sim stealth --use soldier=brains/red.brain.ron").assert_fails(1, "utility.soldier");
    dir.run("sim stealth --use utility.soldier=brains/red.brain.ron")
        .assert_fails(1, "the game has no input \"player_distance\"");
}

#[test]
fn a_role_of_the_lab_and_of_the_campus_is_tuned() {
    let dir = TestDir::new();
    let effort = "--rounds 1 --seeds 1 --test-seeds 2 --seconds 5 --json";
    for (map, slot) in [("stealth", "utility.soldier"), ("campus", "steady.student")] {
        let line = format!("tune {map} --contender {slot} --less switches --out {map} {effort}");
        let summary = dir.run(&line).json().remove(0);
        assert_eq!(summary["contender"], slot);
        assert!(number(&summary["numbers"]) > 0.0, "{summary}");

        let tuned = string(&summary["brain"]);
        dir.run(&format!("sim {map} --use {slot}={tuned} --seconds 1 --json")).json();
    }
}
