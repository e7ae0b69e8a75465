//! The inputs and the sets of targets that the game gives a soldier's brain. The brain measures places by itself.

use bevy::{ecs::system::SystemParam, prelude::*};
use ganas::prelude::*;

use crate::{
    battle::yard_origin,
    casualties::Down,
    level,
    soldier::{EYE_HEIGHT, Soldier, Supplies},
};

/// A soldier is sheltered from whoever cannot see this far up its body.
const WAIST_HEIGHT: f32 = 0.7;
/// The distance to something that the soldier knows of none of.
const FAR_AWAY: f32 = 100.0;

pub(crate) fn plugin(app: &mut App) {
    app.add_input("health", |supplies: &Supplies| supplies.health)
        .add_input("rounds", |supplies: &Supplies| supplies.rounds)
        .add_input("grenades", |supplies: &Supplies| supplies.grenades)
        .add_input("threat_distance", threat_distance)
        .add_input("threat_is_sheltered", threat_is_sheltered)
        .add_input("grenade_distance", grenade_distance);

    app.add_target_finder("enemies", enemies)
        .add_input("enemy_distance", enemy_distance)
        .add_input("enemy_is_seen", enemy_is_seen)
        .add_input("enemy_is_sheltered", enemy_is_sheltered);

    app.add_target_finder("fallen_friends", fallen_friends)
        .reserve_targets("fallen_friends")
        .add_input("friend_path_length", target_path_length);

    app.add_target_finder("landmarks", landmarks).add_input("landmark_appeal", landmark_appeal);
}

/// What soldiers believe about their enemies, which is not always true.
#[derive(SystemParam)]
struct Beliefs<'w, 's> {
    soldiers: Query<'w, 's, (&'static Transform, &'static Memory)>,
    standing: Query<'w, 's, (), (With<Soldier>, Without<Down>)>,
}

impl Beliefs<'_, '_> {
    fn position(&self, bot: Entity) -> Option<Vec3> {
        Some(self.soldiers.get(bot).ok()?.0.translation)
    }

    fn recall(&self, bot: Entity, kind: &str) -> impl Iterator<Item = &Recollection> {
        self.soldiers.get(bot).into_iter().flat_map(move |(_, memory)| memory.recall(kind))
    }

    fn enemies(&self, bot: Entity) -> impl Iterator<Item = &Recollection> {
        self.recall(bot, "soldier").filter(|enemy| self.standing.contains(enemy.entity()))
    }

    fn enemy(&self, bot: Entity, target: Target) -> Option<&Recollection> {
        self.soldiers.get(bot).ok()?.1.of(target.entity()?)
    }

    /// Where the nearest enemy that it knows of is.
    fn threat(&self, bot: Entity) -> Option<Vec3> {
        let here = self.position(bot)?;
        self.enemies(bot)
            .map(Recollection::position)
            .min_by(|a, b| a.distance(here).total_cmp(&b.distance(here)))
    }
}

/// Whether a soldier who stands at `from` sees one at `to` at some height of its body.
fn sees(terrain: &AvianTerrain, from: Vec3, to: Vec3, height: f32) -> bool {
    terrain.is_visible(from + Vec3::Y * EYE_HEIGHT, to + Vec3::Y * height)
}

fn threat_distance(In(bot): In<Entity>, beliefs: Beliefs) -> Option<f32> {
    let here = beliefs.position(bot)?;
    Some(beliefs.threat(bot).map_or(FAR_AWAY, |threat| threat.distance(here)))
}

fn threat_is_sheltered(In(bot): In<Entity>, beliefs: Beliefs, terrain: AvianTerrain) -> Option<bool> {
    let here = beliefs.position(bot)?;
    Some(beliefs.threat(bot).is_some_and(|threat| !sees(&terrain, here, threat, WAIST_HEIGHT)))
}

fn grenade_distance(In(bot): In<Entity>, beliefs: Beliefs) -> Option<f32> {
    let here = beliefs.position(bot)?;
    let live = beliefs.recall(bot, "grenade").filter(|grenade| grenade.strength() > 0.7);
    Some(live.map(|grenade| grenade.position().distance(here)).fold(FAR_AWAY, f32::min))
}

fn enemies(In(bot): In<Entity>, beliefs: Beliefs) -> Vec<Entity> {
    beliefs.enemies(bot).map(Recollection::entity).collect()
}

fn enemy_distance(In((bot, enemy)): In<(Entity, Target)>, beliefs: Beliefs) -> Option<f32> {
    Some(beliefs.position(bot)?.distance(beliefs.enemy(bot, enemy)?.position()))
}

fn enemy_is_seen(In((bot, enemy)): In<(Entity, Target)>, beliefs: Beliefs) -> bool {
    beliefs.enemy(bot, enemy).is_some_and(Recollection::is_seen)
}

fn enemy_is_sheltered(
    In((bot, enemy)): In<(Entity, Target)>,
    beliefs: Beliefs,
    terrain: AvianTerrain,
) -> Option<bool> {
    Some(!sees(&terrain, beliefs.position(bot)?, beliefs.enemy(bot, enemy)?.position(), WAIST_HEIGHT))
}

fn fallen_friends(
    In(bot): In<Entity>,
    soldiers: Query<&Soldier>,
    fallen: Query<(Entity, &Soldier), With<Down>>,
) -> Vec<Entity> {
    let Ok(own) = soldiers.get(bot) else { return Vec::new() };
    let is_friend = |soldier: &Soldier| soldier.side == own.side && soldier.yard == own.yard;
    fallen
        .iter()
        .filter(|(entity, soldier)| *entity != bot && is_friend(soldier))
        .map(|(entity, _)| entity)
        .collect()
}

/// The landmarks in a soldier's own copy of the level.
fn landmarks(In(bot): In<Entity>, soldiers: Query<&Soldier>) -> Vec<Target> {
    let Ok(soldier) = soldiers.get(bot) else { return Vec::new() };
    let in_yard = |(key, point)| Target::Point { key, at: yard_origin(soldier.yard) + point };
    (0..).zip(level::landmarks()).map(in_yard).collect()
}

/// Each soldier has its own favourite places, so that a squad spreads out.
fn landmark_appeal(In((bot, landmark)): In<(Entity, Target)>, soldiers: Query<&Soldier>) -> Option<f32> {
    Some(fastrand::Rng::with_seed(soldiers.get(bot).ok()?.whim ^ landmark.key()).f32())
}
