//! The effects of using objects. A crate heals or harms according to its kind, which bots have to learn.

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    CurrentLab,
    health::{FULL_HEALTH, HitPoints},
};
use crate::games::{
    grid_game::{Point, on_floor},
    roster::{Roster, RunEntity},
};

const RESTOCK_SECONDS: f32 = 8.0;
/// A change in health of this size teaches a lesson of full strength.
const FULL_LESSON_HEALTH: f32 = 25.0;

#[derive(Component, Default)]
pub struct Crate {
    /// This is set from when the crate is opened until it is restocked.
    pub opened: Option<CrateOpening>,
}

#[derive(Clone, Copy)]
pub struct CrateOpening {
    pub time: f32,
    pub health_change: f32,
}

pub fn spawn_crate(world: &mut World, kind: &str, at: Point) {
    world.spawn((RunEntity, Crate::default(), Usable::new(kind), Transform::from_translation(on_floor(at))));
}

pub fn on_object_used(
    used: On<Used>,
    lab: Res<CurrentLab>,
    mut roster: ResMut<Roster>,
    mut lessons: ResMut<Lessons>,
    mut crates: Query<(&mut Crate, &mut Usable)>,
    mut people: Query<(&Name, &mut HitPoints)>,
) {
    let Ok((name, mut health)) = people.get_mut(used.user) else { return };
    if health.0 <= 0.0 {
        return;
    }
    let Ok((mut state, mut usable)) = crates.get_mut(used.entity) else {
        // The only other usable object is a bench.
        roster.note("research", name);
        return;
    };

    let health_change = lab.0.crate_kinds.get(usable.kind()).copied().unwrap_or(0.0);
    health.0 = (health.0 + health_change).clamp(1.0, FULL_HEALTH);
    lessons.teach(used.user, usable.kind(), (health_change / FULL_LESSON_HEALTH).clamp(-1.0, 1.0));
    roster.note(if health_change < 0.0 { "harmful_crate" } else { "helpful_crate" }, name);
    state.opened = Some(CrateOpening { time: roster.clock.elapsed_secs(), health_change });
    usable.set_in_order(false);
}

pub fn restock_crates(time: Res<Time>, mut crates: Query<(&mut Crate, &mut Usable)>) {
    for (mut state, mut usable) in &mut crates {
        if state.opened.is_some_and(|opened| time.elapsed_secs() - opened.time >= RESTOCK_SECONDS) {
            state.opened = None;
            usable.set_in_order(true);
        }
    }
}
