//! Where ball and players meet: dribbling, first touches, blocks and saves.
//!
//! A contest is settled by skill and the match's seeded random numbers.

mod duels;
mod heading;

use bevy::math::{Vec2, Vec3, Vec3Swizzles};

pub use self::{duels::Challenge, heading::Header};
use super::{
    ball::Ball,
    pitch,
    player::{Lunge, Player, Stance, weakness},
    state::{EVERYONE, Match, MatchPhase, Purpose, TEAM_SIZE},
};

const BODY_REACH: f32 = 0.45;
const LEG_REACH: f32 = 1.0;
const KNEE_HEIGHT: f32 = 0.4;
pub const CHEST_HEIGHT: f32 = 1.5;
/// These two are with a jump.
const HEAD_HEIGHT: f32 = 2.3;
const HAND_HEIGHT: f32 = 2.7;
/// A keeper's reach for a shot starts at this. Once he reacts, it grows at `DIVE_SPEED` up to `DIVE_REACH`.
const ARM_REACH: f32 = 1.15;
const DIVE_SPEED: f32 = 1.8;
pub const DIVE_REACH: f32 = 1.9;
/// Nobody can react to a kick sooner than this; the ball can only hit him.
const REACTION_SECONDS: f32 = 0.2;
/// Players nearer than this are pushed apart.
const SHOULDER_WIDTH: f32 = 0.7;
const SPENT_SHOT_SPEED: f32 = 7.0;
/// A player further than this from the ball cannot touch it within a step.
const TOUCH_SEARCH_METRES: f32 = 5.0;

/// How far to his side, and how high, a player can get to the ball.
struct Reach {
    radius: f32,
    height: f32,
}

impl Player {
    /// Returns the greatest height at which he will play a ball, with his hands if he is a keeper.
    pub fn playing_height(&self) -> f32 {
        match self.header {
            _ if self.is_keeper => HAND_HEIGHT - 0.2,
            Header::LetItDrop => CHEST_HEIGHT,
            Header::Away | Header::AtGoal | Header::To(_) => HEAD_HEIGHT,
        }
    }
}

impl Match {
    pub fn move_bodies(&mut self) {
        let ball = self.ball.at.xy();
        for player in self.players.iter_mut().filter(|player| player.is_playing) {
            let has_ball = self.owner == Some(player.index);
            // The taker of a restart may turn, but not run with the ball.
            if has_ball && self.phase != MatchPhase::Live {
                player.velocity = Vec2::ZERO;
                player.effort.velocity = Vec2::ZERO;
            }
            player.advance(self.step, self.now, has_ball, ball);
            player.at = pitch::keep_inside(player.at, -3.0);
            if !player.is_keeper {
                self.journal.teams[player.team].metres_run += f64::from(player.at.distance(player.was_at));
            }
        }
        self.push_players_apart();
    }

    fn push_players_apart(&mut self) {
        // Overlaps are measured before anyone is pushed, so that the players' order gives nobody an advantage.
        let positions: [Vec2; 2 * TEAM_SIZE] = std::array::from_fn(|index| self.players[index].at);
        for (first, &at) in positions.iter().enumerate() {
            for (second, &other) in positions.iter().enumerate().skip(first + 1) {
                if at.distance_squared(other) < SHOULDER_WIDTH * SHOULDER_WIDTH {
                    let overlap = SHOULDER_WIDTH - at.distance(other);
                    let push = (at - other).normalize_or_zero() * overlap / 2.0;
                    // Without a sideways part, two players who meet exactly head on would push for ever.
                    let push = push + push.perp() * 0.3 * self.scatter();
                    self.players[first].at += push;
                    self.players[second].at -= push;
                }
            }
        }
    }

    pub fn move_ball(&mut self) {
        self.ball_was_at = self.ball.at;
        if self.phase != MatchPhase::Live {
            return;
        }
        if let Some(carrier) = self.carrier() {
            let wanted = self.carried_position(carrier);
            let height = if self.is_in_hands { 1.0 } else { 0.0 };
            self.ball.at = self.ball.at.xy().move_towards(wanted, 12.0 * self.step).extend(height);
            self.harry_carrier();
        } else {
            self.ball.advance(self.step);
            self.note_dive();
            self.look_for_a_touch();
            self.end_spent_shot();
        }
    }

    /// Notes that a keeper dives, if a shot is about to pass to one side of him.
    fn note_dive(&mut self) {
        let Some(shot) = self.flight.filter(|_| self.is_shot_in_flight()) else { return };
        let keeper = self.keeper(1 - self.players[shot.by].team);
        let seconds_away = self.ball.seconds_to_pass(keeper.at);
        let to_path = self.ball.ground_point_after(seconds_away) - keeper.at;
        let is_a_stretch = (BODY_REACH..2.0 * DIVE_REACH).contains(&to_path.length());
        if is_a_stretch && (0.0..REACTION_SECONDS).contains(&seconds_away) && !keeper.is_lunging(self.now) {
            let index = keeper.index;
            self.players[index].lunge =
                Some(Lunge { reach: to_path.clamp_length_max(DIVE_REACH), since: self.now });
        }
    }

