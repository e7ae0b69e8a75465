//! The files in `tests/faults`, each of which a reader could easily get wrong.

use super::*;

/// A folder with a copy of every such file.
fn dir_with_faults() -> TestDir {
    let dir = TestDir::new();
    for (name, text) in fault_files() {
        dir.write(&name, text);
    }
    dir
}

/// The path from `tests/faults` and the text of each file.
pub fn fault_files() -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/faults");
    let entries = walkdir::WalkDir::new(&folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let read = |entry: walkdir::DirEntry| {
        let name = entry.path().strip_prefix(&folder).unwrap().to_str().unwrap().to_owned();
        (name, fs::read_to_string(entry.path()).unwrap())
    };
    entries.filter(|entry| entry.file_type().is_file()).map(read).collect()
}

#[test]
fn a_condition_or_else_the_action_that_makes_it_true_is_valid_and_runs() {
    let dir = dir_with_faults();
    assert!(dir.run("check ensure/nurse.map.ron --json").json().is_empty());
    let traced =
        dir.run("tree trace ensure/nurse.tree.ron --input health=30 --script fetch_medkit=RS patrol=R");
    assert_eq!(traced.stderr, "");
    assert_eq!(dir.run("sim ensure/nurse.map.ron --seconds 5").stderr, "");
}

