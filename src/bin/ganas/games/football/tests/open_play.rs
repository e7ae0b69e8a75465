//! Carrying, shooting from afar, heading and tiring.

use super::*;
use crate::games::football::{
    human::{HumanPlayer, Order},
    pitch::GOAL,
};

impl Drill {
    /// Takes over the home player who is nearest the ball, and has him sprint to a point.
    fn sprint_to(&mut self, point: Vec2) {
        let world = self.0.world_mut();
        human::take_control(world);
        let mut human = world.resource_mut::<HumanPlayer>();
        human.destination = Some(point);
        human.is_sprinting = true;
    }
}

#[test]
fn a_player_is_slower_with_the_ball_than_without() {
    let mut drill = Drill::new();
    let [with, without] = [true, false].map(|has_ball| {
        drill.set_up(0, &[(STRIKER, [-30.0, 0.0])]);
        drill.sprint_to(GOAL);
        if !has_ball {
            drill.game().give_ball(AWAY_BACK);
            drill.game().is_in_hands = true;
        }
        drill.play_until(4.0, |_| false);
        drill.game().players[STRIKER].at.x + 30.0
    });
    assert!(with < 0.85 * without, "{with} {without}");
}

#[test]
fn a_carrier_who_runs_into_a_crowd_mostly_loses_the_ball() {
    let players = [
        (STRIKER, [0.0, 0.0]),
        (AWAY_BACK, [9.0, 1.5]),
        (AWAY_BACK + 1, [9.0, -1.5]),
        (AWAY_BACK + 3, [6.0, 0.0]),
    ];
    let got_through = Drill::count(&players, |drill| {
        drill.sprint_to(GOAL);
        drill.play_until(12.0, |drill| drill.game().owner != Some(STRIKER) || drill.game().ball.at.x > 36.0);
        drill.game().owner == Some(STRIKER)
    });
    assert!(got_through < SEEDS / 5, "{got_through}");
}

#[test]
fn a_long_shot_rarely_scores() {
    let goals = [22.0, 17.0, 12.0].map(|x| {
        Drill::count(&[(STRIKER, [x, 0.0]), (AWAY_KEEPER, [49.5, 0.0])], |drill| {
            drill.game().shoot(STRIKER);
            drill.play_until(6.0, |drill| drill.game().flight.is_none());
            drill.game().score[0] > 0
        })
    });
    assert!(goals.iter().sum::<u64>() <= 3, "{goals:?}");
}

#[test]
fn a_shot_that_stops_short_becomes_a_loose_ball() {
    let collected = Drill::count(&[(STRIKER, [-45.0, 0.0]), (AWAY_BACK, [30.0, 30.0])], |drill| {
        drill.game().shoot(STRIKER);
        drill.play_until(20.0, |drill| drill.is_dead() || drill.game().owner.is_some())
    });
    assert_eq!(collected, SEEDS);
}

#[test]
fn a_cross_to_a_free_forward_is_headed_at_goal_and_one_to_a_defender_is_headed_away() {
    let winger = (WINGER, [48.0, -26.0]);
    let landing = Vec2::new(45.5, 0.0);
    let headed_at_goal = Drill::count(&[winger, (STRIKER, [45.0, 0.0])], |drill| {
        drill.game().pass(WINGER, STRIKER, landing, Delivery::Cross);
        drill.play_until(2.5, |drill| {
            let game = drill.game();
            game.is_shot_in_flight() && game.journal.teams[0].headers == 1
        })
    });
    assert!(headed_at_goal > SEEDS / 4, "{headed_at_goal}");

    let cleared = Drill::count(&[winger, (STRIKER, [43.0, 3.0]), (AWAY_BACK, [46.0, -2.0])], |drill| {
        drill.game().pass(WINGER, STRIKER, landing, Delivery::Cross);
        drill.play_until(2.5, |drill| drill.game().journal.teams[1].headers == 1)
    });
    assert!(cleared > SEEDS / 4, "{cleared}");
}

#[test]
fn a_sprinter_runs_out_of_breath_slows_down_and_recovers() {
    let mut fitness = Fitness::FRESH;
    fitness.spend(8.0, 1.0, 9.0);
    assert!(fitness.speed_share() < 0.75);
    fitness.spend(1.0, 1.0, 60.0);
    assert_eq!(fitness.breath, 1.0);
    assert!((0.98..1.0).contains(&fitness.speed_share()));
}

#[test]
fn a_brain_gives_up_sprinting_when_it_is_out_of_breath() {
    let mut drill = Drill::new();
    let [fresh, winded] = [1.0, 0.1].map(|breath| {
        drill.set_up(0, &[(AWAY_BACK, [0.0, 0.0]), (MIDFIELDER, [12.0, 0.0])]);
        drill.game().players[MIDFIELDER].fitness.breath = breath;
        drill.play_until(0.7, |_| false);
        drill.game().players[MIDFIELDER].pace_limit
    });
    assert_eq!(fresh, 1.0);
    assert!(winded < 0.7);
}

#[test]
fn a_human_can_cross_head_slide_and_feint() {
    let crossed = Drill::count(&[(WINGER, [45.0, -26.0]), (STRIKER, [40.0, 0.0])], |drill| {
        human::take_control(drill.0.world_mut());
        drill.order(Order::KickAt(Vec2::new(43.0, 0.0)));
        drill.play_until(0.2, |drill| drill.game().journal.teams[0].crosses == 1)
    });
    assert_eq!(crossed, SEEDS);

    let headed = Drill::count(&[(STRIKER, [45.0, 0.0])], |drill| {
        human::take_control(drill.0.world_mut());
        drill.game().ball.at = Vec3::new(45.0, -8.0, 2.0);
        drill.game().set_loose(ball::flying_velocity(Vec2::Y * 8.0, 0.0, 0.6), WINGER);
        drill.order(Order::KickAt(GOAL));
        drill.play_until(1.0, |drill| drill.game().is_shot_in_flight())
            && drill.game().flight.unwrap().is_header
    });
    assert_eq!(headed, SEEDS);

    let slid = Drill::count(&[(AWAY_BACK, [0.0, 0.0]), (STRIKER, [-1.8, 0.0])], |drill| {
        human::take_control(drill.0.world_mut());
        drill.order(Order::Slide);
        drill.play_until(0.05, |drill| drill.game().journal.teams[0].tackles == 1)
    });
    assert_eq!(slid, SEEDS);

    let fooled = Drill::count(&[(STRIKER, [0.0, 0.0]), (AWAY_BACK, [3.0, 0.0])], |drill| {
        human::take_control(drill.0.world_mut());
        drill.order(Order::Feint);
        drill.play_until(0.1, |drill| drill.game().players[AWAY_BACK].beaten_at > 0.0)
    });
    assert!((4..SEEDS * 2 / 3).contains(&fooled), "{fooled}");
}
