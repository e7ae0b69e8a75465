//! Each challenge fails as it starts, and passes with its solution.

use ganas::file::Source;

use super::*;

fn judge(window: &mut TestWindow) -> f64 {
    let result = |window: &TestWindow| tutorial(window).attempt.as_ref().unwrap().result.clone();
    window.click("Judge my bot");
    window.wait_for("the verdict", |window| result(window).is_some());
    window.run_frames(2);
    result(window).unwrap().unwrap()
}

fn solve(window: &mut TestWindow) {
    let chapter = tutorial(window).chapter().name.clone();
    let mut solution = Vec::new();
    for (path, content) in files::shipped_in(&format!("tutorial/finished/{chapter}")) {
        solution.push(Source::decode(&path.replace("tutorial/finished", WORK_FOLDER), content).unwrap());
    }
    Editor::replace_files(window.world_mut(), &solution);
    window.click("Save");
}

#[test]
fn each_challenge_can_be_solved_and_is_not_solved_at_the_start() {
    in_an_empty_folder(|| {
        for number in 23..=27 {
            let mut window = open(Some(number));
            window.click("Next");
            let before = judge(&mut window);
            assert!(!tutorial(&window).is_page_done(), "{number} starts at {before}");
            assert!(window.shows("not enough yet"));

            solve(&mut window);
            let after = judge(&mut window);
            assert!(tutorial(&window).is_page_done(), "the solution of {number} gets {after}");
        }
    });
}

#[test]
fn hints_come_one_at_a_time() {
    in_an_empty_folder(|| {
        let mut window = open(Some(25));
        window.click("Next");
        assert!(!window.shows("walks past good coins"));

        window.click("Hint");
        assert!(window.shows("walks past good coins"));
        assert!(!window.shows("each metre walked"));
    });
}

#[test]
fn each_challenge_states_the_limit_that_it_is_judged_by_and_has_hints() {
    let mut challenges = 0;
    for chapter in [Language::En, Language::Es].into_iter().flat_map(book::read) {
        let Some(goal) = challenge::goal(&chapter.name, "challenge") else { continue };
        let paragraphs = &chapter.pages[1].paragraphs;
        assert!(paragraphs[0].iter().any(|span| span.text == goal.limit.to_string()), "{}", chapter.name);
        assert!(paragraphs.len() > 2, "{}", chapter.name);
        challenges += 1;
    }
    assert_eq!(challenges, 10);
}
