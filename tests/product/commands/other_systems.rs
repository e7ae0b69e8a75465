//! Files as they come from Windows, from macOS and from the browser.

use ganas::file::Archive;
use walkdir::WalkDir;

use super::*;

const ALWAYS_HEAL: &str = "(shape: Keys([(x: 0, y: 1), (x: 1, y: 1)]))";
const MAPS: [&str; 4] = ["utility_vs_tree", "football", "stealth", "campus"];

fn summaries(dir: &TestDir) -> [Vec<Value>; 4] {
    MAPS.map(|map| dir.run(&format!("sim {map} --seconds 5 --json")).json())
}

#[test]
fn a_checkout_with_crlf_and_backslashes_plays_the_same() {
    let dir = TestDir::new();
    let expected = summaries(&dir);
    assert_eq!(dir.run("new .").status, 0);
    for entry in WalkDir::new(dir.path()).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let text = fs::read_to_string(entry.path()).unwrap();
        fs::write(entry.path(), text.replace('\n', "\r\n").replace("../", "..\\\\")).unwrap();
    }
    assert!(dir.read("brains/red.brain.ron").contains("..\\\\curves"));
    assert_eq!(summaries(&dir), expected);
}

#[test]
fn endings_are_known_in_any_letter_case() {
    let dir = TestDir::new();
    let mut zip = Archive::default();
    zip.insert("Work/curves/HEAL.CURVE.RON", ALWAYS_HEAL);
    dir.write("WORK.ZIP", zip.to_zip());
    assert_eq!(dir.run("play WORK.ZIP").status, 0);
    assert_eq!(dir.run("check WORK/curves/HEAL.CURVE.RON").status, 0);
}

#[test]
fn a_zip_from_the_browser_plays_on_its_map_and_seed_with_its_edits() {
    let dir = TestDir::new();
    let mut zip = Archive::default();
    zip.insert("ganas.ron", "(version: 1, map: \"utility_complex\", seed: 7, tutorial: false)\n");
    zip.insert("curves/heal_late.curve.ron", ALWAYS_HEAL);
    dir.write("work.zip", zip.to_zip());
    let from_zip = dir.run("play work.zip");
    assert!(from_zip.stderr.contains("unpacked in the folder work."), "{}", from_zip.stderr);
    assert_eq!(dir.read("work/curves/heal_late.curve.ron"), ALWAYS_HEAL);
    let with_its_own_seed = dir.run("play work.zip --seed 0").stdout;

    dir.write("curves/heal_late.curve.ron", ALWAYS_HEAL);
    assert_eq!(from_zip.stdout, dir.run("sim utility_complex --seed 7").stdout);
    assert_eq!(with_its_own_seed, dir.run("sim utility_complex").stdout);
}

#[test]
fn a_zip_that_is_refused_writes_nothing() {
    let dir = TestDir::new();
    let mut zip = Archive::default();
    zip.insert("a.curve.ron", ALWAYS_HEAL);
    zip.insert("z/../../outside.curve.ron", ALWAYS_HEAL);
    dir.write("work.zip", zip.to_zip());
    dir.run("play work.zip").assert_fails(1, "is not safe");
    assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 1);
}
