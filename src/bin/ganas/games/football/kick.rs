//! Passes, shots and clearances, each with a random error.

use bevy::math::{Vec2, Vec3, Vec3Swizzles};

use super::{
    ball::{flying_velocity, hang_time, rolling_velocity},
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
    /// Along the ground, for the receiver to run on to.
    IntoSpace,
    Lofted,
}

impl Delivery {
    /// Returns how fast a pass along the ground should be when it arrives.
    pub fn arrival_speed(self) -> f32 {
        if self == Self::IntoSpace { 5.5 } else { 7.8 }
    }
}

impl Match {
    /// Returns the factor by which a player's kick is less accurate for being under pressure or on the run.
    fn error_factor(&self, index: usize) -> f32 {
        let player = &self.players[index];
        let pressure = (1.0 - self.space_at(player, player.at) / 3.5).max(0.0);
        1.0 + 0.5 * pressure + 0.04 * player.velocity.length()
    }

    pub fn pass(&mut self, by: usize, to: usize, point: Vec2, delivery: Delivery) {
        let offset = point - self.ball.at.xy();
        let is_thrown = self.is_throw_in();
        self.ball.at.z = if is_thrown { 2.0 } else { 0.0 };
        let (velocity, base_error) = if is_thrown {
            (flying_velocity(offset, -1.7, 0.45 + offset.length() / 22.0), 0.04)
        } else if delivery == Delivery::Lofted {
            (flying_velocity(offset, 0.7, hang_time(offset.length())), 0.06)
        } else {
            (rolling_velocity(offset, delivery.arrival_speed()), 0.048)
        };
        let error = base_error * (1.7 - self.players[by].skills.passing) * self.error_factor(by);
        let velocity = self.with_error(velocity, error, error * 0.7);
        self.strike(by, velocity, Purpose::Pass { to });
        self.alert(to);
    }

    /// Shoots at the corner that the keeper leaves more open.
    pub fn shoot(&mut self, by: usize) {
        let player = &self.players[by];
        let from = self.ball.at.xy();
        let goal = GOAL * player.side();
        let keeper = &self.opponents(player)[0];
        let keeper_index = keeper.index;
        let keeper_offset = (goal - from).normalize_or_zero().perp_dot(keeper.at - from) * player.side();
        let error = 0.135 * (1.7 - player.skills.shooting) * self.error_factor(by);

        let corner = -(POST - 1.2).copysign(keeper_offset + 0.3 * self.scatter());
        let offset = (goal + Vec2::Y * corner - from).clamp_length_max(LONGEST_DRIVE);
        let height = (0.8 + 0.8 * error * offset.length() * self.scatter()).max(0.1);
        let velocity = flying_velocity(offset, height, offset.length() / SHOT_SPEED);
        let velocity = self.with_error(velocity, error, 0.0);
        self.ball.at.z = 0.0;
        self.strike(by, velocity, Purpose::Shot { is_on_target: false });

        // Only striking the ball makes the forecast that shows where it will go.
        let is_on_target = self.is_heading_into_a_goal();
        if let Some(flight) = &mut self.flight {
            flight.purpose = Purpose::Shot { is_on_target };
        }
        self.alert(keeper_index);
    }

    fn is_heading_into_a_goal(&self) -> bool {
        let Some(&[before, after]) = self.forecast.windows(2).find(|pair| pair[1].x.abs() > HALF.x) else {
            return false;
        };
        let share = (HALF.x - before.x.abs()) / (after.x - before.x).abs();
        let crossing = before.lerp(after, share);
        crossing.y.abs() < POST && crossing.z < CROSSBAR
    }

    /// Returns where a player would clear the ball to, relative to him: long, and towards the nearer touchline.
    pub fn clearance_offset(&self, by: usize) -> Vec2 {
        let player = &self.players[by];
        if self.restart().is_some() && !player.is_keeper {
            // A restart goes down the line but stays in play, or the two teams could trade throw-ins for ever.
            return pitch::keep_inside(player.at + Vec2::X * player.side() * LONG_THROW, 10.0) - player.at;
        }
        let width = if player.is_keeper { 0.25 } else { 0.65 };
        let length = if player.is_keeper { 52.0 } else { 38.0 };
        // A player under pressure has no time to turn, and hits it more in the direction that he faces.
        let is_pressed = self.is_open() && self.space_at(player, player.at) < 3.0;
        let facing_weight = if is_pressed { 1.1 } else { 0.0 };
        let ideal = Vec2::new(player.side(), width * player.at.y.signum()).normalize();
        let direction = ideal + player.facing * facing_weight;
        // It never goes across his own goal.
        let outwards = direction.y.abs().max(width).copysign(player.at.y);
        direction.with_y(outwards).normalize() * length
    }

    pub fn clear(&mut self, by: usize) {
        let offset = self.clearance_offset(by);
        self.ball.at.z = 0.0;
        let velocity = flying_velocity(offset, 0.0, hang_time(offset.length()) + 0.3);
        let velocity = self.with_error(velocity, 0.16 * self.error_factor(by), 0.1);
        self.strike(by, velocity, Purpose::Clearance);
    }

    /// Turns a velocity by about `angle_error` radians, and changes its speed by about the share `speed_error`.
    fn with_error(&mut self, velocity: Vec3, angle_error: f32, speed_error: f32) -> Vec3 {
        let turn = Vec2::new(1.0, angle_error * self.scatter()).normalize();
        let scale = 1.0 + speed_error * self.scatter();
        (turn.rotate(velocity.xy()) * scale).extend(velocity.z)
    }

    /// Returns a bit for each team-mate who would be offside if a player kicked the ball now.
    fn offside_mates(&self, by: usize) -> u32 {
        let offside_applies = self
            .restart()
            .is_none_or(|restart| matches!(restart.kind, RestartKind::FreeKick | RestartKind::KickOff));
        if !offside_applies {
            return 0;
        }
        let player = &self.players[by];
        let line = self.offside_line(player.team);
        let offside = self.mates(player).filter(|mate| mate.place().x > line);
        offside.fold(0, |bits, mate| bits | 1 << mate.index)
    }

    fn strike(&mut self, by: usize, velocity: Vec3, purpose: Purpose) {
        let restart = self.restart();
        let offside = self.offside_mates(by);
        let from = pitch::keep_inside(self.ball.at.xy(), 0.01);
        self.ball.at = from.extend(self.ball.at.z);
        self.flight = Some(Flight { purpose, by, from, is_open_play: restart.is_none(), offside });
        if let Some(restart) = restart {
            self.note(by, Deed::Restart { r#type: restart.kind });
        }
        self.phase = MatchPhase::Live;
        self.set_loose(velocity, by);
    }
}
