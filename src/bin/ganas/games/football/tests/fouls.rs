//! Fouls, advantage and cards.

use super::*;
use crate::games::football::{
    contact::Challenge,
    referee::{Card, Offence},
};

const TRIP: Offence = Offence { by: AWAY_BACK, on: STRIKER, recklessness: 0.0, keeps_ball: false };

/// The striker has the ball at `x`, with one defender on him and another behind that.
fn covered(x: f32) -> [(usize, [f32; 2]); 3] {
    [(STRIKER, [x, 5.0]), (AWAY_BACK, [x + 1.0, 5.0]), (AWAY_BACK + 1, [48.0, -15.0])]
}

#[test]
fn a_foul_gives_a_free_kick_where_it_was_and_a_penalty_in_the_box() {
    let mut drill = Drill::new();
    for (x, kind, spot) in [
        (20.0, RestartKind::FreeKick, Vec2::new(20.0, 5.0)),
        (40.0, RestartKind::Penalty, pitch::PENALTY_SPOT),
    ] {
        drill.set_up(0, &covered(x));
        drill.game().call_foul(TRIP);
        let restart = drill.game().restart().unwrap();
        assert_eq!(restart.kind, kind);
        assert_eq!(restart.spot, spot);
        assert!(restart.taker < TEAM_SIZE);
        assert_eq!(drill.game().journal.teams[1].fouls, 1);
    }
}

#[test]
fn a_tackle_from_behind_or_on_the_ground_is_likelier_to_be_a_foul() {
    let mut drill = Drill::new();
    let mut fouls = |defender_x: f32, challenge: Challenge| {
        let mut is_foul = |seed: &u64| {
            drill.set_up(*seed, &[(STRIKER, [0.0, 0.0]), (AWAY_BACK, [defender_x, 0.0])]);
            drill.game().tackle(AWAY_BACK, challenge);
            drill.game().journal.teams[1].fouls == 1
        };
        (0..400).filter(|seed| is_foul(seed)).count()
    };
    let from_the_front = fouls(1.0, Challenge::Standing);
    assert!(from_the_front > 0);
    assert!(fouls(-1.0, Challenge::Standing) > 2 * from_the_front);
    assert!(fouls(1.0, Challenge::Sliding) > from_the_front);
}

#[test]
fn play_goes_on_for_an_advantage_and_is_called_back_if_none_comes() {
    let mut drill = Drill::new();
    for loses_ball in [false, true] {
        drill.set_up(0, &[(STRIKER, [0.0, 5.0])]);
        drill.game().call_foul(Offence { keeps_ball: true, ..TRIP });
        assert!(!drill.play_until(1.0, Drill::is_dead));
        if loses_ball {
            drill.game().give_ball(AWAY_BACK);
        }
        assert_eq!(drill.play_until(2.5, Drill::is_dead), loses_ball);
        assert!(drill.game().advantage.is_none());
    }
    let restart = drill.game().restart().unwrap();
    assert_eq!(restart.kind, RestartKind::FreeKick);
    assert_eq!(restart.spot, Vec2::new(0.0, 5.0));
}

#[test]
fn a_second_yellow_card_sends_a_player_off_for_the_rest_of_the_match() {
    let mut drill = Drill::new();
    drill.set_up(0, &covered(0.0));
    let reckless = Offence { recklessness: 10.0, ..TRIP };
    drill.game().call_foul(reckless);
    assert_eq!(drill.game().players[AWAY_BACK].card, Some(Card::Yellow));
    assert_eq!(drill.game().team(1).count(), 11);

    drill.game().call_foul(reckless);
    assert_eq!(drill.game().players[AWAY_BACK].card, Some(Card::Red));
    drill.play_until(60.0, |_| false);
    assert_eq!(drill.game().team(1).count(), 10);
    assert!(!pitch::is_inside(drill.game().players[AWAY_BACK].at));
    assert_eq!(drill.node(AWAY_BACK), "");
}

#[test]
fn denying_a_clear_chance_is_a_red_card_outside_the_box_and_a_yellow_one_inside() {
    let mut drill = Drill::new();
    for (x, card) in [(30.0, Card::Red), (42.0, Card::Yellow)] {
        drill.set_up(0, &[(STRIKER, [x, 0.0]), (AWAY_BACK, [x - 1.0, 0.0]), (AWAY_KEEPER, [50.0, 0.0])]);
        drill.game().players[STRIKER].velocity = Vec2::X * 6.0;
        drill.game().call_foul(TRIP);
        assert_eq!(drill.game().players[AWAY_BACK].card, Some(card));
    }
}

#[test]
fn a_player_who_is_booked_waits_longer_before_he_tackles() {
    let mut drill = Drill::new();
    let [booked, unbooked] = [Some(Card::Yellow), None].map(|card| {
        drill.set_up(0, &[(STRIKER, [10.0, 25.0]), (AWAY_BACK, [13.0, 25.0])]);
        human::take_control(drill.0.world_mut());
        drill.game().players[AWAY_BACK].card = card;
        assert!(drill.play_until(12.0, |drill| drill.node(AWAY_BACK) == "defend/tackle"));
        drill.game().now
    });
    assert!(booked > unbooked, "{booked} {unbooked}");
}
