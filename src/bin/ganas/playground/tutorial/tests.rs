//! Every step of the tutorial, walked through the real interface with no window.

mod challenges;
mod ring;

use std::{env, fs, path::Path};

use super::*;
use crate::{
    playground::testing::{TestWindow, in_an_empty_folder},
    tutorial::FINISHED,
};

/// Opens a chapter by its number, as `ganas tutorial` does.
fn open(chapter: Option<usize>) -> TestWindow {
    let tutorial = Tutorial::resume(None, chapter).unwrap();
    TestWindow::open_with(&tutorial.map(), |app| add(app, tutorial))
}

fn tutorial(window: &TestWindow) -> &Tutorial {
    window.world().resource()
}

/// The chapter's name and the page's title.
fn page_name(window: &TestWindow) -> String {
    let tutorial = tutorial(window);
    format!("{}: {}", tutorial.chapter().name, tutorial.chapter().pages[tutorial.progress.page].title)
}

/// "Show me" clicks, drags and types on the same controls that a reader would.
fn do_step(window: &mut TestWindow) {
    let page = page_name(window);
    window.run_frames(100);
    assert!(!tutorial(window).is_page_done(), "{page} counts as done before it is");
    assert!(!window.shows("✔ Done"), "{page} counts as done before it is");

    window.click("Show me");
    window.wait_for(&format!("the pointer at {page}"), |window| tutorial(window).demo.is_none());
    window.wait_for(&format!("the step {page}"), |window| tutorial(window).is_page_done());
    window.run_frames(3);
}

fn do_chapter(window: &mut TestWindow) {
    let first = tutorial(window).progress.page;
    let count = tutorial(window).chapter().pages.len();
    for page in first..count {
        if page > first {
            window.click("Next");
        }
        assert_eq!(tutorial(window).progress.page, page, "{}", page_name(window));
        if tutorial(window).chapter().pages[page].step.is_some() {
            do_step(window);
        }
    }
    assert_files_are_finished(window);
}

fn go_to_next_chapter(window: &mut TestWindow) {
    window.click("Next chapter");
    window.wait_for_brains();
}

/// Where a drag ends, and how much momentum a run needs, differ a little from run to run.
fn without_numbers(text: &str) -> String {
    text.replace(|letter: char| letter.is_ascii_digit() || ".\r".contains(letter), "")
}

/// The shipped finished files are what the steps make. `GANAS_REWRITE=1` writes them anew.
fn assert_files_are_finished(window: &TestWindow) {
    let chapter = &tutorial(window).chapter().name;
    let work_folder = format!("{WORK_FOLDER}/{chapter}");
    let finished_folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tutorial/finished").join(chapter);
    let names = files::names_in(&work_folder, ".ron");
    for name in &names {
        let made = String::from_utf8(files::read(&format!("{work_folder}/{name}.ron")).unwrap()).unwrap();
        let finished_path = finished_folder.join(format!("{name}.ron"));
        if env::var_os("GANAS_REWRITE").is_some() {
            fs::create_dir_all(&finished_folder).unwrap();
            fs::write(&finished_path, &made).unwrap();
        }
        let finished = fs::read_to_string(finished_path).unwrap();
        assert_eq!(without_numbers(&made), without_numbers(&finished), "{chapter}/{name}");
    }
    assert_eq!(names.len(), fs::read_dir(finished_folder).unwrap().count(), "{chapter}");
    assert!(window.world().resource::<Brains>().problems().is_empty(), "{chapter}");
}

fn walk(chapters: &[usize]) {
    in_an_empty_folder(|| {
        let mut window = open(Some(chapters[0]));
        for (position, number) in chapters.iter().enumerate() {
            if position > 0 {
                go_to_next_chapter(&mut window);
            }
            assert_eq!(tutorial(&window).chapter().number, *number);
            do_chapter(&mut window);
        }
    });
}

#[test]
fn the_first_chapters_are_walked_in_turn() {
    walk(&[0, 1, 2, 3, 4, 5]);
}

