//! Where ball and players meet: dribbling, first touches, blocks, saves and tackles.
//!
//! A contest is settled by skill and the match's seeded random numbers.

use bevy::math::{Vec2, Vec3, Vec3Swizzles};

use super::{
    ball::Ball,
    pitch,
    player::{Player, Stance},
    state::{Match, MatchPhase, TEAM_SIZE},
};

const BODY_REACH: f32 = 0.45;
const LEG_REACH: f32 = 1.0;
const KNEE_HEIGHT: f32 = 0.4;
const CHEST_HEIGHT: f32 = 1.5;
const HEAD_HEIGHT: f32 = 2.1;
const HAND_HEIGHT: f32 = 2.6;
/// A keeper's reach for a shot starts at this. Once he reacts, it grows at `DIVE_SPEED` up to `DIVE_REACH`.
const ARM_REACH: f32 = 0.75;
const DIVE_SPEED: f32 = 3.0;
const DIVE_REACH: f32 = 2.6;
/// Nobody can react to a kick sooner than this; the ball can only hit him.
const REACTION_SECONDS: f32 = 0.2;
/// Players nearer than this are pushed apart.
const SHOULDER_WIDTH: f32 = 0.7;
/// A player further than this from the ball cannot touch it within a step.
const TOUCH_SEARCH_METRES: f32 = 5.0;
pub const TACKLING_RANGE: f32 = 1.25;

/// How far to his side, and how high, a player can get to the ball.
struct Reach {
    radius: f32,
    height: f32,
}

