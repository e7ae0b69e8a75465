//! Learning whether a kind of thing helps or harms.

use std::collections::BTreeMap;

use bevy::{
    ecs::{
        entity::EntityHashSet,
        system::{StaticSystemParam, SystemParam, SystemParamItem},
    },
    prelude::*,
};

use super::{senses::sight::Viewpoints, terrain::Terrain, usable::Usable};
use crate::plugin::{
    entity_map::EntityMap,
    snapshot::{SavedBots, SnapshotPart, records::SavedLesson},
    target::Target,
};

/// A bot's running estimate of what each kind of thing is worth, from [`Lessons`].
///
/// Each lesson moves the estimate a share of the way to what it taught, so a bot also unlearns.
#[derive(Component, Reflect, Clone, Debug, serde::Serialize, serde::Deserialize)]
#[reflect(Component, Clone, Debug)]
pub struct Experience {
    rate: f32,
    estimates: BTreeMap<String, f32>,
}

impl Experience {
    /// An experience with this learning rate, from 0 to 1, for the bot's own use of a thing.
    /// Watching another bot, which needs [`Sight`](super::senses::Sight), teaches at half the rate.
    pub fn learning_at(rate: f32) -> Self {
        Self { rate, estimates: BTreeMap::new() }
    }

    /// What it takes a kind to be worth: 0 until it has learnt something.
    pub fn estimate(&self, kind: &str) -> f32 {
        self.estimates.get(kind).copied().unwrap_or(0.0)
    }

    fn learn(&mut self, kind: &str, worth: f32, rate: f32) {
        let estimate = self.estimate(kind);
        let learnt = estimate + rate.clamp(0.0, 1.0) * (worth - estimate);
        // An estimate that became NaN would never recover.
        if learnt.is_finite() {
            self.estimates.insert(kind.to_owned(), learnt);
        }
    }
}

/// What bots will learn in the next tick.
#[derive(Resource, Debug, Default)]
pub struct Lessons(Vec<Lesson>);

#[derive(Debug)]
struct Lesson {
    user: Entity,
    kind: String,
    worth: f32,
}

impl Lessons {
    /// Says what came of using a kind of thing: by custom, from −1 for harm to 1 for help.
    /// The user learns from it, and so does each bot that has the user in sight.
    pub fn teach(&mut self, user: Entity, kind: &str, worth: f32) {
        self.0.push(Lesson { user, kind: kind.to_owned(), worth });
    }
}

/// A ready-made input: the bot's [`Experience`] of the kind of [`Usable`] that a candidate is.
///
/// Register it with `app.add_input("crate_worth", target_experience)`.
pub fn target_experience(
    In((bot, target)): In<(Entity, Target)>,
    bots: Query<&Experience>,
    objects: Query<&Usable>,
) -> Option<f32> {
    let experience = bots.get(bot).ok()?;
    let object = objects.get(target.entity()?).ok()?;
    Some(experience.estimate(object.kind()))
}

/// Teaches each lesson to its user, and to the bots that see the user.
pub(crate) fn learn<T: SystemParam + 'static>(
    terrain: StaticSystemParam<T>,
    mut lessons: ResMut<Lessons>,
    mut learners: Query<&mut Experience>,
    viewpoints: Viewpoints,
) where
    for<'w, 's> SystemParamItem<'w, 's, T>: Terrain,
{
    for Lesson { user, kind, worth } in lessons.0.drain(..) {
        if let Ok(mut experience) = learners.get_mut(user) {
            let rate = experience.rate;
            experience.learn(&kind, worth, rate);
        }

        let Some(at) = viewpoints.positions.of(user) else { continue };
        let mut watchers = EntityHashSet::new();
        for viewpoint in viewpoints.iter().filter(|viewpoint| viewpoint.owner != user) {
            // A bot with two eyes learns once.
            if let Ok(mut experience) = learners.get_mut(viewpoint.owner)
                && viewpoint.covers(at)
                && terrain.can_see(viewpoint.line_to(user, at))
                && watchers.insert(viewpoint.owner)
            {
                let rate = experience.rate / 2.0;
                experience.learn(&kind, worth, rate);
            }
        }
    }
}

/// Saves and restores the lessons that have yet to be learnt, in a game that has [`Lessons`].
pub(crate) struct LessonSnapshot;

impl SnapshotPart for LessonSnapshot {
    fn save(&self, world: &mut World, saved: &mut SavedBots) {
        let Some(lessons) = world.get_resource::<Lessons>() else { return };
        for Lesson { user, kind, worth } in &lessons.0 {
            saved.lessons.push(SavedLesson {
                user: user.to_bits(),
                kind: kind.clone(),
                worth_bits: worth.to_bits(),
            });
        }
    }

    fn restore_before_bots(&self, world: &mut World, saved: &SavedBots, entities: EntityMap) {
        let Some(mut lessons) = world.get_resource_mut::<Lessons>() else { return };
        lessons.0.clear();
        for lesson in &saved.lessons {
            if let Some(user) = entities.entity(lesson.user) {
                lessons.teach(user, &lesson.kind, f32::from_bits(lesson.worth_bits));
            }
        }
    }
}
