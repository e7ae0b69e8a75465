//! A footballer's body: what he is able to do, and how he moves.

use bevy::prelude::*;
use serde::Deserialize;

/// How fast he turns on the spot, in radians a second, for each m/s² of agility.
const TURNING: f32 = 1.25;
const WITH_THE_BALL: f32 = 0.85;

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Skills {
    /// In metres a second.
    pub top_speed: f32,
    /// From a standstill, in m/s².
    pub acceleration: f32,
    /// Braking and turning, in m/s².
    pub agility: f32,
    /// The rest are from 0 to 1.
    pub control: f32,
    pub passing: f32,
    pub shooting: f32,
    pub tackling: f32,
}

/// His place in the formation, as his team sees the pitch.
#[derive(Clone, Copy)]
pub struct Post {
    /// From the middle of the team, in shares of its length and width.
    pub offset: Vec2,
    pub region: Rect,
}

/// How he holds himself towards the ball.
#[derive(Clone, Copy, Default, PartialEq, Reflect)]
pub enum Stance {
    #[default]
    Running,
    /// He stretches for a ball that comes near; a keeper in his box, with his hands.
    Reaching,
    /// His body is between the ball and an opponent.
    Shielding,
    /// He is taking a man on.
    Dodging,
}

/// Where and when he could first get to a free ball.
#[derive(Clone, Copy, Default)]
pub struct Meeting {
    pub at: Vec2,
    pub seconds: f32,
}

/// What his action asks of his body in this step.
#[derive(Clone, Copy, Default)]
pub struct Effort {
    pub velocity: Vec2,
    pub stance: Stance,
    /// The way to turn, if it is not the way that he runs.
    pub facing: Option<Vec2>,
    /// Where he is going.
    pub aim: Option<Vec2>,
    /// The opponent that he is marking.
    pub mark: Option<usize>,
}

#[derive(Clone)]
pub struct Player {
    pub index: usize,
    pub entity: Entity,
    pub name: String,
    /// 0 at home and 1 away.
    pub team: usize,
    pub is_keeper: bool,
    pub skills: Skills,
    pub post: Post,
    pub at: Vec2,
    /// A step ago.
    pub was_at: Vec2,
    pub velocity: Vec2,
    pub facing: Vec2,
    pub effort: Effort,
    /// As of the last step, since this one's is still being set while he decides.
    pub last_effort: Effort,
    pub meeting: Meeting,
    /// Until then he is off balance, and can only slow down.
    pub stumbles_until: f32,
    /// Until then he cannot play the ball, having just done so.
    pub recovers_at: f32,
    /// When an opponent last got past him.
    pub beaten_at: f32,
}

impl Player {
    /// 1 if his team attacks +x, and otherwise -1. A point times this is as his team sees it, and back.
    pub fn side(&self) -> f32 {
        side_of(self.team)
    }

    pub fn place(&self) -> Vec2 {
        self.at * self.side()
    }

    /// About how long he needs to get a foot to a point.
    pub fn seconds_to(&self, point: Vec2) -> f32 {
        const REACTION: f32 = 0.3;
        let metres = (point.distance(self.at + self.velocity * REACTION) - 0.8).max(0.0);
        metres / (0.85 * self.skills.top_speed) + REACTION * metres.min(1.5)
    }

    pub fn advance(&mut self, seconds: f32, now: f32, has_ball: bool, ball: Vec2) {
        let top = self.skills.top_speed * if has_ball { WITH_THE_BALL } else { 1.0 };
        let wanted =
            if now < self.stumbles_until { Vec2::ZERO } else { self.effort.velocity.clamp_length_max(top) };
        let change = wanted - self.velocity;
        let speed = self.velocity.length();
        // Speeding up gets harder towards top speed; slowing and turning do not.
        let is_speeding_up = change.dot(self.velocity) > 0.7 * change.length() * speed || speed < 0.5;
        let limit = if is_speeding_up {
            self.skills.acceleration * (1.0 - 0.6 * speed / self.skills.top_speed)
        } else {
            self.skills.agility
        };
        self.velocity += change.clamp_length_max(limit * seconds);
        self.was_at = self.at;
        self.at += self.velocity * seconds;

        let natural = if speed > 2.0 || has_ball { self.velocity } else { ball - self.at };
        if let Some(wanted) = self.effort.facing.unwrap_or(natural).try_normalize() {
            self.facing = turned(self.facing, wanted, TURNING * self.skills.agility * seconds);
        }
    }
}

pub fn side_of(team: usize) -> f32 {
    if team == 0 { 1.0 } else { -1.0 }
}

/// By a small angle at most, and with no trigonometry.
fn turned(from: Vec2, to: Vec2, most: f32) -> Vec2 {
    if from.distance(to) <= most {
        return to;
    }
    (from + from.perp() * most.copysign(from.perp_dot(to))).normalize_or(to)
}
