//! Saving, and losing nothing.

use super::*;

#[test]
fn a_save_changes_only_the_number_and_can_still_be_undone() {
    let mut bench = Bench::new();
    bench.raise_middle_key();
    bench.click("Save");
    assert_eq!(bench.file("heal.curve.ron"), CURVE.replace("y: 0.1", "y: 1.0"));
    bench.click("Undo");
    bench.click("Save");
    assert_eq!(bench.node(), "patrol");
    assert_eq!(bench.file("heal.curve.ron").as_str(), CURVE);
}

#[test]
fn revert_goes_back_to_the_file_and_loses_nothing() {
    let mut bench = Bench::new();
    bench.raise_middle_key();
    bench.click("Revert");
    assert_eq!(bench.node(), "patrol");
    bench.click("Undo");
    assert_eq!(bench.node(), "heal");
}

#[test]
fn a_broken_save_shows_its_error_even_while_the_editor_is_closed() {
    let mut bench = Bench::new();
    bench.set_open(false);
    fs::write(bench.folder.path().join("heal.curve.ron"), "(shape: Kyes([]))").unwrap();
    bench.until(|bench| bench.shows("heal.curve.ron:1:9"));
    assert_eq!(bench.node(), "patrol");
    assert!(!bench.shows("Presets"));
    fs::write(bench.folder.path().join("heal.curve.ron"), CURVE).unwrap();
    bench.until(|bench| !bench.shows("error"));
}

#[test]
fn when_the_disk_changes_under_unsaved_edits_the_user_chooses_and_both_versions_stay() {
    let theirs = "(shape: Linear(to: 0.1)) // theirs";
    let mine = CURVE.replace("y: 0.1", "y: 1.0");
    for (choice, kept, aside, node) in
        [("Save my edits", &*mine, theirs, "heal"), ("Use the file on disk", theirs, &*mine, "patrol")]
    {
        let mut bench = Bench::new();
        bench.raise_middle_key();
        fs::write(bench.folder.path().join("heal.curve.ron"), theirs).unwrap();
        bench.click("Save");
        assert_eq!(bench.node(), "heal");
        assert_eq!(bench.file("heal.curve.ron").as_str(), theirs);
        bench.click(choice);
        assert_eq!([bench.file("heal.curve.ron"), bench.file("heal.curve.ron.1.bak")], [kept, aside]);
        assert!(bench.node() == node);
        assert!(!bench.shows("changed on disk"));
    }
}

#[test]
fn closing_with_unsaved_edits_asks_first() {
    let mut bench = Bench::new();
    bench.ask_to_close();
    assert_eq!(bench.closes(), 1);
    bench.raise_middle_key();
    for (answer, closes, is_saved) in
        [("Cancel", 1, false), ("Close without saving", 2, false), ("Save and close", 3, true)]
    {
        bench.ask_to_close();
        bench.click(answer);
        assert_eq!(bench.closes(), closes);
        assert_eq!(bench.file("heal.curve.ron") != CURVE, is_saved);
    }
}

#[test]
fn a_save_that_fails_says_so_and_keeps_the_edits_and_the_window() {
    let mut bench = Bench::new();
    bench.raise_middle_key();
    let path = bench.folder.path().join("heal.curve.ron");
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    bench.ask_to_close();
    bench.click("Save and close");
    assert_eq!(bench.closes(), 0);
    assert!(bench.shows("read-only"));
    assert!(bench.shows("unsaved"));
    assert_eq!(bench.node(), "heal");
}

#[test]
fn unsaved_edits_survive_a_crash_but_are_not_offered_to_a_run_beside_their_own() {
    let mut crashing = Bench::new();
    crashing.raise_middle_key();
    assert!(!Bench::open(crashing.folder.clone()).shows("An earlier run"));

    let folder = crashing.folder.clone();
    drop(crashing);
    let mut bench = Bench::open(folder.clone());
    bench.click("Restore them");
    assert_eq!(bench.node(), "heal");
    assert!(bench.shows("unsaved"));
    // A second crash, before a save.
    drop(bench);
    let mut bench = Bench::open(folder);
    bench.click("Restore them");
    bench.click("Save");
    assert_eq!(bench.file("heal.curve.ron"), CURVE.replace("y: 0.1", "y: 1.0"));
    assert!(!bench.shows("An earlier run"));
    assert!(!bench.folder.path().join(".ganas").exists());
}

#[test]
fn edits_restored_over_a_file_that_has_changed_since_are_a_conflict() {
    let mut crashing = Bench::new();
    crashing.raise_middle_key();
    let folder = crashing.folder.clone();
    drop(crashing);
    fs::write(folder.path().join("heal.curve.ron"), "(shape: Linear(to: 0.1))").unwrap();
    let mut bench = Bench::open(folder);
    bench.click("Restore them");
    assert!(bench.shows("has changed on disk"));
}

#[test]
fn edits_that_the_user_gave_up_are_not_offered_again() {
    let mut bench = Bench::new();
    bench.raise_middle_key();
    bench.ask_to_close();
    bench.click("Close without saving");
    assert!(!bench.folder.path().join(".ganas").exists());
}
