//! Comparing and tuning each game by clicks, with no window and with short runs.

use std::{fs, path::Path};

use clap::Parser;
use ganas::prelude::*;

use super::*;
use crate::{
    Cli, Command, files,
    games::AllMaps,
    playground::testing::{TestWindow, in_an_empty_folder},
};

const RESULT_FOOTER: &str = "The same from a terminal";
const ARENA: &str = "utility_vs_tree";
const UTILITY_BRAIN: &str = "brains/utility.brain.ron";

fn has_verdict(window: &TestWindow) -> bool {
    window.world().resource::<Experiments>().has_verdict(window.world())
}

fn start_comparing(window: &mut TestWindow, seeds: &str, seconds: &str) {
    window.click("Compare");
    window.type_into("seeds", seeds);
    window.type_into("seconds a run", seconds);
    window.click(&format!("Compare over {seeds} seeds"));
}

fn compare(window: &mut TestWindow) {
    start_comparing(window, "2", "3");
    window.wait_for("the verdict", has_verdict);
    window.run_frames(3);
}

/// Opens the Tune tab, and asks for the smallest search that there is.
fn choose_tuning(window: &mut TestWindow, slot: &str, measure: &str) {
    window.click_each(&["Tune", "brain to tune", slot, "measure to tune", measure]);
    window.type_into("rounds", "1");
    window.type_into("seeds", "1");
    window.type_into("test seeds", "2");
    window.type_into("seconds a run", "1");
}

fn tune(window: &mut TestWindow) {
    window.click("Start tuning");
    window.wait_for("the search", |window| !window.world().resource::<Experiments>().tune.is_running());
    window.run_frames(3);
}

/// Runs a command that the panel shows, none of whose words may be quoted.
fn run_command(command: &str) {
    let Some(Command::Library(command)) = Cli::parse_from(command.split(' ')).command else {
        panic!("{command} is not one of the library's commands");
    };
    assert!(command.run(&AllMaps).is_ok());
}

fn compare_and_tune(map: &str, slot: &str, measure: &str) {
    in_an_empty_folder(|| {
        let mut window = TestWindow::open(map);
        compare(&mut window);
        assert!(window.shows(&format!("{map}: 2 seeds")));
        assert!(window.shows(&format!("{measure} (")));
        assert!(window.shows("no clear difference"));
        assert!(window.shows(&format!("ganas compare {map} --seeds 0..2 --seconds 3")));
        window.click("Save as a web page");
        assert!(fs::read_to_string("comparison.html").unwrap().contains("Verdict"));

        choose_tuning(&mut window, slot, measure);
        tune(&mut window);
        assert!(window.shows("On 2 seeds that it never trained on"));
        window.click("Save a copy");
        assert!(Path::new("tuned/report.html").is_file());
        assert!(window.shows(&format!("ganas compare {map} --use {slot}=tuned/")));

        window.click("Try it in the game");
        assert!(window.shows("now has the tuned curves"));
        assert!(window.world().resource::<Brains>().problems().is_empty());
        assert!(!has_verdict(&window));
        window.click("Undo");
        assert!(!window.world().resource::<Editor>().has_unsaved_edits());
        assert!(has_verdict(&window));
    });
}

#[test]
fn the_arena_is_compared_and_tuned() {
    compare_and_tune(ARENA, "utility", "deaths");
}

#[test]
fn football_is_compared_and_tuned() {
    compare_and_tune("football", "away", "goals");
}

#[test]
fn the_lab_is_compared_and_tuned() {
    compare_and_tune("stealth", "utility.soldier", "research done");
}

#[test]
fn the_campus_is_compared_and_a_cast_that_is_not_playing_is_tuned() {
    compare_and_tune("campus", "crammers.student", "tiredness");
}

#[test]
fn stop_keeps_the_seeds_that_have_finished() {
    in_an_empty_folder(|| {
        let mut window = TestWindow::open(ARENA);
        start_comparing(&mut window, "100000", "1");
        window.wait_for("a seed", |window| window.shows("of 100000 seeds done"));
        window.click("Stop");
        window.wait_for("the result", |window| window.shows(RESULT_FOOTER));
        assert!(window.shows("seeds finished: the comparison was stopped"));
        assert!(!has_verdict(&window));
    });
}

