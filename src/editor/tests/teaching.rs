//! Saying what the bot should have done.

use super::*;

fn teach(harness: &mut EditorHarness, node: &str) {
    harness.choose("what it should have done", node);
    harness.wait_until(|harness| harness.shows("Discard"));
}

fn resume_at(harness: &mut EditorHarness, health: f32) {
    harness.set_health(health);
    harness.world_mut().resource_mut::<Time<Virtual>>().unpause();
    harness.ui.run_steps(5);
}

#[test]
fn a_correction_is_proposed_while_frames_go_on_applied_as_one_step_and_saved_as_an_example() {
    let mut harness = EditorHarness::new();
    for health in [55.0, 58.0, 95.0, 60.0] {
        resume_at(&mut harness, health);
    }
    harness.click("Teach");
    harness.click("what it should have done");
    harness.click_item("heal");
    // The frame of the click only starts the work.
    harness.ui.step();
    assert!(harness.shows("Looking for the smallest change") || harness.shows("Discard"));
    harness.wait_until(|harness| harness.shows("Discard"));
    harness.assert_shows("the curve heal: from");
    harness.assert_shows("10 of the 15 other recorded decisions would change");
    assert_eq!(harness.keys()[1].y, 0.1);

    harness.click("Apply");
    resume_at(&mut harness, 60.0);
    assert_eq!(harness.running_node(), "heal");
    harness.assert_shows("1. heal: health 60");
    harness.click("Undo");
    assert_eq!(harness.running_node(), "patrol");
    harness.assert_hides("1. heal");
    assert!(!harness.world().resource::<Editor>().has_unsaved_edits());
    harness.click("Redo");
    harness.click("Save");
    assert_eq!(harness.file("bot.examples.csv"), "health,running,expect\n60,patrol,heal\n");
    assert!(harness.file("heal.curve.ron").contains("// start"));

    resume_at(&mut harness, 40.0);
    teach(&mut harness, "patrol");
    assert!(
        harness.shows("It cannot learn this example: it cannot hold together with example 1."),
        "{}",
        harness.labels()
    );
    harness.click("remove example 1");
    harness.wait_until(|harness| harness.shows("recorded decisions would change"));
}

#[test]
fn a_lock_steers_the_proposal_elsewhere_and_is_kept_in_the_file() {
    let mut harness = EditorHarness::new();
    harness.click("Teach");
    teach(&mut harness, "heal");
    harness.click("Locks");
    harness.click("lock heal's curve on health");
    harness.wait_until(|harness| harness.shows("Discard") && !harness.shows("the curve heal"));
    harness.click("lock heal");
    // The locks move down as the next proposal appears above them.
    harness.wait_until(|harness| harness.shows("Discard"));
    harness.click("lock patrol");
    harness.wait_until(|harness| harness.shows("no change to what is unlocked"));
    harness.click("Save");
    assert!(harness.file("heal.curve.ron").contains("locked: true"));
    assert_eq!(harness.file("bot.brain.ron").matches("locked: true").count(), 2);
}

#[test]
fn a_curve_among_an_overrides_curves_can_be_locked() {
    let brain =
        r#"(extends: "base.brain.ron", overrides: {"heal": (curves: {"health": Linear(from: 0.2, to: 0)})})"#;
    let mut harness = EditorHarness::with_brain(brain, 720.0);
    for label in ["Teach", "Locks", "lock heal's curve on health"] {
        harness.click(label);
    }
    let term = harness.brain().node("heal").unwrap().score.curves().next().unwrap();
    assert!(term.source.locked, "{}", harness.labels());
    assert_eq!(term.source.curve.value_at(0.0), 0.2, "{}", harness.labels());
}

#[test]
fn examples_that_name_a_missing_node_are_repaired_or_set_aside() {
    const TABLE: &str = "health,running,modifier@cure,expect\r\n10,cure,,cure\r\n90,,0.1,patrol\r\n";
    let opened = || {
        let mut harness = EditorHarness::new();
        fs::write(harness.folder.path().join("bot.examples.csv"), TABLE).unwrap();
        harness.click("Teach");
        harness.assert_shows("has no node \"cure\"");
        harness.assert_shows("Locks");
        harness
    };
    let saved = |mut harness: EditorHarness, name: &str| {
        harness.wait_until(|harness| harness.shows("Here it should have chosen"));
        harness.click("Save");
        harness.file(name)
    };
    let mut harness = opened();
    harness.choose("its new name", "heal");
    assert_eq!(saved(harness, "bot.examples.csv"), TABLE.replace("cure", "heal"));
    let mut harness = opened();
    harness.click("Remove its examples");
    assert_eq!(
        saved(harness, "bot.examples.csv"),
        "health,running,modifier of cure,expect\r\n90,,0.1,patrol\r\n"
    );
    let mut harness = opened();
    harness.click("Start a new table");
    assert_eq!(saved(harness, "bot_old.examples.csv"), TABLE);
}
