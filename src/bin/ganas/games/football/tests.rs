//! Drills: a few players are put in place, the rest are frozen off the pitch, and play goes on.

mod coaching;
mod fouls;
mod open_play;
mod set_pieces;
#[cfg(feature = "playground")]
mod window;

use super::{ball::rolling_velocity, kick::Delivery, state::RestartKind, *};
use crate::maps;

const HOME_KEEPER: usize = 0;
const STRIKER: usize = 9;
const WINGER: usize = 8;
const MIDFIELDER: usize = 6;
const AWAY_KEEPER: usize = 11;
const AWAY_BACK: usize = 13;
const SEEDS: u64 = 40;

struct Drill(App);

impl Drill {
    fn new() -> Self {
        let map = FootballMap::read("football", &maps::parse("football").unwrap()).unwrap();
        Self(headless(map, 0))
    }

    /// Starts a drill in open play, with the first of `players` on the ball.
    fn set_up(&mut self, seed: u64, players: &[(usize, [f32; 2])]) {
        let world = self.0.world_mut();
        start_match(world, world.resource::<FootballRun>().map.clone(), seed);
        for index in 0..2 * TEAM_SIZE {
            let player = &mut world.resource_mut::<Match>().into_inner().players[index];
            if let Some((_, at)) = players.iter().find(|(listed, _)| *listed == index) {
                player.at = Vec2::from(*at);
            } else {
                player.at = Vec2::new(-55.0, -36.5 + 0.01 * index as f32);
                player.stumbles_until = f32::MAX;
            }
        }
        let (carrier, at) = players[0];
        let mut game = self.game();
        game.phase = MatchPhase::Live;
        game.ball = Ball::resting(at.into());
        game.focus = at.into();
        game.play = at.into();
        game.give_ball(carrier);
    }

    /// Starts a match with both teams in their places, and stops it for a restart by the home team.
    fn set_up_restart(&mut self, seed: u64, kind: RestartKind, spot: Vec2) {
        let world = self.0.world_mut();
        start_match(world, world.resource::<FootballRun>().map.clone(), seed);
        self.game().award(kind, 0, spot);
    }

    /// Plays until the referee lets a restart be taken.
    fn wait_for_whistle(&mut self) {
        assert!(self.play_until(31.0, |drill| drill.game().restart().unwrap().is_whistled));
    }

    /// Plays until a restart has been taken.
    fn wait_for_kick(&mut self) {
        assert!(self.play_until(35.0, |drill| !drill.is_dead()));
    }

    /// Returns the positions of a team's players who are running a node.
    fn positions_in(&mut self, team: usize, node: &str) -> Vec<Vec2> {
        let lineup = team * TEAM_SIZE..(team + 1) * TEAM_SIZE;
        let running: Vec<usize> = lineup.filter(|index| self.node(*index) == node).collect();
        running.into_iter().map(|index| self.game().players[index].at).collect()
    }

    fn restart_kind(&mut self) -> Option<RestartKind> {
        self.game().restart().map(|restart| restart.kind)
    }

    fn order(&mut self, order: human::Order) {
        self.0.world_mut().resource_mut::<human::HumanPlayer>().order = Some(order);
    }

    fn game(&mut self) -> Mut<'_, Match> {
        self.0.world_mut().resource_mut()
    }

    fn node(&mut self, index: usize) -> String {
        let entity = self.game().players[index].entity;
        self.0.world().get::<Bot>(entity).and_then(Bot::activity).unwrap_or_default().to_owned()
    }

    /// Plays until the condition holds, and returns whether it did within some seconds.
    fn play_until(&mut self, seconds: f32, mut condition: impl FnMut(&mut Self) -> bool) -> bool {
        for _ in 0..(seconds * 20.0) as u32 {
            step(self.0.world_mut());
            if condition(self) {
                return true;
            }
        }
        false
    }

    fn is_dead(&mut self) -> bool {
        self.game().phase != MatchPhase::Live
    }

    /// Runs a trial once for each seed, and returns how many times it succeeded.
    fn count(players: &[(usize, [f32; 2])], mut trial: impl FnMut(&mut Self) -> bool) -> u64 {
        let mut drill = Self::new();
        let mut successes = 0;
        for seed in 0..SEEDS {
            drill.set_up(seed, players);
            successes += u64::from(trial(&mut drill));
        }
        successes
    }
}

#[test]
fn an_open_goal_is_shot_at_and_mostly_scored() {
    let goals = Drill::count(&[(STRIKER, [43.0, 2.0]), (AWAY_KEEPER, [44.0, 30.0])], |drill| {
        assert!(drill.play_until(1.5, |drill| drill.node(STRIKER) == "ball/shoot"));
        drill.play_until(4.0, Drill::is_dead) && drill.game().score == [1, 0]
    });
    assert!(goals > SEEDS * 2 / 3, "{goals}");
}

