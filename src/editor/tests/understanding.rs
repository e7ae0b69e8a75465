//! Why, what if, the decision map, the timeline and lint.

use super::*;
use crate::file::Source;

impl EditorHarness {
    fn is_paused(&self) -> bool {
        self.world().resource::<Time<Virtual>>().is_paused()
    }

    fn decisions(&self) -> usize {
        self.world().resource::<History>().decisions(self.bot).count()
    }

    /// A bot that has patrolled, healed for two seconds, and patrolled again.
    fn with_history() -> Self {
        let mut harness = Self::new();
        for health in [5.0, 60.0] {
            harness.set_health(health);
            harness.ui.run_steps(20);
        }
        harness
    }
}

#[test]
fn the_inspector_says_why_and_what_would_change_the_bots_mind() {
    let mut harness = EditorHarness::new();
    harness.click("Presets");
    harness.click("Fall");
    for text in [
        "heal wins, as health is 60. It scores 0.40 to patrol's 0.30.",
        "health 60 › heal › 0.40",
        "would win if health rose to 71",
    ] {
        harness.assert_shows(text);
    }
}

#[test]
fn a_hint_is_never_from_before_an_undo() {
    let mut harness = EditorHarness::new();
    harness.click("Presets");
    harness.click("Fall");
    harness.click("Presets");
    harness.click("Rise");
    harness.assert_shows("would win if health fell to");

    harness.ui.get_by_label("Undo").click();
    let mut frames = 0;
    while !harness.shows("health 60 › heal › 0.40") {
        frames += 1;
        assert!(frames < 100, "{}", harness.labels());
        harness.ui.step();
    }
    harness.assert_shows("would win if health rose to 71");
}

#[test]
fn a_pinned_input_reaches_the_bot_until_it_is_unpinned_or_the_editor_closes() {
    let mut harness = EditorHarness::new();
    for release in [
        |harness: &mut EditorHarness| harness.click("unpin health"),
        |harness: &mut EditorHarness| harness.set_open(false),
    ] {
        harness.drag("what if health", vec2(-200.0, 0.0));
        assert_eq!(harness.running_node(), "heal");
        release(&mut harness);
        assert_eq!(harness.running_node(), "patrol");
    }
}

#[test]
fn the_decision_map_is_redrawn_while_a_key_is_dragged() {
    let mut harness = EditorHarness::new();
    harness.click("Decision map");
    harness.assert_shows("63% patrol");
    harness.assert_shows("37% heal");
    let from = harness.centre_of("key 2");
    let top = harness.centre_of("key 1").y;
    harness.set_button(from, PointerButton::Primary, true);
    harness.ui.event(egui::Event::PointerMoved(egui::pos2(from.x, top)));
    harness.ui.run_steps(3);
    harness.assert_shows("85% heal");
}

#[test]
fn the_histogram_counts_the_inputs_that_the_curve_has_met() {
    let mut harness = EditorHarness::with_history();
    harness.click("Pause");
    harness.ui.run_steps(30);
    let counts = &harness.world().resource::<Editor>().panels.curve.histogram.counts;
    assert_eq!(counts[2], 20);
    assert_eq!((counts[2] + counts[24]) as usize, harness.decisions());
}

#[test]
fn the_game_is_paused_stepped_and_scrubbed_back_to_any_decision() {
    let mut harness = EditorHarness::with_history();
    harness.click("Pause");
    let before = harness.decisions();
    harness.click("step");
    assert!(harness.is_paused());
    assert_eq!(harness.decisions(), before + 1);

    harness.click("back to the last switch");
    harness.assert_shows("patrol wins");
    harness.click("back one decision");
    harness.assert_shows("heal wins, as health is 5");
    assert_eq!(harness.running_node(), "patrol");
    harness.click("Resume");
    harness.assert_shows("patrol wins");
    assert!(!harness.is_paused());
    harness.click("timeline of subject");
    assert!(harness.is_paused());
    harness.assert_shows("s ago");
}

#[test]
fn the_history_is_bounded() {
    let mut harness = EditorHarness::new();
    for _ in 0..2000 {
        harness.ui.state_mut().update();
    }
    assert_eq!(harness.decisions(), 601);
}

#[test]
fn a_break_pauses_in_the_tick_in_which_its_node_starts() {
    let mut harness = EditorHarness::new();
    harness.choose("break on", "heal");
    assert!(!harness.is_paused());
    let before = harness.decisions();
    harness.set_health(5.0);
    harness.ui.run_steps(10);
    assert!(harness.is_paused());
    assert_eq!(harness.decisions(), before + 1);
    harness.assert_shows("heal wins");
    harness.click("Resume");
    assert!(!harness.is_paused());
}

