//! `check`, `curve sample` and `path`.

use super::*;

const MAP: &str = include_str!("../../../maps/utility_simple.map.ron");

/// Asserts that `ganas check` finds nothing in these folders of the project, taken in this order.
pub fn assert_no_findings_in(folders: [&str; 4]) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = folders.map(|folder| root.join(folder));
    let folders = folders.each_ref().map(PathBuf::as_path);
    let findings = TestDir::new().run_with_paths("check --json {} {} {} {}", &folders).json();
    assert!(findings.is_empty(), "{findings:?}");
}

#[test]
fn the_shipped_files_are_clean() {
    assert_no_findings_in(["maps", "brains", "curves", "examples"]);
}

#[test]
fn a_finding_has_its_file_line_and_cure_and_is_reported_once() {
    let dir = TestDir::new();
    dir.write("curves/near.curve.ron", "(\n  shap: Linear(),\n)");
    dir.write("brains/mine.brain.ron", "(extends: \"red.brain.ron\")");
    let output = dir.run("check . --json");
    let message = "unknown field \"shap\"; a curve file takes \"shape\", \"about\", \"locked\", \"version\"; did you mean \"shape\"?";
    assert_eq!(
        json_lines(&output.stdout),
        [json!({"level": "error", "file": "curves/near.curve.ron", "line": 2, "message": message})]
    );
    assert_eq!(output.status, 1);
    dir.run("sim utility_simple").assert_fails(1, "curves/near.curve.ron:2:3");
}

#[test]
fn only_a_map_checks_a_brain_against_the_game() {
    let dir = TestDir::new();
    dir.write("brains/red.brain.ron", "(nodes: [(id: \"a\", score: Constant(1), then: Action(\"dance\"))])");
    assert_eq!(dir.run("check brains").status, 0);
    let output = dir.run("check maps/utility_simple.map.ron");
    assert_eq!(output.status, 1, "{}", output.stdout);
    assert!(output.stdout.contains("the game has no action \"dance\""), "{}", output.stdout);
}

#[test]
fn a_faulty_map_is_refused_at_its_line() {
    for (old, new, message) in [
        ("step: 0.025", "step: 0.03", "must divide 0.1 s"),
        ("player: (18, 8)", "player: (0, 0)", "in a wall"),
        ("at: (31, 8)", "att: (31, 8)", "did you mean \"at\"?"),
        ("red.brain", "blue.brain", "cannot find the file brains/blue.brain.ron"),
        ("Approach(\"red\")", "Approach(\"rde\")", "there is no bot \"rde\""),
        ("Wait(3)", "Wait(-3)", "cannot be negative"),
        ("node: \"heal\"", "node: \"hael\"", "did you mean \"heal\"?"),
        ("at: (31, 8)", "at: (31, 8), modifiers: {\"faer\": 1}", "did you mean \"fear\"?"),
        ("step: 0.025", "step: 0,025", "decimals with a point"),
        ("Wait(3)", "Wiat(3)", "did you mean \"Wait\"?"),
        ("(235, 80, 80)", "(235, 80, 800)", "from 0 to 255"),
        ("name: \"red\"", "name: \"green\"", "is repeated"),
    ] {
        let dir = TestDir::new();
        dir.write("maps/mine.map.ron", MAP.replace(old, new));
        let line = MAP.lines().position(|line| line.contains(old)).unwrap() + 1;
        let output = dir.run("sim mine");
        output.assert_fails(1, message);
        output.assert_fails(1, &format!("maps/mine.map.ron:{line}:"));
    }
    TestDir::new().run("sim utility_simpel").assert_fails(1, "did you mean \"utility_simple\"?");
    TestDir::new().run("sim utility_simple --seconds -1").assert_fails(2, "");
}

#[test]
fn a_curve_is_sampled_at_negative_points_too() {
    let dir = TestDir::new();
    dir.write("ramp.curve.ron", "(shape: Keys([(x: -1, y: 0), (x: 1, y: 4)]))");
    assert_eq!(
        dir.run("curve sample ramp.curve.ron --at -2,-0.5,1 --json").json(),
        [json!({"name": "ramp", "y": [0.0, 1.0, 4.0]})]
    );
    dir.run("curve sample gone.curve.ron --at 0").assert_fails(1, "cannot find the file gone.curve.ron");
    dir.run("curve sample ramp.curve.ron --at nan").assert_fails(2, "numbers");
}

#[test]
fn an_end_that_is_blocked_outside_or_unreachable_has_no_length() {
    let dir = TestDir::new();
    dir.write("a.map", "type octile\nheight 1\nwidth 4\nmap\n..@.\n");
    let rows: String = ["1 0", "2 0", "3 0", "-1 99999999999"]
        .map(|goal| format!("0 old maps/a.map 4 1 0 0 {goal} 0\r\n"))
        .concat();
    dir.write("a.scen", format!("version 1\r\n{rows}"));
    let answers = dir.run("path a.map --scen a.scen --json").json();
    let lengths: Vec<Option<f64>> = answers.iter().map(|answer| answer["length"].as_f64()).collect();
    assert_eq!(lengths, [Some(1.0), None, None, None]);
    dir.write("a.scen", "0 a.map 8 8 0 0 1 0 1");
    dir.run("path a.map --scen a.scen").assert_fails(1, "for a grid of 8 × 8");
}

/// With `GANAS_ALL_PATHS` set it solves every row, which takes minutes.
#[test]
fn paths_have_the_published_optimal_lengths() {
    let Some(folder) = shared_data("grids") else { return };
    let files: Vec<PathBuf> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    let mut solved = 0;
    for scenarios in files.iter().filter(|file| file.extension().is_some_and(|ending| ending == "scen")) {
        let text = fs::read_to_string(scenarios).unwrap();
        let rows: Vec<&str> = text.lines().skip(1).filter(|row| !row.trim().is_empty()).collect();
        let stride = if std::env::var_os("GANAS_ALL_PATHS").is_some() { 1 } else { rows.len().div_ceil(150) };
        let rows: Vec<&str> = rows.into_iter().step_by(stride).collect();
        let grid_path = rows[0].split_whitespace().nth(1).unwrap();
        let grid = folder.join(grid_path.rsplit('/').next().unwrap());

        let dir = TestDir::new();
        dir.write("rows.scen", rows.join("\n"));
        let answers = dir.run_with_paths("path {} --scen rows.scen --json", &[&grid]).json();
        assert_eq!(answers.len(), rows.len());
        for (row, answer) in rows.iter().zip(answers) {
            let published: f64 = row.split_whitespace().last().unwrap().parse().unwrap();
            let tolerance = 0.0051 + 1e-5 * published;
            assert!((number(&answer["length"]) - published).abs() <= tolerance, "{row}: {answer}");
            solved += 1;
        }
    }
    assert!(solved > 700);
}
