//! What a player can choose among: passes, ways to carry the ball, spots to go to and opponents to mark.

use std::f32::consts::FRAC_1_SQRT_2 as DIAGONAL;

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    kick::Delivery,
    pitch::{self, GOAL},
    player::Player,
    state::{Match, RestartKind},
};

const DELIVERIES: [Delivery; 3] = [Delivery::ToFeet, Delivery::IntoSpace, Delivery::Lofted];
/// Turns from straight at goal.
const WAYS: [Vec2; 6] = [
    Vec2::X,
    Vec2::new(DIAGONAL, DIAGONAL),
    Vec2::new(DIAGONAL, -DIAGONAL),
    Vec2::Y,
    Vec2::NEG_Y,
    Vec2::NEG_X,
];
const WAY_METRES: f32 = 8.0;
/// From his station.
const SPOTS: [Vec2; 5] =
    [Vec2::ZERO, Vec2::new(5.0, 5.0), Vec2::new(5.0, -5.0), Vec2::new(-5.0, 5.0), Vec2::new(-5.0, -5.0)];
/// Beyond this from the ball or from his station, there is nothing to choose.
const SUPPORTING_RANGE: f32 = 34.0;
const MARKING_RANGE: f32 = 13.0;

fn point(key: usize, at: Vec2) -> Target {
    Target::Point { key: key as u64, at: at.extend(0.0) }
}

pub fn point_of(target: Target) -> Option<Vec2> {
    if let Target::Point { at, .. } = target { Some(at.xy()) } else { None }
}

impl Match {
    /// The team-mate that a pass is for, and how it is played.
    pub fn pass_of(&self, target: Target) -> Option<(&Player, Delivery)> {
        let Target::Point { key, .. } = target else { return None };
        Some((
            self.players.get(key as usize / DELIVERIES.len())?,
            DELIVERIES[key as usize % DELIVERIES.len()],
        ))
    }

    /// Where a pass is aimed, allowing for how he is running.
    pub fn meeting_point(&self, mate: &Player, delivery: Delivery) -> Vec2 {
        let seconds = mate.at.distance(self.ball.at.xy()) / 13.0;
        let lead = match delivery {
            Delivery::IntoSpace => {
                (GOAL * mate.side() - mate.at).normalize_or_zero().lerp(Vec2::X * mate.side(), 0.5) * 7.0
                    + mate.velocity * 0.4
            }
            _ => mate.velocity * (0.45 * seconds).min(0.8),
        };
        pitch::keep_inside(mate.at + lead, 2.5)
    }

    /// Those that the laws and a leg allow.
    pub fn passes(&self, passer: &Player) -> Vec<Target> {
        let is_thrown = self.restart().is_some_and(|restart| restart.kind == RestartKind::ThrowIn);
        let mates = self.mates(passer).filter(|_| self.owner == Some(passer.index));
        let pass = |(mate, (kind, delivery)): (&Player, (usize, Delivery))| {
            let at = self.meeting_point(mate, delivery);
            let lengths = match delivery {
                Delivery::ToFeet if is_thrown => 3.0..26.0,
                _ if is_thrown || mate.is_keeper && delivery != Delivery::ToFeet => return None,
                Delivery::ToFeet => 4.0..42.0,
                Delivery::IntoSpace => 9.0..38.0,
                Delivery::Lofted => 17.0..62.0,
            };
            lengths.contains(&at.distance(passer.at)).then(|| point(mate.index * DELIVERIES.len() + kind, at))
        };
        mates
            .flat_map(|mate| DELIVERIES.into_iter().enumerate().map(move |delivery| (mate, delivery)))
            .filter_map(pass)
            .collect()
    }

    pub fn ways(&self, carrier: &Player) -> Vec<Target> {
        if self.owner != Some(carrier.index) || !self.is_open() {
            return Vec::new();
        }
        // Far out, "at goal" is up the pitch; it bends in as the box comes near.
        let to_goal = (GOAL - carrier.place()).normalize_or(Vec2::X);
        let nearness = ((carrier.place().x - 20.0) / 25.0).clamp(0.0, 1.0);
        let ahead = Vec2::X.lerp(to_goal, nearness).normalize_or(Vec2::X) * carrier.side();
        WAYS.iter()
            .enumerate()
            .map(|(key, way)| point(key, carrier.at + way.rotate(ahead) * WAY_METRES))
            .collect()
    }

    pub fn spots(&self, player: &Player) -> Vec<Target> {
        if self.possession != Some(player.team)
            || self.owner == Some(player.index)
            || player.at.distance(self.play) > SUPPORTING_RANGE
        {
            return Vec::new();
        }
        let station = self.station(player) * player.side();
        SPOTS
            .iter()
            .enumerate()
            .map(|(key, offset)| point(key, self.in_play(player, station + *offset)))
            .collect()
    }

    pub fn men(&self, player: &Player) -> Vec<Target> {
        if self.possession == Some(player.team) {
            return Vec::new();
        }
        let station = self.station(player);
        let near = self
            .opponents(player)
            .iter()
            .filter(|other| !other.is_keeper && other.at.distance(station) < MARKING_RANGE);
        near.map(|other| Target::Entity(other.entity)).collect()
    }
}
