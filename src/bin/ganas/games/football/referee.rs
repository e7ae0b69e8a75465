//! The laws: goals, the ball going out, offside, restarts and the clock.

use bevy::math::{Vec2, Vec3Swizzles};

use super::{
    ball::Ball,
    pitch::{self, CROSSBAR, HALF, POST, TEN_YARDS},
    player::{Player, side_of},
    state::{Match, MatchPhase, Purpose, Restart, RestartKind},
};

/// A restart waits this long at most for its taker and for the others to stand off, and then this long for his kick
/// before it goes to the other team.
const PATIENCE: [f32; 2] = [25.0, 8.0];
/// Play that stays within this many metres is a lull.
const LULL_METRES: f32 = 3.0;

impl RestartKind {
    pub fn title(self) -> &'static str {
        ["Kick-off", "Throw-in", "Corner", "Goal kick", "Free kick"][self as usize]
    }

    /// The seconds that it takes at the least.
    fn pause(self) -> f32 {
        [2.0, 3.0, 9.0, 6.0, 5.0][self as usize]
    }

    /// How far off the opponents must stand.
    pub fn clearance(self) -> f32 {
        if self == Self::ThrowIn { 3.0 } else { TEN_YARDS }
    }
}

impl Match {
    /// The second-last opponent, the ball or the halfway line, whichever is furthest up.
    pub fn offside_line(&self, team: usize) -> f32 {
        let depths = self.team(1 - team).iter().map(|player| player.at.x * side_of(team));
        let [_, second] =
            depths.fold([f32::MIN; 2], |[last, second], x| [last.max(x), second.max(last.min(x))]);
        second.max(self.ball.at.x * side_of(team)).max(0.0)
    }

    pub fn call_offside(&mut self, index: usize) {
        let team = self.players[index].team;
        self.journal.teams[team].offsides += 1;
        self.settle_flight(None, false);
        self.announce("Offside".to_owned());
        self.award(RestartKind::FreeKick, 1 - team, pitch::keep_inside(self.players[index].at, 1.0));
    }

    pub fn award(&mut self, kind: RestartKind, team: usize, spot: Vec2) {
        // The keeper takes goal kicks, and the most forward player kicks off.
        let unfitness = |index: usize| match (kind, &self.team(team)[index]) {
            (RestartKind::GoalKick, player) => f32::from(!player.is_keeper),
            (_, player) if player.is_keeper => f32::MAX,
            (RestartKind::KickOff, player) => player.post.offset.y.abs() - player.post.offset.x,
            (_, player) => player.at.distance(spot),
        };
        let taker = (0..self.team(team).len())
            .min_by(|a, b| unfitness(*a).total_cmp(&unfitness(*b)))
            .map_or(0, |index| self.team(team)[index].index);
        self.phase = MatchPhase::Dead(Restart { kind, taker, spot, since: self.now });
        self.ball = Ball::resting(spot);
        self.owner = None;
        self.is_in_hands = false;
        self.flight = None;
        self.last_passer = None;
        self.ball_was_at = self.ball.at;
        self.alerted = u32::MAX;
        self.has_changed = true;
        self.give_possession(team);
        let figures = &mut self.journal.teams[team];
        figures.corners += u32::from(kind == RestartKind::Corner);
        figures.throw_ins += u32::from(kind == RestartKind::ThrowIn);
    }

    pub fn referee(&mut self) {
        match self.phase {
            MatchPhase::FullTime => return,
            MatchPhase::Dead(restart) => self.oversee(restart),
            // A keeper has eight seconds, and then must put it down.
            MatchPhase::Live if self.is_in_hands && self.now - self.owned_since > PATIENCE[1] => {
                self.is_in_hands = false
            }
            MatchPhase::Live if !pitch::is_inside(self.ball.at.xy()) => self.ball_is_out(),
            MatchPhase::Live => {
                if let Some(team) = self.possession {
                    let figures = &mut self.journal.teams[team];
                    figures.seconds_in_possession += self.step;
                    figures.rightward += self.step * self.ball.at.y * side_of(team);
                }
            }
        }
        let journal = &mut self.journal;
        if self.ball.at.xy().distance(journal.lull.0) > LULL_METRES {
            journal.lull = (self.ball.at.xy(), self.now);
        }
        journal.longest_lull = journal.longest_lull.max(self.now - journal.lull.1);

        if self.now >= self.half_length * f32::from(self.half) && self.flight.is_none() {
            self.announce(if self.half == 1 { "Half-time" } else { "Full time" }.to_owned());
            match self.half {
                1 => self.start_half(2),
                _ => (self.phase, self.owner, self.alerted) = (MatchPhase::FullTime, None, u32::MAX),
            }
        }
    }

