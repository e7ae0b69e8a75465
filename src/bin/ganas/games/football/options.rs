//! The targets that a player chooses among: passes, directions to dribble in, spots to go to and opponents to mark.

use std::{f32::consts::FRAC_1_SQRT_2 as DIAGONAL, ops::Range};

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    kick::Delivery,
    pitch::{self, GOAL},
    player::Player,
    state::{Match, RestartKind},
};

const DELIVERIES: [Delivery; 4] = [Delivery::ToFeet, Delivery::IntoSpace, Delivery::Lofted, Delivery::Cross];
/// A cross is played to a team-mate who is this near to the goal.
const CROSSING_RANGE: f32 = 19.0;
/// A header can be passed to a team-mate within this distance.
const HEADING_RANGE: f32 = 20.0;
/// At a set piece, opponents this near to the goal need marking.
const THREAT_RANGE: f32 = 24.0;
/// The directions to dribble in, as rotations from straight ahead.
const DRIBBLE_TURNS: [Vec2; 6] = [
    Vec2::X,
    Vec2::new(DIAGONAL, DIAGONAL),
    Vec2::new(DIAGONAL, -DIAGONAL),
    Vec2::Y,
    Vec2::NEG_Y,
    Vec2::NEG_X,
];
const DRIBBLE_METRES: f32 = 8.0;
/// The spots from which to support the ball, as offsets from a player's station.
const SUPPORT_OFFSETS: [Vec2; 5] =
    [Vec2::ZERO, Vec2::new(5.0, 5.0), Vec2::new(5.0, -5.0), Vec2::new(-5.0, 5.0), Vec2::new(-5.0, -5.0)];
/// A player further than this from the ball has no spots to choose among.
const SUPPORTING_RANGE: f32 = 34.0;
/// A player marks only opponents within this distance of his station.
const MARKING_RANGE: f32 = 13.0;

fn point_target(key: usize, at: Vec2) -> Target {
    Target::Point { key: key as u64, at: at.extend(0.0) }
}

pub fn point_of(target: Target) -> Option<Vec2> {
    if let Target::Point { at, .. } = target { Some(at.xy()) } else { None }
}

impl Match {
    /// Returns the team-mate that a pass is for and how it is played, which are both packed into the target's key.
    pub fn pass_of(&self, target: Target) -> Option<(&Player, Delivery)> {
        let Target::Point { key, .. } = target else { return None };
        let mate = self.players.get(key as usize / DELIVERIES.len())?;
        let delivery = DELIVERIES[key as usize % DELIVERIES.len()];
        Some((mate, delivery))
    }

    /// Returns where a pass to a team-mate is aimed, allowing for how he is running.
    pub fn pass_destination(&self, mate: &Player, delivery: Delivery) -> Vec2 {
        let lead = match delivery {
            Delivery::IntoSpace => {
                let towards_goal = (GOAL * mate.side() - mate.at).normalize_or_zero();
                let upfield = Vec2::X * mate.side();
                towards_goal.lerp(upfield, 0.5) * 7.0 + mate.velocity * 0.4
            }
            Delivery::Cross => mate.velocity * 0.7 + (GOAL * mate.side() - mate.at) * 0.15,
            Delivery::ToFeet | Delivery::Lofted => {
                let travel_seconds = mate.at.distance(self.ball.at.xy()) / 13.0;
                mate.velocity * (0.45 * travel_seconds).min(0.8)
            }
        };
        pitch::keep_inside(mate.at + lead, 2.5)
    }

    /// Returns the lengths that this kind of pass can have, or `None` if it cannot be played to this team-mate now.
    fn pass_lengths(&self, mate: &Player, delivery: Delivery) -> Option<Range<f32>> {
        match delivery {
            _ if self.is_restart(RestartKind::Penalty) => None,
            Delivery::ToFeet if self.is_throw_in() => Some(3.0..26.0),
            Delivery::ToFeet => Some(4.0..42.0),
            _ if self.is_throw_in() || mate.is_keeper => None,
            Delivery::IntoSpace => Some(9.0..38.0),
            Delivery::Lofted => Some(17.0..62.0),
            Delivery::Cross => (mate.place().distance(GOAL) < CROSSING_RANGE).then_some(12.0..46.0),
        }
    }

