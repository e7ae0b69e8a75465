//! A footballer's body: what he is able to do, and how he moves.

use bevy::prelude::*;
use fastrand::Rng;
use serde::Deserialize;

use super::{contact::Header, fitness::Fitness, pitch::HALF, referee::Card};

/// How fast a player turns on the spot, in radians a second, for each m/s² of agility.
const TURN_RATE: f32 = 1.25;
/// The share of his speed, acceleration and agility that a player has with the ball.
const DRIBBLING_SHARE: f32 = 0.8;

/// A player's abilities. Those with no unit are from 0 to 1.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Skills {
    /// The top speed, in metres a second.
    pub top_speed: f32,
    /// The acceleration from a standstill, in m/s².
    pub acceleration: f32,
    /// The acceleration when braking or turning, in m/s².
    pub agility: f32,
    pub control: f32,
    pub passing: f32,
    pub shooting: f32,
    pub tackling: f32,
    #[serde(default = "average_skill")]
    pub heading: f32,
    /// How slowly he tires.
    #[serde(default = "average_skill")]
    pub stamina: f32,
}

impl Skills {
    /// Returns them with a stamina that is up to 0.2 better or worse, so that the same players do not always tire first.
    pub fn on_the_day(self, chance: &mut Rng) -> Self {
        Self { stamina: self.stamina + 0.4 * (chance.f32() - 0.5), ..self }
    }
}

/// Returns the factor on a player's errors for a skill, which is 1 for a skill of 0.7.
pub fn weakness(skill: f32) -> f32 {
    1.7 - skill
}

fn average_skill() -> f32 {
    0.65
}

/// A player's place in the formation, in team coordinates.
#[derive(Clone, Copy)]
pub struct Post {
    /// The offset from the middle of the team, in shares of its length and width.
    pub offset: Vec2,
    /// The area that his station stays within.
    pub region: Rect,
}

/// How a player holds himself towards the ball.
#[derive(Clone, Copy, Default, PartialEq, Reflect)]
pub enum Stance {
    #[default]
    Running,
    /// He stretches for a ball that comes near; a keeper in his box, with his hands.
    Reaching,
    /// His body is between the ball and an opponent.
    Shielding,
    /// He is trying to get past an opponent.
    Dodging,
}

/// Where, and in how many seconds, a player could first get to a free ball.
#[derive(Clone, Copy, Default)]
pub struct Meeting {
    pub at: Vec2,
    pub seconds: f32,
}

/// A keeper's dive or a sliding tackle.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "playground"), allow(dead_code, reason = "only the window draws it"))]
pub struct Lunge {
    /// From the player to as far as he stretches.
    pub reach: Vec2,
    pub since: f32,
}

impl Lunge {
    pub const SECONDS: f32 = 1.2;
}

/// How a player's action wants him to move in this step.
#[derive(Clone, Copy, Default)]
pub struct Effort {
    pub velocity: Vec2,
    pub stance: Stance,
    /// The direction to face, if it is not the one that he runs in.
    pub facing: Option<Vec2>,
    /// Where he is going.
    pub aim: Option<Vec2>,
    /// The opponent that he is marking.
    pub mark: Option<usize>,
}

#[derive(Clone)]
pub struct Player {
    /// His index in the match's list of players.
    pub index: usize,
    pub entity: Entity,
    pub name: String,
    /// This is 0 for the home team and 1 for the away team.
    pub team: usize,
    pub is_keeper: bool,
    /// The number on his shirt. A substitute takes over the name and the role, and has a number above 11.
    pub number: u8,
    /// This is false once he is sent off, or if his team plays without him.
    pub is_playing: bool,
    /// This is true while he walks off for a substitute.
    pub is_being_replaced: bool,
    /// Which of the `DECISION_TURNS` he decides in. It is drawn by chance, so that no flank is always first.
    pub decision_turn: u32,
    pub card: Option<Card>,
    pub fitness: Fitness,
    /// The largest share of his top speed that he is willing to use, whatever his action asks.
    pub pace_limit: f32,
    /// What he means to do with a ball that comes at head height.
    pub header: Header,
    pub skills: Skills,
    pub post: Post,
    pub at: Vec2,
    /// His position one step ago, for drawing between steps.
    pub was_at: Vec2,
    pub velocity: Vec2,
    pub facing: Vec2,
    pub effort: Effort,
    /// The last step's intent. Inputs read this, since the current one is not set until after deciding.
    pub last_effort: Effort,
    pub meeting: Meeting,
    /// Until this time he is off balance, and can only slow down.
    pub stumbles_until: f32,
    /// Until this time he cannot play the ball, having just done so.
    pub recovers_at: f32,
    /// When an opponent last got past him.
    pub beaten_at: f32,
    /// His latest dive or slide. Only the picture uses it.
    pub lunge: Option<Lunge>,
}

