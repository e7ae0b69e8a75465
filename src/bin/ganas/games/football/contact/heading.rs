//! Headers, and the contest for a ball in the air.

use bevy::math::{Vec2, Vec3Swizzles};

use crate::games::football::{
    ball::flying_velocity,
    pitch::{self, GOAL},
    player::weakness,
    referee::Offence,
    state::{Match, Purpose},
};

/// An opponent this near to the ball jumps for it too.
const CONTEST_METRES: f32 = 1.6;
/// No header goes further than this.
const MAX_METRES: f32 = 22.0;
const SHOT_SPEED: f32 = 14.0;

/// What a player means to do with a ball that comes at head height.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Header {
    /// He heads it far, and away from his own goal.
    #[default]
    Away,
    AtGoal,
    /// He heads it to the team-mate with this index.
    To(usize),
    /// He does not head it, but waits to take it on his chest or foot.
    LetItDrop,
}

impl Match {
    pub(super) fn head(&mut self, index: usize) {
        let player = &self.players[index];
        let ball = self.ball.at.xy();
        let rival = self.nearest_opponent(player, ball);
        let is_contested = rival.at.distance(ball) < CONTEST_METRES;
        let rival = rival.index;
        let error = weakness(player.skills.heading) * if is_contested { 1.4 } else { 1.0 };
        let header = player.header;
        let team = player.team;

        self.settle_flight(Some(index), false);
        if is_contested && self.judge_jump(index, rival) {
            return;
        }
        self.journal.teams[team].headers += 1;
        match header {
            Header::AtGoal => self.head_at_goal(index, error),
            Header::To(mate) if self.players[mate].is_playing => self.head_to(index, mate, error),
            Header::To(_) | Header::Away | Header::LetItDrop => self.head_away(index, error),
        }
        if let Some(flight) = &mut self.flight {
            flight.is_header = true;
        }
        // Whoever jumped with him is landing, and cannot play the header as it leaves.
        if is_contested {
            self.players[rival].recovers_at = self.now + 0.3;
        }
    }

    /// Returns whether one of two players who jumped for the ball has fouled the other, and play has stopped.
    fn judge_jump(&mut self, winner: usize, loser: usize) -> bool {
        let [by, on] = if self.happens(0.35) { [winner, loser] } else { [loser, winner] };
        let foul_chance = 0.12 * self.strictness(&self.players[by]);
        let is_foul = self.happens(foul_chance);
        if is_foul {
            self.call_foul(Offence { by, on, recklessness: 0.06, keeps_ball: false });
        }
        is_foul
    }

    fn head_at_goal(&mut self, index: usize, error: f32) {
        let offset = (self.open_corner(index) - self.ball.at.xy()).clamp_length_max(MAX_METRES);
        let error = 0.21 * error;
        let height = (0.9 + 0.8 * error * offset.length() * self.scatter()).max(0.0);
        let velocity =
            flying_velocity(offset, height - self.ball.at.z, offset.length().max(1.0) / SHOT_SPEED);
        let velocity = self.with_error(velocity, error, 0.05);
        self.give_possession(self.players[index].team);
        self.strike_at_goal(index, velocity);
    }

    fn head_to(&mut self, index: usize, mate: usize, error: f32) {
        let receiver = &self.players[mate];
        let aim = pitch::keep_inside(receiver.at + receiver.velocity * 0.4, 1.0);
        let offset = (aim - self.ball.at.xy()).clamp_length_max(MAX_METRES);
        let velocity = flying_velocity(offset, 0.2 - self.ball.at.z, 0.45 + offset.length() / 18.0);
        let velocity = self.with_error(velocity, 0.2 * error, 0.12 * error);
        self.give_possession(self.players[index].team);
        self.strike(index, velocity, Purpose::Pass { to: mate });
        self.alert(mate);
    }

    fn head_away(&mut self, index: usize, error: f32) {
        let player = &self.players[index];
        let upfield = Vec2::X * player.side();
        let from_goal = (player.at + GOAL * player.side()).normalize_or(upfield);
        let ideal = (from_goal + upfield).normalize_or(upfield);
        let onwards = self.ball.velocity.xy().normalize_or_zero();
        let wide_of_post = (player.at.y.abs() + 5.0).max(13.0).copysign(player.at.y);
        let behind = Vec2::new(-GOAL.x * player.side(), wide_of_post) - player.at;
        let is_by_his_goal = player.place().distance(-GOAL) < 16.0;

        // A ball that he only glances goes on its way. By his own goal, he then turns it behind.
        let is_glanced = self.happens(0.24 * error);
        let direction = match (is_glanced, is_by_his_goal) {
            (false, _) => ideal,
            (true, false) => (onwards + 0.5 * ideal).normalize_or(ideal),
            (true, true) => behind.normalize_or(ideal),
        };
        let velocity = flying_velocity(direction * 17.0, -self.ball.at.z, 1.5);
        let velocity = self.with_error(velocity, 0.22 * error, 0.15);
        self.strike(index, velocity, Purpose::Clearance);
    }
}
