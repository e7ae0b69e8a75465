//! All that is so in a match at one moment.

use bevy::prelude::*;
use fastrand::Rng;
use serde::Serialize;

use super::{ball::Ball, journal::MatchLog, player::Player};

pub const TEAM_SIZE: usize = 11;
pub const TEAMS: [&str; 2] = ["home", "away"];

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RestartKind {
    KickOff,
    ThrowIn,
    Corner,
    GoalKick,
    FreeKick,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Restart {
    pub kind: RestartKind,
    pub taker: usize,
    pub spot: Vec2,
    pub since: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MatchPhase {
    Live,
    Dead(Restart),
    FullTime,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Pass { to: usize },
    Clearance,
    Shot { is_on_target: bool },
}

/// A kick whose outcome is not known yet.
#[derive(Clone, Copy)]
pub struct Flight {
    pub purpose: Purpose,
    pub by: usize,
    pub from: Vec2,
    pub is_open_play: bool,
    /// A bit for each player who was offside when it was kicked.
    pub offside: u32,
}

/// What one team makes of the play.
#[derive(Clone, Copy, Default)]
pub struct Outlook {
    /// How far up its players may be without being offside.
    pub offside_line: f32,
    /// Its two outfield players who would get to the play first.
    pub nearest: [usize; 2],
    /// Whichever of its players would get to a free ball first.
    pub first_to_ball: usize,
}

#[derive(Resource)]
pub struct Match {
    pub now: f32,
    pub step: f32,
    pub half_length: f32,
    pub half: u8,
    pub first_to_kick_off: usize,
    pub phase: MatchPhase,
    pub score: [u32; 2],
    /// Home's eleven and then away's, each with its keeper first.
    pub players: Vec<Player>,
    pub ball: Ball,
    pub ball_was_at: Vec3,
    pub owner: Option<usize>,
    pub owned_since: f32,
    pub is_in_hands: bool,
    /// The last team to control the ball.
    pub possession: Option<usize>,
    pub last_touch: usize,
    /// Who gave the ball to its owner.
    pub last_passer: Option<usize>,
    pub flight: Option<Flight>,
    /// Of a free ball, from the time `forecast_from`.
    pub forecast: Vec<Vec3>,
    pub forecast_from: f32,
    /// Where the ball is, or is about to be played.
    pub play: Vec2,
    /// That, smoothed: what the teams take up their shape around.
    pub focus: Vec2,
    pub outlooks: [Outlook; 2],
    /// A bit for each player who is to decide at once.
    pub alerted: u32,
    /// The estimates are out of date.
    pub has_changed: bool,
    pub chance: Rng,
    pub journal: MatchLog,
}

impl Match {
    pub fn player_of(&self, entity: Entity) -> Option<&Player> {
        self.players.iter().find(|player| player.entity == entity)
    }

    pub fn team(&self, team: usize) -> &[Player] {
        &self.players[team * TEAM_SIZE..][..TEAM_SIZE]
    }

    pub fn opponents(&self, player: &Player) -> &[Player] {
        self.team(1 - player.team)
    }

    pub fn mates<'a>(&'a self, player: &'a Player) -> impl Iterator<Item = &'a Player> {
        self.team(player.team).iter().filter(|mate| mate.index != player.index)
    }

    pub fn carrier(&self) -> Option<&Player> {
        Some(&self.players[self.owner?])
    }

    pub fn restart(&self) -> Option<Restart> {
        if let MatchPhase::Dead(restart) = self.phase { Some(restart) } else { None }
    }

    pub fn is_free(&self) -> bool {
        self.phase == MatchPhase::Live && self.owner.is_none()
    }

    /// Whether the ball can be challenged for.
    pub fn is_open(&self) -> bool {
        self.phase == MatchPhase::Live && !self.is_in_hands
    }

    pub fn nearest_opponent(&self, player: &Player, to: Vec2) -> &Player {
        let opponents = self.opponents(player).iter();
        opponents
            .min_by(|a, b| a.at.distance_squared(to).total_cmp(&b.at.distance_squared(to)))
            .unwrap_or(&self.players[0])
    }

    /// The metres from a point to the nearest of a player's opponents.
    pub fn space_at(&self, player: &Player, point: Vec2) -> f32 {
        self.opponents(player)
            .iter()
            .fold(f32::MAX, |least, other| least.min(other.at.distance_squared(point)))
            .sqrt()
    }

    pub fn alert(&mut self, player: usize) {
        self.alerted |= 1 << player;
    }

    /// About normal, with a deviation of 1, and the same on every platform.
    pub fn scatter(&mut self) -> f32 {
        (self.chance.f32() + self.chance.f32() + self.chance.f32() - 1.5) * 2.0
    }

    /// Sends the ball off with nobody in control of it.
    pub fn set_loose(&mut self, velocity: Vec3, by: usize) {
        self.ball.velocity = velocity;
        self.owner = None;
        self.is_in_hands = false;
        self.last_touch = by;
        self.ball.forecast(&mut self.forecast);
        self.forecast_from = self.now;
        self.has_changed = true;
        self.players[by].recovers_at = self.now + 0.45;
        self.alert(by);
    }

    pub fn give_ball(&mut self, to: usize) {
        let team = self.players[to].team;
        self.owner = Some(to);
        self.owned_since = self.now;
        self.last_touch = to;
        self.has_changed = true;
        self.ball = Ball::resting(self.ball.at.xy());
        self.alert(to);
        self.give_possession(team);
    }

    /// Everyone decides at once when it changes.
    pub fn give_possession(&mut self, team: usize) {
        if self.possession.replace(team) != Some(team) {
            self.alerted = u32::MAX;
            self.last_passer = None;
        }
    }
}
