//! A reader who does nothing but follow the ring.

use super::*;
use crate::playground::{MapCamera, current_view, tutorial::task::Gesture};

/// What the ring marks, once it has settled.
#[track_caller]
fn ringed(window: &mut TestWindow) -> Move {
    window.run_frames(10);
    let next =
        tutorial(window).next_move.clone().unwrap_or_else(|| panic!("no ring at {}", page_name(window)));
    assert!(next.control.is_in_view(), "{} is out of sight at {}", next.control.name, page_name(window));
    next
}

fn follow_ring_once(window: &mut TestWindow) {
    let Move { control, gesture, .. } = ringed(window);
    match gesture {
        Gesture::Click => window.click_at(control.area.center()),
        Gesture::Type(text) => {
            window.click_at(control.area.center());
            window.replace_text(text);
        }
        Gesture::Shoot => {
            let world = window.world_mut();
            let point = world.resource::<MapCamera>().to_map(control.area.center());
            current_view(world).shoot_at(world, point);
        }
        Gesture::Drag { .. } | Gesture::Watch => panic!("this reader does not drag or wait"),
    }
    window.run_frames(10);
}

/// Returns how many controls the reader used.
fn follow_ring(window: &mut TestWindow) -> usize {
    let mut moves = 0;
    while !tutorial(window).is_page_done() {
        follow_ring_once(window);
        moves += 1;
        assert!(moves < 20, "the ring goes round in circles at {}", page_name(window));
    }
    moves
}

/// Follows it through so many of the chapter's steps, and counts the clicks on Next too.
fn follow_ring_through(window: &mut TestWindow, steps: usize) -> usize {
    let mut moves = 0;
    for _ in 0..steps {
        window.click("Next");
        moves += 1 + follow_ring(window);
    }
    moves
}

#[test]
fn a_first_bot_takes_at_most_25_clicks_and_entries_from_the_first_screen() {
    in_an_empty_folder(|| {
        let mut window = open(None);
        let moves = follow_ring_through(&mut window, 5);
        assert!(moves <= 25, "{moves}");

        let saved = fs::read_to_string(format!("{WORK_FOLDER}/00-start/mine.brain.ron")).unwrap();
        assert!(saved.contains("fetch_medkit"));
    });
}

#[test]
fn the_ring_leads_into_sections_that_are_folded_and_out_of_sight() {
    in_an_empty_folder(|| {
        for (chapter, steps) in [(3, 4), (20, 5)] {
            let mut window = open(Some(chapter));
            follow_ring_through(&mut window, steps);
            assert!(window.shows("Next chapter"));
        }
    });
}

#[test]
fn the_ring_marks_no_item_of_the_wrong_menu() {
    in_an_empty_folder(|| {
        let mut window = open(Some(4));
        follow_ring_through(&mut window, 2);
        window.click("Next");
        while ringed(&mut window).control.name != "add a curve" {
            follow_ring_once(&mut window);
        }

        window.click("add to when");
        assert!(window.shows("health"));
        assert_ne!(ringed(&mut window).control.name, "health");
        follow_ring(&mut window);
    });
}

#[test]
fn the_ring_reopens_a_closed_tab_and_a_hidden_editor() {
    in_an_empty_folder(|| {
        let mut window = open(Some(0));
        window.click_each(&["Panels", "Build", "Panels", "Next"]);
        window.world_mut().resource_mut::<Editor>().set_open(false);
        assert_eq!(ringed(&mut window).control.name, "Panels");
        follow_ring(&mut window);
    });
}
