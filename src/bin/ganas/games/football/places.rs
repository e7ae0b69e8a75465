//! The places that a player can be told to run to. Most move with the play.

use bevy::prelude::*;

use super::{
    pitch::{self, BOX, CROSSBAR, GOAL, HALF, POST, TEN_YARDS},
    player::Player,
    state::{Match, RestartKind},
};
use crate::games::ordering::least_by;

/// The length and width of the outfield ten when their team has the ball.
const ATTACKING_SHAPE: Vec2 = Vec2::new(44.0, 58.0);
/// Their length and width when it does not.
const DEFENDING_SHAPE: Vec2 = Vec2::new(31.0, 38.0);
/// Their length and width at a kick-off, when all must be in their own half.
const KICK_OFF_SHAPE: Vec2 = Vec2::new(24.0, 48.0);
/// How far inside the offside line a player keeps.
const ONSIDE_MARGIN: f32 = 0.8;
/// From further than this, a keeper has time to get back under a shot.
const LOB_RANGE: f32 = 20.0;
const SHOOTING_RANGE: f32 = 25.0;
/// How far to either side of the middle a keeper goes for a shot.
const KEEPER_WIDTH: f32 = 5.5;

/// The values of the `run` action's parameter `to`.
#[derive(Clone, Copy, Default, PartialEq, Reflect)]
pub enum Place {
    /// His place in the team's shape, within his region.
    #[default]
    Station,
    /// The node's target: a spot, or goal-side of an opponent.
    Target,
    /// Where he can first get to the ball. At a restart, it is where the taker goes.
    Ball,

    // These are for a player whose team has the ball.
    Ahead,
    Wide,
    BesideTheBall,
    AwayFromMarker,
    AwayFromTheBall,
    NearPost,
    FarPost,
    PenaltySpot,
    /// Behind his station and nearer the middle, to guard against a break.
    Back,
    /// With the team-mate who has just scored, who himself makes for the corner flag.
    Celebration,

    // These are for a player whose team is defending.
    /// Right up to the ball's carrier.
    OnTheMan,
    /// A few steps goal-side of the carrier.
    Jockeying,
    /// Ahead of the carrier, in the direction that he is running.
    InHisPath,
    /// Between the carrier and the middle of the goal.
    ShotLine,
    /// Between the carrier and whichever of his team-mates is nearest to this player.
    PassingLane,
    /// Behind the team-mate who faces the carrier.
    Covering,
    /// The station of the team-mate who faces the carrier.
    VacatedStation,
    Deep,
    Narrow,
    /// His place in the wall at a free kick.
    Wall,

    // These are for a keeper.
    Guarding,
    /// The nearest point of a shot's path.
    ShotPath,
    BackPass,
}

impl Match {
    /// Returns a player's place in the team's shape.
    ///
    /// The middle of the outfield ten follows the ball as it does in real matches (Metrica Sports' tracking).
    pub fn station(&self, player: &Player) -> Vec2 {
        if player.is_keeper {
            return self.guarding_position(player);
        }
        let ball = self.focus * player.side();
        let slot = player.post;
        let mentality = self.plans[player.team].mentality();
        let position = if self.is_restart(RestartKind::KickOff) {
            (slot.offset - Vec2::X * 0.55) * KICK_OFF_SHAPE
        } else if self.team_has_ball(player) {
            let middle = ball * Vec2::new(0.57, 0.34) + Vec2::X * (2.0 + 4.0 * mentality);
            middle + slot.offset * ATTACKING_SHAPE
        } else {
            // A defence draws together as the ball nears its goal, and mentality then moves it less.
            let squeeze = ((-ball.x - 10.0) / 30.0).clamp(0.0, 1.0);
            let middle = ball * Vec2::new(0.58, 0.39) + Vec2::X * (6.0 * mentality * (1.0 - squeeze) - 8.0);
            // A team that means to attack leaves its forwards up and its flanks wide, which opens gaps.
            let stretch = 1.0 + Vec2::new(0.3, 0.2) * mentality;
            let shape = DEFENDING_SHAPE * (1.0 - Vec2::new(0.15, 0.25) * squeeze) * stretch;
            middle + slot.offset * shape
        };
        self.onside_on_pitch(player, position.clamp(slot.region.min, slot.region.max))
    }

