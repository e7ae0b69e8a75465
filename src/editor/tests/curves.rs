//! The curve editor.

use super::*;

#[test]
fn an_untouched_editor_changes_nothing() {
    let mut harness = EditorHarness::new();
    harness.click("key 1");
    let before = harness.world().resource::<Seen>().changes;
    harness.ui.run_steps(100);
    assert_eq!(harness.world().resource::<Seen>().changes, before);
    assert!(!harness.world().resource::<Editor>().has_unsaved_edits());
}

#[test]
fn a_drag_changes_the_decision_at_once_and_is_one_step_to_undo_and_redo() {
    let mut harness = EditorHarness::new();
    harness.raise_middle_key();
    assert_eq!(harness.running_node(), "heal");
    assert_eq!(harness.keys()[1], Key::new(0.5, 1.0));
    harness.assert_shows("unsaved");
    assert_eq!(harness.file("heal.curve.ron"), CURVE);
    harness.drag("key 3", vec2(0.0, -40.0));
    harness.click("Undo");
    assert_eq!(harness.keys()[1].y, 1.0);
    assert_eq!(harness.keys()[2].y, 0.0);
    harness.click("Undo");
    assert_eq!(harness.running_node(), "patrol");
    harness.assert_hides("unsaved");
    harness.ui.key_press_modifiers(Modifiers::COMMAND | Modifiers::SHIFT, egui::Key::Z);
    harness.ui.run_steps(3);
    assert_eq!(harness.running_node(), "heal");
}

#[test]
fn keys_are_added_and_deleted_but_the_last_stays() {
    let mut harness = EditorHarness::new();
    let position = harness.centre_of("key 2").lerp(harness.centre_of("key 3"), 0.5) - vec2(0.0, 60.0);
    for pressed in [true, false, true, false] {
        harness.set_button(position, PointerButton::Primary, pressed);
    }
    harness.ui.run_steps(20);
    assert_eq!(harness.keys()[2].x, 0.75);
    harness.click("Add key");
    assert_eq!(harness.keys().iter().map(|key| key.x).collect::<Vec<_>>(), [0.0, 0.25, 0.5, 0.75, 1.0]);
    harness.click("Delete key");
    for left in [3, 2, 1, 1] {
        let key = harness.centre_of("key 1");
        for pressed in [true, false] {
            harness.set_button(key, PointerButton::Secondary, pressed);
        }
        harness.ui.run_steps(20);
        assert_eq!(harness.keys().len(), left);
    }
    harness.click("Save");
    assert!(harness.file("heal.curve.ron").contains("// start"));
}

#[test]
fn a_key_takes_exact_numbers_a_kind_of_segment_and_a_dragged_slope() {
    let mut harness = EditorHarness::new();
    harness.click("key 2");
    harness.type_into("input field", "42");
    harness.type_into("score field", "0,125");
    harness.type_into("score field", "inf");
    harness.click("Step");
    assert_eq!(harness.keys()[1], Key::new(0.42, 0.125).with_next(Segment::Step));
    harness.click("key 1");
    harness.drag("slope out handle", vec2(0.0, 30.0));
    assert!(harness.keys()[0].slope_out.unwrap() < -1.0);
    harness.click("Automatic slopes");
    assert_eq!(harness.keys()[0].slope_out, None);
}

#[test]
fn a_preset_formula_is_edited_and_turned_into_keys() {
    let mut harness = EditorHarness::new();
    harness.click("Presets");
    harness.click("S fall");
    harness.type_into("midpoint field", "80");
    let formula = harness.curve();
    assert!(formula.keys().is_none());
    assert_eq!(formula.value_at(0.8), 0.5);
    harness.click("Turn into keys");
    assert!(harness.keys().len() > 2);
    assert!((harness.curve().value_at(0.7) - formula.value_at(0.7)).abs() < 0.005);
    harness.click("Save");
    assert_eq!(
        ResponseCurve::load(harness.folder.path().join("heal.curve.ron").to_str().unwrap()).unwrap(),
        harness.curve()
    );
    assert!(["// Kept.", "// start"].iter().all(|comment| harness.file("heal.curve.ron").contains(comment)));
}

