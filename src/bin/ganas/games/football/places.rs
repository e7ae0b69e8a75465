//! The places that a player can be told to run to. Most move with the play.

use bevy::prelude::*;

use super::{
    pitch::{self, CROSSBAR, GOAL, HALF, POST},
    player::Player,
    state::{Match, Purpose},
};

/// The length and width of the outfield ten, with the ball and without.
const SHAPES: [Vec2; 2] = [Vec2::new(44.0, 58.0), Vec2::new(31.0, 38.0)];
/// How far inside the offside line a player keeps.
const ONSIDE: f32 = 0.8;
/// From further than this, a keeper has time to get back under a shot.
const LOB_RANGE: f32 = 35.0;

#[derive(Clone, Copy, Default, PartialEq, Reflect)]
pub enum Place {
    /// His post in the team's shape, within his region.
    #[default]
    Station,
    /// The node's target: a spot, or goal-side of an opponent.
    Target,
    /// Where he can first get to the ball.
    Ball,

    // With the ball.
    Ahead,
    Wide,
    BesideTheBall,
    AwayFromMarker,
    AwayFromTheBall,
    NearPost,
    FarPost,
    PenaltySpot,

    // Without it.
    /// Right up to the man on the ball.
    OnTheMan,
    /// A few steps goal-side of him.
    Jockeying,
    /// In the way that he is running.
    InHisPath,
    /// Between him and the middle of the goal.
    ShotLine,
    /// Between him and his nearest team-mate on this side.
    PassingLane,
    /// Behind the team-mate who faces him.
    Covering,
    /// That team-mate's station.
    VacatedStation,
    Deep,
    Narrow,

    // For a keeper.
    Guarding,
    /// The nearest point of a shot's way.
    ShotPath,
    BackPass,
}

impl Match {
    /// The middle of the outfield ten follows the ball as it does in real matches (Metrica Sports' tracking).
    pub fn station(&self, player: &Player) -> Vec2 {
        if player.is_keeper {
            return self.guarding(player);
        }
        let ball = self.focus * player.side();
        let has_ball = self.possession == Some(player.team);
        let middle = if has_ball {
            ball * Vec2::new(0.57, 0.34) + Vec2::X * 2.0
        } else {
            ball * Vec2::new(0.58, 0.39) - Vec2::X * 8.0
        };
        // A defence draws together as the ball nears its goal.
        let squeeze = if has_ball { 0.0 } else { ((-ball.x - 10.0) / 30.0).clamp(0.0, 1.0) };
        let post = player.post;
        let shape = SHAPES[usize::from(!has_ball)] * (1.0 - Vec2::new(0.15, 0.25) * squeeze);
        self.in_play(player, (middle + post.offset * shape).clamp(post.region.min, post.region.max))
    }

    /// From a place as his team sees it, to one on the pitch that is onside.
    pub fn in_play(&self, player: &Player, place: Vec2) -> Vec2 {
        let line = if self.possession == Some(player.team) {
            self.outlooks[player.team].offside_line - ONSIDE
        } else {
            HALF.x
        };
        pitch::keep_inside(place.with_x(place.x.min(line)), 1.5) * player.side()
    }

    /// On the line that halves the angle from the ball to the posts, and further out the further off the ball is.
    fn guarding(&self, keeper: &Player) -> Vec2 {
        let ball = pitch::keep_inside(self.play * keeper.side(), 0.5);
        let [left, right] = [POST, -POST].map(|post| ball.distance(Vec2::new(-HALF.x, post)));
        let foot = Vec2::new(-HALF.x, POST * (right - left) / (right + left));
        let metres = ball.distance(-GOAL);
        foot.move_towards(ball, (2.0 + 0.14 * (metres - 26.0).max(0.0)).min(10.0).min(metres / 2.0))
            * keeper.side()
    }

    pub fn goal_side_of(&self, player: &Player, other: &Player) -> Vec2 {
        let man = other.at + other.velocity * 0.5;
        // Looser far from the ball, and never so far up that he leaves his line altogether.
        let gap = (2.2 + 0.07 * man.distance(self.play)).min(5.0);
        let spot = man.move_towards(-GOAL * player.side(), gap).move_towards(self.play, 0.25 * gap);
        self.station(player).move_towards(spot, 11.0)
    }

