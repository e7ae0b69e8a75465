//! `ganas decide`

use super::*;

/// A node that either decision leaves out counts as having the value 0.
fn assert_same_decision(actual: &Value, expected: &Value, case: &str) {
    assert_eq!(actual["node"], expected["node"], "{case}");
    let paths_in =
        |decision: &Value| decision["values"].as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    for path in [paths_in(actual), paths_in(expected)].concat() {
        let actual = actual["values"][&path].as_f64().unwrap_or(0.0);
        let expected = expected["values"][&path].as_f64().unwrap_or(0.0);
        assert!((actual - expected).abs() < 1e-3, "{case} {path}: {actual} is not {expected}");
    }
}

#[test]
fn every_shared_decision_is_met() {
    let Some(folder) = shared_data("decisions") else { return };
    let mut rows = 0;
    for case in 1..=12 {
        let file = |ending: &str| folder.join(format!("{case:02}.{ending}"));
        for (mode, flag) in [("fresh", ""), ("every", "--every 0.5")] {
            let line = format!("decide {{}} --table {{}} --json {flag}");
            let actual = TestDir::new().run_with_paths(&line, &[&file("brain.ron"), &file("csv")]).json();
            let expected = json_lines(&fs::read_to_string(file(&format!("{mode}.jsonl"))).unwrap());
            assert_eq!(actual.len(), expected.len());
            for (actual, expected) in actual.iter().zip(&expected) {
                assert_same_decision(actual, expected, &format!("{case} {mode}"));
                rows += 1;
            }
        }
    }
    assert!(rows > 1000);
}

#[test]
fn a_shipped_brain_is_explained_from_any_folder() {
    let inputs = "--input health=50 --input player_distance=1 player_size=3 sees_player=0 aware_of_player=0";
    let output = TestDir::new().run(&format!("decide brains/green_complex.brain.ron {inputs}"));
    assert!(output.stdout.starts_with("heal\n"), "{}", output.stdout);
    assert!(output.stdout.contains("only when sees_player is above 0.5"), "{}", output.stdout);
}

#[test]
fn a_missing_misspelt_or_malformed_input_is_refused() {
    let decide = |inputs: &str| TestDir::new().run(&format!("decide brains/red.brain.ron --input {inputs}"));
    decide("health=1").assert_fails(1, "no value is given for the input \"player_distance\"");
    decide("helth=1").assert_fails(1, "did you mean \"health\"?");
    decide("health=1 health=2 player_distance=1").assert_fails(1, "given twice");
    decide("health").assert_fails(2, "like health=40");
}

#[test]
fn candidates_are_named_after_an_at_sign() {
    let dir = TestDir::new();
    dir.write(
        "a.brain.ron",
        r#"(inputs: {"far": (of: "kits", range: (0, 10))}, nodes: [(id: "fetch", for_each: "kits",
        score: Curve(input: "far", shape: Linear(from: 1, to: 0)), then: Action("go"))])"#,
    );
    let rows = dir.run("decide a.brain.ron --json --input far@hall=7.5 far@yard=5").json();
    assert_eq!(rows, [json!({"node": "fetch", "target": "yard", "values": {"fetch": 0.5}})]);
    dir.write("t.csv", "far@hall,far@yard,note\n1,2,\n,2,\n,,none\n");
    let rows = dir.run("decide a.brain.ron --json --table t.csv").json();
    let targets: Vec<Value> = rows.iter().map(|row| row["target"].clone()).collect();
    assert_eq!(targets, [json!("hall"), json!("yard"), Value::Null]);
}

