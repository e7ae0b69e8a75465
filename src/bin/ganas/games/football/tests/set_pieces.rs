//! Free kicks, penalties and corners.

use super::*;
use crate::games::football::{pitch::GOAL, state::Purpose};

/// Values of the input `routine`, as the stock brain reads them at a corner.
const NEAR_POST: f32 = 0.1;
const FAR_POST: f32 = 0.8;
const SHORT: f32 = 0.95;

/// Sets up a corner for the home team, from the side on which y is positive.
fn set_up_corner(drill: &mut Drill, seed: u64, routine: f32) {
    drill.set_up_restart(seed, RestartKind::Corner, pitch::HALF - 0.3);
    drill.game().routine = routine;
}

fn is_in_their_box(player: &Player) -> bool {
    pitch::is_in_own_box(-player.at)
}

#[test]
fn a_goal_counts_straight_from_a_direct_free_kick_and_not_from_an_indirect_one_or_a_throw_in() {
    let mut drill = Drill::new();
    for (kind, next) in [
        (RestartKind::FreeKick, RestartKind::KickOff),
        (RestartKind::IndirectFreeKick, RestartKind::GoalKick),
        (RestartKind::ThrowIn, RestartKind::GoalKick),
    ] {
        drill.set_up(0, &[(STRIKER, [34.0, 0.0])]);
        drill.game().award(kind, 0, Vec2::new(35.0, 0.0));
        drill.game().strike(STRIKER, Vec3::X * 25.0, Purpose::Clearance);
        assert!(drill.play_until(3.0, Drill::is_dead));
        assert_eq!(drill.restart_kind(), Some(next));
    }
}

#[test]
fn a_wall_stands_ten_yards_off_and_is_larger_for_a_better_chance() {
    let mut drill = Drill::new();
    let mut wall_size = |spot: Vec2| {
        drill.set_up_restart(0, RestartKind::FreeKick, spot);
        drill.wait_for_whistle();
        let wall: Vec<usize> =
            (TEAM_SIZE..2 * TEAM_SIZE).filter(|index| drill.node(*index) == "set_piece/wall").collect();
        for &index in &wall {
            let at = drill.game().players[index].at;
            assert!((8.4..10.5).contains(&at.distance(spot)), "{at}");
            assert!(at.distance(GOAL) < spot.distance(GOAL) - 7.0, "{at}");
        }
        wall.len()
    };
    let in_front_of_goal = wall_size(Vec2::new(33.0, 2.0));
    let out_wide = wall_size(Vec2::new(36.0, 26.0));
    assert!((4..=5).contains(&in_front_of_goal), "{in_front_of_goal}");
    assert!((1..=2).contains(&out_wide), "{out_wide}");
    assert_eq!(wall_size(Vec2::new(0.0, 10.0)), 0);
}

#[test]
fn about_seven_penalties_in_ten_are_scored_with_everyone_else_out_of_the_box() {
    let mut drill = Drill::new();
    let mut goals = 0;
    for seed in 0..200 {
        drill.set_up_restart(seed, RestartKind::Penalty, pitch::PENALTY_SPOT);
        drill.wait_for_whistle();
        let in_box: Vec<usize> = drill
            .game()
            .on_pitch()
            .filter(|player| is_in_their_box(player))
            .map(|player| player.index)
            .collect();
        assert_eq!(in_box, [STRIKER, AWAY_KEEPER]);
        assert!(drill.play_until(6.0, |drill| !drill.game().journal.teams[0].shots.is_empty()));
        goals += drill.game().score[0];
    }
    assert!((124..=164).contains(&goals), "{goals}");
}

#[test]
fn at_a_corner_both_teams_fill_the_box_and_it_is_crossed() {
    let mut drill = Drill::new();
    let mut headers_at_goal = 0;
    for seed in 0..SEEDS {
        let side = if seed % 2 == 0 { 1.0 } else { -1.0 };
        drill.set_up_restart(seed, RestartKind::Corner, (pitch::HALF - 0.3) * Vec2::new(1.0, side));
        drill.game().routine = NEAR_POST.lerp(FAR_POST, seed as f32 / SEEDS as f32);
        drill.wait_for_whistle();
        let in_box =
            [0, 1].map(|team| drill.game().team(team).filter(|player| is_in_their_box(player)).count());
        assert!((4..=7).contains(&in_box[0]), "{in_box:?}");
        assert!(in_box[1] > in_box[0], "{in_box:?}");

        assert!(drill.play_until(4.0, |drill| drill.game().journal.teams[0].crosses == 1));
        let is_headed_at_goal = |drill: &mut Drill| {
            let game = drill.game();
            game.is_shot_in_flight() && game.flight.is_some_and(|flight| flight.is_header)
        };
        headers_at_goal += u64::from(drill.play_until(3.0, is_headed_at_goal));
    }
    assert!((2..SEEDS / 2).contains(&headers_at_goal), "{headers_at_goal}");
}

#[test]
fn those_who_have_scored_are_out_of_the_centre_circle_by_the_kick_off() {
    let mut drill = Drill::new();
    for seed in 0..5 {
        drill.set_up_restart(seed, RestartKind::KickOff, Vec2::ZERO);
        for player in &mut drill.game().players[TEAM_SIZE + 1..] {
            player.at.x -= 42.0;
        }
        drill.wait_for_whistle();
        for player in &drill.game().players[TEAM_SIZE..] {
            assert!(player.at.length() > 9.0, "{} is at {}", player.name, player.at);
        }
    }
}

