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
    assert!(
        bench.shows("the curve heal: from")
            && bench.shows("10 of the 15 other recorded decisions would change"),
        "{}",
        bench.labels()
    );
    assert_eq!(bench.keys()[1].y, 0.1);

    bench.click("Apply");
    resume_at(&mut bench, 60.0);
    assert!(bench.node() == "heal" && bench.shows("1. heal: health 60"));
    bench.click("Undo");
    assert!(
        bench.node() == "patrol"
            && !bench.shows("1. heal")
            && !bench.world().resource::<Editor>().has_unsaved_edits()
    );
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
    assert!(
        bench.file("heal.curve.ron").contains("locked: true")
            && bench.file("bot.brain.ron").matches("locked: true").count() == 2
    );
}