#[test]
fn a_reader_can_join_at_the_sixth_and_walk_on_into_football() {
    walk(&[6, 7, 8, 9, 10, 11]);
}

#[test]
fn the_football_chapter_is_walked() {
    walk(&[11]);
}

#[test]
fn the_further_chapters_are_walked_in_turn() {
    walk(&[17, 19, 20, 21]);
}

#[test]
fn no_chapter_starts_with_a_warning_that_it_does_not_teach() {
    const ABOUT_A_WARNING: [usize; 1] = [8];
    in_an_empty_folder(|| {
        let mut warned = Vec::new();
        for chapter in book::read(Language::En) {
            let mut window = open(Some(chapter.number));
            window.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(4.0);
            window.run_frames(200);
            if window.shows("Lint ⚠") {
                warned.push(chapter.number);
            }
        }
        assert_eq!(warned, ABOUT_A_WARNING);
    });
}

#[test]
fn both_languages_have_the_same_steps_and_each_has_its_tasks_and_its_three_parts() {
    let english = book::read(Language::En);
    let spanish = book::read(Language::Es);
    let outline = |book: &[Chapter]| -> Vec<(Option<String>, usize)> {
        let pages = book.iter().flat_map(|chapter| &chapter.pages);
        pages.map(|page| (page.step.clone(), page.paragraphs.len())).collect()
    };
    assert_eq!(english.len(), 21);
    assert_eq!(outline(&english), outline(&spanish));

    for chapter in &english {
        assert!(FINISHED.contains(&chapter.name));
        for page in &chapter.pages {
            let Some(step) = &page.step else { continue };
            if challenge::goal(&chapter.name, step).is_some() {
                continue;
            }
            assert!(!lessons::tasks(&chapter.name, step).is_empty(), "{} {step}", chapter.name);
            assert_eq!(page.paragraphs.len(), 3, "{} {step}", chapter.name);
        }
    }
}

#[test]
fn a_wrong_edit_does_not_count_and_next_waits() {
    in_an_empty_folder(|| {
        let mut window = open(Some(5));
        window.click_each(&["Next", "Build", "add a curve", "health", "Next"]);
        assert!(window.shows("unsaved"));
        assert!(!tutorial(&window).is_page_done());
        assert_eq!(tutorial(&window).progress.page, 1);

        window.click_each(&["Undo", "add a curve", "player_size", "Next"]);
        assert_eq!(tutorial(&window).progress.page, 2);
    });
}

#[test]
fn undo_does_not_reach_into_the_last_chapter() {
    in_an_empty_folder(|| {
        let mut window = open(Some(2));
        do_chapter(&mut window);
        go_to_next_chapter(&mut window);
        window.click("Undo");
        assert!(!window.shows("unsaved"));
        assert!(!window.shows("Saved"));
    });
}

#[test]
fn show_me_finds_a_free_name_when_the_first_bot_is_made_again() {
    in_an_empty_folder(|| {
        let mut window = open(Some(4));
        do_chapter(&mut window);
        window.click_each(&["chapter", "Start this chapter over"]);
        window.wait_for_brains();
        window.click("Next");
        do_step(&mut window);
    });
}

#[test]
fn progress_is_remembered_as_far_as_it_is_saved_and_a_chapter_can_start_over() {
    in_an_empty_folder(|| {
        let mut window = open(Some(2));
        window.click("Next");
        do_step(&mut window);
        assert_eq!(page_name(&open(None)), "02-curves: Drag a key");
        window.click_each(&["Save", "Español"]);

        let mut window = open(None);
        assert_eq!(page_name(&window), "02-curves: Empieza con una forma ya hecha");
        window.click_each(&["English", "chapter", "Start this chapter over", "Save", "Next"]);
        assert_eq!(
            files::read(&format!("{WORK_FOLDER}/02-curves/red.brain.ron")).unwrap(),
            files::read("tutorial/start/02-curves/red.brain.ron").unwrap()
        );
        do_step(&mut window);
    });
}
