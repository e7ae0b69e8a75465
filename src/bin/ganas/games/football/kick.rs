//! Passes, shots and clearances, each with a random error.

use bevy::math::{Vec2, Vec3, Vec3Swizzles};

use super::{
    ball::{GRAVITY, cross_time, flying_velocity, hang_time, rolling_velocity},
    contact::DIVE_REACH,
    journal::Deed,
    pitch::{self, CROSSBAR, GOAL, HALF, POST, TEN_YARDS},
    player::{Lunge, weakness},
    state::{Flight, Match, MatchPhase, Purpose, RestartKind},
};

const SHOT_SPEED: f32 = 25.0;
/// A free kick is meant to be this high over the wall, and then to dip to this height at the goal.
const HEIGHT_OVER_WALL: f32 = 2.65;
const FREE_KICK_HEIGHT: f32 = 1.85;
/// A cross is aimed to arrive at this height.
const CROSS_HEIGHT: f32 = 1.8;
/// A shot from further out cannot carry to the goal, so it is driven low and bounces most of the way.
const LONGEST_DRIVE: f32 = 36.0;
const LONG_THROW: f32 = 22.0;

/// How a pass is played.
#[derive(Clone, Copy, PartialEq)]
pub enum Delivery {
    ToFeet,
    /// Along the ground, for the receiver to run on to.
    IntoSpace,
    Lofted,
    /// Flat and fast, to arrive at head height.
    Cross,
}

impl Delivery {
    /// Returns how fast a pass along the ground should be when it arrives.
    pub fn arrival_speed(self) -> f32 {
        if self == Self::IntoSpace { 5.5 } else { 7.8 }
    }
}

/// How a kind of shot is struck.
struct ShotStyle {
    speed: f32,
    /// The height at which it is meant to cross the line.
    height: f32,
    /// The error of an average player, in radians.
    error: f32,
}

/// Returns the speed at which a free kick from some metres just clears a wall, and dips under the bar.
fn free_kick_speed(metres: f32) -> f32 {
    let share_to_wall = (TEN_YARDS / metres).min(0.6);
    // A ball that flies for t seconds is g t² s (1 - s) / 2 above the straight line, at the share s of its way.
    let above_line = HEIGHT_OVER_WALL - FREE_KICK_HEIGHT * share_to_wall;
    let seconds = (2.0 * above_line / (GRAVITY * share_to_wall * (1.0 - share_to_wall))).sqrt();
    (metres / seconds).clamp(15.0, SHOT_SPEED)
}

impl Match {
    /// Returns the factor by which a player's kick is less accurate for being under pressure or on the run.
    fn error_factor(&self, index: usize) -> f32 {
        let player = &self.players[index];
        let pressure = (1.0 - self.space_at(player, player.at) / 3.5).max(0.0);
        (1.0 + 0.5 * pressure + 0.04 * player.velocity.length()) * player.fitness.clumsiness()
    }

    pub fn pass(&mut self, by: usize, to: usize, point: Vec2, delivery: Delivery) {
        let offset = point - self.ball.at.xy();
        let is_thrown = self.is_throw_in();
        self.ball.at.z = if is_thrown { 2.0 } else { 0.0 };
        let (velocity, base_error) = if is_thrown {
            (flying_velocity(offset, -1.7, 0.45 + offset.length() / 22.0), 0.04)
        } else if delivery == Delivery::Lofted {
            (flying_velocity(offset, 0.7, hang_time(offset.length())), 0.065)
        } else if delivery == Delivery::Cross {
            self.journal.teams[self.players[by].team].crosses += 1;
            (flying_velocity(offset, CROSS_HEIGHT, cross_time(offset.length())), 0.11)
        } else {
            (rolling_velocity(offset, delivery.arrival_speed()), 0.05)
        };
        let error = base_error * weakness(self.players[by].skills.passing) * self.error_factor(by);
        // The length of a ball in the air is harder to judge than its line.
        let length_error = if delivery == Delivery::Lofted { 1.2 * error } else { 0.7 * error };
        let velocity = self.with_error(velocity, error, length_error);
        self.strike(by, velocity, Purpose::Pass { to });
        self.alert(to);
    }

    /// Returns the point of the goal line to shoot at, in the corner that the keeper leaves more open.
    pub(super) fn open_corner(&mut self, by: usize) -> Vec2 {
        let player = &self.players[by];
        let from = self.ball.at.xy();
        let goal = GOAL * player.side();
        let keeper = self.keeper(1 - player.team);
        let keeper_offset = (goal - from).normalize_or_zero().perp_dot(keeper.at - from) * player.side();
        goal - Vec2::Y * (POST - 1.2).copysign(keeper_offset + 0.3 * self.scatter())
    }

