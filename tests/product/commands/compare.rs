//! `ganas compare` and `ganas report`

use std::{
    io::{BufRead, BufReader, Read},
    process::Stdio,
};

use super::*;

const SHORT: &str = "compare utility_vs_tree --seconds 10 --json --seeds";

/// Runs a command that must succeed, and saves what it prints as a shard file.
fn write_shard(dir: &TestDir, name: &str, line: &str) {
    let output = dir.run(line);
    output.json();
    dir.write(name, output.stdout);
}

/// Merges shards, and removes the measures of wall-clock time, which differ between runs.
fn report(dir: &TestDir, shards: &str) -> Value {
    let mut result = dir.run(&format!("report --json {shards}")).json().remove(0);
    result["measures"].as_array_mut().unwrap().retain(|measure| measure["is_timed"] == false);
    result
}

/// The names of the measures in which some pair clearly differs.
fn clear_differences(result: &Value) -> Vec<&str> {
    let differs =
        |measure: &&Value| array(&measure["differences"]).iter().any(|pair| pair["is_clear"] == true);
    array(&result["measures"]).iter().filter(differs).map(|measure| string(&measure["name"])).collect()
}

/// Writes the shipped map with only `utility` and `tree`, and returns a command that gives both the same brain.
fn compare_twins(dir: &TestDir) -> &'static str {
    let map = include_str!("../../../maps/utility_vs_tree.map.ron");
    let kept: Vec<&str> = map.lines().filter(|line| !line.contains("name: \"hybrid\"")).collect();
    dir.write("maps/twins.map.ron", kept.join("\n").replace(", \"hybrid\"]", "]"));
    "compare twins --json --use tree=brains/utility.brain.ron"
}

#[test]
fn a_brain_differs_from_itself_no_more_often_than_chance_allows() {
    const TRIALS: usize = 40;
    const SEEDS: usize = 10;
    let dir = TestDir::new();
    let rows = dir.run(&format!("{} --seconds 40 --seeds 0..{}", compare_twins(&dir), TRIALS * SEEDS));
    let mut lines: Vec<(Value, &str)> = rows.json().into_iter().zip(rows.stdout.lines()).collect();
    lines.sort_by_key(|(row, _)| row["seed"].as_u64());
    let differs = |row: &Value| row["results"][0]["nodes"] != row["results"][1]["nodes"];
    let differing = lines.iter().filter(|(row, _)| differs(row)).count();
    assert!(differing > lines.len() * 9 / 10, "each copy must have its own random numbers");

    let mut false_positives = 0;
    for trial in lines.chunks(SEEDS) {
        let text: String = trial.iter().map(|(_, line)| format!("{line}\n")).collect();
        dir.write("trial", text);
        if !clear_differences(&report(&dir, "trial")).is_empty() {
            false_positives += 1;
        }
    }
    // At a true rate of 5%, more than 5 in 40 has a chance of 1.4%.
    assert!(false_positives <= 5, "{false_positives} of {TRIALS}");
}

#[test]
fn a_brain_that_cannot_heal_is_found_to_differ() {
    let dir = TestDir::new();
    dir.write(
        "brains/numb.brain.ron",
        r#"(extends: "utility.brain.ron", overrides: {"collect": (active: false)})"#,
    );
    write_shard(
        &dir,
        "all",
        &format!("{} --use utility=brains/numb.brain.ron --seeds 0..20", compare_twins(&dir)),
    );
    let result = report(&dir, "all");
    for name in ["medkits", "time in collect"] {
        assert!(clear_differences(&result).contains(&name), "{}", result["verdict"]);
    }
    assert!(string(&result["verdict"][0]).contains("tree uses more medkits"));
}

#[test]
fn shards_merge_into_the_result_of_one_run_in_any_order_and_on_any_threads() {
    let dir = TestDir::new();
    for (name, seeds) in [("all", "0..6 --threads 1"), ("low", "0..2"), ("high", "2..6 --threads 3")] {
        write_shard(&dir, name, &format!("{SHORT} {seeds}"));
    }
    assert_eq!(report(&dir, "high low"), report(&dir, "all"));
    let untimed = |line: &str| {
        let text = dir.run(line).stdout;
        let kept = text.lines().filter(|line| !line.starts_with("cost of"));
        kept.flat_map(str::split_whitespace).map(str::to_owned).collect::<Vec<_>>()
    };
    assert_eq!(untimed("report high low"), untimed("compare utility_vs_tree --seconds 10 --seeds 0..6"));
}

#[test]
fn duplicates_and_shards_of_other_files_are_refused() {
    let dir = TestDir::new();
    write_shard(&dir, "first", &format!("{SHORT} 0..2"));
    write_shard(&dir, "overlapping", &format!("{SHORT} 1..3"));
    dir.run("report first overlapping").assert_fails(1, "the seed 1 is a duplicate");
    dir.write("curves/hurt.curve.ron", "(shape: Linear())");
    write_shard(&dir, "edited", &format!("{SHORT} 2..3"));
    dir.run("report first edited").assert_fails(1, "other files or settings");
    dir.write("notes", "hello\n");
    dir.run("report notes").assert_fails(1, "notes:1:");
}