impl Match {
    pub fn move_bodies(&mut self) {
        let ball = self.ball.at.xy();
        for player in &mut self.players {
            let has_ball = self.owner == Some(player.index);
            // The taker of a restart may turn, but not run with the ball.
            if has_ball && self.phase != MatchPhase::Live {
                player.velocity = Vec2::ZERO;
                player.effort.velocity = Vec2::ZERO;
            }
            player.advance(self.step, self.now, has_ball, ball);
            player.at = pitch::keep_inside(player.at, -3.0);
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
        } else {
            self.ball.advance(self.step);
            self.look_for_a_touch();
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
        let is_a_back_pass = self.was_kicked_by(player.team);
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
            Reach { radius: LEG_REACH, height: HEAD_HEIGHT }
        } else {
            Reach { radius: 0.8, height: CHEST_HEIGHT }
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
            let skill = player.skills.control + player.skills.tackling + f32::from(self.uses_hands(player));
            let claim = skill * self.chance.f32();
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
        let slips_through_hands = uses_hands && speed > 14.0 && self.chance.f32() < 0.3 * stretch * stretch;
        if slips_through_hands {
            self.players[index].recovers_at = self.now + 0.6;
            return;
        }

        self.ball.at = point;
        if self.flight.is_some_and(|flight| flight.offside & (1 << index) != 0) {
            self.call_offside(index);
            return;
        }

        let difficulty = if uses_hands {
            (speed - 14.0).max(0.0) * 0.045 * (0.6 + 1.4 * stretch)
        } else {
            self.first_touch_difficulty(player, speed, point.z)
        };
        let is_controlled = self.chance.f32() > difficulty * (1.7 - player.skills.control);
        let wins_possession = !self.team_has_ball(player);
        self.settle_flight(Some(index), false);
        if !is_controlled {
            self.deflect(index, uses_hands);
            return;
        }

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
        let for_speed = (speed - 11.0).max(0.0) * 0.035;
        let for_height = if height > CHEST_HEIGHT {
            0.5
        } else if height > KNEE_HEIGHT {
            0.12
        } else {
            0.0
        };
        let for_pressure = 0.08 * f32::from(is_pressed);
        let for_surprise = 0.45 * f32::from(!is_ready && speed > 5.0);
        0.015 + for_speed + for_height + for_pressure + for_surprise
    }

    /// Bounces the ball off a player who has failed to control it.
    fn deflect(&mut self, index: usize, uses_hands: bool) {
        let random = Vec2::new(self.scatter(), self.scatter());
        let player = &self.players[index];
        let Ball { at, velocity } = self.ball;
        let onwards = velocity.xy().normalize_or_zero();
        let upfield = Vec2::X * player.side();
        let is_a_defensive_header = at.z > CHEST_HEIGHT && player.place().x < -25.0;

        let (direction, share_of_speed) = if uses_hands {
            // A keeper pushes it round the post, or back out to the side.
            let outwards = Vec2::Y * at.y.signum();
            (outwards + upfield * (0.5 * random.x - 0.25), 0.5)
        } else if is_a_defensive_header {
            (upfield * 0.3 + onwards * 0.4 + random * 0.6, 0.75)
        } else {
            let from_player = (at.xy() - player.at).normalize_or_zero();
            (onwards * 0.7 - from_player * 0.1 + random * 0.6, 0.6)
        };
        let speed = (velocity.length() * share_of_speed).max(3.5);
        let max_lift = if at.z > KNEE_HEIGHT || speed > 8.0 { 0.5 } else { 0.1 };
        let vertical_speed = self.chance.f32() * speed * max_lift;
        self.set_loose((direction.normalize_or(upfield) * speed).extend(vertical_speed), index);
        if uses_hands {
            self.players[index].stumbles_until = self.now + 0.8;
        }
    }

    /// Makes a player tackle the ball's carrier, and returns whether the carrier lost the ball.
    pub fn tackle(&mut self, index: usize) -> bool {
        let Some(carrier) = self.carrier().filter(|_| self.is_open()) else { return false };
        let tackler = &self.players[index];
        let success_chance = tackle_chance(tackler, carrier);
        let carrier = carrier.index;
        let team = tackler.team;
        let side = tackler.side();
        let towards_ball = (self.ball.at.xy() - tackler.at).normalize_or_zero();

        self.journal.teams[team].tackles += 1;
        if self.chance.f32() > success_chance {
            self.leave_beaten(index, 0.7);
            return false;
        }
        self.journal.teams[team].tackles_won += 1;
        self.players[carrier].stumbles_until = self.now + 0.6;
        self.alert(carrier);

        let keeps_the_ball = self.chance.f32() < 0.35;
        if keeps_the_ball {
            self.journal.teams[team].wins.push(self.ball.at.x * side);
            self.give_ball(index);
        } else {
            let random = Vec2::new(self.scatter(), self.scatter());
            let direction = (towards_ball + random * 0.7).normalize_or(towards_ball);
            let speed = 3.0 + 5.0 * self.chance.f32();
            self.set_loose((direction * speed).extend(0.0), index);
        }
        true
    }

    /// Makes the ball's carrier feint, which may put the nearest opponent off balance.
    pub fn feint(&mut self, index: usize) {
        let player = &self.players[index];
        let opponent = self.nearest_opponent(player, player.at);
        let success_chance = 0.4 + 0.5 * (player.skills.control - opponent.skills.tackling);
        let is_near = opponent.at.distance(player.at) < 6.0;
        let opponent = opponent.index;
        if is_near && self.chance.f32() < success_chance {
            self.leave_beaten(opponent, 0.6);
        }
    }

    /// Records that an opponent has got past a player, who stumbles for some seconds.
    fn leave_beaten(&mut self, index: usize, seconds: f32) {
        let player = &mut self.players[index];
        player.stumbles_until = self.now + seconds;
        player.beaten_at = self.now;
    }
}

fn tackle_chance(tackler: &Player, carrier: &Player) -> f32 {
    let advantage = tackler.skills.tackling - carrier.skills.control;
    // The ball is exposed when it is on the tackler's side of the carrier.
    let exposure = (tackler.at - carrier.at).normalize_or_zero().dot(carrier.facing);
    let is_protecting = matches!(carrier.effort.stance, Stance::Shielding | Stance::Dodging);
    let protection = if is_protecting { 0.08 } else { 0.0 };
    0.38 + 0.45 * advantage + 0.14 * exposure - protection
}