    pub fn shoot(&mut self, by: usize) {
        let to_corner = self.open_corner(by) - self.ball.at.xy();
        let shot = match self.restart().map(|restart| restart.kind) {
            None => ShotStyle { speed: SHOT_SPEED, height: 0.8, error: 0.11 },
            Some(RestartKind::Penalty) => ShotStyle { speed: SHOT_SPEED, height: 0.8, error: 0.065 },
            Some(_) => ShotStyle {
                speed: free_kick_speed(to_corner.length()),
                height: FREE_KICK_HEIGHT,
                error: 0.052,
            },
        };
        let error = shot.error * self.shooting_error_factor(by, to_corner.length());
        let velocity = if to_corner.length() > LONGEST_DRIVE {
            let first_bounce = to_corner.clamp_length_max(14.0 + 8.0 * self.chance.f32());
            flying_velocity(first_bounce, 0.0, first_bounce.length() / shot.speed)
        } else {
            let height = (shot.height + 0.8 * error * to_corner.length() * self.scatter()).max(0.1);
            flying_velocity(to_corner, height, to_corner.length().max(1.0) / shot.speed)
        };
        let velocity = self.with_error(velocity, error, 0.0);
        if self.is_restart(RestartKind::Penalty) {
            self.guess_penalty(1 - self.players[by].team);
        } else if self.is_restart(RestartKind::FreeKick) {
            // The keeper cannot set off until he has seen the ball come over the wall.
            let keeper = self.keeper(1 - self.players[by].team).index;
            self.players[keeper].stumbles_until = self.now + TEN_YARDS / shot.speed;
        }
        self.ball.at.z = 0.0;
        self.strike_at_goal(by, velocity);
    }

    fn shooting_error_factor(&self, by: usize, metres: f32) -> f32 {
        // Striking for power costs accuracy, and a ball that he has only just got is not set for it.
        let for_power = 1.0 + 0.03 * (metres.min(LONGEST_DRIVE) - 20.0).max(0.0);
        let is_unset = self.restart().is_none() && self.now - self.owned_since < 0.9 && metres > 16.0;
        let for_haste = if is_unset { 1.6 } else { 1.0 };
        weakness(self.players[by].skills.shooting) * self.error_factor(by) * for_power * for_haste
    }

    /// A penalty leaves no time to react, so the keeper sets off for one side as it is struck.
    fn guess_penalty(&mut self, team: usize) {
        let side = if self.chance.bool() { 1.0 } else { -1.0 };
        let keeper = self.keeper(team).index;
        self.players[keeper].velocity = Vec2::Y * side;
        self.players[keeper].lunge = Some(Lunge { reach: Vec2::Y * side * DIVE_REACH, since: self.now });
    }

    pub(super) fn strike_at_goal(&mut self, by: usize, velocity: Vec3) {
        self.strike(by, velocity, Purpose::Shot { is_on_target: false });
        self.shot_chosen_at = self.now - self.step;

        // Only striking the ball makes the forecast that shows where it will go.
        let is_on_target = self.is_heading_into_a_goal();
        if let Some(flight) = &mut self.flight {
            flight.purpose = Purpose::Shot { is_on_target };
        }
        self.alert(self.keeper(1 - self.players[by].team).index);
    }

    pub(super) fn is_heading_into_a_goal(&self) -> bool {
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
    pub(super) fn with_error(&mut self, velocity: Vec3, angle_error: f32, speed_error: f32) -> Vec3 {
        let turn = Vec2::new(1.0, angle_error * self.scatter()).normalize();
        let scale = 1.0 + speed_error * self.scatter();
        (turn.rotate(velocity.xy()) * scale).extend(velocity.z)
    }

    /// Returns a bit for each team-mate who would be offside if a player kicked the ball now.
    fn offside_mates(&self, by: usize) -> u32 {
        let offside_applies = self
            .restart()
            .is_none_or(|restart| restart.kind.is_free_kick() || restart.kind == RestartKind::KickOff);
        if !offside_applies {
            return 0;
        }
        let player = &self.players[by];
        let line = self.offside_line(player.team);
        let offside = self.mates(player).filter(|mate| mate.place().x > line);
        offside.fold(0, |bits, mate| bits | 1 << mate.index)
    }

    pub(super) fn strike(&mut self, by: usize, velocity: Vec3, purpose: Purpose) {
        let restart = self.restart();
        let offside = self.offside_mates(by);
        let from = pitch::keep_inside(self.ball.at.xy(), 0.01);
        self.ball.at = from.extend(self.ball.at.z);
        self.flight = Some(Flight {
            purpose,
            by,
            from,
            restart: restart.map(|restart| restart.kind),
            is_header: false,
            offside,
        });
        if let Some(restart) = restart {
            self.note(by, Deed::Restart { r#type: restart.kind });
        }
        self.phase = MatchPhase::Live;
        self.set_loose(velocity, by);
    }
}
