//! The chances of a shot and of a grenade. Brains read the very numbers that the dice are then thrown against.

use bevy::prelude::*;
use ganas::prelude::Grid;

/// A bullet does an even draw of this much damage.
pub const BULLET_DAMAGE: [f32; 2] = [15.0, 40.0];
pub const BLAST_METRES: f32 = 3.0;
const BLAST_DAMAGE: f32 = 80.0;
const THROW_METRES: f32 = 12.0;
/// At this distance a rifle hits half as often as at none.
const RIFLE_METRES: f32 = 12.0;
/// A crate or a bench this near a target, on the shooter's side of it, is cover.
const COVER_METRES: f32 = 1.8;
const PAST_COVER: f32 = 0.25;
/// A bystander this near the line of fire may take a bullet that misses, with this chance.
const STRAY: (f32, f32) = (0.9, 0.5);
const LANDINGS: u8 = 13;

#[derive(Clone, Copy)]
pub struct Body {
    pub entity: Entity,
    pub at: Vec2,
    pub health: f32,
    pub is_intruder: bool,
}

/// How many a weapon can be expected to kill, to wound, and to hit on its own side.
#[derive(Clone, Copy, Default)]
pub struct Odds {
    pub kills: f32,
    pub wounds: f32,
    pub friends: f32,
}

/// Someone taking aim, and all that is around.
pub struct Aim<'a> {
    pub shooter: Body,
    pub dexterity: f32,
    pub bodies: &'a [Body],
    pub cover: &'a [Vec2],
    pub grid: &'a Grid,
}

impl Aim<'_> {
    /// How far along the line to `target` a point is, and how far off it.
    fn beside_line(&self, target: Vec2, point: Vec2) -> (f32, f32) {
        let way = (target - self.shooter.at).normalize_or_zero();
        let offset = point - self.shooter.at;
        (way.dot(offset), way.perp_dot(offset).abs())
    }

    pub fn chance_to_hit(&self, target: Vec2) -> f32 {
        let distance = self.shooter.at.distance(target);
        let is_covered =
            self.cover.iter().map(|cover| self.beside_line(target, *cover)).any(|(along, off)| {
                along > 1.0 && (distance - COVER_METRES..distance).contains(&along) && off < 0.8
            });
        let is_in_view = self.grid.first_wall(self.shooter.at.into(), target.into()).is_none();
        let reach = distance / RIFLE_METRES;
        f32::from(is_in_view) * (0.35 + 0.6 * self.dexterity) / (1.0 + reach * reach)
            * if is_covered { PAST_COVER } else { 1.0 }
    }

    /// The friend that a miss may hit, with the chance that it does.
    pub fn in_the_way(&self, target: Vec2) -> Option<(Entity, f32)> {
        let is_a_friend =
            |body: &&Body| body.is_intruder == self.shooter.is_intruder && body.entity != self.shooter.entity;
        let friend = self.bodies.iter().filter(is_a_friend).find(|body| {
            let (along, off) = self.beside_line(target, body.at);
            off < STRAY.0 && (0.7..self.shooter.at.distance(target) + 1.0).contains(&along)
        });
        friend.map(|friend| (friend.entity, STRAY.1))
    }

    pub fn rifle(&self, target: Body) -> Odds {
        let [least, most] = BULLET_DAMAGE;
        let hits = self.chance_to_hit(target.at);
        let kills = hits * ((most - target.health) / (most - least)).clamp(0.0, 1.0);
        Odds {
            kills,
            wounds: hits - kills,
            friends: self.in_the_way(target.at).map_or(0.0, |(_, chance)| (1.0 - hits) * chance),
        }
    }

    /// The places where a grenade may land, all equally likely: a sunflower's seeds over a disc.
    pub fn landings(&self, target: Vec2) -> impl ExactSizeIterator<Item = Vec2> {
        let throw = (target - self.shooter.at).clamp_length_max(THROW_METRES);
        let scatter = 0.5 + (1.1 - self.dexterity) * 0.18 * throw.length();
        (0..LANDINGS).map(move |seed| {
            let (sine, cosine) = libm::sincosf(2.399_963 * f32::from(seed));
            let flight = throw
                + Vec2::new(cosine, sine) * scatter * (f32::from(seed) / f32::from(LANDINGS - 1)).sqrt();
            let wall = self.grid.first_wall(self.shooter.at.into(), (self.shooter.at + flight).into());
            self.shooter.at + wall.map_or(flight, |wall| flight.clamp_length_max((wall - 0.3).max(0.0)))
        })
    }

    /// If nobody moves while it flies.
    pub fn grenade(&self, target: Body) -> Odds {
        let mut odds = Odds::default();
        let share = 1.0 / f32::from(LANDINGS);
        for (body, damage) in
            self.landings(target.at).flat_map(|landing| blast(self.grid, self.bodies, landing))
        {
            match (body.is_intruder == self.shooter.is_intruder, damage >= body.health) {
                (true, _) => odds.friends += share,
                (false, true) => odds.kills += share,
                (false, false) => odds.wounds += share,
            }
        }
        odds
    }
}

/// Whom a grenade hurts, and how much. Walls shield; cover does not.
pub fn blast(grid: &Grid, bodies: &[Body], at: Vec2) -> impl Iterator<Item = (Body, f32)> {
    let is_caught = move |body: &&Body| {
        body.at.distance(at) < BLAST_METRES && grid.first_wall(at.into(), body.at.into()).is_none()
    };
    bodies
        .iter()
        .filter(is_caught)
        .map(move |body| (*body, BLAST_DAMAGE * (1.0 - body.at.distance(at) / BLAST_METRES)))
}
