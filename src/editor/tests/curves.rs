//! The curve editor.

use super::*;

#[test]
fn an_untouched_editor_changes_nothing() {
    let mut bench = Bench::new();
    bench.click("key 1");
    let before = bench.world().resource::<Seen>().changes;
    bench.harness.run_steps(100);
    assert_eq!(bench.world().resource::<Seen>().changes, before);
    assert!(!bench.world().resource::<Editor>().has_unsaved_edits());
}

#[test]
fn a_drag_changes_the_decision_at_once_and_is_one_step_to_undo_and_redo() {
    let mut bench = Bench::new();
    bench.raise_middle_key();
    assert_eq!(bench.node(), "heal");
    assert_eq!(bench.keys()[1], Key::new(0.5, 1.0));
    assert!(bench.shows("unsaved"));
    assert!(bench.file("heal.curve.ron") == CURVE);
    bench.drag("key 3", vec2(0.0, -40.0));
    bench.click("Undo");
    assert_eq!(bench.keys()[1].y, 1.0);
    assert_eq!(bench.keys()[2].y, 0.0);
    bench.click("Undo");
    assert_eq!(bench.node(), "patrol");
    assert!(!bench.shows("unsaved"));
    bench.harness.key_press_modifiers(Modifiers::COMMAND | Modifiers::SHIFT, egui::Key::Z);
    bench.harness.run_steps(3);
    assert_eq!(bench.node(), "heal");
}

#[test]
fn keys_are_added_and_deleted_but_the_last_stays() {
    let mut bench = Bench::new();
    let spot = bench.place("key 2").lerp(bench.place("key 3"), 0.5) - vec2(0.0, 60.0);
    [true, false, true, false]
        .into_iter()
        .for_each(|pressed| bench.button(spot, PointerButton::Primary, pressed));
    bench.harness.run_steps(20);
    assert_eq!(bench.keys()[2].x, 0.75);
    bench.click("Add key");
    assert_eq!(bench.keys().iter().map(|key| key.x).collect::<Vec<_>>(), [0.0, 0.25, 0.5, 0.75, 1.0]);
    bench.click("Delete key");
    for left in [3, 2, 1, 1] {
        let key = bench.place("key 1");
        [true, false].into_iter().for_each(|pressed| bench.button(key, PointerButton::Secondary, pressed));
        bench.harness.run_steps(20);
        assert_eq!(bench.keys().len(), left);
    }
    bench.click("Save");
    assert!(bench.file("heal.curve.ron").contains("// start"));
}

#[test]
fn a_key_takes_exact_numbers_a_kind_of_segment_and_a_dragged_slope() {
    let mut bench = Bench::new();
    bench.click("key 2");
    bench.type_into("input field", "42");
    bench.type_into("score field", "0,125");
    bench.type_into("score field", "inf");
    bench.click("Step");
    assert_eq!(bench.keys()[1], Key::new(0.42, 0.125).with_next(Segment::Step));
    bench.click("key 1");
    bench.drag("slope out handle", vec2(0.0, 30.0));
    assert!(bench.keys()[0].slope_out.unwrap() < -1.0);
    bench.click("Automatic slopes");
    assert_eq!(bench.keys()[0].slope_out, None);
}

#[test]
fn a_preset_formula_is_edited_and_turned_into_keys() {
    let mut bench = Bench::new();
    bench.click("Presets");
    bench.click("S fall");
    bench.type_into("midpoint field", "80");
    let formula = bench.curve();
    assert!(formula.keys().is_none());
    assert_eq!(formula.value_at(0.8), 0.5);
    bench.click("Turn into keys");
    assert!(bench.keys().len() > 2);
    assert!((bench.curve().value_at(0.7) - formula.value_at(0.7)).abs() < 0.005);
    bench.click("Save");
    assert_eq!(
        ResponseCurve::load(bench.folder.path().join("heal.curve.ron").to_str().unwrap()).unwrap(),
        bench.curve()
    );
    assert!(["// Kept.", "// start"].iter().all(|comment| bench.file("heal.curve.ron").contains(comment)));
}

#[test]
fn a_shared_curve_names_its_other_users_and_a_private_copy_leaves_them_alone() {
    let mut bench = Bench::new();
    assert!(bench.shows("shared with base's heal"));
    bench.click("Make a private copy");
    bench.until(|bench| !bench.shows("shared with"));
    bench.raise_middle_key();
    bench.click("Save");
    assert_eq!(
        [bench.file("heal.curve.ron"), bench.file("heal_bot.curve.ron")],
        [CURVE.to_owned(), CURVE.replace("y: 0.1", "y: 1.0")]
    );
    assert!(bench.file("bot.brain.ron").contains(r#"file: "heal_bot.curve.ron""#));
    assert!(bench.file("base.brain.ron") == BASE);
    assert_eq!(bench.node(), "heal");
    assert!(bench.world().resource::<Brains>().problems().is_empty());
}

#[test]
fn a_curve_from_a_dropped_file_takes_the_place_of_the_one_on_the_plot() {
    let mut bench = Bench::new();
    let mut drop = |name: &str, text: &str| {
        let path_buf = bench.folder.path().join(name);
        fs::write(&path_buf, text).unwrap();
        bench
            .harness
            .state_mut()
            .world_mut()
            .write_message(FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf });
        bench.harness.run_steps(5);
        bench.labels()
    };
    assert!(drop("broken.csv", "0,1\n1,x").contains("Cannot open broken.csv: \"x\" is not a number"));
    assert!(drop("stats.csv", "---,10,30\nCalm,0,0\nPanic,8,4").contains("Curves in stats.csv"));
    bench.click("Panic");
    assert_eq!(bench.keys(), [Key::new(0.0, 1.0), Key::new(1.0, 0.0)]);
    assert_eq!(bench.node(), "heal");
    assert!(bench.shows("ran from 10 to 30"));
    bench.click("Undo");
    assert_eq!(bench.keys().len(), 3);
}
