//! The state of a match at one moment.

use bevy::prelude::*;
use fastrand::Rng;
use serde::Serialize;

use super::{
    ball::Ball,
    coach::Plan,
    journal::MatchLog,
    player::Player,
    referee::{Advantage, MatchClock},
};
use crate::games::ordering::least_by;

pub const TEAM_SIZE: usize = 11;
pub const TEAMS: [&str; 2] = ["home", "away"];
/// A set of players, one bit each, that has them all.
pub const EVERYONE: u32 = u32::MAX;
/// A player who has just played the ball cannot do so again for this long.
const KICK_RECOVERY_SECONDS: f32 = 0.45;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RestartKind {
    KickOff,
    ThrowIn,
    Corner,
    GoalKick,
    FreeKick,
    /// A trace does not tell this from a direct one.
    #[serde(rename = "free_kick")]
    IndirectFreeKick,
    Penalty,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Restart {
    pub kind: RestartKind,
    pub taker: usize,
    pub spot: Vec2,
    pub since: f32,
    /// The referee does not let it be taken before this time.
    pub ready_at: f32,
    /// Whether the referee has whistled, so that its taker may run up to the ball.
    pub is_whistled: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MatchPhase {
    Live,
    /// The ball is out of play until the restart is taken.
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
    /// The restart that it was kicked from, if it was not in open play.
    pub restart: Option<RestartKind>,
    pub is_header: bool,
    /// A bit for each player who was offside when it was kicked.
    pub offside: u32,
}

/// One team's analysis of the play, which all its players share.
#[derive(Clone, Copy, Default)]
pub struct Outlook {
    /// How far up its players may be without being offside.
    pub offside_line: f32,
    /// Its two outfield players who would get to the play first.
    pub nearest: [usize; 2],
    /// Whichever of its players would get to a free ball first.
    pub first_to_ball: usize,
}

#[derive(Resource, Clone)]
pub struct Match {
    /// The seconds since the match began.
    pub now: f32,
    /// The length of a step, in seconds.
    pub step: f32,
    pub clock: MatchClock,
    pub first_to_kick_off: usize,
    pub phase: MatchPhase,
    pub score: [u32; 2],
    /// The home team and then the away team, each with its keeper first.
    pub players: Vec<Player>,
    /// Whether a player has left the match since the bots were last told who plays.
    pub has_lineup_changed: bool,
    pub plans: [Plan; 2],
    pub advantage: Option<Advantage>,
    pub ball: Ball,
    pub ball_was_at: Vec3,
    /// The player who controls the ball.
    pub owner: Option<usize>,
    pub owned_since: f32,
    pub is_in_hands: bool,
    /// The last team to control the ball.
    pub possession: Option<usize>,
    /// When that team won the ball in open play, unless play has stopped since.
    pub won_at: Option<f32>,
    pub last_touch: usize,
    /// Who gave the ball to its owner.
    pub last_passer: Option<usize>,
    pub flight: Option<Flight>,
    /// The predicted positions of a free ball, starting at the time `forecast_from`.
    pub forecast: Vec<Vec3>,
    pub forecast_from: f32,
    /// When the latest shot was decided on, which is before its wind-up.
    pub shot_chosen_at: f32,
    /// A number from 0 to 1 that is drawn for each restart, so that a team's players can agree on a routine.
    pub routine: f32,
    /// Where the ball is, or is about to be played.
    pub play: Vec2,
    /// A smoothed copy of `play`. Each team's formation is placed around this point.
    pub focus: Vec2,
    pub outlooks: [Outlook; 2],
    /// A bit for each player who is to decide at once.
    pub alerted: u32,
    /// Whether the ball has been played since the estimates were last made.
    pub has_changed: bool,
    pub chance: Rng,
    pub journal: MatchLog,
}

impl Match {
    pub fn player_of(&self, entity: Entity) -> Option<&Player> {
        self.players.iter().find(|player| player.entity == entity)
    }

    /// Returns a team's eleven, with any who are not playing.
    pub fn lineup(&self, team: usize) -> &[Player] {
        &self.players[team * TEAM_SIZE..][..TEAM_SIZE]
    }

    /// Returns those of a team who are on the pitch.
    pub fn team(&self, team: usize) -> impl Iterator<Item = &Player> {
        self.lineup(team).iter().filter(|player| player.is_playing)
    }

    pub fn keeper(&self, team: usize) -> &Player {
        &self.lineup(team)[0]
    }

    pub fn on_pitch(&self) -> impl Iterator<Item = &Player> {
        self.players.iter().filter(|player| player.is_playing)
    }

    pub fn opponents(&self, player: &Player) -> impl Iterator<Item = &Player> + use<'_> {
        self.team(1 - player.team)
    }

    pub fn mates<'a>(&'a self, player: &'a Player) -> impl Iterator<Item = &'a Player> {
        self.team(player.team).filter(|mate| mate.index != player.index)
    }

    pub fn carrier(&self) -> Option<&Player> {
        Some(&self.players[self.owner?])
    }

    pub fn restart(&self) -> Option<Restart> {
        if let MatchPhase::Dead(restart) = self.phase { Some(restart) } else { None }
    }

    /// Returns whether the ball is in play and nobody controls it.
    pub fn is_free(&self) -> bool {
        self.phase == MatchPhase::Live && self.owner.is_none()
    }

    pub fn is_shot_in_flight(&self) -> bool {
        self.flight.is_some_and(|flight| matches!(flight.purpose, Purpose::Shot { .. }))
    }

    /// Returns whether the ball is on its way from a kick by one of this team.
    pub fn was_kicked_by(&self, team: usize) -> bool {
        self.flight.is_some_and(|flight| self.players[flight.by].team == team)
    }

    pub fn is_restart(&self, kind: RestartKind) -> bool {
        self.restart().is_some_and(|restart| restart.kind == kind)
    }

    pub fn is_throw_in(&self) -> bool {
        self.is_restart(RestartKind::ThrowIn)
    }

    pub fn has_ball(&self, player: &Player) -> bool {
        self.owner == Some(player.index)
    }

    pub fn team_has_ball(&self, player: &Player) -> bool {
        self.possession == Some(player.team)
    }

    /// Returns the number of the current step.
    pub fn step_number(&self) -> u32 {
        (self.now / self.step).round() as u32
    }

    /// Returns whether the ball can be challenged for.
    pub fn is_open(&self) -> bool {
        self.phase == MatchPhase::Live && !self.is_in_hands
    }

    pub fn nearest_opponent(&self, player: &Player, to: Vec2) -> &Player {
        least_by(self.opponents(player), |other| other.at.distance_squared(to)).unwrap_or(&self.players[0])
    }

    /// Returns the metres from a point to the nearest of a player's opponents.
    pub fn space_at(&self, player: &Player, point: Vec2) -> f32 {
        let squared_distances = self.opponents(player).map(|other| other.at.distance_squared(point));
        squared_distances.fold(f32::MAX, f32::min).sqrt()
    }

    /// Makes a player decide in the next step, without waiting for his cadence.
    pub fn alert(&mut self, player: usize) {
        self.alerted |= 1 << player;
    }

    /// Draws a roughly normal number with a standard deviation of 1, the same on every platform.
    pub fn scatter(&mut self) -> f32 {
        (self.chance.f32() + self.chance.f32() + self.chance.f32() - 1.5) * 2.0
    }

    /// Returns true with a probability.
    pub fn happens(&mut self, probability: f32) -> bool {
        self.chance.f32() < probability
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
        self.players[by].recovers_at = self.now + KICK_RECOVERY_SECONDS;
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

    /// Gives a team possession. If that is a change, every player decides at once.
    pub fn give_possession(&mut self, team: usize) {
        if self.possession.replace(team) != Some(team) {
            self.alerted = EVERYONE;
            self.last_passer = None;
            self.won_at = (self.phase == MatchPhase::Live).then_some(self.now);
        }
    }
}
