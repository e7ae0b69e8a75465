//! `fit`, `examples`, `check --examples` and `tune`.

use super::*;

const EXAMPLES: &str = "health,player_distance,expect\n60,15,heal\n90,15,patrol\n100,8,fear\n100,12,patrol\n";

#[test]
fn examples_fail_check_until_the_brain_is_fitted_and_the_originals_stay() {
    let dir = TestDir::new();
    dir.run("new .");
    dir.write("wishes.csv", EXAMPLES);
    let before = dir.read("curves/heal_late.curve.ron");
    let failed = dir.run("check brains/red.brain.ron --examples wishes.csv --json");
    let lines: Vec<Value> =
        json_lines(&failed.stdout).iter().map(|finding| finding["line"].clone()).collect();
    assert_eq!(failed.status, 1);
    assert_eq!(lines, vec![json!(2), json!(4)]);
    assert!(failed.stdout.contains("expected heal, but the bot chooses patrol"));
    assert!(failed.stdout.contains("it would win if"));

    let summary = dir.run("fit brains/red.brain.ron wishes.csv --out fitted --json").json().remove(0);
    assert_eq!(summary["met_before"], 2);
    assert_eq!(summary["met"], 4);
    assert_eq!(summary["brain"], "fitted/red.brain.ron");
    assert!(dir.run("check fitted/red.brain.ron --examples wishes.csv --json").json().is_empty());
    assert_eq!(dir.read("curves/heal_late.curve.ron"), before);

    dir.write("fitted/curves/near.curve.ron", "mine");
    dir.run("fit brains/red.brain.ron wishes.csv --out fitted --lock patrol,heal --json").json();
    assert_eq!(dir.read("fitted/curves/near.curve.ron.1.bak"), "mine");
    for folder in ["brains", "."] {
        dir.run(&format!("fit brains/red.brain.ron wishes.csv --out {folder}"))
            .assert_fails(1, "one of the originals");
    }
    dir.write("odd.csv", EXAMPLES.replace("fear", "feer"));
    dir.run("fit brains/red.brain.ron odd.csv --out x").assert_fails(1, "odd.csv:4");
}

#[test]
fn a_utility_brain_is_fitted_to_imitate_the_tree_bot() {
    let dir = TestDir::new();
    for (seed, table) in [(0, "lessons.csv"), (1, "fresh.csv")] {
        let line =
            format!("sim utility_vs_tree --seed {seed} --seconds 600 --trace t.jsonl --trace-inputs --json");
        dir.run(&line).json();
        dir.write(table, dir.run("examples t.jsonl --bot tree").stdout);
    }
    dir.run("fit brains/apprentice.brain.ron lessons.csv --out fitted --json").json();
    let [before, after] = ["brains", "fitted"].map(|folder| {
        let line =
            format!("fit {folder}/apprentice.brain.ron fresh.csv --out x --lock roam,collect,danger --json");
        let summary = dir.run(&line).json().remove(0);
        number(&summary["met_before"]) / number(&summary["examples"])
    });
    assert!(after > 0.97, "{before} to {after}");
    assert!(1.0 - after < (1.0 - before) / 4.0, "{before} to {after}");

    // A brain with targets meets the examples from its own trace, except while it was committed to `danger`.
    let rows = dir.run("examples t.jsonl --bot utility").stdout;
    let was_uncommitted = |row: &&str| {
        let running_node = row.rsplit(',').nth(1).unwrap();
        !running_node.starts_with("danger")
    };
    dir.write("own.csv", rows.split_inclusive('\n').filter(was_uncommitted).collect::<String>());
    let line = "fit brains/utility.brain.ron own.csv --out y --lock roam,collect,danger --json";
    let own = dir.run(line).json().remove(0);
    assert!(dir.read("own.csv").contains(",collect\n"), "{own}");
    assert!(number(&own["met_before"]) > 0.97 * number(&own["examples"]), "{own}");
    dir.run("examples t.jsonl --bot tre").assert_fails(1, "did you mean \"tree\"");
}

#[test]
fn tuning_improves_a_poor_bot_and_is_resumed_from_wherever_it_stopped() {
    let dir = TestDir::new();
    let tune = |out: &str| {
        let brain = "--use utility=brains/reckless.brain.ron";
        let effort = "--rounds 6 --seeds 1 --seconds 60 --test-seeds 40";
        let mut command = dir.command(&format!("tune utility_vs_tree {brain} {effort} --json --out {out}"));
        let output = command.args(["--less", "damage taken"]).output().unwrap();
        json_lines(&String::from_utf8(output.stdout).unwrap()).remove(0)
    };
    let whole = tune("whole");
    assert_eq!(whole["is_real"], true, "{whole}");
    assert!(number(&whole["after"]) < number(&whole["before"]), "{whole}");
    assert!(dir.read("whole/report.html").matches("<polyline").count() > 4);

    let results = dir.read("whole/results.jsonl");
    dir.write("resumed/results.jsonl", &results[..results.len() * 2 / 3]);
    assert_eq!(tune("resumed")["changes"], whole["changes"]);
    assert!(
        dir.read("resumed/results.jsonl").lines().count() <= results.lines().count() + 3,
        "it replayed runs whose results it had"
    );
}

#[test]
fn tuning_says_when_there_is_no_gain_and_what_it_cannot_do() {
    let dir = TestDir::new();
    let effort = "--reach 0.001 --rounds 1 --seeds 1 --test-seeds 4 --seconds 20";
    let output = dir.run(&format!("tune utility_vs_tree --about medkits=1 --only roam {effort} --out a"));
    assert!(output.stdout.contains("The gain is not real"), "{}{}", output.stdout, output.stderr);
    dir.run("tune utility_vs_tree --more death --out a").assert_fails(1, "did you mean \"deaths\"");
    dir.run("tune utility_vs_tree --more deaths --contender tree --move heights --out a")
        .assert_fails(1, "nothing to tune");
    dir.run("tune utility_vs_tree --more deaths --move hights --out a").assert_fails(2, "heights");
    dir.run("tune utility_vs_tree --out a").assert_fails(2, "--more");
}
