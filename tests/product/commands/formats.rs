//! Files that were saved by earlier versions. Those in `tests/formats` never change.

use super::*;

pub fn samples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/1")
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
    assert!(
        heights[0]["y"]
            .as_array()
            .unwrap()
            .iter()
            .zip([0.4, 0.5, 0.75])
            .all(|(y, expected)| (number(y) - expected).abs() < 1e-6)
    );
    let [brain, examples] = ["sample.brain.ron", "sample.examples.csv"].map(|name| folder.join(name));
    assert_eq!(dir.run_with_paths("check {} --examples {}", &[&brain, &examples]).status, 0);

    let report = dir
        .run_with_paths("report {} --json --html page.html", &[&folder.join("shard.jsonl")])
        .json()
        .remove(0);
    assert_eq!(&report["seeds"], &json!(2));
    assert_eq!(&report["measures"][0]["name"], &json!("medkits"));
    let recording =
        ganas::file::Source::new("a", &fs::read_to_string(folder.join("arena.recording.json")).unwrap());
    let again: Value =
        serde_json::from_str(&ganas::prelude::History::from_recording(&recording).unwrap().to_recording())
            .unwrap();
    let decisions = |recording: &Value| {
        recording["bots"]
            .as_array()
            .unwrap()
            .iter()
            .map(|bot| bot["decisions"].as_array().unwrap().len())
            .collect::<Vec<_>>()
    };
    assert_eq!(decisions(&again), decisions(&serde_json::from_str(recording.text()).unwrap()));
}
