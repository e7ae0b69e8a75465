//! A carrier against those who would take the ball from him: tackles, feints and being crowded out.

use bevy::math::{Vec2, Vec3Swizzles};

use crate::games::football::{
    pitch,
    player::{Lunge, Player, Stance, weakness},
    referee::Offence,
    state::Match,
};

/// An opponent this near to the ball makes it harder to keep.
const HARRYING_METRES: f32 = 2.2;
/// A player who has been sold a feint is not fooled again for this long.
const WARY_SECONDS: f32 = 5.0;

/// A way of tackling.
#[derive(Clone, Copy, PartialEq)]
pub enum Challenge {
    Standing,
    /// It reaches further, but fouls more often and leaves him on the ground.
    Sliding,
}

impl Challenge {
    /// Returns how near the ball must be.
    pub fn range(self) -> f32 {
        if self == Self::Sliding { 2.0 } else { 1.25 }
    }

    /// Returns how long he needs to get going again after he has missed.
    fn recovery_seconds(self) -> f32 {
        if self == Self::Sliding { 1.6 } else { 1.0 }
    }
}

/// Returns 1 if a player is straight in front of the carrier, where the ball is, and -1 if he is straight behind.
fn exposure(player: &Player, carrier: &Player) -> f32 {
    (player.at - carrier.at).normalize_or_zero().dot(carrier.facing)
}

/// Returns how fast a player is running at the carrier, beyond what he needs to keep up with him.
fn rush(player: &Player, carrier: &Player) -> f32 {
    let towards = (carrier.at - player.at).normalize_or_zero();
    (player.velocity.dot(towards) - carrier.velocity.dot(towards).max(0.0)).max(0.0)
}

impl Match {
    /// Returns the carrier, if a player may challenge him.
    pub fn carrier_against(&self, player: &Player) -> Option<&Player> {
        self.carrier().filter(|carrier| carrier.team != player.team && self.is_open())
    }

    /// Returns how much an opponent hinders the carrier: 1 on the ball, and 0 from some way off or off balance.
    fn hindrance(&self, opponent: &Player) -> f32 {
        let distance_squared = opponent.at.distance_squared(self.ball.at.xy());
        if distance_squared > HARRYING_METRES * HARRYING_METRES || self.now < opponent.stumbles_until {
            return 0.0;
        }
        1.0 - distance_squared.sqrt() / HARRYING_METRES
    }

    /// Returns the share of a player's fouls that are given. In the box, only the plainest are.
    pub(super) fn strictness(&self, player: &Player) -> f32 {
        let is_in_own_box = pitch::is_in_own_box(self.ball.at.xy() * player.side());
        let for_place = if is_in_own_box { 0.11 } else { 1.0 };
        // A defender who has had time to choose his moment seldom takes the man.
        for_place * (1.0 - 0.8 * self.staleness())
    }

    /// Returns how well the defenders have read a carrier who keeps the ball too long: 0 for four seconds, and 1 from eight.
    fn staleness(&self) -> f32 {
        let seconds_on_ball = self.carrier().map_or(0.0, |_| self.now - self.owned_since);
        ((seconds_on_ball - 4.0) / 4.0).clamp(0.0, 1.0)
    }

    /// Returns the chance that a tackle from here takes the ball from its carrier.
    pub fn tackle_chance(&self, tackler: &Player, carrier: &Player) -> f32 {
        let advantage = tackler.skills.tackling - carrier.skills.control;
        let is_protecting = matches!(carrier.effort.stance, Stance::Shielding | Stance::Dodging);
        let protection = if is_protecting { 0.06 } else { 0.0 };
        let help: f32 = self.mates(tackler).map(|mate| self.hindrance(mate)).sum();
        // A running carrier has the ball further from his feet.
        let for_speed = 0.025 * carrier.velocity.length();
        // The longer he has had it, the better a defender has read him.
        let for_time = 0.06 * (self.now - self.owned_since).min(5.0);
        // One who rushes in cannot time it.
        let for_rush = 0.07 * rush(tackler, carrier);
        let one_on_one = 0.33 + 0.45 * advantage + 0.14 * exposure(tackler, carrier) - protection;
        (one_on_one + for_speed + for_time - for_rush + 0.3 * help).clamp(0.05, 0.9)
    }

    /// Returns the chance that a tackle from here, if it misses the ball, is given as a foul.
    pub fn foul_chance(&self, tackler: &Player, carrier: &Player, challenge: Challenge) -> f32 {
        let base = if challenge == Challenge::Sliding { 0.55 } else { 0.42 };
        let for_rush = 0.04 * rush(tackler, carrier);
        let chance =
            (base + for_rush - 0.18 * exposure(tackler, carrier)) * weakness(tackler.skills.tackling);
        chance.min(0.9) * self.strictness(tackler)
    }

