//! Restarts: who takes one, where the others may stand, and when it may be taken.

use bevy::math::Vec2;

use super::clock::PENALTY_SECONDS;
use crate::games::{
    football::{
        ball::Ball,
        journal::Goal,
        pitch::{self, BOX, GOAL, HALF, PENALTY_SPOT, TEN_YARDS},
        player::{Player, side_of},
        state::{EVERYONE, Match, MatchPhase, Restart, RestartKind},
    },
    ordering::least_by,
};

/// A restart waits this long at most for its taker to arrive and for the others to stand off.
const MAX_SETUP_SECONDS: f32 = 27.0;
/// A free kick this near to the goal is a set piece, for which both teams gather in the box.
const SET_PIECE_METRES: f32 = 40.0;
/// A free kick this near to the goal may have a wall.
const WALL_METRES: f32 = 33.0;
/// A free kick from further to the side than this is for a good passer, and not for the best shot.
const SHOOTING_WIDTH: f32 = 17.0;
/// After a goal the referee leaves the players alone for this long.
const CELEBRATION_SECONDS: f32 = 6.0;
/// The referee lets a restart be taken with a player this far from where he may stand.
const TOLERANCE_METRES: f32 = 1.5;
const WALL_SPACING: f32 = 0.75;
/// A run-up starts this far behind the ball. At a corner there is no room for more.
const RUN_UP_METRES: f32 = 3.5;
/// The whistle for a kick with a run-up comes this much sooner, so that the stoppage is no longer.
const RUN_UP_SECONDS: f32 = 1.5;
/// A run-up heads for this point, in team coordinates, which suits a cross as well as a shot.
const GOAL_MOUTH: Vec2 = Vec2::new(HALF.x - 5.5, 0.0);

impl RestartKind {
    pub fn title(self) -> &'static str {
        match self {
            Self::KickOff => "Kick-off",
            Self::ThrowIn => "Throw-in",
            Self::Corner => "Corner",
            Self::GoalKick => "Goal kick",
            Self::FreeKick => "Free kick",
            Self::IndirectFreeKick => "Indirect free kick",
            Self::Penalty => "Penalty",
        }
    }

    pub fn is_free_kick(self) -> bool {
        matches!(self, Self::FreeKick | Self::IndirectFreeKick)
    }

    /// These leave the ball in play for about as much of a match as it is in real football.
    fn setup_seconds(self) -> f32 {
        match self {
            Self::ThrowIn => 19.0,
            Self::GoalKick | Self::FreeKick | Self::IndirectFreeKick => 24.0,
            Self::KickOff | Self::Corner | Self::Penalty => 25.0,
        }
    }

    /// Returns how far off the opponents must stand.
    fn required_distance(self) -> f32 {
        match self {
            Self::ThrowIn => 3.0,
            // The centre circle shows any encroaching, so the referee's tolerance must end at its line.
            Self::KickOff => TEN_YARDS + TOLERANCE_METRES,
            _ => TEN_YARDS,
        }
    }

    /// Returns whether both teams gather in the box for this restart at a spot, which is in team coordinates.
    fn is_set_piece_at(self, spot: Vec2) -> bool {
        self == Self::Corner || (self.is_free_kick() && spot.distance(GOAL) < SET_PIECE_METRES)
    }
}

impl Match {
    /// Stops play, and gives a team a restart.
    pub fn award(&mut self, kind: RestartKind, team: usize, spot: Vec2) {
        // Half-time can cut a stoppage short, and one who is leaving must not be made the next taker.
        self.complete_substitutions(true);
        let taker = self.choose_taker(kind, team, spot);
        let ready_at = self.now + kind.setup_seconds();
        // A stoppage is a lull of its own, unless it follows from a restart that was not taken.
        if self.phase == MatchPhase::Live {
            self.journal.lull = (spot, self.now);
        }
        let restart = Restart { kind, taker, spot, since: self.now, ready_at, is_whistled: false };
        self.phase = MatchPhase::Dead(restart);
        self.routine = self.chance.f32();
        self.ball = Ball::resting(spot);
        self.owner = None;
        self.is_in_hands = false;
        self.flight = None;
        self.last_passer = None;
        self.won_at = None;
        self.ball_was_at = self.ball.at;
        self.alerted = EVERYONE;
        self.has_changed = true;
        self.give_possession(team);

        let stats = &mut self.journal.teams[team];
        stats.corners += u32::from(kind == RestartKind::Corner);
        stats.throw_ins += u32::from(kind == RestartKind::ThrowIn);
        if kind == RestartKind::Penalty {
            stats.penalties += 1;
            self.clock.add_time(PENALTY_SECONDS);
        }
    }

