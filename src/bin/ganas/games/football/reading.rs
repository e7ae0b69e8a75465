//! Reading the play: who would get to the ball when, and how likely a pass or a shot is to come off.
//!
//! These are estimates, for brains to weigh. What then happens comes from the physics.

use bevy::math::{Vec2, Vec3Swizzles};

use super::{
    ball::{FORECAST_STEP, GRASS_DRAG, hang_time},
    kick::Delivery,
    pitch::{self, GOAL, POST, sigmoid},
    player::{Meeting, Player},
    state::{Match, Purpose},
};

/// How long the teams' shape takes to follow the ball.
const SHAPE_LAG: f32 = 1.0;
/// Estimates are made afresh this often, and whenever the ball is played.
const STEPS_BETWEEN_READINGS: u32 = 4;
/// The time of a meeting with a ball that will go out first.
const NEVER: f32 = 9.0;

impl Match {
    pub fn read_play(&mut self) {
        let is_due = ((self.now / self.step).round() as u32).is_multiple_of(STEPS_BETWEEN_READINGS);
        let is_due = std::mem::take(&mut self.has_changed) || is_due;
        if is_due && self.is_free() {
            for index in 0..self.players.len() {
                self.players[index].meeting = self.meeting(&self.players[index]);
            }
        }
        let soonest = |players: &[Player]| {
            players
                .iter()
                .min_by(|a, b| a.meeting.seconds.total_cmp(&b.meeting.seconds))
                .map_or(0, |first| first.index)
        };
        let expected = match self.flight.map(|flight| flight.purpose) {
            Some(Purpose::Pass { to }) => to,
            _ if self.is_free() => soonest(&self.players),
            _ => 0,
        };
        self.play = if self.is_free() { self.players[expected].meeting.at } else { self.ball.at.xy() };
        self.focus += (self.play - self.focus) * self.step / SHAPE_LAG;
        for team in (0..2).filter(|_| is_due) {
            let before = self.outlooks[team];
            let first_to_ball = soonest(self.team(team));
            self.outlooks[team].offside_line = self.offside_line(team);
            self.outlooks[team].first_to_ball = first_to_ball;
            self.outlooks[team].nearest = self.nearest_to_play(team, before.nearest[0]);
            // Those at the heart of the play think more often than the rest.
            match self.owner {
                Some(owner) if self.players[owner].team == team => self.alert(owner),
                None if first_to_ball != before.first_to_ball || self.now - self.forecast_from < 0.3 => {
                    self.alert(first_to_ball)
                }
                _ => self.alert(self.outlooks[team].nearest[0]),
            }
        }
    }

    /// One who is goal-side counts as nearer, and so does the one who was nearest already.
    fn nearest_to_play(&self, team: usize, incumbent: usize) -> [usize; 2] {
        let mut best = [(f32::MAX, 0); 2];
        for player in
            self.team(team).iter().filter(|player| !player.is_keeper && self.owner != Some(player.index))
        {
            let behind = ((player.at.x - self.play.x) * player.side()).clamp(0.0, 4.0);
            let cost =
                player.at.distance(self.play) + 1.2 * behind - 2.0 * f32::from(player.index == incumbent);
            if cost < best[1].0 {
                best = if cost < best[0].0 {
                    [(cost, player.index), best[0]]
                } else {
                    [best[0], (cost, player.index)]
                };
            }
        }
        best.map(|(_, index)| index)
    }

    fn meeting(&self, player: &Player) -> Meeting {
        let elapsed = self.now - self.forecast_from;
        let delay = (player.recovers_at.max(player.stumbles_until) - self.now).max(0.0);
        let first = ((elapsed / FORECAST_STEP).ceil() as usize).min(self.forecast.len() - 1);
        let start = player.at + player.velocity * 0.25;
        let speed = 0.85 * player.skills.top_speed;
        let mut last = self.ball.at.xy();
        for (step, place) in self.forecast.iter().enumerate().skip(first) {
            if !pitch::is_inside(place.xy()) {
                return Meeting { at: last, seconds: NEVER + player.seconds_to(last) };
            }
            let seconds = step as f32 * FORECAST_STEP - elapsed;
            let range = 0.8 + speed * (seconds - delay - 0.3).max(0.0);
            last = place.xy();
            if place.z < if player.is_keeper { 2.4 } else { 1.5 }
                && start.distance_squared(last) <= range * range
                && seconds >= delay
            {
                return Meeting { at: last, seconds };
            }
        }
        Meeting {
            at: last,
            seconds: player.seconds_to(last).max(self.forecast.len() as f32 * FORECAST_STEP - elapsed),
        }
    }

