//! Where ball and players meet: dribbling, first touches, blocks, saves and tackles.
//!
//! A contest is settled by skill and the match's seeded chance.

use bevy::math::{Vec2, Vec3, Vec3Swizzles};

use super::{
    pitch,
    player::{Player, Stance},
    state::{Match, MatchPhase, Purpose},
};

const BODY: f32 = 0.45;
const LEG: f32 = 1.0;
const HEAD_HEIGHT: f32 = 2.1;
const CHEST_HEIGHT: f32 = 1.5;
const HAND_HEIGHT: f32 = 2.6;
/// A keeper's reach starts at this, and after his reaction grows at this speed up to a full dive.
const ARM: f32 = 0.75;
const DIVE: (f32, f32) = (3.0, 2.6);
/// Nobody can answer a kick sooner than this; the ball can only hit him.
const REACTION: f32 = 0.2;
const SHOULDERS: f32 = 0.7;
pub const TACKLING_RANGE: f32 = 1.25;

impl Match {
    pub fn move_bodies(&mut self) {
        let ball = self.ball.at.xy();
        let taker = self.owner.filter(|_| self.phase != MatchPhase::Live);
        for player in &mut self.players {
            if taker == Some(player.index) {
                player.velocity = Vec2::ZERO;
                player.effort.velocity = Vec2::ZERO;
            }
            player.advance(self.step, self.now, self.owner == Some(player.index), ball);
            player.at = pitch::keep_inside(player.at, -3.0);
        }
        // From where all stood, so that no one's turn comes first.
        let places: [Vec2; 22] = std::array::from_fn(|index| self.players[index].at);
        for (first, at) in places.iter().enumerate() {
            for (second, other) in places.iter().enumerate().skip(first + 1) {
                if at.distance_squared(*other) < SHOULDERS * SHOULDERS {
                    let push = (*at - *other).normalize_or_zero() * (SHOULDERS - at.distance(*other)) / 2.0;
                    // Shoulders glance off, or two who meet exactly head on would push for ever.
                    let push = push + push.perp() * 0.3 * self.scatter();
                    self.players[first].at += push;
                    self.players[second].at -= push;
                }
            }
        }
    }

    pub fn move_ball(&mut self) {
        self.ball_was_at = self.ball.at;
        match (self.phase, self.carrier()) {
            (MatchPhase::Live, Some(carrier)) => {
                // He knocks it on with every few strides, and further the faster he runs.
                let stride = 1.0 - ((self.now - self.owned_since) / 0.7).fract();
                let lead = if self.is_in_hands {
                    0.3
                } else {
                    0.45 + 0.5 * carrier.velocity.length() * stride * (1.0 - stride)
                };
                let wanted = carrier.at + carrier.facing * lead;
                let kept =
                    if carrier.velocity.length() < 4.5 { pitch::keep_inside(wanted, 0.1) } else { wanted };
                self.ball.at = self
                    .ball
                    .at
                    .xy()
                    .move_towards(kept, 12.0 * self.step)
                    .extend(if self.is_in_hands { 1.0 } else { 0.0 });
            }
            (MatchPhase::Live, None) => {
                self.ball.advance(self.step);
                self.look_for_a_touch();
            }
            _ => {}
        }
    }

    fn uses_hands(&self, player: &Player) -> bool {
        let is_a_back_pass = self.flight.is_some_and(|flight| self.players[flight.by].team == player.team);
        player.is_keeper && pitch::is_in_own_box(player.place()) && !is_a_back_pass
    }

    /// How far to his side, and how high, he can get to the ball.
    fn reach(&self, player: &Player) -> (f32, f32) {
        let warning = self.now - self.forecast_from - REACTION;
        let is_reaching = player.effort.stance == Stance::Reaching;
        match (is_reaching, self.uses_hands(player)) {
            (true, true)
                if matches!(self.flight.map(|flight| flight.purpose), Some(Purpose::Shot { .. })) =>
            {
                ((ARM + DIVE.0 * warning.max(0.0)).min(DIVE.1), HAND_HEIGHT)
            }
            (true, true) => (1.3, HAND_HEIGHT),
            (true, false) if warning > 0.0 => (LEG, HEAD_HEIGHT),
            (true, false) => (0.8, CHEST_HEIGHT),
            (false, _) => (BODY, CHEST_HEIGHT),
        }
    }

    fn look_for_a_touch(&mut self) {
        let from = self.ball_was_at;
        let travel = self.ball.at - self.ball_was_at;
        let mut winner: Option<(f32, usize, Vec3)> = None;
        for index in 0..self.players.len() {
            let player = &self.players[index];
            if player.at.distance_squared(from.xy()) > 25.0
                || self.now < player.recovers_at.max(player.stumbles_until)
            {
                continue;
            }
            let along = (player.at - from.xy()).dot(travel.xy()) / travel.xy().length_squared().max(1e-6);
            let point = from + travel * along.clamp(0.0, 1.0);
            let (wide, high) = self.reach(player);
            // A ball that is still coming is left to come, and one that a team-mate has just kicked is let by.
            let is_coming = along > 1.0
                && travel.xy().length() > 4.0 * self.step
                && player.at.distance(point.xy()) > BODY;
            let is_let_by = self.flight.is_some_and(|flight| self.players[flight.by].team == player.team)
                && player.effort.stance != Stance::Reaching;
            if player.at.distance(point.xy()) <= wide
                && point.z <= high
                && !is_coming
                && !is_let_by
                && pitch::is_inside(point.xy())
            {
                let claim =
                    (player.skills.control + player.skills.tackling + f32::from(self.uses_hands(player)))
                        * self.chance.f32();
                winner = winner.filter(|(best, ..)| *best > claim).or(Some((claim, index, point)));
            }
        }
        if let Some((_, index, point)) = winner {
            self.touch(index, point);
        }
    }