    /// Finds the targets `passes`: each way of passing to each team-mate that is in range.
    pub fn pass_options(&self, passer: &Player) -> Vec<Target> {
        self.deliveries(passer, |delivery| delivery != Delivery::Cross)
    }

    /// Finds the targets `crosses`: one for each team-mate in front of goal.
    pub fn cross_options(&self, passer: &Player) -> Vec<Target> {
        self.deliveries(passer, |delivery| delivery == Delivery::Cross)
    }

    fn deliveries(&self, passer: &Player, is_wanted: fn(Delivery) -> bool) -> Vec<Target> {
        if !self.has_ball(passer) {
            return Vec::new();
        }
        let mut passes = Vec::new();
        for mate in self.mates(passer) {
            for (kind, delivery) in
                DELIVERIES.into_iter().enumerate().filter(|(_, delivery)| is_wanted(*delivery))
            {
                let Some(lengths) = self.pass_lengths(mate, delivery) else { continue };
                let at = self.pass_destination(mate, delivery);
                if lengths.contains(&at.distance(passer.at)) {
                    passes.push(point_target(mate.index * DELIVERIES.len() + kind, at));
                }
            }
        }
        passes
    }

    /// Finds the one target `station`, which places can be laid around.
    pub fn own_station(&self, player: &Player) -> Vec<Target> {
        vec![point_target(0, self.station(player))]
    }

    /// Finds the targets `ways`, for a brain that has no places of that name: points that the carrier could dribble to.
    pub fn dribble_options(&self, carrier: &Player) -> Vec<Target> {
        if !self.has_ball(carrier) || !self.is_open() {
            return Vec::new();
        }
        // Far from goal, straight ahead is up the pitch. It bends towards the goal as the box comes near.
        let towards_goal = (GOAL - carrier.place()).normalize_or(Vec2::X);
        let nearness = ((carrier.place().x - 20.0) / 25.0).clamp(0.0, 1.0);
        let ahead = Vec2::X.lerp(towards_goal, nearness).normalize_or(Vec2::X) * carrier.side();
        let points = DRIBBLE_TURNS.iter().map(|turn| carrier.at + turn.rotate(ahead) * DRIBBLE_METRES);
        points.enumerate().map(|(key, at)| point_target(key, at)).collect()
    }

    /// Finds the targets `spots`, for a brain that has no places of that name: points from which to support the ball.
    pub fn support_options(&self, player: &Player) -> Vec<Target> {
        if !self.team_has_ball(player)
            || self.has_ball(player)
            || player.at.distance(self.play) > SUPPORTING_RANGE
        {
            return Vec::new();
        }
        let station = self.station(player) * player.side();
        let points = SUPPORT_OFFSETS.iter().map(|offset| self.onside_on_pitch(player, station + *offset));
        points.enumerate().map(|(key, at)| point_target(key, at)).collect()
    }

    /// Finds the targets `men`: the outfield opponents near a defending player's station.
    pub fn marking_options(&self, player: &Player) -> Vec<Target> {
        if self.team_has_ball(player) {
            return Vec::new();
        }
        let station = self.station(player);
        let can_mark = |other: &&Player| !other.is_keeper && other.at.distance(station) < MARKING_RANGE;
        self.opponents(player).filter(can_mark).map(|other| Target::Entity(other.entity)).collect()
    }

    /// Finds the targets `threats`: the opponents near a player's goal, but for the taker of a restart.
    pub fn threats(&self, player: &Player) -> Vec<Target> {
        let taker = self.restart().map(|restart| restart.taker).or(self.flight.map(|flight| flight.by));
        let is_a_threat =
            |other: &&Player| other.place().distance(GOAL) < THREAT_RANGE && Some(other.index) != taker;
        self.opponents(player).filter(is_a_threat).map(|other| Target::Entity(other.entity)).collect()
    }

    /// Finds the targets `mates`: the team-mates that a header could reach, from where a player will meet the ball.
    pub fn heading_options(&self, player: &Player) -> Vec<Target> {
        let is_in_range =
            |mate: &&Player| (4.0..HEADING_RANGE).contains(&mate.at.distance(player.meeting.at));
        self.mates(player).filter(is_in_range).map(|mate| Target::Entity(mate.entity)).collect()
    }
}
