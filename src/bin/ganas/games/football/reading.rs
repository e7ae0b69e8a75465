//! Estimates: who would get to the ball when, and how likely a pass or a shot is to succeed.
//!
//! Brains weigh these numbers. What then happens comes from the physics.

use bevy::math::{Vec2, Vec3Swizzles};

use super::{
    ball::{FORECAST_STEP, GRASS_DRAG, hang_time},
    kick::Delivery,
    pitch::{self, GOAL, POST, sigmoid},
    player::{Meeting, Player},
    state::{Match, Outlook, Purpose},
};
use crate::games::ordering::least_by;

/// How long the teams' shape takes to follow the ball.
const SHAPE_LAG_SECONDS: f32 = 1.0;
/// Estimates are made afresh this often, and whenever the ball is played.
const STEPS_BETWEEN_ESTIMATES: u32 = 4;
/// The players take turns to decide, in this many groups.
pub const DECISION_TURNS: u32 = 3;
/// An interception takes at least this many seconds if the ball will go out first.
const NEVER: f32 = 9.0;
/// The margin, in seconds, of a pass that no opponent threatens.
const SAFE_MARGIN: f32 = 2.0;
const MAX_SHOT_METRES: f32 = 45.0;

/// The factors that decide whether a pass succeeds.
struct PassEstimate {
    /// The seconds by which the pass beats the opponents. It is negative if one gets there first.
    margin: f32,
    travel_seconds: f32,
    /// The chance that it is kicked well enough.
    accuracy: f32,
}

fn first_to_ball<'a>(players: impl Iterator<Item = &'a Player>) -> usize {
    least_by(players, |player| player.meeting.seconds).map_or(0, |first| first.index)
}

impl Match {
    pub fn read_play(&mut self) {
        let is_due = self.has_changed || self.step_number().is_multiple_of(STEPS_BETWEEN_ESTIMATES);
        self.has_changed = false;
        if is_due && self.is_free() {
            for index in 0..self.players.len() {
                self.players[index].meeting = self.meeting(&self.players[index]);
            }
        }

        self.play = self.next_point_of_play();
        self.focus += (self.play - self.focus) * self.step / SHAPE_LAG_SECONDS;
        if is_due {
            self.analyse_team(0);
            self.analyse_team(1);
        }
        self.alert_next_third();
    }

    /// Wakes about a third of the players whenever estimates are made, and half as often in a stoppage.
    ///
    /// Bots that decide in one step are scored together, which is much faster than a few in every step.
    fn alert_next_third(&mut self) {
        let interval =
            if self.restart().is_some() { 2 * STEPS_BETWEEN_ESTIMATES } else { STEPS_BETWEEN_ESTIMATES };
        if !self.step_number().is_multiple_of(interval) {
            return;
        }
        let turn = self.step_number() / interval % DECISION_TURNS;
        for index in 0..self.players.len() {
            if self.players[index].decision_turn == turn {
                self.alert(index);
            }
        }
    }

    fn next_point_of_play(&self) -> Vec2 {
        if !self.is_free() {
            return self.ball.at.xy();
        }
        let receiver = match self.flight.map(|flight| flight.purpose) {
            Some(Purpose::Pass { to }) => to,
            _ => first_to_ball(self.on_pitch()),
        };
        self.players[receiver].meeting.at
    }

    /// Updates a team's analysis, and wakes the one of its players who is most involved in the play.
    fn analyse_team(&mut self, team: usize) {
        let before = self.outlooks[team];
        let after = Outlook {
            offside_line: self.offside_line(team),
            nearest: self.nearest_to_play(team, before.nearest[0]),
            first_to_ball: first_to_ball(self.team(team)),
        };
        self.outlooks[team] = after;

        if self.restart().is_some() && self.owner.is_none() {
            return;
        }

        let was_just_played = self.now - self.forecast_from < 0.3;
        let most_involved = match self.owner {
            Some(owner) if self.players[owner].team == team => owner,
            None if after.first_to_ball != before.first_to_ball || was_just_played => after.first_to_ball,
            _ => after.nearest[0],
        };
        self.alert(most_involved);
    }

