//! The Changes tab, and expectations.

use super::*;

#[test]
fn an_unsaved_edit_is_described_as_behaviour_until_it_is_saved() {
    let mut harness = EditorHarness::new();
    harness.click("Changes");
    harness.assert_shows("This brain is as it is saved");

    harness.raise_middle_key();
    harness.wait_until(|harness| harness.shows("It differs most at 50, where it scores 1, not 0.1."));
    harness.assert_shows("heal now wins in place of patrol, only where health is");
    harness.assert_shows(" to 85 (");
    harness.assert_shows("change to heal, on health");

    harness.click("Save");
    harness.assert_shows("This brain is as it is saved");
}

#[test]
fn an_edit_that_breaks_a_kept_moment_says_so_on_any_tab_until_it_is_undone() {
    let mut harness = EditorHarness::new();
    harness.click("Changes");
    harness.click("Keep this moment");
    harness.click("Save");
    assert!(harness.file("bot.examples.csv").contains("60,"));
    harness.click("Why");
    harness.assert_hides("breaks an expectation");

    harness.raise_middle_key();
    harness.assert_shows("bot should choose patrol, and now chooses heal, with health 60.");
    harness.assert_shows("Changes ⚠ 1");
    harness.click("Undo");
    harness.assert_hides("breaks an expectation");

    harness.click("Redo");
    harness.click("Hide this");
    harness.assert_hides("breaks an expectation");
    harness.assert_shows("Changes ⚠ 1");
}

#[test]
fn a_moment_that_only_a_commitment_explains_is_not_kept() {
    let brain = r#"(extends: "base.brain.ron", overrides: {"patrol": (commit: UntilDone)})"#;
    let mut harness = EditorHarness::with_brain(brain, 720.0);
    harness.set_health(0.0);
    harness.click("Changes");
    harness.click("Keep this moment");
    harness.assert_shows("Its curves alone would choose otherwise");
    harness.assert_hides("unsaved:");
}
