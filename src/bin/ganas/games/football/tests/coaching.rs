//! The coach, and the clock.

use super::*;
use crate::games::football::coach::{Formation, MAX_SUBSTITUTIONS};

impl Drill {
    /// Starts a match at a minute of its second half, in a stoppage.
    fn set_up_second_half(&mut self, minute: f32, score: [u32; 2]) {
        self.set_up_restart(0, RestartKind::GoalKick, Vec2::new(-47.0, 4.0));
        let mut game = self.game();
        game.clock.half = 2;
        game.clock.began = -60.0 * (minute - 45.0);
        game.score = score;
    }
}

#[test]
fn late_in_a_match_the_coach_who_is_behind_attacks_and_the_one_who_is_ahead_defends() {
    let mut drill = Drill::new();
    drill.set_up_second_half(50.0, [0, 1]);
    drill.play_until(6.0, |_| false);
    assert_eq!(drill.game().plans[0].mentality(), 0.0);
    assert_eq!(drill.game().plans[0].formation, Formation::Usual);
    let usual_post = drill.game().players[MIDFIELDER + 1].post.offset;

    drill.set_up_second_half(85.0, [0, 1]);
    drill.play_until(6.0, |_| false);
    let game = drill.game();
    assert!(game.plans[0].mentality() > 0.0);
    assert!(game.plans[1].mentality() < 0.0);
    assert_eq!(game.plans[0].formation, Formation::Attacking);
    assert_eq!(game.plans[1].formation, Formation::Defensive);
    assert!(game.players[MIDFIELDER + 1].post.offset.x > usual_post.x + 0.2);
}

#[test]
fn a_tired_player_is_replaced_at_a_stoppage_until_the_substitutes_are_used_up() {
    let mut drill = Drill::new();
    for (made, number) in [(0, 12), (MAX_SUBSTITUTIONS, 9)] {
        drill.set_up_second_half(70.0, [0, 0]);
        drill.game().journal.teams[0].substitutions = made;
        drill.game().players[WINGER].fitness.energy = 0.4;
        drill.play_until(20.0, |_| false);
        let game = drill.game();
        assert_eq!(game.players[WINGER].number, number);
        assert_eq!(game.players[WINGER].fitness.energy > 0.9, made == 0);
        assert_eq!(game.journal.teams[1].substitutions, 0);
    }
}

#[test]
fn a_substitute_waits_while_the_ball_is_in_play_and_until_his_team_mate_has_walked_off() {
    let mut drill = Drill::new();
    drill.set_up(0, &[(STRIKER, [-30.0, 0.0])]);
    human::take_control(drill.0.world_mut());
    drill.game().clock.half = 2;
    drill.game().clock.began = -1500.0;
    drill.game().players[WINGER].fitness.energy = 0.4;
    assert!(!drill.play_until(12.0, |drill| drill.game().players[WINGER].number == 12));

    drill.game().players[WINGER].at = Vec2::new(10.0, 20.0);
    drill.game().players[WINGER].stumbles_until = 0.0;
    drill.game().award(RestartKind::ThrowIn, 1, Vec2::new(0.0, 33.9));
    let mut last_seen = Vec2::ZERO;
    assert!(drill.play_until(12.0, |drill| {
        let winger = &drill.game().players[WINGER];
        if winger.number != 12 {
            last_seen = winger.at;
        }
        winger.number == 12
    }));
    assert!(last_seen.y > pitch::HALF.y - 0.5, "{last_seen}");
}

#[test]
fn time_is_added_for_a_goal() {
    let mut drill = Drill::new();
    let [goalless, with_goal] = [false, true].map(|is_goal| {
        drill.set_up(0, &[(STRIKER, [0.0, 0.0])]);
        human::take_control(drill.0.world_mut());
        drill.game().clock.began = 10.0 - 45.0 * 60.0;
        if is_goal {
            drill.game().set_loose(Vec3::X * 40.0, STRIKER);
        }
        assert!(drill.play_until(200.0, |drill| drill.game().clock.half == 2));
        drill.game().now
    });
    assert!((10.0..10.2).contains(&goalless), "{goalless}");
    assert!(with_goal > 55.0, "{with_goal}");
}