#[test]
fn an_interrupted_run_keeps_its_finished_rows() {
    let dir = TestDir::new();
    let mut run = dir.command(&format!("{SHORT} 0..1000000")).stdout(Stdio::piped()).spawn().unwrap();
    let mut output = BufReader::new(run.stdout.take().unwrap());
    let mut text = String::new();
    for _ in 0..3 {
        output.read_line(&mut text).unwrap();
    }
    run.kill().unwrap();
    run.wait().unwrap();
    output.read_to_string(&mut text).unwrap();
    let finished = text.matches('\n').count();
    let whole_lines = &text[..=text.rfind('\n').unwrap()];
    let partial_line = r#"{"version":1,"se"#;
    dir.write("cut", format!("{whole_lines}{partial_line}"));
    assert_eq!(report(&dir, "cut")["seeds"], finished);
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_comparison_with_the_page_of_the_finished_seeds() {
    let dir = TestDir::new();
    let mut command = dir.command(&format!("{SHORT} 0..1000000 --html page.html"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut rows = BufReader::new(child.stdout.take().unwrap()).lines();
    rows.next().unwrap().unwrap();

    let interrupt = format!("kill -INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    let finished = 1 + rows.count();
    let output = child.wait_with_output().unwrap();

    assert_eq!(output.status.code(), Some(130));
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(message.contains(&format!("the {finished} of 1000000 seeds that finished")), "{message}");
    assert!(dir.read("page.html").contains(&format!("{finished} seeds")));
}

#[test]
fn a_comparison_that_fails_leaves_the_earlier_page_and_makes_no_empty_one() {
    let dir = TestDir::new();
    let brain = r#"(nodes: [(id: "a", score: Constant(1), then: Action("juggle"))])"#;
    dir.write("bad.brain.ron", brain);
    dir.write("old.html", "earlier");
    for page in ["old.html", "new.html"] {
        dir.run(&format!("{SHORT} 0..2 --use tree=bad.brain.ron --html {page}")).assert_fails(1, "juggle");
    }
    assert_eq!(dir.read("old.html"), "earlier");
    assert!(!dir.path().join("new.html").exists());
}

#[test]
fn the_manuals_gnu_parallel_recipe_gives_the_result_of_one_run() {
    if Command::new("parallel").arg("--version").output().is_err() {
        return skip("GNU parallel is not installed");
    }
    let dir = TestDir::new();
    let manual = include_str!("../../../docs/comparing.md");
    let recipe = manual.lines().find(|line| line.starts_with("parallel ")).unwrap();
    let recipe = recipe.replace("utility_vs_tree", "utility_vs_tree --seconds 2");
    let folder = Path::new(env!("CARGO_BIN_EXE_ganas")).parent().unwrap().display();
    let mut shell = Command::new("sh");
    shell.args(["-c", &recipe]).current_dir(dir.path()).env("HOME", dir.path());
    shell.env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap())).stdin(Stdio::null());
    assert!(shell.status().unwrap().success());
    write_shard(&dir, "all", "compare utility_vs_tree --seconds 2 --json --seeds 0..200");
    assert_eq!(report(&dir, "shard-1.jsonl shard-2.jsonl shard-3.jsonl shard-4.jsonl"), report(&dir, "all"));
}

#[test]
fn the_page_stands_alone_and_names_stay_text_in_it() {
    let dir = TestDir::new();
    let map = include_str!("../../../maps/utility_vs_tree.map.ron");
    dir.write("maps/odd.map.ron", map.replace("\"hybrid\"", "\"<script>alert(1)</script>\""));
    let brain = include_str!("../../../brains/utility.brain.ron");
    dir.write(
        "brains/utility.brain.ron",
        brain.replace("\"hold\"", "\"<img src=x>\"").replace("Constant(0.4)", "Constant(9)"),
    );
    assert_eq!(dir.run("compare odd --seeds 0..3 --seconds 60 --html page.html").status, 0);
    let page = dir.read("page.html");
    for markup in ["<script", "<img", "http:", "https:"] {
        assert!(!page.contains(markup), "{markup}");
    }
    for text in ["&lt;script&gt;alert(1)", "&lt;img src=x&gt;", "ganas compare odd --seeds 0..3 --seconds 60"]
    {
        assert!(page.contains(text), "{text}");
    }
}

#[test]
fn a_wrong_call_says_what_to_write() {
    let dir = TestDir::new();
    dir.run("compare utility_vs_tree --seeds 5..5").assert_fails(2, "--seeds");
    dir.run("compare utility_vs_tree --use tre=brains/red.brain.ron")
        .assert_fails(1, "did you mean \"tree\"?");
    dir.run("compare utility_vs_tree --use tree=none.brain.ron")
        .assert_fails(1, "cannot find the file none.brain.ron");
}
