//! Changing games through the bar's menu.

use std::{fs, path::Path, time::Duration};

use bevy::prelude::*;
use ganas::{prelude::*, scenario::Trace};

use super::{entities_in, resources_in};
use crate::playground::{
    Playground, fast_forward,
    testing::{TestWindow, in_an_empty_folder},
};

/// A map of each game. Each neighbouring pair has some name in common that means different things.
const MAPS: [&str; 4] = ["stealth", "utility_vs_tree", "campus", "football"];

/// Opens a window in which only [`fast_forward`] moves the game.
fn open_frozen(map: &str) -> TestWindow {
    TestWindow::open_with(map, |app| app.world_mut().resource_mut::<Playground>().is_frozen = true)
}

/// Plays the start of the run, and returns its trace with every input and value.
fn trace_of_run(window: &mut TestWindow) -> String {
    let world = window.world_mut();
    world.insert_resource(Trace::create(Path::new("trace"), true).unwrap());
    assert!(fast_forward(world, Duration::from_secs(15)));
    Trace::close(world).unwrap();
    window.run_frames(2);
    fs::read_to_string("trace").unwrap()
}

#[test]
fn a_game_gives_the_same_run_after_another_as_when_it_is_opened_directly() {
    in_an_empty_folder(|| {
        let mut window = open_frozen("football");
        trace_of_run(&mut window);
        for map in MAPS {
            window.choose_map(map);
            let problems = window.world().resource::<Brains>().problems();
            assert!(problems.is_empty(), "{map}: {problems}");

            let after_switch = trace_of_run(&mut window);
            let direct = trace_of_run(&mut open_frozen(map));
            assert_eq!(after_switch.lines().count(), 150, "{map}");
            for (after_switch, direct) in after_switch.lines().zip(direct.lines()) {
                assert_eq!(after_switch, direct, "{map}");
            }
        }
    });
}

#[test]
fn a_game_leaves_no_entities_or_resources_behind() {
    let mut window = TestWindow::open("football");
    let entities = entities_in(window.world_mut()).len();
    let resources = resources_in(window.world());
    for map in ["trial_change"].into_iter().chain(MAPS) {
        window.choose_map(map);
    }
    assert_eq!(entities_in(window.world_mut()).len(), entities);
    assert_eq!(resources_in(window.world()), resources);
}

#[test]
fn unsaved_edits_to_a_brain_and_a_map_survive_a_visit_to_another_game() {
    in_an_empty_folder(|| {
        let mut window = TestWindow::open("utility_simple");
        window.click("Build");
        window.type_into("modifier for this bot", "2");
        window.type_into("name field", "mend");

        window.choose_map("campus");
        assert!(window.shows("unsaved"));
        window.choose_map("utility_simple");
        let world = window.world();
        let red = world.get::<Bot>(world.resource::<Editor>().selected().unwrap()).unwrap();
        assert!(world.resource::<Brains>().get(red.brain()).unwrap().node("mend").is_some());
        assert_eq!(red.personality().modifier("mend"), 2.0);

        window.choose_map("football");
        window.click("Save");
        assert!(fs::read_to_string("maps/utility_simple.map.ron").unwrap().contains("\"mend\": 2"));
    });
}

#[test]
fn a_map_that_does_not_open_leaves_the_game_running() {
    in_an_empty_folder(|| {
        fs::create_dir("maps").unwrap();
        fs::write("maps/broken.map.ron", "(football: ").unwrap();
        let mut window = TestWindow::open("stealth");
        window.click_each(&["map", "broken"]);
        assert!(window.shows("That did not open"));
        assert_eq!(window.world().resource::<Playground>().map, "stealth");

        window.click("Restart");
        assert!(!window.shows("That did not open"));
    });
}