#[test]
fn after_an_edit_the_decisions_that_would_go_differently_are_marked_and_shown_both_ways() {
    let mut harness = EditorHarness::with_history();
    harness.click("Pause");
    harness.click("back to the last switch");
    harness.click("back one decision");
    harness.assert_hides("would change");
    harness.click("Presets");
    harness.click("Rise");
    let all = harness.decisions();
    assert!(harness.shows(&format!("{all} underlined decisions would change")));
    harness.assert_shows("patrol wins");
    harness.click("As it was");
    harness.assert_shows("heal wins, as health is 5");
    harness.assert_shows("cannot be edited");
    harness.click("Undo");
    harness.assert_hides("would change");
}

#[test]
fn a_recording_opens_where_its_files_are_not() {
    let mut harness = EditorHarness::with_history();
    harness.choose("recording", "Save these strips");
    let path = harness.folder.path().join("recordings/subject.recording.json");
    let text = fs::read_to_string(&path).unwrap();
    assert_eq!(History::from_recording(&Source::new("r", &text)).unwrap().to_recording(), text);

    let mut elsewhere =
        EditorHarness::on_build_tab(r#"(nodes: [(id: "patrol", score: Constant(1), then: Action("idle"))])"#);
    elsewhere
        .world_mut()
        .write_message(FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf: path });
    elsewhere.ui.run_steps(3);
    elsewhere.click("back to the last switch");
    elsewhere.click("back one decision");
    assert!(elsewhere.shows("heal wins, as health is 5"));
    assert!(elsewhere.shows("cannot be edited"));
    elsewhere.click("Close the recording");
    assert!(elsewhere.shows("patrol wins. No other node"));
}

#[test]
fn a_corrupt_recording_is_refused_or_read_and_never_panics() {
    let text = EditorHarness::with_history().world().resource::<History>().to_recording();
    let read = |text: &str| {
        History::from_recording(&Source::new("r.recording.json", text)).map(|history| history.dithering())
    };
    let mut rng = fastrand::Rng::with_seed(1);
    let digits: Vec<usize> = text.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at).collect();
    for _ in 0..200 {
        let mut corrupt = text.clone();
        let at = digits[rng.usize(..digits.len())];
        corrupt.replace_range(at..=at, ["", "7", "99999999999", "1,2", "-1"][rng.usize(..5)]);
        _ = read(&corrupt);
    }
    let error_of = |text: &str| read(text).unwrap_err().to_string();
    assert!(error_of(&text[..text.len() / 2]).contains("not a whole recording"));
    assert!(error_of(&text.replace("\"version\":1", "\"version\":2")).contains("newer format"));
}

#[test]
fn lint_names_a_dead_node_and_its_button_stops_dithering() {
    let mut harness = EditorHarness::on_build_tab(
        r#"(extends: "base.brain.ron", nodes: [(id: "loaf", score: Constant(0.1), then: Action("idle"))])"#,
    );
    let count_runs = |harness: &mut EditorHarness| {
        let mut nodes = Vec::new();
        for health in [35.0, 38.0].repeat(40) {
            harness.set_health(health);
            harness.ui.step();
            nodes.push(harness.running_node().to_owned());
        }
        nodes.chunk_by(|a, b| a == b).count()
    };
    assert!(count_runs(&mut harness) > 70);
    harness.click("Lint ⚠ 2");
    harness.assert_shows("\"loaf\" can never win");
    harness.assert_shows("\"patrol\" and \"heal\" dither");
    harness.ui.get_by_label_contains("Set momentum to").click();
    harness.ui.run_steps(3);
    assert_eq!(count_runs(&mut harness), 1);
    harness.assert_hides("dither");
}

#[test]
fn a_closed_editor_reads_no_input_and_keeps_no_history() {
    let mut harness = EditorHarness::new();
    harness.set_open(false);
    let reads = |harness: &EditorHarness| harness.world().resource::<Reads>().0.load(Ordering::Relaxed);
    let before = reads(&harness);
    harness.ui.run_steps(50);
    assert_eq!(reads(&harness), before + 50);
    assert!(!harness.world().contains_resource::<History>());
    harness.set_open(true);
    assert!(harness.decisions() > 3, "what it had kept is still there");
}