    /// Converts a position from team coordinates to pitch coordinates, keeping it onside and inside the lines.
    pub fn onside_on_pitch(&self, player: &Player, position: Vec2) -> Vec2 {
        let max_x = if self.team_has_ball(player) {
            self.outlooks[player.team].offside_line - ONSIDE_MARGIN
        } else {
            HALF.x
        };
        pitch::keep_inside(position.with_x(position.x.min(max_x)), 1.5) * player.side()
    }

    /// Keeps a point from being behind the line that a defence holds until a free kick against it is taken.
    ///
    /// Markers stand goal-side of opponents who stand level with them, so without this all would drift to the goal.
    pub fn on_the_line(&self, player: &Player, point: Vec2) -> Vec2 {
        let free_kick = self.restart().filter(|restart| restart.kind.is_free_kick());
        let Some(restart) = free_kick.filter(|_| self.set_piece_team() == Some(1 - player.team)) else {
            return point;
        };
        let line = (restart.spot.x * player.side() - TEN_YARDS - 1.0).min(BOX.x - HALF.x - 1.0);
        point.with_x((point.x * player.side()).max(line) * player.side())
    }

    /// Returns where a keeper stands: on the line that halves the angle from the ball to the posts, and further
    /// out when the ball is further off.
    fn guarding_position(&self, keeper: &Player) -> Vec2 {
        // At a corner he expects a cross and not a shot, so he stands in the middle.
        if self.is_restart(RestartKind::Corner) && !self.team_has_ball(keeper) {
            return (Vec2::X - GOAL) * keeper.side();
        }
        let ball = pitch::keep_inside(self.play * keeper.side(), 0.5);
        let [left, right] = [POST, -POST].map(|post| ball.distance(Vec2::new(-HALF.x, post)));
        let on_goal_line = Vec2::new(-HALF.x, POST * (right - left) / (right + left));
        let ball_distance = ball.distance(-GOAL);
        let metres_out = (2.0 + 0.14 * (ball_distance - 26.0).max(0.0)).min(10.0).min(ball_distance / 2.0);
        on_goal_line.move_towards(ball, metres_out) * keeper.side()
    }

    /// Returns where a player stands to mark an opponent.
    pub fn goal_side_of(&self, player: &Player, opponent: &Player) -> Vec2 {
        let predicted = opponent.at + opponent.velocity * 0.5;
        if self.set_piece_team().is_some() {
            return predicted.move_towards(-GOAL * player.side(), 1.0);
        }
        // Marking is looser far from the ball.
        let gap = (2.2 + 0.07 * predicted.distance(self.play)).min(5.0);
        let spot = predicted.move_towards(-GOAL * player.side(), gap).move_towards(self.play, 0.25 * gap);
        // He stays within reach of his station, so that the team keeps its shape.
        self.station(player).move_towards(spot, 11.0)
    }