#[test]
fn check_and_trace_say_the_same_of_a_lasting_action_in_a_guards_place() {
    let dir = dir_with_faults();
    for (leaf, status, words) in [("Action", 0, "starts again"), ("Check", 1, "used as a guard")] {
        let root = format!(r#"ReactiveSequence([{leaf}("fetch_medkit"), Action("patrol")])"#);
        dir.write("ensure/nurse.tree.ron", format!("(root: {root})"));
        let checked = dir.run("check ensure/nurse.map.ron");
        assert_eq!(checked.status, status, "{}", checked.stdout);
        assert!(checked.stdout.contains(words), "{}", checked.stdout);
        let traced = dir.run("tree trace ensure/nurse.tree.ron --script fetch_medkit=RS");
        assert_eq!(traced.status, status, "{}", traced.stderr);
        assert!(traced.stderr.contains(words), "{}", traced.stderr);
    }
}

#[test]
fn two_assets_of_one_script_import_as_two_files() {
    let dir = dir_with_faults();
    for asset in ["Hunger", "Boredom"] {
        assert_eq!(dir.run(&format!("curve import same-name/{asset}.asset --out out")).stderr, "");
    }
    assert_eq!(dir.run("curve sample out/Hunger.curve.ron --at 1 --json").json()[0]["y"], json!([1.0]));
    assert_eq!(dir.run("curve sample out/Boredom.curve.ron --at 1 --json").json()[0]["y"], json!([0.0]));
}

#[test]
fn an_import_that_replaces_another_sources_curve_says_where_that_went() {
    let dir = TestDir::new();
    dir.write("a/fear.csv", "0,0\n1,1\n");
    dir.write("b/fear.csv", "0,1\n1,0\n");
    assert_eq!(dir.run("curve import a/fear.csv --out out").stderr, "");
    let first = dir.read("out/fear.curve.ron");
    assert!(dir.run("curve import b/fear.csv --out out").stderr.contains("now out/fear.curve.ron.1.bak"));
    assert_eq!(dir.read("out/fear.curve.ron.1.bak"), first);
}

#[test]
fn unreals_tables_are_read_by_rows_whatever_their_corner_and_a_flag_settles_a_doubt() {
    let dir = dir_with_faults();
    let corner = dir.run("curve sample unreal/corner.csv --at 0,5,10 --json");
    assert_eq!(corner.json(), [json!({"name": "Noise", "y": [1.0, 0.5, 0.0]})]);

    let by_rows =
        [json!({"name": "Health", "y": [100.0, 500.0]}), json!({"name": "Mana", "y": [50.0, 80.0]})];
    let guessed = dir.run("curve sample unreal/levels.csv --at 1,10 --json");
    assert_eq!(guessed.json(), by_rows);
    assert!(guessed.stderr.contains("--curves-in"), "{}", guessed.stderr);
    let told = dir.run("curve sample unreal/levels.csv --at 1,10 --json --curves-in rows");
    assert_eq!(told.json(), by_rows);
    assert_eq!(told.stderr, "");
    let by_columns = dir.run("curve sample unreal/levels.csv --at 1,50 --json --curves-in columns");
    assert_eq!(by_columns.json(), [json!({"name": "levels", "y": [10.0, 80.0]})]);
}

#[test]
fn rons_other_spellings_of_names_and_numbers_are_read() {
    let sampled = dir_with_faults().run("curve sample ron/numbers.curve.ron --at 0,1 --json");
    assert_eq!(sampled.json()[0]["y"], json!([0.5, 1.0]));
}

#[test]
fn each_xml_file_traces_as_its_version_of_behaviortree_cpp_does() {
    let dir = dir_with_faults();
    let cases: [(&str, &[&str]); 8] = [
        ("v3-threshold.xml --script Listen=F Look=RS", &["RUNNING  Listen, Look", "SUCCESS  Look"]),
        (
            "v3-sequence-star.xml --script Awake=SFS Aim=S Fire=R",
            &["RUNNING  Awake, Aim, Fire", "FAILURE  Awake; halted Fire", "RUNNING  Awake, Aim, Fire"],
        ),
        ("own-sleep.xml", &["SUCCESS  FindBed, Sleep"]),
        ("timeout-zero.xml --script Walk=RRS", &["RUNNING  Walk", "RUNNING  Walk", "SUCCESS  Walk"]),
        ("run-once.xml", &["SUCCESS  Greet, Work", "SUCCESS  Work"]),
        ("parallel-all.xml --script Shout=F Retreat=RS", &["RUNNING  Shout, Retreat", "FAILURE  Retreat"]),
        ("async.xml --script Hide=F", &["RUNNING  Hide", "SUCCESS  Flee"]),
        ("loose.xml", &["SUCCESS  Walk"]),
    ];
    for (arguments, expected) in cases {
        let output = dir.run(&format!("tree trace xml/{arguments} --ticks {}", expected.len()));
        let ticks: Vec<&str> = output.stdout.lines().map(|line| &line[5..]).collect();
        assert_eq!(ticks, expected, "{arguments}: {}", output.stderr);
    }
}

#[test]
fn numbers_and_port_defaults_carry_over() {
    for (file, parameters) in [
        ("numbers.xml", r#"with: {"speed": 2.0, "within": 0.5, "slip": 0.001}"#),
        ("port-default.xml", r#"with: {"speed": 3}"#),
    ] {
        let dir = dir_with_faults();
        assert_eq!(dir.run(&format!("tree import xml/{file} --out out")).status, 0);
        assert!(dir.read("out/Main.tree.ron").contains(parameters), "{}", dir.read("out/Main.tree.ron"));
    }
}

#[test]
fn a_faulty_table_is_refused_at_its_line_by_every_command_that_reads_it() {
    let dir = dir_with_faults();
    let checked = dir.run("check brains/red.brain.ron --examples tables/unclosed-quote.csv --json");
    assert_eq!(json_lines(&checked.stdout)[0]["line"], 2);
    assert_eq!(checked.status, 1);

    for (line, place, words) in [
        ("fit brains/red.brain.ron tables/unclosed-quote.csv --out o", "unclosed-quote.csv:2:", "not closed"),
        (
            "decide brains/red.brain.ron --table tables/unclosed-quote.csv",
            "unclosed-quote.csv:2:",
            "not closed",
        ),
        ("curve sample tables/unclosed-quote.csv --at 0", "unclosed-quote.csv:2:", "not closed"),
        ("curve sample tables/thousands.csv --at 1000", "thousands.csv:4:", "\"1,000\" may be thousands"),
        ("curve sample tables/extra-cell.csv --at 50", "extra-cell.csv:2:", "3 cells, but the header has 2"),
        (
            "decide brains/utility.brain.ron --table tables/no-candidate.csv",
            "no-candidate.csv:1:",
            "needs `@candidate`",
        ),
        (
            "decide brains/utility.brain.ron --input medkit_distance=3",
            "utility.brain.ron",
            "needs `@candidate`",
        ),
        (
            "fit brains/red.brain.ron tables/short-row.csv --out o",
            "short-row.csv:3:",
            "2 cells, but the header has 3",
        ),
        (
            "decide brains/red.brain.ron --table tables/short-row.csv",
            "short-row.csv:3:",
            "2 cells, but the header has 3",
        ),
    ] {
        let output = dir.run(line);
        output.assert_fails(1, place);
        output.assert_fails(1, words);
    }
}