    /// Each team kicks one half off. Everyone starts it in his place.
    pub fn start_half(&mut self, half: u8) {
        let first = usize::from(self.chance.bool());
        let team = if half == 1 { first } else { 1 - self.first_to_kick_off };
        (self.half, self.first_to_kick_off) = (half, if half == 1 { first } else { self.first_to_kick_off });
        self.award(RestartKind::KickOff, team, Vec2::ZERO);
        self.focus = Vec2::ZERO;
        self.play = Vec2::ZERO;
        for index in 0..self.players.len() {
            let player = &self.players[index];
            let at = match self.restart().is_some_and(|restart| restart.taker == index) {
                true => Vec2::NEG_X * player.side(),
                false => self.lawful(player, self.station(player)),
            };
            let player = &mut self.players[index];
            (player.at, player.was_at, player.velocity) = (at, at, Vec2::ZERO);
        }
    }

    fn oversee(&mut self, restart: Restart) {
        let taker = &self.players[restart.taker];
        let waited = self.now - restart.since;
        if self.owner.is_some() {
            if self.now - self.owned_since > PATIENCE[1] {
                let kind = match restart.kind {
                    RestartKind::ThrowIn | RestartKind::KickOff => restart.kind,
                    _ => RestartKind::FreeKick,
                };
                self.award(kind, 1 - taker.team, restart.spot);
            }
            return;
        }
        let stands_lawfully = |player: &Player| self.lawful(player, player.at).distance(player.at) < 2.5;
        let is_ready = waited > restart.kind.pause()
            && taker.at.distance(restart.spot) < 1.5
            && self.players.iter().all(stands_lawfully);
        if is_ready || waited > PATIENCE[0] {
            self.players[restart.taker].at =
                restart.spot + (self.players[restart.taker].at - restart.spot).clamp_length_max(0.6);
            self.give_ball(restart.taker);
        }
    }

    /// The nearest place to `point` at which a player may stand now.
    pub fn lawful(&self, player: &Player, point: Vec2) -> Vec2 {
        let Some(restart) = self.restart().filter(|restart| restart.taker != player.index) else {
            return point;
        };
        let mut own = point * player.side();
        let spot = restart.spot * player.side();
        if restart.kind == RestartKind::KickOff {
            own.x = own.x.min(-1.0);
        }
        if self.players[restart.taker].team != player.team {
            if restart.kind == RestartKind::GoalKick {
                own.x = own.x.min(HALF.x - pitch::BOX.x - 1.0);
            }
            own = spot
                + (own - spot).try_normalize().unwrap_or(Vec2::NEG_X)
                    * own.distance(spot).max(restart.kind.clearance());
        }
        own * player.side()
    }

    fn ball_is_out(&mut self) {
        let from = self.ball_was_at;
        let to = self.ball.at;
        let share = |axis: usize| {
            if to[axis].abs() > HALF[axis] {
                (HALF[axis] - from[axis].abs()) / (to[axis] - from[axis]).abs()
            } else {
                f32::MAX
            }
        };
        let is_over_the_end = share(0) < share(1);
        let crossing = from.lerp(to, share(0).min(share(1)).clamp(0.0, 1.0));
        let wronged = 1 - self.players[self.last_touch].team;
        let attackers = usize::from(crossing.x < 0.0);
        let is_a_goal = is_over_the_end && crossing.y.abs() < POST && crossing.z < CROSSBAR;
        self.ball.at = crossing;
        let was_a_shot = self.flight.is_some_and(|flight| matches!(flight.purpose, Purpose::Shot { .. }));
        self.settle_flight(None, is_a_goal);
        let end = crossing.xy().signum();
        match (is_over_the_end, is_a_goal) {
            (true, true) => {
                self.score[attackers] += 1;
                if !was_a_shot {
                    self.announce(format!("Goal, off {}!", self.players[self.last_touch].name));
                }
                self.award(RestartKind::KickOff, 1 - attackers, Vec2::ZERO);
            }
            (true, false) if wronged == attackers => {
                self.award(RestartKind::Corner, attackers, end * (HALF - 0.3))
            }
            (true, false) => self.award(RestartKind::GoalKick, wronged, end * Vec2::new(HALF.x - 5.5, 4.0)),
            (false, _) => self.award(RestartKind::ThrowIn, wronged, pitch::keep_inside(crossing.xy(), 0.1)),
        }
    }
}