#[test]
fn a_keeper_saves_more_from_far_than_from_near() {
    let share_saved = |x: f32| {
        let mut saves = 0.0;
        let mut goals = 0.0;
        Drill::count(&[(STRIKER, [x, 0.0]), (AWAY_KEEPER, [50.5, 0.0])], |drill| {
            drill.game().shoot(STRIKER);
            drill.play_until(3.0, |drill| drill.game().flight.is_none());
            let outcome = drill.game().journal.teams[0].shots[0].outcome;
            saves += f32::from(outcome == ShotOutcome::Saved);
            goals += f32::from(outcome == ShotOutcome::Goal);
            true
        });
        saves / (saves + goals)
    };
    let near = share_saved(45.5);
    let far = share_saved(28.0);
    assert!(near < 0.55, "{near} {far}");
    assert!(far > 0.7, "{near} {far}");
}

#[test]
fn two_against_one_pass_round_the_defender_and_get_a_shot_away() {
    let players = [
        (MIDFIELDER, [24.0, 0.0]),
        (WINGER, [25.0, -13.0]),
        (AWAY_BACK, [28.0, 0.0]),
        (AWAY_KEEPER, [50.0, 0.0]),
    ];
    let worked = Drill::count(&players, |drill| {
        drill.play_until(12.0, |drill| {
            !drill.game().journal.teams[0].shots.is_empty() || drill.game().possession == Some(1)
        });
        let stats = &drill.game().journal.teams[0];
        stats.completed > 0 && !stats.shots.is_empty()
    });
    assert!(worked > SEEDS / 2, "{worked}");
}

#[test]
fn a_through_ball_is_cut_out_by_a_defender_who_can_get_there_and_not_by_one_who_cannot() {
    let cut_out = |aside: f32| {
        let players = [
            (MIDFIELDER, [0.0, 0.0]),
            (STRIKER, [19.0, -2.0]),
            (AWAY_BACK, [14.0, aside]),
            (AWAY_BACK + 1, [22.0, 30.0]),
            (AWAY_KEEPER, [50.0, 0.0]),
        ];
        Drill::count(&players, |drill| {
            drill.game().pass(MIDFIELDER, STRIKER, Vec2::new(26.0, 0.0), Delivery::IntoSpace);
            drill.play_until(5.0, |drill| drill.game().flight.is_none())
                && drill.game().last_touch == AWAY_BACK
        })
    };
    let from_near = cut_out(2.5);
    assert!(from_near > SEEDS * 2 / 3, "{from_near}");
    assert_eq!(cut_out(14.0), 0);
}

#[test]
fn the_receiver_of_a_pass_goes_to_meet_it_and_the_passer_does_not() {
    let met = Drill::count(&[(MIDFIELDER, [-20.0, 0.0]), (WINGER, [-20.0, -20.0])], |drill| {
        drill.game().pass(MIDFIELDER, WINGER, Vec2::new(-17.0, -20.0), Delivery::ToFeet);
        let has_arrived = drill.play_until(5.0, |drill| {
            assert!(!["loose/chase", "support/receive"].contains(&&*drill.node(MIDFIELDER)));
            assert!(drill.node(WINGER) == "support/receive" || drill.game().flight.is_none());
            drill.game().flight.is_none()
        });
        has_arrived && drill.game().last_touch == WINGER
    });
    assert!(met >= SEEDS - 2, "{met}");
}

#[test]
fn a_keeper_rushes_out_for_a_ball_behind_his_defence() {
    let rushed = Drill::count(&[(AWAY_BACK, [0.0, 0.0]), (HOME_KEEPER, [-47.0, 0.0])], |drill| {
        drill.game().set_loose(rolling_velocity(Vec2::new(-38.0, 6.0), 1.0), AWAY_BACK);
        drill.play_until(2.0, |drill| drill.node(HOME_KEEPER) == "goal/rush_out")
    });
    assert_eq!(rushed, SEEDS);
}

#[test]
fn a_pass_to_a_man_who_is_offside_gives_an_indirect_free_kick_and_one_to_a_man_level_does_not() {
    for (x, offsides) in [(24.0, SEEDS), (19.5, 0)] {
        let players = [
            (MIDFIELDER, [10.0, 0.0]),
            (STRIKER, [x, 0.0]),
            (AWAY_BACK, [20.0, 30.0]),
            (AWAY_KEEPER, [50.0, 0.0]),
        ];
        let given = Drill::count(&players, |drill| {
            drill.game().pass(MIDFIELDER, STRIKER, Vec2::new(x, 0.0), Delivery::ToFeet);
            drill.play_until(4.0, |drill| drill.game().flight.is_none());
            drill.game().restart().is_some_and(|restart| {
                restart.kind == RestartKind::IndirectFreeKick && restart.taker >= TEAM_SIZE
            })
        });
        assert_eq!(given, offsides);
    }
}