#[test]
fn a_table_reads_alike_however_it_was_saved() {
    let dir = TestDir::new();
    let decide = |table: &[u8]| {
        dir.write("t.csv", table);
        dir.run("decide brains/red.brain.ron --table t.csv --json")
    };
    let clean = decide(b"health,player_distance\n20.5,15\n90,1.5\n").json();
    assert_eq!(clean[0]["node"], "heal");
    assert_eq!(clean[1]["node"], "fear");

    let utf16: Vec<u8> = "\u{feff}health\tplayer_distance\r\n20.5\t15\r\n90\t1.5"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for table in [
        &b"Health of the bots;;\r\n\r\nnote;PLAYER_DISTANCE;Health\r\nx;15;20,5\r\n;;\r\ny;\"1,5\";90\r\n"[..],
        b"\xef\xbb\xbfhealth , player_distance,\n 20.5,15,\n\n90,1.5,\n\n",
        &utf16,
    ] {
        assert_eq!(decide(table).json(), clean);
    }
    decide(b"health,player_distance\r\n\r\n20,5,15\r\n").assert_fails(1, "t.csv:3:1");
    decide(b"health,player_distance\n20,near\n").assert_fails(1, "\"near\" is not a number");
    decide(b"health,distance\n20,5\n").assert_fails(1, "no value is given for the input \"player_distance\"");
}

const TALKER: &str = r#"(
    slot: "objects",
    inputs: {"walked": (running: "walk", range: (0, 2))},
    nodes: [
        (id: "walk", score: Curve(input: "walked", shape: Linear(from: 1, to: 0)), then: Action("walk")),
        (id: "rest", score: Constant(0.4), then: Action("rest")),
        (id: "voice", layer: true, when: AtLeast("walked", 1), then: Action("sigh")),
    ],
)"#;

#[test]
fn a_clock_needs_no_column_and_each_layer_is_reported() {
    let dir = TestDir::new();
    dir.write("a.brain.ron", TALKER.replace("inputs: {", r#"inputs: {"health": (), "#));
    dir.write("rows.csv", "health\n1\n1\n1\n1\n");
    let rows = dir.run("decide a.brain.ron --table rows.csv --every 0.5 --json").json();
    let nodes: Vec<&Value> = rows.iter().map(|row| &row["node"]).collect();
    assert_eq!(nodes, ["walk", "walk", "walk", "rest"]);
    assert_eq!(rows[1]["layers"]["voice"]["node"], Value::Null);
    assert_eq!(rows[2]["layers"]["voice"]["node"], "voice");
}

#[test]
fn options_compete_in_their_slot() {
    let dir = TestDir::new();
    dir.write("a.brain.ron", TALKER);
    dir.write(
        "bed.options.ron",
        r#"(slot: "objects", nodes: [(id: "sleep", score: Constant(0.6), then: Action("sleep"))])"#,
    );
    let decide = |flags: &str| dir.run(&format!("decide a.brain.ron --input walked=2 --json {flags}"));
    assert_eq!(decide("").json()[0]["node"], "rest");
    assert_eq!(decide("--options bed.options.ron").json()[0]["node"], "sleep");
    assert_eq!(dir.run("check bed.options.ron").status, 0);
}

#[test]
fn check_puts_options_into_the_brains_that_it_is_given() {
    let dir = TestDir::new();
    dir.write("a.brain.ron", TALKER);
    let options = r#"(slot: "objects", nodes: [(id: "rest", score: Constant(0.6), then: Action("sleep"))])"#;
    dir.write("bed.options.ron", options);
    dir.write("sofa.options.ron", options.replace("objects", "objets"));
    let output = dir.run("check .");
    assert_eq!(output.status, 1);
    assert!(output.stdout.contains("the id \"rest\" is repeated"), "{}", output.stdout);
    assert!(output.stdout.contains("did you mean \"objects\"?"), "{}", output.stdout);
}

#[test]
fn a_fact_with_a_default_needs_no_value() {
    let dir = TestDir::new();
    dir.write(
        "a.brain.ron",
        r#"(inputs: {"health": (), "alarm": (fact: "alarm", default: 0.25)},
        nodes: [(id: "run", score: Curve(input: "alarm", shape: Linear()), then: Action("run"))])"#,
    );
    assert_eq!(dir.run("decide a.brain.ron --input health=1 --json").json()[0]["values"]["run"], 0.25);
    dir.write("rows.csv", "health,alarm\n1,\n1,0.5\n");
    let rows = dir.run("decide a.brain.ron --table rows.csv --json").json();
    assert_eq!(rows.iter().map(|row| number(&row["values"]["run"])).collect::<Vec<_>>(), [0.25, 0.5]);
}