    /// Returns where a place is for a player now, in pitch coordinates.
    pub fn position_of(&self, player: &Player, place: Place) -> Vec2 {
        let side = player.side();
        // These two are in team coordinates, and `onside` converts back.
        let station = self.station(player) * side;
        let play = self.play * side;
        let onside = |position: Vec2| self.onside_on_pitch(player, position);

        // These are in pitch coordinates.
        let own_goal = -GOAL * side;
        let carrier_velocity = self.carrier().map_or(Vec2::ZERO, |carrier| carrier.velocity);
        let carrier = self.carrier().map_or(self.play, |carrier| carrier.at + carrier.velocity * 0.35);
        // A defender backs off only as far as shooting range, where he must stand his ground.
        let gap_up_to = |metres: f32| (carrier.distance(own_goal) - SHOOTING_RANGE).clamp(1.5, metres);

        match place {
            Place::Station | Place::Target => station * side,
            Place::Ball if self.is_free() => player.meeting.at,
            Place::Ball => self.restart().map_or(self.ball.at.xy(), |restart| self.taker_position(restart)),

            Place::Ahead => {
                // He runs at the last line, and so is sometimes just beyond it.
                let x = (station.x + 13.0).min(self.outlooks[player.team].offside_line + 0.6);
                pitch::keep_inside(Vec2::new(x, 0.9 * station.y), 1.5) * side
            }
            Place::Wide => onside(Vec2::new(station.x + 3.0, (HALF.y - 2.0).copysign(player.post.offset.y))),
            Place::BesideTheBall => {
                let direction = (station - play - Vec2::X * 4.0).normalize_or(Vec2::NEG_X);
                onside(play + direction * 11.0)
            }
            Place::AwayFromMarker => {
                let marker = self.nearest_opponent(player, station * side).place();
                onside(station + (station - marker).normalize_or(Vec2::NEG_X) * 7.0)
            }
            Place::AwayFromTheBall => onside(station + Vec2::new(6.0, 9f32.copysign(station.y - play.y))),
            Place::NearPost => onside(Vec2::new(HALF.x - 7.0, 3.5f32.copysign(play.y))),
            Place::FarPost => onside(Vec2::new(HALF.x - 8.0, -5f32.copysign(play.y))),
            Place::PenaltySpot => onside(Vec2::new(HALF.x - 15.0, 0.1 * play.y)),
            Place::Back => onside(Vec2::new(station.x - 3.0, 0.35 * station.y)),
            Place::Celebration => self.place_to_celebrate(player).unwrap_or(station * side),

            Place::OnTheMan => carrier.move_towards(own_goal, gap_up_to(2.4)),
            Place::Jockeying => carrier.move_towards(own_goal, gap_up_to(3.8)),
            Place::InHisPath => (carrier + carrier_velocity * 0.9).move_towards(own_goal, gap_up_to(2.5)),
            Place::ShotLine => {
                let gap = (0.6 * player.at.distance(carrier)).clamp(1.5, 4.0);
                carrier.move_towards(own_goal, gap)
            }
            Place::PassingLane => {
                let receivers = self.opponents(player).filter(|other| other.at.distance(carrier) > 4.0);
                let nearest = least_by(receivers, |receiver| receiver.at.distance_squared(player.at));
                nearest.map_or(carrier, |receiver| carrier.lerp(receiver.at, 0.6))
            }
            Place::Covering => carrier.move_towards(own_goal, 9.0).lerp(station * side, 0.3),
            Place::VacatedStation => self.station(&self.players[self.outlooks[player.team].nearest[0]]),
            Place::Deep => onside(station - Vec2::X * 5.0),
            Place::Narrow => onside(Vec2::new(station.x + 1.0, station.y.lerp(play.y * 0.6, 0.35))),
            Place::Wall => self.place_in_wall(player).unwrap_or(station * side),

            Place::Guarding => self.guarding_position(player),
            Place::ShotPath => self.point_on_shot_path(player),
            Place::BackPass => {
                let x = (play.x - 20.0).clamp(3.0 - HALF.x, 10.0 - HALF.x);
                let y = (0.2 * play.y).clamp(-4.0, 4.0);
                Vec2::new(x, y) * side
            }
        }
    }

    fn place_to_celebrate(&self, player: &Player) -> Option<Vec2> {
        let scorer = &self.players[self.fresh_goal()?.by];
        let corner_flag = (HALF - 3.0) * Vec2::new(player.side(), scorer.at.y.signum());
        // After an own goal there is nobody to gather round.
        let joins_scorer = scorer.team == player.team && scorer.index != player.index;
        Some(if joins_scorer { scorer.at.move_towards(player.at, 1.0) } else { corner_flag })
    }

    /// Returns where a keeper goes to stop a shot, or where he is if there is none.
    fn point_on_shot_path(&self, keeper: &Player) -> Vec2 {
        let Some(shot) = self.flight.filter(|_| self.is_shot_in_flight()) else { return keeper.at };
        let ball = self.ball.at.xy();
        let direction = self.ball.velocity.xy().normalize_or_zero();
        let closest_approach = least_by(&self.forecast, |point| keeper.at.distance(point.xy()));
        let goes_over_him = closest_approach.is_some_and(|point| point.z > CROSSBAR);
        let is_from_afar = shot.from.distance(-GOAL * keeper.side()) > LOB_RANGE;
        let point = if is_from_afar && goes_over_him && direction.x != 0.0 {
            // He runs back to where the ball will be a metre from his line.
            let x = (1.0 - HALF.x) * keeper.side();
            ball + direction * (x - ball.x) / direction.x
        } else {
            self.ball.ground_point_after(self.ball.seconds_to_pass(keeper.at).max(0.0))
        };
        // He does not leave his goal to follow a shot that is going well wide.
        point.with_y(point.y.clamp(-KEEPER_WIDTH, KEEPER_WIDTH))
    }
}