    /// The keeper restarts from his box, the most skilled take what leads to a chance, and the nearest the rest.
    fn choose_taker(&self, kind: RestartKind, team: usize, spot: Vec2) -> usize {
        let place = spot * side_of(team);
        let is_for_the_keeper = kind == RestartKind::GoalKick || pitch::is_in_own_box(place);
        let is_a_shot = kind == RestartKind::Penalty
            || (kind == RestartKind::FreeKick
                && place.distance(GOAL) < WALL_METRES
                && place.y.abs() < SHOOTING_WIDTH);
        let cost = |player: &&Player| {
            let skills = &player.skills;
            let metres = player.at.distance(spot);
            match kind {
                _ if player.is_keeper != is_for_the_keeper => f32::MAX,
                RestartKind::KickOff => player.post.offset.y.abs() - player.post.offset.x,
                _ if is_a_shot => metres - 300.0 * skills.shooting,
                // Those who head well are wanted in the box.
                _ if kind.is_set_piece_at(place) => metres - 100.0 * (skills.passing - skills.heading),
                _ => metres,
            }
        };
        least_by(self.team(team), cost).map_or(0, |taker| taker.index)
    }

    /// Gives the taker the ball once everyone is ready, and gives it to the other team if he then delays.
    pub(super) fn oversee_restart(&mut self, restart: Restart) {
        self.complete_substitutions(restart.is_whistled);
        let taker = &self.players[restart.taker];
        if self.owner.is_some() {
            if self.is_held_too_long() {
                let kind = match restart.kind {
                    RestartKind::ThrowIn | RestartKind::KickOff => restart.kind,
                    _ => RestartKind::IndirectFreeKick,
                };
                self.award(kind, 1 - taker.team, restart.spot);
            }
            return;
        }

        if !restart.is_whistled {
            self.whistle_when_ready(restart);
        } else if taker.at.distance(restart.spot) < 1.0 || self.now - restart.since > MAX_SETUP_SECONDS {
            let beside_the_ball = restart.spot + (taker.at - restart.spot).clamp_length_max(0.6);
            self.players[restart.taker].at = beside_the_ball;
            self.give_ball(restart.taker);
        }
    }

    fn whistle_when_ready(&mut self, restart: Restart) {
        let kick_time = self.now + if self.has_run_up() { RUN_UP_SECONDS } else { 0.0 };
        let is_ready = kick_time > restart.ready_at
            && self.players[restart.taker].at.distance(self.taker_position(restart)) < TOLERANCE_METRES
            && !self.on_pitch().any(|player| self.is_encroaching(player));
        if is_ready || kick_time - restart.since > MAX_SETUP_SECONDS {
            self.phase = MatchPhase::Dead(Restart { is_whistled: true, ..restart });
            self.alerted = EVERYONE;
        }
    }

    /// Returns whether play is stopped for a kick that is taken with a run-up.
    pub fn has_run_up(&self) -> bool {
        self.restart().is_some_and(|restart| {
            let spot = restart.spot * self.players[restart.taker].side();
            matches!(restart.kind, RestartKind::Penalty | RestartKind::GoalKick)
                || restart.kind.is_set_piece_at(spot)
        })
    }

    /// Returns where the taker of a restart goes: to the start of any run-up until the whistle, and then to the ball.
    pub fn taker_position(&self, restart: Restart) -> Vec2 {
        if restart.is_whistled || !self.has_run_up() {
            return restart.spot;
        }
        let goal_mouth = GOAL_MOUTH * self.players[restart.taker].side();
        let backwards = (restart.spot - goal_mouth).normalize_or_zero();
        pitch::keep_inside(restart.spot + backwards * RUN_UP_METRES, -3.0)
    }

    /// Returns the goal that has just been scored, until the referee calls the players back.
    pub fn fresh_goal(&self) -> Option<&Goal> {
        let goal = self.journal.goals.last().filter(|goal| self.now - goal.time < CELEBRATION_SECONDS);
        // A goal at the very end of the first half is followed at once by the second.
        goal.filter(|goal| goal.time > self.clock.began)
    }

    pub fn may_celebrate(&self, player: &Player) -> bool {
        self.fresh_goal().is_some_and(|goal| goal.team == player.team)
    }

