//! The laws: goals, the ball going out, offside, restarts and the clock.

use bevy::math::{Vec2, Vec3, Vec3Swizzles};

use super::{
    ball::Ball,
    pitch::{self, CROSSBAR, HALF, POST, TEN_YARDS},
    player::{Player, side_of},
    state::{EVERYONE, Match, MatchPhase, Restart, RestartKind},
};
use crate::games::ordering::least_by;

/// A restart waits this long at most for its taker to arrive and for the others to stand off.
const MAX_SETUP_SECONDS: f32 = 25.0;
/// The taker of a restart, or a keeper with the ball in his hands, may hold it for this long.
const MAX_HOLDING_SECONDS: f32 = 8.0;
/// Play that stays within this many metres is a lull.
const LULL_METRES: f32 = 3.0;

impl RestartKind {
    pub fn title(self) -> &'static str {
        match self {
            Self::KickOff => "Kick-off",
            Self::ThrowIn => "Throw-in",
            Self::Corner => "Corner",
            Self::GoalKick => "Goal kick",
            Self::FreeKick => "Free kick",
        }
    }

    fn min_setup_seconds(self) -> f32 {
        match self {
            Self::KickOff => 2.0,
            Self::ThrowIn => 3.0,
            Self::Corner => 9.0,
            Self::GoalKick => 6.0,
            Self::FreeKick => 5.0,
        }
    }

    /// Returns how far off the opponents must stand.
    pub fn required_distance(self) -> f32 {
        if self == Self::ThrowIn { 3.0 } else { TEN_YARDS }
    }
}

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
        self.announce("Offside".to_owned());
        self.award(RestartKind::FreeKick, 1 - team, pitch::keep_inside(self.players[index].at, 1.0));
    }

    /// The keeper takes goal kicks, the most forward and central player kicks off, and the nearest takes the rest.
    fn choose_taker(&self, kind: RestartKind, team: usize, spot: Vec2) -> usize {
        let cost = |player: &&Player| match kind {
            RestartKind::GoalKick => f32::from(!player.is_keeper),
            _ if player.is_keeper => f32::MAX,
            RestartKind::KickOff => player.post.offset.y.abs() - player.post.offset.x,
            _ => player.at.distance(spot),
        };
        least_by(self.team(team), cost).map_or(0, |taker| taker.index)
    }

    /// Stops play, and gives a team a restart.
    pub fn award(&mut self, kind: RestartKind, team: usize, spot: Vec2) {
        let taker = self.choose_taker(kind, team, spot);
        self.phase = MatchPhase::Dead(Restart { kind, taker, spot, since: self.now });
        self.ball = Ball::resting(spot);
        self.owner = None;
        self.is_in_hands = false;
        self.flight = None;
        self.last_passer = None;
        self.ball_was_at = self.ball.at;
        self.alerted = EVERYONE;
        self.has_changed = true;
        self.give_possession(team);

        let stats = &mut self.journal.teams[team];
        stats.corners += u32::from(kind == RestartKind::Corner);
        stats.throw_ins += u32::from(kind == RestartKind::ThrowIn);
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
        self.measure_lull();

        // The whistle waits for a ball in flight.
        if self.now >= self.half_length * f32::from(self.half) && self.flight.is_none() {
            self.end_half();
        }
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

    fn end_half(&mut self) {
        if self.half == 1 {
            self.announce("Half-time".to_owned());
            self.start_half(2);
        } else {
            self.announce("Full time".to_owned());
            self.phase = MatchPhase::FullTime;
            self.owner = None;
            self.alerted = EVERYONE;
        }
    }

    /// Puts everyone in their place for a kick-off. Each team kicks off one half.
    pub fn start_half(&mut self, half: u8) {
        // The coin is tossed before both halves, though only the first toss counts, so that seeds keep their matches.
        let toss = usize::from(self.chance.bool());
        if half == 1 {
            self.first_to_kick_off = toss;
        }
        let team = if half == 1 { toss } else { 1 - self.first_to_kick_off };
        self.half = half;
        self.award(RestartKind::KickOff, team, Vec2::ZERO);
        self.focus = Vec2::ZERO;
        self.play = Vec2::ZERO;

        let taker = self.restart().map(|restart| restart.taker);
        for index in 0..self.players.len() {
            let player = &self.players[index];
            let at = if taker == Some(index) {
                Vec2::NEG_X * player.side()
            } else {
                self.legal_position(player, self.station(player))
            };
            let player = &mut self.players[index];
            player.at = at;
            player.was_at = at;
            player.velocity = Vec2::ZERO;
        }
    }

    /// Gives the taker the ball once everyone is ready, and gives it to the other team if he then delays.
    fn oversee_restart(&mut self, restart: Restart) {
        let taker = &self.players[restart.taker];
        if self.owner.is_some() {
            if self.is_held_too_long() {
                let kind = match restart.kind {
                    RestartKind::ThrowIn | RestartKind::KickOff => restart.kind,
                    RestartKind::Corner | RestartKind::GoalKick | RestartKind::FreeKick => {
                        RestartKind::FreeKick
                    }
                };
                self.award(kind, 1 - taker.team, restart.spot);
            }
            return;
        }

        let waited = self.now - restart.since;
        let is_in_position =
            |player: &Player| self.legal_position(player, player.at).distance(player.at) < 2.5;
        let is_ready = waited > restart.kind.min_setup_seconds()
            && taker.at.distance(restart.spot) < 1.5
            && self.players.iter().all(is_in_position);
        if is_ready || waited > MAX_SETUP_SECONDS {
            let beside_the_ball = restart.spot + (taker.at - restart.spot).clamp_length_max(0.6);
            self.players[restart.taker].at = beside_the_ball;
            self.give_ball(restart.taker);
        }
    }

    /// Returns the nearest position to `point` at which the laws let a player stand now.
    pub fn legal_position(&self, player: &Player, point: Vec2) -> Vec2 {
        let Some(restart) = self.restart().filter(|restart| restart.taker != player.index) else {
            return point;
        };
        // Both of these are in team coordinates.
        let mut position = point * player.side();
        let spot = restart.spot * player.side();
        if restart.kind == RestartKind::KickOff {
            position.x = position.x.min(-1.0);
        }
        if self.players[restart.taker].team != player.team {
            if restart.kind == RestartKind::GoalKick {
                position.x = position.x.min(HALF.x - pitch::BOX.x - 1.0);
            }
            let direction = (position - spot).try_normalize().unwrap_or(Vec2::NEG_X);
            let distance = position.distance(spot).max(restart.kind.required_distance());
            position = spot + direction * distance;
        }
        position * player.side()
    }

    /// Awards a goal or a restart for a ball that has just crossed a line.
    fn handle_ball_out(&mut self) {
        let Exit { at, is_over_goal_line } = Exit::between(self.ball_was_at, self.ball.at);
        let is_a_goal = is_over_goal_line && at.y.abs() < POST && at.z < CROSSBAR;
        let restarting_team = 1 - self.players[self.last_touch].team;
        let attacking_team = usize::from(at.x < 0.0);
        let was_a_shot = self.is_shot_in_flight();
        self.ball.at = at;
        self.settle_flight(None, is_a_goal);

        let quadrant = at.xy().signum();
        if is_a_goal {
            self.score[attacking_team] += 1;
            if !was_a_shot {
                self.announce(format!("Goal, off {}!", self.players[self.last_touch].name));
            }
            self.award(RestartKind::KickOff, 1 - attacking_team, Vec2::ZERO);
        } else if !is_over_goal_line {
            self.award(RestartKind::ThrowIn, restarting_team, pitch::keep_inside(at.xy(), 0.1));
        } else if restarting_team == attacking_team {
            self.award(RestartKind::Corner, restarting_team, quadrant * (HALF - 0.3));
        } else {
            self.award(RestartKind::GoalKick, restarting_team, quadrant * Vec2::new(HALF.x - 5.5, 4.0));
        }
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