    /// Makes a loose ball of a shot that has missed and lost its pace, so that players go for it.
    fn end_spent_shot(&mut self) {
        let has_missed =
            self.flight.is_some_and(|flight| flight.purpose == Purpose::Shot { is_on_target: false });
        if has_missed && self.ball.velocity.length() < SPENT_SHOT_SPEED {
            self.settle_flight(None, false);
            self.alerted = EVERYONE;
        }
    }

    /// Returns where the ball's carrier wants it to be.
    fn carried_position(&self, carrier: &Player) -> Vec2 {
        let speed = carrier.velocity.length();
        let lead = if self.is_in_hands {
            0.3
        } else {
            // He knocks it on with every few strides, and further the faster he runs.
            let phase = 1.0 - ((self.now - self.owned_since) / 0.7).fract();
            0.45 + 0.5 * speed * phase * (1.0 - phase)
        };
        let ahead = carrier.at + carrier.facing * lead;
        // Only at speed can he run it out of play.
        if speed < 4.5 { pitch::keep_inside(ahead, 0.1) } else { ahead }
    }

    fn uses_hands(&self, player: &Player) -> bool {
        let is_a_back_pass =
            self.was_kicked_by(player.team) && self.flight.is_some_and(|flight| !flight.is_header);
        player.is_keeper && pitch::is_in_own_box(player.place()) && !is_a_back_pass
    }

    fn reach(&self, player: &Player) -> Reach {
        if player.effort.stance != Stance::Reaching {
            return Reach { radius: BODY_REACH, height: CHEST_HEIGHT };
        }
        let seconds_reacting = self.now - self.forecast_from - REACTION_SECONDS;
        if self.uses_hands(player) {
            let diving = (ARM_REACH + DIVE_SPEED * seconds_reacting.max(0.0)).min(DIVE_REACH);
            let radius = if self.is_shot_in_flight() { diving } else { 1.3 };
            Reach { radius, height: HAND_HEIGHT }
        } else if seconds_reacting > 0.0 {
            let radius = (0.6 + seconds_reacting).min(LEG_REACH);
            Reach { radius, height: player.playing_height() }
        } else {
            // He sees a shot being wound up, and throws himself in its way. A pass gives no such warning.
            let radius = if self.is_shot_in_flight() { 0.92 } else { 0.5 };
            Reach { radius, height: CHEST_HEIGHT }
        }
    }

    /// Returns the point of the ball's last move at which a player can touch it, if there is one.
    fn touch_point(&self, player: &Player) -> Option<Vec3> {
        let from = self.ball_was_at;
        let is_far = player.at.distance_squared(from.xy()) > TOUCH_SEARCH_METRES * TOUCH_SEARCH_METRES;
        if is_far || self.now < player.recovers_at.max(player.stumbles_until) {
            return None;
        }
        let travel = self.ball.at - from;
        let along = (player.at - from.xy()).dot(travel.xy()) / travel.xy().length_squared().max(1e-6);
        let point = from + travel * along.clamp(0.0, 1.0);
        let distance = player.at.distance(point.xy());
        let reach = self.reach(player);
        let is_in_reach = distance <= reach.radius && point.z <= reach.height && pitch::is_inside(point.xy());

        // He waits for a ball that is still coming nearer, and lets a team-mate's kick go by unless he wants it.
        let is_still_coming = along > 1.0 && travel.xy().length() > 4.0 * self.step && distance > BODY_REACH;
        let is_let_by = self.was_kicked_by(player.team) && player.effort.stance != Stance::Reaching;
        (is_in_reach && !is_still_coming && !is_let_by).then_some(point)
    }

    /// Lets one of the players who can reach the free ball touch it, chosen by skill and luck.
    fn look_for_a_touch(&mut self) {
        let mut winner = None;
        let mut best_claim = f32::MIN;
        for player in &self.players {
            let Some(point) = self.touch_point(player) else { continue };
            let skills = &player.skills;
            let skill =
                if point.z > CHEST_HEIGHT { 2.0 * skills.heading } else { skills.control + skills.tackling };
            let claim = (skill + f32::from(self.uses_hands(player))) * self.chance.f32();
            if claim >= best_claim {
                winner = Some((player.index, point));
                best_claim = claim;
            }
        }
        if let Some((index, point)) = winner {
            self.touch(index, point);
        }
    }

