//! Moving, closing and remembering the panels.

use super::*;

const SETTINGS: &str = ".ganas/workspace.ron";

impl EditorHarness {
    fn game_area(&self) -> egui::Rect {
        self.world().resource::<Editor>().free_area().unwrap()
    }

    /// Ticks or clears some panels in their menu.
    fn toggle_panels(&mut self, titles: &[&str]) {
        self.click("Panels");
        for title in titles {
            self.ui.get_by_role_and_label(egui::accesskit::Role::CheckBox, title).click();
            self.ui.run_steps(5);
        }
        self.ui.key_press(egui::Key::Escape);
        self.ui.run_steps(20);
    }

    fn reopened(self) -> Self {
        let folder = self.folder.clone();
        drop(self);
        Self::open(folder)
    }
}

#[test]
fn closed_panels_leave_their_room_to_the_game_until_they_are_opened_again() {
    let mut harness = EditorHarness::new();
    let usual = harness.game_area();
    assert!(!harness.folder.path().join(SETTINGS).exists());

    harness.toggle_panels(&["Curve", "All curves", "Decision map", "Cost"]);
    harness.assert_hides("key 1");
    assert!(harness.game_area().height() > usual.height() + 200.0);

    let mut harness = harness.reopened();
    harness.assert_hides("key 1");
    harness.toggle_panels(&["Curve"]);
    harness.assert_shows("key 1");
    assert_eq!(harness.game_area(), usual);
}

#[test]
fn a_tab_that_is_dragged_onto_the_game_gets_a_place_of_its_own_which_is_remembered() {
    let mut harness = EditorHarness::new();
    let usual = harness.game_area();
    harness.drag("Build", usual.center() - harness.centre_of("Build"));
    harness.click("Why");
    harness.assert_shows("Add node");
    harness.assert_shows("would win if");
    let narrower = harness.game_area();
    assert!(narrower.width() < usual.width() - 200.0);

    let mut harness = harness.reopened();
    assert_eq!(harness.game_area(), narrower);
    harness.click("Panels");
    harness.click("Reset the layout");
    assert_eq!(harness.game_area(), usual);
}

#[test]
fn a_closed_tab_comes_back_when_it_is_asked_for() {
    let mut harness = EditorHarness::with_tree();
    harness.toggle_panels(&["Build"]);
    harness.click("Tree");
    harness.click("walk, inactive");
    harness.assert_shows("Copy branch");
}

#[test]
fn a_damaged_layout_is_reported_and_left_alone() {
    for text in ["(arrangement: Some(Tabs([Side(Why)])))", "(closed: [Game])", "not a layout"] {
        let harness = EditorHarness::new();
        let usual = harness.game_area();
        fs::create_dir(harness.folder.path().join(".ganas")).unwrap();
        fs::write(harness.folder.path().join(SETTINGS), text).unwrap();

        let harness = harness.reopened();
        harness.assert_shows("since .ganas/workspace.ron cannot be used");
        assert_eq!(harness.game_area(), usual);
        assert_eq!(harness.file(SETTINGS), text);
    }
}