    /// Returns a team's two outfield players who are nearest to the play, leaving out the ball's owner.
    ///
    /// One who is goal-side counts as nearer, and so does `incumbent`, who was the nearest before.
    fn nearest_to_play(&self, team: usize, incumbent: usize) -> [usize; 2] {
        let mut indices = [0; 2];
        let mut costs = [f32::MAX; 2];
        for player in self.team(team) {
            if player.is_keeper || self.has_ball(player) {
                continue;
            }
            let metres_upfield = ((player.at.x - self.play.x) * player.side()).clamp(0.0, 4.0);
            let incumbent_bonus = 2.0 * f32::from(player.index == incumbent);
            let cost = player.at.distance(self.play) + 1.2 * metres_upfield - incumbent_bonus;
            if cost < costs[0] {
                indices = [player.index, indices[0]];
                costs = [cost, costs[0]];
            } else if cost < costs[1] {
                indices[1] = player.index;
                costs[1] = cost;
            }
        }
        indices
    }

    /// Finds the first point of the ball's forecast that a player can reach in time.
    fn meeting(&self, player: &Player) -> Meeting {
        let elapsed = self.now - self.forecast_from;
        let delay = (player.recovers_at.max(player.stumbles_until) - self.now).max(0.0);
        let first_step = ((elapsed / FORECAST_STEP).ceil() as usize).min(self.forecast.len() - 1);
        let start = player.at + player.velocity * 0.25;
        let speed = 0.85 * player.top_speed();
        let max_height = player.playing_height();

        let mut at = self.ball.at.xy();
        for (step, ball) in self.forecast.iter().enumerate().skip(first_step) {
            if !pitch::is_inside(ball.xy()) {
                return Meeting { at, seconds: NEVER + player.seconds_to(at) };
            }
            at = ball.xy();
            let seconds = step as f32 * FORECAST_STEP - elapsed;
            let range = 0.8 + speed * (seconds - delay - 0.3).max(0.0);
            if ball.z < max_height && start.distance_squared(at) <= range * range && seconds >= delay {
                return Meeting { at, seconds };
            }
        }
        let forecast_left = self.forecast.len() as f32 * FORECAST_STEP - elapsed;
        Meeting { at, seconds: player.seconds_to(at).max(forecast_left) }
    }

    /// Returns the seconds by which a player would beat every opponent to a free ball.
    pub fn lead_to_ball(&self, player: &Player) -> f32 {
        let can_get_there = self.is_free() && player.meeting.seconds < NEVER;
        if !can_get_there {
            return -NEVER;
        }
        let opponent = &self.players[self.outlooks[1 - player.team].first_to_ball];
        opponent.meeting.seconds - player.meeting.seconds
    }

    /// Returns the least time by which a pass along the ground would beat any opponent to any point of its path.
    pub fn lane_margin(&self, passer: &Player, from: Vec2, to: Vec2, arrival_speed: f32) -> f32 {
        let length = from.distance(to);
        let direction = (to - from).normalize_or_zero();
        let kick_speed = arrival_speed + GRASS_DRAG * length;
        let margin = |opponent: &Player| {
            let offset = opponent.at + opponent.velocity * 0.3 - from;
            let ahead = offset.dot(direction);
            // He aims a little further along the path, where the ball comes later.
            let metres = (ahead + 0.4 * direction.perp_dot(offset).abs()).clamp(0.0, length);
            let gap = ((offset - direction * metres).length() - 1.2).max(0.0);
            let opponent_seconds = gap / 5.5 + 0.45 * gap.min(1.0);
            let ball_seconds = metres / (kick_speed - GRASS_DRAG * metres / 2.0);
            let is_behind_the_ball = ahead < -0.3;
            if is_behind_the_ball { SAFE_MARGIN } else { opponent_seconds - ball_seconds }
        };
        self.opponents(passer).map(margin).fold(SAFE_MARGIN, f32::min)
    }