    /// Returns whether a restart is waiting for a player to go where the laws let him stand.
    pub fn is_encroaching(&self, player: &Player) -> bool {
        self.legal_position(player, player.at).distance(player.at) >= TOLERANCE_METRES
    }

    /// Returns the nearest position to `point` at which the laws let a player stand now.
    pub fn legal_position(&self, player: &Player, point: Vec2) -> Vec2 {
        let Some(restart) = self.restart().filter(|restart| restart.taker != player.index) else {
            return point;
        };
        if player.is_being_replaced {
            return player.way_off();
        }
        if self.may_celebrate(player) {
            return point;
        }
        // Both of these are in the coordinates of the team that has the restart.
        let taker = &self.players[restart.taker];
        let mut position = point * taker.side();
        let spot = restart.spot * taker.side();
        let is_opponent = taker.team != player.team;

        match restart.kind {
            RestartKind::KickOff if is_opponent => position.x = position.x.max(1.0),
            RestartKind::KickOff => position.x = position.x.min(-1.0),
            RestartKind::GoalKick if is_opponent => position.x = position.x.max(BOX.x + 1.0 - HALF.x),
            RestartKind::Penalty if is_opponent && player.is_keeper => {
                return (GOAL - Vec2::X * 0.2) * taker.side();
            }
            RestartKind::Penalty => position.x = position.x.min(HALF.x - BOX.x - 1.0),
            _ => {}
        }
        if is_opponent || restart.kind == RestartKind::Penalty {
            let towards_goal = (GOAL - spot).normalize_or(Vec2::X);
            let direction = (position - spot).normalize_or(towards_goal);
            position = spot + direction * position.distance(spot).max(restart.kind.required_distance());
            // Defenders may stand on their goal line, however near to it the ball is.
            position.x = position.x.min(HALF.x);
        }
        position * taker.side()
    }

    /// Returns the team that has a corner or a free kick near goal, until the kick has been met.
    pub fn set_piece_team(&self) -> Option<usize> {
        let waiting = self.restart().map(|restart| (restart.kind, restart.taker, restart.spot));
        let kicked = self.flight.and_then(|flight| Some((flight.restart?, flight.by, flight.from)));
        let (kind, taker, spot) = waiting.or(kicked)?;
        let taker = &self.players[taker];
        kind.is_set_piece_at(spot * taker.side()).then_some(taker.team)
    }

    /// Returns the spot of a free kick against a player's team that could have a wall, until it has been met.
    fn wall_spot(&self, player: &Player) -> Option<Vec2> {
        let waiting =
            self.restart().filter(|restart| restart.kind.is_free_kick()).map(|restart| restart.spot);
        let kicked = self.flight.filter(|flight| flight.restart.is_some_and(RestartKind::is_free_kick));
        let spot = waiting.or(kicked.map(|flight| flight.from))?;
        let is_against_him = self.set_piece_team() == Some(1 - player.team);
        (is_against_him && spot.distance(-GOAL * player.side()) < WALL_METRES).then_some(spot)
    }

    /// Returns a player's turn to join a wall, from 1, or `None` with no such free kick.
    ///
    /// The most forward players go first, which leaves the defenders to mark.
    pub fn wall_turn(&self, player: &Player) -> Option<usize> {
        self.wall_spot(player).filter(|_| !player.is_keeper)?;
        let goes_before = |mate: &&Player| {
            let order =
                mate.post.offset.x.total_cmp(&player.post.offset.x).then(mate.index.cmp(&player.index));
            !mate.is_keeper && order.is_gt()
        };
        Some(self.mates(player).filter(goes_before).count() + 1)
    }

    /// Returns a player's place in a wall, which grows inwards from the line between the ball and the near post.
    pub fn place_in_wall(&self, player: &Player) -> Option<Vec2> {
        let spot = self.wall_spot(player)?;
        let near_post = -GOAL * player.side() + Vec2::Y * pitch::POST.copysign(spot.y);
        let direction = (near_post - spot).normalize_or(Vec2::X);
        let across = direction.perp();
        let inwards = across * (-spot.y * across.y).signum();
        let metres_along = WALL_SPACING * (self.wall_turn(player)? - 1) as f32;
        Some(pitch::keep_inside(spot + direction * TEN_YARDS + inwards * metres_along, 0.0))
    }

    pub(super) fn award_penalty(&mut self, team: usize) {
        self.award(RestartKind::Penalty, team, PENALTY_SPOT * side_of(team));
    }
}