    /// Makes a player tackle the ball's carrier, and returns whether the carrier lost the ball.
    pub fn tackle(&mut self, index: usize, challenge: Challenge) -> bool {
        let tackler = &self.players[index];
        let Some(carrier) = self.carrier_against(tackler) else { return false };
        let success_chance = self.tackle_chance(tackler, carrier);
        let foul_chance = self.foul_chance(tackler, carrier, challenge);
        let is_from_behind = exposure(tackler, carrier) < -0.3;
        let carrier = carrier.index;

        self.journal.teams[tackler.team].tackles += 1;
        if challenge == Challenge::Sliding {
            let reach = self.ball.at.xy() - tackler.at;
            self.players[index].lunge = Some(Lunge { reach, since: self.now });
        }
        if self.happens(success_chance) {
            self.win_tackle(index, carrier, challenge);
            return true;
        }
        self.leave_beaten(index, challenge.recovery_seconds());
        if self.happens(foul_chance) {
            let is_sliding = challenge == Challenge::Sliding;
            let recklessness = 0.1 + 0.15 * f32::from(is_sliding) + 0.06 * f32::from(is_from_behind);
            let keeps_ball = !is_sliding && self.happens(0.2);
            self.call_foul(Offence { by: index, on: carrier, recklessness, keeps_ball });
        }
        false
    }

    fn win_tackle(&mut self, index: usize, carrier: usize, challenge: Challenge) {
        let tackler = &self.players[index];
        let team = tackler.team;
        let side = tackler.side();
        self.journal.teams[team].tackles_won += 1;
        self.players[carrier].stumbles_until = self.now + 0.6;
        self.alert(carrier);

        if challenge == Challenge::Standing && self.happens(0.6) {
            self.journal.teams[team].wins.push(self.ball.at.x * side);
            self.give_ball(index);
        } else {
            self.poke_away(index);
        }
        if challenge == Challenge::Sliding {
            self.players[index].stumbles_until = self.now + 1.0;
        }
    }

    /// Has a player knock the ball away from its carrier, and from his own goal.
    fn poke_away(&mut self, index: usize) {
        let player = &self.players[index];
        let towards_ball = (self.ball.at.xy() - player.at).normalize_or_zero();
        let upfield = Vec2::X * player.side();
        let outwards = Vec2::Y * self.ball.at.y / pitch::HALF.y;
        let random = Vec2::new(self.scatter(), self.scatter());
        let direction =
            (towards_ball + 0.3 * outwards + 0.6 * upfield + random * 0.7).normalize_or(towards_ball);
        let speed = 3.0 + 5.0 * self.chance.f32();
        self.set_loose((direction * speed).extend(0.0), index);
    }

    /// Lets the opponents round the carrier get a foot to the ball, or hold him back, without a tackle.
    ///
    /// That is likelier the more they are, the nearer they are, and the faster he runs.
    pub(super) fn harry_carrier(&mut self) {
        let Some(carrier) = self.carrier().filter(|_| self.is_open()) else { return };
        let crowding: f32 = self.opponents(carrier).map(|opponent| self.hindrance(opponent)).sum();
        if crowding == 0.0 {
            return;
        }
        let nearest = self.nearest_opponent(carrier, self.ball.at.xy());
        let shielding = if carrier.effort.stance == Stance::Shielding { 0.6 } else { 1.0 };
        let mismatch = 1.0 + nearest.skills.tackling - carrier.skills.control;
        let for_speed = 0.3 + 0.3 * carrier.velocity.length();
        // His first touch takes it away from them, and they then close in. One who runs at them has no such respite.
        let is_running_at_them = carrier.effort.stance == Stance::Dodging;
        let for_time = if is_running_at_them { 1.0 } else { ((self.now - self.owned_since) / 2.5).min(1.0) };
        let for_time = for_time + self.staleness();
        let losses_a_second = 2.6 * for_time * crowding * (0.5 + crowding) * for_speed * mismatch * shielding;
        let foul_chance = 0.2 * (1.0 - exposure(nearest, carrier)) * self.strictness(nearest);
        let [nearest, carrier] = [nearest.index, carrier.index];

        if !self.happens(losses_a_second * self.step) {
            return;
        }
        if self.happens(foul_chance) {
            let keeps_ball = self.happens(0.3);
            self.call_foul(Offence { by: nearest, on: carrier, recklessness: 0.05, keeps_ball });
        } else {
            self.poke_away(nearest);
            self.players[nearest].recovers_at = self.now + 0.2;
            self.players[carrier].stumbles_until = self.now + 0.4;
            self.alert(carrier);
        }
    }

    /// Makes the ball's carrier feint, which may put the nearest opponent off balance.
    pub fn feint(&mut self, index: usize) {
        let player = &self.players[index];
        let opponent = self.nearest_opponent(player, player.at);
        let success_chance = 0.35 + 0.5 * (player.skills.control - opponent.skills.tackling);
        let can_be_fooled =
            opponent.at.distance(player.at) < 4.5 && self.now - opponent.beaten_at > WARY_SECONDS;
        let opponent = opponent.index;
        if can_be_fooled && self.happens(success_chance) {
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