impl Player {
    /// Returns 1 if his team attacks +x, and otherwise -1.
    ///
    /// Multiplying by this converts between pitch coordinates and team coordinates, in which his team attacks +x.
    pub fn side(&self) -> f32 {
        side_of(self.team)
    }

    /// Returns his position in team coordinates.
    pub fn place(&self) -> Vec2 {
        self.at * self.side()
    }

    /// Returns his top speed now, which is lower when he is tired.
    pub fn top_speed(&self) -> f32 {
        self.skills.top_speed * self.fitness.speed_share()
    }

    /// Returns where he heads to leave the pitch. It is well beyond the nearer touchline, so that he does not slow down.
    pub fn way_off(&self) -> Vec2 {
        self.at.with_y((2.0 * HALF.y).copysign(self.at.y))
    }

    pub fn is_lunging(&self, now: f32) -> bool {
        self.lunge.is_some_and(|lunge| now - lunge.since < Lunge::SECONDS)
    }

    /// Estimates how long he needs to get a foot to a point.
    pub fn seconds_to(&self, point: Vec2) -> f32 {
        const REACTION_SECONDS: f32 = 0.3;
        let metres = (point.distance(self.at + self.velocity * REACTION_SECONDS) - 0.8).max(0.0);
        metres / (0.85 * self.top_speed()) + REACTION_SECONDS * metres.min(1.5)
    }

    /// Moves and turns him for one step, as nearly as he can to his intent.
    pub fn advance(&mut self, seconds: f32, now: f32, has_ball: bool, ball: Vec2) {
        let share = if has_ball { DRIBBLING_SHARE } else { 1.0 };
        let max_speed = self.top_speed() * share.min(self.pace_limit);
        let is_stumbling = now < self.stumbles_until;
        let wanted = if is_stumbling { Vec2::ZERO } else { self.effort.velocity.clamp_length_max(max_speed) };
        let change = wanted - self.velocity;
        let speed = self.velocity.length();
        // Speeding up gets harder towards top speed; slowing and turning do not.
        let is_speeding_up = change.dot(self.velocity) > 0.7 * change.length() * speed || speed < 0.5;
        let max_acceleration = if is_speeding_up {
            self.skills.acceleration * (1.0 - 0.6 * speed / self.skills.top_speed)
        } else {
            self.skills.agility
        };
        self.velocity += change.clamp_length_max(share * max_acceleration * seconds);
        self.fitness.spend(speed, weakness(self.skills.stamina), seconds);
        self.was_at = self.at;
        self.at += self.velocity * seconds;

        let default_facing = if speed > 2.0 || has_ball { self.velocity } else { ball - self.at };
        if let Some(facing) = self.effort.facing.unwrap_or(default_facing).try_normalize() {
            self.facing = turn_towards(self.facing, facing, TURN_RATE * self.skills.agility * seconds);
        }
    }
}

/// Returns 1 for the team that attacks +x, and -1 for the other.
pub fn side_of(team: usize) -> f32 {
    if team == 0 { 1.0 } else { -1.0 }
}

/// Turns a unit vector by a small angle at most. It uses no trigonometry, which differs between platforms.
fn turn_towards(from: Vec2, to: Vec2, max_angle: f32) -> Vec2 {
    if from.distance(to) <= max_angle {
        return to;
    }
    (from + from.perp() * max_angle.copysign(from.perp_dot(to))).normalize_or(to)
}
