//! Free kicks, penalties and corners.

use super::*;
use crate::games::football::{pitch::GOAL, state::Purpose};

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
        assert!(drill.play_until(4.0, |drill| !drill.game().journal.teams[0].shots.is_empty()));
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