#[test]
fn a_penalty_is_struck_at_the_end_of_a_run_up_and_the_keeper_dives() {
    let mut drill = Drill::new();
    drill.set_up_restart(0, RestartKind::Penalty, pitch::PENALTY_SPOT);
    drill.wait_for_whistle();
    let metres_behind = pitch::PENALTY_SPOT.x - drill.game().players[STRIKER].at.x;
    assert!(metres_behind > 2.5, "{metres_behind}");

    drill.wait_for_kick();
    let game = drill.game();
    assert!(game.players[STRIKER].velocity.x > 2.0, "{}", game.players[STRIKER].velocity);
    assert!(game.players[AWAY_KEEPER].is_lunging(game.now));
}

#[test]
fn at_a_corner_the_posts_and_the_edge_of_the_box_are_manned_and_the_attackers_make_runs() {
    let mut drill = Drill::new();
    for seed in 0..6 {
        set_up_corner(&mut drill, seed, if seed % 2 == 0 { NEAR_POST } else { FAR_POST });
        drill.wait_for_whistle();
        let on_posts = drill.positions_in(1, "set_piece/guard_post");
        assert_eq!(on_posts.len(), 2);
        assert!(on_posts.iter().all(|at| at.distance(GOAL) < 5.0), "{on_posts:?}");
        let lurking = drill.positions_in(0, "set_piece/lurk");
        assert!(lurking.iter().any(|at| (18.0..23.0).contains(&at.distance(GOAL))), "{lurking:?}");

        drill.wait_for_kick();
        let is_running_in = |player: &&Player| is_in_their_box(player) && player.velocity.x > 1.5;
        let runners = drill.game().team(0).filter(is_running_in).count();
        assert!(runners >= 2, "{runners}");
    }
}

#[test]
fn at_a_corner_the_attackers_gather_towards_the_post_that_the_routine_calls_for() {
    let mut drill = Drill::new();
    let mut metres_towards_the_corner = |routine: f32| {
        set_up_corner(&mut drill, 0, routine);
        drill.wait_for_whistle();
        let attackers = drill.positions_in(0, "set_piece/attack");
        attackers.iter().map(|at| at.y).sum::<f32>() / attackers.len() as f32
    };
    let for_near_post = metres_towards_the_corner(NEAR_POST);
    let for_far_post = metres_towards_the_corner(FAR_POST);
    assert!(for_near_post > 1.0, "{for_near_post}");
    assert!(for_far_post < -1.0, "{for_far_post}");
}

#[test]
fn for_a_short_corner_a_full_back_comes_for_the_pass_and_a_defender_goes_out() {
    let mut drill = Drill::new();
    for seed in 0..6 {
        set_up_corner(&mut drill, seed, SHORT);
        drill.wait_for_whistle();
        for (team, node) in [(0, "set_piece/come_short"), (1, "set_piece/guard_short")] {
            let positions = drill.positions_in(team, node);
            assert_eq!(positions.len(), 1, "{node}");
            assert!(positions[0].distance(pitch::HALF) < 15.0, "{node} is at {}", positions[0]);
        }
        drill.wait_for_kick();
        assert_eq!(drill.game().journal.teams[0].crosses, 0);
    }
}

#[test]
fn at_a_kick_off_only_the_forwards_stand_near_the_halfway_line() {
    let mut drill = Drill::new();
    drill.set_up_restart(0, RestartKind::KickOff, Vec2::ZERO);
    drill.wait_for_whistle();
    let game = drill.game();
    let is_near_the_line = |player: &&Player| player.at.x.abs() < 6.0;
    let names: Vec<&str> = game.team(0).filter(is_near_the_line).map(|player| &*player.name).collect();
    assert_eq!(names.len(), 3, "{names:?}");
}

#[test]
fn a_direct_free_kick_is_often_on_target_and_seldom_scored() {
    const KICKS: u64 = 100;
    let mut drill = Drill::new();
    let mut outcomes = Vec::new();
    for seed in 0..KICKS {
        drill.set_up_restart(seed, RestartKind::FreeKick, Vec2::new(31.0, 4.0));
        assert!(drill.play_until(35.0, |drill| !drill.game().journal.teams[0].shots.is_empty()));
        outcomes.push(drill.game().journal.teams[0].shots[0].outcome);
    }
    let count = |wanted: ShotOutcome| outcomes.iter().filter(|outcome| **outcome == wanted).count();
    assert!((1..=15).contains(&count(ShotOutcome::Goal)), "{}", count(ShotOutcome::Goal));
    assert!((20..=60).contains(&count(ShotOutcome::Saved)), "{}", count(ShotOutcome::Saved));
    assert!((5..=50).contains(&count(ShotOutcome::Blocked)), "{}", count(ShotOutcome::Blocked));
}

#[test]
fn some_goal_kicks_are_played_short_and_some_long() {
    let mut drill = Drill::new();
    let mut long = 0;
    for seed in 0..SEEDS {
        drill.set_up_restart(seed, RestartKind::GoalKick, Vec2::new(-47.0, 4.0));
        drill.wait_for_kick();
        long += u64::from(drill.game().ball.velocity.z > 5.0);
    }
    assert!((SEEDS / 5..SEEDS * 4 / 5).contains(&long), "{long}");
}

#[test]
fn a_goal_is_celebrated_by_the_corner_flag() {
    let mut drill = Drill::new();
    drill.set_up(0, &[(STRIKER, [44.0, 2.0]), (WINGER, [40.0, 12.0])]);
    drill.game().strike(STRIKER, Vec3::X * 25.0, Purpose::Clearance);
    assert!(drill.play_until(2.0, Drill::is_dead));
    drill.play_until(5.5, |_| false);

    let game = drill.game();
    let scorer = game.players[STRIKER].at;
    assert!(scorer.y > 15.0, "{scorer}");
    assert!(game.players[WINGER].at.distance(scorer) < 5.0, "{}", game.players[WINGER].at);
}
