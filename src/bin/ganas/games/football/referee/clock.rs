//! The halves, and the time that is added to them.

use bevy::math::{Vec2, Vec3, Vec3Swizzles};

use crate::games::football::{
    journal::News,
    pitch::GOAL,
    player::side_of,
    state::{EVERYONE, Match, MatchPhase, RestartKind},
};

pub const GOAL_SECONDS: f32 = 45.0;
pub const CARD_SECONDS: f32 = 25.0;
pub const PENALTY_SECONDS: f32 = 45.0;
const SUBSTITUTION_SECONDS: f32 = 25.0;
/// The share of all other stoppages that is made up for.
const STOPPAGE_SHARE: f32 = 0.05;
/// At most this share of a half is added, so that a short match stays short.
const MAX_ADDED_SHARE: f32 = 0.2;
/// The whistle waits this long at most for an attack near the goal to end.
const LAST_ATTACK_SECONDS: f32 = 30.0;
const LAST_ATTACK_METRES: f32 = 25.0;

#[derive(Clone, Copy)]
pub struct MatchClock {
    pub half_length: f32,
    pub half: u8,
    /// When this half began, in seconds since the match did.
    pub began: f32,
    /// The seconds to be added to this half.
    pub added: f32,
    is_added_time_shown: bool,
}

impl MatchClock {
    pub fn new(half_length: f32) -> Self {
        Self { half_length, half: 1, began: 0.0, added: 0.0, is_added_time_shown: false }
    }

    pub(super) fn add_time(&mut self, seconds: f32) {
        self.added = (self.added + seconds).min(MAX_ADDED_SHARE * self.half_length);
    }

    pub fn add_substitution(&mut self) {
        self.add_time(SUBSTITUTION_SECONDS);
    }
}

impl Match {
    /// Returns the seconds that the scoreboard shows. The second half starts from the length of a half.
    pub fn clock_seconds(&self) -> f32 {
        f32::from(self.clock.half - 1) * self.clock.half_length + self.now - self.clock.began
    }

    /// Returns the minute of play, counted from 1.
    pub fn minute(&self) -> u32 {
        (self.clock_seconds() / 60.0) as u32 + 1
    }

    /// Returns how far past its normal length this half is, which is negative before that.
    pub fn seconds_over(&self) -> f32 {
        self.now - self.clock.began - self.clock.half_length
    }

    pub(super) fn keep_time(&mut self) {
        let over = self.seconds_over();
        if over < 0.0 {
            if self.restart().is_some() {
                self.clock.add_time(STOPPAGE_SHARE * self.step);
            }
            return;
        }
        if !self.clock.is_added_time_shown {
            self.clock.is_added_time_shown = true;
            self.announce(News::Play, format!("Added time: {:.0} min", (self.clock.added / 60.0).ceil()));
        }

        let is_late = over > self.clock.added + LAST_ATTACK_SECONDS;
        let is_in_flight = self.flight.is_some() && self.ball.velocity != Vec3::ZERO;
        let must_wait = (self.is_shot_in_flight() && is_in_flight)
            || self.advantage.is_some()
            || self.is_restart(RestartKind::Penalty)
            || ((is_in_flight || self.is_attack_near_goal()) && !is_late);
        if over >= self.clock.added && !must_wait {
            self.end_half();
        }
    }

    fn is_attack_near_goal(&self) -> bool {
        let is_near = |team: usize| self.ball.at.xy().distance(GOAL * side_of(team)) < LAST_ATTACK_METRES;
        self.possession.is_some_and(is_near) || self.is_restart(RestartKind::Corner)
    }

    fn end_half(&mut self) {
        if self.clock.half == 1 {
            self.announce(News::Play, "Half-time".to_owned());
            self.clock = MatchClock { half: 2, began: self.now, ..MatchClock::new(self.clock.half_length) };
            for player in &mut self.players {
                player.fitness.rest_at_half_time();
            }
            self.line_up_for_kick_off(1 - self.first_to_kick_off);
        } else {
            self.announce(News::Play, "Full time".to_owned());
            self.phase = MatchPhase::FullTime;
            self.owner = None;
            self.alerted = EVERYONE;
        }
    }

    /// Puts everyone in their place for the kick-off that starts a half.
    pub fn line_up_for_kick_off(&mut self, team: usize) {
        self.award(RestartKind::KickOff, team, Vec2::ZERO);
        self.focus = Vec2::ZERO;
        self.play = Vec2::ZERO;
        let MatchPhase::Dead(restart) = &mut self.phase else { return };
        restart.ready_at = self.now + 2.0;

        let taker = restart.taker;
        for index in 0..self.players.len() {
            // If both flanks were exactly alike, every half would start with a pass to the same one.
            let stray = Vec2::new(self.scatter(), self.scatter());
            let player = &self.players[index];
            if !player.is_playing {
                continue;
            }
            let at = if taker == index {
                Vec2::NEG_X * player.side()
            } else {
                self.legal_position(player, self.station(player) + stray)
            };
            let player = &mut self.players[index];
            player.at = at;
            player.was_at = at;
            player.velocity = Vec2::ZERO;
        }
    }
}
