//! The map's tools in the lab and the campus, worked with the mouse.

use std::fs;

use bevy::prelude::*;
use ganas::prelude::*;

use crate::{
    games::{campus::Building, roster::Roster},
    playground::{
        selected_name,
        testing::{TestWindow, in_an_empty_folder},
    },
};

fn start_editing(map: &str) -> TestWindow {
    let mut window = TestWindow::open(map);
    window.click("Edit map");
    window
}

fn use_tool(window: &mut TestWindow, tool: &str, from: [f32; 2], to: [f32; 2]) {
    window.click(tool);
    window.drag_on_map(from.into(), to.into());
}

fn click_with(window: &mut TestWindow, tool: &str, at: [f32; 2]) {
    use_tool(window, tool, at, at);
}

#[test]
fn the_lab_gets_a_wall_a_soldier_and_a_crate_which_are_saved_and_undone() {
    in_an_empty_folder(|| {
        let mut window = start_editing("stealth");
        let before = window.world().resource::<Roster>().map.file.source().text().to_owned();
        use_tool(&mut window, "Wall", [2.5, 4.5], [5.5, 4.5]);
        click_with(&mut window, "Soldier", [27.5, 11.5]);
        assert_eq!(selected_name(window.world()).as_deref(), Some("soldier 1"));
        click_with(&mut window, "Patrol point", [30.5, 11.5]);
        click_with(&mut window, "Crate: square", [6.5, 10.5]);
        use_tool(&mut window, "Move", [13.5, 9.7], [15.5, 11.5]);
        click_with(&mut window, "Remove", [40.0, 12.0]);
        assert!(!window.world().resource::<GridTerrain>().grid().is_floor([4, 4]));

        window.click_each(&["Done: run it", "Save"]);
        let saved = fs::read_to_string("maps/stealth.map.ron").unwrap();
        for text in ["patrol: [(30.5, 11.5)]", r#"("square", (6.5, 10.5))"#, r#"("round", (15.5, 11.5))"#] {
            assert!(saved.contains(text), "{text} is not in {saved}");
        }
        assert!(!saved.contains("Vega"));
        assert!(!window.world().resource::<Roster>().clock.elapsed().is_zero());

        // egui does not see this test's mouse, so it takes the stroke's two frames for two edits.
        window.click_each(&["Undo"; 7]);
        assert_eq!(window.world().resource::<Roster>().map.file.source().text(), before);
    });
}

#[test]
fn the_campus_gets_a_door_and_a_desk_and_its_blocks_move_as_one() {
    in_an_empty_folder(|| {
        let mut window = start_editing("campus");
        let objects = window.world().resource::<Building>().objects.len();
        use_tool(&mut window, "Floor", [13.5, 4.5], [13.5, 5.5]);
        click_with(&mut window, "Door", [13.5, 4.5]);
        click_with(&mut window, "desk", [60.5, 25.5]);
        use_tool(&mut window, "Move", [29.0, 17.0], [30.5, 16.5]);
        assert_eq!(window.world().resource::<Building>().objects.len(), objects + 1);

        use_tool(&mut window, "Move", [5.0, 2.3], [7.5, 2.5]);
        assert!(window.shows("Not done: this point is in a wall"));

        click_with(&mut window, "Door", [35.5, 14.5]);
        assert!(window.shows("Not done. Click in a gap"));

        window.click("Save");
        let saved = fs::read_to_string("maps/campus.map.ron").unwrap();
        for text in ["((13, 4), (13, 5))", "from: (60.5, 25.5)", "from: (30, 16), to: (51, 23)"] {
            assert!(saved.contains(text), "{text} is not in {saved}");
        }
    });
}