#[test]
fn a_search_can_be_stopped() {
    in_an_empty_folder(|| {
        let mut window = TestWindow::open(ARENA);
        choose_tuning(&mut window, "utility", "deaths");
        window.type_into("rounds", "100000");
        window.click_each(&["Start tuning", "Stop"]);
        window.wait_for("the search to stop", |window| window.shows("Stopped. No file has changed."));
    });
}

#[test]
fn the_teams_that_were_chosen_are_compared_and_are_in_the_command() {
    in_an_empty_folder(|| {
        let mut window = TestWindow::open("football");
        window.click_each(&["away team", "pressing"]);
        compare(&mut window);
        assert!(window.shows("stock against pressing:"));
        let command = "ganas compare football --use away=brains/football/teams/pressing.team.ron --seeds 0..2 --seconds 3";
        assert!(window.shows(command));
        run_command(command);

        window.click_each(&["away team", "possession"]);
        assert!(window.shows("has changed since this was played"));
    });
}

#[test]
fn a_neutral_measure_goes_the_way_that_is_chosen_and_the_command_tunes_the_same_brain() {
    in_an_empty_folder(|| {
        let mut window = TestWindow::open(ARENA);
        choose_tuning(&mut window, "utility", "switches");
        window.click("lower");
        tune(&mut window);
        let command = "ganas tune utility_vs_tree --contender utility --less switches --rounds 1 --seeds 1 \
                       --test-seeds 2 --seconds 1 --out tuned";
        assert!(window.shows(command));

        run_command(command);
        let read = |folder: &str| fs::read_to_string(format!("{folder}/utility.brain.ron")).unwrap();
        window.click("Save a copy");
        assert_eq!(read("tuned-2"), read("tuned"));
    });
}

#[test]
fn tuning_a_curve_that_another_brain_shares_gives_a_warning_in_sentences() {
    in_an_empty_folder(|| {
        let mut window = TestWindow::open("utility_simple");
        choose_tuning(&mut window, "green", "damage taken");
        tune(&mut window);
        assert!(
            window.shows("Warning: copying the tuned files over the originals would also change brains/red")
        );
        assert!(window.shows("What to do: keep the tuned folder whole"));
    });
}

#[test]
fn a_page_of_the_same_name_is_not_overwritten() {
    in_an_empty_folder(|| {
        fs::write("comparison.html", "mine").unwrap();
        let mut window = TestWindow::open(ARENA);
        compare(&mut window);
        window.click("Save as a web page");
        assert_eq!(fs::read_to_string("comparison.html").unwrap(), "mine");
        assert!(Path::new("comparison-2.html").is_file());
    });
}

#[test]
fn a_fault_in_a_file_is_shown_with_its_place() {
    in_an_empty_folder(|| {
        let mut window = TestWindow::open(ARENA);
        let text = String::from_utf8(files::read(UTILITY_BRAIN).unwrap()).unwrap();
        fs::create_dir("brains").unwrap();
        fs::write(UTILITY_BRAIN, text.replacen("nodes:", "nodez:", 1)).unwrap();
        start_comparing(&mut window, "2", "1");
        window.wait_for("the error", |window| window.shows(&format!("{UTILITY_BRAIN}:")));
        assert!(window.shows("nodez"));
    });
}

#[test]
fn a_measure_that_short_runs_never_take_is_refused_before_the_search() {
    in_an_empty_folder(|| {
        let mut window = TestWindow::open("campus");
        choose_tuning(&mut window, "steady.student", "passed");
        tune(&mut window);
        assert!(window.shows("\"passed\" has no value in runs of 1 s"));
    });
}

#[test]
fn the_default_work_is_less_on_a_larger_map() {
    let default_for =
        |map: &str, bots: usize| workload::for_comparing(&*crate::games::open(map).unwrap(), bots);
    let arena = default_for(ARENA, 3);
    assert_eq!(arena.seeds, 50);
    assert_eq!(arena.seconds, 120);

    let campus = default_for("campus", 219);
    assert_eq!(campus.seeds, 10);
    assert!(campus.seconds < 1440);
}