    fn touch(&mut self, index: usize, point: Vec3) {
        let player = &self.players[index];
        let speed = (self.ball.velocity - player.velocity.extend(0.0)).length();
        let has_hands = self.uses_hands(player);
        let stretch = player.at.distance(point.xy()) / self.reach(player).0;
        if has_hands && speed > 14.0 && self.chance.f32() < 0.3 * stretch * stretch {
            // Through his fingers.
            self.players[index].recovers_at = self.now + 0.6;
            return;
        }
        self.ball.at = point;
        if self.flight.is_some_and(|flight| flight.offside & (1 << index) != 0) {
            return self.call_offside(index);
        }
        let player = &self.players[index];
        let is_ready = player.effort.stance == Stance::Reaching && self.now - self.forecast_from > REACTION;
        let is_pressed = self.space_at(player, player.at) < 1.5;
        let difficulty = match has_hands {
            true => (speed - 14.0).max(0.0) * 0.045 * (0.6 + 1.4 * stretch),
            false => {
                let height = if point.z > CHEST_HEIGHT {
                    0.5
                } else if point.z > 0.4 {
                    0.12
                } else {
                    0.0
                };
                0.015
                    + (speed - 11.0).max(0.0) * 0.035
                    + height
                    + 0.08 * f32::from(is_pressed)
                    + 0.45 * f32::from(!is_ready && speed > 5.0)
            }
        };
        let is_controlled = self.chance.f32() > difficulty * (1.7 - player.skills.control);
        let is_a_win = self.possession != Some(player.team);
        self.settle_flight(Some(index), false);
        if !is_controlled {
            return self.deflect(index, has_hands);
        }
        let player = &mut self.players[index];
        player.velocity *= 0.75;
        self.journal.teams[player.team].wins.extend(is_a_win.then_some(point.x * player.side()));
        self.give_ball(index);
        self.is_in_hands = has_hands;
    }

    fn deflect(&mut self, index: usize, has_hands: bool) {
        let player = &self.players[index];
        let coming = self.ball.velocity;
        let upfield = Vec2::X * player.side();
        let glance = (self.ball.at.xy() - player.at).normalize_or_zero();
        let is_near_own_goal = player.place().x < -25.0;
        let wide = Vec2::Y * self.ball.at.y.signum();
        let random = Vec2::new(self.scatter(), self.scatter());
        let (way, kept) = match () {
            // Round the post, or back out to the side.
            () if has_hands => (wide + upfield * (0.5 * random.x - 0.25), 0.5),
            () if self.ball.at.z > CHEST_HEIGHT && is_near_own_goal => {
                (upfield * 0.3 + coming.xy().normalize_or_zero() * 0.4 + random * 0.6, 0.75)
            }
            () => (coming.xy().normalize_or_zero() * 0.7 - glance * 0.1 + random * 0.6, 0.6),
        };
        let speed = (coming.length() * kept).max(3.5);
        let rise = self.chance.f32() * speed * if self.ball.at.z > 0.4 || speed > 8.0 { 0.5 } else { 0.1 };
        self.set_loose((way.normalize_or(upfield) * speed).extend(rise), index);
        if has_hands {
            self.players[index].stumbles_until = self.now + 0.8;
        }
    }

    /// He goes for a ball that an opponent has. Says whether he took it off him.
    pub fn tackle(&mut self, index: usize) -> bool {
        let Some(carrier) = self.carrier().filter(|_| self.is_open()) else { return false };
        let tackler = &self.players[index];
        let victim = carrier.index;
        // The ball is exposed when it is on the tackler's side of the man.
        let exposure = (tackler.at - carrier.at).normalize_or_zero().dot(carrier.facing);
        let guard =
            if matches!(carrier.effort.stance, Stance::Shielding | Stance::Dodging) { 0.08 } else { 0.0 };
        let odds = 0.38 + 0.45 * (tackler.skills.tackling - carrier.skills.control) + 0.14 * exposure - guard;
        let team = tackler.team;
        let side = tackler.side();
        let thrust = (self.ball.at.xy() - tackler.at).normalize_or_zero();
        self.journal.teams[team].tackles += 1;
        if self.chance.f32() > odds {
            let tackler = &mut self.players[index];
            tackler.stumbles_until = self.now + 0.7;
            tackler.beaten_at = self.now;
            return false;
        }
        self.journal.teams[team].tackles_won += 1;
        self.players[victim].stumbles_until = self.now + 0.6;
        self.alert(victim);
        if self.chance.f32() < 0.35 {
            self.journal.teams[team].wins.push(self.ball.at.x * side);
            self.give_ball(index);
        } else {
            let poke = (thrust + Vec2::new(self.scatter(), self.scatter()) * 0.7).normalize_or(thrust)
                * (3.0 + 5.0 * self.chance.f32());
            self.set_loose(poke.extend(0.0), index);
        }
        true
    }

    /// The ball's owner sells a dummy to the nearest opponent, who may buy it.
    pub fn feint(&mut self, index: usize) {
        let player = &self.players[index];
        let other = self.nearest_opponent(player, player.at);
        let odds = 0.4 + 0.5 * (player.skills.control - other.skills.tackling);
        let other = Some(other).filter(|other| other.at.distance(player.at) < 6.0).map(|other| other.index);
        if let Some(other) = other.filter(|_| self.chance.f32() < odds) {
            self.players[other].stumbles_until = self.now + 0.6;
            self.players[other].beaten_at = self.now;
        }
    }
}