#[test]
fn a_ball_that_goes_out_gives_the_right_restart_to_the_right_team() {
    struct Case {
        by: usize,
        velocity: [f32; 3],
        kind: RestartKind,
        team: usize,
        score: [u32; 2],
    }

    let mut drill = Drill::new();
    for Case { by, velocity, kind, team, score } in [
        Case { by: STRIKER, velocity: [0.0, 30.0, 0.0], kind: RestartKind::ThrowIn, team: 1, score: [0, 0] },
        Case {
            by: STRIKER,
            velocity: [20.0, 20.0, 0.0],
            kind: RestartKind::GoalKick,
            team: 1,
            score: [0, 0],
        },
        Case { by: STRIKER, velocity: [20.0, 0.0, 9.0], kind: RestartKind::GoalKick, team: 1, score: [0, 0] },
        Case {
            by: AWAY_BACK,
            velocity: [20.0, -20.0, 0.0],
            kind: RestartKind::Corner,
            team: 0,
            score: [0, 0],
        },
        Case {
            by: AWAY_BACK,
            velocity: [20.0, 2.0, 0.0],
            kind: RestartKind::KickOff,
            team: 1,
            score: [1, 0],
        },
    ] {
        drill.set_up(0, &[(by, [42.0, 0.0])]);
        drill.game().set_loose(velocity.into(), by);
        assert!(drill.play_until(4.0, Drill::is_dead));
        let restart = drill.game().restart().unwrap();
        let game = drill.game();
        assert_eq!(restart.kind, kind);
        assert_eq!(restart.taker / TEAM_SIZE, team);
        assert_eq!(game.score, score);
    }
}

#[test]
fn a_human_can_take_a_player_over_score_with_him_and_hand_him_back() {
    let goals = Drill::count(&[(STRIKER, [30.0, 0.0])], |drill| {
        human::take_control(drill.0.world_mut());
        drill.0.world_mut().resource_mut::<human::HumanPlayer>().destination = Some(Vec2::new(47.0, 0.0));
        assert!(drill.play_until(6.0, |drill| drill.game().ball.at.x > 45.0));
        assert!(drill.game().flight.is_none());
        drill.order(human::Order::KickAt(pitch::GOAL));
        drill.play_until(2.0, Drill::is_dead);
        human::give_back(drill.0.world_mut());
        assert!(drill.play_until(0.1, |drill| !drill.node(STRIKER).is_empty()));
        drill.game().score == [1, 0]
    });
    assert!(goals > SEEDS * 2 / 3, "{goals}");
}

#[test]
fn no_two_systems_race() {
    use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings};
    let settings = ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..default() };
    let built = Drill::new()
        .0
        .world_mut()
        .schedule_scope(GameStep, |world, schedule| schedule.set_build_settings(settings).initialize(world));
    built.map(drop).unwrap();
}

#[test]
fn a_restart_replays_the_match_whatever_came_before() {
    let mut drill = Drill::new();
    let mut hash = |seed: u64| {
        let world = drill.0.world_mut();
        start_match(world, world.resource::<FootballRun>().map.clone(), seed);
        for _ in 0..6000 {
            step(world);
        }
        FootballSummary::of(world).hash
    };
    let [first, other, again] = [1, 2, 1].map(&mut hash);
    assert_eq!(first, again);
    assert_ne!(first, other);
}

#[test]
fn a_throw_in_with_nobody_to_throw_to_comes_into_play() {
    let in_play = Drill::count(&[(WINGER, [-30.0, 33.0])], |drill| {
        drill.game().award(RestartKind::ThrowIn, 0, Vec2::new(-30.0, 33.9));
        assert!(drill.play_until(35.0, |drill| !drill.is_dead()));
        !drill.play_until(2.0, Drill::is_dead)
    });
    assert!(in_play > SEEDS * 3 / 4, "{in_play}");
}

#[test]
fn a_keeper_is_not_beaten_from_the_other_half() {
    for x in [-25.0, -15.0, -8.0, -1.0] {
        let goals = Drill::count(&[(STRIKER, [x, 0.0]), (AWAY_KEEPER, [44.0, 0.0])], |drill| {
            drill.game().shoot(STRIKER);
            drill.play_until(8.0, |drill| drill.game().flight.is_none());
            drill.game().score[0] > 0
        });
        assert_eq!(goals, 0, "from {x}");
    }
}
