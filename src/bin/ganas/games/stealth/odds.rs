//! The odds of a shot and of a grenade. Brains read the same probabilities that then decide the outcome.

use bevy::prelude::*;
use ganas::prelude::Grid;

/// A bullet's damage is drawn uniformly between these two.
pub const MIN_BULLET_DAMAGE: f32 = 15.0;
pub const MAX_BULLET_DAMAGE: f32 = 40.0;
pub const BLAST_METRES: f32 = 3.0;
const BLAST_DAMAGE: f32 = 80.0;
const THROW_METRES: f32 = 12.0;
/// At this distance a rifle hits half as often as at point-blank range.
const RIFLE_METRES: f32 = 12.0;
/// A crate or a bench this near a target, on the shooter's side of it, is cover.
const COVER_METRES: f32 = 1.8;
/// Cover multiplies the chance of a hit by this.
const COVER_FACTOR: f32 = 0.25;
/// A bystander this near the line of fire may take a bullet that misses.
const STRAY_METRES: f32 = 0.9;
/// The chance that a miss hits such a bystander.
pub const STRAY_CHANCE: f32 = 0.5;
const LANDING_POINTS: u8 = 13;
const GOLDEN_ANGLE: f32 = 2.399_963;

/// A living person, as weapons see them.
#[derive(Clone, Copy)]
pub struct Combatant {
    pub entity: Entity,
    pub at: Vec2,
    pub health: f32,
    pub is_intruder: bool,
}

/// How many people a weapon can be expected to kill, to wound, and to hit on its own side.
#[derive(Clone, Copy, Default)]
pub struct Odds {
    pub kills: f32,
    pub wounds: f32,
    pub friendly_hits: f32,
}

/// A shooter, and all that can affect a shot.
pub struct Aim<'a> {
    pub shooter: Combatant,
    pub dexterity: f32,
    pub combatants: &'a [Combatant],
    pub cover: &'a [Vec2],
    pub grid: &'a Grid,
}

/// The position of a point relative to a line of fire, in metres.
struct LineOffset {
    along: f32,
    sideways: f32,
}

impl Aim<'_> {
    fn offset_from_line(&self, target: Vec2, point: Vec2) -> LineOffset {
        let direction = (target - self.shooter.at).normalize_or_zero();
        let offset = point - self.shooter.at;
        LineOffset { along: direction.dot(offset), sideways: direction.perp_dot(offset).abs() }
    }

    fn is_friend(&self, other: &Combatant) -> bool {
        other.is_intruder == self.shooter.is_intruder
    }

    pub fn chance_to_hit(&self, target: Vec2) -> f32 {
        let distance = self.shooter.at.distance(target);
        let is_covered = self.cover.iter().any(|cover| {
            let LineOffset { along, sideways } = self.offset_from_line(target, *cover);
            along > 1.0 && (distance - COVER_METRES..distance).contains(&along) && sideways < 0.8
        });
        let cover_factor = if is_covered { COVER_FACTOR } else { 1.0 };
        let is_in_view = self.grid.first_wall(self.shooter.at.into(), target.into()).is_none();
        let accuracy = 0.35 + 0.6 * self.dexterity;
        let range = distance / RIFLE_METRES;
        f32::from(is_in_view) * accuracy / (1.0 + range * range) * cover_factor
    }

    /// Returns the friend that a miss may hit.
    pub fn friend_in_line(&self, target: Vec2) -> Option<Entity> {
        let is_in_line = |other: &&Combatant| {
            let LineOffset { along, sideways } = self.offset_from_line(target, other.at);
            sideways < STRAY_METRES && (0.7..self.shooter.at.distance(target) + 1.0).contains(&along)
        };
        let others = self.combatants.iter().filter(|other| other.entity != self.shooter.entity);
        let friend = others.filter(|other| self.is_friend(other)).find(is_in_line)?;
        Some(friend.entity)
    }

    pub fn rifle_odds(&self, target: Combatant) -> Odds {
        let hits = self.chance_to_hit(target.at);
        let lethal_share = (MAX_BULLET_DAMAGE - target.health) / (MAX_BULLET_DAMAGE - MIN_BULLET_DAMAGE);
        let kills = hits * lethal_share.clamp(0.0, 1.0);
        let endangers_friend = self.friend_in_line(target.at).is_some();
        let friendly_hits = if endangers_friend { (1.0 - hits) * STRAY_CHANCE } else { 0.0 };
        Odds { kills, wounds: hits - kills, friendly_hits }
    }

    /// Returns the equally likely points where a grenade may land, spread over a disc in a Fibonacci spiral.
    pub fn landing_points(&self, target: Vec2) -> impl ExactSizeIterator<Item = Vec2> {
        let from = self.shooter.at;
        let throw = (target - from).clamp_length_max(THROW_METRES);
        let scatter = 0.5 + (1.1 - self.dexterity) * 0.18 * throw.length();
        (0..LANDING_POINTS).map(move |index| {
            let (sine, cosine) = libm::sincosf(GOLDEN_ANGLE * f32::from(index));
            let radius = (f32::from(index) / f32::from(LANDING_POINTS - 1)).sqrt();
            let flight = throw + Vec2::new(cosine, sine) * scatter * radius;
            match self.grid.first_wall(from.into(), (from + flight).into()) {
                Some(wall_distance) => from + flight.clamp_length_max((wall_distance - 0.3).max(0.0)),
                None => from + flight,
            }
        })
    }

    /// Returns the odds of a grenade, assuming that nobody moves while it flies.
    pub fn grenade_odds(&self, target: Combatant) -> Odds {
        let mut odds = Odds::default();
        let share = 1.0 / f32::from(LANDING_POINTS);
        for landing in self.landing_points(target.at) {
            for (victim, damage) in blast_damage(self.grid, self.combatants, landing) {
                if self.is_friend(&victim) {
                    odds.friendly_hits += share;
                } else if damage >= victim.health {
                    odds.kills += share;
                } else {
                    odds.wounds += share;
                }
            }
        }
        odds
    }
}

/// Returns whom a grenade hurts, and how much. Walls block a blast; cover does not.
pub fn blast_damage(
    grid: &Grid,
    combatants: &[Combatant],
    at: Vec2,
) -> impl Iterator<Item = (Combatant, f32)> {
    combatants.iter().filter_map(move |victim| {
        let distance = victim.at.distance(at);
        let is_caught = distance < BLAST_METRES && grid.first_wall(at.into(), victim.at.into()).is_none();
        is_caught.then(|| (*victim, BLAST_DAMAGE * (1.0 - distance / BLAST_METRES)))
    })
}
