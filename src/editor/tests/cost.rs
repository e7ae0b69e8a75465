//! The Cost tab. Its times vary, so these check what it counts and what it advises.

use super::*;

const FORAGER: &str = r#"(inputs: {"health": (range: (0, 100)), "worth": (of: "food", range: (0, 100))}, nodes: [
    (id: "patrol", score: Curve(input: "health", shape: Linear()), then: Action("idle")),
    (id: "eat", for_each: "food", score: Curve(input: "worth", shape: Linear()), then: Action("idle")),
])"#;

fn click_row(harness: &mut EditorHarness, name: &str) {
    harness.ui.get_by_label_contains(&format!("{name}, ")).click();
    harness.ui.run_steps(2);
}

#[test]
fn each_brain_input_set_and_node_has_its_work_and_its_cure() {
    let mut harness = EditorHarness::with_brain(FORAGER, 1000.0);
    harness.ui.state_mut().world_mut().spawn_batch([Food(1.0), Food(2.0)]);
    harness.click("Cost");
    harness.ui.run_steps(5);
    harness.assert_shows("of a 60 Hz frame");
    harness.assert_shows("The rest, ");

    for (row, work, cure) in [
        ("bot", "1.0 decisions a tick", "give them a slower Cadence"),
        ("Switching actions", "0.00 actions start", "More momentum"),
        ("health", "1.0 values are computed", "It is a system"),
        ("worth", "3.0 values are computed", "Rule candidates out first"),
        ("finding food", "3.0 candidates are found", "Offer fewer"),
        ("eat", "the time to score it", "so that it skips its candidates"),
        ("patrol", "the time to score it", "Use fewer curves"),
    ] {
        click_row(&mut harness, row);
        harness.assert_shows(&format!("{row}: {work}"));
        harness.assert_shows(cure);
    }
}

#[test]
fn nothing_is_profiled_until_the_tab_is_opened() {
    let mut harness = EditorHarness::new();
    assert!(!harness.ui.state().world().contains_resource::<Profiler>());
    harness.click("Cost");
    assert!(harness.ui.state().world().contains_resource::<Profiler>());
}