#[test]
fn a_shared_curve_names_its_other_users_and_a_private_copy_leaves_them_alone() {
    let mut harness = EditorHarness::new();
    harness.assert_shows("Make a private copy");
    harness.assert_hides("shared with");
    let base = harness.world().resource::<AssetServer>().load("base.brain.ron");
    harness.world_mut().spawn((Bot::new(base), Health(60.0)));
    harness.wait_until(|harness| harness.shows("shared with base's heal"));
    harness.click("Make a private copy");
    harness.wait_until(|harness| !harness.shows("shared with"));
    harness.raise_middle_key();
    harness.click("Save");
    assert_eq!(harness.file("heal.curve.ron"), CURVE);
    assert_eq!(harness.file("heal_bot.curve.ron"), CURVE.replace("y: 0.1", "y: 1.0"));
    assert!(harness.file("bot.brain.ron").contains(r#"file: "heal_bot.curve.ron""#));
    assert_eq!(harness.file("base.brain.ron"), BASE);
    assert_eq!(harness.running_node(), "heal");
    assert!(harness.world().resource::<Brains>().problems().is_empty());
}

#[test]
fn a_curve_from_a_dropped_file_takes_the_place_of_the_one_on_the_plot() {
    let mut harness = EditorHarness::new();
    let mut drop_file = |name: &str, text: &str| {
        let path_buf = harness.folder.path().join(name);
        fs::write(&path_buf, text).unwrap();
        harness
            .world_mut()
            .write_message(FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf });
        harness.ui.run_steps(5);
        harness.labels()
    };
    assert!(drop_file("broken.csv", "0,1\n1,x").contains("Cannot open broken.csv: \"x\" is not a number"));
    assert!(drop_file("stats.csv", "---,10,30\nCalm,0,0\nPanic,8,4").contains("Curves in stats.csv"));
    harness.click("Panic");
    assert_eq!(harness.keys(), [Key::new(0.0, 1.0), Key::new(1.0, 0.0)]);
    assert_eq!(harness.running_node(), "heal");
    harness.assert_shows("ran from 10 to 30");
    harness.click("Undo");
    assert_eq!(harness.keys().len(), 3);
}

impl EditorHarness {
    /// Zooms the plot around a key, as a pinch or Ctrl and the wheel would.
    fn zoom_at(&mut self, key: &str, factor: f32) {
        self.ui.event(egui::Event::PointerMoved(self.centre_of(key)));
        self.ui.event(egui::Event::Zoom(factor));
        self.ui.run_steps(5);
    }
}

#[test]
fn a_zoomed_plot_hides_far_keys_and_drags_in_finer_steps_until_it_is_reset() {
    let mut harness = EditorHarness::new();
    let first_key = harness.centre_of("key 1");
    let height = (harness.centre_of("key 3") - first_key).y;
    harness.assert_hides("Reset zoom");

    harness.zoom_at("key 2", 10.0);
    harness.assert_hides("key 1");
    harness.assert_hides("unsaved");
    harness.drag("key 2", vec2(0.0, -0.25 * height));
    assert_eq!(harness.keys()[1], Key::new(0.5, 0.125));

    harness.click("Reset zoom");
    assert_eq!(harness.centre_of("key 1"), first_key);
    harness.assert_hides("Reset zoom");
}

#[test]
fn a_key_stops_at_the_edge_of_the_plot_unless_that_is_zoomed_out() {
    let mut harness = EditorHarness::new();
    harness.drag("key 3", vec2(100.0, 100.0));
    harness.assert_hides("unsaved");

    harness.zoom_at("key 1", 0.5);
    harness.drag("key 3", vec2(0.0, 200.0));
    assert_eq!(harness.keys()[2], Key::new(1.0, -1.0));
}

#[test]
fn the_zoom_is_limited_and_ends_when_another_node_is_selected() {
    let mut harness = EditorHarness::new();
    let first_key = harness.centre_of("key 1");
    let width = |harness: &EditorHarness| (harness.centre_of("key 3") - harness.centre_of("key 1")).x;
    let whole_width = width(&harness);
    harness.zoom_at("key 2", 1e-6);
    assert!(width(&harness) > whole_width / 11.0);

    harness.click("node patrol");
    harness.assert_hides("Reset zoom");
    harness.click("node heal");
    assert_eq!(harness.centre_of("key 1"), first_key);
}
