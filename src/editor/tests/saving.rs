//! Saving, and losing nothing.

use super::*;

#[test]
fn a_save_changes_only_the_number_and_can_still_be_undone() {
    let mut harness = EditorHarness::new();
    harness.raise_middle_key();
    harness.click("Save");
    assert_eq!(harness.file("heal.curve.ron"), CURVE.replace("y: 0.1", "y: 1.0"));
    harness.click("Undo");
    harness.click("Save");
    assert_eq!(harness.running_node(), "patrol");
    assert_eq!(harness.file("heal.curve.ron").as_str(), CURVE);
}

#[test]
fn revert_goes_back_to_the_file_and_loses_nothing() {
    let mut harness = EditorHarness::new();
    harness.raise_middle_key();
    harness.click("Revert");
    assert_eq!(harness.running_node(), "patrol");
    harness.click("Undo");
    assert_eq!(harness.running_node(), "heal");
}

#[test]
fn a_broken_save_shows_its_error_even_while_the_editor_is_closed() {
    let mut harness = EditorHarness::new();
    harness.set_open(false);
    fs::write(harness.folder.path().join("heal.curve.ron"), "(shape: Kyes([]))").unwrap();
    harness.wait_until(|harness| harness.shows("heal.curve.ron:1:9"));
    assert_eq!(harness.running_node(), "patrol");
    harness.assert_hides("Presets");
    fs::write(harness.folder.path().join("heal.curve.ron"), CURVE).unwrap();
    harness.wait_until(|harness| !harness.shows("error"));
}

#[test]
fn when_the_disk_changes_under_unsaved_edits_the_user_chooses_and_both_versions_stay() {
    let theirs = "(shape: Linear(to: 0.1)) // theirs";
    let mine = CURVE.replace("y: 0.1", "y: 1.0");
    let after_choosing = |choice: &str| {
        let mut harness = EditorHarness::new();
        harness.raise_middle_key();
        fs::write(harness.folder.path().join("heal.curve.ron"), theirs).unwrap();
        harness.click("Save");
        assert_eq!(harness.running_node(), "heal");
        assert_eq!(harness.file("heal.curve.ron"), theirs);
        harness.click(choice);
        harness.assert_hides("changed on disk");
        harness
    };

    let harness = after_choosing("Save my edits");
    assert_eq!(harness.file("heal.curve.ron"), mine);
    assert_eq!(harness.file("heal.curve.ron.1.bak"), theirs);
    assert_eq!(harness.running_node(), "heal");

    let harness = after_choosing("Use the file on disk");
    assert_eq!(harness.file("heal.curve.ron"), theirs);
    assert_eq!(harness.file("heal.curve.ron.1.bak"), mine);
    assert_eq!(harness.running_node(), "patrol");
}

#[test]
fn closing_with_unsaved_edits_asks_first() {
    let mut harness = EditorHarness::new();
    harness.ask_to_close();
    assert_eq!(harness.closes(), 1);
    harness.raise_middle_key();

    harness.ask_to_close();
    harness.click("Cancel");
    assert_eq!(harness.closes(), 1);
    assert_eq!(harness.file("heal.curve.ron"), CURVE);

    harness.ask_to_close();
    harness.click("Close without saving");
    assert_eq!(harness.closes(), 2);
    assert_eq!(harness.file("heal.curve.ron"), CURVE);

    harness.ask_to_close();
    harness.click("Save and close");
    assert_eq!(harness.closes(), 3);
    assert_ne!(harness.file("heal.curve.ron"), CURVE);
}

#[test]
fn a_save_that_fails_says_so_and_keeps_the_edits_and_the_window() {
    let mut harness = EditorHarness::new();
    harness.raise_middle_key();
    let path = harness.folder.path().join("heal.curve.ron");
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    harness.ask_to_close();
    harness.click("Save and close");
    assert_eq!(harness.closes(), 0);
    harness.assert_shows("read-only");
    harness.assert_shows("unsaved");
    assert_eq!(harness.running_node(), "heal");
}

#[test]
fn unsaved_edits_survive_a_crash_but_are_not_offered_to_a_run_beside_their_own() {
    let mut crashing = EditorHarness::new();
    crashing.raise_middle_key();
    assert!(!EditorHarness::open(crashing.folder.clone()).shows("An earlier run"));

    let folder = crashing.folder.clone();
    drop(crashing);
    let mut harness = EditorHarness::open(folder.clone());
    harness.click("Restore them");
    assert_eq!(harness.running_node(), "heal");
    harness.assert_shows("unsaved");
    // A second crash, before a save.
    drop(harness);
    let mut harness = EditorHarness::open(folder);
    harness.click("Restore them");
    harness.click("Save");
    assert_eq!(harness.file("heal.curve.ron"), CURVE.replace("y: 0.1", "y: 1.0"));
    harness.assert_hides("An earlier run");
    assert!(!harness.folder.path().join(".ganas").exists());
}

#[test]
fn edits_restored_over_a_file_that_has_changed_since_are_a_conflict() {
    let mut crashing = EditorHarness::new();
    crashing.raise_middle_key();
    let folder = crashing.folder.clone();
    drop(crashing);
    fs::write(folder.path().join("heal.curve.ron"), "(shape: Linear(to: 0.1))").unwrap();
    let mut harness = EditorHarness::open(folder);
    harness.click("Restore them");
    harness.assert_shows("has changed on disk");
}

#[test]
fn edits_that_the_user_gave_up_are_not_offered_again() {
    let mut harness = EditorHarness::new();
    harness.raise_middle_key();
    harness.ask_to_close();
    harness.click("Close without saving");
    assert!(!harness.folder.path().join(".ganas").exists());
}
