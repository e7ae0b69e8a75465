//! Our own kinds of file, and XML trees, that are dropped on the window.

use super::*;

const RESTING: &str = r#"(nodes: [(id: "rest", score: Constant(1), then: Action("idle"))])"#;

fn drop_file(harness: &mut EditorHarness, name: &str, text: &str) {
    let elsewhere = tempfile::tempdir().unwrap();
    let path_buf = elsewhere.path().join(name);
    fs::write(&path_buf, text).unwrap();
    harness.world_mut().write_message(FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf });
    harness.ui.run_steps(2);
}

fn xml_tree(action: &str) -> String {
    format!(r#"<root BTCPP_format="4"><BehaviorTree ID="Main"><{action}/></BehaviorTree></root>"#)
}

fn unsaved_paths(harness: &EditorHarness) -> Vec<String> {
    Editor::unsaved_files(harness.world()).iter().map(|file| file.path().to_owned()).collect()
}

#[test]
fn a_dropped_brain_goes_to_the_selected_bot_and_replaces_no_file() {
    let mut harness = EditorHarness::new();
    drop_file(&mut harness, "base.brain.ron", RESTING);
    assert_eq!(unsaved_paths(&harness), ["base_2.brain.ron"]);
    harness.wait_until(|harness| harness.shows("rest wins"));

    harness.click("Undo");
    harness.wait_until(|harness| harness.shows("patrol wins"));
    assert!(unsaved_paths(&harness).is_empty());
    assert_eq!(harness.file("base.brain.ron"), BASE);
}

#[test]
fn each_import_of_xml_gets_a_folder_of_its_own() {
    let mut harness = EditorHarness::new();
    drop_file(&mut harness, "guard.xml", &xml_tree("fly"));
    harness.assert_shows("which cannot run here");
    assert_eq!(harness.running_node(), "patrol");

    drop_file(&mut harness, "guard.xml", &xml_tree("idle"));
    harness.assert_shows("This bot now runs guard_2/");
    assert_eq!(unsaved_paths(&harness).len(), 2);
}

#[test]
fn a_curve_file_of_ours_is_offered_for_the_plot() {
    let mut harness = EditorHarness::new();
    drop_file(&mut harness, "level.curve.ron", "(shape: Keys([(x: 0, y: 0.4), (x: 1, y: 0.6)]))");
    harness.ui.run_steps(3);
    harness.click("level");
    assert_eq!(harness.keys(), [Key::new(0.0, 0.4), Key::new(1.0, 0.6)]);
}
