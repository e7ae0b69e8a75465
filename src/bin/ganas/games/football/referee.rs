//! The laws: goals, the ball going out, and offside. Fouls, restarts and the clock have modules of their own.

mod clock;
mod fouls;
mod restarts;

use bevy::math::{Vec2, Vec3, Vec3Swizzles};

pub use self::{
    clock::MatchClock,
    fouls::{Advantage, Card, Offence},
};
use super::{
    journal::{Deed, Goal, News},
    pitch::{self, CROSSBAR, HALF, POST},
    player::side_of,
    state::{Match, MatchPhase, RestartKind},
};

/// The taker of a restart, or a keeper with the ball in his hands, may hold it for this long.
const MAX_HOLDING_SECONDS: f32 = 8.0;
/// Play that stays within this many metres is a lull.
const LULL_METRES: f32 = 3.0;

impl Match {
    /// Returns the x, in team coordinates, beyond which a team's players are offside.
    ///
    /// That is the second-last opponent, the ball or the halfway line, whichever is furthest up.
    pub fn offside_line(&self, team: usize) -> f32 {
        let mut last = f32::MIN;
        let mut second_last = f32::MIN;
        for opponent in self.team(1 - team) {
            let x = opponent.at.x * side_of(team);
            second_last = second_last.max(last.min(x));
            last = last.max(x);
        }
        second_last.max(self.ball.at.x * side_of(team)).max(0.0)
    }

    pub fn call_offside(&mut self, index: usize) {
        let team = self.players[index].team;
        self.journal.teams[team].offsides += 1;
        self.settle_flight(None, false);
        self.note(index, Deed::Offside);
        self.announce(News::Play, format!("Offside, {}", self.players[index].name));
        self.award(RestartKind::IndirectFreeKick, 1 - team, pitch::keep_inside(self.players[index].at, 1.0));
    }

    /// Applies the laws after everything has moved.
    pub fn referee(&mut self) {
        match self.phase {
            MatchPhase::FullTime => return,
            MatchPhase::Dead(restart) => self.oversee_restart(restart),
            // A keeper who has held the ball too long must put it down.
            MatchPhase::Live if self.is_in_hands && self.is_held_too_long() => self.is_in_hands = false,
            MatchPhase::Live if !pitch::is_inside(self.ball.at.xy()) => self.handle_ball_out(),
            MatchPhase::Live => self.count_possession(),
        }
        self.watch_advantage();
        self.measure_lull();
        self.keep_time();
    }

    fn is_held_too_long(&self) -> bool {
        self.now - self.owned_since > MAX_HOLDING_SECONDS
    }

    fn count_possession(&mut self) {
        let Some(team) = self.possession else { return };
        let stats = &mut self.journal.teams[team];
        stats.seconds_in_possession += self.step;
        stats.rightward += self.step * self.ball.at.y * side_of(team);
    }

    fn measure_lull(&mut self) {
        let journal = &mut self.journal;
        if self.ball.at.xy().distance(journal.lull.0) > LULL_METRES {
            journal.lull = (self.ball.at.xy(), self.now);
        }
        journal.longest_lull = journal.longest_lull.max(self.now - journal.lull.1);
    }

    /// Awards a goal or a restart for a ball that has just crossed a line.
    fn handle_ball_out(&mut self) {
        let Exit { at, is_over_goal_line } = Exit::between(self.ball_was_at, self.ball.at);
        let restarting_team = 1 - self.players[self.last_touch].team;
        let attacking_team = usize::from(at.x < 0.0);
        // Nobody scores straight from a throw-in or an indirect free kick, or against himself from any restart.
        let untouched = self.flight.filter(|flight| flight.by == self.last_touch);
        let may_score = untouched.and_then(|flight| flight.restart).is_none_or(|kind| {
            restarting_team != attacking_team
                && !matches!(kind, RestartKind::ThrowIn | RestartKind::IndirectFreeKick)
        });
        let is_a_goal = is_over_goal_line && at.y.abs() < POST && at.z < CROSSBAR && may_score;
        let shooter = self.flight.filter(|_| self.is_shot_in_flight()).map(|shot| shot.by);
        self.ball.at = at;
        self.settle_flight(None, is_a_goal);

        let quadrant = at.xy().signum();
        if is_a_goal {
            self.award_goal(
                attacking_team,
                shooter.unwrap_or(self.last_touch),
                shooter.map(|_| self.shot_chosen_at),
            );
        } else if !is_over_goal_line {
            self.award(RestartKind::ThrowIn, restarting_team, pitch::keep_inside(at.xy(), 0.1));
        } else if restarting_team == attacking_team {
            self.award(RestartKind::Corner, restarting_team, quadrant * (HALF - 0.3));
        } else {
            self.award(RestartKind::GoalKick, restarting_team, quadrant * Vec2::new(HALF.x - 5.5, 4.0));
        }
    }

    fn award_goal(&mut self, team: usize, by: usize, shot_chosen_at: Option<f32>) {
        self.score[team] += 1;
        self.advantage = None;
        self.clock.add_time(clock::GOAL_SECONDS);
        let goal = Goal {
            team,
            by,
            time: self.now,
            chosen_at: shot_chosen_at.unwrap_or(self.forecast_from - self.step),
            minute: self.minute(),
            at: self.ball.at.xy(),
        };
        self.journal.goals.push(goal);

        let player = &self.players[by];
        let what = if player.team == team { "Goal" } else { "Own goal" };
        self.announce(News::Goal, format!("{what} by {}", player.name));
        self.award(RestartKind::KickOff, 1 - team, Vec2::ZERO);
    }
}

/// Where the ball left the pitch.
struct Exit {
    at: Vec3,
    is_over_goal_line: bool,
}

impl Exit {
    fn between(inside: Vec3, outside: Vec3) -> Self {
        // These are the shares of the move after which the ball crossed each kind of line, if it did.
        let [goal_line, touchline] = [0, 1].map(|axis| {
            if outside[axis].abs() > HALF[axis] {
                (HALF[axis] - inside[axis].abs()) / (outside[axis] - inside[axis]).abs()
            } else {
                f32::MAX
            }
        });
        let share = goal_line.min(touchline).clamp(0.0, 1.0);
        Self { at: inside.lerp(outside, share), is_over_goal_line: goal_line < touchline }
    }
}
