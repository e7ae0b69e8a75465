//! Striking the ball, never quite as meant.

use bevy::math::{Vec2, Vec3, Vec3Swizzles};

use super::{
    ball::{self, flown, hang_time, rolled},
    journal::Deed,
    pitch::{self, CROSSBAR, GOAL, HALF, POST},
    state::{Flight, Match, MatchPhase, Purpose, RestartKind},
};

const SHOT_SPEED: f32 = 25.0;
/// A shot from further out comes down, and bounces the rest of the way.
const LONGEST_DRIVE: f32 = 36.0;
const LONG_THROW: f32 = 22.0;

/// How a pass is played.
#[derive(Clone, Copy, PartialEq)]
pub enum Delivery {
    ToFeet,
    /// Along the ground, for him to run on to.
    IntoSpace,
    Lofted,
}

impl Delivery {
    /// How fast a pass along the ground should be when it gets there.
    pub fn arriving_speed(self) -> f32 {
        if self == Self::IntoSpace { 5.5 } else { 7.8 }
    }
}

impl Match {
    /// How much more than usual a player's kick strays, for being pressed or on the run.
    fn haste(&self, index: usize) -> f32 {
        let player = &self.players[index];
        1.0 + 0.5 * (1.0 - self.space_at(player, player.at) / 3.5).max(0.0) + 0.04 * player.velocity.length()
    }

    pub fn pass(&mut self, by: usize, to: usize, point: Vec2, delivery: Delivery) {
        let way = point - self.ball.at.xy();
        let is_thrown = self.restart().is_some_and(|restart| restart.kind == RestartKind::ThrowIn);
        self.ball.at.z = if is_thrown { 2.0 } else { 0.0 };
        let (velocity, stray) = match delivery {
            _ if is_thrown => (flown(way, -1.7, 0.45 + way.length() / 22.0), 0.04),
            Delivery::Lofted => (flown(way, 0.7, hang_time(way.length())), 0.06),
            _ => (rolled(way, delivery.arriving_speed()), 0.048),
        };
        let stray = stray * (1.7 - self.players[by].skills.passing) * self.haste(by);
        let velocity = self.strayed(velocity, stray, stray * 0.7);
        self.strike(by, velocity, Purpose::Pass { to });
        self.alert(to);
    }

    /// For the corner that the keeper leaves more open.
    pub fn shoot(&mut self, by: usize) {
        let player = &self.players[by];
        let from = self.ball.at.xy();
        let goal = GOAL * player.side();
        let keeper = self.opponents(player)[0].at;
        let covered = (goal - from).normalize_or_zero().perp_dot(keeper - from) * player.side();
        let stray = 0.135 * (1.7 - player.skills.shooting) * self.haste(by);
        let corner = -(POST - 1.2).copysign(covered + 0.3 * self.scatter());
        let way = (goal + Vec2::Y * corner - from).clamp_length_max(LONGEST_DRIVE);
        let height = (0.8 + 0.8 * stray * way.length() * self.scatter()).max(0.1);
        self.ball.at.z = 0.0;
        let velocity = self.strayed(flown(way, height, way.length() / SHOT_SPEED), stray, 0.0);
        self.strike(by, velocity, Purpose::Shot { is_on_target: false });
        let crossing = self.forecast.windows(2).find(|pair| pair[1].x.abs() > HALF.x);
        let at = crossing
            .map(|pair| pair[0].lerp(pair[1], (HALF.x - pair[0].x.abs()) / (pair[1].x - pair[0].x).abs()));
        let is_on_target = at.is_some_and(|at| at.y.abs() < POST && at.z < CROSSBAR);
        self.flight.iter_mut().for_each(|flight| flight.purpose = Purpose::Shot { is_on_target });
        self.alert(self.opponents(&self.players[by])[0].index);
    }

    /// Long, and towards the nearer touchline. One who is pressed has no time to turn, and hits it more the way he faces.
    pub fn clearance(&self, by: usize) -> Vec2 {
        let player = &self.players[by];
        if self.restart().is_some() && !player.is_keeper {
            // Down the line, but in play: back into touch, the two teams could trade throw-ins for ever.
            return pitch::keep_inside(player.at + Vec2::X * player.side() * LONG_THROW, 10.0) - player.at;
        }
        let wide = if player.is_keeper { 0.25 } else { 0.65 };
        let hurry = if self.is_open() && self.space_at(player, player.at) < 3.0 { 1.1 } else { 0.0 };
        let way = Vec2::new(player.side(), wide * player.at.y.signum()).normalize() + player.facing * hurry;
        // But never across his own goal.
        way.with_y(way.y.abs().max(wide).copysign(player.at.y)).normalize()
            * if player.is_keeper { 52.0 } else { 38.0 }
    }

    pub fn clear(&mut self, by: usize) {
        let way = self.clearance(by);
        self.ball.at.z = 0.0;
        let velocity =
            self.strayed(ball::flown(way, 0.0, hang_time(way.length()) + 0.3), 0.16 * self.haste(by), 0.1);
        self.strike(by, velocity, Purpose::Clearance);
    }

    /// Off line by about `aside` radians, and off its weight by about the share `weight`.
    fn strayed(&mut self, velocity: Vec3, aside: f32, weight: f32) -> Vec3 {
        let turn = Vec2::new(1.0, aside * self.scatter()).normalize();
        (turn.rotate(velocity.xy()) * (1.0 + weight * self.scatter())).extend(velocity.z)
    }

    fn strike(&mut self, by: usize, velocity: Vec3, purpose: Purpose) {
        let player = &self.players[by];
        let restart = self.restart();
        let has_offside = restart
            .is_none_or(|restart| matches!(restart.kind, RestartKind::FreeKick | RestartKind::KickOff));
        let line = self.offside_line(player.team);
        let offside = self
            .mates(player)
            .filter(|mate| has_offside && mate.place().x > line)
            .fold(0, |all, mate| all | 1 << mate.index);
        self.ball.at = pitch::keep_inside(self.ball.at.xy(), 0.01).extend(self.ball.at.z);
        self.flight =
            Some(Flight { purpose, by, from: self.ball.at.xy(), is_open_play: restart.is_none(), offside });
        if let Some(restart) = restart {
            self.note(by, Deed::Restart { r#type: restart.kind });
        }
        self.phase = MatchPhase::Live;
        self.set_loose(velocity, by);
    }
}