    pub fn pass_chance(&self, passer: &Player, mate: &Player, to: Vec2, delivery: Delivery) -> f32 {
        let estimate = match delivery {
            Delivery::Lofted | Delivery::Cross => self.estimate_lofted_pass(passer, mate, to),
            Delivery::ToFeet | Delivery::IntoSpace => self.estimate_ground_pass(passer, to, delivery),
        };
        let beats_opponents = sigmoid(estimate.margin * 9.0);
        let mate_is_in_time = sigmoid((estimate.travel_seconds + 0.6 - mate.seconds_to(to)) * 10.0);
        // A passer does not notice that a team-mate is offside by less than a metre.
        let offside_line = self.outlooks[passer.team].offside_line + 1.0;
        let is_offside = mate.place().x > offside_line && self.restart().is_none();
        beats_opponents * estimate.accuracy.max(0.0) * mate_is_in_time * f32::from(!is_offside)
    }

    fn estimate_lofted_pass(&self, passer: &Player, mate: &Player, to: Vec2) -> PassEstimate {
        let from = self.ball.at.xy();
        let length = from.distance(to);
        let travel_seconds = hang_time(length);
        let opponent_seconds =
            self.opponents(passer).map(|other| other.seconds_to(to)).fold(f32::MAX, f32::min);
        let mate_seconds = mate.seconds_to(to).max(0.45 * travel_seconds);
        // The ball is low enough to be blocked for its first few metres.
        let take_off = from + (to - from) * 4.0 / length;
        let is_blocked = self.lane_margin(passer, from, take_off, 15.0) < -0.05;
        PassEstimate {
            margin: 0.55 * (opponent_seconds - mate_seconds) - f32::from(is_blocked),
            travel_seconds,
            accuracy: 0.9 - length / 270.0,
        }
    }

    fn estimate_ground_pass(&self, passer: &Player, to: Vec2, delivery: Delivery) -> PassEstimate {
        let from = self.ball.at.xy();
        let length = from.distance(to);
        let arrival_speed = delivery.arrival_speed();
        // A receiver comes to meet a pass to his feet, so its last stretch is not at risk.
        let met_at = if delivery == Delivery::ToFeet { to.move_towards(from, 0.12 * length) } else { to };
        let allowance = if delivery == Delivery::ToFeet { 0.22 } else { 0.08 };
        PassEstimate {
            margin: self.lane_margin(passer, from, met_at, arrival_speed + 1.0) + allowance,
            travel_seconds: length / (arrival_speed + GRASS_DRAG * length / 2.0),
            accuracy: 1.0 - length * length / 15000.0,
        }
    }

    /// Returns the chance of scoring: that of a real shot from there, adjusted for the players in the way.
    pub fn shot_chance(&self, shooter: &Player) -> f32 {
        let from = shooter.at;
        let goal = GOAL * shooter.side();
        if from.distance_squared(goal) > MAX_SHOT_METRES * MAX_SHOT_METRES {
            return 0.0;
        }
        let direction = (goal - from).normalize_or_zero();
        let length = from.distance(goal);

        // An open goal is this many times as easy as the average real shot, which has a keeper to beat.
        let mut openness = 2.3;
        for other in self.opponents(shooter) {
            let ahead = (other.at - from).dot(direction);
            let sideways = direction.perp_dot(other.at - from).abs();
            if (0.0..length).contains(&ahead) && sideways < 0.6 + POST * ahead / length {
                openness *= if other.is_keeper { 0.5 } else { 0.88 };
            }
        }
        (pitch::shot_chance(shooter.place()) * openness).min(0.95)
    }

    /// Returns how far a player could run in a direction before an opponent could cut him off.
    pub fn room_along(&self, player: &Player, direction: Vec2) -> f32 {
        let room = |other: &Player| {
            let offset = other.at - player.at;
            let ahead = offset.dot(direction);
            let sideways = direction.perp_dot(offset).abs();
            if ahead > -0.5 {
                ahead.max(0.0) + 1.5 * (sideways - 0.5 * ahead - 1.0).max(0.0) + 0.5 * sideways
            } else {
                f32::MAX
            }
        };
        let to_the_line = ((pitch::HALF * direction.signum() - player.at) / direction).abs().min_element();
        self.opponents(player).map(room).fold(to_the_line.min(30.0), f32::min)
    }
}
