//! Each command that writes, killed while it works and in the middle of a write.
#![cfg(unix)]

use std::{
    collections::BTreeMap,
    process::{Child, Stdio},
    thread,
    time::Duration,
};

use super::*;

/// Past this limit on a file's size, in blocks of 512 bytes, the system kills the writer in the middle of its write.
fn killed_past(blocks: u32) -> String {
    format!("ulimit -c 0 && ulimit -f {blocks}")
}

/// The content of each file, without the hidden ones that a killed write leaves.
fn visible_files(dir: &TestDir) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(dir.path()).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    let visible = files.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    visible.map(|entry| (entry.path().to_owned(), fs::read(entry.path()).unwrap())).collect()
}

fn dir_with_inputs() -> TestDir {
    let dir = TestDir::new();
    dir.write("long.csv", (0..900).map(|x| format!("{x},{}\n", x % 7)).collect::<String>());
    let leaves = "<Walk/>".repeat(100);
    dir.write(
        "a.xml",
        format!(r#"<root><BehaviorTree ID="T"><Sequence>{leaves}</Sequence></BehaviorTree></root>"#),
    );
    dir.write("rows.csv", "health,player_distance,expect\n70,15,heal\n");
    dir.write("shard.jsonl", dir.run("compare utility_vs_tree --seeds 0..2 --seconds 1 --json").stdout);
    dir
}

#[test]
fn a_command_that_is_killed_in_a_write_leaves_each_file_as_it_was_or_whole() {
    for (line, earlier_file) in [
        ("compare utility_vs_tree --seeds 0..2 --seconds 1 --html out/a.html", Some("out/a.html")),
        ("report shard.jsonl --html out/a.html", Some("out/a.html")),
        ("diff brains/red.brain.ron brains/green.brain.ron --html out/a.html", Some("out/a.html")),
        ("sim utility_simple --seconds 2 --record out/a.recording.json", Some("out/a.recording.json")),
        ("curve import long.csv --out out", Some("out/long.curve.ron")),
        ("fit brains/red.brain.ron rows.csv --out out", Some("out/red.brain.ron")),
        ("tree import a.xml --out out", None),
        ("new out", None),
    ] {
        let dir = dir_with_inputs();
        if let Some(name) = earlier_file {
            dir.write(name, "earlier");
        }
        let before = visible_files(&dir);
        assert_eq!(dir.in_shell(&killed_past(1), line).status, -1, "{line}");
        let after_kill = visible_files(&dir);
        assert_eq!(dir.run(line).status, 0, "{line}");
        let finished = visible_files(&dir);

        assert!(before.keys().all(|path| after_kill.contains_key(path)), "{line}");
        for (path, content) in &after_kill {
            let is_whole = before.get(path) == Some(content) || finished.get(path) == Some(content);
            assert!(is_whole, "{line} left a part of {}", path.display());
        }
    }
}

fn kill_when(mut child: Child, is_time: impl Fn() -> bool) {
    while !is_time() {
        assert!(child.try_wait().unwrap().is_none(), "it ended before it could be killed");
        thread::sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap();
}

#[track_caller]
fn assert_has_whole_lines(text: &str) {
    assert!(text.ends_with('\n'), "{text:.300}");
    assert!(!json_lines(text).is_empty());
}

#[test]
fn a_killed_comparison_keeps_the_earlier_page_and_the_whole_lines_of_its_shard() {
    let dir = TestDir::new();
    dir.write("a.html", "earlier");
    let shard = fs::File::create(dir.path().join("shard.jsonl")).unwrap();
    let mut command =
        dir.command("compare utility_vs_tree --seeds 0..100000 --seconds 20 --json --html a.html");
    kill_when(command.stdout(shard).spawn().unwrap(), || dir.read("shard.jsonl").lines().count() > 3);
    assert_eq!(dir.read("a.html"), "earlier");
    assert_has_whole_lines(&dir.read("shard.jsonl"));
    assert_eq!(dir.run("report shard.jsonl").status, 0);
}

#[test]
fn a_killed_run_keeps_the_earlier_recording_and_the_whole_lines_of_its_trace() {
    let dir = TestDir::new();
    dir.write("a.recording.json", "earlier");
    let mut command =
        dir.command("sim utility_simple --seconds 80000 --trace t.jsonl --record a.recording.json");
    kill_when(command.spawn().unwrap(), || dir.read("t.jsonl").lines().count() > 3);
    assert_eq!(dir.read("a.recording.json"), "earlier");
    assert_has_whole_lines(&dir.read("t.jsonl"));
}

#[test]
fn a_trace_that_runs_out_of_room_keeps_its_whole_lines() {
    let dir = TestDir::new();
    let output =
        dir.in_shell("trap '' XFSZ && ulimit -f 8", "sim utility_simple --seconds 20 --trace t.jsonl");
    output.assert_fails(1, "cannot write t.jsonl");
    assert_has_whole_lines(&dir.read("t.jsonl"));
}

#[test]
fn a_killed_search_keeps_the_earlier_result_and_the_whole_lines_of_its_log() {
    let dir = TestDir::new();
    dir.write("out/green.brain.ron", "earlier");
    let mut command = dir.command("tune utility_simple --less deaths --rounds 10000 --seconds 5 --out out");
    kill_when(command.stderr(Stdio::null()).spawn().unwrap(), || {
        dir.read("out/results.jsonl").lines().count() > 3
    });
    assert_eq!(dir.read("out/green.brain.ron"), "earlier");
    assert_has_whole_lines(&dir.read("out/results.jsonl"));
}

#[test]
fn a_trace_can_go_to_standard_output() {
    let output = TestDir::new().run("sim utility_simple --seconds 1 --trace /dev/stdout --json");
    assert_eq!(output.json().len(), 11);
}

#[test]
fn output_replaces_neither_a_source_file_behind_a_link_nor_other_output_of_the_same_run() {
    let dir = TestDir::new();
    dir.write("mine.curve.ron", "mine");
    std::os::unix::fs::symlink("mine.curve.ron", dir.path().join("t.jsonl")).unwrap();
    dir.run("sim utility_simple --seconds 1 --trace t.jsonl").assert_fails(1, "a file of yours");
    assert_eq!(dir.read("mine.curve.ron"), "mine");
    dir.run("sim utility_simple --trace a.json --record ./a.json").assert_fails(2, "a file each");
}