    pub fn place(&self, player: &Player, place: Place) -> Vec2 {
        let side = player.side();
        let own_goal = -GOAL * player.side();
        let station = self.station(player) * side;
        let play = self.play * side;
        let man = self.carrier().map_or(self.play, |carrier| carrier.at + carrier.velocity * 0.35);
        // A defender backs off only as far as the edge of his box, where he must stand his ground.
        let off = |metres: f32| (man.distance(own_goal) - 19.0).clamp(1.5, metres);
        let attacking = |place: Vec2| self.in_play(player, place);
        let leader = &self.players[self.outlooks[player.team].nearest[0]];
        match place {
            Place::Station | Place::Target => station * side,
            Place::Ball if self.is_free() => player.meeting.at,
            Place::Ball => self.ball.at.xy(),
            Place::Ahead => attacking(Vec2::new(station.x + 13.0, 0.9 * station.y)),
            Place::Wide => {
                attacking(Vec2::new(station.x + 3.0, (HALF.y - 2.0).copysign(player.post.offset.y)))
            }
            Place::BesideTheBall => {
                attacking(play + (station - play - Vec2::X * 4.0).normalize_or(Vec2::NEG_X) * 11.0)
            }
            Place::AwayFromMarker => {
                let marker = self.nearest_opponent(player, station * side).place();
                attacking(station + (station - marker).normalize_or(Vec2::NEG_X) * 7.0)
            }
            Place::AwayFromTheBall => attacking(station + Vec2::new(6.0, 9f32.copysign(station.y - play.y))),
            Place::NearPost => attacking(Vec2::new(HALF.x - 7.0, 3.5f32.copysign(play.y))),
            Place::FarPost => attacking(Vec2::new(HALF.x - 8.0, -5f32.copysign(play.y))),
            Place::PenaltySpot => attacking(Vec2::new(HALF.x - 15.0, 0.1 * play.y)),
            Place::OnTheMan => man.move_towards(own_goal, off(2.4)),
            Place::Jockeying => man.move_towards(own_goal, off(3.8)),
            Place::InHisPath => (man + self.carrier().map_or(Vec2::ZERO, |carrier| carrier.velocity * 0.9))
                .move_towards(own_goal, off(2.5)),
            Place::ShotLine => man.move_towards(own_goal, (0.6 * player.at.distance(man)).clamp(1.5, 4.0)),
            Place::PassingLane => {
                let others = self.opponents(player).iter().filter(|other| other.at.distance(man) > 4.0);
                let outlet = others.min_by(|a, b| {
                    a.at.distance_squared(player.at).total_cmp(&b.at.distance_squared(player.at))
                });
                outlet.map_or(man, |outlet| man.lerp(outlet.at, 0.6))
            }
            Place::Covering => man.move_towards(own_goal, 9.0).lerp(station * side, 0.3),
            Place::VacatedStation => self.station(leader),
            Place::Deep => attacking(station - Vec2::X * 5.0),
            Place::Narrow => attacking(Vec2::new(station.x + 1.0, station.y.lerp(play.y * 0.6, 0.35))),
            Place::Guarding => self.guarding(player),
            Place::ShotPath => {
                let from = self.ball.at.xy();
                let along = self.ball.velocity.xy().normalize_or_zero();
                let is_a_shot =
                    self.flight.is_some_and(|flight| matches!(flight.purpose, Purpose::Shot { .. }));
                let nearest = self
                    .forecast
                    .iter()
                    .min_by(|a, b| player.at.distance(a.xy()).total_cmp(&player.at.distance(b.xy())));
                let is_a_lob =
                    self.flight.is_some_and(|flight| flight.from.distance(-GOAL * side) > LOB_RANGE)
                        && nearest.is_some_and(|point| point.z > CROSSBAR)
                        && along.x != 0.0;
                if is_a_shot && is_a_lob {
                    // It would go over him, so he backs to where it will cross his line.
                    from + along * ((1.0 - HALF.x) * side - from.x) / along.x
                } else if is_a_shot {
                    from + along * (player.at - from).dot(along).max(0.0)
                } else {
                    player.at
                }
            }
            Place::BackPass => {
                Vec2::new((play.x - 16.0).clamp(3.0 - HALF.x, 14.0 - HALF.x), (0.3 * play.y).clamp(-8.0, 8.0))
                    * side
            }
        }
    }
}
