//! Coaching and replays, in the window.

use ganas::rewind::Rewind;

use super::*;
use crate::playground::testing::{TestWindow, in_an_empty_folder};

fn open_paused() -> TestWindow {
    let mut window = TestWindow::open("football");
    window.world_mut().resource_mut::<Time<Virtual>>().pause();
    window.wait_for_brains();
    window
}

fn game(window: &TestWindow) -> &Match {
    window.world().resource()
}

fn play_until(window: &mut TestWindow, condition: impl Fn(&Match) -> bool) {
    while !condition(game(window)) {
        assert!(game(window).phase != MatchPhase::FullTime);
        assert!(Rewind::step(window.world_mut()));
    }
    window.run_frames(3);
}

fn hash(window: &TestWindow) -> String {
    FootballSummary::of(window.world()).hash
}

/// A goal from open play may be a deflection, for which nobody chose to shoot.
fn score_a_penalty(window: &mut TestWindow) {
    while game(window).journal.goals.is_empty() {
        let shots_before = game(window).journal.teams[0].shots.len();
        window.world_mut().resource_mut::<Match>().award(RestartKind::Penalty, 0, pitch::PENALTY_SPOT);
        play_until(window, |game| game.journal.teams[0].shots.len() > shots_before);
    }
}

#[test]
fn a_replay_says_when_the_goal_is_not_scored_again() {
    in_an_empty_folder(|| {
        let mut window = open_paused();
        score_a_penalty(&mut window);
        let goal_time = game(&window).now;
        window.click("Replay");
        window.world_mut().resource_mut::<Time<Virtual>>().pause();
        window.world_mut().resource_mut::<Match>().award(RestartKind::GoalKick, 1, Vec2::new(47.0, 0.0));
        play_until(&mut window, |game| game.now > goal_time + 1.0);
        assert!(window.shows("This time there is no goal"));
    });
}

#[test]
fn a_goal_is_replayed_as_it_was_and_the_match_then_goes_on_from_where_it_was_left() {
    in_an_empty_folder(|| {
        let mut window = open_paused();
        score_a_penalty(&mut window);
        let goal_time = game(&window).now;
        let scored = game(&window).journal.goals[0];
        let at_goal = hash(&window);
        play_until(&mut window, |game| game.now > goal_time + 90.0);
        let left_at = game(&window).now;

        window.click("Replay");
        window.world_mut().resource_mut::<Time<Virtual>>().pause();
        // The click has let some frames go by, in which a stoppage may have been hurried.
        assert!((1.0..12.0).contains(&(goal_time - game(&window).now)));
        play_until(&mut window, |game| game.now > scored.chosen_at - game.step / 2.0);
        let scorer = window.world().get::<Bot>(game(&window).players[scored.by].entity).unwrap();
        assert_eq!(scorer.activity(), Some("ball/penalty"));
        assert!(window.shows("This is when he chose to shoot"));
        play_until(&mut window, |game| game.now >= goal_time);
        assert_eq!(hash(&window), at_goal);
        assert!(window.shows("The goal is scored again"));

        window.click("Back to the match");
        assert_eq!(game(&window).now, left_at);
        assert!(!window.shows("Back to the match"));
    });
}

#[test]
fn a_style_is_changed_while_the_match_goes_on_and_its_mentality_can_be_undone() {
    in_an_empty_folder(|| {
        let mut window = open_paused();
        play_until(&mut window, |game| game.now > 10.0);
        window.click_each(&["Coach", "style", "possession"]);
        window.wait_for_brains();
        play_until(&mut window, |game| game.now > 11.0);

        let brain_of = |window: &TestWindow, index: usize| {
            let bot = window.world().get::<Bot>(game(window).players[index].entity).unwrap();
            bot.brain().path().unwrap().to_string()
        };
        assert!(game(&window).now < 12.0);
        assert_eq!(brain_of(&window, STRIKER), "brains/football/possession.brain.ron");
        assert_eq!(brain_of(&window, AWAY_BACK), "brains/football/stock.brain.ron");
        assert!(game(&window).plans[0].mentality() > 0.2);

        Rewind::go_to(window.world_mut(), Duration::from_secs(5)).unwrap();
        play_until(&mut window, |game| game.now > 11.0);
        window.click("Undo");
        assert_eq!(game(&window).plans[0].mentality(), 0.0);
    });
}

#[test]
fn a_dragged_player_takes_his_new_place_and_the_map_keeps_it() {
    in_an_empty_folder(|| {
        let mut window = open_paused();
        window.click("Coach");
        let before = game(&window).players[MIDFIELDER].post.offset;
        window.drag("home of left midfielder", Vec2::X * 40.0);
        assert!(game(&window).players[MIDFIELDER].post.offset.x > before.x + 0.3);
        assert_eq!(game(&window).players[MIDFIELDER + TEAM_SIZE].post.offset, before);

        let dragged = game(&window).players[MIDFIELDER].post.offset;
        window.click("Save");
        let saved = FootballMap::read("football", &maps::parse("football").unwrap()).unwrap();
        assert_eq!(saved.plans()[0].posts[0][MIDFIELDER].offset, dragged);
    });
}
