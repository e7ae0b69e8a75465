//! The editor over the real arena, worked by clicks and typing with no window.

use std::{fs, time::Duration};

use ganas::prelude::*;

use crate::{
    games::{
        arena::{self, ArenaMap, ArenaRun, ArenaSummary, FIRST_MAP},
        grid_game::Setup,
    },
    playground::testing::{TestWindow, in_an_empty_folder},
};

const MAP_FILE: &str = "maps/utility_simple.map.ron";

/// The first map, with Red selected and the Build tab open.
fn open_build_tab() -> TestWindow {
    let mut window = TestWindow::open(FIRST_MAP);
    window.click("Build");
    window
}

/// What `ganas sim --json` says of Red, from the saved files.
fn simulate_red() -> serde_json::Value {
    let map = ArenaMap::open(MAP_FILE).unwrap();
    let steps = Duration::from_secs(120).div_duration_f64(map.step) as u32;
    let mut app = arena::headless(map, Setup::default());
    for _ in 0..steps {
        arena::step(app.world_mut());
    }
    serde_json::to_value(ArenaSummary::of(app.world())).unwrap()["bots"][1].clone()
}

#[test]
fn a_bot_built_from_an_empty_brain_by_clicks_and_typing_patrols_flees_and_heals() {
    in_an_empty_folder(|| {
        let mut window = open_build_tab();
        window.click("New…");
        window.type_into("name of the new brain", "mine");
        window.click_each(&["Empty brain", "Add node"]);
        window.type_into("name field", "stroll");
        window.click_each(&["what it does", "patrol"]);
        window.type_into("value of part 1", "0.3");

        window.click("Add node");
        window.type_into("name field", "flee");
        window.click_each(&["what it does", "run_away"]);
        window.click_each(&["from list", "player"]);
        window.click_each(&["add a curve", "player_distance", "Presets", "Early fall"]);
        window.click_each(&["Timing, rank and targets", "commitment", "until done"]);

        window.click("Add node");
        window.type_into("name field", "mend");
        window.click_each(&["what it does", "fetch_medkit"]);
        window.click_each(&["add a curve", "health", "shape of part 1", "Fall", "Save"]);

        assert!(fs::read_to_string(MAP_FILE).unwrap().contains(r#"brain: "../brains/mine.brain.ron""#));
        let red = simulate_red();
        for node in ["stroll", "flee", "mend"] {
            assert!(red["nodes"][node].as_f64() > Some(1.0), "{red}");
        }
        assert!(red["medkits"].as_u64() > Some(0), "{red}");
    });
}

#[test]
fn a_bots_own_modifier_is_saved_in_the_map_and_follows_a_renamed_node() {
    in_an_empty_folder(|| {
        let before = ArenaMap::open(FIRST_MAP).unwrap().file.source().text().to_owned();
        let mut window = open_build_tab();
        window.type_into("modifier for this bot", "2");
        window.type_into("name field", "mend");

        let world = window.world();
        let red = world.get::<Bot>(world.resource::<ArenaRun>().bots[1]).unwrap();
        assert_eq!(red.personality().modifier("mend"), 2.0);
        let problems = world.resource::<Brains>().problems();
        assert!(problems.is_empty(), "{problems}");

        window.click("Save");
        assert!(simulate_red()["nodes"]["mend"].as_f64() > Some(60.0));

        window.click_each(&["Undo", "Undo", "Save"]);
        assert_eq!(fs::read_to_string(MAP_FILE).unwrap(), before);
    });
}
