//! Files that were saved by earlier versions. Those in `tests/formats` never change.

use ganas::{file::Source, prelude::History};

use super::*;

pub fn samples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/1")
}

/// How many decisions each bot has in a recording.
fn decision_counts(recording: &str) -> Vec<usize> {
    let recording: Value = serde_json::from_str(recording).unwrap();
    array(&recording["bots"]).iter().map(|bot| array(&bot["decisions"]).len()).collect()
}

#[test]
fn every_frozen_file_of_version_1_opens_and_means_what_it_did() {
    let dir = TestDir::new();
    let folder = samples();
    let output = dir.run_with_paths("check {}", &[&folder]);
    assert_eq!(output.status, 0, "{}", output.stdout);
    assert!(output.stdout.contains("15 files checked: 0 errors"), "{}", output.stdout);

    let heights = dir
        .run_with_paths("curve sample {} --at 0.2,0.5,0.8 --json", &[&folder.join("sample.curve.ron")])
        .json();
    for (y, expected) in array(&heights[0]["y"]).iter().zip([0.4, 0.5, 0.75]) {
        assert!((number(y) - expected).abs() < 1e-6);
    }

    let brain = folder.join("sample.brain.ron");
    let examples = folder.join("sample.examples.csv");
    assert_eq!(dir.run_with_paths("check {} --examples {}", &[&brain, &examples]).status, 0);

    let report = dir
        .run_with_paths("report {} --json --html page.html", &[&folder.join("shard.jsonl")])
        .json()
        .remove(0);
    assert_eq!(report["seeds"], 2);
    assert_eq!(report["measures"][0]["name"], "medkits");

    let recording = Source::new("a", &fs::read_to_string(folder.join("arena.recording.json")).unwrap());
    let rewritten = History::from_recording(&recording).unwrap().to_recording();
    assert_eq!(decision_counts(&rewritten), decision_counts(recording.text()));
}