    /// By how many seconds he would beat every opponent to a free ball.
    pub fn lead_to_ball(&self, player: &Player) -> f32 {
        match self.is_free() && player.meeting.seconds < NEVER {
            true => {
                self.players[self.outlooks[1 - player.team].first_to_ball].meeting.seconds
                    - player.meeting.seconds
            }
            false => -NEVER,
        }
    }

    /// The least time by which a ball along the ground would beat any of `passer`'s opponents to any point of its way.
    pub fn lane_margin(&self, passer: &Player, from: Vec2, to: Vec2, arriving: f32) -> f32 {
        let length = from.distance(to);
        let along = (to - from).normalize_or_zero();
        let leaving = arriving + GRASS_DRAG * length;
        let margin = |other: &Player| {
            let offset = other.at + other.velocity * 0.3 - from;
            let ahead = offset.dot(along);
            // He has more time a little further on, where the ball comes later.
            let metres = (ahead + 0.4 * along.perp_dot(offset).abs()).clamp(0.0, length);
            let gap = ((offset - along * metres).length() - 1.2).max(0.0);
            let his = gap / 5.5 + 0.45 * gap.min(1.0);
            if ahead < -0.3 { 2.0 } else { his - metres / (leaving - GRASS_DRAG * metres / 2.0) }
        };
        self.opponents(passer).iter().map(margin).fold(2.0, f32::min)
    }

    pub fn pass_chance(&self, passer: &Player, mate: &Player, to: Vec2, delivery: Delivery) -> f32 {
        let from = self.ball.at.xy();
        let length = self.ball.at.xy().distance(to);
        let (margin, seconds, accuracy) = match delivery {
            Delivery::Lofted => {
                let first =
                    self.opponents(passer).iter().map(|other| other.seconds_to(to)).fold(f32::MAX, f32::min);
                let is_charged_down =
                    self.lane_margin(passer, from, from + (to - from) * 2.0 / length, 15.0) < -0.05;
                let margin = 0.55 * (first - mate.seconds_to(to).max(0.45 * hang_time(length)))
                    - f32::from(is_charged_down);
                (margin, hang_time(length), 0.92 - length / 200.0)
            }
            _ => {
                let arriving = delivery.arriving_speed();
                // A receiver comes to meet it, so its last stretch is not at risk.
                let met =
                    if delivery == Delivery::ToFeet { to.move_towards(from, 0.12 * length) } else { to };
                (
                    self.lane_margin(passer, from, met, arriving + 1.0) + 0.15,
                    length / (arriving + GRASS_DRAG * length / 2.0),
                    1.0 - length * length / 9000.0,
                )
            }
        };
        let in_time = sigmoid((seconds + 0.6 - mate.seconds_to(to)) * 10.0);
        // A stride offside is more than a passer can judge.
        let is_offside =
            mate.place().x > self.outlooks[passer.team].offside_line + 1.0 && self.restart().is_none();
        sigmoid(margin * 9.0) * accuracy.max(0.0) * in_time * f32::from(!is_offside)
    }

    /// That of a real shot from there, less for each body in the way, and more if the keeper is out of it.
    pub fn shot_chance(&self, shooter: &Player) -> f32 {
        let from = shooter.at;
        let goal = GOAL * shooter.side();
        if from.distance_squared(goal) > 45.0 * 45.0 {
            return 0.0;
        }
        let along = (goal - from).normalize_or_zero();
        let length = from.distance(goal);
        let is_in_the_way = |other: &&Player| {
            let ahead = (other.at - from).dot(along);
            (0.0..length).contains(&ahead)
                && along.perp_dot(other.at - from).abs() < 0.6 + POST * ahead / length
        };
        let blocking = self.opponents(shooter).iter().filter(is_in_the_way);
        let open = blocking.fold(2.3, |open, other| open * if other.is_keeper { 0.5 } else { 0.88 });
        (pitch::shot_chance(shooter.place()) * open).min(0.95)
    }

    /// How far he could run along a way before an opponent could be in it.
    pub fn room_along(&self, player: &Player, way: Vec2) -> f32 {
        let room = |other: &Player| {
            let offset = other.at - player.at;
            let ahead = offset.dot(way);
            let aside = way.perp_dot(offset).abs();
            if ahead > -0.5 {
                ahead.max(0.0) + 1.5 * (aside - 0.5 * ahead - 1.0).max(0.0) + 0.5 * aside
            } else {
                f32::MAX
            }
        };
        let to_the_line = ((pitch::HALF * way.signum() - player.at) / way).abs().min_element();
        self.opponents(player).iter().map(room).fold(to_the_line.min(30.0), f32::min)
    }
}
