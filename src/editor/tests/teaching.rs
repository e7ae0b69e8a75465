//! Saying what the bot should have done.

use super::*;

fn teach(bench: &mut Bench, node: &str) {
    bench.choose("what it should have done", node);
    bench.until(|bench| bench.shows("Discard"));
}

fn resume_at(bench: &mut Bench, health: f32) {
    bench.set_health(health);
    bench.harness.state_mut().world_mut().resource_mut::<Time<Virtual>>().unpause();
    bench.harness.run_steps(5);
}

#[test]
fn a_correction_is_proposed_while_frames_go_on_applied_as_one_step_and_saved_as_an_example() {
    let mut bench = Bench::new();
    [55.0, 58.0, 95.0, 60.0].into_iter().for_each(|health| resume_at(&mut bench, health));
    bench.click("Teach");
    bench.click("what it should have done");
    bench.harness.get_all_by_label("heal").last().unwrap().click_accesskit();
    // The frame of the click only starts the work.
    bench.harness.step();
    assert!(bench.shows("Looking for the smallest change") || bench.shows("Discard"));
    bench.until(|bench| bench.shows("Discard"));
    assert!(bench.shows("the curve heal: from"), "{}", bench.labels());
    assert!(bench.shows("10 of the 15 other recorded decisions would change"), "{}", bench.labels());
    assert_eq!(bench.keys()[1].y, 0.1);

    bench.click("Apply");
    resume_at(&mut bench, 60.0);
    assert_eq!(bench.node(), "heal");
    assert!(bench.shows("1. heal: health 60"));
    bench.click("Undo");
    assert_eq!(bench.node(), "patrol");
    assert!(!bench.shows("1. heal"));
    assert!(!bench.world().resource::<Editor>().has_unsaved_edits());
    bench.click("Redo");
    bench.click("Save");
    assert_eq!(bench.file("bot.examples.csv"), "health,running,expect\n60,patrol,heal\n");
    assert!(bench.file("heal.curve.ron").contains("// start"));

    resume_at(&mut bench, 40.0);
    teach(&mut bench, "patrol");
    assert!(
        bench.shows("It cannot learn this example: it cannot hold together with example 1."),
        "{}",
        bench.labels()
    );
    bench.click("remove example 1");
    bench.until(|bench| bench.shows("recorded decisions would change"));
}

#[test]
fn a_lock_steers_the_proposal_elsewhere_and_is_kept_in_the_file() {
    let mut bench = Bench::new();
    bench.click("Teach");
    teach(&mut bench, "heal");
    bench.click("Locks");
    bench.click("lock heal's curve on health");
    bench.until(|bench| bench.shows("Discard") && !bench.shows("the curve heal"));
    bench.click("lock heal");
    bench.click("lock patrol");
    bench.until(|bench| bench.shows("no change to what is unlocked"));
    bench.click("Save");
    assert!(bench.file("heal.curve.ron").contains("locked: true"));
    assert_eq!(bench.file("bot.brain.ron").matches("locked: true").count(), 2);
}

#[test]
fn a_curve_among_an_overrides_curves_can_be_locked() {
    let brain =
        r#"(extends: "base.brain.ron", overrides: {"heal": (curves: {"health": Linear(from: 0.2, to: 0)})})"#;
    let mut bench = Bench::with_brain(brain, 720.0);
    for label in ["Teach", "Locks", "lock heal's curve on health"] {
        bench.click(label);
    }
    let term = bench.brain().node("heal").unwrap().score.curves().next().unwrap();
    assert!(term.source.locked, "{}", bench.labels());
    assert_eq!(term.source.curve.value_at(0.0), 0.2, "{}", bench.labels());
}

#[test]
fn examples_that_an_edit_has_left_behind_are_mended_or_set_aside() {
    const TABLE: &str = "health,running,modifier@cure,expect\r\n10,cure,,cure\r\n90,,0.1,patrol\r\n";
    let opened = || {
        let mut bench = Bench::new();
        fs::write(bench.folder.path().join("bot.examples.csv"), TABLE).unwrap();
        bench.click("Teach");
        assert!(bench.shows("has no node \"cure\""), "{}", bench.labels());
        assert!(bench.shows("Locks"), "{}", bench.labels());
        bench
    };
    let saved = |mut bench: Bench, name: &str| {
        bench.until(|bench| bench.shows("Here it should have chosen"));
        bench.click("Save");
        bench.file(name)
    };
    let mut bench = opened();
    bench.choose("its new name", "heal");
    assert_eq!(saved(bench, "bot.examples.csv"), TABLE.replace("cure", "heal"));
    let mut bench = opened();
    bench.click("Remove its examples");
    assert_eq!(
        saved(bench, "bot.examples.csv"),
        "health,running,modifier of cure,expect\r\n90,,0.1,patrol\r\n"
    );
    let mut bench = opened();
    bench.click("Start a new table");
    assert_eq!(saved(bench, "bot_old.examples.csv"), TABLE);
}
