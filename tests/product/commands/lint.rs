//! What `ganas check` and `ganas decide` make of a brain that is valid.

use super::*;

#[test]
fn lint_is_silent_on_the_shipped_files() {
    files::assert_no_findings_in(["brains", "curves", "maps", "examples"]);
}

#[test]
fn a_finding_is_a_warning_that_names_its_node_and_is_given_once() {
    let dir = TestDir::new();
    dir.write("wide.curve.ron", "(shape: Keys([\n(x: 0, y: 1),\n(x: 30, y: 0)]))");
    dir.write(
        "a.brain.ron",
        r#"(inputs: {"x": ()}, nodes: [(id: "outer", score: Curve(input: "x", file: "wide.curve.ron"), then: Scope(nodes: [
            (id: "dead", score: Constant(0), then: Action("a"))]))])"#,
    );
    let findings = dir.run("check . --json").json();
    let key_fields =
        |finding: &Value| json!([finding["level"], finding["file"], finding["line"], finding["node"]]);
    let expected = [
        json!(["warning", "a.brain.ron", 2, "outer/dead"]),
        json!(["warning", "wide.curve.ron", 3, "outer"]),
    ];
    assert_eq!(findings.iter().map(key_fields).collect::<Vec<_>>(), expected);
    assert_eq!(dir.run("check wide.curve.ron --json").json().len(), 1);
}

#[test]
fn a_node_that_an_override_keeps_from_winning_names_the_brain_that_overrides() {
    let dir = TestDir::new();
    dir.write(
        "base.brain.ron",
        r#"(inputs: {"x": ()}, nodes: [(id: "rest", score: Constant(0.5), then: Action("a")),
            (id: "work", score: Curve(input: "x", shape: Linear(from: 0, to: 1)), then: Action("a"))])"#,
    );
    dir.write("lazy.brain.ron", r#"(extends: "base.brain.ron", overrides: {"rest": (score: Constant(2))})"#);
    let [finding] = &dir.run("check . --json").json()[..] else { panic!("not one finding") };
    assert!(string(&finding["message"]).contains("\"work\" can never win in lazy.brain.ron"), "{finding}");
}

#[test]
fn dithering_is_found_in_a_maps_run_and_in_its_recording() {
    let dir = TestDir::new();
    let map = r#"(step: 0.05, walls: ["...................."], player: (0.5, 0.5), bots: [(name: "b", brain: "b.brain.ron", at: (5.5, 0.5))])"#;
    dir.write("m.map.ron", map);
    let brain = |momentum: &str| {
        format!(
            r#"(inputs: {{"player_distance": (range: (0, 10))}}, momentum: {momentum}, nodes: [
                (id: "near", score: Constant(0.5), then: Action("move_to"), with: {{"to": "player"}}),
                (id: "away", score: Curve(input: "player_distance", shape: Linear(from: 1, to: 0)), then: Action("run_away"), with: {{"from": "player"}})])"#
        )
    };
    dir.write("b.brain.ron", brain("0"));
    dir.run("sim m.map.ron --seconds 20 --record m.recording.json --json").json();
    for file in ["m.map.ron", "m.recording.json"] {
        let findings = dir.run(&format!("check {file} --json")).json();
        let message = string(&findings[0]["message"]);
        assert!(message.contains("\"near\" and \"away\" dither"), "{message}");
        assert!(message.contains("`momentum` of 0.0"), "{message}");
    }
    dir.write("b.brain.ron", brain("0.2"));
    assert!(dir.run("check m.map.ron --json").json().is_empty());
}

#[test]
fn decide_says_why_and_why_not_and_its_advice_is_true() {
    let decide = |line: &str| TestDir::new().run(&format!("decide brains/red.brain.ron {line}"));
    let text = decide("--input health=20 player_distance=4").stdout;
    for expected in [
        "heal wins, as health is 20.",
        "health 20 › heal_late › 0.77",
        "heal is higher; it would win if player_distance fell to 3.4 m",
    ] {
        assert!(text.contains(expected), "{text}");
    }
    let row = decide("--input health=20 player_distance=4 --why --json").json().remove(0);
    assert_eq!(row["would_win"], json!({"fear": {"input": "player_distance", "value": 3.4}}));
    assert_eq!(decide("--input health=20 player_distance=3.4 --json").json()[0]["node"], "fear");
    assert_eq!(decide("--input health=20 player_distance=3.5 --json").json()[0]["node"], "heal");
}