    fn touch(&mut self, index: usize, point: Vec3) {
        let player = &self.players[index];
        let speed = (self.ball.velocity - player.velocity.extend(0.0)).length();
        let uses_hands = self.uses_hands(player);
        let stretch = player.at.distance(point.xy()) / self.reach(player).radius;
        // The longer a player has seen the ball coming, the surer his touch is.
        let haste = (1.7 - (self.now - self.forecast_from)).clamp(0.0, 1.0);
        let slip_chance = 0.26 * haste * stretch * stretch;
        let slips_through_hands = uses_hands && speed > 12.0 && self.chance.f32() < slip_chance;
        if slips_through_hands {
            self.players[index].recovers_at = self.now + 0.6;
            return;
        }

        self.ball.at = point;
        if self.flight.is_some_and(|flight| flight.offside & (1 << index) != 0) {
            self.call_offside(index);
            return;
        }

        let is_blocking = self.is_shot_in_flight() && haste > 0.9;
        if point.z > CHEST_HEIGHT && !uses_hands && !is_blocking {
            self.head(index);
            return;
        }

        let difficulty = if uses_hands {
            let is_crowded = self.space_at(player, player.at) < 1.5;
            (speed - 14.0).max(0.0) * 0.075 * (0.6 + 1.4 * stretch) + 0.25 * f32::from(is_crowded)
        } else {
            self.first_touch_difficulty(player, speed, point.z)
        };
        let difficulty = difficulty * haste.max(0.3);
        let is_controlled =
            self.chance.f32() > difficulty * weakness(player.skills.control) * player.fitness.clumsiness();
        let wins_possession = !self.team_has_ball(player);
        if !is_controlled {
            self.deflect(index, uses_hands);
            // A shot that is deflected but still goes towards the goal is still the shooter's.
            let is_still_a_shot = self.is_shot_in_flight() && self.is_heading_into_a_goal();
            match &mut self.flight {
                Some(flight) if is_still_a_shot => flight.purpose = Purpose::Shot { is_on_target: true },
                _ => self.settle_flight(Some(index), false),
            }
            return;
        }
        self.settle_flight(Some(index), false);

        let player = &mut self.players[index];
        player.velocity *= 0.75;
        if wins_possession {
            self.journal.teams[player.team].wins.push(point.x * player.side());
        }
        self.give_ball(index);
        self.is_in_hands = uses_hands;
    }

    /// Returns roughly the chance that a player who cannot use his hands fails to control the ball.
    fn first_touch_difficulty(&self, player: &Player, speed: f32, height: f32) -> f32 {
        let is_ready =
            player.effort.stance == Stance::Reaching && self.now - self.forecast_from > REACTION_SECONDS;
        let is_pressed = self.space_at(player, player.at) < 1.5;
        let for_speed = (speed - 14.0).max(0.0) * 0.04;
        let for_height = if height > CHEST_HEIGHT { 0.5 } else { 0.05 * f32::from(height > KNEE_HEIGHT) };
        let for_pressure = 0.06 * f32::from(is_pressed);
        let for_surprise = 0.45 * f32::from(!is_ready && speed > 5.0);
        // A pass from a team-mate is expected. One that is cut out is not.
        let for_intercepting = 0.15 * f32::from(self.was_kicked_by(1 - player.team));
        0.008 + for_intercepting + for_speed + for_height + for_pressure + for_surprise
    }

    /// Bounces the ball off a player who has failed to control it.
    fn deflect(&mut self, index: usize, uses_hands: bool) {
        let random = Vec2::new(self.scatter(), self.scatter());
        let player = &self.players[index];
        let Ball { at, velocity } = self.ball;
        let onwards = velocity.xy().normalize_or_zero();
        let upfield = Vec2::X * player.side();
        let is_square_on = velocity.length() > 16.0 && at.xy().distance(player.at) < 0.4;

        let (direction, share_of_speed) = if uses_hands {
            // A keeper pushes it round the post, or back out to the side.
            let is_round_the_post = random.x < 0.2;
            let aim = if is_round_the_post { Vec2::new(-pitch::HALF.x, 9.0) } else { Vec2::new(-42.0, 12.0) };
            let aim = aim * Vec2::new(player.side(), at.y.signum()) + Vec2::Y * 1.5 * random.y;
            (aim - at.xy(), 0.5)
        } else if is_square_on {
            (random * 0.5 - onwards, 0.3)
        } else {
            let from_player = (at.xy() - player.at).normalize_or_zero();
            (onwards * 0.9 - from_player * 0.1 + random * 0.6, 0.7)
        };
        let speed = (velocity.length() * share_of_speed).max(3.5);
        let max_lift = if at.z > KNEE_HEIGHT || speed > 8.0 { 0.5 } else { 0.1 };
        let vertical_speed = self.chance.f32() * speed * max_lift;
        self.set_loose((direction.normalize_or(upfield) * speed).extend(vertical_speed), index);
        if uses_hands {
            self.players[index].stumbles_until = self.now + 0.8;
        }
    }
}
